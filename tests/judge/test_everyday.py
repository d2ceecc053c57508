"""Units, percentages, degrees, congruences and other school notation."""

import pytest
from support import report

PROVED = [
    (r"72 \text{ km/h} = 20 \text{ m/s}",),
    (r"3\,\mathrm{km} + 250\,\mathrm{m} = 3.25\,\mathrm{km}",),
    (r"2\,\mathrm{kg} \times 3\,\mathrm{m\,s^{-2}} = 6\,\mathrm{N}",),
    (r"\frac{12 \text{ V}}{4 \text{ k}\Omega} = 3 \text{ mA}",),
    (r"(30 \text{ cm})^2 = 0.09 \text{ m}^2",),
    (r"\sqrt{(3 \text{ cm})^2 + (4 \text{ cm})^2} = 50 \text{ mm}",),
    (r"120 \text{ m} / 8 \text{ s} = 15 \text{ m}/\text{s}",),
    (r"3 \times 10^{8} \text{ m/s} = 3 \times 10^{5} \text{ km/s}",),
    (r"1\frac{1}{2} \text{ hours} = 90 \text{ minutes}",),
    (r"26.2 \text{ miles} \approx 42.2 \text{ km}",),
    (r"88 \text{ feet per second} = 60 \text{ mph}",),
    (r"250\,\mu\text{s} = 0.25 \text{ ms}",),
    (r"\frac{3 \text{ km}}{600 \text{ m}} = 5",),
    (r"\SI{36}{\kilo\metre\per\hour} = \SI{10}{m/s}",),
    (r"\SI{2}{\kilogram} \cdot \SI{3}{\metre\per\second\squared} = \SI{6}{\newton}",),
    (r"4 \times 15 = 60 \text{ minutes}",),
    (r"(\$1,200 + \$45) \times 2 = \$2,490",),
    (r"\sqrt{1500} = \$38.73",),
    (r"v = 18 \text{ km/h}", r"v \cdot 20 \text{ s} = 100 \text{ m}"),
    (r"\frac{9}{5} \cdot 20 + 32 = 68^\circ \text{F}",),
    (r"\frac{7}{28} \times 100 = 25\%",),
    (r"\frac{2}{3} \times 100 = 67\%",),
    (r"15\% \times 80 = 12",),
    (r"180 - 2 \cdot 35 = 110^\circ",),
    (r"\arctan\frac{5}{12} \approx 22.6^\circ",),
    (r"0,4 \cdot 2,5 = 1",),
    (r"\frac{3}{8} = 0,375",),
    (r"0.02 \times \text{12,500} = 250",),
    (r"37 \times 43.6 \approx 1600",),
    (r"\lg(ab) = \lg a + \lg b",),
    (r"2^{\lg n} = n",),
    (r"!It takes $O(n \lg n)$ steps.", r"\lg(4n) = \lg n + 2"),
    ("log-base 10", r"\lg 1000 = 3"),
    (r"1101_2 + (17)_8 = 28",),
    (r"3^{100} \equiv 4 \pmod{7}",),
    (r"29 \cdot 31 \equiv 5 \cdot 7 \equiv 11 \quad (\text{mod } 12)",),
    (r"-8 \equiv 2 \mod 5",),
    (r"100 \equiv 1 \text{ (mod 11)}",),
    (r"5^{-1} \equiv 3 \pmod 7",),
    (r"(5k + 2)^2 \equiv 4 \pmod 5",),
    (r"47 \bmod 9 = 2",),
    (r"\gcd(84, 30) \cdot \operatorname{lcm}(84, 30) = 84 \cdot 30",),
    (r"{}_7C_3 = 35",),
    (r"2 \cdot {}^{6}\mathrm{P}_{2} = 60",),
    (r"{}_nC_2 = \frac{n(n-1)}{2}",),
    (r"\sum_k 2 C_k = 2 \sum_k C_k",),
    (r"2\text{ h } 50\text{ min} + 25\text{ min} = 3\text{ h } 15\text{ min}",),
    (r"6\text{ ft } 2\text{ in} = 74\text{ in}",),
    (r"15\% \text{ of } 60 = 9",),
    (r"4\frac12 \div 1\frac12 = 3",),
    (r"111_2 + 1_2 = 1000_2",),
    (r"x[n] = 2n + 3", r"x[4] - x[1] = 6"),
]

SLIPS = [
    (r"14 \text{ oz} = 1 \text{ lb}",),
    (r"1 + 10^{-2} = 1",),
    (r"72 \text{ km/h} = \frac{72000 \text{ m}}{360 \text{ s}} = 200 \text{ m/s}",),
    (r"2.5 \text{ h} = 250 \text{ min}",),
    (r"3 \text{ m}^2 = 300 \text{ cm}^2",),
    (r"\$14 \times 12 = \$158",),
    (r"7 \times 15 = 115 \text{ minutes}",),
    (r"\frac{7}{28} \times 100 = 35\%",),
    (r"0.9 \times 0.9 = 91\%",),
    (r"180 - 2 \cdot 35 = 120^\circ",),
    (r"0,4 \cdot 2,5 = 1,2",),
    (r"37 \times 43.6 \approx 1300",),
    (r"!It takes $O(n \lg n)$ steps.", r"n \lg(n/2) + n = n(\lg n - 1) + n = n \lg n + 2n"),
    ("!To the nearest unit,", r"37 \times 47 \approx 1600"),
    (r"1101_2 = 11",),
    (r"29 \cdot 31 \equiv 5 \cdot 8 \equiv 4 \pmod{12}",),
    ("!To the nearest hundred,", r"37 \times 43.6 \approx 1300"),
    (r"3^{100} \equiv 2 \pmod{7}",),
    (r"8^2 = 62 \equiv 2 \pmod 5",),
    (r"47 \bmod 9 = 3",),
    (r"\gcd(84, 30) = 12",),
    (r"{}_7C_3 = 21",),
    (r"2.25\text{ h} = 2\text{ h } 25\text{ min}",),
    (r"2\text{ m} + 30\text{ cm} = 32\text{ m}",),
    (r"\frac{9 \text{ V}}{3 \text{ k}\Omega} = 3 \text{ A}",),
    (r"3\text{ days} = 76\text{ h}",),
    (r"\frac25 \text{ of } 60 = 25",),
    (r"4\frac12 \div 1\frac12 = 6",),
    (r"111_2 + 1_2 = 1010_2",),
    (r"80 + 25\% = 110",),
]

NEVER_CONFIRMED = [
    (r"5 \text{ m} = 5 \text{ s}",),
    (r"5 \text{ km} = 5 \text{ m}",),
    (r"2 \text{ km} + 3 \text{ m} = 5",),
    (r"2500.4 \text{ m} = \frac{5}{2} \text{ km}",),
    (r"5 \text{ m/s} = 5 \text{ km/h}",),
    (r"20^\circ\text{C} = 20^\circ\text{F}",),
    (r"2.5 \text{ h} = 152 \text{ min}",),
    (r"2 \text{ km} + 3 \text{ s} = 5",),
    (r"1400 \approx 1000",),
    (r"2\text{ m } 30\text{ s} = 230\text{ s}",),
    (r"8 \div \frac12 \text{ of } 4 = 64",),
    (r"\lg 100 = 2",),
    (r"7^2 = 44 \equiv 4 \pmod 5",),
    (r"x \equiv 3 \pmod 7", r"x^2 = 9"),
    (r"x \equiv 3 \bmod 7", r"x^2 = 9"),
    (r"!Suppose $a \equiv b \pmod 7$.", r"a - b = 0"),
    (r"\frac{1}{2} \equiv \frac{15}{2} \pmod 7",),
    (r"(a + b)^3 \equiv a^3 + b^3 \pmod 4",),
    (r"x[n] = n^2", r"y = x(t) + x(2)", r"x(3) = 9"),
]

NO_ERROR = [
    ("!よくある間違い:", r"\frac{1}{2} + \frac{1}{3} = \frac{2}{5}"),
    (
        r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix} = "
        r"\begin{pmatrix} 1 & 2 \\ 0 & -2 \end{pmatrix}"
        r" \quad (R_2 \to R_2 - 3 R_1)",
    ),
    (r"12 \text{ oz} = 1 \text{ lb}",),
    (r"2 \text{ oz} = 62.2 \text{ g}",),
    (r"1 \text{ mi} = 1852 \text{ m}",),
    (r"1 + 10^{-16} = 1",),
    (r"(2^{53} + 1) - 2^{53} = 0",),
    (r"\frac{12}{4000} = 3 \text{ mA}",),
    (r"72 \text{ km/h} = 20",),
    (r"\frac{750 \text{ m}}{1000} = 0.75 \text{ km}",),
    (r"\frac{100 \text{ m}}{4} = 25 \text{ m/s}",),
    (r"50 \text{ mi} = 80 \text{ km}",),
    (r"\frac{10 \text{ m}}{3} = 3.3 \text{ m}",),
    (r"\frac{100 \text{ km}}{3 \text{ h}} = 33 \text{ km/h}",),
    (r"25^\circ\text{C} = 298.15 \text{ K}",),
    (r"2 \text{ years} = 730",),
    (r"180 / 2 = 1.571 \text{ rad}",),
    (r"-\log \frac{1}{8} = 3 \text{ bits}",),
    (r"\$2.50 \times 4 = 1000 \text{ cents}",),
    (r"4 \times 1024 \times 1024 = 4 \text{ MB}",),
    (r"2 \times 0.5 = 57.3^\circ",),
    (r"200 - \frac{500}{3} = 33^\circ",),
    (r"0.002 \times 100 = 20\%",),
    (r"365 \times 4.2 \approx 1500",),
    ("!Rounded up,", r"\frac{2001}{14} \approx 143"),
    ("!Rounded up,", r"\frac{2003}{14} \approx 144"),
    (r"2^{10} \approx 1000",),
    (
        r"!Define $\Psi(S_0) = 0$. For the first step,",
        r"b_k = a_k + \Psi(S_k) - \Psi(S_{k - 1}) = 1 + \Psi(S_k) - 0 + \lg k = 1",
    ),
    (r"23 = 3 \mod 5",),
    (r"60 + 10\% - 50\% = 33",),
    (r"2\text{ cm} = 1\text{ km}",),
    (r"1\text{ week} = 40\text{ hours}",),
    (r"-7 \bmod 3 = -1",),
    (r"4 \cdot 5 = 6 \equiv -1 \pmod 7",),
    (r"3x + 1 \equiv x + 4 \pmod 7",),
    (r"10 + 7 \bmod 5 = 12",),
    (r"1 + 1 = 2,2 + 2 = 4",),
    (r"x = \frac{3 \pm 1}{2} = 2,1",),
    ("!In two's complement,", r"1110_2 = -2"),
]


@pytest.mark.parametrize("parts", PROVED)
def test_a_true_step_is_proved(parts):
    assert report(*parts).steps[-1].verdict == "proved"


@pytest.mark.parametrize("parts", SLIPS)
def test_a_slip_is_one_error(parts):
    assert len(report(*parts).errors) == 1


@pytest.mark.parametrize("parts", NEVER_CONFIRMED)
def test_a_near_miss_is_not_confirmed(parts):
    steps = report(*parts).steps
    assert steps[0 if len(parts) == 1 else -1].verdict not in ("proved", "tested")


@pytest.mark.parametrize("parts", NO_ERROR)
def test_what_may_be_right_is_no_error(parts):
    assert not report(*parts).errors


@pytest.mark.parametrize(
    ("wrong", "mended"),
    [
        (r"2.5 \text{ h} = 250 \text{ min}", r"= 150 \text{ min}"),
        (r"\$14 \times 12 = \$158", r"= \$168"),
        (r"0.9 \times 0.9 = 91\%", r"= 81\%"),
        (r"\frac{7}{28} \times 100 = 35\%", r"= 25\%"),
        (r"180 - 2 \cdot 35 = 120^\circ", r"= 110^\circ"),
        (r"0,4 \cdot 3,5 = 1,2", "= 1{,}4"),
        (r"37 \times 43.6 \approx 1300", "1613"),
        (r"3^{100} \equiv 2 \pmod{7}", r"\equiv 4 \pmod{7}"),
    ],
)
def test_a_fix_keeps_the_unit(wrong, mended):
    assert report(wrong).errors[0].fix.mended.endswith(mended)
