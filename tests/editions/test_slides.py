import html
import json
import re
from itertools import pairwise
from pathlib import Path

import pytest
from printed import (
    ENGINES,
    browse,
    needs_chromium,
    needs_poppler,
    pdf_text,
    word_boxes,
)
from support import document

import chalkproof
from chalkproof.errors import ChalkproofError
from chalkproof.publish import outputs
from chalkproof.render.compose import compose
from chalkproof.render.editions.slides import slides
from chalkproof.render.page import Items, Later, Paragraph, Table, chains_in, plain, walk

SAMPLER = (Path(__file__).parents[1] / "render" / "sampler.md").read_text(encoding="utf-8")
SQUARE = "(a + b)^2 = (a + b)(a + b) = a^2 + 2ab + b^2"
LESSON = document("!## Squares", "!Before.", SQUARE, "!After.", "!## Last", "!Words.")
MATRIX = r"M := \begin{pmatrix}" + r"1 & 2 \\ " * 30 + r"\end{pmatrix}"
TABLE = "| n |\n|---|\n" + "".join(f"| {n} |\n" for n in range(20))
LARGE = SAMPLER + document("!\n## Large", MATRIX, f"!{TABLE}", "!*a*<2> $\\textbf{a}<b$[^n]")
LARGE += "\n[^n]: Footnote.\n"


def deck_of(*parts):
    notes = chalkproof.loads(document(*parts))
    return slides(compose(notes.document, notes.check()), notes.document.sources[0])


def built(text, suffix, **options):
    files = outputs(chalkproof.loads(text), [suffix], edition="slides", **options)
    return files[f"slides.{suffix}"]


def found(kind, node):
    return [part for part in walk(node) if isinstance(part, kind)]


def long_chain(first_sign):
    return f"x {first_sign} " + " = ".join(f"x + {n} - {n}" for n in range(1, 20))


def test_headings_and_rules_make_slides():
    deck = deck_of("!# T", "!## A", "!### B", "!b", "!---", "!c", "!## Empty", "!## D", "!d")
    titles = [(plain(slide.above), plain(slide.title)) for slide in deck.slides]
    assert titles == [("A", "B"), ("A", "B"), ("", "D")]
    assert plain(deck.outline) == "A D" and deck.has_title_slide


def test_a_title_alone_is_no_slide():
    deck = deck_of("!# T", "!Words.")
    assert not deck.has_title_slide and [plain(slide.title) for slide in deck.slides] == ["T"]


@pytest.mark.parametrize(("sign", "left"), [("=", ["x"]), (r"\le", [])])
def test_a_long_chain_takes_up_from_its_last_line(sign, left):
    deck = deck_of(long_chain(sign))
    first, second = chains_in(deck.slides)
    assert [slide.part for slide in deck.slides] == ["1/2", "2/2"]
    assert len(first.rows) + len(second.rows) == 19 + 1
    assert second.rows[0].right == first.rows[-1].right
    assert [piece.latex for piece in second.rows[0].left] == left
    assert (first.numbers[0], second.numbers[0]) == ("1", "")


def test_a_formula_stays_with_the_words_that_bring_it_in():
    deck = deck_of(*["!Then", SQUARE] * 7)
    assert len(deck.slides) > 1
    assert all(isinstance(slide.blocks[0], Paragraph) for slide in deck.slides)


def test_long_tables_lists_and_paragraphs_go_on():
    tables = found(Table, deck_of(f"!{TABLE}").slides)
    assert len(tables) > 1 and {plain(table.rows[0][0]) for table in tables} == {"n"}
    assert [int(plain(row[0])) for table in tables for row in table.rows[1:]] == [*range(20)]
    first, second = found(Items, deck_of("!" + "1. entry\n" * 15).slides)
    assert second.start == len(first.entries) + 1 == 16 - len(second.entries)
    prose = ("One sentence of many. " * 100).strip()
    deck = deck_of(f"!{prose}")
    assert len(deck.slides) > 1
    assert "".join(plain(one.content) for one in found(Paragraph, deck.slides)) == prose


def test_the_next_entry_of_a_list_waits_for_a_chain():
    [slide] = deck_of(f"!1. First\n   $$ {SQUARE} $$\n2. Second").slides
    [chain], [later] = chains_in(slide), found(Later, slide)
    assert ([row.step for row in chain.rows], later.step, slide.steps) == ([0, 2], 3, 3)
    assert later.blocks[0].start == 2


@needs_poppler
@pytest.mark.parametrize("engine", ENGINES)
def test_lines_appear_and_nothing_moves(engine):
    _, *steps, _ = pages = word_boxes(built(LESSON, "pdf", engine=engine))
    assert len(pages) == 5
    for earlier, later in pairwise(steps):
        assert {*earlier} < {*later}
    assert ["After." in [box[4] for box in page] for page in steps] == [False, False, True]


@needs_poppler
@pytest.mark.parametrize("engine", ENGINES)
def test_everything_fits_and_stays_text(engine):
    pdf = built(LARGE, "pdf", engine=engine)
    width, height = map(
        float, re.search(r'width="(.*?)" height="(.*?)"', pdf_text(pdf, "-bbox")).groups()
    )
    assert width / height == pytest.approx(16 / 9, abs=0.001)
    boxes = [box for page in word_boxes(pdf) for box in page]
    assert max(box[2] for box in boxes) < width * 152 / 160 + 1
    assert max(box[3] for box in boxes) < height
    text = "".join(pdf_text(pdf, "-raw").split())
    assert (
        sum(box[4] == "2" for box in boxes) >= 30
        and re.search("a<2>.<", text)
        and "Footnote." in text
    )


@needs_poppler
@pytest.mark.parametrize("engine", ENGINES)
def test_japanese(engine):
    source = document("!## 平方の展開", "!これは恒等式です。", SQUARE)
    assert "これは恒等式です。" in pdf_text(built(source, "pdf", engine=engine))


def test_markdown_has_the_same_slides():
    parts = built(LESSON, "md").decode().split("\n---\n")
    assert [part.split()[1] for part in parts] == ["notes", "Squares", "Last"]


def test_the_tex_is_beamer():
    assert b"]{beamer}" in built(LESSON, "tex")


def test_latex_is_refused():
    with pytest.raises(
        ChalkproofError, match="a.tex: the slides edition is made only from Markdown"
    ):
        outputs(chalkproof.loads(r"\[ 1 + 1 = 2 \]", "a.tex"), ["tex"], edition="slides")


def probed(folder, text, script):
    """What the script returns, once the slides are ready."""
    probe = f"""<script>setTimeout(() => {{
      const press = key => dispatchEvent(new KeyboardEvent("keydown", {{key}}));
      document.title = JSON.stringify((() => {{ {script} }})());
    }}, 3000)</script>"""
    page = built(text, "html").decode() + probe
    dom = browse(folder, page, "--window-size=1280,720", "--virtual-time-budget=6000", "--dump-dom")
    return json.loads(html.unescape(re.search("<title>(.*?)</title>", dom)[1]))


@needs_chromium
def test_keys_and_clicks(tmp_path):
    script = """
      const click = clientX => document.body.dispatchEvent(
        new MouseEvent("click", {clientX, bubbles: true}));
      const seen = () => [...document.querySelectorAll("math, p")].filter(
        part => part.checkVisibility({visibilityProperty: true})).length;
      const moves = ["ArrowRight", " ", 900, 10, "End", "ArrowRight",
        "ArrowLeft", "Home", "ArrowLeft"];
      const states = moves.map(move => {
        (typeof move == "number" ? click : press)(move);
        return [location.hash, seen()];
      });
      return [states, performance.getEntriesByType("resource").length];"""
    states, requests = probed(tmp_path, LESSON, script)
    places, seen = zip(*states, strict=True)
    assert " ".join(places) == "#2.1 #2.2 #2.3 #2.2 #3.1 #3.1 #2.3 #1.1 #1.1"
    assert seen[0] < seen[1] < seen[2] == seen[6] and requests == 0


@needs_chromium
def test_everything_fits_in_a_browser(tmp_path):
    script = """
      const outside = [];
      for (let n = 0; n < 40; n++, press(" ")) {
        const body = document.querySelector(".current .body"), room = body.getBoundingClientRect();
        for (const part of body.querySelectorAll("mi, mn, td, p, pre")) {
          const box = part.getBoundingClientRect();
          if (box.right > room.right + 2 || box.bottom > room.bottom + 2)
            outside.push(location.hash);
        }
      }
      return [outside, document.querySelector(".current").innerText.includes("Footnote.")];"""
    assert probed(tmp_path, LARGE, script) == [[], True]
