"""What is reused after an edit must give what a reading from the start gives."""

from pathlib import Path
from random import Random

import pytest

from chalkproof.bind.walk import Placed, Walk
from chalkproof.cache.chains import Fingerprints
from chalkproof.read import read_document, read_edited, read_text

SECTION = r"""
HEADING
Let $s := K u + c$, where $c > 0$. Solve $2 t + K = 7$. So $t = \half (7 - K)$.
DIRECTIVE
\[ L := \log(1 + e^{-s}) + \frac{c^2}{K}. \]
Then, for $n \ge 1$,
\begin{align*} \sum_{i=1}^n (a_i - K) &= \sum_{i=1}^n a_i - n K \\ &= n (\bar a - K) \end{align*}

| $p + K$ | $q = 2 p$ |

BLOCK

That is all. We go on.
"""
FORMATS = {
    "notes.tex": (
        r"\newcommand{\half}{\frac12}",
        r"\section{Part}",
        "% chalk: assume u > K",
        r"\begin{example} So $w = K$, a number.\end{example}",
    ),
    "notes.md": (
        r"$\newcommand{\half}{\frac12}$",
        "## Part\n",
        "\n<!-- chalk: assume u > K -->\n",
        "1. So $w = K$.\n\n   Or $v = K$, a number.\n2. No more.",
    ),
}
KEYS = [
    *"12xu +-=^_(){}.,\\$%|&\n",
    "",
    "",
    r"\half",
    r"\]",
    r"\def\half{3}",
    "f(z)",
    r"\mathbf{u}",
    ". So",
    " and $u = 2$ ",
    "\n\n$$ 1 + 1 = 3 $$\n\n",
    "\n\nExample 2. ",
    "\n\n1. ",
    r"\end{example}",
]


def book(name):
    preamble, heading, directive, block = FORMATS[name]
    section = SECTION.replace("HEADING", heading).replace("DIRECTIVE", directive)
    section = section.replace("BLOCK", block)
    return preamble + "\n" + "".join(section.replace("K", str(k)) for k in range(2, 7))


def jobs(walk):
    fingerprint = Fingerprints()
    return [(x.item, fingerprint(x.chain)) if isinstance(x, Placed) else x.item for x in walk]


def edits(text, seed, count):
    """Each is taken back by the next."""
    random = Random(seed)
    places = [at for at, char in enumerate(text) if char in "+=-_.,$"]
    for _ in range(count):
        at = random.choice(places) + random.randrange(2)
        yield text[:at] + random.choice(KEYS) + text[at + random.randrange(2) :]
        yield text


@pytest.mark.parametrize("name", FORMATS)
def test_reading_a_part_again(name, tmp_path):
    document, quick = read_text(book(name), tmp_path / name), 0
    for text in edits(book(name), 1, 120):
        whole = read_text(text, tmp_path / name)
        if edited := read_edited(document, text):
            assert (edited.items, edited.problems) == (whole.items, whole.problems), text
            quick += 1
        document = edited or whole
    assert quick > 100


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("typed", [" Or so.", " And $1 + 1 = 3$.", "\n\n$$ 1 + 1 = 3 $$"])
def test_words_and_new_formulas_are_read_alone(name, typed, tmp_path):
    text = book(name).replace("- 3)$.", "- 3)$ too." + typed)
    edited = read_edited(read_text(text.replace(typed, ""), tmp_path / name), text)
    assert edited.items == read_text(text, tmp_path / name).items


def test_a_new_formula_after_the_end_of_a_block_is_not_put_in_it(tmp_path):
    text = "\\begin{example}\n\nSo $a$.\n\\end{example}\nHere. There $b$."
    document = read_text(text, tmp_path / "notes.tex")
    for new in (text.replace("Here", "Here $c$"), text.replace("$a$.", "$a$. Or $c$.")):
        assert read_edited(document, new).items == read_text(new, document.path).items


def test_a_reading_ends_when_it_is_no_longer_wanted(tmp_path):
    def heed():
        raise TimeoutError

    with pytest.raises(TimeoutError):
        read_document(path := tmp_path / "notes.tex", drafts={path: "So $a$."}, heed=heed)


def test_a_macro_that_is_defined_anew_later_is_not_read_with_that_meaning(tmp_path):
    text = book("notes.tex") + r"\renewcommand{\half}{3}"
    document = read_text(text, tmp_path / "notes.tex")
    assert read_edited(document, text.replace("s := 3", "s := 4"))
    assert not read_edited(document, text.replace("s := 3", r"s := \half"))


@pytest.mark.parametrize("name", FORMATS)
def test_a_walk_that_goes_on_from_an_earlier_one(name):
    walk, shared = None, 0
    for text in edits(book(name), 2, 20):
        document = read_text(text, Path("/nowhere") / name)
        earlier, walk = walk, Walk(document, walk, keeps=True)
        events, before = list(walk), earlier._events if earlier else []
        assert jobs(events) == jobs(Walk(document)), text
        shared += any(new is old for new, old in zip(events, before, strict=False))
    assert shared > 10
