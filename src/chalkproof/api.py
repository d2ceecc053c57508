"""The Python interface: load one document, or check or fix many."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from chalkproof.errors import ChalkproofError
from chalkproof.results import FileReport, Finding

if TYPE_CHECKING:
    from chalkproof.fixes import Fixed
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

    context, macros = _shared_files(context, macros)

    def report(path: Path) -> FileReport:
        try:
            return load(path, context=context, macros=macros).check()
        except ChalkproofError as error:
            return _unreadable(path, error)

    files = ThreadPoolExecutor(2)  # one file's steps keep the workers busy while another is read
    try:
        with _workers_stopped_on_failure():
            return list(files.map(report, find_documents(paths)))
    finally:
        files.shutdown(cancel_futures=True)


def fix(paths: Paths, *, context: Paths = (), macros: Paths = ()) -> list["Fixed"]:
    """Like `check`, but first applies the unambiguous fixes to the files."""
    from chalkproof.fixes import Fixed, fix_file
    from chalkproof.read import read_text

    context, macros = _shared_files(context, macros)

    def fixed(path: Path) -> Fixed:
        try:
            notes = load(path, context=context, macros=macros)
            return fix_file(notes, lambda text: read_text(text, path, context, macros))
        except ChalkproofError as error:
            return Fixed(_unreadable(path, error))

    with _workers_stopped_on_failure():
        return [fixed(path) for path in find_documents(paths)]  # in turn: two may be one file


def _shared_files(context: Paths, macros: Paths) -> tuple[Paths, Paths]:
    from chalkproof.read import read_text

    context, macros = list(context), list(macros)
    read_text("", "empty.txt", context, macros)  # a fault in these files is no document's
    return context, macros


def _unreadable(path: Path, error: ChalkproofError) -> FileReport:
    finding = Finding(1, 1, 1, "error", "unreadable-file", str(error), 1)
    return FileReport(path, findings=[finding], unreadable=True)


@contextmanager
def _workers_stopped_on_failure() -> Iterator[None]:
    from chalkproof.judge.workers import shared_workers

    workers = shared_workers()
    try:
        yield
    except BaseException:
        workers.stop()
        raise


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
