"""One way to read a chain: its sides and assumptions as closed terms."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from chalkproof.meaning import calls
from chalkproof.meaning.assumptions import read_assumption
from chalkproof.meaning.expectation import axioms
from chalkproof.meaning.inference import EDIT, Inference, Mismatch
from chalkproof.meaning.names import is_capital
from chalkproof.meaning.passes import settle
from chalkproof.meaning.resolver import Resolver
from chalkproof.meaning.scope import Assumed, Rank, Scope
from chalkproof.meaning.sides import Side, read_side, values_in
from chalkproof.meaning.subscripts import letters_outside_sums
from chalkproof.meaning.ties import ties_of
from chalkproof.meaning.unfold import unfold
from chalkproof.notation.atoms import Row, Unreadable
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import N, free_names
from chalkproof.terms.tree import Condition, Ref, Term

_OFTEN_SCALAR = {*"CKLNTZ", r"\alpha", r"\beta", r"\epsilon", r"\eta", r"\lambda", r"\tau"}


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
        self.values = values_in(rows)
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
        unread = sum(not (side.term or isinstance(side.fault, Mismatch)) for side in self.sides)
        for name in _often_scalar(self.inference):
            scalars, more = frozenset[str](), {name}
            while more:  # the next letter may be taken for one in its place
                self.inference = Inference(scalars=(scalars := scalars | more))
                self.resolver, self.sides = settle(
                    self.scope, self.inference, self.chosen, lambda r: self.read_all(r, rows, extra)
                )
                if not self.misfits and sum(not side.term for side in self.sides) <= unread:
                    return
                more = {x for x in _often_scalar(self.inference) if not is_capital(x)}
        vars(self).update(first)

    def read_all(self, r: Resolver, rows: Sequence[Row], extra: Sequence[Assumed]) -> list[Side]:
        r.values = self.values
        r.free_indices = frozenset().union(*map(letters_outside_sums, rows))
        sides = [read_side(r, row, str(place)) for place, row in enumerate(rows)]
        self.misfits = any(isinstance(side.fault, Mismatch) for side in sides)
        for left, right in pairwise(sides):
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


def _often_scalar(inference: Inference) -> list[str]:
    return [name for name in inference.ranks if name.partition("_")[0] in _OFTEN_SCALAR]
