"""From a gradient to its stationary point, and from a law to its likelihood."""

from dataclasses import replace
from math import fsum

import pytest
from mpmath import inf, quad
from support import verdicts

import chalkproof
from chalkproof.derivation import Derivation
from chalkproof.derive import markdown
from chalkproof.errors import ChalkproofError

SCATTER = r"(x_n - \mu) (x_n - \mu)^\top"
ESTIMATORS = [
    ("residuals", "E w", r"(X^\top X)^{-1} X^\top t"),
    ("ridge in matrices", "E w", r"(X^\top X + \lambda I_D)^{-1} X^\top t"),
    (
        "regression by samples",
        "E w",
        r"\left( \sum_{n=1}^N x_n x_n^\top + \lambda I_D \right)^{-1} \sum_{n=1}^N t_n x_n",
    ),
    (
        "several outputs",
        "E W",
        r"\left( \sum_{n=1}^N t_n x_n^\top \right) \left( \sum_{n=1}^N x_n x_n^\top \right)^{-1}",
    ),
    ("line", "S b", r"\frac{\sum_{i=1}^n (y_i - a) x_i}{\sum_{i=1}^n x_i^2}"),
    ("multivariate gaussian", r"J \Sigma", rf"\frac{{1}}{{N}} \sum_{{n=1}}^N {SCATTER}"),
    ("precision", "J A", r"N \left( \sum_{n=1}^N x_n x_n^\top \right)^{-1}"),
    ("gaussian", "J s", r"\sqrt{\frac{1}{N} \sum_{n=1}^N (x_n - \mu)^2}"),
    ("maximisation step", r"Q \mu_k", r"\frac{1}{N_k} \sum_{n=1}^N r_{nk} x_n"),
    ("maximisation step", r"F \pi_k", r"\frac{N_k}{N}"),
    (
        "mixture of counts",
        r"J \lambda_k",
        r"\frac{\sum_{n=1}^N \gamma_{nk} x_n}{\sum_{n=1}^N \gamma_{nk}}",
    ),
    ("maximum entropy", "F p_i", r"\frac{1}{n}"),
    ("mean energy", "F p_i", r"\frac{e^{-\beta u_i}}{\sum_{j=1}^n e^{-\beta u_j}}"),
    ("least variance", "F w", r"\frac{1}{a^\top S^{-1} a} S^{-1} a"),
    ("normal sample", r"E \sigma^2", r"\frac{1}{n} \sum_{i=1}^n (X_i - \mu)^2"),
    ("normal vectors", r"\ell \mu", r"\frac{1}{N} \sum_{n=1}^N x_n"),
    ("successes", "E p", r"\frac{1}{n m} \sum_{i=1}^n x_i"),
    ("waits", r"E \lambda", r"\frac{n}{\sum_{i=1}^n x_i}"),
    ("trials", "E p", r"\frac{n}{\sum_{i=1}^n x_i}"),
    ("amounts", "E b", r"\frac{n a}{\sum_{i=1}^n x_i}"),
    ("heavy tails", "E b", r"\frac{1}{n} \sum_{i=1}^n |x_i - \mu|"),
]
FROM_LAWS = [
    ("bernoulli labels", "E", r"-\sum_{n=1}^N (t_n \log y_n + (1 - t_n) \log(1 - y_n))"),
    ("bernoulli labels", "E w", r"\sum_{n=1}^N (y_n - t_n) x_n"),
    ("poisson counts", "E w", r"\sum_{n=1}^N (\mu_n - t_n) x_n"),
    ("noisy line", "E w", r"-\frac{1}{s^2} \sum_{n=1}^N (t_n - w^\top x_n) x_n"),
    ("classes", "E w_j", r"\sum_{n=1}^N (y_{nj} - t_{nj}) x_n"),
]


@pytest.mark.parametrize(("model", "names", "result"), ESTIMATORS)
def test_the_estimator(last_row, model, names, result):
    assert last_row(model, names, solve=True) == result


@pytest.mark.parametrize(("model", "names", "result"), FROM_LAWS)
def test_a_likelihood_and_its_gradient_come_from_the_law(last_row, model, names, result):
    assert last_row(model, names) == result


def test_the_first_equation_is_what_proves_the_point_stationary(models):
    text = models["ridge in matrices"]
    *gradient, solution = chalkproof.loads(text).derive("E", "w", solve=True).blocks
    assert "stationary" in solution.lead
    [definition] = solution.unprinted
    wrong = replace(solution, unprinted=(definition.replace("+", "-"),))
    report = chalkproof.loads(text + markdown(Derivation((*gradient, wrong)))).check()
    first = report.steps[-len(solution.lines)]
    assert "0" in (first.left, first.right) and first.verdict != "proved"


def test_a_solution_that_holds_its_shares_is_called_an_update(models):
    derivation = chalkproof.loads(models["two components"]).derive("J", "a", solve=True)
    assert "update" in derivation.blocks[-1].lead


def test_a_name_that_is_taken_is_not_given_to_the_solution(models):
    text = models["residuals"] + "\n$$ \\hat{w} := X^\\top t $$\n"
    solution = chalkproof.loads(text).derive("E", "w", solve=True).blocks[-1]
    assert solution.lines[-1].left == r"\tilde{w}"


@pytest.mark.parametrize("opening", ["", "---\nlang: ja\n---\n"])
def test_directives_solve_from_a_law(models, opening):
    request = r"<!-- chalk: derive solve \frac{\partial E}{\partial \lambda} -->"
    report = chalkproof.loads(f"{opening}{models['waits']}\n{request}\n").check()
    assert report.passes(True) and report.steps[-1].left == r"\hat{\lambda}"


@pytest.mark.parametrize(
    ("model", "names", "message"),
    [
        ("logistic", "E w", "no closed form was found for w"),
        ("rayleigh", "R x", "no closed form was found for x"),
        ("intercept", "E w_j", "no closed form was found for w_j"),
        ("line", "S", "name the variable"),
    ],
)
def test_what_cannot_be_solved_is_named(models, model, names, message):
    with pytest.raises(ChalkproofError, match=message):
        chalkproof.loads(models[model]).derive(*names.split(), solve=True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (r"The $x_i \sim \mathrm{Exp}(a)$ are not independent.", "not independent"),
        (r"Let $x_i \sim U(0, a)$.", "no uniform law"),
    ],
)
def test_no_likelihood_is_made_up(text, message):
    with pytest.raises(ChalkproofError, match=message):
        chalkproof.loads(text).derive("E", "a")


@pytest.mark.parametrize(
    ("law", "values", "mean"),
    [
        (r"\mathrm{Bern}(1/4)", range(2), 1 / 4),
        (r"\mathrm{Bin}(5, 1/4)", range(6), 5 / 4),
        (r"\mathrm{Poisson}(1 + 2)", range(40), 3),
        (r"\mathrm{Geom}(2/3)", range(1, 40), 3 / 2),
        (r"\mathrm{Exp}(2)", (0, inf), 1 / 2),
        (r"\mathrm{Gamma}(3, 2)", (0, inf), 3 / 2),
        (r"\mathrm{Beta}(2, 3)", (0, 1), 2 / 5),
        (r"\mathrm{Laplace}(1 - 3, 1/2)", (-inf, -2, inf), -2),
        (r"\mathcal{N}(3, 2)", (-inf, 3, inf), 3),
    ],
)
def test_each_density_has_the_total_and_the_mean_of_its_law(law, values, mean):
    [block] = chalkproof.loads(rf"Let $x_i \sim {law}$.").derive("L").blocks
    density = block.lines[0].right.removeprefix(r"\prod_{i=1}^n ")
    density = density.partition(r"\prod")[0].replace("x_i", "x")
    formula = chalkproof.loads(f"$$f := {density}$$").expression("f")
    [x] = formula.free_symbols

    def moment(power):
        def weighted(at):
            return float(formula.subs(x, at)) * at**power

        if isinstance(values, range):
            return fsum(map(weighted, values))
        return quad(weighted, values, maxdegree=4)

    assert [moment(0), moment(1)] == pytest.approx([1, mean], rel=1e-4)


HELD = "c := x^2", "q := c x"
SLOPE = r"\frac{\partial q}{\partial x} = "


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ((*HELD, "!Keep $c$ fixed.", SLOPE + "c"), "proved"),
        ((HELD[0], "!Holding it fixed, consider", HELD[1], SLOPE + "c"), "proved"),
        ((*HELD, "!Keep $c$ fixed.", SLOPE + "3 x^2"), "unchecked"),
        ((*HELD, "!Do not keep $c$ fixed.", SLOPE + "c"), "unchecked"),
        (("!Keep $c$ fixed.", *HELD, SLOPE + "c"), "refuted"),
        (("!# One", *HELD, "!Keep $c$ fixed.", "!# Two", SLOPE + "c"), "refuted"),
        ((*HELD, "!Keep $c$ fixed.", "c := x^3", "q := c x", SLOPE + "c"), "refuted"),
        ((*HELD, "!Keep $c$ fixed.", r"\frac{\partial c}{\partial x} = 0"), "unchecked"),
    ],
)
def test_only_what_the_prose_holds_fixed_is_a_constant(parts, expected):
    assert verdicts(*parts).split()[-1] == expected


def test_a_family_of_vectors_is_not_as_long_as_it_has_members():
    line = r"\sum_{n=1}^N x_n^\top x_n \operatorname{tr}(x_n x_n^\top + I)"
    claim = line + r" = \sum_{n=1}^N x_n^\top x_n (x_n^\top x_n + N)"
    assert verdicts(claim) != "proved"


@pytest.mark.parametrize(
    ("text", "product"),
    [
        (r"$$x_t \sim N(a x_{t-1}, 1), \quad t = 2, \dots, T$$", r"\prod_{t=2}^T"),
        (r"$$y_i \sim N(a, 1), \quad i = 0, \dots, m-1$$", r"\prod_{i=0}^{m - 1}"),
        (r"Let $y_j \sim N(a, 1)$ for $j = 1, \dots, 10$.", r"\prod_{j=1}^{10}"),
        (r"For $1 \le j \le J$, let $y_j \sim N(a, 1)$.", r"\prod_{j=1}^J"),
        (r"Let $y_j \sim N(a, 1)$ for $j \in \{1, \dots, M\}$.", r"\prod_{j=1}^M"),
        (r"Let $X_0, \dots, X_m \sim N(a, 1)$.", r"\prod_{i=0}^m"),
    ],
)
def test_a_likelihood_has_the_range_that_is_stated(text, product):
    [block] = chalkproof.loads(text).derive("L").blocks
    assert block.lines[0].right.startswith(product + " ")
    assert ("independent" in block.lead) == ("x_{t-1}" not in text)


def test_a_range_that_is_not_understood_is_not_replaced():
    with pytest.raises(ChalkproofError, match="write its range"):
        chalkproof.loads(r"Let $y_j \sim N(a, 1)$ for $j \in S$.").derive("L")


MEAN = r"\frac{1}{n} \sum_{i=1}^n x_i"


@pytest.mark.parametrize(
    ("words", "law", "result"),
    [
        ("It has the standard deviation $a$.", "N(0, a)", r"\sqrt{\frac{1}{n} \sum_{i=1}^n x_i^2}"),
        ("It has the precision $a$.", "N(0, a)", r"\frac{n}{\sum_{i=1}^n x_i^2}"),
        ("Waits have the mean $a$.", r"\mathrm{Exp}(a)", MEAN),
        ("Waits have the rate $a$.", r"\mathrm{Exp}(a)", r"\frac{n}{\sum_{i=1}^n x_i}"),
        ("Waits have the scale $a$.", r"\mathrm{Gamma}(k, a)", MEAN.replace("{n}", "{n k}")),
        (
            "Let $x_i$ be the number of failures.",
            r"\mathrm{Geom}(a)",
            r"\frac{n}{n + \sum_{i=1}^n x_i}",
        ),
        ("", r"\mathrm{Bin}(m_i, a)", r"\frac{\sum_{i=1}^n x_i}{\sum_{i=1}^n m_i}"),
    ],
)
def test_a_parameter_is_what_the_prose_calls_it(words, law, result):
    notes = chalkproof.loads(f"{words}\n\n$$x_i \\sim {law}$$")
    assert notes.derive("E", "a", solve=True).blocks[-1].lines[-1].right == result


def test_a_likelihood_is_exported_from_its_law():
    function = chalkproof.loads(r"$$x_i \sim \mathrm{Exp}(a)$$").function("E", ["a"])
    value, gradient = function(a=1, x=[2, 3])
    assert (value, gradient["a"]) == pytest.approx((5, 3))
