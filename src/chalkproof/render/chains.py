"""A formula and its steps as a chain of marked rows."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeAlias

from chalkproof.bind.conventions import BUILT_IN, EULER, PI
from chalkproof.document import Directive, Document, Formula
from chalkproof.render.formula import vet
from chalkproof.render.lines import LINE_WIDTH, Line, split_lines, split_pieces, width
from chalkproof.render.messages import message, statement
from chalkproof.render.own_reasons import Explained, explained, typeset
from chalkproof.render.page import Chain, Inlines, Mark, Math, Row, Status, plain
from chalkproof.render.references import cited_latex, cited_words, row_tags
from chalkproof.render.vocabulary import SYMBOLS
from chalkproof.render.words import phrase
from chalkproof.results import FileReport, Step, Used

# These stand in the margin in place of a reason, which the closing note has room for.
STATUS_WORDS: dict[Status, str] = {
    "tested": "tested, not proved",
    "conditional": "needs a further assumption",
    "unchecked": "not checked",
    "slip": "find the slip",
}
UNDECIDED = ("tested", "conditional", "unchecked")
_STEPS_TO_A_RESULT = 3  # a shorter chain is taken in at a glance
_SIGN = re.compile(
    r"\{\}\s*(?:\\(?:overset|underset|stackrel)\s*\{(?:[^{}]|\{[^{}]*\})*\}\s*)?"  # with its label
    r"(?:\\not\b\s*)?(?::=|=:|[=<>]|\\[A-Za-z]+|\{[^{}]*\})"
)
_FONT = re.compile(r"\\(?:math[a-z]+|boldsymbol|vec)(?![A-Za-z])|[{}\s]")
_LONE_SYMBOL = re.compile("|".join([r"\w", *map(re.escape, SYMBOLS)]))
_KNOWN = BUILT_IN[EULER], BUILT_IN[PI]
_Place: TypeAlias = tuple[str, int | None, int | None]  # a file, a cell and a line


@dataclass(frozen=True)
class Judged:
    """A formula with its steps, in order."""

    formula: Formula
    steps: tuple[Step, ...]
    numbers: Mapping[str, str] = field(default_factory=dict)  # of the document's labels
    concludes: bool = False  # it is the last formula that a `derive` directive generated
    unprinted: frozenset[_Place] = frozenset()  # where the document's directives stand
    worked: frozenset[_Place] = frozenset()  # where the displays that are worked out stand

    @property
    def place(self) -> str:
        source = self.formula.latex.source
        return f"{source.path}:{source.position(self.formula.extent[0])[0]}"

    @property
    def claims(self) -> list[Step]:
        return [step for step in self.steps if step.verdict != "given" and not step.deliberate]

    @cached_property
    def explained(self) -> Explained:
        return explained(self.formula.latex.text, self.steps)

    @property
    def lines(self) -> list[Line]:
        """Without the author's reasons, which go in the margin."""
        kept = [n for n in range(len(self.steps)) if n not in self.explained.quoted]
        lines = split_lines(self.explained.latex, [self.steps[n] for n in kept])
        return [replace(line, steps=tuple(kept[n] for n in line.steps)) for line in lines]

    def reason(self, position: int, language: str) -> Inlines:
        """The author's own; or else the rule that generated the step, or what the check found."""
        if own := self.explained.reasons.get(position):
            return typeset(cited_words(own, self.numbers, self.place), self.place)
        step, rules = self.steps[position], dict(enumerate(self.formula.rules))
        return message(
            STATUS_WORDS.get(status(step)) or rules.get(position) or step.reason, language
        )

    def assumptions(self, step: Step) -> list[Used]:
        """What its proof rests on, but for what a reader knows or finds defined on the page."""
        used = step.used if status(step) == "proved" else ()
        return [one for one in used if one.text not in _KNOWN and not self._is_on_the_page(one)]

    def tabled(self, step: Step) -> list[Used]:
        """Those for the closing table. There, an earlier line would fill in a worksheet's blank."""
        used = self.assumptions(step)
        return [x for x in used if x.kind != "premise" or self._where(x) not in self.worked]

    def _is_on_the_page(self, used: Used) -> bool:
        is_derived_here = self._where(used) == _place(self.formula)
        is_printed = is_derived_here or not self.is_directed(used)
        return used.kind == "definition" and not used.guessed and is_printed

    def is_directed(self, used: Used) -> bool:
        """Whether it is a directive that says so."""
        return self._where(used) in self.unprinted

    def _where(self, used: Used) -> _Place:
        return used.origin or str(self.formula.latex.source.path), used.cell, used.line

    def cited(self, line: Line) -> Line:
        """The line with numbers in place of its references."""
        left, right = (
            cited_latex(side, self.numbers, self.place) for side in (line.left, line.right)
        )
        return replace(line, left=left, right=right)

    def inline(self) -> Math:
        lines = map(self.cited, split_lines(self.formula.latex.text))
        return vet(r" \quad ".join(f"{line.left} {line.right}" for line in lines), self.place)


@dataclass(frozen=True)
class Numbered:
    judged: Judged
    chain: Chain


def judged_formulas(document: Document, report: FileReport) -> dict[int, Judged]:
    """Every formula, by its place among the document's items."""
    steps: dict[int, list[Step]] = {}
    for step in sorted(report.steps, key=lambda step: step.layout.sign):
        steps.setdefault(step.layout.item, []).append(step)
    formulas = {key: item for key, item in enumerate(document.items) if isinstance(item, Formula)}
    last = {formula.extent: key for key, formula in formulas.items() if formula.rules}
    unprinted = frozenset(_place(item) for item in document.items if isinstance(item, Directive))
    worked = frozenset(_place(formulas[key]) for key in steps if _is_worked(steps[key]))
    return {
        key: Judged(formula, tuple(steps.get(key, ())), {}, key in last.values(), unprinted, worked)
        for key, formula in formulas.items()
    }


def _is_worked(steps: Sequence[Step]) -> bool:
    """Whether it is proved to the end. One that ends with a condition or a premise is not."""
    return steps[-1].display and steps[-1].verdict == "proved"


def _place(item: Directive | Formula) -> _Place:
    source = (item.words if isinstance(item, Directive) else item.latex).source
    return str(source.path), source.cell, source.position(item.extent[0])[0]


def status(step: Step) -> Status:
    return "slip" if step.deliberate or step.verdict == "refuted" else step.verdict


def chain(judged: Judged, number: str, language: str) -> Chain:
    rows, lines = [], judged.lines
    for line, tag in zip(lines, row_tags(lines, number), strict=True):
        # A deliberate slip is marked once, at the top: finding its line is the reader's job.
        shown = (n for n in line.steps if n == 0 or not judged.steps[n].deliberate)
        marks = [_mark(judged, n, language) for n in shown]
        if marks and judged.steps[0].deliberate:
            marks = [slip_query(len(lines), language)]
        rows.append(replace(row(judged.cited(line), judged.place, marks), tag=tag))
    if _has_result(judged) and len(lines[-1].steps) == 1:
        rows[-1] = _boxed(rows[-1])
    return Chain(number, tuple(rows))


def slip_query(rows: int, language: str) -> Mark:
    """It stands beside the first row, which may well be right."""
    words = "find the slip, here or below" if rows > 1 else STATUS_WORDS["slip"]
    return Mark("slip", phrase(words, language))


def _has_result(judged: Judged) -> bool:
    """One proved chain of equalities that ends a derivation, where the author boxed nothing."""
    steps, formula = judged.steps, judged.formula
    ends = judged.concludes if formula.rules else len(steps) >= _STEPS_TO_A_RESULT
    return (
        ends
        and bool(steps)
        and formula.display
        and r"\boxed" not in formula.latex.text
        and all(status(step) == "proved" and step.relation == "=" for step in steps)
        and (bool(formula.rules) or not any(step.layout.left for step in steps[1:]))
    )


def _boxed(row: Row) -> Row:
    """A box cannot break, so a long result, or one with a remark beside it, goes without.

    So does a lone symbol, such as 0, which says nothing apart from its left side.
    """
    latex = "{}" + " ".join(piece.latex.removeprefix("{}") for piece in row.right)
    found = re.fullmatch(r"\{\}=\s*(.+?)(?:(?:\s|\\[,; ])*(?<!\\)(?<!\\right)([.,;]))?", latex)
    if not found or width(latex) > LINE_WIDTH or re.search(r"\\q?quad", latex):
        return row
    if _LONE_SYMBOL.fullmatch(_FONT.sub("", found[1]).removeprefix("-")):
        return row
    stop = rf" \, {found[2]}" if found[2] else ""
    boxed = vet(rf"{{}}= \boxed{{{found[1]}}}{stop}", row.right[0].place, display=True)
    return replace(row, right=(boxed,))


def row(line: Line, place: str, marks: Sequence[Mark] = ()) -> Row:
    # `{}` gives the sign something to stand beside, and so its usual space.
    follows = line.left or line.steps or line.right.startswith(("=", "<", ">"))
    right = "{}" + line.right if line.right and follows else line.right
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
    return replace(row, right=sign, marks=hints, blank=True)


def _mark(judged: Judged, position: int, language: str) -> Mark:
    step = judged.steps[position]
    shown = status(step)
    formulas: list[Math] = []
    worded: list[Inlines] = []
    for said in dict.fromkeys(used.text for used in judged.assumptions(step)):
        match statement(said, language):
            case (Math() as formula,):
                formulas.append(formula)
            case content:
                worded.append(content)
    return Mark(
        shown,
        judged.reason(position, language),
        tuple(formulas),
        plain(message(step.reason, language)) if shown in UNDECIDED else "",
        tuple(worded),
    )
