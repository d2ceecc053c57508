"""HTML for a notebook, with formulas as MathML. Every string of the author's is escaped."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from html import escape

from math_core import LatexError, LatexToMathML

from chalkproof.derivation import Derivation
from chalkproof.results import FileReport, Finding, Step

_CONVERTER = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)
_CELL = "text-align:left;padding:.25em .6em"


def report_html(report: FileReport) -> str:
    """The counts, each finding, then each step."""
    counts = Counter(step.verdict for step in report.steps).most_common()
    tally = ", ".join(f"{count} {verdict}" for verdict, count in counts) or "no steps"
    if report.suspects:
        tally += f"; {len(report.suspects)} of the unchecked in {_code('.suspects')}"
    parts = [_paragraph(f"{_code(str(report.path))}: {tally}")]
    for finding in report.findings:
        lines = [
            f"<b>{finding.severity}, {_place(finding)}:</b> {escape(finding.message)}",
            finding.source_line and _code(finding.source_line),
            escape(finding.note),
            f"Fix: {escape(finding.fix.message)}" if finding.fix else "",
            finding.advice and f"Add the directive {_code(finding.advice)}",
            finding.rule and f"Rule: {_code(finding.rule)}",
        ]
        parts.append(_paragraph("<br>".join(filter(None, lines))))
    rows = (
        (
            _place(step),
            _math(f"{step.left} {step.relation} {step.right}"),
            f"<b>{step.verdict}</b>",
            escape(step.reason),
        )
        for step in report.steps
    )
    return _whole([*parts, _table(rows)])


def derivation_html(derivation: Derivation) -> str:
    parts = []
    for block in derivation.blocks:
        rows = [
            [left and _math(left), _math(f"{{}}{sign} {line.right}"), escape(line.rule)]
            for left, sign, line in block.rows
        ]
        parts += [_paragraph(_sentence(block.lead)), _table(rows)]
    return _whole(parts)


def _place(found: Step | Finding) -> str:
    return f"line {found.line}" if found.cell is None else f"cell {found.cell}, line {found.line}"


def _code(words: str) -> str:
    return f"<code>{escape(words)}</code>"


def _math(latex: str) -> str:
    """A formula that cannot be typeset is shown as it was written."""
    try:
        return _CONVERTER.convert_with_local_state(rf"\displaystyle {latex}", displaystyle=False)
    except LatexError:
        return _code(latex)


def _sentence(words: str) -> str:
    """Text with formulas between dollar signs."""
    parts = re.split(r"\$([^$]+)\$", words)
    return "".join(_math(part) if place % 2 else escape(part) for place, part in enumerate(parts))


def _paragraph(html: str) -> str:
    return f"<p>{html}</p>" if html else ""


def _table(rows: Iterable[Sequence[str]]) -> str:
    lines = ("".join(f'<td style="{_CELL}">{cell}</td>' for cell in row) for row in rows)
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    return f'<table style="margin-left:0">{body}</table>' if body else ""


def _whole(parts: Iterable[str]) -> str:
    """The classes keep a notebook's MathJax from taking a `$` in the text for a formula."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
