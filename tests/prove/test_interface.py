from fractions import Fraction

import pytest
import sympy as sp
from support import claim

from chalkproof.prove import contradictory, never_defined, prove, symbolic, to_sympy
from chalkproof.prove.functions.special import ENTRYWISE
from chalkproof.prove.inequalities import smt
from chalkproof.prove.term_rules import derivative
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim
from chalkproof.terms.functions import FUNCTIONS

VECTORS = r"assume u, v \in \mathbb{R}^n"
SIMPLEX = ("assume p_k > 0", r"assume \sum_{k=1}^K p_k = 1")


@pytest.mark.parametrize(
    ("step", "method"),
    [
        (["2 + 3 = 5"], "arithmetic"),
        (["(a + 1)^2 = a^2 + 2a + 1"], "algebra"),
        ([r"(a + 1) \log b = a \log b + \log b"], "algebra"),
        ([r"\log(a^2 b) = 2 \log a + \log b"], "rules of logarithms"),
        ([r"\frac{d}{dx} x^2 = 2x"], "differentiation"),
        ([r"\sum_{i=1}^N (a_i + 1) = N + \sum_{i=1}^N a_i"], "rules of sums"),
        ([r"u^\top v = v^\top u", VECTORS], "matrix algebra"),
        (["s^2 = s", r"assume s \in \{0, 1\}"], "cases"),
        ([r"\log x \le x - 1"], "tangent bound"),
        ([r"-\sum_{k=1}^K p_k \log p_k \le \log K", *SIMPLEX], "Jensen's inequality"),
        ([r"\sum_{i=1}^N i \cdot i! = (N + 1)! - 1"], "induction"),
        ([r"\log 5 > 1.6"], "interval arithmetic"),
        ([r"\sigma(a) = \frac{1}{1 + \exp(-a)}"], "by definition"),
        ([r"\frac{b}{e^a} e^a = b"], "algebra"),
        ([r"e^a e^b = e^{a + b}"], "rules of exponents"),
        ([r"\frac{a}{\ln 3} - \frac{a}{\ln 3} = 0"], "algebra"),
        ([r"\log_3 9 = 2"], "rules of logarithms"),
        (["a < b", "assume b > a"], "by assumption"),
        (["a + b = b + a", "assume a + b = 1"], "algebra"),
        (
            [r"\sum_{k=1}^K p_k \log r_k \le \sum_{k=1}^K p_k (r_k - 1)", *SIMPLEX],
            "term by term",
        ),
    ],
)
def test_the_method_says_what_the_step_needed(step, method):
    assert prove(claim(*step)) == method


@pytest.mark.parametrize(
    ("assumptions", "expected"),
    [
        (["a > b", "b > a"], True),
        (["a > b", "b > 0"], False),
        (["a^2 + b^2 < 1", "ab > 1"], True),
        (["a^2 + b^2 < 1", "ab > 0.4"], False),
        ([r"a \in \{0, 1\}", "a > b^2 + 1"], True),
        ([r"a \in \{0, 1\}", "a > b^2"], False),
        (["c_k > a^2", "c_k < 0"], True),
        (["c_k > a^2", r"\sum_{k=1}^K c_k = -1"], True),
        (["c_k > a^2", r"\sum_{k=1}^K c_k = 1"], False),
    ],
)
def test_contradictory_assumptions(assumptions, expected):
    stated = claim("a + b = a + b", *[f"assume {text}" for text in assumptions]).assumptions
    assert contradictory(stated) is expected


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ([r"\log x = \log(-x)"], True),
        ([r"\sqrt{x} = \sqrt{-x}"], False),
        ([r"\frac{1}{x - x} = 1"], True),
        ([r"\sqrt{-1 - x^2} = 1"], True),
        ([r"\frac{1}{s (1 - s)} = 1", r"assume s \in \{0, 1\}"], True),
        ([r"\frac{1}{1 - s} = 1", r"assume s \in \{0, 1\}"], False),
        ([r"a \log a = 0", "assume a = 0"], False),
        ([r"\sum_{i=1}^N \log(-a_i^2) = 0"], True),
        ([r"\sum_{i=2}^N \log(-a_i^2) = 0"], False),
    ],
)
def test_sides_that_are_never_defined(step, expected):
    assert never_defined(claim(*step)) is expected


@pytest.mark.parametrize(
    "step",
    [
        "7^{7^{7^7}} = 1",
        "(a + b + c + d + f)^{300} = 1",
        "(10^9)! = 1",
        r"\sum_{i=1}^{10^{12}} \sin(i^2) = 0",
        r"\sin(10^{400} x) = \cos(10^{400})",
        r"\log(x^{1000000} - 1) > 0",
    ],
)
def test_huge_steps_end_unproved(step):
    assert prove(claim(step)) is None


# Each built-in function of scalars, the arguments at which to try it, and its value there.
VALUES = {
    "exp": ("1/2", "1.6487"),
    "log": ("3", "1.0986"),
    "sqrt": ("5", "2.2361"),
    "root": ("-5 3", "-1.7100"),
    "abs": ("-2", "2"),
    "sign": ("-2", "-1"),
    "floor": ("-3/2", "-2"),
    "ceil": ("-3/2", "-1"),
    "sigmoid": ("1", "0.7311"),
    "sin": ("1", "0.8415"),
    "cos": ("1", "0.5403"),
    "tan": ("1", "1.5574"),
    "cot": ("1", "0.6421"),
    "sec": ("1", "1.8508"),
    "csc": ("1", "1.1884"),
    "arcsin": ("1/3", "0.3398"),
    "arccos": ("1/3", "1.2310"),
    "arctan": ("2", "1.1071"),
    "sinh": ("1", "1.1752"),
    "cosh": ("1", "1.5431"),
    "tanh": ("1", "0.7616"),
    "coth": ("1", "1.3130"),
    "sech": ("1", "0.6481"),
    "arsinh": ("-1", "-0.8814"),
    "arcosh": ("2", "1.3170"),
    "artanh": ("1/2", "0.5493"),
    "erf": ("1", "0.8427"),
    "gamma": ("4/3", "0.8930"),
    "factorial": ("5", "120"),
    "binomial": ("1/2 2", "-0.125"),
    "max": ("1 3 2", "3"),
    "min": ("2 1 3", "1"),
    "delta": ("2 2", "1"),
    "hadamard": ("2 3", "6"),
}
OF_MATRICES = {"transpose", "trace", "det", "diag", "norm"}
OF_INTEGERS = {"factorial", "binomial", "delta"}


def is_near(term, value):
    gap = t.call("abs", t.minus(term, t.number(Fraction(value))))
    return prove(Claim(gap, "<", t.number(Fraction(1, 10_000))))


def arguments(name):
    return [t.number(Fraction(word)) for word in VALUES[name][0].split()]


def test_no_function_is_missing():
    assert set(VALUES) == set(FUNCTIONS) - OF_MATRICES
    assert set(VALUES) <= set(ENTRYWISE) & set(symbolic.FUNCTIONS)


@pytest.mark.parametrize("name", VALUES)
def test_the_value_of_each_function(name):
    term, value = t.call(name, *arguments(name)), Fraction(VALUES[name][1])
    assert is_near(term, value)
    assert not is_near(term, value + Fraction(1, 1000))
    assert float(to_sympy(term)) == pytest.approx(float(value), abs=1e-4)


@pytest.mark.parametrize("name", [name for name in VALUES if name not in OF_INTEGERS])
def test_the_derivative_of_each_function_matches_a_difference(name):
    first, *others = arguments(name)
    step, nudge = Fraction(1, 10**8), t.Ref("h")

    def at(offset):
        return t.call(name, t.Add((first, offset)), *others)

    rise = sp.N(to_sympy(t.minus(at(t.number(step)), at(t.number(-step)))), 30)
    slope = to_sympy(derivative.one_sided(t.Derivative(nudge, at(nudge)))[0])
    assert float(slope) == pytest.approx(float(rise / (2 * step)), abs=1e-6)


def test_a_gradient_becomes_its_general_entry():
    term = claim(r"\nabla_u (v^\top u)^2 = u", VECTORS).left
    u, v = (sp.IndexedBase(name, real=True) for name in "uv")
    entry = to_sympy(term)
    assert not entry.has(sp.KroneckerDelta, sp.Derivative)
    at_two = entry.subs({sp.Symbol("n", integer=True, positive=True): 2}).doit()
    i = sp.Symbol("i", integer=True)
    assert sp.expand(at_two - 2 * v[i] * (u[1] * v[1] + u[2] * v[2])) == 0


def test_a_name_stays_a_name_in_sympy():
    assert to_sympy(t.Add((t.Ref(r"\lambda"), t.Ref("E")))) == sum(
        sp.symbols("lambda E", real=True)
    )


@pytest.mark.parametrize(
    ("step", "is_exact"),
    [
        (r"\sqrt[3]{2 + \sqrt{5}} + \sqrt[3]{2 - \sqrt{5}} = 1", True),
        (r"\sqrt{5 + 2\sqrt{6}} + \sqrt{8 + 2\sqrt{15}} = \sqrt{2} + 2\sqrt{3} + \sqrt{5}", True),
        (r"\sqrt{2+\sqrt{2+\sqrt{2+\sqrt{2+\sqrt{2}}}}} = 2\cos\frac{\pi}{64}", False),
        (r"\sqrt[3]{2 + \sqrt[3]{3 + \sqrt[3]{5 + \sqrt[3]{7}}}} = 2\sin x", False),
    ],
)
def test_z3_gets_no_equations_for_surds_of_a_high_degree(step, is_exact, monkeypatch):
    scripts, ask = [], smt._is_unsatisfiable
    monkeypatch.setattr(smt, "_is_unsatisfiable", lambda *a: scripts.append(a[0]) or ask(*a))
    assert bool(prove(claim(step))) == is_exact
    assert scripts
    assert any("0.0) (= (* 1.0 a" in script for script in scripts) == is_exact


def test_surds_of_a_high_degree_keep_their_bounds():
    surd = r"\sqrt{2+\sqrt{2+\sqrt{2+\sqrt{2+\sqrt{2}}}}}"
    assert prove(claim(rf"x^2 + 1 > {surd} x"))
    assert not prove(claim(rf"x^2 + \frac{{99}}{{100}} > {surd} x"))
