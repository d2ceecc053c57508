"""Checks or fixes many files, with the cores kept busy and the unchanged files left unread."""

import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from chalkproof.cache.reports import Reports
from chalkproof.cache.store import Store
from chalkproof.errors import ChalkproofError, explained
from chalkproof.project import Project, project_of, resolved
from chalkproof.rereading import disputed_among, disputed_within, settled
from chalkproof.results import FileReport, Finding
from chalkproof.search import chapters_among, full_name

if TYPE_CHECKING:
    from chalkproof.fixes import Fixed
    from chalkproof.judge.workers import Workers
    from chalkproof.notes import Notes
    from chalkproof.read import ReadDocument

_EARLY_WORKERS = 2  # more would slow the reading of a short document
_READY_CHARACTERS = 2_000_000  # of documents that wait in memory; the others are read again
_OPENERS = (b"$", rb"\(", rb"\[", rb"\begin{", rb"\displaystyle")


class _Tally:
    """What share of the work is done, by the sizes of the files."""

    def __init__(self, paths: Sequence[Path], progress: Callable[[float], None]) -> None:
        self.sizes = {p: 1 + (p.stat().st_size if os.path.isfile(p) else 0) for p in paths}
        self._done = dict.fromkeys(paths, 0)
        self._sum, self._total = 0, sum(self.sizes.values())
        self._progress, self._lock = progress, Lock()

    def advance(self, path: Path, share: float) -> None:
        with self._lock:
            gain = max(round(share * self.sizes[path]) - self._done[path], 0)
            self._done[path] += gain
            self._sum += gain
        self._progress(self._sum / self._total)


class Batch:
    def __init__(
        self,
        files: Sequence[Path],
        named: Sequence[Path],
        context: Sequence[Path],
        macros: Sequence[Path],
        store: Store | None,
        progress: Callable[[float], None],
        drafts: Mapping[Path, str] | None = None,
    ) -> None:
        self._drafts = dict(drafts or {})
        self._files = {full_name(file): file for file in files}
        self._named = set(named)  # the others were found in a folder
        self._context, self._macros = context, macros
        self._store = store
        self._kept = Reports(store, context, macros) if store and not drafts else None
        self._progress = progress
        self._bodies: dict[Path, list[Path]] = {}
        self._ready: dict[Path, ReadDocument] = {}  # read for their bodies, and not yet judged
        self._room = _READY_CHARACTERS
        self._tally = _Tally((), progress)

    def check(self) -> list[FileReport]:
        files, kept = self._files.values(), self._kept
        known = {path: found for path in files if kept and (found := kept.get(path))}
        covered = {full_name(report.path) for reports in known.values() for report in reports}
        if self._files.keys() - covered:
            from chalkproof.judge.workers import shared_workers

            shared_workers().start(_EARLY_WORKERS)
        documents = self._documents(known)
        if waiting := [path for path in documents if path not in known]:
            known |= self._judge_all(waiting)
        reports = [report for path in documents for report in known[path]]
        disputed = disputed_among(reports)
        return [shown for report in reports if (shown := self._listed(settled(report, disputed)))]

    def fix(self, chooser: Project | None) -> list["Fixed"]:
        """`chooser` is the project that named the paths, if the user did not."""
        documents = self._documents({})
        disputed = self._disputed(documents)
        self._begin(documents)
        return [
            replace(fixed, report=report)
            for path in documents  # in turn: two may have a chapter in common
            for fixed in self._fix(path, chooser, disputed)
            if (report := self._listed(fixed.report))
        ]

    def _read(self, path: Path, drafts: Mapping[Path, str] | None = None) -> "ReadDocument":
        from chalkproof.read import read_document

        return read_document(path, self._context, self._macros, {**self._drafts, **(drafts or {})})

    def _documents(self, known: Mapping[Path, list[FileReport]]) -> list[Path]:
        """The files, but for those that are checked in the body of another."""

        def body_of(path: Path) -> list[Path]:
            return [part.path for part in known[path][1:]] if path in known else self._body(path)

        known_first = sorted(self._files.values(), key=lambda path: path not in known)
        chapters = chapters_among(known_first, body_of)
        return [path for name, path in self._files.items() if name not in chapters]

    def _body(self, path: Path) -> list[Path]:
        if path not in self._bodies:
            try:
                written = self._read(path)
            except Exception:  # it is reported when its turn comes
                return self._bodies.setdefault(path, [])
            self._bodies[path] = [chapter.path for chapter in written.chapters]
            size = sum(len(source.text) for source in (*written.sources, *written.chapters))
            if size <= self._room:
                self._ready[path], self._room = written, self._room - size
        return self._bodies[path]

    def _disputed(self, documents: Sequence[Path]) -> set[str]:
        """The chapters of several documents that do not all ask for the same fixes."""
        bodies = {
            path: set(map(full_name, self._body(path))) for path in documents if documents[1:]
        }
        readers = Counter(name for body in bodies.values() for name in body)
        sharing = [path for path, body in bodies.items() if any(readers[name] > 1 for name in body)]
        # The fixing has the progress bar to itself.
        quiet = Batch(sharing, (), self._context, self._macros, self._store, lambda _: None)
        judged = quiet._judge_all(sharing) if sharing else {}
        return disputed_among(report for reports in judged.values() for report in reports)

    def _begin(self, paths: Sequence[Path]) -> None:
        from chalkproof.read import read_text

        read_text("", "empty.txt", self._context, self._macros)  # a fault here is no document's
        self._tally = _Tally(paths, self._progress)

    def _judge_all(self, paths: Sequence[Path]) -> dict[Path, list[FileReport]]:
        from concurrent.futures import ThreadPoolExecutor

        from chalkproof.judge.workers import shared_workers, worker_count

        self._begin(paths)
        # A walk waits for some verdicts, so several go on at once. The longest start first, lest
        # one be left to run alone at the end.
        paths = sorted(paths, key=lambda path: -self._tally.sizes[path])
        workers, walks = shared_workers(), ThreadPoolExecutor(worker_count() + 2)
        try:
            with workers.stopped_on(BaseException):
                return dict(
                    zip(paths, walks.map(partial(self._judge, workers), paths), strict=True)
                )
        finally:
            walks.shutdown(cancel_futures=True)

    def _judge(self, workers: "Workers", path: Path) -> list[FileReport]:
        from chalkproof.notes import Notes

        try:
            written = self._ready.pop(path, None) or self._read(path)
            notes = Notes(written, self._store, workers, partial(self._tally.advance, path))
            reports = notes.reports()
            disputed = disputed_within(notes.document, reports)
            reports = [settled(report, disputed) for report in reports]
        except Exception as error:
            return [_failed(path, error)]
        self._tally.advance(path, 1)
        if self._kept and notes.complete:
            self._kept.put(path, written.inputs, written.listings, reports)
        return reports

    def _fix(self, path: Path, chooser: Project | None, disputed: set[str]) -> list["Fixed"]:
        from chalkproof.fixes import Fixed, fix_file
        from chalkproof.notes import Notes

        def read_with(file: Path, text: str) -> "ReadDocument":
            return self._read(path, {file: text})

        outcomes: dict[Path, Fixed] = {}
        try:
            notes = Notes(
                self._read(path), self._store, progress=partial(self._tally.advance, path)
            )
            disputed = disputed | disputed_within(notes.document, notes.reports())
            files = [path, *(source.path for source in notes.document.chapters)]
            for file in (file for file in files if full_name(file) not in disputed):
                if self._may_edit(file, path, chooser):
                    outcomes[file] = fix_file(notes, partial(read_with, file), file)
                else:
                    outcomes[file] = Fixed(notes.check(), refusal=_why_not_fixed(notes, file))
                if outcomes[file].applied and files[1:]:
                    notes = notes.alike(self._read(path))
            reports = [outcomes[path].report] if outcomes and not files[1:] else notes.reports()
        except Exception as error:  # what was written before it is still told
            edited = (file for file, fixed in outcomes.items() if fixed.applied)
            reports = [_failed(file, error) for file in dict.fromkeys([path, *edited])]
        return [
            replace(outcomes.get(report.path, Fixed(report)), report=settled(report, disputed))
            for report in reports
        ]

    def _may_edit(self, file: Path, document: Path, chooser: Project | None) -> bool:
        if chooser:
            return chooser.holds(file)
        project = project_of(self._files.get(full_name(file), document))
        return project.holds(file) or resolved(file) in map(resolved, self._named)

    def _listed(self, report: FileReport) -> FileReport | None:
        """The report under the name that the user knows, if there is a reason to show it."""
        path = self._files.get(full_name(report.path))
        if path is None:
            return report if report.formulas or report.findings else None
        if path not in self._named and path.suffix.lower() == ".txt" and not report.formulas:
            if not (report.unreadable and _may_have_formulas(path)):
                return FileReport(path)  # most text files are not meant for us
        return replace(report, path=path)


def _why_not_fixed(notes: "Notes", outsider: Path) -> str:
    errors = (e for report in notes.reports() if report.path == outsider for e in report.errors)
    if any(error.fix and error.fix.unambiguous for error in errors):
        return f"{outsider} is outside the project; to have it fixed, name it on the command line"
    return ""


def _may_have_formulas(path: Path) -> bool:
    from chalkproof.read.limits import FILE_BYTES

    try:
        with path.open("rb") as file:
            start = file.read(FILE_BYTES)
    except OSError:
        return True
    return any(opener in start for opener in _OPENERS)


def _failed(path: Path, error: Exception) -> FileReport:
    is_foreseen = isinstance(error, ChalkproofError)
    code = "unreadable-file" if is_foreseen else "internal-error"
    message = str(error) if is_foreseen else f"{path}: {explained(error)}"
    finding = Finding(1, 1, 1, "error", code, message, 1)
    return FileReport(path, findings=[finding], unreadable=True)
