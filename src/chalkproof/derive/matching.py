"""Matching a term against a pattern, whatever its sums call their indices."""

from collections.abc import Collection
from typing import Any

from chalkproof.terms import tree as t
from chalkproof.terms.traverse import free_names
from chalkproof.terms.tree import Term


def match(pattern: Term, term: Term, unknowns: Collection[str] = ()) -> dict[str, Term] | None:
    """Values for the `unknowns` that make the pattern the term."""
    found: dict[str, Term] = {}

    def same(left: Any, right: Any, bound: dict[str, Term]) -> bool:
        if isinstance(left, t.Ref) and not left.args:
            if left.name in bound:
                return bool(bound[left.name] == right)
            if any(free_names(right) & free_names(index) for index in bound.values()):
                return False
            if left.name in unknowns:
                return bool(found.setdefault(left.name, right) == right)
        if type(left) is not type(right):
            return False
        if isinstance(left, t.Reduce):
            bound = {**bound, left.index.name: right.index}
        if isinstance(left, t.Node):
            left, right = left.parts(), right.parts()
        if isinstance(left, tuple):
            pairs = zip(left, right, strict=False)
            return len(left) == len(right) and all(same(a, b, bound) for a, b in pairs)
        return bool(left == right)

    return found if same(pattern, term, {}) else None
