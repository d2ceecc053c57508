"""What is reused after an edit must give what a reading from the start gives."""

from pathlib import Path
from random import Random

import pytest

from chalkproof.bind.walk import Placed, Walk
from chalkproof.cache.chains import Fingerprints
from chalkproof.read import read_edited, read_text

SECTION = r"""
HEADING
Let $s := K u + c$, where $c > 0$. Solve $2 t + K = 7$. So $t = \half (7 - K)$.
DIRECTIVE
\[ L := \log(1 + e^{-s}) + \frac{c^2}{K}. \]
Then, for $n \ge 1$,
\begin{align*} \sum_{i=1}^n (a_i - K) &= \sum_{i=1}^n a_i - n K \\ &= n (\bar a - K) \end{align*}

| $p + K$ | $q = 2 p$ |
"""
FORMATS = {
    "notes.tex": (r"\newcommand{\half}{\frac12}", r"\section{Part}", "% chalk: assume u > K"),
    "notes.md": (r"$\newcommand{\half}{\frac12}$", "## Part\n", "\n<!-- chalk: assume u > K -->\n"),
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
]


def book(name):
    preamble, heading, directive = FORMATS[name]
    section = SECTION.replace("HEADING", heading).replace("DIRECTIVE", directive)
    return preamble + "\n" + "".join(section.replace("K", str(k)) for k in range(2, 7))


def jobs(walk):
    fingerprint = Fingerprints()
    return [(x.item, fingerprint(x.chain)) if isinstance(x, Placed) else x.item for x in walk]


def edits(text, seed, count):
    """Most are in formulas, and each is taken back by the next."""
    random = Random(seed)
    places = [at for at, char in enumerate(text) if char in "+=-_.$"]
    for _ in range(count):
        at = random.choice(places) + random.randrange(2)
        yield text[:at] + random.choice(KEYS) + text[at + random.randrange(2) :]
        yield text


@pytest.mark.parametrize("name", FORMATS)
def test_reading_one_formula_again(name, tmp_path):
    document, quick = read_text(book(name), tmp_path / name), 0
    for text in edits(book(name), 1, 120):
        whole = read_text(text, tmp_path / name)
        if edited := read_edited(document, text):
            assert (edited.items, edited.problems) == (whole.items, whole.problems), text
            quick += 1
        document = edited or whole
    assert quick > 40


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
