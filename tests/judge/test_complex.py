"""Complex numbers."""

import pytest
from support import report, verdicts

HERE = "!These are complex numbers."
ANY = r"!Let $u, v \in \mathbb{C}$."

PROVED = [
    (r"(2 + 3i)(4 - i) = 11 + 10i",),
    (HERE, r"\frac{1}{2 - i} = \frac{2 + i}{5}"),
    (HERE, r"i^{2026} = -1"),
    (HERE, r"(a + bi)(a - bi) = a^2 + b^2"),
    (HERE, r"|a + bi|^2 = a^2 + b^2"),
    (HERE, r"\overline{2 + 5i} = 2 - 5i"),
    (HERE, r"\overline{z w} = \bar{z} \, \bar{w}"),
    (HERE, r"(z w)^* = z^* w^*"),
    (HERE, r"z - \bar z = 2i \, \mathrm{Im}\, z"),
    (HERE, r"\Re(z) = \frac{z + z^*}{2}"),
    (HERE, r"\frac{-4 + \sqrt{16 - 52}}{2} = -2 + 3i"),
    (HERE, r"\sqrt{-4} \sqrt{-25} = -10"),
    (HERE, r"\frac{1}{3 + 2j} \approx 0.231 - 0.154j"),
    (ANY, r"|u v| = |u| |v|"),
    (ANY, r"|u + v|^2 + |u - v|^2 = 2|u|^2 + 2|v|^2"),
    (ANY, r"u \bar{u} \ge 0"),
    (ANY, r"(u + v)^2 = u^2 + 2uv + v^2"),
    (r"e^{i\pi} + 1 = 0",),
    (r"(\cos x + i \sin x)^n = \cos nx + i \sin nx",),
    (r"\frac{d}{dt} e^{j \omega t} = j \omega e^{j \omega t}",),
    (r"\int_0^{\pi} e^{it} \, dt = 2i",),
    (r"\sum_{k=0}^{3} e^{2\pi i k / 4} = 0",),
    (r"\cos(\mathrm{i} x) = \cosh x",),
    (r"\left| \frac{1}{1 + \mathrm{j} \omega} \right|^2 = \frac{1}{1 + \omega^2}",),
    (HERE, r"(1 + i) x = 1 + 3i \Rightarrow x = 2 + i"),
    (HERE, r"\det \begin{bmatrix} 1 - i & -2 \\ 1 & -1 - i \end{bmatrix} = 0"),
    (HERE, r"G(t) = \frac{1}{2 + jt}", r"G(t) G^*(t) = \frac{1}{4 + t^2}"),
    (r"\left|\frac{1}{1 + \mathrm{j}\omega RC}\right|^2 = \frac{1}{1 + (\omega RC)^2}",),
    (r"6 \angle 50^\circ / 2 \angle -10^\circ = 3 \angle 60^\circ",),
    (r"(2 \operatorname{cis} 20^\circ)^3 = 8 \operatorname{cis} 60^\circ",),
    (HERE, r"|s t| = |s| |t|"),
    (HERE, r"z = 2 - i", r"z \bar{z} = 5"),
    (
        HERE,
        r"\begin{bmatrix} 0 & -1 \\ 1 & 0 \end{bmatrix} \begin{bmatrix} i \\ 1 \end{bmatrix}"
        r" = i \begin{bmatrix} i \\ 1 \end{bmatrix}",
    ),
]

SLIPS = [
    (HERE, r"(2 + 3i)(4 - i) = 8 + 10i - 3i^2 = 5 + 10i"),
    (HERE, r"(2 + i)^2 = 4 + 2i + i^2 = 3 + 2i"),
    (HERE, r"\frac{1}{2 - i} = \frac{2 + i}{(2 - i)(2 + i)} = \frac{2 + i}{3}"),
    (r"\cos t = \frac{e^{it} - e^{-it}}{2}",),
    (HERE, r"(1 + i) x = 1 + 3i \Rightarrow x = 2 - i"),
    (r"e^{it} - e^{-it} = 2 \sin t",),
    (r"6 \angle 50^\circ / 2 \angle -10^\circ = 3 \angle 40^\circ",),
    (r"!For real $t$,", r"|e^{it}| = \cos t"),
    (ANY, r"|u - v|^2 = (u - v)(\bar u - \bar v) = |u|^2 - u \bar v + \bar u v + |v|^2"),
    (r"\frac{d}{dt} e^{j \omega t} = \omega e^{j \omega t}",),
]

NEVER_CONFIRMED = [
    (HERE, r"|z|^2 = z^2"),
    (HERE, r"|s|^2 = s^2"),
    (HERE, r"|X[k]|^2 = X[k]^2"),
    (HERE, r"\overline{z w} = \bar z w"),
    (HERE, r"\overline{x + y} = x + y"),
    (HERE, r"\overline{c z} = c \bar z"),
    (HERE, r"|e^{iz}| = 1"),
    (HERE, r"\sqrt{z^2} = |z|"),
    (HERE, r"\sqrt{-x} = 5i \sqrt{x}"),
    (HERE, r"\log e^{it} = it"),
    (HERE, r"(e^{it})^{1/2} = e^{it/2}"),
    (HERE, r"\operatorname{Re}(zw) = \operatorname{Re}(z) \operatorname{Re}(w)"),
    (HERE, r"\lim_{h \to 0} \frac{\overline{z + h} - \bar z}{h} = 1"),
    (HERE, r"\frac{d}{dz} \bar z = 1"),
    (HERE, r"(zAB)^* = z^* A^* B^*"),
    (HERE, r"e^{it} \le 1"),
    (ANY, r"u^2 \ge 0"),
    (ANY, r"|\sin u| \le 1"),
    (ANY, r"|e^{u}| = e^{u}"),
    (ANY, r"u^3 = 1 \Rightarrow u = 1"),
    (r"(1 + i)^2 = 2i",),
    (HERE, r"x^4 = 16 \Rightarrow x^2 = 4"),
    (HERE, r"x_i + i^2 = x_i - 1"),
    ("!In the quaternions, $i^2 = -1$ and $j^2 = -1$.", "i j = -1"),
]

NO_ERROR = [
    (r"e^{2\pi i (k + n) / n} = e^{2 \pi i k / n} = e^{2 \pi i k / n} e^{2 \pi i k}",),
    (HERE, r"\overline{c z + c w} = c \bar z + c \bar w"),
    (HERE, r"|e^{i k z} + e^{-i k z}|^2 = 4 \cos^2(k z)"),
    (HERE, r"2 e^{i \pi / 4} = 1.4 + 1.4i"),
    (HERE, r"5 + 12j = 13 e^{j 67^\circ}"),
    (HERE, r"10 \angle 45^\circ = 7 + 7j"),
    (HERE, r"\log(-1) = i \pi"),
    (HERE, r"(-8)^{1/3} = 1 + \sqrt{3} i"),
    (HERE, r"\sqrt{b^2 - 4c} = i \sqrt{4c - b^2}"),
    (HERE, r"(1 + i)^n \ge 1 + n i"),
    (r"(1 + i)^2 = 2i",),
]


@pytest.mark.parametrize("parts", PROVED)
def test_a_true_step_is_proved(parts):
    assert report(*parts).steps[-1].verdict == "proved"


@pytest.mark.parametrize("parts", SLIPS)
def test_a_slip_is_one_error(parts):
    assert len(report(*parts).errors) == 1


@pytest.mark.parametrize("parts", NEVER_CONFIRMED)
def test_a_near_miss_is_not_confirmed(parts):
    assert report(*parts).steps[-1].verdict not in ("proved", "tested", "given")


@pytest.mark.parametrize("parts", NO_ERROR)
def test_what_may_be_right_is_no_error(parts):
    assert not report(*parts).errors


def test_values_are_shown_with_the_unit_of_the_document():
    [error] = report(HERE, r"(1 + 2j)(1 + j) = 3 + 3j").errors
    assert "-1 + 3j" in error.note and "-1 + 3j" in error.fix.mended


def test_a_family_with_a_sign_is_real():
    prose, step = "!We use complex numbers.", r"\sum_{k=1}^N |w_k|^2 = \sum_{k=1}^N w_k^2"
    assert verdicts(prose, "assume w_k > 0", step) == "proved"
    assert verdicts(prose, "assume w_1 > 0", step) != "proved"


def test_a_family_that_is_declared_real_is_real():
    prose, step = "!We use complex numbers.", r"\sum_{k=1}^N |w_k|^2 = \sum_{k=1}^N w_k^2"
    assert verdicts(prose, r"assume w_k \in \mathbb{R}", step) == "proved"
    assert verdicts(prose, r"assume w_1 \in \mathbb{R}", step) != "proved"
    assert verdicts(prose, r"assume w_k \in \mathbb{C}", step) != "proved"


@pytest.mark.parametrize(
    "said", ["w_N > 0", r"w_N \in \mathbb{R}", r"w_{2k} \in \mathbb{R}", r"w_{k+1} \in \mathbb{R}"]
)
def test_some_real_members_make_no_family_real(said):
    step = r"\sum_{k=1}^N |w_k|^2 = \sum_{k=1}^N w_k^2"
    assert verdicts(HERE, f"assume {said}", step) != "proved"
