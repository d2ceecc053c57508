"""Partial fractions, which let a sum or an exponential be taken term by term in one way only."""

from zlib import crc32

from chalkproof.prove.normal_form.formula import NONZERO, Is
from chalkproof.prove.normal_form.poly import (
    Atom,
    Monomial,
    Poly,
    Rational,
    from_powers,
    single,
    total,
    without,
)
from chalkproof.prove.normal_form.rational import cancel, invert
from chalkproof.prove.normal_form.scope import Scope
from chalkproof.prove.work import spend, table

_MAX_ROUNDS = 24


def fingerprint(factor: Atom, colours: dict[Atom, int], known: dict[Atom, int]) -> int:
    """A number that does not change when dummy variables of one colour are renamed."""
    if factor not in known:
        spend(2)
        if factor.kind in ("dummy", "bound"):
            known[factor] = colours.get(factor, 0)
        else:
            args = [poly_fingerprint(arg, colours, known) for arg in factor.args]
            if factor.kind.startswith("symmetric"):
                args[-2:] = sorted(args[-2:])
            known[factor] = hash((crc32(f"{factor.kind} {factor.label}".encode()), *args))
    return known[factor]


def poly_fingerprint(poly: Poly, colours: dict[Atom, int], known: dict[Atom, int]) -> int:
    return sum(
        hash((abs(c), *sorted([hash((fingerprint(a, colours, known), 3 * e)) for a, e in m])))
        for m, c in poly.terms.items()
    )


def apart(scope: Scope, poly: Poly, mask: int = -1) -> Poly:
    """Splits the fractions whose denominators involve `mask`."""
    if not any(factor.kind == "group" and factor.mask & mask for factor in poly.atoms()):
        return poly
    poly = cancel(poly)
    for _ in range(_MAX_ROUNDS):
        split = total(_split(scope, m, mask) * c for m, c in poly.terms.items())
        if split == poly:
            break
        poly = split
    return poly


def _by_degree(group: Atom, mask: int) -> tuple[Atom, dict[Rational, Poly]]:
    """The atom in which a denominator is read as a polynomial, and its coefficients."""
    inner = group.args[0]
    known: dict[Atom, int] = table("fingerprints")
    main = min((a for a in inner.atoms() if a.mask & mask), key=lambda a: fingerprint(a, {}, known))
    parts: dict[Rational, list[Poly]] = {}
    for monomial, coefficient in inner.terms.items():
        degree = dict(monomial).get(main, 0)
        parts.setdefault(degree, []).append(without(monomial, main) * coefficient)
    return main, {degree: total(terms) for degree, terms in parts.items()}


def _split(scope: Scope, monomial: Monomial, mask: int) -> Poly:
    """One step: multiplies by 1, written so that a degree falls or a denominator goes."""
    powers = dict(monomial)
    whole = single(monomial)
    lines: dict[Atom, tuple[Atom, Poly, Poly]] = {}
    for group in powers:
        if group.kind != "group" or not group.mask & mask:
            continue
        main, parts = _by_degree(group, mask)
        top, degree = max(parts), powers.get(main, 0)
        cleared = from_powers({**powers, group: powers[group] + 1})
        pivot = top if degree >= top else 0 if degree < 0 else None
        if pivot is not None and main.kind not in ("radical", "sign", "delta", "parity", "cos"):
            piece = parts[pivot] * from_powers({main: pivot})
            if len(piece.terms) == 1 and _divides(scope, piece, powers):
                return (cleared - whole * (group.args[0] - piece)) * invert(piece)
        if top == 1 and len(parts) == 2:
            if main in lines:
                other, slope, intercept = lines[main]
                resultant = slope * parts[0] - parts[1] * intercept
                if not resultant.mask & mask and scope.evident(Is(resultant, NONZERO)):
                    other_cleared = from_powers({**powers, other: powers[other] + 1})
                    return (cleared * slope - other_cleared * parts[1]) * invert(resultant)
            lines[main] = group, parts[1], parts[0]
    return whole


def _divides(scope: Scope, piece: Poly, powers: dict[Atom, Rational]) -> bool:
    return all(
        factor.kind not in ("radical", "sign", "delta", "parity", "cos", "reciprocal")
        and (
            powers.get(factor, 0) >= exponent
            or powers.get(factor, 0) < 0
            or scope.evident(Is(factor.poly, NONZERO))
        )
        for monomial in piece.terms
        for factor, exponent in monomial
    )
