"""Products and maxima over an index, in normal form."""

from chalkproof.prove.functions.elementary import everywhere, exp, log, power
from chalkproof.prove.functions.special import gamma
from chalkproof.prove.indexed.sums import standard_index, summation
from chalkproof.prove.normal_form import formula as f
from chalkproof.prove.normal_form.formula import NONNEGATIVE, NONZERO, POSITIVE, Is
from chalkproof.prove.normal_form.poly import (
    ONE,
    ZERO,
    Atom,
    Poly,
    by_dependence,
    constant,
    fresh,
    linear,
    product,
)
from chalkproof.prove.normal_form.rational import cancel, factors, invert, raised, whole_power
from chalkproof.prove.normal_form.rebuild import at, bind
from chalkproof.prove.normal_form.scope import Scope

_MAX_PEELED = 3


def indexed_product(scope: Scope, index: Atom, low: Poly, high: Poly, body: Poly) -> Poly:
    """The product, where high ≥ low - 1."""
    inner = scope.given(f.within(index.poly, low, high))
    count = high - low + 1
    number, parts = factors(body)
    result = power(scope, constant(number), count)
    powers = dict(parts)
    for sign, times in parts:
        # An odd power times its base's sign is a power of the absolute value.
        if times == 1 and sign.lone and sign.lone.kind == "sign" and sign.has(index):
            base = sign.lone.args[0]
            if powers.get(base, 0) % 2 == 1 and inner.shows(base, NONZERO):
                logs = log(inner, base) * powers.pop(base)
                result *= exp(scope, summation(scope, index, low, high, logs))
                del powers[sign]
    for part, exponent in powers.items():
        line = linear(part, index)
        if not part.has(index):
            result *= power(scope, everywhere(scope, raised(part, exponent)), count)
        elif line and line[0] == ONE and scope.shows(low + line[1], POSITIVE):
            rising = gamma(scope, high + line[1] + 1) * invert(gamma(scope, low + line[1]))
            result *= whole_power(rising, int(exponent))
        elif inner.shows(piece := raised(part, exponent), POSITIVE):
            result *= exp(scope, summation(scope, index, low, high, log(inner, piece)))
        elif inner.shows(-piece, POSITIVE):
            logs = summation(scope, index, low, high, log(inner, piece))
            result *= exp(scope, logs) * power(scope, -ONE, count)
        elif exponent % 1:
            result *= _peeled(scope, index, low, high, piece)
        else:
            result *= whole_power(_peeled(scope, index, low, high, part), int(exponent))
    return result


def _peeled(scope: Scope, index: Atom, low: Poly, high: Poly, body: Poly) -> Poly:
    """Takes off the factors below 1 and all the last ones that are known to be there."""
    (monomial, *others), new = body.terms, fresh()
    if not others and (standard := standard_index(index, monomial)) and standard[0] == 1:
        low, high = low + standard[1], high + standard[1]
        inner = scope.given(f.within(new.poly, low, high))
        index, body = new, at(inner, body, index, new.poly - standard[1])
    taken: list[Poly] = []
    while len(taken) < _MAX_PEELED and scope.evident(Is(high - low, NONNEGATIVE)):
        if low.value is not None and low.value < 1:
            point, low = low, low + 1
        else:
            point, high = high, high - 1
        taken.append(at(scope, body, index, point))
    if (high - low + 1).value != 0:
        taken.append(bind(scope, "product", [index], body, low, high).poly)
    return product(taken)


def maximum(scope: Scope, index: Atom, low: Poly, high: Poly, body: Poly) -> Poly:
    """The largest value, over a range that is not empty."""
    steady = by_dependence(body, index.bit).get((), ZERO)
    if steady == body:
        return body
    return steady + bind(scope, "max", [index], cancel(body - steady), low, high).poly
