"""The manual's examples run as shown, its links lead somewhere, and its lists are whole."""

import ast
import re
import runpy
import shlex
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from chalkproof.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text(page):
    return (ROOT / page).read_text(encoding="utf-8")


def tokens(page):
    return MarkdownIt().enable("table").parse(text(page))


def blocks(page):
    return [token for token in tokens(page) if token.type == "fence"]


def links(page):
    inlines = [child for token in tokens(page) for child in token.children or ()]
    return [target for one in inlines if (target := one.attrGet("href") or one.attrGet("src"))]


def anchors(page):
    parts = tokens(page)
    headings = [parts[n + 1].content for n, part in enumerate(parts) if part.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_tutorial_runs_as_shown(tmp_path, monkeypatch, capsys):
    """A block with a name after its language is a file, and a `console` block is a session."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    commands = set()
    for block in blocks("docs/tutorial.md"):
        language, *names = block.info.split()
        for name in names:
            Path(name).write_text(block.content, encoding="utf-8")
        if language != "console":
            continue
        for exchange in re.split(r"^\$ ", block.content, flags=re.MULTILINE)[1:]:
            line, _, shown = exchange.partition("\n")
            program, *arguments = shlex.split(line)
            if program == "python":
                runpy.run_path(*arguments)
            else:
                assert program == "chalkproof"
                assert main(arguments) != 2, line
                commands.add(arguments[0])
            assert "".join(capsys.readouterr()) == shown, line
    assert commands >= {"check", "derive", "build", "export"}


def test_the_example_of_the_python_api_runs(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    names = {}
    for block in blocks("docs/api.md"):
        if block.info == "python":
            exec(block.content, names)
    assert capsys.readouterr().out.startswith("True ")
    # The scores are -1.4 and 0.6, and the labels 0 and 1.
    assert names["loss"] == pytest.approx(0.220417 + 0.437488, abs=1e-6)
    assert names["gradient"]["b"] == pytest.approx(0.197816 - 0.354344, abs=1e-6)


def finding_codes():
    """The words that the source passes to a kind of finding, or keeps under the name `code`."""
    kinds = {"Finding", "Problem", "Fault", "Remark", "LimitError"}
    values = []
    for path in (ROOT / "src").rglob("*.py"):
        for node in ast.walk(ast.parse(text(path))):
            match node:
                case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) if name in kinds:
                    values += node.args
                case (
                    ast.keyword("code", value)
                    | ast.Assign([ast.Name("code" | "SUSPECT" | "FOUND_LAST"), *_], value)
                    | ast.AnnAssign(ast.Name("code"), value=value)
                ):
                    values.append(value)
    words = {word for value in values for word in literals(value)}
    return {word for word in words if re.fullmatch("[a-z-]+", word)} - {"error", "warning"}


def literals(node):
    match node:
        case ast.Constant(str(word)):
            return [word]
        case ast.Starred(ast.Tuple(parts)) | ast.Tuple(parts):
            return [word for part in parts for word in literals(part)]
        case ast.IfExp(_, one, other):
            return literals(one) + literals(other)
    return []


def test_the_diagnostics_page_has_exactly_the_codes_of_the_source():
    listed = re.findall(r"^\| `([a-z-]+)` \|", text("docs/diagnostics.md"), re.MULTILINE)
    assert sorted(listed) == sorted(finding_codes())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    def resolves(link):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        return target.exists() and (not anchor or anchor in anchors(target))

    assert [link for link in links(page) if ":" not in link and not resolves(link)] == []


@pytest.mark.parametrize("folder", ["docs", "derivations"])
def test_the_readme_links_every_page(folder):
    pages = {f"{folder}/{path.name}" for path in (ROOT / folder).glob("*.md")}
    assert pages - set(links("README.md")) == set()
