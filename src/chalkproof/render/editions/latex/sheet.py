"""A copy of a LaTeX document in which a sheet or a key makes its changes."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from chalkproof.read import ReadDocument
from chalkproof.render.chains import judged_formulas
from chalkproof.render.editions.latex.comments import uncommented
from chalkproof.render.editions.latex.displays import Display, displays_of
from chalkproof.render.editions.latex.whole import Whole
from chalkproof.render.filled import Change, Setting, additions, with_changes
from chalkproof.render.messages import statement
from chalkproof.render.page import Chain, Figure, Inlines, Row, Span
from chalkproof.render.templating import fill
from chalkproof.render.words import language_of, phrase, series
from chalkproof.results import FileReport, Used

_BEGIN = re.compile(r"\\begin\s*\{document\}")
_TITLE = re.compile(r"\\maketitle(?![A-Za-z])")
_BEAMER = re.compile(r"\\documentclass\s*(?:\[[^\]]*\])?\s*\{beamer\}")


@dataclass
class Sheet:
    """What sets a sheet or a key apart from the handout."""

    heading: Inlines
    task: Inlines
    changes: list[Change] = field(default_factory=list)  # in the whole
    derived: dict[int, Setting] = field(default_factory=dict)  # by item


def tinted(chain: Chain, rows: Collection[int], command: str) -> Chain:
    """With the right sides of those rows in the colour of a command."""

    def coloured(row: Row) -> Row:
        pieces = (replace(piece, latex=f"{command}{{{piece.latex}}}") for piece in row.right)
        return replace(row, right=tuple(pieces))

    return replace(
        chain, rows=tuple(coloured(row) if n in rows else row for n, row in enumerate(chain.rows))
    )


@dataclass(frozen=True)
class Original:
    document: ReadDocument
    report: FileReport
    figures: Mapping[int, Figure]
    templates: Path | None

    @cached_property
    def whole(self) -> Whole:
        return Whole(self.document)

    @cached_property
    def displays(self) -> list[Display]:
        return list(displays_of(judged_formulas(self.document, self.report), self.whole))

    @cached_property
    def language(self) -> str:
        return language_of(self.whole.text)

    def words(self, content: Inlines) -> str:
        return fill("words", "tex", self.templates, content=content).strip("\n")

    def above(self, *sentences: Inlines) -> str:
        """A line to stand before a display."""
        content = series([one for one in sentences if one], self.language, " ")
        return rf"\chalkabove{{{self.words(content)}}}" if content else ""

    def assumed(self, displays: Iterable[Display]) -> Iterator[Inlines]:
        """For each display, what it is the first to take from a directive, which is not printed."""
        told: set[Used] = set()
        for display in displays:
            new = {
                used: statement(used.text, self.language)
                for judged in (part.judged for part in display.parts)
                for step in judged.claims
                for used in judged.assumptions(step)
                if judged.is_directed(used) and used not in told
            }
            told.update(new)
            listed = series(list(new.values()), self.language, "; ")
            yield phrase("Assume {premises}.", self.language, premises=listed) if new else ()

    def tex(self, sheet: Sheet, stem: str) -> str:
        """It has no comments, since one may hold an answer."""
        whole = self.whole
        added = additions(
            self.document, self.report, self.figures, stem, self.templates, sheet.derived
        )
        places = ((whole.at(whole.main, offset), text) for offset, text in added)
        inserts = [(offset, text) for offset, text in places if offset is not None]
        changes = [*self._opening(sheet), *sheet.changes]
        return uncommented(with_changes(whole.text, inserts, changes))

    def _opening(self, sheet: Sheet) -> Iterator[Change]:
        """The commands end the preamble, and the task follows the title."""
        code = self.whole.code
        begin = _BEGIN.search(code)
        preamble, body = begin.span() if begin else (0, 0)
        yield preamble, preamble, fill("sheet", "tex", self.templates)
        heading = Span("strong", sheet.heading)
        words = self.words((heading, *phrase(" ", self.language), *sheet.task))
        task = rf"\chalktask{{{words}}}"
        if _BEAMER.search(code, 0, preamble):
            task = rf"\begin{{frame}}{task}\end{{frame}}"
        elif title := _TITLE.search(code, body, max(self.displays[0].extent[0], body)):
            body = title.end()
        yield body, body, f"\n{task}" + "\n" * (not code.startswith("\n", body))
