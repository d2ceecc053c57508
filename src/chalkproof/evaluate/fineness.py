"""Whether estimates that agree are fine enough to vouch for a claim that has no proof."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from flint import arb, ctx

from chalkproof.evaluate.comparison import AGREEMENT, CAREFUL_PRECISION, CAREFUL_WORK
from chalkproof.evaluate.compiler import SIGNS, compiled
from chalkproof.evaluate.failures import Meter, NeedsSmooth, NoValue, OverBudget
from chalkproof.evaluate.matrices import entries
from chalkproof.evaluate.point import Point
from chalkproof.evaluate.run import Run
from chalkproof.evaluate.scalars import Scalar, magnitude, sign
from chalkproof.evaluate.switches import is_estimated
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import free_names, walk


def is_too_fine(claim: Claim, witness: Point) -> bool:
    """Whether a finer estimate parts the sides, or would not notice a term or a digit of them."""
    both = t.minus(claim.left, claim.right)
    if not is_estimated(both):
        return False
    with ctx.workprec(CAREFUL_PRECISION):
        grain = min(_grains(both, witness), default=arb(1))
        for left, right in _finest(claim, witness):
            gap, size = arb(left - right), max(magnitude(left), magnitude(right))
            error = 10 * gap.rad() + AGREEMENT * size
            if abs(gap.mid()) > error:
                if sign(gap) not in SIGNS[claim.relation]:
                    return True
            elif error > grain * (size if size > error else 1):
                return True
    return False


def _finest(claim: Claim, witness: Point) -> list[tuple[Scalar, Scalar]]:
    """The entries of the two sides, by the finest estimate that can be afforded."""
    for careful in (True, False):
        run = Run(witness.copy(), Meter(CAREFUL_WORK), careful=careful)
        with suppress(NoValue, NeedsSmooth, OverBudget):
            left, right = (entries(compiled(side)(run)) for side in (claim.left, claim.right))
            return list(zip(left, right, strict=True))
    return []


def _grains(term: t.Term, witness: Point) -> Iterator[Any]:
    """The part of its number that each last digit is, and of its sum that each term is."""
    free, run = free_names(term), Run(witness.copy(), Meter(CAREFUL_WORK))

    def size(part: t.Term) -> Any:
        if is_scalar(part) and free_names(part) <= free and not is_estimated(part):
            with suppress(NoValue, NeedsSmooth, OverBudget):
                return arb(compiled(part)(run)).abs_lower()
        return None

    for node in walk(term):
        if isinstance(node, t.Num) and node.value:
            yield 1 / arb(str(abs(node.value.numerator)).rstrip("0"))
        elif isinstance(node, t.Add):
            sizes = list(map(size, _summands(node)))
            known = [x for x in sizes if x is not None and x > 0]
            largest = max([*known, arb(any(x is None for x in sizes))])
            yield from (x / largest for x in known)


def _summands(term: t.Term) -> Iterator[t.Term]:
    match term:
        case t.Add(parts):
            for part in parts:
                yield from _summands(part)
        case t.Neg(inner):
            yield from _summands(inner)
        case _:
            yield term
