"""Matrix calculus: a gradient is carried from an expression back to the variable inside it."""

from collections.abc import Iterator
from dataclasses import dataclass

from chalkproof.derive import build as b
from chalkproof.derive.entries import entry, gather, grid_for
from chalkproof.derive.notations import is_softmax
from chalkproof.derive.scope import Scope
from chalkproof.derive.slopes import SLOPES
from chalkproof.derive.symbols import (
    cannot_derive,
    indices_of,
    symbol_of,
    under_one_norm,
)
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.traverse import free_names
from chalkproof.terms.tree import ONE, ZERO, Term


def inner_product(left: Term, right: Term) -> Term:
    if is_scalar(right):
        return b.mul(left, right)
    if shape_of(right)[0] == ONE:
        return b.mul(left, b.transpose(right))
    product = b.mul(b.transpose(left), right)
    if is_scalar(product):
        return product
    parts = b.split(product)
    trace = t.call("trace", b.mul(*parts.matrices))
    return b.mul(b.constant(parts.coefficient), *parts.scalars, trace)


def entrywise_slope(term: Term, scope: Scope) -> tuple[Term, Term] | None:
    """For a function applied to each entry of a matrix: that matrix, and the slopes."""
    match term:
        case t.Call("max" | "min" as function, (t.ZERO, inner) | (inner, t.ZERO)):
            step = t.call("sign", term)
            return inner, step if function == "max" else b.neg(step)
        case t.Call(function, (inner,)) if function in SLOPES:
            grid = grid_for(shape_of(inner), scope, inner)
            slope = gather(SLOPES[function](t.Entry(inner, grid.row, grid.column)), grid, scope)
            return None if slope is None else (inner, slope)
    return None


@dataclass(frozen=True)
class Pullback:
    """`pull(term, seed)` is the gradient by `variable` of a scalar whose gradient by `term` is
    `seed`. The derivative of a named scalar is left as a `Partial`."""

    variable: Term
    scope: Scope

    def pull(self, term: Term, seed: Term) -> Term:
        if seed == ZERO or not self.scope.depends(term, self.variable):
            return ZERO
        match term:
            case t.Ref(name) if name == symbol_of(self.variable).name:
                return self._arrive(term, seed)
            case t.Ref() if self.scope.is_defined(term) and not is_scalar(term):
                return self.pull(self.scope.body(term), seed)
            case t.Reduce() if vector := under_one_norm(term):
                return self.pull(vector, b.mul(seed, t.call("sign", vector)))
            case t.Reduce("sum"):
                sum_ = self.scope.apart(term, free_names(seed) | free_names(self.variable))
                return b.over(sum_, self.pull(sum_.body, seed))
        parts = list(self._inward(term, seed))
        if parts:
            return b.add(*(self.pull(inner, carried) for inner, carried in parts))
        if is_scalar(term):
            return b.mul(seed, t.Partial(term, self.variable))
        raise cannot_derive(term, "no rule differentiates it as a matrix")

    def _arrive(self, symbol: t.Ref, seed: Term) -> Term:
        if isinstance(self.variable, t.Entry):
            seed = entry(seed, self.variable.row, self.variable.column, self.scope)
        return b.mul(*map(b.delta, symbol.args, indices_of(self.variable)), seed)

    def _inward(self, term: Term, seed: Term) -> Iterator[tuple[Term, Term]]:
        """The operands of a matrix operation, each with the gradient by it."""
        match term:
            case t.Add(terms):
                yield from ((inner, seed) for inner in terms)
            case t.Neg(inner):
                yield inner, b.neg(seed)
            case t.Mul(factors):
                yield from self._through_product(term, factors, seed)
            case t.Div(top, bottom) if not is_scalar(top):
                yield top, b.div(seed, bottom)
                yield bottom, b.neg(b.div(inner_product(seed, top), b.power(bottom, 2)))
            case t.Ref(args=(inner,), shape=(_, columns)) if is_softmax(term):
                if columns == ONE:
                    means = b.mul(inner_product(term, seed), b.ones(term.shape))
                else:
                    means = b.mul(b.hadamard(term, seed), b.ones((columns, columns)))
                yield inner, b.hadamard(term, b.sub(seed, means))
            case t.Call("transpose", (inner,)):
                yield inner, b.transpose(seed)
            case t.Call("hadamard", (left, right)):
                yield left, b.hadamard(seed, right)
                yield right, b.hadamard(seed, left)
            case t.Call("trace", (inner,)):
                yield inner, b.mul(seed, t.Identity(shape_of(inner)[0]))
            case t.Call("log", (t.Call("det", (inner,)),)):
                yield inner, b.mul(seed, b.transpose(b.power(inner, -1)))
            case t.Call("det", (inner,)):
                yield inner, b.mul(seed, term, b.transpose(b.power(inner, -1)))
            case t.Pow(t.Call("norm", (inner,)), t.TWO):
                yield inner, b.mul(t.TWO, seed, inner)
            case t.Call("norm", (inner,)):
                yield inner, b.mul(b.div(seed, term), inner)
            case t.Call("diag", (inner,)):
                grid = grid_for(shape_of(inner), self.scope, inner, seed)
                diagonal = gather(entry(seed, grid.row, grid.row, self.scope), grid, self.scope)
                if diagonal is not None:
                    yield inner, diagonal
            case t.Pow(base, b.MINUS_ONE) if not is_scalar(base):
                yield base, b.neg(b.mul(b.transpose(term), seed, b.transpose(term)))
            case t.Pow(base, t.Num(times)) if not is_scalar(base) and times in (2, 3, 4):
                yield t.Mul((base,) * int(times)), seed
            case t.Call() if not is_scalar(term) and (found := entrywise_slope(term, self.scope)):
                yield found[0], b.hadamard(seed, found[1])

    def _through_product(
        self, term: Term, factors: tuple[Term, ...], seed: Term
    ) -> Iterator[tuple[Term, Term]]:
        parts = b.split(term)
        scalars, matrices = parts.scalars, parts.matrices
        if not any(map(is_scalar, factors)) and scalars == (term,):
            scalars, matrices = (), factors
        seed = b.mul(b.constant(parts.coefficient), seed)
        for i, scalar in enumerate(scalars):
            others = b.mul(*scalars[:i], *scalars[i + 1 :])
            yield scalar, b.mul(others, inner_product(seed, b.mul(*matrices)))
        for i, matrix in enumerate(matrices):
            before, after = b.mul(*matrices[:i]), b.mul(*matrices[i + 1 :])
            yield matrix, b.mul(*scalars, b.transpose(before), seed, b.transpose(after))
