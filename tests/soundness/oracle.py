"""Evaluates the oracle's terms with mpmath, and derivatives by finite differences.

A sum that cancels to the last fifth of the digits counts as zero, so that ties are seen as ties.
"""

import operator
from itertools import product

from mpmath import mp, mpf
from soundness.trees import FAMILIES, RELATIONS, SHAPES, head_of, subtrees

DIGITS = (50, 250, 1500)
INTEGRAL_DIGITS = 15
FAR = 1e300

_COMPARE = {
    "=": operator.eq, "!=": operator.ne, "<": operator.lt,
    "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip
_PLAIN = {"abs": abs, "sign": mp.sign, "arctan": mp.atan, "max": max, "min": min}
_STEEP = {
    "exp": mp.exp, "sinh": mp.sinh, "cosh": mp.cosh, "tanh": mp.tanh, "erf": mp.erf,
    "sigma": lambda x: 1 / (1 + mp.exp(-x)),
}  # fmt: skip


class NoValue(Exception):
    """The term is undefined here, or too extreme for the digits in use."""


class LogOfZero(NoValue):
    pass


def _need(condition):
    if not condition:
        raise NoValue


def _is_matrix(x):
    return isinstance(x, mp.matrix)


def _matrix(x):
    return x if _is_matrix(x) else mp.matrix([[x]])


def _collapse(x):
    return x[0, 0] if _is_matrix(x) and x.rows == x.cols == 1 else x


def _tabulate(rows, columns, entry):
    return _collapse(mp.matrix([[entry(i, j) for j in range(columns)] for i in range(rows)]))


class Evaluation:
    def __init__(self, world, reach):
        self.world = world
        self.reach = reach  # the largest exponent to take: beyond, a value swamps its neighbours
        self.bound = {}  # indices, variables of integration and nudged values
        self.noise = mpf(10) ** -(mp.dps * 4 // 5)
        self.step = mpf(10) ** -(mp.dps // 4)

    def snap(self, x, scale):
        return x if abs(x) > self.noise * scale else mp.zero

    def total(self, terms):
        if terms and _is_matrix(first := terms[0]):
            return _tabulate(
                first.rows, first.cols, lambda i, j: self.total([x[i, j] for x in terms])
            )
        return self.snap(mp.fsum(terms), max(map(abs, terms), default=0))

    def cell(self, *cell):
        if cell in self.bound:
            return self.bound[cell]
        exact = self.world[cell]
        return mpf(exact.numerator) / exact.denominator

    def given(self, cell, x, tree):
        outer = self.bound
        self.bound = outer | {cell: x}
        try:
            return self(tree)
        finally:
            self.bound = outer

    def whole(self, tree):
        x = self(tree)
        _need(mp.isint(x) and abs(x) < 1000)
        return int(x)

    def by_cells(self, name, function):
        rows, columns = (len(self.world.span(size)) for size in SHAPES[name])
        rank = 1 if SHAPES[name][1] == 1 else 2
        return _tabulate(rows, columns, lambda i, j: function(name, *(i + 1, j + 1)[:rank]))

    def __call__(self, tree):
        match tree:
            case int():
                return mpf(tree)
            case "pi" | "oo":
                return +mp.pi if tree == "pi" else mp.inf
            case "I":
                return self.by_cells(tree, lambda _, i, j: mpf(i == j))
            case str():
                return self.by_cells(tree, self.cell) if tree in SHAPES else self.cell(tree)
            case ("at", base, *indices):
                place = [self.whole(index) for index in indices]
                if base in FAMILIES:
                    return self.cell(base, *place)
                matrix, (i, j) = _matrix(self(base)), (*place, 1)[:2]
                _need(1 <= i <= matrix.rows and 1 <= j <= matrix.cols)
                return matrix[i - 1, j - 1]
            case ("cases", test, then, otherwise):
                return self(then if self(test) else otherwise)
            case ("sum" | "prod" | "largest" as head, index, low, high, body, *filters):
                terms = [
                    self.given((index,), mpf(i), body)
                    for i in range(self.whole(low), self.whole(high) + 1)
                    if all(self.given((index,), mpf(i), test) for test in filters)
                ]
                _need(terms or head != "largest")
                return {"sum": self.total, "prod": mp.fprod, "largest": max}[head](terms)
            case ("int", variable, low, high, body):
                limits = [self(low), self(high)]
                with mp.workdps(INTEGRAL_DIGITS):
                    x, error = mp.quad(
                        lambda at: self.given((variable,), at, body), limits, error=True
                    )
                _need(error < 1e-10 * (1 + abs(x)) and abs(x) < 1e8)
                return x
            case ("diff", body, ("at", name, *indices)):
                return self.slope(body, (name, *map(self.whole, indices)))
            case ("diff", body, name) if name in SHAPES:
                return self.by_cells(name, lambda *cell: self.slope(body, cell))
            case ("diff", body, name):
                return self.slope(body, (name,))
            case ("mul", *factors):
                return self.multiply(factors)
        return self.apply(tree[0], *map(self, tree[1:]))

    def slope(self, body, cell):
        below, here, above = (
            self.given(cell, self.cell(*cell) + n * self.step, body) for n in (-1, 0, 1)
        )
        slope = (above - below) / (2 * self.step)
        kink = mp.norm(_matrix(above - 2 * here + below)) / self.step
        _need(kink < self.step**0.8 and mp.norm(_matrix(slope)) < self.step**-0.4)
        return slope

    def multiply(self, factors):
        """A factor of 0 beside the logarithm of 0 gives 0."""
        values = []
        for factor in factors:
            try:
                values.append(self(factor))
            except LogOfZero:
                if head_of(factor) != "log":
                    raise NoValue from None
        if len(values) < 2:
            _need(values and not _is_matrix(values[0]) and values[0] == 0)
            return mp.zero
        x, y = values
        if not (_is_matrix(x) and _is_matrix(y)):
            return x * y
        return _tabulate(
            x.rows, y.cols, lambda i, j: self.total([x[i, n] * y[n, j] for n in range(x.cols)])
        )

    def apply(self, head, x, y=None):
        match head:
            case "add" | "sub":
                return self.total([x, y if head == "add" else -y])
            case "neg":
                return -x
            case "div":
                _need(y != 0)
                return x / y
            case "pow":
                y = mp.nint(y) if self.total([y, -mp.nint(y)]) == 0 else y
                _need(x > 0 or (x == 0 and y >= 0) or (x < 0 and mp.isint(y)))
                _need(x == 0 or abs(y) < 9 or abs(y * mp.log(abs(x))) < 2 * self.reach)
                return x**y
            case "sqrt":
                _need(x >= 0)
                return mp.sqrt(x)
            case "cbrt":
                return mp.sign(x) * mp.cbrt(abs(x))
            case "log":
                if x <= 0:
                    raise LogOfZero if x == 0 else NoValue
                return self.snap(mp.log(x), 1)
            case "sin" | "cos":
                _need(abs(x) < 1 / self.step)
                return self.snap(getattr(mp, head)(x), abs(x))
            case "tan":
                return self.apply("div", self.apply("sin", x), self.apply("cos", x))
            case "arcsin":
                _need(abs(x) <= 1)
                return mp.asin(x)
            case "floor":
                return mp.nint(x) if self.total([x, -mp.nint(x)]) == 0 else mp.floor(x)
            case "fact" | "Gamma":
                x += head == "fact"
                _need(abs(x) < 1000 and (x > 0.5 or abs(x - mp.nint(x)) > 1e-30))  # no pole
                return mp.gamma(x)
            case "binom":
                return mp.binomial(x, y)
            case "delta":
                return mpf(x == y)
            case _ if head in _STEEP:
                _need(abs(x * x if head == "erf" else x) < self.reach)
                return _STEEP[head](x)
            case _ if head in _PLAIN:
                return _PLAIN[head](*(part for part in (x, y) if part is not None))
            case _ if head in RELATIONS:
                return _COMPARE[head](self.total([x, -y]), 0)
        return self.linear_algebra(head, _matrix(x), y)

    def linear_algebra(self, head, x, y):
        match head:
            case "T":
                return _collapse(x.T)
            case "tr":
                return self.total([x[i, i] for i in range(x.rows)])
            case "norm":
                return mp.mnorm(x, "f")
            case "diag":
                return _tabulate(x.rows, x.rows, lambda i, j: x[i, 0] * (i == j))
            case "odot":
                return _tabulate(x.rows, x.cols, lambda i, j: x[i, j] * _matrix(y)[i, j])
            case "det":
                return self.determinant(x.tolist())
            case "inv":
                _need(self.determinant(x.tolist()) != 0)
                inverse = x**-1
                scale = mp.mnorm(inverse, "f")
                return _tabulate(x.rows, x.rows, lambda i, j: self.snap(inverse[i, j], scale))
        raise KeyError(head)

    def determinant(self, rows):
        if not rows:
            return mp.one
        place = max(range(len(rows)), key=lambda i: abs(rows[i][0]))
        pivot, *top = rows.pop(place)
        if pivot == 0:
            return pivot
        rest = [
            [self.total([x, -first * y / pivot]) for x, y in zip(row, top, strict=True)]
            for first, *row in rows
        ]
        return (-1) ** place * pivot * self.determinant(rest)


def holds(step, world, digits=DIGITS[0], reach=None):
    """Whether the relation holds here, to these digits. `None` if a side has no value."""
    relation, *sides = step
    heads = set(map(head_of, subtrees(step)))
    with mp.workdps(digits):
        evaluation = Evaluation(world, reach or (FAR if "int" in heads else digits / 2))
        try:
            left, right = (_matrix(evaluation(side)) for side in sides)
        except NoValue:
            return None
        if (left.rows, left.cols) != (right.rows, right.cols):
            return None  # an empty sum of matrices, whose shape is not kept
        floor = 1e-8 if "int" in heads else evaluation.step**0.7 if "diff" in heads else 0
        for place in product(range(left.rows), range(left.cols)):
            x, y = left[place], right[place]
            gap = evaluation.total([x, -y])
            if not _COMPARE[relation](gap if abs(gap) > floor * (1 + abs(x)) else 0, 0):
                return False
    return True


def clearly_fails(step, world):
    """It fails at every precision, so rounding is not the cause."""
    return all(holds(step, world, digits) is False for digits in DIGITS)


def confirms_failure(step, world):
    """It fails at the lowest precision that can tell."""
    attempts = [*((digits, None) for digits in DIGITS), (DIGITS[-1], FAR)]
    return any(holds(step, world, *attempt) is False for attempt in attempts)
