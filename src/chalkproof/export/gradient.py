"""Symbolic gradients in index form, from the value back to the inputs."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from chalkproof.errors import ChalkproofError
from chalkproof.export import tensors as x
from chalkproof.export.exponentials import exponential_share
from chalkproof.export.patterns import may_vanish
from chalkproof.export.tensors import NOUGHT, UNIT, Axis, Expr, Input, Item, Op, Source, Table, op
from chalkproof.export.zeros import LOG_OF_BASE, LOGGED, is_log


@dataclass(frozen=True)
class Gradient:
    """The derivative by the entry of `variable` at `axes`."""

    variable: Input
    axes: tuple[Axis, ...]
    body: Expr


class Adjoint(NamedTuple):
    """The derivative of the value by the entry of an input or a table at `axes`."""

    axes: tuple[Axis, ...]
    body: Expr


def adjoints(
    value: Expr, variables: Sequence[Input], spans: Mapping[Input, tuple[x.Span, ...]]
) -> dict[Source, Adjoint]:
    """Of the variables, and of every table between them and the value."""
    varying: dict[Source, tuple[Axis, ...]] = {
        variable: tuple(map(x.new_axis, spans[variable])) for variable in variables
    }
    varying |= {it: tuple(map(x.like, it.outer)) for it in x.downstream(variables, value)}
    shares: dict[Source, Expr] = dict.fromkeys(varying, NOUGHT)
    bodies = [value, *(source.body for source in varying if isinstance(source, Table))]
    readers = Counter(read for body in bodies for read in x.reads(body))

    def send(seed: Expr, body: Expr, axes: Sequence[Axis]) -> None:
        for item in dict.fromkeys(x.items(body)):
            if item.source in varying:
                share = _chained(seed, _partial(body, item, weighted=may_vanish(seed)))
                gathered = _gather(share, axes, item.indices, varying[item.source])
                shares[item.source] = x.add(shares[item.source], gathered)

    send(UNIT, value, ())
    for source, axes in reversed(varying.items()):
        if isinstance(source, Table):
            adjoint = shares[source]
            # A rewrite may have gone behind the name, and then this is only part of its adjoint.
            behind = x.reads(source.body) & varying.keys()
            whole = all(readers[inner] == 1 for inner in behind)
            if source.label and whole and isinstance(x.split_coefficient(adjoint)[1], Op):
                adjoint = x.table("entries", axes, adjoint, replace(source.label, adjoint=True))
            elif x.terms_of(adjoint)[1:]:  # or each link further back would repeat the sum
                adjoint = x.table("entries", adjoint.axes, adjoint)
            shares[source] = adjoint
            adjoint = x.rename(adjoint, dict(zip(axes, source.outer, strict=True)))
            send(_through(source, adjoint), source.body, source.axes)
    return {source: Adjoint(axes, shares[source]) for source, axes in varying.items()}


def _gather(
    share: Expr, axes: Sequence[Axis], indices: Sequence[Expr], onto: Sequence[Axis]
) -> Expr:
    """For each place in `onto`, the sum of the shares of the reads that land on it."""
    same: dict[Axis, Expr] = {}
    for index, axis in zip(indices, onto, strict=True):
        if isinstance(index, Axis) and index.span == axis.span and index not in same:
            same[index] = axis
        else:
            share = x.mul(op("delta", index, axis), share)
    return x.total([axis for axis in axes if axis not in same], x.rename(share, same))


def _through(table: Table, adjoint: Expr) -> Expr:
    """The derivative by an entry of the table's body, given that by an entry of its result."""
    result, along = Item(table, table.outer), table.along
    match table.kind:
        case "entries" | "sum":
            return adjoint
        case "prod":
            return x.mul(adjoint, x.table("cofactors", along, table.body))
        case "max" | "min":
            winners = x.where(op("=", table.body, result), UNIT, NOUGHT)
            return x.mul(adjoint, x.div(winners, x.total(along, winners)))
        case "logsumexp":
            return x.mul(adjoint, op("exp", x.table("log_softmax", along, table.body)))
        case "log_softmax":
            # g − p Σg, arranged so that nothing cancels where p is all but 1.
            scale = x.mul(*(f for f in x.factors_of(adjoint) if along[0] not in f.axes))
            own = x.div(adjoint, scale)
            own = x.table("entries", own.axes, own) if x.terms_of(own)[1:] else own
            others = x.mul(op("exp", result), x.sub(x.total(along, own), own))
            return x.neg(x.mul(scale, x.add(x.mul(own, op("expm1", result)), others)))
    i, j = along
    inverse = x.table("inverse", (i, j), table.body)
    if table.kind == "inverse":
        a, b = x.like(i), x.like(j)
        left, right = x.rename(inverse, {i: a, j: i}), x.rename(inverse, {i: j, j: b})
        return x.neg(x.total((a, b), x.mul(left, x.rename(adjoint, {i: a, j: b}), right)))
    transposed = x.rename(inverse, {i: j, j: i})
    return x.mul(adjoint, result if table.kind == "det" else UNIT, transposed)


def _partial(expr: Expr, item: Item, weighted: bool) -> Expr:
    """`weighted` says that the result will be multiplied by something that may be 0."""
    if not isinstance(expr, Op):
        return UNIT if expr == item else NOUGHT
    if expr.name == "where":
        return x.where(expr.args[0], *(_partial(it, item, weighted) for it in expr.args[1:]))
    terms = []
    for k, arg in enumerate(expr.args):
        if item in x.items(arg):
            scaled = expr.name == "mul" and may_vanish(_slope(expr, k))
            if (inner := _partial(arg, item, weighted or scaled)) != NOUGHT:
                slope = _slope(expr, k)
                if weighted and is_log(expr):
                    slope = _marked(slope)
                terms.append(_chained(slope, inner))
    return x.add(*terms)


def _marked(slope: Expr) -> Expr:
    powers = map(x.split_power, x.factors_of(slope))
    return x.mul(*(x.power(op(LOGGED, it) if n < 0 else it, x.number(n)) for it, n in powers))


def _chained(outer: Expr, inner: Expr) -> Expr:
    """The product, in which u cancels with the slope of log u."""
    product = x.mul(outer, inner)
    powers = dict(map(x.split_power, x.factors_of(product)))
    for base in powers:
        if isinstance(base, Op) and base.name == LOGGED and powers.get(base.args[0], 0) >= 1:
            product = x.mul(product, x.div(base, base.args[0]))
    return product


def _slope(expr: Op, k: int) -> Expr:
    """The derivative of an operation by its argument number `k`."""
    match expr.name, expr.args:
        case "add", _:
            return UNIT
        case "mul", factors:
            return x.mul(*factors[:k], *factors[k + 1 :])
        case "pow", (base, x.Number() as exponent):
            return x.mul(exponent, x.power(base, x.sub(exponent, UNIT)))
        case "pow", (base, exponent) if k == 0:
            return op("power_slope", base, exponent)  # one operation, or 0⁰ has the slope 0 · ∞
        case "pow", (base, _):
            return x.mul(expr, op("log", base))
        case "root", (radicand, degree) if k == 0:
            return x.div(expr, x.mul(degree, radicand))
        case "logaddexp", args:
            return exponential_share(args[k], args)
        case "log1p_exp", (a, u):
            rising = op("sigmoid", u)
            mean = x.add(op("sigmoid", x.neg(u)), x.mul(a, rising))
            return x.div(x.mul(a, rising) if k else rising, mean)
        case "max" | "min", args:
            lead = op("sign", x.sub(args[k], args[1 - k]))
            return x.div(x.add(UNIT, lead if expr.name == "max" else x.neg(lead)), x.number(2))
        case name, (u,) if name in SLOPES:
            return SLOPES[name](u)
    name = expr.name.removeprefix("log")
    raise ChalkproofError(f"cannot export: the gradient passes through {name}, which has no rule")


def _square(u: Expr) -> Expr:
    return x.power(u, x.number(2))


def _over_root(u: Expr) -> Expr:
    return x.power(u, x.number(Fraction(-1, 2)))


SLOPES: dict[str, Callable[[Expr], Expr]] = {
    "exp": lambda u: op("exp", u),
    "expm1": lambda u: op("exp", u),
    "log": lambda u: x.div(UNIT, u),
    LOG_OF_BASE: lambda u: x.div(UNIT, u),
    "logabs": lambda u: x.div(UNIT, u),
    "log1p": lambda u: x.div(UNIT, x.add(UNIT, u)),
    "logcosh": lambda u: op("tanh", u),
    "log1mexp": lambda u: x.div(op("exp", u), op("expm1", u)),
    "sigmoid": lambda u: x.mul(op("sigmoid", u), op("sigmoid", x.neg(u))),
    "softplus": lambda u: op("sigmoid", u),
    "abs": lambda u: op("sign", u),
    "sign": lambda u: NOUGHT,
    "floor": lambda u: NOUGHT,
    "ceil": lambda u: NOUGHT,
    "sin": lambda u: op("cos", u),
    "cos": lambda u: x.neg(op("sin", u)),
    "tan": lambda u: x.div(UNIT, _square(op("cos", u))),
    "arcsin": lambda u: _over_root(x.sub(UNIT, _square(u))),
    "arccos": lambda u: x.neg(_over_root(x.sub(UNIT, _square(u)))),
    "arctan": lambda u: x.div(UNIT, x.add(UNIT, _square(u))),
    "sinh": lambda u: op("cosh", u),
    "cosh": lambda u: op("sinh", u),
    "tanh": lambda u: _square(op("sech", u)),
    "sech": lambda u: x.neg(x.mul(op("sech", u), op("tanh", u))),
    "arsinh": lambda u: _over_root(x.add(_square(u), UNIT)),
    "arcosh": lambda u: _over_root(x.sub(_square(u), UNIT)),
    "artanh": lambda u: x.div(UNIT, x.sub(UNIT, _square(u))),
    "erf": lambda u: x.mul(x.number(2), _over_root(op("pi")), op("exp", x.neg(_square(u)))),
}
