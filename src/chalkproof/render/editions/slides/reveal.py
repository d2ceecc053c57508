"""Says at which step each line of a slide appears."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from chalkproof.render.editions.slides.parts import from_entry
from chalkproof.render.page import Aside, Block, Chain, Items, Later, chains_in


def revealed(blocks: Sequence[Block]) -> tuple[tuple[Block, ...], int]:
    """The blocks, and how many steps they take: one for each line of a chain after its first.

    What follows such a chain waits for a step of its own.
    """
    stage = _Stage()
    return stage.blocks(blocks), stage.step


@dataclass
class _Stage:
    step: int = 1

    def blocks(self, blocks: Sequence[Block]) -> tuple[Block, ...]:
        start, waiting = self.step, [part for block in blocks for part in _parted(block)]
        shown: list[Block] = []
        while waiting and self.step == start:
            shown.append(self._block(waiting.pop(0)))
        if waiting:
            self.step += 1
            shown.append(Later(self.step, self.blocks(waiting)))
        return tuple(shown)

    def _block(self, block: Block) -> Block:
        match block:
            case Chain(_, (first, *rest)):
                rows = [replace(row, step=step) for step, row in enumerate(rest, self.step + 1)]
                self.step += len(rows)
                return replace(block, rows=(first, *rows))
            case Items(entries):
                return replace(block, entries=tuple(map(self.blocks, entries)))
            case Aside(_, inner):
                return replace(block, blocks=self.blocks(inner))
        return block


def _parted(block: Block) -> Iterator[Block]:
    """A list ends after each entry that takes steps, so that the next one's number waits too."""
    if not isinstance(block, Items):
        yield block
        return
    start = 0
    for stop, entry in enumerate(block.entries, 1):
        if stop == len(block.entries) or any(len(chain.rows) > 1 for chain in chains_in(entry)):
            yield from_entry(block, start, block.entries[start:stop])
            start = stop
