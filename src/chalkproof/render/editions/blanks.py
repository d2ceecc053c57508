"""Which lines a worksheet leaves blank."""

import re
from collections.abc import Mapping, Sequence
from math import ceil
from random import Random
from typing import NamedTuple

from chalkproof.errors import ChalkproofError

Place = tuple[int, int]  # a display's position in the document and a line's in the display, from 0

_SHARE = re.compile(r"(\d{1,3}) *%")
_ENTRY = re.compile(r"\(?([^\s()]*?[^\s:()])\)?(?::(\d{1,6})(?:-(\d{1,6}))?)?")
_USAGE = "give all, a share such as 50%, or formulas and their lines such as 4,7:2,9:1-3"


class Blankable(NamedTuple):
    """Of a display. Only a proved line is ever blank, so that the key is sure to be right."""

    proved: Sequence[int]
    names: Mapping[str, Sequence[int]]  # its numbers and labels, each with the lines that it means


def choose(displays: Sequence[Blankable], wanted: str | None, seed: int) -> set[Place]:
    proved = [display.proved for display in displays]
    every = [(position, row) for position, rows in enumerate(proved) for row in rows]
    if not every:
        raise ChalkproofError("a worksheet needs a proved step in a display")
    if wanted is None:
        # The last line stays as the goal, and every blank has a line to start from.
        usual = {(position, row) for position, rows in enumerate(proved) for row in rows[-2::-2]}
        return usual or set(every)
    if wanted.strip() == "all":
        return set(every)
    if share := _SHARE.fullmatch(wanted.strip()):
        if not 0 < int(share[1]) <= 100:
            raise ChalkproofError(f"--blank {wanted}: a share is from 1% to 100%")
        return set(Random(str(seed)).sample(every, ceil(len(every) * int(share[1]) / 100)))
    return {place for entry in wanted.split(",") for place in _named(entry.strip(), displays)}


def _named(entry: str, displays: Sequence[Blankable]) -> list[Place]:
    owners = {name: n for n, display in reversed([*enumerate(displays)]) for name in display.names}
    if not (found := _ENTRY.fullmatch(entry)):
        raise ChalkproofError(f"--blank cannot read {entry!r}; {_USAGE}")
    name, first, last = (entry, None, None) if entry in owners else found.groups()  # as for `eq:1`
    if (position := owners.get(name)) is None:
        raise ChalkproofError(f"--blank {entry}: the handout has no display ({name}); {_USAGE}")
    proved, names = displays[position]
    meant = [row for row in proved if first or row in names[name]]
    if not meant:
        raise ChalkproofError(f"--blank {entry}: formula ({name}) has no proved line")
    rows = range(int(first) - 1, int(last or first)) if first else meant
    if not rows or not set(rows) <= set(proved):
        lines = ", ".join(str(row + 1) for row in proved)
        raise ChalkproofError(f"--blank {entry}: the proved lines of ({name}) are {lines}")
    return [(position, row) for row in rows]
