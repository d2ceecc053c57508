"""A place in the source, and its line with carets under part of it, in terminal cells."""

import unicodedata
from collections.abc import Iterable

_CUT = "..."
_NARROWEST = 40


def printable(text: str) -> str:
    """One line with no control character, so that a document cannot drive the terminal."""
    return "".join(map(_shown, text))


def place(path: str, cell: int | None, line: int) -> str:
    return printable(path) + ("" if cell is None else f":cell {cell}") + f":{line}"


def snippet(line: str, column: int, length: int, width: int) -> tuple[str, str]:
    """At most `width` cells of the line around `length` characters from `column`, and carets."""
    start = column - 1
    before = printable(line[:start])
    marked = printable(line[start : start + length])
    after = printable(line[start + length :])
    width = max(width, _NARROWEST)
    if cells(before + marked + after) > width:
        # The start of the mark always shows; the rest of the room is shared between its sides.
        lead = max(width // 4, (width - cells(marked)) // 2, width - cells(marked + after))
        if cells(before) > lead:
            before = _CUT + _first_cells(reversed(before), lead - len(_CUT))[::-1]
        room = width - cells(before)
        if cells(marked + after) > room:
            kept = _first_cells(marked + after, room - len(_CUT))
            marked, after = kept[: len(marked)], kept[len(marked) :] + _CUT
    return (before + marked + after).rstrip(), " " * cells(before) + "^" * max(1, cells(marked))


def cells(text: str) -> int:
    return sum(map(_cells, text))


def _cells(char: str) -> int:
    if unicodedata.category(char) in ("Mn", "Me"):
        return 0
    return 2 if unicodedata.east_asian_width(char) in ("W", "F") else 1


def _shown(char: str) -> str:
    if char == "\t":
        return "    "
    if char == "\n":
        return " "
    hidden = unicodedata.category(char) in ("Cc", "Cf", "Cs", "Zl", "Zp") or char in "\ufffe\uffff"
    return ascii(char)[1:-1] if hidden else char


def _first_cells(chars: Iterable[str], room: int) -> str:
    kept = []
    for char in chars:
        room -= _cells(char)
        if room < 0:
            break
        kept.append(char)
    return "".join(kept)
