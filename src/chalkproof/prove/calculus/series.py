"""Infinite series in normal form.

A `series` atom is the sum of a monomial from 1. The terms of a convergent series need not converge
one by one, so the atom stands for a fixed linear extension of summation to all sequences. That
allows splitting, but a closed form or a shift of the index needs a series that does converge.
"""

from contextlib import suppress
from fractions import Fraction

from chalkproof.prove.calculus.known_series import ZETA, by_twos
from chalkproof.prove.calculus.limits import approach
from chalkproof.prove.functions.elementary import log
from chalkproof.prove.indexed.closed_forms import antidifference, exponential_series, progression
from chalkproof.prove.indexed.sums import standard_index, summation
from chalkproof.prove.normal_form import formula as f
from chalkproof.prove.normal_form.formula import NONZERO, POSITIVE
from chalkproof.prove.normal_form.partial_fractions import apart
from chalkproof.prove.normal_form.poly import (
    ONE,
    ZERO,
    Atom,
    Monomial,
    Poly,
    by_dependence,
    constant,
    fresh,
    single,
    total,
)
from chalkproof.prove.normal_form.ranges import pi
from chalkproof.prove.normal_form.rebuild import BINDERS, Substitution, at, bind, builds, unbind
from chalkproof.prove.normal_form.scope import Scope
from chalkproof.prove.work import Stuck


def series(scope: Scope, index: Atom, low: Poly, body: Poly) -> Poly:
    """The sum from `low` of a series that converges."""
    parts = by_dependence(apart(scope, body, index.bit), index.bit)
    terms = [progression(scope, index, low, monomial) for monomial in parts]
    # With one ratio throughout, convergence says that it is small or that every term is zero.
    one_ratio = len({term.geometric for term in terms}) == 1 and not any(t.rest for t in terms)
    known, unknown = [], {}
    for (monomial, outer), term in zip(parts.items(), terms, strict=True):
        value = _closed(scope, index, low, monomial, one_ratio or len(parts) == 1)
        if value is not None:
            known.append(value * outer)
        elif (value := by_twos(scope, index, low, term, outer, len(parts) == 1)) is not None:
            known.append(value)
        else:
            unknown[monomial] = outer
    return total(known) + (_rest(scope, index, low, unknown) if unknown else ZERO)


def _closed(scope: Scope, index: Atom, low: Poly, body: Monomial, converges: bool) -> Poly | None:
    term = progression(scope, index, low, body)
    ratio = term.ratio
    if not term.rest:
        if scope.shows(ratio - 1, NONZERO) and (converges or scope.shows(ONE - ratio**2, POSITIVE)):
            return -antidifference(scope, index, term, low)
        return None
    if low == ONE and len(term.rest) == 1 and term.rest[0][0] is index:
        exponent = int(term.rest[0][1])
        if -exponent in ZETA and term.geometric == ONE:
            return pi() ** -exponent * ZETA[-exponent]
        if -exponent in ZETA and ratio == -ONE:
            share = ZETA[-exponent] * (1 - Fraction(2) ** (1 + exponent))
            return pi() ** -exponent * share * at(scope, term.geometric, index, ONE)
        if exponent == -1 and ratio != ONE and (converges or scope.shows(ONE - ratio**2, POSITIVE)):
            with suppress(Stuck):
                return -log(scope, ONE - ratio) * at(scope, term.geometric, index, ZERO)
    return exponential_series(scope, index, low, body)


def _rest(scope: Scope, index: Atom, low: Poly, parts: dict[Monomial, Poly]) -> Poly:
    body = total(single(monomial) * outer for monomial, outer in parts.items())
    end = fresh()
    with suppress(Stuck):
        inner = scope.given(f.within(end.poly, low, None))
        return approach(scope, summation(inner, index, low, end.poly, body), end, None, -1)
    standard = standard_index(index, next(iter(parts)))
    if len(parts) == 1 and standard and standard[0] == 1:
        new, start = fresh(), low + standard[1]
        inner = scope.given(f.within(new.poly, start, None))
        return series(scope, new, start, at(inner, body, index, new.poly - standard[1]))
    return _opaque(scope, index, body) - summation(scope, index, ONE, low - constant(1), body)


def _opaque(scope: Scope, index: Atom, body: Poly) -> Poly:
    parts = by_dependence(body, index.bit).items()
    return total(bind(scope, "series", [index], single(m)).poly * outer for m, outer in parts)


@builds(BINDERS, "series")
def _rebuild(change: Substitution[Scope], binder: Atom) -> Poly:
    (index,), body = unbind(change.scope, binder)
    return _opaque(change.scope, index, change(body))
