"""The derivative of a term that is written by cases."""

from itertools import combinations
from typing import Protocol

from chalkproof.prove.term_rules.build import Provided, all_of, any_of, compare, mul, provided
from chalkproof.prove.term_rules.defined import conditions
from chalkproof.prove.work import Stuck
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import map_children, walk
from chalkproof.terms.tree import Condition, Term, minus

STEPS = ("sign", "floor", "ceil", "delta")


class Slopes(Protocol):
    """The derivative along one direction, from one side."""

    side: Term
    has_kink: bool

    def varies(self, part: t.Node) -> bool: ...

    def of(self, term: Term) -> Term: ...


def of_cases(rules: Slopes, term: t.Cases) -> Term:
    gaps: list[Term] = []

    def nearby(condition: Condition) -> Condition:
        """The condition just to one side of the point."""
        if not rules.varies(condition):
            return condition
        if isinstance(condition, t.AllOf | t.AnyOf):
            return map_children(condition, nearby)
        if not isinstance(condition, t.Compare) or not is_scalar(condition.left):
            raise Stuck
        gaps.append(gap := minus(condition.left, condition.right))
        moved = t.Cases(((mul(rules.side, rules.of(gap)), compare(gap, "=")), (gap, None)))
        return compare(moved, condition.relation)

    branches = [(value, guard and nearby(guard)) for value, guard in term.branches]
    result = t.Cases(tuple([(rules.of(value), guard) for value, guard in branches]))
    if not gaps:
        return result
    rules.has_kink = True
    interior = all_of(*[compare(gap, "!=") for gap in gaps])
    if any(rules.varies(c) for value, _ in branches for c in conditions(value)):
        return provided(result, interior)
    crossing = [any_of(compare(gap, "!="), compare(rules.of(gap), "!=")) for gap in gaps]
    continuous = compare(t.Cases(tuple(branches)), "=", term)
    # A jump would spoil the chain rule, even where something else makes up for it.
    needs = crossing if is_scalar(term) else [interior]
    sided = result, all_of(*needs, *[continuous] * is_scalar(term))
    is_even = is_scalar(term) and not any(_may_jump(rules, gap) for gap in gaps)
    return Provided((_joined(rules, term), sided) if is_even else (sided,))


def _may_jump(rules: Slopes, term: Term) -> bool:
    return any(map(rules.varies, conditions(term))) or any(
        rules.varies(part)
        for part in walk(term)
        if isinstance(part, t.Cases | t.Integral | t.Limit | t.Derivative)
        or (isinstance(part, t.Call) and part.function in STEPS)
    )


def _joined(rules: Slopes, term: t.Cases) -> tuple[Term, Condition]:
    """Branch by branch, if those that meet at the point agree there in value and slope."""
    apart: list[Condition] = []  # for each branch: it is not taken near the point
    guards: list[Condition] = []
    for _, guard in term.branches:
        own = [_firmly(guard, False)] if guard else []
        apart.append(any_of(*own, *[_firmly(earlier, True) for earlier in guards]))
        guards += [guard] if guard else []
    values = [value for value, _ in term.branches]
    joins = [
        any_of(far, other, all_of(compare(a, "=", b), compare(rules.of(a), "=", rules.of(b))))
        for (a, far), (b, other) in combinations(zip(values, apart, strict=True), 2)
    ]
    slopes = tuple([(rules.of(value), guard) for value, guard in term.branches])
    return t.Cases(slopes), all_of(*joins)


def _firmly(guard: Condition, truth: bool) -> Condition:
    """A condition under which a guard on continuous terms keeps that truth value nearby."""
    match guard:
        case t.AllOf(parts) | t.AnyOf(parts):
            join = all_of if isinstance(guard, t.AllOf) == truth else any_of
            return join(*[_firmly(part, truth) for part in parts])
        case t.Compare("<" | "<=", low, high) | t.Compare(">" | ">=", high, low):
            return compare(low, "<" if truth else ">", high)
        case t.Compare(relation, left, right) if (relation == "!=") == truth and is_scalar(left):
            return compare(left, "!=", right)
    return any_of()
