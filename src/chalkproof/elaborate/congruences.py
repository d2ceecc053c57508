"""A congruence compares the remainders of its sides, whose letters are taken for integers."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from chalkproof.elaborate.comparison import Closed, Comparison
from chalkproof.elaborate.exact import as_integers, exact_value
from chalkproof.elaborate.reading import Read, Reading
from chalkproof.elaborate.residues import ONLY_MODULO, modulus_in_words, remainder
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.tree import Tree
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import free_names, map_children
from chalkproof.terms.tree import Ref, Term


def compared(reading: Reading, left: Read, right: Read, plain: Comparison) -> Comparison | None:
    trees = [side.tree for side in reading.sides]
    written, evident = _modulus(trees, left.tree, plain.sign, right.tree), tuple[str, ...]()
    if written is None and (said := modulus_in_words(reading.context, trees, plain.sign)):
        written, evident = said.value, (say("its arithmetic is modulo {n}", n=said.text),)
    if written is None:
        return None
    modulus = reading.r.scalar(written)
    terms: list[Term] = [t.Div(reading.r.shaper.scalar(side), modulus) for side in plain.terms]
    has_letters = any(map(free_names, terms))
    guesses = (say("its letters are integers"),) * has_letters
    return Comparison(terms, r"\equiv", guesses=guesses, evident=evident, finish=_remainders)


def _remainders(closed: Closed) -> Closed:
    """Each side comes over the modulus, so that the definitions of both are written out."""
    assert isinstance(closed.left, t.Div) and isinstance(closed.right, t.Div)
    modulus = closed.left.denominator
    left, right = (
        remainder(_integer(side.numerator, exact_value(modulus)), _integer(modulus, None))
        for side in (closed.left, closed.right)
    )
    letters = free_names(left) | free_names(right)
    return Closed(left, right, tuple(as_integers(x, letters) for x in closed.assumptions))


def _modulus(sides: Sequence[Tree], left: Tree, sign: str, right: Tree) -> Tree | None:
    """That of a step. At the end of a chain's `sides`, one serves every ≡ before it."""
    own = {side.modulus for side in (left, right) if isinstance(side, s.Modulo) and side.is_note}
    if sign == r"\equiv" and not own:
        own = {side.modulus for side in sides if isinstance(side, s.Modulo) and side.is_note}
    if len(own) > 1 or (own and sign not in ("=", r"\equiv")):
        raise Unreadable(ONLY_MODULO)
    return next(iter(own), None)


def _integer(node: Any, modulus: Fraction | None) -> Any:
    match node:
        case Ref(name, (), t.SCALAR, domain):
            return Ref(name, domain="integer") if domain == "real" else node
        case t.Pow(t.Num(base), t.Neg(t.Num(1))) if modulus and base % 1 == modulus % 1 == 0:
            if math.gcd(int(base), int(modulus)) == 1:
                return t.number(pow(int(base), -1, abs(int(modulus))))
        case t.Pow(base, exponent) if (power := exact_value(exponent)) is not None:
            if power >= 0 and power % 1 == 0:
                return t.Pow(_integer(base, modulus), exponent)
        case t.Num(value) if value.denominator == 1:
            return node
        case t.Call("floor" | "ceil" | "factorial" | "binomial") if not free_names(node):
            return node
        case t.Add() | t.Neg() | t.Mul():
            return map_children(node, lambda child: _integer(child, modulus))
    raise Unreadable(say("a congruence is read only between integers"))
