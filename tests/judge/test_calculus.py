"""Optima, substitution, implicit and dotted derivatives, sums with dots, O and infinite limits."""

import pytest
from support import report, verdicts

# The last step of each is proved.
PROVED = [
    (r"\arg\max_w (3 - 2 g(w)) = \arg\min_w g(w)",),
    (r"\underset{w}{\arg\min} \|y - Xw\|_2 = \operatorname{arg\,min}_w \frac12 \|y - Xw\|_2^2",),
    (
        r"{\arg\min}_{a,b} \sum_{i=1}^n (y_i - a x_i - b)^2"
        r" = \text{arg min}_{a,b} \frac1n \sum_{i=1}^n (y_i - a x_i - b)^2",
    ),
    (
        r"\arg\max_m \prod_{i=1}^n \frac{1}{\sqrt{2\pi}} e^{-(x_i - m)^2/2}"
        r" = \arg\min_m \sum_{i=1}^n (x_i - m)^2",
    ),
    (r"\arg\max_u g(u) h(u) = \arg\max_u \left[ \log g(u) + \log h(u) \right]",),
    (
        r"\arg\max_\theta \prod_{i=1}^n g_\theta(x_i)"
        r" = \arg\max_\theta \sum_{i=1}^n \log g_\theta(x_i)",
    ),
    (r"\arg\max_j \frac{e^{a_j}}{\sum_{l=1}^m e^{a_l}} = \arg\max_j a_j",),
    ("!Let $u = 2$.", r"\arg\min_u (u^2 - 6u) = 3"),
    (r"\arg\min_{u \ge 1} u^2 = 1",),
    (r"\arg\min_c \sum_{i=1}^n (x_i - c)^2 = \frac1n \sum_{i=1}^n x_i",),
    (r"\min_u (5 - g(u)) = 5 - \max_u g(u)",),
    (r"\max_u (4u - u^2) = 4",),
    (r"\max_{0 \le u \le 1} u (1 - u) = \frac14",),
    (r"\min_{t \in [1, 2]} (t^2 + t) = 2",),
    (r"\hat c = \arg\min_c \sum_{i=1}^n (x_i - c)^2 = \frac1n \sum_{i=1}^n x_i",),
    (r"\arg\max_z \frac{p(u \mid z) p(z)}{p(u)} = \arg\max_z p(u \mid z) p(z)",),
    (r"!Take $u = t$ and $dv = \cos t \, dt$, so that $du = dt$.",),
    (r"1 + h + O(h^2) = e^h",),
    (r"\arg\max_z p(z \mid u) = \arg\max_z p(u \mid z) p(z)",),
    ("!Let $w = t^3$.", r"\int t^2 e^{t^3} \, dt = \frac13 \int e^w \, dw"),
    ("!Let $w = t^3$.", r"\int e^w \, dw = e^{t^3} + C"),
    ("!Let $u = 1 + x^2$.", r"\int x^3 u \, dx = \int \frac{x^2 u}{2} \, du"),
    (r"!Let $x = 3 \sin\theta$.", r"\int \sqrt{9 - x^2} \, dx = \int 9 \cos^2\theta \, d\theta"),
    (r"!Let $x = \tan\theta$.", r"\int \frac{dx}{1 + x^2} = \theta + C"),
    ("!Let $u = x^2$.", r"\int_0^3 2x e^{x^2} \, dx = \int_{x=0}^{x=3} e^u \, du"),
    (r"\int u \, dv = uv - \int v \, du",),
    (r"!Let $u = \ln x$ and $v = x$.", r"\int \ln x \, dx = uv - \int v \, du"),
    (r"\int x (2 \, x \, dx) = \frac{2x^3}{3} + C",),
    ("!Consider the curve $x^3 + y^3 = 9$.", r"\frac{dy}{dx} = -\frac{x^2}{y^2}"),
    ("!Consider the circle $x^2 + y^2 = 4$.", r"\frac{d^2y}{dx^2} = -\frac{4}{y^3}"),
    (r"\frac{d}{dx} y^3 = 3 y^2 y'",),
    (r"y = x \sin x", r"y'' = 2 \cos x - x \sin x"),
    (r"q(t) = e^{-kt}", r"\ddot q = k^2 e^{-kt}"),
    (r"\frac{d}{dt} (m r^2 \dot\phi) = 2 m r \dot r \dot\phi + m r^2 \ddot\phi",),
    (r"y = \ell \sin\phi", r"\ddot y = \ell \ddot\phi \cos\phi - \ell \dot\phi^2 \sin\phi"),
    (r"\frac13 + \frac19 + \frac{1}{27} + \cdots = \frac12",),
    (r"1 - \frac12 + \frac13 - \frac14 + \cdots = \ln 2",),
    (r"1 - \frac13 + \frac15 - \frac17 + \cdots = \frac{\pi}{4}",),
    (r"\frac{1}{3^4} + \frac{1}{5^4} + \frac{1}{7^4} + \cdots = \frac{\pi^4}{96} - 1",),
    (r"1 - \frac14 + \frac19 - \frac{1}{16} + \cdots = \frac{\pi^2}{12}",),
    (r"e^u = 1 + u + \frac{u^2}{2} + \frac{u^3}{6} + \cdots",),
    (r"\sin u = u - \frac{u^3}{3!} + \frac{u^5}{5!} - \cdots",),
    (r"\cosh u = 1 + \frac{u^2}{2!} + \frac{u^4}{4!} + \cdots",),
    (r"\arctan u = u - \frac{u^3}{3} + \frac{u^5}{5} - \cdots",),
    (r"\tan u = u + \frac{u^3}{3} + \frac{2u^5}{15} + \cdots",),
    (r"2 + 5 + 8 + \dots + (3n - 1) = \frac{n(3n + 1)}{2}",),
    (r"a + aq + aq^2 + \dots + aq^{n-1} = a \frac{1 - q^n}{1 - q}",),
    (r"2 + 4 + 6 + \dots + 50 = 650",),
    (r"\cos u = 1 - \frac{u^2}{2} + \frac{u^4}{24} + O(u^6)",),
    (r"\frac{\sin u}{u} = 1 - \frac{u^2}{6} + O(u^4)",),
    (r"\ln(1 + h) = h + o(h)",),
    (r"(1 + h + O(h^2))^2 = 1 + 2h + O(h^2)",),
    (r"\sqrt{n^2 + n} = n + \frac12 + O(1/n)",),
    (r"4n^2 + n \log n = O(n^2)",),
    (r"\lim_{u \to 0^+} \ln u = -\infty",),
    (r"\lim_{u \to \infty} \frac{e^u}{u^3} = \infty",),
    (r"\lim_{u \to 2^-} \frac{u + 1}{u - 2} = -\infty",),
    (r"\lim_{u \to \infty} \frac{u^3 + 1}{2u - 5} = \infty",),
    (r"\int_1^\infty \frac{du}{u} = \infty",),
    (r"\int_0^3 \frac{du}{(u - 1)^2} = \infty",),
]

# Each has one slip, which is its one error.
SLIPS = [
    (r"\arg\max_w \log g(w) = \arg\max_w g(w) = \arg\max_w (1 - 2g(w)) = \arg\min_w g(w)",),
    (r"\arg\min_u (u - a)^2 + b^2 u^2 = \arg\min_u (1 + b^2) u^2 - 2au = \frac{a}{1 - b^2}",),
    ("!Let $w = t^3$.", r"\int t^2 e^{t^3} \, dt = \frac12 \int e^w \, dw = \frac12 e^{t^3} + C"),
    ("!Let $w = 2t$.", r"\int_0^1 e^{2t} \, dt = \frac12 \int_0^1 e^w \, dw = \frac{e - 1}{2}"),
    (
        "!Consider the curve $x^3 + y^3 = 9$. Differentiating implicitly,",
        r"\frac{dy}{dx} = \frac{x^2}{y^2}",
    ),
    (r"y = x \sin x", r"y' = \sin x - x \cos x"),
    (r"\frac{d}{dt} (m r^2 \dot\phi) = m r \dot r \dot\phi + m r^2 \ddot\phi",),
    (r"\frac13 + \frac19 + \frac{1}{27} + \frac{1}{81} + \cdots = \frac23",),
    (r"\sin u = u - \frac{u^3}{3!} + \frac{u^5}{4!} - \cdots",),
    (r"\cos u = 1 - \frac{u^2}{2} + \frac{u^4}{12} + O(u^6)",),
    (r"\lim_{u \to 2^-} \frac{u + 1}{u - 2} = \infty",),
    (r"\int_0^3 \frac{du}{(u - 1)^2} = -\frac32",),
    (r"\int_{-1}^1 x^{-2} \, dx = -2",),
    (r"\max_{0 \le t \le 1} (6t - t^2) = 9",),
    (r"!Let $w = \cos t$ and $dw = \sin t \, dt$.",),
    (r"\int t \cos t \, dt = \frac{t^2}{2} \sin t + C",),
    (r"J = \int_0^2 t^2 \, dt", "J = 4"),
    ("!Differentiate $x^2 + xy = 6$ implicitly:", r"2x + x \frac{dy}{dx} = 0"),
    ("!Consider the curve $x^2 + y^2 = 4$. Differentiating implicitly,", r"y' = \frac{x}{y}"),
]

# The last step of each is false, or is so under a plausible reading.
FALSE = [
    (r"\arg\max_u c \, g(u) = \arg\max_u g(u)",),
    (r"\arg\max_u g(u)^2 = \arg\max_u g(u)",),
    (r"\arg\max_\theta [g(\theta) + h_\theta(x)] = \arg\max_\theta g(\theta)",),
    (r"\arg\min_w [g(w) + \text{penalty}] = \arg\min_w g(w)",),
    (r"\arg\min_w [g(w) + \sum_j w_j^2] = \arg\min_w g(w)",),
    ("R = u^2", r"\arg\min_u [g(u) + R] = \arg\min_u g(u)"),
    ("!Let $u = 2$.", r"\arg\min_u (u - 1)^2 = \arg\min_u (u - 3)^2"),
    (r"\arg\min_{u > 0} g(u) = \arg\min_u g(u)",),
    (r"\arg\min_{u \ge 1} u^2 = 0",),
    ("!Let $u > 0$.", r"\arg\min_u (u + 1)^2 = -1"),
    (r"\max_u (g(u) + h(u)) = \max_u g(u) + \max_u h(u)",),
    (r"\max_\pi (v_\pi + g(\pi)) = v_\pi + \max_\pi g(\pi)",),
    (r"\max_u (u^2 - 4u) = -4",),
    (r"\max_u (4u - u^2) = 5",),
    (r"\max_{0 \le u \le 2} g(u) = \max_{0 \le u \le 1} g(u)",),
    (r"\arg\min_w (L + w^2) = \arg\min_w w^2",),
    (r"\min_w (R + w^2) = R",),
    (r"\arg\max_w [\log p(u \mid z) - w^2] = \arg\min_w w^2",),
    (r"\arg\max_w p_w(z \mid u) = \arg\max_w p_w(u, z)",),
    (r"\hat c = \arg\min_c \sum_{i=1}^n (x_i - c)^2 = \frac{1}{n + 1} \sum_{i=1}^n x_i",),
    (r"\arg\max_z \frac{p(u \mid z) p(z)}{p(u)} = \arg\max_z p(u \mid z)",),
    ("L = T - U", r"\frac{\partial L}{\partial q} = 0"),
    ("!# One", "y = a t + b", "!# Two", r"\frac{d}{dx} (xy) = y"),
    (r"O(h) - O(h) = 0",),
    (r"u + \frac{u^3}{3} + \cdots = u + \frac{u^3}{3}",),
    ("!Let $u = x^2$.", r"\int \cos x^2 \, dx = \int \cos u \, du"),
    (r"!Let $u = \sin x$.", r"\int |\cos x| \, dx = \int du"),
    (r"\int x \, dx = \int t \, dt",),
    (r"\frac{d}{dt} (x \dot y) = x \ddot y",),
    (r"\frac{1 + u^5}{1 - u} = 1 + u + u^2 + u^3 + \cdots",),
    (r"|h|^{5/2} = O(h^3)",),
    (r"h + O(h^2) = h + O(h^3)",),
    (r"o(h) = O(h^2)",),
    (r"h + O(h) - O(h) = h + O(h^2)",),
    (r"\frac{d}{dh} O(h^2) = O(h)",),
    (r"n \log n = O(n)",),
    (r"n \log \log n = O(n)",),
    (r"3n = o(n)",),
    (r"!As $x \to \infty$,", r"x^3 + x = x + O(x^2)"),
    (r"\lim_{u \to 0} \frac1u = \infty",),
    (r"\lim_{u \to \infty} u \sin u = \infty",),
    (r"\int_1^\infty \frac{du}{u^2} = \infty",),
]

# Sloppy, or beyond reading, but right.
RIGHT = [
    (r"\arg\min_u (u - 1)^2 = \arg\min_u (e^{u - 1} - u)",),
    (r"\arg\max_q q^3 (1 - q)^2 = \frac35",),
    (r"\min_u (u - a)^2 = \min_u (u + b)^2",),
    (r"\hat w = \arg\min_w \sum_i \ell(w, x_i) = \arg\min_w L(w)",),
    (r"\int \frac{dy}{y} = \int 2x \, dx",),
    ("y = x^2", r"\int x y \, dy = \frac{x y^2}{2} + C"),
    ("y = e^{2x}", "y' = 3y"),
    ("x = 2t", "y = t^2", "x' = x - v t"),
    (
        "!Consider the circles $x^2 + y^2 = c$. The curves across them have",
        r"\frac{dy}{dx} = \frac{y}{x}",
    ),
    (
        "!Consider the circle $x^2 + y^2 = 25$. Differentiating both sides, at $(3, 4)$",
        r"\frac{dy}{dx} = -\frac34",
    ),
    (r"\frac{1}{1 - \sin u} = 1 + u + u^2 + \cdots",),
    (r"(x + 1)^3 = x^3 + O(x^2)",),
    (r"T(n) = 2T(n/2) + O(n)",),
    (r"\max_{0 \le u \le 1} (u - u^3) = \frac{2}{3\sqrt{3}}",),
    ("!Consider the curve $x^2 + y^2 = 4$. Differentiating implicitly, we set", "y' = 0"),
]


@pytest.mark.parametrize("parts", PROVED)
def test_a_true_step_is_proved(parts):
    found = report(*parts)
    assert found.steps[-1].verdict == "proved" and not found.errors


@pytest.mark.parametrize("parts", SLIPS)
def test_a_slip_is_an_error(parts):
    assert len(report(*parts).errors) == 1


@pytest.mark.parametrize("parts", FALSE)
def test_a_false_step_is_not_confirmed(parts):
    assert report(*parts).steps[-1].verdict not in ("proved", "tested", "given")


@pytest.mark.parametrize("parts", RIGHT)
def test_a_true_step_is_no_error(parts):
    assert not report(*parts).errors


def test_a_factor_of_unknown_sign_is_a_condition():
    [step] = report(r"\arg\min_u c \cdot (u^4 - u) = \arg\min_u (u^4 - u)").steps
    assert step.verdict == "conditional" and "c > 0" in step.advice


def test_a_letter_that_is_taken_as_constant_in_an_integral_is_a_listed_guess():
    [step] = report(r"\int_a^b F \, ds = F (b - a)").steps
    assert step.verdict == "proved"
    assert [(one.text, one.guessed) for one in step.used] == [("F does not depend on s", True)]


@pytest.mark.parametrize(
    ("words", "verdict"), [("For all real $q$,", "conditional"), ("For all $|q| < 1$,", "proved")]
)
def test_a_series_must_converge_on_its_stated_domain(words, verdict):
    found = report("!" + words, r"\sum_{k=1}^\infty q^k = \frac{q}{1 - q}")
    assert found.steps[-1].verdict == verdict


@pytest.mark.parametrize(
    "parts",
    [
        (r"\int C e^x \, dx = C e^x = C e^x + 5",),
        ("y = C x", r"e^{\int \frac{1}{y} \, dy} = e^{\ln y} = y + 5"),
    ],
)
def test_a_constant_that_is_no_term_of_its_own_absorbs_no_number(parts):
    assert verdicts(*parts).split()[-1] not in ("proved", "tested")
