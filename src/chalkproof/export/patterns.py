"""What is evident from the form of an expression, also behind the author's names."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from chalkproof.export import tensors as x
from chalkproof.export.tensors import Expr, Item, Number, Op, Table
from chalkproof.terms.tree import MIRRORED

Part = TypeVar("Part")

_NONNEGATIVE = {"exp", "sigmoid", "softplus", "abs", "cosh", "sech", "pi", "factorial", "delta"}


def argument(expr: Expr, function: str) -> Expr | None:
    shown = x.reveal(expr)
    return shown.args[0] if isinstance(shown, Op) and shown.name == function else None


def with_others(parts: Sequence[Part]) -> Iterator[tuple[Part, tuple[Part, ...]]]:
    for position, part in enumerate(parts):
        yield part, (*parts[:position], *parts[position + 1 :])


def is_constant(expr: Expr) -> bool:
    """Whether it is one number that only the sizes decide, and so has no array's type."""
    return not expr.axes and all(source.is_size for source in x.inputs(expr))


def is_condition(expr: Expr) -> bool:
    return isinstance(expr, Op) and expr.name in ("and", "or", *MIRRORED)


def may_vanish(expr: Expr) -> bool:
    """Whether some arguments might make it 0, as they do N − K."""
    return not is_constant(expr) or bool(
        x.inputs(expr) and not is_nonnegative(x.split_coefficient(expr)[1])
    )


def is_softmax(expr: Expr) -> bool:
    exponent = argument(expr, "exp")
    return bool(exponent and x.opened(x.reveal(exponent), "log_softmax"))


def is_nonnegative(expr: Expr) -> bool:
    match shown := x.reveal(expr):
        case Number(value):
            return value >= 0
        case Op("add" | "mul", parts):
            return all(map(is_nonnegative, parts))
        case Op("pow", (_, Number(exponent))) if exponent.denominator != 1 or exponent % 2 == 0:
            return True
        case Op("pow", (base, _)):
            return is_nonnegative(base)
        case Item(Table("sum" | "prod", _, body)):
            return is_nonnegative(body)
        case Item(x.Input() as source):
            return source.is_size
    return isinstance(shown, Op) and shown.name in _NONNEGATIVE
