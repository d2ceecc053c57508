"""Chains of optima and of calculus with a slip in any link, against brute force and mpmath."""

from fractions import Fraction
from itertools import pairwise
from random import Random

import mpmath as m
import pytest
from soundness.verdicts import Line, number, polynomial, shares, value_of

DOCUMENTS = 6
GRID = [Fraction(n, 12) for n in range(-120, 121)]
POINTS = (m.mpf(3) / 10, m.mpf(7) / 10)


def slipped(random, value):
    return random.choice([-value, 2 * value]) if random.random() < 1 / 3 else value


def is_near(first, second):
    return all(abs(a - b) < 1e-8 for a, b in zip(first, second, strict=True))


def chain(sides, agree=is_near):
    """One display of `(LaTeX, value)`. A link back to an earlier value may go either way."""
    values = [value for _, value in sides]
    lines = [Line(" = ".join(text for text, _ in sides), steps=0)]
    for at, (before, own) in enumerate(pairwise(values)):
        is_back = any(agree(one, own) for one in values[:at])
        lines.append(Line("", True if agree(before, own) else None if is_back else False))
    return lines


def optimisers(random):
    """Each link takes an increasing or a decreasing map of the objective."""
    centre, scale = random.randint(1, 4), random.choice([2, 3])
    square, sides = f"(x - {centre})^2", []
    for text, objective, operator in [
        (f"e^{{-{square}}}", lambda x: m.exp(-(float(x - centre) ** 2)), max),
        (f"(5 - {scale}{square})", lambda x: 5 - scale * (x - centre) ** 2, max),
        (square, lambda x: (x - centre) ** 2, min),
    ]:
        if sides and random.random() < 1 / 4:
            operator = min if operator is max else max
        sides.append((rf"\arg\{operator.__name__}_x {text}", [operator(GRID, key=objective)]))
    point = slipped(random, centre)
    return chain([*sides, (str(point), [point])])


def extremes(random):
    low, high = sorted(random.sample(range(-3, 5), 2))
    own = [random.choice([-2, -1, 1, 2]), random.randint(1, 5), random.randint(-3, 3)]
    operator = random.choice([max, min])
    best = operator(value_of(own, x) for x in GRID if low <= x <= high)
    said = random.choice([best, best, value_of(own, Fraction(-own[1], 2 * own[0])), best + 1])
    text = rf"\{operator.__name__}_{{{low} \le x \le {high}}} ({polynomial(own)})"
    return [Line(f"{text} = {number(Fraction(said))}", said == best)]


def substitution(random):
    """The slips are a lost factor and limits that are not changed."""
    shift, power, end = random.randint(1, 3), random.randint(2, 3), random.randint(1, 2)
    factor = slipped(random, Fraction(1, 2))
    low, high = (0, end) if random.random() < 1 / 4 else (shift, end**2 + shift)
    value = slipped(random, factor * Fraction(high ** (power + 1) - low ** (power + 1), power + 1))
    in_x = m.quad(lambda x: x * (x**2 + shift) ** power, [0, end])
    in_u = float(factor) * m.quad(lambda u: u**power, [low, high])
    sides = [
        (rf"\int_0^{end} x (x^2 + {shift})^{power} \, dx", [in_x]),
        (rf"{number(factor)} \int_{low}^{high} u^{power} \, du", [in_u]),
        (number(value), [float(value)]),
    ]
    return [Line(f"!Let $u = x^2 + {shift}$."), *chain(sides)]


def parts(random):
    """Each side is known by its slope."""
    k = random.randint(2, 4)
    a, b = (slipped(random, Fraction(1, k)) for _ in range(2))
    c = slipped(random, b / k)

    def slopes(closed, integrand=lambda _: 0):
        return [m.diff(closed, x) + integrand(x) for x in POINTS]

    def first(x):
        return float(a) * x * m.sin(k * x)

    front = rf"{number(a)} x \sin {k}x"
    rest = rf"{'-' if b > 0 else '+'} {number(abs(b))} \int \sin {k}x \, dx"
    last = rf"{'+' if c > 0 else '-'} {number(abs(c))} \cos {k}x + C"
    return chain(
        [
            (rf"\int x \cos {k}x \, dx", [x * m.cos(k * x) for x in POINTS]),
            (f"{front} {rest}", slopes(first, lambda x: -float(b) * m.sin(k * x))),
            (f"{front} {last}", slopes(lambda x: first(x) + float(c) * m.cos(k * x))),
        ]
    )


def implicit(random):
    a, power = random.randint(2, 4), random.choice([2, 3])
    top, bottom = slipped(random, power * a), slipped(random, 3)

    def height(x):
        return m.cbrt(a + 8 - a * x**power)

    said = [-top * x ** (power - 1) / (bottom * height(x) ** 2) for x in POINTS]
    quotient = rf"\frac{{{polynomial([-top, *[0] * (power - 1)])}}}{{{bottom}y^2}}"
    slope = random.choice(["y'", r"\frac{dy}{dx}"])
    return [
        Line(f"!Consider the curve ${a}x^{power} + y^3 = {a + 8}$. Differentiating implicitly,"),
        Line(f"{slope} = {quotient}", is_near(said, [m.diff(height, x) for x in POINTS])),
    ]


FUNCTIONS = {
    "e^{2h}": lambda h: m.exp(2 * h),
    r"\ln(1 + h)": lambda h: m.log(1 + h),
    r"\sqrt{1 + h}": lambda h: m.sqrt(1 + h),
    r"\frac{1}{1 - 2h}": lambda h: 1 / (1 - 2 * h),
    r"\sin h + \cos h": lambda h: m.sin(h) + m.cos(h),
}


def expansion(random):
    """With O, o or dots. A slip is in a coefficient, or in the order."""
    text = random.choice(list(FUNCTIONS))
    true = [Fraction(float(c)).limit_denominator(999) for c in m.taylor(FUNCTIONS[text], 0, 4)]
    said = [*true[:2], slipped(random, true[2]), true[3], 0]
    rest, known = random.choice([("O(h^4)", 4), ("o(h^3)", 4), (r"\cdots", 4), ("O(h^5)", 5)])
    terms = (polynomial([c, *[0] * power], "h") for power, c in enumerate(said) if c)
    series = " + ".join(terms).replace("+ -", "-")
    return [Line(f"{text} = {series} + {rest}", said[:known] == true[:known])]


@pytest.mark.parametrize("make", [optimisers, extremes, substitution, parts, implicit, expansion])
def test_no_verdict_is_wrong_and_most_links_are_decided(make):
    random = Random(1)
    proved, caught = shares(make(random) for _ in range(DOCUMENTS))
    assert proved >= 0.8 and caught >= 0.6
