"""The rules that do a sum, split it, or take factors out of it."""

from chalkproof.derive import build as b
from chalkproof.derive.deltas import contracted, holds_delta
from chalkproof.derive.factors import brackets_in, distributed, factors_of
from chalkproof.derive.folding import assumed_value
from chalkproof.derive.matching import match
from chalkproof.derive.rewriting import Rules
from chalkproof.derive.scope import Scope
from chalkproof.derive.spreading import varies, with_constants_outside
from chalkproof.derive.symbols import (
    free_indices,
    is_whole_range,
)
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.tree import ONE, Term

SUMS = rule = Rules("simplify")


def as_sum(term: Term) -> t.Reduce | None:
    return term if isinstance(term, t.Reduce) and term.operator == "sum" else None


@rule("Kronecker delta")
def contract(term: Term, scope: Scope) -> Term | None:
    return contracted(sum_, scope) if (sum_ := as_sum(term)) else None


@rule("deviations from the mean")
def sum_of_deviations(term: Term, scope: Scope) -> Term | None:
    match term:
        case t.Reduce("sum", body=t.Add((value, t.Neg(t.Ref() as mean))), low=t.ONE, where=None):
            if scope.is_defined(mean) and not varies(mean, term):
                total = factors_of(scope.body(mean)).include(term.high).written()
                return None if match(b.over(term, value), total) is None else t.ZERO
    return None


@rule("deviations from the mean")
def centred_vector(term: Term, scope: Scope) -> Term | None:
    """The same as an inner product: (x − μ1)ᵀ1."""
    runs = [base for base in factors_of(term).powers if isinstance(base, t.Mul)]
    for left, right in (run.factors for run in runs if len(run.factors) == 2):
        for vector, ones in ((b.transpose(left), right), (right, b.transpose(left))):
            match vector:
                case t.Add((x, t.Neg(t.Mul((t.Ref() as mean, other))))) if other == ones:
                    if b.is_ones(ones) and scope.is_defined(mean) and _is_mean(mean, x, scope):
                        return t.ZERO
    return None


def _is_mean(name: t.Ref, x: Term, scope: Scope) -> bool:
    size, index = shape_of(x)[0], scope.new_index(x)
    total, ones = factors_of(scope.body(name)).include(size).written(), b.ones(shape_of(x))
    sums = b.mul(b.transpose(ones), x), b.mul(b.transpose(x), ones)
    by_entries = t.Reduce("sum", index, ONE, size, t.Entry(x, index))
    return any(match(one, total) is not None for one in (*sums, by_entries))


@rule("sum of a constant")
def sum_of_constant(term: Term, scope: Scope) -> Term | None:
    sum_ = as_sum(term)
    if sum_ and is_whole_range(sum_) and sum_.high != t.INFINITY and not varies(sum_.body, sum_):
        return b.mul(b.add(sum_.high, b.sub(ONE, sum_.low)), sum_.body)
    return None


@rule("take out a constant factor")
def take_out(term: Term, scope: Scope) -> Term | None:
    if not (sum_ := as_sum(term)) or not varies(sum_.body, sum_):
        return None
    whole = factors_of(sum_.body)
    is_weighted = any(varies(base, sum_) for base in whole.powers)
    own = [matrix for matrix in whole.matrices if not varies(matrix, sum_)]
    # A component's own matrix stays beside its weight.
    stays = is_weighted and len(own) == 1 < len(whole.matrices) and bool(free_indices(own[0]))
    return with_constants_outside(sum_, matrices=not stays)


@rule("shares sum to 1")
def sum_of_shares(term: Term, scope: Scope) -> Term | None:
    match term:
        case t.Reduce("sum", body=t.Ref() as share) if scope.is_defined(share):
            ratio = factors_of(scope.body(share))
            for total in filter(as_sum, list(ratio.denominators())):
                top = factors_of(ratio.written()).include(total).written()
                assert isinstance(total, t.Reduce)
                parts = b.over(total, factors_of(total.body).written())
                if not varies(total, term) and match(parts, b.over(term, top)) is not None:
                    return ONE
    return None


@rule("exchange the sums")
def exchange(term: Term, scope: Scope) -> Term | None:
    """Where the one that is then inside has a known value."""
    outer = as_sum(term)
    inner = outer and as_sum(outer.body)
    if not (outer and inner and is_whole_range(inner) and is_whole_range(outer)):
        return None
    turned = b.over(outer, inner.body)
    is_known = sum_of_shares(turned, scope) or assumed_value(turned, scope)
    return b.over(inner, turned) if is_known else None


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
    fixed = [part for part in b.summands(sum_.body) if not varies(part, sum_)]
    rest = [part for part in b.summands(sum_.body) if varies(part, sum_)]
    return b.add(*(b.over(sum_, b.add(*parts)) for parts in (fixed, rest))) if fixed else None


@rule("split the sum")
def split_off_fraction(term: Term, scope: Scope) -> Term | None:
    """The sum of x_n − μ stays whole, but 1/σ in every term comes out as N/σ."""
    sum_ = as_sum(term)
    parts = b.summands(sum_.body) if sum_ else ()
    if sum_ and any(factors_of(p).denominators() and not varies(p, sum_) for p in parts):
        return split_off_constants(term, scope)
    return None


@rule("split the sum")
def split_off_inverse(term: Term, scope: Scope) -> Term | None:
    """Likewise a weighted Σ⁻¹ in every term."""
    if not (sum_ := as_sum(term)):
        return None
    for bracket in (x for x in brackets_in(sum_.body) if not is_scalar(x)):
        fixed = (b.split(part).matrices for part in b.summands(bracket) if not varies(part, sum_))
        if any(isinstance(matrix, t.Pow) for matrices in fixed for matrix in matrices):
            return b.add(*(b.over(sum_, part) for part in distributed(sum_.body, bracket)))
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
