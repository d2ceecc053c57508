"""Rewrites that keep a formula's value and spare it overflow, underflow and cancellation.

Each rule sees one expression whose parts are already stable, and returns None if it does not apply.
None relies on an assumption, so the result holds wherever it and the original are defined.
"""

from collections.abc import Callable, Sequence

from chalkproof.export import tensors as x
from chalkproof.export.exponentials import as_sum, joined, numerators_inside, weight_and_exponent
from chalkproof.export.patterns import argument, is_nonnegative, is_softmax, with_others
from chalkproof.export.tensors import UNIT, Axis, Expr, Item, Number, Op, Table, op
from chalkproof.export.zeros import LOG_OF_BASE, hides_pole, log_weights


class Stabiliser:
    def __init__(self) -> None:
        self.done: dict[Table, Expr] = {}

    def __call__(self, expr: Expr) -> Expr:
        match expr:
            case Op("mul", factors) if moved := numerators_inside(factors):
                return self(moved)
            case Op("mul", factors):  # a divisor is rewritten together with what it divides
                powers = [x.power(self(base), Number(n)) for base, n in map(x.split_power, factors)]
                return _rewritten(x.mul(*(squared_root(power) or power for power in powers)))
            case Op(name, args):
                parts = tuple(map(self, args))
                return _rewritten(_BUILDERS[name](*parts) if name in _BUILDERS else Op(name, parts))
            case Item(Table() as old, indices):
                if old not in self.done:
                    self.done[old] = self._table(old)
                return x.rename(self.done[old], dict(zip(old.outer, indices, strict=True)))
        return expr

    def _table(self, old: Table) -> Expr:
        body = self(old.body)
        if old.kind == "sum":
            return x.total(old.along, body)
        return x.table(old.kind, old.along or old.axes, body, old.label)


def _rewritten(expr: Expr) -> Expr:
    for rule in RULES:
        if (better := rule(expr)) is not None and better != expr:
            return _rewritten(better)
    return expr


def _log(u: Expr, positive: bool) -> Expr:
    """log |u|, taken apart. `positive` says that u is so wherever the formula is defined."""
    shown = x.reveal(u)
    positive = positive or is_nonnegative(shown)
    match shown:
        case Number(value):
            return x.NOUGHT if abs(value) == 1 else op("log", x.number(abs(value)))
        case Op("mul", (Number(-1), Op("expm1", (z,)))) if positive:
            return op("log1mexp", z)
        case Op("mul", factors):
            sure = positive and sum(not is_nonnegative(factor) for factor in factors) <= 1
            if not (positive and x.split_coefficient(shown)[0] < 0):
                return x.add(*(_log(factor, sure) for factor in factors))
            weight, z = weight_and_exponent(shown)
            if z != x.NOUGHT:
                return x.add(z, _log(weight, positive))
        case Op("pow", (base, exponent)):
            keeps_sign = isinstance(exponent, Number) and exponent.value % 2 != 0
            return x.mul(exponent, _log(base, positive and keeps_sign))
        case Op("abs", (inner,)):
            return _log(inner, False)
        case Op("exp", (z,)):
            return z
        case Op("sigmoid", (z,)):
            return x.neg(op("softplus", x.neg(z)))
        case Op("expm1", (z,)) if positive:
            return x.add(z, op("log1mexp", x.neg(z)))
        case Op("cosh", (z,)):
            return op("logcosh", z)
        case Op("factorial" | "gamma" | "binomial" as name, args):
            return op("log" + name, *args)
        case Op("sech", (z,)):
            return x.neg(op("logcosh", z))
        case Op("add", terms) if positive and UNIT in terms:
            weight, z = weight_and_exponent(x.sub(shown, UNIT))
            if z == x.NOUGHT:
                return op("log1p", weight)
            return op("softplus", z) if weight == UNIT else op("log1p_exp", weight, z)
    if inside := x.opened(shown, "prod"):
        return x.total(inside[0], _log(inside[1], False))
    if inside := x.opened(shown, "det"):
        return x.table("logdet" if positive else "logabsdet", *inside)
    if (inside := x.opened(shown, "sum")) and (mixed := _log_mixture(*inside, positive)):
        return mixed
    if found := as_sum(shown):
        return x.add(found.log_size, _log(found.mean, positive))
    return op("log" if positive else "logabs", u)


def _log_mixture(along: Sequence[Axis], term: Expr, positive: bool) -> Expr | None:
    """log Σ a eᶻ = c + log Σ a eᶻ⁻ᶜ, where z has all of a term that can overflow."""
    weight, z = weight_and_exponent(term)
    weight, more = _positive_part(weight)
    z = x.add(z, more)
    if along[0] not in z.axes:
        return None
    if along[0] not in weight.axes:
        return x.add(x.table("logsumexp", along, z), _log(weight, positive))
    peak = x.table("peak", along, z)
    # As a table, the exponent has one adjoint for all that it is made of.
    terms = op("exp", x.sub(x.table("entries", z.axes, z), peak))
    return x.add(peak, op("log" if positive else "logabs", x.total(along, x.mul(weight, terms))))


def _positive_part(expr: Expr) -> tuple[Expr, Expr]:
    """a and z, for a product a eᶻ. A power by data, as in λˣ, is taken to have no negative base."""
    weight: Expr = expr
    z: Expr = x.NOUGHT
    match shown := x.reveal(expr):
        case Op("exp", (u,)):
            return UNIT, u
        case Op("pow", (base, Number(n))) if _is_root_divisor(shown):
            return UNIT, x.mul(Number(n), _log_of_volume(base))
        case Op("pow", (base, n)) if _is_data(n) and _is_data(base):
            return UNIT, x.mul(n, _log_of_base(base))
        case Op("mul", factors):
            weights, exponents = zip(*map(_positive_part, factors), strict=True)
            weight, z = x.mul(*weights), x.add(*exponents)
    if inside := x.opened(shown, "prod"):
        weight, z = _positive_part(inside[1])
        weight = UNIT if weight == UNIT else x.table("prod", inside[0], weight)
        z = x.add(*(x.total(inside[0], term) for term in x.terms_of(z)))
    return (expr, z) if z == x.NOUGHT else (weight, z)


def _is_data(expr: Expr) -> bool:
    return not all(source.is_size for source in x.inputs(expr))


def _log_of_base(u: Expr) -> Expr:
    """Defined only where u is positive, unless that is evident."""
    is_positive = any(argument(u, function) for function in ("exp", "sigmoid"))
    return _log(u, True) if is_positive else op(LOG_OF_BASE, u)


def _log_of_volume(u: Expr) -> Expr:
    """For a positive u. A product over an index is taken to be one of variances."""
    for factor, others in with_others(x.factors_of(u)):
        if inside := x.opened(factor, "prod"):
            logs = x.total(inside[0], _log_of_base(inside[1]))
            return x.add(logs, _log_of_volume(x.mul(*others)))
    return _log(u, True)


def _is_root_divisor(expr: Expr) -> bool:
    """Then its base is positive wherever it is defined."""
    exponent = x.split_power(expr)[1]
    return exponent < 0 and exponent.denominator != 1


def normaliser(expr: Expr) -> Expr | None:
    """eᶻ / √det A is one exponential, since a determinant overflows long before a density does."""
    for factor, others in with_others(x.factors_of(expr)):
        if _is_root_divisor(factor) and any(it.kind in ("det", "prod") for it in x.tables(factor)):
            for other, rest in with_others(others):
                if z := argument(other, "exp"):
                    return x.mul(*rest, op("exp", x.add(z, _positive_part(factor)[1])))
    return None


def logarithm(expr: Expr) -> Expr | None:
    """Of a product, a power, an exponential, σ, a sum of exponentials, 1 + u or a determinant."""
    match expr:
        case Op("log", (u,)) if not isinstance(u, Number):
            return _log(u, True)
    return None


def squared_root(expr: Expr) -> Expr | None:
    """σ² = v behind the name σ = √v, whose own slope is infinite at 0."""
    base, n = x.split_power(expr)
    if n % 2 == 0 and x.split_power(x.reveal(base))[1].denominator == 2:
        return x.power(x.reveal(base), Number(n))
    return None


def weights_of_logs(expr: Expr) -> Expr | None:
    """a log u + b log u = (a + b) log u, which is 0 and not ∞ − ∞ where the weights cancel.

    A product is multiplied out if it has a pole beside its logarithms, which a zero must not hide.
    """
    weights = log_weights(expr)
    repeated = any(len(found) > 1 for log, found in weights.items() if log != UNIT)
    if repeated or (len(weights) > 1 and hides_pole(x.factors_of(expr))):
        return x.add(*(x.mul(x.add(*found), log) for log, found in weights.items()))
    return None


def ratio_of_exponentials(expr: Expr) -> Expr | None:
    """Such as σ, tanh and softmax, written out."""
    match expr:
        case Op("mul") | Op("pow", (_, Number())):
            return joined(expr, _rewritten)
        case Op("pow", (base, exponent)) if (found := as_sum(base)) and found.mean == UNIT:
            return op("exp", x.mul(exponent, found.log_size))
    return None


def log_softmax(expr: Expr) -> Expr | None:
    """z_k − log Σ eᶻ is one operation, also inside a weighted sum Σ c_k z_k."""
    for term, others in with_others(x.terms_of(expr)):
        times, rest = x.split_coefficient(term)
        if not (inside := x.opened(x.reveal(rest), "logsumexp")):
            continue
        (axis,), z = inside
        whole, sign = x.table("log_softmax", (axis,), z), Number(-times)
        for index in _indices(others):
            wanted = x.terms_of(x.mul(sign, x.rename(z, {axis: index})))
            if set(wanted) <= set(others) and (
                not isinstance(index, Axis) or index.span == axis.span
            ):
                kept = [other for other in others if other not in wanted]
                return x.add(*kept, x.mul(sign, x.rename(whole, {axis: index})))
        for other, left in with_others(others):
            weighted = x.opened(x.reveal(x.div(other, sign)), "sum")
            if weighted and weighted[0][0].span == axis.span:
                body = x.rename(weighted[1], {weighted[0][0]: axis})
                if z in x.factors_of(body):
                    weight = x.div(body, z)
                    spare = x.mul(x.sub(x.total([axis], weight), UNIT), rest)
                    parts = x.total([axis], x.mul(weight, whole)), spare
                    return x.add(*left, *(x.mul(sign, part) for part in parts))
    return None


def _indices(terms: Sequence[Expr]) -> list[Expr]:
    found = [index for term in terms for item in x.items(term) for index in item.indices]
    return list(dict.fromkeys(found))


def complement(p: Expr) -> Expr | None:
    """1 − p for a probability, with nothing subtracted."""
    if z := argument(p, "sigmoid"):
        return op("sigmoid", x.neg(z))
    if is_softmax(p) and (u := argument(p, "exp")):
        return x.neg(op("expm1", u))
    return None


def distance_to_probability(expr: Expr) -> Expr | None:
    """c − p = c (1 − p) − (1 − c) p, which loses nothing where c is 0 or 1."""
    if len(terms := x.terms_of(expr)) == 2:
        for term, (other,) in with_others(terms):
            times, p = x.split_coefficient(term)
            c = x.div(other, Number(-times))
            is_target = c == UNIT or (isinstance(c, Item) and isinstance(c.source, x.Input))
            if is_target and (q := complement(p)):
                return x.mul(Number(-times), x.sub(x.mul(c, q), x.mul(x.sub(UNIT, c), p)))
    return None


def softplus_less_linear(expr: Expr) -> Expr | None:
    """softplus(z) − c z = (1 − c) softplus(z) + c softplus(−z)."""
    for term, others in with_others(x.terms_of(expr)):
        times, softplus = x.split_coefficient(term)
        if not (z := argument(softplus, "softplus")):
            continue
        core = x.split_coefficient(z)[1]
        for other, left in with_others(others):
            if core in x.factors_of(other):
                c = x.div(other, x.mul(Number(-times), z))
                if x.split_coefficient(c)[0] > 0:
                    parts = x.mul(x.sub(UNIT, c), softplus), x.mul(c, op("softplus", x.neg(z)))
                    return x.add(*left, *(x.mul(Number(times), part) for part in parts))
    return None


def exponential_less_one(expr: Expr) -> Expr | None:
    """eᵘ − 1 is one operation."""
    for term, others in with_others(x.terms_of(expr)):
        times, rest = x.split_coefficient(term)
        if Number(-times) in others and (u := argument(rest, "exp")):
            return x.add(x.mul(Number(times), op("expm1", u)), *others, Number(times))
    return None


RULES: tuple[Callable[[Expr], Expr | None], ...] = (
    logarithm,
    squared_root,
    weights_of_logs,
    normaliser,
    ratio_of_exponentials,
    log_softmax,
    distance_to_probability,
    softplus_less_linear,
    exponential_less_one,
)

_BUILDERS: dict[str, Callable[..., Expr]] = {"add": x.add, "mul": x.mul, "pow": x.power}
