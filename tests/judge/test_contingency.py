"""Which earlier lines may serve as premises of a later one."""

import pytest
from support import reading, verdicts

from chalkproof.bind.context import Premise, Standing
from chalkproof.judge.facts import is_contingent
from chalkproof.syntax.side import tree_of


@pytest.mark.parametrize(
    ("function", "expected"), [(r"\mathcal{N}(y | m, s)", False), ("g(y)", True)]
)
def test_a_derivative_is_a_premise_only_if_it_cannot_be_worked_out(function, expected):
    line = rf"\frac{{\partial}}{{\partial y}} {function} = {function} \frac{{m - y}}{{s^2}}"
    premise = Premise(tree_of(line), Standing.MENTIONED, text=line)
    assert is_contingent(premise, reading(line)[0].context) is expected


@pytest.mark.parametrize(
    "premise",
    [
        r"\mathcal{N}(0 | 0, s) = \frac{1}{s \sqrt{2 \pi}}",  # s is the standard deviation
        r"(s + 1)^{(1)} = 2 s",
    ],
)
def test_nothing_is_proved_from_a_line_that_may_be_misread(premise):
    assert verdicts(rf"{premise} \implies s = 1").split()[-1] not in ("proved", "tested")


@pytest.mark.parametrize(
    "line",
    [
        r"e^{i u} = e^{i v} \implies i u = i v",  # u and v may differ by a turn
        r"\log_b u = \log_b v \implies u = 2 v",
        r"1^u = 1^v \implies u = v",
    ],
)
def test_exponents_are_equated_only_for_a_real_power_that_grows(line):
    assert verdicts(line).split()[-1] != "proved"
