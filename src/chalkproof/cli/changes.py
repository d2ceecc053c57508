"""Tells which documents have changed, by polling: that works alike on every file system."""

from collections.abc import Callable, Iterable
from pathlib import Path

from chalkproof.files import Stamps, stamps


class Watcher:
    def __init__(
        self, documents: Callable[[], list[Path]], shared: Callable[[], list[Path]]
    ) -> None:
        """`shared` lists the files that bear on every document."""
        self._documents, self._shared = documents, shared
        self._inputs: dict[Path, Stamps] = {}  # by document, as they were when it was read
        self._shared_stamps: Stamps = {}

    def poll(self) -> tuple[list[Path], list[Path]]:
        """All the documents, and those that have changed since the last poll."""
        documents, shared = self._documents(), stamps(self._shared())
        now = {path: stamps(self._inputs.get(path, [path])) for path in documents}
        # When a document goes, another may be free of a clash with it, or be a chapter no longer.
        same = shared == self._shared_stamps and self._inputs.keys() <= now.keys()
        before = self._inputs if same else {}
        self._inputs, self._shared_stamps = now, shared
        return documents, [path for path in documents if now[path] != before.get(path)]

    def note_inputs(self, document: Path, inputs: Iterable[Path]) -> None:
        """A stamp from before the build is kept, so that a save during it is not missed."""
        known = self._inputs[document]
        now = stamps((document, *inputs))
        self._inputs[document] = {path: known.get(path, stamp) for path, stamp in now.items()}
