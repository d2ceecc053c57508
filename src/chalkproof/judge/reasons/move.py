"""A proved step, with all that its reason may be drawn from."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from chalkproof.bind.chain import Antecedent
from chalkproof.bind.context import Context, Definition, Premise
from chalkproof.elaborate.remainders import without_remainders
from chalkproof.judge.reasons.laws import EVERY_LAW, Law, law_of, needed
from chalkproof.judge.reasons.parts import only_in, stem
from chalkproof.judge.reasons.sketch import Lettering
from chalkproof.syntax import tree as s
from chalkproof.syntax.change import changes, unshared
from chalkproof.syntax.tree import Tree
from chalkproof.terms.claims import Claim
from chalkproof.terms.traverse import children, walk
from chalkproof.terms.tree import Node, Ref, Term


@dataclass(frozen=True)
class Move:
    before: Tree
    sign: str
    after: Tree
    method: str  # the prover's
    lettering: Lettering
    context: Context
    definitions: tuple[Definition, ...] = ()  # that its proof used
    premises: tuple[Premise, ...] = ()  # likewise, with earlier equations
    source: Antecedent | None = None  # the equations before it
    claim: Claim | None = None  # that was proved
    by_independence: bool = False

    @cached_property
    def _trees(self) -> tuple[Tree, Tree]:
        return without_remainders(self.before).tree, without_remainders(self.after).tree

    @cached_property
    def old(self) -> Term:
        return self.lettering.sketch(self._trees[0])

    @cached_property
    def new(self) -> Term:
        return self.lettering.sketch(self._trees[1])

    @property
    def is_exact(self) -> bool:
        """As against equal up to a constant term or factor."""
        return self.sign != r"\propto" and self._trees == (self.before, self.after)

    @cached_property
    def changed(self) -> list[tuple[Tree, Tree]]:
        return [unshared(*pair) or pair for pair in changes(*self._trees)]

    @cached_property
    def pairs(self) -> list[tuple[Term, Term]]:
        """The smallest parts that differ."""
        if self.changed == [self._trees]:
            return [(self.old, self.new)]
        sketch = self.lettering.sketch
        return [(sketch(old), sketch(new)) for old, new in self.changed]

    @cached_property
    def rewritten(self) -> list[tuple[Term, Term]]:
        """The smallest parts that differ and yet are equal."""
        if all(EVERY_LAW.equal(*pair) for pair in self.pairs):
            return self.pairs
        old, new = self.old, self.new
        while type(old) is type(new) and len(children(old)) == len(children(new)):
            match [(a, b) for a, b in zip(children(old), children(new), strict=True) if a is not b]:
                case [(Term() as a, Term() as b)] if EVERY_LAW.equal(a, b):
                    old, new = a, b
                case _:
                    break
        return [(old, new)]

    @cached_property
    def gone(self) -> list[Node]:
        """What the parts that differ had, and have no longer. The outermost comes first."""
        return only_in([old for old, _ in self.pairs], [new for _, new in self.pairs])

    @cached_property
    def come(self) -> list[Node]:
        return only_in([new for _, new in self.pairs], [old for old, _ in self.pairs])

    @cached_property
    def around(self) -> tuple[list[Node], list[Node]]:
        """What is `gone` and what has `come`, with all that encloses it."""
        return only_in([self.old], [self.new]), only_in([self.new], [self.old])

    @property
    def touched(self) -> list[Node]:
        return self.gone + self.come

    @property
    def both_ways(self) -> Iterator[tuple[list[Node], list[Node]]]:
        """For a rule that has the same name when it is used backwards."""
        yield self.gone, self.come
        yield self.come, self.gone

    def written(self, side: int) -> Iterator[Tree]:
        return s.walk(*(pair[side] for pair in self.changed))

    @cached_property
    def laws(self) -> frozenset[Law] | None:
        """Those that it needs. `None` if it needs more than any of them."""
        present = map(law_of, (*walk(self.old), *walk(self.new)))
        return needed(self.old, self.new, {law for law in present if law})

    def needs(self, law: Law) -> bool:
        return law in (self.laws or ())

    @property
    def is_drawn(self) -> bool:
        """Whether its proof used the equations before it."""
        sources = filter(None, (self.source, self.source and self.source.before))
        earlier = {premise.relation for one in sources for premise in one.premises}
        is_used = any(premise.relation in earlier for premise in self.premises)
        return is_used or bool(self.source and self.source.cases)

    @property
    def needs_definitions(self) -> bool:
        """A proof also uses one just to see what varies, as under an expectation."""
        return bool(self.definitions) and self.laws is None

    def meaning(self, name: Node) -> Term | None:
        """The body of a name's definition, if the proof used that."""
        return self._bodies.get(stem(name)) if isinstance(name, Ref) else None

    @cached_property
    def _bodies(self) -> dict[str, Term]:
        return {said.head.key.stem: self.lettering.sketch(said.body) for said in self.definitions}
