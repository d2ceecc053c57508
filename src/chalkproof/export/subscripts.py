"""Which reads of an array are slices, and which must look their positions up."""

from chalkproof.export import tensors as x
from chalkproof.export.tensors import Axis, Expr, Span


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
