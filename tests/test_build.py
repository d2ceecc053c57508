import re
import subprocess
from pathlib import Path
from shutil import which
from unittest.mock import patch

import pytest

import chalkproof
from chalkproof.cli import main

TRUE = r"""# Squares

$$
\begin{aligned}
(a + b)^2 &= (a + b)(a + b) \\
&= a^2 + ab + ba + b^2 \\
&= a^2 + 2ab + b^2
\end{aligned}
$$
"""
SLIP = TRUE.replace("2ab", "3ab")
PLOT = TRUE + "\n<!-- chalk: plot a^2 for 0 < a < 1 -->\n"


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def build(text, options):
    Path("a.md").write_text(text)
    return main(["build", "a.md", *options.split()])


@pytest.mark.parametrize(
    ("text", "options", "status", "keys"),
    [
        (TRUE, "--edition worksheet --blank all", 0, "worksheet.key.md worksheet.md"),
        (TRUE, "--edition quiz --seed 7", 0, "quiz-7.key.md quiz-7.md"),
        (TRUE, "--edition review", 0, "review.md"),
        (SLIP, "--edition review", 1, "review.md"),
        (SLIP, "--edition worksheet", 1, ""),
        (TRUE, "--edition worksheet --blank nonsense", 2, ""),
        (PLOT, "", 0, "md plot-1.svg"),
    ],
)
def test_the_files_of_an_edition(text, options, status, keys):
    assert build(text, f"--to md {options}") == status
    assert sorted(path.name[2:] for path in Path("output").glob("a.*")) == keys.split()


def test_check_compares_the_text_of_an_edition():
    assert build(PLOT, "--edition worksheet --check") == 1
    assert not Path("output").exists()
    assert build(PLOT, "--edition worksheet --to tex,md") == 0
    Path("output/a.worksheet.plot-1.svg").write_text("drawn by another version")
    assert build(PLOT, "--edition worksheet --check") == 0
    Path("output/a.worksheet.key.tex").write_text("edited")
    assert build(PLOT, "--edition worksheet --check") == 1


@pytest.mark.parametrize("option", ["a.review.md", "--macros a.review.md"])
def test_an_edition_never_replaces_an_input(option, capsys):
    Path("a.review.md").write_text("Mine.")
    assert build(TRUE, f"{option} --edition review --to md --out .") == 2
    assert Path("a.review.md").read_text() == "Mine."
    assert "a.review.md is a source" in capsys.readouterr().err


def test_a_kept_plot_follows_its_definitions():
    def svg(body):
        Path("a.md").write_text(f"$$f(x) := {body}$$\n\n<!-- chalk: plot f(x) for -1 < x < 1 -->")
        return chalkproof.load("a.md").figures[1].files["svg"]

    assert svg(r"\sqrt{x}") == svg(r"\sqrt{x}") != svg(r"\sqrt{2x}")


def test_a_derivation_is_kept_until_its_model_or_its_request_changes():
    def derived(power=2, wrt="w", detail="normal"):
        Path("a.md").write_text(f"$$E := (w x + 1)^{power}$$")
        return chalkproof.load("a.md").derive("E", wrt, detail)

    first = derived()
    with patch("chalkproof.derive.derive", wraps=chalkproof.derive.derive) as derive:
        assert derived() == first and not derive.called
        derived(power=3), derived(wrt="x"), derived(detail="full")
        assert derive.call_count == 3


def test_a_chapter_is_built_only_as_part_of_its_book(capsys):
    Path("book").mkdir()
    Path("book/main.tex").write_text(r"\begin{document}$u := 2$ \input{a}\end{document}")
    Path("book/a.tex").write_text("$u + u = 4$")
    assert main(["build", "book", "--to", "tex"]) == 0
    assert [path.name for path in Path("output").iterdir()] == ["main.tex"]
    assert "2 steps" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("preamble", "added"),
    [
        ("", 1),
        ("% \\usepackage{graphicx}\n", 1),
        ("\\usepackage{amsmath,graphicx}", 0),
        ("% chalk: plot u for 0 < u < 1\n", 1),
    ],
)
def test_a_plot_is_drawn_in_latex(preamble, added):
    opening = rf"\documentclass{{article}}{preamble}\begin{{document}}"
    body = "$f(u) := u^2$\n% chalk: plot f(u) for 0 < u < 1\nThe end.\n\\end{document}\n"
    Path("a.tex").write_text(opening + body)
    assert main(["build", "a.tex"]) == 0
    head, tail = Path("output/a.tex").read_text().split(r"\begin{document}")
    assert head.count("\\usepackage{graphicx}") - preamble.count("\\usepackage{graphicx}") == added
    assert re.search(r"chalk: plot f.*\\includegraphics.*a\.plot-\d.*The end", tail, re.DOTALL)
    assert r"\includegraphics" not in head
    assert Path("output/a.plot-1.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.skipif(not (which("latexmk") and which("pdftotext")), reason="needs latexmk, poppler")
def test_latex_with_a_plot_compiles():
    Path("a b.tex").write_text(
        "\\documentclass{article}\\begin{document}$f(u) := u^2$\n"
        "% chalk: plot f(u) for 0 < u < 1\n\\end{document}\n"
    )
    assert main(["build", "a b.tex", "--to", "pdf", "--engine", "latex"]) == 0
    text = subprocess.check_output(["pdftotext", "output/a b.pdf", "-"], text=True)
    assert "against" in text and "0.8" in text
