"""The rules that bring a result to the form that a book would give."""

from chalkproof.derive import build as b
from chalkproof.derive.algebra import Algebra, cost, is_tractable
from chalkproof.derive.deltas import contracted, holds_delta
from chalkproof.derive.entries import entry, gather, grid_for
from chalkproof.derive.factors import Factors, factors_of, is_product
from chalkproof.derive.folding import (
    assumed_value,
    is_symmetric,
    named,
    named_ratio,
    solved_for_names,
    spelt_out,
)
from chalkproof.derive.matching import match
from chalkproof.derive.rewriting import Chain, Rule, Rules, Step
from chalkproof.derive.scope import Scope, is_whole_range
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.traverse import free_names, walk
from chalkproof.terms.tree import ONE, Term

NAMES = Rules("")
SIMPLIFY = rule = Rules("simplify")

NAMES("definition")(named)
NAMES("definition")(named_ratio)
rule("assumption")(assumed_value)


def simplify(chain: Chain) -> None:
    while chain.advance(NAMES) or _solve_for_names(chain) or chain.advance(SIMPLIFY):
        pass


def simplified(term: Term, scope: Scope) -> Term:
    chain = Chain(term, scope)
    simplify(chain)
    return chain.last


def _solve_for_names(chain: Chain) -> bool:
    before, scope = chain.last, chain.scope
    after = b.everywhere(before, lambda term: solved_for_names(term, scope))
    if after == before:
        return False
    chain.take(Step(spelt_out(after, before, scope), "regroup", summary=SIMPLIFY.summary))
    return chain.take(Step(after, "definition"))


@rule("symmetry")
def symmetry(term: Term, scope: Scope) -> Term | None:
    match term:
        case t.Call("transpose", (matrix,)) if is_symmetric(matrix, scope):
            return matrix
    return None


@rule("cancel")
def cancel(term: Term, scope: Scope) -> Term | None:
    return (
        factors.written() if is_product(term) and (factors := factors_of(term)).cancelled else None
    )


@rule("simplify", minor=True)
def one_fraction(term: Term, scope: Scope) -> Term | None:
    return factors_of(term).written() if is_product(term) else None


def _sum(term: Term) -> t.Reduce | None:
    return term if isinstance(term, t.Reduce) and term.operator == "sum" else None


def _varies(term: Term, sum_: t.Reduce) -> bool:
    return sum_.index.name in free_names(term)


@rule("Kronecker delta")
def contract(term: Term, scope: Scope) -> Term | None:
    return contracted(sum_, scope) if (sum_ := _sum(term)) else None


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
    sum_ = _sum(term)
    if sum_ and is_whole_range(sum_) and sum_.high != t.INFINITY and not _varies(sum_.body, sum_):
        return b.mul(b.add(sum_.high, b.sub(ONE, sum_.low)), sum_.body)
    return None


@rule("take out a constant factor")
def take_out(term: Term, scope: Scope) -> Term | None:
    if not (sum_ := _sum(term)) or not _varies(sum_.body, sum_):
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


def _distributed(body: Term, over: Term) -> list[Term]:
    """The terms of `body`, once its factor `over` has been multiplied out."""
    if body == over:
        return list(b.summands(over))
    factors = factors_of(body)
    if over in factors.matrices:
        at = factors.matrices.index(over)
        after, factors.matrices = factors.matrices[at + 1 :], factors.matrices[:at]
        return [b.mul(factors.written(), term, *after) for term in b.summands(over)]
    rest = factors.include(over, -1).written()
    return [b.mul(rest, term) for term in b.summands(over)]


def _brackets(body: Term) -> list[Term]:
    factors = factors_of(body)
    once = [base for base, times in factors.powers.items() if times == 1]
    return [factor for factor in once + factors.matrices if isinstance(factor, t.Add)]


@rule("split the sum")
def split_sum(term: Term, scope: Scope) -> Term | None:
    """Splits a sum where a delta or an assumption can then remove a part of it."""
    if not (sum_ := _sum(term)):
        return None
    for bracket in _brackets(sum_.body):
        parts = [b.over(sum_, part) for part in _distributed(sum_.body, bracket)]
        if holds_delta(bracket, sum_) or any(_is_assumed(part, scope) for part in parts):
            return b.add(*parts)
    return None


def _split_off_constants(term: Term, scope: Scope) -> Term | None:
    if not (sum_ := _sum(term)):
        return None
    fixed = [part for part in b.summands(sum_.body) if not _varies(part, sum_)]
    rest = [part for part in b.summands(sum_.body) if _varies(part, sum_)]
    return b.add(*(b.over(sum_, b.add(*parts)) for parts in (fixed, rest))) if fixed else None


@rule("split the sum")
def split_off_fraction(term: Term, scope: Scope) -> Term | None:
    """The sum of x_n − μ stays whole, but 1/σ in every term comes out as N/σ."""
    sum_ = _sum(term)
    parts = b.summands(sum_.body) if sum_ else ()
    if sum_ and any(factors_of(p).denominators() and not _varies(p, sum_) for p in parts):
        return _split_off_constants(term, scope)
    return None


def _is_assumed(term: Term, scope: Scope) -> bool:
    pulled = b.everywhere(term, lambda part: take_out(part, scope))
    return b.everywhere(pulled, lambda part: assumed_value(part, scope)) != pulled


@rule("Kronecker delta")
def contract_inner(term: Term, scope: Scope) -> Term | None:
    """Exchanges two sums where the outer one can then be done."""
    outer = _sum(term)
    inner = outer and _sum(outer.body)
    if not (outer and inner and is_whole_range(inner)):
        return None
    done = contract(b.over(outer, inner.body), scope)
    return done and b.over(inner, done)


def _keeps_its_fractions(term: Term) -> bool:
    """A book leaves −n/b + (1/b²) Σ as it is, rather than put the sum above a line."""
    parts = [factors_of(part) for part in b.summands(term)]
    sums = [times for part in parts for base, times in part.powers.items() if _sum(base)]
    below = {tuple(part.denominators().items()) for part in parts}
    return len(below) > 1 and bool(sums) and min(sums) > 0


def _shorter(term: Term, factorise: bool) -> Term | None:
    if not (isinstance(term, t.Add) or is_product(term)) or not is_tractable(term):
        return None
    if not any(isinstance(node, t.Add) for node in walk(term)):
        return None
    if factorise and _keeps_its_fractions(term):
        return None
    algebra = Algebra(term)
    value = algebra.lower(term)
    result = algebra.factored(value) if factorise else algebra.expanded(value)
    return result if result is not None and cost(result) < cost(term) else None


@rule("common denominator")
def common_denominator(term: Term, scope: Scope) -> Term | None:
    if not (isinstance(term, t.Add) and is_scalar(term)):
        return None
    fractions = [factors_of(part) for part in term.terms]
    common: dict[Term, int] = {}
    for fraction in fractions:
        for base, times in fraction.denominators().items():
            common[base] = max(times, common.get(base, 0))
    if not common or _shorter(term, factorise=True) is None:
        return None
    bottom = Factors(powers=common).written()
    return b.div(b.add(*(fraction.include(bottom).written() for fraction in fractions)), bottom)


@rule("multiply out", family="simplify")
def multiply_out(term: Term, scope: Scope) -> Term | None:
    """Opens the brackets in a sum where terms can then be collected."""
    if not isinstance(term, t.Add) or _shorter(term, factorise=False) is None:
        return None
    opened: list[Term] = []
    for part in b.summands(term):
        brackets = [bracket for bracket in _brackets(part) if is_scalar(bracket)]
        opened += _distributed(part, brackets[0]) if brackets else [part]
    return b.add(*opened)


@rule("multiply out", family="simplify")
def absorb_number(term: Term, scope: Scope) -> Term | None:
    """A number in front of a bracket goes in if it cancels with every term there."""
    parts = b.split(term)
    match parts.scalars + parts.matrices:
        case (t.Add() as bracket,) if abs(parts.coefficient) != 1:
            scale = b.constant(parts.coefficient)
            scaled = [factors_of(b.mul(scale, part)) for part in b.summands(bracket)]
            if all(abs(part.coefficient) == 1 for part in scaled):
                return b.add(*(part.written() for part in scaled))
    return None


@rule("multiply out", family="simplify")
def absorb_denominator(term: Term, scope: Scope) -> Term | None:
    """A fraction goes into a bracket of vectors or sums if part of it then cancels."""
    brackets = _brackets(term) if isinstance(term, t.Mul) else []
    if len(brackets) != 1 or (is_scalar(brackets[0]) and not b.trails(brackets[0])):
        return None
    below = factors_of(term).denominators()
    inside = [factors_of(part).powers for part in b.summands(brackets[0])]
    if not any(powers.get(base, 0) > 0 for powers in inside for base in below):
        return None
    return b.add(*(factors_of(part).written() for part in _distributed(term, brackets[0])))


@rule("factorise")
def common_number(term: Term, scope: Scope) -> Term | None:
    """A number that is in every term of a bracket joins the factors in front of it."""
    if not isinstance(term, t.Mul):
        return None
    for at, factor in enumerate(term.factors):
        sizes = {abs(b.split(part).coefficient) for part in b.summands(factor)}
        if isinstance(factor, t.Add) and len(sizes) == 1 and (size := sizes.pop()) not in (0, 1):
            bracket = b.add(*(b.mul(b.constant(1 / size), part) for part in b.summands(factor)))
            return b.mul(b.constant(size), *term.factors[:at], bracket, *term.factors[at + 1 :])
    return None


@rule("collect terms", family="simplify")
def collect(term: Term, scope: Scope) -> Term | None:
    return _shorter(term, factorise=False) if isinstance(term, t.Add) else None


@rule("factorise")
def factorise(term: Term, scope: Scope) -> Term | None:
    return _shorter(term, factorise=True) if isinstance(term, t.Add) else None


@rule("factorise")
def common_matrix(term: Term, scope: Scope) -> Term | None:
    if not isinstance(term, t.Add) or is_scalar(term):
        return None
    parts = [b.split(part) for part in b.summands(term)]
    if len({part.matrices for part in parts}) > 1:
        return None
    scales = (b.mul(b.constant(part.coefficient), *part.scalars) for part in parts)
    return b.mul(b.add(*scales), *parts[0].matrices)


@rule("simplify")
def simplify_product(term: Term, scope: Scope) -> Term | None:
    return _shorter(term, factorise=True)


@rule("simplify")
def entry_by_entry(term: Term, scope: Scope) -> Term | None:
    """Does the algebra of entrywise products on one entry."""
    calls = {node.function for node in walk(term) if isinstance(node, t.Call)}
    if is_scalar(term) or not calls & {"hadamard", "diag"}:
        return None
    grid = grid_for(shape_of(term), scope, term)
    one = entry(term, grid.row, grid.column, scope, products=False)
    whole = gather(_shorter(one, factorise=True) or one, grid, scope)
    return whole if whole is not None and cost(whole) < cost(term) else None


@rule("simplify", minor=True)
def fewer_minus_signs(term: Term, scope: Scope) -> Term | None:
    match term:
        case t.Add(terms):
            flat = list(b.summands(term))
            if isinstance(flat[0], t.Neg) and len(flat) == 2 and cost(flat[0]) <= 2:
                flat.sort(key=lambda part: isinstance(part, t.Neg))
            return b.add(*flat) if tuple(flat) != terms else None
        case t.Neg(t.Add()):
            return b.add(*b.summands(term))
        case t.Neg(t.Div(t.Add((left, t.Neg(right))), bottom)):
            return b.div(b.sub(right, left), bottom)
    return None


_SEPARATE = Rules(
    SIMPLIFY.summary,
    [
        Rule("split the sum", _split_off_constants),
        Rule("sum of a constant", sum_of_constant),
        Rule("take out a constant factor", take_out),
        Rule("simplify", fewer_minus_signs, minor=True),
        Rule("simplify", one_fraction, minor=True),
    ],
)


def separate_constants(chain: Chain) -> None:
    """Takes out of a sum whatever is the same in every term, such as a normalising constant."""
    chain.exhaust(_SEPARATE)
