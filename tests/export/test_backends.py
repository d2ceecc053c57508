"""Modules for PyTorch and JAX. JAX's are run under `jit`."""

import math
import re
import subprocess
import sys
from pathlib import Path

import mpmath
import numpy as np
import pytest
from export import models
from export.libraries import Jax, Torch, fixture_of
from export.models import EXAMPLES, function, notes, source

from chalkproof.errors import ChalkproofError
from chalkproof.export import load_function
from chalkproof.export.backends import BACKENDS
from chalkproof.export.runtime import helpers_used
from chalkproof.export.spelling import FUNCTIONS

library = fixture_of(Torch, Jax)


def assert_same(got, wanted, rtol=1e-9, atol=1e-11):
    assert got[1].keys() == wanted[1].keys()
    for one, other in [(got[0], wanted[0]), *((got[1][it], wanted[1][it]) for it in got[1])]:
        np.testing.assert_allclose(np.asarray(one), np.asarray(other), rtol, atol, strict=True)


def arguments_of(name):
    return EXAMPLES[name].arguments(np.random.default_rng(1))


@pytest.mark.parametrize("name", EXAMPLES)
def test_agrees_with_the_librarys_autodiff(name, library, monkeypatch):
    arguments = arguments_of(name)
    got = library.call(function(name, library.name), arguments)
    monkeypatch.setattr(models, "np", library.np)
    assert_same(got, library.autodiff(EXAMPLES[name].value, arguments, got[1]))


# PyTorch reads a lone index as a number, which the device `meta` does not hold.
@pytest.mark.parametrize("name", [name for name in EXAMPLES if name != "softmax of one class"])
@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_torch_keeps_the_device_and_the_type(name, dtype):
    torch = (library := Torch()).np
    arrays = library.arrays(arguments_of(name))
    like = {"device": torch.device("meta"), "dtype": getattr(torch, dtype)}
    arrays = {it: array.to(**like) for it, array in arrays.items()}
    value, gradients = function(name, "torch")(**arrays)
    shapes = [(), *(arrays[it].shape for it in gradients)]
    for result, shape in zip((value, *gradients.values()), shapes, strict=True):
        assert (result.device, result.dtype, result.shape) == (*like.values(), shape)


@pytest.mark.parametrize("name", EXAMPLES)
def test_jax_keeps_float32(name):
    jax = Jax().jax
    arrays = {it: np.float32(value) for it, value in arguments_of(name).items()}
    results = jax.tree.leaves(jax.eval_shape(function(name, "jax"), **arrays))
    assert {result.dtype for result in results} == {np.dtype("float32")}


def test_every_operation_is_that_of_numpy(library):
    u = np.array([-40, -3, -2.5, -0.75, -(2**-30), 0, 0.25, 1, 2.5, 6, 30])
    arguments = {"u": u[:, None] + np.zeros(6), "n": np.arange(-1.0, 5) + np.zeros((len(u), 1))}
    templates = [it for it in FUNCTIONS.values() if 0 < it.count("{}") < 3 and "dtype" not in it]

    def compiled(backend):
        calls = f"lambda u, n: [{', '.join(backend.spelt(it).format(*'un') for it in templates)}]"
        names = {}
        header = [
            "import math",
            "from typing import *",
            backend.imports,
            backend.aliases,
        ]
        exec("\n".join(header + helpers_used(calls, backend)), names)
        return eval(calls, names)

    with np.errstate(all="ignore"):
        wanted = compiled(BACKENDS["numpy"])(**arguments)
    results = library.call(compiled(BACKENDS[library.name]), arguments)
    for template, got, expected in zip(templates, results, wanted, strict=True):
        pole = np.isnan(expected) if "lgamma" in template else False  # they give inf there
        got = np.where(pole, np.nan, np.asarray(got))
        np.testing.assert_allclose(got, expected, 1e-11, 1e-14, err_msg=template)


@pytest.mark.parametrize(
    ("formula", "x"),
    [
        (r"a \log(2 \pi N) + \frac{a}{2^N} + a N! + \sum_{n=1}^N \frac{x_n}{n}", [1, 2, 3]),
        (r"\frac{a}{N^5} \sum_{n=1}^N x_n", np.ones(10_000)),
        (r"a \max_{1 \le n \le N} x_n + a x_N + 3 a", [1, 5, 2]),
        (r"a \sum_{m=1}^N \min_{1 \le n \le N} x_n x_m", [1, -5, 2]),
        (
            r"a \sum_{n=1}^N \begin{cases} 0.1 & x_n > 1 \\ 0.7 & x_n \le 1 \end{cases}",
            [0, 2],
        ),
        (r"\sum_{n=1}^N \begin{cases} a x_n & N > 2 \\ a & \text{otherwise} \end{cases}", [3, 4]),
        (r"\sum_{k=1}^N x_k \log \sum_{j \ne k} e^{a x_j}", [1, 800, -2]),
        (r"\sum_{n=1}^N (x_n - \sum_{k=1}^n a x_k x_{n-k+1})^2", [1, 2, 3]),
        (r"\sum_{n=1}^N x_n \log \frac{x_n}{a}", [0, 1, 2]),
        (r"\sum_{n=1}^N x_n + 2 a", [1, 2]),
    ],
)
def test_constants_masks_and_zeros(formula, x, library):
    model, arguments = notes([], f"F := {formula}"), {"a": 0.5, "x": np.array(x, float)}
    got = library.call(model.function("F", ["a"], to=library.name), arguments)
    assert_same(got, model.function("F", ["a"])(**arguments), rtol=1e-12, atol=0)


@pytest.mark.parametrize("z", [-700.0, -40.0, 0.0, 40.0, 700.0])
def test_the_stable_forms_are_kept(z, library):
    with mpmath.workdps(400):
        loss, tail = float(mpmath.log(1 + mpmath.exp(-z))), float(1 / (1 + mpmath.exp(z)))
    binary = library.call(
        function("logistic", library.name), {"w": [z], "b": 0.0, "x": [[1.0]], "t": [1]}
    )
    assert_same(binary, (loss, {"w": [-tail], "b": -tail}), rtol=1e-12, atol=0)
    softmax = library.call(function("softmax", library.name), {"z": [z, 0], "t": [1, 0]})
    assert_same(softmax, (loss, {"z": [-tail, tail]}), rtol=1e-12, atol=0)


@pytest.mark.parametrize("name", ["logistic", "softmax regression", "network"])
def test_the_value_can_be_differentiated_even_where_every_weight_is_zero(name, library):
    exported, arguments = function(name, library.name), arguments_of(name)
    arguments |= {it: np.zeros_like(arguments[it]) for it in EXAMPLES[name].wrt[:2]}
    got = library.call(exported, arguments)
    assert_same(got, library.autodiff(lambda **it: exported(**it)[0], arguments, got[1]))


def test_jax_maps_over_a_batch():
    jax, arguments = Jax().jax, arguments_of("logistic")
    batch = np.random.default_rng(2).normal(size=(2, 3))
    mapped = jax.jit(jax.vmap(lambda w: function("logistic", "jax")(**arguments | {"w": w})))
    last = jax.tree.map(lambda it: it[1], mapped(batch))
    assert_same(last, function("logistic")(**arguments | {"w": batch[1]}))


def test_lists_and_numbers_are_taken_in_full_precision(library):
    arguments = {"w": [0.1, -1], "b": 0.3, "x": [[1, 2], [3, 4]], "t": [0, 1]}
    got = function("logistic", library.name)(**arguments)
    assert_same(got, function("logistic")(**arguments), rtol=1e-14, atol=0)


def test_bad_arguments_are_named(library):
    with pytest.raises(ValueError, match=re.escape("t must have shape (K,), not (3,)")):
        function("softmax", library.name)(z=[1, 2], t=[1, 0, 0])
    with pytest.raises(TypeError, match="real numbers"):
        function("softmax", library.name)(z=np.array([1j]), t=[1])
    with pytest.raises(ValueError, match="j must be a whole number from 1 to 2"):
        function("softmax of one class", library.name)(z=[1, 2], j=0)


@pytest.mark.parametrize("label", [0, 3, 1.5])
def test_under_jit_an_index_out_of_range_gives_nan(label):
    value, _ = Jax().call(function("softmax of one class", "jax"), {"z": [1.0, 2.0], "j": label})
    assert math.isnan(value)


def test_a_gradient_shares_no_memory_with_an_argument():
    torch = Torch().np
    x = torch.ones(2)
    model = notes([r"w, x \in \mathbb{R}^D"], r"F := w^\top x")
    assert model.function("F", ["w"], to="torch")(w=x, x=x)[1]["w"].data_ptr() != x.data_ptr()


def test_the_manuals_autograd_function_passes_gradcheck(monkeypatch):
    torch = Torch().np
    manual = (Path(__file__).parents[2] / "docs" / "export.md").read_text(encoding="utf-8")
    [example] = [it for it in re.findall(r"```python\n(.*?)```", manual, re.S) if "autograd" in it]
    model = type(sys)("model")
    model.value_and_grad = load_function(source("logistic", "torch"))
    monkeypatch.setitem(sys.modules, "model", model)
    exec(example, names := {})
    w, b, x, t = map(Torch().arrays(arguments_of("logistic")).get, "wbxt")
    inputs = (w.requires_grad_(), b.requires_grad_(), x, t)
    assert torch.autograd.gradcheck(lambda *it: 3 * names["Loss"].apply(*it), inputs)


def test_exporting_needs_neither_library(tmp_path):
    (tmp_path / "f.md").write_text("$$y_n := \\tanh(a x_n)$$\n")
    script = """
import sys
from chalkproof.cli import main
sys.modules.update(torch=None, jax=None)
for to in ("torch", "jax"):
    assert main(["export", "f.md", "--of", "y_n", "--to", to, "-o", to + "_y.py"]) == 0
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert "y = torch.tanh(a * x)" in (tmp_path / "torch_y.py").read_text()
    assert "y = jnp.tanh(a * x)" in (tmp_path / "jax_y.py").read_text()


def test_an_unknown_library_is_refused():
    with pytest.raises(ChalkproofError, match="choose from numpy, torch, jax"):
        notes([], "F := u^2").export("F", ["u"], to="keras")
