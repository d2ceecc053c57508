"""Backward passes, and gradients that end in the author's names for shares and deviations."""

import re

import pytest

import chalkproof
from chalkproof.errors import ChalkproofError

SOFTMAX_BACK = (
    r"( P \odot ( G[O] V^\top - ( P \odot ( G[O] V^\top ) ) \mathbf{1} \mathbf{1}^\top ) )"
)
PASSED_BACK = [
    ("dense layer", "Z W", r"X^\top G[Z]"),
    ("dense layer", "Z X", r"G[Z] W^\top"),
    ("residual block", "y x", r"G[y] + A^\top ( ( B^\top G[y] ) \odot h \odot (\mathbf{1} - h) )"),
    ("layer norm", r"y_i \gamma_i", r"\hat{x}_i G[y_i]"),
    (
        "layer norm",
        r"\hat{x}_i x_j",
        r"\frac{1}{\sqrt{v + \epsilon}} ( G[\hat{x}_j] - \frac{1}{D} \sum_{i=1}^D G[\hat{x}_i]"
        r" - \frac{\hat{x}_j}{D} \sum_{i=1}^D \hat{x}_i G[\hat{x}_i] )",
    ),
    (
        "batch norm",
        "z_{nj} x_{nj}",
        r"\frac{1}{s_j} ( G[z_{nj}] - \frac{1}{N} \sum_{l=1}^N G[z_{lj}]"
        r" - \frac{z_{nj}}{N} \sum_{l=1}^N z_{lj} G[z_{lj}] )",
    ),
    (
        "root mean square",
        "y_i x_j",
        r"\frac{1}{r} ( G[y_j] - \frac{y_j}{D} \sum_{i=1}^D y_i G[y_i] )",
    ),
    ("unit vector", "u x", r"\frac{1}{\|x\|} ( G[u] - ( ( G[u] )^\top u ) u )"),
    ("attention", "O V", r"P^\top G[O]"),
    ("attention", "O Q", rf"\frac{{1}}{{\sqrt{{d}}}} {SOFTMAX_BACK} K"),
    ("attention", "S X", r"\frac{1}{\sqrt{d}} ( G[S] K A^\top + ( G[S] )^\top Q B^\top )"),
    (
        "attention by rows",
        "a_{nm} s_{nm}",
        r"a_{nm} ( G[a_{nm}] - \sum_{j=1}^N a_{nj} G[a_{nj}] )",
    ),
]
GRADIENTS = [
    ("gaussian mixture", r"J \mu_k", r"\sum_{n=1}^N \gamma_{nk} \Sigma_k^{-1} (x_n - \mu_k)"),
    ("gaussian mixture", r"J \pi_k", r"\frac{1}{\pi_k} \sum_{n=1}^N \gamma_{nk}"),
    ("two components", "J a", r"\frac{1}{s^2} \sum_{i=1}^n \gamma_i (x_i - a)"),
    (
        "layer norm",
        r"\hat{x}_i x_j",
        r"\frac{1}{\sqrt{v + \epsilon}} "
        r"( \delta_{ij} - \frac{1}{D} - \frac{\hat{x}_i \hat{x}_j}{D} )",
    ),
    (
        "attention",
        "E A",
        r"\frac{1}{\sqrt{d}} X^\top (P \odot ((O - C) V^\top"
        r" - (P \odot ((O - C) V^\top)) \mathbf{1} \mathbf{1}^\top)) K",
    ),
    (
        "attention by rows",
        "E q_n",
        r"\frac{1}{\sqrt{d}} \sum_{m=1}^N a_{nm} ( (o_n - t_n)^\top v_m"
        r" - \sum_{j=1}^N a_{nj} (o_n - t_n)^\top v_j ) k_m",
    ),
]


def plain(latex):
    """With G[y] for the gradient by y."""
    latex = re.sub(r"\\frac\{\\partial L\}\{\\partial ((?:[^{}]|\{[^{}]*\})*)\}", r"G[\1]", latex)
    return re.sub(r"\\left|\\right", "", latex)


@pytest.mark.parametrize(("model", "names", "result"), PASSED_BACK)
def test_a_gradient_is_passed_back(last_row, model, names, result):
    assert plain(last_row(model, names, upstream="L")) == result


@pytest.mark.parametrize(("model", "names", "result"), GRADIENTS)
def test_a_gradient_ends_where_a_book_would(last_row, model, names, result):
    assert plain(last_row(model, names)) == result


def test_a_softmax_with_no_name_is_passed_through(last_row):
    result = plain(last_row("attention in one line", "O Q", upstream="L"))
    assert result.replace(r"\operatorname{softmax}(\frac{Q K^\top}{\sqrt{d}})", "P") == (
        rf"\frac{{1}}{{\sqrt{{d}}}} {SOFTMAX_BACK} K"
    )


def test_the_authors_name_for_a_gradient_ends_the_pass(models):
    text = models["layer norm"] + r"Write $g_i = \partial L / \partial \hat{x}_i$."
    result = chalkproof.loads(text).derive("y_i", "x_j", upstream="L").blocks[-1].lines[-1].right
    assert "g_j" in result and r"\partial" not in result


def test_a_directive_asks_for_a_backward_pass(models):
    request = r"<!-- chalk: derive brief upstream L \frac{\partial Z}{\partial W} -->"
    report = chalkproof.loads(f"{models['dense layer']}\n{request}\n").check()
    assert report.passes(True)
    assert (report.steps[-1].verdict, report.steps[-1].left[:18]) == (
        "proved",
        r"\frac{\partial L}{",
    )


def test_definitions_from_another_section_are_said_again():
    text = "# One\n\n$$m = a + b$$\n\n$$y = m^2 + a$$\n\n# Two\n\nNo more.\n"
    steps = chalkproof.loads(text).derive_markdown("y", "a", upstream="L")
    assert steps.startswith("<!-- chalk: define m = a + b -->")
    assert chalkproof.loads(f"{text}\n{steps}").check().passes(True)


@pytest.mark.parametrize(
    ("names", "loss", "message"),
    [
        ("Y W", "Z", "Z is a part of the layer"),
        ("Y V", "L", "Y does not depend on V"),
        ("U W", "L", "U has no definition"),
        ("Y W", "a + b", "must be the name of a number"),
        ("Y", "L", "needs a name or an entry as its variable"),
    ],
)
def test_what_cannot_be_passed_back_is_named(models, names, loss, message):
    with pytest.raises(ChalkproofError, match=message):
        chalkproof.loads(models["dense layer"]).derive(*names.split(), upstream=loss)
