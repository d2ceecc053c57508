"""Choosing the named quantities through which the chain rule goes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from chalkproof.derive import build as b
from chalkproof.derive.entries import entry, grid_for
from chalkproof.derive.mixtures import mixtures_in
from chalkproof.derive.pullback import Pullback
from chalkproof.derive.scope import Scope, Span
from chalkproof.derive.symbols import (
    indices_of,
    is_index,
    symbol_of,
)
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.traverse import free_names
from chalkproof.terms.tree import Partial, Ref, Term


@dataclass(frozen=True)
class Route:
    """The chain rule as a formula, and the quantities that it goes through."""

    formula: Term
    through: tuple[Ref, ...]


def route(name: Ref, x: Term, scope: Scope) -> Route | None:
    """How a named scalar depends on `x`, if the chain rule through other names shows it best."""
    body = scope.body(name)
    if not is_scalar(name) or _is_linear_in_names(body, x, scope) or any(mixtures_in(body, scope)):
        return None
    variable = symbol_of(x).name
    between = [
        other
        for other in scope.reached(body)
        if other != variable and scope.depends(scope.definitions[other].head, x)
    ]
    nearest_x = [n for n in between if variable in free_names(scope.definitions[n].body)]
    nearest_x = [n for n in nearest_x if not any(_feeds(n, other, scope) for other in nearest_x)]
    for cut in (nearest_x, [other for other in scope.mentioned(body) if other in between]):
        if cut and (found := _through(cut, name, x, scope)):
            return found
    return None


def _feeds(name: str, other: str, scope: Scope) -> bool:
    return name in scope.reached(scope.definitions[other].body)


def _is_linear_in_names(term: Term, x: Term, scope: Scope) -> bool:
    """A weighted sum of named losses needs no chain rule, only the derivative of each."""
    if not any(scope.depends(scope.definitions[n].head, x) for n in scope.mentioned(term)):
        return True
    match term:
        case Ref():
            return is_scalar(term) and not scope.is_call(term)
        case t.Add() | t.Neg() | t.Reduce("sum"):
            return all(_is_linear_in_names(inner, x, scope) for inner in b.operands(term))
        case t.Div(top, bottom):
            return not scope.depends(bottom, x) and _is_linear_in_names(top, x, scope)
        case t.Mul(factors):
            varying = [factor for factor in factors if scope.depends(factor, x)]
            return len(varying) == 1 and _is_linear_in_names(varying[0], x, scope)
    return False


def _bypasses(term: Term, cut: Sequence[str], x: Term, scope: Scope) -> bool:
    """Whether the term depends on `x` other than through the names in `cut`."""
    pending, seen = [term], {term}
    for part in pending:
        if isinstance(part, Ref) and part.name in cut:
            continue
        if isinstance(part, Ref) and part.name == symbol_of(x).name:
            return True
        inside = b.operands(part)
        if isinstance(part, Ref) and scope.is_defined(part):
            inside = [scope.body(part)]
        for inner in inside:
            if inner not in seen:
                seen.add(inner)
                pending.append(inner)
    return False


def _through(cut: Sequence[str], name: Ref, x: Term, scope: Scope) -> Route | None:
    if any(_feeds(one, other, scope) for one in cut for other in cut):
        return None
    direct = [term for term in b.summands(scope.body(name)) if _bypasses(term, cut, x, scope)]
    if any(scope.uses(term, link) for term in direct for link in cut):
        return None
    links = [_link(name, scope.definitions[link].head, x, scope) for link in cut]
    routes = [link for link in links if link]
    if len(routes) < len(links):
        return None
    formula = b.add(*(link.formula for link in routes), *(Partial(term, x) for term in direct))
    return Route(formula, tuple(link.through[0] for link in routes))


def _link(name: Ref, head: Ref, x: Term, scope: Scope) -> Route | None:
    """The part of the derivative that goes through one name, summed over its indices."""
    if head.name in scope.inlined or not all(map(is_index, head.args)):
        return None
    if isinstance(scope.body(head), t.Tabulate):
        return None
    uses = scope.uses(name, head.name)
    own = scope.uses(head, symbol_of(x).name)
    args: list[Term] = []
    spans: list[Span] = []
    for place, parameter in enumerate(head.args):
        used = list(dict.fromkeys(use[place] for use in uses))
        ranges = [index for index in used if isinstance(index, Span)]
        if not ranges:
            if len(used) > 1:
                return None
            args += [index for index in used if isinstance(index, Term)]
            continue
        ends = {(span.low, span.high) for span in ranges}
        if len(ends) > 1 or ranges[0].low not in (t.ZERO, t.ONE):
            return None
        if not all(isinstance(index, Span) or is_index(index) for index in used):
            return None
        tied = [
            index
            for at, index in enumerate(indices_of(x))
            if is_index(index) and all(use[at : at + 1] == (parameter,) for use in own)
        ]
        if not tied:
            taken = frozenset[str]().union(*map(free_names, (name, x, *args)))
            index = ranges[0].index
            if index.name in taken:
                index = scope.new_index(taken=taken, like=index.name)
            spans.append(replace(ranges[0], index=index))
        args.append(tied[0] if tied else spans[-1].index)
    link = replace(head, args=tuple(args))
    formula = _product(name, link, x, scope)
    for span in reversed(spans):
        formula = b.over(t.Reduce("sum", span.index, span.low, span.high, formula), formula)
    return Route(formula, (link,))


def _product(name: Ref, link: Ref, x: Term, scope: Scope) -> Term:
    outer = Partial(name, link)
    if is_scalar(link):
        return b.mul(outer, Partial(link, x))
    if not is_scalar(x):
        return Pullback(x, scope).pull(scope.body(link), outer)
    rows = shape_of(link)[0]
    letter = rows.name.lower() if isinstance(rows, Ref) else ""
    grid = grid_for(shape_of(link), scope, name, link, x, like=letter)
    one = entry(link, grid.row, grid.column, scope)
    return grid.total(b.mul(Partial(name, one), Partial(one, x)))
