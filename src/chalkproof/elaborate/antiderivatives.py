"""Steps with indefinite integrals, which compare the slopes of their sides."""

from collections.abc import Iterator
from dataclasses import replace

from chalkproof.bind import conventions
from chalkproof.elaborate.comparison import Comparison
from chalkproof.elaborate.integrals import START, anchor
from chalkproof.elaborate.lowering import Lowering
from chalkproof.elaborate.reading import Read, Reading
from chalkproof.elaborate.remainders import without_remainders
from chalkproof.elaborate.trace import Gap, Width
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import children, free_names, walk
from chalkproof.terms.tree import ZERO, Ref, Term

_INCOMPARABLE = say("its indefinite integrals cannot be compared")
_DIFFERENT = say("the derivatives of the two sides are not equal")
_QUARTER = t.Div(t.Const("pi"), t.TWO)
# The angles that x = a sin θ and its like are taken over: in LaTeX, and their ends.
_RIGHT_HALF = r"-\pi/2 < {} < \pi/2", t.Neg(_QUARTER), _QUARTER, ("cos",)
_ANGLES = {
    "sin": _RIGHT_HALF,
    "tan": _RIGHT_HALF,
    "cos": (r"0 < {} < \pi", ZERO, t.Const("pi"), ("sin",)),
    "sec": (r"0 < {} < \pi/2", ZERO, _QUARTER, ("sin", "cos")),
}


def compared(reading: Reading, left: Read, right: Read, plain: Comparison) -> Comparison | None:
    own = list(left.trace.antiderivatives | right.trace.antiderivatives)
    chain = list({x: None for side in reading.sides for x in side.trace.antiderivatives})
    has_constants = _adds_a_constant(right) or all(_has_constant(reading, x) for x in (left, right))
    if not own and not (chain and has_constants):
        return None
    base = _base(reading, own or chain, chain, (left, right))
    if base is None and not own:
        return None
    if plain.sign != "=":
        raise Unreadable(_INCOMPARABLE)
    variables = [base] if base else own
    if not all(_is_linear(reading.r, term, variables) for term in plain.terms):
        raise Unreadable(say("its value depends on the constant of an indefinite integral"))
    slopes = [_slope(term, variables, own) for term in plain.terms]
    found = Comparison(slopes, "=", _DIFFERENT, tuple(_gaps(reading, variables, left, right)))
    return _on_usual_angles(reading, found, base) if base else found


def _adds_a_constant(side: Read) -> bool:
    return isinstance(side.term, t.Add) and side.term.terms[-1] == Ref(conventions.RENAMED_CONSTANT)


def _has_constant(reading: Reading, side: Read) -> bool:
    """As a term of its own: one that is a factor, or is inside a definition, absorbs no number."""
    keys = reading.inference.keys

    def is_constant(term: Term) -> bool:
        names = free_names(term)
        stems = {keys[name].stem for name in names & keys.keys()}
        return (
            reading.r.reached(term) == names
            and bool(stems)
            and stems <= conventions.CONSTANTS_OF_INTEGRATION
        )

    def adds_one(term: Term | None) -> bool:
        match term:
            case t.Add(parts):
                return any(map(adds_one, parts))
            case t.Neg(inner) | t.Div(inner, t.Num()):
                return adds_one(inner)
            case t.Mul((*scale, t.Add() as inner)) if not any(map(free_names, scale)):
                return adds_one(inner)
        return term is not None and is_constant(term)

    return bool(without_remainders(side.tree).constant) or adds_one(side.term)


def _inputs(reading: Reading, variable: Ref) -> frozenset[str]:
    """The variable, and the names that it is given in terms of."""
    return reading.r.reached(variable)


def _base(
    reading: Reading, own: list[Ref], chain: list[Ref], sides: tuple[Read, Read]
) -> Ref | None:
    """The variable that all the others are functions of, as x is after `u = x²`."""
    shared = frozenset[str].intersection(*(_inputs(reading, one) for one in own))
    shared = frozenset(x for x in shared if not reading.r.reached(Ref(x)) - {x})
    written = frozenset[str]().union(*(free_names(x.term) for x in sides if x.term))
    lone = [one for one in own if one.name in written]
    if len(lone) == 1 and not _inputs(reading, lone[0]) & (written - {lone[0].name}):
        if not any(lone[0].name in reading.r.reached(Ref(x)) for x in written - {lone[0].name}):
            return lone[0]
    if found := [one for one in chain if one.name in shared]:
        return found[0] if len(found) == 1 else None
    integrands = (n.body for x in sides for n in s.walk(x.tree) if isinstance(n, s.Integral))
    inside = frozenset[str]().union(*map(s.free_letters, integrands))
    if len(own) == 1 and not shared & (written - inside):
        return own[0]
    for names in (shared, shared - conventions.PARAMETERS, shared & conventions.ARGUMENTS):
        if len(names) == 1:
            return Ref(min(names))
    return own[0] if len(own) == 1 else None


def _slope(term: Term, variables: list[Ref], integrated: list[Ref]) -> Term:
    """By several variables that nothing relates, it is the differential."""
    parts = (t.Mul((t.Partial(term, x), Ref(f"d{x.name}"))) for x in variables)
    slope: Term = t.Add(tuple(parts)) if variables[1:] else t.Partial(term, variables[0])
    for variable in integrated:
        slope = t.At(slope, anchor(variable), variable)
    return slope


def _gaps(reading: Reading, variables: list[Ref], left: Read, right: Read) -> Iterator[Gap]:
    unrelated = say("it is not clear how the variables of its integrals are related")
    if variables[1:] and not all(x.name in left.names & right.names for x in variables):
        yield Gap(unrelated, Width.TOTAL)
    elif variables[1:]:
        yield Gap(unrelated)
    written = frozenset[str]().union(*(free_names(x.term) for x in (left, right) if x.term))
    for variable in variables:
        if (_inputs(reading, variable) - {variable.name}) & written:
            yield Gap(say("{x} may be a substitution", x=variable.name))


def _on_usual_angles(reading: Reading, found: Comparison, base: Ref) -> Comparison:
    """`x = a sin θ` means that θ is an arc sine."""
    given = (reading.definitions.get(name) for name in sorted(conventions.COORDINATES))
    calls = [n for one in given if one for n in walk(one.body) if isinstance(n, t.Call)]
    if len(calls) != 1 or calls[0].function not in _ANGLES or calls[0].args != (base,):
        return found
    if base.name in conventions.COORDINATES:
        return found
    text, low, high, positive = _ANGLES[calls[0].function]
    signs = (t.Compare(">", t.call(function, base), ZERO) for function in positive)
    limits = t.Compare("<", low, base), t.Compare("<", base, high), *signs
    gap = Gap(say("the range of {x} is not stated", x=base.name))
    return replace(
        found, assumptions=limits, guesses=(text.format(base.name),), gaps=(*found.gaps, gap)
    )


def _is_linear(r: Lowering, term: Term, variables: list[Ref]) -> bool:
    """Whether their constants only add a constant to the term, and leave its slope alone."""
    starts = {name for name in r.reached(term) if name.startswith(START)}
    moving = starts | {variable.name for variable in variables}

    def is_linear(node: Term) -> bool:
        if not r.reached(node) & starts or (isinstance(node, Ref) and node.name in starts):
            return True
        match node:
            case t.Partial():
                return is_linear(node.body)
            case t.Ref(name) if name in r.shaper.definitions:
                return is_linear(r.shaper.definitions[name].body)
            case t.Add() | t.Neg() | t.Matrix():
                return all(is_linear(x) for x in children(node) if isinstance(x, Term))
            case t.Reduce("sum"):
                return is_linear(node.body)
            case t.Div(top, bottom):
                return is_linear(top) and not r.reached(bottom) & moving
            case t.Mul(factors):
                varied = [x for x in factors if r.reached(x) & moving]
                return len(varied) == 1 and is_linear(varied[0])
        return False

    return is_linear(term)
