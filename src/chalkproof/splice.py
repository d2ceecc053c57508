"""Puts a fix into the text of a file as it is stored, and moves no other character.

A fix is placed in a `Source`, which has lost its byte-order mark, its line ends and, in a
notebook, its JSON.
"""

import json
import re
from collections.abc import Iterator

from chalkproof.results import Fix

_LINE_END = re.compile(r"\r\n?|\n")
_BETWEEN_VALUES = re.compile(r"[\s,:\ufeff]*")
# One character of a JSON string: a surrogate pair, another escape, or itself.
_CHARACTER = re.compile(r"\\u(?i:d[89ab]..)\\u(?i:d[c-f]..)|\\u....|\\.|.")
_DECODER = json.JSONDecoder()


def splice(stored: str, fix: Fix, cell: int | None = None) -> str:
    """`cell` counts from 1, and says that `stored` is a notebook."""
    if cell is None:
        start, end = _span(stored, fix)
        return stored[:start] + fix.text + stored[end:]
    characters = list(_cell_characters(stored, cell))
    start, end = _span("".join(json.loads(f'"{found[0]}"') for found in characters), fix)
    at = characters[start].start() if start < len(characters) else characters[-1].end()
    pieces = [stored[:at], json.dumps(fix.text, ensure_ascii=stored.isascii())[1:-1]]
    for removed in characters[start:end]:  # one line may be stored as several strings
        pieces.append(stored[at : removed.start()])
        at = removed.end()
    return "".join(pieces) + stored[at:]


def _span(text: str, fix: Fix) -> tuple[int, int]:
    line_starts = [int(text.startswith("\ufeff")), *(end.end() for end in _LINE_END.finditer(text))]
    before = line_starts[fix.line - 1] - 1
    return before + fix.column, before + fix.end_column


def _cell_characters(notebook: str, cell: int) -> Iterator[re.Match[str]]:
    cells = _member(notebook, _skip(notebook, 0), "cells")
    source = _member(notebook, _children(notebook, cells)[cell - 1], "source")
    for string in [source] if notebook[source] == '"' else _children(notebook, source):
        end = _DECODER.raw_decode(notebook, string)[1]
        yield from _CHARACTER.finditer(notebook, string + 1, end - 1)


def _member(text: str, start: int, key: str) -> int:
    """Where the value of a key starts. Of equal keys the last counts, as in `json.loads`."""
    children = _children(text, start)
    keys = (_DECODER.raw_decode(text, at)[0] for at in children[::2])
    return dict(zip(keys, children[1::2], strict=True))[key]


def _children(text: str, start: int) -> list[int]:
    """Where each item of the array at `start` begins, or each key and value of the object."""
    starts, at = [], start + 1
    while text[at := _skip(text, at)] not in "]}":
        starts.append(at)
        at = _DECODER.raw_decode(text, at)[1]
    return starts


def _skip(text: str, at: int) -> int:
    gap = _BETWEEN_VALUES.match(text, at)
    assert gap
    return gap.end()
