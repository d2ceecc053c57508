"""SARIF 2.1.0, for code scanning and editors."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from chalkproof.report.entries import entries, explanation, file_of
from chalkproof.report.style import Style
from chalkproof.results import FileReport, Finding

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def sarif_report(reports: Sequence[FileReport], style: Style) -> str:
    results = [_result(report, found) for report in reports for found in entries(report, style)]
    rules = [
        {"id": code, "shortDescription": {"text": code.replace("-", " ").capitalize()}}
        for code in sorted({result["ruleId"] for result in results})
    ]
    run = {
        "tool": {"driver": {"name": "Chalkproof", "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "invocations": [{"executionSuccessful": not any(r.unreadable for r in reports)}],
        "results": results,
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _result(report: FileReport, finding: Finding) -> dict[str, Any]:
    artifact = {"uri": _uri(file_of(report, finding))}
    in_file = finding.cell is None and not report.unreadable
    marked = _region(finding.mark_line, finding.column, finding.column + finding.mark_width)
    region = marked if in_file else {"startLine": 1}
    result = {
        "ruleId": finding.code,
        "level": finding.severity,
        "message": _message(explanation(finding)),
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
    }
    if in_file and (fix := finding.fix):
        replacement = {
            "deletedRegion": _region(fix.line, fix.column, fix.end_column),
            "insertedContent": {"text": fix.text},
        }
        change = {"artifactLocation": artifact, "replacements": [replacement]}
        result["fixes"] = [{"description": _message(fix.message), "artifactChanges": [change]}]
    return result


def _region(line: int, start: int, end: int) -> dict[str, int]:
    return {"startLine": line, "startColumn": start, "endColumn": end}


def _message(text: str) -> dict[str, str]:
    """In SARIF, `{0}` is a placeholder and `[a](b)` a link."""
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[\[\]]", r"\\\g<0>", text))}


def _uri(path: Path) -> str:
    return path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
