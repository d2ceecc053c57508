import re
import shutil

import pytest

import chalkproof
from chalkproof.errors import ChalkproofError
from chalkproof.publish import outputs
from chalkproof.render.answers import evidence
from chalkproof.render.editions.latex.comments import uncommented
from chalkproof.render.page import plain

MACROS = r"""\usepackage{amsmath}
\newcommand{\eq}{&=}
\newcommand{\step}[1]{\\ &= #1}
\newcommand{\sq}[1]{{#1}^2}
\newcommand{\result}{x^2 + 6x + 9}
\newcommand{\isdone}{= x^2 + 6x}
"""
A, B, C = "(x + 3)^2", "x(x + 3) + 3(x + 3)", "x^2 + 6x + 9"
CHAIN = rf"\begin{{align}} {A} &= {B} \\ &= {C} \end{{align}}"
_BLANK = re.compile(r"\{\\chalkblank\{\d+\}\{\d+\}\{(?:[^{}]|\{[^{}]*\})*\}\}")


def source(body, preamble=""):
    begin = f"\\documentclass{{article}}\n{MACROS}{preamble}\\begin{{document}}"
    return f"{begin}\n{body}\n\\end{{document}}\n"


def sheets(text, edition="worksheet", **options):
    notes = chalkproof.loads(text, "a.tex") if isinstance(text, str) else text
    return [tex.decode() for tex in outputs(notes, ["tex"], edition=edition, **options).values()]


def body_of(tex):
    """With `_` for each blank."""
    body = re.search(r"(?s)\n\\chalktask[^\n]*\n(.*)\n\\end\{document\}", tex)[1]
    return _BLANK.sub("_", body)


@pytest.mark.parametrize(
    "layout",
    [
        r"\begin{align} A &= B \label{a} \\ &= C. \tag{$*$} \end{align}",
        r"\begin{align*} A &= B && \text{(expand)} \\[2pt] &= C \end{align*}",
        r"\begin{equation}\label{a} \begin{aligned} A &= B \\ &= C \end{aligned} \end{equation}",
        r"\begin{equation} \begin{split} A &= B \\ &= C \end{split} \end{equation}",
        r"\begin{eqnarray} A &=& B \nonumber \\ &=& C \end{eqnarray}",
        r"\begin{gather} A = B \\ = C \end{gather}",
        r"\[ A = B = C, \]",
        r"\begin{align} A &= B \\ \intertext{and so} &= C \end{align}",
        r"\begin{align} A \eq B \step{C} \end{align}",
    ],
)
def test_only_the_right_sides_go(layout):
    sides = {"A": A, "B": B, "C": C}
    sheet, key = sheets(source(re.sub("[ABC]", lambda x: sides[x[0]], layout)), blank="all")
    assert body_of(sheet) == re.sub("[BC]", "_", layout).replace("A", A)
    assert f"{{{B}}}" in key and f"{{{C}}}" in key and MACROS in sheet


@pytest.mark.parametrize(
    ("side", "left"),
    [
        (r"x^2 + 3x \nonumber \\ &\quad + 3x + 9", r"_ \nonumber \\ &\quad _"),
        ("x^2 % and then\n + 6x + 9", "_"),
        (r"\sq{x} + 6x + \sq{3}", "_"),
        (r"\boxed{x^2 + 6x + 9}", r"\boxed_"),
        (r"\ensuremath{x^2} + 6x + \ensuremath{9}", "_"),
    ],
)
def test_a_side_goes_whole_and_its_rows_stay(side, left):
    sheet, _ = sheets(source(rf"\begin{{align}} {A} &= {side} \end{{align}}"))
    assert body_of(sheet) == rf"\begin{{align}} {A} &= {left} \end{{align}}"


@pytest.mark.parametrize("line", [r"= \result", r"\isdone + 9"])
def test_a_line_that_a_macro_would_give_away_is_kept(line):
    sheet, _ = sheets(source(rf"\[ {A} = {B} {line} \]"), blank="all")
    assert body_of(sheet) == rf"\[ {A} = _ {line} \]"


@pytest.mark.parametrize("options", [{}, {"blank": "50%", "seed": 3}, {"blank": "1:2-3"}])
def test_the_same_lines_are_blank_as_from_markdown(options):
    lines = [B, "x^2 + 3x + 3(x + 3)", "x^2 + 3x + 3x + 9", C]
    rows = A + r" \\ ".join(f"&= {line}" for line in lines)
    formula = rf"\begin{{aligned}} {rows} \end{{aligned}}"
    latex, _ = sheets(source(rf"\begin{{equation}} {formula} \end{{equation}}"), **options)
    markdown, _ = sheets(chalkproof.loads(f"$$\n{formula}\n$$\n"), **options)
    shown = [re.sub(r"\}\\piece\{\{\}|\s", "", tex) for tex in (markdown, body_of(latex))]
    kept = [[line for line in lines if line.replace(" ", "") in text] for text in shown]
    assert kept[0] == kept[1] and len(kept[0]) == 2


def numbered(n, environment="equation", extra=""):
    return rf"\begin{{{environment}}} {n}(x + 1) = {n}x + {n} {extra} \end{{{environment}}}"


ROWS = r"\begin{align} 2(y + 2) &= 2y + 2 \cdot 2 \nonumber \\ &= 4 + 2y \\ &= 2y + 4 \end{align}"
NUMBERED = "\n".join(
    [
        r"\section{One}",
        numbered(2),
        numbered(3, "equation*", r"\label{eq:1}"),
        r"\section*{Aside} % \section{No}",
        numbered(4, extra=r"\tag{T}"),
        r"\section{Two}",
        ROWS,
        rf"\begin{{subequations}} {numbered(5)} {numbered(6)} \end{{subequations}}",
        r"\setcounter{equation}{7}",
        numbered(7),
        r"\addtocounter{equation}{1}",
        numbered(8, extra=r"\label{last}"),
    ]
)
WITHIN = "\\numberwithin{equation}{section}\n"


@pytest.mark.parametrize(
    ("preamble", "blank", "gone"),
    [
        ("", "1", ["2x + 2"]),
        ("", "eq:1,T", ["3x + 3", "4x + 4"]),
        ("", "2", [r"2y + 2 \cdot 2", "4 + 2y"]),
        ("", "(3)", ["2y + 4"]),
        ("", "3:1", [r"2y + 2 \cdot 2"]),
        ("", "4b,8,last", ["6x + 6", "7x + 7", "8x + 8"]),
        (WITHIN, "1.1,2.2,2.3a", ["2x + 2", "2y + 4", "5x + 5"]),
    ],
)
def test_a_formula_is_named_as_latex_prints_it(preamble, blank, gone):
    expected = NUMBERED
    for side in gone:
        expected = expected.replace(f"= {side}", "= _")
    sheet, _ = sheets(source(NUMBERED, preamble), blank=blank)
    assert body_of(sheet) == uncommented(expected)


@pytest.mark.parametrize("number", ["9", "10"])
def test_no_number_is_guessed(number):
    with pytest.raises(ChalkproofError, match=r"a\.tex: .*no display"):
        sheets(source(NUMBERED), blank=number)


@pytest.mark.parametrize(
    ("tex", "printed"),
    [
        ("a % no\n  % no\nb 5\\% c\\\\% no\n", "a %\nb 5\\% c\\\\%\n"),
        ("a\n\\begin{comment}\nno\n\\end{comment}\nb", "a\nb"),
        ("\\iffalse no \\ifx ab no \\fi no \\else a \\fi", "\\iffalse\\else a \\fi"),
        ("\\end{document}\nno", "\\end{document}\n"),
        (r"\verb|%a| \url{a%20b} \begin{lstlisting} % a \end{lstlisting}", None),
        ("% !TeX program = xelatex\n\\let\\ifdraft\\iffalse a \\fi", None),
        ("\\lstnewenvironment{matlab}{}{} \\begin{matlab} % a \\end{matlab}", None),
    ],
)
def test_only_what_is_not_printed_is_taken_out(tex, printed):
    assert uncommented(tex) == (printed or tex)


@pytest.mark.parametrize("edition", ["worksheet", "quiz"])
def test_no_comment_reaches_the_students(edition):
    body = f"% secret\n{CHAIN.replace('&=', '% secret' + chr(10) + '&=')}"
    assert "secret" not in sheets(source(body) + "secret", edition)[0]


@pytest.mark.parametrize(
    "command",
    [r"\input{ch/a}", r"\input ch/a ", r"\include{ch/a}", r"\import{ch/}{a}", r"\subfile{ch/a}"],
)
def test_a_chapter_is_copied_in(command, tmp_path):
    chapter = f"% secret\n{CHAIN}\n\\endinput\nsecret\n"
    if "subfile" in command:
        chapter = source(CHAIN).replace("{article}", "[../main]{subfiles}")
    (tmp_path / "ch").mkdir()
    (tmp_path / "ch/a.tex").write_text(chapter)
    (tmp_path / "main.tex").write_text(source(f"Before. {command} After."))
    sheet, key = sheets(chalkproof.load(tmp_path / "main.tex"))
    assert re.fullmatch(r"(?s)Before\..*&= _ .*After\.", body_of(sheet))
    assert not re.search("secret|ch/a|{a}|endinput|subfile", sheet) and B not in sheet and B in key
    assert (tmp_path / "ch/a.tex").read_text() == chapter


def test_what_a_directive_assumes_is_printed_once():
    chain = r"\[ \sqrt{x^2} + x = x + x = 2x \]"
    sheet, _ = sheets(source(f"% chalk: assume x > 0\n{chain}\n{chain}"))
    assert sheet.count(r"\chalkabove{Assume \(x > 0\).}") == 1


@pytest.mark.parametrize("seed", range(3))
def test_a_fresh_check_of_the_quiz_finds_its_one_slip(seed):
    rows = rf"{A} \eq {B} \\ \intertext{{so}} \eq \sq{{x}} + 3x + 3x + 9 \step{{\sq{{x}} + 6x + 9}}"
    sheet, key = sheets(source(rf"\begin{{align}} {rows} \end{{align}}"), "quiz", seed=seed)
    body = body_of(sheet)
    assert len(chalkproof.loads(source(body), "a.tex").check().errors) == 1
    assert body.startswith(r"\chalkabove{\textbf{Question 1.}") and body.count(r"\eq") == 2
    for telling in (r"\chalkslip{", "It should read"):
        assert telling in body_of(key) and telling not in body


def test_a_second_value_of_a_bold_letter_is_written_as_tex_takes_it():
    line = r"\[ \mathbf{w}^\top \mathbf{w} = 2 \mathbf{w}^\top \mathbf{w} + \text{const} \]"
    [error] = chalkproof.loads(source(line), "a.tex").check().errors
    assert r"\tilde{\mathbf{w}} =" in plain(evidence(error, "en"))


DERIVED = "\\[ f := (3x - 2)^2 + x^3 \\]\n% chalk: derive \\frac{df}{dx}\n"


def test_derived_steps_are_asked_too():
    sheet, key = sheets(source(DERIVED), blank="all")
    assert r"\chalkblank" in body_of(sheet)
    assert ["3x^2" in tex.replace(" ", "") for tex in (sheet, key)] == [False, True]
    sheet, key = sheets(source(DERIVED), "quiz")
    assert "Question 1" in sheet and r"\tag" not in sheet and "It should read" in key


@pytest.mark.skipif(not shutil.which("latexmk"), reason="needs latexmk")
@pytest.mark.parametrize("edition", ["worksheet", "quiz"])
def test_the_sheet_and_its_key_compile(edition):
    notes = chalkproof.loads(source(f"Expand.\n{CHAIN}\n{DERIVED}"), "a.tex")
    files = outputs(notes, ["pdf"], edition=edition, engine="latex")
    assert [content[:4] for content in files.values()] == [b"%PDF"] * 2
