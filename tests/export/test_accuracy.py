import mpmath
import numpy as np
import pytest
from export.models import function, notes, source

from chalkproof.export import load_function

pytestmark = pytest.mark.filterwarnings("error")

BINARY = ["logistic", "logistic written out", "logistic by softplus"]
SOFTMAX = ["softmax", "softmax by log-sum-exp"]


@pytest.fixture(autouse=True)
def many_digits():
    with mpmath.workdps(700):
        yield


def assert_close(got, exact):
    np.testing.assert_allclose(got, np.array(exact, dtype=float), rtol=1e-12, atol=0)


@pytest.mark.parametrize("name", BINARY)
@pytest.mark.parametrize("t", [0, 1])
def test_binary_cross_entropy(name, t):
    value_and_grad = function(name)
    for z in (-700, -40, -1e-9, 0, 3, 40, 700):
        y = 1 / (1 + mpmath.exp(-mpmath.mpf(z)))
        value, gradients = value_and_grad(w=[z / 2], b=0, x=[[2]], t=[t])
        assert_close(value, -mpmath.log(y if t else 1 - y))
        assert_close([*gradients["w"], gradients["b"]], [2 * (y - t), y - t])


@pytest.mark.parametrize("name", SOFTMAX)
@pytest.mark.parametrize("z", [(40, 0, -40), (0, 40, 1), (700, 3, 0), (40, 40, -40), (0, 0, 0)])
def test_softmax_cross_entropy(name, z):
    y = [mpmath.exp(k) / sum(map(mpmath.exp, z)) for k in z]
    value, gradients = function(name)(z=z, t=[1, 0, 0])
    assert_close(value, -mpmath.log(y[0]))
    assert_close(gradients["z"], [y[0] - 1, *y[1:]])


def test_softmax_regression_with_a_tiny_loss():
    tail = 1 / (1 + mpmath.exp(40))
    value, gradients = function("softmax regression")(w=[[20], [-20]], x=[[1]], t=[[1, 0]])
    assert_close(value, -mpmath.log(1 - tail))
    assert_close(gradients["w"], [[-tail], [tail]])


@pytest.mark.parametrize("z", [-700, -40, 1e-17, 40, 700])
def test_tiles_keep_the_accuracy(z):
    x = [[z], [z * 0.99], [z * 0.98]]
    tails = [1 / (1 + mpmath.exp(row[0])) for row in x]
    loss = -sum(mpmath.log(1 - tail) for tail in tails)
    slope = -sum(tail * row[0] for tail, row in zip(tails, x, strict=True))
    binary = load_function(source("logistic"), tile_rows=2)(w=[1], b=0, x=x, t=[1] * 3)
    assert_close([binary[0], *binary[1]["w"]], [loss, slope])
    softmax = load_function(source("softmax regression"), tile_rows=2)
    value, gradients = softmax(w=[[1], [0]], x=x, t=[[1, 0]] * 3)
    assert_close([value, *gradients["w"][:, 0]], [loss, slope, -slope])


@pytest.mark.parametrize("name", BINARY)
def test_binary_is_right_far_out(name):
    x, t = [[800], [800], [-800], [-800]], [0, 1, 0, 1]
    value, gradients = function(name)(w=[1], b=0, x=x, t=t)
    assert (value, *gradients["w"], gradients["b"]) == (1600, 1600, 0)


@pytest.mark.parametrize("name", SOFTMAX)
def test_softmax_is_right_far_out(name):
    value, gradients = function(name)(z=[800, -800, 0], t=[0, 1, 0])
    assert (value, *gradients["z"]) == (1600, 1, -1, 0)


@pytest.mark.parametrize(
    ("formula", "exact", "points"),
    [
        (r"\log(1 + u)", lambda u: mpmath.log(1 + u), [1e-20]),
        (r"e^u - 1", lambda u: mpmath.exp(u) - 1, [1e-20, -40]),
        (r"1 - \sigma(u)", lambda u: 1 / (1 + mpmath.exp(u)), [-700, 40, 700]),
        (r"\frac{e^u}{1 + e^u}", lambda u: 1 / (1 + mpmath.exp(-u)), [-700, 40, 800]),
        (r"(\sigma(u) - 1)^2", lambda u: (1 + mpmath.exp(u)) ** -2, [-40, 40]),
        (r"\log(e^u + e^{2u})", lambda u: u + mpmath.log(1 + mpmath.exp(u)), [-800, 800]),
        (r"\log \cosh(u)", lambda u: mpmath.log(mpmath.cosh(u)), [1e-10, -2, 800]),
        (r"\tanh(u)", mpmath.tanh, [40, -800]),
        (r"\log(u^{400} e^{-u})", lambda u: 400 * mpmath.log(abs(u)) - u, [-30, 1000]),
    ],
)
def test_scalar_rewrites(formula, exact, points):
    value_and_grad = notes([], f"F := {formula}").function("F", ["u"])
    for u in points:
        value, gradients = value_and_grad(u=u)
        assert_close([value, gradients["u"]], [exact(mpmath.mpf(u)), mpmath.diff(exact, u)])


def test_a_layer_of_tanh_from_one_exponential():
    model = notes([], r"F := \sum_{n=1}^N \sum_{k=1}^K a_{nk} \tanh(z_{nk})")
    z = [-300, -20, -0.06, -0.05, -1e-12, 0, 1e-5, 0.5, 40]
    assert "_Tanh(" in (text := model.export("F", ["a_{nk}", "z_{nk}"]))
    _, gradients = load_function(text)(a=np.ones((1, len(z))), z=[z])
    assert_close(gradients["a"], [[mpmath.tanh(u) for u in z]])
    assert_close(gradients["z"], [[mpmath.sech(u) ** 2 for u in z]])


def test_zero_log_zero_is_zero():
    entropy = notes([], r"H := -a \sum_{k=1}^K p_k \log p_k").function("H", ["a"])
    assert_close(entropy(a=1, p=[0.5, 0, 0.5])[0], mpmath.log(2))


def test_a_mixture_far_from_every_centre():
    value, gradients = function("mixture")(x=[40], m=[0, 1], a=[0.5, 0.5])
    near, far = mpmath.exp(-(39**2)), mpmath.exp(-(40**2))
    assert_close(value, -mpmath.log((near + far) / 2))
    assert_close(gradients["a"], [-2 * far / (near + far), -2 * near / (near + far)])
    assert_close(gradients["m"], [-80 * far / (near + far), -78 * near / (near + far)])
