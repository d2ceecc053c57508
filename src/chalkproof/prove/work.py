"""The budget of one proof, and the tables that live as long as it does.

Nothing is shared between proofs, so a verdict never depends on what was proved before.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar


class Stuck(Exception):
    """This way of proving leads nowhere; another may."""


class OverBudget(Exception):
    """The proof has used all the work that it may."""


class Workspace:
    def __init__(self, budget: int) -> None:
        self.budget = budget
        self.tables: defaultdict[str, dict[Any, Any]] = defaultdict(dict)


_current: ContextVar[Workspace] = ContextVar("workspace")


@contextmanager
def workspace(budget: int) -> Iterator[Workspace]:
    token = _current.set(space := Workspace(budget))
    try:
        yield space
    finally:
        _current.reset(token)


def spend(units: int) -> None:
    """A unit is about one product of two monomials."""
    current = _current.get()
    current.budget -= units
    if current.budget < 0:
        raise OverBudget


def table(name: str) -> dict[Any, Any]:
    return _current.get().tables[name]


K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


def remembered(function: Callable[[K], V]) -> Callable[[K], V]:
    """Keeps results until the proof ends."""
    name = f"{function.__module__}.{function.__name__}"

    @wraps(function)
    def lookup(key: K) -> V:
        known: dict[K, V] = table(name)
        if key not in known:
            known[key] = function(key)
        return known[key]

    return lookup
