"""Lowering integrals, limits, and derivatives of their closed forms."""

from contextlib import suppress

from chalkproof.prove.calculus.integrals import between, integral
from chalkproof.prove.calculus.limits import limit, settle_signs, shrinking
from chalkproof.prove.calculus.slopes import slope, smoothness
from chalkproof.prove.functions.elementary import everywhere
from chalkproof.prove.lowering.state import Lowering
from chalkproof.prove.normal_form import formula as f
from chalkproof.prove.normal_form.formula import NONZERO, NULL, Is
from chalkproof.prove.normal_form.poly import Poly, fresh
from chalkproof.prove.normal_form.rational import cancel, invert
from chalkproof.prove.normal_form.rebuild import at, bind
from chalkproof.prove.work import Stuck
from chalkproof.terms import tree as t
from chalkproof.terms.tree import is_infinite


def integral_of(lower: Lowering, term: t.Integral) -> Poly:
    if term.low == t.INFINITY or term.high == t.Neg(t.INFINITY):
        if term.low == term.high:
            raise Stuck
        return -lower(t.Integral(term.variable, term.high, term.low, term.body))
    scope, x = lower.scope, fresh("real")
    low, high = (None if is_infinite(end) else lower(end) for end in (term.low, term.high))
    inner = between(scope, x, low, high)
    body = lower.under(inner, {term.variable.name: x.poly})(term.body)
    result = integral(scope, x, low, high, body)
    forward = low is None or high is None or scope.evident(Is(high - low, f.POSITIVE))
    if forward and any(factor.kind == "integral" for factor in result.atoms()):
        signs = inner.signs(body)
        scope.learn(Is(result, f.plus(signs, signs) | NULL))
    if low is None or high is None or scope.evident(Is(high - low, NONZERO)):
        return result
    return everywhere(scope, result)


def limit_of(lower: Lowering, term: t.Limit) -> Poly:
    """A limit that is defined can be taken from either side."""
    scope, small = shrinking(lower.scope)
    if term.variable.domain != "real":
        return _limit_of_sequence(lower, term)
    if is_infinite(term.target):
        point = invert(small.poly) * (1 if term.target == t.INFINITY else -1)
    else:
        point = lower(term.target) + small.poly * (term.side or 1)
    body = lower.under(scope, {term.variable.name: point})(term.body)
    if settle_signs(scope, small):
        body = lower.under(scope, {term.variable.name: point})(term.body)
    with suppress(Stuck):
        return limit(scope, body, small)
    return bind(scope, "limit", [small], cancel(body)).poly


def _limit_of_sequence(lower: Lowering, term: t.Limit) -> Poly:
    if term.target != t.INFINITY:
        raise Stuck
    count = fresh("size")
    body = lower.under(lower.scope, {term.variable.name: count.poly})(term.body)
    scope, small = shrinking(lower.scope)
    at(scope, body, count, invert(small.poly))
    settle_signs(scope, small)
    return limit(scope, at(scope, body, count, invert(small.poly)), small)


def rate_of(lower: Lowering, term: t.Limit) -> Poly:
    """The slope of the body at the target, from a closed form that is right near the target."""
    scope, moving, point = lower.scope, fresh("real"), lower(term.target)
    near = scope.given()
    if (still := point.lone) and still.kind == "var":
        # A strict inequality between polynomials lasts for a small move.
        for poly, signs in list(scope.facts.items()):
            if not signs & NULL and all(a is still or not a.mask & still.bit for a in poly.atoms()):
                near.learn(Is(at(scope, poly, still, moving.poly), signs))
    body = lower.under(near, {term.variable.name: moving.poly})(term.body)
    needs = f.map_polys(smoothness(body, moving), lambda poly: at(scope, poly, moving, point))
    if not scope.holds(needs):
        raise Stuck
    return at(scope, slope(near, body, moving), moving, point)
