"""Differentials outside integrals: each letter that moves does so in a free direction."""

from collections.abc import Iterator
from dataclasses import replace

from chalkproof.bind import conventions
from chalkproof.bind.cues import Cue, Trait
from chalkproof.bind.keys import Key
from chalkproof.bind.usage import Use
from chalkproof.elaborate.lowering import Lowering
from chalkproof.elaborate.trace import Gap, Width
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.tree import Name, Tree
from chalkproof.syntax.vocabulary import PARTIAL, is_differential, plain
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import children, free_names, free_symbols
from chalkproof.terms.tree import ZERO, Node, Ref, Term

UNCLEAR = say("it is not clear what its differential means")
_MARK = r"\mathrm{d} "  # begins the name of a direction
_AMOUNT = Ref(r"\text{step}")
_LINEAR = ("transpose", "trace", "diag")
_FACTOR = say("its d is a factor")


def is_operator(r: Lowering, tree: Tree) -> bool:
    """Whether it is a d that the document has no other use for."""
    if not isinstance(tree, Name) or tree != Name(tree.stem) or not is_differential(tree.stem):
        return False
    key = Key(tree.stem)
    if r.is_local(key) or r.is_known(key) or r.context.functions(key) or _FACTOR in r.chosen:
        return False
    return tree.stem != "d" or not r.usage.has(Use.ALONE, "d")


def doubt_factor(r: Lowering, name: Name) -> None:
    """A d or a ∂ may act on what follows it, and must not then be taken for a factor."""
    key = Key(name.stem)
    if name.sub or r.is_local(key) or r.is_known(key) or r.context.functions(key):
        return
    if name.stem == "d" and r.usage.has(Use.ALONE, "d"):
        r.gap(UNCLEAR, Width.WIDE)
    elif name.stem == PARTIAL or (is_differential(name.stem) and _FACTOR not in r.chosen):
        raise Unreadable(UNCLEAR)


def doubt_variations(r: Lowering, top: Tree, bottom: Tree) -> None:
    """Nobody writes δF/δq for a product with a δ that cancels."""
    delta = Name(r"\delta")
    parts = map(s.likeliest, (top, bottom))
    if all(isinstance(x, s.Product) and x.factors[0] == delta and not x.signs[0] for x in parts):
        r.doubt(say("its {x} may be a variation", x=delta.stem), Width.TOTAL)


def differential(r: Lowering, sign: Tree, operand: Tree, body: Term) -> Term:
    """`body` is the first factor of the `operand`."""
    if _has_another_meaning(r, sign, operand):
        raise Unreadable(UNCLEAR)
    definitions, reached = r.shaper.definitions, r.reached(body)
    bodies = (definitions[name].body for name in sorted(reached & definitions.keys()))
    symbols = free_symbols(body, *bodies).values()
    letters = [
        ref
        for ref in symbols
        if ref.name in reached - definitions.keys()
        and ref.domain == "real"
        and not t.is_function_name(ref.name)
    ]
    keys = [r.inference.keys.get(ref.name) for ref in letters]
    if directions_in(body) or not letters or any(ref.args for ref in letters) or None in keys:
        raise Unreadable(UNCLEAR)
    if sign == Name("d") and is_scalar(body) and not any(map(r.meaning, r.context.definitions)):
        r.choose(_FACTOR, _FACTOR)
    r.has_differentials = True
    moving = list(_moving(r, letters, body))
    return _direction(body) if [body] == moving else _along(body, letters, moving)


def _has_another_meaning(r: Lowering, sign: Tree, operand: Tree) -> bool:
    """As in Itô's calculus, in `dx^2`, or where `dW` names a gradient."""
    cues = r.context.cues
    names_a_gradient = sign == Name("d") and Cue.BACKWARD in cues and Cue.DIFFERENTIAL not in cues
    match operand:
        case s.Scripted(Name(stem), s.Scripts(sup=power)) if plain(stem) != "e":
            if not isinstance(power, s.Transpose | s.Negated):
                return True
        case s.Number() | s.Group("[ ]", (s.Name(),)):
            return True
    return names_a_gradient or Cue.STOCHASTIC in cues


def _moving(r: Lowering, letters: list[Ref], body: Term) -> Iterator[Ref]:
    keys, context = r.inference.keys, r.context
    has_a_variable = any(plain(keys[x.name].stem) not in conventions.COEFFICIENTS for x in letters)
    is_call = isinstance(body, Ref) and t.is_function_name(body.name)
    for ref in letters:
        key = keys[ref.name]
        held = say("{x} is held fixed in the differential", x=key.shown)
        may_depend = (
            ref.name in r.lowered
            or context.has(key.family, Trait.DEPENDENT)
            or r.usage.has(Use.DIFFERENTIATED, key.family)
        )
        is_coefficient = has_a_variable and plain(key.stem) in conventions.COEFFICIENTS
        if ref == body or r.usage.has(Use.MOVED, key.family):
            yield ref
        elif context.has(key.family, Trait.CONSTANT):
            continue
        elif not may_depend and (ref.name not in free_names(body) if is_call else is_coefficient):
            r.guess(held)
        elif not r.choose(("unmoved", key), held):
            yield ref


def _direction(letter: Term) -> Ref:
    assert isinstance(letter, Ref)
    return replace(letter, name=_MARK + letter.name)


def _along(body: Term, letters: list[Ref], moving: list[Ref]) -> Term:
    """The letters are put aside first, so that nothing but its direction moves each."""
    aside = {ref: replace(ref, name=ref.name + r"^{\text{here}}") for ref in letters}
    for ref, start in aside.items():
        step = t.Mul((_AMOUNT, _direction(ref)))
        body = t.At(body, ref, t.Add((start, step)) if ref in moving else start)
    body = t.At(t.Partial(body, _AMOUNT), _AMOUNT, ZERO)
    for ref, start in aside.items():
        body = t.At(body, start, ref)
    return body


def directions_in(node: Node) -> frozenset[str]:
    return frozenset(name for name in free_names(node) if name.startswith(_MARK))


def require_linear(term: Term) -> None:
    """`dx dy` is an area, and the d of `cx + dy` a number."""
    parts = [child for child in children(term) if directions_in(child)]
    match term:
        case _ if not parts:
            return
        case t.Add(terms):
            is_linear = all(
                directions_in(x) or isinstance(x, t.Tabulate) or x == ZERO for x in terms
            )
        case t.Mul() | t.Call("hadamard"):
            is_linear = len(parts) == 1
        case t.Div(_, bottom):
            is_linear = bottom not in parts
        case t.Call(function):
            is_linear = function in _LINEAR
        case _:
            is_linear = not isinstance(term, t.Pow | t.Integral | t.Limit | Ref)
    if not is_linear:
        raise Unreadable(UNCLEAR)


def gaps(r: Lowering, left: Term, right: Term) -> Iterator[Gap]:
    first, second = ({x for x in r.reached(side) if x.startswith(_MARK)} for side in (left, right))
    if first != second or len(first) > 1:
        width = Width.NARROW if first == second else Width.WIDE
        yield Gap(say("its differentials may depend on each other"), width, first != second)
