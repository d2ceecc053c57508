"""A handout as the templates see it: the same tree for every format.

`compose.compose` makes a `Page`, an edition may transform it (`dataclasses.replace`), and
`printing.print_page` gives its bytes in each format, with the side files of its figures.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, is_dataclass, replace
from typing import Any, ClassVar, Literal, TypeAlias, TypeVar

Status: TypeAlias = Literal[
    "proved", "given", "tested", "conditional", "unchecked", "slip", "refuted", "hint", "reason"
]
Alignment: TypeAlias = Literal["left", "center", "right"]


@dataclass(frozen=True)
class Mark:
    """What the check made of a step, in the page's language.

    `slip` asks the reader to find a fault, `refuted` points at one, and `hint` goes with a blank.
    A `reason` is printed with no sign.
    """

    status: Status
    words: "Inlines"  # its reason
    assumptions: tuple["Math", ...] = ()
    detail: str = ""  # why a step is not proved
    worded: tuple["Inlines", ...] = ()  # the assumptions that are not one formula each

    @property
    def reason(self) -> str:
        return plain(self.words)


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


@dataclass(frozen=True)
class Reference:
    """`text` cites the formula that has `number`."""

    kind: ClassVar[str] = "reference"
    text: str
    number: str


@dataclass(frozen=True)
class Note:
    """A footnote. Where it is cited a second time it has no content."""

    kind: ClassVar[str] = "note"
    number: int
    content: tuple["Inline", ...]


@dataclass(frozen=True)
class Figure:
    """An image or a plot, at its own size unless it is wider than the page.

    `files` holds its bytes by suffix: `svg` and `pdf` together, or `png`, or `jpg`. `name`, such
    as `plot-1`, is unique in the page and names the side files: `plot-1.pdf` for the `.tex` and
    `plot-1.svg` for the `.md`. `caption` is also the alternative text; `prose.parse_sentence`
    makes one of Markdown with formulas. Within a link, a table or a heading it is an inline.
    """

    kind: ClassVar[str] = "figure"
    name: str
    caption: tuple["Inline", ...]
    files: Mapping[str, bytes]


Inline: TypeAlias = Text | Code | Math | Badge | Span | Break | Reference | Note | Figure
Inlines: TypeAlias = tuple[Inline, ...]


@dataclass(frozen=True)
class Row:
    """One line of a chain. `right` opens with the sign. A line may break between two pieces.

    A `blank` row has ruled space for writing after `right`, which then holds only the sign, and
    its marks are the hints. `chains.blanked(row)` makes one of a row, with its reason as the hint.
    """

    left: tuple[Math, ...]
    right: tuple[Math, ...]
    marks: tuple[Mark, ...] = ()
    blank: bool = False
    tag: str = ""  # its own number, where several rows of a chain have one
    step: int = 0  # on a slide, when it appears, if that is after the row before


@dataclass(frozen=True)
class Chain:
    kind: ClassVar[str] = "chain"
    number: str  # empty for a formula with no step
    rows: tuple[Row, ...]

    @property
    def numbers(self) -> list[str]:
        """The number beside each row, if any."""
        tags = [row.tag for row in self.rows]
        return tags if any(tags) else [self.number, *tags[1:]]

    @property
    def reference(self) -> Reference:
        return Reference(f"({self.number})", next(filter(None, self.numbers), self.number))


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
    labels: tuple[str, ...] = ()  # such as `(a)`, in place of the numbers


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


@dataclass(frozen=True)
class Later:
    """What appears on a slide only from `step` on."""

    kind: ClassVar[str] = "later"
    step: int
    blocks: tuple["Block", ...]


Block: TypeAlias = (
    Chain | Paragraph | Heading | Listing | Items | Table | Aside | Rule | Figure | Later
)
_Node = TypeVar("_Node")


@dataclass(frozen=True)
class Page:
    template: ClassVar[str] = "handout"
    title: Inlines
    author: str
    date: str
    language: str
    paper: str
    japanese: bool  # it holds Japanese text, whatever its language
    blocks: tuple[Block, ...]
    closing: tuple[Block, ...]  # the answers to slips; what was proved, under which assumptions
    stem: str = "handout"  # of the files that it is written to; side files are `STEM.KEY`

    @property
    def ending(self) -> tuple[Block, ...]:
        """What to keep on one page: the last section of `closing`, or its end if it is long."""
        tail = self.closing[-7:]
        headings = [n for n, block in enumerate(tail) if isinstance(block, Heading)]
        return tail[headings[-1] :] if headings else tail if tail == self.closing else tail[-3:]

    @property
    def before_ending(self) -> tuple[Block, ...]:
        return self.blocks + self.closing[: len(self.closing) - len(self.ending)]


@dataclass(frozen=True)
class Slide:
    title: Inlines
    above: Inlines  # the headings that its own is under
    part: str  # such as `2/3`, where a section takes several slides
    blocks: tuple[Block, ...]
    steps: int
    notes: tuple[Note, ...]


@dataclass(frozen=True)
class Deck(Page):
    """A page whose blocks have been dealt out to slides."""

    template: ClassVar[str] = "slides"
    outline: Inlines = ()
    slides: tuple[Slide, ...] = ()

    @property
    def has_title_slide(self) -> bool:
        """With nothing to go under it, the title heads the first slide."""
        return bool(self.author or self.date or self.outline or not self.slides)


def walk(node: object) -> Iterator[object]:
    """Any part of a page and everything within it, in reading order."""
    yield node
    parts = vars(node).values() if is_dataclass(node) else node if isinstance(node, tuple) else ()
    for part in parts:
        yield from walk(part)


def changed(node: _Node, change: Callable[[Any], Any]) -> _Node:
    """A copy in which `change` has replaced every part, in reading order and the inner first."""
    copy: Any = node
    if isinstance(node, tuple):
        copy = tuple(changed(part, change) for part in node)
    elif is_dataclass(node) and not isinstance(node, type):
        copy = replace(node, **{name: changed(part, change) for name, part in vars(node).items()})
    result: _Node = change(copy)
    return result


def chains_in(node: object) -> list[Chain]:
    return [part for part in walk(node) if isinstance(part, Chain)]


def notes(node: object) -> list[Note]:
    return [part for part in walk(node) if isinstance(part, Note) and part.content]


def plain(content: Inlines) -> str:
    """The text with no styling, and formulas as LaTeX."""
    parts = []
    for node in content:
        match node:
            case Text(text) | Code(text) | Math(text) | Reference(text):
                parts.append(text)
            case Span():
                parts.append(plain(node.content))
            case Break():
                parts.append(" ")
    return "".join(parts)
