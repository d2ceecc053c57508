"""An assumption as conditions, with its bare indices and arguments ranging over all values."""

from collections.abc import Iterable

from chalkproof.meaning import conditions
from chalkproof.meaning.resolver import Resolver
from chalkproof.meaning.scope import Assumed
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.traverse import free_names, walk
from chalkproof.terms.tree import ONE, Condition, Ref, Term


def read_assumption(r: Resolver, entry: Assumed) -> list[Condition]:
    with r.apart(entry.text):
        found = conditions.relations(r, entry.row)
    return [_general(condition, r) for condition in found] if entry.general else found


def _general(condition: Condition, r: Resolver) -> Condition:
    """A bare index or argument with no stated bounds ranges over all its values."""
    free = free_names(condition)
    ranges: dict[Ref, tuple[Term, Term] | None] = {}
    for node in walk(condition):
        places: Iterable[tuple[Term, Term | None]] = ()
        if isinstance(node, t.Entry):
            places = zip((node.row, node.column), shape_of(node.matrix), strict=True)
        elif isinstance(node, Ref):
            places = ((argument, None) for argument in node.args)
        for index, size in places:
            if isinstance(index, Ref) and index.name in free and _is_bare(index, r):
                ranges[index] = (ONE, size) if size else ranges.get(index)
    for index, bounds in ranges.items():
        condition = t.ForAll(index, bounds, condition)
    return condition


def _is_bare(index: Ref, r: Resolver) -> bool:
    if index.args or "_" in index.name or index.domain == "size" or not is_scalar(index):
        return False
    stated = (a for a in r.scope.assumptions if any(atom.text == index.name for atom in a.row))
    return index.name not in r.definitions and not any(
        all(not x.parts for x in a.row) for a in stated
    )
