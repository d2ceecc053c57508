"""Compares the verdicts on a generated document with what an oracle says of its lines."""

from dataclasses import dataclass

from support import report


@dataclass
class Line:
    """A display, `!prose`, or with no text the next link of the display before it.

    `is_true` is `None` where it claims nothing, or may go either way.
    """

    text: str
    is_true: bool | None = None
    steps: int = 1


def shares(documents):
    """Of the true lines that are proved, and of the false ones that are errors."""
    proved, caught = [], []
    for lines in documents:
        parts = [line.text for line in lines if line.text]
        verdicts = [step.verdict for step in report(*parts).steps]
        assert len(verdicts) == sum(line.steps for line in lines), parts
        for line in lines:
            own, verdicts = set(verdicts[: line.steps]), verdicts[line.steps :]
            if line.is_true:
                assert not own & {"refuted", "conditional"}, (line.text, parts)
                proved.append(own == {"proved"})
            elif line.is_true is not None:
                assert own - {"proved", "tested", "given"}, (line.text, parts)
                caught.append("refuted" in own)
    return sum(proved) / len(proved), sum(caught) / len(caught)


def polynomial(coefficients, x="x"):
    """In LaTeX, from the highest power down."""
    text = ""
    for power, c in zip(range(len(coefficients) - 1, -1, -1), coefficients, strict=True):
        figure = "" if abs(c) == 1 and power else number(abs(c))
        letter = x * bool(power) + f"^{power}" * (power > 1)
        text += f" {'-' if c < 0 else '+'} {figure}{letter}" if c else ""
    return text.removeprefix(" +").strip() or "0"


def number(value):
    if value.denominator == 1:
        return str(value)
    return "-" * (value < 0) + rf"\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"


def value_of(coefficients, x):
    return sum(c * x**power for power, c in enumerate(reversed(coefficients)))
