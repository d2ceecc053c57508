"""A counterexample is in the author's notation."""

import re
from fractions import Fraction

import pytest
from support import claim, report

from chalkproof.evaluate import Point, examine
from chalkproof.evaluate.draws import Style
from chalkproof.judge.notation import values_at
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim

NUMBER = r"-?\d+(?:/\d+)?"
MADE_UP = re.compile(r"\\Pr(?:_\d|\^)|\)_|\[|\\dim|\\text|\\int|[#?]|\\partial \\frac")
VARIANCE = r"\mathrm{Var}(aX + b) = a \mathrm{Var}(X)"

# Each failing step, and a part of its note. @ is a number.
NOTES = [
    (VARIANCE, r"\Pr(X = @) = @, \Pr(X = @) = @"),
    (r"\mathbb{E}[X + Y] = \mathbb{E}[X] - \mathbb{E}[Y]", r"\Pr(X = @) = 1, \Pr(Y = @) = 1"),
    (r"\mathbb{E}_q[2 f(z)] = \mathbb{E}_q[f(z)]", r"f(@) = @, \Pr_{q}(z = @) = 1"),
    (r"\mathbb{E}[\sum_{i=1}^n X_i] = 2 \sum_{i=1}^n \mathbb{E}[X_i]", r"\Pr(X_1 = @) = 1"),
    (r"\sum_{i \in S} 2 a_i = \sum_{i \in S} a_i", r"at S = \{@\}, a_@ = @:"),
    (r"\sum_{(x, y) \in D} 2xy = \sum_{(x, y) \in D} xy", r"at D = \{(@, @)\}:"),
    (
        r"\frac{d}{dx} (uv) = \frac{du}{dx} v - u \frac{dv}{dx}",
        r"\frac{\partial u}{\partial x} = @",
    ),
    (r"\int x \, dx = x^2 + C", "at x = @, C = @:"),
]


@pytest.mark.parametrize(("latex", "part"), NOTES)
def test_no_made_up_name_reaches_a_report(latex, part):
    found = report(latex)
    [finding] = (*found.findings, *found.suspects)
    assert re.search(re.escape(part).replace("@", NUMBER), finding.note)
    assert not MADE_UP.search(finding.note)


def test_the_distribution_that_is_shown_gives_the_side_that_is_shown():
    example = report(VARIANCE).errors[0].counterexample
    events = ((re.fullmatch(r"\\Pr\(X = (.*)\)", name), p) for name, p in example.values.items())
    law = {Fraction(event[1]): Fraction(p) for event, p in events if event}
    mean = sum(x * p for x, p in law.items())
    variance = sum((x - mean) ** 2 * p for x, p in law.items())
    assert float(example.right) == pytest.approx(Fraction(example.values["a"]) * variance, 1e-3)


def test_outcomes_that_look_alike_are_one_event():
    alike = Point(style=Style("positive", (3, 3), alike="all"))
    found = claim(r"\mathbb{E}[X] = 1 + \mathbb{E}[X]")
    values = values_at(found, examine(found, first=[alike]).point)
    assert list(values.values()) == ["1"]


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("z[#,#]", "z(2, 1)"),
        (
            r"\frac{\partial \frac{\partial u[#,#]}{\partial x}}{\partial x}",
            r"\frac{\partial^2 u(2, 1)}{\partial x^2}",
        ),
        ("f(#)[#]", "f(2; 1)"),
        ("h[x=#,y=#]", "h|_{x=2, y=1}"),
        ("W^{[#]}[#]", "W^{[2]}(1)"),
        (r"\frac{\partial y}{\partial x}[#,#]", r"\frac{\partial y}{\partial x_{2}}"),
        (r"\frac{\partial z[#]}{\partial w_{#}}", r"\frac{\partial z(2)}{\partial w_1}"),
    ],
)
def test_arguments_that_were_not_written(name, shown):
    found = Claim(t.Ref(name, (t.TWO, t.ONE)), "=", t.ZERO)
    assert list(values_at(found, Point())) == [shown]
