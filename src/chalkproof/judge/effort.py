"""The budget of one step. It counts work, so it ends at the same place on every machine.

A unit is the evaluator's, and takes about a microsecond. What comes from a cache is counted too.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from threading import Event

BUDGET = 2_500_000
BRIEF = BUDGET // 2  # with less left, the prover tries only briefly
GRACE = 600_000  # past the budget, to finish in
RESERVE = 500_000  # that a search for a fix leaves, for the defences after it
PROVER_UNIT = 3
READING_UNIT = 60  # for each tree that is lowered

unwanted = Event()  # set when nobody waits for the verdict any more


class Exhausted(Exception):
    """The step has had all the work that it may."""


class Withdrawn(Exception):
    """The work is `unwanted`."""


@dataclass
class _Effort:
    left: int


_current: ContextVar[_Effort | None] = ContextVar("effort", default=None)


@contextmanager
def one_step() -> Iterator[None]:
    token = _current.set(_Effort(BUDGET))
    try:
        yield
    finally:
        _current.reset(token)


def left() -> int:
    return effort.left if (effort := _current.get()) else BUDGET


def require() -> None:
    """Before a piece of work. One that has begun is finished, within limits of its own."""
    if unwanted.is_set():
        raise Withdrawn
    if left() < -GRACE:
        raise Exhausted


def spend(work: int) -> None:
    if effort := _current.get():
        effort.left -= work
