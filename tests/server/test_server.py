"""`chalkproof server`, over its standard input and output."""

import os
import signal
from pathlib import Path

import pytest
from lsp_client import ERROR, HINT, INFORMATION, WARNING, Editor, covered, edited, offset_of

import chalkproof

SLIP = r"(a + b)^2 &= (a + b)(a + b) \\ &= a^2 + 3ab + b^2 \\ &= a^2 + b^2 + 2ab"
PAGE = f"# Squares\n\n$$\n\\begin{{aligned}} {SLIP} \\end{{aligned}}\n$$\n"
CONDITIONAL = r"\sqrt{x^2 y^2} + 1 = x y + 1"


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CHALKPROOF_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        opened = Editor(
            tmp_path_factory.mktemp("root"), {"notebookDocument": {"synchronization": {}}}
        )
    yield opened
    assert opened.close() == 0


@pytest.fixture
def page(editor, tmp_path):
    def open_(text, name="notes.md"):
        return editor.open((tmp_path / name).as_uri(), text)

    return open_


def none(found):
    return not found


def applied(editor, uri, words, title):
    [action] = (x for x in editor.ask("codeAction", uri, words) if x["title"].startswith(title))
    [edit] = action["edit"]["changes"][uri]
    return edited(editor.texts[uri], edit)


def test_a_slip_is_underlined_until_it_is_mended(editor, page):
    uri = page(PAGE)
    [found] = editor.diagnostics(uri, any)
    assert (found["severity"], found["code"]) == (ERROR, "wrong-step")
    assert covered(PAGE, found["range"]) == "3"
    editor.replace(uri, "3ab", "2ab")
    editor.diagnostics(uri, none)


@pytest.mark.parametrize("before", ["二乗 🎉𝒳 です。", "a\fb\u2028c ", "\ufeff"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_ranges_and_edits_count_in_utf_16(editor, page, before, line_end):
    text = (
        f"{before}So $2 + 2 = 4$.{line_end}{line_end}{before[:-1]}So $7 \\cdot 8 = 56$.{line_end}"
    )
    uri = page(text)
    editor.replace(uri, "56", "54")
    editor.replace(uri, "= 4", "= 5")
    found = editor.diagnostics(uri, lambda found: len(found) == 2)
    assert [covered(editor.texts[uri], x["range"]) for x in found] == ["5", "54"]
    assert applied(editor, uri, "54", "Write") == text.replace("= 4", "= 5")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("notes.tex", r"\newcommand{\two}{2} \[ \two + \two = 5 \]"),
        ("notes.qmd", "---\ntitle: Sums\n---\n\n$$\n2 + 2 = 5\n$$ {#eq-sum}\n"),
    ],
)
def test_other_formats(editor, page, name, text):
    [found] = editor.diagnostics(page(text, name), any)
    assert covered(text, found["range"]) == "5"


def test_text_with_no_file_is_read_by_its_language(editor):
    uri = editor.open("untitled:Untitled-1", r"\[ 2 + 2 = 5 \]", "latex")
    assert editor.diagnostics(uri, any)[0]["severity"] == ERROR


def test_a_suspect_step_is_a_hint(editor, page):
    [found] = editor.diagnostics(page("$$u (v + 1) = \\frac{2 u (v + 1}{2}$$\n"), any)
    assert (found["severity"], found["code"]) == (HINT, "suspect-step")


def test_a_whole_change(editor, page):
    uri = page(PAGE)
    editor.diagnostics(uri, any)
    editor.versions[uri] = 2
    name = {"uri": uri, "version": 2}
    editor.notify(
        "textDocument/didChange", {"textDocument": name, "contentChanges": [{"text": ""}]}
    )
    editor.diagnostics(uri, none)


def test_closing_clears_its_diagnostics(editor, page):
    uri = page(PAGE)
    editor.diagnostics(uri, any)
    editor.notify("textDocument/didClose", {"textDocument": {"uri": uri}})
    editor.diagnostics(uri, none)


def test_every_prefix_of_a_formula_is_survived(editor, page):
    uri, typed = page("Hence "), r"$\frac{\left(1 + 1\right)}{\sqrt{4}} = 2$"
    for character in typed:
        editor.type(uri, *[len(editor.texts[uri])] * 2, character)
        editor.diagnostics(uri)
    [found] = editor.diagnostics(uri, lambda found: any(x["code"] == "wrong-step" for x in found))
    assert covered(editor.texts[uri], found["range"]) == "2"
    codes = {x["code"] for name, _, found in editor.history for x in found if name == uri}
    assert codes.isdisjoint({"internal-error", "unreadable-file"})


def test_an_error_further_on_stays_in_place_while_the_text_is_edited(editor, page):
    uri = page("$$1 + 1 = 2$$\n\n" + PAGE)
    editor.diagnostics(uri, any)
    editor.replace(uri, "$$1", "More words.\n\n$$0 + 1")
    [found] = editor.diagnostics(uri)
    assert covered(editor.texts[uri], found["range"]) == "3"


@pytest.mark.skipif(not Path("/proc/self/task").is_dir(), reason="finds the workers in /proc")
def test_dead_workers_are_replaced(editor, page):
    uri = page(PAGE)
    editor.diagnostics(uri, any)
    tasks = Path(f"/proc/{editor.process.pid}/task").glob("*/children")
    workers = [int(pid) for task in tasks for pid in task.read_text().split()]
    assert workers
    for pid in workers:
        os.kill(pid, signal.SIGKILL)
    editor.replace(uri, "3ab", "17ab")
    editor.diagnostics(
        uri, lambda found: any("17" in covered(editor.texts[uri], x["range"]) for x in found)
    )


def test_the_suggested_fix(editor, page):
    assert applied(editor, page(PAGE), "3ab", "Write") == PAGE.replace("3ab", "2ab")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "Words.\n\n$$\nF\n$$\n"),
        ("a.md", "> Words\n> $$\n> F\n> $$\n"),
        ("a.md", "1. $F$ and *more*.\n"),
        ("a.md", "First $1 < 2$, and then $F$.\n"),
        ("a.md", "One line of prose,\n$F$ on the next.\n"),
        ("a.mdx", "Words.\n\n$$\nF\n$$\n"),
        ("a.tex", "Words\n  \\begin{equation}\n  F\n  \\end{equation}\n"),
        ("a.tex", "First $1 < 2$, and then $F$.\r\n"),
    ],
)
def test_directives_are_put_where_they_work(editor, page, name, text):
    uri = page(
        text := text.replace("F\n", CONDITIONAL + "\n").replace("$F", "$" + CONDITIONAL), name
    )
    [found] = editor.diagnostics(uri, any)
    assert found["severity"] == WARNING
    steps = len(chalkproof.loads(text, name).check().steps)
    assumed = chalkproof.loads(applied(editor, uri, "y + 1", "Add the directive"), name).check()
    assert assumed.steps[-1].verdict == "proved" and not assumed.findings
    skipped = chalkproof.loads(applied(editor, uri, "y + 1", "Skip"), name).check()
    assert len(skipped.steps) == steps - 1 and not skipped.findings


def test_a_proved_step_has_no_quick_fix(editor, page):
    assert editor.ask("codeAction", page("$$1 + 1 = 2$$"), "2") == []


def test_hover_tells_how_a_step_was_decided(editor, page):
    uri = page("Let $s := 2x$.\n\n$$s^2 = 4x^2 = 5x \\cdot x$$\n")
    proved, refuted = (editor.ask("hover", uri, x)["contents"]["value"] for x in ("4x", "5x"))
    assert proved.startswith("**proved**") and "`s = 2x (line 1)`" in proved
    assert refuted.startswith("**refuted**") and "Counterexample: `at x = " in refuted
    assert editor.ask("hover", uri, "Let") is None


def test_inlay_hints_mark_the_proved_steps(editor, page):
    uri = page(PAGE)
    ends = [PAGE[: offset_of(PAGE, hint["position"])][-9:] for hint in editor.hints(uri)]
    assert ends == ["b)(a + b)", "b^2 + 2ab"]


def test_go_to_definition(editor, page):
    text = "$$f(x) := x^2$$\n\n$$y_n := 3 n$$\n\n$$f(x) := x^3$$\n\n"
    text += "Then $f(y_2) = 216$, and $f$ is odd.\n"
    uri = page(text)
    for words, skip, expected in [
        ("f(y", 0, "f(x) := x^3"),
        ("y_2", 0, "y_n := 3 n"),
        ("f$ is", 0, "f(x) := x^3"),
    ]:
        assert covered(text, editor.ask("definition", uri, words, skip)["range"]) == expected
    assert editor.ask("definition", uri, "216") is None


def test_it_follows_the_settings_and_the_files_that_they_name(editor, page, tmp_path):
    uri = page(f"$${CONDITIONAL}$$\n\n$$\\clubsuit x + 1 = 2 + y$$\n")
    editor.diagnostics(uri, any)
    (tmp_path / "signs.txt").write_text("assume x > 0, y > 0\n")
    (tmp_path / "chalkproof.toml").write_text('context = "signs.txt"')
    editor.diagnostics(uri, none)
    (tmp_path / "signs.txt").write_text("assume x > 0\n")
    editor.diagnostics(uri, any)
    (tmp_path / "chalkproof.toml").write_text("contxet = 1")
    editor.diagnostics(uri, lambda found: any("contxet" in x["message"] for x in found))
    (tmp_path / "chalkproof.toml").write_text("strict = true")
    editor.diagnostics(uri, lambda found: INFORMATION in [x["severity"] for x in found])
    (tmp_path / "chalkproof.toml").write_text('exclude = "notes.md"')
    editor.diagnostics(uri, none)


def test_a_chapter_follows_its_main_file_on_disk_and_in_the_editor(editor, page, tmp_path):
    main = r"\documentclass{book}\newcommand{\k}{3}\begin{document}\input{one}\end{document}"
    (tmp_path / "main.tex").write_text(main)
    (tmp_path / "one.tex").write_text("")
    uri = page(r"\[ \k + 1 = 5 \]", "one.tex")
    editor.diagnostics(uri, any)
    (tmp_path / "main.tex").write_text(main.replace("3", "4"))
    editor.diagnostics(uri, none)
    unsaved = page(main.replace("3", "7"), "main.tex")
    editor.diagnostics(uri, any)
    assert editor.diagnostics(unsaved) == []  # the slip is the chapter's


def test_the_cells_of_a_notebook_are_one_document(editor, tmp_path):
    name = {"uri": (tmp_path / "lab.ipynb").as_uri(), "version": 1}
    cells = [(1, "$$s := 2x$$"), (2, "s = '$1 + 1 = 3$'"), (1, "🎉\n\n$$s + s = 5x$$")]
    items = [editor.item(f"cell:/lab.ipynb#{n}", text) for n, (_, text) in enumerate(cells)]
    listed = [{"kind": x[0], "document": item["uri"]} for x, item in zip(cells, items, strict=True)]
    notebook = {**name, "notebookType": "jupyter-notebook", "cells": listed}
    editor.notify(
        "notebookDocument/didOpen", {"notebookDocument": notebook, "cellTextDocuments": items}
    )
    first, code, last = (item["uri"] for item in items)
    [found] = editor.diagnostics(last, any)
    assert covered(cells[2][1], found["range"]) == "5" and editor.diagnostics(code) == []
    assert editor.ask("definition", last, "s +")["uri"] == first
    document, changes = editor.change(first, 7, 8, "2.5")
    change = {"cells": {"textContent": [{"document": document, "changes": changes}]}}
    editor.notify("notebookDocument/didChange", {"notebookDocument": name, "change": change})
    editor.diagnostics(last, none)
    for kind, expected in ((1, any), (2, none)):
        change = {"cells": {"data": [{"kind": kind, "document": code}]}}
        editor.notify("notebookDocument/didChange", {"notebookDocument": name, "change": change})
        editor.diagnostics(code, expected)


def test_notebooks_with_no_file_are_kept_apart(editor):
    def open_(name, text):
        item = editor.item(f"cell:{name}#0", text)
        cells = [{"kind": 1, "document": item["uri"]}]
        notebook = {"uri": f"untitled:{name}", "version": 1, "notebookType": "jupyter-notebook"}
        opened = {"notebookDocument": notebook | {"cells": cells}, "cellTextDocuments": [item]}
        editor.notify("notebookDocument/didOpen", opened)
        return item["uri"]

    first = open_("Untitled-1.ipynb", "$$2 + 2 = 4$$")
    editor.diagnostics(first, none)
    editor.diagnostics(open_("Untitled-2.ipynb", "$$2 + 2 = 5$$"), any)
    document, changes = editor.change(first, 0, 0, "$$3 + 3 = 77$$\n\n")
    change = {"cells": {"textContent": [{"document": document, "changes": changes}]}}
    name = {"uri": "untitled:Untitled-1.ipynb", "version": 2}
    editor.notify("notebookDocument/didChange", {"notebookDocument": name, "change": change})
    [found] = editor.diagnostics(first, any)
    assert covered(editor.texts[first], found["range"]) == "77"
