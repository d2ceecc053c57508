"""Decides a relation at one point, raising the precision as needed."""

from contextlib import suppress
from dataclasses import dataclass
from operator import sub

from flint import arb, ctx

from chalkproof.evaluate.compiler import SIGNS, compiled
from chalkproof.evaluate.failures import Doubtful, Imprecise, Meter, OverBudget, Suspicious
from chalkproof.evaluate.matrices import dimensions, entries, entrywise
from chalkproof.evaluate.obstacles import Obstacle
from chalkproof.evaluate.point import Point
from chalkproof.evaluate.run import Run, Turn
from chalkproof.evaluate.scalars import PRECISION, Scalar, magnitude, sign
from chalkproof.terms.claims import Claim

PRECISIONS = (PRECISION, 4 * PRECISION, 16 * PRECISION)
CAREFUL_PRECISION = PRECISION + 128
CAREFUL_WORK = 2_500_000
AGREEMENT = arb(2) ** -170  # relative
TOLERANCE = 1e-6  # estimated sides agree only if they are known to, within this part of their size
_NEGLIGIBLE = 1e-7  # or if both may be zero, and are known within this


@dataclass(frozen=True)
class Comparison:
    """`margin` runs from 0 to 1, and is small where the sides are close for their size."""

    holds: bool
    margin: float
    gaps: list[Scalar]  # left minus right
    turns: set[Turn]


def compare(claim: Claim, point: Point, meter: Meter, rough: bool = False) -> Comparison:
    """A failure is certain, or else far outside two estimates, or one if it is `rough`.

    Raises `NoValue` if undecided.
    """
    for precision in PRECISIONS:
        run, before = Run(point, meter), meter.used
        try:
            with ctx.workprec(precision):
                result = _compare(claim, run)
        except Imprecise as failure:
            if failure.obstacle is Obstacle.LOOSE:
                return _sharpened(claim, point, meter)
            # Where there is nothing to draw, this point is the only chance.
            last = PRECISIONS[1] if point.cells else PRECISIONS[2]
            if run.estimated or precision == last:
                raise
            meter.charge(3 * (meter.used - before))  # longer numbers cost more
            continue
        loose = any(type(gap) is arb and not gap.is_zero() for gap in result.gaps)
        if result.holds and loose and claim.relation == "=" and not point.cells:
            if not run.estimated and precision != PRECISIONS[-1]:
                continue  # two constants may agree to hundreds of digits
        if run.estimated and not (result.holds or rough):
            _confirm(claim, result, point, meter)
        return result
    raise Imprecise


def _carefully(claim: Claim, point: Point, meter: Meter) -> Comparison:
    run = Run(point, Meter(CAREFUL_WORK), careful=True)
    try:
        with ctx.workprec(CAREFUL_PRECISION):
            return _compare(claim, run)
    finally:
        meter.used += run.meter.used


def _sharpened(claim: Claim, point: Point, meter: Meter) -> Comparison:
    """A finer estimate may show an agreement that the first could not, but alone no failure."""
    with suppress(OverBudget):
        if (result := _carefully(claim, point, meter)).holds:
            return result
        raise Suspicious
    raise Doubtful(Obstacle.LOOSE)


def _confirm(claim: Claim, first: Comparison, point: Point, meter: Meter) -> None:
    """A finer estimate must find the same gap."""
    second = _carefully(claim, point, meter)
    drift = max(magnitude(a - b) for a, b in zip(first.gaps, second.gaps, strict=True))
    if second.holds or not 100 * drift < max(map(magnitude, second.gaps)):
        raise Doubtful(Obstacle.DISAGREEMENT)


def _compare(claim: Claim, run: Run) -> Comparison:
    left, right = compiled(claim.left)(run), compiled(claim.right)(run)
    if dimensions(left) != dimensions(right):
        raise Doubtful(Obstacle.MISMATCH)
    allowed = SIGNS[claim.relation]
    decide = _estimated_sign if run.estimated else _sign
    signs, undecided = set(), None
    for a, b in zip(entries(left), entries(right), strict=True):
        try:
            signs.add(decide(a, b, 0 in allowed))
        except Imprecise as failure:
            undecided = failure
    if claim.relation == "!=" and signs != {0}:
        signs.discard(0)
    holds = signs <= set(allowed)
    if undecided and (holds or claim.relation == "!="):
        raise undecided
    if not holds and not run.trusted:
        raise Suspicious
    margin = 0.0 if claim.relation == "=" else _margin(entries(left)[0], entries(right)[0])
    return Comparison(holds, margin, entries(entrywise(sub, left, right)), run.turns)


def _margin(a: Scalar, b: Scalar) -> float:
    gap = magnitude(a - b)
    return float(gap / (magnitude(a) + magnitude(b) + arb(2) ** -10))


def _sign(a: Scalar, b: Scalar, ties_hold: bool) -> int:
    """The sign of a - b. If ties hold, then 0 also where the two agree to many digits."""
    gap = a - b
    if type(gap) is not arb or gap.is_zero() or not gap.contains(0):
        return sign(gap)
    if ties_hold:
        radius, size = gap.rad(), max(magnitude(a), magnitude(b))
        if radius <= AGREEMENT * size:
            return 0
        if size <= 4 * radius and radius < arb(2) ** -min(ctx.prec * 2 // 3, 280):
            return 0  # both are zero, to as many places
    raise Imprecise(Obstacle.TOO_CLOSE if gap.rad() < 1e-30 else Obstacle.TOO_LARGE)


def _estimated_sign(a: Scalar, b: Scalar, ties_hold: bool) -> int:
    gap = arb(a - b)
    distance, error, size = abs(gap.mid()), gap.rad(), max(magnitude(a), magnitude(b))
    if distance > 1000 * error and distance > 1e-9 * size and distance > 1e-30:
        return sign(gap)
    agree = distance <= 10 * error + AGREEMENT * size
    vanish = all(abs(arb(x).mid()) <= 10 * arb(x).rad() for x in (a, b))
    if ties_hold and agree and (10 * error <= TOLERANCE * size or vanish and error <= _NEGLIGIBLE):
        return 0
    raise Imprecise(Obstacle.LOOSE)
