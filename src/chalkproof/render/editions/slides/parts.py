"""Takes blocks apart wherever a slide may end, and puts a run of the parts together again."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from math import ceil
from typing import TypeAlias

from chalkproof.render.escape import columns_of
from chalkproof.render.lines import tokens_of
from chalkproof.render.page import (
    Aside,
    Block,
    Chain,
    Heading,
    Inline,
    Items,
    Listing,
    Paragraph,
    Row,
    Span,
    Table,
    Text,
)

_LONG_PARAGRAPH = 450  # characters, or about five lines
_AFTER_SENTENCE = re.compile(r"(?<=[.!?] )(?![a-z])|(?<=[。．])")
_AFTER_WORD = re.compile(r"(?<=[ 、，])")
# The lists and quotations around a block: for each, its place among its neighbours, and the entry.
Nest: TypeAlias = tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Part:
    """A line of a chain, a table or a listing; or the whole of any other block."""

    block: Block
    nest: Nest
    place: int  # of the block among its neighbours
    line: int


def prepared(blocks: Sequence[Block]) -> tuple[Block, ...]:
    """With short paragraphs, no headings, and nothing empty."""
    made: list[Block] = []
    for block in blocks:
        match block:
            case Paragraph(content):
                made += _shortened(content)
            case Heading(_, content):
                made.append(Paragraph((Span("strong", content),)))
            case Items(entries):
                made.append(replace(block, entries=tuple(map(prepared, entries))))
            case Aside(_, inner):
                made.append(replace(block, blocks=prepared(inner)))
            case _:
                made.append(block)
    return tuple(made) or (Paragraph(()),)


def _shortened(content: Sequence[Inline]) -> Iterator[Paragraph]:
    """A long paragraph as several of about the same length."""
    total = sum(map(columns_of, content))
    length = total / max(1, ceil(total / _LONG_PARAGRAPH))
    pending: list[Inline] = []
    for node in _phrases(content) if total > _LONG_PARAGRAPH else content:
        if node is not None:
            pending.append(node)
        elif sum(map(columns_of, pending)) > 0.8 * length:
            yield Paragraph(tuple(pending))
            pending = []
    if pending:
        yield Paragraph(tuple(pending))


def _phrases(content: Sequence[Inline]) -> Iterator[Inline | None]:
    """With `None` after each sentence, and between the words of an endless one."""
    for node in content:
        if not isinstance(node, Text):
            yield node
            continue
        phrases = [
            phrase
            for sentence in _AFTER_SENTENCE.split(node.text)
            for phrase in (
                _AFTER_WORD.split(sentence) if len(sentence) > _LONG_PARAGRAPH else [sentence]
            )
        ]
        for position, phrase in enumerate(phrases):
            yield from [None] * bool(position) + [Text(phrase)] * bool(phrase)


def parts_of(blocks: Sequence[Block], nest: Nest = ()) -> list[Part]:
    parts = []
    for place, block in enumerate(blocks):
        for entry, inner in enumerate(_entries(block)):
            parts += parts_of(inner, (*nest, (place, entry)))
        if not _entries(block):
            parts += [Part(block, nest, place, line) for line in range(_line_count(block))]
    return parts


def _entries(block: Block) -> Sequence[Sequence[Block]]:
    if isinstance(block, Items):
        return block.entries
    return [block.blocks] if isinstance(block, Aside) else []


def _line_count(block: Block) -> int:
    match block:
        case Chain(_, rows):
            return len(rows)
        case Table(rows):
            return max(1, len(rows) - 1)
        case Listing(text):
            return text.count("\n") + 1
    return 1


def assembled(blocks: Sequence[Block], parts: Sequence[Part], depth: int = 0) -> tuple[Block, ...]:
    """What `parts`, a run of those of `blocks`, hold of them."""
    made: list[Block] = []
    for place, group in groupby(parts, lambda part: (*part.nest, (part.place, 0))[depth][0]):
        block, own = blocks[place], list(group)
        if isinstance(block, Items):
            runs = groupby(own, lambda part: part.nest[depth][1])
            entries = [assembled(block.entries[n], list(run), depth + 1) for n, run in runs]
            made.append(from_entry(block, own[0].nest[depth][1], entries))
        elif isinstance(block, Aside):
            made.append(replace(block, blocks=assembled(block.blocks, own, depth + 1)))
        else:
            made.append(lines_of(block, own[0].line, own[-1].line + 1))
    return tuple(made)


def from_entry(items: Items, first: int, entries: Sequence[tuple[Block, ...]]) -> Items:
    """`entries`, numbered as those of `items` are from `first` on."""
    start = items.start if items.start is None or items.labels else items.start + first
    return Items(tuple(entries), start, items.labels[first:])


def lines_of(block: Block, start: int, stop: int) -> Block:
    """A table keeps its header, and a chain takes up from the line that was reached."""
    match block:
        case Chain(_, rows):
            numbered = [replace(row, tag=n) for row, n in zip(rows, block.numbers, strict=True)]
            recalled = [_reached(rows[:start])] if takes_up(block, start) else []
            return Chain("", (*recalled, *numbered[start:stop]))
        case Table((header, *body)):
            return replace(block, rows=(header, *body[start:stop]))
        case Listing(text):
            return replace(block, text="\n".join(text.split("\n")[start:stop]))
    return block


def takes_up(chain: Chain, line: int) -> bool:
    """Whether the line makes no sense without the one before."""
    return line > 0 and not chain.rows[line].left


def _reached(rows: Sequence[Row]) -> Row:
    """The last row, with the left side of its chain if nothing but equalities lie between."""
    for row in reversed(rows):
        if not _is_equality(row):
            break
        if row.left:
            return Row(row.left, rows[-1].right)
    return Row(rows[-1].left, rows[-1].right)


def _is_equality(row: Row) -> bool:
    """With no condition or further formula beside it."""
    latex = " ".join(piece.latex for piece in row.right)
    outside = [token.text for token in tokens_of(latex.removeprefix("{}=")) if token.depth == 0]
    return latex.startswith("{}=") and not {"=", r"\quad", r"\qquad"} & {*outside}
