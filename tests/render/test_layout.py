"""Where rows and pages break."""

import re

import pytest
from PIL import Image
from printed import ENGINES, needs_poppler, pdf_text
from support import document

import chalkproof
from chalkproof.publish import outputs
from chalkproof.render.compose import compose


def rows(latex):
    notes = chalkproof.loads(document(latex))
    [chain] = compose(notes.document, notes.check()).blocks
    written = ("".join(piece.latex for piece in row.left + row.right) for row in chain.rows)
    return [line.replace("{}", "").replace(r"\quad", "").replace(" ", "") for line in written]


@pytest.mark.parametrize(
    "link",
    [r"\Rightarrow", r"\implies", r"\iff", r"\Longleftrightarrow", r"\therefore", r"\text{so}"],
)
@pytest.mark.parametrize("source", [r"2x = 6 \quad {} \quad x = 3", r"2x &= 6 {} \\ x &= 3"])
def test_an_arrow_opens_its_row(link, source):
    assert rows(source.format(link)) == ["2x=6", f"{link}x=3"]


def test_listed_values_stay_on_their_row():
    assert rows(r"x^2 = 4 \iff x = 2 \text{ or } x = -2") == ["x^2=4", r"\iffx=2\text{or}x=-2"]


def test_in_html_a_long_left_side_gets_a_line_of_its_own():
    left = "(a + b)^2 + (a - b)^2 + (c + d)^2 + (c - d)^2"
    text = document(f"{left} = 2a^2 + 2b^2 + (c + d)^2 + (c - d)^2", "a + a = 2a")
    page = outputs(chalkproof.loads(text), ["html"])["html"].decode()
    assert re.findall('<div class="(chain.*?)"', page) == ["chain stacked", "chain"]


def test_an_arrow_within_a_line_stays_there():
    assert rows(r"\lim_{x \to 0} 2x = 2 \lim_{x \to 0} x = 0") == [
        r"\lim_{x\to0}2x=2\lim_{x\to0}x",
        "=0",
    ]


@needs_poppler
@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(("lines", "stays"), [(16, True), (32, False)])
def test_a_figure_that_does_not_fit_shrinks_or_floats(engine, lines, stays, tmp_path):
    Image.new("RGB", (400, 400), "teal").save(tmp_path / "a.png")
    text = document(*["!Before."] * lines, "!![Caption](a.png)", *["!After."] * 20)
    notes = chalkproof.loads(text, tmp_path / "notes.md")
    first, second, *_ = pdf_text(outputs(notes, ["pdf"], engine=engine)["pdf"]).split("\f")
    assert ("Caption" in first, "After." in first) == (stays, not stays)
    assert stays or second.split()[0] == "Caption"


@needs_poppler
@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("opening", ["", "1. "])
def test_a_blank_stays_with_its_question(engine, opening):
    chain = "2(x + 1) = x + 1 + x + 1 = x + x + 2 = 2x + 2 = 2 + 2x"
    question = f"!{opening}Question.\n   $$ {chain} $$"
    parts = [part for n in range(16) for part in (question, *["!Text."] * (n % 4))]
    notes = chalkproof.loads(document(*parts))
    files = outputs(notes, ["pdf"], edition="worksheet", blank="all", engine=engine)
    pages = pdf_text(files["worksheet.pdf"]).split("\f")
    assert len(pages) > 4
    assert all(page.count("=") == 4 * page.count("Question.") for page in pages)
