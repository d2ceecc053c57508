"""Evaluates terms at sampled points, in exact and ball arithmetic, to find counterexamples.

`examine(claim)` gives an `Outcome`. It says "fails" only at a point where every assumption holds,
both sides are defined and the relation is false, all for certain. The one exception is a claim with
an integral, a series or a limit: there the gap must be a thousand times the estimated error, at two
levels of effort. "undefined" and "holds" report what sampling found, and prove nothing.

`can_be_met(assumptions)` says that it found values which meet them.

`is_too_fine(claim, witness)` says that estimates which agreed there are no evidence for the claim.

`lost_point(kept, lost, assumptions)` looks for a point at which only `kept` has a value.

`givens`, `describe`, `show` and `show_apart` put the values at a point into words.

`value(term, arrays)` evaluates a closed term at given numbers. `arrays` maps each free symbol's
name, sizes included, to a number, nested lists or a NumPy array. A family is stacked along the
leading axes, and its indices count from 1:

    value(loss, {"N": 2, "D": 3, "w": [1, 0, 2], "x_{#}": [[1, 2, 3], [4, 5, 6]]})

It raises `ChalkproofError` if a value is missing or the term is undefined there.
"""

from chalkproof.evaluate.arrays import value
from chalkproof.evaluate.display import Given, describe, givens, show, show_apart
from chalkproof.evaluate.fineness import is_too_fine
from chalkproof.evaluate.losses import lost_point
from chalkproof.evaluate.point import Point
from chalkproof.evaluate.search import POINTS, Outcome, can_be_met, examine

__all__ = [
    "POINTS",
    "Given",
    "Outcome",
    "Point",
    "can_be_met",
    "describe",
    "examine",
    "givens",
    "is_too_fine",
    "lost_point",
    "show",
    "show_apart",
    "value",
]
