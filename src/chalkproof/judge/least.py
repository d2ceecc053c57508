"""Decides a question with the least of its context that will do."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from chalkproof.bind.context import Definition, Premise
from chalkproof.bind.cues import Cue
from chalkproof.bind.heads import keys_in
from chalkproof.elaborate.models import variables_in
from chalkproof.elaborate.steps import Extent, Posed, Question
from chalkproof.evaluate import Point
from chalkproof.judge import effort
from chalkproof.judge.decide import contradictory, decide, glance, sample
from chalkproof.messages import say
from chalkproof.results import Used, Verdict
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.change import changes
from chalkproof.syntax.relations import whole_number
from chalkproof.syntax.tree import Tree
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import size_of, walk

_OF_SUMS = ("algebra", "rules of sums", "by assumption", "by definition", "arithmetic")
_LARGEST_PREMISE = 150
_MOST_DROPPED = 5  # premises that are tried one by one, to see if the step needs them


@dataclass(frozen=True)
class Assessment:
    verdict: Verdict
    reason: str
    question: Question | None = None
    posed: Posed | None = None
    extent: Extent = Extent()
    point: Point | None = None
    code: str = "wrong-step"
    facts: tuple[Premise, ...] = ()  # earlier equations that were put in
    is_certain: bool = True  # of a mismatch: the shapes are declared

    @property
    def holds(self) -> bool:
        return self.verdict in ("proved", "tested")

    @property
    def is_in_doubt(self) -> bool:
        """Whether a side may have been misread. An earlier equation then shows nothing as one."""
        sides = (self.question.left, self.question.right) if self.question else ()
        return any(gap.is_doubt for side in sides for gap in side.trace.gaps)

    def used(self) -> Iterator[Used]:
        if not (self.question and self.posed):
            return
        reading, names = self.question.reading, self.question.names
        context = reading.context
        for key, declared in context.declarations.items():
            if (
                key.latex in names
                and declared.text
                and (declared.rank or declared.domain != "real")
            ):
                yield Used(declared.text, "premise")
        for name, lowered in reading.r.lowered.items():
            if name in self.posed.definitions:
                said = lowered.said
                if said.is_notation:
                    yield Used(said.text, "notation", guessed=True)
                else:
                    yield Used(said.text, "definition", said.guessed)
        yield from (
            Used(one.text, "premise", one.guessed) for one in (*self.posed.premises, *self.facts)
        )
        if context.log_base and (self.question.left.trace.logs or self.question.right.trace.logs):
            yield Used(context.log_base.text, "premise")
        built_in = self.question.left.trace.stated | self.question.right.trace.stated
        yield from (Used(text, "premise") for text in built_in)
        guesses = (*self.question.guesses(), *self.question.evident())
        yield from (Used(text, "notation", guessed=True) for text in guesses)


class Means:
    """What a step may use. A guess counts only if the step visibly puts it in."""

    def __init__(self, question: Question, extra: tuple[Premise, ...] = ()) -> None:
        reading = question.reading
        self._question, self._context = question, reading.context
        lowered = {name: one.said for name, one in reading.r.lowered.items() if one.definition}
        self.stated = frozenset(name for name, said in lowered.items() if not said.guessed)
        self.every = frozenset(lowered)
        pairs = changes(question.left.tree, question.right.tree) if lowered else []
        left, right = (self._written([pair[side] for pair in pairs]) for side in (0, 1))
        self.leaving = (left ^ right) | (self._differentiated() & self.every)
        staying = (left & right) - self._differentiated()
        guessed = (
            name for name in self.every - self.stated - staying if self._may_use(lowered[name])
        )
        self.allowed = self.stated.union(guessed)
        self.premises = (*filter(self._is_usable, reading.context.premises), *extra)

    def _written(self, trees: list[Tree]) -> frozenset[str]:
        usage = self._context.usage
        keys = {key for tree in trees for key in keys_in(tree, usage)}
        functions = (
            other for key in keys if not key.call for other in self._context.functions(key)
        )
        return frozenset(key.latex for key in (*keys, *functions))

    def _slopes(self) -> list[s.Derivative | s.Gradient]:
        nodes = s.walk(self._question.left.tree, self._question.right.tree)
        return [node for node in nodes if isinstance(node, s.Derivative | s.Gradient)]

    def _differentiated(self) -> frozenset[str]:
        """∂y/∂x puts y in, though y may stand in the result."""
        bodies = (s.likeliest(node.body) for node in self._slopes())
        names = [body.head if isinstance(body, s.Applied) else body for body in bodies]
        trees = self._question.left.tree, self._question.right.tree
        primed = (replace(name, primes=0) for name in s.names_in(*trees) if name.primes)
        return self._written([name for name in (*names, *primed) if isinstance(name, s.Name)])

    def varies(self, name: str) -> bool:
        """Whether it is differentiated, or differentiated by: then it has no one value."""
        trees = self._question.left.tree, self._question.right.tree
        variables = self._written([one for tree in trees for one in variables_in(tree)])
        calls = (node for node in s.walk(trees[0]) if isinstance(node, s.Applied))
        primed = self._written([call.bracket for call in calls if call.head.primes])
        return name in variables | self._differentiated() | (primed & self._written([trees[1]]))

    def _may_use(self, said: Definition) -> bool:
        if not said.is_case:
            return True
        name, (left, right) = said.head.key.latex, (self._question.left, self._question.right)
        if said.body == whole_number(0) and name in right.names and left.names:
            return False  # much is 0 at 0, so it must leave the line from left to right
        return said.proves and Cue.UNIVERSAL not in self._context.cues and not self.varies(name)

    def _is_usable(self, premise: Premise) -> bool:
        conditions = self._question.reading.conditions.get(premise, ())
        return premise.is_stated and (premise.is_directive or all(map(is_easily_met, conditions)))

    @property
    def full(self) -> Extent:
        return Extent(self.allowed, self.allowed, self.premises)

    def extents(self) -> Iterator[Extent]:
        """From the least to the most."""
        for names in dict.fromkeys((self.stated, self.allowed)):
            for premises in dict.fromkeys(((), self.premises)):
                leaving = names & self.leaving
                for written_out in (frozenset[str](), self._outermost(leaving), leaving, names):
                    yield Extent(written_out, names, premises)

    def _outermost(self, names: frozenset[str]) -> frozenset[str]:
        """Those that none of the others is defined from."""
        lowered = self._question.reading.r.lowered
        return names.difference(*(lowered[name].inputs for name in names))


def is_easily_met(condition: t.Condition) -> bool:
    """Whether it is worth looking for values that meet it."""
    analytic = any(
        isinstance(n, t.Partial | t.Derivative | t.Integral | t.Limit) for n in walk(condition)
    )
    return not analytic and size_of(condition) <= _LARGEST_PREMISE


def with_least_context(question: Question, means: Means) -> Assessment:
    """Raises `Unreadable` if it claims nothing definite even with all of it."""
    tested: Assessment | None = None
    tried, full = set(), None
    for place, extent in enumerate(means.extents()):
        if place == 1 and sample(full := question.pose(means.full).claim).status == "fails":
            break  # so it fails with any less
        if tested and effort.left() < -effort.GRACE:
            break
        with suppress(Unreadable):
            claim = question.pose(extent).claim
            look = sample if claim == full else glance  # that one has been sampled already
            if claim not in tried and (not place or look(claim).status == "holds"):
                tried.add(claim)
                found = _decided(question, extent)
                if found.verdict == "proved":
                    return _unless_vacuous(_with_fewer_premises(found), means)
                tested = tested or (found if found.holds else None)
    return _unless_vacuous(tested, means) if tested else _decided(question, means.full)


def _decided(question: Question, extent: Extent) -> Assessment:
    posed = question.pose(extent)
    decision = decide(posed.claim)
    reason, doubted = decision.reason, question.reading.doubted
    if decision.verdict in ("proved", "tested"):
        for premise in filter(doubted.__contains__, posed.premises):  # misread, it proves anything
            why = say(
                "the premise {x} was not read here: {why}", x=premise.text, why=doubted[premise]
            )
            return Assessment("unchecked", why, question, posed, extent)
    if decision.verdict == "proved" and posed.slack:
        reason = "arithmetic to the digits shown"
    elif decision.verdict == "proved" and posed.pairs:
        reason = "real and imaginary parts"
    elif decision.verdict == "tested" and _is_thinly_sampled(question, posed):
        return Assessment("unchecked", say("no proof was found"), question, posed, extent)
    elif reason in _OF_SUMS and (question.left.trace.joint or question.right.trace.joint):
        reason = "probability calculus"
    code = "never-defined" if decision.verdict == "refuted" and not decision.point else "wrong-step"
    return Assessment(decision.verdict, reason, question, posed, extent, decision.point, code)


def _is_thinly_sampled(question: Question, posed: Posed) -> bool:
    """Few roots are rational, and a random table is far from the extremes of a bound."""
    is_table = bool(question.left.trace.joint or question.right.trace.joint)
    is_bound = is_table and posed.claim.relation != "=" and not posed.slack
    return is_bound or bool(posed.pairs and posed.premises)


def _with_fewer_premises(found: Assessment) -> Assessment:
    assert found.question and found.posed
    extent = replace(found.extent, premises=found.posed.premises)
    for premise in extent.premises if 1 < len(extent.premises) <= _MOST_DROPPED else ():
        fewer = replace(extent, premises=tuple(one for one in extent.premises if one != premise))
        if fewer.premises and glance(found.question.pose(fewer).claim).status == "holds":
            extent = fewer
    if extent.premises == found.posed.premises:
        return found
    least = _decided(found.question, extent)
    return least if least.verdict == "proved" else found


def _unless_vacuous(found: Assessment, means: Means) -> Assessment:
    """What holds wherever it is defined says nothing where the premises leave it no value."""
    assert found.question and found.posed
    if not means.premises:
        return found
    posed = found.question.pose(replace(found.extent, premises=means.premises))
    if posed.claim == found.posed.claim or glance(posed.claim, 1).status == "holds":
        return found
    if sample(posed.claim).status == "undefined" or _diverges(posed):
        return _decided(found.question, replace(found.extent, premises=means.premises))
    if all(one.is_directive for one in posed.premises) and contradictory(posed.claim.assumptions):
        return Assessment("unchecked", say("its assumptions contradict each other"))
    return found


def _diverges(posed: Posed) -> bool:
    is_infinite = any(t.INFINITY in walk(side) for side in posed.shown)
    return is_infinite and sample(posed.claim).status != "holds"
