"""Rewriting one part of a claim by a theorem: the determinant lemma, parts, and substitution."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, permutations
from typing import Any, TypeAlias

from chalkproof.prove import names
from chalkproof.prove.lowering.hypotheses import entailed
from chalkproof.prove.lowering.state import Tactics
from chalkproof.prove.methods.search import search, setting
from chalkproof.prove.term_rules.build import add, compare, inverse, mul
from chalkproof.prove.term_rules.defined import conditions
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.traverse import children, free_names, fresh, map_children, substitute, walk
from chalkproof.terms.tree import Condition, Node, Ref, Term, call, is_infinite

# A part, its new form, what makes them equal where both are defined, and the name of the step.
Rewrite: TypeAlias = tuple[Term, Term, list[Condition], str]

_MAX_REWRITES = 6
_OPERATIONS = t.Add | t.Neg | t.Mul | t.Div | t.Pow | t.Call
_SMOOTH_FUNCTIONS = ("exp", "sin", "cos", "sinh", "cosh", "tanh", "arctan", "sigmoid", "erf")


def by_theorem(claim: Claim) -> str | None:
    sides = claim.left, claim.right
    parts = list(dict.fromkeys([part for side in sides for part in _operands(side)]))
    rewrites = [*_determinants(parts), *_integrals(parts)]
    if not rewrites:
        return None
    known = setting(claim.assumptions, sides, Tactics())
    allowed = (
        (old, new, name)
        for old, new, needs, name in rewrites
        if all(entailed(known, need) for need in (*needs, *conditions(new)))
    )
    for old, new, name in islice(allowed, _MAX_REWRITES):
        left, right = (_swapped(side, old, new) for side in sides)
        if search(replace(claim, left=left, right=right)):
            return name
    return None


def _operands(part: Node) -> Iterator[Node]:
    """The parts that are under no binder and no guard, and so are defined."""
    yield part
    for child in children(part) if isinstance(part, _OPERATIONS) else ():
        yield from _operands(child)


def _swapped(part: Any, old: Term, new: Term) -> Any:
    if part == old:
        return new
    is_operation = isinstance(part, _OPERATIONS)
    return map_children(part, lambda child: _swapped(child, old, new)) if is_operation else part


def _determinants(parts: list[Node]) -> Iterator[Rewrite]:
    for part in parts:
        match part:
            case t.Call("det", (t.Add((first, second)),)):
                for base, update in ((first, second), (second, first)):
                    yield from _updated(part, base, update)


def _updated(whole: Term, base: Term, update: Term) -> Iterator[Rewrite]:
    """det(A + UV) = det(A) det(I + VA⁻¹U), and det(A + UCV) = det(A) det(C) det(C⁻¹ + VA⁻¹U)."""
    sign: Term = t.ONE
    if isinstance(update, t.Neg):
        sign, update = t.Neg(t.ONE), update.term
    factors = update.factors if isinstance(update, t.Mul) else ()
    matrices = [factor for factor in factors if not is_scalar(factor)]
    scale = mul(sign, *filter(is_scalar, factors))
    # A row times a column would be a scalar in the middle of the product.
    if len(matrices) not in (2, 3) or (len(matrices) == 3 and t.ONE in shape_of(matrices[1])):
        return
    u, *middle, v = matrices
    if shape_of(u)[1] != shape_of(v)[0] or shape_of(u)[1] == t.ONE:
        return
    core = middle[0] if middle else t.Identity(shape_of(u)[1])
    small = add(inverse(core), mul(scale, v, inverse(base), u))
    yield whole, mul(*[call("det", matrix) for matrix in (base, core, small)]), [], names.MATRICES


def _integrals(parts: list[Node]) -> Iterator[Rewrite]:
    integrals = [
        part
        for part in parts
        if isinstance(part, t.Integral) and not is_infinite(part.low) and not is_infinite(part.high)
    ]
    derivatives = [p for part in integrals for p in walk(part) if isinstance(p, t.Derivative)]
    smooth = {
        p.name
        for derivative in derivatives
        for p in walk(derivative)
        if isinstance(p, Ref) and derivative.variable.name in free_names(p)
    }
    for integral in integrals:
        yield from _by_parts(integral, smooth)
    for inner, outer in permutations(integrals, 2):
        yield from _by_substitution(inner, outer, smooth)


def _is_smooth(term: Node, x: Ref, functions: set[str] | None) -> bool:
    """On the whole line, given that the named functions are, or all of them for `None`."""
    if x.name not in free_names(term):
        return not isinstance(term, Term) or is_scalar(term)
    match term:
        case t.Pow(base, exponent):
            count = t.rational(exponent)
            fits = base == t.Const("e") or (count is not None and count >= 0 and count % 1 == 0)
        case t.Div(_, bottom):
            fits = x.name not in free_names(bottom)
        case t.Call(function):
            fits = function in _SMOOTH_FUNCTIONS
        case Ref(name):
            fits = term == x or functions is None or name in functions
        case _:
            fits = isinstance(term, t.Add | t.Neg | t.Mul | t.Derivative)
    return fits and all(_is_smooth(child, x, functions) for child in children(term))


def _slope(term: Term, x: Ref) -> Term:
    nudge = fresh(Ref("nudge"), {part.name for part in walk(term) if isinstance(part, Ref)})
    return t.Derivative(nudge, substitute(term, {x.name: t.Add((x, nudge))}))


def _by_parts(integral: t.Integral, smooth: set[str]) -> Iterator[Rewrite]:
    x, body = integral.variable, integral.body
    factors = body.factors if isinstance(body, t.Mul) and _is_smooth(body, x, smooth) else ()
    for place, factor in enumerate(factors):
        if isinstance(factor, t.Derivative):
            v = substitute(factor.body, {factor.variable.name: t.ZERO})
            moved = t.Add((x, factor.variable))
            # It is a derivative by x if x and the nudge occur only in their sum.
            if not free_names(moved) & free_names(_erased(factor.body, moved)):
                u = mul(*factors[:place], *factors[place + 1 :])
                ends = [substitute(mul(u, v), {x.name: e}) for e in (integral.high, integral.low)]
                rest = replace(integral, body=mul(_slope(u, x), v))
                yield integral, t.minus(t.minus(*ends), rest), [], names.PARTS


def _erased(part: Any, old: Term) -> Any:
    return t.ZERO if part == old else map_children(part, lambda child: _erased(child, old))


def _by_substitution(inner: t.Integral, outer: t.Integral, smooth: set[str]) -> Iterator[Rewrite]:
    """Writes `outer` in the variable of `inner`, through each argument that occurs in `inner`."""
    x, u = inner.variable, outer.variable
    if x.name in free_names(outer) or not _is_smooth(outer.body, u, None):
        return
    calls = [part for part in walk(inner.body) if isinstance(part, Ref | t.Call | t.Pow)]
    for path in dict.fromkeys([arg for part in calls for arg in children(part)]):
        is_free = free_names(path) <= free_names(inner.body) and x.name in free_names(path)
        if isinstance(path, Term) and path != x and is_free and _is_smooth(path, x, smooth):
            ends = (inner.low, outer.low), (inner.high, outer.high)
            needs = [compare(substitute(path, {x.name: a}), "=", b) for a, b in ends]
            body = mul(substitute(outer.body, {u.name: path}), _slope(path, x))
            yield outer, replace(inner, body=body), [*needs, *conditions(body)], names.SUBSTITUTION
