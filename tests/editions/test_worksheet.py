import pytest
from support import document

import chalkproof
from chalkproof.errors import ChalkproofError
from chalkproof.publish import outputs
from chalkproof.render.compose import compose
from chalkproof.render.editions.worksheet import worksheet
from chalkproof.render.page import chains_in

TEXT = document(
    "u := x + 3",
    r"u^2 &= (x + 3)(x + 3) \\ &= x (x + 3) + 3 (x + 3) \\ &= x^2 + 3x + 3x + 9 \\ &= x^2 + 6x + 9",
    r"2u &= 2 (x + 3) \\ &= 2x + 6",
)


@pytest.fixture(scope="module")
def notes():
    return chalkproof.loads(TEXT)


def blanks(notes, blank, seed=0):
    sheet, _ = worksheet(compose(notes.document, notes.check()), blank, seed)
    return " ".join(
        f"{chain.number}:{line}"
        for chain in chains_in(sheet.blocks)
        for line, row in enumerate(chain.rows, 1)
        if row.blank
    )


@pytest.mark.parametrize(
    ("blank", "lines"),
    [
        (None, "2:1 2:3 3:1"),
        ("all", "2:1 2:2 2:3 2:4 3:1 3:2"),
        ("100%", "2:1 2:2 2:3 2:4 3:1 3:2"),
        ("3", "3:1 3:2"),
        ("(3):2, 2:2-3", "2:2 2:3 3:2"),
    ],
)
def test_the_chosen_lines_are_blank(notes, blank, lines):
    assert blanks(notes, blank) == lines


def test_a_share_is_drawn_from_the_seed(notes):
    drawn = [blanks(notes, "50%", seed) for seed in (1, 1, 2, 3)]
    assert {len(lines.split()) for lines in drawn} == {3}
    assert drawn[0] == drawn[1] and len(set(drawn)) > 1


@pytest.mark.parametrize(
    ("blank", "message"),
    [
        ("9", r"no display \(9\)"),
        ("1", "has no proved line"),
        ("3:5", "are 1, 2"),
        ("3:2-1", "are 1, 2"),
        ("0%", "from 1% to 100%"),
        ("2:", "cannot read"),
        ("", "cannot read"),
    ],
)
def test_a_bad_choice_is_refused(notes, blank, message):
    with pytest.raises(ChalkproofError, match=f"notes.md: .*{message}"):
        outputs(notes, ["md"], edition="worksheet", blank=blank)


@pytest.mark.parametrize("suffix", ["md", "tex", "html"])
def test_only_the_key_has_the_answer(notes, suffix):
    files = outputs(notes, [suffix], edition="worksheet", blank="2:3")
    assert list(files) == [f"worksheet.{suffix}", f"worksheet.key.{suffix}"]
    sheet, key = files.values()
    assert b"+ 3x" in key and b"+ 3x" not in sheet


def test_a_chain_in_a_list_is_blanked():
    notes = chalkproof.loads("1. Expand.\n\n   $$\n   (x + 1)^2 = x^2 + 2x + 1\n   $$\n")
    assert blanks(notes, None) == "1:1"


@pytest.mark.parametrize(
    ("text", "name", "options", "message"),
    [
        (document("u := 1"), "a.md", {"edition": "worksheet"}, "needs a proved step"),
        (document("u := 1"), "a.md", {"edition": "quiz"}, "needs a proved display"),
        (document("1 + 1 = 3"), "a.md", {"edition": "quiz"}, "a.md:2: "),
        (r"\[ 1 + 1 = 2 \]", "a.txt", {"edition": "worksheet"}, "only from Markdown or LaTeX"),
        (r"\[ 1 + 1 = 2 \]", "a.tex", {"edition": "worksheet"}, "built only as tex"),
        (TEXT, "a.md", {"edition": "exam"}, "not an edition"),
        (TEXT, "a.md", {"blank": "all"}, "only for --edition worksheet"),
    ],
)
def test_an_impossible_edition_is_refused(text, name, options, message):
    with pytest.raises(ChalkproofError, match=message):
        outputs(chalkproof.loads(text, name), ["md"], **options)
