"""The shape of a well-formed term."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from math import prod

from chalkproof.terms import tree as t
from chalkproof.terms.tree import SCALAR, Shape, Term


@lru_cache(maxsize=1 << 14)
def shape_of(term: Term) -> Shape:
    match term:
        case t.Ref(shape=shape) | t.Tabulate(shape=shape):
            return shape
        case t.Add((inner, *_)) | t.Neg(inner) | t.Div(inner) | t.Pow(inner) | t.At(inner):
            return shape_of(inner)
        case t.Reduce(body=inner) | t.Cases(((inner, _), *_)):
            return shape_of(inner)
        case t.Mul(factors):
            return reduce(product_shape, map(shape_of, factors))
        case t.Matrix(rows):
            return t.Num(Fraction(len(rows))), t.Num(Fraction(len(rows[0])))
        case t.Blocks(rows):
            heights = [shape_of(line[0])[0] for line in rows]
            return _joined(t.Add, heights), _joined(t.Add, [shape_of(x)[1] for x in rows[0]])
        case t.Kronecker(left, right):
            first, second = zip(shape_of(left), shape_of(right), strict=True)
            return _joined(t.Mul, first), _joined(t.Mul, second)
        case t.Stacked(matrix):
            return _joined(t.Mul, shape_of(matrix)[::-1]), t.ONE
        case t.Identity(size):
            return size, size
        case t.Derivative(variable, body) | t.Partial(body, variable):
            return _derivative_shape(shape_of(body), shape_of(variable))
        case t.Call("transpose", (inner,)):
            rows_, columns = shape_of(inner)
            return columns, rows_
        case t.Call("diag", (inner,)):
            return shape_of(inner)[0], shape_of(inner)[0]
        case t.Call(function, args) if function not in ("trace", "det", "norm"):
            return next((shape for shape in map(shape_of, args) if shape != SCALAR), SCALAR)
    return SCALAR


def _joined(kind: type[t.Add] | type[t.Mul], sizes: Sequence[Term]) -> Term:
    """It keeps its parts, unless they are all numbers."""
    counts = [size.value for size in sizes if isinstance(size, t.Num)]
    if len(counts) == len(sizes):
        return t.Num(Fraction(sum(counts) if kind is t.Add else prod(counts)))
    parts = tuple(size for size in sizes if kind is t.Add or size != t.ONE)
    return kind(parts) if parts[1:] else parts[0]


def is_scalar(term: Term) -> bool:
    return shape_of(term) == SCALAR


def product_shape(left: Shape, right: Shape) -> Shape:
    if left == SCALAR:
        return right
    return left if right == SCALAR else (left[0], right[1])


def _derivative_shape(body: Shape, variable: Shape) -> Shape:
    if variable == SCALAR:
        return body
    return variable if body == SCALAR else (body[0], variable[0])
