"""Finds a place for a directive before a formula, where it is obeyed and changes nothing else."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from chalkproof.document import Boundary, Directive, Formula
from chalkproof.errors import ChalkproofError
from chalkproof.read import ReadDocument, read_part

_MARGIN = re.compile(r"(?:[ \t>]|[-+*:][ \t]|\d+[.)][ \t])*")  # of a quotation or a list
_ENDS_A_COMMENT = re.compile(r"--!?>|\*/")
# What dialects read by its exact shape, though CommonMark sees only prose.
_ALERT = re.compile(r"\[![A-Za-z]+\]\S*$")
_GRID = re.compile(r"^\s*\+[-=:]{3}", re.MULTILINE)
_AROUND = 2000  # characters on either side that are tried before the whole text is
_PAGE = MarkdownIt("commonmark").enable("table")


def insertion(document: ReadDocument, formula: Formula, words: str) -> tuple[int, str] | None:
    """An offset in the formula's source, and what to put there. Each place is tried first."""
    text, (start, end) = formula.latex.source.text, formula.extent
    is_tex = document.format in ("latex", "text")
    comment = f"% chalk: {words}" if is_tex else f"<!-- chalk: {words} -->"
    if not is_tex and _ENDS_A_COMMENT.search(words):
        return None
    low = text.rfind("\n\n", 0, max(start - _AROUND, 0)) + 1
    high = text.find("\n\n", end + _AROUND) % (len(text) + 1)
    if start - low not in map(_start, _formulas(document, text[low:high])):
        low, high = 0, len(text)
    part = text[low:high]
    for at, new in (_in_tex if is_tex else _in_markdown)(part, start - low, comment):
        changed = part[:at] + new + part[at:]
        if is_tex or _page(changed, comment) == _page(part, comment):
            if _is_obeyed(document, part, changed, start - low + len(new)):
                is_mdx = document.path.suffix.lower() == ".mdx"
                return low + at, new.replace(
                    comment, f"{{/* chalk: {words} */}}"
                ) if is_mdx else new
    return None


def _in_tex(text: str, at: int, comment: str) -> Iterator[tuple[int, str]]:
    before = text[text.rfind("\n", 0, at) + 1 : at]
    yield at, f"{comment}\n{'' if before.strip() else before}"


def _in_markdown(text: str, at: int, comment: str) -> Iterator[tuple[int, str]]:
    line_start = text.rfind("\n", 0, at) + 1
    before, paragraph = text[line_start:at], text[text.rfind("\n\n", 0, at) + 1 : at]
    if not _MARGIN.fullmatch(before):  # there a comment would take in the rest of its line
        yield from [(at, comment)] * (not _GRID.search(paragraph))
        return
    yield at, comment + "\n" + re.sub(r"[^\s>]", " ", before)
    above = text[:line_start].removesuffix("\n").rstrip(" \t").removesuffix("\\")
    if above and not above.endswith("\n") and not _ALERT.search(above[-20:]):
        yield len(above), comment


def _page(markdown: str, comment: str) -> str:
    return "".join(_PAGE.render(markdown).replace(comment, "").split())


def _formulas(document: ReadDocument, text: str) -> list[Formula]:
    return [item for item in _items(document, text) if isinstance(item, Formula)]


def _items(document: ReadDocument, text: str) -> list[object]:
    try:
        return [x for x in read_part(document, text).items if not isinstance(x, Boundary)]
    except ChalkproofError:
        return []


def _start(formula: Formula) -> int:
    return formula.extent[0]


def _is_obeyed(document: ReadDocument, old: str, new: str, start: int) -> bool:
    """Whether the directive comes just before the one formula at `start`, and all else is alike."""
    items = _items(document, new)
    places = [n for n, x in enumerate(items) if isinstance(x, Formula) and _start(x) == start]
    if len(places) != 1 or not isinstance(items[places[0] - 1], Directive):
        return False
    before, after = _formulas(document, old), [x for x in items if isinstance(x, Formula)]
    is_added = len(items) == len(_items(document, old)) + 1
    return is_added and [(x.latex.text, x.display) for x in before] == [
        (x.latex.text, x.display) for x in after
    ]
