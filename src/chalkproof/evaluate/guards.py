"""Conditions under which a term is defined, to steer the search towards a narrow domain."""

from collections.abc import Iterator
from functools import lru_cache

from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import children, free_names, substitute

_MINUS_ONE = t.Neg(t.ONE)
_DOMAINS: dict[str, tuple[tuple[t.Relation, t.Term], ...]] = {
    "log": ((">", t.ZERO),),
    "sqrt": ((">=", t.ZERO),),
    "factorial": ((">=", t.ZERO),),
    "arcsin": ((">=", _MINUS_ONE), ("<=", t.ONE)),
    "arccos": ((">=", _MINUS_ONE), ("<=", t.ONE)),
    "artanh": ((">", _MINUS_ONE), ("<", t.ONE)),
    "arcosh": ((">=", t.ONE),),
}


@lru_cache(maxsize=1 << 10)
def guards(node: t.Node) -> tuple[t.Condition, ...]:
    """Innermost first. They need be neither necessary nor sufficient."""
    return tuple(dict.fromkeys(guard for guard in _guards(node) if free_names(guard)))


def _guards(node: t.Node) -> Iterator[t.Condition]:
    match node:
        case t.Cases() | t.Integral() | t.Limit() | t.Tabulate():
            return
        case t.Derivative(variable, body):
            zero = t.Mul((t.ZERO, t.Tabulate(t.Ref("#i"), t.Ref("#j"), variable.shape, t.ONE)))
            yield from (substitute(guard, {variable.name: zero}) for guard in guards(body))
            return
        case t.Reduce(_, index, low, high, body, where):
            if where is None and high != t.INFINITY:
                yield from (t.ForAll(index, (low, high), guard) for guard in guards(body))
            return
    for child in children(node):
        yield from guards(child)
    match node:
        case t.Call(function, (x,)) if is_scalar(x):
            yield from (t.Compare(relation, x, end) for relation, end in _DOMAINS.get(function, ()))
        case t.Pow(base, exponent) if is_scalar(base):
            number = t.rational(exponent)
            if number is None or number.denominator != 1:
                yield t.Compare(">=", base, t.ZERO)
        case t.Entry(t.Ref(shape=shape), row, column):
            for index_, size in zip((row, column), shape, strict=True):
                yield t.Compare(">=", index_, t.ONE)
                yield t.Compare("<=", index_, size)
