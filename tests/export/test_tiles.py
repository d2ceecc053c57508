import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest
from export.models import EXAMPLES, VECTORS, function, normal, notes, source

from chalkproof.errors import ChalkproofError
from chalkproof.export import load_function, runtime

WHOLE = ["trace", "autoregression", "pairs", "distinct pairs", "product"]
WHOLE += ["softmax", "softmax by log-sum-exp", "softmax of one class"]


def assert_same(got, wanted, rtol=1e-12):
    assert got[0] == pytest.approx(wanted[0], rel=rtol)
    assert list(got[1]) == list(wanted[1])
    for name, gradient in got[1].items():
        np.testing.assert_allclose(gradient, wanted[1][name], rtol, atol=rtol, strict=True)


@pytest.mark.parametrize("name", EXAMPLES)
def test_tiles_add_up_to_the_whole(name):
    assert ("_sum_tiles(" in source(name)) == (name not in WHOLE)
    arguments = EXAMPLES[name].arguments(np.random.default_rng(2))
    assert_same(load_function(source(name), tile_rows=2)(**arguments), function(name)(**arguments))


@pytest.mark.parametrize(
    ("assume", "formula", "wrt", "shapes", "tiled", "value"),
    [
        pytest.param(
            [r"X \in \mathbb{R}^{D \times N}", r"w \in \mathbb{R}^D", r"y \in \mathbb{R}^N"],
            r"\|X^\top w - y\|^2",
            ["w", "X"],
            {"X": (3, 5), "w": 3, "y": 5},
            True,
            lambda X, w, y: np.sum((w @ X - y) ** 2),
            id="samples in columns",
        ),
        pytest.param(
            [],
            r"\sum_{n=1}^N \frac{(x_n - a)^2}{n}",
            ["a"],
            {"x": 5, "a": ()},
            True,
            lambda x, a: np.sum((x - a) ** 2 / np.arange(1, 6)),
            id="the index as a number",
        ),
        pytest.param(
            [],
            r"\log \sum_{n=1}^N (x_n - a)^2",
            ["a"],
            {"x": 5, "a": ()},
            True,
            lambda x, a: np.log(np.sum((x - a) ** 2)),
            id="a function of the sum",
        ),
        pytest.param(
            [],
            r"\sum_{n=1}^N \left( c_n + \sum_{k=1}^K a_k x_{nk} \right)",
            ["c_n", "a_k"],
            {"x": (5, 2), "a": 2, "c": 5},
            True,
            lambda x, a, c: np.sum(c + x @ a),
            id="a constant gradient for each sample",
        ),
        pytest.param(
            [],
            r"\sum_{n=1}^N \left( a x_n - \sum_{m=1}^N x_m \right)^2",
            ["a"],
            {"x": 5, "a": ()},
            False,
            lambda x, a: np.sum((a * x - x.sum()) ** 2),
            id="rows that need a sum",
        ),
        pytest.param(
            [],
            r"\log \sum_{n=1}^N e^{a x_n}",
            ["a"],
            {"x": 5, "a": ()},
            False,
            lambda x, a: np.log(np.exp(a * x).sum()),
            id="normalised over the samples",
        ),
        pytest.param(
            [],
            r"\sum_{n=1}^N (a x_n - x_1)^2",
            ["a"],
            {"x": 5, "a": ()},
            False,
            lambda x, a: np.sum((a * x - x[0]) ** 2),
            id="one row singled out",
        ),
        pytest.param(
            [],
            r"\sum_{n=2}^N (t_n - a x_{n-1})^2",
            ["a"],
            {"t": 5, "x": 5, "a": ()},
            False,
            lambda t, x, a: np.sum((t - a * x) ** 2),
            id="rows of another range",
        ),
        pytest.param(
            [],
            r"\sum_{n=2}^N t_n x_n + \sum_{n=1}^N x_n^2",
            ["x_n"],
            {"t": 4, "x": 5},
            False,
            lambda t, x: t @ x[1:] + x @ x,
            id="rows of a longer range",
        ),
    ],
)
def test_what_is_tiled(assume, formula, wrt, shapes, tiled, value):
    text = notes(assume, f"F := {formula}").export("F", wrt)
    assert ("_sum_tiles(" in text) == tiled
    arguments = normal(**shapes)(np.random.default_rng(3))
    result = load_function(text, tile_rows=2)(**arguments)
    assert result[0] == pytest.approx(value(**arguments))
    assert_same(result, load_function(text)(**arguments))


def test_a_mapped_file_is_neither_copied_nor_converted_whole(tmp_path):
    random = np.random.default_rng(4)
    np.save(tmp_path / "x.npy", random.integers(-3, 4, (100_000, 50), np.int8))
    x = np.load(tmp_path / "x.npy", mmap_mode="r")
    w, t = random.normal(size=50) / 10, random.random(len(x)) < 0.5
    value_and_grad = function("logistic")
    tracemalloc.start()
    got = value_and_grad(w=w, b=0, x=x, t=t)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < x.nbytes
    z = x @ w
    error = 1 / (1 + np.exp(-z)) - t
    assert_same(got, (np.sum(np.logaddexp(0, z) - t * z), {"w": error @ x, "b": error.sum()}), 1e-9)


@pytest.fixture(scope="module")
def threaded():
    model = notes([VECTORS], r"E := \sum_{n=1}^N \log(w^\top x_n)")
    return load_function(model.export("E", ["w"], threads=True), tile_rows=7)


def test_threads_give_the_same_bits_every_time(threaded):
    x, w = np.random.default_rng(5).random((500, 3)), np.ones(3)
    first = threaded(w=w, x=x)
    assert_same(first, (np.log(x @ w).sum(), {"w": (1 / (x @ w)) @ x}))
    for _ in range(5):
        value, gradients = threaded(w=w, x=x)
        assert (value, list(gradients["w"])) == (first[0], list(first[1]["w"]))


def test_threads_keep_the_callers_error_state(threaded):
    with np.errstate(invalid="raise"), pytest.raises(FloatingPointError):
        threaded(w=[-1], x=np.ones((50, 1)))


def test_threads_start_only_for_many_tiles():
    names = {}
    exec(notes([], r"E := \sum_{n=1}^N (x_n - a)^2").export("E", ["a"], threads=True), names)
    pool, started = names["ThreadPoolExecutor"], []
    names["ThreadPoolExecutor"] = lambda cores: started.append(cores) or pool(cores)
    names.update(_tile_rows=lambda width: 10, os=SimpleNamespace(cpu_count=lambda: 2))
    for rows, pools in ((90, 0), (91, 1), (9999, 2)):
        assert names["value_and_grad"](x=np.ones(rows), a=0) == (rows, {"a": -2 * rows})
        assert len(started) == pools


def test_only_threads_need_threadpoolctl():
    assert "threadpoolctl" not in source("logistic")


def test_a_fault_in_the_tiles_is_refused(monkeypatch):
    helpers = runtime.definitions("for_numpy")
    faulty = helpers["_added"].replace("total + part", "part")
    monkeypatch.setitem(helpers, "_added", faulty)
    with pytest.raises(ChalkproofError, match="generated code gives"):
        notes([], r"F := \sum_{n=1}^N (x_n - a)^2").export("F", ["a"])
