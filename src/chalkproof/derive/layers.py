"""The layers of a network, and the name δ for the gradient by each."""

from collections.abc import Sequence
from itertools import count

from chalkproof.derive import build as b
from chalkproof.derive.matching import match
from chalkproof.derive.pullback import entrywise_slope
from chalkproof.derive.scope import Scope
from chalkproof.derive.symbols import (
    free_indices,
    index_names,
    symbol_of,
)
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.traverse import substitute
from chalkproof.terms.tree import Partial, Ref, Term


def layers_of(target: Partial, scope: Scope) -> list[str]:
    """The affine maps between a loss and its variable, first to last, if there are several."""
    if isinstance(target.body, Partial):
        return []
    x = target.variable
    layers = [
        name
        for name in reversed(scope.reached(target))
        if name != symbol_of(x).name and scope.depends(scope.definitions[name].head, x)
        if _is_layer(scope.definitions[name].body, x, scope)
    ]
    return layers if len(layers) > 1 else []


def _is_layer(body: Term, x: Term, scope: Scope) -> bool:
    activation = None if is_scalar(body) else entrywise_slope(body, scope)
    parts = b.summands(activation[0] if activation else body)
    return any(_is_linear_map(part) or _reads_out(part, x, scope) for part in parts)


def _is_linear_map(term: Term) -> bool:
    """A matrix times a vector or another matrix, or one entry of that as a sum."""
    match term:
        case t.Reduce("sum", body=t.Mul((Ref() | t.Entry(), Ref() | t.Entry()))):
            return bool(free_indices(term))
    return len(b.split(term).matrices) > 1


def _reads_out(term: Term, x: Term, scope: Scope) -> bool:
    """Whether this is the inner product of weights and a hidden layer, as of one output."""
    if not (isinstance(term, t.Mul) and b.is_matrix_product(term)):
        return False
    varying = [factor for factor in term.factors if scope.depends(factor, x)]
    return len(varying) == 1 and bool(scope.mentioned(varying[0]))


def authors_name(gradient: Partial, scope: Scope) -> Ref | None:
    for definition in scope.definitions.values():
        if (values := match(definition.body, gradient, index_names(definition.head))) is not None:
            return substitute(definition.head, values)
    return None


def new_name(gradient: Partial, layers: Sequence[str], scope: Scope) -> Ref:
    """δ with the layer's number, or the next that is free. The scope has the name from then on."""
    indices = tuple(free_indices(gradient))
    below = f"_{{{','.join('#' * len(indices))}}}" if indices else ""
    layer = layers.index(symbol_of(gradient.variable).name) + 1
    letter = r"\delta" if is_scalar(gradient) else r"\boldsymbol{\delta}"
    spellings = (rf"{letter}{below}^{{\text{{({n})}}}}" for n in count(layer))
    spelling = next(s for s in spellings if not scope.has_name(s))
    scope.names.add(spelling)
    return Ref(spelling, indices, shape_of(gradient))
