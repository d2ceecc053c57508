"""The Python interface: load one document, or check many."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from chalkproof.errors import ChalkproofError
from chalkproof.results import FileReport, Finding

if TYPE_CHECKING:
    from chalkproof.notes import Notes

Paths = Iterable[str | Path]


def load(path: str | Path, *, context: Paths = (), macros: Paths = ()) -> "Notes":
    """Reads a file. `context` files hold directives, and `macros` files TeX macros."""
    from chalkproof.notes import Notes
    from chalkproof.read import read_document

    return Notes(read_document(path, context, macros))


def loads(text: str, name: str = "notes.md") -> "Notes":
    """Reads text as if it were a file of this name."""
    from chalkproof.notes import Notes
    from chalkproof.read import read_text

    return Notes(read_text(text, name))


def check(
    paths: Paths, *, context: Paths = (), macros: Paths = (), cache: bool = True
) -> list[FileReport]:
    """A report for each file that is named, or found in a folder that is named."""
    from concurrent.futures import ThreadPoolExecutor

    from chalkproof.judge.workers import shared_workers
    from chalkproof.read import read_text

    context, macros = list(context), list(macros)

    read_text("", "empty.txt", context, macros)  # a fault in these files is no document's

    def report(path: Path) -> FileReport:
        try:
            return load(path, context=context, macros=macros).check()
        except ChalkproofError as error:
            finding = Finding(1, 1, 1, "error", "unreadable-file", str(error), 1)
            return FileReport(path, findings=[finding], unreadable=True)

    workers = shared_workers()
    files = ThreadPoolExecutor(2)  # one file's steps keep the workers busy while another is read
    try:
        return list(files.map(report, find_documents(paths)))
    except BaseException:
        workers.stop()
        raise
    finally:
        files.shutdown(cancel_futures=True)


def find_documents(paths: Paths) -> list[Path]:
    from chalkproof.read import SUFFIXES

    found: list[Path] = []
    for path in map(Path, paths):
        if not path.is_dir():
            found.append(path)
            continue
        inside = (
            file for file in sorted(path.rglob("*")) if file.suffix in SUFFIXES and file.is_file()
        )
        found += [
            f for f in inside if not any(part.startswith(".") for part in f.relative_to(path).parts)
        ]
    return list(dict.fromkeys(found))
