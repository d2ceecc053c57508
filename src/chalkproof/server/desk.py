"""The open documents, and the thread that proofreads whichever was edited last."""

import gc
import os
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic

from chalkproof.cache.store import user_store
from chalkproof.errors import explained
from chalkproof.files import Stamps, stamps
from chalkproof.judge.workers import Workers, worker_count
from chalkproof.read import ReadDocument, has_known_suffix, read_document, read_edited
from chalkproof.results import Finding
from chalkproof.search import Search, full_name
from chalkproof.server.analysis import Analysis
from chalkproof.server.buffers import Draft
from chalkproof.server.marks import Mark
from chalkproof.settings import Settings, read_settings, settings_file, settings_places

POLL_SECONDS = 0.5  # between looks at the files that the open documents depend on
# Garbage is not collected for so long after an edit, unless so many objects have piled up.
_HURRY_SECONDS, _MOST_UNCOLLECTED = 0.4, 300_000


class Outdated(Exception):
    """There is newer text to look at."""


@dataclass
class _Open:
    draft: Draft
    analysis: Analysis | None = None
    inputs: Stamps = field(default_factory=dict)  # as they were when it was last read
    # From which an edit can be read, while nothing but its own text has changed. The latest comes
    # first; the other is from before a half-typed formula made the whole be read again.
    readings: list[ReadDocument] = field(default_factory=list)
    refused: Draft | None = None  # the version that is not to be, or could not be, judged


class Desk:
    """`publish` is called from the desk's own thread."""

    def __init__(self, publish: Callable[[Draft, list[Mark]], None]) -> None:
        self._publish = publish
        self.on_finish: Callable[[], None] = lambda: None
        self._open: dict[str, _Open] = {}
        self._due: dict[str, None] = {}  # the most urgent last
        self._lock = threading.Condition()
        self._edits = 0
        self.workers = Workers(worker_count())
        self.workers.start(self.workers.count)
        threading.Thread(target=self._work, daemon=True).start()

    def put(self, draft: Draft) -> None:
        with self._lock:
            self._open.setdefault(draft.uri, _Open(draft)).draft = draft
            self._touch(draft)

    def close(self, uri: str) -> None:
        with self._lock:
            if closed := self._open.pop(uri, None):
                self._touch(closed.draft)
                self._publish(closed.draft, [])

    def _touch(self, draft: Draft) -> None:
        name = full_name(draft.path)
        for uri, other in self._open.items():
            if uri != draft.uri and name in map(full_name, other.inputs):
                other.readings, self._due[uri] = [], None
        self._due.pop(draft.uri, None)
        self._due[draft.uri] = None
        self._edits += 1
        self._lock.notify()

    def holding(self, uri: str) -> tuple[Analysis | None, bool]:
        """The analysis of a buffer as it now stands, and whether one is still to come."""
        with self._lock:
            for one in self._open.values():
                if any(buffer.uri == uri for buffer in one.draft.buffers.values()):
                    is_current = one.analysis and one.analysis.draft is one.draft
                    return one.analysis if is_current else None, one.refused is not one.draft
        return None, False

    def _work(self) -> None:
        while not self.workers.stopped:
            with self._lock:
                if not self._due:
                    self._lock.wait(POLL_SECONDS)
                if not self._due:
                    gc.enable()
                    self._look_at_files()
                    continue
                uri, edits = self._due.popitem()[0], self._edits
                if (one := self._open.get(uri)) is None:
                    continue
                draft, drafts = one.draft, {x.draft.path: x.draft.text for x in self._open.values()}
                readings = one.readings
            try:
                self._proofread(one, draft, drafts, readings, edits)
            except Outdated:
                with self._lock:
                    self._due = {uri: None} | self._due
            except Exception as error:  # it must cost one version of one document
                self._refuse(one, draft, explained(error, may_raise=False))

    def _look_at_files(self) -> None:
        for uri, one in self._open.items():
            if stamps(one.inputs) != one.inputs:
                one.readings, self._due[uri] = [], None

    def _proofread(
        self,
        one: _Open,
        draft: Draft,
        drafts: dict[Path, str],
        readings: list[ReadDocument],
        edits: int,
    ) -> None:
        """`readings` is changed in place, so that it stays dropped if `one` drops it meanwhile."""
        hurried_until = monotonic() + _HURRY_SECONDS
        (gc.disable if gc.get_count()[0] < _MOST_UNCOLLECTED else gc.enable)()

        def heed() -> None:
            if self._edits != edits:
                raise Outdated
            if monotonic() > hurried_until:
                gc.enable()

        old = one.inputs
        one.inputs = stamps([*old, *settings_places(draft.path.parent)])
        settings = _settings_for(draft.path)
        one.inputs |= stamps([*settings.context, *settings.macros])
        if not one.inputs.items() >= old.items():
            readings.clear()
        if not _is_for_checking(draft.path, settings):
            return self._refuse(one, draft)
        if written := next(filter(None, (read_edited(x, draft.text) for x in readings)), None):
            readings[:] = [written]
        else:
            written = read_document(draft.path, settings.context, settings.macros, drafts, heed)
            now = stamps([*written.inputs, *written.listings, *settings_places(draft.path.parent)])
            with self._lock:
                is_alike = now.keys() == one.inputs.keys()
                one.inputs = {path: one.inputs.get(path, stamp) for path, stamp in now.items()}
                readings[:] = [written, *readings[-1:]] if is_alike else [written]
                if not is_alike and self._edits != edits:  # perhaps in a file that is new to it
                    readings.clear()
        store = user_store() if settings.cache else None
        analysis = Analysis(draft, written, settings.strict, store, self.workers, one.analysis)
        one.analysis, one.refused = analysis, None
        analysis.run(heed, lambda: self._tell(one, draft, analysis.marks))
        return self.on_finish()

    def _refuse(self, one: _Open, draft: Draft, why: str = "") -> None:
        one.analysis, one.refused = None, draft
        finding = Finding(1, 1, 1, "error", "unreadable-file", why, 1)
        first = list(draft.buffers.values())[: bool(why)]
        self._tell(one, draft, [Mark(buffer.uri, 0, 0, finding) for buffer in first])

    def _tell(self, one: _Open, draft: Draft, marks: list[Mark]) -> None:
        with self._lock:
            if self._open.get(draft.uri) is one and one.draft is draft and not self.workers.stopped:
                self._publish(draft, marks)


def _settings_for(document: Path) -> Settings:
    file = settings_file(document.parent)
    return read_settings(file) if file else Settings(out=Path(os.devnull))


def _is_for_checking(document: Path, settings: Settings) -> bool:
    search = Search(settings.exclude, settings.root, settings.out, named_too=True)
    return has_known_suffix(document) and bool(search.documents([document]))
