import pytest

from chalkproof.syntax.atoms import Unreadable, spell
from chalkproof.syntax.statements import statements
from chalkproof.syntax.tex import MAX_NESTING, atoms_of


def split(latex):
    found = []
    for statement in statements(atoms_of(latex)):
        pairs = zip(statement.signs, statement.sides[1:], strict=True)
        text = spell(statement.sides[0]) + "".join(f" {s.text} {spell(row)}" for s, row in pairs)
        found.append(f"{statement.link}: {text}" if statement.link else text)
    return found


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"a = b = c", ["a = b = c"]),
        (r"\begin{align} a &= b \\ &= c. \end{align}", ["a = b = c"]),
        (r"\begin{xalignat}{2} a &= b & c &= d \end{xalignat}", ["a = b", "c = d"]),
        (r"\begin{xxalignat}{1} a &= b \\ &= c \end{xxalignat}", ["a = b = c"]),
        (r"\begin{eqnarray} a &=& b \\ & & + c \end{eqnarray}", ["a = b+c"]),
        (r"\begin{align} a &= b + \\ &\quad + c \end{align}", ["a = b+c"]),
        (r"\begin{align} a &= b \\ -c &= d \end{align}", ["a = b", "-c = d"]),
        (r"\begin{align} a &= b & c &= d \end{align}", ["a = b", "c = d"]),
        (r"\begin{align} a &= b && \text{by a rule} \\ &= c \end{align}", ["a = b = c"]),
        (r"\begin{align} a &= b \quad (x > 0) \\ &= c \end{align}", ["a = b = c", "if: x > 0"]),
        (r"a = b, \quad c = d", ["a = b", "c = d"]),
        (r"a = b \quad \text{where} \quad b = 2", ["a = b", "where: b = 2"]),
        (r"a = b \quad \text{for } x > 0", ["a = b", "if: x > 0"]),
        (r"a = b \implies c = d", ["a = b", "implies: c = d"]),
        (r"x, y \in S", [r"x,y \in S"]),
        (r"p(C = t | x) = y", ["p(C=t|x) = y"]),
        (r"|x| |y| = ||v||", [r"|x||y| = \|v\|"]),
        (r"a \overset{(3)}{=} \underbrace{b}_{=c} \tag{4}", ["a = b"]),
        (r"\boxed{a = \color{red} b}", ["a = b"]),
        (r"a = \left( b \right. \\ \left. + c \right)", [r"a = (b\\+c)"]),
        ("α − β ≤ ｘ²", [r"\alpha-\beta \le x^{2}"]),
        (r"t_nlogy_n = \frac12", [r"t_{n}\log y_{n} = \frac{1}{2}"]),
        (r"a = (b = c", ["a = (b = c"]),
    ],
)
def test_statements(latex, expected):
    assert split(latex) == expected


def test_a_row_that_may_or_may_not_continue_is_doubted():
    [statement] = statements(atoms_of(r"\begin{align} a &= b \\ &\quad c \end{align}"))
    assert list(statement.doubts) == [1]


def test_relations_under_a_left_brace_are_a_system():
    found = statements(atoms_of(r"\left\{ \begin{array}{l} a > b \\ c = d \end{array} \right."))
    assert [statement.in_system for statement in found] == [True, True]


@pytest.mark.parametrize("opener", ["(", "{", r"\sqrt", "x^{"])
def test_nesting_past_the_limit_is_refused(opener):
    with pytest.raises(Unreadable, match="nested"):
        atoms_of(opener * (MAX_NESTING + 5) + " x")
