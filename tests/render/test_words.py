import ast
import json
import pickle
import re
from pathlib import Path

import pytest

import chalkproof
from chalkproof.cache.codec import Decoder, encode
from chalkproof.derive import RULES
from chalkproof.evaluate.obstacles import Obstacle
from chalkproof.messages import SLOT, say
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


def templates():
    """Each template of `say`, with its file. One that comes by a name is a string of that file."""
    found = dict.fromkeys(map(str, Obstacle), "evaluate/obstacles.py")
    for path in PACKAGE.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        named = {
            ast.unparse(node.targets[0]): node.value.value
            for node in nodes
            if isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant)
        }

        def spellings(node, named=named, path=path):
            match node:
                case ast.Constant(template):
                    return [template]
                case ast.IfExp(_, first, second):
                    return [*spellings(first), *spellings(second)]
                case ast.Name(name) if name in named:
                    return [named[name]]
                case ast.Name():  # a parameter
                    return [text for text in named.values() if SLOT.search(str(text))]
            pytest.fail(f"{path}:{node.lineno}: a template must be a fixed string")

        for node in nodes:
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "say":
                found |= dict.fromkeys(
                    spellings(node.args[0]), path.relative_to(PACKAGE).as_posix()
                )
    return found


def plain_reasons():
    """Of the steps that have their reason in the margin."""
    return {
        call.args[1].value
        for call in calls("judge", "Ruling", "Assessment")
        if getattr(call.args[0], "value", None) in ("given", "proved")
        and isinstance(call.args[1], ast.Constant)
    }


WORDS = {
    "statuses": lambda: set(STATUS_WORDS.values()),
    "phrases": lambda: strings_in(call.args[0] for call in calls("render", "phrase")),
    "sentences": sentences,
    "rules": lambda: set(RULES),
    "methods": lambda: {v for k, v in vars(names).items() if k.isupper() and isinstance(v, str)},
    "reasons": lambda: (
        plain_reasons() | {"arithmetic to the digits shown", "real and imaginary parts"}
    ),
}


@pytest.mark.parametrize("kind", WORDS)
def test_no_word_lacks_its_japanese(kind):
    english = WORDS[kind]()
    assert english
    assert english - set(JAPANESE_WORDS) == set()


def test_translations_have_the_same_slots():
    for english, japanese in (JAPANESE_WORDS | japanese_messages()).items():
        assert set(re.findall(r"\{\w+\}", english)) == set(re.findall(r"\{\w+\}", japanese))


def test_the_messages_in_japanese_are_those_that_a_check_can_give():
    said, table = templates(), japanese_messages()
    missing = [
        f'{json.dumps(t, ensure_ascii=False)} = ""  # {said[t]}'
        for t in said
        if t not in table and t not in JAPANESE_WORDS
    ]
    unused = [template for template in table if template not in said]
    lines = ["Add to render/messages.toml:", *missing, "Delete from it:", *unused]
    if missing or unused:
        pytest.fail("\n".join(lines), pytrace=False)
    assert all(table.values())


def shown(nodes):
    forms = {Math: "${0.latex}$", Code: "`{0.text}`"}
    return "".join(forms.get(type(node), "{0.text}").format(node) for node in nodes)


TWICE = "{x} has been given more than one meaning"
NESTED = say("the definition of {x} was not read: {why}", x="y", why=say(TWICE, x="z"))
NESTED_IN_JAPANESE = "$y$ の定義を読めませんでした：$z$ には複数の意味が与えられています"


@pytest.mark.parametrize(
    ("said", "language", "expected"),
    [
        (say(TWICE, x=r"\theta"), "en", r"$\theta$ has been given more than one meaning"),
        (say(TWICE, x=r"\odd"), "en", r"`\odd` has been given more than one meaning"),
        (say("{code} is not understood here", code="a b"), "ja", "`a b` をここでは解釈できません"),
        (say("`{code}` takes nothing after it", code="{x}"), "en", "`{x}` takes nothing after it"),
        (NESTED, "ja", NESTED_IN_JAPANESE),
        (pickle.loads(pickle.dumps(NESTED)), "ja", NESTED_IN_JAPANESE),
        (Decoder()(json.loads(json.dumps(encode(NESTED)))), "ja", NESTED_IN_JAPANESE),
        (
            say("it is a guess that {x}", x=say("{x} is a vector", x="v")),
            "en",
            "it is a guess that $v$ is a vector",
        ),
        (
            say("it could not be evaluated: it has {what}", what=Obstacle.INDEX_RANGE),
            "ja",
            "値を計算できませんでした。範囲外の添字があります",
        ),
        ("z has been given more than one meaning", "ja", "z has been given more than one meaning"),
        ("it is `new` {x}", "ja", "it is `new` {x}"),
    ],
)
def test_messages(said, language, expected):
    assert shown(message(said, language)) == expected


def test_a_report_from_the_cache_keeps_its_messages(tmp_path):
    path = tmp_path / "a.tex"
    path.write_text(r"\input{gone} \[ \sum_{k=1}^\infty (-1)^k = 3 \] \[ 1 + 1 = 3 \]")
    for _ in ("judged", "remembered"):
        [report] = chalkproof.check(path)
        said = [report.steps[0].reason, *(finding.message for finding in report.findings)]
        assert len(said) == 3
        assert not re.search("[a-z]{5}", "".join(shown(message(one, "ja")) for one in said))
