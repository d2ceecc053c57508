"""Limits that are infinite. They are compared through a bounded increasing function."""

from dataclasses import replace

from chalkproof.elaborate.comparison import Comparison
from chalkproof.elaborate.reading import Read, Reading
from chalkproof.elaborate.wholes import ENDLESS
from chalkproof.messages import say
from chalkproof.syntax.atoms import Unreadable
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import walk
from chalkproof.terms.tree import Ref, Term

# The second is for what grows too slowly for the first to be estimated.
_AT_INFINITY = {"arctan": t.Div(t.Const("pi"), t.TWO), "tanh": t.ONE}
_DIVERGES = say("its integral diverges")
_FAR = Ref(r"\text{end}")


def compared(reading: Reading, left: Read, right: Read, plain: Comparison) -> Comparison | None:
    is_written = ENDLESS.name in left.names | right.names
    if plain.sign == "=" and (pole := _pole(plain.terms[0])) and not right.names:
        if not any(isinstance(node, t.Integral | t.Limit) for node in walk(plain.terms[1])):
            return Comparison(
                [pole, t.call("arctan", plain.terms[1])], "=", _DIVERGES, is_indirect=True
            )
    if not is_written and not any(ENDLESS.name in side.names for side in reading.sides):
        return None
    nodes = (node for term in plain.terms for node in walk(term))
    is_slow = any(
        isinstance(n, t.Integral) or isinstance(n, t.Call) and n.function == "log" for n in nodes
    )
    function = "tanh" if is_slow and not _pole(plain.terms[0]) else "arctan"
    values = [value for term in plain.terms if (value := _bounded(term, function))]
    if plain.sign == "=" and values[1:]:
        return Comparison(values, "=", say("the two sides are not equal"), is_indirect=True)
    if is_written:
        raise Unreadable(say("it calculates with infinity"))
    return None


def _bounded(term: Term, function: str) -> Term | None:
    match term:
        case t.Neg(inner) if value := _bounded(inner, function):
            return t.Neg(value)
        case t.Limit(body=body):
            return replace(term, body=t.call(function, body))
        case t.Integral(low=low, high=t.INFINITY) if not t.is_infinite(low):
            return t.Limit(_FAR, t.INFINITY, t.call(function, replace(term, high=_FAR)))
        case t.Integral(low=low, high=high) if _is_forward(term):
            inside = replace(term, low=t.Add((low, _FAR)), high=t.minus(high, _FAR))
            return _pole(term) or t.Limit(_FAR, t.ZERO, t.call(function, inside), 1)
    return _AT_INFINITY[function] if term == ENDLESS else None


def _is_forward(term: t.Integral) -> bool:
    low, high = t.rational(term.low), t.rational(term.high)
    return low is not None and high is not None and low < high


def _pole(term: Term) -> Term | None:
    """The angle of ∫ c/(x - a)² as far as an a in its range. The rest could only add to it."""
    match term:
        case t.Integral(x, _, _, t.Div(t.Num(top), t.Pow(base, t.Num(power)))) if top:
            pass
        case t.Integral(x, _, _, t.Pow(base, t.Neg(t.Num(power)))):
            pass
        case _:
            return None
    shift = base.terms[1] if isinstance(base, t.Add) and base.terms[:-1] == (x,) else t.ZERO
    place = t.Neg(shift)
    if base not in (x, t.Add((x, shift))) or not power or power % 2:
        return None
    if not _is_forward(replace(term, high=place)) or not _is_forward(replace(term, low=place)):
        return None
    return t.Limit(_FAR, t.ZERO, t.call("arctan", replace(term, high=t.minus(place, _FAR))), 1)
