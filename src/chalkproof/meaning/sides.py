"""One side of a step, with all that its reading found."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from chalkproof.meaning import calls
from chalkproof.meaning.names import plain
from chalkproof.meaning.resolver import Choice, Doubt, Resolver
from chalkproof.meaning.survey import facts_in
from chalkproof.notation.atoms import Atom, Row, Unreadable, spell
from chalkproof.terms.tree import Ref, Term

_CONSTANT = re.compile(r"const(ant)?s?|定数", re.IGNORECASE)
_SMALL = (r"\epsilon", r"\varepsilon", r"\delta", "h")


@dataclass(frozen=True)
class Side:
    """`term` is in the author's names. It is `None` if there is a `fault`."""

    row: Row
    term: Term | None = None
    fault: Unreadable | None = None
    doubts: tuple[Doubt, ...] = ()
    choices: tuple[Choice, ...] = ()
    invisible: tuple[Atom, ...] = ()
    antiderivatives: tuple[Ref, ...] = ()
    names: frozenset[str] = field(default=frozenset())  # its own, and those of its definitions
    expects: bool = False


def values_in(rows: Iterable[Row]) -> frozenset[str]:
    return frozenset(key for row in rows for use, key in facts_in(row) if use == "value")


def without_constant(row: Row) -> Row:
    """The row less its `+ const`."""
    for place, atom in enumerate(row):
        if atom.kind in ("word", "text") and _CONSTANT.fullmatch(atom.text):
            before, after = row[:place], row[place + 1 :]
            if all(side and side[0].text in "+-" for side in (before[::-1], after) if side):
                return before[:-1] + after
    return row


def without_remainder(row: Row) -> tuple[Row, Atom | None]:
    """The row less its closing `+ O(ε²)`, and that ε²."""
    match row:
        case (
            *rest,
            Atom(text="+"),
            letter,
            Atom(text="( )", parts=((Atom() as power,),)) as bracket,
        ):
            small = power.text in _SMALL and spell(power.sup or ()) in ("", "2", "3")
            if plain(letter.text) == "O" and small and not bracket.scripted:
                return tuple(rest), power
    return row, None


def read_side(r: Resolver, row: Row, place: str) -> Side:
    r.place, r.doubts, r.choices, r.invisible, r.antiderivatives = place, [], {}, [], {}
    r.expects = False
    try:
        term = r.term(without_remainder(without_constant(row))[0])
    except Unreadable as fault:
        return Side(row, None, fault, tuple(r.doubts), tuple(r.choices.values()))
    found = tuple(r.choices.values()), tuple(r.invisible), tuple(r.antiderivatives.values())
    return Side(row, term, None, tuple(r.doubts), *found, calls.reached(r, term), r.expects)
