"""JUnit XML: a suite for each file, and a case for each step. Only a proved step passes."""

from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from chalkproof.report.entries import explanation, written
from chalkproof.report.snippet import place, printable
from chalkproof.report.style import Style
from chalkproof.report.summary import undecided
from chalkproof.results import FileReport, Finding, Step

_COUNTS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def junit_report(reports: Sequence[FileReport], style: Style) -> str:
    root = Element("testsuites", name="chalkproof")
    for report in reports:
        suite = SubElement(root, "testsuite", name=printable(str(report.path)))
        suite.extend(list(_cases(report, style.strict)))
    for group in (root, *root):
        group.attrib |= {key: str(len(list(group.iter(tag)))) for key, tag in _COUNTS.items()}
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'


def _cases(report: FileReport, strict: bool) -> Iterator[Element]:
    for step in report.steps:
        # A refuted or conditional step has a finding, which is its case.
        if step.verdict == "proved" or undecided(step):
            case = _case(str(report.path), step, written(step))
            if step.verdict != "proved":
                message = printable(f"{step.verdict}: {step.reason}")
                SubElement(case, "failure" if strict else "skipped", message=message)
            yield case
    for finding in report.findings:
        case = _case(finding.origin or str(report.path), finding, finding.code)
        fails = strict or finding.severity == "error"
        tag = "error" if report.unreadable else "failure" if fails else "skipped"
        SubElement(case, tag, message=printable(finding.message)).text = explanation(finding)
        yield case


def _case(path: str, at: Step | Finding, title: str) -> Element:
    name = f"{place(path, at.cell, at.line)}: {printable(title)}"
    return Element("testcase", classname=printable(path), name=name, file=printable(path))
