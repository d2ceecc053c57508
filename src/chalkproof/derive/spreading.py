"""Opens every bracket and sum around some parts of a term, and leaves the others whole."""

from collections.abc import Callable
from itertools import product
from math import prod

from chalkproof.derive import build as b
from chalkproof.derive.algebra import MAX_EXPANDED_TERMS
from chalkproof.derive.factors import Factors, factors_of
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import free_names, walk
from chalkproof.terms.tree import Term


def varies(term: Term, sum_: t.Reduce) -> bool:
    return sum_.index.name in free_names(term)


def with_constants_outside(sum_: t.Reduce, matrices: bool = True) -> Term:
    """The sum, after and before the factors that are the same in every term."""
    whole = factors_of(sum_.body)
    outside, inside = Factors(whole.coefficient), Factors()
    for base, times in whole.powers.items():
        (inside if varies(base, sum_) else outside).powers[base] = times
    varying = [i for i, matrix in enumerate(whole.matrices) if varies(matrix, sum_) or not matrices]
    start, end = (varying[0], varying[-1] + 1) if varying else (0, 0)
    outside.matrices, inside.matrices = whole.matrices[:start], whole.matrices[start:end]
    if outside == Factors() and not whole.matrices[end:]:
        return sum_
    total = b.over(sum_, inside.written())
    if inside == Factors() and sum_.where is None:
        total = b.add(sum_.high, b.sub(t.ONE, sum_.low))
    return b.mul(outside.written(), total, *whole.matrices[end:])


def spread(
    term: Term, is_wanted: Callable[[t.Node], bool], ready: Callable[[Term], Term] = lambda x: x
) -> list[Term]:
    """Its terms. The body of a sum is made `ready` before its constant factors are taken out."""

    def has(part: Term) -> bool:
        return any(map(is_wanted, walk(part)))

    def terms(part: Term) -> list[Term]:
        if is_wanted(part) or not has(part):
            return [part]
        match part:
            case t.Add():
                rest = [one for one in b.summands(part) if not has(one)]
                found = [x for one in b.summands(part) if has(one) for x in terms(one)]
                return [b.add(*rest)] * bool(rest) + found
            case t.Neg(inner):
                return list(map(b.neg, terms(inner)))
            case t.Mul(factors):
                each = list(map(terms, factors))
                if prod(map(len, each)) <= MAX_EXPANDED_TERMS:
                    return [b.mul(*chosen) for chosen in product(*each)]
            case t.Div(top, bottom):
                return [b.div(one, bottom) for one in terms(top)]
            case t.Call("transpose", (inner,)):
                return list(map(b.transpose, terms(inner)))
            case t.Reduce("sum", body=body):
                return [summed(part, ready(one)) for one in terms(body)]
        return [part]

    def summed(sum_: t.Reduce, body: Term) -> Term:
        if isinstance(body, t.Neg):
            return b.neg(summed(sum_, body.term))
        total = b.over(sum_, body)
        return with_constants_outside(total) if isinstance(total, t.Reduce) else total

    return terms(term)


def with_common_factor(terms: list[Term]) -> Term:
    """Their sum, with the powers that all of them have in front of it."""
    parts = list(map(factors_of, terms))
    common = Factors()
    for base, times in parts[0].powers.items():
        each = [part.powers.get(base, 0) for part in parts]
        if all(one * times > 0 for one in each):
            common.powers[base] = min(each, key=abs)
    inside = (part.include(common.written(), -1).written() for part in parts)
    return b.mul(common.written(), b.add(*inside)) if terms[1:] else factors_of(terms[0]).written()
