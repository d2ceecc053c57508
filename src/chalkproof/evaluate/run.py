"""The state of one evaluation at one point and one precision."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from typing import Any, TypeAlias

from chalkproof.evaluate.failures import Doubtful, Meter, NeedsSmooth, NoValue, OverBudget
from chalkproof.evaluate.matrices import Value, entries, matrix
from chalkproof.evaluate.obstacles import Obstacle
from chalkproof.evaluate.point import Cell, Key, Member, Point, key_of
from chalkproof.evaluate.scalars import Scalar
from chalkproof.evaluate.smooth import Waves, waves_of
from chalkproof.terms.tree import Condition

Code: TypeAlias = Callable[["Run"], Any]
Turn: TypeAlias = tuple[Condition, bool]  # a condition that picks a value, and whether it held

_ASIDE_WORK = 50_000
_WARY_VISITS = 16

ticket = count(1).__next__  # ever larger numbers, for bindings and for levels of derivatives


@dataclass
class Blur:
    """While one is in force, a wave far from its start takes all its values at once."""

    used: bool = False


class Run:
    """`changes` stand in for some of the point's cells. A `careful` run estimates more finely."""

    def __init__(
        self,
        point: Point,
        meter: Meter,
        changes: Mapping[Cell, Scalar] | None = None,
        careful: bool = False,
    ) -> None:
        self.point = point
        self.meter = meter
        self.changes = changes
        self.careful = careful
        self.bound: dict[str, Value] = {}
        self.marks: dict[str, int] = {}  # an index's value, or a ticket for any other binding
        self.memo: dict[Any, Any] = {}
        self.members: dict[Member, tuple[int, int]] = {}  # those read, with their shapes
        self.waves: dict[tuple[Cell, int], Waves] = {}
        self.turns: set[Turn] = set()  # the ways that its conditions have gone
        self.estimated = False  # some radius is an estimate and not a bound
        self.trusted = True  # and no estimate may have missed a corner
        self.blur: Blur | None = None
        self._visits: Counter[object] = Counter()

    def under(self, name: str, value: Value, code: Code, index: int | None = None) -> Any:
        """Runs `code` with one more variable bound."""
        bound, marks = self.bound, self.marks
        before = bound.get(name), marks.get(name, 0)
        bound[name], marks[name] = value, ticket() if index is None else index
        try:
            return code(self)
        finally:
            bound[name], marks[name] = before

    @contextmanager
    def aside(self) -> Iterator[None]:
        """For a look further afield, which may fail or grow too dear without ending the run."""
        meter, self.meter = self.meter, Meter(_ASIDE_WORK)
        trusted = self.trusted
        try:
            with suppress(NoValue, OverBudget):
                yield
        finally:
            meter.used += self.meter.used
            self.meter, self.trusted = meter, trusted

    @contextmanager
    def blurring(self) -> Iterator[Blur]:
        """For a limit, whose samples must not pick out a subsequence."""
        outer, self.blur = self.blur, Blur()
        try:
            yield self.blur
        finally:
            self.blur = outer

    def begin_estimate(self) -> None:
        if self.blur:  # at a limit's huge arguments, an estimate may miss most of its mass
            raise Doubtful(Obstacle.NO_LIMIT)
        self.estimated = True

    def is_wary_of(self, estimate: object) -> bool:
        """An estimate inside another is made hundreds of times, and is wary ever less often."""
        self._visits[estimate] += 1
        visits = self._visits[estimate]
        return visits <= _WARY_VISITS or visits.bit_count() == 1

    def cells(self) -> list[Cell]:
        """The cells that have been read."""
        return [
            (name, keys, i, j)
            for (name, keys), (rows, columns) in self.members.items()
            for i in range(rows)
            for j in range(columns)
        ]

    def symbol(self, name: str, args: list[Value], rows: int, columns: int, domain: str) -> Value:
        point = self.point
        keys: list[Key] = []
        moving: list[Scalar] = []
        for position, arg in enumerate(args):
            if point.smooth and (name, position) in point.smooth:
                moving += entries(arg)
                keys.append(None)
            elif (key := key_of(arg)) is not None:
                keys.append(key)
            else:
                raise NeedsSmooth(name, position)
        self.meter.charge(3 * rows * columns)
        exact = tuple(keys)
        if rows == columns == 1 and not moving:
            x = point.get(cell := (name, exact, 0, 0), domain)
            self.members[name, exact] = 1, 1
            return self.changes.get(cell, x) if self.changes else x
        cells = [(name, exact, i, j) for i in range(rows) for j in range(columns)]
        values = [point.get(cell, domain) for cell in cells]
        self.members[name, exact] = rows, columns
        if self.changes:
            values = [self.changes.get(cell, x) for cell, x in zip(cells, values, strict=True)]
        if moving:
            values = [self._wave(cell, x, moving) for cell, x in zip(cells, values, strict=True)]
        return matrix(rows, columns, values)

    def _wave(self, cell: Cell, centre: Scalar, u: list[Scalar]) -> Scalar:
        self.meter.charge(10 + len(u))
        if (cell, len(u)) not in self.waves:
            self.waves[cell, len(u)] = waves_of(self.point, cell, len(u))
        return self.waves[cell, len(u)].at(centre, u)
