"""A formula and its steps as a chain of marked rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from chalkproof.document import Formula
from chalkproof.render.formula import vet
from chalkproof.render.lines import Line, split_lines, split_pieces
from chalkproof.render.page import Chain, Mark, Math, Row, Status
from chalkproof.render.words import translate
from chalkproof.results import Step

# These stand in the margin in place of a reason, which the closing note has room for.
STATUS_WORDS: dict[Status, str] = {
    "tested": "tested, not proved",
    "conditional": "needs a further assumption",
    "unchecked": "not checked",
    "slip": "find the slip",
}
_SIGN = re.compile(r"\{\}\s*(?:\\not\b\s*)?(?::=|=:|[=<>]|\\[A-Za-z]+)")


@dataclass(frozen=True)
class Judged:
    """A formula with its steps, in order."""

    formula: Formula
    steps: tuple[Step, ...]

    @property
    def place(self) -> str:
        source = self.formula.latex.source
        return f"{source.path}:{source.position(self.formula.extent[0])[0]}"

    @property
    def claims(self) -> list[Step]:
        return [step for step in self.steps if step.verdict != "given" and not step.deliberate]

    def inline(self) -> Math:
        lines = split_lines(self.formula.latex.text)
        return vet(r" \quad ".join(f"{line.left} {line.right}" for line in lines), self.place)


@dataclass(frozen=True)
class Numbered:
    judged: Judged
    chain: Chain


def status(step: Step) -> Status:
    return "slip" if step.deliberate or step.verdict == "refuted" else step.verdict


def chain(judged: Judged, number: str, language: str) -> Chain:
    rules = dict(enumerate(judged.formula.rules))
    rows = []
    for line in split_lines(judged.formula.latex.text, judged.steps):
        # A deliberate slip is marked once, at the top: finding its line is the reader's job.
        shown = (n for n in line.steps if n == 0 or not judged.steps[n].deliberate)
        marks = [_mark(judged.steps[n], rules.get(n, ""), language) for n in shown]
        rows.append(row(line, judged.place, marks))
    return Chain(number, tuple(rows))


def row(line: Line, place: str, marks: Sequence[Mark] = ()) -> Row:
    # `{}` gives the sign something to stand beside, and so its usual space.
    right = "{}" + line.right if line.right and (line.left or line.steps) else line.right
    left_pieces, right_pieces = (
        tuple(vet(piece, place, display=True) for piece in split_pieces(side))
        for side in (line.left, right)
    )
    return Row(left_pieces, right_pieces, tuple(dict.fromkeys(marks)))


def blanked(row: Row) -> Row:
    """The row with space to write in after its sign, and its reasons as hints."""
    sign = tuple(
        replace(piece, latex=found[0] + "{}")
        for piece in row.right[:1]
        if (found := _SIGN.match(piece.latex))
    )
    hints = tuple(replace(mark, status="hint") for mark in row.marks)
    return Row(row.left, sign, hints, blank=True)


def _mark(step: Step, rule: str, language: str) -> Mark:
    shown = status(step)
    return Mark(shown, translate(STATUS_WORDS.get(shown) or rule or step.reason, language))
