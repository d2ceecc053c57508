"""Numbers as people print them."""

import re
from decimal import Decimal
from fractions import Fraction

from chalkproof.messages import say
from chalkproof.syntax.tree import Ambiguity, Ambiguous, Number, Opaque, Tree, likeliest

MAX_DIGITS = 400
_DOT = r"\\dot\s*(?:\{\d\}|\d)"
_RECURRING = rf"\d*\.\d*(?:\\(?:overline|bar)\s*(?:\{{\d+\}}|\d)|{_DOT}(?:\d*{_DOT})?)"
_GROUPED = r"\d{1,3}(?:(?:\{,\}|\\,)\d{3})+(?!\d)(?:\.\d+)?"
# `2e-1` is as likely to be twice Euler's number less one, so the grammar has it both ways.
_SCIENTIFIC = r"(?:\d+(?=[eE]\d)|1|\d+\.\d+)[eE][-+]?\d{1,2}(?![\d.^])"
NUMBER = re.compile(rf"{_RECURRING}|{_SCIENTIFIC}|{_GROUPED}|\d+\{{,\}}\d+|\d*\.\d+|\d+", re.ASCII)
THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?![\d,])(?:\.\d+)?", re.ASCII)
_EITHER_SEPARATOR = re.compile(r"([1-9]\d{0,2})([.,])(\d{3})")
PERCENT = r"\%"


def number(text: str) -> Tree:
    if len(text) > MAX_DIGITS:
        reason = say("it has a number of more than {n} digits", n=MAX_DIGITS)
        return Opaque(text, (), reason)
    if text.isdecimal():
        return Number(Fraction(int(text)))
    if text.endswith(PERCENT):
        figure = likeliest(number(text.removesuffix(PERCENT)))
        assert isinstance(figure, Number)
        share = Number(figure.value / 100, figure.decimals + 2)
        return Ambiguous(Ambiguity.UNIT, share, figure)
    if re.fullmatch(r"0,\d+|\d+,(\d{1,2}|\d{4,})", text):
        return _plain(text.replace(",", "."))
    if found := _EITHER_SEPARATOR.fullmatch(text.replace("{,}", ",")):
        whole, decimal = _plain(found[1] + found[3]), _plain(f"{found[1]}.{found[3]}")
        readings = (decimal, whole) if found[2] == "." else (whole, decimal)
        return Ambiguous(Ambiguity.SEPARATOR, *readings)
    return _plain(text)


def numeral(digits: str, base: str) -> Number | None:
    """As in 1011₂. The letters of a larger base would not be told from names."""
    if len(digits) < 2 or len(digits) > MAX_DIGITS or base not in map(str, range(2, 17)):
        return None
    fits = digits.isdigit() and int(max(digits)) < int(base)
    return Number(Fraction(int(digits, int(base)))) if fits else None


def _plain(text: str) -> Number:
    if found := re.fullmatch(r"([\d.]+)(\\[a-z].*)", text):
        start, period = _plain(found[1] + "0"), re.sub(r"\D", "", found[2])
        tail = Fraction(int(period), 10 ** len(period) - 1)
        return Number(start.value + tail / 10 ** (start.decimals - 1))
    if re.fullmatch(r"0\{,\}\d+|\d+\{,\}(\d{1,2}|\d{4,})", text):
        text = text.replace("{,}", ".")
    figure = Decimal(re.sub(r"[{,}\\]", "", text))
    return Number(Fraction(figure), len(f"{figure:f}".partition(".")[2]))
