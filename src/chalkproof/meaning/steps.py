"""What one step claims, under one reading."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from chalkproof.meaning.calculus import anchor
from chalkproof.meaning.conditions import RELATIONS
from chalkproof.meaning.constants import has_variable, proportional, up_to_a_constant
from chalkproof.meaning.expression import half_digit
from chalkproof.meaning.inference import is_unnamed
from chalkproof.meaning.reading import Reading, Side, without_constant
from chalkproof.meaning.resolver import Doubt
from chalkproof.meaning.ties import CONSTANTS
from chalkproof.meaning.unfold import closed_claim
from chalkproof.notation.atoms import Atom, Row, Unreadable, atoms_in
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import free_names, free_symbols
from chalkproof.terms.tree import Condition, Ref, Term


@dataclass(frozen=True)
class Posed:
    """`shown` are the closed terms whose values a counterexample reports."""

    claim: Claim
    shown: tuple[Term, Term]
    doubts: tuple[Doubt, ...]
    rounded: bool = False
    failure: str = ""  # what it means if the claim fails, where that is not plain


def pose(
    reading: Reading, left: Side, sign: str, right: Side, extra: Sequence[Condition] = ()
) -> Posed:
    """Raises `Unreadable`, or its kind `Mismatch`, if the step claims nothing definite."""
    if left.term is None or right.term is None:
        raise left.fault or right.fault or Unreadable("it has an empty side")
    terms = reading.comparable(left.term, right.term)
    variables = {ref for side in reading.sides for ref in side.antiderivatives}
    failure, unnamed = "", []
    if sign == r"\propto":
        terms, sign = proportional(reading, *terms), "="
        failure = "the ratio of the two sides is not constant"
    elif variables and (
        left.antiderivatives or right.antiderivatives or _has_constant(left, right)
    ):
        if len(variables) > 1 or sign != "=":
            raise Unreadable("its indefinite integrals cannot be compared")
        [variable] = variables
        failure = "the derivatives of the two sides are not equal"
        terms = [t.At(t.Partial(term, variable), anchor(variable), variable) for term in terms]
    elif any(without_constant(side.row) != side.row for side in (left, right)):
        if sign != "=":
            raise Unreadable("it has an unnamed constant")
        if not has_variable(reading, *terms):
            unnamed.append(Doubt("it is not clear what its constant may depend on", firm=True))
        else:
            terms = up_to_a_constant(reading, *terms)
            failure = "the two sides differ by more than a constant"
    shown = reading.close(terms[0]), reading.close(terms[1])
    assumptions = [*reading.assumptions, *extra]
    doubts = [
        *unnamed,
        *left.doubts,
        *right.doubts,
        *(Doubt(fault, True) for fault in reading.faults),
    ]
    doubts += [
        Doubt(reason) for name, reason in reading.tied.items() if name in left.names | right.names
    ]
    if any(free_symbols(side).get("i") == Ref("i") for side in shown):
        doubts.append(Doubt("i may be the imaginary unit, and complex numbers are not read", True))
    symbols = free_symbols(*shown)
    if any(map(is_unnamed, symbols.values())) and not left.expects and not right.expects:
        for letter in sorted(symbols.keys() & set("nNmMdDkK") - reading.declared):
            doubts.append(Doubt(f"{letter} may be the size of something: `assume` the shapes"))
    slack = (
        _slack(reading, left, right) if sign in ("=", r"\approx") and is_scalar(terms[0]) else None
    )
    if slack is not None:
        claim = closed_claim(t.call("abs", t.minus(*shown)), "<=", slack, assumptions)
        return Posed(claim, shown, tuple(doubts), rounded=True)
    if sign not in RELATIONS:
        raise Unreadable(r"\approx claims nothing definite unless one side is a decimal")
    if RELATIONS[sign] != "=" and not is_scalar(terms[0]):
        raise Unreadable(f"{sign} between vectors or matrices has no one meaning")
    return Posed(
        closed_claim(shown[0], RELATIONS[sign], shown[1], assumptions),
        shown,
        tuple(doubts),
        failure=failure,
    )


def _has_constant(*sides: Side) -> bool:
    return all(
        without_constant(side.row) != side.row
        or any(name.partition("_")[0].rstrip("'") in CONSTANTS for name in side.names)
        for side in sides
    )


def decimals_in(row: Row) -> list[Atom]:
    return [atom for atom in atoms_in(row) if atom.kind == "number" and "." in atom.text]


def whole_decimal(row: Row) -> Atom | None:
    digits = row[1:] if row and row[0].text in ("-", "+") else row
    if len(digits) == 1 and not digits[0].scripted and decimals_in(digits) == [digits[0]]:
        return digits[0]
    return None


def _slack(reading: Reading, left: Side, right: Side) -> Term | None:
    """How far apart the sides may be, if one has figures that were rounded in this step."""
    whole = [atom for side in (right, left) if (atom := whole_decimal(side.row))]
    if whole:
        return t.Num(max(map(half_digit, whole)))
    assert left.term and right.term
    if free_names(reading.close(left.term)) | free_names(reading.close(right.term)):
        return None
    old = {atom.text for atom in decimals_in(left.row)}
    new = [
        a for a in decimals_in(right.row) if a.text not in old and half_digit(a) < Fraction(1, 100)
    ]
    return rounding_error(reading, right, new)


def rounding_error(reading: Reading, side: Side, figures: list[Atom]) -> Term | None:
    """How much the side moves when each figure in turn moves by half its last digit."""
    moved = [reading.edited(side.row, atom.start).term for atom in figures]
    if not side.term or not figures:
        return None
    changes = [t.call("abs", t.minus(term, side.term)) for term in moved if term]
    return reading.close(changes[0] if len(changes) == 1 else t.Add(tuple(changes)))
