"""Takes blocks, Kronecker products and vec out of a closed term, which the keys then know.

Each is carried outwards by its laws as far as they go. What is left is tabulated entry by entry.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, reduce
from itertools import product
from typing import Any, TypeAlias

from chalkproof.elaborate.shaping import COLUMN, ROW, zero_of
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.traverse import free_names, fresh, map_children, walk
from chalkproof.terms.tree import ONE, ZERO, Blocks, Kronecker, Node, Ref, Stacked, Term

_Grid: TypeAlias = Sequence[Sequence[Term]]
_Sizes: TypeAlias = list[Term]
_ASSEMBLED = (Blocks, Kronecker, Stacked)
_MOST_ENTRIES = 64  # that are written out one by one
_MINUS_ONE = t.Neg(ONE)


def disassembled(node: Any) -> Any:
    is_assembled = any(isinstance(inner, _ASSEMBLED) for inner in walk(node))
    return _tabulated(_carried(node)) if is_assembled else node


@lru_cache(maxsize=1024)
def _carried(node: Node) -> Node:
    node = map_children(node, _carried)
    return _by_laws(node) if isinstance(node, Term) else node


def _by_laws(term: Term) -> Term:
    """Its parts have been carried as far as they go."""
    match term:
        case t.Mul(factors) if any(isinstance(x, _ASSEMBLED) for x in factors):
            return reduce(_times, factors)
        case t.Neg(inner) if isinstance(inner, _ASSEMBLED):
            return _times(_MINUS_ONE, inner)
        case t.Div(inner, bottom) if isinstance(inner, _ASSEMBLED):
            return _times(t.Div(ONE, bottom), inner)
        case t.Add(terms):
            return _added(terms) or term
        case t.Pow(base, t.Num(count)) if isinstance(base, Blocks) and count in (2, 3):
            return _by_laws(t.Mul((base,) * int(count)))
        case t.Call("transpose", (Blocks(rows),)):
            return _blocks([list(map(_transposed, x)) for x in zip(*rows, strict=True)])
        case t.Call("transpose", (Kronecker(left, right),)):
            return Kronecker(_transposed(left), _transposed(right))
        case t.Call("norm", (Blocks(rows),)):
            squares = (t.Pow(_call("norm", cell), t.TWO) for line in rows for cell in line)
            return t.call("sqrt", t.Add(tuple(squares)))
        case t.Call("norm", (Stacked(matrix),)):
            return _call("norm", matrix)
        case t.Call("trace" | "det", (inner,)) | t.Pow(inner):
            if isinstance(inner, Blocks) and _heights(inner) == _widths(inner):
                return _of_square_blocks(term, inner.rows) or term
            if isinstance(inner, Kronecker) and all(map(_is_square, inner.parts())):
                return _of_square_factors(term, inner.left, inner.right)
        case t.Reduce("sum", body=Blocks(rows)) | t.Derivative(Ref(shape=t.SCALAR), Blocks(rows)):
            return _blocks([[replace(term, body=cell) for cell in line] for line in rows])
        case Kronecker(t.Matrix(rows), right):
            return _blocks([[_times(entry, right) for entry in line] for line in rows])
        case Blocks(rows):
            return _blocks(rows)
    return term


def _call(function: str, term: Term) -> Term:
    if is_scalar(term):
        return t.call("abs", term) if function == "norm" else term
    return _by_laws(t.call(function, term))


def _transposed(term: Term) -> Term:
    return zero_of(*shape_of(term)[::-1]) if _is_zero(term) else _call("transpose", term)


def _is_square(term: Term) -> bool:
    return shape_of(term)[0] == shape_of(term)[1]


def _is_zero(term: Term) -> bool:
    return (term.body if isinstance(term, t.Tabulate) else term) == ZERO


def _heights(term: Blocks) -> _Sizes:
    return [shape_of(line[0])[0] for line in term.rows]


def _widths(term: Blocks) -> _Sizes:
    return [shape_of(cell)[1] for cell in term.rows[0]]


def _blocks(rows: _Grid) -> Term:
    if len(rows) == len(rows[0]) == 1:
        return rows[0][0]
    grid = tuple(map(tuple, rows))
    return t.Matrix(grid) if all(is_scalar(x) for line in rows for x in line) else Blocks(grid)


def _split(term: Term, heights: _Sizes | None, widths: _Sizes | None) -> _Grid | None:
    """Into blocks of these sizes. An axis that has none is cut as it comes."""
    if isinstance(term, Blocks):
        fits = heights in (None, _heights(term)) and widths in (None, _widths(term))
        return term.rows if fits else None
    if isinstance(term, t.Matrix) and {*(heights or ()), *(widths or ())} == {ONE}:
        return term.rows
    if (
        isinstance(term, t.Mul | t.Neg)
        and len(parts := _factors(term)) == 2
        and is_scalar(parts[0])
    ):
        grid = _split(parts[1], heights, widths)
        return grid and [[_times(parts[0], cell) for cell in line] for line in grid]
    if isinstance(term, t.Identity) and (heights is None or widths in (None, heights)):
        sizes = list(enumerate(heights or widths or ()))
        return [[_unit(m) if i == j else zero_of(m, n) for j, n in sizes] for i, m in sizes]
    rows, columns = heights or [shape_of(term)[0]], widths or [shape_of(term)[1]]
    if _is_zero(term):
        return [[zero_of(m, n) for n in columns] for m in rows]
    return [[term]] if len(rows) == len(columns) == 1 else None


def _factors(term: t.Mul | t.Neg) -> tuple[Term, ...]:
    return term.factors if isinstance(term, t.Mul) else (_MINUS_ONE, term.term)


def _unit(size: Term) -> Term:
    return ONE if size == ONE else t.Identity(size)


def _added(terms: Sequence[Term]) -> Term | None:
    matrices = [term.matrix for term in terms if isinstance(term, Stacked)]
    if len(matrices) == len(terms) and len(set(map(shape_of, matrices))) == 1:
        return Stacked(t.Add(tuple(matrices)))
    if not (model := next((term for term in terms if isinstance(term, Blocks)), None)):
        return None
    grids = [grid for x in terms if (grid := _split(x, _heights(model), _widths(model)))]
    if len(grids) < len(terms):
        return None
    lines = zip(*grids, strict=True)
    return _blocks([[_by_laws(t.Add(x)) for x in zip(*line, strict=True)] for line in lines])


def _times(left: Term, right: Term) -> Term:
    for scale, array in ((left, right), (right, left)):
        if is_scalar(scale):
            return _scaled(scale, array)
    match left, right:
        case (Blocks(), _) | (_, Blocks()):
            inner = _widths(left) if isinstance(left, Blocks) else _heights(right)  # type: ignore[arg-type]
            if (rows := _split(left, None, inner)) and (others := _split(right, inner, None)):
                columns = list(zip(*others, strict=True))
                return _blocks([[_dot(row, column) for column in columns] for row in rows])
        case Kronecker(a, b), Kronecker(c, d) if _follows(a, c) and _follows(b, d):
            return Kronecker(_times(a, c), _times(b, d))
        case Kronecker(a, b), Stacked(x) if _follows(b, x) and _follows(x, _transposed(a)):
            return Stacked(_times(_times(b, x), _transposed(a)))
        case t.Call("transpose", (Stacked(x),)), Stacked(y) if shape_of(x) == shape_of(y):
            return _call("trace", _times(_transposed(x), y))
        case t.Call("transpose", (Stacked() as stack,)), Kronecker():
            return _transposed(_times(_transposed(right), stack))
        case t.Add(terms), Kronecker() | Stacked():
            return _by_laws(t.Add(tuple(_times(x, right) for x in terms)))
        case Kronecker(), t.Add(terms):
            return _by_laws(t.Add(tuple(_times(left, x) for x in terms)))
    return t.Mul((left, right))


def _follows(left: Term, right: Term) -> bool:
    return shape_of(left)[1] == shape_of(right)[0]


def _dot(row: Sequence[Term], column: Sequence[Term]) -> Term:
    return (
        _by_laws(t.Add(tuple(map(_times, row, column)))) if row[1:] else _times(row[0], column[0])
    )


def _scaled(scale: Term, array: Term) -> Term:
    match array:
        case Blocks(rows):
            return _blocks([[_scaled(scale, cell) for cell in line] for line in rows])
        case Kronecker(left, right):
            return Kronecker(_scaled(scale, left), right)
        case Stacked(matrix):
            return Stacked(_scaled(scale, matrix))
    return t.Mul((scale, array))


def _of_square_blocks(term: Term, rows: _Grid) -> Term | None:
    """The trace; and the determinant and the inverse, where it is triangular."""
    diagonal = [line[i] for i, line in enumerate(rows)]
    if isinstance(term, t.Call) and term.function == "trace":
        return t.Add(tuple(_call("trace", cell) for cell in diagonal))
    sides = (rows, list(zip(*rows, strict=True)))
    if not any(all(_is_zero(x) for i, line in enumerate(y) for x in line[:i]) for y in sides):
        return None
    if not isinstance(term, t.Pow):
        return t.Mul(tuple(_call("det", cell) for cell in diagonal))
    if term.exponent != _MINUS_ONE or len(rows) != 2:
        return None
    first, second = (_by_laws(t.Pow(cell, _MINUS_ONE)) for cell in diagonal)
    above = reduce(_times, (_MINUS_ONE, first, rows[0][1], second))
    below = reduce(_times, (_MINUS_ONE, second, rows[1][0], first))
    return _blocks([[first, above], [below, second]])


def _of_square_factors(term: Term, left: Term, right: Term) -> Term:
    if isinstance(term, t.Pow):
        return Kronecker(*(_by_laws(t.Pow(factor, term.exponent)) for factor in (left, right)))
    if isinstance(term, t.Call) and term.function == "trace":
        return t.Mul((_call("trace", left), _call("trace", right)))
    pairs = (left, right), (right, left)
    return t.Mul(tuple(t.Pow(_call("det", x), shape_of(other)[0]) for x, other in pairs))


@lru_cache(maxsize=1024)
def _tabulated(node: Node) -> Node:
    node = map_children(node, _tabulated)
    if not isinstance(node, _ASSEMBLED):
        return node
    shape = shape_of(node)
    rows, columns = (int(t.rational(size) or 0) for size in shape)
    if 0 < rows * columns <= _MOST_ENTRIES:
        places = [[(t.number(i + 1), t.number(j + 1)) for j in range(columns)] for i in range(rows)]
        return t.Matrix(tuple(tuple(_entry(node, *at) for at in line) for line in places))
    row, column = (fresh(index, free_names(node)) for index in (ROW, COLUMN))
    place = (
        ONE if size == ONE else index for size, index in zip(shape, (row, column), strict=True)
    )
    return t.Tabulate(row, column, shape, _entry(node, *place))


def _entry(term: Blocks | Kronecker | Stacked, row: Term, column: Term) -> Term:
    if isinstance(term, Stacked):
        outer, inner = _divided(row, shape_of(term.matrix)[0])
        return _at(term.matrix, inner, outer)
    if isinstance(term, Kronecker):
        outer_, inner_ = zip(*map(_divided, (row, column), shape_of(term.right)), strict=True)
        return t.Mul((_at(term.left, *outer_), _at(term.right, *inner_)))
    branches = []
    for (i, x, above), (j, y, before) in product(
        _stretches(row, _heights(term)), _stretches(column, _widths(term))
    ):
        tests = tuple(test for test in (above, before) if test)
        branches.append((_at(term.rows[i][j], x, y), t.AllOf(tests) if tests else None))
    return t.Cases(tuple(branches)) if branches[1:] else branches[0][0]


def _stretches(index: Term, sizes: _Sizes) -> Iterator[tuple[int, Term, t.Condition | None]]:
    """Each block that the index may be in: its place there, and the test that it is no further."""
    for number, size in enumerate(sizes):
        place, count = t.rational(index), t.rational(size)
        if number == len(sizes) - 1 or (place and count and place <= count):
            yield number, index, None
            return
        if place and count:
            index = t.number(place - count)
        else:
            yield number, index, t.Compare("<=", index, size)
            index = t.minus(index, size)


def _divided(index: Term, size: Term) -> tuple[Term, Term]:
    """Which run of this size an index is in, and its place there."""
    if size == ONE:
        return index, ONE
    if (place := t.rational(index)) and (count := t.rational(size)):
        return t.number((place - 1) // count + 1), t.number((place - 1) % count + 1)
    run = t.call("ceil", t.Div(index, size))
    return run, t.minus(index, t.Mul((size, t.minus(run, ONE))))


def _at(matrix: Term, row: Term, column: Term) -> Term:
    if is_scalar(matrix):
        return matrix
    rows, columns = shape_of(matrix)
    return t.Entry(matrix, ONE if rows == ONE else row, ONE if columns == ONE else column)
