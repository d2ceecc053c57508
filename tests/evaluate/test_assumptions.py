"""A counterexample meets every assumption, at all values of its quantified variables."""

import pytest

from chalkproof.evaluate import examine, show
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim
from chalkproof.terms.tree import ONE, TWO, ZERO, Compare, ForAll

A, B, C, X = map(t.Ref, "abcx")
N = t.Ref("n", domain="integer")


def f(x):
    return t.Ref("f(#)", (x,))


def g(x):
    return t.Ref("g(#)", (x,))


def square(x):
    return t.Pow(x, TWO)


def plus(*terms):
    return t.Add(terms)


def absurd(*assumptions):
    """A claim that fails at any point at all."""
    return Claim(plus(A, ONE), "=", A, assumptions)


IMPOSSIBLE = {
    "an empty interval, of a symbol that the claim does not use": (
        Compare(">", B, TWO),
        Compare("<", B, ONE),
    ),
    "no integer in the interval": (Compare(">", N, ZERO), Compare("<", N, ONE)),
    "a cycle": (Compare("<", A, B), Compare("<", B, C), Compare("<", C, A)),
    "a negative square": (Compare("=", plus(square(B), ONE), ZERO),),
    "undefined": (Compare("<", t.call("log", t.Neg(square(B))), ONE),),
    "two equations that almost agree": (
        Compare("=", square(B), TWO),
        Compare("=", square(B), plus(TWO, t.Pow(TWO, t.number(-900)))),
    ),
    "above its own value at one point": (ForAll(X, None, Compare(">", f(X), f(ONE))),),
    "two rules that meet at an unused argument": (
        ForAll(X, None, Compare(">", f(X), g(X))),
        ForAll(X, (t.number(70), t.number(71)), Compare("<", f(X), g(X))),
    ),
    "true only for small arguments": (
        ForAll(N, None, Compare(">", f(N), N)),
        ForAll(N, None, Compare("<", f(N), t.number(1000))),
    ),
}

POSSIBLE = {
    "a long chain": (Compare("<", ZERO, A), Compare("<", A, B), Compare("<", B, C)),
    "an irrational root": (Compare("=", square(A), TWO),),
    "one root on another": (Compare("=", square(B), TWO), Compare("=", t.call("exp", A), B)),
    "a small disc far away": (
        Compare(
            "<",
            plus(square(t.minus(A, t.number(37))), square(t.minus(B, t.number(53)))),
            t.Div(ONE, t.number(1000)),
        ),
    ),
    "a rule for every argument": (ForAll(X, None, Compare(">", f(X), plus(g(X), A))),),
    "one of two": (t.AnyOf((Compare("<", A, t.number(-2)), Compare(">", A, t.number(9)))),),
}


@pytest.mark.parametrize("name", IMPOSSIBLE)
def test_impossible_assumptions_refute_nothing(name):
    assert examine(absurd(*IMPOSSIBLE[name])).status == "unknown"


@pytest.mark.parametrize("name", POSSIBLE)
def test_possible_assumptions_are_met(name):
    assert examine(absurd(*POSSIBLE[name])).status == "fails"


def test_a_rule_holds_at_the_arguments_that_only_the_claim_uses():
    rule = ForAll(X, None, Compare(">", f(X), g(X)))
    far = plus(square(A), t.number(100))
    assert examine(Claim(f(far), ">", g(far), (rule,))).status == "holds"


def test_a_recurrence_is_never_held_against_a_claim_beyond_its_reach():
    doubling = ForAll(N, None, Compare("=", f(plus(N, ONE)), t.Mul((TWO, f(N)))))
    near = Claim(f(t.number(3)), "=", t.Mul((t.number(4), f(ONE))), (doubling,))
    far = Claim(f(t.number(91)), "=", t.Mul((TWO, f(t.number(90)))), (doubling,))
    assert (examine(near).status, examine(far).status) == ("holds", "unknown")


def test_an_irrational_counterexample_shows_its_value():
    point = examine(absurd(Compare("=", square(A), TWO), Compare(">", A, ZERO))).point
    assert show(A, point) == "1.414"
