"""Definite integrals in normal form. An end that is `None` is infinite.

An `integral` atom is the integral of a monomial from -∞ to its last argument, or to ∞ if it has
only one. As with series, it stands for a fixed linear extension of integration to all functions.
"""

from contextlib import suppress

from chalkproof.prove.calculus.limits import approach
from chalkproof.prove.calculus.slopes import slope, smoothness
from chalkproof.prove.functions.elementary import absolute_power, log, power
from chalkproof.prove.functions.special import erf, gamma, polygamma
from chalkproof.prove.functions.trigonometry import arcsin, arctan
from chalkproof.prove.normal_form import formula as f
from chalkproof.prove.normal_form.elimination import preimage
from chalkproof.prove.normal_form.formula import NEGATIVE, NONZERO, POSITIVE
from chalkproof.prove.normal_form.partial_fractions import apart
from chalkproof.prove.normal_form.poly import (
    HALF,
    ONE,
    ZERO,
    Atom,
    Monomial,
    Poly,
    by_dependence,
    fresh,
    linear,
    single,
    total,
    visible,
    without,
)
from chalkproof.prove.normal_form.rational import invert
from chalkproof.prove.normal_form.rebuild import (
    BINDERS,
    Substitution,
    at,
    bind,
    builds,
    symbol,
    unbind,
)
from chalkproof.prove.normal_form.scope import Scope
from chalkproof.prove.term_rules.derivative import PARTIAL
from chalkproof.prove.work import Stuck

End = Poly | None

_MAX_CORES, _MAX_DEGREE = 16, 10


def between(scope: Scope, x: Atom, low: End, high: End) -> Scope:
    """The scope of the integrand. Finite ends may come in either order."""
    forward = f.within(x.poly, low, high, POSITIVE)
    if low is None or high is None or scope.shows(high - low, f.NONNEGATIVE):
        return scope.given(forward)
    return scope.given(f.Either((forward, f.within(x.poly, high, low, POSITIVE))))


def integral(scope: Scope, x: Atom, low: End, high: End, body: Poly) -> Poly:
    """The value of an integral that converges."""
    inner = between(scope, x, low, high)
    if (pieces := _piecewise(scope, x, low, high, body)) is not None:
        return pieces
    result, rest = ZERO, ZERO
    terms = by_dependence(body, x.bit)
    for monomial, outer in terms.items():
        converges = len(terms) == 1 and scope.shows(outer, NONZERO)
        moment = _moment(scope, x, low, high, monomial, converges)
        if moment is None:
            moment = _of_derivative(scope, x, low, high, monomial)
        result += ZERO if moment is None else moment * outer
        rest += single(monomial) * outer if moment is None else ZERO
    parts = by_dependence(apart(inner, rest, x.bit), x.bit)
    smooth = total(single(m) * c for m, c in parts.items() if inner.holds(smoothness(single(m), x)))
    rest = total(single(m) * c for m, c in parts.items()) - smooth
    with suppress(Stuck):
        antiderivative, left = _antiderivative(inner, x, smooth)
        if inner.holds(smoothness(antiderivative, x)):
            result += _change(scope, x, low, high, antiderivative)
            smooth = left
    return result + _substituted(scope, x, low, high, rest + smooth)


def _piecewise(scope: Scope, x: Atom, low: End, high: End, body: Poly) -> Poly | None:
    """Cuts the range where a linear function changes sign."""
    for factor in visible(body):
        line = linear(factor.args[0], x) if factor.kind in ("sign", "delta") else None
        if line and scope.shows(line[0], NONZERO):
            cut = -line[1] * invert(line[0])
            if scope.holds(f.within(cut, low, high, POSITIVE)):
                y = fresh("real")
                return total(
                    integral(scope, y, a, b, at(between(scope, y, a, b), body, x, y.poly))
                    for a, b in ((low, cut), (cut, high))
                )
    return None


def _of_derivative(scope: Scope, x: Atom, low: End, high: End, monomial: Monomial) -> Poly | None:
    """The fundamental theorem, for the derivative of an unknown function of x alone."""
    factor = single(monomial).lone
    if low is None or high is None or not factor or factor.args != (x.poly,):
        return None
    name, mark, _ = factor.label.rpartition(PARTIAL)
    return symbol("ref", [high], name) - symbol("ref", [low], name) if mark else None


def _moment(
    scope: Scope, x: Atom, low: End, high: End, monomial: Monomial, converges: bool
) -> Poly | None:
    """Euler's integrals: x^(a-1) times e^(-bx) from 0 to ∞, or times (1 - x)^(b-1) from 0 to 1."""
    if low != ZERO or high not in (ONE, None):
        return None
    near, far = log(scope, x.poly), log(scope, x.poly - 1)
    logarithm, direction, logs = ZERO, 1, 0
    for factor, exponent in monomial:
        if factor.poly == near and exponent == 1:
            logs = 1
        elif factor is x or factor.kind in ("exp", "radical"):
            logarithm += log(scope, single(((factor, exponent),)))
        elif factor.kind == "group" and factor.args[0] in (x.poly - 1, ONE - x.poly):
            logarithm += far * exponent
            direction *= 1 if factor.args[0].offset > 0 or exponent % 2 == 0 else -1
        else:
            return None
    parts = by_dependence(logarithm, x.bit)
    a = parts.pop(next(iter(near.terms)), ZERO) + 1
    other = parts.pop(next(iter((x.poly if high is None else far).terms)), ZERO)
    b = -other if high is None else other + 1
    if converges and not parts:
        slack = 0 if high is None else logs  # log x vanishes at 1, which makes up for one power
        scope.learn(f.Both((f.Is(a, POSITIVE), f.Is(b + slack, POSITIVE))))
    if parts or not scope.shows(a, POSITIVE) or not scope.shows(b, POSITIVE):
        return None
    if high is None:
        value, shift = gamma(scope, a) * power(scope, b, -a), log(scope, b)
    else:
        value = gamma(scope, a) * gamma(scope, b) * invert(gamma(scope, a + b))
        shift = polygamma(scope, ZERO, a + b)
    return value * direction * (polygamma(scope, ZERO, a) - shift if logs else ONE)


def _antiderivative(scope: Scope, x: Atom, body: Poly) -> tuple[Poly, Poly]:
    """Looks among powers of x times the functions that occur in the body and its derivatives."""
    monomials = by_dependence(body, x.bit)
    degrees = [int(dict(monomial).get(x, 0)) for monomial in monomials] + [0]
    if max(degrees) - min(degrees) > _MAX_DEGREE and any(without(m, x) != ONE for m in monomials):
        raise Stuck
    cores = list(dict.fromkeys([ONE, *[without(monomial, x) for monomial in monomials]]))
    extras = [extra for monomial in monomials for extra in _new_functions(scope, x, monomial)]
    for core in cores:
        for monomial in by_dependence(apart(scope, slope(scope, core, x), x.bit), x.bit):
            if (new := without(monomial, x)) not in cores and len(cores) < _MAX_CORES:
                cores += [new] * all(a.kind != "group" or e > -3 for a, e in monomial)
    powers = [
        x.poly**k if k >= 0 else invert(x.poly) ** -k for k in range(min(degrees), max(degrees) + 2)
    ]
    guesses = dict.fromkeys([*[core * step for core in cores for step in powers], *extras])
    pairs = [(guess, apart(scope, slope(scope, guess, x), x.bit)) for guess in guesses]
    return preimage(scope, body, pairs, x)


def _new_functions(scope: Scope, x: Atom, monomial: Monomial) -> list[Poly]:
    """The logarithms, inverse functions and erf that an antiderivative may need."""
    found = []
    growth = total(a.args[0] * e for a, e in monomial if a.kind == "exp")
    for inner, kind in [(growth, "exp")] + [
        (a.args[0], a.kind) if a.kind in ("group", "radical") else (a.poly, "group")
        for a, e in monomial
        if a.kind == "radical" or (e < 0 and a.kind != "exp")
    ]:
        if kind == "group":
            found += [log(scope, inner), log(scope, inner) * single(monomial) * inner]
        parts = by_dependence(inner, x.bit)
        c, b, a = (parts.pop(((x, k),) if k else (), ZERO) for k in range(3))
        if kind == "radical" and inner in (x.poly + 1, ONE - x.poly):
            found.append(arcsin(scope, x.poly))
        elif parts or not a:
            continue
        elif kind == "exp" and scope.shows(a, NEGATIVE):
            found.append(erf(scope, (x.poly + b * invert(a * 2)) * absolute_power(scope, a, HALF)))
        elif kind == "group" and scope.shows(gap := a * c * 4 - b * b, POSITIVE):
            found.append(arctan(scope, (a * x.poly * 2 + b) * absolute_power(scope, gap, -HALF)))
    return found


def _change(scope: Scope, x: Atom, low: End, high: End, antiderivative: Poly) -> Poly:
    def value(end: End, side: int) -> Poly:
        with suppress(Stuck):
            needs = smoothness(antiderivative, x)
            if end is not None and scope.holds(f.map_polys(needs, lambda p: at(scope, p, x, end))):
                return at(scope, antiderivative, x, end)
        if low is not None and high is not None and not scope.shows(high - low, POSITIVE):
            raise Stuck
        return approach(scope, antiderivative, x, end, side)

    return value(high, -1) - value(low, 1)


def _substituted(scope: Scope, x: Atom, low: End, high: End, body: Poly) -> Poly:
    """Makes the one argument of the unknown functions the variable."""
    args = {arg for a in visible(body) if a.label for arg in a.args if arg.has(x)}
    line = linear(next(iter(args)), x) if len(args) == 1 else None
    if line and line != (ONE, ZERO) and scope.signs(line[0]) in (POSITIVE, NEGATIVE):
        (scale, shift), y = line, fresh("real")
        ends = [None if end is None else end * scale + shift for end in (low, high)]
        direction = 1 if scope.signs(scale) == POSITIVE else -1
        low, high = ends[::direction]
        body = at(scope, body, x, (y.poly - shift) * invert(scale)) * invert(scale) * direction
        x = y
    return _opaque(scope, x, high, body) - (ZERO if low is None else _opaque(scope, x, low, body))


def _opaque(scope: Scope, x: Atom, end: End, body: Poly) -> Poly:
    ends = [] if end is None else [end]
    parts = by_dependence(body, x.bit).items()
    return total(bind(scope, "integral", [x], single(m), *ends).poly * outer for m, outer in parts)


@builds(BINDERS, "integral")
def _rebuild(change: Substitution[Scope], binder: Atom) -> Poly:
    (x,), body = unbind(change.scope, binder)
    end = change(binder.args[1]) if binder.args[1:] else None
    return _opaque(change.scope, x, end, change(body))
