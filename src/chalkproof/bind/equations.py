"""Which equations a line follows: the one before its arrow, or the latest of its block."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from chalkproof.bind.chain import Antecedent, Arrow
from chalkproof.bind.context import Context, Premise
from chalkproof.bind.keys import letter_of, letters_in
from chalkproof.bind.marks import is_rate
from chalkproof.bind.memory import Memory
from chalkproof.bind.outline import Line
from chalkproof.bind.runs import is_constant, unmarked
from chalkproof.document import Block
from chalkproof.syntax import tree as s
from chalkproof.syntax.tree import Name, Tree
from chalkproof.syntax.vocabulary import plain

ARROWS = {"implies": Arrow.IMPLIES, "iff": Arrow.IFF}


class Equations:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._latest: dict[Block, Antecedent] = {}
        self._unknowns: dict[Block, set[str]] = {}
        self._unsolved: dict[Block, set[str]] = {}
        self._differential: dict[tuple[Block, Name], Antecedent] = {}
        self._posed_in = -1  # a sentence

    @property
    def latest(self) -> Antecedent | None:
        return self._latest.get(self._memory.place.block)

    @property
    def letters(self) -> frozenset[str]:
        premises = self.latest.premises if self.latest else ()
        return letters_in(*(premise.relation for premise in premises))

    @property
    def unknowns(self) -> frozenset[str]:
        """The letters of the equations that this block and its parents have posed."""
        blocks = filter(self._memory.is_within, self._unknowns)
        return frozenset(letter for block in blocks for letter in self._unknowns[block])

    @property
    def are_complete(self) -> bool:
        """Whether this sentence has posed as many equations as unknowns, so that the rest solve."""
        posed = self._of_this_sentence()
        return bool(posed) and len(posed) >= len(self._unknowns_of(posed))

    def _of_this_sentence(self) -> tuple[Premise, ...]:
        latest = self.latest
        while latest and latest.before:
            latest = latest.before
        found = latest.premises if latest and latest.is_posed else ()
        return found if self._posed_in == self._memory.place.sentence else ()

    def pose(self, premise: Premise, is_asked: bool) -> None:
        """Those of one sentence make a system, unless they give one thing two values."""
        left = premise.relation.children[:1]
        is_value = not any(s.names_in(*premise.relation.children[1:]))
        others = (x for x in self._of_this_sentence() if not (is_value and _sets(x, left)))
        system = Antecedent((*others, premise), Arrow.NONE, is_asked=is_asked)
        self.take(system)
        for name in _differentiated(premise.relation):
            self._differential[self._memory.place.block, name] = replace(
                system, premises=(premise,)
            )

    def differential_in(self, name: Name) -> Antecedent | None:
        """The latest differential equation of the block that it is the unknown function of."""
        return self._differential.get((self._memory.place.block, name))

    def are_bounds_for(self, line: Line) -> bool:
        """Whether an inequality in the line's one letter is being solved."""
        latest = self.latest
        is_asked = latest is not None and latest.is_asked and latest.is_bounded
        return is_asked and len(self.letters) == 1 and letters_in(line.relation) == self.letters

    def take(self, system: Antecedent) -> None:
        block, self._posed_in = self._memory.place.block, self._memory.place.sentence
        self._latest[block] = system
        self._unsolved[block] = self._unknowns_of(system.premises)
        self._unknowns.setdefault(block, set()).update(self._unsolved[block])

    def solve(self, name: Name) -> None:
        self._unsolved.get(self._memory.place.block, set()).discard(letter_of(name.stem))

    def go_on_with(self, line: Line) -> bool:
        """Whether the line has only letters of the posed equations that are still unsolved."""
        own = {letter_of(x.stem) for x in s.names_in(line.relation) if not is_constant(x.stem)}
        return bool(own) and own <= self._unsolved.get(self._memory.place.block, set())

    def before(self, line: Line) -> Antecedent | None:
        """The latest equation; or its system, for a line with letters that the one lacks."""
        latest, own = self.latest, letters_in(line.relation)
        if latest and latest.before and not own <= self.letters:
            system = letters_in(*(premise.relation for premise in latest.before.premises))
            return latest.before if own <= system else latest
        return latest

    def is_solved_for(self, name: Name) -> bool:
        """Whether the latest equations have its letter, but not as one of a family."""
        premises = self.latest.premises if self.latest else ()
        written = set(s.names_in(*(premise.relation for premise in premises)))
        return letter_of(name.stem) in self.unknowns and Name(unmarked(name.stem)) in written

    def go_on(self, premise: Premise, source: Antecedent | None) -> None:
        """The next line may follow from this one, or from what was posed or came before."""
        if source and source.before and source.before.is_posed:
            source = source.before
        before = source and Antecedent(
            source.premises, Arrow.NONE, as_roots=source.as_roots, is_asked=source.is_asked
        )
        premises = (replace(premise, general=False),)
        as_roots, is_asked = (source.as_roots, source.is_asked) if source else (False, False)
        self._latest[self._memory.place.block] = Antecedent(
            premises, Arrow.NONE, before, as_roots=as_roots, is_asked=is_asked
        )

    def _unknowns_of(self, premises: Sequence[Premise]) -> set[str]:
        relations = [premise.relation for premise in premises]
        return _unknowns_in(relations, self._memory.context(relations))

    def before_arrow(
        self,
        lines: Sequence[Line],
        place: int,
        posed: Callable[[Line], Premise],
        earlier: Antecedent | None,
    ) -> Antecedent | None:
        """Roots that are listed after an arrow all hang on it. `earlier` is the last display."""
        first = last = place
        while first and _is_other_root(lines[first], lines[first - 1]):
            first -= 1
        while last + 1 < len(lines) and _is_other_root(lines[last + 1], lines[last]):
            last += 1
        arrow = ARROWS.get(lines[first].statement.link)
        if arrow and first and lines[first - 1].statement.in_system and self.latest:
            found = replace(self.latest, arrow=arrow)
        elif arrow and first:
            before = self.before_arrow(lines, first - 1, posed, earlier)
            found = Antecedent((posed(lines[first - 1]),), arrow, before)
        elif arrow and earlier:
            found = replace(earlier, arrow=arrow)
        elif first < last and self.latest and self._are_about(lines[place].cases):
            found = self.latest
        else:
            return None
        roots = [] if lines[place].cases else lines[first : last + 1]
        return replace(
            found,
            before=found.before and replace(found.before, before=None),
            others=tuple(one.sides[-1].tree for one in roots if one is not lines[place]),
            complete=any(one.statement.link == "or" for one in roots[1:]),
            is_last=place == last,
            is_asked=bool(self.latest and self.latest.is_asked),
        )

    def _are_about(self, lines: Sequence[Line]) -> bool:
        names = (x for x in s.names_in(*(one.relation for one in lines)) if not is_constant(x.stem))
        return letters_in(*names) <= self.letters


def _is_other_root(line: Line, before: Line) -> bool:
    """`x = 2 or x = 3`, or another case."""
    return before in line.cases or (
        line.statement.listed
        and all(len(one.signs) == 1 for one in (line, before))
        and (line.statement.link == "or" or line.signs[0].text == before.signs[0].text == "=")
        and isinstance(line.sides[0].tree, Name)
        and line.sides[0].tree == before.sides[0].tree
    )


def _differentiated(relation: Tree) -> Iterator[Name]:
    """The y of y', of ẏ and of dy/dx."""
    for node in s.walk(relation):
        match node:
            case Name(stem, None) if is_rate(node):
                yield Name(plain(stem))
            case s.Derivative(False, _, Name(stem, None)):
                yield Name(stem)


def _unknowns_in(relations: list[Tree], context: Context) -> set[str]:
    """What equations may be solved for: the variables of their derivatives, or any letter."""
    slopes = (node for node in s.walk(*relations) if isinstance(node, s.Derivative | s.Gradient))
    variables = [tree for node in slopes for tree in node.children[:-1]]
    defined = {key.letter for key, entry in context.definitions.items() if not entry.is_case}
    defined |= {letter_of(name.stem) for name in s.names_in(*relations) if is_constant(name.stem)}
    return set(letters_in(*variables)) | (context.reach(letters_in(*relations)) - defined)


def _sets(premise: Premise, left: tuple[Tree, ...]) -> bool:
    relation = premise.relation
    return (
        isinstance(relation, s.Relation) and relation.signs == ("=",) and relation.sides[0] == left
    )
