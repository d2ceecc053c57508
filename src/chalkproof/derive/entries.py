"""From a matrix to a formula for its entries, and back."""

from dataclasses import dataclass

from chalkproof.derive import build as b
from chalkproof.derive.notations import is_softmax
from chalkproof.derive.scope import Scope
from chalkproof.terms import tree as t
from chalkproof.terms.functions import FUNCTIONS
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.traverse import free_names
from chalkproof.terms.tree import ONE, Ref, Shape, Term


def entry(term: Term, row: Term, column: Term, scope: Scope, products: bool = True) -> Term:
    """One entry, in terms of the entries of the parts. `products` writes those as sums."""

    def inside(part: Term) -> Term:
        return entry(part, row, column, scope, products)

    if is_scalar(term):
        return term
    if b.is_ones(term):
        return ONE
    match term:
        case t.Add(terms):
            return b.add(*map(inside, terms))
        case t.Neg(inner):
            return b.neg(inside(inner))
        case t.Div(top, bottom):
            return b.div(inside(top), bottom)
        case t.Reduce("sum"):
            sum_ = scope.apart(term, free_names(row) | free_names(column))
            return b.over(sum_, inside(sum_.body))
        case t.Identity():
            return b.delta(row, column)
        case t.Tabulate(i, j, _, body):
            return scope.put(body, {i.name: row, j.name: column})
        case Ref() if scope.is_defined(term) and isinstance(scope.body(term), t.Tabulate):
            return inside(scope.body(term))
        case Ref(args=(inner,), shape=(rows, columns)) if is_softmax(term):
            m = scope.new_index(inner, row, column, like="k")
            size, place = (rows, (m, ONE)) if columns == ONE else (columns, (row, m))
            own, other = (entry(inner, *at, scope, products=False) for at in ((row, column), place))
            return t.Div(t.call("exp", own), t.Reduce("sum", m, ONE, size, t.call("exp", other)))
        case t.Partial(loss, Ref() as variable) if is_scalar(loss):
            return t.Partial(loss, t.Entry(variable, row, column))
        case t.Call("transpose", (inner,)):
            return entry(inner, column, row, scope, products)
        case t.Call("hadamard", args):
            return b.mul(*map(inside, args))
        case t.Call("diag", (inner,)):
            return b.mul(b.delta(row, column), entry(inner, row, ONE, scope, products))
        case t.Call(function, args) if FUNCTIONS[function].entrywise:
            return t.Call(function, tuple(map(inside, args)))
        case t.Mul():
            parts = b.split(term)
            whole = _product_entry(parts.matrices, row, column, scope, products)
            return b.mul(b.constant(parts.coefficient), *parts.scalars, whole)
    return t.Entry(term, row, column)


def meaning_of(term: Term, scope: Scope) -> Term | None:
    """What a defined name, or an entry of one, stands for."""
    match term:
        case Ref() if scope.is_defined(term):
            return scope.body(term)
        case t.Entry(Ref() as name, row, column) if scope.is_defined(name):
            return entry(scope.body(name), row, column, scope)
    return named_square(term, scope)


def named_square(term: Term, scope: Scope) -> Term | None:
    """What a variance σ² stands for. It has a slope even where σ has none."""
    match term:
        case t.Pow(Ref() as root, t.TWO) if is_scalar(root) and scope.is_defined(root):
            match scope.body(root):
                case t.Call("sqrt", (square,)) if root.name not in scope.held:
                    return square
    return None


def _product_entry(
    matrices: tuple[Term, ...], row: Term, column: Term, scope: Scope, products: bool
) -> Term:
    first, rest = matrices[0], b.mul(*matrices[1:])
    if len(matrices) == 1:
        return entry(first, row, column, scope, products)
    match first:
        case t.Call("diag", (scale,)) | t.Pow(t.Call("diag", (scale,)), b.MINUS_ONE):
            factor = entry(scale, row, ONE, scope, products)
            other = entry(rest, row, column, scope, products)
            return b.div(other, factor) if isinstance(first, t.Pow) else b.mul(factor, other)
    if not products:
        return t.Entry(b.mul(*matrices), row, column)
    size = shape_of(first)[1]
    if size == ONE:
        return b.mul(entry(first, row, ONE, scope), entry(rest, ONE, column, scope))
    k = scope.new_index(first, rest, row, column, like="k")
    body = b.mul(entry(first, row, k, scope), entry(rest, k, column, scope))
    return b.over(t.Reduce("sum", k, ONE, size, body), body)


def in_entries(term: Term, scope: Scope) -> Term | None:
    """An inner product, a trace or a squared norm, as a sum over entries."""
    match term:
        case t.Mul(factors) if is_scalar(term) and not any(map(is_scalar, factors)):
            return _product_entry(factors, ONE, ONE, scope, products=True)
        case t.Call("trace", (inner,)):
            i = scope.new_index(inner)
            return t.Reduce("sum", i, ONE, shape_of(inner)[0], entry(inner, i, i, scope))
        case t.Pow(t.Call("norm", (inner,)), t.TWO):
            grid = grid_for(shape_of(inner), scope, inner)
            return grid.total(b.power(entry(inner, grid.row, grid.column, scope), 2))
    return None


@dataclass(frozen=True)
class Grid:
    """The indices that run over a shape; `ONE` where the size is 1."""

    row: Term
    column: Term
    shape: Shape

    def total(self, term: Term) -> Term:
        for index, size in ((self.column, self.shape[1]), (self.row, self.shape[0])):
            term = t.Reduce("sum", index, ONE, size, term) if isinstance(index, Ref) else term
        return term


def grid_for(shape: Shape, scope: Scope, *near: Term, like: str = "") -> Grid:
    rows, columns = shape
    column = ONE if columns == ONE else scope.new_index(*near)
    row = ONE if rows == ONE else scope.new_index(*near, column, like=like)
    return Grid(row, column, shape)


class _NoMatrixForm(Exception):
    pass


def gather(term: Term, grid: Grid, scope: Scope) -> Term | None:
    """The matrix whose entries the scalar `term` gives, if the notation can write it."""
    try:
        return _gather(term, grid, scope)
    except _NoMatrixForm:
        return None


def _has(term: Term, *indices: Term) -> bool:
    return any(isinstance(index, Ref) and index.name in free_names(term) for index in indices)


def _gather(term: Term, grid: Grid, scope: Scope) -> Term:
    def whole(part: Term) -> Term:
        return _gather(part, grid, scope)

    row, column, (rows, columns) = grid.row, grid.column, grid.shape
    if not _has(term, row, column):
        return b.mul(term, b.ones(grid.shape))
    if row == ONE:
        return b.transpose(_gather(term, Grid(column, ONE, (columns, ONE)), scope))
    match term:
        case t.Entry(matrix, i, j) if not _has(matrix, row, column):
            if (i, j) == (row, column) and shape_of(matrix) == grid.shape:
                return matrix
            if (j, i) == (row, column) and shape_of(matrix) == (columns, rows):
                return b.transpose(matrix)
        case Ref(name, (index,)) if (index, column) == (row, ONE) and name.endswith("_{#}"):
            return _vector_of(term, grid, scope)
        case t.Partial(loss, t.Entry() as place) if loss == scope.loss:
            return b.everywhere(whole(place), {place.matrix: t.Partial(loss, place.matrix)}.get)
        case t.Add(terms):
            return b.add(*map(whole, terms))
        case t.Neg(inner):
            return b.neg(whole(inner))
        case t.Div(top, bottom) if not _has(bottom, row, column):
            return b.div(whole(top), bottom)
        case t.Div(top, bottom) if column == ONE:
            return b.mul(b.power(t.call("diag", whole(bottom)), -1), whole(top))
        case t.Pow(base, t.Num(times)) if times in (2, 3):
            return b.hadamard(*[whole(base)] * int(times))
        case t.Pow(t.Const("e"), exponent):
            return t.call("exp", whole(exponent))
        case t.Call("delta", pair) if set(pair) == {row, column} and rows == columns:
            return t.Identity(rows)
        case t.Call(function, args) if FUNCTIONS[function].entrywise:
            return t.Call(function, tuple(a if a == t.ZERO else whole(a) for a in args))
        case t.Mul() if not b.is_matrix_product(term):
            return _gather_product(b.split(term), grid, scope)
        case t.Reduce("sum"):
            return _gather_sum(term, grid, scope)
    if column != ONE and not (_has(term, row) and _has(term, column)):
        return _gather_product(b.split(term), grid, scope)
    raise _NoMatrixForm


def _vector_of(member: Ref, grid: Grid, scope: Scope) -> Term:
    """The vector y, of which a scalar y_k is an entry."""
    vector = Ref(member.name.removesuffix("_{#}"), (), grid.shape)
    if vector.name in scope.names:
        known = scope.definitions.get(vector.name)
        if known is None or known.head != vector or not isinstance(known.body, t.Tabulate):
            raise _NoMatrixForm
    return vector


def _gather_product(parts: b.Product, grid: Grid, scope: Scope) -> Term:
    row, column, (rows, columns) = grid.row, grid.column, grid.shape

    def having(by_row: bool, by_column: bool) -> list[Term]:
        return [f for f in parts.scalars if (_has(f, row), _has(f, column)) == (by_row, by_column)]

    def vector(factors: list[Term], index: Term, size: Term) -> Term:
        return _gather(b.mul(*factors), Grid(index, ONE, (size, ONE)), scope)

    scale = b.mul(b.constant(parts.coefficient), *having(False, False))
    left, right, both = having(True, False), having(False, True), having(True, True)
    if column == ONE:
        return b.hadamard(scale, *(_gather(factor, grid, scope) for factor in left))
    if not both:
        return b.mul(scale, vector(left, row, rows), b.transpose(vector(right, column, columns)))
    return b.mul(
        scale,
        t.call("diag", vector(left, row, rows)) if left else ONE,
        b.hadamard(*(_gather(factor, grid, scope) for factor in both)),
        t.call("diag", vector(right, column, columns)) if right else ONE,
    )


def _gather_sum(sum_: t.Reduce, grid: Grid, scope: Scope) -> Term:
    row, column, (rows, columns) = grid.row, grid.column, grid.shape
    if sum_.where is not None or _has(sum_.low, row, column) or _has(sum_.high, row, column):
        raise _NoMatrixForm
    if (body := gather(sum_.body, grid, scope)) is not None:
        return b.over(sum_, body)
    parts = b.split(sum_.body)
    left = b.mul(*(factor for factor in parts.scalars if _has(factor, row)))
    right = b.mul(*(factor for factor in parts.scalars if not _has(factor, row)))
    if sum_.low != ONE or _has(left, column):
        raise _NoMatrixForm
    return b.mul(
        b.constant(parts.coefficient),
        _gather(left, Grid(row, sum_.index, (rows, sum_.high)), scope),
        _gather(right, Grid(sum_.index, column, (sum_.high, columns)), scope),
    )
