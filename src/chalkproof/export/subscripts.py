"""Which reads of an array are slices, and which must look their positions up."""

from collections.abc import Mapping

from chalkproof.export import tensors as x
from chalkproof.export.tensors import Axis, Expr, Input, Item, Op, Span, Table

Spans = Mapping[Input, tuple[Span, ...]]


def places(item: Item, spans: Spans) -> list[tuple[Expr, Span]]:
    """Each index of an item, with the span of the side that it reads."""
    source = item.source
    sides = [axis.span for axis in source.outer] if isinstance(source, Table) else spans[source]
    return list(zip(item.indices, sides, strict=True))


def subscript(index: Expr, span: Span) -> str | None:
    """The subscript that reads this index with no copy, if it is sure to be in range."""
    base, offset = x.split_offset(index)
    if base == x.NOUGHT and offset >= span.low:
        fits = offset <= (span.low if span.high.size else span.high.offset)
        return str(offset - span.low) if fits else None
    if not isinstance(base, Axis) or base.span.high.size != span.high.size:
        return None
    start = base.span.low + offset - span.low
    stop = base.span.high.offset + offset - span.high.offset
    return f"{start or ''}:{stop or ''}" if start >= 0 >= stop else None


def guarded(choice: Op, spans: Spans) -> tuple[Expr, Expr, Expr]:
    """The arguments of a `where`. NumPy computes both branches everywhere, so a branch reads a
    first entry where it is not taken: its own index may be out of range there."""
    condition, then, otherwise = choice.args

    def inside(expr: Expr, taken_if: bool) -> Expr:
        if isinstance(expr, Op):
            return Op(expr.name, tuple(inside(arg, taken_if) for arg in expr.args))
        if not (isinstance(expr, Item) and expr.indices):
            return expr
        indices = []
        for index, span in places(expr, spans):
            if subscript(index, span) is None:
                own, first = inside(index, taken_if), x.number(span.low)
                index = x.where(condition, *((own, first) if taken_if else (first, own)))
            indices.append(index)
        return Item(expr.source, tuple(indices))

    return condition, inside(then, True), inside(otherwise, False)
