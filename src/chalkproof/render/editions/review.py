"""A review: each formula of a document with its verdict, and each slip with its remedy.

The prose is left out, so it needs nothing but the formulas, and takes a document in any format.
"""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from chalkproof.document import Document, Section
from chalkproof.errors import ChalkproofError
from chalkproof.read import ReadDocument
from chalkproof.render.chains import STATUS_WORDS, Judged, Numbered, judged_formulas, row
from chalkproof.render.editions import remarks
from chalkproof.render.editions.printable import RARE, can_print, printable
from chalkproof.render.editions.titles import title
from chalkproof.render.formula import JAPANESE
from chalkproof.render.front_matter import read_front_matter
from chalkproof.render.lines import labels, split_lines
from chalkproof.render.manuscript import UNPRINTABLE
from chalkproof.render.messages import message
from chalkproof.render.page import (
    Aside,
    Badge,
    Block,
    Chain,
    Heading,
    Inlines,
    Listing,
    Mark,
    Page,
    Paragraph,
    Reference,
    Status,
    Table,
    Text,
)
from chalkproof.render.words import phrase, series
from chalkproof.results import FileReport, Finding, Step

_VERDICTS: dict[Status, str] = {
    "proved": "proved",
    "given": "a definition or a premise",
    **STATUS_WORDS,
    "slip": "wrong on purpose",
    "refuted": "wrong",
}


def review(document: ReadDocument, report: FileReport, *, any_font: bool = False) -> Page:
    """With `any_font`, a character that a PDF's fonts may lack is given by its code point."""
    front = read_front_matter(document, lenient=True)
    language = front.language
    unprintable = RARE if any_font else UNPRINTABLE
    reviewer = _Reviewer(document, report, language, unprintable)
    heading = phrase("{title}: review", language, title=document.path.name)
    parts = [tuple(reviewer.summary()), *reviewer.entries()]
    page = Page(
        title=heading,
        author="",
        date="",
        language=language,
        paper=front.paper,
        japanese=bool(re.search(f"[{JAPANESE}]", repr((heading, parts)))),
        blocks=tuple(block for part in parts[:-1] for block in part),
        closing=parts[-1],  # so that the last page never holds just a remark
    )
    return printable(page, unprintable)


class _Reviewer:
    def __init__(
        self, document: Document, report: FileReport, language: str, unprintable: re.Pattern[str]
    ) -> None:
        self._document, self._report, self._language = document, report, language
        self._unprintable = unprintable
        self._findings: dict[int | None, list[Finding]] = {}
        for finding in (*report.findings, *report.expected):
            self._findings.setdefault(finding.item, []).append(finding)
        self._formulas: dict[int, Judged] = {}
        self._numbers: dict[int | None, str] = {}
        labelled: dict[str, str] = {}
        for key, judged in judged_formulas(document, report).items():
            if judged.formula.display or judged.steps or key in self._findings:
                self._formulas[key] = replace(judged, numbers=labelled)
                self._numbers[key] = str(len(self._formulas))
                labelled |= dict.fromkeys(labels(judged.formula.latex.text), self._numbers[key])

    def summary(self) -> Iterator[Block]:
        """The counts, and the findings that belong to no formula."""
        language, errors, findings = self._language, self._report.errors, self._report.findings
        counts = "Errors: {errors}. Warnings: {warnings}."
        content = phrase(counts, language, errors=len(errors), warnings=len(findings) - len(errors))
        if numbers := [self._numbers[e.item] for e in errors if e.item in self._numbers]:
            places = series([(Reference(f"({n})", n),) for n in dict.fromkeys(numbers)], language)
            content += phrase(" ", language)
            content += phrase("Formulas with an error: {places}.", language, places=places)
        yield Paragraph(content)
        tally = Counter(map(remarks.verdict, self._report.steps))
        rows = [
            ((Badge(status),), phrase(words, language), (Text(str(tally[status])),))
            for status, words in _VERDICTS.items()
            if tally[status]
        ]
        if rows:
            header = (), phrase("Verdict", language), phrase("Steps", language)
            yield Table((header, *rows), ("center", "left", "right"))
        for finding in findings:
            if finding.item not in self._numbers:
                place = remarks.place(finding.origin, finding.cell, finding.line, language)
                yield Aside("answer", (Paragraph(place), *remarks.remark(finding, language)))

    def entries(self) -> Iterator[tuple[Block, ...]]:
        """Each formula with its remarks, after its section and its place if those are new."""
        section = ""  # one with no formula in it is left out
        last: Inlines = ()
        for key, item in enumerate(self._document.items):
            if isinstance(item, Section):
                section = item.title
            elif key in self._formulas:
                place = self._place(self._formulas[key])
                opening: list[Block] = []
                if heading := section and title(section, self._document):
                    opening.append(Heading(1, heading))
                if heading or place != last:
                    opening.append(Paragraph(place))
                section, last = "", place
                yield *opening, *self._formula(key)

    def _place(self, judged: Judged) -> Inlines:
        source = judged.formula.latex.source
        file = None if source.path == self._document.path else source.path.name
        line, _ = source.position(judged.formula.extent[0])
        return remarks.place(file, source.cell, line, self._language)

    def _formula(self, key: int) -> Iterator[Block]:
        judged, language = self._formulas[key], self._language
        chain = self._chain(judged, self._numbers[key])
        if chain.rows:
            yield chain
        else:
            why = phrase("This formula cannot be typeset, so here is its source.", language)
            yield Paragraph((Text(f"({chain.number}) "), *why))
            yield Listing(judged.formula.latex.text)  # which has no comments
        if reasons := tuple(remarks.reasons(judged, language, every=not chain.rows)):
            yield Aside("quote", reasons)
        for finding in self._findings.get(key, ()):
            if finding.code != "conditional" or finding.counterexample:
                blocks = remarks.explained(Numbered(judged, chain), finding, language)
                yield Aside("answer", tuple(blocks))

    def _chain(self, judged: Judged, number: str) -> Chain:
        """It has no rows if some format could not print it."""
        with suppress(ChalkproofError):
            rows = [
                row(line, judged.place, [self._mark(judged.steps[n]) for n in line.steps])
                for line in map(judged.cited, split_lines(judged.formula.latex.text, judged.steps))
            ]
            pieces = (piece for each in rows for piece in (*each.left, *each.right))
            if all(can_print(piece, self._unprintable) for piece in pieces):
                return Chain(number, tuple(rows))
        return Chain(number, ())

    def _mark(self, step: Step) -> Mark:
        status = remarks.verdict(step)
        words = step.reason if status in ("proved", "given") else _VERDICTS[status]
        return Mark(status, message(words, self._language))
