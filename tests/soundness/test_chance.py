"""Laws of probability and their near misses, against tables that are summed by brute force."""

import math
from fractions import Fraction
from itertools import product
from random import Random

import pytest
from support import report

LETTERS = "uvw"
OUTCOMES = [dict(zip(LETTERS, one, strict=True)) for one in product((1, 2, 4), repeat=3)]
STATEMENTS = {
    "": lambda draw, o: draw("all", o["u"], o["v"], o["w"]),
    "Let $u$ and $v$ be independent given $w$.": lambda draw, o: (
        draw("u", o["u"], o["w"]) * draw("v", o["v"], o["w"])
    ),
    "Let $u$ be independent of $v$ and $w$.": lambda draw, o: (
        draw("u", o["u"]) * draw("rest", o["v"], o["w"])
    ),
}


class World:
    """A joint of three variables, and one outcome of it."""

    def __init__(self, rng, statement):
        drawn = {}

        def draw(*key):
            return drawn.setdefault(key, rng.uniform(0.1, 1) ** 3)

        self.weights = [STATEMENTS[statement](draw, outcome) for outcome in OUTCOMES]

    def mean(self, body, at, given=""):
        pairs = zip(self.weights, OUTCOMES, strict=True)
        kept = [(weight, o) for weight, o in pairs if all(o[x] == at[x] for x in given)]
        return sum(weight * body(o) for weight, o in kept) / sum(weight for weight, _ in kept)

    def chance(self, at, targets, given):
        return self.mean(lambda o: all(o[x] == at[x] for x in targets), at, given)


def bracket(targets, given):
    return ", ".join(targets) + f" | {', '.join(given)}" * bool(given)


# Each of these gives LaTeX, and its value in a world at an outcome.
def p(targets, given=""):
    return f"p({bracket(targets, given)})", lambda w, at: w.chance(at, targets, given)


def entropy(targets, given=""):
    def value(w, at):
        return -w.mean(lambda o: math.log(w.chance(o, targets, given)), at)

    return f"H({bracket(targets.upper(), given.upper())})", value


def variable(letter):
    return letter.upper(), lambda w, at: at[letter]


def mean(body, given=""):
    text = body[0] + f" | {', '.join(given.upper())}" * bool(given)
    return f"E[{text}]", lambda w, at: w.mean(lambda o: body[1](w, o), at, given)


def event(letter):
    return letter.upper(), lambda o: o[letter] == 1


def opposite(one):
    return f"({one[0]})^c", lambda o: not one[1](o)


def both(a, b):
    return rf"({a[0]} \cap {b[0]})", lambda o: a[1](o) and b[1](o)


def either(a, b):
    return rf"({a[0]} \cup {b[0]})", lambda o: a[1](o) or b[1](o)


def chance(one):
    return f"P({one[0]})", lambda w, at: w.mean(one[1], at)


def times(a, b):
    return f"{a[0]} {b[0]}", lambda w, at: a[1](w, at) * b[1](w, at)


def over(a, b):
    return rf"\frac{{{a[0]}}}{{{b[0]}}}", lambda w, at: a[1](w, at) / b[1](w, at)


def plus(a, b):
    return f"{a[0]} + {b[0]}", lambda w, at: a[1](w, at) + b[1](w, at)


def total(letter, body):
    def value(w, at):
        return sum(body[1](w, at | {letter: x}) for x in (1, 2, 4))

    return rf"\sum_{letter} {body[0]}", value


# In the letters a, b, c; a near miss has other letters for x, y and z.
LAWS = [
    lambda a, b, c, x, y, z: (p(a + b), "=", times(p(x, y), p(b))),
    lambda a, b, c, x, y, z: (p(a, b), "=", over(times(p(y, x), p(a)), p(b))),
    lambda a, b, c, x, y, z: (p(a + b, c), "=", times(p(x, y + z), p(b, c))),
    lambda a, b, c, x, y, z: (p(a + b, c), "=", times(p(x, z), p(b, c))),
    lambda a, b, c, x, y, z: (p(a, c), "=", total(b, times(p(a, b + c), p(y, z)))),
    lambda a, b, c, x, y, z: (p(a), "=", total(b, times(p(x, y), p(b)))),
    lambda a, b, c, x, y, z: (entropy(a + b), "=", plus(entropy(a), entropy(y, x))),
    lambda a, b, c, x, y, z: (entropy(a, b), r"\le", entropy(x)),
    lambda a, b, c, x, y, z: (mean(mean(variable(a), b)), "=", mean(variable(x))),
    lambda a, b, c, x, y, z: (
        mean(times(variable(a), variable(b)), b),
        "=",
        times(variable(y), mean(variable(x), b)),
    ),
    lambda a, b, c, x, y, z: (
        plus(chance(either(event(a), event(b))), chance(both(event(x), event(y)))),
        "=",
        plus(chance(event(a)), chance(event(b))),
    ),
    lambda a, b, c, x, y, z: (
        chance(opposite(both(event(a), event(b)))),
        "=",
        chance(either(opposite(event(x)), opposite(event(y)))),
    ),
]


def holds(rng, statement, left, sign, right):
    for world in (World(rng, statement) for _ in range(6)):
        at = rng.choice(OUTCOMES)
        gap = left[1](world, at) - right[1](world, at)
        if (abs(gap) if sign == "=" else gap) > 1e-9:
            return False
    return True


@pytest.mark.parametrize("number", range(len(LAWS)))
def test_only_true_steps_are_proved_and_none_is_an_error(number):
    rng, proved = Random(number), 0
    for turn in range(7):
        statement, letters = list(STATEMENTS)[turn % 3], rng.sample(LETTERS, 3)
        others = letters if turn == number % 3 else rng.sample(LETTERS, 3)
        if turn == 6:  # every law is true in these letters, if u and v are independent given w
            statement, letters, others = list(STATEMENTS)[1], LETTERS, LETTERS
        left, sign, right = LAWS[number](*letters, *others)
        found = report(f"!On entropy and probability. {statement}", f"{left[0]} {sign} {right[0]}")
        is_proved = found.steps[-1].verdict == "proved"
        if holds(rng, statement, left, sign, right):
            assert not found.errors, (statement, left[0], right[0])
        else:
            assert not is_proved, (statement, left[0], right[0])
        proved += is_proved
    assert proved


def mass(values, weight):
    return [(x, weight(x)) for x in values]


def density(low, high, height, steps=4000):
    points = (low + (high - low) * (k + 0.5) / steps for k in range(steps))
    return [(x, height(x)) for x in points]


COMMON = {
    r"\text{Bernoulli}(1/3)": mass((0, 1), lambda k: 2 - k),
    r"\text{Binomial}(5, 1/3)": mass(range(6), lambda k: math.comb(5, k) * 2 ** (5 - k)),
    r"\text{Poisson}(3)": mass(range(80), lambda k: Fraction(3**k, math.factorial(k))),
    r"\mathcal{N}(1, 2^2)": density(-25, 27, lambda x: math.exp(-((x - 1) ** 2) / 8)),
    r"\text{Uniform}(-1, 3)": density(-1, 3, lambda x: 1),
    r"\text{Beta}(3, 2)": density(0, 1, lambda x: x**2 * (1 - x)),
    r"\text{Gamma}(3, 1)": density(0, 60, lambda x: x**2 * math.exp(-x)),
}


@pytest.mark.parametrize("law", COMMON)
@pytest.mark.parametrize(
    ("text", "function"),
    [
        ("X", lambda x: x),
        ("(X + 1)^4", lambda x: (x + 1) ** 4),
        ("e^{X/4}", lambda x: math.exp(x / 4)),
    ],
)
def test_a_moment_is_that_of_the_mass_or_density(law, text, function):
    value = sum(function(x) * w for x, w in COMMON[law]) / sum(w for _, w in COMMON[law])
    verdicts = [
        report(rf"!Let $X \sim {law}$.", f"E[{text}] = {float(figure):.2f}").steps[-1].verdict
        for figure in (value, value * 1.1)
    ]
    has_no_formula = "e^" in text and ("Uniform" in law or "Beta" in law)
    assert (verdicts[0] == "proved" or has_no_formula) and verdicts[1] != "proved"
