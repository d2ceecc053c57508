"""Find and change the chains of a page, however deep in lists and quotations they stand."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from chalkproof.render.page import Aside, Block, Chain, Items


def chains_in(blocks: Iterable[Block]) -> Iterator[Chain]:
    for block in blocks:
        match block:
            case Chain():
                yield block
            case Items():
                yield from (chain for entry in block.entries for chain in chains_in(entry))
            case Aside():
                yield from chains_in(block.blocks)


def with_chains(blocks: Iterable[Block], change: Callable[[Chain], Chain]) -> tuple[Block, ...]:
    """`change` meets the chains in the order of `chains_in`."""

    def changed(block: Block) -> Block:
        match block:
            case Chain():
                return change(block)
            case Items():
                return replace(block, entries=tuple(with_chains(e, change) for e in block.entries))
            case Aside():
                return replace(block, blocks=with_chains(block.blocks, change))
        return block

    return tuple(map(changed, blocks))
