"""The text that an editor has open, and places in it as the protocol counts them."""

import json
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from urllib.parse import urlsplit

from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from chalkproof.document import Source
from chalkproof.read import has_known_suffix
from chalkproof.read.files import source_of

# For text that has no file yet, by the editor's name for its language.
_LANGUAGES = {
    "markdown": ".md",
    "quarto": ".qmd",
    "rmd": ".Rmd",
    "mdx": ".mdx",
    "latex": ".tex",
    "tex": ".tex",
}
_BOM = "\ufeff"


def _path_of(uri: str) -> Path:
    """Text that has no file goes by the editor's name for it."""
    return Path(to_fs_path(uri) or Path(urlsplit(uri).path).name or "untitled")


@dataclass(frozen=True)
class Buffer:
    """One version of a file or a cell."""

    uri: str
    version: int
    text: str
    language: str
    codec: PositionCodec
    line_end: str = "\n"  # of the text as it was opened

    @cached_property
    def path(self) -> Path:
        path = _path_of(self.uri)
        if self.uri.startswith("file:") or (has_known_suffix(path) and path.suffix != ".ipynb"):
            return path.absolute()
        return Path(path.name + _LANGUAGES.get(self.language, "")).absolute()

    @cached_property
    def source(self) -> Source:
        """As the reader has it. Offsets count in this."""
        return source_of(self.path, self.text)

    def _margin(self, line: int) -> str:
        return _BOM * (line == 1 and self.text.startswith(_BOM))

    def position(self, offset: int) -> types.Position:
        line, column = self.source.position(offset)
        before = self._margin(line) + self.source.line(line)[: column - 1]
        return types.Position(line - 1, self.codec.client_num_units(before))

    def range(self, start: int, end: int) -> types.Range:
        return types.Range(self.position(start), self.position(end))

    def offset(self, position: types.Position) -> int:
        text, units = self.source.text, self.codec.client_num_units
        offset = self.source.offset(position.line + 1, 1)
        left = position.character - units(self._margin(position.line + 1))
        while left > 0 and text[offset : offset + 1] not in ("\n", ""):
            left, offset = left - units(text[offset]), offset + 1
        return offset

    def changed(self, change: types.TextDocumentContentChangeEvent, version: int) -> "Buffer":
        text = change.text
        if isinstance(change, types.TextDocumentContentChangePartial):
            old = self.source.text
            start, end = self.offset(change.range.start), self.offset(change.range.end)
            keeps_mark = (change.range.start.line, change.range.start.character) > (0, 0)
            text = self._margin(1) * keeps_mark + old[:start] + text + old[end:]
        return replace(self, version=version, text=text)


@dataclass(frozen=True)
class Draft:
    """A document as the editor has it: its one buffer, or the cells of a notebook."""

    uri: str
    path: Path
    text: str
    buffers: dict[int | None, Buffer]  # by the number of the cell

    @classmethod
    def of_file(cls, buffer: Buffer) -> "Draft":
        return cls(buffer.uri, buffer.path, buffer.text, {None: buffer})

    @classmethod
    def of_notebook(cls, uri: str, cells: list[tuple[str, Buffer]]) -> "Draft":
        """Each cell with its type, as a notebook's file has it."""
        stored = [{"cell_type": kind, "source": cell.text} for kind, cell in cells]
        path = _path_of(uri).absolute().with_suffix(".ipynb")
        numbered: dict[int | None, Buffer] = {n: cell for n, (_, cell) in enumerate(cells, 1)}
        return cls(uri, path, json.dumps({"cells": stored}), numbered)

    def cell_of(self, uri: str) -> int | None:
        return next(cell for cell, buffer in self.buffers.items() if buffer.uri == uri)
