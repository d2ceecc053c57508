"""What a check finds. Lines and columns count from 1, in characters."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypeAlias

Verdict: TypeAlias = Literal["proved", "tested", "conditional", "refuted", "given", "unchecked"]
Severity: TypeAlias = Literal["error", "warning"]
SUSPECT = "suspect-step"  # the code of a step that fails under no rule


@dataclass(frozen=True, slots=True)
class Layout:
    """Where a step stands in the text of its formula: `document.items[item].latex.text`.

    Each range is a pair of offsets. `left` is `None` unless the step opens its chain there.
    """

    item: int
    left: tuple[int, int] | None
    sign: tuple[int, int]
    right: tuple[int, int]


@dataclass(frozen=True, slots=True)
class Used:
    """Something that a verdict rests on."""

    text: str  # LaTeX, or a `Message`
    kind: Literal["definition", "premise", "notation"]
    guessed: bool = False
    line: int | None = None  # where it was said; notation is not
    cell: int | None = None
    origin: str | None = None  # the file of that line, if it is another

    def __str__(self) -> str:
        place = f"{self.origin}, " * bool(self.origin) + f"cell {self.cell}, " * bool(self.cell)
        notes = [f"{place}line {self.line}"] * bool(self.line) + ["guessed"] * self.guessed
        return f"{self.text} ({', '.join(notes)})" if notes else str(self.text)


@dataclass(frozen=True, slots=True)
class Step:
    """One relation sign with its two sides. For a proof, `reason` names the method."""

    line: int
    end_line: int
    display: bool
    relation: str
    left: str
    right: str
    verdict: Verdict
    reason: str
    layout: Layout
    cell: int | None = None
    reading: str = ""  # the step as it was understood, in LaTeX
    used: tuple[Used, ...] = ()
    advice: str = ""  # a directive that would settle it
    deliberate: bool = False  # its formula is under a `wrong` directive
    rule: str = ""  # under which it is an error, or is suspect

    @property
    def assumptions(self) -> tuple[str, ...]:
        """All that its verdict used, each with the line where it was said."""
        return tuple(map(str, self.used))


@dataclass(frozen=True)
class Counterexample:
    values: dict[str, str]
    left: str
    right: str


@dataclass(frozen=True)
class Fix:
    """Replace `column` up to but not including `end_column` on `line` by `text`."""

    line: int
    column: int
    end_column: int
    text: str
    mended: str = ""  # the formula's part of the line, with the fix made
    outcome: str = ""  # such as "this step and the next are proved"
    unambiguous: bool = False  # `--fix` writes it; any other is a suggestion

    @property
    def message(self) -> str:
        return f"write {self.mended}; then {self.outcome}"


@dataclass(frozen=True)
class Finding:
    """`line` to `end_line` is the step; the carets go on `mark_line`, from `column`."""

    line: int
    end_line: int
    column: int
    severity: Severity
    code: str
    message: str
    mark_line: int
    mark_width: int = 1
    source_line: str = ""  # the text of `mark_line`
    cell: int | None = None
    note: str = ""  # such as "at N = 1, t_1 = 0: line 106 is 0.3, this line is 0.21"
    advice: str = ""  # a directive to add
    counterexample: Counterexample | None = None
    fix: Fix | None = None
    item: int | None = None  # the formula's place in `document.items`
    origin: str | None = None  # the file that it is in, if that is a context or macro file
    rule: str = ""  # of an error in a step, or of a suspect step
    likelihood: int = 0  # of a suspect step: the higher, the more like a slip


@dataclass
class FileReport:
    path: Path
    steps: list[Step] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    expected: list[Finding] = field(default_factory=list)  # slips found under `wrong`
    suspects: list[Finding] = field(default_factory=list)  # likeliest first
    formulas: int = 0
    unreadable: bool = False  # then its one finding says why

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]

    def passes(self, strict: bool = False) -> bool:
        if not strict:
            return not self.errors
        settled = (step.deliberate or step.verdict in ("proved", "given") for step in self.steps)
        return not self.findings and all(settled)

    def _repr_html_(self) -> str:
        from chalkproof.notebook import report_html

        return report_html(self)


@dataclass(frozen=True)
class Curve:
    label: str
    values: tuple[float, ...]  # NaN where it has none


@dataclass(frozen=True)
class Graph:
    """The numbers behind a `plot` directive. Each string is the author's LaTeX."""

    variable: str
    places: tuple[float, ...]
    curves: tuple[Curve, ...]
    fixed: tuple[str, ...] = ()  # such as `p = 0.3`
    whole: bool = False  # the variable is an integer
