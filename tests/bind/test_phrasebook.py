import re
from itertools import product

import pytest

from chalkproof.bind.phrasebook import Clue, Phrasebook, clues


@pytest.mark.parametrize(
    ("phrase", "openings", "fragments"),
    [
        (r"\b(?:Let|suppos\w+|sets?)\b ■", {"let ", "suppos", "set"}, set()),
        (r"\b(?<!a )convol\w+|畳み?込|Faltung", {"convol"}, {"畳", "faltung"}),
        (r"\b(?:non)?zero", set(), {"zero"}),
        (r"\b[(|]?mod", set(), {"mod"}),
        (r"(?!never)ever", set(), {"ever"}),
        (r"\bwhy|\?$", set(), set()),
    ],
)
def test_clues(phrase, openings, fragments):
    expected = {Clue(x, True) for x in openings} | {Clue(x, False) for x in fragments}
    assert clues(phrase) == expected


def test_it_finds_just_what_a_search_for_every_phrase_does():
    parts = [
        r"\b",
        "sin",
        "is?",
        "(?:in|s )",
        "(?:sis|)",
        "(?:nis)*",
        "[n ]",
        "(?!sin)",
        "数列?",
        "|",
    ]
    parts += [r"\x69", r"\W", "IS ", "n{0,2}", "(?P<x>nin)?"]
    phrases = {"".join(x) for x in product(parts, repeat=3) if x.count(parts[-1]) < 2}
    book = Phrasebook({phrase: [phrase] for phrase in phrases})
    patterns = [re.compile(phrase, re.IGNORECASE) for phrase in phrases]
    for text in ("", "SIN is", "ſİn ıs", "nissin", "数sin列", "s 数列in", "2sin_i", "nn ninsis"):
        assert book.meanings_in(text, phrases) == {x.pattern for x in patterns if x.search(text)}


def test_only_what_is_wanted_is_found():
    book = Phrasebook({1: [r"\blet\b"], 2: [r"\bif\b", r"\bwhen\b"]})
    assert book.meanings_in("When, let", {2}) == {2}
