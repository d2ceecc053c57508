"""Tries a claim at many points, simple ones first."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from itertools import chain
from typing import Literal

from flint import ctx, fmpq

from chalkproof.evaluate import forks, probes
from chalkproof.evaluate.assumptions import Plan, plan_for
from chalkproof.evaluate.comparison import Comparison, compare
from chalkproof.evaluate.draws import Style
from chalkproof.evaluate.failures import (
    Meter,
    NoValue,
    OverBudget,
    Suspicious,
    Undefined,
)
from chalkproof.evaluate.guards import guards
from chalkproof.evaluate.mending import Unmet
from chalkproof.evaluate.obstacles import Obstacle
from chalkproof.evaluate.point import Point, Slot
from chalkproof.evaluate.run import Turn
from chalkproof.evaluate.scalars import PRECISION, Scalar
from chalkproof.evaluate.switches import is_estimated, nests_an_unknown
from chalkproof.evaluate.trial import try_point
from chalkproof.messages import say
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim
from chalkproof.terms.traverse import walk

POINTS = 25
THOROUGH = 12  # from this many points on, also look at corners and near misses
POINT_WORK = 900_000
CLAIM_WORK = 1_200_000
UNMET_WORK = 100_000
DOUBT_WORK = 250_000  # on points that gave no value, while none has given one
AMPLE_WORK = 60_000  # past this much, a few points are enough

STYLES = (
    Style("positive", (1, 1)),
    Style("mixed", (2, 2)),
    Style("unit", (2, 3)),
    Style("mixed", (3, 4)),
    Style("negative", (1, 2)),
    Style("positive", (2, 4)),
    Style("whole", (1, 3)),
    Style("mixed", (1, 3)),
    Style("mixed", (4, 5)),
    Style("unit", (3, 3), alike="names"),
    Style("tiny", (1, 2)),
    Style("edge", (1, 3)),
    Style("far", (1, 3)),
    Style("positive", (5, 7), alike="all"),
    Style("landmark", (1, 3)),
    Style("mixed", (2, 7)),
    Style("tiny", (2, 3)),
    Style("edge", (2, 2)),
    Style("remote", (1, 2)),
    Style("zero", (1, 2)),
    Style("tiny", (1, 3), alike="all"),
    Style("far", (2, 2)),
    Style("unit", (1, 6)),
    Style("edge", (1, 2)),
    Style("landmark", (2, 2)),
)
_EXTREME = ("edge", "far", "remote")  # where estimates are not to be trusted
_GENERIC = ("positive", "mixed", "unit", "negative")  # where values seldom vanish or coincide
_UNMET = say("no values were found that meet the assumptions")
_MOST_VISITS = 4  # of cases that the points have missed
_RARE = 8  # an estimate that settles at fewer than one in this many of those does so by accident


@dataclass(frozen=True)
class Outcome:
    """`point` is the counterexample, or a witness if the claim holds; `defined` points counted.

    `untried` has the conditions of each case that no point reached.
    `work` is what the search cost, the same on every machine. A unit takes about a microsecond.
    """

    status: Literal["holds", "fails", "undefined", "unknown"]
    reason: str = ""
    point: Point | None = None
    defined: int = 0
    work: int = 0
    untried: tuple[forks.Route, ...] = ()


def examine(
    claim: Claim, *, points: int = POINTS, first: Sequence[Point] = (), rough: bool = False
) -> Outcome:
    """Looks for a counterexample at the `first` points, and then at about `points` others.

    A `rough` one may rest on a single estimate: it rules out a guess, and is not for showing.
    """
    with ctx.workprec(PRECISION):
        search = _Search(claim, rough)
        if points and search.plan.rules and not can_be_met(claim.assumptions):
            return Outcome("unknown", _UNMET)
        try:
            for point in first:
                search.replay(point)
            if points:
                search.sample(points, attempts=3 * points + 12)
            if points >= THOROUGH and search.witness and search.witness.cells:
                search.visit_cases()
                search.probe(search.witness)
        except _Refuted as refuted:
            return Outcome(
                "fails", point=refuted.point, defined=search.defined + 1, work=search.work
            )
        except RecursionError:
            search.too_deep = True
    return replace(search.outcome(), work=search.work)


@lru_cache(maxsize=1024)  # the steps of a block share their assumptions
def can_be_met(assumptions: tuple[t.Condition, ...]) -> bool:
    """Whether some values are found that meet them."""
    search = _Search(Claim(t.ZERO, "=", t.ZERO, assumptions))
    with ctx.workprec(PRECISION), suppress(RecursionError):
        search.sample(1, attempts=18)
    return search.defined > 0


class _Refuted(Exception):
    def __init__(self, point: Point) -> None:
        self.point = point


class _Search:
    def __init__(self, claim: Claim, rough: bool = False) -> None:
        self.claim = claim
        self.compare = partial(compare, claim, rough=rough)
        self.plan = plan_for(claim.assumptions)
        self.smooth: frozenset[Slot] = frozenset()
        self.work = 0
        self.wasted = 0  # on points that did not meet the assumptions for certain
        self.defined = 0
        self.witness: Point | None = None
        self.margins: list[tuple[float, Point]] = []
        self.undefined: Counter[Obstacle] = Counter()
        self.doubts: Counter[Obstacle] = Counter()
        self.generic: Counter[bool] = Counter()  # points in general position: did they hold?
        self.turns: Counter[Turn] = Counter()  # at how many points that held
        self.untried: list[forks.Route] = []
        self.unmet = 0
        self.suspicious = False
        self.too_deep = False
        self.largest = 7

    def outcome(self) -> Outcome:
        """Every reason is worded here, around an `Obstacle` at most."""
        if self.too_deep:
            return Outcome("unknown", say("it is nested too deeply to evaluate"))
        if self.suspicious:
            return Outcome(
                "unknown", say("it seems to fail, but no counterexample could be certified")
            )
        if self.defined and not self._holds_by_accident():
            return Outcome(
                "holds", point=self.witness, defined=self.defined, untried=tuple(self.untried)
            )
        if self.doubts:
            what = self.doubts.most_common(1)[0][0]
            return Outcome("unknown", say("it could not be evaluated: it has {what}", what=what))
        if self.undefined:
            what = self.undefined.most_common(1)[0][0]
            return Outcome(
                "undefined",
                say("no values were found that define both sides: it has {what}", what=what),
            )
        if self.unmet:
            return Outcome("unknown", _UNMET)
        return Outcome("unknown", say("no values were tried"))

    def _holds_by_accident(self) -> bool:
        """Like the sum of a/k over all k, which settles only at a = 0."""
        rarely = _RARE * self.generic[True] < self.generic[False]
        return rarely and any(map(is_estimated, (self.claim.left, self.claim.right)))

    def replay(self, original: Point) -> None:
        point = original.copy()
        point.laws = self.plan.laws
        if original.laws != point.laws and not all(
            point.admits(cell, x)
            and (cell not in point.radii or float(point.law(cell[0]).room(x)) > 1e-50)
            for cell, x in point.cells.items()
        ):
            self.unmet += 1
        else:
            self.attempt(point, self.plan, keep=True)

    def sample(self, points: int, attempts: int) -> None:
        goal = self.defined + points
        for number, style in enumerate(self._styles(attempts)):
            if self.defined >= goal or self._has_worked_enough():
                return
            tried = number >= 5 and self.defined * 2 <= number
            plan = self._guarded if tried and self.undefined and number % 2 else self.plan
            smt = self.unmet >= 2 and self.unmet * 2 > number and number < len(STYLES)
            point = Point(number, style, plan.laws, self.smooth, self._fading)
            self.attempt(point, plan, smt=smt)
            if not point.cells:
                return  # there is nothing to vary

    def _styles(self, count: int) -> Iterator[Style]:
        estimated = any(map(is_estimated, self._nodes))
        for number in range(count):
            style = STYLES[number % len(STYLES)]
            if estimated and style.kind in _EXTREME:
                style = replace(style, kind="unit" if number % 2 else "positive")
            if style.kind == "landmark":
                style = replace(style, landmarks=self._landmarks)
            if style.sizes[1] > self.largest:
                style = replace(style, sizes=(min(style.sizes[0], self.largest), self.largest))
            yield style

    def _has_worked_enough(self) -> bool:
        if self.wasted > UNMET_WORK or (not self.defined and self.work > DOUBT_WORK):
            return True
        if self.defined >= 4 and self.work > AMPLE_WORK * (4 if self.defined < 9 else 1):
            return True
        return self.work > (CLAIM_WORK // 2 if self.defined >= 2 else CLAIM_WORK)

    @property
    def _nodes(self) -> tuple[t.Node, ...]:
        return self.claim.left, self.claim.right, *self.claim.assumptions

    @cached_property
    def _fading(self) -> bool:
        return any(
            isinstance(node, t.Integral)
            and (node.high == t.INFINITY or node.low == t.Neg(t.INFINITY))
            for part in self._nodes
            if is_estimated(part)
            for node in walk(part)
        )

    @cached_property
    def _landmarks(self) -> tuple[Scalar, ...]:
        terms = (node for part in self._nodes for node in walk(part) if isinstance(node, t.Term))
        numbers = dict.fromkeys(abs(x) for x in map(t.rational, terms) if x)
        return tuple(fmpq(x.numerator, x.denominator) for x in numbers)

    @cached_property
    def _guarded(self) -> Plan:
        claim = self.claim
        return plan_for(claim.assumptions + guards(claim.left) + guards(claim.right))

    def attempt(
        self,
        point: Point,
        plan: Plan,
        keep: bool = False,
        smt: bool = False,
        work: int = POINT_WORK,
    ) -> Comparison | None:
        """Tries one point and records what happened. With `keep`, its values stay as they are."""
        meter = Meter(min(work, AMPLE_WORK) if any(map(nests_an_unknown, self._nodes)) else work)
        is_generic = point.style.kind in _GENERIC and not point.style.alike
        try:
            result = self._decide(point, plan, meter, keep, smt)
        except Unmet:
            self.unmet += 1
            self.wasted += meter.used
        except Undefined as failure:
            self.undefined[failure.obstacle] += 1
        except Suspicious:
            self.suspicious = True
            self.wasted += meter.used
        except NoValue as failure:
            self.doubts[failure.obstacle] += 1
            self.generic[False] += is_generic
        except OverBudget:
            self.doubts[Obstacle.TOO_MANY_TERMS] += 1
        else:
            if not result.holds:
                raise _Refuted(point)
            self.defined += 1
            self.generic[True] += is_generic
            self.turns.update(result.turns if is_generic else ())
            self.witness = self.witness or point
            self.margins.append((result.margin, point))
            return result
        finally:
            self.work += meter.used + 20
            if meter.used > AMPLE_WORK // 4:
                self.largest = min(self.largest, max(3, point.style.sizes[1] - 1))
        return None

    def _decide(self, point: Point, plan: Plan, meter: Meter, keep: bool, smt: bool) -> Comparison:
        try:
            result, certain = try_point(self.compare, point, plan, meter, keep, smt)
        finally:
            self.smooth |= point.smooth
        if not (result.holds or certain):
            raise Suspicious
        return result

    def visit_cases(self) -> None:
        """Goes where the points seldom did: no two random reals are equal, for one."""
        if not self.turns:
            return
        routes = forks.routes(self.claim.left, self.claim.right)
        rare = [turn for turn in routes if self.turns[turn] < 2]
        for number, turn in enumerate(sorted(rare, key=self.turns.__getitem__)):
            if number < _MOST_VISITS and self.work < CLAIM_WORK // 4:
                self._visit(routes[turn])
            if not self.turns[turn]:
                self.untried.append(routes[turn])

    def _visit(self, route: forks.Route) -> None:
        there = _Search(replace(self.claim, assumptions=(*self.claim.assumptions, *route)))
        there.sample(1, attempts=2)  # too few to call on z3 for a case that cannot arise
        if there.defined:
            there.sample(4, attempts=4)
        self.turns += there.turns
        self.work += there.work
        self.suspicious |= there.suspicious

    def probe(self, witness: Point) -> None:
        """Looks where random points do not: at corners, beside near misses and at ties."""
        if any(map(is_estimated, self._nodes)):
            return
        limit = self.work + AMPLE_WORK // 2
        further = () if self.claim.relation == "=" else probes.extremes(witness)
        for point in chain(probes.corners(self.claim, witness), further):
            if self.work < limit:
                self.attempt(point, self.plan)
        for point in probes.larger(witness):
            if self.work < AMPLE_WORK // 4:
                self.attempt(point, self.plan, work=AMPLE_WORK // 20)
        if self.claim.relation == "=":
            return
        near = sorted((m for m in self.margins if m[0] > probes.TOUCHING), key=lambda m: m[0])
        for margin, point in near[:2]:
            probes.descend(point, margin, partial(self._margin, self.work + AMPLE_WORK // 8))
        for tied in probes.ties(self.claim):
            _Search(tied).sample(3, attempts=4)

    def _margin(self, limit: int, point: Point) -> float | None:
        if self.work > limit:
            return None
        result = self.attempt(point, self.plan)
        return result.margin if result else 1.0
