import os
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest

import chalkproof
from chalkproof.derivation import Block, Derivation, Line
from chalkproof.derive import RULES, derive, markdown
from chalkproof.derive.calculus import CALCULUS
from chalkproof.derive.logarithms import LOGARITHMS
from chalkproof.derive.simplify import SIMPLIFY
from chalkproof.derive.slopes import SLOPES
from chalkproof.errors import ChalkproofError
from chalkproof.syntax.printer import latex
from chalkproof.terms.claims import Definition, Model
from chalkproof.terms.tree import Add, Partial, Ref, call

SECTIONS = Path(__file__).with_name("models.md").read_text(encoding="utf-8").split("\n## ")
MODELS = dict(section.split("\n", 1) for section in SECTIONS[1:])

# The model, the quantity and its variables, and the last line.
RESULTS = [
    ("logistic", "E", r"-\sum_{n=1}^N (t_n \log y_n + (1 - t_n) \log(1 - y_n))"),
    ("logistic", "E w", r"\sum_{n=1}^N (y_n - t_n) x_n"),
    ("logistic", "E b", r"\sum_{n=1}^N (y_n - t_n)"),
    ("logistic", "E y_n", r"\frac{y_n - t_n}{y_n (1 - y_n)}"),
    ("logistic", "E w w", r"\sum_{n=1}^N y_n (1 - y_n) x_n x_n^\top"),
    ("logistic by sample", "J w", r"\sum_{n=1}^N (y_n - t_n) x_n + \lambda w"),
    ("logistic with its own function", "E w", r"\sum_{n=1}^N (p_n - t_n) x_n"),
    ("logistic in matrices", "E w", r"X^\top (y - t)"),
    ("softmax", "y_k z_j", r"y_k (\delta_{kj} - y_j)"),
    ("softmax", "L z_j", "y_j - t_j"),
    ("softmax with any weights", "L z_k", r"y_k \sum_{l=1}^K t_l - t_k"),
    ("softmax with a named normaliser", "L z_j", "y_j - t_j"),
    ("softmax of a vector", "L z", "y - t"),
    ("softmax layer", "L W", r"(y - t) x^\top"),
    ("softmax regression", "E w_j", r"\sum_{n=1}^N (y_{nj} - t_{nj}) x_n"),
    ("line", "S b", r"-2 \sum_{i=1}^n (y_i - a - b x_i) x_i"),
    ("intercept", "E w_0", r"2 \sum_{n=1}^N (y_n - t_n)"),
    ("intercept", "E w_j", r"2 \sum_{n=1}^N (y_n - t_n) x_{nj}"),
    ("ridge in sums", "E w", r"X^\top (X w - t) + \lambda w"),
    ("ridge in matrices", "E w", r"X^\top (X w - t) + \lambda w"),
    ("ridge in matrices", "E w w", r"X^\top X + \lambda I_D"),
    ("residuals", "E w", r"-2 X^\top r"),
    ("lasso", "E w", r"2 X^\top (X w - t) + \lambda \operatorname{sign}(w)"),
    ("poisson", "E w", r"\sum_{n=1}^N (\mu_n - t_n) x_n"),
    ("gaussian", r"J \mu", r"\frac{1}{s^2} \sum_{n=1}^N (x_n - \mu)"),
    ("gaussian", "J s", r"-\frac{N}{s} + \frac{1}{s^3} \sum_{n=1}^N (x_n - \mu)^2"),
    ("multivariate gaussian", r"J \mu", r"\Sigma^{-1} \sum_{n=1}^N (x_n - \mu)"),
    (
        "multivariate gaussian",
        r"J \Sigma",
        r"-\frac{N}{2} \Sigma^{-1} + \frac{1}{2} \Sigma^{-1}"
        r" \left( \sum_{n=1}^N (x_n - \mu) (x_n - \mu)^\top \right) \Sigma^{-1}",
    ),
    ("exponential", r"J \lambda", r"\frac{n}{\lambda} - \sum_{i=1}^n x_i"),
    ("coin", r"\ell p", r"\frac{1}{p (1 - p)} \sum_{i=1}^n (x_i - p)"),
    ("divergence from a normal", "R s_j", r"-\frac{1}{s_j} + s_j"),
    ("entropy", "H p_k", r"-\log p_k - 1"),
    ("factorisation in sums", "E u_i", r"-2 \sum_{j=1}^M d_{ij} v_j"),
    ("factorisation", "E V", r"-2 (R - U V^\top)^\top U + 2 \lambda V"),
    ("trace", "J W", r"A W + A^\top W"),
    ("rayleigh", "R x", r"\frac{2}{x^\top x} (A x - R x)"),
    ("network", "E A", r"\boldsymbol{\delta}^{\text{(1)}} x^\top"),
    ("network in sums", "E u_{ji}", r"\delta_j^{\text{(1)}} x_i"),
    ("rectifier", "E W", r"\boldsymbol{\delta}^{\text{(1)}} x^\top"),
    ("decay", "S k", r"2 \sum_{i=1}^n (y_i - f_i) t_i f_i"),
    (
        "roughness",
        "E x_j",
        r"2 \left( \begin{cases} x_j - x_{j - 1} & 2 \le j \le N \\ 0 & \text{otherwise}"
        r" \end{cases} - \begin{cases} x_{j + 1} - x_j & 1 \le j \le N - 1 \\"
        r" 0 & \text{otherwise} \end{cases} \right)",
    ),
    ("gaussian", "J s^2", r"-\frac{N}{2 s^2} + \frac{1}{2 s^4} \sum_{n=1}^N (x_n - \mu)^2"),
    (
        "gaussian density",
        r"J \sigma^2",
        r"-\frac{N}{2 \sigma^2} + \frac{1}{2 \sigma^4} \sum_{n=1}^N x_n^2",
    ),
    ("powers of a deviation", "E s^2", r"-\frac{z x}{s^3}"),
    ("powers of a deviation", "F s^2", "5"),
    ("powers of a deviation", "G s^2", r"-\frac{1}{2} (s^2)^{-3/2} + 3 s^4"),
    ("normalised", "z v", r"-\frac{z}{2 (v + \epsilon)}"),
    ("squares", "E x_2", r"\begin{cases} 2 x_2 & 2 \le N \\ 0 & \text{otherwise} \end{cases}"),
    (
        "squares",
        "U x_k",
        r"\sum_{i=1}^N \begin{cases} a_k & k \ne i \\ 0 & \text{otherwise} \end{cases}",
    ),
    ("curve", "r a", r"\begin{pmatrix} 2 a \\ \cos(a) \end{pmatrix}"),
    ("divergence from a normal", "R s_j^2", r"-\frac{1}{2} \left( \frac{1}{s_j^2} - 1 \right)"),
    ("laplace", r"J \log{b}", r"\frac{1}{b} \sum_{i=1}^n |x_i - \mu| - n"),
    ("laplace", "J b", r"-\frac{n}{b} + \frac{1}{b^2} \sum_{i=1}^n |x_i - \mu|"),
    ("gamma", "J a", r"\sum_{i=1}^n \log x_i - \frac{n \Gamma'(a)}{\Gamma(a)}"),
    ("any link", "E w", r"\sum_{n=1}^N (y_n - t_n) f'(a_n) x_n"),
    ("absolute deviations", "E w", r"-X^\top \operatorname{sign}(t - X w)"),
    ("hinge", "E w", r"-\sum_{i=1}^n t_i \mathbb{1}[1 - m_i > 0] x_i"),
    ("mixture", r"J \mu_k", r"\sum_{n=1}^N r_{nk} (x_n - \mu_k)"),
    ("batch variance", "v x_j", r"\frac{2 (x_j - \mu)}{m}"),
    ("cosine", "c u", r"\frac{1}{\|u\| \|v\|} v - \frac{c}{\|u\|^2} u"),
    ("network with its activation inside", "E A", r"\boldsymbol{\delta}^{\text{(1)}} x^\top"),
]


def derived(text, names, detail="normal", language="en"):
    notes = chalkproof.loads(text)
    of, *variables = names.split()
    target = notes.term(rf"\frac{{\partial {of}}}{{\partial {variables[0]}}}" if variables else of)
    for variable in variables[1:]:
        target = Partial(target, notes.term(variable))
    return derive(target, notes.model, detail, language)


def verdicts(text, derivation, language="en"):
    """The verdict of each generated line that claims something."""
    steps = chalkproof.loads(f"{text}\n{markdown(derivation, language)}").check().steps
    claims = [step.verdict for step in steps if step.relation != ":="]
    assert len(claims) == sum(len(block.lines) - block.defines for block in derivation.blocks)
    return set(claims)


def last_line(derivation):
    return derivation.blocks[-1].lines[-1].right


@pytest.mark.parametrize(
    ("model", "names", "result"), RESULTS, ids=[f"{model}: {names}" for model, names, _ in RESULTS]
)
def test_every_line_is_proved_and_the_last_is_the_usual_form(model, names, result):
    derivation = derived(MODELS[model], names)
    assert last_line(derivation) == result
    assert verdicts(MODELS[model], derivation) == {"proved"}
    for block in derivation.blocks:
        sides = [block.left, *(line.right for line in block.lines)]
        assert len(set(sides)) == len(sides)
        assert {line.rule for line in block.lines} <= RULES.keys()


def test_a_wrong_line_would_be_noticed():
    wrong = Block("", r"\frac{\partial E}{\partial w}", (Line(r"2 X^\top r", "chain rule"),))
    assert verdicts(MODELS["residuals"], Derivation((wrong,))) == {"refuted"}


def test_the_chain_rule_goes_through_the_named_quantities():
    blocks = derived(MODELS["logistic"], "E w").blocks
    by = r"\frac{{\partial {}}}{{\partial {}}}".format
    lefts = ["E", by("E", "w"), by("E", "y_n"), by("y_n", "w"), by("E", "w")]
    assert [block.left for block in blocks] == lefts
    assert blocks[1].lines == (
        Line(rf"\sum_{{n=1}}^N {by('E', 'y_n')} {by('y_n', 'w')}", "chain rule"),
    )
    assert blocks[3].lines[-1] == Line("y_n (1 - y_n) x_n", "definition")


@pytest.mark.parametrize(
    ("model", "names"), [("logistic", "E w"), ("softmax", "L z_j"), ("gaussian", r"J \mu")]
)
def test_more_detail_is_more_lines_to_the_same_result(model, names):
    levels = [derived(MODELS[model], names, detail) for detail in ("brief", "normal", "full")]
    brief, normal, full = (sum(len(block.lines) for block in level.blocks) for level in levels)
    assert brief < normal < full
    assert len(set(map(last_line, levels))) == 1
    assert verdicts(MODELS[model], levels[0]) == verdicts(MODELS[model], levels[2]) == {"proved"}


def test_a_directive_chooses_its_detail():
    def lines(word):
        request = rf"<!-- chalk: derive {word} \frac{{\partial E}}{{\partial w}} -->"
        report = chalkproof.loads(f"{MODELS['ridge in matrices']}\n{request}\n").check()
        assert not report.findings
        return len(report.steps)

    assert lines("brief") < lines("") == lines("normal") < lines("full")


def test_japanese():
    derivation = derived(MODELS["residuals"], "E w", language="ja")
    assert derivation.blocks[0].lead == "$E$ は $r$ を通して $w$ に依存するので、連鎖律を使う。"
    assert r"&& \text{連鎖律}" in markdown(derivation, "ja")
    assert verdicts(MODELS["residuals"], derivation, "ja") == {"proved"}


def test_the_name_of_a_layers_gradient_is_the_authors_or_else_a_new_one():
    text = MODELS["network"] + "\n$$ g := \\frac{\\partial E}{\\partial a} $$\n"
    assert last_line(derived(text, "E A")) == r"g x^\top"
    text = MODELS["network"] + "\n$$ \\boldsymbol{\\delta}^{\\text{(1)}} := x $$\n"
    names = [block.left for block in derived(text, "E A").blocks if block.defines]
    assert len(set(names)) == 2
    assert not any("(1)" in name for name in names)


def test_a_name_for_a_gradient_is_worked_out():
    text = MODELS["residuals"] + "\n$$ g := \\frac{\\partial E}{\\partial w} $$\n"
    derivation = derived(text, "g")
    assert (derivation.blocks[-1].left, last_line(derivation)) == ("g", r"-2 X^\top r")


@pytest.mark.parametrize("function", sorted(SLOPES.keys() - {"sign", "floor", "ceil"}))
def test_the_derivative_of_each_function(function):
    text = f"$$ y := {latex(call(function, Ref('x')))} $$\n"
    assert verdicts(text, derived(text, "y x")) <= {"proved", "tested"}


def test_every_rule_has_its_name_in_the_table():
    for table in (LOGARITHMS, CALCULUS, SIMPLIFY):
        names = {name for rule in table.rules for name in (rule.name, rule.family) if name}
        assert names | {table.summary} <= RULES.keys()


@pytest.mark.parametrize(
    ("text", "names", "message"),
    [
        (r"$$ E := 2 f(a, a) $$", "E a", r"no rule gives \frac{\partial f(a, a)}{\partial a}"),
        (r"$$ E := 2 \int_0^a e^{u^2} \, du $$", "E a", r"\int_0^a"),
        (MODELS["network"], "h A", "a vector or a matrix by a matrix"),
        (MODELS["line"], "S c", "S does not depend on c"),
        (MODELS["line"], "S x", "ask for one member of the family, such as x_i"),
        (MODELS["line"], "R a", "R has no definition"),
        (MODELS["line"], "a", "neither a defined name nor a derivative"),
    ],
)
def test_what_cannot_be_derived_is_named(text, names, message):
    with pytest.raises(ChalkproofError) as failure:
        derived(text, names)
    assert message in str(failure.value)


def nested(depth):
    """A derivative through that many names, each of which uses the one before twice."""
    names = [Ref(f"v_{{{k}}}") for k in range(depth + 1)]
    definitions = {
        name.name: Definition(name, Add((inner, call("sin", inner))))
        for inner, name in pairwise(names)
    }
    return Partial(names[-1], names[0]), Model(definitions, ())


def test_a_name_that_is_used_twice_is_followed_once():
    assert last_line(derive(*nested(22))).count(r"\cos") == 22


def test_definitions_nested_too_deeply_are_refused():
    with pytest.raises(ChalkproofError, match="nested too deeply"):
        derive(*nested(400))


def test_the_output_does_not_depend_on_the_hash_seed(tmp_path):
    path = tmp_path / "model.md"
    path.write_text(MODELS["softmax"], encoding="utf-8")
    command = [sys.executable, "-m", "chalkproof", "derive", path, "--of", "L", "--wrt", "z_j"]
    first, second = (
        subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in ("1", "2")
    )
    assert b"y_j - t_j" in first
    assert first == second
