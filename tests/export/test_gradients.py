import numpy as np
import pytest
from export.models import EXAMPLES, function, source
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression


def finite_difference(value, arguments, name, step=1e-6):
    centre = np.array(arguments[name], dtype=float)
    slopes = np.zeros_like(centre)
    for place in np.ndindex(centre.shape):
        nudge = np.zeros_like(centre)
        nudge[place] = step
        up, down = (value(**arguments | {name: centre + sign * nudge}) for sign in (1, -1))
        slopes[place] = (up - down) / (2 * step)
    return slopes


@pytest.mark.parametrize("name", EXAMPLES)
def test_agrees_with_finite_differences(name):
    example = EXAMPLES[name]
    arguments = example.arguments(np.random.default_rng(1))
    value, gradients = function(name)(**arguments)
    assert value == pytest.approx(example.value(**arguments), rel=1e-10)
    assert len(gradients) == len(example.wrt)
    for variable, gradient in gradients.items():
        expected = finite_difference(example.value, arguments, variable)
        np.testing.assert_allclose(gradient, expected, rtol=1e-6, atol=1e-6, strict=True)


@pytest.mark.parametrize(
    ("name", "present", "absent"),
    [
        ("logistic", ["x @ w + b", " @ x", "_Logit("], ["einsum", "prod("]),
        ("logistic written out", ["z = x @ w + b", "grad_z = logit.error()"], ["np.exp"]),
        ("softmax regression", ["z = np.matmul(x, w.T", "_Softmax(z", "grad_z.T @ x"], []),
        ("multivariate Gaussian", ["np.linalg.solve(", "_logdet(S)"], ["np.linalg.det"]),
        ("autoregression", ["x[1:]", "x[:-1]", "_scatter("], ["np.equal"]),
    ],
)
def test_code_works_on_whole_arrays(name, present, absent):
    body = source(name).partition("def value_and_grad")[2].partition("\n\n\n")[0]
    assert {text: body.count(text) > 0 for text in present} == dict.fromkeys(present, True)
    assert [text for text in [*absent, "for "] if text in body] == []


def test_gradient_descent_reaches_scikit_learn():
    features, t = load_breast_cancer(return_X_y=True)
    x = features[:, [0, 1, 4, 8]]
    x = (x - x.mean(axis=0)) / x.std(axis=0)
    fitted = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12).fit(x, t)
    value_and_grad = function("logistic")
    w, b = np.zeros(4), 0.0
    for _ in range(2500):
        _, gradients = value_and_grad(w=w, b=b, x=x, t=t)
        w, b = w - 0.01 * gradients["w"], b - 0.01 * gradients["b"]
    np.testing.assert_allclose([*w, b], [*fitted.coef_[0], *fitted.intercept_], rtol=1e-7)
