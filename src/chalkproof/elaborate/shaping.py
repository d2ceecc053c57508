"""Builds terms whose shapes fit, inferring what the shapes of undeclared names must be."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from chalkproof.elaborate.inference import Inference, Mismatch
from chalkproof.messages import Message, say
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.printer import latex
from chalkproof.syntax.vocabulary import is_capital
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Definition
from chalkproof.terms.shapes import is_scalar, product_shape, shape_of
from chalkproof.terms.traverse import free_names, free_symbols, walk
from chalkproof.terms.tree import ONE, SCALAR, ZERO, Domain, Ref, Shape, Term, is_unnamed

UNLIKE = "cannot compare {what} and {why}"
_NO_SUM = "cannot add {what} and {why}"
_NO_PRODUCT = "cannot multiply {what} and {why}"
ROW, COLUMN = (Ref(rf"\text{{{axis}}}", domain="integer") for axis in ("row", "column"))


def describe(shape: Shape) -> Message:
    """A size that the author has not named is not shown."""
    if shape == SCALAR:
        return say("a scalar")
    if not any(is_unnamed(part) for size in shape for part in walk(size) if isinstance(part, Term)):
        return say("{x} × {y}", x=latex(shape[0]), y=latex(shape[1]))
    if shape[0] == ONE:
        return say("a row vector")
    return say("a vector") if shape[1] == ONE else say("a matrix")


def filled(value: Term, shape: Shape) -> Term:
    return t.Tabulate(ROW, COLUMN, shape, value)


def zero_of(rows: Term, columns: Term) -> Term:
    return ZERO if rows == columns == ONE else filled(ZERO, (rows, columns))


class Shaper:
    def __init__(self, inference: Inference) -> None:
        self.inference = inference
        self.definitions: dict[str, Definition] = {}
        self.bound: dict[str, Ref] = {}
        self.along: dict[str, list[Term]] = {}  # the sizes that each open sum's index runs along
        self.open: set[str] = set()  # scalars only for want of a sign that they are more
        self.firm: set[str] = set()  # names whose shapes are declared
        self.entrywise: set[str] = set()  # names whose entries are defined
        self.guessed_entries: dict[Term, str] = {}
        self.guessed_matrices: dict[str, Shape] = {}
        self.oblong: set[Term] = set()  # nobody writes (XᵀX)⁻¹ of an X that is square
        self.stand_ins: dict[Term, str] = {}  # for losses that are not given, with their names
        self.notations: dict[Term, Ref] = {}  # the calls that terms were written as
        self.held: set[str] = set()  # defined names that no derivative follows
        self.in_hadamard = False  # what is being lowered is a factor of such a product
        self.roots: dict[Term, Ref] = {}  # the positive definite square root of a matrix

    @contextmanager
    def among(self, signs: Sequence[str]) -> Iterator[None]:
        """For the factors of a product."""
        outer, self.in_hadamard = self.in_hadamard, self.in_hadamard or r"\odot" in signs
        try:
            yield
        finally:
            self.in_hadamard = outer

    def narrow(self, term: Term, domain: Domain) -> None:
        for name, ref in free_symbols(term).items():
            if name not in self.bound and name not in self.definitions and is_scalar(ref):
                self.inference.narrow(name, domain)

    def runs_along(self, index: Term, size: Term) -> None:
        self.narrow(index, "integer")
        if isinstance(index, Ref) and index.name in self.along:
            self.along[index.name].append(size)

    def is_capital(self, name: str) -> bool:
        return is_capital(self.inference.keys[name].stem)

    def shape(self, term: Term) -> Shape:
        rows, columns = shape_of(term)
        return self.inference.settled(rows), self.inference.settled(columns)

    def is_settled(self, term: Term) -> bool:
        """Whether its shape rests on no guess but that undeclared letters are scalars."""
        return all(
            ref.name in self.firm or (is_scalar(ref) and ref.name not in self.definitions)
            for ref in walk(term)
            if isinstance(ref, Ref)
        )

    def is_certain(self, *terms: Term) -> bool:
        """With nothing declared, any letter may be a matrix, or a block of one."""
        names = frozenset[str]().union(*map(free_names, terms))
        return all(map(self.is_settled, terms)) and (not names or bool(names & self.firm))

    def mismatch(self, template: str, first: Term, second: Term) -> Mismatch:
        shapes = self.shape(first), self.shape(second)
        slopes = any(isinstance(n, t.Partial) for term in (first, second) for n in walk(term))
        layout = shapes[0] == shapes[1][::-1] and slopes
        message = say(template, what=describe(shapes[0]), why=describe(shapes[1]))
        in_parts = any(isinstance(size, t.Add | t.Mul) for shape in shapes for size in shape)
        for term in (first, second) if in_parts else ():
            self.promote_cells(term)
        return Mismatch(message, self.is_certain(first, second) and not (layout or in_parts))

    def promote_cells(self, term: Term) -> None:
        """What is written out beside a block matrix has blocks too."""
        for node in walk(term):
            if isinstance(node, Ref) and node.name in self.definitions:
                self.promote_cells(self.definitions[node.name].body)
            for line in node.rows if isinstance(node, t.Matrix) else ():
                for cell in line:
                    self.promote(cell)

    def candidates(self, term: Term) -> Iterator[str]:
        """The undeclared names that would make a scalar term a vector or a matrix."""
        match term:
            case Ref(name) if name in self.open:
                yield name
            case t.Entry() if term in self.guessed_entries:
                yield self.guessed_entries[term]
            case Ref(name) if name in self.definitions and not term.args:
                yield from self.candidates(self.definitions[name].body)
            case t.Add(terms):
                for inner in terms:
                    yield from self.candidates(inner)
            case t.Mul(factors) if all(map(is_scalar, factors)):
                for inner in reversed(factors):
                    yield from self.candidates(inner)
            case t.Neg(inner) | t.Div(inner) | t.Reduce("sum", body=inner):
                yield from self.candidates(inner)
            case t.Call(_, (Ref(name),)) if name in self.entrywise:
                yield from self.candidates(term.args[0])
            case t.Partial(body, Ref() as variable) if body in self.stand_ins:
                yield from self.candidates(variable)
            case t.Call("sigmoid" | "tanh" | "max", (*_, inner)) if self.inference.slopes:
                yield from self.candidates(inner)
            case t.Pow(inner, t.Neg(t.Num(1))):
                yield from filter(self.is_capital, self.candidates(inner))

    def promote(self, term: Term, capitals_only: bool = False, matrix: bool = False) -> None:
        """Asks for some name in the scalar `term` to be more than a scalar, if one can be."""
        if is_scalar(term):
            for name in self.candidates(term):
                if self.is_capital(name) or not (capitals_only or matrix):
                    self.inference.want(name, "matrix" if self.is_capital(name) else "vector")

    def fits(self, first: Shape, second: Shape) -> bool:
        return self.same_size(first[0], second[0]) and self.same_size(first[1], second[1])

    def same_size(self, first: Term, second: Term) -> bool:
        for one, other in ((first, second), (second, first)):
            if self.inference.settled(one) == ONE and is_unnamed(self.inference.settled(other)):
                self.demote(self.inference.settled(other))
        return self.inference.unify(first, second)

    def demote(self, size: Term) -> None:
        """A capital letter whose columns must number one is a vector."""
        for name, (rows, columns) in self.guessed_matrices.items():
            if self.inference.settled(columns) == size != self.inference.settled(rows):
                self.inference.want(name, "vector")

    def alike(self, terms: Sequence[Term], misfit: str = UNLIKE) -> list[Term]:
        """The terms in one shape. A 0 takes the shape of the others."""
        model = next((term for term in terms if not is_scalar(term)), None)
        if model is None:
            return list(terms)
        shape = self.shape(model)
        fitted = [filled(ZERO, shape) if _is_zero(term) else term for term in terms]
        for term in fitted:
            self.promote(term, matrix=ONE not in shape)
            if not self.fits(shape, self.shape(term)):
                raise self.mismatch(misfit, *sorted((model, term), key=fitted.index))
        return fitted

    def add(self, terms: Sequence[Term]) -> Term:
        shapes = (self.shape(term) for term in terms if not is_scalar(term))
        if array := next((x for x in shapes if ONE in x or self.in_hadamard), None):  # as in 1 - y
            terms = [filled(term, array) if self.is_spread(term) else term for term in terms]
        return terms[0] if len(terms) == 1 else t.Add(tuple(self.alike(terms, _NO_SUM)))

    def is_spread(self, term: Term) -> bool:
        """Whether it is a scalar that is meant for each entry of what it is added to."""
        is_total = self.in_hadamard and is_scalar(term) and not any(self.candidates(term))
        return bool(t.rational(term)) or is_total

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
                    raise self.mismatch(_NO_PRODUCT, before, grouped[place])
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
            raise Unreadable(say("it divides by a vector or a matrix"))
        return t.Div(top, bottom)

    def transpose(self, term: Term) -> Term:
        self.promote(term)
        return term if is_scalar(term) else t.call("transpose", term)

    def scalar(self, term: Term) -> Term:
        if not is_scalar(term):
            raise Mismatch(
                say("it has {what} where a scalar must stand", what=describe(self.shape(term)))
            )
        return term

    def is_square(self, term: Term) -> bool:
        return self.inference.unify(*self.shape(term))

    def require_square(self, term: Term) -> None:
        if not self.is_square(term):
            message = say(
                "it has {what} where a square matrix must stand", what=describe(self.shape(term))
            )
            raise Mismatch(message, self.is_certain(term))

    def square_call(self, function: str, term: Term) -> Term:
        self.promote(term, matrix=True)
        if is_scalar(term) and any(self.candidates(term)):
            raise Unreadable(
                say("it is not clear which letters in its {n} are matrices", n=function)
            )
        self.require_square(term)
        return term if is_scalar(term) else t.call(function, term)

    def power(self, base: Term, exponent: Term) -> Term:
        if base == t.Const("e") and self.shape(exponent)[1] == ONE != self.shape(exponent)[0]:
            return t.call("exp", exponent)
        self.scalar(exponent)
        value = t.rational(exponent)
        if is_scalar(base):
            if (sign := t.rational(base)) is not None and sign < 0:
                self.narrow(exponent, "integer")
            return t.Pow(base, exponent)
        if ONE in self.shape(base):
            raise Unreadable(say("a power of a vector has no one meaning"))
        if value is not None and value.denominator == 2 and (root := self.roots.get(base)):
            return root if value.numerator == 1 else t.Pow(root, t.number(value.numerator))
        if value is not None and value.denominator == 2 and isinstance(base, Ref) and not base.args:
            if (
                base.name not in self.definitions
                and self.is_square(base)
                and not self.inference.frozen
            ):
                self.inference.note(self.inference.rooted, base.name)
        if value is not None and value.denominator != 1:
            raise Unreadable(say("it has a fractional power of a matrix"))
        self.require_square(base)
        if isinstance(base, t.Mul) and value == -1:
            self.oblong |= {x for x in base.factors if t.call("transpose", x) in base.factors}
        self.narrow(exponent, "integer")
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
            raise Unreadable(
                say("a subscript does not pick an entry of {what}", what=describe(shape))
            )
        for index, size in zip(indices, shape, strict=True):
            self.runs_along(self.scalar(index), size)
        return t.Entry(matrix, *indices)


def _place(row: int, column: int) -> tuple[Term, Term]:
    return t.number(row), t.number(column)


def _is_zero(term: Term) -> bool:
    return term == ZERO or term == t.Neg(ZERO)
