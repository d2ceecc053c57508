"""`tested` is said only of a step that the points or the estimates could have shown false."""

import pytest
from support import claim

from chalkproof.evaluate import examine, is_too_fine
from chalkproof.judge.decide import decide

SOPHOMORE = r"\int_0^1 x^{-x} \, dx = \sum_{k=1}^\infty k^{-k}"


@pytest.mark.parametrize(
    "latex",
    [
        r"\int_0^1 x^2 \, dx = \frac{1}{3} + 10^{-12}",
        r"\int_0^1 x^2 \, dx = \frac{1}{3} + 10^{-40}",
        r"\int_0^1 x^2 \, dx \ge \frac{1}{3} + 10^{-40}",
        r"\int_0^1 x^2 \, dx = \frac{1}{3} (1 + e^{-90})",
        r"\int_0^1 (x^2 + 10^{-40}) \, dx = \frac{1}{3}",
        r"\int_0^1 a x^2 \, dx = \frac{a}{3} + 10^{-40} a",
        r"\int_0^1 x^2 \, dx = \frac{1}{3} \cos(10^{-6})",
        r"\int_0^1 x^2 \, dx = \frac{1000000000000000000000000000000000000001}{3 \cdot 10^{39}}",
        r"\int_{-1}^1 x^3 \, dx = 10^{-12}",
        r"\sum_{k=1}^\infty \frac{1}{k^2} = \frac{\pi^2}{6} + 10^{-12}",
        r"\lim_{n \to \infty} (1 + 1/n)^n = e + 10^{-80}",
        SOPHOMORE + " + 10^{-12}",
    ],
)
def test_a_slip_too_small_for_estimates_is_not_tested(latex):
    assert decide(claim(latex)).verdict in ("unchecked", "refuted")


@pytest.mark.parametrize(
    ("latex", "verdict"),
    [
        (SOPHOMORE, "tested"),
        (r"\int_0^\infty \frac{x^3}{e^x - 1} \, dx = \frac{\pi^4}{15}", "tested"),
        (r"\int_0^{100} e^{-x} \, dx = 1 - e^{-100}", "proved"),
    ],
)
def test_an_ordinary_integral_keeps_its_verdict(latex, verdict):
    assert decide(claim(latex)).verdict == verdict


def test_a_claim_without_estimates_is_never_too_fine():
    exact = claim(r"a + 10^{-90} = 10^{-90} + a")
    assert not is_too_fine(exact, examine(exact).point)


@pytest.mark.parametrize(
    "case",
    [
        r"\mathbb{1}[z_i = y_i] @",
        r"\mathbb{E}[\mathbb{1}[z = k] @]",
        r"\sum_{i=1}^n \mathbb{1}[z_i = y_i + 17] @",
        r"\delta_{i + 40, 3j} @",
        r"\begin{cases} 0 & z_i \ne 2 y_i + 1 \\ @ & \text{otherwise} \end{cases}",
    ],
)
def test_a_case_that_random_points_miss_is_visited(case):
    def step(left, right):
        return claim(f"{case.replace('@', left)} = {case.replace('@', right)}")

    assert decide(step("a_k", "a_p")).verdict == "refuted"
    assert decide(step("(a_k + a_k)", "2 a_k")).verdict == "proved"


@pytest.mark.parametrize("case", ["k^3 + m^3 + n^3 = 33", "e^z = y^3 + z + 7"])
def test_a_case_that_cannot_be_found_leaves_the_step_unchecked(case):
    decision = decide(claim(rf"\mathbb{{1}}[{case}] = 0", r"let k, m, n \in \mathbb{Z}"))
    assert decision.verdict == "unchecked"
    assert "one of its cases" in decision.reason


def test_a_case_that_cannot_arise_need_not_be_tried():
    latex = SOPHOMORE.replace("=", r"= \mathbb{1}[a > 0]", 1)
    assert decide(claim(latex, "assume a > 1")).verdict == "tested"
