"""The rules that do a sum, split it, or take factors out of it."""

from chalkproof.derive import build as b
from chalkproof.derive.deltas import contracted, holds_delta
from chalkproof.derive.factors import Factors, brackets_in, distributed, factors_of
from chalkproof.derive.folding import assumed_value
from chalkproof.derive.matching import match
from chalkproof.derive.rewriting import Rules
from chalkproof.derive.scope import Scope
from chalkproof.derive.symbols import (
    is_whole_range,
)
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import free_names
from chalkproof.terms.tree import ONE, Term

SUMS = rule = Rules("simplify")


def as_sum(term: Term) -> t.Reduce | None:
    return term if isinstance(term, t.Reduce) and term.operator == "sum" else None


def _varies(term: Term, sum_: t.Reduce) -> bool:
    return sum_.index.name in free_names(term)


@rule("Kronecker delta")
def contract(term: Term, scope: Scope) -> Term | None:
    return contracted(sum_, scope) if (sum_ := as_sum(term)) else None


@rule("deviations from the mean")
def sum_of_deviations(term: Term, scope: Scope) -> Term | None:
    match term:
        case t.Reduce("sum", body=t.Add((value, t.Neg(t.Ref() as mean))), low=t.ONE, where=None):
            if scope.is_defined(mean) and not _varies(mean, term):
                total = factors_of(scope.body(mean)).include(term.high).written()
                return None if match(b.over(term, value), total) is None else t.ZERO
    return None


@rule("sum of a constant")
def sum_of_constant(term: Term, scope: Scope) -> Term | None:
    sum_ = as_sum(term)
    if sum_ and is_whole_range(sum_) and sum_.high != t.INFINITY and not _varies(sum_.body, sum_):
        return b.mul(b.add(sum_.high, b.sub(ONE, sum_.low)), sum_.body)
    return None


@rule("take out a constant factor")
def take_out(term: Term, scope: Scope) -> Term | None:
    if not (sum_ := as_sum(term)) or not _varies(sum_.body, sum_):
        return None
    whole = factors_of(sum_.body)
    outside, inside = Factors(whole.coefficient), Factors()
    for base, times in whole.powers.items():
        (inside if _varies(base, sum_) else outside).powers[base] = times
    varying = [i for i, matrix in enumerate(whole.matrices) if _varies(matrix, sum_)]
    start, end = (varying[0], varying[-1] + 1) if varying else (0, 0)
    outside.matrices, inside.matrices = whole.matrices[:start], whole.matrices[start:end]
    if outside == Factors() and not whole.matrices[end:]:
        return None
    return b.mul(outside.written(), b.over(sum_, inside.written()), *whole.matrices[end:])


@rule("split the sum")
def split_sum(term: Term, scope: Scope) -> Term | None:
    """Splits a sum where a delta or an assumption can then remove a part of it."""
    if not (sum_ := as_sum(term)):
        return None
    for bracket in brackets_in(sum_.body):
        parts = [b.over(sum_, part) for part in distributed(sum_.body, bracket)]
        if holds_delta(bracket, sum_) or any(_is_assumed(part, scope) for part in parts):
            return b.add(*parts)
    return None


def split_off_constants(term: Term, scope: Scope) -> Term | None:
    if not (sum_ := as_sum(term)):
        return None
    fixed = [part for part in b.summands(sum_.body) if not _varies(part, sum_)]
    rest = [part for part in b.summands(sum_.body) if _varies(part, sum_)]
    return b.add(*(b.over(sum_, b.add(*parts)) for parts in (fixed, rest))) if fixed else None


@rule("split the sum")
def split_off_fraction(term: Term, scope: Scope) -> Term | None:
    """The sum of x_n − μ stays whole, but 1/σ in every term comes out as N/σ."""
    sum_ = as_sum(term)
    parts = b.summands(sum_.body) if sum_ else ()
    if sum_ and any(factors_of(p).denominators() and not _varies(p, sum_) for p in parts):
        return split_off_constants(term, scope)
    return None


def _is_assumed(term: Term, scope: Scope) -> bool:
    pulled = b.everywhere(term, lambda part: take_out(part, scope))
    return b.everywhere(pulled, lambda part: assumed_value(part, scope)) != pulled


@rule("Kronecker delta")
def contract_inner(term: Term, scope: Scope) -> Term | None:
    """Exchanges two sums where the outer one can then be done."""
    outer = as_sum(term)
    inner = outer and as_sum(outer.body)
    if not (outer and inner and is_whole_range(inner)):
        return None
    done = contract(b.over(outer, inner.body), scope)
    return done and b.over(inner, done)
