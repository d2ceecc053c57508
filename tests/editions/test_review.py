import json

import pytest
from support import document

import chalkproof
from chalkproof.publish import outputs
from chalkproof.render import FORMATS

WRONG = r"\begin{align} (x + 3)^2 &= (x + 3)(x + 3) \\ &= x^2 + 5x + 9 \end{align}"
CELL = {"cell_type": "markdown", "metadata": {}, "source": [f"$${WRONG}$$"]}


def review(text, name="a.md", suffix="md"):
    files = outputs(chalkproof.loads(text, name), [suffix], edition="review")
    return files[f"review.{suffix}"].decode().replace("\\", "")


@pytest.mark.parametrize(
    ("name", "text", "place"),
    [
        ("a.md", f"Expand.\n\n$${WRONG}$$\n", "Line 3"),
        ("a.tex", f"\\section{{Squares}}\n{WRONG}\n", "Line 2"),
        ("a.txt", f"{WRONG}\n", "Line 1"),
        ("a.ipynb", json.dumps({"nbformat": 4, "cells": [CELL]}), "Cell 1, line 1"),
    ],
)
def test_a_slip_has_its_place_counterexample_and_fix(name, text, place):
    page = review(text, name)
    for words in ("Errors: 1", place, "the left side is", "It should read", "write `6` for `5`"):
        assert words in page


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ([r"\mystery{x} = 2"], "cannot be typeset"),
        ([r"\mystery{x} = 2"], "mystery{x} = 2"),
        (["wrong", WRONG], "wrong on purpose"),
        (["assume", "1 + 1 = 2"], "Error:"),
        ([r"\sqrt{x^2} = x"], "This directive would settle it"),
        (["!これはたしざんのけいさんです。", WRONG], "誤り"),
    ],
)
def test_what_a_review_says(parts, words):
    assert words in review(document(*parts))


def test_no_character_or_command_stops_a_review():
    text = document("!# Squares 🙂", WRONG, r"\text{🙂} + \input{x} = 2", r"\text{🙂} = 2")
    files = outputs(chalkproof.loads(text), FORMATS, edition="review")
    assert sorted(files) == sorted(f"review.{suffix}" for suffix in FORMATS)
    assert files["review.pdf"].startswith(b"%PDF")
    assert "🙂" in files["review.html"].decode()
    assert rb"\input{x}" not in files["review.tex"]
