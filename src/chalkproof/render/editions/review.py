"""A review: each formula of a document with its verdict, and each slip with its remedy.

The prose is left out, so it needs nothing but the formulas, and takes a document in any format.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from chalkproof.document import Document, Formula, Section, Source
from chalkproof.errors import ChalkproofError
from chalkproof.render.answers import answer
from chalkproof.render.chains import STATUS_WORDS, Judged, Numbered, row
from chalkproof.render.editions.words import say
from chalkproof.render.formula import JAPANESE
from chalkproof.render.front_matter import read_front_matter
from chalkproof.render.lines import labels, split_lines
from chalkproof.render.page import (
    Aside,
    Badge,
    Block,
    Chain,
    Code,
    Heading,
    Inlines,
    Listing,
    Mark,
    Page,
    Paragraph,
    Span,
    Status,
    Table,
    Text,
    plain,
)
from chalkproof.render.typst_math import typst_math
from chalkproof.render.words import language_of, series
from chalkproof.results import FileReport, Finding, Step

_VERDICTS: dict[Status, str] = {
    "proved": "proved",
    "given": "a definition or a premise",
    **STATUS_WORDS,
    "slip": "wrong on purpose",
    "refuted": "wrong",
}
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f]")
_RARE = re.compile(f"[^\t\n -~{JAPANESE}]")


def review(document: Document, report: FileReport, *, any_font: bool = False) -> Page:
    """With `any_font`, a character that a PDF's fonts may lack is given by its code point."""
    text = "\n".join(source.text for source in document.sources)
    front = read_front_matter(Source(document.path, text if document.format == "markdown" else ""))
    language = front.language if document.format == "markdown" else language_of(text)
    reviewer = _Reviewer(document, report, language, _RARE if any_font else _CONTROL)
    body = tuple(reviewer.body())
    blocks = (*reviewer.summary(), *body)
    title = say("{title}: review", language, title=reviewer.shown(document.path.name))
    return Page(
        title=title,
        author="",
        date="",
        language=language,
        paper=front.paper,
        japanese=bool(re.search(f"[{JAPANESE}]", repr((title, blocks)))),
        blocks=blocks,
        closing=(),
    )


def _status(step: Step) -> Status:
    return "slip" if step.deliberate and step.verdict == "refuted" else step.verdict


class _Reviewer:
    def __init__(
        self, document: Document, report: FileReport, language: str, unprintable: re.Pattern[str]
    ) -> None:
        self._unprintable = unprintable
        self._document, self._report, self._language = document, report, language
        self._numbers: dict[int | None, str] = {}

    def shown(self, text: str) -> str:
        return self._unprintable.sub(lambda found: f"<U+{ord(found[0]):04X}>", text)

    def _say(self, english: str, **slots: Inlines | str | int) -> Inlines:
        return say(english, self._language, **slots)

    def _verbatim(self, message: str) -> Inlines:
        """A message may quote LaTeX, whose braces are no slots."""
        parts = re.split(r"`([^`]+)`", message if "{" in message else plain(self._say(message)))
        return tuple((Code if n % 2 else Text)(self.shown(p)) for n, p in enumerate(parts) if p)

    def summary(self) -> Iterator[Block]:
        """It names formulas by the numbers that `body` gave them."""
        errors, findings = self._report.errors, self._report.findings
        counts = "Errors: {errors}. Warnings: {warnings}."
        content = self._say(counts, errors=len(errors), warnings=len(findings) - len(errors))
        if numbers := [self._numbers[e.item] for e in errors if e.item in self._numbers]:
            places = series([(Text(f"({n})"),) for n in dict.fromkeys(numbers)], self._language)
            content += (*self._say(" "), *self._say("The errors are in {places}.", places=places))
        yield Paragraph(content)
        tally = Counter(map(_status, self._report.steps))
        rows = [
            ((Badge(status), Text(" "), *self._say(words)), (Text(str(tally[status])),))
            for status, words in _VERDICTS.items()
            if tally[status]
        ]
        if rows:
            yield Table(((self._say("Verdict"), self._say("Steps")), *rows), ("left", "right"))
        for finding in findings:
            if finding.item not in self._numbers:
                place = self._place(finding.origin, finding.cell, finding.line)
                yield Aside("answer", (place, *self._remark(finding)))

    def body(self) -> Iterator[Block]:
        steps: dict[int, list[Step]] = {}
        for step in sorted(self._report.steps, key=lambda step: step.layout.sign):
            steps.setdefault(step.layout.item, []).append(step)
        findings: dict[int | None, list[Finding]] = {}
        for finding in (*self._report.findings, *self._report.expected):
            findings.setdefault(finding.item, []).append(finding)
        labelled: dict[str, str] = {}
        for key, item in enumerate(self._document.items):
            if isinstance(item, Formula) and (item.display or key in steps or key in findings):
                self._numbers[key] = str(len(self._numbers) + 1)
                labelled |= dict.fromkeys(labels(item.latex.text), self._numbers[key])
        heading = ""  # one with no formula under it is left out
        for key, item in enumerate(self._document.items):
            if isinstance(item, Section):
                heading = item.title
            elif isinstance(item, Formula) and key in self._numbers:
                if heading:
                    yield Heading(1, (Text(self.shown(heading)),))
                heading, judged = "", Judged(item, tuple(steps.get(key, ())), labelled)
                yield from self._formula(judged, self._numbers[key], findings.get(key, ()))

    def _place(self, file: str | None, cell: int | None, line: int) -> Paragraph:
        words = "Cell {cell}, line {line}" if cell else "Line {line}"
        content = self._say(words, cell=cell or 0, line=line)
        return Paragraph((Span("emphasis", (*content, Text(f" ({file})")) if file else content),))

    def _formula(self, judged: Judged, number: str, findings: Sequence[Finding]) -> Iterator[Block]:
        source, extent = judged.formula.latex.source, judged.formula.extent
        file = None if source.path == self._document.path else source.path.name
        place = self._place(file, source.cell, source.position(extent[0])[0])
        chain = self._chain(judged, number)
        if chain.rows:
            yield from (place, chain)
        else:
            why = self._say("This formula cannot be typeset, so here is its source.")
            yield Paragraph((Text(f"({number}) "), *place.content, Text(". "), *why))
            yield Listing(self.shown(source.text[slice(*extent)].strip()))
        if notes := tuple(self._notes(judged, every=not chain.rows)):
            yield Aside("quote", notes)
        for finding in findings:
            if finding.code != "conditional" or finding.counterexample:
                yield Aside("answer", tuple(self._explained(Numbered(judged, chain), finding)))

    def _chain(self, judged: Judged, number: str) -> Chain:
        """It has no rows if some format could not print it."""
        with suppress(ChalkproofError):
            rows = [
                row(line, judged.place, [self._mark(judged.steps[n]) for n in line.steps])
                for line in map(judged.cited, split_lines(judged.formula.latex.text, judged.steps))
            ]
            pieces = [piece for each in rows for piece in (*each.left, *each.right)]
            for piece in pieces:
                typst_math(piece)
            if not any(self._unprintable.search(piece.latex) for piece in pieces):
                return Chain(number, tuple(rows))
        return Chain(number, ())

    def _mark(self, step: Step) -> Mark:
        status = _status(step)
        words = step.reason if status in ("proved", "given") else _VERDICTS[status]
        return Mark(status, plain(self._verbatim(words)))

    def _notes(self, judged: Judged, every: bool) -> Iterator[Block]:
        """What the margin has no room for: why a step is open, and what would settle it."""
        for position, step in enumerate(judged.steps, 1):
            if not (every or step.verdict in ("tested", "conditional", "unchecked")):
                continue
            content = self._say("Step {step}: ", step=position) if len(judged.steps) > 1 else ()
            content += (Badge(_status(step)), Text(" "), *self._verbatim(step.reason))
            yield Paragraph(content)
            if step.advice:
                advice = Code(self.shown(step.advice))
                yield Paragraph((*self._say("This directive would settle it: "), advice))

    def _explained(self, formula: Numbered, finding: Finding) -> Iterator[Block]:
        if finding.counterexample:
            blocks = answer(formula, replace(finding, fix=None), self._language).blocks
            if formula.chain.rows:
                with suppress(ChalkproofError):  # the mended line may not typeset
                    blocks = answer(formula, finding, self._language).blocks
            yield from blocks
            yield from self._edit(finding)
        else:
            yield from self._remark(finding)

    def _remark(self, finding: Finding) -> Iterator[Block]:
        label = self._say("Error: " if finding.severity == "error" else "Warning: ")
        yield Paragraph((Span("strong", label), *self._verbatim(finding.message)))
        yield from self._edit(finding)

    def _edit(self, finding: Finding) -> Iterator[Block]:
        if fix := finding.fix:
            old = finding.source_line[fix.column - 1 : fix.end_column - 1].strip()
            new = fix.text.strip()
            words = "write {new} for {old}." if new else "remove {old}."
            words = words if old else "insert {new} at column {column}."
            action = self._say(
                words, old=(Code(self.shown(old)),), new=(Code(self.shown(new)),), column=fix.column
            )
            place = self._place(None, finding.cell, fix.line).content
            yield Paragraph((*place, Text(": "), *action))
