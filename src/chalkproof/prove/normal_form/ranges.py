"""The values that each kind of atom can take."""

from chalkproof.prove.normal_form import formula as f
from chalkproof.prove.normal_form.formula import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Is,
)
from chalkproof.prove.normal_form.knowledge import Knowledge
from chalkproof.prove.normal_form.poly import HALF, ONE, Atom, Monomial, Poly, atom
from chalkproof.prove.normal_form.rebuild import unbind
from chalkproof.prove.work import remembered


def pi() -> Poly:
    return atom("pi").poly


def atom_signs(scope: Knowledge, factor: Atom) -> int:
    args = factor.args
    match factor.kind:
        case "exp" | "pi":
            return POSITIVE
        case "group" | "sign" | "reciprocal" | "arctan" | "erf":
            return scope.signs(args[0])
        case "radical":
            return f.to_the(scope.signs(args[0]), 2)
        case "delta":
            return NONNEGATIVE
        case "parity":
            return NONZERO
        case "log" if scope.signs(args[0]) == POSITIVE:
            return scope.signs(args[0] - 1)
        case "gamma":
            return POSITIVE if scope.signs(args[0]) == POSITIVE else ANY
        case "power" if not scope.signs(args[0]) & NEGATIVE:
            return NONNEGATIVE
        case "sum":
            return _sum_signs(scope, factor)
    return POSITIVE if factor.domain == "size" else ANY


def _sum_signs(scope: Knowledge, factor: Atom) -> int:
    sizes = [scope.signs(size) for size in factor.args[1:]]
    if any(signs & NEGATIVE for signs in sizes):
        return ANY
    body, ranges = opened(scope, factor)
    signs = scope.given(*ranges).signs(body) if _may_have_a_sign(scope, body) else ANY
    return f.plus(signs, signs) | (NULL if any(size & NULL for size in sizes) else 0)


def _may_have_a_sign(scope: Knowledge, body: Poly) -> bool:
    """Saves the work for a sum such as wᵀx."""
    described = 0
    for universal in scope.universals:
        described |= f.mask_of(universal.body)
    return all(
        factor.kind != "ref" or exponent != 1 or factor.mask & described
        for monomial in body.terms
        for factor, exponent in monomial
    )


def opened(scope: Knowledge, factor: Atom) -> tuple[Poly, list[f.Formula]]:
    """The body of a sum and the ranges of its indices, which are the same ones each time."""
    variables, body = _opened((scope.blank, factor))
    pairs = zip(variables, factor.args[1:], strict=True)
    return body, [f.within(variable.poly, ONE, size) for variable, size in pairs]


@remembered
def _opened(key: tuple[Knowledge, Atom]) -> tuple[list[Atom], Poly]:
    return unbind(*key)


@remembered
def intrinsic_bounds(monomial: Monomial) -> tuple[Is, ...]:
    """Linear bounds on a lone atom that need no assumption."""
    if len(monomial) != 1 or monomial[0][1] != 1:
        return ()
    factor = monomial[0][0]
    value = factor.poly
    match factor.kind:
        case "sin" | "cos" | "sign" | "delta" | "parity":
            return Is(value + 1, NONNEGATIVE), Is(ONE - value, NONNEGATIVE)
        case "erf":
            return Is(value + 1, POSITIVE), Is(ONE - value, POSITIVE)
        case "arctan":
            return Is(value + pi() * HALF, POSITIVE), Is(pi() * HALF - value, POSITIVE)
        case "arcsin":
            return Is(value + pi() * HALF, NONNEGATIVE), Is(pi() * HALF - value, NONNEGATIVE)
        case "floor":
            gap = factor.args[0] - value
            return Is(gap, NONNEGATIVE), Is(ONE - gap, POSITIVE)
    return (Is(value - 1, NONNEGATIVE),) if factor.domain == "size" else ()
