"""The closing lines of a report: what was decided, and what was not."""

from collections import Counter
from collections.abc import Iterator, Sequence

from chalkproof.report.snippet import place, printable
from chalkproof.report.style import Style
from chalkproof.results import FileReport, Step, Verdict

_REASONS_SHOWN = 3
_WORDS: dict[Verdict, str] = {
    "proved": "proved",
    "given": "given",
    "tested": "tested but not proved",
    "conditional": "conditional",
    "refuted": "refuted",
    "unchecked": "unchecked",
}


def summary(reports: Sequence[FileReport], style: Style) -> str:
    steps = [step for report in reports for step in report.steps]

    verdicts = Counter(s.verdict for s in steps if not (s.deliberate and s.verdict == "refuted"))
    tally = [style.paint(f"{verdicts[v]} {words}", v) for v, words in _WORDS.items() if verdicts[v]]
    if planted := len(steps) - verdicts.total():
        tally.append(f"{planted} wrong on purpose")
    files = _count(sum(not report.unreadable for report in reports), "file")
    lines = [f"{_count(len(steps), 'step')} in {files}{': ' if tally else ''}{', '.join(tally)}."]

    if not (style.verbose or style.strict):
        lines += _unchecked(reports)

    severities = Counter(finding.severity for report in reports for finding in report.findings)
    outcome = [style.paint(_count(n, kind), kind) for kind, n in sorted(severities.items())]
    if style.strict and (unproved := sum(map(undecided, steps))):
        outcome.append(style.paint(f"{_count(unproved, 'step')} not proved (--strict)", "error"))
    lines.append(f"{', '.join(outcome) or 'No errors found'}.")
    return "\n".join(lines) + "\n"


def undecided(step: Step) -> bool:
    """Whether the step fails a strict check with no finding to say so."""
    return step.verdict in ("tested", "unchecked") and not step.deliberate


def _unchecked(reports: Sequence[FileReport]) -> Iterator[str]:
    """The commonest reasons, each at the first step that has it."""
    places: dict[str, list[str]] = {}
    for report in reports:
        for step in report.steps:
            if step.verdict == "unchecked":
                where = place(str(report.path), step.cell, step.line)
                places.setdefault(step.reason, []).append(where)
    if places:
        yield "Commonest reasons for an unchecked step (--verbose lists every step):"
    for reason in sorted(places, key=lambda reason: -len(places[reason]))[:_REASONS_SHOWN]:
        first, *others = places[reason]
        yield f"  {first}{f' and {len(others)} more' if others else ''}: {printable(reason)}"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
