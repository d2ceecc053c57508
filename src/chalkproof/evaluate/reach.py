"""Whether an estimate looks far enough to be believed when it says that a claim fails."""

from functools import lru_cache

from chalkproof.evaluate.compiler import compiled
from chalkproof.evaluate.failures import Meter, NoValue, OverBudget
from chalkproof.evaluate.point import Point
from chalkproof.evaluate.run import Run
from chalkproof.evaluate.scalars import is_zero, magnitude
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import children, free_names

# A constant beyond these, or below their reciprocals, can put a change where nothing is sampled.
LIMIT_REACH, SUM_REACH = 10**12, 10**4
_WORK = 1000


@lru_cache(maxsize=1 << 12)
def is_out_of_reach(node: t.Node) -> bool:
    """Like the limit of tanh(x - 10²⁰⁰), which looks like -1 wherever it is tried."""
    match node:
        case t.Limit(body=body) if _hides_a_change(body, LIMIT_REACH):
            return True
        case t.Integral(low=low, high=high, body=body) | t.Reduce(low=low, high=high, body=body):
            if any(map(t.is_infinite, (low, high))) and _hides_a_change(body, SUM_REACH):
                return True
    return any(map(is_out_of_reach, children(node)))


def _hides_a_change(body: t.Term, reach: int) -> bool:
    """A constant that only scales or raises a term moves nothing along the axis."""
    match body:
        case _ if not free_names(body):
            return False
        case t.Add(parts) | t.Mul(parts):
            return any(_hides_a_change(part, reach) for part in parts)
        case t.Neg(inner):
            return _hides_a_change(inner, reach)
        case t.Div(top, bottom) if not free_names(bottom):
            return _hides_a_change(top, reach)
    return _has_vast_constant(body, reach)


def _has_vast_constant(node: t.Node, reach: int) -> bool:
    if free_names(node) or not isinstance(node, t.Term) or not is_scalar(node):
        return any(_has_vast_constant(child, reach) for child in children(node))
    try:
        value = compiled(node)(Run(Point(), Meter(_WORK)))
    except (NoValue, OverBudget):
        return not t.is_infinite(node)
    return not is_zero(value) and not 1 / reach <= magnitude(value) <= reach
