"""Expressions that share one exponential, and so are read from one object of the runtime."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

from chalkproof.export import tensors as x
from chalkproof.export.tensors import Axis, Expr, Item, Number, Op, Span, Table

# For f in (1 − t) f(z) ± t f(−z): that sign, and the method of `_Logit` that computes it.
_BLENDS = {"softplus": (x.UNIT, "loss"), "sigmoid": (x.MINUS_ONE, "error")}

# The method of `_Softmax` for a function of a log-softmax.
OF_LOG_SOFTMAX = {"exp": "value", "expm1": "value_less_one"}


@dataclass(frozen=True)
class Blend:
    """A sum that is `rest` plus, or `less`, a method of `_Logit(z, t)`."""

    method: str
    z: Expr
    t: Expr
    less: bool
    rest: Expr


def find_blend(terms: Sequence[Expr]) -> Blend | None:
    for one, other in permutations(terms, 2):
        for name, z, weight in _weighted(one):
            sign, method = _BLENDS[name]
            for second in _weighted(other):
                if second[:2] != (name, x.neg(z)):
                    continue
                scale = x.add(weight, x.mul(sign, second[2]))
                t = x.mul(scale, sign, second[2])
                # Of the two readings, by z and t or by −z and 1 − t, take the plain one.
                if isinstance(scale, Number) and abs(scale.value) == 1 and not x.terms_of(t)[1:]:
                    rest = x.add(*(term for term in terms if term not in (one, other)))
                    return Blend(method, z, t, scale.value < 0, rest)
    return None


def find_softmax_error(terms: Sequence[Expr]) -> tuple[Expr, Expr] | None:
    """log p and t, if the terms are those of t (p − 1) + p (Σt − t) for a softmax p."""
    for one, other in permutations(terms) if len(terms) == 2 else ():
        for factor in x.factors_of(one):
            match factor:
                case Op("expm1", (Item(Table("log_softmax", axes), (*_, Axis() as k)) as log,)):
                    t = x.div(one, factor)
                    others = x.mul(x.op("exp", log), x.sub(x.total([k], t), t))
                    whole = log.indices == log.axes and _spans(log.axes) == _spans(axes)
                    if whole and other == others and set(t.axes) == set(log.axes):
                        return log, t
    return None


def _spans(axes: Sequence[Axis]) -> list[Span]:
    return [axis.span for axis in axes]


def _weighted(term: Expr) -> list[tuple[str, Expr, Expr]]:
    shown = [(x.reveal(factor), factor) for factor in x.factors_of(term)]
    return [
        (it.name, it.args[0], x.div(term, factor))
        for it, factor in shown
        if isinstance(it, Op) and it.name in _BLENDS
    ]
