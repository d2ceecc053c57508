"""The chances of events that follow from those which the block gives as numbers.

Each `P(A | B) = c` is a linear equation in the chances of the outcomes.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations, product
from math import prod

from chalkproof.bind.chance import independences
from chalkproof.bind.context import Context
from chalkproof.elaborate.probability import forms
from chalkproof.elaborate.probability.events import (
    Event,
    Happens,
    Joined,
    Not,
    Slot,
    leaves,
    occurs,
)
from chalkproof.elaborate.probability.forms import Density
from chalkproof.syntax import tree as s
from chalkproof.syntax.tree import Tree

_MOST_EVENTS = 6
_ROUNDING = Fraction(1, 50)  # how far apart two figures for one chance may be, as a share of it
_Row = list[Fraction]


@dataclass(frozen=True)
class _Fact:
    chance: Density
    value: Fraction
    text: str


def figures_for(
    context: Context, asked: Sequence[Density]
) -> tuple[list[Fraction], list[str]] | None:
    """All of their values, with the statements that give them; or `None`."""
    wanted = list(filter(None, map(_of_events, asked)))
    facts = list(_facts(context))
    if not facts or not wanted or len(wanted) < len(asked):
        return None
    if len(wanted) == 1 and any(fact.chance == wanted[0] for fact in facts):
        return None  # it is given again, perhaps for another case
    facts = _of_the_latest_case(facts)
    events = sorted(
        {x.variable for one in (*wanted, *(f.chance for f in facts)) for x in one.leaves}
    )
    if len(events) > _MOST_EVENTS:
        return None
    system, used = _System(events), []
    for fact in facts:
        known = system.value(fact.chance)
        if known is None:
            system.add(fact.chance, fact.value)
            used += [fact.text, *_separate(system, context)]
        elif abs(known - fact.value) > _ROUNDING * known:
            return None  # one of them is a slip
    values = [value for one in wanted if (value := system.value(one)) is not None]
    is_sound = len(values) == len(wanted) and all(0 <= value <= 1 for value in values)
    return (values, list(dict.fromkeys(used))) if is_sound else None


def _separate(system: "_System", context: Context) -> Iterator[str]:
    """If A is independent of B and its chance is known, so is its chance given B."""
    for said in independences(context):
        events = [Happens(group[0]) for group in said.groups if len(group) == 1 and not said.given]
        events = [event for event in dict.fromkeys(events) if event.variable in system.events]
        for event in events:
            alone = Density(s.Name("P"), "P", targets=(event,))
            others = [other for other in events if other != event]
            if (value := system.value(alone)) is not None and others:
                for size in range(1, len(others) + 1):
                    for givens in combinations(others, size):
                        system.add(replace(alone, givens=givens), value)
                yield said.premise.text


def _of_the_latest_case(facts: list[_Fact]) -> list[_Fact]:
    """A chance that is given another value begins a new case."""
    kept: list[_Fact] = []
    for fact in facts:
        is_new = any(old.chance == fact.chance and old.value != fact.value for old in kept)
        kept = [fact] if is_new else [*kept, fact]
    return kept


def _facts(context: Context) -> Iterator[_Fact]:
    for premise in context.premises:
        match premise.relation:
            case s.Relation(((s.Applied(power=None) as call,), *rest), signs) if (
                not call.scripts.sup
            ):
                chance = _of_events(forms.density(call, frozenset()))
                equal = next((n for n, sign in enumerate(signs) if sign != "="), len(signs))
                values = (_number(side[0]) for side in rest[:equal] if len(side) == 1)
                value = next((one for one in values if one is not None), None)
                if chance and value is not None:
                    yield _Fact(chance, value, premise.text)


def _number(tree: Tree) -> Fraction | None:
    tree = s.likeliest(tree)
    if isinstance(tree, s.Number):
        return tree.value
    values = [value for child in tree.children if (value := _number(child)) is not None]
    match tree, values if len(values) == len(tree.children) else None:
        case s.Group("( )"), [value]:
            return value
        case s.Negated(), [value]:
            return -value
        case s.Sum(), [*terms]:
            return sum(terms, Fraction())
        case s.Quotient(), [top, bottom] if bottom:
            return top / bottom
        case s.Product(), [*factors]:
            return prod(factors, start=Fraction(1))
    return None


def _of_events(one: Density | None) -> Density | None:
    """`X = 1` is an event too."""

    def event(part: Event) -> Event | None:
        match part:
            case Slot(_, s.Number() as value, s.Name() as name):
                return Happens(s.Relation(((name,), (value,)), ("=",)))
            case Happens() | Not() | Joined() if not any(isinstance(x, Slot) for x in leaves(part)):
                return part
        return None

    if one is None or one.letter not in ("p", "P") or not one.targets:
        return None
    targets, givens = (tuple(filter(None, map(event, x))) for x in (one.targets, one.givens))
    is_whole = len(targets + givens) == len(one.targets + one.givens)
    return Density(s.Name("P"), "P", (), targets, givens) if is_whole else None


class _System:
    """Homogeneous equations, in echelon form."""

    def __init__(self, events: Sequence[str]) -> None:
        self.events = events
        truths = product((True, False), repeat=len(events))
        self._outcomes = [dict(zip(events, one, strict=True)) for one in truths]
        self._rows: dict[int, _Row] = {}  # by the place of the leading 1

    def _reduced(self, row: _Row) -> _Row:
        for place, other in self._rows.items():
            row = [a - row[place] * b for a, b in zip(row, other, strict=True)]
        return row

    def _masses(self, chance: Density) -> tuple[_Row, _Row]:
        top, bottom = (
            [Fraction(all(occurs(x, outcome) for x in events)) for outcome in self._outcomes]
            for events in (chance.targets + chance.givens, chance.givens)
        )
        return self._reduced(top), self._reduced(bottom)

    def add(self, chance: Density, value: Fraction) -> None:
        row = [a - value * b for a, b in zip(*self._masses(chance), strict=True)]
        if (place := next((n for n, entry in enumerate(row) if entry), None)) is not None:
            self._rows[place] = [entry / row[place] for entry in row]

    def value(self, chance: Density) -> Fraction | None:
        """If the equations leave it only one."""
        pairs = list(zip(*self._masses(chance), strict=True))
        ratio = next((a / b for a, b in pairs if b), None)
        return ratio if ratio is not None and all(a == ratio * b for a, b in pairs) else None
