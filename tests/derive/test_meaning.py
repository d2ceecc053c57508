"""Derivations, exports, plots and quizzes read names as the checker does."""

import numpy as np
import pytest
from support import document

import chalkproof
from chalkproof.plant import plant

X = np.array([1.0, 2.0, 4.0])
SQUARES = r"L = \sum_{i=1}^n p_i^2"
VARIANCE = r"\sigma^2 = \frac1D \sum_{k=1}^D x_k^2"


def notes(*parts):
    return chalkproof.loads(document(*parts))


def result(found, of, wrt):
    return found.derive(of, wrt).blocks[-1].lines[-1].right


@pytest.mark.parametrize(
    "solution",
    [
        ["!The optimum is $p_i = 1/n$."],
        ["!The optimum is", r"p_i = \frac1n"],
        [r"p_i = \frac1n"],
        ["!最適解は $p_i = 1/n$ です。"],
    ],
)
def test_a_solution_for_the_variable_is_not_put_in(solution):
    found = notes(SQUARES, *solution)
    assert result(found, "L", "p_i") == "2 p_i"
    value, gradient = found.function("L", ["p"])(p=X)
    assert (value, list(gradient["p"])) == (21, [2, 4, 8])


@pytest.mark.parametrize(
    "parts",
    [
        ["L = u^2 v", "!Setting the slope to zero gives", "v = 3u"],
        ["L = u^2 v", "!The minimum is at $v = 3u$."],
        ["L = u^2 v", "!For example, take $v = 3$."],
        ["L(u, v) = u^2 v", "v = 3u"],
    ],
    ids=" | ".join,
)
def test_a_solution_for_another_name_is_not_put_in(parts):
    found = notes(*parts)
    assert result(found, "L", "u") == "2 v u"
    assert found.function("L", ["u"])(u=1.0, v=5.0) == (5, {"u": 10})


def test_a_plot_does_not_put_a_solution_in():
    parts = "L = (w - 2)^2", "!The minimum is at $w = 2$.", r"plot L for 0 \le w \le 4"
    [graph] = notes(*parts)._judged.graphs.values()
    np.testing.assert_allclose(graph.curves[0].values, (np.array(graph.places) - 2) ** 2)


@pytest.mark.parametrize("seed", range(3))
def test_a_quiz_plants_no_slip_that_a_solution_would_hide(seed):
    chain = "(u + 2)^3 = (u + 2)(u^2 + 4u + 4) = u^3 + 6u^2 + 12u + 8"
    found = notes("!The root is $u = -2$.", "!Expand:", chain)
    quiz, kinds = plant(found, seed, [[n] for n in range(len(found.document.items))])
    assert [error.item for error in quiz.check().errors] == list(kinds)


@pytest.mark.parametrize(
    ("loss", "slope"),
    [
        (r"\log \sigma^2", 2 * X / 21),
        (r"\sum_{k=1}^D \frac{x_k}{\sigma}", 7**-0.5 - 7 * X / (3 * 7**1.5)),
        (r"\sum_{k=1}^D \frac{x_k}{\sqrt{\sigma^2 + 1}}", 8**-0.5 - 7 * X / (3 * 8**1.5)),
    ],
    ids=range(3),
)
def test_a_gradient_follows_a_variance(loss, slope):
    found = notes(VARIANCE, "L = " + loss)
    np.testing.assert_allclose(found.function("L", ["x"])(x=X)[1]["x"], slope)
    derived = notes(VARIANCE, "G := " + result(found, "L", "x_j"))
    assert derived.function("G", ["x"])(x=X, j=2)[0] == pytest.approx(slope[1])


def test_a_capital_that_is_defined_through_a_family_is_not_its_matrix():
    found = notes("a_k := e^{z_k}", r"Z := \sum_j a_j", r"L := \log Z")
    assert result(found, "L", "z_i") == r"\frac{a_i}{Z}"
    np.testing.assert_allclose(found.function("L", ["z"])(z=X)[1]["z"], np.exp(X) / np.exp(X).sum())


UNREAD = [
    [r"h := \mystery{u}"],
    [r"k = \mystery{u}", "h = 2k"],
    [r"k(a) := \mystery{a}", "h := k(u)"],
    [r"h = \max_t (t u - t^2)"],
    ["h^2 = u + 1"],
    [r"\log h = u^2"],
    ["q := 3u", "h := 2q", "q := 4u"],
]


@pytest.mark.parametrize("parts", UNREAD, ids=" | ".join)
def test_all_refuse_a_target_that_rests_on_an_unread_definition(parts):
    found = notes(*parts, "g := h u")
    for ask, wrt in ((found.derive, "u"), (found.export, ["u"]), (found.function, ["u"])):
        with pytest.raises(chalkproof.ChalkproofError, match="was not read"):
            ask("g", wrt)
    errors = notes(*parts, "g := h u", r"plot g for 1 \le u \le 2").check().errors
    assert ["was not read" in error.message for error in errors] == [True]


def test_an_unread_definition_that_the_target_does_not_use_is_no_obstacle():
    assert result(notes(r"h := \mystery{u}", "g := 3u"), "g", "u") == "3"


@pytest.mark.parametrize("said", ["!Let $h = h(u)$.", r"\frac{\partial h}{\partial u} = h^2"])
def test_an_unknown_function_of_the_variable_is_not_exported_as_a_constant(said):
    with pytest.raises(chalkproof.ChalkproofError, match="h has no definition"):
        notes(said, "g = h u").export("g", ["u"])


@pytest.mark.parametrize("formula", ["g := h u", "g := 2h"])
@pytest.mark.parametrize("ask", ["derive", "export"])
def test_a_function_by_the_prose_alone_is_no_constant(ask, formula):
    found = notes(formula, "!where $h$ is a function of $u$.")
    with pytest.raises(chalkproof.ChalkproofError, match=r"cannot read .*: h has no definition"):
        getattr(found, ask)("g", "u")


def test_an_input_that_depends_on_something_else_is_exported():
    found = notes(r"\frac{\partial h}{\partial s} = h^2", "g = h u")
    assert found.function("g", ["u"])(u=2.0, h=3.0) == (6, {"u": 3})
