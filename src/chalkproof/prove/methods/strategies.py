"""Proving a claim through other claims."""

from contextlib import suppress
from dataclasses import replace
from itertools import combinations, islice, product
from math import lcm

from chalkproof.prove import names
from chalkproof.prove.lowering.hypotheses import conjuncts, entailed
from chalkproof.prove.lowering.state import Tactics
from chalkproof.prove.methods.search import search, setting
from chalkproof.prove.term_rules.build import compare, mul
from chalkproof.prove.term_rules.defined import conditions
from chalkproof.prove.work import Stuck
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.traverse import free_names, free_symbols, fresh, substitute, walk
from chalkproof.terms.tree import Ref, Term, is_infinite

_MAX_MULTIPLIERS, _MAX_PAIRS, _MAX_MODULUS = 8, 3, 6
_TAME_FUNCTIONS = ("exp", "log", "sqrt", "abs", "sin", "cos", "factorial", "binomial")


def by_multiplying(claim: Claim) -> str | None:
    """Multiplies a matrix equation, on either side, by matrices that it inverts."""
    if claim.relation != "=" or is_scalar(claim.left):
        return None
    needs = [*conditions(claim.left), *conditions(claim.right)]
    inverted = [
        need.left.args[0]
        for need in dict.fromkeys(needs)
        if isinstance(need, t.Compare) and need.relation == "!=" and need.right == t.ZERO
        if isinstance(need.left, t.Call) and need.left.function == "det"
    ]
    lefts, rights = (
        [t.ONE, *[matrix for matrix in reversed(inverted) if shape_of(matrix)[0] == size]]
        for size in shape_of(claim.left)
    )
    for before, after in islice(product(lefts, rights), 1, _MAX_MULTIPLIERS + 1):
        left, right = (mul(before, side, after) for side in (claim.left, claim.right))
        if search(replace(claim, left=left, right=right)):
            return names.MATRICES
    return None


def by_cauchy_schwarz(claim: Claim) -> str | None:
    """Bounds the inner product of each pair of vectors whose norms occur."""
    free = free_names(claim.left) | free_names(claim.right)
    parts = [part for side in (claim.left, claim.right) for part in walk(side)]
    normed = [
        p.args[0] for p in dict.fromkeys(parts) if isinstance(p, t.Call) and p.function == "norm"
    ]
    vectors = [v for v in normed if free_names(v) <= free and _is_total(v)]
    for a, b in islice(combinations(vectors, 2), _MAX_PAIRS if claim.relation != "=" else 0):
        if shape_of(a) == shape_of(b) and shape_of(a)[1] == t.ONE:
            inner = t.call("abs", t.Mul((t.call("transpose", a), b)))
            bound = compare(inner, "<=", t.Mul((t.call("norm", a), t.call("norm", b))))
            if search(replace(claim, assumptions=(*claim.assumptions, bound))):
                return names.CAUCHY_SCHWARZ
    return None


def _is_total(term: Term) -> bool:
    return all(isinstance(part, Ref | t.Num | t.Add | t.Neg | t.Mul) for part in walk(term))


def by_remainders(claim: Claim) -> str | None:
    """Takes each remainder in turn, of an integer that is divided and then rounded."""
    parts = [part for side in (claim.left, claim.right) for part in walk(side)]
    rounded = [p for p in parts if isinstance(p, t.Call) and p.function in ("floor", "ceil")]
    below = [t.rational(q.denominator) for p in rounded for q in walk(p) if isinstance(q, t.Div)]
    modulus = lcm(*[value.numerator for value in below if value])
    parts += [part for assumption in claim.assumptions for part in walk(assumption)]
    shaped = [size for p in parts if isinstance(p, Ref | t.Tabulate) for size in p.shape]
    shaped += [p.size for p in parts if isinstance(p, t.Identity)]
    free = (free_names(claim.left) | free_names(claim.right)) - set(free_symbols(*shaped))
    whole = [n for n in free_symbols(*rounded).values() if n.domain != "real" and not n.args]
    if len(whole) != 1 or (n := whole[0]).name not in free or not 1 < modulus <= _MAX_MODULUS:
        return None
    quotient = fresh(
        Ref("quotient", domain="integer"), {p.name for p in parts if isinstance(p, Ref)}
    )
    stated = (*claim.assumptions, *[compare(n, ">")] * (n.domain == "size"))
    for remainder in range(modulus):
        value = {n.name: t.Add((t.Mul((t.number(modulus), quotient)), t.number(remainder)))}
        left, right = substitute(claim.left, value), substitute(claim.right, value)
        assumptions = tuple([substitute(condition, value) for condition in stated])
        if not search(Claim(left, claim.relation, right, assumptions)):
            return None
    return names.CASES


def by_induction(claim: Claim) -> str | None:
    """On an integer in an upper limit, that no assumption mentions but to bound it below."""
    if not is_scalar(claim.left):
        return None
    parts = [part for side in (claim.left, claim.right) for part in walk(side)]
    ends = [p.high for p in parts if isinstance(p, t.Reduce) and not is_infinite(p.high)]
    ends += [p.exponent for p in parts if isinstance(p, t.Pow) and claim.relation != "="]
    shaped = [size for p in parts if isinstance(p, Ref | t.Tabulate) for size in p.shape]
    free = free_names(claim.left) | free_names(claim.right)
    for n in list(free_symbols(*ends).values())[:2]:
        plain = n.domain != "real" and not n.args and n.name in free
        if plain and not any(n.name in free_names(size) for size in shaped):
            with suppress(Stuck):
                if _induct(claim, n):
                    return names.INDUCTION
    return None


def _induct(claim: Claim, n: Ref) -> bool:
    stated = conjuncts(claim.assumptions)
    others = tuple([part for part in stated if n.name not in free_names(part)])
    known = setting(claim.assumptions, (claim.left, claim.right), Tactics())
    start = next(
        (k for k in range(5, -1, -1) if entailed(known, compare(n, ">=", t.number(k)))), None
    )
    if start is None:
        return False
    # The hypothesis is only of use where it is defined, so that must not depend on n.
    needs = [*conditions(claim.left), *conditions(claim.right)]
    steady = (*others, *[need for need in needs if n.name not in free_names(need)])
    later = (*steady, compare(n, ">=", t.number(start)))
    known = setting(later, (), Tactics())
    if not all(map(_is_tame, (claim.left, claim.right))) or not all(
        entailed(known, c) for c in needs
    ):
        return False

    def at(value: Term) -> tuple[Term, Term]:
        return substitute(claim.left, {n.name: value}), substitute(claim.right, {n.name: value})

    first, following = at(t.number(start)), at(t.Add((n, t.ONE)))
    hypothesis = compare(claim.left, claim.relation, claim.right)
    return bool(
        search(Claim(following[0], claim.relation, following[1], (*later, hypothesis)))
        and search(Claim(first[0], claim.relation, first[1], steady))
    )


def _is_tame(side: Term) -> bool:
    """`conditions` says exactly where such a term is defined."""
    for part in walk(side):
        match part:
            case t.Reduce("sum" | "prod", _, low, high, _, None):
                if is_infinite(low) or is_infinite(high):
                    return False
            case t.Call(function) if function in _TAME_FUNCTIONS:
                pass
            case t.Num() | t.Const() | Ref() | t.Add() | t.Neg() | t.Mul() | t.Div() | t.Pow():
                if not is_scalar(part):
                    return False
            case _:
                return False
    return True
