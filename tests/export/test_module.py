import ast
from itertools import pairwise

import numpy as np
import pytest
from export.models import function, notes, source

from chalkproof.errors import ChalkproofError
from chalkproof.export import compiler, gradient, load_function, module_source, stable, tensors
from chalkproof.export.names import bare_name
from chalkproof.terms.claims import Definition, Model
from chalkproof.terms.tree import TWO, Pow, Ref

GOOD = {"w": [0.5, -1], "b": 0.25, "x": [[1, 2], [3, 4], [0, 1]], "t": [0, 1, 1]}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"w": [1, 2, 3]}, "w must have shape (D,), not (3,): D is 2 in x"),
        ({"t": [0, 1]}, "t must have shape (N,), not (2,): N is 3 in x"),
        ({"t": [[0], [1], [1]]}, "t must have shape (N,), not (3, 1)"),
        ({"x": [1, 2]}, "x must have shape (N, D), not (2,)"),
        ({"b": [1, 2]}, "b must have shape (), not (2,)"),
        ({"x": [[1, 2], [3]]}, "x is not a rectangular array"),
        ({"t": ["0", "1", "1"]}, "t must hold real numbers, not <U1"),
    ],
)
def test_bad_arguments_are_named(change, message):
    with pytest.raises((ValueError, TypeError)) as caught:
        function("logistic")(**GOOD | change)
    assert str(caught.value) == message


@pytest.mark.parametrize("label", [0, 4, 1.5])
def test_an_index_must_be_in_range(label):
    with pytest.raises(ValueError, match="j must be a whole number from 1 to 3"):
        function("softmax of one class")(z=[1, 2, 3], j=label)


@pytest.mark.parametrize("labels", [np.uint8, bool, np.int64])
def test_float32_stays_float32(labels):
    value, gradients = function("logistic")(**GOOD)
    narrow = {
        "w": np.float32(GOOD["w"]),
        "x": np.float32(GOOD["x"]),
        "t": np.array(GOOD["t"], labels),
    }
    got, got_gradients = function("logistic")(**GOOD | narrow)
    assert got == pytest.approx(value, rel=1e-6)
    np.testing.assert_allclose(got_gradients["w"], np.float32(gradients["w"]), 1e-5, strict=True)


@pytest.mark.parametrize(
    ("symbol", "name"),
    [
        (r"\mathbf{w}", "w"),
        (r"\lambda", "lambda_"),
        (r"\boldsymbol{\theta}_{#}", "theta"),
        ("x^{(#)}", "x"),
        (r"\hat{y}_{#}", "y_hat"),
        (r"H_{\text{row}}", "H_row"),
        ("w'", "w_prime"),
        (r"\text{np}", "np_"),
        (r"\text{損失}", "損失"),
        (r"\text{2nd}", "v2nd"),
    ],
)
def test_bare_names(symbol, name):
    assert bare_name(Ref(symbol)) == name


def test_symbols_that_share_a_letter():
    model = notes([r"\mathbf{a} \in \mathbb{R}^D"], r"F := a \mathbf{a}^\top \mathbf{a}")
    value, gradients = model.function("F", [r"\mathbf{a}", "a"])(a=3, a_bold=[1, 2])
    assert (value, gradients["a"], list(gradients["a_bold"])) == (15, 5, [6, 12])


def test_a_size_that_no_shape_gives_is_an_argument():
    value_and_grad = notes([], r"F := \sum_{k=1}^K u^k").function("F", ["u"])
    assert value_and_grad(u=2, K=3) == (14, {"u": 17})


def test_a_defined_variable_becomes_an_argument():
    model = notes([], r"y_n := a x_n", r"E := \sum_{n=1}^N y_n^2")
    value, gradients = model.function("E", ["y_n"])(y=[1, 2])
    assert (value, list(gradients["y"])) == (5, [2, 4])


@pytest.mark.parametrize(
    "formula", [r"w^\top x + \operatorname{tr}(A)", r"\sum_{i=1}^D A_{ii} w_i + x_1"]
)
def test_a_gradient_never_shares_memory_with_an_argument(formula):
    A = np.array([[1.0, 2.0], [3.0, 4.0]])
    model = notes([r"w, x \in \mathbb{R}^D", r"A \in \mathbb{R}^{D \times D}"], f"F := {formula}")
    assert not np.shares_memory(model.function("F", ["w"])(w=A[0], x=A[1], A=A)[1]["w"], A)


def test_the_authors_text_stays_text():
    awkward = Ref('\\text{a """ b\n{c} \\N\0}')
    target = Ref("F")
    text = module_source(target, [awkward], Model({"F": Definition(target, Pow(awkward, TWO))}, ()))
    assert r"\text{a '''''' b {c} \N }" in ast.get_docstring(ast.parse(text))
    assert load_function(text)(a_b_c_N=3) == (9, {"a_b_c_N": 6})


def test_the_docstring_has_the_formulas():
    docstring = ast.get_docstring(ast.parse(source("logistic")))
    assert r"y_n := \sigma(w^\top x_n + b)" in docstring
    assert r"\frac{\partial E(w, b)}{\partial b} = " in docstring


@pytest.mark.parametrize(
    ("formula", "variable", "message"),
    [
        ("F := u^2", "v", "does not depend on v"),
        (r"F := \int_0^u v^2 \, dv", "u", "closed form"),
        (r"F := \sum_{k=1}^\infty u^k", "u", "a range must end"),
        (r"F := u \sum_{i=1}^N x_i + \sum_{j=1}^M x_j", "u", "its length is unclear"),
        (r"F := u + \sum_{i=5}^2 x_i", "u", "the range of its index is empty"),
        ("G := u^2", "u", "no definition"),
        (r"F := \Gamma(u)", "u", "passes through gamma"),
    ],
)
def test_refusals(formula, variable, message):
    with pytest.raises(ChalkproofError, match=message):
        notes([], formula).export("F", [variable])


def test_definitions_nested_too_deeply_are_refused():
    names = [Ref(f"v_{{{k}}}") for k in range(1000)]
    definitions = {it.name: Definition(it, Pow(inner, TWO)) for inner, it in pairwise(names)}
    with pytest.raises(ChalkproofError, match="nested too deeply"):
        module_source(names[-1], names[:1], Model(definitions, ()))


def test_a_wrong_derivative_is_refused(monkeypatch):
    monkeypatch.setitem(gradient.SLOPES, "sin", lambda u: tensors.op("sin", u))
    with pytest.raises(ChalkproofError, match=r"no proof of the formula for \\frac{\\partial F}"):
        notes([], r"F := \sin(u)").export("F", ["u"])


def test_a_wrong_rewrite_is_refused(monkeypatch):
    monkeypatch.setattr(stable, "complement", lambda p: p)
    with pytest.raises(ChalkproofError, match="no proof of the formula for F "):
        notes([], r"F := 1 - \sigma(u)").export("F", ["u"])


def test_wrong_code_is_refused(monkeypatch):
    monkeypatch.setitem(compiler.FUNCTIONS, "cos", "np.cosh({})")
    with pytest.raises(ChalkproofError, match="generated code gives .* for the gradient by u"):
        notes([], r"F := \sin(u)").export("F", ["u"])
