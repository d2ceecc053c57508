"""Reading in passes until shapes settle, and the questions that are put to a scope that way."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from chalkproof.meaning import calls
from chalkproof.meaning.assumptions import read_assumption
from chalkproof.meaning.inference import Inference, Restart
from chalkproof.meaning.resolver import Resolver
from chalkproof.meaning.scope import Scope
from chalkproof.meaning.sides import Side, read_side, values_in
from chalkproof.notation.atoms import Row, Unreadable
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Model
from chalkproof.terms.tree import Condition, Term

MAX_PASSES = 80
_T = TypeVar("_T")


def settle(
    scope: Scope, inference: Inference, chosen: frozenset[str], read: Callable[[Resolver], _T]
) -> tuple[Resolver, _T]:
    """Reads again and again, until a pass learns nothing new."""
    for _ in range(MAX_PASSES):
        inference.begin_pass()
        resolver = Resolver(scope, inference, chosen)
        try:
            result = read(resolver)
        except Restart:
            continue
        except Unreadable:
            if inference.changed:
                continue
            raise
        if not inference.changed:
            return resolver, result
    raise Unreadable("the shapes of its names could not be settled")


def is_readable(row: Row, scope: Scope) -> bool:
    try:
        return settle(scope, Inference(), frozenset(), lambda r: _alone(r, row))[1].fault is None
    except Unreadable:
        return False


def _alone(r: Resolver, row: Row) -> Side:
    r.values = values_in([row])
    return read_side(r, row, "")


def is_vector(key: str, scope: Scope) -> bool:
    with suppress(Unreadable):
        return settle(scope, Inference(), frozenset(), lambda r: r.is_present(key))[1]
    return False


def check_directive(scope: Scope, before: Scope) -> Scope:
    """The scope, if what a directive has added to it can be read."""

    def read(r: Resolver) -> None:
        for entry in scope.assumptions[len(before.assumptions) :]:
            read_assumption(r, entry)
        for key, declared in scope.declarations.items():
            if declared is not before.declarations.get(key):
                r.shape(key)
        for key, defined in scope.definitions.items():
            if defined is not before.definitions.get(key):
                r.check_definition(key)
        if scope.log_base is not before.log_base and scope.log_base is not None:
            base = r.term(scope.log_base)
            if (value := t.rational(base)) is not None and (value <= 0 or value == 1):
                raise Unreadable("a base is positive, and not 1")

    settle(scope, Inference(), frozenset(), read)
    return scope


def read_model(scope: Scope, rows: Sequence[Row]) -> tuple[Model, list[Term]]:
    """Everything in force, and the rows as terms in it."""

    def read(r: Resolver) -> tuple[list[Term], list[Condition]]:
        r.values = values_in(rows)
        terms = [r.term(row) for row in rows]
        for name in sorted(frozenset().union(*(calls.reached(r, term) for term in terms))):
            if name in scope.definitions:
                r.check_definition(name)  # or it would pass for an unknown
        for key in scope.definitions:
            r.definition(key)
        found: list[Condition] = []
        for entry in scope.assumptions:
            with suppress(Unreadable):
                found += read_assumption(r, entry)
        return terms, found

    r, (terms, found) = settle(scope, Inference(), frozenset(), read)
    keys = [key for key in (*scope.definitions, *r.definitions) if key in r.definitions]
    return Model({key: r.definitions[key] for key in keys}, tuple(found)), terms
