"""From index form back to terms: what the judge proves and the docstring shows."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Literal, TypeAlias, cast

from chalkproof.export import tensors as x
from chalkproof.export.gradient import Gradient
from chalkproof.export.plan import Plan
from chalkproof.export.tensors import Axis, Expr, Input, Item, Op, Table
from chalkproof.export.zeros import LOG_OF_BASE, LOGGED
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import fresh
from chalkproof.terms.tree import ONE, Condition, Ref, Term, call

Letters: TypeAlias = Mapping[Axis, Term]


def _exp(u: Term) -> Term:
    return call("exp", u)


def _log(u: Term) -> Term:
    return call("log", u)


# What each operation that the term language lacks stands for.
MEANINGS: dict[str, Callable[..., Term]] = {
    LOGGED: lambda u: u,
    LOG_OF_BASE: _log,
    "pi": lambda: t.Const("pi"),
    "softplus": lambda u: _log(t.Add((ONE, _exp(u)))),
    "logaddexp": lambda *us: _log(t.Add(tuple(map(_exp, us)))),
    "log1p": lambda u: _log(t.Add((ONE, u))),
    "log1p_exp": lambda a, u: _log(t.Add((ONE, t.Mul((a, _exp(u)))))),
    "expm1": lambda u: t.minus(_exp(u), ONE),
    "power_slope": lambda u, n: t.Mul((n, t.Pow(u, t.minus(n, ONE)))),
    "logabs": lambda u: _log(call("abs", u)),
    "logcosh": lambda u: _log(call("cosh", u)),
    "log1mexp": lambda u: _log(t.minus(ONE, _exp(u))),
    "logfactorial": lambda u: _log(call("factorial", u)),
    "loggamma": lambda u: _log(call("abs", call("gamma", u))),
    "logbinomial": lambda n, k: _log(call("abs", call("binomial", n, k))),
}


class Writer:
    """Writes everything out, down to the inputs. No index gets a name that is `taken`."""

    def __init__(self, taken: Iterable[str]) -> None:
        self.taken = frozenset(taken)

    def value(self, plan: Plan) -> tuple[Term, Term, list[Condition]]:
        """A general entry of the target, its formula, and the range of each index."""
        letters = self.bind(plan.axes, {})
        entry = plan.target_at(list(letters.values()))
        return entry, self.term(plan.value, letters), self.ranges(letters)

    def gradient(self, gradient: Gradient) -> tuple[Term, Term, list[Condition]]:
        """A general entry of the variable, the derivative by it, and the range of each index."""
        letters = self.bind(gradient.axes, {})
        entry = input_at(gradient.variable, list(letters.values()))
        return entry, self.term(gradient.body, letters), self.ranges(letters)

    def ranges(self, letters: Letters) -> list[Condition]:
        found: list[Condition] = []
        for axis, letter in letters.items():
            low, high = self._ends(axis)
            found += [t.Compare("<=", low, letter), t.Compare("<=", letter, high)]
        return found

    def summed(self, term: Term, letters: Letters) -> Term:
        for axis, letter in letters.items():
            term = t.Reduce("sum", cast(Ref, letter), *self._ends(axis), term)
        return term

    def term(self, expr: Expr, letters: Letters) -> Term:
        match expr:
            case Axis():
                return letters[expr]
            case x.Number(value) if value.denominator == 1:
                return t.number(value)
            case x.Number():
                return self._product(expr, letters)
            case Item(source, indices):
                place = [self.term(index, letters) for index in indices]
                if isinstance(source, Table):
                    return self.table(source, place, letters)
                return input_at(source, place)
            case Op("add", terms):
                return t.Add(tuple(self.term(term, letters) for term in terms))
            case Op("mul") | Op("pow", (_, x.Number())):
                return self._product(expr, letters)
            case Op("pow", (base, exponent)):
                return t.Pow(self.term(base, letters), self.term(exponent, letters))
            case Op("where", (condition, then, otherwise)):
                first = self.term(then, letters), self._condition(condition, letters)
                if otherwise == x.op("nan"):
                    return t.Cases((first,))
                return t.Cases((first, (self.term(otherwise, letters), None)))
        assert isinstance(expr, Op)
        args = [self.term(arg, letters) for arg in expr.args]
        return MEANINGS[expr.name](*args) if expr.name in MEANINGS else call(expr.name, *args)

    def _product(self, expr: Expr, letters: Letters) -> Term:
        coefficient, rest = x.split_coefficient(expr)
        above, below = (
            [t.number(abs(part))] if abs(part) != 1 else []
            for part in coefficient.as_integer_ratio()
        )
        for base, exponent in map(x.split_power, x.factors_of(rest) if rest != x.UNIT else ()):
            factor = self.term(base, letters)
            if abs(exponent) == Fraction(1, 2):
                factor = call("sqrt", factor)
            elif abs(exponent) != 1:
                factor = t.Pow(factor, self.term(x.number(abs(exponent)), letters))
            (above if exponent > 0 else below).append(factor)
        whole = t.Div(_times(above), _times(below)) if below else _times(above)
        return t.Neg(whole) if coefficient < 0 else whole

    def _condition(self, expr: Expr, letters: Letters) -> Condition:
        assert isinstance(expr, Op)
        if expr.name in ("and", "or"):
            parts = tuple(self._condition(arg, letters) for arg in expr.args)
            return t.AllOf(parts) if expr.name == "and" else t.AnyOf(parts)
        left, right = (self.term(arg, letters) for arg in expr.args)
        return t.Compare(cast(t.Relation, expr.name), left, right)

    def table(self, table: Table, place: Sequence[Term], outside: Letters) -> Term:
        along = table.along
        # Letters bound further out stay taken, under axes that this table cannot mention.
        letters = {x.like(axis): letter for axis, letter in outside.items()}
        at_place = letters | dict(zip(table.outer, place, strict=True))
        letters = self.bind(along, letters | dict(zip(table.batch, place, strict=False)))
        match table.kind:
            case "entries":
                return self.term(table.body, at_place)
            case "sum" | "prod" | "max" | "min" as operator:
                return self._reduce(operator, along[0], table.body, letters)
            case "peak":
                return self._reduce("max", along[0], table.body, letters)
            case "cofactors":
                whole = self._reduce("prod", along[0], table.body, letters)
                other: Condition = t.Compare("!=", whole.index, place[-1])
                return replace(whole, where=t.AllOf((whole.where, other)) if whole.where else other)
            case "logsumexp" | "log_softmax":
                # A log-softmax is read only where the conditions hold.
                conditions, logit = x.unmasked(table.body, x.NEUTRAL["max"])
                terms = x.masked(conditions, x.op("exp", logit), x.NOUGHT)
                scale = _log(self._reduce("sum", along[0], terms, letters))
                if table.kind == "logsumexp":
                    return scale
                return t.minus(self.term(logit, at_place), scale)
        matrix = self._matrix(along, table.body, letters)
        if table.kind == "inverse":
            return t.Entry(t.Pow(matrix, t.number(-1)), *place[-2:])
        det = call("det", matrix)
        return {"det": det, "logdet": _log(det), "logabsdet": MEANINGS["logabs"](det)}[table.kind]

    def _reduce(
        self, operator: Literal["sum", "prod", "max", "min"], axis: Axis, body: Expr, at: Letters
    ) -> t.Reduce:
        masks, body = x.unmasked(body, x.NEUTRAL[operator])
        conditions = [self._condition(mask, at) for mask in masks]
        where = t.AllOf(tuple(conditions)) if conditions[1:] else next(iter(conditions), None)
        return t.Reduce(
            operator, cast(Ref, at[axis]), *self._ends(axis), self.term(body, at), where
        )

    def _matrix(self, along: Sequence[Axis], body: Expr, letters: Letters) -> Term:
        row, column = (cast(Ref, letters[axis]) for axis in along)
        size = self._ends(along[0])[1]
        match entry := self.term(body, letters):
            case t.Entry(Ref() as whole, i, j) if (i, j) == (row, column):
                return whole
        return t.Tabulate(row, column, (size, size), entry)

    def _ends(self, axis: Axis) -> tuple[Term, Term]:
        return t.number(axis.span.low), self.term(axis.span.high.expr, {})

    def bind(self, axes: Sequence[Axis], outside: Letters) -> dict[Axis, Term]:
        letters = dict(outside)
        for axis in axes:
            taken = self.taken | _names(letters)
            name = next((name for name in (axis.letter, *"ijklmpqrs") if name not in taken), "i")
            letters[axis] = fresh(Ref(name, domain="integer"), taken)
        return letters


def _names(letters: Letters) -> frozenset[str]:
    return frozenset(letter.name for letter in letters.values() if isinstance(letter, Ref))


def _times(factors: Sequence[Term]) -> Term:
    return t.Mul(tuple(factors)) if factors[1:] else factors[0] if factors else ONE


def family(word: str, place: Sequence[Term]) -> Ref:
    """A scalar that has a word for its name, and these indices."""
    marks = f"_{{{','.join('#' * len(place))}}}" if place else ""
    return Ref(r"\mathrm{" + word.replace("_", r"\_") + "}" + marks, tuple(place))


def input_at(source: Input, place: Sequence[Term]) -> Term:
    return entry_of(source.symbol, range(source.family_rank), place)


def entry_of(symbol: Ref, index_positions: Iterable[int], place: Sequence[Term]) -> Term:
    """The symbol at a place: its arguments at those positions, then its row and its column."""
    indices, args = iter(place), list(symbol.args)
    for position in index_positions:
        args[position] = next(indices)
    whole = replace(symbol, args=tuple(args))
    if symbol.shape == t.SCALAR:
        return whole
    return t.Entry(whole, *(ONE if size == ONE else next(indices) for size in symbol.shape))
