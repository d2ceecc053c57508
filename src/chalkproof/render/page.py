"""A handout as the templates see it: the same tree for every format."""

from dataclasses import dataclass
from typing import ClassVar, Literal, TypeAlias

Status: TypeAlias = Literal["proved", "given", "tested", "conditional", "unchecked", "slip"]
Alignment: TypeAlias = Literal["left", "center", "right"]


@dataclass(frozen=True)
class Mark:
    """What the check made of a step, in the page's language."""

    status: Status
    reason: str


@dataclass(frozen=True)
class Text:
    kind: ClassVar[str] = "text"
    text: str


@dataclass(frozen=True)
class Code:
    kind: ClassVar[str] = "code"
    text: str


@dataclass(frozen=True)
class Math:
    """Made only by `formula.vet`, so `latex` is safe to hand to TeX."""

    kind: ClassVar[str] = "math"
    latex: str
    place: str  # `file:line`, for errors
    display: bool = False


@dataclass(frozen=True)
class Badge:
    """The sign of a status, in running text."""

    kind: ClassVar[str] = "badge"
    status: Status


@dataclass(frozen=True)
class Span:
    kind: Literal["emphasis", "strong", "struck", "link"]
    content: tuple["Inline", ...]
    url: str = ""


@dataclass(frozen=True)
class Break:
    kind: ClassVar[str] = "break"


Inline: TypeAlias = Text | Code | Math | Badge | Span | Break
Inlines: TypeAlias = tuple[Inline, ...]


@dataclass(frozen=True)
class Row:
    """One line of a chain. `right` opens with the sign. A line may break between two pieces."""

    left: tuple[Math, ...]
    right: tuple[Math, ...]
    marks: tuple[Mark, ...] = ()


@dataclass(frozen=True)
class Chain:
    kind: ClassVar[str] = "chain"
    number: str  # empty for a formula with no step
    rows: tuple[Row, ...]


@dataclass(frozen=True)
class Paragraph:
    kind: ClassVar[str] = "paragraph"
    content: Inlines


@dataclass(frozen=True)
class Heading:
    kind: ClassVar[str] = "heading"
    level: int  # 1 for a section
    content: Inlines


@dataclass(frozen=True)
class Listing:
    kind: ClassVar[str] = "listing"
    text: str
    language: str = ""


@dataclass(frozen=True)
class Items:
    kind: ClassVar[str] = "items"
    entries: tuple[tuple["Block", ...], ...]
    start: int | None = None  # `None` for bullets


@dataclass(frozen=True)
class Table:
    """The first row is the header."""

    kind: ClassVar[str] = "table"
    rows: tuple[tuple[Inlines, ...], ...]
    alignments: tuple[Alignment, ...]


@dataclass(frozen=True)
class Aside:
    """A quotation, or the answer to a deliberate slip."""

    kind: Literal["quote", "answer"]
    blocks: tuple["Block", ...]


@dataclass(frozen=True)
class Rule:
    kind: ClassVar[str] = "rule"


Block: TypeAlias = Chain | Paragraph | Heading | Listing | Items | Table | Aside | Rule


@dataclass(frozen=True)
class Page:
    title: Inlines
    author: str
    date: str
    language: str
    paper: str
    japanese: bool  # it holds Japanese text, whatever its language
    blocks: tuple[Block, ...]
    closing: tuple[Block, ...]  # the answers to slips; what was proved, under which assumptions


def plain(content: Inlines) -> str:
    """The text with no styling, and formulas as LaTeX."""
    parts = []
    for node in content:
        match node:
            case Text(text) | Code(text) | Math(text):
                parts.append(text)
            case Span():
                parts.append(plain(node.content))
            case Break():
                parts.append(" ")
    return "".join(parts)
