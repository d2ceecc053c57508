"""Ways to find cells that solve equations. What they propose is checked by the caller."""

from collections.abc import Iterator
from fractions import Fraction

from flint import arb, fmpq, fmpq_mat

from chalkproof.evaluate.assumptions import Atom, vanishes
from chalkproof.evaluate.draws import Dice
from chalkproof.evaluate.failures import Meter
from chalkproof.evaluate.point import Cell, Point
from chalkproof.evaluate.run import Run
from chalkproof.evaluate.scalars import ONE, ZERO, Dual, Scalar, divide, split

_TANGENTS = [fmpq(p, q) for p, q in ((1, 1), (2, 1), (-2, 1), (3, 1), (1, 2), (-1, 2), (-1, 3))]


def _rational(ball: arb) -> fmpq:
    """Its midpoint. FLINT aborts the process if asked for a fraction with a vast exponent."""
    return ball.mid().fmpq() if 1e-200 < abs(ball.mid()) < 1e200 else ZERO


def nearest(x: Scalar, denominator: int) -> Scalar:
    """The closest fraction with no larger a denominator."""
    if type(x) is arb:
        x = _rational(x)
    near = Fraction(int(x.p), int(x.q)).limit_denominator(denominator)
    return fmpq(near.numerator, near.denominator)


def linear(atoms: list[Atom], cells: list[Cell], point: Point, meter: Meter) -> dict[Cell, Scalar]:
    """One exact Newton step, which solves equations that are linear in the cells. Empty if none."""
    moving = {cell: Dual(0, point.cells[cell], {k: ONE}) for k, cell in enumerate(cells)}
    run = Run(point, meter, moving)
    gaps = [split(gap, 0) for atom in atoms for gap in atom.gaps(run)]
    gaps = [(value, slopes) for value, slopes in gaps if slopes]
    meter.charge(len(gaps) * len(cells))
    if not gaps or any(type(x) is not fmpq for v, s in gaps for x in (v, *s.values())):
        return {}
    slopes = fmpq_mat([[s.get(k, ZERO) for k in range(len(cells))] for _, s in gaps])
    wanted = [-value for value, _ in gaps]
    rooms = [_room(cell, point) for cell in cells]
    if all(room is None for room in rooms):
        steps = _some_solution(slopes, wanted)
    else:
        # Each cell moves in proportion to its room, so that a simplex is met by scaling.
        weighted = slopes.transpose()
        for k, room in enumerate(rooms):
            if room is not None:
                for row in range(len(gaps)):
                    weighted[k, row] *= room
        pulls = _some_solution(slopes * weighted, wanted)
        steps = pulls and (weighted * fmpq_mat(len(pulls), 1, pulls)).entries()
    return {cell: point.cells[cell] + step for cell, step in zip(cells, steps, strict=False)}


def _room(cell: Cell, point: Point) -> Scalar | None:
    law = point.law(cell[0])
    end = law.low if law.low is not None else law.high
    return None if end is None else abs(point.cells[cell] - end)


def _some_solution(coefficients: fmpq_mat, wanted: list[Scalar]) -> list[Scalar]:
    """The solution with as few non-zero unknowns as elimination gives; empty if there is none."""
    rows = [[*row, x] for row, x in zip(coefficients.tolist(), wanted, strict=True)]
    reduced, rank = fmpq_mat(rows).rref()
    solution = [ZERO] * coefficients.ncols()
    for row in reduced.tolist()[:rank]:
        pivot = next(k for k, x in enumerate(row) if x)
        if pivot == len(solution):
            return []
        solution[pivot] = row[-1]
    return solution


def root(atom: Atom, position: int, cell: Cell, point: Point, meter: Meter) -> Scalar | None:
    """A value of one cell at which one entry of an equation vanishes, by Newton's method."""
    x, last = arb(point.cells[cell]).mid(), None
    for _ in range(30):
        meter.charge(30)
        run = Run(point, meter, {cell: Dual(0, x, {0: ONE})})
        gap, slopes = split(atom.gaps(run)[position], 0)
        if not slopes:
            return None
        step = arb(divide(gap, slopes[0])).mid()
        if vanishes(arb(gap), run) or abs(step) < 1e-105 * abs(x):
            return _rational(x)
        if not abs(step) < 1e100 or (last is not None and abs(step) > 4 * last):
            return None
        last = abs(step)
        for _ in range(8):
            if point.admits(cell, _rational(x - step)):
                break
            step /= 2
        x = (x - step).mid()
    return None


def _small_integers(rows: int, columns: int, dice: Dice) -> fmpq_mat:
    return fmpq_mat(rows, columns, [dice.below(5) - 2 for _ in range(rows * columns)])


def _identity(size: int) -> fmpq_mat:
    return fmpq_mat(size, size, [int(i == j) for i in range(size) for j in range(size)])


def definite(rows: int, columns: int, dice: Dice) -> Iterator[fmpq_mat]:
    """Positive semidefinite, then definite, then larger and smaller ones."""
    if rows == columns:
        factor = _small_integers(rows, max(1, rows - dice.below(2)), dice)
        gram = factor * factor.transpose()
        if dice.below(2):
            yield gram
        for scale in (fmpq(1, 2), fmpq(20), fmpq(1, 200)):
            yield (gram + _identity(rows)) * scale


def orthonormal(rows: int, columns: int, dice: Dice) -> Iterator[fmpq_mat]:
    """Part of the Cayley transform of a skew matrix, reflected or not; then a projection."""
    size = max(rows, columns)
    skew = fmpq_mat(size, size)
    for i in range(size):
        for j in range(i):
            skew[i, j] = dice.pick(_TANGENTS)
            skew[j, i] = -skew[i, j]
    turn = ((_identity(size) - skew) * (_identity(size) + skew).inv()).tolist()
    if dice.below(2):
        turn[0] = [-x for x in turn[0]]
    yield fmpq_mat([row[:columns] for row in turn[:rows]])
    if rows == columns:
        basis = fmpq_mat(turn[: 1 + dice.below(max(1, size - 1))])
        yield basis.transpose() * basis
    else:
        yield fmpq_mat([[abs(x) for x in row[:columns]] for row in turn[:rows]])
