import ast
import re
from pathlib import Path

import pytest

import chalkproof
from chalkproof.derive import RULES
from chalkproof.prove import names
from chalkproof.render.chains import STATUS_WORDS
from chalkproof.render.japanese import JAPANESE_WORDS

PACKAGE = Path(chalkproof.__file__).parent


def strings_in(nodes):
    parts = (part for node in nodes for part in ast.walk(node))
    return {p.value for p in parts if isinstance(p, ast.Constant) and isinstance(p.value, str)}


def calls(folder, *functions):
    for path in (PACKAGE / folder).glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in functions:
                yield node


def sentences():
    """Whatever the closing note and the answers say: their strings that open with a capital."""
    trees = [
        ast.parse((PACKAGE / "render" / name).read_text()) for name in ("closing.py", "answers.py")
    ]
    docstrings = strings_in(
        n
        for tree in trees
        for n in ast.walk(tree)
        if isinstance(n, ast.Expr) and isinstance(n.value, ast.Constant)
    )
    return {text for text in strings_in(trees) - docstrings if text[:1].isupper()}


def reasons_of(folder, verdicts, *functions):
    return strings_in(
        reason
        for call in calls(folder, *functions)
        if getattr(call.args[0], "value", None) in verdicts
        for reason in call.args[1:2]
    ) - {""}


WORDS = {
    "statuses": lambda: set(STATUS_WORDS.values()),
    "phrases": lambda: strings_in(call.args[0] for call in calls("render", "phrase")),
    "sentences": sentences,
    "rules": lambda: set(RULES),
    "methods": lambda: {v for k, v in vars(names).items() if k.isupper() and isinstance(v, str)},
    "roles": lambda: reasons_of("meaning", ("given", "optional", "restatement"), "Role"),
    "rulings": lambda: reasons_of("judge", ("given", "proved"), "Ruling", "Assessment"),
}


@pytest.mark.parametrize("kind", WORDS)
def test_no_word_lacks_its_japanese(kind):
    english = WORDS[kind]()
    assert english
    assert english - set(JAPANESE_WORDS) == set()


def test_translations_have_the_same_slots():
    for english, japanese in JAPANESE_WORDS.items():
        assert set(re.findall(r"\{\w+\}", english)) == set(re.findall(r"\{\w+\}", japanese))
