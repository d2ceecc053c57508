"""z3 is asked only what it can answer in bounded time."""

from fractions import Fraction

import pytest

from chalkproof.evaluate.assumptions import plan_for
from chalkproof.evaluate.draws import Dice
from chalkproof.evaluate.failures import Meter
from chalkproof.evaluate.point import Point
from chalkproof.evaluate.run import Run
from chalkproof.evaluate.smt import satisfy
from chalkproof.terms import tree as t

SHORT, LONG = t.number(100), t.number(Fraction(10**29 + 1, 10**27 + 3))


@pytest.mark.parametrize(
    ("unknowns", "degree", "total", "is_asked"),
    [(7, 1, LONG, True), (3, 2, SHORT, True), (3, 3, LONG, False), (7, 3, SHORT, False)],
)
def test_a_problem_whose_solutions_may_be_long_is_refused(unknowns, degree, total, is_asked):
    powers = tuple(t.Pow(t.Ref(name), t.number(degree)) for name in "abcdefg"[:unknowns])
    point, meter = Point(), Meter(10**6)
    atoms, _ = plan_for((t.Compare("=", t.Add(powers), total),)).atoms(Run(point, meter))
    assert len(satisfy(atoms, point, meter, (), Dice(0))) == (unknowns if is_asked else 0)
