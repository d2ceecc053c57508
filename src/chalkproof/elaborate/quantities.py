"""Figures with units: both sides of a step are brought to one unit, and then compared."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from chalkproof.elaborate.trace import Gap, Width
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.relations import whole_number
from chalkproof.syntax.tree import Tree
from chalkproof.syntax.units import NO_UNIT, Unit, unit_of
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import children, free_names, free_symbols, substitute
from chalkproof.terms.tree import ONE, ZERO, Node, Ref, Term

_MARK = r"\unit "
_INEXACT = frozenset({"°C", "°F", "K", "month", "rad", "bit"})
OTHER_UNITS = say("one side may be in other units")
_DISAGREE = say("its units do not agree")


def measured(figure: Term, unit: str) -> Term:
    return t.Mul((figure, Ref(_MARK + unit)))


def labelled(trees: Sequence[Tree]) -> Tree | None:
    """A last figure whose sign converts nothing, as in `0.2 · 100 = 20%` and `180 - 60 = 120°`."""
    if len(trees) < 2 or not isinstance(last := trees[-1], s.Ambiguous):
        return None
    nodes = list(s.walk(trees[-2]))
    has_units = any(isinstance(x, s.Ambiguous) and x.kind is last.kind for x in nodes)
    if last.kind is not s.Ambiguity.UNIT or has_units or any(s.names_in(trees[-2])):
        return None
    if isinstance(last.first, s.Product):
        return last if any(isinstance(x, s.Sum | s.Product) for x in nodes) else None
    factors = trees[-2].factors if isinstance(trees[-2], s.Product) else ()
    return last if whole_number(100) in factors else None


def units_in(*nodes: Node) -> list[str]:
    return [name.removeprefix(_MARK) for name in free_symbols(*nodes) if name.startswith(_MARK)]


def figures_alone(term: Term) -> Term:
    return substitute(term, {_MARK + words: ONE for words in units_in(term)})


def converter(sides: tuple[Term, Term]) -> Callable[[Term], Term]:
    """What turns closed terms into plain numbers, in the unit of the right side.

    A side with no units has left them off, and the other is then taken by its figures alone.
    """
    units = {words: unit_of(words) for words in units_in(*sides)}
    kinds = {unit.powers for unit in units.values()}
    if not all(map(units_in, sides)) and len(kinds) == len(set(units.values())):
        for side in sides if len(kinds) > 1 else ():
            _unit(side)  # its terms must still agree
        return figures_alone
    found = [_unit(side) for side in sides]
    if found[0].powers != found[1].powers:
        raise Unreadable(_DISAGREE)
    if len(units) == 1:
        return figures_alone
    sizes = {_MARK + words: t.Num(unit.size) for words, unit in units.items()}
    target = t.Num(found[1].size) if found[1].powers else ONE
    return lambda term: t.Div(substitute(term, sizes), target)


def gaps(sides: tuple[Term, Term], assumptions: Sequence[Node], has_logs: bool) -> Iterator[Gap]:
    """A temperature, a month or a radian is no exact multiple of the others of its kind."""
    left, right = (
        {base for x in units_in(side) for base, _ in unit_of(x).powers} for side in sides
    )
    has_letters = any(free_names(figures_alone(side)) for side in sides)
    if units_in(*assumptions) or (left | right and has_letters):
        yield Gap(say("it may rest on the units of its letters"), Width.TOTAL)
    if not (left and right) and (
        left & _INEXACT or "rad" in right or ("bit" in right and has_logs)
    ):
        yield Gap(OTHER_UNITS, Width.TOTAL)


def _unit(term: Term) -> Unit:
    """Of a sum, that of its first term. Any letter is a plain number."""
    if not any(name.startswith(_MARK) for name in free_names(term)):
        return NO_UNIT
    match term:
        case Ref(name, ()):
            return unit_of(name.removeprefix(_MARK))
        case t.Mul((first, *rest)):
            return _unit(first).times(_unit(t.Mul(tuple(rest)) if rest else ONE))
        case t.Div(top, bottom):
            return _unit(top).times(_unit(bottom), -1)
        case t.Pow(base, exponent) if (power := t.rational(exponent)) in range(-9, 10):
            return NO_UNIT.times(_unit(base), int(power or 0))
        case t.Call("sqrt", (inner,)) if not any(n % 2 for _, n in _unit(inner).powers):
            halves = frozenset((base, n // 2) for base, n in _unit(inner).powers)
            roots = (unit for unit in map(unit_of, units_in(inner)) if unit.powers == halves)
            return next(roots, Unit(Fraction(1), halves))
    parts = [_unit(x) for x in children(term) if isinstance(x, Term) and x != ZERO]
    keeps = isinstance(term, t.Add | t.Neg) or (isinstance(term, t.Call) and term.function == "abs")
    if {part.powers for part in parts} != {parts[0].powers if keeps else frozenset()}:
        raise Unreadable(_DISAGREE)
    return parts[0] if keeps else NO_UNIT
