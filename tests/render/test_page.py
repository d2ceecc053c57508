"""What goes on the page, before any format is chosen."""

from dataclasses import replace

import pytest

import chalkproof
from chalkproof.errors import ChalkproofError
from chalkproof.render.compose import compose
from chalkproof.render.page import Aside, Chain, Heading, Items, Listing, Paragraph, Table, plain

SQUARE = "$$ (a + b)^2 = a^2 + 2ab + b^2 $$\n"


def page_of(text, **changes):
    """`changes` are made to every step of the report."""
    notes = chalkproof.loads(text)
    report = notes.check()
    steps = [replace(step, **changes) for step in report.steps]
    return compose(notes.document, replace(report, steps=steps))


def only(kind, blocks):
    return [block for block in blocks if isinstance(block, kind)]


def rows(chain):
    def side(pieces):
        return "".join(piece.latex for piece in pieces).replace("{}", "").replace(" ", "")

    return [
        (side(row.left), side(row.right), *(mark.status for mark in row.marks))
        for row in chain.rows
    ]


def words(blocks):
    return " ".join(plain(block.content) for block in only(Paragraph, blocks))


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        ("a + a = 2a = a 2.", [("a+a", "=2a", "proved"), ("", "=a2.", "proved")]),
        (
            r"\begin{aligned} 2(a + b) &= 2a \\ &\quad + 2b \\ &= 2b + 2a \end{aligned}",
            [("2(a+b)", "=2a+2b", "proved"), ("", "=2b+2a", "proved")],
        ),
        (
            r"\begin{aligned} & (a + b) c \\ &= ac + bc \end{aligned}",
            [("(a+b)c", "=ac+bc", "proved")],
        ),
        (
            r"\begin{align} a + a &= 2a && \text{twice} \\ \text{so} \\ 2a - a &= a \end{align}",
            [
                ("a+a", "=2a", "proved"),
                ("", r"\text{so}"),
                ("2a-a", "=a", "proved"),
            ],
        ),
        (r"\begin{align} a + a &=& 2a \end{align}", [("a+a", "=2a", "proved")]),
        (r"\begin{cases} a \\ \end{cases}", [("", r"\begin{cases}a\end{cases}")]),
        (r"u := 1, \quad v := 2", [("u", r":=1,\quadv:=2", "given")]),
        (r"\sum_{n=1}^N x_n", [("", r"\sum_{n=1}^Nx_n")]),
    ],
)
def test_rows(latex, expected):
    [chain] = page_of(f"$$\n{latex}\n$$\n").blocks
    assert rows(chain) == expected


def test_steps_in_the_text_are_set_out_in_the_closing_note():
    [chain] = only(Chain, page_of("We know that $1 < 2 < 3$.").closing)
    assert rows(chain) == [("1", "<2<3", "proved")]


def test_a_system_stays_whole():
    system = r"\left\{\begin{aligned}x+y&=1\\x-y&=0\end{aligned}\right."
    [chain] = page_of(f"$$\n{system}\n$$\n").blocks
    assert [row[:3] for row in rows(chain)] == [("", system, "given")]


def test_numbers_skip_the_authors_tags():
    page = page_of(f"{SQUARE}\n$$ x $$\n\n$$ a + a = 2a \\tag{{1}} $$\n\n{SQUARE}")
    assert [chain.number for chain in page.blocks] == ["2", "", "1", "3"]


@pytest.mark.parametrize("verdict", ["tested", "conditional", "unchecked"])
def test_only_a_proof_is_shown_as_one(verdict):
    page = page_of(f"{SQUARE}\nAlso $a + a = 2a$.", verdict=verdict, reason="the cause")
    chains = only(Chain, page.blocks + page.closing)
    assert [row[2:] for chain in chains for row in rows(chain)] == [(verdict,), (verdict,)]
    assert page.blocks[1].content[3].status == verdict
    assert "0 of 2" in words(page.closing)
    [listed] = only(Items, page.closing)
    assert [words(entry).endswith("the cause") for entry in listed.entries] == [True, True]


def test_the_closing_note_lists_assumptions_with_their_formulas():
    page = page_of(f"{SQUARE}\n<!-- chalk: assume u > 0 -->\n\n$$ \\sqrt{{u^2}} = u $$\n")
    [table] = only(Table, page.closing)
    assert [[plain(cell) for cell in row] for row in table.rows[1:]] == [["u > 0", "(2)"]]
    assert "every step: 2 in all" in words(page.closing)


@pytest.mark.parametrize(
    ("text", "listed"),
    [
        ("$$ y := 2u $$\n\n$$ y + y = 4u $$", []),
        (r"$$ \cos \pi = -1 $$", []),
        ("<!-- chalk: define y = 2u -->\n\n$$ y + y = 4u $$", ["y = 2u"]),
        (r"$$ \mathbf{u}^\top 2 \mathbf{u} = 2 \|\mathbf{u}\|^2 $$", [r"\mathbf{u} is a vector"]),
    ],
)
def test_the_closing_note_lists_guesses_and_what_the_page_does_not_show(text, listed):
    page = page_of(text)
    assert [
        plain(row[0]) for table in only(Table, page.closing) for row in table.rows[1:]
    ] == listed
    mark = only(Chain, page.blocks)[-1].rows[-1].marks[0]
    assert [plain((one,)) for one in mark.assumptions] + list(map(plain, mark.worded)) == listed


def test_a_deliberate_slip_is_never_proved_and_is_answered():
    page = page_of(
        "<!-- chalk: wrong -->\n\n$$\n\\begin{aligned}\n"
        "(a + b)^2 &= (a + b)(a + b) \\\\\n&= a^2 - 2ab + b^2\n\\end{aligned}\n$$\n"
    )
    assert [row[2:] for row in rows(page.blocks[0])] == [("slip",), ()]
    [answer] = only(Aside, page.closing)
    assert words(answer.blocks).startswith("Formula (1), step 2. At a = ")
    assert rows(answer.blocks[1]) == [("(a+b)(a+b)", "=a^2+2ab+b^2")]
    assert "no step to prove" in words(page.closing)


def test_generated_steps_have_their_lead_and_rules():
    text = "$$ f := \\log (1 + x^2) $$\n\n"
    text += "<!-- chalk: derive \\frac{\\partial f}{\\partial x} -->\nEnd."
    generated = [
        item for item in chalkproof.loads(text).document.items if getattr(item, "rules", ())
    ]
    page = page_of(text)
    reasons = [row.marks[0].reason for chain in only(Chain, page.blocks)[1:] for row in chain.rows]
    assert reasons == [rule for formula in generated for rule in formula.rules] != []
    assert plain(page.blocks[1].content) == generated[0].before.replace("$", "")
    assert plain(page.blocks[-1].content) == "End."


@pytest.mark.parametrize(
    ("text", "title", "language", "headings"),
    [
        ("# One $x$\n\n## Two\n\n### Three\n", "One x", "en", [1, 2]),
        ("---\ntitle: 'It''s: so'\nlang: ja-JP\n---\n# Two\n", "It’s: so", "ja", [1]),
        ("---\nlang: ja # Japanese\n---\n", "notes", "ja", []),
        ("---\ntitle: no\nlang: no\n---\nこれは資料です。\n", "no", "en", []),
        ("---\ntitle: 1.10 # a remark\nlang: fr-CA\n---\n", "1.10", "en", []),
        ("# Sums {#sec-sums .unnumbered}\n", "Sums", "en", []),
        ("<!-- これは資料です。 -->\n", "notes", "en", []),
        ("これは資料です。\n", "notes", "ja", []),
    ],
)
def test_title_language_and_headings(text, title, language, headings):
    page = page_of(text)
    assert (plain(page.title), page.language) == (title, language)
    assert [heading.level for heading in only(Heading, page.blocks)] == headings


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("one <!-- aside --> two\nthree", "one two three"),
        ("<!-- a\n\nb --> rest", "rest"),
        ("<div>\n*kept* $x$\n</div>", "<div> kept x </div>"),
        ("日本語の\n文です。\n$x$", "日本語の文です。x"),
        ("Text[^1]\n\n[^1]: Word", "Text"),
        ("[run](run:program) `$x$`", "run $x$"),
    ],
)
def test_prose(text, printed):
    assert words(page_of(text).blocks) == printed


def test_code_is_not_read():
    assert page_of(f"```tex\n{SQUARE}```\n").blocks == (Listing(SQUARE.strip(), "tex"),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Text.\n\n$$ \\cancel{x} $$\n", r"notes.md:3: .*\\cancel"),
        ("---\ntitle: a\npaper: b5\n---\n", "notes.md:3: paper must be a4 or letter"),
        (
            "---\nlang: en\ntitle: Part 1: sums\n---\n",
            "notes.md:3: .*write `title: 'Part 1: sums'`",
        ),
        ('---\ntitle: "$\\beta$"\n---\n', "notes.md:2: U\\+0008 .*backslash"),
        ("a\n\ufdd00\ufdd1", "notes.md:2: U\\+FDD0"),
        ("| a |\n|---|\n| b | $a + a = 2a$ |\n", "notes.md:3: .*prints no formula"),
    ],
)
def test_errors_have_their_line(text, message):
    with pytest.raises(ChalkproofError, match=message):
        page_of(text)
