"""Trigonometric functions, Γ and its relatives in normal form, and the table of built-ins."""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from math import ceil, factorial, lcm

from chalkproof.prove import formula as f
from chalkproof.prove.elementary import (
    absolute,
    absolute_power,
    delta,
    exp,
    log,
    odd_function,
    power,
    round_down,
    sign,
)
from chalkproof.prove.formula import NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE
from chalkproof.prove.partial import apart, poly_fingerprint
from chalkproof.prove.poly import HALF, ONE, ZERO, Poly, atom, constant, product, single
from chalkproof.prove.ranges import pi
from chalkproof.prove.rational import cancel, invert, is_zero
from chalkproof.prove.rebuild import FUNCTIONS, builds
from chalkproof.prove.scope import Scope
from chalkproof.prove.work import spend, table

_MAX_MULTIPLE, _MAX_SHIFT, _MAX_FACTORIAL = 12, 12, 3000
_HALF_TURNS = (0, 1, -1, 2, -2)


def sqrt(scope: Scope, poly: Poly) -> Poly:
    return absolute_power(scope, poly, HALF)


def _sine_of_twelfths(scope: Scope, count: int) -> Poly:
    """sin(count · π/12)."""
    count %= 24
    if count > 6:
        return (
            -_sine_of_twelfths(scope, count - 12)
            if count > 12
            else _sine_of_twelfths(scope, 12 - count)
        )
    two, three, six = (sqrt(scope, constant(n)) for n in (2, 3, 6))
    doubled = (ZERO, (six - two) * HALF, ONE, two, three, (six + two) * HALF, constant(2))
    return doubled[count] * HALF


def _turn(scope: Scope, angle: Poly) -> tuple[Poly, Poly]:
    """The cosine and the sine, by the addition formulas."""
    cosine, sine = ONE, ZERO
    for monomial, coefficient in apart(scope, angle).terms.items():
        (c, s), count = _simple_turn(scope, single(monomial), Fraction(coefficient))
        s = s if count > 0 else -s
        for _ in range(abs(count)):
            cosine, sine = cosine * c - sine * s, sine * c + cosine * s
    return cosine, sine


def _simple_turn(scope: Scope, unit: Poly, multiple: Fraction) -> tuple[tuple[Poly, Poly], int]:
    """The cosine and sine of an angle, and how many of it make `multiple` units."""
    if unit == pi() and (multiple * 12).denominator == 1:
        count = int(multiple * 12)
        return (_sine_of_twelfths(scope, count + 6), _sine_of_twelfths(scope, count)), 1
    if pi().atoms()[0] in unit.atoms() and (turns := unit * invert(pi()) * multiple).is_integer:
        return (power(scope, -ONE, turns), ZERO), 1
    factor = unit.lone
    if factor and factor.kind in ("arcsin", "arctan") and multiple in range(-4, 5):
        x = factor.args[0]
        if factor.kind == "arcsin":
            return (sqrt(scope, ONE - x * x), x), int(multiple)
        cosine = absolute_power(scope, x * x + 1, -HALF)
        return (cosine, x * cosine), int(multiple)
    # The finest fraction of this unit seen so far, so that x and x/2 meet on a second reading.
    finest: dict[int, int] = table("angles")
    key = poly_fingerprint(unit, {}, {})
    parts = lcm(finest.get(key, 1), multiple.denominator)
    if abs(multiple * parts) > _MAX_MULTIPLE or not unit.mask:
        angle, count = unit * abs(multiple), 1 if multiple > 0 else -1
    else:
        finest[key] = parts
        angle, count = unit * Fraction(1, parts), int(multiple * parts)
    return (atom("cos", angle).poly, atom("sin", angle).poly), count


@builds(FUNCTIONS, "cos")
def cos(scope: Scope, angle: Poly) -> Poly:
    return _turn(scope, angle)[0]


@builds(FUNCTIONS, "sin")
def sin(scope: Scope, angle: Poly) -> Poly:
    return _turn(scope, angle)[1]


@builds(FUNCTIONS, "arcsin")
def arcsin(scope: Scope, poly: Poly) -> Poly:
    for count in () if poly.mask and poly.atoms()[0].kind != "radical" else range(-6, 7):
        if poly == _sine_of_twelfths(scope, count):
            return pi() * Fraction(count, 12)
    for side in (1, -1):
        if (factor := (poly * side).lone) and factor.kind in ("sin", "cos"):
            angle = factor.args[0] + pi() * HALF * int(factor.kind == "cos")
            for turns in _HALF_TURNS:
                if scope.holds(f.within((angle - pi() * turns) * 2, -pi(), pi())):
                    return (angle - pi() * turns) * (-side if turns % 2 else side)
    return odd_function("arcsin", poly)


@builds(FUNCTIONS, "arctan")
def arctan(scope: Scope, poly: Poly) -> Poly:
    for count in () if poly.mask and poly.atoms()[0].kind != "radical" else range(-5, 6):
        if is_zero(poly * _sine_of_twelfths(scope, count + 6) - _sine_of_twelfths(scope, count)):
            return pi() * Fraction(count, 12)
    if len(poly.terms) == 1 and poly.mask and all(e < 0 for m in poly.terms for _, e in m):
        return pi() * HALF * sign(scope, poly) - odd_function("arctan", invert(poly))
    return odd_function("arctan", poly)


@builds(FUNCTIONS, "erf")
def erf(scope: Scope, poly: Poly) -> Poly:
    return odd_function("erf", poly)


@builds(FUNCTIONS, "gamma")
def gamma(scope: Scope, poly: Poly) -> Poly:
    """Moves the argument's constant part into (0, 1] by Γ(x + 1) = xΓ(x)."""
    poly = cancel(poly)
    steps = ceil(poly.offset) - 1
    if not poly.mask and poly.is_integer and 0 <= steps <= _MAX_FACTORIAL:
        spend(steps)
        return constant(factorial(steps))
    if poly.value == HALF:
        return sqrt(scope, pi())
    if -_MAX_SHIFT <= steps < 0:
        return invert(poly) * gamma(scope, poly + 1)
    if 0 < steps <= _MAX_SHIFT and scope.shows(poly - 1, NONZERO):
        return (poly - 1) * gamma(scope, poly - 1)
    return atom("gamma", poly).poly


@builds(FUNCTIONS, "polygamma")
def polygamma(scope: Scope, order: Poly, poly: Poly) -> Poly:
    """The derivative of log Γ of order `order` + 1."""
    count = int(order.offset)
    if 1 <= poly.offset <= _MAX_SHIFT and scope.shows(poly - 1, NONZERO):
        step = invert(poly - 1) ** (count + 1) * (factorial(count) * (-1 if count % 2 else 1))
        return polygamma(scope, order, poly - 1) + step
    return atom("polygamma", order, cancel(poly)).poly


@builds(FUNCTIONS, "binomial")
def binomial(scope: Scope, n: Poly, k: Poly) -> Poly:
    """By Pascal's rule, down to a top of the form m - 1."""
    if scope.signs(k) == NEGATIVE:
        return ZERO
    if k.mask and n.is_integer and scope.evident(f.Is(n, NONNEGATIVE)):
        if scope.signs(n - k) == NEGATIVE:
            return ZERO
        k = k if (n - k).mask else n - k
    if k.value is not None and k.value <= (_MAX_SHIFT if n.mask else _MAX_FACTORIAL):
        count = int(k.value)
        return product(n - step for step in range(count)) * Fraction(1, factorial(count))
    if n.mask and 0 <= n.offset <= 3:
        return binomial(scope, n - 1, k) + binomial(scope, n - 1, k - 1)
    return atom("binomial", n, k).poly


def binomial_by_factorials(scope: Scope, n: Poly, k: Poly) -> Poly:
    if k.mask and scope.shows(k, NONNEGATIVE) and scope.shows(n - k + 1, POSITIVE):
        return gamma(scope, n + 1) * invert(gamma(scope, k + 1)) * invert(gamma(scope, n - k + 1))
    return binomial(scope, n, k)


@builds(FUNCTIONS, "root")
def root(scope: Scope, poly: Poly, degree: Poly) -> Poly:
    if degree.value and degree.value % 2 == 1:
        size = absolute_power(scope, poly, 1 / Fraction(degree.value))
        return size if scope.shows(poly, NONNEGATIVE) else size * sign(scope, poly)
    if degree.value is not None or scope.shows(poly, NONNEGATIVE):
        return power(scope, poly, invert(degree))
    return atom("root", poly, degree).poly


def _larger(scope: Scope, a: Poly, b: Poly) -> Poly:
    return (a + b + absolute(scope, a - b)) * HALF


def _sinh(scope: Scope, x: Poly) -> Poly:
    return (exp(scope, x) - exp(scope, -x)) * HALF


def _cosh(scope: Scope, x: Poly) -> Poly:
    return (exp(scope, x) + exp(scope, -x)) * HALF


# The built-in functions that act on each entry: (scope, *arguments) to a normal form.
ENTRYWISE: dict[str, Callable[..., Poly]] = {
    "exp": exp,
    "log": log,
    "sqrt": sqrt,
    "root": root,
    "abs": absolute,
    "sign": sign,
    "floor": round_down,
    "ceil": lambda s, x: -round_down(s, -x),
    "sigmoid": lambda s, x: invert(exp(s, -x) + 1),
    "sin": sin,
    "cos": cos,
    "tan": lambda s, x: sin(s, x) * invert(cos(s, x)),
    "cot": lambda s, x: cos(s, x) * invert(sin(s, x)),
    "sec": lambda s, x: invert(cos(s, x)),
    "csc": lambda s, x: invert(sin(s, x)),
    "arcsin": arcsin,
    "arccos": lambda s, x: pi() * HALF - arcsin(s, x),
    "arctan": arctan,
    "sinh": _sinh,
    "cosh": _cosh,
    "tanh": lambda s, x: _sinh(s, x) * invert(_cosh(s, x)),
    "coth": lambda s, x: _cosh(s, x) * invert(_sinh(s, x)),
    "sech": lambda s, x: invert(_cosh(s, x)),
    "arsinh": lambda s, x: log(s, x + sqrt(s, x * x + 1)),
    "arcosh": lambda s, x: log(s, x + sqrt(s, x * x - 1)),
    "artanh": lambda s, x: (log(s, x + 1) - log(s, ONE - x)) * HALF,
    "erf": erf,
    "gamma": gamma,
    "polygamma": polygamma,  # Only in derivatives.
    "factorial": lambda s, n: gamma(s, n + 1),
    "binomial": binomial,
    "max": lambda s, *xs: reduce(lambda a, b: _larger(s, a, b), xs),
    "min": lambda s, *xs: reduce(lambda a, b: -_larger(s, -a, -b), xs),
    "delta": lambda s, i, j: delta(s, i - j),
    "hadamard": lambda s, a, b: a * b,
}
