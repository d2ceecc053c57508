"""The values of a function of one variable, for a plot."""

from collections.abc import Sequence
from fractions import Fraction
from math import isfinite, nan
from threading import Lock

from flint import arb, ctx, fmpq

from chalkproof.errors import ChalkproofError
from chalkproof.evaluate.comparison import PRECISIONS
from chalkproof.evaluate.compiler import compiled
from chalkproof.evaluate.failures import Imprecise, Meter, NoValue, OverBudget
from chalkproof.evaluate.point import Point
from chalkproof.evaluate.run import Run
from chalkproof.terms.tree import Term

CURVE_WORK = 10_000_000
LARGEST = 1e150  # beyond this, the arithmetic of an axis would overflow
_PRECISION_LOCK = Lock()  # FLINT has one working precision for all threads


def values_along(term: Term, name: str, places: Sequence[Fraction]) -> list[float]:
    """A scalar whose one free symbol is `name`, at each place. NaN where it has no value."""
    meter = Meter(CURVE_WORK)
    points = (Point(cells={(name, (), 0, 0): fmpq(*x.as_integer_ratio())}) for x in places)
    try:
        with _PRECISION_LOCK:
            return [_value(term, point, meter) for point in points]
    except OverBudget:
        raise ChalkproofError("takes too long to compute") from None


def _value(term: Term, point: Point, meter: Meter) -> float:
    for precision in PRECISIONS:
        run = Run(point, meter)
        try:
            with ctx.workprec(precision):
                ball = arb(compiled(term)(run))
        except Imprecise:
            if run.estimated:
                break
            continue
        except NoValue:
            break
        sharp = ball.rel_accuracy_bits() > 14 or ball.rad() < (1e-7 if run.estimated else 1e-40)
        if sharp and isfinite(value := float(ball)) and abs(value) < LARGEST:
            return value
    return nan
