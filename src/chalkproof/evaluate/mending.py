"""Moves a point until it meets the assumptions."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import TypeAlias

from flint import arb, fmpq

from chalkproof.evaluate import solvers
from chalkproof.evaluate.assumptions import Atom, Plan, solved_for_certain, vanishes
from chalkproof.evaluate.draws import Dice, Kind, Law, draw
from chalkproof.evaluate.failures import Meter, NeedsSmooth, NoValue, OverBudget
from chalkproof.evaluate.point import Cell, Point
from chalkproof.evaluate.run import Run
from chalkproof.evaluate.scalars import ONE, ZERO, Scalar, divide, magnitude, sign
from chalkproof.evaluate.smt import satisfy
from chalkproof.terms import tree as t

Change: TypeAlias = dict[Cell, Scalar]
ROUNDS = 10
MENDING_WORK = 20_000  # past this, another point is a better bet
MOST_WORK = 80_000
_KINDS: tuple[Kind, ...] = ("mixed", "positive", "unit", "unit", "negative", "tiny", "edge", "far")


class Unmet(Exception):
    """The point could not be made to meet the assumptions."""


def meet(
    plan: Plan, point: Point, meter: Meter, fixed: Collection[Cell] = (), smt: bool = False
) -> bool:
    """Changes cells that are not fixed. Says whether the assumptions now hold for certain."""
    if not plan.rules:
        return True
    try:
        with meter.at_most(MOST_WORK):
            return _mended(plan, point, meter, fixed, smt)
    except OverBudget:
        raise Unmet from None


def _mended(plan: Plan, point: Point, meter: Meter, fixed: Collection[Cell], smt: bool) -> bool:
    start = meter.used
    for attempt in range(ROUNDS):
        known, run = len(point.cells), Run(point, meter)
        try:
            atoms, enough = plan.atoms(run)
        except NoValue:
            raise Unmet from None
        failing = [atom for atom in atoms if not atom.holds(run)]
        if failing and meter.used - start > MENDING_WORK:
            break
        if failing:
            mender = Mender(point, meter, atoms, fixed, attempt)
            if smt and attempt == 1:
                point.set(satisfy(atoms, point, meter, fixed, mender.dice))
                continue
            for atom in sorted(failing, key=lambda atom: atom.is_equation):
                mender.mend(atom)
        elif not plan.open or len(point.cells) == known:
            return enough and not run.estimated and solved_for_certain(atoms, run)
    raise Unmet


class Mender:
    """One round of changes, each of which makes a failing atom hold if it can."""

    def __init__(
        self, point: Point, meter: Meter, atoms: list[Atom], fixed: Collection[Cell], attempt: int
    ) -> None:
        self.point = point
        self.meter = meter
        self.atoms = atoms
        self.fixed = fixed
        self.attempt = attempt
        self.dice = Dice(point.seed, attempt, len(point.cells))

    def mend(self, atom: Atom) -> None:
        run = self._run()
        if atom.holds(run):
            return
        cells = [cell for cell in run.cells() if cell not in self.fixed]
        if not cells:
            raise Unmet
        if not atom.is_equation:
            changes = chain(self._structures(atom, cells), self._nudges(atom, cells))
        else:
            changes = chain(
                self._mirrors(cells), self._linear(atom, cells), self._structures(atom, cells)
            )
        for change in changes:
            admitted = change and all(self.point.admits(cell, x) for cell, x in change.items())
            if admitted and atom.holds(self._run(change)):
                self.point.set(change)
                return
        solve = self._roots if any(map(self._is_continuous, cells)) else self._count_up
        with suppress(NoValue, NeedsSmooth):
            if atom.is_equation and solve(atom, cells):
                return
        self._redraw(cells)

    def _run(self, change: Change | None = None) -> Run:
        return Run(self.point, self.meter, change)

    def _domain(self, cell: Cell) -> str:
        return self.point.domains[cell[0]]

    def _is_continuous(self, cell: Cell) -> bool:
        return self._domain(cell) == "real" and self.point.law(cell[0]).only is None

    def _draw(self, cell: Cell, law: Law, kind: Kind) -> Change:
        x = draw(law, self._domain(cell), replace(self.point.style, kind=kind), self.dice)
        return {} if x is None else {cell: x}

    def _redraw(self, cells: list[Cell]) -> None:
        kind = self.dice.pick(_KINDS)
        for cell in cells:
            self.point.set(self._draw(cell, self.point.law(cell[0]), kind))

    def _candidates(self, cells: list[Cell]) -> list[Cell]:
        """In random order, but sizes last until other changes have had their chance."""
        shuffled = self.dice.shuffled(cells)
        if self.attempt >= 3:
            return shuffled
        return sorted(shuffled, key=lambda cell: self._domain(cell) == "size")

    def _nudges(self, atom: Atom, cells: list[Cell]) -> Iterator[Change]:
        for cell in self._candidates(cells)[:5]:
            law = self.point.law(cell[0])
            if isinstance(atom.condition, t.Compare):
                with suppress(NoValue):
                    boundary, rising = self._boundary(atom, cell)
                    relation = atom.condition.relation
                    beyond = law.restricted(relation if rising else t.MIRRORED[relation], boundary)
                    yield self._draw(cell, beyond, self.point.style.kind)
            yield self._draw(cell, law, self.dice.pick(_KINDS))

    def _boundary(self, atom: Atom, cell: Cell) -> tuple[Scalar, bool]:
        """Where a secant of left minus right crosses zero, and whether it rises."""
        x = self.point.cells[cell]
        step = fmpq(1, 64) if self._is_continuous(cell) else ONE
        here, there = (atom.gaps(self._run({cell: y}))[0] for y in (x, x + step))
        boundary = x - divide(here, there - here) * step
        return solvers.nearest(boundary, 10**6), sign(there - here) > 0

    def _mirrors(self, cells: list[Cell]) -> Iterator[Change]:
        for block, rows, columns in _blocks(cells):
            if rows == columns > 1:
                yield {c: self.point.cells[c[0], c[1], c[3], c[2]] for c in block if c[2] > c[3]}

    def _structures(self, atom: Atom, cells: list[Cell]) -> Iterator[Change]:
        blocks = _blocks(cells)
        if isinstance(atom.condition, t.Definite):
            structure = solvers.definite
        elif atom.is_equation:
            structure = solvers.orthonormal
            blocks += [(group, len(group), 1) for group in _by_name(cells) if len(group) <= 12]
        else:
            return
        for block, rows, columns in blocks:
            if all(map(self._is_continuous, block)) and (len(block) > 1 or not atom.is_equation):
                self.meter.charge(max(rows, columns) ** 3)
                for found in structure(rows, columns, self.dice):
                    yield dict(zip(block, found.entries(), strict=True))

    def _linear(self, atom: Atom, cells: list[Cell]) -> Iterator[Change]:
        """Solves for one symbol, or for all, keeping every equation that holds."""
        run = self._run()
        kept = [other for other in self.atoms if other.is_equation and other.holds(run)]
        free = [c for c in cells if self._is_continuous(c) and c not in self.point.radii]
        groups = self.dice.shuffled(_by_name(free))
        groups.sort(key=lambda group: group[0][0] in self.point.laws)
        others = [c for c in run.cells() if self._is_continuous(c) and c not in self.fixed]
        everything = list(dict.fromkeys(free + others))
        widened = [[c for c in everything if c[0] == group[0][0]] for group in groups]
        for group in dict.fromkeys(map(tuple, [*groups, *widened, everything])):
            with suppress(NoValue, NeedsSmooth):
                change = solvers.linear([atom, *kept], list(group)[::-1], self.point, self.meter)
                after = self._run(change)
                if change and all(other.holds(after) for other in kept):
                    yield change

    def _count_up(self, atom: Atom, cells: list[Cell]) -> bool:
        """Changes integers and labels one by one, while that brings the sides closer."""

        def distance(change: Change) -> Scalar:
            return sum(map(magnitude, atom.gaps(self._run(change))), arb(0))

        for cell in self._candidates(cells):
            options = self.point.law(cell[0]).only
            if options is None:
                options = (self.point.cells[cell],)
                with suppress(NoValue):
                    aim = fmpq(self._boundary(atom, cell)[0].floor())
                    options += (aim, aim + 1, self.point.law(cell[0]).low or ZERO)
            changes = [{cell: x} for x in options if self.point.admits(cell, x)]
            self.point.set(min([{}, *changes], key=distance))
            if atom.holds(self._run()):
                return True
        return False

    def _roots(self, atom: Atom, cells: list[Cell]) -> bool:
        """Gives each entry of an equation a cell of its own, which may become irrational."""
        point = self.point
        free = [c for c in cells if self._is_continuous(c) and c not in point.radii]
        run = self._run()
        for position, gap in enumerate(atom.gaps(run)):
            if not vanishes(gap, run) and not any(
                self._root(atom, position, cell) for cell in self._likely(atom, free, position)
            ):
                return False
        return True

    def _likely(self, atom: Atom, cells: list[Cell], position: int) -> list[Cell]:
        """First the symbol that the equation seems to define, at the entry in question."""
        assert isinstance(atom.condition, t.Compare)
        sides = (atom.condition.left, atom.condition.right)
        wholes = map(t.whole_of, sides)
        named = [whole.name for whole in wholes if isinstance(whole, t.Ref)]
        unused = [cell for cell in self.dice.shuffled(cells) if cell not in self.point.radii]
        return sorted(unused, key=lambda c: (c[0] not in named, c[2] + c[3] != position))[:8]

    def _root(self, atom: Atom, position: int, cell: Cell) -> bool:
        try:
            x = solvers.root(atom, position, cell, self.point, self.meter)
        except (NoValue, NeedsSmooth):
            return False
        if x is None:
            return False
        simple = solvers.nearest(x, 10**6)
        with suppress(NoValue):
            gap = atom.gaps(self._run({cell: simple}))[position]
            if gap == 0 and self.point.admits(cell, simple):
                self.point.set({cell: simple})
                return True
        # Each ball is wider than those before it, whose uncertainty it has to cover.
        radius = max(abs(x), ONE) * fmpq(1, 2 ** max(210, 330 - 6 * len(self.point.radii)))
        if not (self.point.admits(cell, x) and self.point.law(cell[0]).room(x) > 2 * radius):
            return False
        self.point.set({cell: x})
        self.point.radii[cell] = radius
        return True


def _by_name(cells: list[Cell]) -> list[list[Cell]]:
    groups: dict[str, list[Cell]] = {}
    for cell in cells:
        groups.setdefault(cell[0], []).append(cell)
    return list(groups.values())


def _blocks(cells: list[Cell]) -> list[tuple[list[Cell], int, int]]:
    """The cells of each whole matrix, row by row, with its shape."""
    members: dict[object, list[Cell]] = {}
    for cell in cells:
        members.setdefault(cell[:2], []).append(cell)
    shaped = [(block, block[-1][2] + 1, block[-1][3] + 1) for block in members.values()]
    return [entry for entry in shaped if len(entry[0]) == entry[1] * entry[2]]
