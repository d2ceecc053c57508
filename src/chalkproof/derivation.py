"""Generated steps, as LaTeX in the author's notation."""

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
