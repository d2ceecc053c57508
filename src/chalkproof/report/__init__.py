"""Reports of a check, for people and for programs. No mathematics is decided here."""

from collections.abc import Callable, Iterable, Sequence

from chalkproof.report.github_report import github_report
from chalkproof.report.json_report import json_pieces, json_report
from chalkproof.report.junit_report import junit_report
from chalkproof.report.progress import progress_bar
from chalkproof.report.sarif_report import sarif_report
from chalkproof.report.style import Style
from chalkproof.report.summary import summary
from chalkproof.report.text_report import changes, details, text_report
from chalkproof.results import FileReport

__all__ = ["FORMATS", "Style", "changes", "details", "pieces", "progress_bar", "summary"]

FORMATS: dict[str, Callable[[Sequence[FileReport], Style], str]] = {
    "text": text_report,
    "json": json_report,
    "github": github_report,
    "sarif": sarif_report,
    "junit": junit_report,
}


def pieces(format: str, reports: Sequence[FileReport], style: Style) -> Iterable[str]:
    """A report, to be written out. The JSON lists every step, so it is never held whole."""
    return json_pieces(reports, style) if format == "json" else [FORMATS[format](reports, style)]
