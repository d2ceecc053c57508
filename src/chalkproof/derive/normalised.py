"""Puts back a name such as x̂ := (x − μ)/√(σ² + ε), whose numerator and root have come apart."""

from collections.abc import Iterator
from typing import Any

from chalkproof.derive import build as b
from chalkproof.derive.algebra import cost, is_tractable
from chalkproof.derive.factors import factors_of, is_product
from chalkproof.derive.matching import match
from chalkproof.derive.scope import Scope
from chalkproof.derive.spreading import spread, with_common_factor
from chalkproof.derive.symbols import index_names
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import free_names, map_children, substitute, walk
from chalkproof.terms.tree import Ref, Term


def _ratios(scope: Scope) -> Iterator[tuple[Ref, Term, Term]]:
    """Each name for one thing over a root, a norm or a deviation, with those two."""
    for name in scope.foldable:
        head, ratio = scope.definitions[name].head, factors_of(scope.definitions[name].body)
        tops = [base for base, times in ratio.powers.items() if times > 0] + ratio.matrices
        match tops, list(ratio.denominators().items()), ratio.coefficient:
            case [top], [(bottom, 1)], 1 if ratio.powers.get(top, 1) == 1:
                scale = (
                    scope.body(bottom)
                    if isinstance(bottom, Ref) and scope.is_defined(bottom)
                    else bottom
                )
                if isinstance(scale, t.Call) and scale.function in ("sqrt", "norm"):
                    yield head, top, bottom


def in_normalised_names(term: Term, scope: Scope) -> Term | None:
    """A shorter form, with the name times its root wherever its numerator stood."""
    if not (isinstance(term, t.Add) or is_product(term)) or not is_tractable(term):
        return None
    for head, top, bottom in _ratios(scope):
        if not any(_is_instance(bottom, node) for node in walk(term)):
            continue
        if (folded := _folded(term, head, top, bottom, scope)) != term:
            parts = spread(folded, lambda x, name=head.name: getattr(x, "name", "") == name)  # type: ignore[misc]
            if cost(result := with_common_factor(parts)) <= cost(term):
                return result
    return None


def _is_instance(pattern: Term, node: t.Node) -> bool:
    return isinstance(node, Term) and match(pattern, node, index_names(pattern)) is not None


def _folded(term: Term, head: Ref, top: Term, bottom: Term, scope: Scope) -> Term:
    indices = index_names(head)

    def visit(node: Any) -> Any:
        if not isinstance(node, Term) or _is_instance(bottom, node):
            return node
        if (values := match(top, node, indices)) is not None and indices == set(values):
            return b.mul(scope.put(bottom, values), substitute(head, values))
        if isinstance(node, t.Entry) and not is_scalar(top) and node.matrix == top:
            return b.mul(bottom, t.Entry(head, node.row, node.column))
        if isinstance(node, Ref | t.Partial | t.Entry) or not free_names(top) & free_names(node):
            return node
        return b.rebuild(map_children(node, visit))

    folded: Term = visit(term)
    return folded
