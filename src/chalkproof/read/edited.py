"""After an edit, reads only the formula or the paragraphs that it is in, and moves what follows.

A part is read alone, as it was and as it is. The old one must come out just as the document has it.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from chalkproof.document import Directive, Document, Excerpt, Formula, Item, Source, excerpt_of
from chalkproof.read.conditionals import is_branching
from chalkproof.read.definitions import DEFINERS
from chalkproof.read.sentences import has_full_stop

# Anything else may mean something to the text around the formula, as `|` does in a table.
_INERT = re.compile(r"[A-Za-z0-9 +\-/=^_(){}.,'!\\]*")
_COMMAND = re.compile(r"\\[A-Za-z@]+")
_ENDING = re.compile(r"\\(?:end\w+|verb)")  # these may end more than the part that they are in
_DEFINED = re.compile(rf"(?:{'|'.join(map(re.escape, DEFINERS))})[\s*{{]*({_COMMAND.pattern})")
_FORMULA = "\0"  # stands for one in prose
# All of the prose that is more than words, with any name that it takes.
_MARKUP = re.compile(
    r"\\[A-Za-z@]+[\s*{]*[\w./-]*|%.*|:::.*|<[^>\0]*>|\[[^]\0]*\]|[^\w\s.,;:!?'\"()、。-]"
)
_NEW_PARAGRAPH = re.compile(r"\n\n(?=\S)")
_LONGEST_PART = 10_000  # characters
_LONGEST_NAME = 40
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


def with_a_part_read(
    document: Document, new: Source, read_alone: Callable[[str], Document]
) -> Document | None:
    """`None` unless it is what a reading of the whole gives, but for which numbers blocks have."""
    if document.format not in ("latex", "markdown"):
        return None
    edit = _Edit(document, new, read_alone)
    return edit.in_one_formula() or edit.between_two_formulas()


class _Edit:
    def __init__(
        self, document: Document, new: Source, read_alone: Callable[[str], Document]
    ) -> None:
        [self.old], self.new = document.sources, new
        self.document, self._read_alone = document, read_alone
        self.change = change_between(self.old.text, new.text)
        self.formulas = {
            number: item
            for number, item in enumerate(document.items)
            if isinstance(item, Formula) and item.latex.source is self.old
        }

    def in_one_formula(self) -> Document | None:
        start, end, new_end = change = self.change
        around = [n for n, x in self.formulas.items() if x.extent[0] < start and end < x.extent[1]]
        touched = self.old.text[start:end] + self.new.text[start:new_end]
        if len(around) != 1 or not _INERT.fullmatch(touched):
            return None
        formula = self.formulas[number := around[0]]
        start, end = formula.extent
        match self._readings(start, end):
            case [Formula(before="", after="") as was], [Formula(before="", after="") as now]:
                is_whole = was.extent == (start, end) and now.extent == (start, change.moved(end))
                forms = {(x.display, has_full_stop(x)) for x in (formula, was, now)}
                if is_whole and len(forms) == 1 and was.latex == formula.latex:
                    edited = replace(formula, latex=now.latex, extent=now.extent)
                    return self._spliced(range(number, number + 1), [edited])
        return None

    def between_two_formulas(self) -> Document | None:
        """Words and whole formulas may change there, but no markup. The last may be missing."""
        change, items, text = self.change, self.document.items, self.old.text
        first = max((n for n, x in self.formulas.items() if x.extent[1] < change.start), default=-1)
        last = min((n for n, x in self.formulas.items() if x.extent[0] > change.end), default=None)
        if first < 0 or (last is not None and last <= first):
            return None
        opening, places = self.formulas[first], range(first, len(items) if not last else last + 1)
        low, high = opening.extent[1], self.formulas[last].extent[0] if last else len(text)
        before = _NEW_PARAGRAPH.finditer(text, 0, opening.extent[0] + 1)
        start = max((found.end() for found in before), default=0)
        after = _NEW_PARAGRAPH.search(text, self.formulas[last].extent[1]) if last else None
        if not (readings := self._readings(start, after.start() if after else len(text))):
            return None
        known = items[places.start : places.stop]
        was = _stretch(readings[0], opening, high if last else None)
        now = _stretch(readings[1], opening, change.moved(high) if last else None)
        if not (was and now):
            return None
        if last:  # what follows it was not read
            for found in (was, now):
                found[-1] = replace(_formulas(found)[-1], after=self.formulas[last].after)
            if _formulas(was)[-1].latex.text != _formulas(now)[-1].latex.text:
                return None
        is_as_known = _formulas(was) == _formulas(known)
        if not is_as_known or list(map(self._renewed, _others(was))) != _others(now):
            return None
        marks = _marks(text, low, high, was), _marks(self.new.text, low, change.moved(high), now)
        renewed = list(map(self._renewed, known))
        if marks[0] == marks[1] and list(map(type, was)) == list(map(type, now)):
            fresh = iter(_formulas(now))
            merged = [next(fresh) if isinstance(x, Formula) else x for x in renewed]
        else:
            merged = _with_other_formulas(renewed, now, marks, is_closed=bool(last))
        return self._spliced(places, merged) if merged else None

    def _readings(self, start: int, end: int) -> tuple[list[Item], list[Item]] | None:
        """Of this range alone, before the edit and after it."""
        old, new = self.old.text[start:end], self.new.text[start : self.change.moved(end)]
        if (
            max(len(old), len(new)) > _LONGEST_PART
            or any(map(_reaches_further, _COMMAND.findall(f"{old} {new}")))
            or any(x.source is self.old and start <= x.offset < end for x in self.document.problems)
            or self._types_a_late_macro()
        ):
            return None
        was, now = parts = self._read_alone(old), self._read_alone(new)
        if not all(map(_stands_alone, parts)):
            return None
        return (
            [_moved(item, self.old, start) for item in was.items],
            [_moved(item, self.new, start) for item in now.items],
        )

    def _types_a_late_macro(self) -> bool:
        """A part is read with the macros of the document's end, which need not be those here."""
        start, _, end = self.change
        typed = set(_COMMAND.findall(self.new.text, start - _LONGEST_NAME, end + _LONGEST_NAME))
        body = next(iter(self.formulas.values())).extent[0]
        return bool(typed) and not typed.isdisjoint(_DEFINED.findall(self.old.text, body))

    def _renewed(self, item: Item) -> Item:
        if isinstance(item, Formula | Directive) and _source_of(item) is self.old:
            _, end, new_end = self.change
            return _moved(item, self.new, (new_end - end) * (item.extent[0] >= end))
        return item

    def _spliced(self, places: range, fresh: Sequence[Item]) -> Document:
        document, change = self.document, self.change
        was, now = _formulas(document.items[places.start : places.stop])[-1], _formulas(fresh)[-1]
        later = (
            _renumbered(x, now.paragraph - was.paragraph, now.sentence - was.sentence)
            for x in map(self._renewed, document.items[places.stop :])
        )
        items = (*map(self._renewed, document.items[: places.start]), *fresh, *later)
        problems = tuple(
            replace(x, source=self.new, offset=change.moved(x.offset))
            if x.source is self.old
            else x
            for x in document.problems
        )
        return Document(document.path, document.format, (self.new,), items, problems)


def _stretch(items: list[Item], opening: Formula, closing: int | None) -> list[Item]:
    """From `opening` to the formula at that offset, numbered as in the document."""
    formulas = {x.extent[0]: (n, x) for n, x in enumerate(items) if isinstance(x, Formula)}
    if opening.extent[0] not in formulas or (closing is not None and closing not in formulas):
        return []
    place, alone = formulas[opening.extent[0]]
    end = None if closing is None else formulas[closing][0] + 1
    by = opening.paragraph - alone.paragraph, opening.sentence - alone.sentence
    items[place] = replace(alone, before=opening.before, earlier=opening.earlier)
    return [_renumbered(item, *by) for item in items[place:end]]


def _with_other_formulas(
    known: list[Item], now: list[Item], marks: tuple[list[str], list[str]], is_closed: bool
) -> list[Item]:
    """Where formulas have come or gone, if they are surely in the block of the first or the last.

    Read alone, a part does not show the end of a block that began before it.
    """
    if len({tuple(x for x in own if x != _FORMULA) for own in marks}) > 1:
        return []
    inner = slice(1, -1 if is_closed else None)
    orders = [[isinstance(x, Formula) for x in items[inner]] for items in (known, now)]
    formulas, others = _formulas(now), _others(known)
    if others or not is_closed:
        orders += [[x == _FORMULA for x in own] for own in marks]
    if all(order == sorted(order, reverse=True) for order in orders):
        leading = len(formulas) - is_closed
    elif is_closed and all(order == sorted(order) for order in orders):
        leading = 1
    else:
        return []
    return [*formulas[:leading], *others, *formulas[leading:]]


def _marks(text: str, start: int, end: int, items: list[Item]) -> list[str]:
    """The markup of a range of the text, and where formulas stand in it."""
    prose = []
    for low, high in (x.extent for x in _formulas(items) if start <= x.extent[0] < end):
        prose.append(text[start:low])
        start = high
    return _MARKUP.findall(_FORMULA.join((*prose, text[start:end])))


def _formulas(items: Iterable[Item]) -> list[Formula]:
    return [item for item in items if isinstance(item, Formula)]


def _others(items: Iterable[Item]) -> list[Item]:
    return [item for item in items if not isinstance(item, Formula)]


def _reaches_further(command: str) -> bool:
    return command in DEFINERS or is_branching(command) or bool(_ENDING.fullmatch(command))


def _source_of(item: Item) -> Source | None:
    return excerpt.source if (excerpt := excerpt_of(item)) else None


def _stands_alone(part: Document) -> bool:
    """It inputs nothing, and leaves nothing open that the text after it might close."""
    [source] = part.sources
    return (
        not part.problems
        and all(_source_of(item) in (None, source) for item in part.items)
        and all(_is_balanced(source.text[slice(*x.extent)]) for x in _formulas(part.items))
    )


def _is_balanced(text: str) -> bool:
    depth = 0
    for brace in re.findall(r"\\.|[{}]", text):
        depth += (brace == "{") - (brace == "}")
        if depth < 0:
            return False
    return depth == 0


def _renumbered(item: Item, paragraphs: int, sentences: int) -> Item:
    if isinstance(item, Formula) and (paragraphs or sentences):
        return replace(
            item, paragraph=item.paragraph + paragraphs, sentence=item.sentence + sentences
        )
    return item


def _moved(item: Item, source: Source, by: int) -> Item:
    if isinstance(item, Formula):
        latex, extent = _at(item.latex, item.extent, source, by)
        return replace(item, latex=latex, extent=extent)
    if isinstance(item, Directive):
        return Directive(*_at(item.words, item.extent, source, by))
    return item


def _at(old: Excerpt, extent: _Range, source: Source, by: int) -> tuple[Excerpt, _Range]:
    origins = tuple([(low + by, high + by) for low, high in old.origins]) if by else old.origins
    return Excerpt(source, old.text, origins), (extent[0] + by, extent[1] + by)
