"""Finds the samples of a model: the range along which its inputs can be cut into tiles.

That is a range whose rows meet only in sums, where no row needs such a sum. The sums over each tile
then add up to the whole, and all else is computed once, before or after.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from chalkproof.export import tensors as x
from chalkproof.export.plan import Plan
from chalkproof.export.subscripts import places
from chalkproof.export.tensors import Axis, Expr, Input, Item, Op, Span, Table

SHORTEST = 1000  # a range of a fixed length below this is not worth cutting


@dataclass(frozen=True)
class Tiling:
    span: Span
    inputs: dict[Input, int]  # those that are cut, and along which dimension
    tables: list[Table]  # those that have the range as an axis
    sums: list[Table]  # those that add up over the tiles
    on_threads: bool

    @property
    def classes(self) -> set[tuple[Span, ...]]:
        """The shapes whose rows are normalised. NumPy reduces short rows fastest by columns."""
        normalised = [it for it in self.tables if it.kind in ("log_softmax", "logsumexp", "peak")]
        return {tuple(axis.span for axis in it.axes) for it in normalised if len(it.axes) == 2}


def find_tiling(plan: Plan, threads: bool) -> Tiling | None:
    """Prefers a range of data alone, and then one that comes first in the shapes."""
    varied = {gradient.variable for gradient in plan.gradients}
    parameters = {span for variable in varied for span in plan.spans[variable]}
    # Along a parameter, tiles save memory only if there is a matrix to cut.
    parameters_alone = parameters.difference(*(it for it in plan.spans.values() if len(it) > 1))
    candidates = [
        (span in parameters, position, -len(spans), span)
        for source, spans in plan.spans.items()
        for position, span in enumerate(spans)
        if source not in varied and span not in parameters_alone
        if span.high.size or span.length.offset >= SHORTEST
    ]
    ranked = sorted(candidates, key=lambda candidate: candidate[:-1])
    return next(filter(None, (_tiling(plan, it[-1], threads) for it in ranked)), None)


def _tiling(plan: Plan, span: Span, threads: bool) -> Tiling | None:
    results = [(plan.value, plan.axes), *((it.body, it.axes) for it in plan.gradients)]
    inputs = {source: spans for source, spans in plan.spans.items() if span in spans}
    if any(spans.count(span) > 1 for spans in inputs.values()):
        return None
    tables: list[Table] = []
    sums: list[Table] = []
    late: set[Table] = set()  # known only after the last tile

    def needs_every_row(body: Expr) -> bool:
        return any(item.source in late for item in x.items(body))

    def is_local(body: Expr, axes: tuple[Axis, ...]) -> bool:
        rows = [axis for axis in axes if axis.span == span]
        if len(rows) > 1 or (rows and needs_every_row(body)):
            return False
        return all(
            [index] == rows if side == span else not _slides_with(index, rows)
            for index, side in _reads(body, plan)
        )

    for table in x.tables(*(body for body, _ in results)):
        if not is_local(table.body, table.axes):
            return None
        across = any(axis.span == span for axis in table.along)
        if across and table.kind != "sum":
            return None
        tables += [table] * any(axis.span == span for axis in table.axes)
        inner = x.reveal(table.body)
        if across or (table.kind == "sum" and isinstance(inner, Item) and inner.source in sums):
            sums.append(table)
        if across or needs_every_row(table.body):
            late.add(table)
    is_useful = sums or any(axis.span == span for axis in plan.axes)
    if not (is_useful and all(is_local(body, axes) for body, axes in results)):
        return None
    cut = {it: spans.index(span) for it, spans in inputs.items()}
    return Tiling(span, cut, tables, sums, threads)


def _slides_with(index: Expr, rows: list[Axis]) -> bool:
    """Such an index reads another range by a slice, which would not follow the tile."""
    return x.split_offset(index)[0] in rows


def _reads(expr: Expr, plan: Plan) -> Iterator[tuple[Expr, Span]]:
    """Each index, with the range that it picks from."""
    match expr:
        case Item(indices=(_, *_)):
            yield from places(expr, plan.spans)
        case Op("delta", (index, Axis() as onto)):
            yield index, onto.span
    for part in x.operands(expr):
        yield from _reads(part, plan)
