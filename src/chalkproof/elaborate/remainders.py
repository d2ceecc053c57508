"""The terms that stand for what a line leaves out: `+ const` and `+ O(h²)`."""

import re
from collections import Counter
from typing import NamedTuple

from chalkproof.bind.conventions import ORDERS, SMALL
from chalkproof.syntax import tree as s
from chalkproof.syntax.tree import Name, Tree
from chalkproof.syntax.vocabulary import plain, word_of

_CONSTANT = re.compile(r"const(ant)?s?|定数", re.IGNORECASE)


class Remainders(NamedTuple):
    tree: Tree  # without them
    constant: bool = False
    small: tuple[str, int] | None = None  # the h and the 2 of O(h²)


def without_remainders(tree: Tree) -> Remainders:
    terms = _terms(tree)
    small = _order(terms[-1])
    kept = [term for term in terms[: -1 if small else None] if not _is_constant(term)]
    if not kept or len(kept) == len(terms):
        return Remainders(tree)
    rest = s.Sum(tuple(kept)) if kept[1:] else kept[0]
    return Remainders(rest, len(kept) + bool(small) < len(terms), small)


def orders_in(tree: Tree) -> Counter[s.Applied]:
    """Its terms like Θ(n), each of which may stand for another function."""
    calls = (node for node in s.walk(tree) if isinstance(node, s.Applied))
    return Counter(x for x in calls if x.head.stem in ORDERS and x.head == Name(x.head.stem))


def _terms(tree: Tree) -> list[Tree]:
    if isinstance(tree, s.Ambiguous) and tree.kind is s.Ambiguity.REACH:
        return _terms(tree.first)
    return (
        [one for term in tree.terms for one in _terms(term)] if isinstance(tree, s.Sum) else [tree]
    )


def _is_constant(tree: Tree) -> bool:
    name = tree.tree if isinstance(tree, s.Negated) else tree
    return isinstance(name, Name) and bool(_CONSTANT.fullmatch(word_of(name.stem)))


def _order(tree: Tree) -> tuple[str, int] | None:
    match tree:
        case s.Applied(Name(stem), None, s.Group("( )", (inside,)), s.NO_SCRIPTS) if (
            plain(stem) == "O"
        ):
            match inside:
                case Name(letter, None) if letter in SMALL:
                    return letter, 1
                case s.Scripted(Name(letter, None), s.Scripts(None, s.Number(2 | 3 as power))):
                    return (letter, int(power)) if letter in SMALL else None
    return None
