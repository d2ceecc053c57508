"""What authors really write, and what must not be concluded from it."""

import pytest
from support import report, verdicts

TRUE = [
    ("T = 2.5", r"\Rightarrow e \approx 0.2"),
    (r"[m \times p] = [m \times n] \times [n \times p]",),
    (r"!For any sample where $\log m > 3$, the penalty is the larger.",),
    (r"D |v\rangle = -|v\rangle \Rightarrow (a - b, a + b)^\top = (-a - b, a + b)^\top",),
    ("Y_0 = 0", "Y_t = Y_{t-1} + u_t", "!Adding a constant yields", "Y_t = b_0 + Y_{t-1} + u_t"),
    (
        "!Solving",
        r"c_0 p + c_1 q = r",
        "!with the other, we get",
        r"\hat c_1 = \frac{r - p}{q + p}",
    ),
    (r"H = E[K + \sum_k (a_k - 1) \log v_k] = K + \sum_k (a_k - 1) \log \tilde{v}_k",),
    (r"\sum_{j=0}^m \binom{j}{r} = \binom{m + 1}{r + 1}",),
    (r"!For every matrix $M$, if $q(t) = \det(tI - M)$ then", "q(M) = 0"),
    ("!We call the matrix $Q$ an inverse of the matrix $P$ if for all $v$", "(PQ)v = P(Qv) = v"),
    (r"!Let $\vec u = (3, 4)^\top$. If $\vec u$ were such that $\vec u \cdot \vec u = 1$, good.",),
    ("!Here $v$ is a function of $u$.", r"\frac{d}{du} (u^3 + v) = 0"),
    ("!Here $v$ is a function of $u$.", r"\frac{\partial}{\partial u} (u^3 v) = 3 u^2 v"),
    ("!We work modulo 11.", r"4 \cdot 6 = 24 = 2"),
    ("!Let $g(u) = u^2$. Now take the cube instead. Then $g'(u) = 3u^2$.",),
    ("!Is the following reasoning sound? If not, mend it.", "2 + 2 + 1 = 4 + 1 = 6"),
    (r"!Let $0 < v < 1$.", r"v + 1 = \pm\sqrt{v^2 + 2v + 1}"),
    (r"\sum_{i=1}^{n/2} (2 + 2) = \sum_{i=1}^{n/2} 4 = 2n",),
    (
        r"!When $u = 0$, $\sin v = 0$ so that $v = 0$,"
        r" and when $u = 1$, $\sin v = 1$ so that $v = \frac{\pi}{2}$.",
    ),
    (
        "!Solve",
        r"1 + 2y(x + 1) \frac{dy}{dx} + y^2 = 0",
        "!The solution is",
        r"y = \sqrt{\frac{C - x}{x + 1}}",
    ),
    (
        "x(t) = a",
        "y(t) = b",
        "!There are two solutions:",
        r"x(t) = 0, \quad y(t) = 0, \quad x(t) = 2",
    ),
    (
        r"!Let $K \sim \mathrm{Poisson}(\lambda)$. We see only positive counts, and for these",
        r"P(K = k) = \frac{\lambda^k e^{-\lambda}}{k! (1 - e^{-\lambda})}",
    ),
    (r"!Let $u = \sin x$. Solution 2: we try $u = \log \sin x$, $du = \frac{\cos x}{\sin x} dx$.",),
    ("!Solve this equation.", "(u+1)(u+4) = u^2 + 7u + 4"),
    ("!次の方程式を解け。", "(u+1)(u+4) = u^2 + 7u + 4"),
    ("!The lengths agree. Expanding, $4u + 4 = 6u - 2$, so $u = 3$.",),
    ("!The areas agree. Hence", "(u+1)(u+5) = u^2 + 3u + 5", "!which gives $u = 0$."),
    (r"\omega = 2\pi \times 60 = 377",),
    ("!The width is $(64 - 5)/2 + 1 = 30$.",),
    (r"!It takes $2048 \times 1024 \times 4 = 8$MB.",),
    (r"!With inflation $\pi = 0.04$ we get $0.01 + \pi = 0.05$.",),
    (r"\sqrt{1 - \cos^2 u} = \sqrt{\sin^2 u} = \sin u",),
    (
        "!Since they meet at a right angle,",
        r"(\mathbf u+\mathbf v)^T(\mathbf u+\mathbf v) = \mathbf u^T\mathbf u"
        r" + 2\mathbf u^T\mathbf v + \mathbf v^T\mathbf v"
        r" = \mathbf u^T\mathbf u + \mathbf v^T\mathbf v",
    ),
    (
        r"(b + b^\dagger)^2 = b^2 + b b^\dagger + b^\dagger b + b^\dagger b^\dagger"
        r" = b^2 + 2b^\dagger b + 1 + b^\dagger b^\dagger",
    ),
    (
        "!# Cross products",
        r"(u+v) \times (u-v) = u \times u - u \times v + v \times u - v \times v = -2 u \times v",
    ),
    (r"!That gives $\sqrt{16} = -4$, so we reject it.",),
    ("!We arrive at $0 = 1$.",),
    (r"8 - 5 = 3, \quad 2 \cdot 1,5 = 3",),
    ("!Simpson's rule gives", r"\int_0^2 u^4 \, du = \frac{1}{3}(0 + 4 + 16)"),
    (r"T \le c(n-1)^2 + cn = cn^2 - cn + c = \Theta(n^2)",),
    (r"(c)' = 0",),
    (r"(1) \; (u + v)^2 = u^2 + 2uv + v^2 \\ (2) \; (u - v)^2 = u^2 - 2uv + v^2",),
    (
        "!Let $u_n = t_n - w$ and $f(u_n) = u_n^2$.",
        r"\frac{d}{dw} (t_n - w)^2 = \frac{d}{dw} f(u_n)",
    ),
    (r"u = \sin v", r"u(0) = \sin 0"),
    (r"\begin{pmatrix} I & 0 \\ 0 & U \end{pmatrix} = \begin{pmatrix} 1 \\ 0 \\ 0 \end{pmatrix}",),
    ("f(u) = u^3", "g(u) = 2u", "f[g(u)] = 8u^3"),
    (r"\langle P \rangle = \langle \psi | P | \psi \rangle",),
    ("!Asking that $u^2 + v^2 = 1$ makes the chances for all outcomes add up.",),
    (r"\int_{-a}^{a} e^{-j w t} \, dt = \frac{2 \sin w a}{w}",),
    (r"u \times (v \times w) = v (u \cdot w) - w (u \cdot v)",),
    ("!We linearise.", "(p + u)(q + v) = pq + pv + uq"),
    (r"y = 3 \left( \frac{u^2}{3} + C \right) = u^2 + C",),
    (r"y = e^{u + C} = e^C e^u = C e^u",),
    (r"q = \frac{u}{2} - \frac{u \sin 2n\pi}{4n\pi} = \frac{u}{2}",),
    ("!Take the convolution", r"y = e^{-t} * e^{-3t} = (e^{-t} - e^{-3t})/2"),
    (r"g = \frac{108 - 100}{100} = 8",),
    (r"r = 0.07 - \pi = 0.07 - 0.03",),
    (r"\theta = 340^\circ + 30^\circ = 10^\circ",),
    ("!Factorise.", "(P + I)(P - 3I) = P^2 - 2P - 3I"),
    ("|3A| = 3^2 |A|",),
    (r"V = \frac{1}{r - a} - \frac{1}{r + a} = \frac{2a}{r^2 - a^2} = \frac{2a}{r^2}",),
    (r"\int \sqrt{9 \cos^2 u} \cos u \, du = \int 3 \cos^2 u \, du",),
    (r"f = k v^2", r"W = \int f \, dx = k v^2 L"),
    ("V(r) = r^3 - 3r", r"\frac{dV}{dr} = 0 = 3r^2 - 3 = 3(r - 1)(r + 1)"),
    (r"\int_0^1 e^u \, du \approx 1.718296147450418",),
    (r"G = -H(p) + L(\theta) \propto L(\theta)",),
    ("m = (0 + 9)/2 = 4",),
    (r"\binom{7}{2} = \frac{7.6}{2.1} = 21",),
    (r"\int_0^1 4u^3 \, du = 4.\frac14 = 1",),
    (r"\lim_{h \to 0} \frac{(u + h)^2 - u^2}{h} = \frac{2uh + h^2}{h} = 2u + h = 2u",),
    (r"(u2 - u1)^2 = u2^2 - 2 u1 u2 + u1^2",),
    ("!In double precision, $2 + 10^{-20} = 2$.",),
]
FALSE = [
    (r"assume S, T \in \mathbb{R}^{d \times d}", r"S \circ T = T \circ S"),
    ("!Let $c$ be a complex number.", r"\langle v, cx \rangle = c \langle v, x \rangle"),
    (r"assume M \in \mathbb{R}^{d \times d}", "q(x) = x^2", r"q(M) = M \odot M"),
    ("!# One", "!We work modulo 11.", "12 = 1", "!# Two", "24 = 2"),
    (r"!Assume $u > 0$. Now drop that assumption.", r"\sqrt{u^2} = u"),
    ("!Let $g(u) = u^2$. Now take the cube instead.", "g'(u) = 2u"),
    ("!Solve $y'' + 4y = 0$. The general solution is", r"y = C \sin 2x"),
    ("!For ordinals,", r"2 + \omega = \omega + 2"),
    (r"p(Y = y \mid X = x) = \frac{p(X = x, Y = y)}{p(x = x)}",),
    (r"u^3 - \cos u \ne 0",),
    (r"!Let $P, Q \in M_n(\mathbb{R})$. Then $PQ = QP$.",),
    (r"!Let $P, Q \in \mathcal{M}_{n,n}(\mathbb{K})$. Then $(P+Q)(P-Q) = P^2 - Q^2$.",),
    (r"\int_0^T dB_t = T",),
    (r"!Let $\sigma(z) = 1/(1+e^{-z})$.", "!# Spread", r"|\sigma - 1| = 1 - \sigma"),
    ("!Take $u = 0$.", r"s = \int_0^u e^{v^2} dv", r"3 s^2 = \sin u"),
    ("u1 + u2 = u3",),
    ("|3A| = 3 |A|",),
    (r"u \times v - v \times u = 0",),
    (r"W = 13.6 e = 13.6 \times 1.602 \times 10^{-19}",),
    (r"S_x S_y = S_y S_x",),
    (r"b b^\dagger = b^\dagger b",),
    (r"\log p(u, x) = -x^2 - u^2 + \text{const} = -x^2 - 3u^2 + \text{const}",),
]
SLIPS = [
    ("!Here $v$ is a function of $u$.", r"\frac{d}{du} (u^3 v) = 3 u^2 v"),
    ("!We work modulo 11.", r"4 \cdot 6 = 24 = 3"),
    ("!For large $n$,", r"2n^3 + n \le 2n^3 + n^3 = 4n^3"),
    ("!For negative $u$ we have", "|u| - u = 0 u"),
    (r"\frac{2 + 3 + 4 + 9}{4} = 4",),
    (
        "!For operators $\\hat P$ and $\\hat Q$,",
        r"(\hat P - \hat Q)(\hat P + \hat Q) = \hat P^2 - \hat Q^2",
    ),
    (
        r"(\mathbf u - \mathbf m)^T \Sigma^{-1} (\mathbf u - \mathbf m)"
        r" = \mathbf u^T \Sigma^{-1} \mathbf u"
        r" - 2 \mathbf m^T \Sigma^{-1} \mathbf u + \mathbf m^T \mathbf m",
    ),
    (r"b + \sum_{k=1}^n c_k u^k = b + \sum_{k=0}^{n-1} c_{k+1} u^{k+1} = b \sum_{j=1}^n c_j u^j",),
    (r"\sum_{k=1}^\infty \frac{(-1)^k}{k^3} = 1 - \frac{1}{8} + \frac{1}{27} - \cdots",),
    (r"Q = m (m - 1) (m - 2) \cdots (m - r + 1) = \frac{m!}{(m + r)!}",),
    ("!We do not need a calculator:", r"\frac{3 + 5}{12} = \frac{8}{12} = \frac{2}{4}"),
    (r"E[h(X)] + 2 (u + v) = E[h(X)] + 2u + 2v = E[h(X)] + 2u - 2v",),
    (r"2 + 3 = \answer[given]{6}",),
    (r"\frac{0.9 \times 0.02}{0.9 \times 0.02 + 0.05 \times 0.9} = 0.386",),
    (r"V = \sum_{k=1}^{n} c q^k = \frac{c q (1 - q^{n-1})}{1 - q}",),
    (r"\int_0^2 (3u^2 + 1) \, du = u^3 + u \Big|_0^2 = 11",),
    (
        r"!Let $X \sim \mathcal{N}(\mu, s^2)$.",
        r"\sum_{i=1}^n (x_i - \mu)^2 = \sum_{i=1}^n x_i^2 - 2 \mu \sum_{i=1}^n x_n + n \mu^2",
    ),
]
SUSPECTS = [
    (r"u (v + 1) = \frac{2 u (v + 1}{2}",),
    (r"\sup_u (a + b) (a u - b u) (u + u) = \sup_u (a + b) (a u - b a) 2u",),
    (r"!Let $X \sim \mathcal{U}$.", r"\int_0^1 X x^2 \, dx = \frac{x X}{3}"),
    (r"\text{Var}(2X + 3Y + c) = \text{Var}(2X + 3X)",),
    (
        r"\oint g(u) + (a + b)^2 \, du = \oint g(u) + a^2 + 2ab + b^2 \, du",
        r"\mathcal{F} \star (a (b + c + u)) = \mathcal{F} \star (a (b - c) + a u)",
    ),
]


@pytest.mark.parametrize("parts", TRUE)
def test_a_true_step_is_no_error(parts):
    found = report(*parts)
    assert found.steps and not found.errors


@pytest.mark.parametrize("parts", FALSE)
def test_a_false_step_is_not_confirmed(parts):
    assert report(*parts).steps[-1].verdict not in ("proved", "tested")


@pytest.mark.parametrize("parts", SLIPS)
def test_a_slip_is_an_error(parts):
    found = report(*parts)
    assert len(found.errors) == 1 and found.steps[-1].verdict == "refuted"


@pytest.mark.parametrize("parts", SUSPECTS)
def test_a_line_that_looks_miscopied_is_suspect(parts):
    found = report(*parts)
    assert found.suspects and not found.errors


@pytest.mark.parametrize(
    "parts",
    [
        (
            r"m = \frac{1}{n} \sum_{i=1}^n g(u_i)",
            r"2 \cdot m \cdot 1 = \frac{2}{n} \sum_{i=1}^n u_i^2",
        ),
        (r"F = 40 + 0.5 w + 0 = 40 + 0.5 \cdot 70",),
        (r"\frac{d^2 G(x)}{dx^2} + 0 = 2",),
    ],
)
def test_what_an_unknown_explains_is_not_suspect(parts):
    found = report(*parts)
    assert found.steps[-1].verdict == "unchecked" and not found.suspects


def test_the_prose_does_not_save_a_deliberate_slip():
    prose = "!An event with a probability $v$ strictly between 0 and 1 has the information"
    found = report(r"define g(v) = -\log v", prose, "wrong", r"g(v) = \log v")
    assert [step.verdict for step in found.steps] == ["refuted"]


def test_what_an_operation_satisfies_is_a_law():
    law = r"\operatorname{tr}(ST) = \operatorname{tr}(S) \operatorname{tr}(T)"
    claimed = report("!For square matrices $S$ and $T$, the trace satisfies", law)
    demanded = report("!For square matrices $S$ and $T$, a pair is special if it satisfies", law)
    assert claimed.steps[0].verdict == "refuted" != demanded.steps[0].verdict


def test_a_multiple_of_the_identity_is_a_covariance():
    score = r"\nabla_x \log \mathcal{N}(x; m, s I) = "
    assert verdicts(score + r"-\frac{x - m}{s}") == "proved"
    assert verdicts(score + r"-\frac{x - m}{s^2}") != "proved"
