"""With no variable, a module has `value`, of any shape."""

import numpy as np
import pytest
from export import models
from export.libraries import Jax, NumPy, Torch, fixture_of
from export.models import document, normal, notes, softmax

from chalkproof.errors import ChalkproofError
from chalkproof.export import load_function

library = fixture_of(NumPy, Torch, Jax)

LINEAR = {"w": 3, "b": (), "x": (5, 3)}
CLASSES = {"w": (4, 3), "x": (5, 3)}


@pytest.mark.parametrize(
    ("name", "of", "shapes", "expected"),
    [
        ("logistic", "y_n", LINEAR, lambda w, b, x: 1 / (1 + np.exp(-x @ w - b))),
        ("logistic written out", "z", LINEAR, lambda w, b, x: x @ w + b),
        ("logistic", r"2 w^\top x_m", {"w": 3, "x": (5, 3)}, lambda w, x: 2 * x @ w),
        ("logistic", "E", LINEAR | {"t": 5}, models.EXAMPLES["logistic"].value),
        ("softmax", "y_k", {"z": 4}, softmax),
        ("softmax regression", "y_{nk}", CLASSES, lambda w, x: softmax(x @ w.T)),
        ("class labels", "z_n", {"W": (4, 3), "x": (5, 3)}, lambda W, x: x @ W.T),
        ("attention", "P", {"Q": (5, 4), "K": (5, 4)}, lambda Q, K: softmax(Q @ K.T / 2)),
        ("attention", "S_{ij}", {"Q": (5, 4), "K": (5, 4)}, lambda Q, K: Q @ K.T / 2),
        ("autoregression", "x_n - x_{n-1}", {"x": 5}, lambda x: np.diff(x)),
        ("six links", "h_n", {"w": 3, "x": (5, 3)}, lambda w, x: models.six_links(x @ w)),
    ],
)
def test_value(name, of, shapes, expected, library):
    arguments = normal(**shapes)(np.random.default_rng(0))
    got = library.call(document(name).function(of, to=library.name), arguments)
    np.testing.assert_allclose(np.asarray(got), expected(**arguments), 1e-10, strict=True)


def test_an_index_stops_where_its_array_does():
    model = notes([], r"m := \frac{1}{N} \sum_{i=1}^N x_i", "d_j := x_{j+1} - m")
    np.testing.assert_allclose(model.function("d_j")(x=[0, 1, 5]), [-1, 3])


def test_two_indices_of_one_array():
    value = notes([], "d_{ij} := x_i - x_j").function("d_{ij}")
    assert value(x=[1, 4]).tolist() == [[0, -3], [3, 0]]


def test_an_index_that_ends_a_sum():
    assert list(notes([], r"c_n := \sum_{k=1}^n x_k").function("c_n")(x=[1, 2, 3])) == [1, 3, 6]


def test_an_index_that_no_array_has_needs_its_size():
    assert list(notes([], "p_k := u^k").function("p_k")(u=2, K=3)) == [2, 4, 8]
    counted_from_zero = notes([], "p_k := u^k", r"S := \sum_{k=0}^M p_k")
    assert list(counted_from_zero.function("p_k")(u=2, M=2)) == [1, 2, 4]


def test_a_value_is_filled_in_tiles():
    text = document("softmax regression").export("y_{nk}")
    assert "_sum_tiles(" in text and "value_and_grad" not in text
    w, x = normal(**CLASSES)(np.random.default_rng(0)).values()
    np.testing.assert_allclose(load_function(text, tile_rows=2)(w=w, x=x), softmax(x @ w.T))


def test_a_value_shares_no_memory_with_an_argument():
    A = np.eye(2)
    value = notes([r"A \in \mathbb{R}^{D \times D}"], r"B := A^\top").function("B")
    assert not np.shares_memory(value(A=A), A)


def test_only_a_scalar_has_a_gradient():
    with pytest.raises(ChalkproofError, match="a value but no gradient"):
        document("attention").export("P", ["Q"])
