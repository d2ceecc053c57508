"""Boxes, references, footnotes, images and blanks."""

import re
import subprocess
import unicodedata
from collections import Counter
from dataclasses import replace

import pytest
from PIL import Image
from printed import ENGINES, needs_poppler

import chalkproof
from chalkproof.errors import ChalkproofError
from chalkproof.render import vocabulary
from chalkproof.render.chains import blanked
from chalkproof.render.compose import compose
from chalkproof.render.formula import mathml, vet
from chalkproof.render.messages import statement
from chalkproof.render.page import Chain, Note, Paragraph, Text, notes, plain, walk
from chalkproof.render.printing import print_page

CHAIN = "(a + b)^2 - b^2 = a^2 + 2ab + b^2 - b^2 = a^2 + 2ab = a(a + 2b)"
SVG = """<svg xmlns="http://www.w3.org/2000/svg" width="900" height="90">
<text y="40">inked</text></svg>"""
# Symbols that a PDF names after another of the same shape, or draws from parts.
SAME_GLYPH = str.maketrans("⋅∣‖ıȷ", "·|∥ij", "⏟")


@pytest.fixture
def page_of(tmp_path):
    (tmp_path / "a b.svg").write_text(SVG)
    (tmp_path / "broken.png").write_text("not a picture")
    for name in ("dot.png", "dot.jpeg"):
        Image.new("RGB", (37, 11), "teal").save(tmp_path / name)

    def page_of(text):
        loaded = chalkproof.loads(text, tmp_path / "my notes.md")
        return compose(loaded.document, loaded.check())

    return page_of


def printed(page, formats, engine="typst"):
    return print_page(page, chalkproof.loads("").document.sources[0], formats, engine, None)


def pdf_pages(page, engine):
    pdf = printed(page, ["pdf"], engine)["pdf"]
    run = subprocess.run(["pdftotext", "-raw", "-", "-"], input=pdf, capture_output=True)
    return unicodedata.normalize("NFKC", run.stdout.decode()).split("\f")[:-1]


def chains(page):
    return [block for block in page.blocks if isinstance(block, Chain)]


@pytest.mark.parametrize(
    ("text", "boxed"),
    [
        (f"$$ {CHAIN}. $$", [r"{}= \boxed{a(a + 2b)} \, ."]),
        (rf"$$ {CHAIN} \, . $$", [r"{}= \boxed{a(a + 2b)} \, ."]),
        ("$$ a + a = 2a = a 2 $$", []),
        ("$$ 2a - a - a = a - a = 0 a = 0. $$", []),
        (r"$$ \eta - 2\eta = (1 - 2) \eta = -1 \eta = -\eta $$", []),
        ("$$ 3 + 4 + 5 = 7 + 5 = 5 + 7 = 12 $$", [r"{}= \boxed{12}"]),
        (r"$$ a + a = \boxed{2a} = a 2 = 3a - a $$", [r"{}= \boxed{2a}"]),
        (rf"$$ {CHAIN} \le 2a^2 + b^2 $$", []),
        (f"$$ {CHAIN}{' + a - a' * 20} $$", []),
        (f"<!-- chalk: wrong -->\n\n$$ {CHAIN} + 1 $$", []),
        ("$$ f := x^2 $$\n\n<!-- chalk: derive \\frac{df}{dx} -->", [r"{}= \boxed{2 x}"]),
    ],
)
def test_results_are_boxed(page_of, text, boxed):
    pieces = [p.latex for chain in chains(page_of(text)) for row in chain.rows for p in row.right]
    assert [piece for piece in pieces if "boxed" in piece] == boxed


def test_references_run_forwards_and_to_single_rows(page_of):
    page = page_of(
        r"See \eqref{a_1}, $\eqref{c}$, \ref{d} and `\ref{code}`."
        "\n\n$$ x \\label{a_1} $$\n\n"
        r"$$ \begin{align} a + a &= 2a \label{b} \\ 2a - a &= a \label{c} \end{align} $$"
        "\n\n"
        r"$$ y \text{ by \eqref{b}} \eqref{c} \tag{$\dagger$} \label{d} $$"
    )
    assert plain(page.blocks[0].content) == r"See (1), (2b), † and \ref{code}."
    assert [chain.numbers for chain in chains(page)] == [["1"], ["2a", "2b"], ["†"]]
    assert page.blocks[-1].rows[0].right[0].latex == r"y \text{ by (2a)} \text{(2b)}"
    html = printed(page, ["html"])["html"].decode()
    assert 'href="#eq-2b"' in html and 'id="eq-2b"' in html


@needs_poppler
@pytest.mark.parametrize("engine", ENGINES)
def test_a_reference_is_a_link_to_its_page_in_the_pdf(page_of, engine):
    page = page_of(
        "See \\eqref{a} and \\eqref{b}.\n\n$$ x \\label{a} $$\n\n"
        + "Words.\n\n" * 45
        + r"$$ y \tag{$\dagger$ 5\%} \label{b} $$"
    )

    def links(page):
        pdf = printed(page, ["pdf"], engine)["pdf"]
        command = ["pdftohtml", "-xml", "-stdout", "-i", "-", "a"]
        xml = subprocess.run(command, input=pdf, capture_output=True).stdout.decode()
        return list(dict.fromkeys(re.findall(r'<a href="[^"#]*#(\d+)"', xml)))

    assert links(page) == ["1", "2"]
    assert "2" not in links(replace(page, blocks=page.blocks[:1]))


def test_footnotes_are_numbered_as_they_are_cited(page_of):
    page = page_of("One[^z] two[^a] three[^z]\n\n[^a]: Second $x$\n[^z]: First\n")
    assert [(n.number, plain(n.content)) for n in notes(page)] == [(1, "First"), (2, "Second x")]
    assert [node.number for node in walk(page) if isinstance(node, Note)] == [1, 2, 1]
    outputs = printed(page, ["md", "html"])
    assert outputs["md"].decode().endswith("[^1]: First\n\n[^2]: Second $`x`$\n")
    assert re.search(r'href="#note-2".*id="note-2".*Second', outputs["html"].decode(), re.DOTALL)


@needs_poppler
@pytest.mark.parametrize("engine", ENGINES)
def test_footnotes_and_images_reach_the_pdf(page_of, engine):
    page = page_of(
        "# Title[^t]\n\n## Part[^h]\n\n- Entry[^e]\n\n| Head[^c] |\n|---|\n| ![](dot.png) |\n\n"
        "![Caption](a%20b.svg)\n\n![](dot.jpeg)\n\n"
        "[^t]: north\n[^h]: south\n[^e]: east\n[^c]: west\n"
    )
    text = "".join(pdf_pages(page, engine))
    words = ["north", "south", "east", "west", "Caption", "inked"]
    assert [text.count(word) for word in words] == [1] * len(words)


@needs_poppler
@pytest.mark.parametrize("engine", ENGINES)
def test_an_entry_that_opens_with_a_display_keeps_its_label(page_of, engine):
    page = page_of("(a) $$ x $$\n(b) $$ y $$\n\nEnd.")
    assert re.search(r"\(a\)\s*x\s*\(b\)\s*y\s*End", pdf_pages(page, engine)[0])


def test_images_go_inside_html_and_beside_the_other_text(page_of, tmp_path):
    page = page_of("![a](<a b.svg>)\n\n[![b](dot.png)](x) ![c](https://example.org/c.png)\n")
    outputs = printed(page, ["tex", "md", "html"])
    assert set(outputs) == {"tex", "md", "html", "image-1.pdf", "image-1.svg", "image-2.png"}
    assert outputs["image-2.png"] == (tmp_path / "dot.png").read_bytes()
    assert b"{my notes.image-1.pdf}" in outputs["tex"]
    assert b"![a](my%20notes.image-1.svg)" in outputs["md"]
    assert re.findall(rb'src="([^;]*)', outputs["html"]) == [
        b"data:image/svg+xml",
        b"data:image/png",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("![a](gone.png)", ":10: the image gone.png is missing"),
        ("Text\n![a](broken.png)", ":11: the image broken.png cannot be read"),
        ("| a |\n|---|\n| ![a](a.txt) |", ":12: an image must be"),
        (r"See \eqref{none}.", r":10: no displayed formula has \\label\{none\}"),
        (r"$$ y \label{x} $$", r":10: \\label\{x\} is used twice"),
        ("[^a]: Lost", r":10: the footnote \[\^a\] is unused"),
        ("A[^a]\n\n[^a]: One\n[^a]: Two", r":12: the footnote \[\^a\] is unused or doubled"),
        ("A[^a]\n\n[^a]: - entry", ":12: a footnote may hold only"),
        ("A[^a]\n\n[^a]: Itself[^a]\n\n[^b]: Lost", ":14: the footnote"),
    ],
)
def test_errors_have_their_line(page_of, text, message):
    opening = "---\ntitle: T\n---\n$$\nx\n\\label{x}\n$$\n\n\n"
    with pytest.raises(ChalkproofError, match=message):
        page_of(f"{opening}{text}\n")


@pytest.mark.parametrize(
    ("latex", "language", "expected"),
    [
        ("A is symmetric", "en", r"A \text{ is symmetric}"),
        ("A, B positive definite", "en", r"A, B \text{ positive definite}"),
        ("A is symmetric", "ja", r"A \text{ は対称}"),
        (r"x > \varepsilon", "en", r"x > \varepsilon"),
    ],
)
def test_the_words_of_an_assumption_are_text(latex, language, expected):
    assert [formula.latex for formula in statement(latex, language)] == [expected]


@needs_poppler
@pytest.mark.parametrize("engine", ENGINES)
def test_a_blank_keeps_its_hint_and_hides_its_line(page_of, engine):
    page = page_of("$$ 300 a + 77 a = 377 a $$")
    [chain] = page.blocks
    blank = replace(chain, rows=tuple(map(blanked, chain.rows)))
    [question], [key] = (pdf_pages(replace(page, blocks=(c,)), engine) for c in (blank, chain))
    assert ("377" in question, "collect terms" in question, "377" in key) == (False, True, True)


@needs_poppler
@pytest.mark.parametrize("engine", ENGINES)
def test_the_last_page_never_holds_one_line(page_of, engine):
    page = page_of("So $a + a = 2a$.")
    lengths = set()
    for paragraphs in range(24, 31, 2):
        pages = pdf_pages(replace(page, blocks=(Paragraph((Text("Words"),)),) * paragraphs), engine)
        assert "Chalkproof proved" in pages[-1]
        lengths.add(len(pages))
    assert lengths == {1, 2}


@needs_poppler
@pytest.mark.parametrize("engine", ENGINES)
def test_no_symbol_is_lost_on_its_way_to_the_pdf(page_of, engine):
    formulas = [
        " + ".join(f"q_{{{n}}}^{{z}}" for n in range(100, 160)),
        r"\frac{" + " + ".join("kx" * 30) + "}{7}",
        r"\mathbb{1}[z > 0] \odot \|v\|_1 - \boxed{\sqrt[3]{j}} \le \binom{n}{k} \cdot \log w",
        r"\begin{cases} \alpha & \text{if } \beta < 2 \\ 6 \end{cases}",
        r"\begin{pmatrix} 4 & 5 \end{pmatrix}",
        r"\underbrace{\partial y \times \nabla u}_{8} \overset{9}{\to} \lim_{m \to \infty} \pi",
    ]
    if engine == "typst":  # TeX builds some signs from parts, which have other names in its PDF
        formulas += [f"{{{command}}}" for command in vocabulary.SYMBOLS]
    page = page_of("# -\n\n" + "\n\n".join(f"$$ {latex} $$" for latex in formulas))
    markup = "".join(mathml(vet(latex, "")) for latex in formulas)
    written = (
        re.sub(r"<mphantom>.*?</mphantom>|<[^>]*>|&ApplyFunction;", "", markup)
        .replace("&lt;", "<")
        .replace("&gt;", ">")
    )
    expected = Counter(
        char
        for char in unicodedata.normalize("NFKC", written).translate(SAME_GLYPH)
        if not char.isspace() and unicodedata.category(char) not in ("Cf", "Mn", "Ps", "Pe")
    )
    unmarked = [
        replace(c, number="", rows=tuple(replace(r, marks=()) for r in c.rows))
        for c in chains(page)
    ]
    found = "".join(pdf_pages(replace(page, blocks=tuple(unmarked), closing=()), engine))
    assert expected - Counter(found.translate(SAME_GLYPH)) == Counter()
