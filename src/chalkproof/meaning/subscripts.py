"""What is written under a sum, a product, a maximum or a minimum: its indices and their ranges."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from chalkproof.meaning.names import INDEX_LETTERS
from chalkproof.meaning.survey import summed_letters
from chalkproof.notation.atoms import (
    Atom,
    Row,
    Unreadable,
    sides_of,
    spell,
    split,
    summands,
)
from chalkproof.notation.parser import parse

if TYPE_CHECKING:
    from chalkproof.meaning.resolver import Resolver

Operator = Literal["sum", "prod", "max", "min"]
OPERATORS: dict[str, Operator] = {r"\sum": "sum", r"\prod": "prod", "max": "max", "min": "min"}
_COUNTERS = INDEX_LETTERS - {"n", "m"}  # those two are more often sizes
_ORDERS = {"<": 1, r"\le": 0}


@dataclass(frozen=True)
class Range:
    """The range of one index, as written."""

    letter: str
    low: Row | None = None
    high: Row | None = None
    members: Row | None = None  # the set after ∈
    tests: tuple[Row, ...] = ()


def ranges_under(r: Resolver, atom: Atom) -> list[Range]:
    """The ranges of an operator's indices, with what the author leaves to the reader."""
    return [_completed(r, written) for written in _with_partners(r, atom, ranges_of(atom))]


def ranges_of(atom: Atom) -> list[Range]:
    ranges: list[Range] = []
    waiting: list[str] = []
    for item in split(atom.sub or (), lambda mark: mark.text in (",", ":", ";")):
        sides = sides_of(item)
        signs = [mark.text for mark in item if mark.kind == "relation"]
        letters = summed_letters(item)
        is_name = len(letters) == len(sides[0]) > 0 and not any(a.sub or a.sup for a in sides[0])
        if len(signs) >= 2 and all(sign in _ORDERS for sign in signs):
            ranges += _ordered(waiting, sides, item)
            waiting = []
        elif not is_name:
            raise Unreadable(f"the range {spell(atom.sub or ())} is not understood")
        elif not signs:
            waiting += letters
        elif signs in (["="], [r"\in"]) and letters[0] not in [w.letter for w in ranges]:
            low, members = (sides[1], None) if signs == ["="] else (None, sides[1])
            ranges += [Range(letter, low, atom.sup, members) for letter in (*waiting, *letters)]
            waiting = []
        elif signs == [r"\ge"] and spell(sides[1]).isdigit() and not waiting:
            ranges.append(Range(letters[0], sides[1], atom.sup or parse(r"\infty")))
        else:
            known = [written.letter for written in ranges] + waiting
            ranges += [
                Range(x, None, atom.sup) for x in waiting + [x for x in letters if x not in known]
            ]
            ranges[-1] = replace(ranges[-1], tests=(*ranges[-1].tests, item))
            waiting = []
    return ranges + [Range(letter, None, atom.sup) for letter in waiting]


def _ordered(waiting: list[str], sides: list[Row], item: Row) -> list[Range]:
    """`1 ≤ i < j ≤ n`: each inner letter runs between the ends, under the whole condition."""
    letters = [spell(side) for side in sides[1:-1]]
    if waiting or any(len(side) != 1 or side[0].kind != "letter" for side in sides[1:-1]):
        raise Unreadable(f"the range {spell(item)} is not understood")
    ranges = [Range(letter, sides[0], sides[-1]) for letter in letters]
    if len(letters) > 1 or any(atom.text == "<" for atom in item):
        ranges[-1] = replace(ranges[-1], tests=(item,))
    return ranges


def _with_partners(r: Resolver, atom: Atom, ranges: list[Range]) -> list[Range]:
    """A sum over `i < j` runs over j too, unless j has a value outside it."""
    taken = r.free_indices | r.bound.keys() | r.parameters | {written.letter for written in ranges}
    match atom.sub:
        case (_, sign, other) if ranges[-1].tests and other.text in _COUNTERS - taken:
            if sign.kind == "relation" and not other.scripted:
                return [Range(other.text, None, atom.sup), *ranges]
    return ranges


def _completed(r: Resolver, written: Range) -> Range:
    """An index with no range takes the set that it runs over elsewhere."""
    model = r.survey.limits.get(written.letter)
    if written.low or written.high or written.members or not model or model.sup:
        return written
    return replace(written, members=ranges_of(model)[0].members)


def letters_outside_sums(row: Row) -> set[str]:
    """The letters that stand somewhere beyond the reach of the sums whose ranges name them."""
    found: set[str] = set()
    for term in summands(row):
        hidden: set[str] = set()
        for atom in term:
            if atom.text in OPERATORS:
                hidden |= {inner.text for inner in atom.sub or ()}
            else:
                found |= {atom.text}.union(*map(letters_outside_sums, atom.rows())) - hidden
    return found
