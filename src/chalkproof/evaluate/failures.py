"""Why an evaluation gives no value, and the meter that bounds its work."""

from collections.abc import Iterator
from contextlib import contextmanager

from chalkproof.evaluate.obstacles import Obstacle


class NoValue(Exception):
    def __init__(self, obstacle: Obstacle) -> None:
        super().__init__(obstacle)
        self.obstacle = obstacle


class Undefined(NoValue):
    """The term certainly has no value here."""


class Doubtful(NoValue):
    """The term may have a value here, but none can be vouched for."""


class Imprecise(Doubtful):
    """A ball is too wide to decide something. More precision may help."""

    def __init__(self, obstacle: Obstacle = Obstacle.IMPRECISE) -> None:
        super().__init__(obstacle)


class Suspicious(Doubtful):
    """The relation seems to fail, but that cannot be certified."""

    def __init__(self) -> None:
        super().__init__(Obstacle.IMPRECISE)


class OverBudget(Exception):
    """The work allowed has been used up."""


class NeedsSmooth(Exception):
    """An arbitrary function met an inexact or moving argument, which no table can look up."""

    def __init__(self, name: str, position: int) -> None:
        self.slot = (name, position)


class Meter:
    """Counts work, in units of about one operation on numbers."""

    __slots__ = ("limit", "used")

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.used = 0

    def charge(self, work: int) -> None:
        """Refuses work that would pass the limit, before it is done."""
        if self.used + work > self.limit:
            raise OverBudget
        self.used += work

    @contextmanager
    def at_most(self, work: int) -> Iterator[None]:
        limit, self.limit = self.limit, min(self.limit, self.used + work)
        try:
            yield
        finally:
            self.limit = limit

    @contextmanager
    def dearer(self, factor: int) -> Iterator[None]:
        """Work inside counts `factor` times over."""
        start, limit = self.used, self.limit
        self.limit = start + (limit - start) // factor
        try:
            yield
        finally:
            self.used, self.limit = start + (self.used - start) * factor, limit
