"""The smooth function that stands for an arbitrary one where a table cannot."""

from dataclasses import dataclass

from flint import fmpq

from chalkproof.evaluate.draws import Dice
from chalkproof.evaluate.functions import sin
from chalkproof.evaluate.point import Cell, Point
from chalkproof.evaluate.scalars import HALF, ZERO, Scalar, exp

_RATES = [fmpq(p, 4) * side for p in (1, 2, 3, 4, 5, 6) for side in (1, -1)]


@dataclass(frozen=True)
class Waves:
    """`centre + height · Σ sin(rates · u + phase)`, times `exp(-|u|²/2)` if it fades.

    All its values obey the symbol's law, because the centre does and the height is small enough.
    """

    height: Scalar
    waves: tuple[tuple[tuple[Scalar, ...], int], ...]  # rates and phase
    fades: bool
    scales: bool  # the height is a quarter of the centre, so that a density can be normalised

    def at(self, centre: Scalar, u: list[Scalar]) -> Scalar:
        total, height = centre, centre * fmpq(1, 4) if self.scales else self.height
        for rates, phase in self.waves:
            angle = sum((x * rate for x, rate in zip(u, rates, strict=True)), fmpq(phase))
            total = total + sin(angle) * height
        return total * exp(sum((x * x for x in u), ZERO) * -HALF) if self.fades else total


def waves_of(point: Point, cell: Cell, arity: int) -> Waves:
    """The function for a cell that already holds its centre."""
    law, centre = point.law(cell[0]), point.cells[cell]
    dice = Dice(point.seed, cell, "waves")
    real = point.domains[cell[0]] == "real"
    height = law.room(centre) / 4 if real else ZERO
    fades = (
        point.fading
        and height > 0
        and (law.low is None or law.low <= 0)
        and (law.high is None or law.high >= 0)
        and all(x == 0 or x in (law.low, law.high) for x in law.excluded)
    )
    waves = tuple((tuple(dice.pick(_RATES) for _ in range(arity)), phase) for phase in (1, 2))
    scales = fades and law.low == 0 and law.high is None
    return Waves(centre / 4 if scales else height, waves, fades, scales)
