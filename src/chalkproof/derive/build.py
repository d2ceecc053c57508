"""Constructors that write a term as a person would: no factor of 1, no double minus, and so on."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar, product_shape, shape_of
from chalkproof.terms.traverse import map_part
from chalkproof.terms.tree import ONE, SCALAR, ZERO, Term

E = t.Const("e")
MINUS_ONE = t.Neg(ONE)
_ONES = r"\mathbf{1}"


@dataclass(frozen=True)
class Product:
    """A number, times scalars that commute, times matrices in order."""

    coefficient: Fraction
    scalars: tuple[Term, ...]
    matrices: tuple[Term, ...]


def split(term: Term) -> Product:
    """The factors of a term. A run of matrices whose product is 1 × 1 is one of the scalars."""
    if (value := t.rational(term)) is not None:
        return Product(value, (), ())
    if isinstance(term, t.Neg):
        inner = split(term.term)
        return replace(inner, coefficient=-inner.coefficient)
    if not isinstance(term, t.Mul):
        return Product(Fraction(1), *(((term,), ()) if is_scalar(term) else ((), (term,))))
    coefficient, shape = Fraction(1), SCALAR
    scalars: list[Term] = []
    run: list[Term] = []
    for part in map(split, term.factors):
        coefficient *= part.coefficient
        scalars += part.scalars
        for matrix in part.matrices:
            run.append(matrix)
            shape = product_shape(shape, shape_of(matrix))
            if shape == SCALAR:
                scalars.append(t.Mul(tuple(_without_identities(run))))
                run = []
    return Product(coefficient, tuple(scalars), tuple(_without_identities(run)))


def is_matrix_product(term: Term) -> bool:
    """Whether this is one run of matrices whose product is 1 × 1, such as wᵀx."""
    return isinstance(term, t.Mul) and split(term).scalars == (term,)


def _without_identities(run: list[Term]) -> list[Term]:
    return [matrix for matrix in run if not isinstance(matrix, t.Identity)] or run[:1]


def trails(factor: Term) -> bool:
    """Whether a factor is written last, as a sum or a logarithm is."""
    if isinstance(factor, t.Add):
        inside = (f for part in factor.terms for f in split(part).scalars)
        return any(isinstance(f, t.Reduce | t.Div | t.Partial) for f in inside)
    return isinstance(factor, t.Reduce | t.Partial | t.Mul | t.Cases) or (
        isinstance(factor, t.Call) and factor.function in ("log", "norm", "trace")
    )


def constant(value: Fraction | int) -> Term:
    size = abs(Fraction(value))
    top, bottom = t.number(size.numerator), t.number(size.denominator)
    if size.denominator > 16 and 10**12 % size.denominator == 0:
        top, bottom = t.Num(size), ONE  # the author wrote a decimal
    whole = top if bottom == ONE else t.Div(top, bottom)
    return t.Neg(whole) if value < 0 else whole


def mul(*factors: Term) -> Term:
    product = split(t.Mul(factors))
    if not product.coefficient:
        return ZERO
    size = abs(product.coefficient)
    written = [] if size == 1 else [constant(size)]
    written += sorted(product.scalars, key=trails)
    groups = [factor for factor in written if isinstance(factor, t.Mul)]
    if len(groups) == 1 and groups[0] is written[-1] and not product.matrices:
        written[-1:] = groups[0].factors
    written += product.matrices
    whole = t.Mul(tuple(written)) if len(written) > 1 else written[0] if written else ONE
    return neg(whole) if product.coefficient < 0 else whole


def neg(term: Term) -> Term:
    if isinstance(term, t.Neg):
        return term.term
    return term if term == ZERO else t.Neg(term)


def summands(term: Term) -> Iterator[Term]:
    """The terms of a sum, with their signs, through any brackets."""
    match term:
        case t.Add(terms):
            for inner in terms:
                yield from summands(inner)
        case t.Neg(inner):
            yield from map(neg, summands(inner))
        case _:
            yield term


def add(*terms: Term) -> Term:
    flat = [
        inner
        for term in terms
        for inner in (term.terms if isinstance(term, t.Add) else (term,))
        if inner != ZERO
    ]
    numbers = [value for value in map(t.rational, flat) if value is not None]
    if len(numbers) > 1:
        return add(*(term for term in flat if t.rational(term) is None), constant(sum(numbers)))
    return t.Add(tuple(flat)) if len(flat) > 1 else flat[0] if flat else ZERO


def sub(left: Term, right: Term) -> Term:
    return add(left, neg(right))


def div(top: Term, bottom: Term) -> Term:
    if isinstance(top, t.Neg):
        return neg(div(top.term, bottom))
    if isinstance(bottom, t.Neg):
        return neg(div(top, bottom.term))
    if top == ZERO or bottom == ONE:
        return top
    return t.Div(top, bottom) if is_scalar(top) else mul(t.Div(ONE, bottom), top)


def power(base: Term, exponent: Term | int) -> Term:
    exponent = t.number(exponent) if isinstance(exponent, int) else exponent
    if exponent == ZERO:
        return ONE if is_scalar(base) else t.Identity(shape_of(base)[0])
    return base if ONE in (exponent, base) else t.Pow(base, exponent)


def log(term: Term) -> Term:
    return ZERO if term == ONE else ONE if term == E else t.call("log", term)


def transpose(term: Term) -> Term:
    if is_scalar(term):
        return term
    match term:
        case t.Call("transpose", (inner,)):
            return inner
        case t.Identity() | t.Call("diag"):
            return term
        case t.Neg() | t.Mul():
            product = split(term)
            turned = map(transpose, reversed(product.matrices))
            return mul(constant(product.coefficient), *product.scalars, *turned)
    return t.call("transpose", term)


def hadamard(*operands: Term) -> Term:
    """The entrywise product, with scalars taken outside."""
    scalars: list[Term] = []
    matrices: list[Term] = []
    pending = list(operands)
    while pending:
        product = split(pending.pop(0))
        scalars += [constant(product.coefficient), *product.scalars]
        match product.matrices:
            case (t.Call("hadamard", pair),):
                pending[:0] = pair
            case (_, *_):
                matrices.append(mul(*product.matrices))
    whole, *others = [matrix for matrix in matrices if not is_ones(matrix)] or matrices[:1] or [ONE]
    for matrix in others:
        whole = t.call("hadamard", whole, matrix)
    return mul(*scalars, whole)


def ones(shape: t.Shape) -> Term:
    rows, columns = (ONE if size == ONE else t.Ref(_ONES, (), (size, ONE)) for size in shape)
    return mul(rows, transpose(columns))


def is_ones(term: Term) -> bool:
    return term == ones(shape_of(term))


def delta(left: Term, right: Term) -> Term:
    if left == right:
        return ONE
    if t.rational(left) is not None and t.rational(right) is not None:
        return ZERO
    return t.call("delta", left, right)


def over(sum_: t.Reduce, body: Term) -> Term:
    """The sum of `body` over the range of `sum_`."""
    if isinstance(body, t.Neg):
        return neg(over(sum_, body.term))
    return body if body == ZERO else replace(sum_, operator="sum", body=body)


def rebuild(term: Term) -> Term:
    """The same term, with its outermost node made by the constructors here."""
    match term:
        case t.Add(terms):
            return add(*terms)
        case t.Neg(inner):
            return neg(inner)
        case t.Mul(factors):
            return mul(*factors)
        case t.Div(top, bottom):
            return div(top, bottom)
        case t.Pow(base, exponent):
            return power(base, exponent)
        case t.Reduce("sum", body=body):
            return over(term, body)
        case t.Call("transpose", (inner,)):
            return transpose(inner)
        case t.Call("hadamard", args):
            return hadamard(*args)
        case t.Call("delta", (left, right)):
            return delta(left, right)
        case t.Call("trace" | "diag", (inner,)) if is_scalar(inner):
            return inner
    return term


def without_powers_of_roots(term: Term) -> Term:
    """(√u)² as u, and (√u)³ as u to the power 3/2. Only for print: factors would not cancel."""

    def opened(part: Term) -> Term | None:
        match part:
            case t.Pow(t.Call("sqrt", (inner,)), t.Num(times)) if is_scalar(inner):
                return power(without_powers_of_roots(inner), constant(times / 2))
        return None

    return everywhere(term, opened)


def operands(term: Term) -> Iterable[Term]:
    """The terms directly inside that are values: no bound, size or condition."""
    match term:
        case t.Ref(args=inner) | t.Add(inner) | t.Mul(inner) | t.Call(args=inner):
            return inner
        case t.Reduce(body=body) | t.Tabulate(body=body) | t.Partial(body):
            return (body,)
        case t.Cases(branches):
            return [value for value, _ in branches]
        case t.Matrix(rows):
            return [value for row in rows for value in row]
    return [part for part in term.parts() if isinstance(part, Term)]


def everywhere(term: Term, change: Callable[[Term], Term | None]) -> Term:
    """Replaces each outermost subterm that `change` changes. Leaves the inside of a `Partial`."""
    changed = change(term)
    if changed is not None and changed != term:
        return changed
    if isinstance(term, t.Partial | t.Ref | t.Num | t.Const):
        return term

    def visit(child: t.Node) -> t.Node:
        return everywhere(child, change) if isinstance(child, Term) else child

    parts = tuple(map_part(part, visit) for part in term.parts())
    return term if parts == term.parts() else rebuild(type(term)(*parts))
