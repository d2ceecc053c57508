"""The cases of a term, each with the conditions under which it arises."""

from collections.abc import Iterator
from typing import TypeAlias

from chalkproof.evaluate.run import Turn
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import children, free_names

Route: TypeAlias = tuple[t.Condition, ...]  # an index that is bound in the term is free here

_OPPOSITE: dict[t.Relation, t.Relation] = {
    "=": "!=",
    "!=": "=",
    "<": ">=",
    "<=": ">",
    ">": "<=",
    ">=": "<",
}


def routes(*terms: t.Term) -> dict[Turn, Route]:
    """Of the cases that a choice of the free symbols can bring about or avoid."""
    free = frozenset[str]().union(*map(free_names, terms))
    found: dict[Turn, Route] = {}
    seen: set[t.Node] = set()

    def visit(node: t.Node, ranges: dict[str, Route]) -> None:
        if node in seen:
            return
        seen.add(node)
        ranges = ranges | _ranges(node)
        for turn in _turns(node):
            if wanted := turn[0] if turn[1] else _negation(turn[0]):
                route = _within(wanted, ranges)
                names = frozenset[str]().union(*map(free_names, route))
                if names & free and names <= free | ranges.keys():
                    found.setdefault(turn, route)
        for child in children(node):
            visit(child, ranges)

    for term in terms:
        visit(term, {})
    return found


def _turns(node: t.Node) -> Iterator[Turn]:
    match node:
        case t.Cases(branches) if len(branches) > 1:
            yield from ((when, True) for _, when in branches if when)
            yield from ((when, False) for _, when in branches[:-1] if when)
        case t.Call("delta", (i, j)):
            yield t.Compare("=", i, j), True
        case t.Reduce(where=t.Condition() as where):
            yield where, True


def _ranges(node: t.Node) -> dict[str, Route]:
    """Of the indices that the node binds."""
    match node:
        case t.Reduce(_, index, low, high):
            spans = [(index, low, high)]
        case t.Tabulate(row, column, (rows, columns)):
            spans = [(row, t.ONE, rows), (column, t.ONE, columns)]
        case _:
            return {}
    return {
        index.name: tuple(
            t.Compare("<=", *pair)
            for pair in ((low, index), (index, high))
            if not any(map(t.is_infinite, pair))
        )
        for index, low, high in spans
    }


def _within(condition: t.Condition, ranges: dict[str, Route]) -> Route:
    route: Route = (condition,)
    for name, bounds in reversed(ranges.items()):
        if any(name in free_names(part) for part in route):
            route = (*bounds, *route)
    return route


def _negation(condition: t.Condition) -> t.Condition | None:
    match condition:
        case t.Compare(relation, left, right) if is_scalar(left) or relation in ("=", "!="):
            return t.Compare(_OPPOSITE[relation], left, right)
        case t.OneOf(term, values):
            return t.AllOf(tuple(t.Compare("!=", term, value) for value in values))
        case t.AllOf(parts) | t.AnyOf(parts):
            negated = tuple(filter(None, map(_negation, parts)))
            join = t.AnyOf if isinstance(condition, t.AllOf) else t.AllOf
            return join(negated) if len(negated) == len(parts) else None
    return None
