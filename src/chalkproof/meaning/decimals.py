"""What a decimal claims: its printed digits, after rounding."""

import re
from fractions import Fraction

from chalkproof.meaning.expression import half_digit
from chalkproof.meaning.reading import Reading
from chalkproof.meaning.sides import Side
from chalkproof.notation.atoms import Atom, Row, atoms_in, spell
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import free_names
from chalkproof.terms.tree import Term

_TIMES = (r"\times", r"\cdot")


def decimals_in(row: Row) -> list[Atom]:
    return [atom for atom in atoms_in(row) if atom.kind == "number" and "." in atom.text]


def rounding_error(reading: Reading, side: Side, figures: list[Atom]) -> Term | None:
    """How much the side moves when each figure in turn moves by half its last digit."""
    moved = [reading.edited(side.row, atom.start).term for atom in figures]
    if not side.term or not figures:
        return None
    changes = [t.call("abs", t.minus(term, side.term)) for term in moved if term]
    return reading.close(changes[0] if len(changes) == 1 else t.Add(tuple(changes)))


def whole_decimal(row: Row) -> Atom | None:
    digits = row[1:] if row and row[0].text in ("-", "+") else row
    if len(digits) == 1 and not digits[0].scripted and decimals_in(digits) == [digits[0]]:
        return digits[0]
    return None


def _printed_error(row: Row) -> Fraction | None:
    """Half the last digit of a side that is only a decimal, or one times a power of ten."""
    scale = Fraction(1)
    match row:
        case (*mantissa, times, Atom(text="10", sub=None, sup=power)) if times.text in _TIMES:
            if not re.fullmatch(r"[-+]?\d{1,3}", exponent := spell(power or ()), re.ASCII):
                return None
            row, scale = tuple(mantissa), Fraction(10) ** int(exponent)
    decimal = whole_decimal(row)
    return half_digit(decimal) * scale if decimal else None


def slack(reading: Reading, left: Side, right: Side) -> Term | None:
    """How far apart the sides may be, if one has figures that were rounded in this step."""
    if error := _printed_error(right.row) or _printed_error(left.row):
        return t.Num(error)
    assert left.term and right.term
    if free_names(reading.close(left.term)) | free_names(reading.close(right.term)):
        return None
    old = {atom.text for atom in decimals_in(left.row)}
    new = [atom for atom in decimals_in(right.row) if atom.text not in old]
    return rounding_error(reading, right, [a for a in new if half_digit(a) < Fraction(1, 100)])
