"""Packages, judged by what a reader of the printed page would say."""

import pytest

import chalkproof
from chalkproof.read import read_text


def read(formula, packages):
    document = read_text(rf"\usepackage{packages} \[{formula}\]", "notes.tex")
    return "".join(document.items[0].latex.text.split())


def verdicts(body, packages="{amsmath}"):
    notes = chalkproof.loads(rf"\usepackage{packages} {body}", "notes.tex")
    return [step.verdict for step in notes.check().steps]


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        (r"\dv[2]{f}{t}", r"\frac{\mathrm{d}^{2}f}{\mathrm{d}t^{2}}"),
        (r"\dv*{t}(u)", r"\frac{\mathrm{d}}{\mathrm{d}t}(u)"),
        (r"\pdv{f}{u}{v}", r"\frac{\partial^2f}{\partialu\partialv}"),
        (r"\dd[3]{r}\dd t", r"\mathrm{d}^{3}r\mathrm{d}t"),
        (r"\qty\Big(a(b))\qty[c]", r"{\left(a(b)\right)}{\left[c\right]}"),
        (r"\abs*{a}\norm{b}", r"{\left\lverta\right\rvert}{\left\lVertb\right\rVert}"),
        (r"\cos[2](t)\cos[t]\cos t", r"\cos^{2}(t)\cos[t]\cost"),
        (r"\exp{a+b}", r"\exp\left\{a+b\right\}"),
        (r"\eval[f|_0^1", r"\left.f\right|_0^1"),
        (r"\div{\vb{v}}", r"\nabla\cdot\mathbf{v}"),
        (r"\mqty|\dmat{a,b}|", r"\begin{vmatrix}a&0\\0&b\end{vmatrix}"),
        (r"\mqty(\imat{2})", r"\begin{pmatrix}1&0\\0&1\end{pmatrix}"),
        (r"\qq*{so}\qif", r"\text{so}\quad\quad\text{if}\quad"),
        (r"\ket{a}\expval{A}{b}", r"\ket{a}\expval{A}{b}"),
    ],
)
def test_physics_holds_only_where_it_is_loaded(written, plain):
    assert read(written, "{amsmath, physics}") == plain
    assert read(written, "{amsmath}") == "".join(written.split())


def test_an_option_and_a_later_definition_win():
    assert read(r"\sin[2](t)", "[notrig]{physics}") == r"\sin[2](t)"
    assert read(r"\abs{t}", r"{physics}\renewcommand\abs[1]{#1}") == "t"


@pytest.mark.parametrize(
    ("packages", "template", "right", "wrong"),
    [
        ("physics", r"\pdv[2]{u} \qty(u^3 v) = ? uv", "6", "3"),
        ("physics", r"\int_0^2 t \dd{t} = \eval{\frac{t^2}{2}}_0^2 = ?", "2", "4"),
        ("physics", r"\dv{t} \sin[2](t) = ? \sin(t) \cos(t)", "2", "3"),
        ("physics", r"\mdet{1 & 2 \\ 3 & 8} = ?", "2", "14"),
        ("siunitx", r"\num{6e3} / \num{1,5e2} = \num{?}", "40", "4e5"),
        ("siunitx", r"\num{12 500} + \num{-2.5e3} = \num[group-digits=false]{?}", "e4", "1000"),
        ("siunitx", r"\frac\num{12}\num{4} = ?", "3", "2"),
        ("siunitx", r"2 \cdot \SI{3}{\lux} = \SI{?}{\lux} \quad \text{in all}", "6", "5"),
        ("siunitx", r"\cos\ang{60} = ?", "0.5", "0.7"),
        ("siunitx", r"\SI{4}{\kilo\gram} + \qty{3}{kg} = ?\,\si{\kilogram}", "7", "8"),
        ("siunitx", r"\frac{\SI{9}{\metre}}{\SI{2}{s}} = \SI{?}{\metre\per\second}", "4.5", "5.5"),
        ("siunitx", r"A = (\SI{3}{cm})^2 = \SI{?}{\centi\metre\squared}.", "9", "6"),
        ("siunitx", r"\SI{20}{\percent} \times 40 = ?", "8", "9"),
        ("physics,siunitx", r"\qty{2}{V} \cdot 4 = \qty{?}{V}", "8", "6"),
        (
            "unicode-math",
            r"(2\symbfit{u})^\top \symbfit{u} = ? \symbfit{u}^\top \symbfit{u}",
            "2",
            "4",
        ),
    ],
)
def test_a_true_step_is_proved_and_a_false_one_refuted(packages, template, right, wrong):
    for filling, verdict in ((right, "proved"), (wrong, "refuted")):
        formula = template.replace("?", filling)
        assert verdicts(rf"\[ {formula} \]", f"{{{packages}}}")[-1] == verdict


@pytest.mark.parametrize(
    "formula",
    [
        r"\SI{2}{m} \times \SI{3}{m} = \SI{6}{m}",
        r"\SI{2}{m} + \SI{3}{s} = \SI{5}{m}",
        r"\SI{60}{\decibel} + \SI{60}{\decibel} = \SI{63}{\decibel}",
        r"\SI{2}{m\,s} = \SI{2}{ms}",
        r"\num{1.2(3)} = 3.6",
        r"\num{1,500} = 1500",
        r"\num[round-precision=1]{1.26} = 1.3",
        r"\ang{1;30;0} = \ang{1.5}",
    ],
)
def test_a_quantity_that_cannot_be_followed_is_left_unchecked(formula):
    assert verdicts(rf"\[ {formula} \]", "{siunitx}") == ["unchecked"]


def test_a_lost_prefix_is_an_error():
    assert verdicts(r"\[ \SI{2}{km} = \SI{2}{m} \]", "{siunitx}") == ["refuted"]


def test_a_name_does_not_take_the_bare_number_of_its_quantity():
    body = r"\[ d = \SI{1}{km} + \SI{1}{km} = \SI{2}{km} \] \[ 3d = \SI{6}{m} \]"
    _, calculation, later = verdicts(body, "{siunitx}")
    assert calculation == "proved" and later not in ("proved", "refuted")


def test_each_step_of_a_chain_has_its_own_units():
    body = r"""\begin{align} F &= \SI{2}{N} + \SI{3}{N} \\ &= \SI{6}{N} \\ &= \SI{0.006}{kN}
        \\ &= 2 \cdot \SI{0.003}{kN} \end{align}"""
    assert verdicts(body, "{siunitx}")[1:] == ["refuted", "proved", "proved"]


def test_ieee_rows():
    rows = r"""\begin{IEEEeqnarray*}{rCl+x*}
        \IEEEeqnarraymulticol{3}{l}{(u + 2)^2} \IEEEnonumber* \\ \quad
        & = & u^2 + 4u \IEEEyessubnumber \\ && +\> 4 \\ & = & u^2 + 2u + 4 & \IEEEQEDhere
    \end{IEEEeqnarray*}"""
    assert verdicts(rows) == ["proved", "refuted"]


def test_a_finding_points_into_the_argument():
    text = r"\usepackage{physics} \[ \dv{t} t^3 = \qty(2t^2) \]"
    (error,) = chalkproof.loads(text, "notes.tex").check().errors
    assert text[error.column - 1 :].startswith("2t^2")


@pytest.mark.parametrize(
    ("formula", "versions"),
    [
        (r"a = b \uncover<2->{+ c} \visible<3>{+ d}", ["a = b + c + d"]),
        (r"a = \only<1>{b}\only<2>{c}", ["a = b", "a = c"]),
        (r"a = \only<+>{b}\only<+->{c} \alert<.>{+ d}", ["a = b + d", "a = c + d"]),
        (r"a = \visible<-2>{b}\invisible<1,2>{c}", ["a = b", "a = c"]),
        (r"a = \alt<2>{b}{\ldots ?}", ["a = b"]),
        (r"a = \alt<2>{b}{c}", ["a = c", "a = b"]),
        (r"a = \temporal<2>{b}{c}{d}", ["a = b", "a = c", "a = d"]),
        (r"a = \onslide<1>b\onslide<2->c\onslide - d", ["a = b - d", "a = c - d"]),
        (r"a = \only{b}<1| handout:0>\onslide*<2>{c}", ["a = b", "a = c"]),
        (r"a \pause = \action<2-| alert@3>{b}^\alert<2>{cd}", ["a = b^{cd}"]),
        (r"\color<2>{red} a \textcolor<3->{red}{b}", [r"\color{red} a \textcolor{red}{b}"]),
        (r"\alert{a} <2> b \alpha <2> c", [r"a <2> b \alpha <2> c"]),
        (r"\q<1>{a}\q{b}<2>", ["a", "b"]),
        (r"a = \only<1>{b}\only<2->{c} \uncover<3->{\\ = d}", ["a = b", r"a = c \\ = d"]),
        (
            r"\only<1>{a}\only<2->{b} = c \uncover<3->{+ d}",
            ["b = c + d", "warning unread-mathematics 2:1"],
        ),
    ],
)
def test_each_slide_is_read_at_its_fullest(outline, formula, versions):
    found = outline(f"\\newcommand<>\\q[1]{{\\only#2{{#1}}}}\n${formula}$", "slides.tex")
    assert [line.removeprefix("i ") for line in found] == versions


@pytest.mark.parametrize(
    "frame",
    [
        r"$a = \only<1>{1}\only<2>{2}$ $b = \only<1>{3}\only<2>{4}$",
        r"\only<1>{$a = 1$}\only<2>{$a = 2$} \alt<1>{$b = 3$}{$b = 4$}",
        r"\onslide<1> $a = 1$ \onslide<2> $a = 2$ \begin{onlyenv}<2>$b = 4$\end{onlyenv}"
        r"\onslide<1> $b = 3$",
    ],
)
def test_formulas_of_one_slide_stay_together(outline, frame):
    found = outline(rf"\begin{{frame}}{frame}\end{{frame}} $c$", "slides.tex")
    assert found == ["i a = 1", "i b = 3", "i a = 2", "i b = 4", "i c"]


def test_skip_covers_every_version(outline):
    found = outline("% chalk: skip\n$\\alt<1>{a}{b}$ $c$", "slides.tex")
    assert found == ["chalk skip", "i a", "chalk skip", "i b", "i c"]
