"""Builds terms whose shapes fit, inferring what the shapes of undeclared names must be."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from chalkproof.meaning.inference import Mismatch, is_unnamed
from chalkproof.meaning.names import is_capital
from chalkproof.notation.atoms import Unreadable
from chalkproof.notation.printer import latex
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar, product_shape, shape_of
from chalkproof.terms.traverse import walk
from chalkproof.terms.tree import ONE, SCALAR, ZERO, Ref, Shape, Term

if TYPE_CHECKING:
    from chalkproof.meaning.resolver import Resolver

ROW, COLUMN = (Ref(rf"\text{{{axis}}}", domain="integer") for axis in ("row", "column"))


def describe(shape: Shape) -> str:
    if shape == SCALAR:
        return "a scalar"
    rows, columns = (latex(size) for size in shape)
    return f"{rows} × {columns}"


def filled(value: Term, shape: Shape) -> Term:
    return t.Tabulate(ROW, COLUMN, shape, value)


class Shaper:
    def __init__(self, resolver: "Resolver") -> None:
        self.r = resolver
        self.inference = resolver.inference

    def shape(self, term: Term) -> Shape:
        rows, columns = shape_of(term)
        return self.inference.settled(rows), self.inference.settled(columns)

    def mismatch(self, verb: str, first: Term, second: Term) -> Mismatch:
        shapes = self.shape(first), self.shape(second)
        nodes = [node for term in (first, second) for node in walk(term)]
        guessed = any(isinstance(n, Ref) and not self.r.has_firm_shape(n) for n in nodes)
        layout = shapes[0] == shapes[1][::-1] and any(isinstance(n, t.Partial) for n in nodes)
        message = f"cannot {verb} {describe(shapes[0])} and {describe(shapes[1])}"
        return Mismatch(message, not guessed and not layout)

    def candidates(self, term: Term) -> Iterator[str]:
        """The undeclared names that would make a scalar term a vector or a matrix."""
        match term:
            case Ref(name) if name in self.r.open_shapes:
                yield name
            case t.Entry() if term in self.r.guessed_entries:
                yield self.r.guessed_entries[term]
            case Ref(name) if name in self.r.definitions and not term.args:
                yield from self.candidates(self.r.definitions[name].body)
            case t.Add(terms):
                for inner in terms:
                    yield from self.candidates(inner)
            case t.Mul(factors) if all(map(is_scalar, factors)):
                for inner in reversed(factors):
                    yield from self.candidates(inner)
            case t.Neg(inner) | t.Div(inner) | t.Reduce("sum", body=inner):
                yield from self.candidates(inner)
            case t.Call(_, (Ref(name),)) if name + "_{#}" in self.r.scope.definitions:
                yield from self.candidates(term.args[0])
            case t.Pow(inner, t.Neg(t.Num(1))):
                yield from filter(is_capital, self.candidates(inner))

    def promote(self, term: Term, capitals_only: bool = False, matrix: bool = False) -> None:
        """Starts the reading again if some name in the scalar `term` can be more than a scalar."""
        if is_scalar(term):
            for name in self.candidates(term):
                if is_capital(name) or not (capitals_only or matrix):
                    self.inference.set_rank(name, "matrix" if is_capital(name) else "vector")

    def fits(self, first: Shape, second: Shape) -> bool:
        return self.same_size(first[0], second[0]) and self.same_size(first[1], second[1])

    def same_size(self, first: Term, second: Term) -> bool:
        for one, other in ((first, second), (second, first)):
            if self.inference.settled(one) == ONE and is_unnamed(self.inference.settled(other)):
                self.demote(self.inference.settled(other))
        return self.inference.unify(first, second)

    def demote(self, size: Term) -> None:
        """A capital letter whose columns must number one is a vector."""
        for name, (rows, columns) in self.r.guessed_matrices.items():
            if self.inference.settled(columns) == size != self.inference.settled(rows):
                self.inference.set_rank(name, "vector")

    def alike(self, terms: Sequence[Term], verb: str) -> list[Term]:
        """The terms in one shape. A 0 takes the shape of the others."""
        model = next((term for term in terms if not is_scalar(term)), None)
        if model is None:
            return list(terms)
        shape = self.shape(model)
        fitted = [filled(ZERO, shape) if _is_zero(term) else term for term in terms]
        for term in fitted:
            self.promote(term, matrix=ONE not in shape)
            if not self.fits(shape, self.shape(term)):
                raise self.mismatch(verb, *sorted((model, term), key=fitted.index))
        return fitted

    def add(self, terms: Sequence[Term]) -> Term:
        vector = next((s for s in map(self.shape, terms) if s.count(ONE) == 1), None)
        if vector:  # as in 1 - y
            terms = [filled(term, vector) if t.rational(term) else term for term in terms]
        return terms[0] if len(terms) == 1 else t.Add(tuple(self.alike(terms, "add")))

    def multiply(self, factors: Sequence[Term]) -> Term:
        if len(factors) == 1:
            return factors[0]
        for left, right, after in zip(factors, factors[1:], [*factors[2:], ONE], strict=False):
            rows, columns = self.shape(left)
            if columns != ONE and not isinstance(left, t.Identity):
                if rows == ONE or not self.has_entries(right):
                    self.promote(right, capitals_only=self.shape(after)[0] != ONE)
            if self.shape(right)[0] != ONE and not self.has_entries(left):
                self.promote(left, capitals_only=True)
        grouped = list(factors)
        shape, place = SCALAR, 0
        while place < len(grouped):
            factor = self.shape(grouped[place])
            if SCALAR not in (shape, factor) and not self.follows(shape, factor, grouped, place):
                factor = self.shape(grouped[place])
                if factor != SCALAR:
                    before = t.Mul(tuple(grouped[:place]))
                    raise self.mismatch("multiply", before, grouped[place])
            shape, place = product_shape(shape, factor), place + 1
        return t.Mul(tuple(grouped))

    def has_entries(self, term: Term) -> bool:
        """A scalar made of entries may stand beside a matrix, and says nothing by that."""
        return any(isinstance(node, t.Entry) for node in walk(term))

    def follows(self, shape: Shape, factor: Shape, factors: list[Term], place: int) -> bool:
        """If not, an inner product that starts at `place` is grouped as the scalar that it is."""
        if factor[0] == ONE and shape[1] != ONE:
            for end in range(place + 1, len(factors)):
                if self.shape(factors[end])[1] == ONE != self.shape(factors[end])[0]:
                    factors[place : end + 1] = [self.multiply(factors[place : end + 1])]
                    return False
        return self.same_size(shape[1], factor[0])

    def dot(self, left: Term, right: Term) -> Term:
        for one, other in ((left, right), (right, left)):
            if not is_scalar(other):
                self.promote(one)
        product = self.multiply([self.transpose(left), right])
        return product if is_scalar(product) else self.square_call("trace", product)

    def divide(self, top: Term, bottom: Term) -> Term:
        if not is_scalar(bottom):
            raise Unreadable(f"it divides by {latex(bottom)}, which is not a scalar")
        return t.Div(top, bottom)

    def transpose(self, term: Term) -> Term:
        self.promote(term)
        return term if is_scalar(term) else t.call("transpose", term)

    def scalar(self, term: Term, role: str) -> Term:
        if not is_scalar(term):
            raise Mismatch(f"{role} is {describe(self.shape(term))}, not a scalar")
        return term

    def is_square(self, term: Term) -> bool:
        return self.inference.unify(*self.shape(term))

    def square_call(self, function: str, term: Term) -> Term:
        self.promote(term, matrix=True)
        if is_scalar(term) and any(self.candidates(term)):
            raise Unreadable(f"it is not clear which letters in its {function} are matrices")
        if not self.is_square(term):
            certain = self.mismatch("", term, ONE).certain
            raise Mismatch(
                f"{describe(self.shape(term))} is not square: it has no {function}", certain
            )
        return term if is_scalar(term) else t.call(function, term)

    def power(self, base: Term, exponent: Term) -> Term:
        if base == t.Const("e") and self.shape(exponent)[1] == ONE != self.shape(exponent)[0]:
            return t.call("exp", exponent)
        self.scalar(exponent, "an exponent")
        value = t.rational(exponent)
        if is_scalar(base):
            if (sign := t.rational(base)) is not None and sign < 0:
                self.r.narrow(exponent, "integer")
            return t.Pow(base, exponent)
        if ONE in self.shape(base):
            raise Unreadable(f"{latex(base)} is a vector, and a power of it has no one meaning")
        if value is not None and value.denominator == 2 and (root := self.r.roots.get(base)):
            return root if value.numerator == 1 else t.Pow(root, t.number(value.numerator))
        if value is not None and value.denominator == 2 and isinstance(base, Ref) and not base.args:
            if (
                base.name not in self.r.definitions
                and self.is_square(base)
                and not self.inference.frozen
            ):
                self.inference.note(self.inference.rooted, base.name)
        if value is not None and value.denominator != 1:
            raise Unreadable("it has a fractional power of a matrix")
        if not self.is_square(base):
            certain = self.mismatch("", base, ONE).certain
            raise Mismatch(f"{describe(self.shape(base))} is not square: it has no powers", certain)
        self.r.narrow(exponent, "integer")
        return t.Pow(base, exponent)

    def size_by_entries(self, rows: Sequence[Sequence[Term]]) -> None:
        """A matrix that is written out entry by entry, or a gradient by it, shows its size."""
        owners = set[Term | None]()
        for i, line in enumerate(rows, 1):
            for j, cell in enumerate(line, 1):
                entry = cell.variable if isinstance(cell, t.Partial) else cell
                in_place = isinstance(entry, t.Entry) and entry.parts()[1:] == _place(i, j)
                owners.add(entry.matrix if isinstance(entry, t.Entry) and in_place else None)
        if len(owners) == 1 and (owner := owners.pop()):
            for size, count in zip(self.shape(owner), _place(len(rows), len(rows[0])), strict=True):
                self.inference.unify(size, count)

    def entry(self, matrix: Term, indices: Sequence[Term]) -> Term:
        self.promote(matrix, matrix=len(indices) == 2)
        shape = self.shape(matrix)
        if len(indices) == 1 and shape.count(ONE) == 1:
            indices = [indices[0], ONE] if shape[1] == ONE else [ONE, indices[0]]
        elif len(indices) != 2 or ONE in shape:
            raise Unreadable(f"its subscript does not pick an entry of {latex(matrix)}")
        for index, size in zip(indices, shape, strict=True):
            self.r.runs_along(self.scalar(index, "an index"), size)
        return t.Entry(matrix, *indices)


def _place(row: int, column: int) -> tuple[Term, Term]:
    return t.number(row), t.number(column)


def _is_zero(term: Term) -> bool:
    return term == ZERO or term == t.Neg(ZERO)
