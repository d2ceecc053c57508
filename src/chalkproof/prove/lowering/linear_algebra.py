"""Lowering products, powers and determinants of matrices."""

from chalkproof.prove.functions.elementary import delta, power
from chalkproof.prove.indexed.matrices import (
    Square,
    cofactor,
    determinant,
    inverse_entry,
    small_determinant,
)
from chalkproof.prove.lowering.reductions import sum_to
from chalkproof.prove.lowering.state import Lowering
from chalkproof.prove.normal_form.formula import NONNEGATIVE, NONZERO, Is
from chalkproof.prove.normal_form.poly import ONE, Poly, constant, magnitude, product, total
from chalkproof.prove.normal_form.rational import invert
from chalkproof.prove.term_rules.build import inverse, mul
from chalkproof.prove.work import Stuck
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.tree import Term

_MAX_POWER, _MAX_EXPANDED = 8, 4


def product_entry(lower: Lowering, term: t.Mul, row: Poly, column: Poly) -> Poly:
    *others, right = term.factors
    if not others:
        return lower(right, row, column)
    left = others[0] if len(others) == 1 else t.Mul(tuple(others))
    if is_scalar(left) or is_scalar(right):
        return lower(left, row, column) * lower(right, row, column)
    result = sum_to(
        lower, shape_of(left)[1], lambda inner, k: inner(left, row, k) * inner(right, k, column)
    )
    if is_scalar(term) and _is_gram(term):
        lower.scope.learn(Is(result, NONNEGATIVE))
    return result


def _is_gram(term: t.Mul) -> bool:
    """Of the form MᵀM, where M may be a product."""
    half, odd = divmod(len(term.factors), 2)
    pairs = list(zip(term.factors[:half], reversed(term.factors), strict=False))
    return not odd and all(
        not is_scalar(a) and (a == t.call("transpose", b) or b == t.call("transpose", a))
        for a, b in pairs
    )


def literal_entry(
    lower: Lowering, rows: tuple[tuple[Term, ...], ...], row: Poly, column: Poly
) -> Poly:
    weights = [
        (delta(lower.scope, row - i) * delta(lower.scope, column - j), value)
        for i, line in enumerate(rows, 1)
        for j, value in enumerate(line, 1)
    ]
    return total([weight * lower(value) for weight, value in weights if weight])


def _is_square(term: Term) -> bool:
    return shape_of(term)[0] == shape_of(term)[1]


def _small(lower: Lowering, matrix: Term) -> list[list[Poly]] | None:
    size = lower(shape_of(matrix)[0]).value
    if size is None or size > _MAX_EXPANDED:
        return None
    places = [constant(k + 1) for k in range(int(size))]
    return [[lower(matrix, i, j) for j in places] for i in places]


def _square(lower: Lowering, matrix: Term) -> Square:
    row, column, sizes, body = lower.general_entry(matrix)
    return Square(row, column, sizes[0], body)


def power_entry(lower: Lowering, term: t.Pow, row: Poly, column: Poly) -> Poly:
    base, count = term.base, lower(term.exponent).value
    if count is None or count % 1 or magnitude(count) > _MAX_POWER:
        raise Stuck
    if count == 0:
        return delta(lower.scope, row - column)
    if count != -1:
        factor = base if count > 0 else inverse(base)
        return lower(mul(*[factor] * int(magnitude(count))), row, column)
    match base:
        case t.Mul(factors) if all(map(_is_square, factors)):
            return lower(mul(*map(inverse, reversed(factors))), row, column)
        case t.Pow(inner, exponent):
            return lower(t.Pow(inner, t.Neg(exponent)), row, column)
        case t.Call("transpose", (inner,)):
            return lower(inverse(inner), column, row)
    if (rows := _small(lower, base)) is None:
        return inverse_entry(lower.scope, _square(lower, base), row, column)
    places = [(i, j) for i in range(len(rows)) for j in range(len(rows))]
    picks = [
        (delta(lower.scope, row - i - 1) * delta(lower.scope, column - j - 1), i, j)
        for i, j in places
    ]
    return total(pick * cofactor(rows, j, i) for pick, i, j in picks if pick) * invert(
        small_determinant(rows)
    )


def determinant_of(lower: Lowering, matrix: Term) -> Poly:
    size = lower(shape_of(matrix)[0])
    match matrix:
        case _ if is_scalar(matrix):
            return lower(matrix)
        case t.Mul(factors) if all(map(_is_square, factors)):
            return product(
                power(lower.scope, lower(t.call("det", factor)), size if is_scalar(factor) else ONE)
                for factor in factors
            )
        case t.Pow(base, exponent):
            return power(lower.scope, lower(t.call("det", base)), lower(exponent))
        case t.Call("transpose", (inner,)):
            return lower(t.call("det", inner))
    if (rows := _small(lower, matrix)) is not None:
        return small_determinant(rows)
    match matrix:
        case t.Add((base, t.Mul((*others, row)))) if shape_of(row) == (t.ONE, shape_of(base)[1]):
            # The matrix determinant lemma, for an update of rank one.
            before = lower(t.call("det", base))
            if lower.scope.shows(before, NONZERO):
                return before * (lower(t.Mul((row, inverse(base), mul(*others)))) + 1)
    return determinant(lower.scope, _square(lower, matrix))
