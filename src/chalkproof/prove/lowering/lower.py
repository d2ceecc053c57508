"""From terms to normal forms, one entry at a time.

The result equals the entry wherever the term is defined and the facts of the scope hold.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Self

from chalkproof.prove.functions.elementary import delta, everywhere, exp, indicator, power, sqrt
from chalkproof.prove.functions.special import ENTRYWISE, binomial_by_factorials
from chalkproof.prove.indexed.relations import rewrite
from chalkproof.prove.lowering import analysis, linear_algebra, reductions
from chalkproof.prove.lowering.state import Lowering
from chalkproof.prove.normal_form import formula as f
from chalkproof.prove.normal_form.formula import NONNEGATIVE, NULL, Formula, Is
from chalkproof.prove.normal_form.poly import (
    HALF,
    ONE,
    ZERO,
    Poly,
    atom,
    atoms_in,
    constant,
    total,
)
from chalkproof.prove.normal_form.ranges import pi
from chalkproof.prove.normal_form.rational import invert
from chalkproof.prove.normal_form.rebuild import bind, symbol
from chalkproof.prove.term_rules.build import Provided, mul, squared_norm
from chalkproof.prove.term_rules.defined import When
from chalkproof.prove.term_rules.derivative import RATE, one_sided
from chalkproof.prove.work import Stuck, table
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.tree import Condition, Term, call


class TermLowering(Lowering):
    def _entry(self, term: Term, row: Poly, column: Poly) -> Poly:
        match term:
            case t.Num(value):
                return constant(value)
            case t.Const("pi"):
                return pi()
            case t.Const("e"):
                return exp(self.scope, ONE)
            case t.Ref():
                return self._symbol(term, row, column)
            case t.Add(terms):
                return total([self(inner, row, column) for inner in terms])
            case t.Neg(inner):
                return -self(inner, row, column)
            case t.Mul():
                return linear_algebra.product_entry(self, term, row, column)
            case t.Div(top, bottom):
                return self(top, row, column) * self._inverse(bottom)
            case t.Pow(base, exponent) if is_scalar(base):
                return self._power(base, exponent)
            case t.Pow():
                return linear_algebra.power_entry(self, term, row, column)
            case t.Call(function, args):
                return self._call(function, args, row, column)
            case t.Entry(matrix, i, j):
                return self(matrix, self(i), self(j))
            case t.Identity():
                return delta(self.scope, row - column)
            case t.Matrix(rows):
                return linear_algebra.literal_entry(self, rows, row, column)
            case t.Tabulate(i, j, _, body):
                return self.under(self.scope, {i.name: row, j.name: column})(body)
            case t.Reduce():
                return reductions.reduction(self, term, row, column)
            case Provided(forms):
                for inner, condition in forms:
                    with suppress(Stuck):
                        if condition and self.scope.holds(self.formula(condition)):
                            return self(inner, row, column)
            case t.Cases(branches):
                return self._branches(branches, row, column)
            case t.Derivative():
                return total([self(side, row, column) for side in one_sided(term)]) * HALF
            case t.Integral():
                return analysis.integral_of(self, term)
            case t.Limit():
                return analysis.limit_of(self, term)
        raise Stuck

    def _symbol(self, ref: t.Ref, row: Poly, column: Poly) -> Poly:
        if ref.name in self.names and not ref.args:
            if not is_scalar(ref):
                raise Stuck
            return self.names[ref.name]
        args = [self(arg) if is_scalar(arg) else self._table(arg) for arg in ref.args]
        args += [i for i, size in zip((row, column), ref.shape, strict=True) if size != t.ONE]
        if not args:
            return atom("var", label=ref.name, domain=ref.domain).poly
        kind = "symmetric" if ref.name in self.tactics.symmetric else "ref"
        return rewrite(self.scope, symbol(kind, args, ref.name, ref.domain))

    def _table(self, matrix: Term) -> Poly:
        row, column, sizes, body = self.general_entry(matrix)
        return bind(self.scope, "table", [row, column], body, *sizes).poly

    def _inverse(self, term: Term) -> Poly:
        """Inverts factor by factor, which saves multiplying out and factoring again."""
        match term:
            case t.Mul((first, *others)) if all(map(is_scalar, term.factors)) and others:
                return self._inverse(first) * self._inverse(mul(*others))
            case t.Pow(base, t.Num(count)) if count in (2, 3, 4):
                return self._inverse(base) ** int(count)
        return invert(self(term))

    def _power(self, base: Term, exponent: Term) -> Poly:
        count = self(exponent)
        match base:
            case t.Const("e"):
                return self._call("exp", (exponent,), ONE, ONE)
            case t.Call("norm" | "abs", (inner,)) if count.value and count.value % 2 == 0:
                return power(self.scope, self._not_negative(squared_norm(inner)), count * HALF)
            case t.Call("sqrt", (inner,)) if count.value and count.value % 2 == 0:
                return power(self.scope, self(inner), count * HALF)
        return power(self.scope, self(base), count)

    def _not_negative(self, term: Term) -> Poly:
        self.scope.learn(Is(self(term), NONNEGATIVE))
        return self(term)

    def _call(self, function: str, args: tuple[Term, ...], row: Poly, column: Poly) -> Poly:
        match function, args:
            case "transpose", (matrix,):
                return self(matrix, column, row)
            case "diag", (vector,):
                return delta(self.scope, row - column) * self(vector, row)
            case "trace", (matrix,):
                return reductions.sum_to(self, shape_of(matrix)[0], lambda at, k: at(matrix, k, k))
            case "det", (matrix,):
                return linear_algebra.determinant_of(self, matrix)
            case "norm", (matrix,):
                return sqrt(self.scope, self._not_negative(squared_norm(matrix)))
            case "log", (inner,) if (split := _split_logarithm(inner)) is not None:
                return self(split)
            case _, (t.Limit() as closed_form,) if function == RATE:
                return analysis.rate_of(self, closed_form)
        values = [self(arg, row, column) for arg in args]
        if function == "binomial" and self.tactics.factorials:
            return binomial_by_factorials(self.scope, *values)
        result = ENTRYWISE[function](self.scope, *values)
        if function in ("log", "exp"):
            table("points of tangency")[values[0] if function == "log" else result] = None
        return result

    def _branches(
        self, branches: tuple[tuple[Term, Condition | None], ...], row: Poly, column: Poly
    ) -> Poly:
        (value, condition), *others = branches
        if condition is None or not others:
            return self(value, row, column)
        guard = self.formula(condition)
        if self.scope.holds(guard):
            return self(value, row, column)
        if self.scope.holds(f.negation(guard)):
            return self._branches(tuple(others), row, column)
        return total(
            self.only_where(side, lambda inner, rest=rest: inner._branches(rest, row, column))  # type: ignore[misc]
            for side, rest in ((guard, ((value, None),)), (f.negation(guard), tuple(others)))
        )

    def only_where(self, guard: Formula, value: Callable[[Self], Poly]) -> Poly:
        """The value where the guard holds, and 0 elsewhere, even if it is undefined there."""
        inner = self.under(self.scope.given(guard))
        if inner.scope.absurd:
            return ZERO
        result = value(inner)
        for factor in atoms_in(result.mask):
            # AA⁻¹ = I is used wherever an inverse occurs, so it must exist outside the guard too.
            if "inverse" in factor.kind and not self.scope.shows(
                atom("det", factor.args[0]).poly, f.NONZERO
            ):
                raise Stuck
        return indicator(self.scope, guard) * everywhere(self.scope, result)

    def formula(self, condition: Condition) -> Formula:
        match condition:
            case t.Compare(relation, left, right) if is_scalar(left):
                return Is(self(left) - self(right), f.RELATIONS[relation])
            case t.OneOf(term, values):
                return f.Either(tuple([Is(self(term) - self(value), NULL) for value in values]))
            case t.AllOf(parts):
                return f.Both(tuple([self.formula(part) for part in parts]))
            case t.AnyOf(parts):
                return f.Either(tuple([self.formula(part) for part in parts]))
            case When(guard, expected, inner):
                premise = self.formula(guard) if expected else f.negation(self.formula(guard))
                guarded = self.under(self.scope.given(premise))
                return (
                    f.TRUE if guarded.scope.absurd else f.implies(premise, guarded.formula(inner))
                )
        raise Stuck


def _split_logarithm(term: Term) -> Term | None:
    """log|term| as a sum, where the term is a product, a quotient or a power of scalars."""
    if not is_scalar(term):
        return None
    match term:
        case t.Mul(factors) if all(map(is_scalar, factors)) and not all(map(_is_plain, factors)):
            return t.Add(tuple([call("log", factor) for factor in factors]))
        case t.Div(top, bottom) if not _is_plain(top) or not _is_plain(bottom):
            return t.minus(call("log", top), call("log", bottom))
        case t.Pow(base, exponent):
            return t.Mul((exponent, call("log", base)))
        case t.Call("abs", (inner,)):
            return call("log", inner)
        case t.Call("sqrt", (inner,)):
            return t.Div(call("log", inner), t.TWO)
        case t.Reduce("prod"):
            return replace(term, operator="sum", body=call("log", term.body))
    return None


def _is_plain(term: Term) -> bool:
    """Factoring the normal form splits such a term as well as `_split_logarithm` would."""
    return isinstance(term, t.Num | t.Ref | t.Entry | t.Add)
