"""Gathers what a reader finds, and gives each formula its paragraph and the prose around it."""

import re
from dataclasses import dataclass, field, replace

from chalkproof.document import (
    KEYWORDS,
    Directive,
    Excerpt,
    Formula,
    Item,
    Problem,
    Section,
    Source,
)
from chalkproof.read.expand import Expander
from chalkproof.read.limits import LimitError

_KEYWORD = rf"(?:{'|'.join(KEYWORDS)})\b"
NEARLY_A_DIRECTIVE = rf"(?i:chalk(?:[ -]?proof)?[^\S\n]*[:：;=-]?\s*{_KEYWORD})"
_NEAR_MISS = re.compile(rf"[\s\0-]*{NEARLY_A_DIRECTIVE}")


@dataclass
class _Paragraph:
    section: int
    formulas: list[tuple[int, Formula]] = field(default_factory=list)  # with its index in `items`
    gaps: list[list[str]] = field(default_factory=lambda: [[]])  # the prose around them


class Collector:
    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self.definitions: list[tuple[Source, tuple[int, int]]] = []
        self._items: list[Item] = []
        self._paragraphs: list[_Paragraph] = []
        self._open: _Paragraph | None = None
        self._sections = 0

    def _paragraph(self) -> _Paragraph:
        if self._open is None:
            self._open = _Paragraph(self._sections)
            self._paragraphs.append(self._open)
        return self._open

    def end_paragraph(self) -> None:
        self._open = None

    def prose(self, text: str) -> None:
        if self._open or text.strip():
            self._paragraph().gaps[-1].append(text)

    def section(self, level: int, title: str) -> None:
        self.end_paragraph()
        self._sections += 1
        self._items.append(Section(level, " ".join(title.split())))

    def formula(self, latex: Excerpt, display: bool, extent: tuple[int, int]) -> None:
        if not latex.text:
            self.definitions.append((latex.source, extent))
            return
        paragraph = self._paragraph()
        formula = Formula(latex, display, extent, len(self._paragraphs))
        paragraph.formulas.append((len(self._items), formula))
        paragraph.gaps.append([])
        self._items.append(formula)

    def directive(
        self, expander: Expander, words: tuple[int, int], extent: tuple[int, int]
    ) -> None:
        try:
            self._items.append(Directive(expander.excerpt(*words), extent))
        except LimitError as error:
            self.refuse(expander.stream.source, extent[0], error)

    def comment(self, source: Source, offset: int, text: str) -> None:
        """Warns of a comment that is no directive, but was surely meant for one."""
        if _NEAR_MISS.match(text):
            message = "this comment is ignored; a directive begins with exactly `chalk:`"
            self.problems.append(Problem(source, offset, "nearly-a-directive", message, "warning"))

    def refuse(self, source: Source, offset: int, error: LimitError) -> None:
        self.problems.append(Problem(source, offset, error.code, str(error)))

    def unclosed(self, source: Source, offset: int, opener: str, closer: str) -> None:
        # A lone dollar sign may be code, in a command that takes its argument verbatim.
        self.problems.append(
            Problem(
                source,
                offset,
                "unclosed",
                f"this {opener} is never closed; add {closer}",
                "warning" if opener == "$" else "error",
            )
        )

    def items(self) -> tuple[Item, ...]:
        items = self._items.copy()
        prose = [[" ".join("".join(gap).split()) for gap in p.gaps] for p in self._paragraphs]
        sections = [paragraph.section for paragraph in self._paragraphs]

        def adjoining(number: int, step: int) -> str:
            other = number + step
            if 0 <= other < len(prose) and sections[other] == sections[number]:
                return prose[other][0 if step > 0 else -1]
            return ""

        for number, paragraph in enumerate(self._paragraphs):
            for place, (index, formula) in enumerate(paragraph.formulas):
                before, after = prose[number][place : place + 2]
                if formula.display and place == 0:
                    before = before or adjoining(number, -1)
                if formula.display and place == len(paragraph.formulas) - 1:
                    after = after or adjoining(number, 1)
                items[index] = replace(formula, before=before, after=after)
        return tuple(items)
