"""The parts of a term at whose zeros it may jump, bend, blow up or peak."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from itertools import combinations
from math import inf

from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import BINDERS, children, free_names, walk


class Event(Enum):
    JUMP = auto()
    CORNER = auto()
    POLE = auto()  # or the edge of a domain
    ROOT = auto()  # of a power or a factor, which something around it may turn into a peak
    TURN = auto()  # a smooth function changes, as its argument moves by about 1
    GROWTH = auto()  # likewise, of an exponent


@dataclass(frozen=True)
class Switch:
    """`term` is None if it cannot be followed alone. `degree` is infinite unless a polynomial."""

    term: t.Term | None
    event: Event
    degree: float = inf

    @property
    def is_solvable(self) -> bool:
        return self.degree <= 2

    @property
    def is_abrupt(self) -> bool:
        return self.event in (Event.JUMP, Event.CORNER)


@lru_cache(maxsize=256)
def find_switches(variable: t.Ref, body: t.Term) -> tuple[Switch, ...]:
    """Those that move with the variable. One that is not solvable is split into its factors."""
    name, inner = variable.name, bound_names(body)
    found: dict[Switch, None] = {}
    for term, event in (pair for node in walk(body) for pair in events(node, name)):
        if not is_scalar(term) or inner & free_names(term) or is_estimated(term):
            found[Switch(None, event)] = None
        elif degree(term, name) <= 2:
            if event is not Event.ROOT or degree(term, name) == 1:
                found[Switch(term, event, degree(term, name))] = None
        elif event is not Event.ROOT:
            own = Event.ROOT if event in (Event.TURN, Event.GROWTH) else event
            found |= {Switch(part, own, degree(part, name)): None for part in _factors(term, name)}
            bases = (node.base for node in walk(term) if isinstance(node, t.Pow))
            for base in (base for base in bases if is_scalar(base) and degree(base, name) > 1):
                found[Switch(base, Event.ROOT, degree(base, name))] = None
    return tuple(found)


def events(node: t.Node, name: str) -> Iterator[tuple[t.Term, Event]]:
    """The switches of this node itself that depend on the name."""
    if name in free_names(node):
        yield from (pair for pair in _events(node, name) if name in free_names(pair[0]))


def _events(node: t.Node, name: str) -> Iterator[tuple[t.Term, Event]]:
    match node:
        case t.Compare(_, left, right) | t.Call("delta", (left, right)):
            yield t.minus(left, right), Event.JUMP
        case t.OneOf(term, values):
            yield from ((t.minus(term, value), Event.JUMP) for value in values)
        case t.Call("sign", (inner,)):
            yield inner, Event.JUMP
        case t.Call("abs" | "norm", (inner,)):
            yield inner, Event.CORNER
        case t.Call("max" | "min", args):
            yield from ((t.minus(a, b), Event.JUMP) for a, b in combinations(args, 2))
        case t.Call("floor" | "ceil", (inner,)):
            yield t.call("sin", t.Mul((t.Const("pi"), inner))), Event.JUMP
        case t.Reduce("max" | "min", body=body):
            yield body if name in free_names(body) else node, Event.JUMP
        case t.Call("binomial", (top, bottom)):
            yield from ((t.minus(top, bottom), Event.ROOT), (bottom, Event.ROOT))
        case t.Div(_, inner) | t.Call("log" | "sqrt", (inner,)):
            yield inner, Event.POLE
        case t.Call("exp", (inner,)):
            yield inner, Event.GROWTH
        case t.Call(function, (inner,)):
            yield inner, Event.TURN
            if function in _DIVISORS:
                yield t.call(_DIVISORS[function], inner), Event.POLE
        case t.Pow(base, exponent):
            number = t.rational(exponent)
            is_natural = number is not None and number.denominator == 1 and number > 0
            yield base, Event.ROOT if is_natural else Event.POLE
            if is_scalar(base) and is_scalar(exponent) and name not in free_names(base):
                exponent = t.Mul((exponent, t.call("log", t.call("abs", base))))
            yield exponent, Event.GROWTH


_DIVISORS = {"tan": "cos", "sec": "cos", "cot": "sin", "csc": "sin"}


def _factors(term: t.Term, name: str) -> Iterator[t.Term]:
    """Parts among whose zeros are all the zeros and poles of the term."""
    match term:
        case _ if name not in free_names(term):
            pass
        case t.Call("exp" | "cosh" | "factorial" | "gamma"):
            pass
        case t.Mul(parts) if all(map(is_scalar, parts)):
            for part in parts:
                yield from _factors(part, name)
        case t.Div(top, bottom):
            yield from (*_factors(top, name), *_factors(bottom, name))
        case t.Neg(inner) | t.Pow(inner) | t.Call("abs" | "sqrt", (inner,)) if is_scalar(inner):
            yield from _factors(inner, name)
        case _:
            yield term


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


@lru_cache(maxsize=1 << 12)
def is_estimated(node: t.Node) -> bool:
    """Whether it holds an integral, a series or a limit."""
    if isinstance(node, t.Integral | t.Limit) or node == t.INFINITY:
        return True
    return any(map(is_estimated, children(node)))


@lru_cache(maxsize=1024)
def nests_an_unknown(node: t.Node) -> bool:
    """Whether an estimate inside another has an arbitrary function: no budget is enough."""
    estimates = (x for x in walk(node) if _is_estimate(x)) if is_estimated(node) else ()
    inside = (x for outer in estimates for x in walk(outer) if x is not outer and _is_estimate(x))
    return any(isinstance(x, t.Ref) and x.args for inner in inside for x in walk(inner))


def _is_estimate(node: t.Node) -> bool:
    is_series = isinstance(node, t.Reduce) and node.high == t.INFINITY
    return is_series or isinstance(node, t.Integral)
