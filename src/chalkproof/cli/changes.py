"""Tells which documents have changed, by polling: that works alike on every file system."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeAlias

_Stamps: TypeAlias = dict[Path, tuple[int, ...] | None]


class Watcher:
    def __init__(
        self, documents: Callable[[], list[Path]], shared: Callable[[], list[Path]]
    ) -> None:
        """`shared` lists the files that bear on every document."""
        self._documents, self._shared = documents, shared
        self._inputs: dict[Path, _Stamps] = {}  # by document, as they were when it was read
        self._shared_stamps: _Stamps = {}

    def poll(self) -> tuple[list[Path], list[Path]]:
        """All the documents, and those that have changed since the last poll."""
        documents, shared = self._documents(), _stamps(self._shared())
        now = {path: _stamps(self._inputs.get(path, [path])) for path in documents}
        # When a document goes, another may be free of a clash with it, or be a chapter no longer.
        same = shared == self._shared_stamps and self._inputs.keys() <= now.keys()
        before = self._inputs if same else {}
        self._inputs, self._shared_stamps = now, shared
        return documents, [path for path in documents if now[path] != before.get(path)]

    def note_inputs(self, document: Path, inputs: Iterable[Path]) -> None:
        """A stamp from before the build is kept, so that a save during it is not missed."""
        known = self._inputs[document]
        self._inputs[document] = {
            path: known.get(path, _stamp(path)) for path in (document, *inputs)
        }


def _stamps(paths: Iterable[Path]) -> _Stamps:
    return {path: _stamp(path) for path in paths}


def _stamp(path: Path) -> tuple[int, ...] | None:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
