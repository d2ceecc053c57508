"""Quick fixes: a suggested fix, a directive that would settle a step, and `skip`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from chalkproof.document import Formula
from chalkproof.report.snippet import printable
from chalkproof.report.summary import undecided
from chalkproof.results import Finding
from chalkproof.server.analysis import Analysis
from chalkproof.server.buffers import Buffer
from chalkproof.server.marks import Mark

_MARGIN = re.compile(r"(?:[ \t>]|[-+*:][ \t]|\d+[.)][ \t])*")  # of a quotation or a list
_ENDS_A_COMMENT = re.compile(r"--!?>|\*/")
_RUNS_ON = re.compile(r"[ \t>]*[^\s#|`~:<>$\\-].*[^\s\\>$*/}]")  # a line of prose
_LONGEST_TITLE = 70


@dataclass(frozen=True)
class Action:
    """Replaces `start` to `end` of a buffer."""

    title: str
    start: int
    end: int
    text: str
    mark: Mark | None = None  # that it answers
    is_preferred: bool = False


def actions_in(analysis: Analysis, buffer: Buffer, start: int, end: int) -> list[Action]:
    """For the steps on the lines of a range. Only the buffer's own version is used."""
    source = buffer.source
    start = source.text.rfind("\n", 0, start) + 1
    end = source.offset(source.position(end)[0], len(source.text) + 1)
    fixes, directives, skips = list[Action](), list[Action](), list[Action]()
    for seen in analysis.steps_of(analysis.items_in(buffer, start, end)):
        marks = [Mark.of(found, buffer) for found in seen.findings]
        spans = [(seen.start, seen.end), *((mark.start, mark.end) for mark in marks)]
        if not any(low <= end and start <= high for low, high in spans):
            continue
        fixes += [action for mark in marks for action in _fix(mark.finding, mark, buffer)]
        answered = next(iter(marks), None)
        if advice := seen.step.advice:
            title = f"Add the directive: {advice}"
            directives += _directive(title, advice, seen.formula, buffer, analysis, answered)
        if marks or undecided(seen.step):
            skips += _directive(
                "Skip this formula", "skip", seen.formula, buffer, analysis, answered
            )
    found = {(x.start, x.end, x.text): x for x in reversed((*fixes, *directives, *skips))}
    return list(reversed(found.values()))


def _fix(finding: Finding, mark: Mark, buffer: Buffer) -> Iterator[Action]:
    if fix := finding.fix:
        start, end = (buffer.source.offset(fix.line, x) for x in (fix.column, fix.end_column))
        yield Action(_short(f"Write {fix.mended}"), start, end, fix.text, mark, fix.unambiguous)


def _short(title: str) -> str:
    title = printable(title)
    return title if len(title) <= _LONGEST_TITLE else title[: _LONGEST_TITLE - 1] + "…"


def _directive(
    title: str, words: str, formula: Formula, buffer: Buffer, analysis: Analysis, mark: Mark | None
) -> Iterator[Action]:
    """A comment just before the formula, which leaves the printed page as it is."""
    text, at = buffer.source.text, formula.extent[0]
    line_start = text.rfind("\n", 0, at) + 1
    before, words = text[line_start:at], " ".join(words.split())
    if analysis.document.format in ("latex", "text"):
        if not before.strip():
            yield Action(_short(title), at, at, f"% chalk: {words}\n{before}", mark)
        elif analysis.document.format == "latex":
            yield Action(_short(title), at, at, f"% chalk: {words}\n", mark)
        return
    if _ENDS_A_COMMENT.search(words) or ("|" in words and "|" in before):
        return
    is_mdx = buffer.path.suffix.lower() == ".mdx"
    comment = f"{{/* chalk: {words} */}}" if is_mdx else f"<!-- chalk: {words} -->"
    if _MARGIN.fullmatch(before):  # there a comment would take in the rest of its line
        above = text[text.rfind("\n", 0, max(line_start - 1, 0)) + 1 : max(line_start - 1, 0)]
        goes_on = not formula.display and not before.strip(" \t>")
        if goes_on and _RUNS_ON.fullmatch(above.rstrip()):  # or would break its paragraph
            at = line_start - 1 - (len(above) - len(above.rstrip()))
        else:
            comment += "\n" + re.sub(r"[^\s>]", " ", before)
    yield Action(_short(title), at, at, comment, mark)
