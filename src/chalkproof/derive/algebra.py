"""School algebra by SymPy, on anonymous symbols that stand for whatever is not arithmetic."""

from fractions import Fraction
from functools import lru_cache
from typing import Any

from chalkproof.derive import build as b
from chalkproof.derive.factors import Factors, small_integer
from chalkproof.derive.matching import match
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import walk
from chalkproof.terms.tree import Term

# Past these, factorising is slow and its result is no easier to read.
MAX_COST = 160
MAX_EXPANDED_TERMS = 200


@lru_cache(maxsize=1 << 12)
def cost(term: Term) -> int:
    """Roughly how much there is to read."""
    if t.rational(term) is not None:
        return 1
    match term:
        case t.Const():
            return 1
        case t.Ref():
            return 2
        case t.Entry(matrix):
            return cost(matrix)
        case t.Mul() | t.Div():
            parts = [part for part in b.operands(term) if t.rational(part) is None]
            return sum(map(cost, parts)) + (isinstance(term, t.Div) and parts == [term.denominator])
        case t.Call("transpose" | "hadamard", args):
            return sum(map(cost, args))
        case t.Call() | t.Reduce():
            return 2 + sum(map(cost, b.operands(term)))
    return sum(map(cost, b.operands(term)))


@lru_cache(maxsize=1 << 12)
def _expanded_terms(term: Term) -> int:
    """A bound on the number of terms after multiplying everything out."""
    match term:
        case t.Add(terms):
            return sum(map(_expanded_terms, terms))
        case t.Pow(base, exponent) if (times := small_integer(exponent)) is not None:
            return int(min(_expanded_terms(base), MAX_EXPANDED_TERMS) ** abs(times))
        case t.Neg() | t.Mul() | t.Div():
            count = 1
            for operand in b.operands(term):
                count *= _expanded_terms(operand)
            return count
    return 1


def is_tractable(term: Term) -> bool:
    return cost(term) <= MAX_COST and _expanded_terms(term) <= MAX_EXPANDED_TERMS


class Algebra:
    """Converts terms to rational functions and back. A product of matrices is one symbol."""

    def __init__(self, like: Term) -> None:
        import sympy

        self.sympy: Any = sympy
        self.atoms: dict[Any, Term] = {}
        self._sums = [node for node in walk(like) if isinstance(node, t.Add) and is_scalar(node)]

    def symbol(self, atom: Term) -> Any:
        for symbol, known in self.atoms.items():
            if match(known, atom) is not None:
                return symbol
        symbol = self.sympy.Symbol(f"a{len(self.atoms):03}")
        self.atoms[symbol] = atom
        return symbol

    def lower(self, term: Term) -> Any:
        match term:
            case t.Num(value):
                return self.sympy.Rational(value.numerator, value.denominator)
            case t.Add(terms):
                return self.sympy.Add(*map(self.lower, terms))
            case t.Neg(inner):
                return -self.lower(inner)
            case t.Div(top, bottom):
                return self.lower(top) / self.lower(bottom)
            case t.Pow(base, n) if is_scalar(base) and (times := small_integer(n)) is not None:
                return self.lower(base) ** times
            case t.Mul() if (parts := b.split(term)).scalars != (term,):
                factors = map(self.lower, (b.constant(parts.coefficient), *parts.scalars))
                matrices = [self.symbol(b.mul(*parts.matrices))] if parts.matrices else []
                return self.sympy.Mul(*factors, *matrices)
        return self.symbol(term)

    def factored(self, value: Any) -> Term | None:
        return self._lift_finite(self.sympy.factor(value))

    def expanded(self, value: Any) -> Term | None:
        """Multiplied out, unless that would leave a sum in several denominators."""
        top, bottom = self.sympy.fraction(self.sympy.cancel(value))
        if bottom.is_Add:
            return None
        return self._lift_finite(self.sympy.expand(top / bottom))

    def _lift_finite(self, value: Any) -> Term | None:
        return None if value.has(self.sympy.zoo, self.sympy.nan) else self._lift(value)

    def _lift(self, value: Any) -> Term:
        if value.is_Add:
            terms = [self._lift(term) for term in sorted(value.args, key=_order)]
            if all(map(is_scalar, terms)):
                terms.sort(key=lambda term: isinstance(term, t.Neg))
            return b.add(*terms)
        product = Factors()
        for factor in sorted(self.sympy.Mul.make_args(value), key=_order):
            base, times = factor.as_base_exp()
            if factor.is_Rational:
                product.coefficient *= Fraction(int(factor.p), int(factor.q))
            else:
                inner = self._oriented(base) if base.is_Add else self.atoms[base]
                product.include(inner, int(times))
        return product.written()

    def _oriented(self, total: Any) -> Term:
        """A sum the way round that the author had it, or else with its constant positive."""
        for known in self._sums:
            if self.lower(known) == total:
                return known
            if self.lower(known) == -total:
                return b.neg(known)
        if total.as_coeff_Add()[0] < 0:
            return b.neg(self._lift(-total))
        return self._lift(total)


def _order(value: Any) -> tuple[bool, list[str], str]:
    return value.is_Add, sorted(symbol.name for symbol in value.free_symbols), str(value)
