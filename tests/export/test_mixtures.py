"""Mixtures stay finite where their densities, determinants and powers do not."""

import math

import numpy as np
import pytest
from export.models import EXAMPLES, MIXED, function, notes
from scipy import special, stats

pytestmark = pytest.mark.filterwarnings("error")

PI = np.array([0.25, 0.75])


def log_likelihood(logs):
    return special.logsumexp(logs, b=PI, axis=1).sum()


@pytest.fixture(scope="module")
def wide():
    """Points, means and variances for which (2π)ᴰ overflows, and each density underflows."""
    random = np.random.default_rng(0)
    x, mu, v = random.normal(size=(3, 400)), random.normal(size=(2, 400)) / 50, np.array([0.1, 0.1])
    return x, mu, v, stats.norm.logpdf(x[:, None], mu, np.sqrt(v)[:, None]).sum(axis=2)


def test_gaussians_in_many_dimensions(wide):
    x, mu, v, logs = wide
    full = function("Gaussian mixture")(x=x, mu=mu, pi=PI, Sigma=v[:, None, None] * np.eye(400))
    spherical = function("spherical mixture")(x=x, mu=mu, pi=PI, v=v)
    shares = special.softmax(logs + np.log(PI), axis=1)
    slope = np.einsum("nk,nkd->kd", shares, mu - x[:, None]) / v[:, None]
    for value, gradients in (full, spherical):
        assert value == pytest.approx(-log_likelihood(logs), rel=1e-12)
        np.testing.assert_allclose(gradients["mu"], slope, 1e-9, 1e-9)
    np.testing.assert_allclose(np.trace(full[1]["Sigma"], 0, 1, 2), spherical[1]["v"], 1e-9)


def test_a_product_of_gaussians_with_either_sign_of_the_deviation(wide):
    x, mu, v, logs = wide
    formula = MIXED + r"\prod_{d=1}^D \mathcal{N}(x_{nd} \mid \mu_{kd}, s_{kd}^2)"
    s = np.sqrt(v)[:, None] * np.sign(mu)
    value = notes([], formula).function("E")(x=x, mu=mu, pi=PI, s=s)
    assert value == pytest.approx(-log_likelihood(logs), rel=1e-12)


def test_responsibilities_in_many_dimensions(wide):
    x, mu, v, logs = wide
    density = r"\pi_# \mathcal{N}(x_n \mid \mu_#, \Sigma_#)"
    top, bottom = (density.replace("#", index) for index in "kj")
    formula = rf"\gamma_{{nk}} := \frac{{{top}}}{{\sum_{{j=1}}^K {bottom}}}"
    value = notes(EXAMPLES["Gaussian mixture"].assume, formula).function(r"\gamma_{nk}")
    got = value(x=x, mu=mu, pi=PI, Sigma=v[:, None, None] * np.eye(400))
    np.testing.assert_allclose(got, special.softmax(logs + np.log(PI), axis=1), 1e-9)


def test_a_gradient_through_the_responsibilities():
    term = r"a_# \exp(-(x_n - m_#)^2)"
    top, bottom = (term.replace("#", index) for index in "kj")
    model = notes(
        [],
        rf"\gamma_{{nk}} := \frac{{{top}}}{{\sum_{{j=1}}^K {bottom}}}",
        r"Q := \sum_{n=1}^N \sum_{k=1}^K \gamma_{nk} (\log a_k - (x_n - m_k)^2)",
    )
    x, m, nudge = np.array([0.0, 1.0, 3.0]), np.array([0.5, 2.0]), np.array([1e-6, 0])
    up, down = (np.log(PI) - (x[:, None] - m - it) ** 2 for it in (nudge, -nudge))
    change = np.sum(special.softmax(up, 1) * up - special.softmax(down, 1) * down)
    _, gradients = model.function("Q", ["m_k"])(x=x, m=m, a=PI)
    assert gradients["m"][0] == pytest.approx(change / 2e-6, rel=1e-6)


def test_large_counts():
    x, r = np.array([0, 900, 1100]), np.array([950.0, 1000.0])
    value, _ = function("Poisson mixture")(x=x, r=r, pi=PI)
    assert value == pytest.approx(-log_likelihood(stats.poisson.logpmf(x[:, None], r)), rel=1e-11)


def test_many_bits_of_which_one_is_never_set():
    x, m = np.ones((1, 2001)), np.full((2, 2001), 0.5)
    x[:, 0] = m[:, 0] = 0
    assert function("Bernoulli mixture")(x=x, m=m, pi=PI)[0] == pytest.approx(2000 * math.log(2))


def test_a_weight_may_be_zero_or_negative():
    value, gradients = function("mixture")(x=[0], m=[0, 0, 1], a=[3, -1, 0])
    assert value == pytest.approx(-math.log(2))
    np.testing.assert_allclose(gradients["a"], [-0.5, -0.5, -0.5 / math.e])


def test_a_polynomial_under_a_logarithm_keeps_its_negative_base():
    value_and_grad = notes([], r"F := \log \sum_{k=0}^K a_k u^k").function("F", ["u"])
    assert value_and_grad(u=-2, a=[1, 1, 1]) == (pytest.approx(math.log(3)), {"u": -1})
