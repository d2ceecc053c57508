"""No random step is wrongly proved or wrongly refuted, and a planted fault is noticed."""

from collections import Counter
from dataclasses import replace
from random import Random

import pytest
from soundness import oracle, trial
from soundness.trees import read
from soundness.worlds import World

from chalkproof import prove
from chalkproof.judge import decide
from chalkproof.prove import kernel
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import map_children


@pytest.fixture(autouse=True)
def quick_prover(monkeypatch):
    """Decisions are cached, so those made here must not outlive the test."""
    monkeypatch.setattr(kernel, "BUDGET", trial.BUDGET)
    decide.forget()
    yield
    decide.forget()


def test_random_steps_are_judged_soundly():
    tally = Counter()
    assert list(trial.run(trial.cases(0, 600), tally)) == []
    assert tally["proved", True] > 0.85 * tally["steps", True]
    assert tally["refuted", False] > 0.6 * tally["steps", False]


def test_a_counterexample_may_name_a_member_and_not_its_place():
    step = read("sum(i, 1, M, a[i + 1] - a[i]) == a[N + 1] - a[1]")
    assert trial.outcomes(trial.Case("", "sums", step, true=False)) == ["refuted"]


def without_absolute_values(node):
    """The unsound rule |x| = x."""
    node = map_children(node, without_absolute_values)
    return node.args[0] if isinstance(node, t.Call) and node.function == "abs" else node


@pytest.mark.parametrize(
    ("module", "function", "fault"),
    [(prove, "prove", "wrongly proved"), (decide, "examine", "wrongly refuted")],
)
def test_a_planted_unsound_rule_is_caught(monkeypatch, module, function, fault):
    sound = getattr(module, function)

    def unsound(claim, **options):
        left, right = map(without_absolute_values, (claim.left, claim.right))
        return sound(replace(claim, left=left, right=right), **options)

    monkeypatch.setattr(module, function, unsound)
    assert any(line.startswith(fault) for line in trial.run(trial.cases(0, 600), Counter()))


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("sqrt(x**2) == x", False),
        ("sqrt(x**2) == -x", True),
        ("log(x) == log(x)", None),
        ("y*log(y) == 0", True),
        ("sin(x)**2 + cos(x)**2 < 1", False),
        ("1/(sin(x)**2 + cos(x)**2 - 1) > 0", None),
        ("diff(x**3, x) == 12", True),
        ("diff(abs(y), y) == 0", None),
        ("int(z, 0, x, z) == 2", True),
        ("sum(i, 1, N, i, i != 2) == 4", True),
        ("A*B == B*A", False),
        ("inv(P)*P == I", True),
        ("det(u*T(v)) != 0", False),
    ],
)
def test_the_oracle(step, expected):
    world = World(Random(0), {("x",): -2, ("y",): 0, ("N",): 3})
    assert oracle.holds(read(step), world) is expected
