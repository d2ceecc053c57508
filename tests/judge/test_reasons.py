"""The reason of a proved step is what a teacher would say of it."""

from pathlib import Path

import pytest

import chalkproof
from chalkproof.bind.walk import Placed, Walk
from chalkproof.judge import reasons
from chalkproof.judge.chains import judge_chain
from chalkproof.publish import outputs
from chalkproof.read import read_text

TABLE = Path(__file__).with_name("reasons.txt").read_text(encoding="utf-8").splitlines()
ROWS = [row.split(" | ", 1) for row in TABLE if row and not row.startswith("#")]


def last_step(page):
    text = page.replace("$$ $$", "$$\n\n$$") if "$" in page else f"$${page}$$"
    return chalkproof.loads(text).check().steps[-1]


@pytest.mark.parametrize(("reason", "page"), ROWS)
def test_reasons(reason, page):
    step = last_step(page)
    assert step.verdict == "proved"
    if reason.startswith("≠ "):
        assert step.reason != reason.removeprefix("≠ ")
    else:
        assert step.reason == reason


def test_a_fault_in_a_recogniser_costs_only_the_reason(monkeypatch):
    monkeypatch.setattr(reasons, "_OF_AN_EQUALITY", [lambda move: [][0]])
    events = Walk(read_text("$$(a + b)^2 = a^2 + 2ab + b^2$$", "notes.md"))
    [[ruling]] = (judge_chain(event.chain) for event in events if isinstance(event, Placed))
    assert (ruling.verdict, ruling.reason) == ("proved", "algebra")


def test_a_hint_has_its_formula_typeset_in_the_language_of_the_page():
    source = "---\nlang: ja\n---\n\nSolve\n\n$$4x = 28 \\implies x = 7$$\n"
    sheet = outputs(chalkproof.loads(source), ["tex"], edition="worksheet")["worksheet.tex"]
    assert r"{両辺を \(4\) で割る}" in sheet.decode()


def test_a_worksheet_does_not_list_a_blank_line_as_an_assumption():
    source = "Solve\n\n" + r"$$ 7x + 5 = 96 \implies 7x = 91 \implies x = 13 $$"
    files = outputs(chalkproof.loads(source), ["md"], edition="worksheet", blank="all")
    assert b"91" not in files["worksheet.md"]
    assert b"91" in files["worksheet.key.md"]
