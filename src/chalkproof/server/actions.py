"""Quick fixes: a suggested fix, a directive that would settle a step, and `skip`."""

from collections.abc import Iterator
from dataclasses import dataclass

from chalkproof.report.snippet import printable
from chalkproof.report.summary import undecided
from chalkproof.results import Finding
from chalkproof.server.analysis import Analysis, Seen
from chalkproof.server.buffers import Buffer
from chalkproof.server.comments import insertion
from chalkproof.server.marks import Mark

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
    fixes, directives = list[Action](), dict[tuple[int, str], Seen]()
    for seen in analysis.steps_of(analysis.items_in(buffer, start, end)):
        marks = [Mark.of(found, buffer) for found in seen.findings]
        spans = [(seen.start, seen.end), *((mark.start, mark.end) for mark in marks)]
        if any(low <= end and start <= high for low, high in spans):
            fixes += [action for mark in marks for action in _fix(mark.finding, mark, buffer)]
            wanted = [seen.step.advice, "skip" * bool(marks or undecided(seen.step))]
            for words in filter(None, wanted):
                directives.setdefault((seen.step.layout.item, words), seen)
    for (_, words), seen in sorted(directives.items(), key=lambda pair: pair[0][1] == "skip"):
        title = (
            "Skip this formula" if words == "skip" else f"Add the directive, from here on: {words}"
        )
        fixes += _directive(title, words, seen, analysis)
    return fixes


def _fix(finding: Finding, mark: Mark, buffer: Buffer) -> Iterator[Action]:
    if fix := finding.fix:
        start, end = (buffer.source.offset(fix.line, x) for x in (fix.column, fix.end_column))
        yield Action(_short(f"Write {fix.mended}"), start, end, fix.text, mark, fix.unambiguous)


def _short(title: str) -> str:
    title = printable(title)
    return title if len(title) <= _LONGEST_TITLE else title[: _LONGEST_TITLE - 1] + "…"


def _directive(title: str, words: str, seen: Seen, analysis: Analysis) -> Iterator[Action]:
    if found := insertion(analysis.written, seen.formula, " ".join(words.split())):
        buffer = analysis.draft.buffers[seen.step.cell]
        mark = Mark.of(seen.findings[0], buffer) if seen.findings else None
        yield Action(_short(title), found[0], found[0], found[1], mark)
