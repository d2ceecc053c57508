"""Where an integrand or a summand may jump, bend or peak, so that no estimate steps over it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from math import inf

from flint import arb

from chalkproof.evaluate.failures import NoValue
from chalkproof.evaluate.scalars import (
    HALF,
    ONE,
    ZERO,
    Scalar,
    components,
    divide,
    is_zero,
    power,
    primal,
)
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import BINDERS, free_names, walk


@dataclass(frozen=True)
class Breaks:
    """`complete` says that the function has no jump or corner anywhere else."""

    places: list[Scalar]
    complete: bool

    @staticmethod
    def solve(switches: list[tuple[Callable[[Scalar], Scalar], bool]], complete: bool) -> "Breaks":
        """From quadratics, each with whether its zeros are jumps or corners."""
        places = []
        for switch, jumps in switches:
            try:
                places += landmarks(switch)
            except NoValue:
                complete = complete and not jumps
        return Breaks(places, complete)


def landmarks(quadratic: Callable[[Scalar], Scalar]) -> list[Scalar]:
    """The zeros of a polynomial of degree two at most, or its vertex if it has none."""
    before, c, after = map(quadratic, (-ONE, ZERO, ONE))
    a, b = (after + before) * HALF - c, (after - before) * HALF
    if all(arb(x).contains(0) for x in components(a)):
        return [] if is_zero(b) else [divide(-c, b)]
    vertex = divide(-b, 2 * a)
    spread = vertex * vertex - divide(c, a)
    if not arb(primal(spread)) > 0:
        return [vertex]
    return [vertex - power(spread, HALF), vertex + power(spread, HALF)]


def outposts(start: int) -> Iterator[int]:
    """Places beyond `start`, near enough together to show a peak as narrow as a Poisson law's."""
    while (start := start + 1 + start // 8) < 1 << 15:
        yield start


def degree(term: t.Term, name: str) -> float:
    """The degree of the term as a polynomial in one variable; infinite if it is not one."""
    if name not in free_names(term):
        return 0
    match term:
        case t.Ref(own) if own == name:
            return 1
        case t.Add(parts):
            return max(degree(part, name) for part in parts)
        case t.Mul(parts):
            return sum(degree(part, name) for part in parts)
        case t.Neg(inner):
            return degree(inner, name)
        case t.Div(top, bottom) if name not in free_names(bottom):
            return degree(top, name)
        case t.Pow(base, t.TWO):
            return 2 * degree(base, name)
    return inf


@lru_cache(maxsize=64)
def bound_names(term: t.Term) -> frozenset[str]:
    """The names that some binder inside the term binds."""
    fields = ((node, f) for node in walk(term) for f in BINDERS.get(type(node), ((), ()))[0])
    return frozenset(getattr(node, field).name for node, field in fields)


def _switches(node: t.Node) -> Iterator[tuple[t.Term | None, bool]]:
    """Terms at whose zeros something happens, and whether that is a jump or a corner."""
    match node:
        case t.Compare(_, left, right) | t.Call("delta", (left, right)):
            yield t.minus(left, right), True
        case t.OneOf(term, values):
            yield from ((t.minus(term, value), True) for value in values)
        case t.Call("abs" | "sign" | "norm", (inner,)):
            yield inner, True
        case t.Call("max" | "min", args):
            yield from ((t.minus(a, b), True) for a, b in combinations(args, 2))
        case t.Call("floor" | "ceil") | t.Reduce("max" | "min"):
            yield None, True
        case t.Call("binomial", (top, bottom)):
            yield from ((t.minus(top, bottom), False), (bottom, False))
        case t.Pow(inner) | t.Div(_, inner) | t.Call(_, (inner,)):
            yield inner, False


@lru_cache(maxsize=256)
def find_breaks(variable: t.Ref, body: t.Term) -> tuple[list[tuple[t.Term, bool]], bool]:
    """The switches whose zeros can be found, and whether they include every jump."""
    inner = bound_names(body)
    lines: dict[t.Term, bool] = {}
    complete = True
    for node in walk(body):
        if variable.name not in free_names(node):
            continue
        for switch, jumps in _switches(node):
            if switch is not None and variable.name not in free_names(switch):
                continue
            if (
                switch is not None
                and is_scalar(switch)
                and degree(switch, variable.name) <= (2 if jumps else 1)
                and not inner & free_names(switch)
            ):
                lines[switch] = jumps or lines.get(switch, False)
            elif jumps:
                complete = False
    return list(lines.items()), complete
