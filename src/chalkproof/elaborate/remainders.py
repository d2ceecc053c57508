"""The terms that stand for what a line leaves out: `+ const` and `+ Θ(n)`."""

import re
from collections import Counter
from typing import NamedTuple

from chalkproof.bind.conventions import ORDERS
from chalkproof.syntax import tree as s
from chalkproof.syntax.tree import Name, Tree
from chalkproof.syntax.vocabulary import word_of

_CONSTANT = re.compile(r"const(ant)?s?|定数", re.IGNORECASE)


class Remainders(NamedTuple):
    tree: Tree  # without them
    constant: bool = False


def without_remainders(tree: Tree) -> Remainders:
    terms = _terms(tree)
    kept = [term for term in terms if not _is_constant(term)]
    if not kept or len(kept) == len(terms):
        return Remainders(tree)
    return Remainders(s.Sum(tuple(kept)) if kept[1:] else kept[0], True)


def orders_in(tree: Tree) -> Counter[s.Applied]:
    """Its terms like Θ(n), each of which may stand for another function."""
    calls = (node for node in s.walk(tree) if isinstance(node, s.Applied))
    return Counter(x for x in calls if x.head.stem in ORDERS and x.head == Name(x.head.stem))


def _terms(tree: Tree) -> list[Tree]:
    match tree:
        case s.Ambiguous(kind=s.Ambiguity.REACH, first=inner) | s.Group("", (s.Sum() as inner,)):
            return _terms(inner)
        case s.Sum(terms):
            return [one for term in terms for one in _terms(term)]
    return [tree]


def _is_constant(tree: Tree) -> bool:
    name = tree.tree if isinstance(tree, s.Negated) else tree
    return isinstance(name, Name) and bool(_CONSTANT.fullmatch(word_of(name.stem)))
