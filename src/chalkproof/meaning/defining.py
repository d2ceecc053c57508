"""Reads a definition, when a chain first uses it."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from chalkproof.meaning import calls
from chalkproof.meaning.names import is_bold, name_of, plain
from chalkproof.meaning.scope import Defined, Rank
from chalkproof.meaning.shaping import COLUMN, ROW
from chalkproof.notation.atoms import Row, Unreadable, atoms_in
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Definition
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.tree import ONE, Ref, Term

if TYPE_CHECKING:
    from chalkproof.meaning.resolver import Resolver


def by_entries(r: Resolver, key: str) -> Defined | None:
    """A vector or matrix that is used whole, and defined only entry by entry."""
    rank = r.rank(key) if key in r.inference.whole else None
    marks = {"vector": "#", "matrix": "#,#", None: ""}[rank]
    for stem in (key, plain(key), plain(key).lower()) if marks and "#" not in key else ():
        entry = r.scope.definitions.get(f"{stem}_{{{marks}}}")
        if entry and not r.rank(entry.head.key):
            return replace(entry, head=replace(entry.head, indices=(), entry=entry.head.indices))
    return None


def define(r: Resolver, key: str, entry: Defined) -> Definition:
    head = entry.head
    with r.apart(key):
        indices = [_parameter(r, row) for row in (*head.indices, *head.entry)]
        arguments = [_parameter(r, row) for row in head.arguments]
        for index in indices:
            r.narrow(index, "integer")
        for argument in arguments:
            _rank_by_subscripts(r, argument, entry.body)
        r.parameters = frozenset(ref.name for ref in (*indices, *arguments))
        r.ranges = {index.name: [] for index in indices}
        body = r.term(entry.body)
        for axis, index in enumerate(indices):
            own = r.inference.size(head.key + "'" * axis)
            for size in r.ranges[index.name]:
                r.inference.unify(own, size)
        if head.entry:
            body = _tabulated(r, key, entry, indices[len(head.indices) :], body)
        elif key in r.scope.declarations or r.rank(key):
            _conform(r, key, body)
    parameters = (*indices[: len(head.indices)], *arguments)
    r.inputs[key] = calls.reached(r, body) - {ref.name for ref in parameters}
    return Definition(Ref(key, parameters, shape_of(body)), body)


def _parameter(r: Resolver, row: Row) -> Ref:
    name = r.name(row[0]).literal
    return Ref(name, (), r.shape(name), r.domain(name))


def _rank_by_subscripts(r: Resolver, parameter: Ref, body: Row) -> None:
    """In `H(p) := -Σ p_k log p_k`, `p` is a vector."""
    for atom in atoms_in(body):
        if atom.sub and atom.kind == "letter" and plain(atom.text) == plain(parameter.name):
            name = name_of(atom, r.is_index)
            if name.lower and not name.is_numbered and not r.rank(name.template):
                if not r.rank(parameter.name):
                    rank: Rank = "vector" if len(name.lower) == 1 else "matrix"
                    r.inference.set_rank(parameter.name, rank)
                r.inference.note(r.inference.whole, parameter.name)


def _conform(r: Resolver, key: str, body: Term) -> None:
    """What is declared or written as a vector is defined as one."""
    declared = key in r.scope.declarations
    if r.rank(key) and (declared or is_bold(key.partition("(")[0].partition("_")[0])):
        r.shaper.promote(body)
        if is_scalar(body):
            raise Unreadable("it is a scalar, but the name is that of a vector or a matrix")
    if declared and not r.shaper.fits(r.shape(key), shape_of(body)):
        raise Unreadable("its shape is not the one declared")


def _tabulated(r: Resolver, key: str, entry: Defined, indices: list[Ref], body: Term) -> Term:
    first = len(entry.head.indices)
    sizes = [r.inference.size(entry.head.key + "'" * (first + a)) for a in range(len(indices))]
    shape = (sizes[0], sizes[1] if len(sizes) > 1 else ONE)
    if key in r.scope.declarations:
        r.shaper.fits(shape, r.shape(key))
    row, column, *_ = *indices, COLUMN, ROW
    return t.Tabulate(row, column, shape, r.shaper.scalar(body, "an entry"))


def as_square(r: Resolver, matrix: Ref) -> Ref:
    """A matrix that has a square root is defined as the square of it."""
    r.shaper.is_square(matrix)
    r.roots[matrix] = root = replace(matrix, name=matrix.name + "^{1/2}")
    r.definitions[matrix.name] = Definition(matrix, t.Mul((root, root)))
    r.inputs[matrix.name] = frozenset({root.name})
    return matrix
