"""Files to `Source`s."""

import json
from pathlib import Path

from chalkproof.document import Source
from chalkproof.errors import ChalkproofError
from chalkproof.read import limits


def load(path: Path, limit: int = limits.FILE_BYTES) -> Source:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise ChalkproofError(f"{path}: cannot read this file: {error.strerror}") from None
    check_size(path, len(data), limit)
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


def markdown_cells(notebook: Source) -> tuple[Source, ...]:
    path = notebook.path
    try:
        cells = json.loads(notebook.text)["cells"]
        sources = tuple(
            source_of(path, "".join(cell["source"]), number)
            for number, cell in enumerate(cells, 1)
            if cell["cell_type"] == "markdown"
        )
    except json.JSONDecodeError as error:
        place = f"{path}:{error.lineno}:{error.colno}"
        raise ChalkproofError(f"{place}: this notebook is not valid JSON: {error.msg}") from None
    except (KeyError, TypeError, ValueError, RecursionError):
        raise ChalkproofError(f"{path}: not a Jupyter notebook of format 4") from None
    check_size(path, sum(len(source.text) for source in sources), limits.FILE_BYTES)
    return sources
