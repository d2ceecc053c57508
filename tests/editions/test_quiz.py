import pytest
from support import document

import chalkproof
from chalkproof.plant import plant
from chalkproof.plant.slips import slips_in
from chalkproof.publish import outputs
from chalkproof.render.japanese import JAPANESE_WORDS

CHAIN = r"(x + 3)^2 &= x (x + 3) + 3 (x + 3) \\ &= x^2 + 3x + 3x + 9 \\ &= x^2 + 6x + 9"


@pytest.fixture(scope="module")
def notes():
    return chalkproof.loads(document(CHAIN))


def made(text):
    return {
        text[: edit.start] + edit.text + text[edit.end :]: kind
        for kind, edits in slips_in(text, (0, len(text)), ()).items()
        for edit in edits
    }


@pytest.mark.parametrize(
    ("side", "slip", "kind"),
    [
        ("a - b", "a + b", "A sign is wrong."),
        ("-a b", "a b", "A sign is wrong."),
        ("3x", "2x", "A number is wrong."),
        ("2ab", "ab", "A factor is missing."),
        ("a + b + c", "a + b ", "A term is missing."),
        ("a^2 b", "a b", "An exponent is missing."),
        ("p_i + q_i", "p_i + p_i", "One symbol stands for another."),
        (r"\frac{a}{b}", r"\frac{b}{a}", "A fraction is upside down."),
        (r"\sin x", r"\cos x", "One function stands for another."),
    ],
)
def test_the_slips_that_people_make(side, slip, kind):
    assert made(side)[slip] == kind
    assert kind in JAPANESE_WORDS


@pytest.mark.parametrize(
    ("side", "odd"),
    [
        ("p (1 - p)", "p (1 )"),
        ("A^{-1} b", "A^{} b"),
        ("-a + b", " + b"),
        ("1 - p", "2 - p"),
        ("a + b", "a^2 + b"),
        (r"\sum_{i=2}^{n} a_i", r"\sum_{i=3}^{n} a_i"),
        (r"\frac{\partial f}{\partial x}", r"\frac{\partial x}{\partial f}"),
    ],
)
def test_no_slip_looks_planted(side, odd):
    assert odd not in made(side)


@pytest.mark.parametrize("seed", range(4))
def test_a_fresh_check_blames_the_changed_line_alone(notes, seed):
    planted, kinds = plant(notes, seed, [0])
    assert list(kinds) == [0]
    text = planted.document.items[0].latex.text.strip()
    changed = [a != b for a, b in zip(text.split(r"\\"), CHAIN.split(r"\\"), strict=True)]
    report = chalkproof.loads(document(text)).check()
    assert sum(changed) == 1
    assert [s.verdict for s in report.steps] == ["refuted" if c else "proved" for c in changed]
    assert report.errors[0].counterexample


def test_an_edit_that_changes_nothing_is_no_slip():
    """Every edit of this right side leaves it zero."""
    notes = chalkproof.loads(document(r"x - x = 0 \cdot (2a - 3b)"))
    assert slips_in(r"0 \cdot (2a - 3b)", (0, 17), ())
    with pytest.raises(chalkproof.ChalkproofError, match="needs a proved display"):
        plant(notes, 0, [0])


def test_the_seed_decides_the_quiz(notes):
    def formulas(seed):
        text = outputs(notes, ["md"], edition="quiz", seed=seed)[f"quiz-{seed}.md"]
        return text[text.index(b"correct it") :]

    assert formulas(1) == formulas(1)
    assert len({formulas(seed) for seed in (1, 2, 3)}) > 1


@pytest.mark.parametrize("suffix", ["md", "tex", "html"])
def test_only_the_key_gives_it_away(notes, suffix):
    files = outputs(notes, [suffix], edition="quiz", seed=5)
    assert list(files) == [f"quiz-5.{suffix}", f"quiz-5.key.{suffix}"]
    sheet, key = files.values()
    for telling in (b"algebra", b"the left side is", b"It should read"):
        assert telling in key and telling not in sheet
    assert b"does not follow" not in sheet and b"not equal" not in sheet


def test_a_derived_chain_takes_a_slip():
    notes = chalkproof.loads(document(r"f := (3x - 2)^2 + x^3", r"derive \frac{df}{dx}"))
    assert b"It should read" in outputs(notes, ["md"], edition="quiz")["quiz-0.key.md"]


def test_a_chain_with_a_label_and_a_reference_takes_a_slip():
    parts = r"u := x + 3 \label{u}", r"2u &= 2 (x + 3) && \text{by \eqref{u}} \\ &= 2x + 6"
    files = outputs(chalkproof.loads(document(*parts)), ["md"], edition="quiz")
    assert b"Formula (2)" in files["quiz-0.key.md"].replace(b"\\", b"")


def test_the_sheet_explains_its_marks():
    chain = r"\begin{aligned} (x + 3)^2 &= (x + 3)(x + 3) \\ &= x^2 + 6x + 9 \end{aligned}"
    notes = chalkproof.loads(document(chain, r"!Also $g(x) + 1 = x + x = 2x$."))
    sheet = outputs(notes, ["md"], edition="quiz")["quiz-0.md"].decode()
    assert "here or below" in sheet and "not checked" in sheet
