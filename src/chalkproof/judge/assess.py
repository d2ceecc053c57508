"""Decides whether one side of a chain follows from another, under every open reading."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations

from chalkproof.bind.chain import Arrow, Chain
from chalkproof.bind.context import Context, Premise
from chalkproof.bind.cues import Cue, Trait
from chalkproof.bind.keys import Key, letter_of
from chalkproof.elaborate.inference import Mismatch
from chalkproof.elaborate.reading import Read, Reading
from chalkproof.elaborate.steps import Question
from chalkproof.elaborate.trace import Choice
from chalkproof.evaluate import Outcome
from chalkproof.judge import effort
from chalkproof.judge.decide import glance
from chalkproof.judge.least import Assessment, Means, with_least_context
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.change import changes
from chalkproof.syntax.grammar import TOO_MANY_READINGS
from chalkproof.syntax.tree import Tree
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim
from chalkproof.terms.traverse import free_names, walk

MOST_CHOICES = 3
EQUALITIES = ("=", r"\approx", r"\propto", r"\equiv")


@dataclass(frozen=True)
class Link:
    """Two sides of a chain, by their places, and the sign between them."""

    left: int
    sign: str
    right: int


class Assessor:
    """`premises` are assumed beside the stated ones: by default, the relation before an arrow."""

    def __init__(
        self,
        chain: Chain,
        trees: Sequence[Tree] = (),
        context: Context | None = None,
        premises: tuple[Premise, ...] | None = None,
        like: Reading | None = None,
    ) -> None:
        self._like = like
        self.chain, self.context = chain, context or chain.context
        self.trees = list(trees) or [side.tree for side in chain.sides]
        source = chain.antecedent
        arrow = source.premises if source and source.arrow is not Arrow.NONE else ()
        self.premises = arrow if premises is None else premises
        self._readings: dict[frozenset[object], Reading] = {}
        self._found: dict[Link, Assessment] = {}

    def assuming(self, premises: tuple[Premise, ...]) -> "Assessor":
        return Assessor(self.chain, self.trees, self.context, premises, self._first_reading)

    def of(self, trees: Sequence[Tree], context: Context | None = None) -> "Assessor":
        """For other trees in the same names, which keep their shapes."""
        return Assessor(self.chain, trees, context or self.context, self.premises, self.main)

    @property
    def _first_reading(self) -> Reading | None:
        return self._readings.get(frozenset())

    def reading(self, chosen: frozenset[object] = frozenset()) -> Reading:
        if chosen not in self._readings:
            effort.require()
            like = None if chosen else self._like
            self._readings[chosen] = Reading(
                self.trees, self.context, chosen, self.premises, like=like
            )
            effort.spend(effort.READING_UNIT * self._readings[chosen].inference.work)
        return self._readings[chosen]

    @property
    def main(self) -> Reading:
        return self.reading()

    def link(self, left: int, right: int) -> Link | None:
        """`None` if the signs between the two sides say nothing of them."""
        signs = [sign.text for sign in self.chain.signs[left:right]]
        sign = signs[0] if len(signs) == 1 else _composed(signs)
        return Link(left, sign, right) if sign and right < len(self.trees) else None

    def choices(self, link: Link, even: bool) -> list[Choice]:
        sides = self.main.sides[link.left], self.main.sides[link.right]
        return list({c: None for side in sides for c in side.trace.choices if c.even == even})

    def assess(self, link: Link) -> Assessment:
        if link not in self._found:
            self._found[link] = self._assessed(link)
        return self._found[link]

    def seems_to_hold(self, link: Link, look: Callable[[Claim], Outcome] = glance) -> bool:
        """By the evaluator's word alone, in the likeliest reading."""
        with suppress(Unreadable):
            sides = self.main.sides
            question = Question(self.main, sides[link.left], link.sign, sides[link.right])
            if not _integrates_a_stranger(question):
                claim = question.pose(Means(question, self.premises).full).claim
                return look(claim).status == "holds"
        return False

    def _assessed(self, link: Link) -> Assessment:
        """What changes is judged first in a costly line, and last in one that is not read."""
        is_costly = any(
            isinstance(n, s.Integral | s.Limit | s.Infinity) for n in s.walk(self.trees[link.left])
        )
        if (part := self.by_changes(link) if is_costly else None) and part.verdict == "proved":
            return part
        found = self._under_open_readings(link)
        if found.verdict == "proved" or found.point:
            return found
        if found.posed is None and (plainer := self._without_guesses()):
            if (other := plainer.assess(link)).verdict == "proved":
                return other
        if found.verdict != "refuted" or not found.is_certain:
            part = part if is_costly else self.by_changes(link)
            if part and part.verdict == "proved":
                return part
        return found

    def _without_guesses(self) -> "Assessor | None":
        """A definition from another block that does not fit here is not the one that is meant."""
        definitions = self.context.definitions.items()
        return self._without({k for k, said in definitions if said.guessed and not said.is_case})

    def without_unread_guesses(self) -> "Assessor":
        """Nor is one that cannot be read here."""
        with suppress(Unreadable, RecursionError):
            unread = (one.said for one in self.main.r.lowered.values() if one.fault)
            return self._without({said.head.key for said in unread if said.guessed}) or self
        return self

    def _without(self, keys: set[Key]) -> "Assessor | None":
        context = self.context
        kept = {key: said for key, said in context.definitions.items() if key not in keys}
        traits = context.traits.union((key.family, Trait.TIED) for key in keys)
        context = replace(context, definitions=kept, traits=traits)
        return Assessor(self.chain, self.trees, context, self.premises) if keys else None

    def _under_open_readings(self, link: Link) -> Assessment:
        """A reading whose shapes do not fit is not one that the author meant, if another's do."""
        try:
            choices = self.choices(link, even=True)
            if len(choices) > MOST_CHOICES:
                raise Unreadable(TOO_MANY_READINGS)
            readings = [
                self.reading(frozenset(c.key for c in group)) for group in _subsets(choices)
            ]
        except Unreadable as fault:
            return Assessment("unchecked", fault.message)
        found = [
            self.between(one, one.sides[link.left], link.sign, one.sides[link.right])
            for one in readings
        ]
        first, *others = [one for one in found if one.code != "shape-mismatch"] or found
        for other in others:
            if other.holds != first.holds or "unchecked" in (first.verdict, other.verdict):
                unclear = say(
                    "it can be read in two ways; in the second, {why}", why=choices[0].question
                )
                return Assessment(
                    "unchecked", first.reason if first.verdict == other.verdict else unclear
                )
            first = other if other.verdict == "tested" else first
        return first

    def between(self, reading: Reading, left: Read, sign: str, right: Read) -> Assessment:
        try:
            question = Question(reading, left, sign, right)
            if _integrates_a_stranger(question):
                return Assessment(
                    "unchecked", next(iter(left.trace.gaps | right.trace.gaps)).reason
                )
            return with_least_context(question, Means(question, self.premises))
        except Mismatch as fault:
            certain = fault.certain and not (left.trace.gaps or right.trace.gaps)
            return Assessment("refuted", fault.message, code="shape-mismatch", is_certain=certain)
        except Unreadable as fault:
            return Assessment("unchecked", fault.message)

    def by_changes(self, link: Link) -> Assessment | None:
        """Judges only the parts that differ. Any letter that the rest may bind is free in them."""
        trees = self.trees[link.left], self.trees[link.right]
        pairs = changes(*trees)
        if link.sign != "=" or pairs == [trees] or not all(side.row for side in self.chain.sides):
            return None
        bound = set(map(letter_of, _bound_letters(trees)))
        definitions = self.context.definitions.items()
        kept = {
            key: said for key, said in definitions if not said.is_case and key.letter not in bound
        }
        context = replace(
            self.context, definitions=kept, premises=(), cues=self.context.cues - {Cue.EINSTEIN}
        )
        found = Assessment("proved", "the same expression")
        with suppress(Unreadable):
            reading = Reading(trees, context, parts=pairs)
            for left, right in reading.parts:
                if any(c.even for side in (left, right) for c in side.trace.choices):
                    return None
                found = self.assuming(()).between(reading, left, "=", right)
                if found.posed and (found.posed.slack or found.posed.failure):
                    return None  # those are no equalities
                if found.verdict != "proved":
                    break
            return found
        return None


def _bound_letters(trees: Sequence[Tree]) -> Iterator[str]:
    for node in s.walk(*trees):
        match node:
            case s.Range(letters):
                yield from letters
            case s.Integral(variable) | s.Limit(variable):
                yield variable.stem
            case s.Opaque(parts=parts):
                yield from (part.stem for part in parts if isinstance(part, s.Name))
            case s.Evaluated(below=below):
                yield from below.letters


def _subsets(choices: list[Choice]) -> Iterator[tuple[Choice, ...]]:
    return (group for size in range(len(choices) + 1) for group in combinations(choices, size))


def _integrates_a_stranger(question: Question) -> bool:
    """Whether an unknown function that only one side has is integrated: slow, and to no purpose."""
    left, right = question.left, question.right
    known = question.reading.r.shaper.definitions
    strangers = {
        name for name in (left.names ^ right.names) - known.keys() if t.is_function_name(name)
    }
    nodes = (node for side in (left, right) if side.term for node in walk(side.term))
    integrals = (node for node in nodes if isinstance(node, t.Integral))
    return bool(left.trace.gaps or right.trace.gaps) and any(
        free_names(x) & strangers for x in integrals
    )


def _composed(signs: Sequence[str]) -> str | None:
    """The relation between the ends of a chain."""
    marks = {sign for sign in signs if sign not in ("=", ":=", r"\equiv")}
    for weak, strict in ((r"\le", "<"), (r"\ge", ">")):
        if marks and marks <= {weak, strict}:
            return strict if strict in marks else weak
    if len(marks) == 1 and marks <= {r"\propto", r"\approx"}:
        return marks.pop()
    return None if marks else "="
