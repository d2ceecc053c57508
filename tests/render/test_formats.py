import html
import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from printed import ENGINES, needs_latex, needs_poppler, pdf_text, word_boxes

import chalkproof
from chalkproof.errors import ChalkproofError
from chalkproof.render import FORMATS, render

SAMPLER = Path(__file__).with_name("sampler.md").read_text(encoding="utf-8")
SYNTAX = r"#1 50% a_b {{7*7}} <%if%> <<x>> <script> \write18{ls} #read(x) @b //c ~ ^ & [d]"
SQUARE = "$$ (a + b)^2 = a^2 + 2ab + b^2 $$\n"
ARTICLE = r"""\documentclass{article}
\begin{document}
Let \[ f := \log (1 + x^2) \]
% chalk: derive \frac{\partial f}{\partial x}
The end.
\end{document}
"""


def build(text, formats=FORMATS, name="notes.md", **options):
    notes = chalkproof.loads(text, name)
    return render(notes.document, notes.check(), formats, **options)


@pytest.mark.parametrize("engine", ENGINES)
def test_the_same_source_gives_the_same_bytes(engine):
    first = build(SAMPLER, engine=engine)
    assert list(first) == list(FORMATS)
    assert first == build(SAMPLER, engine=engine)


@needs_poppler
@pytest.mark.parametrize("engine", ENGINES)
def test_prose_stays_text_in_the_pdf(engine):
    source = f"---\ntitle: 'T {SYNTAX}'\nauthor: '{SYNTAX}'\n---\n{SYNTAX}\n\n```\n{SYNTAX}\n```\n"
    text = pdf_text(build(source, ["pdf"], engine=engine)["pdf"], "-raw")
    assert "".join(text.split()).count(SYNTAX.replace(" ", "")) == 4


def test_prose_stays_text_in_html_and_markdown():
    outputs = build(f"# T {SYNTAX}\n\n{SYNTAX}\n", ["html", "md"])
    escaped = html.escape(SYNTAX)
    assert outputs["html"].decode().count(escaped) == 3
    assert MarkdownIt().render(outputs["md"].decode()).count(escaped) == 2


def test_markdown_keeps_the_structure_of_its_source():
    source = "# T\n\n1. *a* **b**\n\n   - `c`\n\n> [d](e)\n\n| f |\n|--:|\n| g \\| h |\n\n---\n"
    to_html = MarkdownIt().enable("table").render
    assert to_html(build(source, ["md"])["md"].decode()).startswith(to_html(source))


@needs_poppler
@pytest.mark.parametrize("engine", ENGINES)
def test_long_lines_stay_on_the_page_and_clear_of_the_reasons(engine):
    total = " + ".join("ab" * 20)
    source = f"$$ 20(a + b) = {total} = \\frac{{{total}}}{{1}} {'= 20a + 20b ' * 60} $$\n"
    pages = word_boxes(build(source, ["pdf"], engine=engine)["pdf"])
    assert len(pages) > 1
    right_margin = 595.3 - 24 / 25.4 * 72
    assert max(box[2] for page in pages for box in page) < right_margin + 1
    ticks = [box for box in pages[0] if box[4] in ("✓", "X")]  # as each engine names the sign
    assert len(ticks) > 3
    for left, top, right, bottom, _ in ticks:
        middle = (top + bottom) / 2
        crossing = [b for b in pages[0] if b[0] < right and left < b[2] and b[1] < middle < b[3]]
        assert len(crossing) == 1


@needs_poppler
def test_japanese_needs_no_font_of_the_machine():
    text = pdf_text(build(f"# 平方の展開\n\nこれは恒等式です。\n\n{SQUARE}", ["pdf"])["pdf"])
    assert "平方の展開" in text
    assert "証明されたこと" in text


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("place", ["A {}.", "$\\text{{{}}}$"])
def test_a_missing_glyph_is_an_error_with_its_line(engine, place):
    with pytest.raises(ChalkproofError, match=r"notes.md:3: .*U\+0E01"):
        build(f"Text.\n\n{place.format('ก')}\n", ["pdf"], engine=engine)


def test_templates_are_overridden_file_by_file(tmp_path):
    (tmp_path / "style.css").write_text("p { color: teal; }")
    (tmp_path / "handout.md.j2").write_text("<< page.title|plain >>!")
    outputs = build(f"# a_b\n\n{SQUARE}", ["html", "md", "tex"], templates=tmp_path)
    assert b"color: teal" in outputs["html"]
    assert outputs["md"] == rb"a\_b!"
    assert outputs["tex"] == build(f"# a_b\n\n{SQUARE}", ["tex"])["tex"]


@pytest.mark.parametrize(
    ("template", "message"), [("\n<% if %>", "handout.md.j2:2: "), ("<< pages >>", "'pages'")]
)
def test_a_faulty_template_is_named(tmp_path, template, message):
    (tmp_path / "handout.md.j2").write_text(template)
    with pytest.raises(ChalkproofError, match=message):
        build(SQUARE, ["md"], templates=tmp_path)


def test_latex_is_written_back_with_its_steps():
    [(suffix, tex)] = build(ARTICLE, name="notes.tex").items()
    lines = iter(tex.decode().splitlines())
    assert suffix == "tex"
    assert all(line in lines for line in ARTICLE.splitlines())
    assert re.search(r"chalk: derive .*\\begin\{align\*\}.*\\tag.*The end", tex.decode(), re.DOTALL)


def test_latex_with_nothing_to_derive_is_unchanged():
    source = ARTICLE.replace("chalk:", "")
    assert build(source, ["tex"], "notes.tex") == {"tex": source.encode()}


@needs_latex
@needs_poppler
def test_filled_in_latex_compiles():
    assert "Differentiate" in pdf_text(build(ARTICLE, ["pdf"], "notes.tex", engine="latex")["pdf"])


@pytest.mark.parametrize(
    ("text", "name", "formats", "options", "message"),
    [
        (ARTICLE, "notes.tex", ["tex", "pdf"], {}, "--engine latex"),
        (ARTICLE, "notes.tex", ["html"], {}, "only as tex"),
        (SQUARE, "notes.txt", ["md"], {}, "only Markdown and LaTeX"),
        (SQUARE, "notes.md", ["docx"], {}, "not a format"),
        (SQUARE, "notes.md", ["pdf"], {"engine": "troff"}, "typst or latex"),
        (SQUARE, "notes.md", ["md"], {"templates": Path("no such")}, "no such folder"),
        (SQUARE.replace("2ab", "3ab"), "notes.md", ["md"], {}, "notes.md:1: "),
    ],
)
def test_refusals(text, name, formats, options, message):
    with pytest.raises(ChalkproofError, match=message):
        build(text, formats, name, **options)


def test_in_html_a_formula_keeps_the_comma_after_it():
    page = build("So $x$, then $y$ and $z$。", ["html"])["html"].decode()
    text = re.sub(r"<math.*?</math>", "M", re.search(r"<p>So .*</p>", page)[0])
    span = '<span class="unbroken">'
    assert text == f"<p>So {span}M,</span> then M and {span}M。</span></p>"
