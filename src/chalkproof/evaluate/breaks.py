"""Where an integrand or a summand may jump, bend or peak, so that no estimate steps over it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

from chalkproof.evaluate.failures import NoValue
from chalkproof.evaluate.scalars import ONE, ZERO, Scalar, divide, is_zero
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import BINDERS, free_names, walk


@dataclass(frozen=True)
class Breaks:
    """`complete` says that the function has no jump or corner anywhere else."""

    places: list[Scalar]
    complete: bool

    @staticmethod
    def solve(lines: list[tuple[Callable[[Scalar], Scalar], bool]], complete: bool) -> "Breaks":
        """The zeros of some linear functions, each with whether it marks a jump or a corner."""
        places = []
        for line, jumps in lines:
            try:
                start = line(ZERO)
                if not is_zero(fall := start - line(ONE)):
                    places.append(divide(start, fall))
            except NoValue:
                complete = complete and not jumps
        return Breaks(places, complete)


def is_linear(term: t.Term, name: str) -> bool:
    """Whether the term is of the form `a·name + b`."""
    if name not in free_names(term):
        return True
    match term:
        case t.Ref(own):
            return own == name
        case t.Add(parts):
            return all(is_linear(part, name) for part in parts)
        case t.Neg(inner):
            return is_linear(inner, name)
        case t.Div(top, bottom):
            return name not in free_names(bottom) and is_linear(top, name)
        case t.Mul(factors):
            moving = [factor for factor in factors if name in free_names(factor)]
            return len(moving) == 1 and is_linear(moving[0], name)
    return False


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
    """The switches that are linear in the variable, and whether they include every jump."""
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
                and is_linear(switch, variable.name)
                and not inner & free_names(switch)
            ):
                lines[switch] = jumps or lines.get(switch, False)
            elif jumps:
                complete = False
    return list(lines.items()), complete
