import pytest
from support import document

import chalkproof
from chalkproof.plant import plant
from chalkproof.publish import outputs

CHAIN = r"(x + 3)^2 &= x (x + 3) + 3 (x + 3) \\ &= x^2 + 3x + 3x + 9 \\ &= x^2 + 6x + 9"


@pytest.fixture(scope="module")
def notes():
    return chalkproof.loads(document(CHAIN))


@pytest.mark.parametrize("seed", range(4))
def test_a_fresh_check_blames_the_changed_line_alone(notes, seed):
    planted, kinds = plant(notes, seed, [[0]])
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
    tried = []
    with pytest.raises(chalkproof.ChalkproofError, match="needs a proved display"):
        plant(notes, 0, [[0]], lambda item, slip: not tried.append(slip))
    assert tried


def test_one_line_takes_a_slip_only_if_no_chain_does():
    notes = chalkproof.loads(document(r"(y - 4)^2 = y^2 - 8y + 16", CHAIN))
    assert list(plant(notes, 0, [[0], [1]])[1]) == [1]
    assert list(plant(notes, 0, [[0]])[1]) == [0]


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
    for telling in (b"the left side is", b"It should read"):
        assert telling in key and telling not in sheet
    assert b"does not follow" not in sheet and b"not equal" not in sheet


def test_the_key_names_the_slip():
    notes = chalkproof.loads(document(r"!Solve for $x$.", r"-2x &< 6 \\ x &> -3"))
    keys = (outputs(notes, ["md"], edition="quiz", seed=n)[f"quiz-{n}.key.md"] for n in range(4))
    assert any(b"reverses an inequality" in key for key in keys)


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
