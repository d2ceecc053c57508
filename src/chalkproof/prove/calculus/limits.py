"""Finite limits as a positive variable shrinks to zero. `Stuck` means that none was found."""

from contextlib import suppress
from fractions import Fraction

from chalkproof.prove.calculus.slopes import slope, smoothness
from chalkproof.prove.functions.elementary import exp, sign
from chalkproof.prove.functions.trigonometry import arctan
from chalkproof.prove.normal_form import formula as f
from chalkproof.prove.normal_form.formula import NEGATIVE, NONZERO, POSITIVE
from chalkproof.prove.normal_form.poly import (
    HALF,
    ZERO,
    Atom,
    Monomial,
    Poly,
    Rational,
    by_dependence,
    constant,
    fresh,
    from_powers,
    linear,
    single,
    total,
    visible,
)
from chalkproof.prove.normal_form.ranges import pi
from chalkproof.prove.normal_form.rational import factors, invert, is_zero, together
from chalkproof.prove.normal_form.rebuild import Substitution, at
from chalkproof.prove.normal_form.scope import Scope
from chalkproof.prove.work import Stuck

_MAX_ORDER = 12


def shrinking(scope: Scope) -> tuple[Scope, Atom]:
    """A new variable, and the scope in which it is small and positive."""
    small = fresh("real")
    return scope.given(f.within(small.poly, ZERO, constant(Fraction(1, 1000)), POSITIVE)), small


def settle_signs(scope: Scope, small: Atom) -> bool:
    """Learns the signs left in doubt so far that are settled once the variable is small enough."""
    learnt = False
    for part in [p for doubt in scope.doubts if doubt.has(small) for p, _ in factors(doubt)[1]]:
        with suppress(Stuck):
            signs = scope.signs(_value_at_zero(scope, part, small))
            if signs in (POSITIVE, NEGATIVE) and scope.signs(part) != signs:
                scope.learn(f.Is(part, signs))
                learnt = True
    return learnt


def limit(scope: Scope, poly: Poly, small: Atom) -> Poly:
    """`scope` is the one that `shrinking` gave."""
    for factor in visible(poly):
        if factor.kind == "arctan" and factor.mask & small.bit:
            parts = by_dependence(poly, factor.bit)
            with suppress(Stuck):
                if set(parts) <= {(), ((factor, 1),)}:
                    weight = limit(scope, parts[((factor, 1),)], small)
                    rest = limit(scope, parts.get((), ZERO), small)
                    return weight * _angle(scope, factor.args[0], small) + rest
        if factor.kind == "erf" and (lead := _pole(factor.args[0], small)) is not None:
            if not scope.shows(lead, NONZERO):
                raise Stuck
            # Only a bounded factor may be replaced by its limit.
            parts = by_dependence(poly, factor.bit)
            if not set(parts) <= {(), ((factor, 1),)}:
                raise Stuck
            weight = limit(scope, parts[((factor, 1),)], small)
            return weight * sign(scope, lead) + limit(scope, parts.get((), ZERO), small)
    parts = by_dependence(poly, small.bit)
    lasting = {m: outer for m, outer in parts.items() if not _vanishes(scope, m, small)}
    poly = total(single(monomial) * outer for monomial, outer in lasting.items())
    if not poly.has(small):
        return poly
    if len(lasting) == 1 and all(a.kind == "exp" for m in lasting for a, _ in m):
        ((monomial, outer),) = lasting.items()
        return outer * exp(scope, limit(scope, total(a.args[0] * e for a, e in monomial), small))
    above, powers = together(poly)
    return _quotient(scope, above, from_powers(dict(powers)), small)


def _angle(scope: Scope, poly: Poly, small: Atom) -> Poly:
    """The limit of its arc tangent, which exists even if it grows without bound."""
    with suppress(Stuck):
        return arctan(scope, limit(scope, poly, small))
    return pi() * HALF * _growth(scope, poly, small)


def _growth(scope: Scope, poly: Poly, small: Atom) -> int:
    """1 if it tends to ∞, and -1 if to -∞: it is a monomial that does, times what has a limit."""
    scales = list(map(single, by_dependence(poly, small.bit)))
    scales += [invert(small.poly) ** order for order in range(1, _MAX_ORDER)]
    for scale in dict.fromkeys(scales):
        with suppress(Stuck):
            signs = scope.signs(scale)
            if signs in (POSITIVE, NEGATIVE) and _is_unbounded(scope, scale, small):
                share = scope.signs(limit(scope, poly * invert(scale), small))
                if share in (POSITIVE, NEGATIVE):
                    return 1 if share == signs else -1
    raise Stuck


def _is_unbounded(scope: Scope, scale: Poly, small: Atom) -> bool:
    return is_zero(limit(scope, invert(scale), small))


def _pole(poly: Poly, small: Atom) -> Poly | None:
    """The leading coefficient of a polynomial in 1/small that is not constant."""
    parts = by_dependence(poly, small.bit)
    if any(factor is not small for monomial in parts for factor, _ in monomial):
        return None
    lowest = min(parts, key=lambda monomial: dict(monomial).get(small, 0), default=())
    return parts[lowest] if lowest and lowest[0][1] < 0 else None


def _value_at_zero(scope: Scope, poly: Poly, small: Atom) -> Poly:
    """For a polynomial that is analytic there."""
    needs = f.map_polys(smoothness(poly, small), lambda need: at(scope, need, small, ZERO))
    if not scope.holds(needs):
        raise Stuck
    return at(scope, poly, small, ZERO)


def _vanishes(scope: Scope, monomial: Monomial, small: Atom) -> bool:
    """An exponential beats a power, and a power beats a logarithm."""
    growth, degree = ZERO, ZERO
    for factor, exponent in monomial:
        inner = factor.args[0] if factor.args else factor.poly
        logarithm = next((a for a in inner.atoms() if _is_log_of(a, small)), None)
        line = linear(inner, logarithm) if logarithm else None
        if factor is small or (factor.kind == "radical" and inner == small.poly):
            degree += exponent
        elif factor.kind == "exp" and line and not line[0].has(small) and not line[1]:
            degree += line[0] * exponent
        elif factor.kind == "exp" and _pole(inner, small) is not None:
            growth += inner * exponent
        elif not _is_log_of(factor, small) and not _is_bounded(scope, factor, exponent, small):
            return False
    if growth:
        return scope.shows(_pole(growth, small) or ZERO, NEGATIVE)
    if not degree and any(_is_log_of(a, small) and e < 0 for a, e in monomial):
        return True
    return scope.shows(degree, POSITIVE)


def _is_log_of(factor: Atom, small: Atom) -> bool:
    return factor.kind == "log" and factor.args[0] == small.poly


def _is_bounded(scope: Scope, factor: Atom, exponent: Rational, small: Atom) -> bool:
    if factor.kind in ("sin", "cos", "erf", "arctan", "parity") and exponent > 0:
        return True
    try:
        _value_at_zero(scope, single(((factor, exponent),)), small)
    except Stuck:
        return False
    return True


def _quotient(scope: Scope, above: Poly, below: Poly, small: Atom) -> Poly:
    """By L'Hôpital's rule, once no exponential of a pole is left."""
    wild = [a for a in visible(above * below) if a.kind == "exp" and _pole(a.args[0], small)]
    if wild:
        return _by_leading_terms(scope, above, below, wild[0], small)
    for _ in range(_MAX_ORDER):
        top, bottom = _value_at_zero(scope, above, small), _value_at_zero(scope, below, small)
        if scope.shows(bottom, NONZERO):
            return top * invert(bottom)
        if not is_zero(top) or not is_zero(bottom):
            break
        above, below = slope(scope, above, small), slope(scope, below, small)
    raise Stuck


def _by_leading_terms(scope: Scope, above: Poly, below: Poly, wild: Atom, small: Atom) -> Poly:
    """The exponential outgrows the polynomials in `small` that multiply its powers."""
    lead = _pole(wild.args[0], small) or ZERO
    direction = 1 if scope.shows(lead, POSITIVE) else -1 if scope.shows(lead, NEGATIVE) else 0
    leading = []
    for side in (above, below):
        parts = by_dependence(side, wild.bit)
        tame = all(a is small for c in parts.values() for a in c.atoms() if a.mask & small.bit)
        if not direction or not tame or any(a is not wild for m in parts for a, _ in m):
            raise Stuck
        degrees = {dict(m).get(wild, 0) * direction: outer for m, outer in parts.items()}
        leading.append((max(degrees), degrees[max(degrees)]))
    (top_degree, top), (bottom_degree, bottom) = leading
    weights = by_dependence(bottom, small.bit).values()
    if top_degree > bottom_degree or not any(scope.shows(w, NONZERO) for w in weights):
        raise Stuck
    return ZERO if top_degree < bottom_degree else _quotient(scope, top, bottom, small)


def approach(scope: Scope, poly: Poly, variable: Atom, target: Poly | None, side: int) -> Poly:
    """The limit from above (`side` 1) or below (-1); with no target, at the end on that side."""
    inner, small = shrinking(scope)
    point = invert(small.poly) * -side if target is None else target + small.poly * side
    return limit(inner, Substitution(inner, {variable: point})(poly), small)
