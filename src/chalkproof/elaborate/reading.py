"""One way to read some trees: their terms, with the shapes and definitions that they share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import TypeVar

from chalkproof.bind import conventions
from chalkproof.bind.context import Context, Premise
from chalkproof.bind.usage import Use, facts_in
from chalkproof.elaborate.conditions import premise_conditions
from chalkproof.elaborate.definitions import lower_cases
from chalkproof.elaborate.expressions import Elaborator
from chalkproof.elaborate.inference import EDIT, Inference, Mismatch
from chalkproof.elaborate.losses import withdraw_where_curved
from chalkproof.elaborate.lowering import Frame
from chalkproof.elaborate.quantities import labelled
from chalkproof.elaborate.remainders import without_remainders
from chalkproof.elaborate.residues import without_modulus
from chalkproof.elaborate.ties import TieFinder
from chalkproof.elaborate.trace import Trace
from chalkproof.elaborate.wholes import whole_side
from chalkproof.messages import Message, say
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.tree import Tree
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Definition
from chalkproof.terms.traverse import free_names
from chalkproof.terms.tree import Condition, Term

MOST_ROUNDS = 80
_T = TypeVar("_T")


@dataclass(frozen=True)
class Read:
    """`term` is in the author's names. It is `None` if there is a `fault`."""

    tree: Tree
    trace: Trace
    term: Term | None = None
    fault: Unreadable | None = None
    names: frozenset[str] = field(default=frozenset())  # its own, and those of its definitions


def settle(
    context: Context,
    inference: Inference,
    chosen: frozenset[object],
    lower: Callable[[Elaborator], _T],
) -> tuple[Elaborator, _T]:
    """Lowers again and again, until a round infers nothing new."""
    for _ in range(MOST_ROUNDS):
        inference.begin_round()
        r = Elaborator(context, inference, chosen)
        try:
            result = lower(r)
        except Unreadable:
            if not inference.changed:
                raise
        else:
            if not inference.changed:
                return r, result
    raise Unreadable(say("the shapes of its names could not be settled"))


def frame_of(trees: Sequence[Tree]) -> Frame:
    values = frozenset(f.family for tree in trees for f in facts_in(tree) if f.use is Use.VALUE)
    free = frozenset[str]().union(*(s.free_letters(x, True) for x in trees))
    slopes = (node for node in s.walk(*trees) if isinstance(node, s.Derivative))
    by = frozenset(name.stem for slope in slopes for name in s.names_in(*slope.variables))
    counters, label = frozenset(_counters(trees)), labelled(trees)
    return Frame(values=values, free=free, counters=counters, differentiated_by=by, labelled=label)


def _counters(trees: Sequence[Tree]) -> Iterator[str]:
    for node in s.walk(*trees):
        match node:
            case s.Name(sub=s.Subscript(letters=letters)):
                yield from letters
            case s.Applied(bracket=s.Group("[ ]", items)):
                yield from (item.stem for item in items if isinstance(item, s.Name))


class Reading:
    def __init__(
        self,
        trees: Sequence[Tree],
        context: Context,
        chosen: frozenset[object] = frozenset(),
        extra: Sequence[Premise] = (),
        parts: Sequence[tuple[Tree, Tree]] = (),
        like: "Reading | None" = None,
    ) -> None:
        """Each tree is compared with the next, and so is each pair of their `parts`.

        The stated premises are read beside them, and so are the `extra` ones. Names begin with
        the ranks that they have in the reading that it is `like`.
        """
        self.context, self.chosen = context, chosen
        self._trees, self._pairs, self._extra = trees, parts, extra
        self._frame = frame_of(trees)
        self._settle(like.inference.head_start() if like else Inference())
        if self._misfits and not like:
            self._try_as_scalars()
        self.inference.frozen = True

    def _settle(self, inference: Inference) -> None:
        self.inference = inference
        self.r, _ = settle(self.context, inference, self.chosen, self._lower)

    def _try_as_scalars(self) -> None:
        """A letter was taken for a vector or a matrix for where it stands: it may be a scalar."""
        first = dict(vars(self))
        unread = sum(not (side.term or isinstance(side.fault, Mismatch)) for side in self.sides)
        for name in _often_scalar(self.inference):
            scalars, more = frozenset[str](), {name}
            while more:  # the next letter may be taken for one in its place
                self._settle(Inference(scalars=(scalars := scalars | more)))
                if not self._misfits and sum(not side.term for side in self.sides) <= unread:
                    return
                more = {x for x in _often_scalar(self.inference) if not self.r.shaper.is_capital(x)}
        vars(self).update(first)

    def _lower(self, r: Elaborator) -> None:
        self.sides = [self._read(r, tree, str(place)) for place, tree in enumerate(self._trees)]
        for side in self.sides if self._pairs else ():
            _salvage(r, side.tree)
        self.parts = [(self._read(r, a, "part"), self._read(r, b, "parts")) for a, b in self._pairs]
        self._misfits = any(isinstance(side.fault, Mismatch) for side in self.sides)
        for left, right in (*pairwise(self.sides), *self.parts):
            try:
                if left.term and right.term:
                    r.shaper.alike([left.term, right.term])
            except Mismatch:
                self._misfits = True
        self.conditions: dict[Premise, list[Condition]] = {}
        self.unread: dict[Premise, Message] = {}
        self.doubted: dict[Premise, Message] = {}
        for premise in (*(p for p in self.context.premises if p.is_stated), *self._extra):
            r.trace = Trace()
            try:
                self.conditions[premise] = premise_conditions(r, premise)
            except Unreadable as fault:
                self.unread[premise] = fault.message
            if doubt := next((gap for gap in r.trace.gaps if gap.is_doubt), None):
                self.doubted[premise] = doubt.reason
        withdraw_where_curved(r, (side.term for side in self.sides if side.term))
        lower_cases(r, frozenset[str]().union(*(side.names for side in self.sides)))

    def _read(self, r: Elaborator, tree: Tree, place: str) -> Read:
        r.frame, r.trace = replace(self._frame, place=place), Trace(orders={})
        if place == EDIT and r.frame.labelled and labelled([self._trees[-2], tree]):
            r.frame = replace(r.frame, labelled=tree)
        try:
            term = whole_side(r, without_remainders(without_modulus(tree)).tree)
        except Unreadable as fault:
            return Read(tree, r.trace, fault=fault)
        return Read(tree, r.trace, term, names=r.reached(term))

    def edited(self, tree: Tree) -> Read:
        """Another side, read with the shapes and the definitions that are already settled."""
        inference, kept = self.inference, dict(self.inference.sizes)
        for _ in range(3):
            inference.changed = False
            side = self._read(self.r, tree, EDIT)
            if not inference.changed:
                break
        inference.sizes = kept
        return side

    @property
    def definitions(self) -> dict[str, Definition]:
        lowered = {name: one.definition for name, one in self.r.lowered.items() if one.definition}
        return lowered | self.r.shaper.definitions

    @cached_property
    def tied(self) -> TieFinder:
        sides = [*self.sides, *(side for pair in self.parts for side in pair)]
        stated = (c for premise in self.conditions.values() for c in premise)
        familiar = frozenset[str]().union(*map(free_names, stated))
        familiar |= self.r.reached(t.Add(tuple(map(t.Ref, familiar))))
        if any(side.trace.antiderivatives for side in sides):
            keys = self.inference.keys.items()
            familiar |= {n for n, key in keys if key.stem in conventions.CONSTANTS_OF_INTEGRATION}
        objectives = filter(None, (side.trace.objective for side in sides))
        familiar |= {variable.name for one in objectives for variable in one.variables}
        moved = set[str]().union(*(side.trace.moved for side in sides))
        timed = set[str]().union(*(side.trace.timed for side in sides))
        return TieFinder(self.r, [x.term for x in sides if x.term], familiar, moved, timed)


def _salvage(r: Elaborator, tree: Tree) -> None:
    """The parts of an unread side that can be read still show the shapes of its names."""
    pending: Iterable[Tree] = [tree]
    while pending:
        unread = []
        for part in pending:
            with suppress(Unreadable):
                r.term(part)
                continue
            unread.append(s.likeliest(part))
        pending = [
            child for part in unread for child in part.children if not isinstance(part, s.Name)
        ]


def _often_scalar(inference: Inference) -> list[str]:
    return [name for name in inference.ranks if inference.keys[name].stem in conventions.SCALARS]
