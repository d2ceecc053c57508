"""Finds products that are read between numbers, but may be between other things."""

from collections.abc import Iterator
from itertools import pairwise

from chalkproof.bind.conventions import OPERATORS
from chalkproof.bind.cues import Cue
from chalkproof.elaborate.reading import Reading
from chalkproof.syntax import tree as s
from chalkproof.syntax.tree import Name, Tree
from chalkproof.syntax.vocabulary import INDEX_LETTERS, accent_of, plain, word_of


def may_not_commute(reading: Reading, *trees: Tree) -> bool:
    """Its sentence speaks of products of vectors, or it has both orders of two like operators."""
    pairs = list(_neighbours(trees))
    marked = {(a, b) for a, _, b in pairs if _look_like_operators(a, b)}
    doubted = [(a, b) for a, b in marked if a != b and (b, a) in marked]
    crossed = {(a, b) for a, sign, b in pairs if sign == r"\times"}
    doubted += [(a, b) for a, b in crossed if a != b and (b, a) in crossed]
    if Cue.VECTOR_PRODUCT in reading.context.cues:
        doubted += [(a, b) for a, sign, b in pairs if sign]
    return any(_are_plain_scalars(reading, *pair) for pair in doubted)


def may_be_crossed(*trees: Tree) -> bool:
    """It has × between letters that have no powers, and another × or a dot."""
    nodes = list(s.walk(*trees))
    signs = [
        sign
        for product in nodes
        if isinstance(product, s.Product)
        for pair, sign in zip(pairwise(product.factors), product.signs, strict=True)
        if sign and all(map(_may_be_a_vector, pair))
    ]
    has_powers = any(isinstance(x, s.Scripted) and isinstance(x.base, Name) for x in nodes)
    return r"\times" in signs and len(signs) > 1 and not has_powers


def _may_be_a_vector(tree: Tree) -> bool:
    """A letter, or letters that are added or crossed."""
    match tree:
        case Name(stem, None):
            return not word_of(stem) and stem not in INDEX_LETTERS - {"k"}
        case s.Group() | s.Sum() | s.Negated() | s.Product():
            return all(map(_may_be_a_vector, tree.children))
    return False


def _look_like_operators(first: Name, second: Name) -> bool:
    """Both have hats, or they are the components of one thing along two axes."""
    axes = {name.sub and name.sub.text for name in (first, second)} <= {*"xyz+-"}
    hats = accent_of(first.stem) == accent_of(second.stem) == r"\hat"
    return hats or (axes and first.stem == second.stem and plain(first.stem) in OPERATORS)


def _neighbours(trees: tuple[Tree, ...]) -> Iterator[tuple[Name, str, Name]]:
    for product in (node for node in s.walk(*trees) if isinstance(node, s.Product)):
        for (first, second), sign in zip(pairwise(product.factors), product.signs, strict=True):
            if isinstance(first, Name) and isinstance(second, Name):
                yield first, sign, second


def _are_plain_scalars(reading: Reading, *names: Name) -> bool:
    keys = (reading.context.usage.spelling(name).key for name in names)
    return not any(
        "#" in key.below or reading.r.is_known(key) or reading.r.rank(key) for key in keys
    )
