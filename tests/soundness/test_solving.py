"""Worked exercises with a slip in any line, against solution sets found by trying values."""

import operator
from fractions import Fraction
from itertools import product
from random import Random

import pytest
from soundness.verdicts import Line, number, polynomial, shares, value_of

DOCUMENTS = 8
SIGNS = {"=": operator.eq, "<": operator.lt, ">": operator.gt}
SIGNS |= {r"\le": operator.le, r"\ge": operator.ge}
FLIPPED = dict(zip(SIGNS, ("=", ">", "<", r"\ge", r"\le"), strict=True))
GRID = [Fraction(n, 12) for n in range(-480, 481)]  # it has every root below, and points between


def where(holds):
    return {x for x in GRID if holds(x)}


def slipped(random, values):
    """One in three has one of its values changed."""
    values = list(values)
    if random.random() < 1 / 3:
        at = random.randrange(len(values))
        values[at] = random.choice([-values[at], values[at] + 1])
    return values


def following(sets):
    """A line is true if it says what the one before does, and false if it says what none does."""
    *earlier, own = sets
    return True if own == earlier[-1] else None if own in earlier else False


def linear(random):
    sign, c, slope = random.choice(list(SIGNS)), random.randint(1, 4), random.choice([-3, -2, 2, 3])
    b, d = random.randint(1, 7), random.randint(-9, -1)
    rows = [((c + slope, b), sign, (c, d))]
    b, d = slipped(random, (b, d))
    rows.append(((slope, b), sign, (d,)))
    [d] = slipped(random, [d - b])
    rows.append(((slope, 0), sign, (d,)))
    [root] = slipped(random, [Fraction(d, slope)])
    is_flipped = (slope < 0) == (random.random() < 3 / 4)
    rows.append(((1, 0), FLIPPED[sign] if is_flipped else sign, (root,)))
    texts = [f"{polynomial(a)} {mark} {polynomial(b)}" for a, mark, b in rows]
    sets = [{x for x in GRID if SIGNS[s](value_of(a, x), value_of(b, x))} for a, s, b in rows]
    worked = (Line(texts[at], following(sets[: at + 1])) for at in (1, 2, 3))
    return [Line(f"!Solve ${texts[0]}$."), *worked]


def between(random):
    slope, shift, width = random.choice([2, 3]), random.randint(-4, 4), random.randint(5, 9)
    inner = polynomial((slope, shift))
    sets = [where(lambda x: abs(slope * x + shift) < width)]
    lines = [Line(f"!Solve $|{inner}| < {width}$."), Line(f"-{width} < {inner} < {width}", True, 2)]
    ends = slipped(random, (-width - shift, width - shift))
    for scale in (slope, 1):
        sets.append({x for x in GRID if ends[0] < scale * x < ends[1]})
        text = f"{number(ends[0])} < {polynomial((scale, 0))} < {number(ends[1])}"
        lines.append(Line(text, following(sets), 2))
        ends = slipped(random, (Fraction(end, slope) for end in ends))
    return lines


def expanded(roots):
    found = [1]
    for root in roots:
        found = [a - root * b for a, b in zip([*found, 0], [0, *found], strict=True)]
    return found


def roots(random):
    """Some are wrong, and some are left out."""
    true = random.sample(range(1, 7), random.choice([2, 3]))
    true[0] *= -1
    listed = slipped(random, true[: len(true) - (len(true) > 2 and random.random() < 0.4)])
    is_right = set(listed) == where(lambda x: value_of(expanded(true), x) == 0)
    joined = random.choice(["x = {}", "x - {} = 0"]) if min(listed[1:]) > 0 else "x = {}"
    items = [f"x = {listed[0]}", *(joined.format(root) for root in listed[1:])]
    inline, shown = "!So $" + "$ or $".join(items) + "$.", r" \text{ or } ".join(items)
    return [
        Line(f"!Solve ${polynomial(expanded(true))} = 0$."),
        Line(random.choice([inline, shown]), is_right, len(listed)),
    ]


def quadratic_inequality(random):
    true, sign = sorted(random.sample(range(-5, 6), 2)), random.choice("<>")
    solved = where(lambda x: SIGNS[sign](value_of(expanded(true), x), 0))
    low, high = slipped(random, true)
    if (sign == "<") == (random.random() < 4 / 5):
        text, said = f"!So ${low} < x < {high}$.", where(lambda x: low < x < high)
    else:
        text, said = f"!So $x < {low}$ or $x > {high}$.", where(lambda x: x < low or x > high)
    posed = Line(f"!Solve ${polynomial(expanded(true))} {sign} 0$.")
    return [posed, Line(text, said == solved, 2)]


def system(random):
    a, b, x, y = (random.randint(2, 5) for _ in range(4))
    first, second = a * x + y, b * x - y
    pairs = product(range(-9, 10), repeat=2)
    [solved] = ((u, v) for u, v in pairs if (a * u + v, b * u - v) == (first, second))
    [total] = slipped(random, [first + second])
    x, y = slipped(random, solved) if total == first + second else (Fraction(total, a + b), None)
    return [
        Line(f"!Solve ${a}x + y = {first}$ and ${b}x - y = {second}$.", steps=2),
        Line(f"!Adding them gives ${a + b}x = {total}$.", total == (a + b) * solved[0]),
        Line(f"!So $x = {number(x)}$.", (a + b) * x == total),
        *[Line(f"!Hence $y = {y}$.", y == solved[1] if x == solved[0] else None)] * (y is not None),
    ]


def stationary(random):
    true = random.sample(range(-4, 5), 2)
    cubic = [6 * Fraction(c, 3 - at) for at, c in enumerate(expanded(true))] + [1]
    listed, step = slipped(random, true), Fraction(1, 10**9)
    flat = where(lambda x: abs(value_of(cubic, x + step) - value_of(cubic, x - step)) < step / 100)
    words = "!Setting the derivative to zero gives $x = {}$ or $x = {}$."
    return [Line(f"f(x) = {polynomial(cubic)}"), Line(words.format(*listed), {*listed} == flat, 2)]


@pytest.mark.parametrize("make", [linear, between, roots, quadratic_inequality, system, stationary])
def test_no_verdict_is_wrong_and_most_lines_are_decided(make):
    random = Random(1)
    proved, caught = shares(make(random) for _ in range(DOCUMENTS))
    assert proved >= 0.8 and caught >= 0.7
