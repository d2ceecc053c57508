"""Laws and near misses of complex numbers, units and congruences, against Python's arithmetic."""

import cmath
from fractions import Fraction
from random import Random

import pytest
from support import report

STEPS = 60


class Complex:
    """An expression in z, w and a real t: its LaTeX, and its value at a point."""

    def __init__(self, text, value):
        self.text, self.value = text, value

    def joined(self, other, template, operation):
        text = template.replace("A", self.text).replace("B", other.text)
        return Complex(text, lambda at: operation(self.value(at), other.value(at)))

    def under(self, template, operation):
        return self.joined(self, template, lambda x, _: operation(x))

    def __add__(self, other):
        return self.joined(other, "(A + B)", lambda x, y: x + y)

    def __sub__(self, other):
        return self.joined(other, "(A - B)", lambda x, y: x - y)

    def __mul__(self, other):
        return self.joined(other, r"(A \cdot B)", lambda x, y: x * y)

    def __truediv__(self, other):
        return self.joined(other, r"\frac{A}{B}", lambda x, y: x / y)


def of(template, operation):
    return lambda term: term.under(template, operation)


bar = of(r"\overline{A}", lambda x: complex(x).conjugate())
re = of(r"\operatorname{Re}(A)", lambda x: complex(x).real)
im = of(r"\operatorname{Im}(A)", lambda x: complex(x).imag)
size = of(r"\left|A\right|", abs)
square = of("(A)^2", lambda x: x * x)
exp, sin, cos = (of(rf"\{name}(A)", getattr(cmath, name)) for name in ("exp", "sin", "cos"))
Z, W, T = (Complex(name, lambda at, name=name: at[name]) for name in "zwt")
UNIT, TWO = Complex("i", lambda _: 1j), Complex("2", lambda _: 2)
HOLES = [Z, W, Z + UNIT, Z * W, bar(W), UNIT * Z, T + UNIT, Z - TWO * W, exp(UNIT * T)]

# Each is a left side, a right side that equals it, and a near miss.
LAWS = [
    lambda a, b: (bar(a * b), bar(a) * bar(b), bar(a) * b),
    lambda a, b: (bar(a / b), bar(a) / bar(b), a / bar(b)),
    lambda a, b: (square(size(a)), a * bar(a), square(a)),
    lambda a, b: (size(a * b), size(a) * size(b), size(a) + size(b)),
    lambda a, b: (re(a * b), re(a) * re(b) - im(a) * im(b), re(a) * re(b)),
    lambda a, b: (im(a), (a - bar(a)) / (TWO * UNIT), (a - bar(a)) / TWO),
    lambda a, b: (a / b, a * bar(b) / square(size(b)), a * bar(b) / size(b)),
    lambda a, b: (size(exp(a)), exp(re(a)), exp(size(a))),
    lambda a, b: (exp(UNIT * a), cos(a) + UNIT * sin(a), cos(a) - UNIT * sin(a)),
    lambda a, b: (bar(exp(UNIT * a)), exp(bar(UNIT) * bar(a)), exp(bar(UNIT) * a)),
]


def complex_step(random):
    left, *rights = random.choice(LAWS)(random.choice(HOLES), random.choice(HOLES))
    right = random.choice(rights)
    points = [
        {"t": random.uniform(-1, 1)}
        | {name: complex(random.uniform(-1, 1), random.uniform(-1, 1)) for name in "zw"}
        for _ in range(5)
    ]
    true = all(cmath.isclose(left.value(at), right.value(at), abs_tol=1e-9) for at in points)
    return (r"!Let $z, w \in \mathbb{C}$, and $i^2 = -1$.", f"{left.text} = {right.text}"), true


LENGTHS = {"mm": Fraction(1, 1000), "m": 1, "km": 1000, "ft": Fraction(3048, 10000)}
TIMES = {"ms": Fraction(1, 1000), "s": 1, "min": 60, "h": 3600}


def unit_step(random):
    (a, b), (c, d) = (random.choices(list(table), k=2) for table in (LENGTHS, TIMES))
    far, long, slip = random.randint(1, 99), random.randint(1, 99), random.choice([1, 1, 10, 60])
    speed = Fraction(far, long) * LENGTHS[a] / TIMES[c] * TIMES[d] / LENGTHS[b] * slip
    left = rf"\frac{{{far} \text{{ {a}}}}}{{{long} \text{{ {c}}}}}"
    right = rf"\frac{{{speed.numerator}}}{{{speed.denominator}}} \text{{ {b}/{d}}}"
    return (f"{left} = {right}",), slip == 1


def congruence_step(random):
    a, b, power, modulus = (random.randint(2, most) for most in (99, 99, 30, 12))
    value = a**power - b
    rest = value % modulus + random.choice([0, 0, 1, -modulus])
    return (rf"{a}^{{{power}}} - {b} \equiv {rest} \pmod{{{modulus}}}",), (
        value - rest
    ) % modulus == 0


@pytest.mark.parametrize("step", [complex_step, unit_step, congruence_step])
def test_random_steps_are_judged_soundly(step):
    proved = true_steps = 0
    for seed in range(STEPS):
        parts, true = step(Random(seed))
        verdict = report(*parts).steps[-1].verdict
        assert verdict != ("refuted" if true else "proved"), parts
        proved, true_steps = proved + (verdict == "proved"), true_steps + true
    assert proved > 0.75 * true_steps
