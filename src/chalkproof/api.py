"""The Python interface: load one document, or check or fix many."""

from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from chalkproof.batch import Batch
from chalkproof.cache.store import user_store
from chalkproof.results import FileReport
from chalkproof.search import Search

if TYPE_CHECKING:
    from chalkproof.fixes import Fixed
    from chalkproof.notes import Notes

Paths: TypeAlias = str | PathLike[str] | Iterable[str | PathLike[str]]  # one, or several
Progress: TypeAlias = Callable[[float], None]  # hears what share is done, from any thread


def load(
    path: str | Path, *, context: Paths = (), macros: Paths = (), cache: bool = True
) -> "Notes":
    """Reads a file. `context` files hold directives, and `macros` files TeX macros."""
    from chalkproof.notes import Notes
    from chalkproof.read import read_document

    written = read_document(path, _paths(context), _paths(macros))
    return Notes(written, user_store() if cache else None)


def loads(text: str, name: str = "notes.md") -> "Notes":
    """Reads text as if it were a file of this name. The cache is not used."""
    from chalkproof.notes import Notes
    from chalkproof.read import read_text

    return Notes(read_text(text, name))


def check(
    paths: Paths,
    *,
    context: Paths = (),
    macros: Paths = (),
    cache: bool = True,
    search: Search | None = None,
    progress: Progress | None = None,
    drafts: Mapping[Path, str] | None = None,
) -> list[FileReport]:
    """A report for each file that is named, found in a folder, or in the body of one of those.

    `drafts` has text to read in place of what some files hold.
    """
    return _batch(paths, context, macros, cache, search, progress, drafts).check()


def fix(
    paths: Paths,
    *,
    context: Paths = (),
    macros: Paths = (),
    cache: bool = True,
    search: Search | None = None,
    progress: Progress | None = None,
) -> list["Fixed"]:
    """Like `check`, but first applies the unambiguous fixes to the files.

    A file outside its document's project is edited only if it is among `paths`.
    """
    batch = _batch(paths, context, macros, cache, search, progress)
    return batch.fix(search.project if search else None)


def _batch(
    paths: Paths,
    context: Paths,
    macros: Paths,
    cache: bool,
    search: Search | None,
    progress: Progress | None,
    drafts: Mapping[Path, str] | None = None,
) -> Batch:
    named, store = _paths(paths), user_store() if cache else None
    files = (search or Search()).documents(named)
    return Batch(
        files, named, _paths(context), _paths(macros), store, progress or (lambda _: None), drafts
    )


def _paths(given: Paths) -> list[Path]:
    return [Path(given)] if isinstance(given, str | PathLike) else list(map(Path, given))
