"""HTML for a notebook, with formulas as MathML. Every string of the author's is escaped."""

import re
from collections.abc import Iterable, Sequence
from html import escape

from math_core import LatexError, LatexToMathML

_CONVERTER = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)
_CELL = "text-align:left;padding:.25em .6em"


def text(words: str) -> str:
    return escape(words)


def code(words: str) -> str:
    return f"<code>{escape(words)}</code>"


def math(latex: str) -> str:
    """A formula that cannot be typeset is shown as it was written."""
    try:
        return _CONVERTER.convert_with_local_state(rf"\displaystyle {latex}", displaystyle=False)
    except LatexError:
        return code(latex)


def sentence(words: str) -> str:
    """Text with formulas between dollar signs."""
    parts = re.split(r"\$([^$]+)\$", words)
    return "".join(math(part) if place % 2 else text(part) for place, part in enumerate(parts))


def paragraph(html: str) -> str:
    return f"<p>{html}</p>" if html else ""


def table(rows: Iterable[Sequence[str]]) -> str:
    lines = ("".join(f'<td style="{_CELL}">{cell}</td>' for cell in row) for row in rows)
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    return f'<table style="margin-left:0">{body}</table>' if body else ""


def whole(parts: Iterable[str]) -> str:
    """The classes keep a notebook's MathJax from taking a `$` in the text for a formula."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
