"""The JSON report, schema 1."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from chalkproof.report.entries import suspects
from chalkproof.report.style import Style
from chalkproof.results import FileReport, Finding, Step, Used

SCHEMA = 1


def json_report(reports: Sequence[FileReport], style: Style) -> str:
    return "".join(json_pieces(reports, style))


def json_pieces(reports: Sequence[FileReport], style: Style) -> Iterator[str]:
    """One file at a time."""
    yield f'{{\n  "schema": {SCHEMA},\n  "files": ['
    for number, report in enumerate(reports):
        file = json.dumps(_file(report, style), indent=2)
        yield "," * bool(number) + f"\n{file}".replace("\n", "\n    ")
    yield "\n  " * bool(reports) + "]\n}\n"


def _file(report: FileReport, style: Style) -> dict[str, Any]:
    findings = [*report.findings, *(found for _, found in suspects([report], style))]
    return {
        "path": str(report.path),
        "steps": [_step(step) for step in report.steps],
        "findings": [_finding(finding) for finding in findings],
        **_present(expected=[_finding(finding) for finding in report.expected]),
    }


def _step(step: Step) -> dict[str, Any]:
    return {
        **_span(step),
        "display": step.display,
        "relation": step.relation,
        "left": step.left,
        "right": step.right,
        "verdict": step.verdict,
        "reason": step.reason,
        **_present(
            reading=step.reading,
            assumptions=step.assumptions,
            used=[_used(used) for used in step.used],
            advice=step.advice,
            rule=step.rule,
            deliberate=step.deliberate,
        ),
    }


def _used(used: Used) -> dict[str, Any]:
    place = _present(line=used.line, cell=used.cell, origin=used.origin)
    return {"text": used.text, "kind": used.kind, "guessed": used.guessed, **place}


def _finding(finding: Finding) -> dict[str, Any]:
    return {
        **_span(finding),
        "column": finding.column,
        "mark_line": finding.mark_line,
        "severity": finding.severity,
        "code": finding.code,
        "message": finding.message,
        **_present(
            counterexample=finding.counterexample and asdict(finding.counterexample),
            fix=finding.fix and asdict(finding.fix) | {"message": finding.fix.message},
            note=finding.note,
            advice=finding.advice,
            origin=finding.origin,
            rule=finding.rule,
            likelihood=finding.likelihood,
        ),
    }


def _span(item: Step | Finding) -> dict[str, int]:
    cell = {} if item.cell is None else {"cell": item.cell}
    return {**cell, "line": item.line, "end_line": item.end_line}


def _present(**optional: object) -> dict[str, object]:
    return {key: value for key, value in optional.items() if value}
