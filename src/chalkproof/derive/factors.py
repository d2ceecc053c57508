"""A product or quotient as powers of its factors, and the usual way to write one."""

from dataclasses import dataclass, field
from fractions import Fraction

from chalkproof.derive import build as b
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.tree import Term

MAX_EXPONENT = 12


@dataclass
class Factors:
    coefficient: Fraction = Fraction(1)
    powers: dict[Term, int] = field(default_factory=dict)
    matrices: list[Term] = field(default_factory=list)
    cancelled: bool = False

    def include(self, term: Term, times: int = 1) -> "Factors":
        parts = b.split(term)
        if not parts.coefficient and times < 0:
            self._raise(term, times)
            return self
        self.coefficient *= parts.coefficient**times
        for scalar in parts.scalars:
            match scalar:
                case t.Div(top, bottom):
                    self.include(top, times).include(bottom, -times)
                case t.Pow(base, exponent) if (n := small_integer(exponent, times)) is not None:
                    self.include(base, n * times)
                case _:
                    self._raise(scalar, times)
        self.matrices += parts.matrices
        return self

    def _raise(self, base: Term, times: int) -> None:
        for known in self.powers:
            if isinstance(base, t.Add) and isinstance(known, t.Add):
                terms = sorted(map(repr, b.summands(known)))
                if terms == sorted(map(repr, b.summands(b.neg(base)))):
                    self.coefficient *= Fraction(-1) ** times
                    base = known
                elif terms == sorted(map(repr, b.summands(base))):
                    base = known
        self.cancelled |= self.powers.get(base, 0) * times < 0
        self.powers[base] = self.powers.get(base, 0) + times

    def denominators(self) -> dict[Term, int]:
        return {base: -times for base, times in self.powers.items() if times < 0}

    def written(self) -> Term:
        """One fraction, followed by any sums, logarithms and matrices."""
        above = [(base, times) for base, times in self.powers.items() if times > 0]
        above.sort(key=lambda factor: _is_exponential(factor[0]))
        top = [b.power(base, times) for base, times in above if not b.trails(base)]
        after = [b.power(base, times) for base, times in above if b.trails(base)]
        bottom = [b.power(base, times) for base, times in self.denominators().items()]
        bottom.sort(key=lambda x: isinstance(x, t.Add) or getattr(x, "function", "") == "sqrt")
        size = self.coefficient
        simple = len(top) == 1 and isinstance(top[0], t.Ref) and abs(size.numerator) == 1
        if bottom or simple:
            numerator = b.mul(t.number(size.numerator), *top)
            fraction = b.div(numerator, b.mul(t.number(size.denominator), *bottom))
        else:
            fraction = b.mul(b.constant(size), *top)
        return b.mul(fraction, *after, *self.matrices)


def _is_exponential(term: Term) -> bool:
    return isinstance(term, t.Call) and term.function == "exp"


def small_integer(exponent: Term, times: int = 1) -> int | None:
    value = t.rational(exponent)
    if value is None or value.denominator != 1 or abs(value * times) > MAX_EXPONENT:
        return None
    return int(value)


def is_product(term: Term) -> bool:
    return isinstance(term, t.Mul) or (isinstance(term, t.Div | t.Pow) and is_scalar(term))


def factors_of(term: Term) -> Factors:
    if isinstance(term, t.Div) and not is_scalar(term):
        term = b.div(term.numerator, term.denominator)
    return Factors().include(term)


def distributed(body: Term, bracket: Term) -> list[Term]:
    """The terms of `body`, once its factor `bracket` has been multiplied out."""
    if body == bracket:
        return list(b.summands(bracket))
    factors = factors_of(body)
    if bracket in factors.matrices:
        at = factors.matrices.index(bracket)
        after, factors.matrices = factors.matrices[at + 1 :], factors.matrices[:at]
        return [b.mul(factors.written(), term, *after) for term in b.summands(bracket)]
    rest = factors.include(bracket, -1).written()
    return [b.mul(rest, term) for term in b.summands(bracket)]


def brackets_in(body: Term) -> list[Term]:
    """The factors that are sums, and could be multiplied out."""
    factors = factors_of(body)
    once = [base for base, times in factors.powers.items() if times == 1]
    return [factor for factor in once + factors.matrices if isinstance(factor, t.Add)]
