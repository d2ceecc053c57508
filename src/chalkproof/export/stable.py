"""Rewrites that keep a formula's value and spare it overflow, underflow and cancellation.

Each rule sees one expression whose parts are already stable, and returns None if it does not apply.
None relies on an assumption, so the result holds wherever the original is defined.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce

from chalkproof.export import tensors as x
from chalkproof.export.tensors import UNIT, Axis, Expr, Item, Number, Op, Table, op


class Stabiliser:
    def __init__(self) -> None:
        self.done: dict[Table, Expr] = {}

    def __call__(self, expr: Expr) -> Expr:
        match expr:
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


def _argument(expr: Expr, function: str) -> Expr | None:
    shown = x.reveal(expr)
    return shown.args[0] if isinstance(shown, Op) and shown.name == function else None


def _with_others(parts: Sequence[Expr]) -> Iterator[tuple[Expr, tuple[Expr, ...]]]:
    for position, part in enumerate(parts):
        yield part, (*parts[:position], *parts[position + 1 :])


def _all_factors(expr: Expr) -> list[Expr]:
    """The factors, also those behind a name."""
    factors = x.factors_of(x.reveal(expr))
    return [part for it in factors for part in _all_factors(it)] if factors[1:] else [expr]


def _exponent(expr: Expr) -> Expr | None:
    """The u for which the expression is eᵘ."""
    return x.NOUGHT if expr == UNIT else _argument(expr, "exp")


def _is_nonnegative(expr: Expr) -> bool:
    match shown := x.reveal(expr):
        case Number(value):
            return value >= 0
        case Op("add" | "mul", parts):
            return all(map(_is_nonnegative, parts))
        case Op("pow", (_, Number(exponent))) if exponent.denominator != 1 or exponent % 2 == 0:
            return True
        case Op("pow", (base, _)):
            return _is_nonnegative(base)
        case Item(Table("sum" | "prod", _, body)):
            return _is_nonnegative(body)
        case Item(x.Input() as source):
            return source.is_size
    return isinstance(shown, Op) and shown.name in _NONNEGATIVE


def _log(u: Expr, positive: bool) -> Expr:
    """log |u|, taken apart. `positive` says that u is so wherever the formula is defined."""
    shown = x.reveal(u)
    positive = positive or _is_nonnegative(shown)
    match shown:
        case Number(value):
            return x.NOUGHT if abs(value) == 1 else op("log", x.number(abs(value)))
        case Op("mul", factors):
            sure = positive and sum(not _is_nonnegative(factor) for factor in factors) <= 1
            if not (positive and x.split_coefficient(shown)[0] < 0):
                return x.add(*(_log(factor, sure) for factor in factors))
        case Op("pow", (base, exponent)):
            keeps_sign = isinstance(exponent, Number) and exponent.value % 2 != 0
            return x.mul(exponent, _log(base, positive and keeps_sign))
        case Op("abs", (inner,)):
            return _log(inner, False)
        case Op("exp", (z,)):
            return z
        case Op("sigmoid", (z,)):
            return x.neg(op("softplus", x.neg(z)))
        case Op("cosh", (z,)):
            return op("logcosh", z)
        case Op("factorial" | "gamma" | "binomial" as name, args):
            return op("log" + name, *args)
        case Op("add", terms) if None not in (found := list(map(_exponent, terms))):
            return reduce(_logaddexp, [z for z in found if z is not None])
        case Op("add", terms) if positive and UNIT in terms:
            return op("log1p", x.sub(shown, UNIT))
    if inside := x.opened(shown, "prod"):
        return x.total(inside[0], _log(inside[1], False))
    if inside := x.opened(shown, "det"):
        return x.table("logdet" if positive else "logabsdet", *inside)
    if (inside := x.opened(shown, "sum")) and (logit := _exponent(inside[1])):
        return x.table("logsumexp", inside[0], logit)
    if inside := x.opened(shown, "sum"):
        # log Σ c eᶻ = log Σ eᶻ + log Σ c softmax(z), whatever the signs of the weights.
        for factor, weights in _with_others(_all_factors(inside[1])):
            logit = _argument(factor, "exp")
            if (
                logit
                and inside[0][0] in logit.axes
                and not any(map(complement, (factor, *weights)))
            ):
                share = op("exp", x.table("log_softmax", inside[0], logit))
                mean = x.total(inside[0], x.mul(*weights, share))
                scale = x.table("logsumexp", inside[0], logit)
                return x.add(scale, op("log" if positive else "logabs", mean))
    return op("log" if positive else "logabs", u)


def _logaddexp(a: Expr, b: Expr) -> Expr:
    return op("softplus", x.add(a, b)) if x.NOUGHT in (a, b) else op("logaddexp", a, b)


def logarithm(expr: Expr) -> Expr | None:
    """Of a product, a power, an exponential, σ, a sum of exponentials, 1 + u or a determinant."""
    match expr:
        case Op("log", (u,)) if not isinstance(u, Number):
            return _log(u, True)
    return None


def logistic(expr: Expr) -> Expr | None:
    """1 / (1 + eᵘ) = σ(−u), and eᵘ σ(−u) = σ(u)."""
    for factor, others in _with_others(x.factors_of(expr)):
        base, exponent = x.split_power(factor)
        match x.reveal(base):
            case Op("add", (a, b)) if exponent < 0:
                u, v = _exponent(a), _exponent(b)
                if u is not None and v is not None:
                    u, v = (v, u) if v == x.NOUGHT or op("exp", v) in others else (u, v)
                    scale = UNIT if u == x.NOUGHT else x.power(op("exp", u), Number(exponent))
                    share = x.power(op("sigmoid", x.sub(u, v)), Number(-exponent))
                    return x.mul(*others, scale, share)
            case Op("sigmoid", (z,)) if exponent > 0 and (rising := op("exp", x.neg(z))) in others:
                return x.mul(x.div(expr, x.mul(base, rising)), op("sigmoid", x.neg(z)))
    return None


def softmax(expr: Expr) -> Expr | None:
    """eᵘ / Σ eᶻ = exp(u − log Σ eᶻ)."""
    for factor, others in _with_others(x.factors_of(expr)):
        base, exponent = x.split_power(factor)
        inside = x.opened(x.reveal(base), "sum")
        if exponent == -1 and inside and (z := _exponent(inside[1])):
            for other, rest in _with_others(others):
                if u := _argument(other, "exp"):
                    shifted = _rewritten(x.sub(u, x.table("logsumexp", inside[0], z)))
                    return x.mul(*rest, op("exp", shifted))
    return None


def log_softmax(expr: Expr) -> Expr | None:
    """z_k − log Σ eᶻ is one operation, also inside a weighted sum Σ c_k z_k."""
    for term, others in _with_others(x.terms_of(expr)):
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
        for other, left in _with_others(others):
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
    if z := _argument(p, "sigmoid"):
        return op("sigmoid", x.neg(z))
    if (u := _argument(p, "exp")) and x.opened(x.reveal(u), "log_softmax"):
        return x.neg(op("expm1", u))
    return None


def distance_to_probability(expr: Expr) -> Expr | None:
    """c − p = c (1 − p) − (1 − c) p, which loses nothing where c is 0 or 1."""
    if len(terms := x.terms_of(expr)) == 2:
        for term, (other,) in _with_others(terms):
            times, p = x.split_coefficient(term)
            c = x.div(other, Number(-times))
            is_target = c == UNIT or (isinstance(c, Item) and isinstance(c.source, x.Input))
            if is_target and (q := complement(p)):
                return x.mul(Number(-times), x.sub(x.mul(c, q), x.mul(x.sub(UNIT, c), p)))
    return None


def softplus_less_linear(expr: Expr) -> Expr | None:
    """softplus(z) − c z = (1 − c) softplus(z) + c softplus(−z)."""
    for term, others in _with_others(x.terms_of(expr)):
        times, softplus = x.split_coefficient(term)
        if not (z := _argument(softplus, "softplus")):
            continue
        core = x.split_coefficient(z)[1]
        for other, left in _with_others(others):
            if core in x.factors_of(other):
                c = x.div(other, x.mul(Number(-times), z))
                if x.split_coefficient(c)[0] > 0:
                    parts = x.mul(x.sub(UNIT, c), softplus), x.mul(c, op("softplus", x.neg(z)))
                    return x.add(*left, *(x.mul(Number(times), part) for part in parts))
    return None


def exponential_less_one(expr: Expr) -> Expr | None:
    """eᵘ − 1 is one operation."""
    for term, others in _with_others(x.terms_of(expr)):
        times, rest = x.split_coefficient(term)
        if Number(-times) in others and (u := _argument(rest, "exp")):
            return x.add(x.mul(Number(times), op("expm1", u)), *others, Number(times))
    return None


RULES: tuple[Callable[[Expr], Expr | None], ...] = (
    logarithm,
    logistic,
    softmax,
    log_softmax,
    distance_to_probability,
    softplus_less_linear,
    exponential_less_one,
)

_BUILDERS: dict[str, Callable[..., Expr]] = {"add": x.add, "mul": x.mul, "pow": x.power}
_NONNEGATIVE = {"exp", "sigmoid", "softplus", "abs", "cosh", "sech", "pi", "factorial", "delta"}
