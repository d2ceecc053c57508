"""The outcomes of some events that cannot happen: by what is stated, or by the order of numbers."""

import operator
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise, product

from chalkproof.bind.context import Context, Premise
from chalkproof.elaborate.probability.events import (
    Event,
    Happens,
    Joined,
    Not,
    event_of,
    spelt,
)
from chalkproof.syntax import tree as s
from chalkproof.syntax.tree import Name
from chalkproof.syntax.vocabulary import is_bold

Outcome = frozenset[str]  # the events that happen
_EMPTY = (r"\emptyset", r"\varnothing")
_MOST_UNKNOWNS = 3
_ORDERS: dict[str, Callable[[Fraction, Fraction], bool]] = {
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
    r"\le": operator.le,
    r"\ge": operator.ge,
    r"\ne": operator.ne,
}


def impossible_events(context: Context) -> Iterator[tuple[Premise, Event]]:
    """From `A ∩ B = ∅`, `A ∪ B = Ω` and `A ⊆ B`."""
    for premise in context.premises:
        match premise.relation:
            case s.Relation(((left,), (right,)), (sign,)) if first := event_of(left):
                second = event_of(right)
            case _:
                continue
        if sign == "=" and isinstance(right, s.Opaque) and right.outline in _EMPTY:
            yield premise, first
        elif sign == "=" and right == Name(r"\Omega"):
            yield premise, Not(first)
        elif second and sign in (r"\subset", r"\subseteq"):
            yield premise, Joined(True, (first, Not(second)))
        elif second and sign in (r"\supset", r"\supseteq"):
            yield premise, Joined(True, (Not(first), second))


def outcomes(names: Sequence[str]) -> Iterator[dict[str, bool]]:
    for truths in product((True, False), repeat=len(names)):
        yield dict(zip(names, truths, strict=True))


def out_of_order(events: Sequence[Happens]) -> Iterator[dict[str, bool]]:
    """Such as `X < 2` with `X > 3`. Each side that is no number may be any real."""
    relations = {x.variable: x.tree for x in events if isinstance(x.tree, s.Relation)}
    sides = {spelt(side): side for one in relations.values() for side in one.children}
    numbers = {text: x.value for text, x in sides.items() if isinstance(x, s.Number)}
    unknowns = [text for text in sides if text not in numbers]
    is_real = not any(is_bold(name.stem) for name in s.names_in(*sides.values()))
    is_read = all(sign in _ORDERS for one in relations.values() for sign in one.signs)
    if len(relations) < 2 or len(unknowns) > _MOST_UNKNOWNS or not (is_real and is_read):
        return
    marks = sorted({Fraction(0), *numbers.values()})
    places = range(len(unknowns) + 1)
    gaps = pairwise([marks[0] - 1, *marks, marks[-1] + 1])
    grid = [low + (high - low) * k / len(places) for low, high in gaps for k in places]
    met = []
    for point in product(grid, repeat=len(unknowns)):
        at = numbers | dict(zip(unknowns, point, strict=True))
        found = {name: _holds(one, at) for name, one in relations.items()}
        met += [found] * (found not in met)
    yield from (one for one in outcomes(list(relations)) if one not in met)


def _holds(relation: s.Relation, at: dict[str, Fraction]) -> bool:
    pairs = pairwise(at[spelt(side)] for side in relation.children)
    return all(_ORDERS[sign](*pair) for sign, pair in zip(relation.signs, pairs, strict=True))
