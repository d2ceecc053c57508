"""The budget of a step, and the short cuts that must change no verdict."""

from dataclasses import replace

import pytest
from support import claim, document, verdicts

import chalkproof
from chalkproof.bind.walk import Placed, Walk
from chalkproof.judge import effort, repair
from chalkproof.judge.chains import judge_chain
from chalkproof.read import read_text

SLIPS = [
    r"(a + b)(c + d) = a c + a d + b c + b c",
    r"(a + b)(c + d) = a c + a d + b c + b z",
    r"\frac{a x + a y}{a} + 1 = x + y + a",
    r"(a + b) - b + 2 c = a + b + b + 2 c",
    r"\frac{d}{dy} (x^2 + y z) = 2 x",
    r"\sum_{i=1}^n (x_i + c) = \sum_{i=1}^n x_i + n x",
]


def rulings(*parts):
    events = Walk(read_text(document(*parts), "notes.md"))
    return [x for event in events if isinstance(event, Placed) for x in judge_chain(event.chain)]


@pytest.mark.parametrize("slip", SLIPS)
def test_edits_that_are_ruled_out_would_not_have_mended_it(slip, monkeypatch):
    pruned = rulings(slip)
    monkeypatch.setattr(repair, "needs_of", lambda *_: None)
    assert pruned == rulings(slip)


def test_edits_are_ruled_out_where_a_letter_is_missing(monkeypatch):
    tried, checked = [], repair.Repairer._checked
    monkeypatch.setattr(
        repair.Repairer, "_checked", lambda *given: tried.append(given[2].text) or checked(*given)
    )
    [ruling] = rulings(r"(a + b)(c + 1) + d = a c + b c + a + b + 1")
    assert ruling.remarks and tried and all("d" in text for text in tried)


def test_a_step_past_its_budget_is_unchecked_whatever_was_cached(monkeypatch):
    step = r"(a + b)^2 = a^2 + 3 a b + b^2"
    assert rulings(step)[0].verdict == "refuted"
    monkeypatch.setattr(effort, "BUDGET", 1)
    monkeypatch.setattr(effort, "GRACE", 0)
    [ruling] = rulings(step)
    assert (ruling.verdict, ruling.reason) == (
        "unchecked",
        "it needs more work than one step may have",
    )


def test_a_chain_of_300_definitions_is_decided():
    links = [f"a_{{{n}}} := a_{{{n - 1}}} + 1" for n in range(2, 301)]
    found = verdicts("a_{1} := x + 1", *links, "a_{300} - x = 300", "a_{300} - x = 301")
    assert found.split()[-2:] == ["proved", "refuted"]


def test_what_only_gives_another_function_is_no_assumption():
    given = r"assume 2 > x, g(0) = x + y"
    assert len(claim("x + y = y + x", given).assumptions) == 1
    assert len(claim("x + y = g(0)", given).assumptions) == 2
    assert (
        chalkproof.loads(document(given, "assume g(0) = 1", "x + y + 1 = 2")).check().passes(True)
    )


def test_a_value_that_is_not_always_defined_still_bounds_its_letters():
    assert len(claim(r"\sqrt{x^2} = x", r"assume g(0) = \sqrt{x}").assumptions) == 1
    assert verdicts(r"assume g(0) = \sqrt{x}", r"\sqrt{x^2} + 1 = x + 1") == "proved"


def test_a_chain_that_wants_no_fixes_has_the_same_finding_without_one():
    text = document(r"(a + b)^2 = a^2 + 3 a b + b^2")
    [chain] = (x.chain for x in Walk(read_text(text, "notes.md")) if isinstance(x, Placed))
    [[whole], [quick]] = (judge_chain(replace(chain, wants_fixes=x)) for x in (True, False))
    assert whole.remarks[0].mend
    assert quick.remarks == (replace(whole.remarks[0], mend=None),)
