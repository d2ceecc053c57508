"""Files to `Source`s."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from chalkproof.document import Source
from chalkproof.errors import ChalkproofError
from chalkproof.files import tex_files_in
from chalkproof.read import limits


class Files:
    """Loads the files of one document, and notes each one that the reading depended on."""

    def __init__(self, drafts: Mapping[Path, str]) -> None:
        # Text to read in place of what a file holds, under any spelling of its path.
        self._drafts = {os.path.abspath(path): text for path, text in drafts.items()}
        self.digests: dict[Path, str | None] = {}  # `None` for one that was looked for in vain
        self.listings: dict[Path, list[str]] = {}  # the TeX files of each folder that was searched

    def tex_files(self, folder: Path) -> list[str]:
        return self.listings.setdefault(folder, tex_files_in(folder))

    def exists(self, path: Path) -> bool:
        with suppress(OSError, ValueError):
            if path.is_file():
                if path not in self.digests:
                    with suppress(ChalkproofError):
                        self._bytes(path, limits.FILE_BYTES)
                return True
        self.digests[path] = None
        return False

    def load(self, path: Path, limit: int = limits.FILE_BYTES) -> Source:
        if (draft := self._drafts.get(os.path.abspath(path))) is not None:
            check_size(path, len(draft), limit)
            self.digests.setdefault(path, None)
            return source_of(path, draft)
        return decoded(path, self._bytes(path, limit))

    def _bytes(self, path: Path, limit: int) -> bytes:
        try:
            with path.open("rb") as file:
                data = file.read(limit + 1)
        except OSError as error:
            self.digests[path] = error.strerror
            is_shut = os.path.isdir(path) and not isinstance(error, IsADirectoryError)
            failure = "cannot search this folder" if is_shut else "cannot read this file"
            raise ChalkproofError(f"{path}: {failure}: {error.strerror}") from None
        self.digests[path] = sha256(data).hexdigest()
        check_size(path, len(data), limit)
        return data


def decoded(path: Path, data: bytes) -> Source:
    try:
        return source_of(path, data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        readable = source_of(path, error.object[: error.start].decode())
        line, column = readable.position(len(readable.text))
        raise ChalkproofError(
            f"{path}:{line}:{column}: byte 0x{error.object[error.start]:02x} is not UTF-8; "
            "save the file as UTF-8"
        ) from None


def check_size(path: Path, size: int, limit: int) -> None:
    if size > limit:
        raise ChalkproofError(f"{path}: larger than the limit of {limit // 10**6} MB; split it")


def source_of(path: Path, text: str, cell: int | None = None) -> Source:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return Source(path, text, cell)


@dataclass(frozen=True)
class Cells:
    markdown: tuple[Source, ...]
    typeset: tuple[Source, ...]  # raw cells, and code under a magic that makes it text


def cells_of(notebook: Source) -> Cells:
    path = notebook.path
    markdown: list[Source] = []
    typeset: list[Source] = []
    try:
        for number, cell in enumerate(json.loads(notebook.text)["cells"], 1):
            kind, text = cell["cell_type"], "".join(cell["source"])
            if kind == "markdown":
                markdown.append(source_of(path, text, number))
            elif kind == "raw" or text.startswith(("%%latex", "%%markdown")):
                typeset.append(source_of(path, text, number))
    except json.JSONDecodeError as error:
        place = f"{path}:{error.lineno}:{error.colno}"
        raise ChalkproofError(f"{place}: this notebook is not valid JSON: {error.msg}") from None
    except (KeyError, TypeError, ValueError, RecursionError):
        raise ChalkproofError(f"{path}: not a Jupyter notebook of format 4") from None
    check_size(path, sum(len(source.text) for source in markdown), limits.FILE_BYTES)
    return Cells(tuple(markdown), tuple(typeset))
