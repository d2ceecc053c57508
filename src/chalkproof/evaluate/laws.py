"""Splits assumptions into laws, which every draw obeys, and rules, which must be checked."""

from collections.abc import Iterator
from typing import TypeAlias

from flint import arb, fmpq

from chalkproof.evaluate.compiler import compiled
from chalkproof.evaluate.draws import FREE, Dice, Law, Style, draw
from chalkproof.evaluate.failures import Meter, NoValue, OverBudget
from chalkproof.evaluate.point import Point
from chalkproof.evaluate.run import Run
from chalkproof.evaluate.scalars import Scalar
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import free_names, free_symbols

Quantifier: TypeAlias = tuple[t.Ref, tuple[t.Term, t.Term] | None]
Quantified: TypeAlias = tuple[tuple[Quantifier, ...], t.Condition]

_GRID = 10**4  # an irrational end of an interval moves inwards to a multiple of its reciprocal


def separate(assumptions: tuple[t.Condition, ...]) -> tuple[dict[str, Law], list[Quantified]]:
    laws: dict[str, Law] = {}
    rules = []
    for quantifiers, condition in _flattened(t.AllOf(assumptions), ()):
        if not _absorb(laws, quantifiers, condition):
            rules.append((quantifiers, condition))
    symbols = free_symbols(*assumptions)
    if any(draw(law, symbols[name].domain, Style(), Dice()) is None for name, law in laws.items()):
        # A claim that never reads that symbol would not notice.
        return {}, [((), t.Compare("<", t.ONE, t.ZERO))]
    return laws, list(dict.fromkeys(rules))


def _flattened(condition: t.Condition, outer: tuple[Quantifier, ...]) -> Iterator[Quantified]:
    match condition:
        case t.AllOf(conditions):
            for inner in conditions:
                yield from _flattened(inner, outer)
        case t.ForAll(variable, bounds, inner):
            yield from _flattened(inner, (*outer, (variable, bounds)))
        case _:
            needed, kept = set(free_names(condition)), []
            for variable, bounds in reversed(outer):
                if bounds or variable.name in needed:
                    kept.append((variable, bounds))
                    needed.update(*map(free_names, bounds or ()))
            yield tuple(reversed(kept)), condition


def _absorb(laws: dict[str, Law], over: tuple[Quantifier, ...], condition: t.Condition) -> bool:
    """Narrows a law so that it implies the condition, if the condition is of that kind."""
    match condition:
        case t.OneOf(subject, options) if name := _covered(subject, over):
            values = [_constant(option) for option in options]
            if all(type(value) is fmpq for value in values):
                laws[name] = laws.get(name, FREE).among(values)
                return True
        case t.Compare(sign, left, right):
            for subject, relation, other in ((left, sign, right), (right, t.MIRRORED[sign], left)):
                name = _covered(subject, over)
                if name and (bound := _inwards(_constant(other), relation)) is not None:
                    laws[name] = laws.get(name, FREE).restricted(relation, bound)
                    return True
    return False


def _covered(subject: t.Term, over: tuple[Quantifier, ...]) -> str | None:
    """The name of a symbol, if the subject ranges over all its members and entries."""
    ranges: dict[t.Term, tuple[t.Term, t.Term] | None] = dict(over)
    if len(ranges) != len(over):
        return None
    if isinstance(subject, t.Entry) and isinstance(subject.matrix, t.Ref):
        for index, size in zip((subject.row, subject.column), subject.matrix.shape, strict=True):
            if not (index == size == t.ONE or ranges.pop(index, None) == (t.ONE, size)):
                return None
        subject = subject.matrix
    elif not is_scalar(subject):
        return None
    if not isinstance(subject, t.Ref) or any(subject == variable for variable, _ in over):
        return None
    if len(subject.args) != len(ranges) or set(subject.args) != set(ranges):
        return None
    # A partial range, such as n ≥ 2, leaves the other members free.
    whole = all(b is None or (b[0] == t.ONE and isinstance(b[1], t.Ref)) for b in ranges.values())
    return subject.name if whole else None


def _constant(term: t.Term) -> Scalar | None:
    if free_names(term) or not is_scalar(term):
        return None
    run = Run(Point(), Meter(1000))
    try:
        value = compiled(term)(run)
    except (NoValue, OverBudget):
        return None
    return None if run.estimated else value


def _inwards(bound: Scalar | None, relation: str) -> Scalar | None:
    if type(bound) is not arb:
        return bound
    if relation in ("=", "!=") or not fmpq(1, 100) < abs(bound) < 10**9:
        return None
    if relation in (">", ">="):
        return fmpq((bound.upper().fmpq() * _GRID).ceil(), _GRID)
    return fmpq((bound.lower().fmpq() * _GRID).floor(), _GRID)
