"""A document as the rest of the program sees it: formulas and directives, with their places."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, TypeAlias

Format: TypeAlias = Literal["markdown", "latex", "text", "notebook"]

Block: TypeAlias = tuple[int, ...]  # a number for it, after one for each block that it is in

WITH_ARGUMENT = ("assume", "define", "log-base", "derive", "plot")
KEYWORDS = (*WITH_ARGUMENT, "wrong", "skip", "reset")  # of the directives


@dataclass(frozen=True)
class Source:
    """The text of a file, or of one notebook cell, with no byte-order mark and `\\n` line ends."""

    path: Path
    text: str
    cell: int | None = None

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(end.end() for end in re.finditer("\n", self.text))]

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, both from 1."""
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def offset(self, line: int, column: int) -> int:
        """The reverse of `position`. A place past the end of a line is at its end."""
        if line > len(self._line_starts):
            return len(self.text)
        return self._line_starts[line - 1] + min(column - 1, len(self.line(line)))

    def line(self, number: int) -> str:
        start = self._line_starts[number - 1]
        end = self.text.find("\n", start)
        return self.text[start:] if end < 0 else self.text[start:end]


@dataclass(frozen=True)
class Excerpt:
    """LaTeX taken from a source, with macros expanded and comments removed.

    `origins[i]` is the range of the source that `text[i]` came from: one character, or for a
    character of a macro's body, the whole call.
    """

    source: Source
    text: str
    origins: tuple[tuple[int, int], ...]

    def span(self, start: int, end: int) -> tuple[int, int]:
        """The range of the source behind `text[start:end]`, which must not be empty."""
        ranges = self.origins[start:end]
        return min(low for low, _ in ranges), max(high for _, high in ranges)


@dataclass(frozen=True)
class Formula:
    r"""`latex` has no `$`, `\[` or `{\displaystyle }` around it, but keeps `\begin{align}`."""

    latex: Excerpt
    display: bool
    extent: tuple[int, int]  # in the source, with its delimiters
    paragraph: int  # rises through the document
    before: str = ""  # the words of its sentence since the previous formula
    after: str = ""  # and up to the next
    sentence: int = 0  # rises through the document
    earlier: tuple[str, ...] = ()  # the sentences with no formula that come just before
    # Set only on a formula that a `derive` directive generated: the rule of each step. Its extent
    # and origins are then the directive's, and `before` is the sentence that introduces it.
    rules: tuple[str, ...] = ()


@dataclass(frozen=True)
class Directive:
    """`words` is what follows `chalk:`, trimmed."""

    words: Excerpt
    extent: tuple[int, int]  # in the source, with its comment marks


@dataclass(frozen=True)
class Section:
    """The start of a section, or of an exercise or example. A lower level encloses a higher."""

    level: int
    title: str
    block: Block = ()


@dataclass(frozen=True)
class Boundary:
    """What follows is in another block."""

    block: Block


@dataclass(frozen=True)
class Problem:
    """A fault in the file itself, such as an unclosed `$$`."""

    source: Source
    offset: int
    code: str
    message: str
    severity: Literal["error", "warning"] = "error"


Item: TypeAlias = Formula | Directive | Section | Boundary


def excerpt_of(item: Item) -> Excerpt | None:
    if isinstance(item, Formula):
        return item.latex
    return item.words if isinstance(item, Directive) else None


@dataclass(frozen=True)
class Document:
    path: Path
    format: Format
    sources: tuple[Source, ...]  # one, or a notebook's Markdown cells
    items: tuple[Item, ...]  # in reading order, after the directives of any context file
    problems: tuple[Problem, ...] = ()
