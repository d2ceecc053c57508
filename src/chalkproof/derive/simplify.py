"""The rules that bring a result to the form that a book would give."""

from chalkproof.derive import build as b
from chalkproof.derive.algebra import Algebra, cost, is_tractable
from chalkproof.derive.entries import entry, gather, grid_for
from chalkproof.derive.factors import Factors, brackets_in, distributed, factors_of, is_product
from chalkproof.derive.folding import (
    assumed_value,
    is_symmetric,
    named,
    named_ratio,
    solved_for_names,
    spelt_out,
)
from chalkproof.derive.normalised import in_normalised_names
from chalkproof.derive.rewriting import Chain, Rule, Rules, Step
from chalkproof.derive.scope import Scope
from chalkproof.derive.sums import SUMS, as_sum, split_off_constants, sum_of_constant, take_out
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.traverse import walk
from chalkproof.terms.tree import Term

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
    if is_product(term) and (factors := factors_of(term)).cancelled:
        return factors.written()
    return None


@rule("simplify", minor=True)
def one_fraction(term: Term, scope: Scope) -> Term | None:
    return factors_of(term).written() if is_product(term) else None


SIMPLIFY.rules += SUMS.rules
rule("definition")(in_normalised_names)


def _keeps_its_fractions(term: Term) -> bool:
    """A book leaves −n/b + (1/b²) Σ as it is, rather than put the sum above a line; and δ − 1/n."""
    parts = [factors_of(part) for part in b.summands(term)]
    sums = [times for part in parts for base, times in part.powers.items() if as_sum(base)]
    below = {tuple(part.denominators().items()) for part in parts}
    deltas = [
        base for part in parts for base in part.powers if getattr(base, "function", "") == "delta"
    ]
    is_jacobian = bool(deltas) and not sums and () in below
    return len(below) > 1 and (is_jacobian or (bool(sums) and min(sums) > 0))


def _shorter(term: Term, factorise: bool) -> Term | None:
    if not (isinstance(term, t.Add) or is_product(term)) or not is_tractable(term):
        return None
    if not any(isinstance(node, t.Add) for node in walk(term)):
        return None
    if factorise and any(map(_keeps_its_fractions, (term, *brackets_in(term)))):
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
        brackets = [bracket for bracket in brackets_in(part) if is_scalar(bracket)]
        opened += distributed(part, brackets[0]) if brackets else [part]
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
    brackets = brackets_in(term) if isinstance(term, t.Mul) else []
    if len(brackets) != 1 or (is_scalar(brackets[0]) and not b.trails(brackets[0])):
        return None
    outside = factors_of(term).powers
    inside = [factors_of(part).powers for part in b.summands(brackets[0])]
    below = (base for base, times in outside.items() if times < 0)
    above = (base for base, times in outside.items() if times > 0)
    cancels = any(powers.get(base, 0) > 0 for base in below for powers in inside)
    if not (cancels or any(all(x.get(base, 0) < 0 for x in inside) for base in above)):
        return None
    return b.add(*(factors_of(part).written() for part in distributed(term, brackets[0])))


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
        case t.Neg(t.Reduce("sum", body=t.Mul((t.Add((left, t.Neg(right))), *rest))) as sum_):
            return b.over(sum_, b.mul(b.sub(right, left), *rest))
    return None


_SEPARATE = Rules(
    SIMPLIFY.summary,
    [
        Rule("split the sum", split_off_constants),
        Rule("sum of a constant", sum_of_constant),
        Rule("take out a constant factor", take_out),
        Rule("simplify", fewer_minus_signs, minor=True),
        Rule("simplify", one_fraction, minor=True),
    ],
)


def separate_constants(chain: Chain) -> None:
    """Takes out of a sum whatever is the same in every term, such as a normalising constant."""
    chain.exhaust(_SEPARATE)
