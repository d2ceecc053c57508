"""Finite sums in normal form.

Every sum is written through sums from 1, as F(high) - F(low - 1), where F(0) = 0 and
F(n) = F(n - 1) + f(n) for every integer n. Splitting, peeling and telescoping then need no rule.
"""

from collections.abc import Iterator

from chalkproof.prove.functions.elementary import everywhere, indicator, sign
from chalkproof.prove.indexed.closed_forms import binomial_sum, geometric_sum
from chalkproof.prove.indexed.networks import Sizes, close, spread
from chalkproof.prove.normal_form import formula as f
from chalkproof.prove.normal_form.formula import NONNEGATIVE, Is
from chalkproof.prove.normal_form.partial_fractions import apart
from chalkproof.prove.normal_form.poly import (
    HALF,
    ONE,
    ZERO,
    Atom,
    Monomial,
    Poly,
    atoms_in,
    by_dependence,
    constant,
    fresh,
    is_ground,
    linear,
    magnitude,
    single,
    total,
    without,
)
from chalkproof.prove.normal_form.rebuild import BINDERS, Substitution, at, builds, unbind
from chalkproof.prove.normal_form.scope import Scope

MAX_UNROLLED = 24


def summation(scope: Scope, index: Atom, low: Poly, high: Poly, body: Poly) -> Poly:
    """The sum, where high ≥ low - 1."""
    parts = by_dependence(apart(scope, body, index.bit), index.bit)
    return total(outer * _monomial_sum(scope, index, low, high, m) for m, outer in parts.items())


def sum_over(scope: Scope, sizes: Sizes, body: Poly) -> Poly:
    scopes = [scope]
    for index, size in sizes.items():
        scopes.append(inside(scopes[-1], index, size))
    for (index, size), outer in reversed(list(zip(sizes.items(), scopes, strict=False))):
        body = summation(outer, index, ONE, size, body)
    return body


def inside(scope: Scope, index: Atom, size: Poly) -> Scope:
    if scope.evident(Is(size, NONNEGATIVE)):
        return scope.given(f.within(index.poly, ONE, size))
    return scope


def _monomial_sum(scope: Scope, index: Atom, low: Poly, high: Poly, monomial: Monomial) -> Poly:
    if not monomial:
        return high - low + 1
    for rule in (_contracted, _cut, geometric_sum, binomial_sum, _shifted):
        if (result := rule(scope, index, low, high, monomial)) is not None:
            return result
    return _from_one(scope, index, high, monomial) - _from_one(scope, index, low - 1, monomial)


def _contracted(
    scope: Scope, index: Atom, low: Poly, high: Poly, monomial: Monomial
) -> Poly | None:
    """A Kronecker delta picks out one term."""
    for factor, _ in monomial:
        line = linear(factor.args[0], index) if factor.kind == "delta" else None
        if line and line[0].value in (1, -1) and line[1].is_integer:
            point, rest = -line[1] * line[0], without(monomial, factor)
            in_range = f.within(point, low, high)
            if scope.holds(in_range):
                return at(scope, rest, index, point)
            if scope.shows(high - low + 1, NONNEGATIVE):
                return indicator(scope, in_range) * term_at(scope, rest, index, point)
    return None


def _cut(scope: Scope, index: Atom, low: Poly, high: Poly, monomial: Monomial) -> Poly | None:
    """A sign parts the terms above an index from those below.

    At the index of an outer sum `_squared_off` would undo it, unless it ends in a closed form.
    """
    for factor, _ in monomial:
        line = linear(factor.args[0], index) if factor.kind == "sign" else None
        if line and line[0].value in (1, -1) and line[1].is_integer:
            point, rest = -line[1] * line[0], without(monomial, factor)
            is_plain = all(a is index for a in rest.atoms())
            if (is_ground(point) or is_plain) and scope.holds(f.within(point, low, high)):
                above = summation(scope, index, point + 1, high, rest)
                return (above - summation(scope, index, low, point - 1, rest)) * line[0]
    return None


def term_at(scope: Scope, body: Poly, index: Atom, point: Poly) -> Poly:
    """The term at an index that may be outside the range where it is known to be defined."""
    return at(scope, everywhere(scope.blank, body) if _divides(body) else body, index, point)


def _divides(body: Poly) -> bool:
    return any(e < 0 and a.kind != "exp" for monomial in body.terms for a, e in monomial)


def index_uses(index: Atom, monomial: Monomial) -> Iterator[tuple[Poly, Poly]]:
    """The slope and intercept of each argument that is ±index + something: those of families if
    there are any, else those of other functions."""
    atoms = [a for a in atoms_in(single(monomial).mask) if a.mask & index.bit]
    families = [a for a in atoms if a.label and a.args]
    if not families and dict(monomial).get(index, 0) < 0:
        yield ONE, ZERO
    for factor in families or [a for a in atoms if a.kind in ("group", "log", "binomial", "gamma")]:
        for arg in factor.args:
            line = linear(arg, index)
            if line and line[0].value in (1, -1) and line[1].is_integer:
                yield line[0], line[1] - (1 if factor.kind == "gamma" else 0)


def _first_of_a_convolution(index: Atom, monomial: Monomial) -> tuple[Poly, Poly] | None:
    """Of two sequences that run in opposite directions, the argument of the first by name."""
    sequences = sorted([a for a, _ in monomial if a.label and a.args], key=lambda a: a.label)
    uses = [use for a in sequences for use in index_uses(index, ((a, 1),))]
    is_pair = len(uses) == len({a.label for a in sequences}) == len(sequences) == 2
    if is_pair and uses[0][0] == -uses[1][0] and len(list(index_uses(index, monomial))) == 2:
        is_fixed = all(a.kind == "var" for _, rest in uses for a in atoms_in(rest.mask))
        return uses[0] if is_fixed else None
    return None


def standard_index(index: Atom, monomial: Monomial) -> tuple[int, Poly] | None:
    """The slope and intercept of the argument that should be the index itself, if another is."""
    uses = list(index_uses(index, monomial))
    if (first := _first_of_a_convolution(index, monomial)) is not None:
        uses = [first]
    plain = [use for use in uses if use[0] == ONE and not use[1].mask]
    if not plain and len({(slope, rest - rest.offset) for slope, rest in uses}) != 1:
        return None
    slope, intercept = min(plain or uses, key=lambda use: use[1].offset)
    if (slope == ONE and not intercept) or any(a.kind == "bound" for a in atoms_in(intercept.mask)):
        return None
    return int(slope.offset), intercept


def _shifted(scope: Scope, index: Atom, low: Poly, high: Poly, monomial: Monomial) -> Poly | None:
    if (standard := standard_index(index, monomial)) is None:
        return None
    slope, intercept = standard
    new = fresh()
    low, high = [end * slope + intercept for end in (low, high)][::slope]
    inner = scope
    if scope.evident(Is(high - low + 1, NONNEGATIVE)):
        inner = scope.given(f.within(new.poly, low, high))
    body = at(inner, single(monomial), index, (new.poly - intercept) * slope)
    return summation(scope, new, low, high, body)


def _from_one(scope: Scope, index: Atom, end: Poly, monomial: Monomial) -> Poly:
    extra = int(end.offset) if magnitude(end.offset) <= MAX_UNROLLED and end.offset % 1 == 0 else 0
    base, body = end - extra, single(monomial)
    steps = range(1, extra + 1) if extra > 0 else range(extra + 1, 1)
    peeled = total(term_at(scope, body, index, base + step) for step in steps)
    whole = _network(scope, index, base, monomial) if base else ZERO
    return whole + peeled if extra > 0 else whole - peeled


def _network(scope: Scope, index: Atom, size: Poly, monomial: Monomial) -> Poly:
    for factor, exponent in monomial:
        triangular = factor.kind == "sum" and index.poly in factor.args[1:] and exponent > 0
        if triangular and scope.evident(Is(size, NONNEGATIVE)):
            rest = without(monomial, factor) * factor.poly ** int(exponent - 1)
            return summation(
                scope, index, ONE, size, rest * _squared_off(scope, factor, index, size)
            )
    sizes, body = spread(scope, monomial, index.bit)
    sizes[index] = size
    return total(_reordered(scope, sizes, m) * c for m, c in body.terms.items())


def _squared_off(scope: Scope, factor: Atom, index: Atom, size: Poly) -> Poly:
    """A sum up to `index` as one up to `size`, since [j ≤ i] = (1 + δ + sign(i - j))/2."""
    variables, body = unbind(scope, factor)
    sizes = dict(zip(variables, factor.args[1:], strict=True))
    short = next(variable for variable in variables if sizes[variable] == index.poly)
    inner = inside(scope, index, size)
    others = {variable: end for variable, end in sizes.items() if variable is not short}
    diagonal = sum_over(inner, others, at(inner, body, short, index.poly))
    weight = sign(scope.blank, index.poly - short.poly) + 1
    return (diagonal + close(scope, {**others, short: size}, body * weight)) * HALF


def _reordered(scope: Scope, sizes: Sizes, monomial: Monomial) -> Poly:
    """Sums first over an index whose sum is a count, or cancels against a denominator."""
    for index, size in sizes.items() if any(a.kind == "sign" for a, _ in monomial) else ():
        ((inner, outer),) = by_dependence(single(monomial), index.bit).items()
        others = {variable: end for variable, end in sizes.items() if variable is not index}
        if others and [a.kind for a, _ in inner if a is not index] == ["sign"]:
            within = scope
            for other, end in others.items():
                within = inside(within, other, end)
            if (count := _cut(within, index, ONE, size, inner)) is not None:
                return sum_over(scope, others, count * outer)
    below = [factor for factor, exponent in monomial if factor.kind == "sum" and exponent < 0]
    for index, size in sizes.items() if below and len(sizes) > 1 else ():
        ((inner, outer),) = by_dependence(single(monomial), index.bit).items()
        if (first := close(scope, {index: size}, single(inner))).lone in below:
            others = {variable: end for variable, end in sizes.items() if variable is not index}
            return sum_over(scope, others, first * outer)
    return close(scope, sizes, single(monomial))


@builds(BINDERS, "sum")
def _resum(change: Substitution[Scope], binder: Atom) -> Poly:
    names = {old: fresh() for old in binder.bound}
    sizes = dict(zip(names.values(), map(change, binder.args[1:]), strict=True))
    scope = change.scope
    for index, size in () if change.renaming else sizes.items():
        scope = inside(scope, index, size)
    body = change.under(scope, {old: new.poly for old, new in names.items()})(binder.args[0])
    return (close if change.renaming else sum_over)(change.scope, sizes, body)


def unrolled(low: Poly, high: Poly, most: int = MAX_UNROLLED) -> list[Poly] | None:
    """The indices, if there are few and their number is known."""
    count = (high - low + 1).value
    if count is None or count > most:
        return None
    return [low + constant(step) for step in range(int(count))]
