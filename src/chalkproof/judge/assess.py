"""Decides whether one side of a chain follows from another, under every open reading."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from chalkproof.evaluate import Point, examine
from chalkproof.judge.decide import decide, sample
from chalkproof.meaning.chain import Chain
from chalkproof.meaning.folding import folded, named_in, spare_definitions
from chalkproof.meaning.inference import Mismatch
from chalkproof.meaning.names import letters_in
from chalkproof.meaning.reading import Reading
from chalkproof.meaning.resolver import Choice, Doubt
from chalkproof.meaning.scope import Assumed, Rank
from chalkproof.meaning.sides import Side
from chalkproof.meaning.steps import Posed, pose
from chalkproof.notation.atoms import Unreadable, spell
from chalkproof.results import Verdict
from chalkproof.terms.claims import Claim
from chalkproof.terms.traverse import free_names, walk
from chalkproof.terms.tree import Condition, Integral, is_function_name

MAX_CHOICES = 3
EQUALITIES = ("=", r"\approx", r"\propto", r"\equiv")


@dataclass(frozen=True)
class Link:
    """Two sides of a chain, by their places, and the sign between them."""

    left: int
    sign: str
    right: int


@dataclass(frozen=True)
class Assessment:
    verdict: Verdict
    reason: str
    posed: Posed | None = None
    point: Point | None = None
    doubts: tuple[Doubt, ...] = ()
    code: str = "wrong-step"

    @property
    def holds(self) -> bool:
        return self.verdict in ("proved", "tested")


class Assessor:
    def __init__(self, chain: Chain, ranks: Mapping[str, Rank] | None = None) -> None:
        self.chain, self.ranks = chain, ranks
        self.spent = 0  # the evaluator's work on edits and premises
        row = chain.antecedent
        self.antecedent = (Assumed(row, spell(row), general=False),) if row else ()
        self._readings: dict[tuple[frozenset[str], tuple[Assumed, ...]], Reading] = {}
        self._folded: dict[frozenset[str], Assessor] = {}
        self.main = self.reading()
        self.letters = chain.scope.reach(letters_in(*chain.sides))

    def reading(
        self, chosen: frozenset[str] = frozenset(), extra: tuple[Assumed, ...] = ()
    ) -> Reading:
        if (chosen, extra) not in self._readings:
            chain = self.chain
            self._readings[chosen, extra] = Reading(
                chain.sides,
                chain.scope,
                chosen,
                self.antecedent + extra,
                bool(self.antecedent),
                self.ranks,
            )
        return self._readings[chosen, extra]

    def link(self, left: int, right: int) -> Link | None:
        """`None` if the signs between the two sides say nothing of them."""
        signs = [sign.text for sign in self.chain.signs[left:right]]
        sign = signs[0] if len(signs) == 1 else _composed(signs)
        return Link(left, sign, right) if sign and right < len(self.chain.sides) else None

    def pose(
        self,
        reading: Reading,
        link: Link,
        extra: Sequence[Assumed] = (),
        sides: Sequence[Side] = (),
    ) -> Posed:
        left, right = sides or (reading.sides[link.left], reading.sides[link.right])
        given: list[Condition] = []
        for entry in (*self.antecedent, *extra):
            given += reading.assumed(entry)
        posed = pose(reading, left, link.sign, right, given)
        doubts = [
            Doubt(self.chain.doubts[p], True)
            for p in (link.left, link.right)
            if p in self.chain.doubts
        ]
        if any(entry not in reading.stated for entry in self.antecedent):
            doubts.append(Doubt("the relation that it follows from was not read", True))
        return replace(posed, doubts=(*doubts, *posed.doubts))

    def choices(self, link: Link, lenient: bool) -> list[Choice]:
        sides = self.main.sides[link.left], self.main.sides[link.right]
        return list(
            dict.fromkeys(c for side in sides for c in side.choices if c.lenient == lenient)
        )

    def open_readings(self, link: Link, extra: tuple[Assumed, ...] = ()) -> Iterator[Reading]:
        keys = [choice.key for choice in self.choices(link, lenient=False)]
        if len(keys) > MAX_CHOICES:
            raise Unreadable("it can be read in too many ways")
        for count in range(len(keys) + 1):
            for chosen in combinations(keys, count):
                yield self.reading(frozenset(chosen), extra)

    def folded(self, link: Link, misread: bool) -> Iterator["Assessor"]:
        """Without the definitions that the step can spare; if it was `misread`, without a few."""
        rows = self.chain.sides[link.left], self.chain.sides[link.right], self.chain.antecedent
        most = spare_definitions(self.main, rows)
        few = most - named_in(rows, self.chain.scope) if misread else most
        for spared in filter(None, dict.fromkeys((most, few))):
            if spared not in self._folded:
                scope, ranks = folded(self.main, spared)
                self._folded[spared] = Assessor(replace(self.chain, scope=scope), ranks)
            yield self._folded[spared]

    def assess(self, link: Link, extra: tuple[Assumed, ...] = ()) -> Assessment:
        found = self.as_defined(link, extra)
        stands = found.verdict == "proved" or (found.verdict == "refuted" and not found.doubts)
        for simpler in () if stands else self.folded(link, misread=found.posed is None):
            other = simpler.as_defined(link, extra)
            if other.verdict == "proved":
                return other
        return found

    def as_defined(self, link: Link, extra: tuple[Assumed, ...]) -> Assessment:
        """A reading whose shapes do not fit is not one that the author meant, if another's do."""
        try:
            found = [
                self.under(reading, link, extra) for reading in self.open_readings(link, extra)
            ]
        except Unreadable as fault:
            return Assessment("unchecked", str(fault))
        first, *others = [one for one in found if one.code != "shape-mismatch"] or found
        for other in others:
            if other.holds != first.holds or "unchecked" in (first.verdict, other.verdict):
                choice = self.choices(link, lenient=False)[0]
                both = first.verdict == other.verdict
                return Assessment(
                    "unchecked", first.reason if both else choice.cure.format(choice.question)
                )
            first = other if other.verdict == "tested" else first
        return first

    def under(self, reading: Reading, link: Link, extra: Sequence[Assumed] = ()) -> Assessment:
        try:
            posed = self.pose(reading, link, extra)
        except Mismatch as fault:
            sides = reading.sides[link.left], reading.sides[link.right]
            doubts = [doubt for side in sides for doubt in side.doubts]
            doubts += (
                [] if fault.certain else [Doubt(f"{fault}: `assume` the shapes that are meant")]
            )
            return Assessment("refuted", str(fault), doubts=tuple(doubts), code="shape-mismatch")
        except Unreadable as fault:
            return Assessment("unchecked", str(fault))
        if posed.doubts and _integrates_a_stranger(posed):
            return Assessment("unchecked", posed.doubts[0].reason)
        decision = decide(posed.claim)
        if decision.verdict == "proved" and posed.rounded:
            return Assessment("proved", "arithmetic to the digits shown", posed)
        code = (
            "never-defined"
            if decision.verdict == "refuted" and not decision.point
            else "wrong-step"
        )
        return Assessment(
            decision.verdict, decision.reason, posed, decision.point, posed.doubts, code
        )

    def glance(self, claim: Claim, points: int, first: Sequence[Point] = ()) -> str:
        """The evaluator's word on a few points, with its work counted."""
        outcome = examine(claim, points=points, first=first)
        self.spent += outcome.work
        return outcome.status

    def status(self, reading: Reading, link: Link, extra: Sequence[Assumed] = ()) -> str:
        """The evaluator's word alone."""
        try:
            return sample(self.pose(reading, link, extra).claim).status
        except Unreadable:
            return "unknown"


def _integrates_a_stranger(posed: Posed) -> bool:
    """Whether an unknown function that only one side has is integrated: slow, and to no purpose."""
    left, right = map(free_names, posed.shown)
    strangers = {name for name in left ^ right if is_function_name(name)}
    integrals = (node for side in posed.shown for node in walk(side) if isinstance(node, Integral))
    return any(free_names(integral) & strangers for integral in integrals)


def _composed(signs: Sequence[str]) -> str | None:
    """The relation between the ends of a chain."""
    marks = {sign for sign in signs if sign not in ("=", ":=", r"\equiv")}
    for weak, strict in ((r"\le", "<"), (r"\ge", ">")):
        if marks and marks <= {weak, strict}:
            return strict if strict in marks else weak
    if len(marks) == 1 and marks <= {r"\propto", r"\approx"}:
        return marks.pop()
    return None if marks else "="
