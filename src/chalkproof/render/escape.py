"""Text and formulas in the syntax of each format. Text is always printed, never run."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

from chalkproof.errors import ChalkproofError
from chalkproof.render.formula import COMMAND, OPERATOR_NAME, symbol_commands, with_argument
from chalkproof.render.lines import LINE_WIDTH, width
from chalkproof.render.page import Inline, Math, Table, plain
from chalkproof.render.typst_math import typst_string

_TEX = {
    **{char: "\\" + char for char in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "`": r"\textasciigrave{}",
    "'": r"\textquotesingle{}",
    '"': r"\textquotedbl{}",
    "[": "{[}",
    "]": "{]}",
    "\u00a0": "~",
    "…": r"\dots{}",
}
_TABLE_WIDTH = 80  # about how many characters fit across the page
_LONG_WORD = 10
_ROWS_TO_A_PAGE = 25


@cache
def _tex_spellings() -> dict[int, str]:
    symbols = {char: rf"\ensuremath{{{latex}}}" for char, latex in symbol_commands().items()}
    return str.maketrans(symbols | _TEX)


def tex_text(text: str) -> str:
    escaped = text.translate(_tex_spellings())
    escaped = re.sub("^<", "{<}", escaped)  # after a command, beamer takes it for a list of steps
    return re.sub(r"([-<>,])(?=\1)", r"\1{}", escaped)  # TeX would join these into one sign


def tex_math(math: Math) -> str:
    """Straight after an argument, beamer takes `<` to open a list of steps."""
    return math.latex.replace("}<", "} <")


def tex_code(text: str) -> str:
    """Keeps every space, and lets a long line break anywhere."""
    runs = re.findall(r" |[^ ]{1,12}", text.expandtabs(4))
    return re.sub(r"\\allowbreak\{\}(?=\\ |$)", "", "".join(map(_tex_run, runs)))


def _tex_run(run: str) -> str:
    return "\\ " if run == " " else tex_text(run) + r"\allowbreak{}"


def tex_url(url: str) -> str:
    """markdown-it has percent-encoded backslashes, braces and spaces."""
    return re.sub(r"[%#&_]", r"\\\g<0>", url.replace("~", "%7E").replace("$", "%24"))


def tex_file(name: str) -> str:
    """TeX has no escapes in the name of a file."""
    if found := re.search(r'[\\{}%#"$\x00-\x1f]|\^\^|  ', name):
        raise ChalkproofError(f"{name}: LaTeX cannot load a figure with {found[0]!r} in its name")
    return rf"\detokenize{{{name}}}"


def anchor(number: str) -> str:
    """A name for a formula's place, in letters that TeX takes."""
    return "eq-" + re.sub(r"[^A-Za-z0-9]", lambda found: f"-{ord(found[0]):x}-", number)


def tex_columns(table: Table) -> str:
    """Natural widths if the table fits; otherwise wrapped columns that share the line."""
    widths = [
        max(6, *(sum(map(columns_of, cell)) for cell in column))
        for column in zip(*table.rows, strict=True)
    ]
    letters = [alignment[0] for alignment in table.alignments]
    if sum(widths) + 3 * len(widths) <= _TABLE_WIDTH or is_crowded(table):
        return "".join(letters)
    weights = [columns**0.5 for columns in widths]
    return "".join(
        f"{letter.upper()}{{{weight / sum(weights):.3f}}}"
        for letter, weight in zip(letters, weights, strict=True)
    )


def is_crowded(table: Table) -> bool:
    """Whether it is too wide even with a word to a line. It is then shrunk, if a page holds it."""
    words = (
        [word for cell in column for word in plain(cell).split()]
        for column in zip(*table.rows, strict=True)
    )
    narrowest = sum(3 + min(_LONG_WORD, max(map(len, some), default=0)) for some in words)
    return narrowest > _TABLE_WIDTH and len(table.rows) <= _ROWS_TO_A_PAGE


def columns_of(node: Inline) -> int:
    """About how many letters wide it is."""
    if isinstance(node, Math):
        return 2 * width(node.latex)  # with its scripts, and the space round its signs
    return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in plain((node,)))


def typst_text(text: str) -> str:
    return f"#{typst_string(text)};"


def markdown_text(text: str) -> str:
    text = re.sub(r"[\\`*_<>#|~&]|!$|^[-+=]", r"\\\g<0>", text)
    text = re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", text)
    text = text.replace("[", "&#91;").replace("]", "&#93;")  # `\[` opens a display in MathJax
    return text.replace("$", "<span>$</span>")  # GitHub pairs dollar signs even when escaped


def markdown_fence(text: str, shortest: int) -> str:
    """More backticks than any run of them in the text."""
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def markdown_code(text: str) -> str:
    fence = markdown_fence(text, 1)
    return f"{fence} {text} {fence}" if "`" in text else f"{fence}{text}{fence}"


def github_math(math: Math) -> str:
    """GitHub refuses `\\operatorname` and phantoms, and takes `<` and `|` for Markdown's."""
    latex = with_argument(math.latex, OPERATOR_NAME, _github_operator)
    latex = with_argument(
        latex, r"\\phantom", lambda _, unseen: rf"\hspace{{{width(unseen) * 0.6:.1f}em}}"
    )
    spelling = {"<": r"\lt ", ">": r"\gt ", "|": r"\vert ", r"\|": r"\Vert ", r"\coloneqq": ":="}
    kept = r"\\text[a-z]*\s*\{[^{}]*\}|\\begin\{array\}\s*\{[^{}]*\}"
    return re.sub(
        f"{kept}|{COMMAND.pattern}|[<>|]", lambda found: spelling.get(found[0], found[0]), latex
    ).strip()


def _github_operator(command: str, name: str) -> str:
    return rf"\mathop{{\mathrm{{{name}}}}}" + ("" if command.endswith("*") else r"\nolimits ")


def github_side(pieces: Sequence[Math]) -> str:
    return _in_lines([github_math(piece) for piece in pieces])


def tex_side(pieces: Sequence[Math]) -> str:
    return _in_lines([piece.latex for piece in pieces])


def _in_lines(pieces: Sequence[str]) -> str:
    """Neither MathJax nor `align` breaks a line, so the pieces are filled into lines here."""
    lines = [""]
    for piece in pieces:
        if lines[-1] and width(lines[-1] + piece) > LINE_WIDTH:
            lines.append("")
        lines[-1] = f"{lines[-1]} {piece.removeprefix('{}')}".strip()
    if len(lines) == 1:
        return lines[0]
    return r"\begin{aligned}[t] & " + r" \\ &\qquad ".join(lines) + r" \end{aligned}"
