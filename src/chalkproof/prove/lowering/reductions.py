"""Lowering sums, products and maxima over an index."""

from collections.abc import Callable
from functools import reduce

from chalkproof.prove.calculus.series import series
from chalkproof.prove.functions.elementary import everywhere, indicator
from chalkproof.prove.functions.special import ENTRYWISE
from chalkproof.prove.indexed.products import indexed_product, maximum
from chalkproof.prove.indexed.relations import rewrite
from chalkproof.prove.indexed.sums import MAX_UNROLLED, summation, unrolled
from chalkproof.prove.lowering.state import Lowering
from chalkproof.prove.lowering.whole import rounded_limit
from chalkproof.prove.normal_form import formula as f
from chalkproof.prove.normal_form.formula import NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE, Is
from chalkproof.prove.normal_form.poly import (
    ONE,
    ZERO,
    Atom,
    Poly,
    fresh,
    linear,
    product,
    total,
    visible,
)
from chalkproof.prove.normal_form.rational import cancel, invert
from chalkproof.prove.normal_form.rebuild import at, bind
from chalkproof.prove.work import Stuck
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import free_names
from chalkproof.terms.tree import is_infinite

Body = Callable[[Lowering, Poly], Poly]

_MAX_NUMERIC_TERMS = 1000


def reduction(lower: Lowering, term: t.Reduce, row: Poly, column: Poly) -> Poly:
    name, where = term.index.name, term.where
    neutral = ONE if term.operator == "prod" else ZERO

    def body(inner: Lowering, _: Poly) -> Poly:
        if where is None:
            return inner(term.body, row, column)
        kept = inner.only_where(
            inner.formula(where), lambda on: on(term.body, row, column) - neutral
        )
        return kept + neutral

    low = rounded_limit(lower, term.low, -1)
    if is_infinite(term.high):
        if term.operator != "sum":
            raise Stuck
        index = fresh()
        tail = lower.under(lower.scope.given(f.within(index.poly, low, None)), {name: index.poly})
        return series(lower.scope, index, low, body(tail, index.poly))
    low, high = _narrowed(lower, term, low, rounded_limit(lower, term.high, 1))
    numeric = free_names(term.body) <= {name}
    points = unrolled(low, high, _MAX_NUMERIC_TERMS if numeric else MAX_UNROLLED)
    if term.operator in ("max", "min"):
        if where is not None:
            raise Stuck
        return _extreme(lower, term, low, high, points)
    if points is not None:
        values = [body(lower.under(lower.scope, {name: point}), point) for point in points]
        return total(values) if term.operator == "sum" else product(values)
    if term.operator == "sum":
        return sum_between(lower, name, low, high, body)
    return _product(lower, term, low, high, body)


def _narrowed(lower: Lowering, term: t.Reduce, low: Poly, high: Poly) -> tuple[Poly, Poly]:
    """Takes a filter such as j < i into the limits."""
    if term.where is None:
        return low, high
    index = fresh()
    guard = lower.ranging(index, low, high, term.index.name).formula(term.where)
    for part in guard.parts if isinstance(guard, f.Both) else (guard,):
        line = linear(part.poly, index) if isinstance(part, Is) else None
        if isinstance(part, Is) and line and line[0].value in (1, -1) and line[1].is_integer:
            edge, signs = -line[1] * line[0], f.times(part.signs, f.sign_of(line[0].offset))
            gap = 0 if signs & NULL else 1
            if signs & NONZERO == POSITIVE and lower.scope.holds(
                f.within(edge + gap, low, high + 1)
            ):
                low = edge + gap
            if signs & NONZERO == NEGATIVE and lower.scope.holds(
                f.within(edge - gap, low - 1, high)
            ):
                high = edge - gap
    return low, high


def sum_to(lower: Lowering, size: t.Term, body: Body) -> Poly:
    return sum_between(lower, "", ONE, lower(size), body)


def sum_between(lower: Lowering, name: str, low: Poly, high: Poly, body: Body) -> Poly:
    scope = lower.scope
    if (points := unrolled(low, high)) is not None:
        return total([body(lower, point) for point in points])
    if scope.evident(Is(high - low, NEGATIVE)):
        return ZERO
    index = fresh()
    inner = lower.ranging(index, low, high, name)
    value = body(inner, index.poly)
    if lower.tactics.enumerate:
        value = _enumerated(inner, index, value, body)
    if not scope.shows(high - low + 1, NONNEGATIVE):
        return bind(scope, "span", [index], cancel(value), low, high).poly
    result = rewrite(scope, summation(scope, index, low, high, value))
    if not scope.evident(Is(high - low, NONNEGATIVE)):
        result = everywhere(scope, result)
    if len(value.terms) > 1 and name and (signs := inner.scope.signs(value)) & NONZERO != NONZERO:
        scope.learn(Is(result, signs | NULL))  # Multiplying out would hide it.
    return result


def _enumerated(inner: Lowering, index: Atom, value: Poly, body: Body) -> Poly:
    """The summand as the polynomial through its values at each choice of one symbol."""
    for factor in visible(value):
        if (
            factor.kind == "ref"
            and factor.mask & index.bit
            and (choices := inner.scope.choices(factor))
        ):
            parts = []
            for choice in choices:
                scope = inner.scope.given()
                scope.bind(factor, ZERO + choice)
                case = everywhere(inner.scope, body(inner.under(scope), index.poly))
                others = [other for other in choices if other != choice]
                weights = [
                    (factor.poly - other) * invert(ZERO + (choice - other)) for other in others
                ]
                parts.append(case * product(weights))
            return total(parts)
    return value


def _product(lower: Lowering, term: t.Reduce, low: Poly, high: Poly, body: Body) -> Poly:
    scope, index = lower.scope, fresh()
    if scope.evident(Is(high - low, NEGATIVE)):
        return ONE
    inner = lower.ranging(index, low, high, term.index.name)
    if not scope.shows(high - low + 1, NONNEGATIVE):
        return bind(scope, "product", [index], cancel(body(inner, index.poly)), low, high).poly
    if term.where is not None:
        # All but one of the factors, none of which is zero.
        guard = inner.formula(term.where)
        line = (
            linear(guard.poly, index) if isinstance(guard, Is) and guard.signs == NONZERO else None
        )
        if line and line[0].value in (1, -1) and line[1].is_integer:
            left_out, value = -line[1] * line[0], everywhere(inner.scope, inner(term.body))
            if scope.holds(f.within(left_out, low, high)) and inner.scope.shows(value, NONZERO):
                whole = indexed_product(scope, index, low, high, value)
                return whole * invert(at(scope, value, index, left_out))
        if indicator(inner.scope, guard) != ONE:
            return bind(scope, "product", [index], cancel(body(inner, index.poly)), low, high).poly
    result = indexed_product(scope, index, low, high, body(inner, index.poly))
    return result if scope.evident(Is(high - low, NONNEGATIVE)) else everywhere(scope, result)


def _extreme(
    lower: Lowering, term: t.Reduce, low: Poly, high: Poly, points: list[Poly] | None
) -> Poly:
    name, scope = term.index.name, lower.scope
    if points:
        values = [lower.under(scope, {name: point})(term.body) for point in points]
        return reduce(lambda a, b: ENTRYWISE[term.operator](scope, a, b), values)
    index, direction = fresh(), 1 if term.operator == "max" else -1
    value = lower.ranging(index, low, high, name)(term.body)
    return maximum(scope, index, low, high, value * direction) * direction
