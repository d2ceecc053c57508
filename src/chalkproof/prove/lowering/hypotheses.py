"""Turns assumptions, and the conditions for being defined, into the facts of a scope."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from chalkproof.prove.indexed.sums import unrolled
from chalkproof.prove.lowering.state import Lowering
from chalkproof.prove.normal_form import formula as f
from chalkproof.prove.normal_form.formula import NONZERO, NULL, POSITIVE, Formula, Is, Universal
from chalkproof.prove.normal_form.poly import Atom, Poly, fresh, linear
from chalkproof.prove.normal_form.rational import invert, together
from chalkproof.prove.normal_form.scope import Scope
from chalkproof.prove.term_rules.build import compare, each_entry, for_each
from chalkproof.prove.term_rules.defined import conditions
from chalkproof.prove.term_rules.derivative import one_sided
from chalkproof.prove.work import Stuck
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.traverse import BINDERS, children, free_names, walk
from chalkproof.terms.tree import Condition, Node, Term, call, is_infinite

_SOLVED_FOR = ("var", "ref", "symmetric", "sum", "integral", "series", "det")


def _flattened(condition: Condition) -> Iterator[Condition]:
    match condition:
        case t.AllOf(parts):
            for part in parts:
                yield from _flattened(part)
        case t.ForAll(condition=inner):
            yield from (replace(condition, condition=part) for part in _flattened(inner))
        case _:
            yield condition


def conjuncts(assumptions: Sequence[Condition]) -> list[Condition]:
    return [part for assumption in assumptions for part in _flattened(assumption)]


def is_equation(condition: Condition) -> bool:
    inner = t.unquantified(condition)
    return isinstance(inner, t.Compare) and inner.relation == "="


def symmetric_names(assumptions: Sequence[Condition]) -> frozenset[str]:
    """The matrices, and whole families of them, that are assumed symmetric."""
    names = set()
    for condition in assumptions:
        variables = []
        while isinstance(condition, t.ForAll) and condition.bounds is None:
            variables.append(condition.variable)
            condition = condition.condition
        match condition:
            case t.Definite(t.Ref() as matrix):
                pass
            case t.Compare("=", t.Ref() as matrix, other) if other == call("transpose", matrix):
                pass
            case t.Compare("=", other, t.Ref() as matrix) if other == call("transpose", matrix):
                pass
            case _:
                continue
        if list(matrix.args) == variables and not is_scalar(matrix):
            names.add(matrix.name)
    return frozenset(names)


def hypotheses(
    assumptions: Sequence[Condition], sides: Sequence[Term], with_kinks: bool
) -> list[Condition]:
    """Everything that may be taken as true, with the plain bounds first and then the equations."""
    stated = conjuncts(assumptions)
    implied = [c for part in (*stated, *sides) for c in conditions(part)]
    # An agreement for every entry of a sum costs much here, and `by_level_kinks` does more with it.
    agreements = [c for side in sides if with_kinks for c in kinks(side)]
    implied += [
        c
        for c in agreements
        if is_scalar(c.left) or not any(isinstance(p, t.Reduce) for p in walk(c))
    ]
    implied += [c for part in stated if isinstance(part, t.Definite) for c in _forms(part, sides)]
    return list(dict.fromkeys([*sorted(stated, key=is_equation), *implied]))


def kinks(part: Node) -> Iterator[t.Compare]:
    """A derivative is defined only where its two sides agree."""
    if isinstance(part, t.Derivative):
        with suppress(Stuck):
            right, left = one_sided(part)
            yield from [t.Compare("=", right, left)] * (right is not left)
    elif type(part) not in BINDERS and not isinstance(part, t.Cases | t.Entry):
        for child in children(part):
            if any(isinstance(inner, t.Derivative) for inner in walk(child)):
                yield from kinks(child)


def _forms(definite: t.Definite, sides: Sequence[Term]) -> Iterator[Condition]:
    """The quadratic forms of a definite matrix, and of its inverse, at the vectors that occur."""
    matrix, size = definite.matrix, shape_of(definite.matrix)[0]
    inverse = t.Pow(matrix, t.Neg(t.ONE))
    for side in sides:
        parts = list(walk(side))
        vectors = [
            vector
            for part in parts
            if isinstance(part, t.Mul)
            for vector in (part.factors[-1], t.Mul(part.factors[-2:]))
            if _is_column(vector, size)
            and free_names(vector) <= free_names(side)
            and not conditions(vector)
        ]
        for vector in list(dict.fromkeys(vectors))[:4]:
            for middle in [matrix] + [inverse] * (definite.strict and inverse in parts):
                form = t.Mul((call("transpose", vector), middle, vector))
                yield compare(form, ">=")
                if definite.strict:
                    length = t.Mul((call("transpose", vector), vector))
                    yield t.AnyOf((compare(form, ">"), compare(length, "=")))


def _is_column(term: Term, size: Term) -> bool:
    if isinstance(term, t.Mul) and len(term.factors) == 2:
        left, right = term.factors
        if not is_scalar(left) and not is_scalar(right) and shape_of(left)[1] != shape_of(right)[0]:
            return False
    return shape_of(term) == (size, t.ONE)


def assume(lower: Lowering, condition: Condition) -> None:
    """A condition that cannot be lowered is left out, which is safe."""
    scope = lower.scope
    with suppress(Stuck):
        for variables, guard, body in _facts(lower.under(scope), condition, (), ()):
            if not variables:
                assume_formula(scope, body)
            elif not scope.given(guard).evident(body):
                scope.universals.append(Universal(variables, guard, body))
                scope.forget_signs()


def _facts(
    lower: Lowering, condition: Condition, variables: tuple[Atom, ...], guards: tuple[Formula, ...]
) -> Iterator[tuple[tuple[Atom, ...], Formula, Formula]]:
    match condition:
        case t.ForAll(variable, bounds, inner) if is_scalar(variable):
            low, high = (None if is_infinite(e) else lower(e) for e in bounds or (t.INFINITY,) * 2)
            points, inhabited = None, True
            if low is not None and high is not None:
                is_real = variable.domain == "real"
                points = unrolled(low, high) if low.is_integer and not is_real else None
                room = high - low - (0 if is_real or low.is_integer or high.is_integer else 1)
                inhabited = lower.scope.evident(Is(room, f.NONNEGATIVE))
            if inhabited and variable.name not in free_names(inner):
                yield from _facts(lower, inner, variables, guards)
            elif points is not None:
                for point in points:
                    named = lower.under(lower.scope, {variable.name: point})
                    yield from _facts(named, inner, variables, guards)
            else:
                index = fresh(variable.domain)
                guard = f.within(index.poly, low, high)
                named = lower.under(lower.scope.given(guard), {variable.name: index.poly})
                yield from _facts(named, inner, (*variables, index), (*guards, guard))
        case t.Definite(matrix, strict):
            relation: t.Relation = ">" if strict else ">="
            row, _, shape, _ = each_entry(matrix)
            diagonal = t.ForAll(
                row, (t.ONE, shape[0]), compare(t.Entry(matrix, row, row), relation)
            )
            scalars = [compare(call(name, matrix), relation) for name in ("det", "trace")]
            for part in (compare(matrix, "=", call("transpose", matrix)), diagonal, *scalars):
                yield from _facts(lower, part, variables, guards)
        case t.Compare("=", left, right) if not is_scalar(left):
            row, column, shape, (a, b) = each_entry(left, right)
            parts = [for_each(row, column, shape, compare(a, "=", b))]
            if isinstance(left, t.Mul) and isinstance(right, t.Identity):
                first, rest = left.factors[0], left.factors[1:]
                if shape_of(first) == shape:  # A left inverse of a square matrix is a right one.
                    turned = each_entry(t.Mul((*rest, first)), right)[3]
                    parts.append(for_each(row, column, shape, compare(turned[0], "=", turned[1])))
            # First, while the equation cannot yet rewrite one side into the other.
            parts[:0] = [compare(call("det", left), "=", call("det", right))] * (
                shape[0] == shape[1]
            )
            for part in parts:
                yield from _facts(lower, part, variables, guards)
        case _:
            yield variables, f.Both(guards), lower.formula(condition)


def assume_formula(scope: Scope, formula: Formula) -> None:
    """An equation that can be solved for a symbol takes that symbol out of use."""
    if isinstance(formula, Is):
        poly = scope.current(formula.poly)
        vanishes = formula.signs & scope.signs(poly) == NULL
        if vanishes and (solution := _solved(scope, together(poly)[0])):
            scope.learn(Is(poly, NULL))
            scope.bind(*solution)
            return
    scope.learn(formula)


def _solved(scope: Scope, poly: Poly) -> tuple[Atom, Poly] | None:
    options = []
    for factor in poly.atoms():
        line = linear(poly, factor) if factor.kind in _SOLVED_FOR else None
        if line and line[0] and scope.evident(Is(line[0], NONZERO)):
            value = -line[1] * invert(line[0])
            if factor.domain == "real" or value.is_integer:
                signed = scope.signs(factor.poly) & ~POSITIVE in (0, NULL)
                cost = (bool(line[0].mask), factor.kind != "sum", factor.kind != "var", signed)
                options.append((cost, -factor.id, factor, value))
    return min(options)[2:] if options else None


def entailed(lower: Lowering, condition: Condition) -> bool:
    """The converse of `assume`: does the condition follow from what is known?"""
    try:
        facts = list(_facts(lower.under(lower.scope), condition, (), ()))
    except Stuck:
        return False
    return all(lower.scope.given(guard).holds(body) for _, guard, body in facts)
