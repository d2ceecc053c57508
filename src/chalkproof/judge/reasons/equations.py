"""What was done to an equation or an inequality, to get the next."""

import cmath
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, pairwise

from chalkproof.bind.roles import has_derivative
from chalkproof.judge.reasons import parts
from chalkproof.judge.reasons.laws import EVERY_LAW, agree
from chalkproof.judge.reasons.move import Move
from chalkproof.judge.reasons.sketch import Moment, product
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.tree import Tree
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import free_names, walk
from chalkproof.terms.tree import ZERO, Ref, Term

Sides = tuple[Term, Term]
_value = EVERY_LAW.value
_FUNCTIONS: dict[str, Callable[[complex, complex], bool]] = {  # of a side's old and new values
    say("square both sides"): lambda old, new: agree(old * old, new),
    say("take reciprocals"): lambda old, new: agree(old * new, 1),
    say("take logarithms"): lambda old, new: _is_logarithm(new, old),
    say("exponentiate both sides"): lambda old, new: _is_logarithm(old, new),
    say("cube both sides"): lambda old, new: agree(old**3, new),
    say("take cube roots"): lambda old, new: agree(old, new**3),
    say("take square roots"): lambda old, new: agree(old, new * new),
}


def _earlier(move: Move) -> Iterator[tuple[Tree, Tree]]:
    """The pairs of sides that it may come from, the nearest first."""
    assert move.source
    for premise in reversed(move.source.premises):
        if isinstance(premise.relation, s.Relation):
            sides = [side[0] for side in premise.relation.sides]
            yield from dict.fromkeys([*reversed(list(pairwise(sides))), (sides[0], sides[-1])])


def within_a_side(move: Move) -> Move | None:
    """The step from one side to its new form, if each side keeps its value."""
    sketch = move.lettering.sketch
    for left, right in _earlier(move):
        if EVERY_LAW.equal(sketch(left), move.old) and EVERY_LAW.equal(sketch(right), move.new):
            pairs = [(left, move.before), (right, move.after)]
            old, new = max(pairs, key=lambda pair: (pair[0] != pair[1], s.size_of(pair[0])))
            alone = replace(move, before=old, sign="=", after=new, definitions=(), premises=())
            return alone if old != new else None
    return None


def of_both_sides(move: Move) -> str | None:
    sketch, new = move.lettering.sketch, (move.old, move.new)
    earlier = [(sketch(left), sketch(right)) for left, right in _earlier(move)]
    for old in earlier:
        for sides in (new, new[::-1]):
            if reason := _added(old, sides, move) or _scaled(old, sides) or _mapped(old, sides):
                return reason
    if not move.is_drawn:
        return None
    return _of_operators(move, earlier) or _solved(move, earlier) or _rearranged(new, earlier)


def _added(old: Sides, new: Sides, move: Move) -> str | None:
    taken, other = (_value(a) - _value(b) for a, b in zip(old, new, strict=True))
    if not agree(taken, other):
        return None
    if agree(taken + 1, 1):
        return say("swap the sides") if new[1] is move.old else None
    if not all(map(_value, old)) and agree(abs(taken), abs(_value(move.new))):
        # To name the term would be to give the answer.
        return None if _unknown(move) else say("move a term to the other side")
    for term in _moved_terms(old, new):
        if x := parts.quoted(term):
            if agree(taken, _value(term)):
                return say("subtract {x} from both sides", x=x)
            if agree(taken, -_value(term)):
                return say("add {x} to both sides", x=x)
    return None


def _moved_terms(old: Sides, new: Sides) -> Iterator[Term]:
    for first, second in (*zip(old, new, strict=True), *zip(new, old, strict=True)):
        own = [x for x in parts.summands(first) if x not in parts.summands(second)]
        yield from map(parts.unsigned, own)
        yield from [t.Add(tuple(own))] * (len(own) == 2 and ZERO in new)


def _scaled(old: Sides, new: Sides) -> str | None:
    (a, b), (c, d) = map(_value, old), map(_value, new)
    if not agree(a * d, b * c) or not (c or d):
        return None
    divisor = a / c if abs(c) > abs(d) else b / d
    if agree(divisor, 1) or agree(divisor, 0):
        return None
    for factor in _moved_factors(old, new):
        value = _value(factor)
        if value and (number := _as_fraction(divisor / value)) and number.denominator == 1:
            if number != -1 or factor is not t.ONE:
                return _by_factor(factor, number, divides=True)
        if (number := _as_fraction(1 / (divisor * value) if value else 0)) and (
            number.denominator == 1 or factor is t.ONE
        ):
            under = [product(parts.over_and_under(side)[1]) for side in old]
            if t.ONE not in under and all(map(free_names, under)) and factor is product(under):
                return say("cross-multiply")
            is_answer = agree(b, 1) and agree(1 / divisor, d)
            return None if is_answer else _by_factor(factor, number, divides=False)
    return None


def _moved_factors(old: Sides, new: Sides) -> Iterator[Term]:
    """What the sides may have been multiplied or divided by, but for a number."""
    decimals = [x for side in old for x in parts.factors(side) if isinstance(x, t.Num)]
    yield from (x for x in decimals if x.value.denominator > 1 and x not in walk(new[0]))
    yield t.ONE
    for first, second in (*zip(old, new, strict=True), *zip(new, old, strict=True)):
        kept = parts.factors(second)
        for own in parts.over_and_under(first):
            moved = [x for x in own if x not in kept and not isinstance(x, t.Num)]
            yield from (*moved, product(moved))
    terms = [x for side in old for x in parts.summands(side)]
    under = dict.fromkeys(x for term in terms for x in parts.over_and_under(term)[1])
    yield product(x for x in under if not isinstance(x, t.Num))
    yield from (x for term in terms for x in parts.factors(term))
    yield from (x for x in parts.of_kind(Ref, walk(t.Add(old))))


def _by_factor(factor: Term, number: Fraction, divides: bool) -> str | None:
    top, bottom = (t.number(abs(x)) for x in number.as_integer_ratio())
    size = top if bottom is t.ONE else t.Div(top, bottom)
    whole = product(x for x in (size, factor) if x is not t.ONE)
    if divides and not is_scalar(whole):  # one multiplies by the inverse of a matrix
        bases = parts.inverted([whole])
        whole, divides = bases[0] if bases else t.Pow(whole, t.Neg(t.ONE)), False
        if any(t.ONE in x.shape and not is_scalar(x) for x in parts.of_kind(Ref, [factor])):
            return None
    if not (x := parts.quoted(t.Neg(whole) if number < 0 else whole)):
        return None
    return say("divide both sides by {x}" if divides else "multiply both sides by {x}", x=x)


def _as_fraction(value: complex) -> Fraction | None:
    if not cmath.isfinite(value):
        return None
    number = Fraction(value.real).limit_denominator(1000)
    is_simple = abs(number.numerator) * number.denominator <= 100_000  # or it may be near by chance
    return number if is_simple and agree(float(number), value) else None


def _mapped(old: Sides, new: Sides) -> str | None:
    values = [(_value(a), _value(b)) for a, b in zip(old, new, strict=True)]
    return next((name for name, fits in _FUNCTIONS.items() if all(fits(*x) for x in values)), None)


def _is_logarithm(value: complex, of: complex) -> bool:
    return bool(of) and any(
        agree(value * cmath.log(x), cmath.log(abs(of))) for x in (cmath.e, 2, 10)
    )


def _of_operators(move: Move, earlier: Sequence[Sides]) -> str | None:
    """Those that the earlier line lacks, and that now stand on a side."""
    had = {type(node) for old in earlier for side in old for node in walk(side)}
    has = {type(node) for side in (move.old, move.new) for node in walk(side)} - had
    if t.Integral in has:
        return say("integrate both sides")
    if t.Partial in has and not move.definitions:
        return say("differentiate both sides")
    return say("take expectations") if Moment in has else None


def _unknown(move: Move) -> Ref | None:
    """The name that stands alone on the left."""
    return move.old if type(move.old) is Ref and move.old not in walk(move.new) else None


def _solved(move: Move, earlier: Sequence[Sides]) -> str | None:
    assert move.source
    relations = [premise.relation for premise in move.source.premises]
    factored = any(_is_factored(a) and b is ZERO for old in earlier for a, b in (old, old[::-1]))
    if factored and move.sign == "=" and (move.source.cases or _unknown(move)):
        return say("set each factor to zero")
    if not (unknown := _unknown(move)):
        return None
    nodes = [node for old in earlier for side in old for node in walk(side)]
    alike = [x for x in parts.of_kind(Ref, nodes) if parts.stem(x) == parts.stem(unknown)]
    if not alike and any(type(old[0]) is Ref for old in earlier):
        return None  # that line gives a value to put in
    if len(relations) > 1 and len(move.premises) > 1:
        return say("solve the system")
    if any(map(has_derivative, relations)) and not move.source.as_roots and not move.definitions:
        if any(x.body in alike for x in parts.of_kind(t.Partial, nodes)):
            return say("solve the differential equation")
    name = unknown if unknown in alike or not alike else alike[0]
    powers, has = parts.of_kind(t.Pow, nodes), parts.having(name)
    if parts.arguments(walk(move.new), "log") and any(has(x.exponent) for x in powers):
        return say("take logarithms")
    squares = [x for x in powers if x.exponent is t.TWO and has(x.base)]
    if squares and parts.arguments(walk(move.new), "sqrt"):
        if any(x in old for x in squares for old in earlier):
            return say("take square roots")
        terms = (x for old in earlier for side in old for x in parts.summands(side))
        if any(name in parts.factors(x) for x in terms):
            return say("quadratic formula")
    return say("solve for {x}", x=x) if (x := parts.quoted(name)) else None


def _is_factored(term: Term) -> bool:
    return sum(bool(free_names(x)) for x in parts.over_and_under(term)[0]) > 1 and is_scalar(term)


def _rearranged(new: Sides, earlier: Sequence[Sides]) -> str | None:
    gap, gaps = _value(t.minus(*new)), [_value(t.minus(*old)) for old in earlier]
    if any(old and _as_fraction(gap / old) for old in gaps):
        is_gathered = ZERO in new and not any(ZERO in old for old in earlier)
        return say("move everything to one side" if is_gathered else "rearrange")
    for a, b in combinations(gaps, 2):
        if agree(abs(gap), abs(a + b)):
            return say("add the equations")
        if agree(abs(gap), abs(a - b)):
            return say("subtract the equations")
    return None
