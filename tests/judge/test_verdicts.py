"""Each row is a small document, and the verdicts of its steps in order."""

import pytest
from support import report, verdicts

VECTORS = r"assume u, v \in \mathbb{R}^d"
SQUARE = r"assume P, Q \in \mathbb{R}^{d \times d}"

DOMAINS = [
    ("proved", r"\log(uv) = \log u + \log v"),
    ("refuted", r"\frac{d}{dx} \sqrt{-1 - x^2} = \log x"),
    ("conditional", r"assume s \in \{0, 1\}", r"c = \frac{c (1 - s)}{1 - s}"),
    ("proved conditional", r"\sqrt{u^2} = \sqrt{u} \sqrt{u} = u"),
    ("conditional", r"\sqrt{4 u^2} = 2u"),
    ("conditional", VECTORS, SQUARE, r"\nabla_u (u^\top P u) = 2 P u"),
    ("conditional", r"\log 32 = 5"),
    ("unchecked", "assume r > 1", r"\sum_{k=0}^\infty r^k = \frac{1}{1 - r}"),
    ("given unchecked", "!For $r > 1$,", r"\sum_{k=0}^\infty r^k = \frac{1}{1 - r}"),
    ("proved", "log-base 2", r"\log 32 = 5"),
]
DEFINITIONS = [
    (
        "given given proved",
        *("!# First", "G(a) := a^2", "!# Next", "G(a, b) := a b"),
        "G(u, u) - G(u) = 0",
    ),
    ("given unchecked", "q_k^{(T)} = r_k", "2 q_k^{(j)} = r_k + r_k"),
    ("unchecked proved", r"\sum_{i=1}^m u_i v_i = 2 \cdot 3 + 1 = 7"),
    ("given proved refuted", "d(u, v) := (u - v)^2", "d(2, 5) = 9", "d(2, 6) = 9"),
    ("given proved", "q = 3u", "q^2 = 9u^2"),
    ("given refuted", "q := 3u", "q = 2u + u^2"),
    ("given given proved", "q := 3u", "q := 4u", "q - u = 3u"),
    ("given given given unchecked", "q := 3u", "r := 2q", "q := 4u", "r + u = 9u + 0"),
    ("given given proved", "!# First", "q = 3u", "!# Next", "q = \\sin v", r"q^2 + \cos^2 v = 1"),
    ("proved given", r"2q = 6u", "!where $q = 3u$."),
    ("given proved unchecked", "!Take $u = 2$:", "u^3 = 8", "!In general,", "u^3 = 8 + u - u"),
    ("given proved", "速さ = 2u", "速さ^2 = 4u^2"),
    ("given", r"\theta_{k+1} = \theta_k - \eta g_k"),
    ("given", r"w \leftarrow w - \eta g"),
    ("given proved", "F(a, b) := a - 3b", "F(b, a) = b - 3a"),
    ("given proved", r"G(p) := \sum_{k=1}^K p_k^2", r"G(2r) = 4 G(r)"),
    ("given unchecked", r"\sigma(u) := u^2", r"\sigma(u) + \sigma(-u) = 1 + c - c"),
    ("given given", r"k = 1 \dots m", r"k = 1 \dots m"),
]
CLAIMS = [
    (
        "unchecked unchecked",
        r"\frac{2u + 6v}{u + 3v + 1} = \frac{2c}{c + 1} = 2 - \frac{2}{u + 3v + 1}",
    ),
    ("unchecked", "u^2 + v = 7"),
    ("unchecked", r"\overline{u^2} - \bar{u}^2 = 0"),
    ("given given", "!The coins have $H(U) = 3$ and $H(V) = 2$."),
    ("unchecked", r"\foo{u.v} = \foo{uv}"),
    ("refuted", r"(u + 3)^2 = u^2 + 9"),
    ("proved", r"\frac{d}{du} \left(\sqrt{u^3 + 1}\right)^2 = 3u^2"),
    ("refuted", r"\frac{d}{du} \left(\sqrt{u^3 + 1}\right)^3 = 3u^2"),
    (
        "given unchecked",
        "g(s) = s",
        "!This time $g(s)$ is $e^s$.",
        r"\int_0^u g(s) \, ds = e^u - 1",
    ),
    ("unchecked", "!The areas agree, so", "(u + 2)^2 = u^2 + 20"),
    ("given given refuted", "!Take $w = 1$.", "w = w - 0.2 = 0.5"),
    ("given given proved", "!Take $w = 1$.", "w = w - 0.2 = 0.8"),
    ("unchecked", r"\hat{u} \hat{v} - \hat{v} \hat{u} = 0"),
    ("unchecked", r"!For the dot product, $(u \cdot v) w = u (v \cdot w)$."),
    ("unchecked", r"!Let $G$ be a group and $a, b \in G$. Then $(ab)^{-1} = a^{-1}b^{-1}$."),
    ("unchecked", "!Let $P$ be a symmetric matrix. For a general $P$,", r"P + P^\top = 2P"),
    ("given unchecked", "!Let $u > 0$. Now take $u$ negative.", r"\sqrt{u^2} = u"),
    ("unchecked", r"\frac{\partial}{\partial w} (\hat y - y)^2 = 0"),
    (
        "given proved proved unchecked",
        *(r"!Solve $\sqrt{u + 2} = u$.", "u + 2 = u^2", r"u = 2 \text{ or } u = -1"),
    ),
    ("proved", r"\arctan(3/4) = 36.9^\circ"),
    ("proved unchecked", "!Each $u$ is zero or one, so", "(u - c) u = u^2 - cu = u - cu"),
    ("proved unchecked", r"2 (u^2 + C) = 2u^2 + 2C = 2u^2 + C"),
    ("unchecked", r"!To the nearest hundred, $47 \times 21 = 1000$."),
    ("given unchecked", "!# First", "x(s) = 3 + s^2", "!# Next", "2x > 1"),
    ("unchecked", r"\exp\left(\int 2 \, du\right) = 2u"),
    ("unchecked", r"u \int 2 \, du = u^2"),
    ("proved", r"\frac{c}{2} \int 2u \, du = \frac{c u^2}{2} + C"),
    (
        "proved",
        r"!Say $P$ is a $2 \times 3$ matrix and $Q$ is a $3 \times 2$ matrix.",
        r"(P Q)^\top = Q^\top P^\top",
    ),
    (
        "proved",
        "!$P$を$d$次正方行列とし, $u$を$d$次元縦ベクトルとする。これは次の式の形になる。",
        r"u^\top P u = \sum_i u_i (P u)_i",
    ),
    ("given proved unchecked", "!Let $u = 2$. Then $u^2 = 4$.", "!Next,", "(u + 1)^2 = u^2 + 5"),
    ("given", "!Suppose that $u^2 + v = 7$."),
    ("refuted", "(u - v)^2 = u^2 + 2uv + v^2"),
    ("refuted", r"3 \times 7 = 22"),
    ("proved given", r"\frac{d}{du} (u^2 - 4u) = 2u - 4 = 0"),
    (
        "given given proved",
        r"R = \prod_{i=1}^m p(s_i | r) = \prod_{i=1}^m r^{s_i}",
        r"\log R = \log(r) \sum_{i=1}^m s_i",
    ),
    ("unchecked", r"\sum_x f(x) = f(x_1) + f(x_2)"),
    ("proved unchecked", r"u^2 - 3u + 2 = (u - 1)(u - 2) = 0"),
    ("refuted unchecked", r"(u - v)^2 = u^2 + 2uv + v^2", r"\frac{d}{du} (u - v)^2 = 2(u + v)"),
    ("refuted", r"\int_0^c 3u^2 \, du = c^2 + \sin c"),
    ("unchecked", r"\int_0^1 c u \, du = 1"),
    ("refuted", r"\log(e^{600} + 3) - 600 = 0"),
]
IMPLICATIONS = [
    ("given proved", r"3u + 6 = 9 \Rightarrow u = 1"),
    ("given refuted", r"3u + 6 = 9 \Rightarrow u = 5"),
    ("given proved", r"3u + 6v = 9 \iff u = 3 - 2v"),
    ("given refuted proved", r"3u + 6 = 9 \Rightarrow 3u = 15 \Rightarrow u = 1"),
    ("given refuted proved", r"3u + 6 = 9 \Rightarrow 3u = 15 \Rightarrow u = 5"),
    ("given unchecked", r"u^2 = 9 \iff u = 3"),  # the positive root is no error
    ("given proved proved", "3u + v = 7 + u", "2u + v = 7", "v = 7 - 2u"),
    ("unchecked unchecked", "3u + v = 7 + u", "2u + v = 8"),
]
PREMISES = [
    ("given given proved", r"\begin{cases} u > v \\ v > 0 \end{cases}", "u^2 > v^2"),
    ("given proved", "!For $u > 0$,", r"|u| + u = 2u"),
    ("refuted unchecked", "!Since $(u + v)^3 = u^3 + v^3$,", r"3uv(u + v) + 1 = 1"),
    (
        "given proved proved",
        VECTORS,
        SQUARE,
        r"!Here $P u = c u$.",
        "!So",
        "P P u = P (c u) = c^2 u",
    ),
    ("given unchecked proved", r"!Solve $u^2 = 2u$.", "!Then", "u^3 + 1 = 4u + 1 = 1 + 4u"),
    ("given given proved", "!Let $g(u) = u^2 - 2u$, and solve $g(u) = 0$.", "g(3) - 1 = 2"),
]
TIED_NAMES = [
    (
        "given unchecked proved",
        r"q := \mystery{u}",
        r"\frac{d}{du} (q^2 + u) = 1",
        r"\frac{d}{dv} (qv) = q",
    ),
    ("given unchecked", r"q := \mystery a_i", r"\sum_{i=1}^m q = m q"),
    ("unchecked", r"\frac{\partial q}{\partial u} = 2u"),
    ("unchecked", r"\frac{\partial q}{\partial u} + 1 = 1"),
    ("proved", r"\frac{\partial q^2}{\partial u} = 2 q \frac{\partial q}{\partial u}"),
    ("unchecked", r"\sum_{i=1}^n \text{cost} = n \cdot \text{cost}"),
    ("proved unchecked", r"(u + 1)^2 = u^2 + 2u + 1 = 3\rho"),
    ("refuted proved", r"2(u + v) = 2u + 2\rho = v + u + v + u"),
]
ASSUMPTIONS = [
    (
        "given unchecked unchecked",
        "!Let $u r + v = r^2 + 1$.",
        "!Show that $u r - v = r^2 - 1$.",
        "u r + r v^2 = r^2 + r v",
    ),
    (
        "given refuted",
        "!Write $g(u) = g(s)$ for short.",
        r"\frac{g(s + h) - g(s)}{(s + h) - s} = \frac{g(s + s) - g(s)}{h}",
    ),
    ("proved", "assume 0 < f(x) < 1", r"\log f(a) < 0"),
    ("unchecked", "assume f(x_1) > 0", r"f(x_2) > 0"),
    ("proved", SQUARE, "assume P is symmetric", r"(PQ)^\top = Q^\top P"),
    ("proved", SQUARE, "assume Q is orthogonal", r"Q^{-1} = Q^\top"),
    ("proved", SQUARE, VECTORS, "assume P is positive definite", r"u^\top P u \ge 0"),
    ("proved unchecked", "assume u > 2", "u^2 > 4", "reset", "u^2 > 4"),
    ("unchecked", "assume u > 2", "assume u < 1", "u + u = 2u"),
]
SOLVED = "G(u, v) = u^2 v", "v = 3u"
SOLVING = "!Setting the slope to zero gives"
DERIVATIVES = [
    ("given given proved", *SOLVED, r"\frac{\partial^2 G}{\partial u^2} = 6u"),
    ("given given unchecked", *SOLVED, r"\frac{\partial^2 G}{\partial u^2} = 18u"),
    ("given given refuted", *SOLVED, r"\frac{\partial^2 G}{\partial u^2} = 7u"),
    ("given given proved", *SOLVED, r"\nabla_u G = 2uv"),
    ("given given proved proved", *SOLVED, r"\partial_u G = \partial_u (u^2 v) = 6u^2"),
    ("given given proved proved proved", *SOLVED, r"derive \frac{\partial G}{\partial u}"),
    (
        "given given proved proved",
        *SOLVED,
        r"\frac{dG}{du} = \partial_u G + \frac{\partial G}{\partial v} \frac{dv}{du} = 9u^2",
    ),
    ("given given unchecked", SOLVED[0], "!At $v = u$,", r"\frac{\partial G}{\partial u} = 3u^2"),
    ("given given unchecked", SOLVED[0], "v := 3u", r"\frac{\partial G}{\partial u} = 2uv"),
    ("given given proved", SOLVED[0], "v := 3u", r"\frac{\partial G}{\partial u} = 9u^2"),
    ("given unchecked unchecked", "G = u^2 v", SOLVING, "v = 3u", r"\partial_u G = 9u^2"),
    ("given unchecked proved", "G = u^2 v", SOLVING, "v = 3u", r"\partial_u G = 6u^2"),
    ("given given proved", "G = u^2 v", "v = 3u", r"\partial_u G = 9u^2"),
    ("given given given proved", "G(u, v) = u v", "u = 2r", "v = r^2", r"\partial_r G = 6r^2"),
    (
        "proved given proved",
        *(SQUARE, r"\frac{\partial}{\partial R} \operatorname{tr} R = I", "R = P Q"),
        r"\frac{\partial R_{i,j}}{\partial P_{i,k}} = Q_{k,j}",
    ),
    (
        "given proved given proved proved",
        *("G = u v - s (u + v)", r"\partial_u G = v - s = 0", "v = s"),
        r"\partial_s G = -u - v",
    ),
    ("given given proved", "g(v) = v^2", "v = 3u", r"\partial_u (g(v) + u) = 18u + 1"),
    (
        "given given proved proved",
        "q := u^3",
        "R := q^2 + u",
        r"\frac{\partial R}{\partial q} = 2q",
        r"\frac{\partial R}{\partial u} = 6u^5 + 1",
    ),
    ("proved", r"\partial_u \sin(uv) = v \cos(uv)"),
    ("proved", r"\frac{\partial^2}{\partial u \partial v} u^2 v^3 = 6 u v^2"),
    ("proved", r"\frac{\partial}{\partial s^2} \log s^2 = \frac{1}{s^2}"),
    ("proved", r"\left. \frac{d}{du} u^3 \right|_{u=2} = 12"),
    ("given proved", r"g(z) := z^4", r"g''(2u) = 48 u^2"),
    ("given proved", r"g(a, b) := a b^2", r"\frac{\partial g}{\partial b}(b, a) = 2ab"),
    ("proved", VECTORS, SQUARE, r"\nabla_u^2 (u^\top P u) = P + P^\top"),
    ("proved", r"\int 3u^2 \, du = u^3 + C"),
    ("refuted", r"\int 3u^2 \, du = 3u^3 + C"),
    ("proved proved", r"\int_1^2 2u \, du = \left[ u^2 \right]_1^2 = 3"),
    ("proved", r"\frac{d}{du} \sin u \big|_{u=0} = 1"),
    ("proved", VECTORS, r"\frac{\partial \log(u^\top v)}{\partial u^\top v} = \frac{1}{u^\top v}"),
    ("unchecked", VECTORS, r"\frac{\partial (u^\top v + u^\top u)}{\partial u^\top v} = 1"),
    (
        "given given proved proved",
        "g(a) := a^2",
        "a(s) := 3s",
        r"\frac{\partial g}{\partial a} = 2a",
        r"\frac{\partial g}{\partial s} = 18s",
    ),
    (
        "given given unchecked",
        "g(a) := a^2",
        "g(s, r) := s r",
        r"\frac{\partial g}{\partial s} + 1 = 1",
    ),
    (
        "given given proved",
        "!# First",
        "g(a, b) := a + b",
        "!# Next",
        "g(s) := s^3",
        r"\frac{dg}{ds} = 3s^2",
    ),
    (
        "given proved",
        r"g(c, \sigma^2) := c \log \sigma^2",
        r"\frac{\partial g(c, \sigma^2)}{\partial \sigma^2} = \frac{c}{\sigma^2}",
    ),
    ("given unchecked", "!Let $v = v(u)$.", r"\frac{d}{du} (uv) + 1 = v + 1"),
    ("unchecked", r"\frac{d}{dt} (m v^2) + 1 = 1"),
]
SHAPES = [
    ("proved", "!考虑向量 $n$ 维的情形．", r"n^2 \cdot n = n^3"),
    ("proved", r"\begin{vmatrix} a & b & c \\ & d & 1 \\ & & 2 \end{vmatrix} = 2ad"),
    ("refuted", r"\begin{vmatrix} 1 & 2 & 3 \\ & 4 & 1 \\ & & 2 \end{vmatrix} = 9"),
    ("proved", r"assume P \in \mathbb{R}^{2 \times 2}", r"\det P = P_{11} P_{22} - P_{12} P_{21}"),
    ("unchecked", SQUARE, r"\det P = P_{11} P_{22} - P_{12} P_{21}"),
    ("proved", VECTORS, r"u^\top v = \sum_i u_i v_i"),
    ("proved", r"\mathbf{a}^\top \mathbf{b} = \sum_{i=1}^m a_i b_i"),
    ("unchecked", r"A^\top B = B^\top A + 0"),
    ("unchecked", r"a^\top b = b a^\top"),
    ("refuted", VECTORS, r"u^\top v = v u^\top"),
    ("unchecked", "!For matrices,", "AB - BA = 0"),
    ("proved", SQUARE, r"(PQ)_{ij} = \sum_k P_{ik} Q_{kj}"),
    ("proved", r"\sum_{k=1}^m \delta_{kj} a_k = a_j"),
    ("proved", r"\sum_{k=1}^0 a_k = 0"),
    ("proved", r"assume 1 \le k \le m", r"\sum_{i=1, i \ne k}^m 3 = 3m - 3"),
    ("refuted", r"assume 1 \le k \le m", r"2 a_k = \sum_{i=1}^d 2 \delta_{ik} a_i"),
    ("proved", VECTORS, r"\frac{\partial}{\partial u_k} \sum_i u_i = 1"),
    ("proved", SQUARE, "assume c > 0", r"\operatorname{tr}(P c Q) = c \operatorname{tr}(QP)"),
    ("proved", SQUARE, VECTORS, r"P (u^\top v) = P (\sum_i u_i v_i)"),
    ("proved", VECTORS, r"\nabla_u (u^\top u + C v^\top u) = 2u + C v"),
    ("proved", r"\left| |u| |v| \right| = |uv|"),
    ("proved", VECTORS, r"\mathbf{1}_d^\top u = \sum_{i=1}^d u_i"),
    ("proved", VECTORS, r"(u + v)'(u + v) = u'u + 2u'v + v'v"),
    (
        "given proved",
        "g(a, b) := a^2 b",
        r"\nabla^2 g(a, b) = \begin{pmatrix} 2b & 2a \\ 2a & 0 \end{pmatrix}",
    ),
    (
        "given given proved",
        "p := ab",
        "q := a + b",
        r"\det \frac{\partial(p, q)}{\partial(a, b)} = b - a",
    ),
    ("proved", r"\sum_{i \ne j} a_i a_j = \left( \sum_i a_i \right)^2 - \sum_i a_i^2"),
    ("proved", r"\max_t (t u - t^2) = \frac{u^2}{4}"),
    ("given given proved", "a_k := e^{z_k}", r"Z := \sum_j a_j", r"\partial_{a_i} Z = 1"),
    ("proved", r"\sum_{i \ne j} a_i = \sum_i a_i - a_j"),
    (
        "given given proved",
        VECTORS,
        "q := 2u",
        r"R := v^\top q",
        r"\frac{\partial R}{\partial q_i} = v_i",
    ),
    ("given proved", VECTORS, r"q_k := u_k^2", r"v^\top \log q = \sum_i v_i \log(u_i^2)"),
    ("refuted", r"\sum_{i=1}^m (a_i - c_{k_i, +}) = \sum_{i=1}^m a_i - m c_{k_i, +}"),
    ("unchecked", r"\sum_{i=1}^m 2 a_{\pi(i)} = 2 m a_{\pi(i)}"),
    ("proved", r"\sum_{i=1}^m 2 a_{c_i} = 2 \sum_{k=1}^m a_{c_k}"),
    ("given proved", "r_i := 2 a_{c_i}", "3 r_i = 6 a_{c_i}"),
    ("unchecked", r"\lfloor m \rfloor v_{x,m} + 1 = m v_{x,m} + 1"),
    (
        "proved",
        r"\mathbf{P}^\top \mathbf{u} = "
        r"\begin{pmatrix} P_{1,1} & P_{1,2} \\ P_{2,1} & P_{2,2} \end{pmatrix}^\top \mathbf{u}",
    ),
    (
        "proved",
        r"\sum_i \alpha_i \mathbf{u}_i^\top \alpha_i \lambda_i \mathbf{u}_i = "
        r"\sum_i \alpha_i^2 \lambda_i \|\mathbf{u}_i\|^2",
    ),
    ("proved", r"(a, b) \begin{pmatrix} 1 \\ 2 \end{pmatrix} = a + 2b"),
    ("proved conditional", VECTORS, r"u^\top u = \|u\|^2 > 0"),
    ("proved", VECTORS, SQUARE, r"u^\top P (\eta v) = \eta u^\top P v"),
    ("proved", SQUARE, r"P^{1/2} P^{-1/2} P^{1/2} (P^{1/2})^\top = P"),
    ("unchecked", SQUARE, r"P^{1/2} Q P^{1/2} = P Q + 0"),
    ("proved", SQUARE, VECTORS, r"(\sum_i P_{ii}) v = \operatorname{tr}(P) v"),
    ("proved", VECTORS, r"v \odot (1 - u) = v - v \odot u"),
    (
        "proved",
        r"assume t_n \in \mathbb{R}^K",
        r"assume \sum_{k=1}^K t_{nk} = 1",
        r"\sum_{n=1}^N \sum_{k=1}^K t_{nk} = N",
    ),
    ("unchecked", r"!Let $X$ be an $n \times p$ matrix.", r"(X^\top X)^{-1} = X^{-1} X^{-\top}"),
    ("given proved", r"!Let $X$ be an $n \times n$ matrix.", r"H = X (X^\top X)^{-1} X^\top = I"),
    ("refuted", SQUARE, "(P + Q)^2 = P^2 + 2PQ + Q^2"),
    ("refuted", SQUARE, "(P + Q)(P - Q) = P^2 - Q^2"),
]
DECIMALS = [
    ("proved", r"\sqrt{2} \approx 1.41"),
    ("refuted", r"\sqrt{2} \approx 1.42"),
    ("refuted", r"\sqrt{2} = 1.410"),
    ("proved proved", r"\frac{1}{3} + \frac{1}{7} = 0.333 + 0.143 = 0.476"),
    ("refuted", r"4 + 0.5 \times 30 = 20"),
    ("unchecked", r"\sin u \approx u"),
    ("proved refuted", r"2 \cdot 0.1 = 0.2 = 0.24"),
    ("proved proved", r"\frac{1}{3} = 0.33 = 0.333"),
    ("proved", r"\frac{1}{3000} = 3.3 \times 10^{-4}"),
    ("refuted", r"\frac{1}{3000} = 3.4 \times 10^{-4}"),
    ("proved", r"\frac{1}{400} = 2.5e-3"),
    ("proved", r"2 \times 500 = 1e3"),
    ("unchecked", "2e-3 = 0.002"),
    ("proved", r"\int_0^1 2e^u \, du = 2e-2"),
    ("proved", r"\frac{1}{8} = 12.5\%"),
    ("proved", r"2^{20} = 1\,048\,576"),
    ("refuted", r"1,000 \times 2 = 3,000"),
]
READINGS = [
    ("proved", r"\log 3u = \log 3 + \log u"),
    ("unchecked", r"4u/2v = 2uv"),
    ("unchecked", r"4u/2v = \frac{2u}{v}"),
    ("proved", r"c (u + 1)^2 = c (u^2 + 2u + 1)"),
    ("unchecked", r"f(u + v) = f(u) + f(v)"),
    ("unchecked", r"d(uv) = u \, dv"),
    ("proved", r"\sum_{i=1}^m a_i + b_i = \sum_{i=1}^m (b_i + a_i)"),
    ("unchecked unchecked", r"u \unknown v = u = \frac{"),
    ("unchecked refuted", r"\sin 30 = \frac{1}{2}", r"\sin 60 = \frac{1}{2}"),
    ("unchecked refuted", r"\left[ \frac{7}{2} \right] = 3", r"\left[ \frac{7}{2} \right] = 5"),
    ("unchecked refuted", "(-8)^{1/3} = -2", "(-8)^{1/3} = -3"),
    ("unchecked", r"\begin{pmatrix} 5 \\ 2 \end{pmatrix} = 10"),
    ("unchecked", r"7 \equiv 1"),
    ("unchecked", r"\frac{d}{du} (u \cdot u) \ne 1 \cdot 1"),
    ("refuted", r"\sum_{u \in \{3, 3\}} u = 6"),
    ("unchecked", r"\lim_{u \to \infty} \tanh(u - 10^{5000}) = 1"),
    ("refuted", r"\lim_{u \to \infty} \tanh(u - 10) = 2"),
    ("proved unchecked", r"(1 + i)^2 = 1 + 2i + i^2 = 2i"),
    ("proved", r"\cos 60^\circ = \frac{1}{2}"),
    ("proved", r"(u)_+ + (-u)_+ = |u|"),
    ("proved", r"\sum_{k \ge 1} 2^{-k} = 1"),
    ("proved", r"\int_0^1 du \, u^2 = \frac{1}{3}"),
    ("proved", r"\iint 2 f(a, b) \, da \, db = 2 \iint f(a, b) \, da \, db"),
    ("proved", r"4 \cdot 4 \equiv 1 \quad (\text{mod } 5)"),
]
ELLIPSES = [
    ("proved", r"a_1 + a_2 + \cdots + a_m = \sum_{i=1}^m a_i"),
    ("proved", r"1 + 2 + \dots + m = \frac{m(m + 1)}{2}"),
    ("refuted", r"1 + 2 + \dots + m = \frac{m(m - 1)}{2}"),
    ("proved", r"1^2 + \dots + m^2 - 1 = \sum_{i=2}^m i^2"),
    ("proved", r"1 + 3 + \dots + (2m - 1) = m^2"),
    ("unchecked", r"a_1 - a_2 + \dots + a_m = \sum_{i=1}^m a_i"),
    ("proved", r"1 + u + u^2 + \dots = \frac{1}{1 - u}"),
    ("proved", r"c \, a_1 a_2 \cdots a_m = c \prod_{i=1}^m a_i"),
    ("proved", VECTORS, r"2 (u_1, \dots, u_d)^\top = u + u"),
    ("proved", VECTORS, r"u^\top \begin{pmatrix} v_1 \\ \vdots \\ v_d \end{pmatrix} = v^\top u"),
]
CONSTANTS = [
    ("proved", r"(1 + i\sqrt{3})^2 = -2(1 - i\sqrt{3})"),
    (
        "given proved",
        r"g(\mathbf{u}) := c \prod_{i=1}^m u_i^2",
        r"g(\mathbf{u}) \propto \prod_{i=1}^m u_i^2",
    ),
    ("proved", r"\sum_{(x, y) \in D} (x + 2y) = \sum_{(x, y) \in D} x + 2 \sum_{(x, y) \in D} y"),
    ("unchecked", r"\sum_{(x, y) \in D} (x + 1) = \sum_{(x, y) \in D} (y + 1)"),
    ("proved", r"\sqrt{u + h} = \sqrt{u} + \frac{h}{2 \sqrt{u}} + O(h^2)"),
    ("refuted", r"(u + h)^3 = u^3 + 3u^2 h + 2u h^2 + O(h^3)"),
    ("proved", r"O(n^2) + O(n) = O(n^2)"),
    ("given proved", r"\sigma^2 = u^2 + v^2", r"\partial_u \sigma^2 = 2u"),
    ("given proved proved", r"\sigma^2 = 4c - c = 3c", r"2\sigma^4 = 18c^2"),
    ("given proved", r"g(u) := (u - c)^2", r"g(u) = u^2 - 2uc + \text{const}"),
    ("given refuted", r"g(u) := (u - c)^2", r"g(u) = u^2 + 2uc + \text{const}"),
    ("given proved", r"g(u) := (u - c)^2", r"g(u) = \boxed{u^2 - 2uc + \text{const}}"),
    ("given refuted", r"g(u) := (u - c)^2", r"g(u) = \boxed{u^2 + 2uc + \text{const}}"),
    ("unchecked", r"(u - c)^2 + b = u^2 - 2uc + \text{const}"),
    ("proved", "!As a function of $c$,", r"e^{-(x - c)^2} \propto e^{2xc - c^2}"),
    ("given proved", r"h(x) := 5 e^{-2x}", r"h(x) \propto e^{-2x}"),
    ("given refuted", r"h(x) := 5 e^{-2x}", r"h(x) \propto e^{-x}"),
]
EXPECTATIONS = [
    ("proved", r"\mathbb{E}[aX + b] = a \mathbb{E}[X] + b"),
    ("proved", r"\mathrm{Var}(X) = E[X^2] - E[X]^2"),
    ("proved", r"\mathrm{Cov}(aX + b, Y) = a \, \mathrm{Cov}(X, Y)"),
    ("proved", r"\mathbb{E}\left[ \sum_{i=1}^m X_i \right] = \sum_{i=1}^m \mathbb{E}[X_i]"),
    ("refuted", r"\mathrm{Var}(X) = E[X^2] + E[X]^2"),
    ("unchecked", r"2E[XY] = 2E[X] E[Y]"),
    ("unchecked", r"2E[XY] = 2X E[Y]"),
    ("given proved", r"E[X^2] = 3c", r"E[X^2] - c = 2c"),
    ("unchecked", r"2E_p[X] = 2E_q[X]"),
    ("unchecked", r"2E_p[E_q[XY]] = 2E_q[XY]"),
    ("unchecked", r"\frac{d}{dc} E[cX] = E[X]"),
    ("proved proved", r"p(a, b) = p(a | b) p(b) = p(b | a) p(a)"),
    ("unchecked", r"Var(X - Y) = Var(X) + Var(Y)"),
    ("unchecked", r"2 Var(X - Y) = 2 Var(X) + 2 Var(Y)"),
    ("given unchecked", "!Here $E[N] = c$.", r"2E[\sum_{i=1}^N X_i] = 2\sum_{i=1}^N E[X_i]"),
    ("unchecked", "!Let $w$ and $x$ be random variables.", "2E[wx] = 2w E[x]"),
]
CARRIED = [
    ("given unchecked", "y = cx", r"\sum_{n=1}^N (y_n - c x_n)^2 + 1 = 1"),
    ("proved", r"\sum_{i=1}^m (a_i - \bar{a})^2 = \sum_{i=1}^m a_i^2 - m \bar{a}^2"),
    ("given proved", "g(u) := u^3", r"g' = 3u^2"),
    ("given given proved", "s := cx", r"q := s^2", r"\sum_{n=1}^N q_n = c^2 \sum_{n=1}^N x_n^2"),
]


EINSTEIN = "!In Einstein notation,"
IMPLIED_SUMS = [
    ("proved", VECTORS, SQUARE, EINSTEIN, r"u^\top P v = u_i P_{ij} v_j"),
    ("proved", SQUARE, EINSTEIN, r"2 P_{ii} = 2 \operatorname{tr}(P)"),
    ("proved", VECTORS, EINSTEIN, r"(u_i + v_i) u_i = u^\top u + v^\top u"),
    ("proved", VECTORS, EINSTEIN, r"2 \sum_i u_i v_i = 2 u_k v_k"),
    ("proved", VECTORS, EINSTEIN, r"\frac{\partial}{\partial u_k} (u_i v_i) = v_k"),
    ("unchecked", VECTORS, EINSTEIN, r"\frac{\partial u_i}{\partial u_i} = 1"),
    ("unchecked", VECTORS, r"u^\top v = u_i v_i"),
    ("proved", VECTORS, "!アインシュタインの縮約記法を使います。", "u_i v_i = u_k v_k"),
    *(
        ("unchecked", VECTORS, words, "u_i v_i = u_k v_k")
        for words in (
            "!We do not use the Einstein summation convention.",
            "!Without Einstein notation,",
            "!We use Einstein notation. There is no sum in the next line.",
            "!縮約記法は使いません。",
            "!次元を縮約します。",
        )
    ),
]
TABLES = (
    *(DOMAINS, DEFINITIONS, CLAIMS, TIED_NAMES, ASSUMPTIONS, DERIVATIVES, SHAPES, DECIMALS),
    *(READINGS, ELLIPSES, CONSTANTS, EXPECTATIONS, CARRIED, IMPLIED_SUMS, IMPLICATIONS, PREMISES),
)
CASES = [case for table in TABLES for case in table]


@pytest.mark.parametrize("case", CASES, ids=lambda case: " | ".join(case[1:]))
def test_verdicts(case):
    assert verdicts(*case[1:]) == case[0]


def test_invisible_braces_group_and_draw_a_warning():
    found = report("3 - {u + v} = 3 - u - v")
    assert [step.verdict for step in found.steps] == ["proved"]
    assert [finding.code for finding in found.findings] == ["invisible-braces"]


@pytest.mark.parametrize(
    ("parts", "advice"),
    [
        ([r"\log 32 = 5"], "log-base 2"),
        ([r"\sqrt{4 u^2} = 2u"], "assume u > 0"),
        ([VECTORS, SQUARE, r"\nabla_u (u^\top P u) = 2 P u"], r"assume P = P^\top"),
        ([r"\sum_{i=1}^m (c + 1) r_i = c + \sum_{i=1}^m r_i"], r"assume \sum_{k=1}^m r_k = 1"),
    ],
)
def test_the_advice_of_a_conditional_step_settles_it(parts, advice):
    [step] = report(*parts).steps
    assert (step.verdict, step.advice) == ("conditional", advice)
    assert verdicts(*parts[:-1], advice, parts[-1]) == "proved"


@pytest.mark.parametrize(
    ("parts", "code", "words"),
    [
        (["!<!-- chalk: asume u > 0 -->", "u = u"], "bad-directive", "did you mean `assume`"),
        (["assume u", "u = u"], "bad-directive", "takes a relation"),
        ([r"assume u > \frob", "u = u"], "bad-directive", r"\frob"),
        (["define u + v = 1", "u = u"], "bad-directive", "takes a name"),
        (["log-base 1", "u = u"], "bad-directive", "positive"),
        (["u = u", "wrong"], "bad-directive", "no formula follows"),
        (["assume u > 2", "assume u < 1", "u = u"], "contradiction", "u > 2; u < 1"),
        (["wrong", "u + u = 2u"], "missing-slip", "no slip"),
        (
            [r"assume P \in \mathbb{R}^{m \times d}", VECTORS, "P u + v = v + P u"],
            "shape-mismatch",
            "m × 1 and d × 1",
        ),
    ],
)
def test_errors(parts, code, words):
    [error] = report(*parts).errors
    assert error.code == code
    assert words in error.message


def test_a_deliberate_slip_passes_a_strict_check_and_a_skipped_formula_is_not_read():
    found = report("wrong", "2 + 2 = 5", "skip", "2 + 2 = 6")
    assert found.passes(strict=True)
    assert [finding.fix.text for finding in found.expected] == ["4"]


def test_a_step_proved_from_a_premise_does_not_make_the_next_one_conditional():
    parts = SQUARE, "!Here $Q P = P^2$.", "!So", r"\sqrt{\det(QP)} = \sqrt{\det(P^2)} = |\det P|"
    assert verdicts(*parts) == "given proved proved"


def test_a_misspelt_plot_directive_draws_a_warning():
    [warning] = report(r"!<!-- chalk plot u for 0 \le u \le 1 -->", "u = u").findings
    assert warning.code == "nearly-a-directive"


def test_a_solution_is_not_passed_off_as_a_definition():
    steps = report("G = (u - v)^2", SOLVING, "v = 3u", SOLVING, "w = 3u").steps
    assert [step.verdict for step in steps[1:]] == ["unchecked", "given"]
    assert "solution" in steps[1].reason


def test_a_failure_that_no_rule_covers_is_suspect():
    found = report(r"\frac{d}{du} u^2 \ne 2u")
    assert [step.verdict for step in found.steps] == ["unchecked"]
    assert [finding.code for finding in found.suspects] == ["suspect-step"]
    assert found.passes()


def test_a_hash_in_words_is_a_part_of_their_name():
    parts = r"r = \frac{\text{\# wins}}{m}", r"r m = \text{\# wins}", r"g(\#1) = g(\#1) + u_{\#}"
    found = report(*parts)
    assert [step.verdict for step in found.steps[:2]] == ["given", "proved"]
    assert not found.findings
