"""The series whose terms are over every second number, or over its factorial."""

from fractions import Fraction
from math import factorial, isqrt

from chalkproof.prove.functions.elementary import exp
from chalkproof.prove.functions.special import gamma
from chalkproof.prove.functions.trigonometry import arctan, cos, sin
from chalkproof.prove.indexed.closed_forms import Progression
from chalkproof.prove.normal_form.formula import NONZERO, within
from chalkproof.prove.normal_form.poly import HALF, ONE, Atom, Poly, constant, single, total
from chalkproof.prove.normal_form.ranges import pi
from chalkproof.prove.normal_form.rational import cancel, invert
from chalkproof.prove.normal_form.rebuild import at
from chalkproof.prove.normal_form.scope import Scope

ZETA = {2: Fraction(1, 6), 4: Fraction(1, 90), 6: Fraction(1, 945)}  # times that power of π
# For a ratio of ±1 and a power p: the sum of (±1)ᵏ/(2k + 1)ᵖ, over πᵖ.
_OVER_ODD = {(1, p): share * (1 - Fraction(1, 2**p)) for p, share in ZETA.items()}
_OVER_ODD |= {(-1, 1): Fraction(1, 4), (-1, 3): Fraction(1, 32)}
_FIRSTS = range(6)  # of the numbers below the line


def by_twos(
    scope: Scope, index: Atom, low: Poly, term: Progression, outer: Poly, converges: bool
) -> Poly | None:
    """`outer` times the sum from `low`, for the series of sin, cos, sinh, cosh and arctan."""
    if low.value is None or not term.rest:
        return None
    rest = single(term.rest) * index.poly**term.degree
    lead = outer * at(scope, term.geometric, index, low)
    tail = scope.given(within(index.poly, low, None))
    for first in _FIRSTS:
        number = (index.poly - low) * 2 + first
        if (scale := cancel(rest * gamma(tail, number + 1))).value is not None:
            return _in_a_root(scope, term.ratio, first, lead * scale, with_factorials=True)
        for power in range(1, max(ZETA) + 1) if first % 2 else ():
            if (scale := cancel(rest * number**power)).value is None:
                continue
            if (found := _over_odd_numbers(term.ratio, first, power)) is not None:
                return found * lead * scale
            if power == 1 and converges:
                return _in_a_root(scope, term.ratio, first, lead * scale, with_factorials=False)
    return None


def _over_odd_numbers(ratio: Poly, first: int, power: int) -> Poly | None:
    sign, skipped = int(ratio.offset), first // 2
    if ratio != constant(sign) or (sign, power) not in _OVER_ODD:
        return None
    head = sum(Fraction(sign**k, (2 * k + 1) ** power) for k in range(skipped))
    return (pi() ** power * _OVER_ODD[sign, power] - head) * Fraction(sign) ** skipped


def _in_a_root(
    scope: Scope, ratio: Poly, first: int, lead: Poly, with_factorials: bool
) -> Poly | None:
    """Where the ratio is ±y², it is a series in y without its first terms."""
    if (found := _root(ratio)) is None:
        return None
    (sign, y), skipped, odd = found, first // 2, first % 2
    share = lead * invert(y) ** first
    divides = any(power < 0 for monomial in share.terms for _, power in monomial)
    if (divides and not scope.shows(y, NONZERO)) or (sign > 0 and not with_factorials):
        return None
    if not with_factorials:
        whole = arctan(scope, y)
    elif sign < 0:
        whole = (sin if odd else cos)(scope, y)
    else:
        whole = (exp(scope, y) + exp(scope, -y) * (-1) ** odd) * HALF
    numbers = enumerate(range(odd, first, 2))
    head = total(
        y**n * Fraction(sign**k, factorial(n) if with_factorials else n) for k, n in numbers
    )
    return (whole - head) * share * Fraction(sign) ** skipped


def _root(ratio: Poly) -> tuple[int, Poly] | None:
    if len(ratio.terms) != 1:
        return None
    [(monomial, coefficient)] = ratio.terms.items()
    size = abs(Fraction(coefficient))
    root = Fraction(isqrt(size.numerator), isqrt(size.denominator))
    if root**2 != size or any(power % 2 or power < 0 for _, power in monomial):
        return None
    y = ONE * root
    for factor, power in monomial:
        y *= factor.poly ** int(power // 2)
    return 1 if coefficient > 0 else -1, y
