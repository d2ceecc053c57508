"""The models of `generated_code.py`: as a document, in JAX as a user would write it, and data."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

K = 10  # classes, or components
H = 64  # hidden units
REGRESSIONS = ("logistic", "softmax")

Data = dict[str, Any]


@dataclass(frozen=True)
class Model:
    document: str
    wrt: list[str]
    loss: Callable[..., Any]  # takes the data in order, the variables first
    draw: Callable[[np.random.Generator, int, int], Data]
    sizes: list[tuple[int, int]]


def weights(random: np.random.Generator, *shape: int) -> Any:
    return random.normal(size=shape) / np.sqrt(shape[-1])


def classified(random: np.random.Generator, rows: int, columns: int) -> Data:
    return {"x": random.normal(size=(rows, columns)), "t": np.eye(K)[random.integers(K, size=rows)]}


def logistic(w: Any, b: Any, x: Any, t: Any) -> Any:
    z = x @ w + b
    return (jax.nn.softplus(z) - t * z).sum()


def softmax(w: Any, b: Any, x: Any, t: Any) -> Any:
    return -(t * jax.nn.log_softmax(x @ w.T + b)).sum()


def layer_norm(x: Any, gamma: Any, beta: Any, epsilon: Any, t: Any) -> Any:
    centred = x - x.mean(axis=1, keepdims=True)
    scale = jax.lax.rsqrt((centred**2).mean(axis=1, keepdims=True) + epsilon)
    return ((gamma * centred * scale + beta - t) ** 2).sum()


def mixture(pi: Any, mu: Any, Sigma: Any, x: Any) -> Any:
    gaps = x - mu[:, None]
    distances = ((gaps @ jnp.linalg.inv(Sigma)) * gaps).sum(axis=2)
    logs = jnp.log(pi) - jnp.linalg.slogdet(2 * jnp.pi * Sigma)[1] / 2
    return -jax.nn.logsumexp(logs[:, None] - distances / 2, axis=0).sum()


MODELS = {
    "logistic": Model(
        r"""
<!-- chalk: assume w, x_n \in \mathbb{R}^D -->

$$y_n := \sigma(w^\top x_n + b)$$

$$E := -\sum_{n=1}^N (t_n \log y_n + (1 - t_n) \log(1 - y_n))$$
""",
        ["w", "b"],
        logistic,
        lambda random, rows, columns: {
            "w": weights(random, columns),
            "b": random.normal(size=()),
            "x": random.normal(size=(rows, columns)),
            "t": random.integers(2, size=rows).astype(float),
        },
        [(100, 10), (10**4, 100), (10**6, 50)],
    ),
    "softmax": Model(
        r"""
<!-- chalk: assume w_k, x_n \in \mathbb{R}^D -->

$$z_{nk} := w_k^\top x_n + b_k$$

$$y_{nk} := \frac{\exp(z_{nk})}{\sum_{m=1}^K \exp(z_{nm})}$$

$$E := -\sum_{n=1}^N \sum_{k=1}^K t_{nk} \log y_{nk}$$
""",
        ["w", "b"],
        softmax,
        lambda random, rows, columns: {
            "w": weights(random, K, columns),
            "b": random.normal(size=K),
            **classified(random, rows, columns),
        },
        [(100, 10), (10**4, 100), (10**6, 50)],
    ),
    "layer norm": Model(
        r"""
$$\mu_n := \frac{1}{D} \sum_{k=1}^D x_{nk}$$

$$v_n := \frac{1}{D} \sum_{k=1}^D (x_{nk} - \mu_n)^2$$

$$\hat{x}_{ni} := \frac{x_{ni} - \mu_n}{\sqrt{v_n + \epsilon}}$$

$$y_{ni} := \gamma_i \hat{x}_{ni} + \beta_i$$

$$E := \sum_{n=1}^N \sum_{i=1}^D (y_{ni} - t_{ni})^2$$
""",
        ["x", r"\gamma", r"\beta"],
        layer_norm,
        lambda random, rows, columns: {
            "x": random.normal(size=(rows, columns)),
            "gamma": random.normal(size=columns),
            "beta": random.normal(size=columns),
            "epsilon": 1e-5,
            "t": random.normal(size=(rows, columns)),
        },
        [(100, 10), (10**4, 100), (10**5, 50)],
    ),
    "MLP": Model(
        r"""
<!-- chalk: assume W \in \mathbb{R}^{H \times D} -->
<!-- chalk: assume V \in \mathbb{R}^{K \times H} -->
<!-- chalk: assume x_n \in \mathbb{R}^D -->
<!-- chalk: assume c \in \mathbb{R}^H -->
<!-- chalk: assume b, t_n \in \mathbb{R}^K -->

$$h_n := \tanh(W x_n + c)$$

$$y_n := \operatorname{softmax}(V h_n + b)$$

$$E := -\sum_{n=1}^N t_n^\top \log y_n$$
""",
        ["W", "c", "V", "b"],
        lambda W, c, V, b, x, t: softmax(V, b, jnp.tanh(x @ W.T + c), t),
        lambda random, rows, columns: {
            "W": weights(random, H, columns),
            "c": random.normal(size=H),
            "V": weights(random, K, H),
            "b": random.normal(size=K),
            **classified(random, rows, columns),
        },
        [(100, 10), (10**4, 100), (10**5, 50)],
    ),
    "mixture": Model(
        r"""
<!-- chalk: assume x_n, \mu_k \in \mathbb{R}^D -->
<!-- chalk: assume \Sigma_k \in \mathbb{R}^{D \times D} -->

$$E := -\sum_{n=1}^N \log \sum_{k=1}^K \pi_k \mathcal{N}(x_n \mid \mu_k, \Sigma_k)$$
""",
        [r"\pi_k", r"\mu_k", r"\Sigma_k"],
        mixture,
        lambda random, rows, columns: {
            "pi": random.dirichlet(np.ones(K)),
            "mu": weights(random, K, columns),
            "Sigma": np.array([np.cov(random.normal(size=(columns, 200))) for _ in range(K)]),
            "x": random.normal(size=(rows, columns)),
        },
        [(100, 10), (10**4, 20), (10**5, 10)],
    ),
}
