import json
import stat
from dataclasses import replace

import pytest
from support import document

from chalkproof import api, fixes, loads
from chalkproof.cli import main
from chalkproof.notes import Notes
from chalkproof.read import read_text
from chalkproof.results import Fix
from chalkproof.splice import splice

CHAIN = r"""\begin{aligned}
(a + b)^2 &= (a + b)(a + b) \\
&= a^2 + 3ab + b^2 \\
&= a^2 + b^2 + 2ab
\end{aligned}"""
SLIP = document("!Squares 🎲", CHAIN)
CODE = {"cell_type": "code", "source": ["3 * ab"], "outputs": [{"source": "]}"}]}


def notebook(source, **options):
    cells = [CODE, {"metadata": {"source": ""}, "cell_type": "markdown", "source": source}]
    return json.dumps({"cells": cells, "nbformat": 4}, **options)


def mended(text):
    return text.replace("3ab", "2ab")


@pytest.fixture
def path(tmp_path):
    (tmp_path / "notes.md").write_bytes(SLIP.encode())
    return tmp_path / "notes.md"


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".md", SLIP.rstrip()),
        (".md", "\ufeff" + SLIP.replace("\n", "\r\n")),
        (".md", SLIP.replace("\n", "\r", 1).replace("\n", "\r\n", 3)),
        (".md", "\ufeff🎲\u2028 $$" + CHAIN.replace("\n", " ") + "$$"),
        (".md", SLIP + "\n" + SLIP),
        (".md", "$$" + CHAIN.replace("\n", " ") + "$$ and $$" + CHAIN.replace("\n", " ") + "$$"),
        (".tex", "% 3 ab\r\n\\[\n" + CHAIN + "\n\\]"),
        (".ipynb", notebook(SLIP.splitlines(keepends=True), indent=1).replace("\n", "\r\n")),
        (".ipynb", "\ufeff" + notebook(SLIP.replace("\n", "\r\n"), ensure_ascii=False)),
        (".ipynb", notebook(SLIP.replace("\n", " ")).replace("&", "\\u0026")),
    ],
    ids=range(10),
)
def test_no_other_byte_changes(tmp_path, suffix, text):
    path = tmp_path / f"notes{suffix}"
    path.write_bytes(text.encode())
    [fixed] = api.fix([path])
    assert path.read_bytes() == mended(text).encode()
    assert len(fixed.applied) == text.count("3ab")
    assert fixed.report.passes(strict=True)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("source", "fix", "expected"),
    [
        (r'"a\u002Bb\/c"', Fix(1, 2, 3, r"\cdot "), r'"a\\cdot b\/c"'),
        (r'"\uD83C\uDFB2xy"', Fix(1, 2, 3, "é"), r'"\uD83C\uDFB2\u00e9y"'),
        (r'["ab", "cd"]', Fix(1, 2, 4, "x"), r'["ax", "d"]'),
        (r'["a\r", "\nb", ""]', Fix(2, 2, 2, "^2"), r'["a\r", "\nb^2", ""]'),
        (r'"\\u0041"', Fix(1, 2, 3, ""), r'"\\0041"'),
    ],
)
def test_a_notebook_keeps_its_escaping(source, fix, expected):
    frame = '{"cells": [ {"source": "old", "source" : SOURCE} ]}'
    assert splice(frame.replace("SOURCE", source), fix, 1) == frame.replace("SOURCE", expected)


def test_a_link_and_the_mode_are_kept(path):
    path.chmod(0o640)
    link = path.with_name("link.md")
    link.symlink_to(path.name)
    assert [len(fixed.applied) for fixed in api.fix([link, path])] == [1, 0]
    assert link.is_symlink()
    assert path.read_text() == mended(SLIP)
    assert stat.S_IMODE(path.stat().st_mode) == 0o640


def test_a_deliberate_slip_stays(path):
    planted = document("wrong", CHAIN) + "\n"
    path.write_text(planted + SLIP)
    api.fix([path])
    assert path.read_text() == planted + mended(SLIP)


def test_a_generated_step_is_not_edited(path):
    written = read_text(SLIP, path)
    items = tuple(replace(item, rules=("expand",) * 3) for item in written.items)
    fixed = fixes.fix_file(Notes(replace(written, items=items)), lambda t: read_text(t, path))
    assert fixed.report.errors[0].fix
    assert path.read_text() == SLIP


@pytest.mark.parametrize("text", ["4", r"\nosuchcommand "])
def test_a_fix_that_does_not_mend_is_dropped_and_the_rest_kept(path, monkeypatch, text):
    def spoil_the_first(stored, fix, cell):
        return splice(stored, replace(fix, text=text) if fix.line == 6 else fix, cell)

    monkeypatch.setattr(fixes, "splice", spoil_the_first)
    path.write_text(SLIP + "\n" + SLIP)
    [fixed] = api.fix([path])
    assert path.read_text() == SLIP + "\n" + mended(SLIP)
    assert (len(fixed.applied), len(fixed.report.errors)) == (1, 1)


@pytest.mark.parametrize("stage", ["_text_behind", "_fixable"])
def test_a_file_that_changes_meanwhile_is_left_alone(path, monkeypatch, stage):
    original = getattr(fixes, stage)

    def then_edit(*arguments):
        path.write_text("Newer.\n\n" + SLIP)
        return original(*arguments)

    monkeypatch.setattr(fixes, stage, then_edit)
    [fixed] = api.fix([path])
    assert "has changed" in fixed.refusal
    assert not fixed.applied
    assert path.read_text() == "Newer.\n\n" + SLIP


def test_a_read_only_file_is_left_alone(path, capsys):
    path.chmod(0o444)
    assert main(["check", "--fix", str(path)]) == 2
    assert "read-only" in capsys.readouterr().err
    assert path.read_text() == SLIP


@pytest.mark.parametrize(("format", "stream"), [("text", 0), ("json", 1)])
def test_the_command_says_what_it_changed(path, capsys, format, stream):
    assert main(["check", "--fix", "--format", format, str(path)]) == 0
    printed = capsys.readouterr()
    assert printed[stream].startswith(f"fixed {path}:6:10: &= a^2 + 2ab + b^2")
    if format == "json":
        assert json.loads(printed.out)["files"][0]["findings"] == []


@pytest.mark.parametrize(
    ("slip", "suggestion"),
    [
        ("2 + 3 = 6", "2 + 3 = 5"),
        (r"\frac14 + \frac15 = \frac19", r"\frac14 + \frac15 = \frac{9}{20}"),
        (r"\frac{d}{du} \cos 5u = \sin u", r"\frac{d}{du} \cos 5u = - 5 \sin(5 u)"),
        # The slip is carried on, so the next line does not confirm the fix.
        ("(u + 3)^2 = u^2 + 5u + 9 = u(u + 5) + 9", "(u + 3)^2 = u^2 + 6u + 9 = u(u + 5) + 9"),
        # More than two tokens change.
        (
            r"(u + v)^2 = u^2 + v^2 = u^2 + v^2 + 2uv",
            r"(u + v)^2 = u^2 + v^2 + 2uv = u^2 + v^2 + 2uv",
        ),
    ],
)
def test_a_suggestion_is_shown_as_the_mended_line_and_not_applied(path, capsys, slip, suggestion):
    path.write_text(document(slip) + "\n" + SLIP)
    assert main(["check", "--fix", str(path)]) == 1
    assert f"suggestion: {suggestion}\n" in capsys.readouterr().out
    assert path.read_text() == document(slip) + "\n" + mended(SLIP)


def test_a_fix_of_a_deliberate_slip_is_not_marked_as_one_to_write():
    [slip] = api.loads(document("wrong", CHAIN)).check().expected
    assert slip.fix and not slip.fix.unambiguous


@pytest.mark.parametrize(
    ("slip", "expected"),
    [
        (r"7 \cdot 8 = \boxed{45}", r"7 \cdot 8 = \boxed{56}"),
        (r"\frac12 + \frac13 = \boxed{\frac{2}{5}}", r"\frac12 + \frac13 = \boxed{\frac{5}{6}}"),
        (r"7 \cdot 8 = \textcolor{red}{45}", r"7 \cdot 8 = \textcolor{red}{56}"),
        (r"7 \cdot 8 = {\color{red} 40 + 5}", r"7 \cdot 8 = {\color{red} 56}"),
        (r"7 \cdot 8 = \boxed{40} + \boxed{5}", None),
        (r"\newcommand{\twice}[1]{#1 + #1} 7 = \twice{3}", None),
    ],
)
def test_a_fix_keeps_boxes_and_colours_and_is_not_made_in_a_repeated_argument(slip, expected):
    [error] = loads(f"$${slip}$$").check().errors
    assert (error.fix and error.fix.mended) == expected
