"""The terms and factors of a sketch, and the kinds of thing in it."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from chalkproof.judge.reasons.sketch import MINUS_ONE, E, Unread
from chalkproof.syntax.printer import latex
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import size_of, walk
from chalkproof.terms.tree import Node, Ref, Term

_N = TypeVar("_N", bound=Node)
_LONGEST_QUOTE = 16  # nodes of a formula that fit in the margin
_STEM = re.compile(r"[^_^('{]*(?:\{[^_^]*\})?")


def unsigned(term: Term) -> Term:
    return unsigned(term.term) if isinstance(term, t.Neg) else term


def summands(term: Term) -> list[Term]:
    """With their signs. A bracket after a minus is one term."""
    return [x for part in term.terms for x in summands(part)] if isinstance(term, t.Add) else [term]


def over_and_under(term: Term) -> tuple[list[Term], list[Term]]:
    """The factors of its numerator and of its denominator, without its sign."""
    match term := unsigned(term):
        case t.Mul(factors):
            pairs = list(map(over_and_under, factors))
            return [x for over, _ in pairs for x in over], [x for _, under in pairs for x in under]
        case t.Div(top, bottom):
            (a, b), (c, d) = over_and_under(top), over_and_under(bottom)
            return a + d, b + c
    return [term] * (term is not t.ONE), []


def factors(term: Term) -> list[Term]:
    over, under = over_and_under(term)
    return over + under


def of_kind(kind: type[_N], nodes: Iterable[Node]) -> list[_N]:
    return [node for node in nodes if isinstance(node, kind)]


def only_in(terms: Iterable[Term], others: Iterable[Term]) -> list[Node]:
    shared = {node for other in others for node in walk(other)}
    return list({node: None for term in terms for node in walk(term) if node not in shared})


def arguments(nodes: Iterable[Node], *functions: str) -> list[Term]:
    """Of the calls of these functions."""
    return [x.args[0] for x in nodes if isinstance(x, t.Call) and x.function in functions]


def sums(nodes: Iterable[Node]) -> list[t.Reduce]:
    return [x for x in nodes if isinstance(x, t.Reduce) and x.operator == "sum"]


def inverted(nodes: Iterable[Node]) -> list[Term]:
    """The matrices whose inverses are taken."""
    powers = of_kind(t.Pow, nodes)
    return [x.base for x in powers if x.exponent is MINUS_ONE and not is_scalar(x.base)]


def is_exponential(node: Node) -> bool:
    return isinstance(node, t.Pow) and node.base is E


def stem(name: Ref) -> str:
    return _STEM.match(name.name)[0]  # type: ignore[index]


def having(variable: Term) -> Callable[[Term], bool]:
    return lambda term: variable in walk(term)


def cores(term: Term, varies: Callable[[Term], bool]) -> Iterator[Term]:
    """What a linear operator must still act on, once sums are split and constants taken out."""
    if not varies(term):
        return
    match term:
        case t.Add(parts):
            yield from (core for part in parts for core in cores(part, varies))
        case t.Neg(inner) | t.Reduce("sum", body=inner) | t.Call("transpose", (inner,)):
            yield from cores(inner, varies)
        case t.Div(top, bottom) if not varies(bottom):
            yield from cores(top, varies)
        case t.Mul(parts) if len(moving := list(filter(varies, parts))) == 1:
            yield from cores(moving[0], varies)
        case _:
            yield term


def quoted(term: Term) -> str | None:
    """Its LaTeX, if it is short and plain enough to stand in a reason."""
    is_plain = not any(isinstance(x, Unread | t.Matrix | t.Integral) for x in walk(term))
    return latex(term) if is_plain and size_of(term) <= _LONGEST_QUOTE else None
