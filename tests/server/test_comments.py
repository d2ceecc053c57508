"""Where a quick fix puts a directive: `@` marks the place, and a case with none gets no fix."""

import pytest

from chalkproof.document import Formula
from chalkproof.read import read_text
from chalkproof.server.comments import insertion

CASES = [
    ("a.md", "Sums\n====\n@\nF"),
    ("a.md", "!!! note\n    @\n    F"),
    ("a.md", "x\n\n    code\n@\nF"),
    ("a.md", "We have $x$@\nF and go on."),
    ("a.md", "It is **bold**@  \nF and go on."),
    ("a.md", "式@\nF"),
    ("a.md", "We have@\n$$2+2=5$$\nand go on."),
    ("a.md", "- one\n- @\n  F and *more*"),
    ("a.md", "a | b\n--- | ---\nc | @F"),
    ("a.md", "Words.\n\n" * 400 + "@\n$$\n2+2=5\n$$\n\n" + "Words.\n\n" * 400),
    ("a.md", "a | b\n--- | ---\nF | c"),
    ("a.md", "> [!NOTE]\n> F"),
    ("a.md", "+---------+\n| F |\n+---------+"),
    ("a.tex", "Words, and @\nF."),
    ("a.tex", r"\newcommand{\two}[2]{$#1$ and $#2$} \two{1+1=2}{2+2=5}"),
    ("a.tex", r"\begin{align} a &= b \intertext{and F so} &= c \end{align}"),
]


@pytest.mark.parametrize(("name", "marked"), CASES, ids=range(len(CASES)))
def test_the_place_of_a_directive(name, marked):
    marked = marked.replace("F", "$2+2=5$")
    comment = "% chalk: skip" if name.endswith(".tex") else "<!-- chalk: skip -->"
    expected = marked.replace("@", comment) if "@" in marked else None
    text = marked.replace("@\n  $", "$").replace("    @\n", "").replace("\n@\n", "\n")
    text = text.replace(" @\n", " ").replace("@", "")
    document = read_text(text, name)
    [formula] = (x for x in document.items if isinstance(x, Formula) and "5" in x.latex.text)
    found = insertion(document, formula, "skip")
    assert (found and text[: found[0]] + found[1] + text[found[0] :]) == expected
