"""Finds products that are read between numbers, but may be between other things."""

from collections.abc import Iterator
from itertools import pairwise

from chalkproof.bind.conventions import OPERATORS
from chalkproof.bind.cues import Cue
from chalkproof.elaborate.reading import Reading
from chalkproof.elaborate.residues import OTHER_ARITHMETIC
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.tree import Name, Tree
from chalkproof.syntax.vocabulary import INDEX_LETTERS, accent_of, plain, word_of


def require_numbers(reading: Reading, left: Tree, sign: str, right: Tree) -> None:
    """Raises `Unreadable` where the laws of numbers might prove what is false of what is meant."""
    cues = reading.context.cues
    if _may_not_commute(reading, left, right):
        raise Unreadable(say("its letters may be vectors or operators: `assume` the shapes"))
    cycles = [_are_cycles(side) for side in (left, right)]
    is_algebra = bool(cues & {Cue.GROUPS, Cue.OTHER_ARITHMETIC})
    are_ideals = is_algebra and all(map(_bracketed, (left, right)))
    if all(cycles) or (cycles[0] and is_algebra) or are_ideals:
        raise Unreadable(say("its brackets may make permutations or ideals"))
    if sign == r"\ne" and Cue.OTHER_ARITHMETIC in cues and not any(s.names_in(left, right)):
        raise Unreadable(OTHER_ARITHMETIC)


def _bracketed(tree: Tree) -> list[Tree]:
    """The figures or letters of a side in which each has round brackets to itself."""
    match tree:
        case s.Group("( )", (s.Number(decimals=0) | Name() as inside,)):
            return [inside]
        case s.Scripted(base):
            return _bracketed(base)
        case s.Product(parts) | s.Sum(parts):
            found = list(map(_bracketed, parts))
            return [x for one in found for x in one] if all(found) else []
    return []


def _are_cycles(tree: Tree) -> bool:
    """As in (12)(234): no digit is 0, and none comes twice in a bracket."""
    words = [str(x.value) if isinstance(x, s.Number) else "0" for x in _bracketed(tree)]
    is_product = bool(words) and not isinstance(tree, s.Sum)
    are_long = words == ["1"] or all(len(word) > 1 for word in words)
    return is_product and are_long and all(len(set(x) - {"0"}) == len(x) for x in words)


def may_be_traced(left: Tree, right: Tree) -> bool:
    """As in ∂xᵢ/∂xᵢ = 3: an index is above and below, and gone from the result."""
    if any(isinstance(node, s.Reduction) for node in s.walk(left)):
        return False
    kept = {x for name in s.names_in(right) if name.sub for x in name.sub.letters}
    for slope in (node for node in s.walk(left) if isinstance(node, s.Derivative)):
        powers = {x.base for x in s.walk(slope.body) if isinstance(x, s.Scripted)}
        for x in set(slope.variables) & set(s.names_in(slope.body)) - powers:
            if isinstance(x, Name) and x.sub and plain(x.stem) in "xr":
                if x.sub.text in INDEX_LETTERS - kept:
                    return True
    return False


def _may_not_commute(reading: Reading, *trees: Tree) -> bool:
    """Its sentence speaks of products of vectors, or it has both orders of two like operators."""
    pairs = list(_neighbours(trees))
    marked = {(a, b) for a, _, b in pairs if _look_like_operators(a, b)}
    doubted = [(a, b) for a, b in marked if a != b and (b, a) in marked]
    crossed = {(a, b) for a, sign, b in pairs if sign == r"\times"}
    doubted += [(a, b) for a, b in crossed if a != b and (b, a) in crossed]
    doubted += [(a, b) for a, sign, b in pairs if sign == r"\cdot" and a == b and a.stem in "uv"]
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
