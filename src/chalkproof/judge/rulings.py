"""What the judge says of a step, before it is given a place in a file."""

from dataclasses import dataclass

from chalkproof.results import Counterexample, Severity, Used, Verdict

NO_RULE = "no-rule"  # the rule of a suspect step


@dataclass(frozen=True)
class Mend:
    """Offsets are into the formula's text."""

    start: int
    end: int
    text: str
    outcome: str  # such as "this step and the next are proved"
    confirmed: bool  # by the lines before and after it
    guesses: tuple[str, ...] = ()  # that the mended steps rest on


@dataclass(frozen=True)
class Remark:
    severity: Severity
    code: str
    message: str
    span: tuple[int, int] | None = None  # what to point at, if not the right side
    counterexample: Counterexample | None = None
    mend: Mend | None = None
    rule: str = ""
    likelihood: int = 0


@dataclass(frozen=True)
class Ruling:
    verdict: Verdict
    reason: str
    left: int  # the side that it was judged against
    reading: str = ""
    used: tuple[Used, ...] = ()  # with no lines yet, so that an edit above leaves it the same
    advice: str = ""
    remarks: tuple[Remark, ...] = ()


def conditional(
    left: int, message: str, advice: str = "", values: Counterexample | None = None
) -> Ruling:
    remark = Remark("warning", "conditional", message, counterexample=values)
    return Ruling("conditional", message, left, advice=advice, remarks=(remark,))
