import re

import pytest
from printed import ENGINES, needs_poppler, pdf_text
from support import document

import chalkproof
from chalkproof.publish import outputs
from chalkproof.render.compose import compose
from chalkproof.render.editions.student import student
from chalkproof.render.page import chains_in, plain

UNCHECKED = r"\operatorname{ext}(x) \preceq \operatorname{ext}(x) + 1 = 3 \bigoplus y"
TEXT = document("u := x + 3", r"u^2 &= (x + 3)^2 \\ &= x^2 + 6x + 9", UNCHECKED)


def page_of(text):
    notes = chalkproof.loads(text)
    return student(compose(notes.document, notes.check()))


def test_only_proved_steps_keep_their_reasons():
    page = page_of(TEXT)
    reasons = [[m.status for row in c.rows for m in row.marks] for c in chains_in(page.blocks)]
    assert reasons == [[], ["reason", "reason"], []]
    assert page.closing == ()


@pytest.mark.parametrize("suffix", ["md", "tex", "html"])
def test_no_format_has_a_verdict(suffix):
    files = outputs(chalkproof.loads(TEXT), [suffix], edition="student")
    body = re.split(r"\\begin\{document\}|<body>", files[f"student.{suffix}"].decode())[-1]
    assert "definition" in body
    assert not re.search("(?i)proved|check|badge|✓|bullet|Chalkproof", body)


@needs_poppler
@pytest.mark.parametrize("engine", ENGINES)
def test_nor_has_the_pdf(engine):
    files = outputs(chalkproof.loads(TEXT), ["pdf"], edition="student", engine=engine)
    text = pdf_text(files["student.pdf"])
    assert "definition" in text and not re.search("proved|checked|[✓X•∙]", text)


def test_a_mark_in_the_text_goes_with_its_brackets():
    text = f"So (as ${UNCHECKED}$), we stop."
    notes = chalkproof.loads(text)
    assert " ()" in plain(compose(notes.document, notes.check()).blocks[0].content)
    assert plain(page_of(text).blocks[0].content) == text.replace("$", "")


def test_a_deliberate_slip_is_still_pointed_out():
    page = page_of(document("wrong", "1 + 1 = 3", "wrong", "!Then $2 + 2 = 5$."))
    chain, paragraph = page.blocks
    assert [mark.reason for mark in chain.rows[0].marks] == ["find the slip"]
    assert plain(paragraph.content) == "Then 2 + 2 = 5 (find the slip)."


def test_latex_is_filled_in():
    notes = chalkproof.loads("\\[ f := x^3 \\]\n% chalk: derive \\frac{df}{dx}\n", "a.tex")
    filled = outputs(notes, ["tex"])["tex"]
    assert b"align*" in filled
    assert outputs(notes, ["tex"], edition="student") == {"student.tex": filled}
