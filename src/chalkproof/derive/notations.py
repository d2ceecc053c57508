"""Calls that a derivation keeps as the author wrote them: the normal density, and softmax."""

from dataclasses import replace
from typing import Any

from chalkproof.derive import build as b
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Model
from chalkproof.terms.functions import NORMAL_DENSITY, SOFTMAX
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.traverse import map_children
from chalkproof.terms.tree import TWO, Ref, Term

_TAU = t.Mul((TWO, t.Const("pi")))
_HALF = t.Div(t.ONE, TWO)


def as_written(target: Term, model: Model) -> tuple[Term, Model]:
    def folded(node: Any) -> Any:
        return map_children(model.notations.get(node, node), folded)

    if not model.notations:
        return target, model
    definitions = {name: replace(x, body=folded(x.body)) for name, x in model.definitions.items()}
    return folded(target), replace(model, definitions=definitions)


def is_density(term: Term) -> bool:
    return isinstance(term, Ref) and term.name == NORMAL_DENSITY


def is_softmax(term: t.Node) -> bool:
    return isinstance(term, Ref) and term.name == SOFTMAX


def log_density(density: Ref) -> Term:
    x, mean, variance = density.args
    gap = b.sub(x, t.ZERO if _is_zero(mean) else mean)
    if is_scalar(gap):
        form = b.div(b.power(gap, 2), b.mul(TWO, variance))
        return b.sub(b.neg(b.mul(_HALF, b.log(t.Mul((*_TAU.factors, variance))))), form)
    half_size, parts = b.div(shape_of(gap)[0], TWO), b.split(variance)
    if all(isinstance(matrix, t.Identity) for matrix in parts.matrices):
        scale = b.mul(b.constant(parts.coefficient), *parts.scalars)
        form = b.div(b.power(t.call("norm", gap), 2), b.mul(TWO, scale))
        return b.sub(b.neg(b.mul(half_size, b.log(b.mul(_TAU, scale)))), form)
    form = b.mul(b.transpose(gap), b.power(variance, -1), gap)
    volume = b.mul(half_size, b.log(_TAU)), b.mul(_HALF, b.log(t.call("det", variance)))
    return b.add(*map(b.neg, (*volume, b.mul(_HALF, form))))


def _is_zero(term: Term) -> bool:
    return (term.body if isinstance(term, t.Tabulate) else term) == t.ZERO
