"""What is said of the step under the pointer."""

import re
from collections.abc import Iterator
from dataclasses import replace

from chalkproof.report.entries import fix_label, rule_of
from chalkproof.report.snippet import printable
from chalkproof.results import SUSPECT
from chalkproof.server.analysis import Seen


def hover_text(seen: Seen) -> str:
    """Markdown, in which the author's text is only text."""
    return "\n\n".join(_paragraphs(seen))


def _paragraphs(seen: Seen) -> Iterator[str]:
    step = seen.step
    is_suspect = any(found.code == SUSPECT for found in seen.findings)
    remarks = ", and suspect" * is_suspect + ", and marked as wrong" * step.deliberate
    yield f"**{step.verdict}{remarks}**: {_prose(step.reason)}"
    if step.reading:
        yield f"Read as {_code(step.reading)}"
    for label, guessed in (("Assuming", False), ("Guessing", True)):
        if used := [replace(one, guessed=False) for one in step.used if one.guessed == guessed]:
            yield f"{label}:\n" + "\n".join(f"- {_code(str(one))}" for one in used)
    for found in seen.findings:
        if found.note:
            yield f"Counterexample: {_code(found.note)}"
        if fix := found.fix:
            yield f"{fix_label(fix).capitalize()} {_code(fix.mended)}; then {_prose(fix.outcome)}"
        if rule := rule_of(found):
            yield f"Rule: {_code(rule)}"
    if step.advice:
        yield f"Add the directive {_code(step.advice)}"


def _prose(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&$|~#!@]|:(?=/)|(?<=www)\.", r"\\\g<0>", printable(text))


def _code(text: str) -> str:
    text = printable(" ".join(text.split()))
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
