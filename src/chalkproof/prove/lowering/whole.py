"""The limits of a sum or a product as integers: its index runs over the integers between them."""

from itertools import product
from math import prod

from chalkproof.prove.functions.elementary import round_down
from chalkproof.prove.lowering.state import Lowering
from chalkproof.prove.normal_form.formula import NONNEGATIVE
from chalkproof.prove.normal_form.poly import Poly
from chalkproof.prove.work import spend
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar

_KEEP_INTEGERS = ("abs", "max", "min", "binomial")


def rounded_limit(lower: Lowering, term: t.Term, direction: int) -> Poly:
    """The last integer up to an upper limit (`direction` 1), or the first from a lower one (-1)."""
    value = lower(term)
    if value.is_integer or _is_whole(lower, term) or _takes_whole_values(value):
        return value
    return lower.scope.current(round_down(lower.scope, value * direction)) * direction


def _is_whole(lower: Lowering, term: t.Term) -> bool:
    match term:
        case t.Call("factorial"):
            return True
        case t.Call(function, parts) if function in _KEEP_INTEGERS:
            return all(_is_whole(lower, part) for part in parts)
        case t.Add(parts) | t.Mul(parts) if all(map(is_scalar, parts)):
            return all(_is_whole(lower, part) for part in parts)
        case t.Neg(inner):
            return _is_whole(lower, inner)
        case t.Pow(base, exponent) if _is_whole(lower, base) and _is_whole(lower, exponent):
            return lower.scope.shows(lower(exponent), NONNEGATIVE)
    return _takes_whole_values(lower(term))


def _takes_whole_values(poly: Poly) -> bool:
    """A polynomial such as n(n + 1)/2 is always whole if it is from 0 up to each degree."""
    powers = [pair for monomial in poly.terms for pair in monomial]
    if any(factor.domain == "real" or exponent < 0 for factor, exponent in powers):
        return False
    degrees = {a: max(int(e) for factor, e in powers if factor is a) for a in poly.atoms()}
    spend(len(powers) * prod(degree + 1 for degree in degrees.values()))
    for values in product(*[range(degree + 1) for degree in degrees.values()]):
        point = dict(zip(degrees, values, strict=True))
        if sum(c * prod(point[a] ** int(e) for a, e in m) for m, c in poly.terms.items()) % 1:
            return False
    return True
