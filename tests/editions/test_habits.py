import pytest
from support import document

import chalkproof
from chalkproof.plant.habits import slips_of
from chalkproof.plant.moves import moves_of
from chalkproof.render.japanese import JAPANESE_WORDS
from chalkproof.slips import Kind


def squeezed(latex):
    return "".join(latex.split())


def offered(formula, *before):
    """What the last step may become, from its sign on, with the kind of each slip."""
    notes = chalkproof.loads(document(*before, formula))
    item = len(notes.document.items) - 1
    text = notes.document.items[item].latex.text
    *_, move = moves_of(text, [step for step in notes.check().steps if step.layout.item == item])
    return {squeezed(slip.made_in(text)[move.sign[0] :]): slip.kind for slip in slips_of(move)}


CASES = [
    (Kind.BRACKET_SIGN, "a - (b - c) = a - b + c", "= a - b - c"),
    (Kind.BRACKET_FACTOR, "3(x + 2) = 3x + 6", "= 3x + 2"),
    (Kind.MOVED_TERM, r"x + a = b \iff x = b - a", "= b + a"),
    (Kind.MOVED_TERM, r"3x + 5 = 20 \iff 3x = 15", "= 25"),
    (Kind.CROSS_TERM, "(a + b)^2 = a^2 + 2ab + b^2", "= a^2 + b^2"),
    (Kind.CROSS_TWICE, "(a + b)^2 = a^2 + 2ab + b^2", "= a^2 + ab + b^2"),
    (Kind.INNER_DERIVATIVE, r"\frac{d}{dx} \sin(x^2) = 2x \cos(x^2)", r"= \cos(x^2)"),
    (Kind.INNER_DERIVATIVE, r"\frac{d}{dx} (2x + 1)^3 = 3 (2x + 1)^2 \cdot 2", "= 3 (2x + 1)^2"),
    (Kind.POWER_RULE, r"\frac{d}{dx} x^n = n x^{n-1}", "= n x^n"),
    (Kind.COSINE, r"\frac{d}{dx} \cos x = -\sin x", r"= \sin x"),
    (Kind.BY_PARTS, r"\int x e^x dx = x e^x - \int e^x dx", r"= x e^x + \int e^x dx"),
    (Kind.LOG_OF_SUM, r"\log(2a + 2b) - \log 2 = \log(a + b)", r"= \log a + \log b"),
    (Kind.LOG_OF_PRODUCT, r"\log(ab) = \log a + \log b", r"= \log a \cdot \log b"),
    (Kind.LOG_OF_QUOTIENT, r"\log \frac{a}{b} = \log a - \log b", r"= \log a + \log b"),
    (Kind.UPSIDE_DOWN, r"\log a - \log b = \log \frac{a}{b}", r"= \log \frac{b}{a}"),
    (Kind.REVERSED_PRODUCT, r"(AB)^\top = B^\top A^\top", r"= A^\top B^\top"),
    (Kind.NEGATIVE_FACTOR, r"-2x \leq 6 \iff x \geq -3", r"\leq -3"),
    (Kind.DIRECTION, r"a^2 + b^2 \ge 2ab", r"\le 2ab"),
    (Kind.CONDITION, r"p(x, y) = p(x \mid y) p(y)", r"= p(y \mid x) p(y)"),
    (Kind.ORDER, r"(Xw)^\top X w = w^\top X^\top X w", r"= w^\top X X^\top w"),
    (Kind.TRANSPOSE, r"(Xw)^\top y = w^\top X^\top y", r"= w^\top X y"),
    (Kind.INVERSE, r"\frac{b}{a} = a^{-1} b", "= a b"),
    (Kind.EXPONENT, r"x^2 \cdot x^3 = x^5", "= x^4"),
    (Kind.INDEX, r"\sum_i y_j (a_i + 1) = y_j \sum_i (1 + a_i) b_i", r"= y_j \sum_i (1 + a_i) b_j"),
    (Kind.MINUS, r"\frac{d}{dx} \frac{1}{x} = -\frac{1}{x^2}", r"= \frac{1}{x^2}"),
    (Kind.TWO_MINUSES, "-(x - y)^2 = -x^2 + 2xy - y^2", "= -x^2 - 2xy - y^2"),
    (Kind.CONSTANT, r"\int_0^a x dx = \frac{1}{2} a^2", "= a^2"),
    (Kind.CONSTANT, r"\int_0^a x dx = \frac{a^2}{2}", "= a^2"),
    (Kind.FACTOR, r"\log x^n = n \log x", r"= \log x"),
    (Kind.TERM, "(a + b)(c + 1) = ac + a + bc + b", "= ac + a + b"),
    (Kind.FUNCTION, r"\frac{d}{dx} \sin x = \cos x", r"= \sin x"),
    (Kind.ARITHMETIC, r"7 \cdot 8 = 56", "= 55"),
]


@pytest.mark.parametrize(("kind", "formula", "slipped"), CASES)
def test_the_slips_that_people_make(kind, formula, slipped):
    assert offered(formula).get(squeezed(slipped)) is kind


def test_every_kind_is_shown_and_has_its_japanese():
    assert {kind for kind, _, _ in CASES} == set(Kind)
    assert {kind.words for kind in Kind} <= set(JAPANESE_WORDS)


@pytest.mark.parametrize(
    ("formula", "odd"),
    [
        (r"\frac{2}{2D} = \frac{1}{D}", r"= \frac{D}{1}"),
        (r"\frac{2a}{2b} = \frac{a}{b}", r"= \frac{b}{a}"),
        ("p - p^2 = p (1 - p)", "= p (1 + p)"),
        ("p - p^2 = p (1 - p)", "= (1 - p)"),
        (r"2 \lambda u - \lambda u = \lambda u", r"= \lambda"),
        (r"\sum_i 2 a_i c = 2c \sum_i a_i", r"= 2c \sum_i"),
        ("x - 2(x - 3) = x - 2x + 6", "= x - x + 6"),
        (r"(x + 1)^2 \ge 0", r"\le 0"),
    ],
)
def test_no_slip_looks_planted(formula, odd):
    assert squeezed(odd) not in offered(formula)


def test_the_key_can_quote_every_slip_in_one_row():
    rows = r"\begin{aligned} -(2a + 2b) &= -2(a%s + b) \end{aligned}"
    assert Kind.MINUS in offered(rows % "").values()
    assert Kind.MINUS not in offered(rows % r" \\ &").values()


def test_what_a_step_only_copies_takes_no_slip():
    lines = offered("2(x + 4) - 5y^3 = 2x + 8 - 5y^3")
    assert lines and all(line.endswith("-5y^3") for line in lines)


def test_nor_does_a_definition_that_it_puts_in():
    lines = offered("u + 2(x + 4) = x^3 - 5y + 2x + 8", "u := x^3 - 5y")
    assert lines and all(line.startswith("=x^3-5y") for line in lines)
