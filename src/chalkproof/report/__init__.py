"""Reports of a check, for people and for programs. No mathematics is decided here."""

from collections.abc import Callable, Sequence

from chalkproof.report.json_report import json_report
from chalkproof.report.style import Style
from chalkproof.report.summary import summary
from chalkproof.report.text_report import changes, details, text_report
from chalkproof.results import FileReport

__all__ = ["FORMATS", "Style", "changes", "details", "summary"]

FORMATS: dict[str, Callable[[Sequence[FileReport], Style], str]] = {
    "text": text_report,
    "json": json_report,
}
