"""Densities, events, moments and information."""

import re

import pytest
from support import report, verdicts

ABOUT = "!These are probability distributions."
ENTROPY = "!Write $H$ for entropy."
CARDS = r"!Here $P(F) = 0.2$, $P(G \mid F) = 0.5$ and $P(G \mid \bar F) = 0.25$."
SAMPLE = r"!Let $X_1, \dots, X_n$ be i.i.d. with $E[X_i] = \mu$ and $\text{Var}(X_i) = \sigma^2$."
DRAWS = r"!Let $X_1, \dots, X_n$ be i.i.d. with mean $\mu$ and variance $\sigma^2$."
PARTS = r"!Let $B_1, \dots, B_n$ be a partition of the sample space."

PROVED = [
    (r"p(u, v, w) = p(u | v, w) p(v | w) p(w)",),
    (r"p(w | u) = \frac{p(u | w) p(w)}{\int p(u | w') p(w') dw'}",),
    (r"p(u \mid \theta) = \int p(u \mid v, \theta) p(v \mid \theta) \, dv",),
    (r"p(\mathbf u \lvert \theta) p(\theta) = p(\mathbf u, \theta)",),
    (r"p(\mathbf w | \mathbf u) \propto p(\mathbf u | \mathbf w) p(\mathbf w)",),
    (r"\log p(w | u) = \log p(u | w) + \log p(w) + \text{const}",),
    (r"p(u, v; \theta) = p(u | v; \theta) p(v; \theta)",),
    (r"p(w | \mathcal D) = \frac{p(\mathcal D | w) p(w)}{p(\mathcal D)}",),
    (r"f_{U|V}(u|v) f_V(v) = f_{U,V}(u, v)",),
    (r"\Pr(U = u) = \sum_v \Pr(U = u \mid V = v) \Pr(V = v)",),
    (r"\sum_{u, v} p(u, v) \log \frac{p(u, v)}{p(v)} = \sum_{u, v} p(u, v) \log p(u | v)",),
    (r"P(F \cup G) = P(F) + P(G) - P(F \cap G)",),
    (r"\mathbb{P}(G) = \mathbb{P}(G|F)\mathbb{P}(F) + \mathbb{P}(G|F^c)(1 - \mathbb{P}(F))",),
    (r"P((F \cup G)^c) = P(F^c \cap G^c) = 1 - P(F \cup G)",),
    (r"P(F \text{ and } G) = P(F | G) P(G)",),
    (r"P(\text{wet} | \text{rain}) = \frac{P(\text{wet and rain})}{P(\text{rain})}",),
    (r"P(F \cup G) \le P(F) + P(G)",),
    ("!Let $F$ and $G$ be independent events.", r"P(F \cap G^c) = P(F) - P(F) P(G)"),
    (r"!Assume $u \perp\!\!\!\perp v \mid w$.", r"p(u | v, w) = p(u | w)"),
    (CARDS, r"P(F \mid G) = \frac{1}{3}"),
    (r"!Let $y \in \{0, 1\}$.", "P(y = 0 | u) = 1 - P(y = 1 | u)"),
    (r"p(\mathbf u_i, \mathbf v) = p(\mathbf u_i | \mathbf v) p(\mathbf v)",),
    (r"P(A_1 \cap A_2 \cap A_3) = P(A_1 \cap A_2) P(A_3 | A_1 \cap A_2)",),
    (r"\log p(u) \ge E_{v \sim q}[\log p(u, v) - \log q(v)]",),
    (
        r"\log p(u) = E_{q(v|u)}\left[\log \frac{p(u, v)}{q(v|u)}\right]"
        r" + D_{KL}(q(v|u) \| p(v|u))",
    ),
    (r"\mathrm{KL}(q \| p) \ge 0",),
    (ENTROPY, "H(U, V) = H(U) + H(V | U)"),
    (ENTROPY, "I(U; V) = I(V; U)"),
    (ENTROPY, "H(U) - H(U | V) = I(U, V)"),
    (r"p(u) = \sum_{k=1}^K p(z = k) p(u | z = k)",),
    (r"\log p(u) \ge \left\langle \log \frac{p(u, v)}{q(v)} \right\rangle_{q(v)}",),
    (r"!Let $K \sim \text{Bin}(6, 0.5)$.", r"P(K = 2) = \frac{15}{64}"),
    (r"!Let $K \sim \text{Bin}(n, p)$.", r"P(K = 0) = (1 - p)^n"),
    (r"!Let $K \sim \text{Poisson}(2)$.", r"P(K \ge 2) = 1 - 3e^{-2}"),
    (r"!Let $K \sim \text{Poisson}(\mu)$.", r"P(K = k) = \frac{\mu^k e^{-\mu}}{k!}"),
    (r"E_q[\log p(u | v)] = \int q(v | u) \log p(u | v) dv",),
    (ENTROPY, r"H(p, q) = H(p) + KL(p \| q)"),
    (r"E[U] = \sum_v E[U | V = v] P(V = v)",),
    (r"E[E[U | V]] = E[U]",),
    ("!Let $U$ and $V$ be independent.", r"\text{Var}(U - 2V) = \text{Var}(U) + 4\text{Var}(V)"),
    ("!Let $U$ and $V$ be independent.", "E[U | V] = E[U]"),
    (SAMPLE, r"\text{Var}\left(\frac{1}{n}\sum_{i=1}^n X_i\right) = \frac{\sigma^2}{n}"),
    (SAMPLE, r"E\left[\sum_{i=1}^n X_i^2\right] = n(\mu^2 + \sigma^2)"),
    (
        "!The draws $u_i$ are i.i.d.",
        r"\log p(u_1, \dots, u_n | \theta) = \sum_{j=1}^n \log p(u_j | \theta)",
    ),
    ("E[X^2] = 3c", "E[2X^2] = 6c"),
    (r"!Let $U \sim N(m, \sigma^2)$.", r"E[(U - m)^4] = 3\sigma^4"),
    (r"!Let $K \sim \text{Pois}(\lambda)$.", r"E[K(K-1)] = \lambda^2"),
    (r"!Let $U \sim \text{Beta}(a, b)$.", r"\text{Var}(U) = \frac{ab}{(a+b)^2(a+b+1)}"),
    (
        "P(C = c | u) = g(u)^c (1 - g(u))^{1-c}",
        r"\prod_{n=1}^N P(C = c_n | u_n) = \prod_{n=1}^N g(u_n)^{c_n} (1 - g(u_n))^{1-c_n}",
    ),
    (r"\log p_\theta(u) = E_{v \sim q_\phi(v|u)}[\log p_\theta(u)]",),
    (r"E_v[f(v)] = \int f(v) q(v | u) dv",),
    (r"p(u) = \int_\Theta p(u, \theta) d\theta",),
    (DRAWS, r"\text{Var}\left(\frac{1}{n}\sum_{j=1}^n X_j\right) = \frac{\sigma^2}{n}"),
    ("!The variable $U$ has zero mean and variance $v$.", "E[(U + 1)^2] = v + 1"),
    ("!Let $U$ and $V$ be uncorrelated.", r"\text{Var}(U + V) = \text{Var}(U) + \text{Var}(V)"),
    (ENTROPY, r"!Let $U \to V \to W$ be a Markov chain.", "I(U; W | V) = 0"),
    ("I(U; V) = h(U) - h(U | V)",),
    ("!The events $F$ and $G$ are disjoint.", r"P(F \cup G) = P(F) + P(G)"),
    (r"!Let $F \subseteq G$.", r"P(G \setminus F) = P(G) - P(F)"),
    ("!Let $F$ and $G$ partition the sample space.", "P(A) = P(A | F) P(F) + P(A | G) P(G)"),
    (PARTS, r"P(B_j | A) = \frac{P(A | B_j) P(B_j)}{\sum_{i=1}^n P(A | B_i) P(B_i)}"),
    (r"P(1 < U \le 3) = P(U \le 3) - P(U \le 1)",),
    (r"P(|U - m| \ge 2c) = 1 - P(|U - m| < 2c)",),
    (r"!The data are i.i.d., so $p(u_1, \dots, u_n | \theta) = \prod_{i=1}^n p(u_i | \theta)$.",),
    ("!# A", "K = a + b Z", "!# B", r"!Let $K \sim \text{Pois}(\mu)$.", r"E[K] = \mu"),
]

SLIPS = [
    (r"p(w | u) = \frac{p(u, w)}{p(u)} = \frac{p(u | w) p(w)}{p(w)} = \frac{p(w) p(u | w)}{p(u)}",),
    (r"p(u, v, w) = p(u | v, w) p(v, w) = p(u | v, w) p(w | v) p(w)",),
    (r"P(F \cup G) = P(F) + P(G) + P(F \cap G)",),
    (r"P(F \cap G) = P(F) + P(G) - P(F \cap G)",),
    (r"P(F | G) = \frac{P(F | G) P(F)}{P(G)}",),
    (r"\log p(u) = \log \sum_v p(u, v) \le \sum_v q(v) \log \frac{p(u, v)}{q(v)}",),
    (r"\sum_u p(u | v) p(v) = p(v) \sum_u p(u | v) = p(u)",),
    (ENTROPY, "H(U, V) = H(U) - H(V | U)"),
    (CARDS, r"P(F \mid G) = 0.5"),
    ("!Let $U$ and $V$ be independent.", r"\text{Var}(U - V) = \text{Var}(U) - \text{Var}(V)"),
    (r"!Let $K \sim \text{Bin}(12, 1/2)$.", r"\text{Var}(K) = 6"),
    (r"!Let $K \sim \text{Bin}(6, 0.5)$.", r"P(K = 2) = \frac{1}{64}"),
    (r"p(u) = \sum_{k=1}^K p(z = k, u) = \sum_{k=1}^K p(z = k) p(z = k | u)",),
    (r"\mathbb{E}[4U - 1] = 4U - 1",),
    (r"P(F | G) = \frac{P(G | F) P(G)}{P(F)}",),
    (r"P(F) = P(F | G) + P(F | G^c)",),
    (ENTROPY, "I(U; V) = H(V) - H(U | V)"),
    (
        DRAWS,
        r"\text{Var}\left(\sum_{i=1}^n X_i\right) = n \sum_{i=1}^n \text{Var}(X_i) = n^2\sigma^2",
    ),
    (
        r"\text{Var}(U + V) = E[(U + V)^2] - E[U + V]^2"
        r" = \text{Var}(U) + \text{Var}(V) + \text{Cov}(U, V)",
    ),
    (r"\log p(u) = \log \int_V \frac{q(v)}{q(v)} dv = \log E_{q(v)}[\frac{p(u, v)}{q(v)}]",),
]

# False in general, or under a reading that is as likely.
UNPROVED = [
    (ABOUT, r"p(u) \le 1"),
    (ENTROPY, r"H(U) \ge 0"),
    (r"p(u, v) \le p(u | v)",),
    (r"P(F \cap G) < P(F)",),
    (r"P(F | G) > 0",),
    (r"\int p(x) dx = 1",),
    (ABOUT, "!Let $p(x) = x^2 + 1$.", r"\int p(x) dx = 1"),
    (r"\sum_v p(u | v) = 1",),
    (r"\sum_{u=1}^3 p(u | v) = 1",),
    (r"\int_0^1 p(u | v) du = 1",),
    (r"\sum_{u \in A} p(u | v) = 1",),
    (r"\int \tilde p(u | v) du = 1",),
    (r"\int p(u | v) du = \sum_u p(u | v)^2",),
    (r"p(u | v) q(v) = p(u, v)",),
    (r"p_\theta(u | v) p_\phi(v) = p_\theta(u, v)",),
    (r"\sum_{s'} p(s' | s) p(s) = p(s')",),
    (r"E_{\tau \sim p}[R] = R",),
    (r"E_{\tau \sim p}[\log \pi(a | s)] = \log \pi(a | s)",),
    (r"E_{q(z)}[z_k] = z_k",),
    (r"\nabla_\theta E_{u \sim p_\theta}[f(u)] = 0",),
    (r"F(t) := P(U \le t)", "F(a) = F(b)"),
    (r"\sum_{k=1}^n P(U > k) = n P(U > k)",),
    (r"\sum_{i=1}^n P(A_i \cap B) = n P(A_i \cap B)",),
    ("P(Y = 0 | u) = 1 - P(Y = 1 | u)",),
    (ABOUT, r"\sum_a Q_\pi(s, a) \ge 0"),
    (r"p(s' | s) p(s) = p(s | s') p(s')",),
    (r"\sum_{k=1}^n P(U = k | v) = 1",),
    (r"!Let $K \sim \text{Poisson}(2)$.", r"P(K > 2) = 1 - 3e^{-2}"),
    (r"!Let $U \sim N(0, 1)$.", r"P(U = 1) = P(U < 1)"),
    (r"p(u_1, \dots, u_n | \theta) = \prod_{i=1}^n p(u_i | \theta)",),
    ("!The $u_i$ are i.i.d.", r"p(u_1, \dots, u_n | y) = \prod_{i=1}^n p(u_i | y)"),
    (r"P(F') = 1 - P(F)",),
    ("E[NT] = N E[T]",),
    ("E[U V | W] = V E[U | W]",),
    ("!Suppose $U$ and $V$ are not independent.", "E[UV] = E[U] E[V]"),
    ("!Let $U$, $V$ and $W$ be pairwise independent.", "E[UVW] = E[U] E[V] E[W]"),
    ("!Let $U$ and $V$ be independent given $W$.", "E[UV] = E[U] E[V]"),
    ("!Let $U$ and $V$ be independent given the season.", "E[UV] = E[U] E[V]"),
    ("!Let $u$ and $v$ be independent.", "p(u, v | w) = p(u | w) p(v | w)"),
    ("!If $U$ and $V$ are independent, all is well. In general,", "E[UV] = E[U] E[V]"),
    ("!Let $U$ be independent of $V$ and $W$.", "E[VW] = E[V] E[W]"),
    (r"!Let $X_i \sim N(0, 1)$.", r"E[X_1 X_2] = 0"),
    (SAMPLE, r"E[X_i X_j] = \mu^2"),
    (r"!Let $U \sim \text{Exp}(\theta)$.", r"E[U] = 1/\theta"),
    (r"!Let $K \sim \text{Geom}(p)$.", r"E[K] = 1/p"),
    (r"!Let $U \sim N(0, \sigma)$.", r"E[U^2] = \sigma"),
    (r"!Let $U \sim N(0, 1)$. Now let $U$ be the height of a tree.", "E[U] = 0"),
    (r"!Let $M \sim N(0, 1)$ and $U \sim N(M, 1)$.", r"\text{Var}(U) = 1"),
    (r"!Here $P(F) = 0.2$ and $P(G) = 0.5$.", r"P(F \cap G) = 0.1"),
    (r"!Let $U_n \sim N(0, 1)$, $U \sim N(0, 1)$. Now let $U$ be any variable.", "E[U^2] = 1"),
    (r"!Let $U \sim N(0, 1)$. Suppose now that $U$ has a uniform distribution.", "E[U^2] = 1"),
    (r"!If $U \sim N(0, 1)$, all is well. In general,", "E[U^2] = 1"),
    (r"E_{q(w)}[w y] = w E_{q(w)}[y]",),
    (r"\langle \theta + y \rangle_{\theta \sim q} = \theta + \langle y \rangle_{\theta \sim q}",),
    (r"E_{u \sim q}[P(V > u)] = P(V > u)",),
    (r"E_v[f(v)] = \int f(v) q(v | u) dv + 0 \cdot p(v)",),
    *(
        (f"!Suppose $U$ and $V$ are independent. {change}", "E[UV] = E[U] E[V]")
        for change in (
            "Now suppose $U$ and $V$ are not independent.",
            "Now let them be dependent.",
            "We drop the independence assumption.",
            "Now let $V = U$.",
            "For general $U$ and $V$,",
        )
    ),
    (
        "!Let the events $F$ and $G$ be disjoint. Now let $F$ and $G$ be any events.",
        r"P(F \cup G) = P(F) + P(G)",
    ),
    ("!The noise $U$ has mean $0$ when $x$ is small.", "E[2U] = 0"),
    ("E[P(F | U) | V] = P(F | U)",),
    (ENTROPY, r"I(U; V | W) \ge I(U; V)"),
    (r"!Let $X_i$ have mean $\mu$, and let $N$ be random.", r"E[\sum_{i=1}^N X_i] = N \mu"),
    (r"!Let $S$ be the sum of two variables with mean $\mu$.", r"E[2S] = 2\mu"),
    (r"!Given $V$, $U$ has mean $\mu$.", r"E[2U] = 2\mu"),
    (r"!Let $X_1, \dots, X_n$ have mean $1/n$.", "E[2X_3] = 2/3"),
    ("!Let $U$ and $V$ be uncorrelated.", "E[U^2 V] = E[U^2] E[V]"),
    (ENTROPY, r"!Let $U \to V \to W$ be a Markov chain.", "I(U; V | W) = 0"),
    (ENTROPY, "H(U) - h(U) = 0"),
    ("!The events $F$ and $G$ are not disjoint.", r"P(F \cup G) = P(F) + P(G)"),
    ("!The events $F$ and $G$ are disjoint.", "P(A) = P(A | F) P(F) + P(A | G) P(G)"),
    (r"!Let $F \subseteq G$.", r"P(F \setminus G) = P(F) - P(G)"),
    ("!Let the events $F$ and $G$ partition $C$.", "P(A) = P(A | F) P(F) + P(A | G) P(G)"),
    (PARTS, r"P(A) = \sum_{i=1}^m P(A | B_i) P(B_i)"),
    (PARTS, r"P(B_i, B_j) = P(B_j)"),
    (r"P(1 \le U \le 3) = P(U \le 3) - P(U \le 1)",),
    (r"P(a < U \le b) = P(U \le b) - P(U \le a)",),
    (r"!The data are not i.i.d.: $p(u_1, \dots, u_n | \theta) = \prod_{i=1}^n p(u_i | \theta)$.",),
]

# They rest on what the author knows.
NO_ERROR = [
    (r"p(u, v, w) = p(u | v, w) p(v | w) p(w) = p(u | v) p(v | w) p(w)",),
    (r"p(y | u, D) = \int p(y | u, w) p(w | D) dw",),
    (r"p(w | u, y) = \frac{p(y | u, w) p(w)}{p(y | u)}",),
    (r"p_\theta(u) = \int p_\theta(u, v) dv = \int p_\theta(u | v) p(v) dv",),
    (r"P(F \cup G) = P(F) + P(G)",),
    (r"P(A_1 | B) = \frac{P(B | A_1) P(A_1)}{P(B | A_1) P(A_1) + P(B | A_2) P(A_2)}",),
    (r"\text{Var}(U + V) = \text{Var}(U) + \text{Var}(V)",),
    (r"\text{Var}(U) = E[U^2] - E[U]^2 = E[U^2]",),
    (ENTROPY, "H(U, V) = H(U) + H(V)"),
    (r"!Let $U \sim N(0, 4)$.", r"\text{Var}(U) = 16"),
    (r"!Let $U \sim \text{Exp}(\lambda)$.", r"\text{Var}(U) = \lambda^2"),
    (r"!Let $K \sim \text{Pois}(\lambda)$. The data give", "E[K] = 3"),
    (CARDS, "!In another town,", "P(F) = 0.6"),
    (CARDS, r"P(F \mid G) = 0.33"),
    (r"P(U > 2.5) = 1 - P(U \le 2)",),
    (r"P(U \ge 1) = 1 - P(U = 0)",),
    (
        r"!If $K \sim \text{Bin}(4, 0.5)$, all is well. Take a die.",
        r"\text{Var}(K) = \frac{35}{12}",
    ),
]

# They fail, and look like laws.
SUSPECT = [
    ("P(F | G^c) = 1 - P(F | G)",),
    ("E[1/U] = 1/E[U]",),
    (r"\sum_v p(u | v) = 1",),
    (r"p(u) = \int p(u | v) dv",),
    ("!For any random variables,", "E[UV] = E[U] E[V]"),
]

# They are true in a usual case, or by what is stated.
UNREMARKED = [
    (r"P(F \cup G) = P(F) + P(G)",),
    (r"\text{Var}(U) = E[U^2]",),
    (r"E[(U + V)^2] = E[U^2] + 2E[UV] + E[V^2] = E[U^2] + E[V^2]",),
    (r"\frac{p(v) q(u | v)}{p(u) q(v | u)} = \frac{p(v)}{p(u)}",),
    ("!With a flat prior,", r"p(w | u) \propto p(u | w)"),
    ("!For any independent random variables,", "E[UV] = E[U] E[V]"),
    ("!Let $V = U + W$.", "I(U; V) = h(V) - h(V | U) = h(V) - h(W)"),
    (
        r"!Assume $u \perp w$. Assume $u \perp v \mid w$.",
        r"p(u, v, w) = p(u | v, w) p(v, w) = p(u) p(v, w)",
    ),
]


@pytest.mark.parametrize("parts", PROVED)
def test_a_law_is_proved(parts):
    found = report(*parts)
    assert found.steps[-1].verdict == "proved" and not found.errors


@pytest.mark.parametrize("parts", SLIPS)
def test_a_slip_is_one_error_in_the_authors_notation(parts):
    [error] = report(*parts).errors
    assert "chance" not in error.note and "#" not in error.note


@pytest.mark.parametrize("parts", UNPROVED)
def test_a_near_miss_is_not_confirmed(parts):
    assert report(*parts).steps[-1].verdict not in ("proved", "tested")


@pytest.mark.parametrize("parts", NO_ERROR)
def test_an_unstated_assumption_is_no_error(parts):
    assert not report(*parts).errors


@pytest.mark.parametrize("parts", SUSPECT)
def test_a_false_law_is_suspect(parts):
    assert len(report(*parts).suspects) == 1


@pytest.mark.parametrize("parts", UNREMARKED)
def test_a_usual_case_is_not_even_suspect(parts):
    found = report(*parts)
    assert not found.findings and not found.suspects


@pytest.mark.parametrize(
    "parts",
    [
        (r"!Let $U \sim N(0, 1)$ and $V \sim N(0, 1)$.", "E[UV] = 0"),
        (r"!Let $U \sim N(0, 1)$ and $V = U^2$.", "E[V | U] = 1"),
        (DRAWS, r"E[X_i X_j] = \mu^2"),
    ],
)
def test_a_moment_of_known_variables_is_a_claim(parts):
    assert report(*parts).steps[-1].verdict == "unchecked"


def test_what_is_stated_is_assumed_and_a_constant_is_guessed():
    [step] = report("!Let $U$ and $V$ be independent.", "E[w U | V] = w E[U]").steps
    listed = {one.text: one.guessed for one in step.used}
    assert listed == {r"U \perp V": False, "w is not random": True}


def test_a_counterexample_has_round_chances():
    [error] = report(r"P(F \cup G) = P(F) + P(G) + P(F \cap G)").errors
    assert r"P(F) = 0.4, P(G) = 0.5, P(F \cap G) = 0.1:" in error.note


def test_a_counterexample_gives_a_joint_only_if_the_step_has_one():
    step = r"\text{Var}(U - V) = \text{Var}(U) - \text{Var}(V)"
    [apart] = report("!Let $U$ and $V$ be independent.", step).errors
    [together] = report(r"\text{Cov}(U, V) = E[UV] + E[U] E[V]").errors
    assert [bool(re.search(r"U = \S+, V = ", x.note)) for x in (apart, together)] == [False, True]


def test_an_independence_beyond_the_stated_one_is_a_condition():
    found = report(
        "!Let $u$ and $v$ be independent given $w$.",
        r"p(u, v) = \sum_w p(u, v, w) = \sum_w p(u | w) p(v) p(w)",
    )
    assert [step.verdict for step in found.steps] == ["proved", "conditional"]


def test_a_counterexample_is_a_table_that_sums_to_one():
    [error] = report(r"E[UV] = E[E[UV | U]] = E[V E[V | U]]").errors
    chances = [float(x) for x in re.findall(r"P\(u = \d, v = \d\) = ([\d.]*\d)", error.note)]
    assert len(chances) == 4 and sum(chances) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(
    "line",
    [
        r"E\{x[k] y[k]\} = E\{x[k]\} E\{y[k]\}",
        r"E[X(t) X(t + \tau)] = E[X(t)] E[X(t + \tau)]",
        r"E[X(0) X(1)] = E[X(0)] E[X(1)]",
        r"E[h(t) g(t)] = E[h(t)] E[g(t)]",
        r"E[n(t) Y] = n(t) E[Y]",
    ],
)
def test_a_process_is_random_at_any_time(line):
    assert verdicts(line) == "unchecked"


def test_the_mean_of_a_process_is_linear():
    assert verdicts(r"E[(x(t) - c)^2] = E[x(t)^2] - 2 c E[x(t)] + c^2") == "proved"
