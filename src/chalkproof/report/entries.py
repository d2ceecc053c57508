"""What reports list, in words: the findings, and on request undecided and suspect steps."""

from collections.abc import Sequence
from pathlib import Path

from chalkproof.project import repository_of, resolved
from chalkproof.report.snippet import printable
from chalkproof.report.style import Style
from chalkproof.report.summary import undecided
from chalkproof.results import SUSPECT, FileReport, Finding, Fix, Step


def entries(reports: Sequence[FileReport], style: Style) -> list[tuple[FileReport, Finding]]:
    listed: list[tuple[FileReport, Finding]] = []
    for report in reports:
        steps = [step for step in report.steps if style.strict and undecided(step)]
        listed += [(report, found) for found in (*report.findings, *map(not_proved, steps))]
    return listed + suspects(reports, style)


def suspects(reports: Sequence[FileReport], style: Style) -> list[tuple[FileReport, Finding]]:
    """The likeliest of all files first. There are none without `--suspect`."""
    listed = [(report, found) for report in reports for found in report.suspects if style.suspect]
    return sorted(listed, key=lambda pair: -pair[1].likelihood)


def rule_of(finding: Finding) -> str:
    """What makes it an error. Nothing does that of a suspect step."""
    return finding.rule if finding.severity == "error" else ""


def not_proved(step: Step) -> Finding:
    message = f"this step is {step.verdict}, not proved: {step.reason}"
    return Finding(
        *(step.line, step.end_line, 1, "warning", "not-proved", message, step.line),
        cell=step.cell,
        advice=step.advice,
    )


def file_of(report: FileReport, finding: Finding) -> Path:
    """As a service needs it: from the top of the repository, else from the working folder.

    A link gives way to its file, on which alone a line can be shown.
    """
    path, top = Path(finding.origin or report.path), repository_of(Path()) or Path.cwd()
    for real in (resolved(path), resolved(path.parent) / path.name):
        if real.is_relative_to(top):
            return real.relative_to(top)
    return path


def written(step: Step) -> str:
    return " ".join(f"{step.left} {step.relation} {step.right}".split())


def fix_label(fix: Fix) -> str:
    return "fix:" if fix.unambiguous else "suggestion:"


def in_words(fix: Fix) -> str:
    return printable(fix.message)


def explanation(finding: Finding) -> str:
    """A few lines. The place in a notebook is among them, as services know nothing of cells."""
    where = "" if finding.cell is None else f"cell {finding.cell}, line {finding.mark_line}: "
    fix = finding.fix and f"{fix_label(finding.fix)} {in_words(finding.fix)}"
    advice = finding.advice and f"add the directive: {finding.advice}"
    doubt = "suspect, and perhaps no slip: " * (finding.code == SUSPECT)
    rule = rule_of(finding) and f"rule: {finding.rule}"
    lines = (where + doubt + finding.message, finding.note, fix, advice, rule)
    return "\n".join(printable(line) for line in lines if line)
