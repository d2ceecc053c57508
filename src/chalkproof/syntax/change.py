"""What changes from one line to the next."""

from collections import Counter
from collections.abc import Sequence
from typing import TypeAlias

from chalkproof.syntax import tree as s
from chalkproof.syntax.tree import Tree
from chalkproof.syntax.vocabulary import DIFFERENTIALS

Pair: TypeAlias = tuple[Tree, Tree]
# These have a value. A change anywhere else is a change of the expression around it.
_PARTS_OF_NOTATION = (s.Name, s.Subscript, s.Range, s.Relation, s.Logic, s.Transpose, s.Power)


def changes(before: Tree, after: Tree) -> list[Pair]:
    """The smallest parts that differ. If those of each pair are always equal, so are the wholes."""
    before, after = _settled(before), _settled(after)
    if before == after:
        return []
    found: list[Pair] | None
    match before, after:
        case s.Sum(), _ if isinstance(after, s.Sum):
            found = _among(_terms(before), _terms(after))
        case s.Product(), s.Product():
            found = _factors(before, after)
        case _:
            found = _alike(before, after)
    return [(before, after)] if found is None else found


def only_drops_terms(before: Tree, after: Tree) -> bool:
    return all({*_terms(new)} < {*_terms(old)} for old, new in changes(before, after))


def _settled(tree: Tree) -> Tree:
    while isinstance(tree, s.Ambiguous) and not tree.even and tree.kind is not s.Ambiguity.INDEX:
        tree = tree.first
    return tree


def _terms(tree: Tree) -> list[Tree]:
    tree = _settled(tree)
    return (
        [one for term in tree.terms for one in _terms(term)] if isinstance(tree, s.Sum) else [tree]
    )


def _shared_ends(before: Sequence[object], after: Sequence[object]) -> tuple[int, int]:
    """How many items they share at the start and at the end, leaving at least one of each."""
    most, start, end = min(len(before), len(after)) - 1, 0, 0
    while start < most and before[start] == after[start]:
        start += 1
    while start + end < most and before[-1 - end] == after[-1 - end]:
        end += 1
    return start, end


def _among(before: list[Tree], after: list[Tree]) -> list[Pair] | None:
    start, end = _shared_ends(before, after)
    old, new = (terms[start : len(terms) - end] for terms in (before, after))
    if len(old) == len(new) == 1:
        return changes(old[0], new[0])
    return [(_summed(old), _summed(new))] if start or end else None


def _summed(terms: list[Tree]) -> Tree:
    return terms[0] if len(terms) == 1 else _spanning(s.Sum(tuple(terms)), terms)


def _spanning(tree: Tree, parts: Sequence[Tree]) -> Tree:
    if parts[0].span and parts[-1].span:
        vars(tree)["span"] = parts[0].span[0], parts[-1].span[1]
    return tree


def _factors(before: s.Product, after: s.Product) -> list[Pair] | None:
    for product in (before, after):
        acts = any(isinstance(f, s.Name) and f.stem in DIFFERENTIALS for f in product.factors)
        if acts or not set(product.signs) <= {"", r"\cdot"}:
            return _alike(before, after)
    start, end = _shared_ends(before.factors, after.factors)
    if not (start or end):
        return None

    def middle(product: s.Product) -> Tree:
        factors = product.factors[start : len(product.factors) - end]
        signs = product.signs[start : start + len(factors) - 1]
        return _spanning(s.Product(factors, signs), factors) if signs else factors[0]

    return changes(middle(before), middle(after))


def _alike(before: Tree, after: Tree) -> list[Pair] | None:
    """The changes inside two trees of one form; `None` if they have not."""
    if type(before) is not type(after) or isinstance(before, (*_PARTS_OF_NOTATION, s.Ambiguous)):
        return None
    outlines = (s.map_trees(tuple(tree.values()), lambda _: 0) for tree in (before, after))
    if next(outlines) != next(outlines):
        return None
    found: list[Pair] = []
    for old, new in zip(before.children, after.children, strict=True):
        if old == new:
            continue
        is_held = isinstance(old, s.Scripts) or (
            isinstance(before, s.Applied) and old is before.bracket
        )
        if is_held:
            inner = _alike(old, new)
        elif _is_notation(before, old) or _is_notation(after, new):
            inner = None
        else:
            inner = changes(old, new)
        if inner is None:
            return None
        found += inner
    return found


def _is_notation(parent: Tree, child: Tree) -> bool:
    match parent:
        case s.Derivative(body=body) | s.Gradient(body=body) | s.Integral(body=body):
            return child is not body
        case s.Limit(body=body) | s.Reduction(body=body):
            return child is not body
        case s.DerivativeAt():
            return True
        case s.Opaque() | s.Applied() | s.Product():
            return isinstance(child, _PARTS_OF_NOTATION)
    return isinstance(child, _PARTS_OF_NOTATION[1:])


def unshared(before: Tree, after: Tree) -> Pair | None:
    """Without the terms that both have. `None` if they have none, or one has no others."""
    old, new = Counter(_terms(before)), Counter(_terms(after))
    left, right = list((old - new).elements()), list((new - old).elements())
    return (_summed(left), _summed(right)) if old & new and left and right else None
