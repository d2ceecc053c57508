"""Doing a sum of which a Kronecker delta picks one term."""

from dataclasses import replace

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


def _range_tests(sum_: t.Reduce, picked: Term, shift: Term) -> list[t.Condition]:
    """What is not evident of low + shift ≤ picked ≤ high + shift."""
    is_inside = is_index(picked) or picked in (sum_.low, sum_.high)
    if is_whole_range(replace(sum_, where=None)) and shift == ZERO and is_inside:
        return []
    pairs = [(b.add(sum_.low, shift), picked)]
    if sum_.high != t.INFINITY:
        pairs.append((picked, b.add(sum_.high, shift)))
    return [t.Compare("<=", low, high) for low, high in pairs if not _is_at_most(low, high)]


def _is_at_most(left: Term, right: Term) -> bool:
    gap = t.rational(b.sub(right, left))
    return gap is not None and gap >= 0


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
        tests = _range_tests(sum_, other, shift)
        if sum_.where:
            tests.append(substitute(sum_.where, values))
        if not tests:
            return term
        return t.Cases(((term, t.AllOf(tuple(tests)) if tests[1:] else tests[0]), (ZERO, None)))
    return None
