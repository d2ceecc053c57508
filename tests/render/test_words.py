import ast
import re
from pathlib import Path

import pytest

import chalkproof
from chalkproof.derive import RULES
from chalkproof.prove import names
from chalkproof.render.chains import STATUS_WORDS
from chalkproof.render.japanese import JAPANESE_WORDS
from chalkproof.render.messages import japanese_messages, message
from chalkproof.render.page import Code, Math

PACKAGE = Path(chalkproof.__file__).parent


def strings_in(nodes):
    parts = (part for node in nodes for part in ast.walk(node))
    return {p.value for p in parts if isinstance(p, ast.Constant) and isinstance(p.value, str)}


def calls(folder, *functions):
    for path in (PACKAGE / folder).rglob("*.py"):
        tree = ast.parse(path.read_text(encoding="utf-8"))
        assignments = (node for node in tree.body if isinstance(node, ast.Assign))
        named = {ast.unparse(node.targets[0]): node.value for node in assignments}
        for node in ast.walk(tree):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in functions:
                node.args = [named.get(ast.unparse(part), part) for part in node.args]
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
    for english, japanese in (JAPANESE_WORDS | japanese_messages()).items():
        assert set(re.findall(r"\{\w+\}", english)) == set(re.findall(r"\{\w+\}", japanese))


def test_every_message_is_one_that_a_check_can_give():
    """Its longest run of fixed words is in the source, so a reworded message is noticed."""
    paths = (
        path for path in PACKAGE.rglob("*.py") if "render" not in path.relative_to(PACKAGE).parts
    )
    said = "\n".join(strings_in(ast.parse(path.read_text(encoding="utf-8")) for path in paths))
    runs = (max(re.split(r"\{\w+\}", english), key=len) for english in japanese_messages())
    filled_in = re.compile(r"cannot .*|.* (sum|product) over |.* macros of ")
    assert [run for run in runs if run not in said and not filled_in.fullmatch(run)] == []


@pytest.mark.parametrize(
    ("english", "language", "expected"),
    [
        (
            r"\theta has been given more than one meaning",
            "en",
            r"$\theta$ has been given more than one meaning",
        ),
        (r"\pm is not understood here", "ja", r"`\pm` をここでは解釈できません"),
        (r"it differentiates by \odd", "ja", r"`\odd` で微分しています"),
        (
            "the definition of y was not read: z has been given more than one meaning",
            "ja",
            "$y$ の定義を読めませんでした：$z$ には複数の意味が与えられています",
        ),
        ("it is `new` {x}: add brackets", "ja", "it is `new` {x}。括弧を付けてください"),
        ("the new thing is not understood here", "ja", "the new thing is not understood here"),
    ],
)
def test_messages(english, language, expected):
    forms = {Math: "${0.latex}$", Code: "`{0.text}`"}
    nodes = message(english, language)
    assert "".join(forms.get(type(node), "{0.text}").format(node) for node in nodes) == expected
