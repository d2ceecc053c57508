"""The axes of a target that is not one number. Each free index of it takes every value."""

from collections.abc import Iterator, Mapping, Sequence

from chalkproof.export import tensors as x
from chalkproof.export.lower import Lowering
from chalkproof.export.tensors import Axis, Bound, Expr, Input, Item, Span, Table
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Definition
from chalkproof.terms.traverse import free_names, walk
from chalkproof.terms.tree import Ref, Term


def free_indices(target: Term, definitions: Mapping[str, Definition]) -> list[Ref]:
    """The letters in its subscripts, in order. A size is one only as a definition's own index."""
    own = {it for definition in definitions.values() for it in definition.head.args}
    subscripts: list[Term] = []
    for node in walk(target):
        match node:
            case Ref(name, args) if not t.is_function_name(name):
                subscripts += args
            case t.Entry(_, row, column):
                subscripts += [row, column]
    letters = (it for part in subscripts for it in walk(part) if isinstance(it, Ref))
    free = (it for it in letters if it.name in free_names(target))
    whole = (it for it in free if it.domain == "integer" or (it.domain == "size" and it in own))
    return list(dict.fromkeys(it for it in whole if not it.args))


def lowered(
    target: Term, indices: Sequence[Ref], lowering: Lowering
) -> tuple[tuple[Axis, ...], Expr]:
    """The axes of the target, and its entry there."""
    sides = lowering.axes_of(target)

    def over(spans: Sequence[Span]) -> tuple[tuple[Axis, ...], Expr]:
        pairs = zip(indices, spans, strict=True)
        scope = {index.name: x.new_axis(span, index.name) for index, span in pairs}
        return (*scope.values(), *filter(None, sides)), lowering.entry(target, sides, scope)

    # With a size of its own for each index that is still open, a trial shows what it reads.
    spans = [Span(1, Bound(Input(_new_size(index, target, lowering)))) for index in indices]
    for position in range(len(indices)):
        axes, entry = over(spans)
        spans[position] = _span_of(axes[position], entry, spans[position:], lowering)
    return over(spans)


def _span_of(axis: Axis, entry: Expr, unknown: Sequence[Span], lowering: Lowering) -> Span:
    """As far as the arrays that it reads allow, or else as the document's sums over it run."""
    bodies = (entry, *(table.body for table in x.tables(entry)))
    reads = [it for body in bodies for it in x.items(body)]
    fits: list[Span] = []
    for item in reads:
        for position, (base, offset) in enumerate(map(x.split_offset, item.indices)):
            if isinstance(base, Axis) and base.span == axis.span:
                known = (it for it in _sides(item, position, reads, lowering) if it not in unknown)
                fits += [Span(it.low - min(offset, 0), it.high.shifted(-offset)) for it in known]
    if fits:
        highs = [it.high for it in fits if it.high.size == fits[0].high.size]
        low = max(it.low for it in fits)
        return Span(low, min(highs, key=lambda high: high.offset))
    return next(_sums_over(axis.letter, lowering), axis.span)


def _sides(item: Item, position: int, reads: Sequence[Item], lowering: Lowering) -> Iterator[Span]:
    """What a declared shape, or the other reads, say of one side of what an item reads."""
    if isinstance(source := item.source, Table):
        yield source.outer[position].span
    elif position >= source.family_rank:
        sizes = [size for size in source.symbol.shape if size != t.ONE]
        yield lowering.span(sizes[position - source.family_rank])
    else:
        indices = (other.indices[position] for other in reads if other.source == source)
        yield from (index.span for index in indices if isinstance(index, Axis))


def _sums_over(letter: str, lowering: Lowering) -> Iterator[Span]:
    for definition in lowering.definitions.values():
        for node in walk(definition.body):
            match node:
                case t.Reduce(_, index, t.Num(low), Ref(domain="size")) if index.name == letter:
                    yield Span(int(low), lowering.span(node.high).high)


def _new_size(index: Ref, target: Term, lowering: Lowering) -> Ref:
    """N for n, unless the document has a use for that letter."""
    bodies = (definition.body for definition in lowering.definitions.values())
    taken = {*lowering.definitions, *free_names(target)}.union(*map(free_names, bodies))
    name = index.name.upper()
    is_free = name.isalpha() and name != index.name and name not in taken
    return Ref(name if is_free else r"\text{len }" + index.name, domain="size")
