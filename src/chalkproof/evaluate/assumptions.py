"""Checks that a point meets the assumptions, for all values of their quantified variables.

A rule such as "p(x) > q(x) for every x" is checked at every argument that the point has used in
those positions. That is enough if x occurs only as a whole argument: at any other argument, let
all the symbols repeat their values at one that was checked. Where x occurs in any other way, the
rule is only tried at some values, and the point cannot serve as a counterexample.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

from flint import arb, fmpq

from chalkproof.evaluate import scalars
from chalkproof.evaluate.compiler import Scope, compiled, within
from chalkproof.evaluate.draws import Law
from chalkproof.evaluate.failures import Meter, NoValue
from chalkproof.evaluate.laws import Quantifier, separate
from chalkproof.evaluate.matrices import Value, entries
from chalkproof.evaluate.point import Cell, Point, Slot, key_of, value_of
from chalkproof.evaluate.run import Code, Run
from chalkproof.evaluate.scalars import ONE, Scalar, is_zero, sign
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import children, walk

_SOME_INTEGERS = [fmpq(n) for n in range(10)]
_SOME_REALS = [fmpq(1, 2), fmpq(2), fmpq(-3, 2), fmpq(5)]


@dataclass(frozen=True)
class Atom:
    """A condition with values for its quantified variables."""

    condition: t.Condition
    bindings: tuple[tuple[str, Value], ...] = ()

    @property
    def is_equation(self) -> bool:
        return isinstance(self.condition, t.Compare) and self.condition.relation == "="

    def bind(self, variable: t.Ref, value: Value) -> "Atom":
        return Atom(self.condition, (*self.bindings, (variable.name, value)))

    def evaluate(self, node: t.Node, run: Run) -> Any:
        scope: Scope = ()
        for name, _ in self.bindings:
            scope = within(scope, t.Ref(name))
        code: Code = compiled(node, scope)
        for name, value in reversed(self.bindings):
            code = partial(Run.under, name=name, value=value, code=code)
        run.meter.charge(6)
        return code(run)

    def gaps(self, run: Run) -> list[Scalar]:
        """Left minus right, entry by entry."""
        assert isinstance(self.condition, t.Compare)
        return entries(self.evaluate(_difference(self.condition), run))

    def holds(self, run: Run) -> bool:
        """Certain, except that an equation need only hold to many digits."""
        try:
            if self.is_equation:
                return all(vanishes(gap, run) for gap in self.gaps(run))
            return bool(self.evaluate(self.condition, run))
        except NoValue:
            return False


@lru_cache(maxsize=1024)
def _difference(comparison: t.Compare) -> t.Term:
    return t.minus(comparison.left, comparison.right)


def vanishes(gap: Scalar, run: Run) -> bool:
    if type(gap) is not arb:
        return is_zero(gap)
    return bool(gap.contains(0) and gap.rad() < (1e-6 if run.estimated else 1e-60))


@dataclass(frozen=True)
class Range:
    """A quantifier. `slots` are the positions whose arguments it must visit, if that is enough."""

    variable: t.Ref
    bounds: tuple[t.Term, t.Term] | None
    slots: set[Slot] | None

    @property
    def is_finite(self) -> bool:
        ends = self.bounds or (t.INFINITY,)
        return self.variable.domain != "real" and not any(map(t.is_infinite, ends))


class Plan:
    """What is known about some assumptions before any point is drawn."""

    def __init__(self, assumptions: tuple[t.Condition, ...]) -> None:
        self.laws: dict[str, Law]
        self.laws, quantified = separate(assumptions)
        self.rules = [(_ranges(over, condition), condition) for over, condition in quantified]
        self.open = [r for ranges, _ in self.rules for r in ranges if not r.is_finite]
        linked = [r.slots for r in self.open if r.slots]
        for _ in linked:  # positions that one variable joins share all their arguments
            for group in linked:
                group.update(*[other for other in linked if other & group])

    def atoms(self, run: Run) -> tuple[list[Atom], bool]:
        """The instances of the rules, and whether they imply all the others."""
        found: list[Atom] = []
        enough = True
        for ranges, condition in self.rules:
            atoms = [Atom(condition)]
            for over in ranges:
                visits = [(atom, *_visits(over, atom, run)) for atom in atoms]
                atoms = [atom.bind(over.variable, x) for atom, values, _ in visits for x in values]
                enough = enough and all(complete for *_, complete in visits)
            found += atoms
        return found, enough


@lru_cache(maxsize=256)
def plan_for(assumptions: tuple[t.Condition, ...]) -> Plan:
    return Plan(assumptions)


def _ranges(over: tuple[Quantifier, ...], condition: t.Condition) -> list[Range]:
    ranges = []
    for depth, (variable, bounds) in enumerate(over):
        inside = [condition, *(end for _, ends in over[depth + 1 :] for end in ends or ())]
        nodes = [node for part in inside for node in walk(part)]
        slots = {
            (node.name, position)
            for node in nodes
            if isinstance(node, t.Ref)
            for position, arg in enumerate(node.args)
            if arg == variable
        }
        elsewhere = variable in inside or any(
            variable in (node.shape if isinstance(node, t.Ref) else children(node))
            for node in nodes
        )
        ranges.append(Range(variable, bounds, None if elsewhere else slots))
    return ranges


def _visits(over: Range, atom: Atom, run: Run) -> tuple[list[Value], bool]:
    """The values at which to check, and whether they are enough."""
    variable = over.variable
    low, high = [
        None if t.is_infinite(end) else atom.evaluate(end, run)
        for end in over.bounds or (t.INFINITY, t.INFINITY)
    ]
    if variable.domain != "real":
        low = low if low is None else -scalars.floor(-low)
        high = high if high is None else scalars.floor(high)
    if variable.domain == "size" and (low is None or low < 1):
        low = ONE
    if over.is_finite and low is not None and high is not None:
        run.meter.charge(max(0, int((high - low).p)))
        return [fmpq(i) for i in range(int(low.p), int(high.p) + 1)], True
    ends = [end for end in (low, high) if end is not None]
    keys = _arguments(over.slots or set(), run.point)
    keys.update(dict.fromkeys(map(key_of, ends)))
    complete = over.slots is not None and None not in keys
    values = [value_of(key) for key in keys if key is not None]
    if not is_scalar(variable):
        filler = t.Tabulate(t.Ref("#row"), t.Ref("#column"), variable.shape, t.ONE)
        return values or [atom.evaluate(filler, run)], complete
    if not complete:
        values = _SOME_REALS + ends if variable.domain == "real" else _SOME_INTEGERS
    elif variable.domain != "real":
        values = [x for x in values if x.q == 1]
    if not values or (variable.domain == "size" and not any(x >= 1 for x in values)):
        values = [*values, ONE]
    inside = [
        x
        for x in values
        if (low is None or sign(x - low) >= 0) and (high is None or sign(high - x) >= 0)
    ]
    return inside, complete


def _arguments(slots: set[Slot], point: Point) -> dict[Any, None]:
    return {
        key: None
        for name, keys, _, _ in point.cells
        for position, key in enumerate(keys)
        if (name, position) in slots
    }


def solved_for_certain(atoms: list[Atom], run: Run) -> bool:
    """Whether the equations, which hold to many digits, hold exactly within the point's balls.

    Each inexact equation needs an irrational cell of its own, across whose ball it changes sign
    whatever the earlier ones are, and it must not depend on any later one.
    """
    spoken_for: set[Cell] = set()
    for atom, position in _inexact(atoms, run):
        cell = _last_root(atom, position, run.point, run.meter)
        if cell is None or cell in spoken_for:
            return False
        spoken_for.add(cell)
    return True


def _inexact(atoms: list[Atom], run: Run) -> Iterator[tuple[Atom, int]]:
    for atom in atoms:
        if atom.is_equation:
            yield from ((atom, k) for k, gap in enumerate(atom.gaps(run)) if not is_zero(gap))


def _last_root(atom: Atom, position: int, point: Point, meter: Meter) -> Cell | None:
    """The latest irrational cell that one entry of an equation uses, if it brackets a root."""
    try:
        for cell, radius in reversed(point.radii.items()):
            centre = point.cells[cell]
            moving = scalars.Dual(0, point.get(cell, "real"), {0: ONE})
            if type(atom.gaps(Run(point, meter, {cell: moving}))[position]) is scalars.Dual:
                ends = [Run(point, meter, {cell: centre + step}) for step in (-radius, radius)]
                below, above = (sign(atom.gaps(end)[position]) for end in ends)
                return cell if below * above < 0 else None
    except NoValue:
        pass
    return None
