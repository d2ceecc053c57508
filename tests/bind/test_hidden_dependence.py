"""What a name depends on may be hidden in a left side, a bracket or a sign."""

import pytest
from support import verdicts

import chalkproof

VARIANCES = [r"\sigma_B^2", r"\sigma_{xy}^2", r"s_{\text{batch}}^2", r"\sigma^2_{\mathcal B}"]
OTHERS = [r"\log\sigma_B", r"\Sigma_B^{-1}", "a + b", r"w^\top w", "e^u", "a_{i+1}"]


@pytest.mark.parametrize("left", VARIANCES + OTHERS)
def test_it_is_no_constant(left):
    slope = rf"\frac{{\partial}}{{\partial x}} \left( {left} \right) = 0"
    assert verdicts(f"{left} := 3x", slope).split()[-1] != "proved"


@pytest.mark.parametrize("left", VARIANCES)
@pytest.mark.parametrize("sign", ["=", ":="])
def test_a_derivative_follows_a_variance_with_any_label(left, sign):
    model = f"{left} {sign} 3x", f"u := {left} x"
    assert verdicts(*model, r"\frac{du}{dx} = 6x").split()[-1] == "proved"


def test_batch_norm_is_exported_through_its_variance():
    notes = chalkproof.loads(
        r"$$\sigma_B^2 := \frac12 \sum_{i=1}^m x_i^2$$ $$J := \sum_{i=1}^m x_i / \sigma_B^2$$"
    )
    value, gradient = notes.function("J", ["x"])(x=[1, 1])
    assert [value, *gradient["x"]] == pytest.approx([2, -1, -1])


def test_a_function_of_a_signal_may_be_defined_anew_in_another_block():
    parts = "!# One", r"f(u) = u", "!# Two", "!The power has $f(x[k]) = x^2[k]$."
    assert "refuted" not in verdicts(*parts)


def test_a_greek_letter_with_an_index_in_brackets_is_no_product():
    assert verdicts(r"\mu_x[k] \cdot n = \mu_x[n] \cdot k") != "proved"
    assert verdicts(r"\mu[k] = 2k", r"\mu[3] = 6") == "given proved"


@pytest.mark.parametrize(
    "parts",
    [
        (r"3x =: \sigma_B^2", r"\frac{\partial}{\partial x} (x \sigma_B^2) = \sigma_B^2"),
        (r"\log\tau := 3x", r"\int_0^1 \tau \, dx = \tau"),
        (r"v^2 = 3x", r"\lim_{x \to 0} (v + x) = v"),
        (r"x[k] * h[k] = x[k] h[k]",),
        (r"x(t) * h(t) = x(t) h(t)",),
        (r"\varphi[\kappa] \cdot n = \varphi[n] \cdot \kappa",),
    ],
)
def test_a_hidden_dependence_is_not_proved_away(parts):
    assert verdicts(*parts).split()[-1] != "proved"


def test_an_unread_definition_is_constant_in_another_variable():
    assert verdicts(r"\log\tau := 3x", r"\int_0^1 \tau \, du = \tau").split()[-1] == "proved"


@pytest.mark.parametrize(
    "parts",
    [
        (r"\frac{\delta q}{\delta u} \frac{\delta u}{\delta q} + 1 = 1 - 0",),
        (r"x(t) = x(t + 1)", r"r[m] := \sum_{k=0}^N x[k] x[k - m]", r"r[m] = r[-m]"),
    ],
)
def test_a_variation_or_a_sequence_is_not_refuted_as_a_product(parts):
    assert verdicts(*parts).split()[-1] == "unchecked"


def test_an_equation_ties_its_left_side_to_the_variable_on_its_right():
    assert verdicts("a + b = 3x", r"\frac{d}{dx} (a + b) = 0").split()[-1] != "proved"
    assert verdicts("a / b = 3x", r"\frac{d}{dx} (x a / b) = 6x").split()[-1] != "refuted"
