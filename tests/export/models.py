"""Models to export: the text, the target, and for each argument how to make a value.

Each `value` also runs with `torch` or `jax.numpy` in the place of `np`.
"""

import math
import re
from dataclasses import dataclass
from functools import cache

import numpy as np

import chalkproof
from chalkproof.export import load_function


def notes(assume, *formulas):
    directives = "".join(f"<!-- chalk: assume {line} -->\n" for line in assume)
    return chalkproof.loads(directives + "".join(f"\n$${line}$$\n" for line in formulas))


@dataclass(frozen=True)
class Example:
    assume: tuple
    formulas: tuple
    wrt: tuple
    arguments: object
    value: object

    @property
    def target(self):
        return re.match(r"[^ (]+", self.formulas[-1])[0]


def normal(**shapes):
    return lambda rng: {name: rng.normal(size=shape) for name, shape in shapes.items()}


def also(make, **others):
    return lambda rng: make(rng) | {name: other(rng) for name, other in others.items()}


def definite(rng):
    root = rng.normal(size=(3, 3))
    return root @ root.T + np.eye(3)


def softmax(z):
    return np.exp(z) / np.exp(z).sum(axis=-1, keepdims=True)


def relu(z):
    return np.clip(z, 0, None)


def gaussian(x, mean, variance):
    return np.exp(-((x - mean) ** 2) / (2 * variance)) / np.sqrt(2 * np.pi * variance)


def gaussians(x, mu, Sigma):
    gaps = x[:, None] - mu
    distances = np.einsum("nki,kij,nkj->nk", gaps, np.linalg.inv(Sigma), gaps)
    return np.exp(-distances / 2) / np.sqrt(np.linalg.det(2 * np.pi * Sigma))


def layer_norm(x, gamma, beta, epsilon):
    centred = x - x.mean(axis=-1, keepdims=True)
    return gamma * centred / np.sqrt((centred**2).mean(axis=-1, keepdims=True) + epsilon) + beta


def six_links(z):
    for _ in range(2):
        z = np.log(1 + np.exp(np.tanh(z)))
        z = z / np.sqrt(1 + z**2)
    return z


def fractions(*shape):
    return lambda rng: rng.uniform(0.2, 0.8, shape)


def bernoulli(z, t):
    y = 1 / (1 + np.exp(-z))
    return -np.sum(t * np.log(y) + (1 - t) * np.log(1 - y))


VECTORS = r"w, x_n \in \mathbb{R}^D"
LABELS = r"t_n \in \{0,1\}"
MIXED = r"E := -\sum_{n=1}^N \log \sum_{k=1}^K \pi_k "
labelled = also(normal(w=3, b=(), x=(5, 3)), t=lambda rng: rng.integers(2, size=5))
classified = also(normal(w=(4, 3), x=(5, 3)), t=lambda rng: np.eye(4)[rng.integers(4, size=5)])

EXAMPLES = {
    "logistic": Example(
        (VECTORS, LABELS),
        (
            r"y_n := \sigma(w^\top x_n + b)",
            r"L(w, b) := \prod_{n=1}^N y_n^{t_n} (1 - y_n)^{1 - t_n}",
            r"E(w, b) := -\log L(w, b)",
        ),
        ("w", "b"),
        labelled,
        lambda w, b, x, t: bernoulli(x @ w + b, t),
    ),
    "logistic written out": Example(
        (VECTORS,),
        (
            r"z_n := w^\top x_n + b",
            r"y_n := \frac{1}{1 + e^{-z_n}}",
            r"E := -\sum_{n=1}^N \left( t_n \log y_n + (1 - t_n) \log(1 - y_n) \right)",
        ),
        ("w", "b"),
        labelled,
        lambda w, b, x, t: bernoulli(x @ w + b, t),
    ),
    "logistic by softplus": Example(
        (VECTORS,),
        (r"z_n := w^\top x_n + b", r"E := \sum_{n=1}^N (\log(1 + e^{z_n}) - t_n z_n)"),
        ("w", "b"),
        labelled,
        lambda w, b, x, t: bernoulli(x @ w + b, t),
    ),
    "softmax": Example(
        (r"z, t \in \mathbb{R}^K", r"\sum_{k=1}^K t_k = 1"),
        (r"y_k := \frac{e^{z_k}}{\sum_{m=1}^K e^{z_m}}", r"L := -\sum_{k=1}^K t_k \log y_k"),
        ("z",),
        also(normal(z=4), t=lambda rng: rng.dirichlet(np.ones(4))),
        lambda z, t: -t @ np.log(softmax(z)),
    ),
    "softmax by log-sum-exp": Example(
        (r"z, t \in \mathbb{R}^K",),
        (r"L := \log \sum_{m=1}^K e^{z_m} - \sum_{k=1}^K t_k z_k",),
        ("z",),
        normal(z=4, t=4),
        lambda z, t: np.log(np.exp(z).sum()) - t @ z,
    ),
    "softmax of one class": Example(
        (r"z \in \mathbb{R}^K",),
        (r"y_k := \frac{e^{z_k}}{\sum_{m=1}^K e^{z_m}}", r"L := -\log y_j"),
        ("z",),
        also(normal(z=4), j=lambda rng: 3),
        lambda z, j: -np.log(softmax(z)[j - 1]),
    ),
    "softmax regression": Example(
        (r"w_k, x_n \in \mathbb{R}^D",),
        (
            r"z_{nk} := w_k^\top x_n",
            r"y_{nk} := \frac{\exp(z_{nk})}{\sum_{m=1}^K \exp(z_{nm})}",
            r"E := -\sum_{n=1}^N \sum_{k=1}^K t_{nk} \log y_{nk}",
        ),
        ("w",),
        classified,
        lambda w, x, t: -np.sum(t * np.log(softmax(x @ w.T))),
    ),
    "softmax regression by a matrix": Example(
        (r"W \in \mathbb{R}^{K \times D}", r"x_n \in \mathbb{R}^D", r"b \in \mathbb{R}^K"),
        (
            r"z_{nk} := (W x_n + b)_k",
            r"y_{nk} := \frac{\exp(z_{nk})}{\sum_{m=1}^K \exp(z_{nm})}",
            r"E := -\frac{1}{N} \sum_{n=1}^N \sum_{k=1}^K t_{nk} \log y_{nk}",
        ),
        ("W", "b"),
        normal(W=(4, 3), b=4, x=(5, 3), t=(5, 4)),
        lambda W, b, x, t: -np.sum(t * np.log(softmax(x @ W.T + b))) / len(x),
    ),
    "ridge": Example(
        (r"X \in \mathbb{R}^{N \times D}", r"\mathbf{w} \in \mathbb{R}^D", r"y \in \mathbb{R}^N"),
        (r"J := \frac{1}{2} \|X \mathbf{w} - y\|^2 + \lambda \mathbf{w}^\top \mathbf{w}",),
        (r"\mathbf{w}", r"\lambda"),
        normal(X=(5, 3), w=3, y=5, lambda_=()),
        lambda X, w, y, lambda_: np.sum((X @ w - y) ** 2) / 2 + lambda_ * w @ w,
    ),
    "Poisson": Example(
        (VECTORS,),
        (
            r"\mu_n := \exp(w^\top x_n)",
            r"E := -\log \prod_{n=1}^N \frac{\mu_n^{y_n} e^{-\mu_n}}{y_n!}",
        ),
        ("w",),
        also(normal(w=3, x=(4, 3)), y=lambda rng: np.arange(4)),
        lambda w, x, y: np.sum(np.exp(x @ w) - y * (x @ w)) + math.log(12),
    ),
    "Gaussian": Example(
        (r"s > 0",),
        (
            r"p_n := \frac{1}{\sqrt{2 \pi s^2}} \exp\left(-\frac{(x_n - \mu)^2}{2 s^2}\right)",
            r"E := -\log \prod_{n=1}^N p_n",
        ),
        (r"\mu", "s"),
        also(normal(x=5, mu=()), s=lambda rng: 0.7),
        lambda x, mu, s: np.sum((x - mu) ** 2 / s**2 + np.log(2 * np.pi * s**2)) / 2,
    ),
    "multivariate Gaussian": Example(
        (r"x_n, \mu \in \mathbb{R}^D", r"S \in \mathbb{R}^{D \times D}"),
        (r"E := N \log \det(S) + \sum_{n=1}^N (x_n - \mu)^\top S^{-1} (x_n - \mu)",),
        (r"\mu", "S"),
        also(normal(x=(5, 3), mu=3), S=lambda rng: definite(rng) + np.tri(3) / 4),
        lambda x, mu, S: (
            5 * np.log(np.linalg.det(S)) + np.sum((x - mu) @ np.linalg.inv(S) * (x - mu))
        ),
    ),
    "factorisation": Example(
        (r"u_i, v_j \in \mathbb{R}^K",),
        (r"E := \sum_{i=1}^M \sum_{j=1}^N (r_{ij} - u_i^\top v_j)^2",),
        ("u_i", "v_j"),
        normal(u=(4, 2), v=(3, 2), r=(4, 3)),
        lambda u, v, r: np.sum((r - u @ v.T) ** 2),
    ),
    "network": Example(
        (r"W \in \mathbb{R}^{H \times D}", r"x_n \in \mathbb{R}^D", r"v, c \in \mathbb{R}^H"),
        (
            r"h_n := \tanh(W x_n + c)",
            r"\hat{y}_n := v^\top h_n",
            r"E := \frac{1}{2N} \sum_{n=1}^N (\hat{y}_n - y_n)^2",
        ),
        ("W", "c", "v"),
        normal(W=(4, 3), c=4, v=4, x=(5, 3), y=5),
        lambda W, c, v, x, y: np.mean((np.tanh(x @ W.T + c) @ v - y) ** 2) / 2,
    ),
    "trace": Example(
        (r"A, B \in \mathbb{R}^{D \times D}",),
        (r"F := \operatorname{tr}(A^\top B A) + \operatorname{tr}(A)",),
        ("A", "B"),
        normal(A=(3, 3), B=(3, 3)),
        lambda A, B: np.trace(A.T @ B @ A) + np.trace(A),
    ),
    "autoregression": Example(
        (),
        (r"E := \sum_{n=2}^N (x_n - a x_{n-1})^2",),
        ("a", "x_n"),
        normal(x=6, a=()),
        lambda x, a: np.sum((x[1:] - a * x[:-1]) ** 2),
    ),
    "polynomial": Example(
        (),
        (r"E := \sum_{n=1}^N \left( y_n - \sum_{j=0}^M a_j x_n^j \right)^2",),
        ("a_j",),
        normal(a=3, x=5, y=5),
        lambda a, x, y: np.sum((y - (a[0] + a[1] * x + a[2] * x**2)) ** 2),
    ),
    "line": Example(
        (),
        (r"S := \sum_{i=1}^n (y_i - \beta_0 - \beta_1 x_i)^2",),
        (r"\beta_0", r"\beta_1"),
        normal(beta_0=(), beta_1=(), x=5, y=5),
        lambda beta_0, beta_1, x, y: np.sum((y - beta_0 - beta_1 * x) ** 2),
    ),
    "pairs": Example(
        (),
        (r"U := \sum_{i=1}^N \sum_{j=1}^{i} \cos(x_i) y_j",),
        ("x_i",),
        normal(x=4, y=4),
        lambda x, y: np.cos(x) @ np.cumsum(y, 0),
    ),
    "distinct pairs": Example(
        (),
        (r"U := \sum_{i=1}^N \sum_{j \ne i} (x_i - x_j)^2",),
        ("x_i",),
        normal(x=4),
        lambda x: np.sum((x[:, None] - x) ** 2),
    ),
    "Huber": Example(
        (r"c > 0",),
        (
            r"r_n := y_n - a x_n",
            r"E := \sum_{n=1}^N \begin{cases} r_n^2 / 2 & |r_n| \le c \\"
            r" c (|r_n| - c / 2) & \text{otherwise} \end{cases}",
        ),
        ("a",),
        also(normal(a=(), x=9, y=9), c=lambda rng: 0.6),
        lambda a, x, y, c: np.sum((y - a * x) ** 2 - relu(abs(y - a * x) - c) ** 2) / 2,
    ),
    "product": Example(
        (),
        (r"P := \prod_{i=1}^N x_i",),
        ("x_i",),
        lambda rng: {"x": np.array([2.0, 0.0, -3.0, 0.5])},
        lambda x: x.prod(),
    ),
    "hinge": Example(
        (VECTORS,),
        (r"E := \sum_{n=1}^N \max(0, 1 - t_n w^\top x_n) + \sum_{d=1}^D |w_d|",),
        ("w",),
        normal(w=3, x=(5, 3), t=5),
        lambda w, x, t: relu(1 - t * (x @ w)).sum() + np.abs(w).sum(),
    ),
    "fixed sizes": Example(
        (r"W \in \mathbb{R}^{6 \times 20}", r"x_n \in \mathbb{R}^{20}"),
        (r"E := \frac{1}{20} \sum_{n=1}^N \|W x_n\|^2",),
        ("W",),
        normal(W=(6, 20), x=(2, 20)),
        lambda W, x: np.sum((x @ W.T) ** 2) / 20,
    ),
    "class labels": Example(
        (r"W \in \mathbb{R}^{K \times D}", r"x_n \in \mathbb{R}^D", r"c_n \in \{1, \ldots, K\}"),
        (r"z_n := W x_n", r"E := \sum_{n=1}^N (\log \sum_{m=1}^K \exp((z_n)_m) - (z_n)_{c_n})"),
        ("W",),
        also(normal(W=(4, 3), x=(5, 3)), c=lambda rng: rng.integers(1, 5, size=5)),
        lambda W, x, c: -np.log(softmax(x @ W.T)[np.arange(5), c - 1]).sum(),
    ),
    "mixture": Example(
        (r"a_k > 0",),
        (r"E := -\sum_{n=1}^N \log \sum_{k=1}^K a_k \exp(-(x_n - m_k)^2)",),
        ("a_k", "m_k"),
        also(normal(x=5, m=3), a=lambda rng: rng.dirichlet(np.ones(3))),
        lambda x, m, a: -np.log(np.exp(-((x[:, None] - m) ** 2)) @ a).sum(),
    ),
    "Gaussian mixture": Example(
        (r"x_n, \mu_k \in \mathbb{R}^D", r"\Sigma_k \in \mathbb{R}^{D \times D}"),
        (MIXED + r"\mathcal{N}(x_n \mid \mu_k, \Sigma_k)",),
        (r"\pi_k", r"\mu_k", r"\Sigma_k"),
        also(
            normal(x=(5, 3), mu=(2, 3)),
            pi=fractions(2),
            Sigma=lambda rng: np.array([definite(rng), definite(rng) + np.tri(3) / 4]),
        ),
        lambda x, pi, mu, Sigma: -np.log(gaussians(x, mu, Sigma) @ pi).sum(),
    ),
    "spherical mixture": Example(
        (r"x_n, \mu_k \in \mathbb{R}^D",),
        (MIXED + r"\mathcal{N}(x_n \mid \mu_k, v_k I)",),
        (r"\pi_k", r"\mu_k", "v_k"),
        also(normal(x=(5, 3), mu=(2, 3)), pi=fractions(2), v=fractions(2)),
        lambda x, pi, mu, v: -np.log(gaussian(x[:, None], mu, v[:, None]).prod(axis=2) @ pi).sum(),
    ),
    "mixture by logits": Example(
        (),
        (
            r"\pi_k := \frac{e^{a_k}}{\sum_{j=1}^K e^{a_j}}",
            MIXED + r"\mathcal{N}(x_n \mid \mu_k, s_k^2)",
        ),
        ("a_k", r"\mu_k", "s_k"),
        also(normal(x=5, mu=3, a=3), s=fractions(3)),
        lambda x, a, mu, s: -np.log(gaussian(x[:, None], mu, s**2) @ softmax(a)).sum(),
    ),
    "Bernoulli mixture": Example(
        (),
        (MIXED + r"\prod_{d=1}^D m_{kd}^{x_{nd}} (1 - m_{kd})^{1 - x_{nd}}",),
        (r"\pi_k", "m_{kd}"),
        also(normal(), x=lambda rng: np.tri(5, 3), pi=fractions(2), m=fractions(2, 3)),
        lambda x, pi, m: -np.log((1 - abs(x[:, None] - m)).prod(axis=2) @ pi).sum(),
    ),
    "Poisson mixture": Example(
        (),
        (MIXED + r"\frac{r_k^{x_n} e^{-r_k}}{x_n!}",),
        (r"\pi_k", "r_k"),
        also(normal(), x=lambda rng: np.arange(4), pi=fractions(2), r=fractions(2)),
        lambda x, pi, r: math.log(12) - np.log(r ** x[:, None] * np.exp(-r) @ pi).sum(),
    ),
    "layer norm": Example(
        (),
        (
            r"\mu_n := \frac{1}{D} \sum_{k=1}^D x_{nk}",
            r"v_n := \frac{1}{D} \sum_{k=1}^D (x_{nk} - \mu_n)^2",
            r"\hat{x}_{ni} := \frac{x_{ni} - \mu_n}{\sqrt{v_n + \epsilon}}",
            r"y_{ni} := \gamma_i \hat{x}_{ni} + \beta_i",
            r"E := \sum_{n=1}^N \sum_{i=1}^D (y_{ni} - t_{ni})^2",
        ),
        ("x", r"\gamma", r"\beta"),
        also(normal(x=(5, 3), t=(5, 3), gamma=3, beta=3), epsilon=fractions()),
        lambda t, **others: np.sum((layer_norm(**others) - t) ** 2),
    ),
    "attention": Example(
        (r"Q, K \in \mathbb{R}^{T \times d}", r"V, Y \in \mathbb{R}^{T \times c}"),
        (
            r"S := \frac{Q K^\top}{\sqrt{d}}",
            r"P := \operatorname{softmax}(S)",
            r"E := \|P V - Y\|_F^2",
        ),
        ("Q", "K", "V"),
        normal(Q=(5, 4), K=(5, 4), V=(5, 3), Y=(5, 3)),
        lambda Q, K, V, Y: np.sum((softmax(Q @ K.T / 2) @ V - Y) ** 2),
    ),
    "two hidden layers": Example(
        (
            r"W \in \mathbb{R}^{H \times D}",
            r"U \in \mathbb{R}^{H \times H}",
            r"V \in \mathbb{R}^{K \times H}",
            r"x_n \in \mathbb{R}^D",
            r"t_n \in \mathbb{R}^K",
        ),
        (
            r"h_n := \operatorname{ReLU}(W x_n)",
            r"g_n := h_n + \operatorname{ReLU}(U h_n)",
            r"y_n := \operatorname{softmax}(V g_n)",
            r"E := -\sum_{n=1}^N t_n^\top \log y_n",
        ),
        ("W", "U", "V"),
        normal(W=(6, 3), U=(6, 6), V=(2, 6), x=(5, 3), t=(5, 2)),
        lambda W, U, V, x, t: (
            -np.sum(t * np.log(softmax(((h := relu(x @ W.T)) + relu(h @ U.T)) @ V.T)))
        ),
    ),
    "six links": Example(
        (VECTORS,),
        (
            r"a_n := \tanh(w^\top x_n)",
            r"b_n := \log(1 + e^{a_n})",
            r"c_n := \frac{b_n}{\sqrt{1 + b_n^2}}",
            r"f_n := \tanh(c_n)",
            r"g_n := \log(1 + e^{f_n})",
            r"h_n := \frac{g_n}{\sqrt{1 + g_n^2}}",
            r"E := \sum_{n=1}^N (h_n - t_n)^2",
        ),
        ("w",),
        normal(w=3, x=(5, 3), t=5),
        lambda w, x, t: np.sum((six_links(x @ w) - t) ** 2),
    ),
}


@cache
def document(name):
    return notes(EXAMPLES[name].assume, *EXAMPLES[name].formulas)


@cache
def source(name, to="numpy"):
    return document(name).export(EXAMPLES[name].target, EXAMPLES[name].wrt, to=to)


def function(name, to="numpy"):
    return load_function(source(name, to))
