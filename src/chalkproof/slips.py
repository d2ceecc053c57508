"""A slip for a quiz: what is changed in a formula, and what a teacher calls it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import TypeAlias

Range: TypeAlias = tuple[int, int]

# How often a kind is drawn, where a chain offers several.
_CLASSIC, _COMMON, _DULL = 12.0, 2.0, 0.2
_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+\Z")


class Kind(Enum):
    """The words of the key, in which `{x}` and `{y}` are parts of the formula."""

    BRACKET_SIGN = "The minus before {x} changes the sign of every term in it.", _CLASSIC
    BRACKET_FACTOR = "The factor {y} multiplies every term of {x}.", _CLASSIC
    MOVED_TERM = "The term {x} must change its sign when it moves to the other side.", _CLASSIC
    CROSS_TERM = "The square of a sum is not the sum of the squares: {x} is missing.", _CLASSIC
    CROSS_TWICE = "The square {x} has its cross term twice.", _CLASSIC
    INNER_DERIVATIVE = "The chain rule needs the inner derivative, that of {x}.", _CLASSIC
    POWER_RULE = "Differentiating {x} lowers its exponent by one.", _CLASSIC
    COSINE = "The derivative of the cosine is minus the sine.", _CLASSIC
    BY_PARTS = "Integration by parts subtracts the new integral.", _CLASSIC
    LOG_OF_SUM = "The logarithm of a sum is not the sum of the logarithms: keep {x}.", _COMMON
    LOG_OF_PRODUCT = "The logarithm of a product is a sum, not a product.", _CLASSIC
    LOG_OF_QUOTIENT = "The logarithm of a quotient is a difference: subtract {x}.", _CLASSIC
    REVERSED_PRODUCT = "Transposing or inverting a product reverses its order.", _CLASSIC
    NEGATIVE_FACTOR = "Multiplying or dividing by a negative reverses an inequality.", _CLASSIC
    DIRECTION = "The inequality points the wrong way.", _COMMON
    CONDITION = "The condition is the wrong way round: {x} is not {y}.", _CLASSIC
    ORDER = "Matrices do not commute: {x} and {y} have changed places.", _COMMON
    TRANSPOSE = "The transpose of {x} is lost.", _COMMON
    INVERSE = "The inverse of {x} is lost.", _COMMON
    EXPONENT = "The exponent of {x} is off by one.", _COMMON
    INDEX = "The index is wrong: {x} stands for {y}.", _COMMON
    MINUS = "The term {x} has lost its minus sign.", _COMMON
    TWO_MINUSES = "Two minus signs make a plus, so {x} is added.", _COMMON
    CONSTANT = "The factor {x} is forgotten.", _COMMON
    FACTOR = "The factor {x} has been dropped.", _COMMON / 2
    TERM = "The term {x} has been dropped.", _COMMON / 2
    UPSIDE_DOWN = "The fraction {x} has been turned upside down.", _COMMON / 2
    FUNCTION = "One function is taken for another: {x} stands for {y}.", _COMMON / 2
    ARITHMETIC = "The arithmetic is wrong: it gives {y}, not {x}.", _DULL

    def __init__(self, words: str, weight: float) -> None:
        self.words, self.weight = words, weight


@dataclass(frozen=True)
class Slip:
    """Replaces `span` of a formula's text by `pieces`.

    A piece is new LaTeX or a range of the old, which can so be written with the author's macros.
    """

    kind: Kind
    span: Range
    pieces: tuple[str | Range, ...] = ()
    x: str = ""
    y: str = ""

    def replacement(self, text: str, place: Callable[[Range], Range] = lambda span: span) -> str:
        """What to write in `text`, where `place` finds each range."""
        start, end = place(self.span)
        before, written = text[max(start - 40, 0) : start], ""
        for piece in self.pieces:
            part = piece if isinstance(piece, str) else text[slice(*place(piece))]
            written += _gap(before + written, part) + part
        return written + _gap(before + written, text[end : end + 1])

    def made_in(self, text: str) -> str:
        return text[: self.span[0]] + self.replacement(text) + text[self.span[1] :]


def _gap(before: str, after: str) -> str:
    """A letter must not run into the name of a command."""
    return " " if after[:1].isalpha() and _ENDS_IN_COMMAND.search(before) else ""
