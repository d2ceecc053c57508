"""Findings at their offsets, and as the protocol's diagnostics."""

import re
from dataclasses import dataclass, replace

from lsprotocol import types

from chalkproof.read.edited import Change
from chalkproof.report.entries import explanation
from chalkproof.results import SUSPECT, Finding
from chalkproof.server.buffers import Buffer

SOURCE = "chalkproof"
_WORD = re.compile(r" *\\[a-zA-Z]+| +\S")
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    SUSPECT: types.DiagnosticSeverity.Hint,
    "not-proved": types.DiagnosticSeverity.Information,
}


@dataclass(frozen=True)
class Mark:
    uri: str
    start: int
    end: int
    finding: Finding

    @classmethod
    def of(cls, finding: Finding, buffer: Buffer) -> "Mark":
        source, line = buffer.source, finding.mark_line
        start, end = (source.offset(line, finding.column + x) for x in (0, finding.mark_width))
        if finding.mark_width == 1 and (word := _WORD.match(source.text, start)):
            end = word.end()  # a squiggle under a blank or a lone backslash shows nothing
        return cls(buffer.uri, start, end, finding)

    def moved(self, change: Change) -> "Mark":
        return replace(self, start=change.moved(self.start), end=change.moved(self.end))

    def diagnostic(self, buffer: Buffer) -> types.Diagnostic:
        finding = self.finding
        return types.Diagnostic(
            buffer.range(self.start, self.end),
            explanation(replace(finding, cell=None)),
            _SEVERITIES.get(finding.code) or _SEVERITIES[finding.severity],
            finding.code,
            source=SOURCE,
        )
