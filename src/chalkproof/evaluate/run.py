"""The state of one evaluation at one point and one precision."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any, TypeAlias

from chalkproof.evaluate.failures import Meter, NeedsSmooth, NoValue, OverBudget
from chalkproof.evaluate.matrices import Value, entries, matrix
from chalkproof.evaluate.point import Cell, Key, Member, Point, key_of
from chalkproof.evaluate.scalars import Scalar
from chalkproof.evaluate.smooth import Waves, waves_of

Code: TypeAlias = Callable[["Run"], Any]

_ASIDE_WORK = 50_000

ticket = count(1).__next__  # ever larger numbers, for bindings and for levels of derivatives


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
        self.estimated = False  # some radius is an estimate and not a bound
        self.trusted = True  # and no estimate may have missed a jump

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
        try:
            with suppress(NoValue, OverBudget):
                yield
        finally:
            meter.used += self.meter.used
            self.meter = meter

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
