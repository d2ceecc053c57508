"""The immutable expression tree.

Every value is a real matrix: a vector is a column, and a scalar is 1 × 1. A name carries its
shape and domain, so a term means the same wherever it stands.
"""

from dataclasses import dataclass
from fractions import Fraction
from threading import Lock
from typing import Any, Literal, TypeAlias, TypeVar, dataclass_transform
from weakref import WeakValueDictionary

Domain: TypeAlias = Literal["real", "integer", "size"]
Relation: TypeAlias = Literal["=", "!=", "<", "<=", ">", ">="]


# The relation that holds with the sides exchanged.
MIRRORED: dict[Relation, Relation] = {
    "=": "=",
    "!=": "!=",
    "<": ">",
    "<=": ">=",
    ">": "<",
    ">=": "<=",
}

_ALIVE: WeakValueDictionary[tuple[Any, ...], Any] = WeakValueDictionary()
_LOCK = Lock()


class _Shared(type):
    """Makes equal nodes one object, so that comparing them costs nothing."""

    def __call__(cls, *args: Any, **named: Any) -> Any:
        if not named and (known := _ALIVE.get((cls, args))) is not None:
            return known
        fresh = super().__call__(*args, **named)
        parts = tuple([getattr(fresh, name) for name in fresh.__match_args__])
        vars(fresh).update(_parts=parts, _hash=hash((cls.__name__, parts)))
        with _LOCK:
            return _ALIVE.setdefault((cls, parts), fresh)


class Node(metaclass=_Shared):
    """A term or a condition. Two that have the same structure are the same object."""

    __match_args__: tuple[str, ...] = ()
    _parts: tuple[Any, ...]
    _hash: int
    inner: "tuple[Node, ...] | None" = None  # kept by `traverse.children`

    def parts(self) -> tuple[Any, ...]:
        return self._parts

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._parts


class Term(Node):
    """Something that has a value."""


class Condition(Node):
    """Something that is true or false."""


_N = TypeVar("_N", bound=Node)


@dataclass_transform(frozen_default=True)
def node(cls: type[_N]) -> type[_N]:
    cls.__doc__ = cls.__doc__ or cls.__name__  # or one is made from its signature, which is slow
    return dataclass(frozen=True, eq=False)(cls)


@node
class Num(Term):
    """An exact rational, never negative when it was read from a document."""

    value: Fraction


@node
class Const(Term):
    """`infinity` stands only as a bound or as a limit's target, bare or under `Neg`."""

    name: Literal["e", "pi", "infinity"]


ZERO, ONE, TWO = Num(Fraction(0)), Num(Fraction(1)), Num(Fraction(2))
INFINITY = Const("infinity")

Shape: TypeAlias = tuple[Term, Term]
SCALAR: Shape = (ONE, ONE)
UNNAMED_SIZE = "\\dim "  # begins the name of a size that the author gave no letter


@node
class Ref(Term):
    r"""A variable, a member of a family or the value of a function.

    `name` is the LaTeX that the author writes, with `#` for each argument: `w`, `x_{#}`,
    `x^{(#)}`, `v_{#,#}`, `f(#)`, `H_{\text{row}}`. Two refs are the same symbol if their names are
    equal. A symbol with arguments is an arbitrary total function of them, smooth where it is
    differentiated. An argument may be an index, a real or a matrix. A `size` is an integer ≥ 1.
    """

    name: str
    args: tuple[Term, ...] = ()
    shape: Shape = SCALAR
    domain: Domain = "real"


@node
class Add(Term):
    """A sum of terms of one shape."""

    terms: tuple[Term, ...]


@node
class Neg(Term):
    term: Term


@node
class Mul(Term):
    """Folded from the left: a scaling where either operand is a scalar, else a matrix product.

    A factor of 0 beside a logarithm of 0 gives 0.
    """

    factors: tuple[Term, ...]


@node
class Div(Term):
    """The denominator is a scalar."""

    numerator: Term
    denominator: Term


@node
class Pow(Term):
    """A negative base needs an integer exponent, a zero base a non-negative one, and 0⁰ is 1.

    A square matrix takes an integer exponent; its inverse is `Pow(A, Neg(ONE))`.
    """

    base: Term
    exponent: Term


@node
class Call(Term):
    """A built-in function: a key of `functions.FUNCTIONS`."""

    function: str
    args: tuple[Term, ...]


@node
class Entry(Term):
    """Counts from 1 and is undefined out of range. A vector's entry has `column == ONE`."""

    matrix: Term
    row: Term
    column: Term = ONE


@node
class Matrix(Term):
    """A literal matrix of scalars."""

    rows: tuple[tuple[Term, ...], ...]


@node
class Blocks(Term):
    """A matrix of matrices. Its sizes are the sums of theirs. Never in a `Claim`."""

    rows: tuple[tuple[Term, ...], ...]


@node
class Kronecker(Term):
    """Its sizes are the products of its factors'. Never in a `Claim`."""

    left: Term
    right: Term


@node
class Stacked(Term):
    """The columns of a matrix, one under another. Never in a `Claim`."""

    matrix: Term


@node
class Identity(Term):
    size: Term


@node
class Tabulate(Term):
    """The matrix whose entry at (`row`, `column`) is the scalar `body`."""

    row: Ref
    column: Ref
    shape: Shape
    body: Term


@node
class Reduce(Term):
    """`body` over the integers `low` ≤ `index` ≤ `high` that meet `where`.

    An empty sum is 0, an empty product 1, an empty max or min undefined. Only a sum may have a
    matrix as its body. `high` may be infinite; a series that diverges is undefined.
    """

    operator: Literal["sum", "prod", "max", "min"]
    index: Ref
    low: Term
    high: Term
    body: Term
    where: Condition | None = None


@node
class Cases(Term):
    """The first branch whose condition holds (`None` always does); undefined if none does."""

    branches: tuple[tuple[Term, Condition | None], ...]


@node
class Integral(Term):
    """An oriented integral of a scalar; undefined if it diverges."""

    variable: Ref
    low: Term
    high: Term
    body: Term


@node
class Limit(Term):
    """A limit of a scalar. `side` is 1 from above, -1 from below and 0 from both."""

    variable: Ref
    target: Term
    body: Term
    side: int = 0


@node
class Derivative(Term):
    """The derivative of `body` by the bound `variable`, taken where that variable is zero.

    So ∂f(w)/∂w is `Derivative(ε, f(w + ε))`. By a scalar it has the body's shape; of a scalar, the
    variable's; of a vector by a vector, one row for each entry of the body. It is defined where the
    body is defined and differentiable.
    """

    variable: Ref
    body: Term


@node
class Partial(Term):
    """∂`body`/∂`variable` as the author writes it; `variable` is a `Ref` or an `Entry` of one.

    Shaped like `Derivative`, which it becomes when definitions are unfolded. Never in a `Claim`.
    """

    body: Term
    variable: Term


@node
class At(Term):
    """`body` with `variable` set to `value`, through every definition. Never in a `Claim`."""

    body: Term
    variable: Ref
    value: Term


@node
class Compare(Condition):
    """Both sides have one shape; matrices are compared only by `=`."""

    relation: Relation
    left: Term
    right: Term


@node
class OneOf(Condition):
    """A scalar is one of finitely many values."""

    term: Term
    values: tuple[Term, ...]


@node
class AllOf(Condition):
    conditions: tuple[Condition, ...]


@node
class AnyOf(Condition):
    conditions: tuple[Condition, ...]


@node
class Definite(Condition):
    """A matrix is symmetric and positive definite, or semidefinite if not `strict`."""

    matrix: Term
    strict: bool = True


@node
class ForAll(Condition):
    """`condition` for every value of `variable` in its domain, and within `bounds` if given."""

    variable: Ref
    bounds: tuple[Term, Term] | None
    condition: Condition


def number(value: int | Fraction) -> Term:
    """A rational as it would be read: a minus sign is a `Neg`."""
    return Neg(Num(Fraction(-value))) if value < 0 else Num(Fraction(value))


def rational(term: Term) -> Fraction | None:
    """The value of a literal number, with its sign, or of a fraction of two."""
    match term:
        case Num(value):
            return value
        case Neg(inner) if (found := rational(inner)) is not None:
            return -found
        case Div(top, bottom) if (above := rational(top)) is not None and (
            below := rational(bottom)
        ):
            return above / below
    return None


def is_unnamed(size: Term) -> bool:
    return isinstance(size, Ref) and size.name.startswith(UNNAMED_SIZE)


def is_function_name(name: str) -> bool:
    """Whether a symbol's arguments stand in brackets, as in `f(#)`, and are not indices."""
    return name.endswith(")")


def whole_of(term: Term) -> Term:
    """The matrix that an entry is in. Any other term is its own whole."""
    return term.matrix if isinstance(term, Entry) else term


def is_infinite(term: Term) -> bool:
    return term in (INFINITY, Neg(INFINITY))


def unquantified(condition: Condition) -> Condition:
    while isinstance(condition, ForAll):
        condition = condition.condition
    return condition


def call(function: str, *args: Term) -> Call:
    return Call(function, args)


def minus(left: Term, right: Term) -> Add:
    return Add((left, Neg(right)))
