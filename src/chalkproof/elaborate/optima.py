"""Steps between optima. Two objectives have the same optimiser if they rank all points alike."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from math import inf

from chalkproof.bind.keys import DENSITIES
from chalkproof.elaborate.comparison import Closed, Comparison
from chalkproof.elaborate.integrals import anchor
from chalkproof.elaborate.moments import WEIGHT
from chalkproof.elaborate.objectives import (
    confinement,
    ends_of,
    is_tied_to,
    may_be_a_loss,
    unknown_set,
)
from chalkproof.elaborate.probability.joint import MADE_UP
from chalkproof.elaborate.rankings import ranked_alike
from chalkproof.elaborate.reading import Read, Reading
from chalkproof.elaborate.trace import Gap, Objective, Width
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.optimisers import OPTIMUM
from chalkproof.syntax.printer import latex
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import N, children, free_names, map_children, substitute, walk
from chalkproof.terms.tree import ONE, ZERO, Ref, Term

_OTHER_RANKING = say(
    "the two objectives disagree on which of these two points is better:"
    " 1 stands for the first, and -1 for the second"
)
_BETTER_POINT = say("the objective is better at this point than at the one that is given")
_TABLE = WEIGHT + MADE_UP
_NO_PLACE = say("one side is where the optimum is, and the other is its value")


def compared(reading: Reading, left: Read, right: Read, plain: Comparison) -> Comparison | None:
    first, second = left.trace.objective, right.trace.objective
    if not (first or second):
        return _between_values(reading, left, right, plain)
    if plain.sign != "=":
        raise Unreadable(OPTIMUM)
    if first and second:
        return replace(
            _between_optimisers(reading, first, second), explained=_shared_gaps(left, right)
        )
    objective, other = (first, right) if first else (second, left)
    assert objective and other.term
    if len(objective.variables) > 1:
        raise Unreadable(OPTIMUM)
    match s.likeliest(other.tree):
        case s.Reduction("max" | "min", (s.Range((letter,)),)) if letter == objective.keys[0].stem:
            if objective.variables[0].domain == "real" or other.trace.extremes:
                raise Unreadable(OPTIMUM)
            return Comparison([t.call("floor", other.term), other.term], "=", _NO_PLACE)
    return _at_a_point(reading, objective, other.term)


def _shared_gaps(left: Read, right: Read) -> frozenset[str]:
    """Between objectives in the same names, what is unknown of both explains no difference."""
    shared = left.trace.gaps.keys() & right.trace.gaps.keys() if left.names == right.names else ()
    return frozenset(gap.reason for gap in shared if gap.width is not Width.TOTAL)


@dataclass(frozen=True)
class _Moving:
    """The names that change with the variable."""

    names: frozenset[str]

    def has(self, name: str) -> bool:
        is_slope = name.startswith(r"\frac{\partial") and any(x in name for x in self.names)
        return is_slope or name in self.names or name.rpartition("[")[0] in self.names

    def __call__(self, node: t.Node) -> bool:
        return any(map(self.has, free_names(node)))

    def elsewhere(self, node: N) -> N:
        moved = map_children(node, self.elsewhere) if self(node) else node
        if isinstance(moved, Ref) and self.has(moved.name):
            return replace(moved, name=r"\tilde " + moved.name)
        return moved


def _moving(reading: Reading, objective: Objective) -> tuple[frozenset[str], frozenset[str]]:
    """The names of an objective that are seen to change with its variable, and those that may."""
    r, keys = reading.r, reading.inference.keys
    names = r.reached(objective.body) - _tables_of(objective)
    seen = {x for x in names if any(is_tied_to(r, x, key) for key in objective.keys)}
    seen |= names & {variable.name for variable in objective.variables}
    calls = (node for node in walk(objective.body) if isinstance(node, Ref) and node.name in keys)
    shown = {keys[x.name].stem for x in calls if any(r.reached(arg) & seen for arg in x.args)}
    explicit = {x for x in names if x in keys and keys[x].call and keys[x].stem in shown}
    doubtful = (names & reading.tied.varying) - (explicit - r.lowered.keys()) - seen
    doubtful |= {x for x in names - seen if may_be_a_loss(r, x)}
    seen |= {x for x in names if r.reached(Ref(x)) & (seen | doubtful)} - doubtful
    if not seen:
        raise Unreadable(say("it is not clear which of its parts depend on {x}", x=objective.name))
    return frozenset(seen), frozenset(doubtful)


def _tables_of(objective: Objective) -> set[str]:
    """Those of a joint that have the variable as an argument, and so hide no more of it."""
    tables = (x for x in walk(objective.body) if isinstance(x, Ref) and x.name.startswith(_TABLE))
    return {x.name for x in tables if not set(objective.variables).isdisjoint(walk(x))}


def _fixed(reading: Reading, names: frozenset[str], objective: Objective) -> tuple[str, ...]:
    keys = reading.inference.keys
    shown = sorted(keys[name].shown for name in names & keys.keys() - reading.r.lowered.keys())
    text = say("{x} does not depend on {y}", x=", ".join(shown), y=objective.name)
    return (text,) if shown else ()


def _between_optimisers(reading: Reading, first: Objective, second: Objective) -> Comparison:
    if set(first.variables) != set(second.variables) or first.limits != second.limits:
        raise Unreadable(say("its two optima are over different variables or sets"))
    (seen, doubtful), (seen_too, doubtful_too) = (_moving(reading, x) for x in (first, second))
    names = [reading.r.reached(one.body) for one in (first, second)]
    unclear_names = (doubtful - names[1]) | (doubtful_too - names[0])
    moving = _Moving(seen | seen_too | unclear_names | (doubtful & doubtful_too))
    gaps = []
    if unclear_names:
        unclear = say("it is not clear which of its parts depend on {x}", x=first.name)
        gaps.append(Gap(unclear, Width.TOTAL))
    try:
        limits = tuple(confinement(reading.r, first))
    except Unreadable:  # what holds everywhere holds on any set
        limits = ()
    densities = _fixed_densities(reading, (first, second), moving)
    return Comparison(
        [one.maximised for one in (first, second)],
        "=",
        _OTHER_RANKING,
        tuple(gaps),
        assumptions=(*limits, *(t.Compare(">", one, ZERO) for one in densities)),
        finish=partial(ranked_alike, moving, moving.elsewhere),
        evident=(
            *_fixed(reading, (names[0] ^ names[1]) - moving.names, first),
            *(f"{latex(one)} > 0" for one in densities),
        ),
        allows_for_the_rest=True,
    )


def _fixed_densities(
    reading: Reading, objectives: Iterable[Objective], moving: _Moving
) -> list[Ref]:
    """Such as the p(x) of Bayes' rule, beside a p(x | θ)."""
    keys = reading.inference.keys
    nodes = (node for one in objectives for node in walk(one.body))
    calls = [x for x in nodes if isinstance(x, Ref) and x.name in keys and keys[x.name].call]
    letters = {keys[x.name].stem for x in calls if "|" in keys[x.name].call} & DENSITIES
    free = frozenset[str]().union(*(free_names(one.body) for one in objectives))
    fixed = (x for x in calls if keys[x.name].stem in letters and free_names(x) <= free)
    return list(
        dict.fromkeys(x for x in fixed if not moving(x) and x.name not in reading.r.lowered)
    )


def _at_a_point(reading: Reading, objective: Objective, point: Term) -> Comparison:
    """No other point is better, and this one is allowed."""
    r, [variable] = reading.r, objective.variables
    seen, doubtful = _moving(reading, objective)
    strange = (r.reached(point) - r.reached(objective.body)) | (r.reached(point) & seen)
    is_hidden = doubtful or seen - r.lowered.keys() - {variable.name, objective.name}
    if is_hidden or variable.domain != "real" or strange - r.lowered.keys():
        raise Unreadable(OPTIMUM)
    point = r.shaper.alike([variable, point])[1]
    best = t.At(objective.maximised, variable, point)
    stated = (one for found in reading.conditions.values() for one in found)
    confining = (one for one in stated if objective.name in free_names(one))
    own_name = {objective.name: variable}
    limits = tuple(substitute(x, own_name) for x in (*confinement(r, objective), *confining))
    both = t.Matrix(((objective.maximised,), (best,)))

    def finish(closed: Closed) -> Closed:
        assert isinstance(closed.left, t.Matrix)
        [here], [there] = closed.left.rows
        own = [one for one in closed.assumptions if variable.name in free_names(one)]
        if own:
            allowed = substitute(t.AllOf(tuple(own)), {variable.name: closed.right})
            there = t.Cases(((there, allowed), (t.minus(here, ONE), None)))
        if objective.operator == "min":
            here, there = t.Neg(here), t.Neg(there)
        return Closed(here, there, closed.assumptions)

    gap = Gap(say("the range of {x} is not stated", x=objective.name))
    is_shown = bool(objective.limits) or not is_scalar(variable)
    sign = r"\le" if objective.operator == "max" else r"\ge"
    return Comparison(
        [both, point], sign, _BETTER_POINT, () if is_shown else (gap,), (), limits, finish
    )


def _between_values(
    reading: Reading, left: Read, right: Read, plain: Comparison
) -> Comparison | None:
    """A finite set stands in for all values only where nothing else is known of the optimum."""
    variables = left.trace.extremes | right.trace.extremes
    if not variables:
        return None
    nodes = [node for term in plain.terms for node in walk(term)]
    moved = (node.body for node in nodes if isinstance(node, t.Partial | t.Limit | t.Integral))
    if any(_has_extreme(body) for body in moved):
        raise Unreadable(OPTIMUM)
    if not (left.trace.extremes and right.trace.extremes):
        side, other = (left, right) if left.trace.extremes else (right, left)
        vertex = _at_the_vertex(reading, side, other) if plain.sign == "=" else None
        return vertex or replace(plain, gaps=(Gap(OPTIMUM, Width.TOTAL),))
    is_abstract = all(_only_in_calls(term, x) for term in plain.terms for x in variables)
    return plain if is_abstract else replace(plain, gaps=(Gap(OPTIMUM, Width.WIDE),))


def _has_extreme(term: Term) -> bool:
    return any(isinstance(n, t.Reduce) and n.operator in ("max", "min") for n in walk(term))


def _only_in_calls(node: t.Node, variable: Ref) -> bool:
    """Whether it stands only as a whole argument."""
    inside = [x for x in node.args if x != variable] if isinstance(node, Ref) else children(node)
    parts = [node.body] if isinstance(node, t.At) else inside
    return node != variable and all(_only_in_calls(part, variable) for part in parts)


def _at_the_vertex(reading: Reading, side: Read, other: Read) -> Comparison | None:
    """The value of a quadratic: the best of its vertex and its ends, or of any other point."""
    match s.likeliest(side.tree), side.term:
        case s.Reduction(ranges=(written,)), t.Reduce(operator, body=t.At(body, variable)):
            ends = list(map(reading.r.scalar, ends_of(written)))
        case _:
            return None
    confined = isinstance(written.members, s.Name) or any(
        variable.name in free_names(c) for one in reading.conditions.values() for c in one
    )
    degree = _degree(reading, body, variable)
    if confined or not is_scalar(variable) or degree not in ((1, 2) if ends else (2,)):
        return None
    assert other.term
    is_count = ends and ends[0] == ONE and t.rational(ends[1]) is None  # as in 1 ≤ t ≤ T
    if (
        is_count
        or variable.name in other.names
        or not other.names <= side.names.union(*map(free_names, ends))
    ):
        return None
    slope = t.Partial(body, variable)
    vertex = t.At(t.Neg(t.Div(slope, t.Partial(slope, variable))), variable, ZERO)
    if not ends:
        values = t.At(body, variable, anchor(variable)), t.At(body, variable, vertex)
        gap = Gap(say("the range of {x} is not stated", x=variable.name))
        return Comparison([t.Call(operator, values), other.term], "=", gaps=(gap,))
    inner = [t.call("max", ends[0], t.call("min", vertex, ends[1]))] * (degree == 2)
    best = t.Call(operator, tuple(t.At(body, variable, x) for x in (*ends, *inner)))
    return Comparison(
        [best, other.term],
        "=",
        assumptions=(t.Compare("<=", ends[0], ends[1]),),
        explained=frozenset({OPTIMUM, unknown_set(variable)}),
    )


def _degree(reading: Reading, term: Term, variable: Ref) -> float:
    if variable.name not in reading.r.reached(term):
        return 0
    degree = partial(_degree, reading, variable=variable)
    match term:
        case Ref() if term == variable:
            return 1
        case t.Neg(inner) | t.Reduce("sum", body=inner):
            return degree(inner)
        case t.Add(terms):
            return max(map(degree, terms))
        case t.Mul(factors):
            return sum(map(degree, factors))
        case t.Div(top, bottom) if not degree(bottom):
            return degree(top)
        case t.Pow(base, t.TWO):
            return 2 * degree(base)
    return inf
