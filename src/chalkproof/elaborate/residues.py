"""Remainders, greatest common divisors and the symbols of quadratic residues."""

import math
from collections.abc import Sequence

from chalkproof.bind.context import Base, Context
from chalkproof.bind.cues import Cue
from chalkproof.elaborate.exact import exact_value
from chalkproof.elaborate.lowering import Lowering
from chalkproof.elaborate.trace import Width
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.tree import Tree
from chalkproof.syntax.vocabulary import word_of
from chalkproof.terms import tree as t
from chalkproof.terms.tree import Term

OF_INTEGERS = {"gcd": math.gcd, "lcm": math.lcm}
_SYMBOL = r"\text{Jacobi}(#,#)"
ONLY_MODULO = say("it holds only modulo a number")
OTHER_ARITHMETIC = say("it may be meant in another arithmetic, such as modulo a number")


def remainder(value: Term, modulus: Term) -> Term:
    return t.minus(value, t.Mul((modulus, t.call("floor", t.Div(value, modulus)))))


def without_modulus(tree: Tree) -> Tree:
    return tree.tree if isinstance(tree, s.Modulo) and tree.is_note else tree


def lowered(r: Lowering, tree: s.Modulo) -> Term:
    if tree.is_note:
        raise Unreadable(ONLY_MODULO)
    return remainder(r.scalar(tree.tree), r.scalar(tree.modulus))


def common(r: Lowering, tree: s.Applied) -> Term | None:
    """The greatest common divisor or the least common multiple of numbers that are written out."""
    function = OF_INTEGERS.get(word_of(tree.head.stem).lower())
    if function is None or tree.head != s.Name(tree.head.stem) or not tree.bracket.separators:
        return None
    values = [exact_value(r.term(item)) for item in tree.bracket.items]
    whole = [int(value) for value in values if value is not None and value.denominator == 1]
    is_read = len(whole) == len(values) and set(tree.bracket.separators) == {","}
    return t.number(function(*whole)) if is_read else None


def symbol(r: Lowering, tree: s.Group) -> Term | None:
    """Legendre's or Jacobi's, where the prose names them."""
    match tree:
        case s.Group("( )", (s.Quotient(top, bottom),)) if Cue.RESIDUE_SYMBOLS in r.context.cues:
            parts = r.scalar(top), r.scalar(bottom)
        case _:
            return None
    a, n = map(exact_value, parts)
    if n is not None and (n < 3 or n % 2 != 1):
        return None
    r.guess(say("a fraction in brackets is a Legendre or Jacobi symbol"))
    r.gap(OTHER_ARITHMETIC, Width.TOTAL)
    if a is None or n is None or a % 1:
        return t.Ref(_SYMBOL, parts)
    from flint import fmpz  # slow to import, and the main process seldom needs it

    return t.number(int(fmpz(int(a)).jacobi(int(n))))


def moduli_in(sides: Sequence[Tree]) -> list[Tree]:
    return [node.modulus for node in s.walk(*sides) if isinstance(node, s.Modulo)]


def modulus_in_words(context: Context, sides: Sequence[Tree], sign: str) -> Base | None:
    """That of "we work modulo 7" serves for sums, products and powers of whole numbers."""
    kinds = s.Number | s.Sum | s.Negated | s.Product | s.Group | s.Scripted | s.Scripts
    nodes = list(s.walk(*sides))
    is_whole = all(isinstance(x, kinds) for x in nodes)
    is_whole &= all(x.value.denominator == 1 for x in nodes if isinstance(x, s.Number))
    return context.modulus if is_whole and sign in ("=", r"\equiv") else None


def is_explicit(context: Context, sides: Sequence[Tree], sign: str) -> bool:
    """Whether it is said which arithmetic a chain's step with this sign is in."""
    divides = any(word_of(name.stem) in OF_INTEGERS for name in s.names_in(*sides))
    is_modular = moduli_in(sides) or modulus_in_words(context, sides, sign)
    return bool(is_modular) or (divides and sign == "=")
