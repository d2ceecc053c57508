"""Gathers what a reader finds, and gives each formula its block, paragraph and sentence."""

import re
from collections.abc import Callable

from chalkproof.document import (
    KEYWORDS,
    Block,
    Boundary,
    Directive,
    Excerpt,
    Formula,
    Item,
    Problem,
    Section,
    Source,
)
from chalkproof.messages import say
from chalkproof.read.expand import Expander
from chalkproof.read.limits import LimitError
from chalkproof.read.nesting import Nesting
from chalkproof.read.sentences import BREAK, sentences

_LABEL = 80  # characters
_KEYWORD = rf"(?:{'|'.join(KEYWORDS)})\b"
NEARLY_A_DIRECTIVE = rf"(?i:chalk(?:[ -]?proof)?[^\S\n]*[:：;=-]?\s*{_KEYWORD})"
_NEAR_MISS = re.compile(rf"[\s\0-]*{NEARLY_A_DIRECTIVE}")


class Collector:
    def __init__(self, heed: Callable[[], None] = lambda: None) -> None:
        self._heed = heed
        self.problems: list[Problem] = []
        self.definitions: list[tuple[Source, tuple[int, int]]] = []
        self._items: list[Item] = []
        self._nesting = Nesting()
        self._block: Block = ()  # of the last item
        self._gaps: list[list[str]] = [[]]  # the prose before each formula, and after the last
        self._paragraphs = 0
        self._opening: str | None = None  # of the open paragraph, as far as it may be a label

    def _in_paragraph(self) -> None:
        if self._opening is None:
            self._opening = ""
            self._paragraphs += 1
            self._heed()

    def _end_opening(self) -> None:
        if self._opening and self._opening != BREAK:
            self._nesting.paragraph(self._opening)
        self._opening = BREAK

    def end_paragraph(self) -> None:
        if self._opening is not None:
            self._end_opening()
            self._gaps[-1].append(BREAK)
        self._opening = None

    def prose(self, text: str) -> None:
        if self._opening is not None or text.strip():
            self._in_paragraph()
            if self._opening is not None and self._opening != BREAK and len(self._opening) < _LABEL:
                self._opening += text
            self._gaps[-1].append(text)

    def _end_sentence(self) -> None:
        self.end_paragraph()
        self._gaps[-1].append(f"{BREAK}.{BREAK}")

    def section(self, level: int, title: str) -> None:
        self._end_sentence()
        self._nesting.heading(level, title)
        self._block = self._nesting.block
        self._items.append(Section(level, " ".join(title.split()), self._block))

    def begin(self, name: str) -> None:
        """Of an environment or a list."""
        self.end_paragraph()
        self._nesting.begin(name)

    def end(self, name: str) -> None:
        self.end_paragraph()
        self._nesting.end(name)

    def item(self) -> None:
        self._end_sentence()
        self._nesting.item()

    def _add(self, item: Item) -> None:
        if self._block != self._nesting.block:
            self._block = self._nesting.block
            self._items.append(Boundary(self._block))
        self._items.append(item)

    def formula(self, latex: Excerpt, display: bool, extent: tuple[int, int]) -> None:
        if not latex.text:
            self.definitions.append((latex.source, extent))
            return
        self._in_paragraph()
        self._end_opening()
        self._gaps.append([])
        self._add(Formula(latex, display, extent, self._paragraphs))

    def directive(
        self, expander: Expander, words: tuple[int, int], extent: tuple[int, int]
    ) -> None:
        try:
            self._add(Directive(expander.excerpt(*words), extent))
        except LimitError as error:
            self.refuse(expander.stream.source, extent[0], error)

    def comment(self, source: Source, offset: int, text: str) -> None:
        """Warns of a comment that is no directive, but was surely meant for one."""
        if _NEAR_MISS.match(text):
            message = say("this comment is ignored; a directive begins with exactly `chalk:`")
            self.problems.append(Problem(source, offset, "nearly-a-directive", message, "warning"))

    def refuse(self, source: Source, offset: int, error: LimitError) -> None:
        self.problems.append(Problem(source, offset, error.code, error.message))

    def unclosed(self, source: Source, offset: int, opener: str, closer: str) -> None:
        # A lone dollar sign may be code, in a command that takes its argument verbatim.
        self.problems.append(
            Problem(
                source,
                offset,
                "unclosed",
                say("this {code} is never closed; add {other}", code=opener, other=closer),
                "warning" if opener == "$" else "error",
            )
        )

    def items(self) -> tuple[Item, ...]:
        formulas = [item for item in self._items if isinstance(item, Formula)]
        placed = iter(sentences(formulas, ["".join(gap) for gap in self._gaps]))
        return tuple(next(placed) if isinstance(item, Formula) else item for item in self._items)
