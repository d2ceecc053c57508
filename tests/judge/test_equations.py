"""Each row is a small document that solves something, and the verdicts of its steps in order."""

import pytest
from support import report, verdicts

RIDGE = r"assume A \in \mathbb{R}^{m \times d}", r"G(v) = \|A v - b\|^2 + c \|v\|^2"
TOSSES = r"G(q) = h \log q + (m - h) \log(1 - q)"
ROWS = [
    ("given proved", r"!Solve $3 e^{u - 1} = 1$. So $u = 1 - \log 3$."),
    ("given refuted", r"!Solve $3 e^{u - 1} = 1$. So $u = 1 + \log 3$."),
    ("given refuted", "4u + 7 = 19", "4u = 26"),
    ("given proved proved", r"2(u + 1) = 5u - 7 \\ 9 = 3u \\ u = 3"),
    ("given refuted proved", r"2(u + 1) = 5u - 7 \\ 6 = 3u \\ u = 2"),
    ("given proved refuted", r"9 - 2u \ge 1 \\ -2u \ge -8 \\ u \ge 4"),
    ("given proved proved", r"9 - 2u \ge 1 \\ -2u \ge -8 \\ u \le 4"),
    ("given proved refuted", r"2w = m g h + k \\ 2w - k = m g h \\ h = \frac{2w + k}{m g}"),
    ("given proved proved", "!Solve $u^2 + u = 12$. We get $u = 3$ or $u = -4$."),
    ("given proved refuted", "!Solve $u^2 + u = 12$. We get $u = 3$ or $u = 4$."),
    ("given proved unchecked", "!Solve $u^3 = u$. We get $u = 0$ or $u = 1$."),
    ("given proved refuted", "!Solve $u^3 = u$. We get $u = -1$ or $u = 1$."),
    ("given unchecked", r"!Solve $u^3 = u$. The nontrivial roots are $u = \pm 1$."),
    ("given unchecked unchecked", r"!Solve $u^3 = u$. We get $u = \pm 1$. And so $u = 0$."),
    ("given refuted", "!Solve $u^2 = 3u$. The only solution is $u = 3$."),
    ("given unchecked", r"u^2 = 4 \iff u = 2"),
    ("given unchecked", r"!Solve $\frac{u^2 - 4}{u - 2} = 4$. So $u = 2$."),
    ("given refuted", "!Solve $u^2 + 4 = 0$. So $u = 2$."),
    ("given unchecked", r"!Solve $\tan u = 1$. So $u = \frac{\pi}{4} + k\pi$."),
    ("given refuted", r"!Solve $\tan u = 1$. So $u = \frac{\pi}{4} + \frac{k\pi}{2}$."),
    ("given refuted", "!Solve $s = u + ct$ for $t$.", r"t = \frac{s + u}{c}"),
    ("given proved", "!Solve $3^{u + 1} = 81$. So $u + 1 = 4$."),
    ("given refuted", "!Solve $3^{u + 1} = 81$. So $u + 1 = 3$."),
    ("given proved unchecked", "!Solve $u^3 = u$. Clearly $0$ is a root. So $u = -1$ or $u = 1$."),
    ("given unchecked unchecked", "!Solve $u^2 < 1$. Its ends are thus $u = 1$ or $u = -1$."),
    (
        "given given unchecked unchecked",
        "!Solve $u + v = 5$ and $uv = 6$. So $v = 2$ or $v = 3$.",
    ),
    ("given unchecked", "!Consider the circle $x^2 + y^2 = 2$. A tangent is $y = 2 - x$."),
    ("given unchecked", "!Solve $u^2 = 2$. The first step gives $u = 1.5$."),
    ("given proved", r"!Solve $\log_3 u + \log_3(u + 8) = 2$. So $u(u + 8) = 9$."),
    ("given proved proved", "!Solve $u(u - 3) = 0$. So $u = 0$ or $u - 3 = 0$."),
    ("given unchecked refuted", "!Solve $(u - 1)(u - 4) = 4$. So $u - 1 = 4$ or $u - 4 = 4$."),
    ("given proved refuted", "!Solve $2u + 1 = 9$. So $2u = 8$, or $u = 5$."),
    ("given proved proved", r"uv = 0 \iff u = 0 \text{ or } v = 0"),
    ("given unchecked", "!Solve $|u - 6| = 2u$.", "u - 6 = 2u"),
    ("given given unchecked", "!If $u > 0$ or $v > 0$, then $u + v > 0$."),
    ("given refuted", "!Solve $2u + 1 < 7$.", "2u < 8"),
    ("given refuted", "!Solve $u^2 < 9$. So $u < 3$."),
    ("given proved proved", "!Solve $u^2 < 9$. So $u < 3$ and $u > -3$."),
    ("given proved refuted", r"|u| < 2 \iff -3 < u < 2"),
    ("given unchecked", r"!Solve $7n \le 30$. So $n \le 4$."),
    ("given given proved", "!Solve $y' = 3y$ with $y(0) = 2$. The solution is $y(t) = 2e^{3t}$."),
    ("given given refuted", "!Solve $y' = 3y$ with $y(0) = 2$. The solution is $y = 3e^{3x}$."),
    (
        "given refuted",
        r"!Solve $\ddot x + 4x = 0$. The solution is $x = C_1 \cos t + C_2 \sin 2t$.",
    ),
    ("given unchecked", "!Solve $y' - y = x$. The homogeneous solution is $y = Ce^x$."),
    (
        "given unchecked unchecked",
        r"P = \begin{pmatrix} 2 & 1 \\ 1 & 2 \end{pmatrix}",
        r"!The eigenvalues of $P$ are $\lambda_1 = 1$ and $\lambda_2 = 1$.",
    ),
    ("given proved", "!Solve $u^2 - 2u - 4 = 0$:", r"u = 1 \pm \sqrt{5}"),
    ("given refuted", "!Solve $u^2 - 2u - 4 = 0$:", r"u = -1 \pm \sqrt{5}"),
    ("given proved", "!Solve $u^2 = 7u - 10$:", "u = 2, 5"),
    ("given refuted", "!Solve $u^2 = 7u - 10$:", "u = 2, 4"),
    ("given unchecked", r"!Solve $u^2 = 3$. So $u \approx 1.73$."),
    ("given proved proved", "!Solve $(u - 1)(u - 4) > 0$. So $u < 1$ or $u > 4$."),
    ("given given", "!Solve these equations: $3u + 1 = 7$, $3u - 1 = 11$."),
    (
        "given given proved proved refuted",
        "!Solve $u + v = 9$, $u - v = 1$. Adding, $2u = 10$, so $u = 5$ and $v = 3$.",
    ),
    ("proved", r"\frac{6 \pm \sqrt{8}}{2} = 3 \pm \sqrt{2}"),
    ("unchecked", r"\frac{6 \pm 4}{-2} = -3 \pm 2"),
    ("proved", r"\cos(u \pm v) = \cos u \cos v \mp \sin u \sin v"),
    ("given proved", TOSSES, "!Setting the derivative to zero gives", r"\hat{q} = \frac{h}{m}"),
    (
        "given refuted",
        TOSSES,
        "!Setting the derivative to zero gives",
        r"\hat{q} = \frac{h}{m - h}",
    ),
    ("given unchecked", TOSSES, "!Under a constraint, the optimum is", r"q = \frac{h}{2m}"),
    (
        "given proved",
        *RIDGE,
        "!We set the gradient to zero:",
        r"v^* = (A^\top A + c I)^{-1} A^\top b",
    ),
    (
        "given refuted",
        *RIDGE,
        "!We set the gradient to zero:",
        r"v^* = (A^\top A - c I)^{-1} A^\top b",
    ),
    (
        "given proved refuted",
        *(r"G(c) = \sum_{i=1}^m (v_i - c u_i)^2", "!Setting the derivative to zero gives"),
        *(r"\sum_{i=1}^m u_i (v_i - c u_i) = 0", r"c = \frac{\sum_i u_i v_i}{\sum_i u_i}"),
    ),
    (
        "given proved",
        r"P = \begin{pmatrix} 2 & 1 \\ 1 & 2 \end{pmatrix}",
        "!The eigenvalues of $P$ are",
        r"\lambda = 1, 3",
    ),
    (
        "given refuted",
        r"P = \begin{pmatrix} 2 & 1 \\ 1 & 2 \end{pmatrix}",
        "!The eigenvalues of $P$ are",
        r"\lambda = 1, 2",
    ),
    (
        "given given proved refuted",
        "!Let $c_0 = 1$ and $c_{n+1} = 2c_n + n$.",
        "c_1 = 2",
        "c_3 = 11",
    ),
    (
        "given given proved",
        "!Let $c_0 = 0$ and $c_n = 3c_{n-1} + 2$. Its solution is",
        "c_n = 3^n - 1",
    ),
    (
        "given given refuted",
        "!Let $c_0 = 0$ and $c_n = 3c_{n-1} + 2$. Its solution is",
        "c_n = 3^n + 1",
    ),
]


@pytest.mark.parametrize(("expected", "parts"), [(row[0], row[1:]) for row in ROWS])
def test_verdicts(expected, parts):
    assert verdicts(*parts) == expected


def test_a_wrong_root_is_shown_in_its_equation():
    [error] = report("!Solve $u^2 = 7u - 10$:", "u = 2, 4").errors
    assert error.rule == "wrong-solution" and "u^{2}=7u-10" in error.message
    assert (error.counterexample.left, error.counterexample.right) == ("16", "18")
