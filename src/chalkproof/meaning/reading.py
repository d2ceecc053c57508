"""One way to read a chain: its sides and assumptions as closed terms."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

from chalkproof.meaning import calls, conditions
from chalkproof.meaning.expectation import axioms
from chalkproof.meaning.inference import EDIT, Inference, Mismatch, Restart
from chalkproof.meaning.names import plain
from chalkproof.meaning.reductions import letters_outside_sums
from chalkproof.meaning.resolver import Choice, Doubt, Resolver
from chalkproof.meaning.scope import Assumed, Rank, Scope
from chalkproof.meaning.survey import facts_in
from chalkproof.meaning.ties import ties_of
from chalkproof.meaning.unfold import unfold
from chalkproof.notation.atoms import Atom, Row, Unreadable, spell
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Model
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.traverse import N, free_names, walk
from chalkproof.terms.tree import ONE, Condition, Ref, Term

MAX_PASSES = 80
_OFTEN_SCALAR = {*"CKLNTZ", r"\alpha", r"\beta", r"\epsilon", r"\eta", r"\lambda", r"\tau"}
_CONSTANT = re.compile(r"const(ant)?s?|定数", re.IGNORECASE)
_SMALL = (r"\epsilon", r"\varepsilon", r"\delta", "h")
_T = TypeVar("_T")


@dataclass(frozen=True)
class Side:
    """`term` is in the author's names. It is `None` if there is a `fault`."""

    row: Row
    term: Term | None = None
    fault: Unreadable | None = None
    doubts: tuple[Doubt, ...] = ()
    choices: tuple[Choice, ...] = ()
    invisible: tuple[Atom, ...] = ()
    antiderivatives: tuple[Ref, ...] = ()
    names: frozenset[str] = field(default=frozenset())  # its own, and those of its definitions
    expects: bool = False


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


def _values(rows: Iterable[Row]) -> frozenset[str]:
    return frozenset(key for row in rows for use, key in facts_in(row) if use == "value")


def without_constant(row: Row) -> Row:
    """The row less its `+ const`."""
    for place, atom in enumerate(row):
        if atom.kind in ("word", "text") and _CONSTANT.fullmatch(atom.text):
            before, after = row[:place], row[place + 1 :]
            if all(side and side[0].text in "+-" for side in (before[::-1], after) if side):
                return before[:-1] + after
    return row


def without_remainder(row: Row) -> tuple[Row, Atom | None]:
    """The row less its closing `+ O(ε²)`, and that ε²."""
    match row:
        case (
            *rest,
            Atom(text="+"),
            letter,
            Atom(text="( )", parts=((Atom() as power,),)) as bracket,
        ):
            small = power.text in _SMALL and spell(power.sup or ()) in ("", "2", "3")
            if plain(letter.text) == "O" and small and not bracket.scripted:
                return tuple(rest), power
    return row, None


def read_side(r: Resolver, row: Row, place: str) -> Side:
    r.place, r.doubts, r.choices, r.invisible, r.antiderivatives = place, [], {}, [], {}
    r.expects = False
    try:
        term = r.term(without_remainder(without_constant(row))[0])
    except Unreadable as fault:
        return Side(row, None, fault, tuple(r.doubts), tuple(r.choices.values()))
    found = tuple(r.choices.values()), tuple(r.invisible), tuple(r.antiderivatives.values())
    return Side(row, term, None, tuple(r.doubts), *found, calls.reached(r, term), r.expects)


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


class Reading:
    def __init__(
        self,
        rows: Sequence[Row],
        scope: Scope,
        chosen: frozenset[str] = frozenset(),
        extra: Sequence[Assumed] = (),
        rearranges: bool = False,
        ranks: Mapping[str, Rank] | None = None,
    ) -> None:
        """`extra` relations are read beside the chain, to be assumed on request.

        If the chain `rearranges` the first of them, the names in that are not new in it.
        """
        self.scope, self.chosen, self.inference = scope, chosen, Inference(dict(ranks or {}))
        self.values = _values(rows)
        self.misfits = False
        self.faults: list[str] = []  # of assumptions that could not be read here
        self.stated: dict[Assumed, list[Condition]] = {}
        self.resolver, self.sides = settle(
            scope, self.inference, chosen, lambda r: self.read_all(r, rows, extra)
        )
        if self.misfits:
            self.try_as_scalars(rows, extra)
        self.inference.frozen = True
        self.definitions = self.resolver.definitions
        conditions_ = [c for entry in scope.assumptions for c in self.stated.get(entry, ())]
        self.declared = frozenset(scope.declarations).union(*map(free_names, conditions_))
        self.familiar = (
            frozenset().union(*map(free_names, self.stated.get(extra[0], ())))
            if rearranges
            else frozenset()
        )
        self.familiar |= calls.reached(self.resolver, t.Add(tuple(map(Ref, self.familiar))))
        self.ties, self.tied = ties_of(self)
        self._closed: dict[t.Node, t.Node] = {}
        self.assumptions = [c for entry in scope.assumptions for c in self.assumed(entry)]
        self.assumptions += [self.close(t.Definite(root)) for root in self.resolver.roots.values()]
        for label in sorted(self.resolver.distributions):
            self.assumptions += [unfold(axiom, {}) for axiom in axioms(label)]

    def try_as_scalars(self, rows: Sequence[Row], extra: Sequence[Assumed]) -> None:
        """A letter was taken for a vector or a matrix for where it stands: it may be a scalar."""
        first = dict(vars(self))
        for name in [
            name for name in self.inference.ranks if name.partition("_")[0] in _OFTEN_SCALAR
        ]:
            self.inference = Inference(scalars=frozenset({name}))
            self.resolver, self.sides = settle(
                self.scope, self.inference, self.chosen, lambda r: self.read_all(r, rows, extra)
            )
            if not self.misfits and all(side.term for side in self.sides):
                return
        vars(self).update(first)

    def read_all(self, r: Resolver, rows: Sequence[Row], extra: Sequence[Assumed]) -> list[Side]:
        r.values = self.values
        r.free_indices = frozenset().union(*map(letters_outside_sums, rows))
        sides = [read_side(r, row, str(place)) for place, row in enumerate(rows)]
        self.misfits = any(isinstance(side.fault, Mismatch) for side in sides)
        for left, right in zip(sides, sides[1:], strict=False):
            try:
                if left.term and right.term:
                    r.shaper.alike([left.term, right.term], "compare")
            except Mismatch:
                self.misfits = True
        self.faults, self.stated = [], {}
        for entry in (*self.scope.assumptions, *extra):
            try:
                self.stated[entry] = read_assumption(r, entry)
            except Unreadable as fault:
                if entry not in extra:
                    self.faults.append(f"the assumption {entry.text} was not read here: {fault}")
        return sides

    def close(self, node: N) -> N:
        if node not in self._closed:
            self._closed[node] = unfold(node, self.definitions, self.ties)
        return self._closed[node]  # type: ignore[return-value]

    def assumed(self, entry: Assumed) -> list[Condition]:
        try:
            return [self.close(condition) for condition in self.stated.get(entry, ())]
        except Unreadable:
            return []

    def edited(self, row: Row, rounded_up: int | None = None) -> Side:
        """Another side, read with the shapes and the definitions that are already settled."""
        r, inference = self.resolver, self.inference
        kept = dict(inference.sizes)
        r.rounded_up = rounded_up
        for _ in range(3):
            inference.changed = False
            side = read_side(r, row, EDIT)
            if not inference.changed:
                break
        inference.sizes, r.rounded_up = kept, None
        return side

    def comparable(self, left: Term, right: Term) -> list[Term]:
        return self.resolver.shaper.alike([left, right], "compare")


def is_readable(row: Row, scope: Scope) -> bool:
    try:
        return settle(scope, Inference(), frozenset(), lambda r: _alone(r, row))[1].fault is None
    except Unreadable:
        return False


def _alone(r: Resolver, row: Row) -> Side:
    r.values = _values([row])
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
        r.values = _values(rows)
        terms = [r.term(row) for row in rows]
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
