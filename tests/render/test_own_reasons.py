"""An author's own reason takes the place of ours."""

import pytest

import chalkproof
from chalkproof.publish import outputs
from chalkproof.render.compose import compose
from chalkproof.render.editions.worksheet import worksheet
from chalkproof.render.page import Math, chains_in

CHAIN = r"""$$ c = 2 \label{{two}} $$

$$\begin{{aligned}} (a + b)^2 &{sign} (a + b)(a + b) {note} \\ &= a^2 + 2ab + b^2 \end{{aligned}}$$
"""


def page_of(sign="=", note=""):
    notes = chalkproof.loads(CHAIN.format(sign=sign, note=note))
    return compose(notes.document, notes.check())


def shown(row):
    words = (f"${x.latex}$" if isinstance(x, Math) else x.text for x in row.marks[0].words)
    return "".join(x.latex for x in row.right).replace("{}", "").replace(" ", ""), "".join(words)


@pytest.mark.parametrize(
    ("sign", "note", "reason"),
    [
        ("=", r", \text{ by squaring}", "by squaring"),
        ("=", r"&& \text{(Jensen)}", "Jensen"),
        ("=", r"\qquad (\text{write it twice})", "write it twice"),
        ("=", r"\quad \left[ \text{by \eqref{two}} \right]", "by (1)"),
        ("=", r"& \text{definition of } x^2", "definition of $x^2$"),
        ("=", r"&& \text{the meaning of $x^2$ \& more}", "the meaning of $x^2$ & more"),
        ("=", r"&& (\text{since } u^2 = u u)", "since $u^2 = u u$"),
        ("=", r"\quad (\because u^2 = u u)", r"$\because u^2 = u u$"),
        ("=", r"\quad \text{定義より}", "定義より"),
        ("=", r"\tag{a square}", "a square"),
        (r"\overset{\text{square}}{=}", "", "square"),
        (r"\stackrel{\text{(by \ref{two})}}=", "", "by 1"),
    ],
)
def test_it_moves_to_the_margin_and_is_the_hint(sign, note, reason):
    page = page_of(sign, note)
    chain = chains_in(page.blocks)[1]
    assert (chain.number, len(chain.rows)) == ("2", 2)
    assert shown(chain.rows[0]) == ("=(a+b)(a+b)", reason)
    sheet, _ = worksheet(page, "all", 0)
    assert shown(chains_in(sheet.blocks)[1].rows[0]) == ("=", reason)


@pytest.mark.parametrize(
    ("sign", "note", "kept"),
    [
        ("=", r"\quad \text{for all } a", "forall"),
        ("=", r"\quad \text{as } a \to 0", "as"),
        ("=", r"&& \text{(ii)}", "(ii)"),
        ("=", r"&& \text{by \, 2}", "by"),
        (r"\overset{(a)}{=}", "", r"\overset{(a)}{=}"),
    ],
)
def test_conditions_and_labels_stay_in_the_line(sign, note, kept):
    rows = chains_in(page_of(sign, note).blocks)[1].rows
    assert kept in "".join(x.latex for row in rows for x in row.left + row.right).replace(" ", "")


def test_a_blank_keeps_the_label_of_its_sign():
    sheet, _ = worksheet(page_of(r"\overset{(a)}{=}"), "all", 0)
    assert shown(chains_in(sheet.blocks)[1].rows[0])[0] == r"\overset{(a)}{=}"


def test_a_tag_that_is_no_reason_is_still_the_number():
    assert chains_in(page_of(note=r"\tag{A.1}").blocks)[1].number == "A.1"


def test_its_formulas_are_typeset_and_its_words_stay_text():
    notes = chalkproof.loads(CHAIN.format(sign="=", note=r"&& \text{by <b> \#1 of } x^2"))
    files = {key: x.decode() for key, x in outputs(notes, ["html", "tex", "md"]).items()}
    assert 'by &lt;b&gt; #1 of <math alttext="x^2">' in files["html"]
    assert r"{by <b> \#1 of \(x^2\)}" in files["tex"]
    assert r"of }{x^2}}" in files["md"]
    assert outputs(notes, ["pdf"])["pdf"].startswith(b"%PDF")
