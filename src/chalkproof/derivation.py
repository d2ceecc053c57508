"""Generated steps, as LaTeX in the author's notation."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Line:
    """`= right`, reached by the named rule."""

    right: str
    rule: str


@dataclass(frozen=True)
class Block:
    """One chain of equalities, with the sentence that introduces it (Markdown, or empty)."""

    lead: str
    left: str
    lines: tuple[Line, ...]
    defines: bool = False  # the first sign is `:=`


@dataclass(frozen=True)
class Derivation:
    blocks: tuple[Block, ...]

    def rewritten(self, change: Callable[[str], str]) -> "Derivation":
        """With `change` applied to all its LaTeX."""
        blocks = []
        for block in self.blocks:
            lines = tuple(Line(change(line.right), line.rule) for line in block.lines)
            blocks.append(Block(change(block.lead), change(block.left), lines, block.defines))
        return Derivation(tuple(blocks))

    def _repr_html_(self) -> str:
        from chalkproof.notebook import derivation_html

        return derivation_html(self)
