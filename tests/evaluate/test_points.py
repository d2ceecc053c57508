"""Replaying a point, and putting its values into words or arrays."""

import pickle
from fractions import Fraction

import numpy as np
import pytest
from support import claim

from chalkproof.errors import ChalkproofError
from chalkproof.evaluate import Point, describe, examine, show, show_apart, value
from chalkproof.terms import tree as t

POSITIVE = r"assume r_k > 0", r"assume \sum_{k=1}^K r_k = 1"


def term(latex, *directives):
    return claim(f"{latex} = {latex}", *directives).left


def test_a_counterexample_is_replayed_on_other_claims():
    wrong = claim(r"\sum_{k=1}^K (r_k + a) = 1 + a", *POSITIVE)
    point = pickle.loads(pickle.dumps(examine(wrong).point))
    before = point.copy()
    statuses = [
        examine(claim(rf"\sum_{{k=1}}^K (r_k + a) = {right}", *POSITIVE), points=0, first=[point])
        for right in ("1 + a", "1 + Ka", "1 + Ka + b - b", "1 + Kb")
    ]
    assert [outcome.status for outcome in statuses] == ["fails", "holds", "holds", "fails"]
    assert point == before


@pytest.mark.parametrize("assumption", ["a > 0", "a^3 > 0"])
def test_a_replayed_point_must_meet_the_new_assumptions(assumption):
    point = examine(claim("|a| = a")).point
    narrowed = claim("|a| = a", f"assume {assumption}")
    assert examine(narrowed, points=0, first=[point]).status == "unknown"


def test_a_point_extends_itself_by_name_whatever_the_order():
    a, b = t.Ref("a"), t.Ref("b")
    forwards, backwards = (show(t.Matrix(rows), Point(5)) for rows in (((a,), (b,)), ((b,), (a,))))
    assert forwards.strip("()").split(", ") == backwards.strip("()").split(", ")[::-1]


def test_the_description_gives_the_values_that_make_the_sides():
    wrong = claim(r"c \sum_{i=1}^N a_i = c N a_1")
    point = examine(wrong).point
    values = describe(wrong, point)
    assert list(values) == ["N", "c", "a_1", "a_2"]
    c, first, second = (Fraction(values[name]) for name in ("c", "a_1", "a_2"))
    assert float(show(wrong.left, point)) == pytest.approx(c * (first + second), rel=1e-3)


def test_vectors_and_matrices_are_described_as_tuples():
    shapes = r"assume A \in \mathbb{R}^{2 \times 2}", r"assume v \in \mathbb{R}^2"
    entries = r"assume A_{ij} \in \{3\}", r"assume v_i \in \{-1\}"
    wrong = claim("A v = v", *shapes, *entries)
    assert describe(wrong, examine(wrong).point) == {"A": "((3, 3), (3, 3))", "v": "(-1, -1)"}


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\frac{3}{10}", "0.3"),
        (r"-\frac{2}{3}", "-0.6667"),
        ("12^5", "248832"),
        (r"\sqrt{2}^2", "2"),
        (r"\sin \pi", "0"),
        ("e^{-100}", "3.72e-44"),
        ("10^{10^{12}}", "1e1000000000000"),
        (r"\log 0", "undefined"),
        (r"\begin{pmatrix} 1 & \pi \end{pmatrix}", "((1, 3.142))"),
    ],
)
def test_show(latex, text):
    assert show(term(latex), Point()) == text


def test_close_values_are_shown_with_the_digits_that_differ():
    shown = show_apart(term(r"\frac{355}{113}"), term(r"\pi"), Point())
    assert shown == ("3.14159292", "3.14159265")


def test_value_takes_families_stacked_along_the_first_axis():
    total = term(r"\sum_{n=1}^N (w^\top x_n) x_n", r"assume w, x_n \in \mathbb{R}^D")
    x, w = np.array([[1.0, 2, 3], [4, 5, 6]]), np.array([0.5, 0, -1])
    assert value(total, {"N": 2, "D": 3, "w": w, "x_{#}": x}) == list(x.T @ x @ w)
    with pytest.raises(ChalkproofError, match="no value is given for w"):
        value(total, {"N": 2, "D": 3, "x_{#}": x})
