"""Every built-in function has the right value, slope and domain."""

from fractions import Fraction

import mpmath
import pytest

from chalkproof.errors import ChalkproofError
from chalkproof.evaluate import value
from chalkproof.evaluate.functions import IMPLEMENTATIONS
from chalkproof.terms import tree as t
from chalkproof.terms.functions import FUNCTIONS
from chalkproof.terms.traverse import substitute

X, NUDGE = t.Ref("x"), t.Ref("h")
THREE = t.number(3)

# name: the arguments after x, a reference, a value of x, and one where the function is undefined
SCALAR = {
    "exp": ((), mpmath.exp, 0.75, None),
    "log": ((), mpmath.log, 0.75, 0),
    "sqrt": ((), mpmath.sqrt, 0.75, -1),
    "root": ((THREE,), lambda x: -mpmath.cbrt(-x), -0.75, None),
    "abs": ((), abs, -0.75, None),
    "sign": ((), mpmath.sign, -0.75, None),
    "floor": ((), mpmath.floor, -0.75, None),
    "ceil": ((), mpmath.ceil, 1.25, None),
    "sigmoid": ((), mpmath.sigmoid, 0.75, None),
    "sin": ((), mpmath.sin, 0.75, None),
    "cos": ((), mpmath.cos, 0.75, None),
    "tan": ((), mpmath.tan, 0.75, None),
    "cot": ((), mpmath.cot, 0.75, 0),
    "sec": ((), mpmath.sec, 0.75, None),
    "csc": ((), mpmath.csc, 0.75, 0),
    "arcsin": ((), mpmath.asin, 0.75, 1.5),
    "arccos": ((), mpmath.acos, 0.75, -1.5),
    "arctan": ((), mpmath.atan, 0.75, None),
    "sinh": ((), mpmath.sinh, 0.75, None),
    "cosh": ((), mpmath.cosh, 0.75, None),
    "tanh": ((), mpmath.tanh, 0.75, None),
    "coth": ((), mpmath.coth, 0.75, 0),
    "sech": ((), mpmath.sech, 0.75, None),
    "arsinh": ((), mpmath.asinh, 0.75, None),
    "arcosh": ((), mpmath.acosh, 1.75, 0.5),
    "artanh": ((), mpmath.atanh, 0.75, 1),
    "erf": ((), mpmath.erf, 0.75, None),
    "gamma": ((), mpmath.gamma, -1.25, -2),
    "binomial": ((THREE,), lambda x: mpmath.binomial(x, 3), -0.75, None),
    "max": ((t.ZERO, t.Neg(X)), lambda x: max(x, 0, -x), -0.75, None),
    "min": ((THREE,), lambda x: min(x, 3), 0.75, None),
    "hadamard": ((X,), lambda x: x * x, 0.75, None),
}
DISCRETE = {
    "factorial": ((), mpmath.factorial, 6, -1),
    "delta": ((THREE,), lambda x: 1, 3, None),
}

# name: its value and its slope, at x = 2, on a matrix or a column that holds x
SQUARE = t.Matrix(((X, t.ONE), (THREE, t.Mul((X, X)))))
COLUMN = t.Matrix(((X,), (t.number(Fraction(3, 2)),)))
MATRIX = {
    "transpose": (SQUARE, [[2, 3], [1, 4]], [[1, 0], [0, 4]]),
    "trace": (SQUARE, 6, 5),
    "det": (SQUARE, 5, 12),
    "diag": (COLUMN, [[2, 0], [0, 1.5]], [[1, 0], [0, 0]]),
    "norm": (COLUMN, 2.5, 0.8),
}


def slope(term):
    return t.Derivative(NUDGE, substitute(term, {"x": t.Add((X, NUDGE))}))


def test_no_function_is_missing():
    assert set(IMPLEMENTATIONS) == set(FUNCTIONS) == {*SCALAR, *DISCRETE, *MATRIX}


@pytest.mark.parametrize("name", SCALAR | DISCRETE)
def test_value_and_domain(name):
    rest, reference, inside, outside = (SCALAR | DISCRETE)[name]
    term = t.call(name, X, *rest)
    assert value(term, {"x": inside}) == pytest.approx(float(reference(inside)), rel=1e-14)
    if outside is not None:
        with pytest.raises(ChalkproofError, match="the expression has"):
            value(term, {"x": outside})


@pytest.mark.parametrize("name", SCALAR)
def test_first_three_derivatives(name):
    rest, reference, inside, _ = SCALAR[name]
    term = t.call(name, X, *rest)
    for order in (1, 2, 3):
        term = slope(term)
        expected = float(mpmath.diff(reference, inside, order))
        assert value(term, {"x": inside}) == pytest.approx(expected, rel=1e-10, abs=1e-12)


@pytest.mark.parametrize("name", MATRIX)
def test_functions_of_matrices(name):
    argument, expected, expected_slope = MATRIX[name]
    assert value(t.call(name, argument), {"x": 2}) == expected
    assert value(slope(t.call(name, argument)), {"x": 2}) == expected_slope


@pytest.mark.parametrize(
    ("name", "x"), [("abs", 0), ("sqrt", 0), ("sign", 0), ("floor", 2), ("arcsin", 1)]
)
def test_no_derivative_at_a_corner(name, x):
    with pytest.raises(ChalkproofError, match="may not exist"):
        value(slope(t.call(name, X)), {"x": x})
