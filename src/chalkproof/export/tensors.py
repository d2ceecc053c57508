"""Index form: scalar expressions over named axes, and the tables that they read.

An expression binds nothing. Every sum, product or inverse is a `Table` whose axes are numbered by
position, so renaming cannot capture, and tables that differ only in their letters are equal.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import count
from typing import TypeAlias

from chalkproof.terms.tree import Node, Ref, node


class Expr(Node):
    """A scalar, or a condition, for each value of its free axes."""

    @cached_property
    def axes(self) -> tuple["Axis", ...]:
        """The free axes, in order of appearance."""
        if isinstance(self, Axis):
            return (self,)
        return tuple(dict.fromkeys(axis for part in operands(self) for axis in part.axes))


@node
class Input(Node):
    """A free symbol. Its axes are a family's indices, then its row and its column unless of size 1.

    A `member` such as β₀ keeps its literal indices and stands alone.
    """

    symbol: Ref
    member: bool = False

    @property
    def family_rank(self) -> int:
        return 0 if self.member else len(self.symbol.args)

    @property
    def is_size(self) -> bool:
        return self.symbol.domain == "size"


@dataclass(frozen=True)
class Bound:
    """`size + offset`, or the offset alone."""

    size: Input | None
    offset: int = 0

    def shifted(self, by: int) -> "Bound":
        return Bound(self.size, self.offset + by)

    @property
    def expr(self) -> Expr:
        return add(Item(self.size, ()) if self.size else NOUGHT, number(self.offset))


@dataclass(frozen=True)
class Span:
    """The integers from `low` to `high`, both included."""

    low: int
    high: Bound

    @property
    def length(self) -> Bound:
        return self.high.shifted(1 - self.low)


@dataclass(frozen=True, eq=False)
class Axis(Expr):
    """An index. As an expression, it is the index's value."""

    serial: int
    span: Span
    letter: str = field(default="i", kw_only=True)  # for print only: not one of the `parts`


@node
class Number(Expr):
    value: Fraction


@node
class Op(Expr):
    """`add`, `mul`, `pow`, `where`, a relation, `and`, `or`, a constant, or a scalar function."""

    name: str
    args: tuple[Expr, ...]


@dataclass(frozen=True)
class Label:
    """What the author calls a table. With `adjoint`, the table is the derivative by that name."""

    symbol: Ref
    index_positions: tuple[int, ...]  # the arguments of `symbol` that are axes of the table
    adjoint: bool = False


# For each kind of table: how many of its last axes it works along, and whether it keeps them.
KINDS: dict[str, tuple[int, bool]] = {
    "entries": (0, True),
    "sum": (1, False),
    "prod": (1, False),
    "max": (1, False),
    "min": (1, False),
    "peak": (1, False),  # a shift that cancels: any number would do, and the maximum is used
    "logsumexp": (1, False),
    "log_softmax": (1, True),
    "cofactors": (1, True),  # the product of all the other entries
    "inverse": (2, True),
    "det": (2, False),
    "logdet": (2, False),
    "logabsdet": (2, False),
}


@node
class Table(Node):
    kind: str
    axes: tuple[Axis, ...]
    body: Expr
    label: Label | None = None

    @property
    def batch(self) -> tuple[Axis, ...]:
        """The axes for each value of which the work is done anew."""
        return self.axes[: len(self.axes) - KINDS[self.kind][0]]

    @property
    def along(self) -> tuple[Axis, ...]:
        """The axes that it works along."""
        return self.axes[len(self.batch) :]

    @property
    def outer(self) -> tuple[Axis, ...]:
        """The axes of the result."""
        return self.axes if KINDS[self.kind][1] else self.batch


Source: TypeAlias = Input | Table


@node
class Item(Expr):
    source: Source
    indices: tuple[Expr, ...]


NOUGHT, UNIT, MINUS_ONE = Number(Fraction(0)), Number(Fraction(1)), Number(Fraction(-1))
INFINITY = Op("inf", ())
NEUTRAL = {"sum": NOUGHT, "prod": UNIT, "max": Op("mul", (MINUS_ONE, INFINITY)), "min": INFINITY}
_serials = count(-1, -1)  # the axes of a table count up from 0


def new_axis(span: Span, letter: str = "i") -> Axis:
    return Axis(next(_serials), span, letter=letter)


def like(axis: Axis) -> Axis:
    return new_axis(axis.span, axis.letter)


def operands(expr: Expr) -> tuple[Expr, ...]:
    match expr:
        case Op(_, parts) | Item(_, parts):
            return parts
    return ()


def items(expr: Expr) -> Iterator[Item]:
    """The items that the expression reads, without entering their tables."""
    if isinstance(expr, Item):
        yield expr
    for part in operands(expr):
        yield from items(part)


def sources(*exprs: Expr) -> list[Source]:
    """Everything that is read, each after what it reads itself."""
    found: dict[Source, None] = {}

    def visit(expr: Expr) -> None:
        for item in items(expr):
            if item.source not in found:
                if isinstance(item.source, Table):
                    visit(item.source.body)
                found[item.source] = None

    for expr in exprs:
        visit(expr)
    return list(found)


def tables(*exprs: Expr) -> list[Table]:
    return [source for source in sources(*exprs) if isinstance(source, Table)]


def inputs(expr: Expr) -> list[Input]:
    return [source for source in sources(expr) if isinstance(source, Input)]


def reads(*exprs: Expr) -> set[Source]:
    """What is read directly."""
    return {item.source for expr in exprs for item in items(expr)}


def downstream(variables: Iterable[Source], value: Expr) -> list[Table]:
    """The tables of the value that move with the variables, each after those that it reads."""
    moving, found = set(variables), []
    for it in tables(value):
        if it.kind != "peak" and not moving.isdisjoint(reads(it.body)):
            moving.add(it)
            found.append(it)
    return found


@lru_cache(maxsize=4096)
def written_size(expr: Expr) -> int:
    """The number of parts, with every table written out wherever it is read."""
    match expr:
        case Item(Table(kind, _, body)) if kind != "peak":
            return 1 + written_size(body)
        case Item():
            return 1
    return 1 + sum(map(written_size, operands(expr)))


def rename(expr: Expr, values: Mapping[Axis, Expr]) -> Expr:
    match expr:
        case Axis():
            return values.get(expr, expr)
        case Op(name, args) if expr.axes:
            return Op(name, tuple(rename(arg, values) for arg in args))
        case Item(source, indices) if expr.axes:
            return Item(source, tuple(rename(index, values) for index in indices))
    return expr


def table(kind: str, along: Sequence[Axis], body: Expr, label: Label | None = None) -> Item:
    """An item of the table that works `along` those axes. They stay free if the kind keeps them."""
    axes = (*(axis for axis in body.axes if axis not in along), *along)
    numbered = {axis: replace(axis, serial=position) for position, axis in enumerate(axes)}
    made = Table(kind, tuple(numbered.values()), rename(body, numbered), label)
    return Item(made, axes[: len(made.outer)])


def opened(expr: Expr, kind: str) -> tuple[tuple[Axis, ...], Expr] | None:
    """For an item of a table of this kind: new axes for those that it works along, and its body."""
    if not (isinstance(expr, Item) and isinstance(expr.source, Table) and expr.source.kind == kind):
        return None
    source = expr.source
    along = tuple(map(like, source.along))
    values = dict(zip(source.axes, (*expr.indices[: len(source.batch)], *along), strict=True))
    return along, rename(source.body, values)


def reveal(expr: Expr) -> Expr:
    """The expression that a name stands for."""
    while inside := opened(expr, "entries"):
        expr = inside[1]
    return expr


def number(value: int | Fraction) -> Number:
    return Number(Fraction(value))


def op(name: str, *args: Expr) -> Op:
    return Op(name, args)


def factors_of(expr: Expr) -> tuple[Expr, ...]:
    return expr.args if isinstance(expr, Op) and expr.name == "mul" else (expr,)


def split_coefficient(expr: Expr) -> tuple[Fraction, Expr]:
    first, *rest = factors_of(expr)
    if not isinstance(first, Number):
        return Fraction(1), expr
    return first.value, _joined("mul", rest, UNIT)


def split_power(expr: Expr) -> tuple[Expr, Fraction]:
    match expr:
        case Op("pow", (base, Number(exponent))):
            return base, exponent
    return expr, Fraction(1)


def terms_of(expr: Expr) -> tuple[Expr, ...]:
    match expr:
        case Op("add", terms):
            return terms
        case Op("mul", (Number(-1), Op("add", terms))):
            return tuple(map(neg, terms))
    return (expr,)


def _joined(name: str, parts: Sequence[Expr], empty: Expr) -> Expr:
    return Op(name, tuple(parts)) if len(parts) > 1 else parts[0] if parts else empty


def add(*terms: Expr) -> Expr:
    """A sum with like terms collected, and a sign that all of them share in front."""
    collected: dict[Expr, Fraction] = {}
    for term in terms:
        for coefficient, rest in map(split_coefficient, terms_of(term)):
            collected[rest] = collected.get(rest, Fraction(0)) + coefficient
    sign = -1 if all(coefficient <= 0 for coefficient in collected.values()) else 1
    kept = [mul(number(sign * times), rest) for rest, times in collected.items() if times]
    return mul(number(sign), _joined("add", kept, NOUGHT))


def mul(*factors: Expr) -> Expr:
    """A product with its number in front and the powers of each base collected."""
    coefficient = Fraction(1)
    exponents: dict[Expr, Fraction] = {}
    for factor in (inner for outer in factors for inner in factors_of(outer)):
        if isinstance(factor, Number):
            coefficient *= factor.value
        else:
            base, exponent = split_power(factor)
            exponents[base] = exponents.get(base, Fraction(0)) + exponent
    if not coefficient:
        return NOUGHT
    kept = [
        base if exponent == 1 else op("pow", base, number(exponent))
        for base, exponent in exponents.items()
        if exponent
    ]
    return _joined("mul", kept if coefficient == 1 else [number(coefficient), *kept], UNIT)


def power(base: Expr, exponent: Expr) -> Expr:
    match base, exponent:
        case _, Number(0):
            return UNIT
        case _, Number(1):
            return base
        case Number(value), Number(times) if value and times in (-2, -1, 2, 3):
            return number(value ** int(times))
        case Op("mul", factors), Number(times) if times.denominator == 1:
            return mul(*(power(factor, exponent) for factor in factors))
        case Op("pow", (inner, Number(first))), Number(times) if times.denominator == 1:
            return power(inner, number(first * times))
        case Op("abs", (inner,)), Number(times) if times % 2 == 0:
            return power(inner, exponent)
    return op("pow", base, exponent)


def neg(expr: Expr) -> Expr:
    return mul(MINUS_ONE, expr)


def sub(left: Expr, right: Expr) -> Expr:
    return add(left, neg(right))


def div(top: Expr, bottom: Expr) -> Expr:
    return mul(top, power(bottom, MINUS_ONE))


def where(condition: Expr, then: Expr, otherwise: Expr) -> Expr:
    return then if then == otherwise else op("where", condition, then, otherwise)


def masked(conditions: Sequence[Expr], body: Expr, otherwise: Expr) -> Expr:
    for condition in reversed(conditions):
        body = where(condition, body, otherwise)
    return body


def unmasked(body: Expr, otherwise: Expr) -> tuple[list[Expr], Expr]:
    """The inverse of `masked`."""
    conditions = []
    while isinstance(body, Op) and body.name == "where" and body.args[2] == otherwise:
        conditions.append(body.args[0])
        body = body.args[1]
    return conditions, body


def total(axes: Iterable[Axis], body: Expr) -> Expr:
    """A sum, one axis at a time: first the one whose factors span the fewest others."""
    pending = list(axes)
    while pending:
        factors = factors_of(body)
        axis = min(pending, key=lambda a: len({b for f in factors if a in f.axes for b in f.axes}))
        pending.remove(axis)
        inside = [factor for factor in factors if axis in factor.axes]
        outside = [factor for factor in factors if axis not in factor.axes]
        body = mul(*outside, _sum(axis, inside))
    return body


def _sum(axis: Axis, factors: Sequence[Expr]) -> Expr:
    if not factors:
        length = axis.span.length
        shortest = length.offset + (1 if length.size else 0)
        return length.expr if shortest >= 0 else op("max", length.expr, NOUGHT)
    for position, factor in enumerate(factors):
        match factor:
            case Op("delta", (Axis() as a, Axis() as b)) if a != b and a.span == b.span:
                others = (*factors[:position], *factors[position + 1 :])
                return mul(*(rename(other, {axis: a if b == axis else b}) for other in others))
    return table("sum", (axis,), mul(*factors))


def split_offset(index: Expr) -> tuple[Expr, int]:
    """An index as something plus a whole number."""
    offset = sum(
        int(term.value)
        for term in terms_of(index)
        if isinstance(term, Number) and term.value.denominator == 1
    )
    return sub(index, number(offset)), offset
