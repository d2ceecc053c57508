"""Generated steps, as LaTeX in the author's notation, and the wishes that they answer."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

Detail: TypeAlias = Literal["brief", "normal", "full"]
DETAILS: tuple[Detail, ...] = ("brief", "normal", "full")


@dataclass(frozen=True)
class Wish:
    """What is to be derived: a defined name or a derivative, in LaTeX."""

    target: str
    detail: Detail = "normal"
    solve: bool = False  # go on to where the gradient is zero
    upstream: str = ""  # a loss, whose gradient is passed back through the target
    stands_alone: bool = False  # it is to be pasted, and so restates what is only guessed there


@dataclass(frozen=True)
class Line:
    """`= right`, reached by the named rule. With a `left`, it is an equation of its own."""

    right: str
    rule: str
    left: str = ""


@dataclass(frozen=True)
class Block:
    """One display, with the sentence that introduces it (Markdown, or empty)."""

    lead: str
    left: str
    lines: tuple[Line, ...]
    defines: bool = False  # the first sign is `:=`
    unprinted: tuple[str, ...] = ()  # the words of directives that come before it

    @property
    def rows(self) -> list[tuple[str, str, Line]]:
        """Each line, after its left side and its sign."""
        first, *rest = self.lines
        sign = ":=" if self.defines else "="
        return [(self.left, sign, first), *((line.left, "=", line) for line in rest)]


@dataclass(frozen=True)
class Derivation:
    blocks: tuple[Block, ...]

    def rewritten(self, change: Callable[[str], str]) -> "Derivation":
        """With `change` applied to all its LaTeX."""
        blocks = (
            replace(
                block,
                lead=change(block.lead),
                left=change(block.left),
                lines=tuple(Line(change(x.right), x.rule, change(x.left)) for x in block.lines),
                unprinted=tuple(map(change, block.unprinted)),
            )
            for block in self.blocks
        )
        return Derivation(tuple(blocks))

    def under(self, directives: tuple[str, ...]) -> "Derivation":
        opening = (replace(x, unprinted=directives + x.unprinted) for x in self.blocks[:1])
        return Derivation((*opening, *self.blocks[1:]))

    def after(self, opening: "Derivation") -> "Derivation":
        """It goes on from the last definition of the `opening`, if it begins by repeating that."""
        if opening.blocks and self.blocks and self.blocks[0].left == opening.blocks[-1].left:
            lead = opening.blocks[-1].lead
            joined = replace(self.blocks[0], lead=lead, defines=True)
            return Derivation((*opening.blocks[:-1], joined, *self.blocks[1:]))
        return Derivation(opening.blocks + self.blocks)

    def _repr_html_(self) -> str:
        from chalkproof.notebook import derivation_html

        return derivation_html(self)
