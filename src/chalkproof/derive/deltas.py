"""Doing a sum of which a Kronecker delta picks one term."""

from chalkproof.derive import build as b
from chalkproof.derive.factors import factors_of
from chalkproof.derive.scope import Scope
from chalkproof.derive.symbols import (
    is_index,
    is_whole_range,
)
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import free_names, map_children, substitute, walk
from chalkproof.terms.tree import ZERO, Term


def _picked(factor: Term, sum_: t.Reduce) -> tuple[Term, Term] | None:
    """For the delta of i + c and j, in a sum over i: j and c."""
    if isinstance(factor, t.Call) and factor.function == "delta":
        for own, other in (factor.args, factor.args[::-1]):
            shift = b.add(*(part for part in b.summands(own) if part != sum_.index))
            once = list(b.summands(own)).count(sum_.index) == 1
            if once and sum_.index.name not in free_names(shift) | free_names(other):
                return other, shift
    return None


def holds_delta(term: Term, sum_: t.Reduce) -> bool:
    return any(_picked(node, sum_) for node in walk(term) if isinstance(node, Term))


def _rebuilt(node: t.Node) -> t.Node:
    """With j − 1 + 1 as j, in subscripts too."""
    node = map_children(node, _rebuilt)
    return b.rebuild(node) if isinstance(node, Term) else node


def contracted(sum_: t.Reduce, scope: Scope) -> Term | None:
    """The term that is picked, with the condition for it to be in the sum if it may not be."""
    for factor, times in factors_of(sum_.body).powers.items():
        if times < 1 or not (found := _picked(factor, sum_)):
            continue
        other, shift = found
        values = {sum_.index.name: b.sub(other, shift)}
        rest = b.everywhere(sum_.body, {factor: t.ONE}.get)
        term = _rebuilt(scope.put(rest, values))
        assert isinstance(term, Term)
        is_inside = is_index(other) or other in (sum_.low, sum_.high)
        if is_whole_range(sum_) and shift == ZERO and is_inside:
            return term
        tests: list[t.Condition] = [t.Compare("<=", b.add(sum_.low, shift), other)]
        if sum_.high != t.INFINITY:
            tests.append(t.Compare("<=", other, b.add(sum_.high, shift)))
        if sum_.where:
            tests.append(substitute(sum_.where, values))

        return t.Cases(((term, t.AllOf(tuple(tests))), (ZERO, None)))
    return None
