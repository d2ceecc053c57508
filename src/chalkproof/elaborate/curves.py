"""Implicit differentiation: on a curve F(x, y) = 0, the slope of y is -F_x / F_y."""

from dataclasses import replace

from chalkproof.bind.context import Premise
from chalkproof.bind.cues import Cue
from chalkproof.bind.roles import has_derivative, looks_like_identity
from chalkproof.elaborate.comparison import Closed, Comparison
from chalkproof.elaborate.conditions import premise_conditions
from chalkproof.elaborate.reading import Read, Reading
from chalkproof.elaborate.trace import Gap, Trace
from chalkproof.elaborate.unfold import unfold
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import free_names, free_symbols, substitute
from chalkproof.terms.tree import Ref, Term

_X, _Y = Ref("x"), Ref("y")
_FIRST = r"\frac{\partial y}{\partial x}"
_NAMES = ((_FIRST, "y'"), (rf"\frac{{\partial {_FIRST}}}{{\partial x}}", "y''"))


def compared(reading: Reading, left: Read, right: Read, plain: Comparison) -> Comparison | None:
    if plain.sign != "=" or not _has_only_slopes_of_y(left.tree, right.tree):
        return None
    if reading.definitions.keys() & {"x", "y", "y'", "y(#)"} or _follows_from_a_slope(reading):
        return None
    curve = next(filter(_is_curve, reversed(reading.context.premises)), None)
    if curve is None or (level := _level(reading, curve)) is None:
        return None
    first = t.Neg(t.Div(t.Partial(level, _X), t.Partial(level, _Y)))
    second = t.Add((t.Partial(first, _X), t.Mul((t.Partial(first, _Y), first))))
    slopes = unfold(first, {}), unfold(second, {})
    values = {name: slope for names, slope in zip(_NAMES, slopes, strict=True) for name in names}

    def finish(closed: Closed) -> Closed:
        sides = substitute(closed.left, values), substitute(closed.right, values)
        return Closed(*sides, (*closed.assumptions, t.Compare("=", level, t.ZERO)))

    is_said = Cue.IMPLICIT in reading.context.cues
    is_general = _has_coordinates(left.tree) or _has_coordinates(right.tree)
    doubt = Gap(say("it may be about another curve than {x}", x=curve.text))
    unclear = say("it is not clear which of its letters change with {x}", x="x")
    return replace(
        plain,
        failure=say("this does not follow from differentiating {x}", x=curve.text),
        gaps=() if is_said and is_general else (doubt,),
        finish=finish,
        explained=frozenset({"y", "y'", "y''", unclear}),
        evident=(curve.text,),
        is_announced=is_said and is_general,
    )


def _has_coordinates(tree: s.Tree) -> bool:
    """Else it may be the slope at one point."""
    inner = () if isinstance(tree, s.Derivative) else tree.children
    return tree in (s.Name("x"), s.Name("y")) or any(map(_has_coordinates, inner))


def _has_only_slopes_of_y(*trees: s.Tree) -> bool:
    nodes = list(s.walk(*trees))
    marked = [n for n in nodes if isinstance(n, s.Derivative) or isinstance(n, s.Name) and n.primes]

    def is_slope(node: s.Tree) -> bool:
        match node:
            case s.Derivative(False, variables, s.Name("y", None, 0)):
                return set(variables) == {s.Name("x")} and len(variables) < 3
        return node in (s.Name("y", primes=1), s.Name("y", primes=2))

    is_called = any(isinstance(node, s.Applied) and node.head.stem == "y" for node in nodes)
    return bool(marked) and all(map(is_slope, marked)) and not is_called


def _follows_from_a_slope(reading: Reading) -> bool:
    """Then the slope is the unknown of an equation."""
    return any(has_derivative(premise.relation) for premise in reading.conditions)


def _is_curve(premise: Premise) -> bool:
    match premise.relation:
        case s.Relation(((left,), (right,)), ("=",)) if not has_derivative(premise.relation):
            letters = s.free_letters(premise.relation)
            return letters >= {"x", "y"} and not (
                looks_like_identity(left, right) and not premise.is_posed
            )
    return False


def _level(reading: Reading, curve: Premise) -> Term | None:
    """Its left side less its right, if all that it has beside x and y are constants."""
    r = reading.r
    outer, r.trace = r.trace, Trace()
    try:
        [equation] = premise_conditions(r, replace(curve, general=False))
    except Unreadable:
        return None
    finally:
        r.trace = outer
    if not isinstance(equation, t.Compare) or not is_scalar(equation.left):
        return None
    level = t.minus(equation.left, equation.right)
    others = free_symbols(level).keys() - {"x", "y"}
    is_plain = all(len(name) == 1 and name not in "zuvwt" for name in others)
    is_plain &= not others & r.lowered.keys() and free_names(level) >= {"x", "y"}
    return level if is_plain else None
