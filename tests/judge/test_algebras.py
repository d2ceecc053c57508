"""Letters and figures that are not real numbers: groups, rings, residues and summed indices."""

import pytest
from support import report

GROUPS = "!# Group theory"
LEGENDRE = "!These are Jacobi symbols."
QUATERNIONS = "!Suppose that $i^2 = j^2 = k^2 = -1$."

PROVED = [
    (GROUPS, "(xy)^{-1} = y^{-1} x^{-1}"),
    (GROUPS, "(n + 1)(n - 1) = n^2 - 1"),
    (GROUPS, "!Let $a$ and $b$ be integers.", "ab = ba"),
    (r"!Let $R$ be a ring and $a, b \in R$.", "(a + b)^2 = a^2 + ab + ba + b^2"),
    (r"!Let $R$ be a commutative ring and $a, b \in R$.", "(a + b)^2 = a^2 + 2ab + b^2"),
    (r"!Let $x \in R$ and $y \in S_1$.", "xy = yx"),
    (r"!Let $V$ be an inner product space and $a, b \in V$.", r"a \cdot b = b \cdot a"),
    (LEGENDRE, r"\left(\frac{5}{11}\right) = \left(\frac{11}{5}\right)"),
    (LEGENDRE, r"\left(\frac{3}{7}\right) = -1"),
    (LEGENDRE, r"\left(\frac{p - 1}{2}\right) \cdot 2 = p - 1"),
    (r"\left(\frac{6}{15}\right) = \left(\frac{2}{5}\right)",),
    ("(12)(23) = 276",),
    (r"\frac{\partial x_i}{\partial x_i} = 1",),
]

SLIPS = [
    ("!For operators $S$ and $T$,", "(S + T)(S - T) = S^2 - T^2"),
    (r"\frac{\partial}{\partial x_i} (3 x_i^2) = 3 x_i",),
]

# Each is false as it is meant, and true of real numbers.
NEVER_CONFIRMED = [
    (GROUPS, "x y x^{-1} = y"),
    (GROUPS, "|HK| = |H| |K|"),
    (r"!Let $\sigma, \tau \in S_n$.", r"\sigma \tau = \tau \sigma"),
    (r"!Let $A, B \in \mathrm{SO}(3)$.", "AB = BA"),
    (r"!Let $A, B \in GL_2(\mathbb{R})$.", "AB = BA"),
    (r"!Let $A, B \in \mathbb{F}^{n \times n}$.", "AB = BA"),
    (r"!Let $p, q \in \mathbb{H}$.", "pq = qp"),
    (r"!Let $R$ be a ring and $a, b \in R$.", "(a + b)^2 = a^2 + 2ab + b^2"),
    (r"!Let $V$ be a vector space and $a, b \in V$.", r"(a \cdot b) a = (a \cdot a) b"),
    (r"(u \cdot v)^2 = (u \cdot u)(v \cdot v)",),
    (QUATERNIONS, "(i + j)(i - j) = i^2 - j^2"),
    ("!# Quaternions", "ij = ji"),
    (r"[x, p] = i \hbar", "xp - px = 0"),
    (r"!In general $AB \ne BA$.", "(A + B)(A - B) = A^2 - B^2"),
    ("(12)(23) = (23)(12)",),
    ("!These are ideals.", "(4) + (6) = (10)"),
    (r"2\mathbb{Z} + 3\mathbb{Z} = 5\mathbb{Z}",),
    (LEGENDRE, r"\left(\frac{6}{15}\right) = \left(\frac{2}{5}\right)"),
    (LEGENDRE, r"\left(\frac{a}{p}\right) + \left(\frac{b}{p}\right) = \left(\frac{a+b}{p}\right)"),
    (r"!In $\mathbb{Z}_5$,", r"2 + 3 \ne 0"),
    ("!Repeated indices are summed.", r"\delta_{ii} = 1"),
    ("!Repeated indices are summed.", r"\frac{\partial x_i}{\partial x_i} = 1"),
    ("!In Boolean algebra,", r"\overline{A + B} = \bar A + \bar B"),
]

# Each is true as it is meant.
NO_FINDING = [
    ("(12)(23) = (123)",),
    (GROUPS, "(123)^3 = 1"),
    (GROUPS, "(rs)^2 = rsrs = r r^{-1} s s"),
    (r"\frac{\partial x_i}{\partial x_i} = 3",),
    (r"\frac{\partial}{\partial x_i} (x_i x_j) = 4 x_j",),
    (r"!In $\mathbb{F}_4$,", r"(\alpha + 1)^2 = \alpha^2 + 1 = \alpha"),
]


@pytest.mark.parametrize("parts", PROVED)
def test_a_true_step_is_proved(parts):
    assert report(*parts).steps[-1].verdict == "proved"


@pytest.mark.parametrize("parts", SLIPS)
def test_a_slip_is_one_error(parts):
    assert len(report(*parts).errors) == 1


@pytest.mark.parametrize("parts", NEVER_CONFIRMED)
def test_the_laws_of_real_numbers_prove_nothing_of_other_things(parts):
    assert report(*parts).steps[-1].verdict in ("unchecked", "refuted")


@pytest.mark.parametrize("parts", NO_FINDING)
def test_what_is_right_in_its_own_algebra_is_no_error(parts):
    assert not {"refuted", "conditional"} & {step.verdict for step in report(*parts).steps}
