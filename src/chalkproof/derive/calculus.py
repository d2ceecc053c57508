"""The rules of differentiation. Each moves a `Partial` inwards; a named quantity stops it."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

from chalkproof.derive import build as b
from chalkproof.derive.entries import entry, gather, grid_for, in_entries, meaning_of, named_square
from chalkproof.derive.factors import Factors, factors_of
from chalkproof.derive.logarithms import is_mixture, take_logarithms
from chalkproof.derive.mixtures import by_shares
from chalkproof.derive.notations import is_density
from chalkproof.derive.pullback import Pullback, entrywise_slope
from chalkproof.derive.rewriting import Chain, Rules
from chalkproof.derive.scope import Scope
from chalkproof.derive.simplify import simplified, symmetry
from chalkproof.derive.slopes import SLOPES
from chalkproof.derive.symbols import (
    indices_of,
    is_applied_to_a_number,
    is_index,
    is_whole_range,
    symbol_of,
    under_one_norm,
)
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.traverse import free_names, walk
from chalkproof.terms.tree import ONE, ZERO, Partial, Term

CALCULUS = Rules("differentiate")

Differentiate: TypeAlias = Callable[[Term, Term, Scope], Term | None]


def rule(
    name: str, *, minor: bool = False, family: str = ""
) -> Callable[[Differentiate], Differentiate]:
    """Registers a rule that is given the body and the variable of a `Partial`."""

    def register(differentiate: Differentiate) -> Differentiate:
        @CALCULUS(name, minor=minor, family=family)
        def rewrite(term: Term, scope: Scope) -> Term | None:
            if not isinstance(term, Partial) or term.body == scope.loss:
                return None
            if _is_a_variance(term, scope):
                return None  # it has a chain of its own
            return differentiate(term.body, term.variable, scope)

        return differentiate

    return register


def _is_a_variance(slope: Partial, scope: Scope) -> bool:
    square, x = named_square(slope.body, scope), slope.variable
    is_by_root = symbol_of(x).name in free_names(slope.body)
    return bool(square and not is_by_root and scope.depends(square, x))


def _times(value: Term, scalar: Term, x: Term) -> Term:
    """`value` times the derivative of `scalar`; a vector and a gradient make an outer product."""
    slope = Partial(scalar, x)
    return b.mul(value, slope if is_scalar(value) else b.transpose(slope))


@rule("derivative of a constant", minor=True)
def of_constant(body: Term, x: Term, scope: Scope) -> Term | None:
    return None if scope.depends(body, x) else ZERO


@rule("derivative of the variable", minor=True)
def of_variable(body: Term, x: Term, scope: Scope) -> Term | None:
    match body:
        case t.Ref(name) | t.Entry(t.Ref(name)) if name == symbol_of(x).name:
            if type(body) is type(x):
                unit = ONE if is_scalar(x) else t.Identity(shape_of(x)[0])
                return b.mul(*map(b.delta, indices_of(body), indices_of(x)), unit)
    return None


@CALCULUS("only one term varies", minor=True)
def one_component(term: Term, scope: Scope) -> Term | None:
    """In a sum of weighted derivatives."""
    match term:
        case t.Reduce("sum", body=t.Mul((*weights, Partial(body, x)))) if body != scope.loss:
            if not scope.is_defined(t.whole_of(body)) and (
                index := _only_index(term, body, x, scope)
            ):
                return scope.put(b.mul(*weights, Partial(body, x)), {term.index.name: index})
    return None


def _only_index(sum_: t.Reduce, body: Term, x: Term, scope: Scope) -> Term | None:
    """The one value of the sum's index at which the body has the variable."""
    uses = scope.uses(body, symbol_of(x).name) if is_whole_range(sum_) else ()
    for place, index in enumerate(indices_of(x) if uses else ()):
        if is_index(index) and all(use[place : place + 1] == (sum_.index,) for use in uses):
            return index
    return None


@rule("constant factor", minor=True)
def of_negation(body: Term, x: Term, scope: Scope) -> Term | None:
    return b.neg(Partial(body.term, x)) if isinstance(body, t.Neg) else None


@CALCULUS("simplify", minor=True)
def merge_fractions(term: Term, scope: Scope) -> Term | None:
    """Keeps the factors that the rules put in front of a derivative from piling up."""
    fractions = isinstance(term, t.Mul) and any(isinstance(f, t.Div) for f in b.split(term).scalars)
    return factors_of(term).written() if fractions else None


@rule("definition")
def of_call(body: Term, x: Term, scope: Scope) -> Term | None:
    if isinstance(body, t.Ref) and scope.is_call(body):
        return Partial(scope.body(body), x)
    return None


@rule("derivative of a norm")
def of_one_norm(body: Term, x: Term, scope: Scope) -> Term | None:
    return Pullback(x, scope).pull(body, ONE) if under_one_norm(body) else None


@rule("write out in entries")
def of_entry(body: Term, x: Term, scope: Scope) -> Term | None:
    match body:
        case t.Entry(matrix, row, column):
            written = entry(matrix, row, column, scope)
            return None if written == body else Partial(written, x)
    refs = (ref for ref in walk(body) if isinstance(ref, t.Ref) and scope.is_defined(ref))
    if any(isinstance(scope.body(r), t.Tabulate) and scope.depends(r, x) for r in refs):
        summed = in_entries(body, scope) if body != x else None
        return summed and Partial(summed, x)
    return None


@rule("constant factor", family="linearity")
def of_multiple(body: Term, x: Term, scope: Scope) -> Term | None:
    match body:
        case t.Div(top, bottom) if not scope.depends(bottom, x):
            return b.mul(b.div(ONE, bottom), Partial(top, x))
        case t.Div(top, t.Mul()) if not scope.depends(top, x):
            constant = factors_of(body)
            varying = {k: n for k, n in constant.powers.items() if scope.depends(k, x)}
            rest = Factors(powers=varying).written()
            return b.mul(constant.include(rest, -1).written(), Partial(rest, x))
        case t.Mul():
            parts = b.split(body)
            fixed = [factor for factor in parts.scalars if not scope.depends(factor, x)]
            if fixed or parts.coefficient != 1:
                rest = b.mul(*(f for f in parts.scalars if f not in fixed), *parts.matrices)
                return b.mul(b.constant(parts.coefficient), *fixed, Partial(rest, x))
    return None


@rule("constant factor", family="linearity")
def of_linear_map(body: Term, x: Term, scope: Scope) -> Term | None:
    parts = b.split(body)
    if parts.scalars and parts.matrices:
        matrix = b.mul(*parts.matrices)
        return None if scope.depends(matrix, x) else _times(matrix, b.mul(*parts.scalars), x)
    if len(parts.matrices) > 1 and not scope.depends(b.mul(*parts.matrices[:-1]), x):
        return b.mul(*parts.matrices[:-1], Partial(parts.matrices[-1], x))
    return None


@rule("sum rule", family="linearity")
def of_addition(body: Term, x: Term, scope: Scope) -> Term | None:
    if not isinstance(body, t.Add):
        return None
    return b.add(
        *(
            b.neg(Partial(term.term, x)) if isinstance(term, t.Neg) else Partial(term, x)
            for term in body.terms
        )
    )


@rule("only one term varies")
def of_one_term(body: Term, x: Term, scope: Scope) -> Term | None:
    match scope.apart(body, free_names(x)):
        case t.Reduce("sum") as sum_ if index := _only_index(sum_, sum_.body, x, scope):
            return Partial(scope.put(sum_.body, {sum_.index.name: index}), x)
    return None


@rule("sum rule", family="linearity")
def of_sum(body: Term, x: Term, scope: Scope) -> Term | None:
    match scope.apart(body, free_names(x)):
        case t.Reduce("sum") as sum_ if not scope.only_by_entries(sum_, x):
            return b.over(sum_, Partial(sum_.body, x))
    return None


@rule("collect the entries")
def by_entries(body: Term, x: Term, scope: Scope) -> Term | None:
    if not (is_scalar(body) and scope.only_by_entries(body, x)) or meaning_of(body, scope):
        return None
    grid = grid_for(shape_of(x), scope, body, x)
    slope = followed_through(Partial(body, t.Entry(x, grid.row, grid.column)), scope)
    return slope and gather(simplified(slope, scope), grid, scope)


def followed_through(derivative: Term, scope: Scope) -> Term | None:
    """A derivative worked out in one go, through every name."""

    def opened(term: Term) -> Term | None:
        if (
            isinstance(term, Partial)
            and term.body != scope.loss
            and (meaning := meaning_of(term.body, scope))
        ):
            return Partial(meaning, term.variable)
        return None

    while True:
        chain = Chain(derivative, scope)
        chain.exhaust(CALCULUS)
        derivative = b.everywhere(chain.last, opened)
        if derivative == chain.last:
            left = (n for n in walk(derivative) if isinstance(n, Partial) and n.body != scope.loss)
            return None if any(left) else derivative


@rule("derivative of a determinant")
def of_determinant(body: Term, x: Term, scope: Scope) -> Term | None:
    match body:
        case t.Call("det") | t.Call("log", (t.Call("det"),)):
            return Pullback(x, scope).pull(body, ONE)
    return None


@rule("derivative of a trace")
def of_trace(body: Term, x: Term, scope: Scope) -> Term | None:
    match body:
        case t.Call("trace"):
            return Pullback(x, scope).pull(body, ONE)
    return None


@rule("derivative of a norm")
def of_norm(body: Term, x: Term, scope: Scope) -> Term | None:
    match body:
        case t.Pow(t.Call("norm", (t.Add() as inner,)), t.TWO) if _has_jacobian(inner, x, scope):
            return b.mul(t.TWO, b.transpose(Partial(inner, x)), inner)
        case t.Pow(t.Call("norm"), t.TWO) | t.Call("norm"):
            return Pullback(x, scope).pull(body, ONE)
    return None


def _has_jacobian(vector: Term, x: Term, scope: Scope) -> bool:
    columns = shape_of(vector)[1] == shape_of(x)[1] == ONE and not isinstance(x, t.Entry)
    return columns and not any(
        isinstance(node, t.Ref) and scope.is_defined(node) and scope.depends(node, x)
        for node in walk(vector)
    )


def _of_form(kind: str) -> Differentiate:
    """A product of matrices that is a scalar, by how the variable enters it."""

    def differentiate(body: Term, x: Term, scope: Scope) -> Term | None:
        if not (isinstance(body, t.Mul) and b.is_matrix_product(body)):
            return None
        varying = [factor for factor in body.factors if scope.depends(factor, x)]
        if any(isinstance(factor, t.Pow) for factor in varying):
            found = "inverse"
        elif any(isinstance(n, t.Call) and n.function in SLOPES for f in varying for n in walk(f)):
            found = "other"
        else:
            found = {1: "linear", 2: "quadratic"}.get(len(varying), "other")
        if found != kind:
            return None
        slope = Pullback(x, scope).pull(body, ONE)
        alike = b.everywhere(slope, lambda part: symmetry(part, scope))
        return slope if alike == slope else simplified(alike, scope)

    return differentiate


rule("derivative of a linear form")(_of_form("linear"))
rule("derivative of a quadratic form")(_of_form("quadratic"))
rule("derivative of an inverse")(_of_form("inverse"))
rule("matrix calculus")(_of_form("other"))


@rule("product rule")
def of_product(body: Term, x: Term, scope: Scope) -> Term | None:
    match scope.apart(body, free_names(x)):
        case t.Reduce("prod") as product:
            ratio = b.mul(b.div(ONE, product.body), Partial(product.body, x))
            return b.mul(product, b.over(product, ratio))
        case t.Call("hadamard", (u, v)) if shape_of(body)[1] == ONE:
            pairs = ((v, u), (u, v))
            return b.add(*(b.mul(t.call("diag", kept), Partial(part, x)) for kept, part in pairs))
    if not isinstance(body, t.Mul) or b.is_matrix_product(body):
        return None
    parts = b.split(body)
    scalars, matrices = parts.scalars, parts.matrices
    terms = [
        _times(b.mul(*scalars[:i], *scalars[i + 1 :], *matrices), scalar, x)
        for i, scalar in enumerate(scalars)
    ]
    if scalars and matrices:
        terms.append(b.mul(*scalars, Partial(b.mul(*matrices), x)))
    elif matrices and is_scalar(x):
        terms += [
            b.mul(*matrices[:i], Partial(matrix, x), *matrices[i + 1 :])
            for i, matrix in enumerate(matrices)
        ]
    return b.add(*terms) if terms else None


@rule("power rule")
def of_reciprocal(body: Term, x: Term, scope: Scope) -> Term | None:
    match body:
        case t.Div(top, t.Pow(base, t.Num() as n)) if not scope.depends(top, x):
            return b.neg(_times(b.div(b.mul(n, top), b.power(base, b.add(n, ONE))), base, x))
        case t.Div(t.ONE, base):
            return b.neg(_times(b.div(ONE, b.power(base, 2)), base, x))
    return None


@rule("quotient rule")
def of_quotient(body: Term, x: Term, scope: Scope) -> Term | None:
    if not isinstance(body, t.Div):
        return None
    top, bottom = body.numerator, body.denominator
    if not scope.depends(top, x):
        return b.neg(_times(b.div(top, b.power(bottom, 2)), bottom, x))
    difference = b.sub(b.mul(bottom, Partial(top, x)), _times(top, bottom, x))
    return b.div(difference, b.power(bottom, 2))


def _of_function(*functions: str) -> Differentiate:
    def differentiate(body: Term, x: Term, scope: Scope) -> Term | None:
        match body:
            case t.Pow(base, u) if "exp" in functions and not scope.depends(base, x):
                return b.mul(body, b.log(base), Partial(u, x))
            case t.Call(function, (u,)) if function in functions and is_scalar(u):
                return b.mul(SLOPES[function](u), Partial(u, x))
            case t.Call(function) if function in functions and not is_scalar(body):
                found = entrywise_slope(body, scope) if shape_of(body)[1] == ONE else None
                return found and b.mul(t.call("diag", found[1]), Partial(found[0], x))
        return None

    return differentiate


@rule("derivative of a mixture")
def of_mixture(body: Term, x: Term, scope: Scope) -> Term | None:
    match scope.apart(body, free_names(x)):
        case t.Call("log", (total,)) if is_mixture(total, scope):
            return by_shares(total, x, scope)
    return None


@rule("laws of logarithms")
def of_likelihood(body: Term, x: Term, scope: Scope) -> Term | None:
    """A logarithm that an earlier rule has brought in is taken apart first."""
    if not (isinstance(body, t.Call) and body.function == "log"):
        return None
    chain = Chain(body, scope)
    take_logarithms(chain, keep={symbol_of(x).name})
    return Partial(chain.last, x) if chain.steps else None


@rule("derivative of a density")
def of_density(body: Term, x: Term, scope: Scope) -> Term | None:
    return b.mul(body, Partial(b.log(body), x)) if is_density(body) else None


rule("derivative of the logarithm")(_of_function("log"))
rule("derivative of the exponential")(_of_function("exp"))
rule("derivative of the sigmoid")(_of_function("sigmoid"))
rule("derivative of a standard function")(_of_function(*SLOPES))


@rule("chain rule")
def of_unknown_function(body: Term, x: Term, scope: Scope) -> Term | None:
    if not (isinstance(body, t.Ref) and is_applied_to_a_number(body)) or scope.is_defined(body):
        return None
    primed = replace(body, name=body.name.removesuffix("(#)") + "'(#)")
    return b.mul(primed, Partial(body.args[-1], x))


@rule("power rule")
def of_power(body: Term, x: Term, scope: Scope) -> Term | None:
    match body:
        case t.Pow(t.Call("max", (t.ZERO, u) | (u, t.ZERO)) as base, t.TWO) if is_scalar(base):
            return b.mul(base, b.add(ONE, t.call("sign", u)), Partial(u, x))
        case t.Pow(base, n) if is_scalar(base):
            by_base = b.mul(n, b.power(base, b.sub(n, ONE)), Partial(base, x))
            by_exponent = b.mul(body, b.log(base), Partial(n, x))
            return b.add(by_base, by_exponent) if scope.depends(n, x) else by_base
        case t.Call("root", (base, n)) if not scope.depends(n, x):
            return b.mul(b.div(body, b.mul(n, base)), Partial(base, x))
    return None


@rule("matrix calculus")
def of_matrix(body: Term, x: Term, scope: Scope) -> Term | None:
    match body:
        case t.Call("transpose", (inner,)) if is_scalar(x):
            return b.transpose(Partial(inner, x))
        case t.Pow(base, b.MINUS_ONE) if is_scalar(x):
            return b.neg(b.mul(body, Partial(base, x), body))
        case t.Matrix(rows) if is_scalar(x):
            return t.Matrix(tuple(tuple(Partial(cell, x) for cell in row) for row in rows))
    return None


@rule("case by case")
def of_cases(body: Term, x: Term, scope: Scope) -> Term | None:
    match body:
        case t.Call("max" | "min" as function, (u, v)) if is_scalar(body):
            if u == ZERO:
                u, v = v, u
            first = t.Compare(">" if function == "max" else "<", u, v)
            if not scope.depends(v, x) and not is_scalar(x):
                # Under a sum, the indicator's form is proved only if that is the whole side.
                sign = t.call("sign", b.sub(u, v))
                step = b.add(ONE, sign if function == "max" else b.neg(sign))
                return b.mul(b.div(step, t.TWO), Partial(u, x))
            if not scope.depends(v, x):
                return b.mul(t.Cases(((ONE, first), (ZERO, None))), Partial(u, x))
            return t.Cases(((Partial(u, x), first), (Partial(v, x), None)))
        case t.Cases(branches):
            return t.Cases(tuple((Partial(value, x), when) for value, when in branches))
    return None
