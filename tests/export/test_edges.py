"""What random float64 points do not show: zeros, integers, long ranges and untaken branches."""

import math

import numpy as np
import pytest
from export.models import notes

from chalkproof.errors import ChalkproofError


def exported(formula, *wrt):
    return notes([], f"F := {formula}").function("F", wrt)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    ("formula", "gradient"),
    [
        (r"\sum_{i=1}^N w_i", [1, 1]),
        (r"\sum_{i=1}^N \sum_{j=1}^i w_j", [2, 1]),
        (r"w_1 + \sum_{i=1}^N w_i^2", [3, -4]),
    ],
)
def test_a_gradient_has_the_working_type(formula, gradient, dtype):
    got = exported(formula, "w_i")(w=np.array([1, -2], dtype))[1]["w"]
    np.testing.assert_array_equal(got, np.array(gradient, dtype), strict=True)


def test_a_product_of_constants_does_not_wrap_round():
    assert exported(r"u \prod_{i=1}^N 2", "u")(u=1, N=70)[0] == 2.0**70


@pytest.mark.parametrize(("formula", "value"), [(r"\frac{u}{2^N}", 0), ("u N!", math.inf)])
def test_overflow_is_infinity(formula, value):
    with np.errstate(over="ignore"):
        assert exported(rf"{formula} \sum_{{n=1}}^N x_n", "u")(u=1, x=np.ones(2000))[0] == value


def test_every_argument_outside_the_tiles_is_converted():
    value_and_grad = exported(r"\sum_{n=0}^{N-1} a x_n + \sum_{m=1}^N y_m^2", "a")
    assert value_and_grad(a=1, x=np.uint8([200, 100]), y=np.uint8([200, 100]))[0] == 50_300


def test_a_polynomial_has_a_slope_at_zero():
    assert exported(r"\sum_{k=0}^K a_k u^k", "u")(u=0, a=[1, 2, 3]) == (1, {"u": 2})


def test_a_branch_that_is_not_taken_may_have_a_pole():
    cases = r"\begin{cases} \log((y_n - 2)!) & y_n > 1 \\ 0 & \text{otherwise} \end{cases}"
    value, _ = exported(rf"u \sum_{{n=1}}^N {cases}", "u")(u=1, y=[0, 5])
    assert value == pytest.approx(math.log(6))


def test_only_the_terms_of_a_sum_need_their_indices_in_range():
    value_and_grad = exported(r"\sum_{n=1}^N (y_n - \sum_{k=1}^n a_k x_{n-k+1})^2", "a_k")
    a, x, y = np.random.default_rng(0).normal(size=(3, 4))
    value, _ = value_and_grad(a=a, x=x, y=y)
    assert value == pytest.approx(np.sum((y - np.convolve(a, x)[:4]) ** 2))
    with pytest.raises(ValueError, match="an index of x must be a whole number from 1 to 3"):
        value_and_grad(a=a, x=x[:3], y=y)


def test_code_that_fails_is_refused():
    formula = r"F := \sum_{n=1}^N t_n \sum_{k=1}^n w_k^\top x_{n-k+1}"
    with pytest.raises(ChalkproofError, match="the generated code fails: an index of x"):
        notes([r"w_k, x_n \in \mathbb{R}^D"], formula).export("F", ["w_k"])


def test_the_log_of_a_binomial_coefficient_is_right_in_any_company():
    value_and_grad = exported(r"\sum_{i=1}^N u_i \log \binom{n_i}{k_i}", "u_i")
    logs = value_and_grad(u=[1, 1], n=[2000, 2.5], k=[1000, 5])[1]["u"]
    np.testing.assert_allclose(logs, [math.log(math.comb(2000, 1000)), math.log(3 / 256)])
    logs = value_and_grad(u=np.float32([1]), n=[10**6], k=[1])[1]["u"]
    np.testing.assert_allclose(logs, np.float32([math.log(10**6)]), rtol=1e-6, strict=True)


def test_a_variance_that_is_defined_as_a_square_may_be_zero():
    model = notes([], r"\sigma^2 = \sum_{k=1}^D x_k^2", r"F := \frac{x_1}{\sqrt{\sigma^2 + 4}}")
    assert list(model.function("F", ["x_k"])(x=[0, 0])[1]["x"]) == [0.5, 0]
