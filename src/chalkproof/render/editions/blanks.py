"""Which lines a worksheet leaves blank."""

import re
from collections.abc import Sequence
from math import ceil
from random import Random

from chalkproof.errors import ChalkproofError
from chalkproof.render.page import Chain

Place = tuple[int, int]  # a chain's position in the page and a row's in the chain, from 0

_SHARE = re.compile(r"(\d{1,3}) *%")
_ENTRY = re.compile(r"\(?([^\s:()]+)\)?(?::(\d{1,6})(?:-(\d{1,6}))?)?")
_USAGE = "give all, a share such as 50%, or formulas and their lines such as 4,7:2,9:1-3"


def choose(chains: Sequence[Chain], wanted: str | None, seed: int) -> set[Place]:
    """Only a proved line is ever blank, so that the key is sure to be right."""
    proved = [_proved_rows(chain) for chain in chains]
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
    return {place for entry in wanted.split(",") for place in _named(entry.strip(), chains, proved)}


def _proved_rows(chain: Chain) -> list[int]:
    statuses = [{mark.status for mark in row.marks} for row in chain.rows]
    return [n for n, row in enumerate(chain.rows) if statuses[n] == {"proved"} and row.right]


def _named(entry: str, chains: Sequence[Chain], proved: Sequence[list[int]]) -> list[Place]:
    if not (found := _ENTRY.fullmatch(entry)):
        raise ChalkproofError(f"--blank cannot read {entry!r}; {_USAGE}")
    number, first, last = found.groups()
    position = next((n for n, c in enumerate(chains) if number in c.number.split(", ")), None)
    if position is None:
        raise ChalkproofError(f"--blank {entry}: the handout has no display ({number}); {_USAGE}")
    if not proved[position]:
        raise ChalkproofError(f"--blank {entry}: formula ({number}) has no proved line")
    rows = range(int(first) - 1, int(last or first)) if first else proved[position]
    if not rows or not set(rows) <= set(proved[position]):
        lines = ", ".join(str(row + 1) for row in proved[position])
        raise ChalkproofError(f"--blank {entry}: the proved lines of ({number}) are {lines}")
    return [(position, row) for row in rows]
