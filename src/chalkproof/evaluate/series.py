"""Infinite sums and products. The radius of a result is an estimate, not a bound."""

from collections import deque
from collections.abc import Callable
from typing import Any

from flint import arb

from chalkproof.evaluate.breaks import Breaks, give_up_on
from chalkproof.evaluate.extrapolation import SHRINKING, extrapolated, wynn
from chalkproof.evaluate.failures import Doubtful
from chalkproof.evaluate.obstacles import Obstacle
from chalkproof.evaluate.reach import STEEP_REACH, watch_tail
from chalkproof.evaluate.run import Run
from chalkproof.evaluate.scalars import ONE, ZERO, Scalar, floor, magnitude, primal, widened

_SUMMED = 32  # terms, at the least
_MOST_ARBITRARY = 256


def series(
    at: Callable[[int], Scalar], start: Any, stop: Any, operator: str, breaks: Breaks, run: Run
) -> Scalar:
    """The sum or product of `at(i)`. An infinite end is a float."""
    run.begin_estimate()
    for event, _ in breaks.unsolved:
        give_up_on(event, run)
    places = [int(floor(arb(primal(mark.place)).mid()).p) for mark in breaks.landmarks]
    if start == float("inf") or stop == float("-inf"):
        raise Doubtful(Obstacle.DIVERGENT_SERIES)
    for end, direction in ((start, -1), (stop, 1)):
        if type(end) is float:
            breaks.watch_outward(direction * _SUMMED, direction, run)
    if type(start) is not float:
        return _tail(lambda k: at(start + k), max([start, *places]) - start, operator, breaks, run)
    last = -1 if type(stop) is float else stop
    below = _tail(lambda k: at(last - k), last - min([last, *places]), operator, breaks, run)
    if type(stop) is not float:
        return below
    above = series(at, 0, stop, operator, breaks, run)
    return below + above if operator == "sum" else below * above


def _tail(
    at: Callable[[int], Scalar], irregular: int, operator: str, breaks: Breaks, run: Run
) -> Scalar:
    """Combines `at(0)`, `at(1)`, ..., of which the first `irregular` say nothing of the rest."""
    adding = operator == "sum"
    tolerance = arb(2) ** (-80 if run.careful else -40)
    total = ZERO if adding else ONE
    mass, done, known = arb(0), 0, len(run.members)
    partials, peaks, shortcuts = [], [], []
    recent: deque[Scalar] = deque(maxlen=10)

    def watch(allowance: Any, summable: bool) -> None:
        if breaks.wary:
            watch_tail(lambda k: at(k) - (0 if adding else 1), done, allowance, run, summable)

    for doubling in range(1, 13 if run.careful else 11):
        upto, peak = irregular + (1 << doubling), arb(0)
        run.meter.charge(6 * (upto - done))
        for k in range(done, upto):
            value = at(k) * arb(1)
            total = total + value if adding else total * value
            peak = max(peak, magnitude(value if adding else value - 1))
            recent.append(total)
            run.meter.charge(0)
        done, mass = upto, mass + peak
        partials.append(total)
        peaks.append(peak)
        error = peak * upto * (ONE if adding else magnitude(total))
        if doubling >= (8 if run.careful else 5) and peak * upto <= tolerance * mass:
            watch(64 * tolerance * mass, summable=True)
            return widened(total, error)
        is_arbitrary = len(run.members) - known >= upto >= _SUMMED  # so it has no form to show
        if is_arbitrary and (upto >= _MOST_ARBITRARY or not _shrinks(peaks)):
            raise Doubtful(Obstacle.DIVERGENT_SERIES)
        if doubling >= (8 if run.careful else 6):
            # Neighbouring partial sums give away the limit of a geometric or oscillating tail.
            shortcuts.append(wynn(list(recent))[0])
            if len(shortcuts) > 1 and _shrinks(peaks):
                change = magnitude(shortcuts[-1] - shortcuts[-2])
                if change <= tolerance * mass:
                    _check_scales(breaks)
                    watch(peak, summable=False)
                    return widened(shortcuts[-1], change + tolerance * mass)
    if not _shrinks(peaks):
        raise Doubtful(Obstacle.DIVERGENT_SERIES)
    value = extrapolated(partials, Obstacle.DIVERGENT_SERIES)
    _check_scales(breaks)
    watch(2 * peaks[-1] * done * arb(done).log(), summable=True)
    return value


def _shrinks(peaks: list[Any]) -> bool:
    return not peaks[1:] or bool(peaks[-1] < peaks[-2] * SHRINKING)


def _check_scales(breaks: Breaks) -> None:
    """A tail that is extrapolated must have shown its form, in the terms that were summed."""
    for mark in breaks.landmarks:
        if max(magnitude(primal(mark.place)), mark.width or 0) > 2**STEEP_REACH:
            raise Doubtful(Obstacle.OUT_OF_REACH)
