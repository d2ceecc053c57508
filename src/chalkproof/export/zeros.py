"""Finds the products that are 0 wherever a weight is, whatever infinity the rest of them holds.

Those are a weight times logarithms, as in p log(p/q); the slope of such a term, as in t/y; and what
is computed for a branch that is not taken. Any other 0 · ∞, such as sin(u)/u, stays `nan`.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from chalkproof.export import tensors as x
from chalkproof.export.patterns import is_constant, is_nonnegative, may_vanish
from chalkproof.export.tensors import Expr, Item, Number, Op, Table

# The identity. It marks the u in the slope 1/u of a logarithm that has a weight.
LOGGED = "logged"

# A logarithm that the author did not write, as in λˣ = exp(x log λ). It is proved for λ > 0.
LOG_OF_BASE = "log_of_base"

# Operations that are finite wherever their arguments are.
_DEFINED_EVERYWHERE = {
    *("add", "mul", "abs", "sign", "max", "min", "sin", "cos", "tanh", "sech", "logcosh"),
    *("sigmoid", "softplus", "logaddexp", "where", "delta", "and", "or"),
    *("=", "!=", "<", "<=", ">", ">="),
}


def weights_among(factors: Sequence[Expr]) -> list[Expr]:
    """The factors whose zeros must be made to win. There are none if nothing can be infinite."""
    if any(map(_is_logarithmic, factors)) and not hides_pole(factors):
        return _plain(factors)
    masks = [it for it in factors if _is_mask(it)]
    others = (part for it in factors if it not in masks for part in _parts(it, through="entries"))
    return masks if masks and any(map(_may_fail, others)) else []


def hides_pole(factors: Sequence[Expr]) -> bool:
    """Whether a divisor among the logarithms may vanish with a weight, as in u (log v + 1/u)."""
    powers = [x.split_power(part) for it in factors if _is_logarithmic(it) for part in _parts(it)]
    poles = {it for base, n in powers if n < 0 and not is_log(base) for it in x.inputs(base)}
    return bool(poles) and any(
        it in poles and not it.is_size for weight in _plain(factors) for it in x.inputs(weight)
    )


def log_weights(expr: Expr) -> dict[Expr, list[Expr]]:
    """Multiplied out: each logarithm's weights, one for each time. Other terms are weights of 1."""
    shown = x.reveal(expr)
    logs = [it for it in x.factors_of(shown) if _is_logarithmic(it)]
    if is_log(shown):
        return {shown: [x.UNIT]}
    found: dict[Expr, list[Expr]] = {}
    if logs and x.terms_of(shown)[1:]:
        for term in x.terms_of(shown):
            for log, weights in log_weights(term).items():
                known = next((it for it in found if _same(it, log)), log)
                found.setdefault(known, []).extend(weights)
    elif len(logs) == 1 and logs != [shown]:
        for log, weights in log_weights(logs[0]).items():
            found[log] = [x.mul(x.div(shown, logs[0]), weight) for weight in weights]
    return found if found.keys() - {x.UNIT} else {x.UNIT: [expr]}


def _same(one: Expr, other: Expr) -> bool:
    """log(1 + u), log1p(u) and log |1 + u| agree wherever they are all defined."""
    u, v = _argument_of_log(one), _argument_of_log(other)
    return x.sub(u, v) == x.NOUGHT if u and v else one == other


def _argument_of_log(log: Expr) -> Expr | None:
    match log:
        case Op("log1p", (u,)):
            return x.add(x.UNIT, u)
        case Op("log" | "log_of_base" | "logabs", (u,)):
            return x.reveal(u)
    return None


def takes_log_of_base(expr: Expr) -> bool:
    return any(isinstance(part, Op) and part.name == LOG_OF_BASE for part in _parts(expr))


def _plain(factors: Sequence[Expr]) -> list[Expr]:
    """Those with no logarithm inside, which could make them 0 by being infinite: exp(log u) / u."""
    varying = (it for it in factors if may_vanish(it) and x.split_power(it)[1] > 0)
    return [it for it in varying if not any(map(is_log, _parts(it)))]


def is_log(expr: Expr) -> bool:
    """Whether it is a logarithm that can be infinite, or the mark of one's slope."""
    match expr:
        case Op("log1p" | "log1p_exp", (u, *_)):
            return not is_constant(expr) and not is_nonnegative(u)
        case Op("log" | "log_of_base" | "logabs" | "log1mexp" | "logged", (u,)):
            return not is_constant(u)
    return False


@lru_cache(maxsize=4096)
def _is_logarithmic(expr: Expr) -> bool:
    """Whether it is a polynomial in such logarithms and slopes."""
    match expr:
        case Op("pow", (base, Number(n))) if n < 0:
            return isinstance(base, Op) and base.name == LOGGED
        case Op("add" | "mul" | "abs", parts) | Op("where", (_, *parts)):
            return any(map(_is_logarithmic, parts))
        case Op("pow", (inner, Number())) | Item(Table("entries" | "sum", _, inner)):
            return _is_logarithmic(inner)
    return is_log(expr)


def _is_mask(expr: Expr) -> bool:
    """Whether it is 0 on one side of a condition."""
    match x.reveal(expr):
        case Op("where", (_, *branches)):
            return any(it == x.NOUGHT or _is_mask(it) for it in branches)
        case Op("mul", factors):
            return any(map(_is_mask, factors))
    return False


def _may_fail(expr: Expr) -> bool:
    """Whether the operation can give `inf` or `nan` for finite arguments of a usual size."""
    match expr:
        case Op("pow", (_, Number(n))) if n > 0 and n.denominator == 1:
            return False
    return isinstance(expr, Op) and expr.name not in _DEFINED_EVERYWHERE and not is_constant(expr)


def _parts(expr: Expr, through: str | None = None) -> Iterator[Expr]:
    """All that it is made of, also in the tables that it reads, or in those of one kind."""
    pending = [expr, *(it.body for it in x.tables(expr) if through in (None, it.kind))]
    while pending:
        yield (part := pending.pop())
        pending += x.operands(part)
