"""Which earlier lines may serve as premises of a later one."""

import pytest
from support import reading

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
