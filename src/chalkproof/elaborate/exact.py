"""Terms whose values are exactly known to be rational, or whole."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

from chalkproof.terms import tree as t
from chalkproof.terms.traverse import children, free_names, map_children

_HIGHEST_POWER = 12


def as_integers(node: Any, names: frozenset[str]) -> Any:
    if names.isdisjoint(free_names(node)):
        return node
    if isinstance(node, t.Ref) and node.name in names:
        return replace(node, domain="integer")
    return map_children(node, lambda child: as_integers(child, names))


def exact_value(term: t.Term) -> Fraction | None:
    """Of arithmetic on rational numbers."""
    if isinstance(term, t.Num):
        return term.value
    parts = [exact_value(child) if isinstance(child, t.Term) else None for child in children(term)]
    values = [part for part in parts if part is not None]
    match term, values:
        case _ if len(values) < len(parts):
            return None
        case t.Add(), _:
            return sum(values, Fraction(0))
        case t.Mul(), [first, *rest]:
            for factor in rest:
                first *= factor
            return first
        case t.Neg(), [value]:
            return -value
        case t.Div(), [top, bottom] if bottom:
            return top / bottom
        case t.Pow(), [base, power] if base and power % 1 == 0 and abs(power) <= _HIGHEST_POWER:
            return base ** int(power) if abs(base.numerator * base.denominator) < 10**12 else None
    return None
