import re
from html import unescape
from xml.etree import ElementTree

import pytest

import chalkproof
from chalkproof.derivation import Block, Derivation, Line

MARKUP = "<script>alert(1)</script>"


def shown(thing):
    html = re.sub(r"&(?!lt;|gt;|amp;)\w+;", lambda name: unescape(name[0]), thing._repr_html_())
    return ElementTree.fromstring(html.replace("<br>", "<br/>"))


def words(element):
    return "".join(element.itertext())


def test_a_report_has_its_steps_typeset_and_its_slips_explained():
    report = chalkproof.loads(r"$$(a+b)^2 = (a+b)(a+b) = a^2 + 3ab + b^2$$").check()
    page = shown(report)
    assert [words(row[2]) for row in page.iter("tr")] == ["proved", "refuted"]
    assert all(row.find("td/math//msup") is not None for row in page.iter("tr"))
    [slip] = report.errors
    assert slip.note in words(page) and slip.fix.message in words(page)


def test_a_derivation_has_every_line_typeset_with_its_rule():
    derivation = chalkproof.loads(r"$$E := \log(1 + e^{a w})$$").derive("E", "w")
    page = shown(derivation)
    rules = [line.rule for block in derivation.blocks for line in block.lines]
    assert [words(row[2]) for row in page.iter("tr")] == rules
    assert page.find(".//mfrac") is not None and page.find(".//code") is None


@pytest.mark.parametrize(
    "latex", [MARKUP, rf"\text{{{MARKUP}}}", rf"\operatorname{{{MARKUP}}}", rf"\unknown {MARKUP}"]
)
def test_markup_stays_text(latex):
    report = chalkproof.loads(f"$${latex} = 1 + 1 = 3$$ {MARKUP}", "<script>.md").check()
    derivation = Derivation((Block(f"{MARKUP} ${latex}$", latex, (Line(latex, MARKUP),)),))
    for page in map(shown, (report, derivation)):
        assert page.find(".//script") is None
        assert "<script>" in words(page)
