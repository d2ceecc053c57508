"""Statements about the signs of polynomials. A set of signs is a mask of three bits."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from chalkproof.prove.normal_form.poly import Atom, Poly, Rational

NEGATIVE, NULL, POSITIVE = 1, 2, 4
NONPOSITIVE, NONZERO, NONNEGATIVE, ANY = 3, 5, 6, 7
SIGNS = (NEGATIVE, NULL, POSITIVE)
RELATIONS = {
    "<": NEGATIVE,
    "=": NULL,
    ">": POSITIVE,
    "<=": NONPOSITIVE,
    "!=": NONZERO,
    ">=": NONNEGATIVE,
}


def sign_of(value: Rational) -> int:
    return POSITIVE if value > 0 else NEGATIVE if value else NULL


def flipped(signs: int) -> int:
    return signs & NULL | (signs & NEGATIVE) << 2 | (signs & POSITIVE) >> 2


def times(left: int, right: int) -> int:
    return (
        (right if left & POSITIVE else 0)
        | (flipped(right) if left & NEGATIVE else 0)
        | (left & NULL)
    )


def plus(left: int, right: int) -> int:
    either = (left | right) & NONZERO
    return ANY if either == NONZERO else either | (left & right & NULL)


def to_the(signs: int, exponent: Rational) -> int:
    return signs if exponent % 2 == 1 else signs & NULL | (POSITIVE if signs & NONZERO else 0)


@dataclass(frozen=True)
class Is:
    poly: Poly
    signs: int


@dataclass(frozen=True)
class Both:
    parts: tuple["Formula", ...]


@dataclass(frozen=True)
class Either:
    parts: tuple["Formula", ...]


Formula: TypeAlias = Is | Both | Either
TRUE, FALSE = Both(()), Either(())


@dataclass(frozen=True, eq=False)  # a key of tables, and slow to hash by its parts
class Universal:
    """`body` for all values of the variables that meet `guard`."""

    variables: tuple[Atom, ...]
    guard: Formula
    body: Formula


def negation(formula: Formula) -> Formula:
    if isinstance(formula, Is):
        return Is(formula.poly, ANY ^ formula.signs)
    opposite = Either if isinstance(formula, Both) else Both
    return opposite(tuple(map(negation, formula.parts)))


def implies(premise: Formula, conclusion: Formula) -> Formula:
    return Either((negation(premise), conclusion))


def within(index: Poly, low: Poly | None, high: Poly | None, signs: int = NONNEGATIVE) -> Both:
    """A missing bound is infinite."""
    gaps = ([] if low is None else [index - low]) + ([] if high is None else [high - index])
    return Both(tuple([Is(gap, signs) for gap in gaps]))


def leaves(formula: Formula) -> Iterator[Is]:
    if isinstance(formula, Is):
        yield formula
    else:
        for part in formula.parts:
            yield from leaves(part)


def mask_of(formula: Formula) -> int:
    mask = 0
    for leaf in leaves(formula):
        mask |= leaf.poly.mask
    return mask


def map_polys(formula: Formula, change: Callable[[Poly], Poly]) -> Formula:
    if isinstance(formula, Is):
        return Is(change(formula.poly), formula.signs)
    return type(formula)(tuple([map_polys(part, change) for part in formula.parts]))
