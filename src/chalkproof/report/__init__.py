"""Reports of a check, for people and for programs. No mathematics is decided here."""

from collections.abc import Callable, Sequence

from chalkproof.report.github_report import github_report
from chalkproof.report.json_report import json_report
from chalkproof.report.junit_report import junit_report
from chalkproof.report.progress import progress_bar
from chalkproof.report.sarif_report import sarif_report
from chalkproof.report.style import Style
from chalkproof.report.summary import summary
from chalkproof.report.text_report import changes, details, text_report
from chalkproof.results import FileReport

__all__ = ["FORMATS", "Style", "changes", "details", "progress_bar", "summary"]

FORMATS: dict[str, Callable[[Sequence[FileReport], Style], str]] = {
    "text": text_report,
    "json": json_report,
    "github": github_report,
    "sarif": sarif_report,
    "junit": junit_report,
}
