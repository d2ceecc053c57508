"""Turns a term or a condition into a function of a `Run`, which computes repeated parts once."""

from collections.abc import Callable
from functools import lru_cache
from operator import itemgetter
from typing import Any, TypeAlias

from flint import arb, fmpq

from chalkproof.evaluate import matrices, reach, scalars
from chalkproof.evaluate.breaks import Breaks
from chalkproof.evaluate.failures import Doubtful, Undefined
from chalkproof.evaluate.functions import IMPLEMENTATIONS, WAVES, blurred, larger, smaller
from chalkproof.evaluate.integrals import integrate
from chalkproof.evaluate.limits import limit
from chalkproof.evaluate.matrices import Mat, Value, add, entries, matrix, multiply
from chalkproof.evaluate.obstacles import Obstacle
from chalkproof.evaluate.run import Code, Run, ticket
from chalkproof.evaluate.scalars import ONE, ZERO, Dual, Scalar, branch, integer, is_zero
from chalkproof.evaluate.series import series
from chalkproof.evaluate.switches import find_switches
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.traverse import free_names

# The bound variables, outermost first, each with whether it is an index.
Scope: TypeAlias = tuple[tuple[str, bool], ...]

SIGNS = {"=": (0,), "!=": (-1, 1), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}
_FAR_PHASE = 256  # past this, a wave inside a limit is taken to be on its way to infinity


def compiled(node: t.Node, scope: Scope = ()) -> Code:
    if scope:
        free = free_names(node)
        scope = tuple([entry for entry in scope if entry[0] in free])
    return _compiled(node, scope)


def within(scope: Scope, variable: t.Ref, index: bool = False) -> Scope:
    return (*(entry for entry in scope if entry[0] != variable.name), (variable.name, index))


@lru_cache(maxsize=1 << 13)
def _compiled(node: t.Node, scope: Scope) -> Code:
    match node:
        case t.Num(value):
            number = fmpq(value.numerator, value.denominator)
            return lambda run: number
        case t.Ref(name) if any(name == bound for bound, _ in scope):
            return lambda run: run.bound[name]
        case t.Neg(inner):
            code = compiled(inner, scope)
            return lambda run: -code(run)
        case t.Condition():
            return _condition(node, scope)
    return _remembered(_term(node, scope), scope)


def _remembered(code: Code, scope: Scope) -> Code:
    """Keeps a value for each setting of the indices, until another variable is bound anew."""
    indices = [name for name, index in scope if index]
    others = [name for name, index in scope if not index]
    setting = itemgetter(*indices) if indices else None
    innermost = others[-1] if others else None

    def remembered(run: Run) -> Value:
        key = (code, setting(run.marks)) if setting else code
        mark = run.marks[innermost] if innermost else 0
        known = run.memo.get(key)
        if known is not None and known[0] == mark:
            return known[1]
        run.meter.used += 2
        value = code(run)
        run.memo[key] = mark, value
        return value

    return remembered


def _term(term: t.Node, scope: Scope) -> Code:
    def each(*terms: t.Node) -> list[Code]:
        return [compiled(inner, scope) for inner in terms]

    match term:
        case t.Const("e"):
            return lambda run: arb.const_e()
        case t.Const("pi"):
            return lambda run: arb.pi()
        case t.Ref(name, arguments, shape, domain):
            args, size = each(*arguments), _shape(shape, scope)
            return lambda run: run.symbol(name, [arg(run) for arg in args], *size(run), domain)
        case t.Add(terms):
            return _sum(*each(*terms))
        case t.Mul(factors):
            return _product(factors, scope)
        case t.Div(numerator, denominator):
            top, bottom = each(numerator, denominator)
            return lambda run: multiply(top(run), scalars.reciprocal(bottom(run)), run.meter)
        case t.Pow(t.Const("e"), exponent) if shape_of(exponent)[1] == t.ONE:
            return compiled(t.call("exp", exponent), scope)
        case t.Pow(t.Call("norm", (inner,)), t.TWO):  # exact, and smooth at zero
            vector = compiled(inner, scope)
            return lambda run: sum([x * x for x in entries(vector(run))], ZERO)
        case t.Pow(base, exponent):
            low, high = each(base, exponent)
            if _moves(exponent, scope):
                return lambda run: _alternating(low(run), high(run), run)
            return lambda run: _power(low(run), high(run), run)
        case t.Call(function, (phase,)) if function in WAVES and _moves(phase, scope):
            return _wave(function, compiled(phase, scope))
        case t.Call("delta", (a, b)):
            return _noted(t.Compare("=", a, b), _call("delta", each(a, b)))
        case t.Call(function, arguments):
            return _call(function, each(*arguments))
        case t.Entry(inner, row, column):
            whole, i, j = each(inner, row, column)
            return lambda run: matrices.entry(
                whole(run),
                integer(i(run), Obstacle.FRACTIONAL_INDEX),
                integer(j(run), Obstacle.FRACTIONAL_INDEX),
            )
        case t.Matrix(rows):
            codes = [each(*row) for row in rows]
            return lambda run: matrices.from_rows([[code(run) for code in row] for row in codes])
        case t.Identity(order):
            size = _shape((order, order), scope)
            return lambda run: matrices.diagonal([ONE] * size(run)[0])
        case t.Tabulate():
            return _tabulate(term, scope)
        case t.Reduce():
            return _reduce(term, scope)
        case t.Cases(branches):
            return _cases([(compiled(x, scope), _guard(when, scope)) for x, when in branches])
        case t.Derivative():
            return _derivative(term, scope)
        case t.Integral(variable, start, stop, body):
            along, breaks = _along(variable, body, scope), _breaks(variable, body, scope)
            low, high = _end(start, scope), _end(stop, scope)
            return lambda run: integrate(along(run), low(run), high(run), breaks(run), run)
        case t.Limit(variable, target, body, side):
            along, goal = _along(variable, body, scope), _end(target, scope)
            discrete, constants = (
                variable.domain != "real",
                each(*reach.shaping_constants(variable, body)),
            )
            return lambda run: limit(
                along(run), goal(run), side, discrete, reach.values_of(constants, run), run
            )
    return _refuse(Obstacle.INFINITY if term == t.INFINITY else Obstacle.NOT_UNFOLDED)


def _refuse(what: Obstacle) -> Code:
    def refuse(run: Run) -> Value:
        raise Doubtful(what)

    return refuse


def _shape(shape: t.Shape, scope: Scope) -> Callable[[Run], tuple[int, int]]:
    if shape == t.SCALAR:
        return lambda run: (1, 1)
    height, width = (compiled(size, scope) for size in shape)

    def dimensions(run: Run) -> tuple[int, int]:
        rows, columns = (
            integer(height(run), Obstacle.FRACTIONAL_SIZE),
            integer(width(run), Obstacle.FRACTIONAL_SIZE),
        )
        if rows < 1 or columns < 1:
            raise Doubtful(Obstacle.EMPTY_MATRIX)
        run.meter.charge(rows * columns)
        return rows, columns

    return dimensions


def _sum(first: Code, *rest: Code) -> Code:
    def total(run: Run) -> Value:
        value = first(run)
        for code in rest:
            value = add(value, code(run))
        return scalars.bounded(value)

    return total


def _logged(factor: t.Term) -> t.Term | None:
    """The argument of a factor that is a logarithm, in any base and with any sign."""
    match factor:
        case t.Call("log", (argument,)) if is_scalar(argument):
            return argument
        case t.Neg(inner) | t.Div(inner, t.Call("log", (t.Num(),))):
            return _logged(inner)
    return None


def _product(factors: tuple[t.Term, ...], scope: Scope) -> Code:
    codes = [compiled(factor, scope) for factor in factors]
    logged = [None if (x := _logged(f)) is None else compiled(x, scope) for f in factors]

    def fold(run: Run, chosen: list[Code]) -> Value:
        value = chosen[0](run)
        for code in chosen[1:]:
            value = multiply(value, code(run), run.meter)
        return value

    def with_logarithms(run: Run) -> Value:
        try:
            return fold(run, codes)
        except Undefined:
            rest = [c for c, x in zip(codes, logged, strict=True) if not (x and is_zero(x(run)))]
            if any(is_zero(code(run)) for code in rest):
                return fold(run, rest)
            raise

    return with_logarithms if any(logged) else lambda run: fold(run, codes)


def _power(base: Value, exponent: Value, run: Run) -> Value:
    if type(exponent) is Mat:
        raise Doubtful(Obstacle.MATRIX_EXPONENT)
    if type(base) is not Mat:
        return scalars.power(base, exponent)
    n = scalars.whole(exponent)
    if n is None:
        raise Doubtful(Obstacle.MATRIX_ROOT)
    return matrices.matrix_power(base, n, run.meter)


def _moves(term: t.Term, scope: Scope) -> bool:
    """Whether it is a scalar that may depend on the variable of a limit."""
    return is_scalar(term) and any(not index and name in free_names(term) for name, index in scope)


def _blurs(phase: Scalar, run: Run) -> bool:
    if run.blur is None or not scalars.magnitude(scalars.primal(phase)) > _FAR_PHASE:
        return False
    run.blur.used = True
    return True


def _wave(name: str, phase: Code) -> Code:
    sharp = _call(name, [phase])
    return lambda run: (
        blurred(name, phase(run)) if run.blur and _blurs(phase(run), run) else sharp(run)
    )


def _alternating(base: Value, exponent: Scalar, run: Run) -> Value:
    """A power, whose sign is a wave if the base is negative."""
    value = _power(base, exponent, run)
    if run.blur and type(base) is not Mat and scalars.primal(base) < 0 and _blurs(exponent, run):
        return value * arb(0, 1)
    return value


def _call(name: str, args: list[Code]) -> Code:
    function = IMPLEMENTATIONS[name]
    cost = {"transpose": 0, "gamma": 30, "erf": 30, "binomial": 10}.get(name, 3)

    def call(run: Run) -> Value:
        values = [arg(run) for arg in args]
        run.meter.charge(cost * len(entries(values[0])))
        if name == "det":
            run.meter.charge(matrices.elimination_work(values[0]))
        return function(*values)

    return call


def _tabulate(term: t.Tabulate, scope: Scope) -> Code:
    size = _shape(term.shape, scope)
    body = compiled(term.body, within(within(scope, term.row, True), term.column, True))

    def tabulate(run: Run) -> Value:
        rows, columns = size(run)

        def row(run: Run) -> list[Scalar]:
            return [run.under(term.column.name, fmpq(j), body, j) for j in range(1, columns + 1)]

        table = [run.under(term.row.name, fmpq(i), row, i) for i in range(1, rows + 1)]
        return matrices.from_rows(table)

    return tabulate


def _end(term: t.Term, scope: Scope) -> Code:
    """A bound or a target. An infinite one is a float."""
    if term == t.INFINITY:
        return lambda run: float("inf")
    if term == t.Neg(t.INFINITY):
        return lambda run: float("-inf")
    return compiled(term, scope)


def _guard(condition: t.Condition | None, scope: Scope) -> Code | None:
    return None if condition is None else _noted(condition, compiled(condition, scope))


def _noted(condition: t.Condition, code: Code) -> Code:
    """Notes which way the condition goes. The code gives that as a truth value, or as 1 or 0."""

    def noted(run: Run) -> Any:
        answer = code(run)
        run.turns.add((condition, bool(answer)))
        return answer

    return noted


_COMBINE: dict[str, Callable[[Value, Value], Value]] = {
    "sum": lambda a, b: scalars.bounded(add(a, b)),
    "prod": lambda a, b: scalars.bounded(a * b),
    "max": larger,
    "min": smaller,
}


def _reduce(term: t.Reduce, scope: Scope) -> Code:
    inner = within(scope, term.index, True)
    body, where = compiled(term.body, inner), _guard(term.where, inner)
    low, high = _end(term.low, scope), _end(term.high, scope)
    name, operator, combine = term.index.name, term.operator, _COMBINE[term.operator]
    wanted: Code = body if where is None else lambda run: body(run) if where(run) else None

    def empty(run: Run) -> Value:
        if operator in ("max", "min"):
            raise Undefined(Obstacle.EMPTY_EXTREME)
        rows, columns = _shape(shape_of(term.body), scope)(run)
        return matrix(rows, columns, [ZERO if operator == "sum" else ONE] * (rows * columns))

    def infinite(run: Run, start: Any, stop: Any) -> Scalar:
        if operator in ("max", "min") or not is_scalar(term.body):
            raise Doubtful(Obstacle.INFINITE_RANGE)
        neutral = empty(run)
        guarded = term.body if term.where is None else t.Cases(((term.body, term.where),))

        def at(i: int) -> Scalar:
            value = run.under(name, fmpq(i), wanted, i)
            return neutral if value is None else value

        return series(at, start, stop, operator, _breaks(term.index, guarded, scope)(run), run)

    def reduce(run: Run) -> Value:
        start, stop = low(run), high(run)
        if type(start) is not float:
            start = -int(scalars.floor(-start).p)
        if type(stop) is not float:
            stop = int(scalars.floor(stop).p)
        if type(start) is float or type(stop) is float:
            return infinite(run, start, stop)
        run.meter.charge(2 * max(0, stop - start + 1))
        total = None
        for i in range(start, stop + 1):
            value = run.under(name, fmpq(i), wanted, i)
            if value is not None:
                total = value if total is None else combine(total, value)
            if not i & 63:
                run.meter.charge(0)
        return empty(run) if total is None else total

    return reduce


def _cases(branches: list[tuple[Code, Code | None]]) -> Code:
    def cases(run: Run) -> Value:
        for value, condition in branches:
            if condition is None or condition(run):
                return value(run)
        raise Undefined(Obstacle.NO_CASE)

    return cases


def _derivative(term: t.Derivative, scope: Scope) -> Code:
    size = _shape(term.variable.shape, scope)
    body = compiled(term.body, within(scope, term.variable))
    by_scalar, of_scalar = is_scalar(term.variable), is_scalar(term.body)

    def derivative(run: Run) -> Value:
        rows, columns = size(run)
        count, level = rows * columns, ticket()
        nudge = matrix(rows, columns, [Dual(level, ZERO, {k: ONE}) for k in range(count)])
        with run.meter.dearer(2 + count // 6):
            value = run.under(term.variable.name, nudge, body)
        slopes = [scalars.split(x, level)[1] for x in entries(value)]
        flat = [of_entry.get(k, ZERO) for of_entry in slopes for k in range(count)]
        if by_scalar:
            return matrix(*matrices.dimensions(value), flat)
        return matrix(rows, columns, flat) if of_scalar else matrix(len(slopes), count, flat)

    return derivative


def _along(variable: t.Ref, body: t.Term, scope: Scope) -> Code:
    """Code that gives the body as a function of the variable."""
    if not (is_scalar(variable) and is_scalar(body)):
        return _refuse(Obstacle.MATRIX_ESTIMATE)
    code = compiled(body, within(scope, variable))
    return lambda run: lambda x: run.under(variable.name, x, code)


def _breaks(variable: t.Ref, body: t.Term, scope: Scope) -> Callable[[Run], Breaks]:
    switches = find_switches(variable, body)
    codes = [None if s.term is None else _along(variable, s.term, scope) for s in switches]
    steep = [compiled(x, scope) for x in reach.steep_constants(variable, body)]
    weights = [compiled(x, scope) for x in reach.shaping_constants(variable, body)]

    def breaks(run: Run) -> Breaks:
        if wary := run.is_wary_of(body):
            reach.check_constants(steep, reach.STEEP_REACH, run)
            reach.check_constants(weights, reach.WEIGHT_REACH, run)
        functions = [None if code is None else code(run) for code in codes]
        return Breaks.solve(list(zip(switches, functions, strict=True)), wary)

    return breaks


def _condition(condition: t.Condition, scope: Scope) -> Code:
    match condition:
        case t.Compare(relation, left, right):
            first, second, signs = compiled(left, scope), compiled(right, scope), SIGNS[relation]

            def compare(run: Run) -> bool:
                gaps = entries(matrices.entrywise(lambda a, b: a - b, first(run), second(run)))
                test = any if relation == "!=" else all
                return test(branch(gap) in signs for gap in gaps)

            return compare
        case t.OneOf(term, values):
            return compiled(t.AnyOf(tuple(t.Compare("=", term, x) for x in values)), scope)
        case t.AllOf(conditions) | t.AnyOf(conditions):
            codes = [compiled(inner, scope) for inner in conditions]
            join = all if isinstance(condition, t.AllOf) else any
            return lambda run: join(code(run) for code in codes)
        case t.Definite(term, strict):
            code = compiled(term, scope)
            return lambda run: matrices.is_definite(code(run), strict, run.meter)
        case t.ForAll(variable, (low, high), inner) if variable.domain != "real":
            flag = t.Cases(((t.ZERO, inner), (t.ONE, None)))
            failures = t.Reduce("sum", variable, low, high, flag)
            if high != t.INFINITY:
                return compiled(t.Compare("=", failures, t.ZERO), scope)
    return _refuse(Obstacle.INFINITE_CONDITION)
