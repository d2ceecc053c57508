import math
import os
import subprocess
import sys

import pytest
from matplotlib.text import Text

import chalkproof
from chalkproof.document import Directive
from chalkproof.plots import drawing
from chalkproof.render.page import plain

MODEL = r"""
$$H(p, q) := -p \log q - (1 - p) \log(1 - q)$$

$$z := a x + 1$$

$$y := z^2$$

<!-- chalk: assume v \in \mathbb{R}^3 -->
<!-- chalk: assume k \in \mathbb{N} -->
"""
SIGMOID = r"<!-- chalk: plot \sigma(u), \sigma'(u) for -6 \le u \le 6 -->"


def plotted(request, before=MODEL):
    return chalkproof.loads(f"{before}\n<!-- chalk: plot {request} -->\n")


def graph(request, before=MODEL):
    notes = plotted(request, before)
    assert notes.check().findings == []
    [found] = notes._judged.graphs.values()
    return found


@pytest.mark.parametrize(
    ("request_", "function"),
    [
        (r"\sigma'(u) for -6 \le u \le 6", lambda u: 1 / (2 + 2 * math.cosh(u))),
        (r"$\sin u$ for $-\pi \leq u \leq \pi$", math.sin),
        (r"y for 0 < x < 1 with a = 3", lambda x: (3 * x + 1) ** 2),
        (r"y for 0 < z < 1", lambda z: z**2),
        (r"\frac{\partial y}{\partial x} for 0 < x < 1 with a = 3", lambda x: 6 * (3 * x + 1)),
        (r"b u for -b < u < b with a = 3, b = 2a", lambda u: 6 * u),
        (r"\sqrt{u} for -1 < u < 1", lambda u: math.sqrt(u) if u >= 0 else math.nan),
        (r"\sum_{i=1}^{k} i for 1 \le k \le 9", lambda k: k * (k + 1) / 2),
        (r"\int_0^u \cos t \, dt for 0 \le u \le 3", math.sin),
        (r"e^{u} for 0 \le u \le 4800", lambda u: math.exp(u) if u < 345 else math.nan),
    ],
)
def test_values(request_, function):
    found = graph(request_)
    assert len(found.places) >= 9
    expected = list(map(function, found.places))
    assert found.curves[0].values == pytest.approx(expected, abs=1e-6, nan_ok=True)


def test_cross_entropy_is_least_where_the_distributions_agree():
    found = graph("H(p, q) for 0 < q < 1 with p = 0.3")
    points = zip(found.curves[0].values, found.places, strict=True)
    assert min(point for point in points if not math.isnan(point[0]))[1] == 0.3


def test_the_base_of_logarithms_counts():
    found = graph(r"\log u for 1 \le u \le 8", "<!-- chalk: log-base 2 -->")
    assert found.curves[0].values[-1] == 3


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ("u", "write `plot"),
        ("for 0 < u < 1", "write `plot"),
        ("u for u < 1", "write `plot"),
        ("u for 1 > u > 0", "write `plot"),
        ("u for 0 < u < 1 with", "write `plot"),
        ("u for 0 < u < 1 with a", "write `plot"),
        ("u with a = 1 for 0 < u < 1", "write `plot"),
        ("u, u, u, u, u, u, u for 0 < u < 1", "at most 6"),
        ("u for 0 < 2u < 1", "2u is not a name"),
        ("u for 0 < u < 1 with u = 2", "twice"),
        ("y for 0 < x < 1", "`with a = 1`"),
        ("u for 0 < u < b", "`with b = 1`"),
        ("u for 0 < u < 2u", "the range of u depends on u"),
        ("f(u) for 0 < u < 1", "has no definition"),
        ("u v for 0 < u < 1", "not a number"),
        ("3 for 0 < u < 1", "nothing in the plot depends on u"),
        ("u for 1 < u < 1", "is empty"),
        (r"u for 0 < u < \infty", "this"),
        ("k for 1.2 < k < 1.8", "is empty"),
        (r"\log u for -2 < u < -1", "no finite value"),
        (r"\sum_{i=1}^{10^9} \sin(i u) for 0 < u < 1", "too long"),
        ("__import__('os').getcwd() for 0 < u < 1", "cannot be read"),
    ],
)
def test_a_bad_plot_is_an_error_on_its_line(request_, message):
    notes = plotted(request_)
    [error] = notes.check().errors
    assert (error.code, error.line) == ("bad-directive", MODEL.count("\n") + 2)
    assert message in error.message
    assert notes.figures == {}


@pytest.mark.parametrize(
    ("request_", "gaps"),
    [
        (r"\sigma(u) for -6 < u < 6", 0),
        (r"|u| for -1 < u < 2", 0),
        (r"e^{-10000 u^2} for -6 < u < 6", 0),
        (r"\operatorname{sign}(u) for -1 < u < 1", 2),
        (r"\operatorname{sign}(u) for -1 < u < 1.01", 1),
        (r"\tan u for -3 < u < 3", 2),
    ],
)
def test_no_line_crosses_a_jump(request_, gaps):
    found = graph(request_, "")
    places, _ = drawing._broken_at_jumps(found.places, found.curves[0].values)
    assert sum(map(math.isnan, places)) == gaps


@pytest.mark.parametrize(
    ("latex", "shown", "typeset"),
    [
        (r"\sigma'(z)", r"$\sigma'(z)$", True),
        (r"\frac12 x", r"$\frac{1}{2}x$", True),
        ("θ", r"$\theta$", True),
        (r"\bigl\lvert x \bigr\rvert", "$| x |$", True),
        (r"L_{\text{損失}}", r"L_{\text{損失}}", False),
        (r"\begin{cases} 1 \end{cases}", r"\begin{cases} 1 \end{cases}", False),
    ],
)
def test_labels(latex, shown, typeset):
    drawing._label(text := Text(), latex)
    assert (text.get_text(), text.get_parse_math()) == (shown, typeset)


@pytest.mark.parametrize(
    ("front", "caption"),
    [
        ("", "a u and u against u, with a = 2."),
        ("---\nlang: ja\n---\n", "a u と u のグラフ（横軸は u、a = 2）"),
    ],
)
def test_a_figure_stands_at_its_directive(front, caption):
    before = front + "$$f(t) := t^2$$\n\n<!-- chalk: derive \\frac{\\partial f(t)}{\\partial t} -->"
    notes = plotted("a u, u for 0 < u < 1 with a = 2", before)
    [(item, figure)] = notes.figures.items()
    directive = notes.document.items[item]
    assert isinstance(directive, Directive) and directive.words.text.startswith("plot")
    assert (figure.name, plain(figure.caption)) == ("plot-1", caption)
    assert b"<svg" in figure.files["svg"] and figure.files["pdf"].startswith(b"%PDF")


def test_the_bytes_are_always_the_same_and_a_kept_figure_needs_no_matplotlib(tmp_path):
    (tmp_path / "notes.md").write_text(SIGMOID)
    (tmp_path / "matplotlibrc").write_text("lines.linewidth: 9\ntext.usetex: True\n")
    code = (
        "import chalkproof, sys; notes = chalkproof.load('notes.md'); notes.check();"
        "print('matplotlib' in sys.modules, notes.figures[0].files, 'matplotlib' in sys.modules)"
    )
    files = chalkproof.loads(SIGMOID).figures[0].files
    for imported in (True, False):
        environment = os.environ | {"PYTHONHASHSEED": "7", "SOURCE_DATE_EPOCH": "1"}
        printed = subprocess.check_output(
            [sys.executable, "-c", code], cwd=tmp_path, env=environment, text=True
        )
        assert printed == f"False {files} {imported}\n"


def test_deriving_traces_no_plot(monkeypatch):
    notes, traced = plotted("y for 0 < x < 1 with a = 3"), []
    monkeypatch.setattr(notes, "graph", traced.append)
    assert str(notes.expression("z")) == "a*x + 1"
    assert traced == []
