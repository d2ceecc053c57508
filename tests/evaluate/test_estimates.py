"""Limits, series and integrals that mislead an estimate. ⟦right‖wrong⟧ gives two claims."""

import re

import pytest
from support import claim

from chalkproof.evaluate import examine
from chalkproof.evaluate.obstacles import Obstacle

LIM, SUM = r"\lim_{x \to \infty} ", r"\sum_{k=1}^\infty "
HALF_LINE, LINE = r"\int_0^\infty ", r"\int_{-\infty}^\infty "

# The true claim holds and the false one fails.
SETTLED = [
    # constants far out, or very near
    LIM + r"\tanh(x - 10^{200}) = ⟦1‖-1⟧",
    r"\lim_{N \to \infty} \frac{N}{N + 6 \times 10^{23}} = ⟦1‖0⟧",
    LIM + r"\frac{x^2}{x^2 + 10^{150} x} = ⟦1‖0⟧",
    LIM + r"e^{-10^{-90} x} = ⟦0‖1⟧",
    LIM + r"(1 - 10^{-80})^x = ⟦0‖1⟧",
    LIM + r"(\sqrt{x^2 + 10^{100} x} - x) = ⟦5‖4⟧ \cdot 10^{99}",
    LIM + r"\frac{a x}{x + 10^{90}} = ⟦a‖0⟧",
    r"\lim_{x \to 0} \frac{x}{x + 10^{-120}} = ⟦0‖1⟧",
    r"\lim_{x \to 0} e^{-10^{300} x^2} = ⟦1‖0⟧",
    r"\lim_{x \to 10^{-100}} \frac{10^{-100}}{x} = ⟦1‖0⟧",
    HALF_LINE + r"e^{-10^{20} x} \, dx = ⟦10^{-20}‖10^{-21}⟧",
    HALF_LINE + r"e^{-x / 10^{40}} \, dx = ⟦‖2 \cdot⟧ 10^{40}",
    HALF_LINE + r"(e^{-x} + 10^{-18} e^{-10^{-18} x}) \, dx = ⟦2‖1⟧",
    HALF_LINE + r"\frac{10^{15}}{(x + 10^{15})^2} \, dx = ⟦1‖0⟧",
    r"\int_{10^9}^\infty \frac{1}{x^2} \, dx = ⟦10^{-9}‖0⟧",
    r"\int_0^{10^{25}} e^{-x} \, dx = ⟦1‖0⟧",
    SUM + r"(10^{-6})^k = \frac{1}{⟦999999‖1000000⟧}",
    SUM + r"\frac{10^{30}}{2^k} = ⟦‖2 \cdot⟧ 10^{30}",
    SUM + r"(2^{-k} + 2^{-|k - 300|}) = ⟦4 - 2^{-299}‖1⟧",
    # narrow features
    r"\int_0^1 (1 + 10^{30} e^{-10^{30} x}) \, dx = ⟦2‖1⟧",
    LINE + r"(e^{-x^2} + 10^9 e^{-10^{18} (x - 7)^2}) \, dx = ⟦2‖⟧ \sqrt{\pi}",
    LINE + r"(e^{-x^2} + e^{-(x - 10^8)^2}) \, dx = ⟦2‖⟧ \sqrt{\pi}",
    r"\int_0^1 (1 + 10^5 e^{-10^{10} (x^2 - 0.6 x + 0.09)}) \, dx = 1 ⟦+ \sqrt{\pi}‖⟧",
    LINE + r"\frac{10^{-12}}{x^2 + 10^{-24}} \, dx = ⟦\pi‖0⟧",
    r"\int_0^1 \frac{1}{1 + e^{-10^9 (x - 0.3)}} \, dx = ⟦0.7‖0.5⟧",
    r"\int_0^3 \max(0, \operatorname{sign}(\sin x - 0.9999)) \, dx = ⟦2 \arccos 0.9999‖0⟧",
    # jumps, corners and singularities that can be integrated
    r"\int_0^{2\pi} |\sin x| \, dx = ⟦4‖0⟧",
    r"\int_0^4 \lfloor x \rfloor \, dx = ⟦6‖8⟧",
    r"\int_{-1}^2 \operatorname{sign}(x^3 + x) \, dx = ⟦1‖3⟧",
    r"\int_{-1}^1 \frac{1}{\sqrt{|x|}} \, dx = ⟦4‖0⟧",
    r"\int_{-1}^1 \log |x| \, dx = ⟦-2‖0⟧",
    r"\int_{-1}^2 \frac{\sin 2x}{\sin x} \, dx = 2 \sin 2 ⟦+‖-⟧ 2 \sin 1",
    HALF_LINE + r"\frac{x^3}{e^x - 1} \, dx = \frac{\pi^4}{⟦15‖16⟧}",
    # waves that die away
    LIM + r"\frac{\sin x}{x} = ⟦0‖1⟧",
    LIM + r"\frac{x + \cos x}{x - \sin x} = ⟦1‖-1⟧",
    LIM + r"\frac{\lfloor x \rfloor}{x} = ⟦1‖0⟧",
    r"\lim_{x \to 0} x \sin \frac{1}{x} = ⟦0‖1⟧",
    r"\lim_{n \to \infty} \frac{n + (-1)^n}{n} = ⟦1‖0⟧",
    HALF_LINE + r"e^{-x} \cos 3x \, dx = \frac{1}{⟦10‖9⟧}",
    SUM + r"\frac{(-1)^{k + 1}}{2k - 1} = \frac{\pi}{⟦4‖3⟧}",
    SUM + r"\frac{\sin k}{2^k} = \frac{⟦2‖⟧ \sin 1}{5 - 4 \cos 1}",
    # slow tails, and near misses
    SUM + r"\frac{1}{k^2} = ⟦\frac{\pi^2}{6}‖\frac{16449}{10000}⟧",
    SUM + r"\frac{1}{k^2 + 1} = \frac{\pi \coth \pi ⟦-‖+⟧ 1}{2}",
    r"\int_1^\infty x^{-1.2} \, dx = ⟦5‖5.0001⟧",
    r"\int_0^1 \frac{4}{1 + x^2} \, dx = ⟦\pi‖\frac{333}{106}⟧",
    r"\lim_{n \to \infty} \sum_{k=1}^n \frac{1}{n + k} = ⟦\log 2‖\frac{69}{100}⟧",
    r"\lim_{n \to \infty} \frac{n!}{n^n e^{-n} \sqrt{n}} = \sqrt{⟦2‖⟧ \pi}",
    r"\lim_{b \to \infty} \int_0^b 500 e^{-x} \, dx = ⟦500‖499⟧",
    r"\int_0^1 \int_0^1 \frac{1}{1 + x y} \, dx \, dy = \frac{\pi^2}{⟦12‖6⟧}",
    LINE + LINE + r"e^{-x^2 - y^2} \, dx \, dy = ⟦‖2⟧ \pi",
]

# The true claim does not fail and the false one does not hold.
UNSETTLED = [
    LIM + r"\tanh(x - 10^{5000}) = ⟦1‖-1⟧",
    LIM + r"\tanh(\log x - 999) = ⟦1‖-1⟧",
    LIM + r"\tanh(\log \log x - 50) = ⟦1‖-1⟧",
    LIM + r"\tanh(\log x - 10^{90}) = ⟦1‖-1⟧",
    LIM + r"\tanh(\log \log x - 5000) = ⟦1‖-1⟧",
    HALF_LINE + r"(e^{-x} + \frac{1}{x} e^{-(\log x - 55)^2}) \, dx = 1 ⟦+ \sqrt{\pi}‖⟧",
    HALF_LINE + r"(e^{-x} + \frac{1}{x} e^{-(\log x + 200)^2}) \, dx = 1 ⟦+ \sqrt{\pi}‖⟧",
    SUM + r"(2^{-k} + \frac{1}{k} e^{-(\log k - 70)^2}) ⟦> 2‖= 1⟧",
    LIM + r"e^{-e^{x^{0.001} - 900}} = ⟦0‖1⟧",
    LIM + r"\frac{1}{\log x} = ⟦0‖\frac{1}{166}⟧",
    LIM + r"x^{-1/4} = ⟦0‖10^{-12}⟧",
    LIM + r"\frac{1}{x} = ⟦0‖10^{-70}⟧",
    r"\lim_{n \to \infty} \sum_{k=1}^n (2^{-k} + 2^{-|k - 5000|}) = ⟦4 - 2^{-4999}‖1⟧",
    SUM + r"(2^{-k} + e^{-(k - 10^9)^2}) ⟦> 2‖= 1⟧",
    r"\sum_{k=0}^\infty (2^{-k} + e^{-10^6} \frac{10^{6k}}{k!}) = ⟦3‖2⟧",
    r"\sum_{k=0}^\infty (2^{-k} + e^{-400} \frac{400^k}{k!}) = ⟦3‖2⟧",
    SUM + r"(\frac{1}{k^2} + \frac{10^{20}}{(k + 10^{20})^2}) ⟦> 2‖= \frac{\pi^2}{6}⟧",
    SUM + r"\frac{\lfloor k / 5000 \rfloor}{k^2 \sqrt{k}} ⟦>‖=⟧ 0",
    SUM + r"\frac{e^{-k / 10^{12}}}{k^2} ⟦<‖=⟧ \frac{\pi^2}{6}",
    HALF_LINE + r"(1 + \frac{x^{100}}{100!}) e^{-x} \, dx = ⟦2‖1⟧",
    HALF_LINE + r"(1 + \frac{x^{10^6}}{(10^6)!}) e^{-x} \, dx = ⟦2‖1⟧",
    r"\int_0^1 (1 + 10^{99} e^{-10^{99} x}) \, dx = ⟦2‖1⟧",
    r"\int_0^1 (1 + 10^{40} x^{10^{40}}) \, dx ⟦> 1.5‖= 1⟧",
    r"\int_0^2 (1 + 10^{30} e^{-10^{60} (x^3 - 2)^2}) \, dx ⟦> 2.1‖= 2⟧",
    HALF_LINE + r"\frac{\sin x}{x} \, dx = \frac{\pi}{⟦2‖4⟧}",
    r"\int_2^\infty \frac{1}{x (\log x)^2} \, dx = \frac{⟦1‖0.998⟧}{\log 2}",
    r"\int_0^1 \frac{4}{1 + x^2} \, dx = ⟦\pi‖\frac{3927}{1250}⟧",
    r"\int_{-1}^1 \sin x \, dx = ⟦0‖10^{-20}⟧",
    r"\int_0^1 e^{-x^2} \, dx = \frac{\sqrt{\pi}}{2} \operatorname{erf}(1) ⟦‖+ 2 \cdot 10^{-6}⟧",
]

# The left side has no value.
NONEXISTENT = [
    (Obstacle.DIVERGENT_INTEGRAL, r"\int_{-1}^1 x^{-2} \, dx + 2 = 0"),
    (Obstacle.DIVERGENT_INTEGRAL, r"\int_{-1}^1 \frac{a}{x^2} \, dx = -2a"),
    (Obstacle.DIVERGENT_INTEGRAL, r"\int_{-1}^1 \frac{x}{x^2 - 0.3} \, dx = 0"),
    (Obstacle.DIVERGENT_INTEGRAL, r"\int_{-2}^2 \tan x \, dx = 0"),
    (Obstacle.DIVERGENT_INTEGRAL, r"\int_{-2}^2 \frac{x^3}{x^4 - 2} \, dx = 0"),
    (Obstacle.DIVERGENT_INTEGRAL, LINE + r"\frac{x}{1 + x^2} \, dx = 0"),
    (Obstacle.UNDEFINED_INTEGRAND, r"\int_{-500}^{500} \tan x \, dx = 0"),
    (Obstacle.LATE_CHANGE, r"\int_0^1 (1 + \frac{10^{-40}}{x^2}) \, dx = 1"),
    (Obstacle.LATE_CHANGE, r"\int_1^\infty (\frac{1}{x^2} + \frac{10^{-30}}{x}) \, dx = 1"),
    (Obstacle.LATE_CHANGE, SUM + r"(2^{-k} + 10^{-30}) = 1"),
    (Obstacle.LATE_CHANGE, SUM + r"(2^{-k} + \frac{10^{-30}}{k}) = 1"),
    (Obstacle.DIVERGENT_SERIES, SUM + r"\frac{a}{k} = a"),
    (Obstacle.NO_LIMIT, LIM + r"\cos(14 \pi x) = 1"),
    (Obstacle.NO_LIMIT, LIM + r"\cos(\pi x)^{1000} = 0"),
    (Obstacle.NO_LIMIT, LIM + r"\frac{\tan x}{x} = 0"),
    (Obstacle.NO_LIMIT, LIM + r"\frac{1}{1 + x^2 \sin^2 x} = 0"),
    (Obstacle.NO_LIMIT, LIM + r"\sqrt{\cos(2 \pi x)} = 1"),
    (Obstacle.NO_LIMIT, LIM + r"10^{-20} \sin x = 0"),
    (Obstacle.NO_LIMIT, LIM + r"\sin(a x) = 0"),
    (Obstacle.NO_LIMIT, LIM + r"(7x - \lfloor 7x \rfloor) = 0"),
    (Obstacle.NO_LIMIT, r"\lim_{n \to \infty} (-1)^{n (n + 1) / 2} = 1"),
    (Obstacle.NO_LIMIT, r"\lim_{n \to \infty} \sum_{k=1}^n \sin \frac{\pi k}{2} = 0"),
]


def statuses(row):
    return [examine(claim(re.sub("⟦(.*?)‖(.*?)⟧", half, row))).status for half in (r"\1", r"\2")]


@pytest.mark.parametrize("row", SETTLED)
def test_looking_further_settles_it(row):
    assert statuses(row) == ["holds", "fails"]


@pytest.mark.parametrize("row", UNSETTLED)
def test_no_verdict_is_wrong(row):
    right, wrong = statuses(row)
    assert right in ("holds", "unknown")
    assert wrong in ("fails", "unknown")


@pytest.mark.parametrize(("obstacle", "latex"), NONEXISTENT)
def test_what_does_not_exist_is_unknown(obstacle, latex):
    outcome = examine(claim(latex))
    assert outcome.status == "unknown"
    assert outcome.reason.endswith(obstacle)
