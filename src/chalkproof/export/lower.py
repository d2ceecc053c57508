"""From the author's terms to index form, keeping the author's names as labels."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from chalkproof.errors import ChalkproofError
from chalkproof.export import tensors as x
from chalkproof.export.tensors import Axis, Bound, Expr, Input, Item, Label, Span
from chalkproof.export.used import terms_used
from chalkproof.syntax.printer import latex
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Definition
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.traverse import walk
from chalkproof.terms.tree import Condition, Ref, Term

MAX_MATRIX_POWER = 16
MAX_ENTRIES_LOWERED = 20_000
LONGEST_QUOTE = 120

# A row and a column; None along a side of size 1.
Place: TypeAlias = tuple[Expr | None, Expr | None]
NOWHERE: Place = (None, None)


@dataclass(frozen=True)
class Argument:
    """What a parameter stands for, with the scope that it was written in."""

    term: Term
    scope: "Scope"


Scope: TypeAlias = Mapping[str, Expr | Argument]


def unsupported(term: Term, why: str) -> ChalkproofError:
    return ChalkproofError(f"cannot export {brief(term)}: {why}")


def brief(*terms: Term) -> str:
    """As LaTeX, cut to a length that suits a message."""
    text = ", ".join(map(latex, terms))
    return text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + " ..."


class Lowering:
    def __init__(self, target: Term, definitions: Mapping[str, Definition]) -> None:
        self.definitions = definitions
        self.inputs: dict[str, Input] = {}
        self.work = 0
        self.families = {
            ref.name
            for term in terms_used(target, definitions)
            for ref in walk(term)
            if isinstance(ref, Ref) and any(t.rational(arg) is None for arg in ref.args)
        }

    def input_of(self, ref: Ref) -> Input:
        if ref.args and ref.name not in self.families:
            return Input(ref, member=True)
        return self.inputs.setdefault(ref.name, Input(ref))

    def scalar(self, term: Term, scope: Scope) -> Expr:
        return self.entry(term, NOWHERE, scope)

    def entry(self, term: Term, at: Place, scope: Scope) -> Expr:
        """One entry of the term. A scalar is the same at every place."""
        self.work += 1
        if self.work > MAX_ENTRIES_LOWERED:
            raise ChalkproofError(
                f"cannot export: written out, the model has over {MAX_ENTRIES_LOWERED:,} parts"
            )
        rows, columns = shape_of(term)
        at = (None if rows == t.ONE else at[0], None if columns == t.ONE else at[1])
        row, column = at[0] or x.UNIT, at[1] or x.UNIT

        def part(inner: Term) -> Expr:
            return self.entry(inner, at, scope)

        match term:
            case t.Num(value):
                return x.number(value)
            case t.Const("e"):
                return x.op("exp", x.UNIT)
            case t.Const("pi"):
                return x.op("pi")
            case Ref():
                return self._name(term, at, scope)
            case t.Add(terms):
                return x.add(*map(part, terms))
            case t.Neg(inner):
                return x.neg(part(inner))
            case t.Mul(factors):
                return self._product(factors, at, scope)
            case t.Div(top, bottom):
                return x.div(part(top), part(bottom))
            case t.Pow(t.Const("e"), exponent):
                return x.op("exp", part(exponent))
            case t.Pow(base, exponent) if is_scalar(base):
                return x.power(part(base), part(exponent))
            case t.Pow():
                return self._matrix_power(term, at, scope)
            case t.Call():
                return self._call(term, at, scope)
            case t.Entry(matrix, i, j):
                return self._lookup(matrix, (self.scalar(i, scope), self.scalar(j, scope)), scope)
            case t.Matrix(cells):
                return _chosen(row, [_chosen(column, list(map(part, line))) for line in cells])
            case t.Identity():
                return x.op("delta", row, column)
            case t.Tabulate(i, j, _, body):
                return self.scalar(body, {**scope, i.name: row, j.name: column})
            case t.Reduce():
                return self._reduce(term, at, scope)
            case t.Cases(branches):
                result: Expr = x.op("nan")
                for branch, condition in reversed(branches):
                    holds = condition and self._condition(condition, term, scope)
                    result = x.where(holds, part(branch), result) if holds else part(branch)
                return result
            case t.At(body, variable, value_):
                return self.entry(body, at, {**scope, variable.name: Argument(value_, scope)})
        raise unsupported(term, "write out integrals, limits and derivatives in closed form first")

    def span(self, size: Term) -> Span:
        return Span(1, self._bound(size, {}, upper=True))

    def axes_of(self, term: Term) -> tuple[Axis | None, Axis | None]:
        rows, columns = (None if n == t.ONE else x.new_axis(self.span(n)) for n in shape_of(term))
        return rows, columns

    def _name(self, ref: Ref, at: Place, scope: Scope) -> Expr:
        if not ref.args and ref.name in scope:
            bound = scope[ref.name]
            return bound if isinstance(bound, Expr) else self.entry(bound.term, at, bound.scope)
        place = [index for index in at if index]
        if ref.name in self.definitions:
            return self._defined(ref, at, scope)
        if "(#" in ref.name.replace("{(#", "") and not all(map(_is_index, ref.args)):
            raise unsupported(ref, "this function has no definition")
        source = self.input_of(ref)
        indices = [self.scalar(arg, scope) for arg in ref.args[: source.family_rank]]
        return Item(source, (*indices, *place))

    def _defined(self, ref: Ref, at: Place, scope: Scope) -> Expr:
        definition = self.definitions[ref.name]
        inner = dict(scope)
        indices: dict[int, Expr] = {}
        plain = not any(isinstance(bound, Argument) for bound in scope.values())
        for position, (parameter, arg) in enumerate(
            zip(definition.head.args, ref.args, strict=True)
        ):
            assert isinstance(parameter, Ref)
            if arg == parameter and parameter.name not in scope:
                continue
            if _is_index(arg):
                inner[parameter.name] = indices[position] = self.scalar(arg, scope)
            else:
                inner[parameter.name], plain = Argument(arg, scope), False
        body = self.entry(definition.body, at, inner)
        named = [*indices.values(), *(index for index in at if index)]
        axes = list(dict.fromkeys(index for index in named if isinstance(index, Axis)))
        if isinstance(body, x.Number | Axis):
            return body
        if plain and axes == named and set(body.axes) <= set(axes):
            return x.table("entries", axes, body, Label(definition.head, tuple(indices)))
        return body

    def _lookup(self, matrix: Term, at: Place, scope: Scope) -> Expr:
        """An entry at a computed place is read from the whole matrix, which is computed once."""
        axes = self.axes_of(matrix)
        moved = {axis: index for axis, index in zip(axes, at, strict=True) if axis and index}
        if all(isinstance(index, Axis) and index.span == a.span for a, index in moved.items()):
            return self.entry(matrix, at, scope)
        whole = self.entry(matrix, axes, scope)
        if not isinstance(whole, Item):
            whole = x.table("entries", list(moved), whole)
        return x.rename(whole, moved)

    def _product(self, factors: Sequence[Term], at: Place, scope: Scope) -> Expr:
        if len(factors) == 1:
            return self.entry(factors[0], at, scope)
        # Towards the side where the result is thin, so that a chain stays matrix times vector.
        cut = len(factors) - 1
        if at[1] is None and _is_chain(factors):
            cut = 1
        left, right = t.Mul(tuple(factors[:cut])), t.Mul(tuple(factors[cut:]))
        if is_scalar(left) or is_scalar(right):
            return x.mul(self.entry(left, at, scope), self.entry(right, at, scope))
        axis = self.axes_of(left)[1]
        body = x.mul(
            self.entry(left, (at[0], axis), scope), self.entry(right, (axis, at[1]), scope)
        )
        return x.total([axis] if axis else [], body)

    def _square(self, kind: str, matrix: Term, at: Place, scope: Scope) -> Expr:
        i, j = self.axes_of(matrix)
        assert i and j
        entry, diagonal = self.entry(matrix, (i, j), scope), x.op("delta", i, j)
        whole: Expr = x.table(kind, (i, j), entry)
        if diagonal in x.factors_of(x.reveal(entry)):
            own = x.rename(x.div(x.reveal(entry), diagonal), {j: i})
            whole = x.table("prod", (i,), own) if kind == "det" else x.div(diagonal, own)
        return x.rename(whole, {i: at[0] or i, j: at[1] or j})

    def _matrix_power(self, term: t.Pow, at: Place, scope: Scope) -> Expr:
        times = t.rational(term.exponent)
        if times is None or times.denominator != 1 or abs(times) > MAX_MATRIX_POWER:
            raise unsupported(term, f"a matrix needs a whole exponent up to {MAX_MATRIX_POWER}")
        if times == -1:
            return self._square("inverse", term.base, at, scope)
        factor = term.base if times > 0 else t.Pow(term.base, t.number(-1))
        factors = [factor] * abs(int(times)) or [t.Identity(shape_of(term)[0])]
        return self._product(factors, at, scope)

    def _call(self, term: t.Call, at: Place, scope: Scope) -> Expr:
        first = term.args[0]
        match term.function:
            case "transpose":
                return self.entry(first, (at[1], at[0]), scope)
            case "trace" | "det" | "diag" if is_scalar(first):
                return self.scalar(first, scope)
            case "trace":
                i = x.new_axis(self.span(shape_of(first)[0]))
                return x.total([i], self.entry(first, (i, i), scope))
            case "det":
                return self._square("det", first, NOWHERE, scope)
            case "diag":
                diagonal = x.op("delta", at[0] or x.UNIT, at[1] or x.UNIT)
                return x.mul(diagonal, self.entry(first, at, scope))
            case "norm":
                axes = self.axes_of(first)
                square = x.power(self.entry(first, axes, scope), x.number(2))
                return _sqrt(x.total(filter(None, axes), square))
        args = [self.entry(arg, at, scope) for arg in term.args]
        if term.function in ("max", "min"):
            while len(args) > 2:
                args[:2] = [x.op(term.function, *args[:2])]
        if term.function in _IN_OTHER_WORDS:
            return _IN_OTHER_WORDS[term.function](*args)
        return x.op(term.function, *args)

    def _reduce(self, term: t.Reduce, at: Place, scope: Scope) -> Expr:
        low = self._bound(term.low, scope, upper=False)
        if low.size:
            raise unsupported(term, "its range must start at a number or at another index")
        span = Span(low.offset, self._bound(term.high, scope, upper=True))
        axis = x.new_axis(span, term.index.name)
        inner = {**scope, term.index.name: axis}
        body = self.entry(term.body, at, inner)
        first, last = self.scalar(term.low, scope), self.scalar(term.high, scope)
        limits = [x.op("<=", first, axis)] if first.axes else []
        limits += [x.op("<=", axis, last)] if last.axes else []
        chosen = [self._condition(term.where, term, inner)] if term.where else []
        for condition in (*limits, *chosen):
            body = x.where(condition, body, x.NEUTRAL[term.operator])
        if term.operator == "sum":
            return x.total([axis], body)
        return x.table(term.operator, (axis,), body)

    def _bound(self, term: Term, scope: Scope, upper: bool) -> Bound:
        """The furthest that this end of a range reaches."""
        if t.INFINITY not in walk(term):
            base, offset = x.split_offset(x.reveal(self.scalar(term, scope)))
            match base:
                case x.Number(0):
                    return Bound(None, offset)
                case Item(Input() as size, ()):
                    return Bound(size, offset)
                case Axis(_, span):
                    return (span.high if upper else Bound(None, span.low)).shifted(offset)
        raise unsupported(term, "a range must end at a size or an index, plus or minus a number")

    def _condition(self, condition: Condition, owner: Term, scope: Scope) -> Expr:
        match condition:
            case t.Compare(relation, left, right) if is_scalar(left):
                return x.op(relation, self.scalar(left, scope), self.scalar(right, scope))
            case t.OneOf(term, values):
                options = tuple(t.Compare("=", term, value) for value in values)
                return self._condition(t.AnyOf(options), owner, scope)
            case t.AllOf(parts) | t.AnyOf(parts):
                result, *rest = (self._condition(part, owner, scope) for part in parts)
                for other in rest:
                    result = x.op("and" if isinstance(condition, t.AllOf) else "or", result, other)
                return result
        raise unsupported(owner, "its conditions must compare scalars")


def _is_index(term: Term) -> bool:
    match term:
        case Ref(domain=domain):
            return domain != "real"
        case t.Add(parts) | t.Mul(parts):
            return all(map(_is_index, parts))
        case t.Neg(inner) | t.Entry(inner):
            return _is_index(inner)
    return isinstance(term, t.Num) and term.value.denominator == 1


def _is_chain(factors: Sequence[Term]) -> bool:
    """Whether the product means the same however it is grouped."""
    shapes = [shape_of(factor) for factor in factors if not is_scalar(factor)]
    return all(a[1] == b[0] != t.ONE for a, b in zip(shapes, shapes[1:], strict=False))


def _chosen(index: Expr, options: Sequence[Expr]) -> Expr:
    if len(options) == 1:
        return options[0]
    return x.add(*(x.mul(x.op("delta", index, x.number(k)), o) for k, o in enumerate(options, 1)))


def _sqrt(expr: Expr) -> Expr:
    return x.power(expr, x.number(Fraction(1, 2)))


def _reciprocal_of(function: str) -> Callable[[Expr], Expr]:
    return lambda u: x.div(x.UNIT, x.op(function, u))


_IN_OTHER_WORDS: dict[str, Callable[..., Expr]] = {
    "sqrt": _sqrt,
    "hadamard": x.mul,
    "cot": lambda u: x.div(x.op("cos", u), x.op("sin", u)),
    "sec": _reciprocal_of("cos"),
    "csc": _reciprocal_of("sin"),
    "coth": _reciprocal_of("tanh"),
}
