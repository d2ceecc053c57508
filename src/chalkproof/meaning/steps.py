"""What one step claims, under one reading."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from chalkproof.meaning.conditions import RELATIONS
from chalkproof.meaning.constants import Variable
from chalkproof.meaning.decimals import slack
from chalkproof.meaning.inference import is_unnamed
from chalkproof.meaning.integrals import anchor
from chalkproof.meaning.reading import Reading
from chalkproof.meaning.resolver import Doubt
from chalkproof.meaning.sides import Side, without_constant, without_remainder
from chalkproof.meaning.ties import CONSTANTS
from chalkproof.meaning.unfold import closed_claim
from chalkproof.notation.atoms import Unreadable, spell
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import free_symbols, walk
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
    terms, failure = _compared(
        reading, left, sign, right, reading.comparable(left.term, right.term)
    )
    shown = reading.close(terms[0]), reading.close(terms[1])
    assumptions = [*reading.assumptions, *extra]
    doubts = list(_doubts(reading, left, sign, right, shown))
    unnamed = not failure and any(without_constant(s.row) != s.row for s in (left, right))
    if unnamed and sign != "=":
        raise Unreadable("it has an unnamed constant")
    if unnamed or sign == r"\propto":
        try:
            variable = Variable(reading, *shown)
        except Unreadable as unclear:  # then it holds at least where the constant is 0, or 1
            doubts.insert(0, Doubt(str(unclear), firm=True))
        else:
            shown = variable.differences(*shown) if unnamed else variable.ratios(*shown)
            assumptions += [variable.elsewhere(condition) for condition in assumptions]
        sign, failure = (
            "=",
            f"the {'difference' if unnamed else 'ratio'} of the two sides is not constant",
        )
    if sign in ("=", r"\approx") and is_scalar(terms[0]) and not failure:
        if (allowed := slack(reading, left, right)) is not None:
            claim = closed_claim(t.call("abs", t.minus(*shown)), "<=", allowed, assumptions)
            return Posed(claim, shown, tuple(doubts), rounded=True)
    if sign not in RELATIONS:
        raise Unreadable(r"\approx claims nothing definite unless one side is a decimal")
    if RELATIONS[sign] != "=" and not is_scalar(terms[0]):
        raise Unreadable(f"{sign} between vectors or matrices has no one meaning")
    claim = closed_claim(shown[0], RELATIONS[sign], shown[1], assumptions)
    return Posed(claim, shown, tuple(doubts), failure=failure)


def _compared(
    reading: Reading, left: Side, sign: str, right: Side, terms: list[Term]
) -> tuple[list[Term], str]:
    """What must be equal, if that is not the sides themselves, and what it means if it is not."""
    variables = {ref for side in reading.sides for ref in side.antiderivatives}
    if variables and (left.antiderivatives or right.antiderivatives or _has_constant(left, right)):
        if len(variables) > 1 or sign != "=":
            raise Unreadable("its indefinite integrals cannot be compared")
        [variable] = variables
        slopes: list[Term] = [
            t.At(t.Partial(x, variable), anchor(variable), variable) for x in terms
        ]
        return slopes, "the derivatives of the two sides are not equal"
    if powers := [power for side in (left, right) if (power := without_remainder(side.row)[1])]:
        if sign != "=" or not is_scalar(terms[0]) or len({power.text for power in powers}) > 1:
            raise Unreadable("it has a term in O-notation")
        order = min(int(spell(power.sup or ()) or 1) for power in powers)
        expansions = [_taylor(term, Ref(powers[0].text), order) for term in terms]
        return expansions, "the first Taylor coefficients of the two sides differ"
    return terms, ""


def _doubts(
    reading: Reading, left: Side, sign: str, right: Side, shown: tuple[Term, Term]
) -> Iterator[Doubt]:
    yield from (*left.doubts, *right.doubts)
    yield from (Doubt(fault, firm=True) for fault in reading.faults)
    yield from (
        Doubt(why) for name, why in reading.tied.items() if name in left.names | right.names
    )
    symbols = free_symbols(*shown)
    congruence = sign == r"\equiv" and all(ref.domain != "real" for ref in symbols.values())
    if reading.scope.survey.modular or (congruence and not _has_more_than_integers(shown)):
        yield Doubt("it may be meant modulo some number", firm=True)
    if len({name for name, ref in symbols.items() if is_unnamed(ref)}) > 1 and not left.expects:
        yield Doubt("its matrices may be square: `assume` the shapes")
    if symbols.get("i") == Ref("i"):
        yield Doubt("i may be the imaginary unit, and complex numbers are not read", firm=True)
    if reading.scope.survey.convention and any(_is_index(node) for s in shown for node in walk(s)):
        yield Doubt("a repeated index may be summed over", firm=True)
    if any(map(is_unnamed, symbols.values())) and not left.expects and not right.expects:
        for letter in sorted(symbols.keys() & set("nNmMdDkK") - reading.declared):
            yield Doubt(f"{letter} may be the size of something: `assume` the shapes")


def _is_index(node: t.Node) -> bool:
    return isinstance(node, Ref) and node.domain == "integer"


def _has_more_than_integers(sides: tuple[Term, Term]) -> bool:
    nodes = (node for side in sides for node in walk(side))
    return any(isinstance(node, t.Div | t.Const | t.Integral | t.Limit) for node in nodes)


def _taylor(term: Term, small: Ref, order: int) -> Term:
    """The value and the derivatives below `order`, at zero."""
    derivatives = [term]
    while len(derivatives) < order:
        derivatives.append(t.Partial(derivatives[-1], small))
    values = [t.At(derivative, small, t.ZERO) for derivative in derivatives]
    return t.Matrix(tuple((value,) for value in values)) if order > 1 else values[0]


def _has_constant(*sides: Side) -> bool:
    return all(
        without_constant(side.row) != side.row
        or any(name.partition("_")[0].rstrip("'") in CONSTANTS for name in side.names)
        for side in sides
    )
