"""After an edit inside one formula, reads that formula alone and moves what follows it."""

import re
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from chalkproof.document import Directive, Document, Excerpt, Formula, Item, Source
from chalkproof.read.sentences import has_full_stop

# Anything else may mean something to the text around the formula, as `|` does in a table.
_INERT = re.compile(r"[A-Za-z0-9 +\-/=^_(){}.,'!\\]*")
_DEFINING = re.compile(r"\\(?:[gex]?def|let|\w*command|Declare\w+|if\w*|else|fi|end\w+|verb)\b")
_Range: TypeAlias = tuple[int, int]


class Change(NamedTuple):
    """`start` to `end` of a text has become `start` to `new_end`."""

    start: int
    end: int
    new_end: int

    def moved(self, offset: int) -> int:
        if offset >= self.end:
            return offset + self.new_end - self.end
        return min(offset, self.new_end)


def change_between(old: str, new: str) -> Change:
    sizes = range(1, min(len(old), len(new)) + 1)
    start = bisect_left(sizes, True, key=lambda size: not old.startswith(new[:size]))
    kept = bisect_left(sizes[: len(sizes) - start], True, key=lambda n: not old.endswith(new[-n:]))
    return Change(start, len(old) - kept, len(new) - kept)


def with_one_formula_read(
    document: Document, new: Source, read_alone: Callable[[str], Document]
) -> Document | None:
    """`None` unless the formula, read alone, was before the edit just what the document had."""
    if document.format not in ("latex", "markdown"):
        return None
    [old] = document.sources
    change = change_between(old.text, new.text)
    around = [
        item
        for item in document.items
        if isinstance(item, Formula) and item.latex.source is old
        if item.extent[0] < change.start and change.end < item.extent[1]
    ]
    touched = old.text[change.start : change.end] + new.text[change.start : change.new_end]
    if len(around) != 1 or not _INERT.fullmatch(touched):
        return None
    [formula] = around
    start, end = formula.extent

    def alone(source: Source, end: int) -> Formula | None:
        text = source.text[start:end]
        if _DEFINING.search(text) or not _is_balanced(text):
            return None
        part = read_alone(text)
        match part.items:
            case (Formula(before="", after="") as found,) if not part.problems:
                found = _moved(found, source, start)
                return found if found.extent == (start, end) else None
        return None

    before, after = alone(old, end), alone(new, change.moved(end))
    if not (before and after) or before.latex != formula.latex:
        return None
    if (after.display, has_full_stop(after)) != (formula.display, has_full_stop(formula)):
        return None
    if any(x.source is old and start <= x.offset < end for x in document.problems):
        return None
    edited = replace(formula, latex=after.latex, extent=after.extent)
    problems = tuple(
        replace(x, source=new, offset=change.moved(x.offset)) if x.source is old else x
        for x in document.problems
    )

    def renewed(item: Item) -> Item:
        if isinstance(item, Formula) and item.latex.source is old:
            return edited if item is formula else _moved(item, new, _shift(item, change))
        if isinstance(item, Directive) and item.words.source is old:
            return Directive(*_at(item.words, item.extent, new, _shift(item, change)))
        return item

    items = tuple(map(renewed, document.items))
    return Document(document.path, document.format, (new,), items, problems)


def _is_balanced(text: str) -> bool:
    depth = 0
    for brace in re.findall(r"\\.|[{}]", text):
        depth += (brace == "{") - (brace == "}")
        if depth < 0:
            return False
    return depth == 0


def _shift(item: Formula | Directive, change: Change) -> int:
    return change.new_end - change.end if item.extent[0] >= change.end else 0


def _moved(formula: Formula, source: Source, by: int) -> Formula:
    latex, extent = _at(formula.latex, formula.extent, source, by)
    return replace(formula, latex=latex, extent=extent)


def _at(old: Excerpt, extent: _Range, source: Source, by: int) -> tuple[Excerpt, _Range]:
    origins = tuple([(low + by, high + by) for low, high in old.origins]) if by else old.origins
    return Excerpt(source, old.text, origins), (extent[0] + by, extent[1] + by)
