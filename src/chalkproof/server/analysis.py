"""One pass over one version of a document, and what it has found so far."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, replace
from time import monotonic

from chalkproof.bind.chain import Chain
from chalkproof.bind.walk import Placed, Walk
from chalkproof.cache.chains import Remembering
from chalkproof.cache.store import Store
from chalkproof.document import Directive, Formula, excerpt_of
from chalkproof.judge.documents import FOUND_LAST, Judging
from chalkproof.judge.places import fault_finding, problem_finding
from chalkproof.judge.workers import Result, Workers
from chalkproof.notes import Notes
from chalkproof.read import ReadDocument
from chalkproof.read.edited import change_between
from chalkproof.report.entries import not_proved
from chalkproof.report.summary import undecided
from chalkproof.rereading import settled
from chalkproof.results import FileReport, Finding, Step
from chalkproof.server.buffers import Buffer, Draft
from chalkproof.server.jobs import NearestFirst, Recent, is_ready
from chalkproof.server.marks import Mark

_PATIENCE = 0.3  # seconds for which the edited formulas have the machine to themselves
_MOST_IN_FOCUS = 8
_BEAT = 0.01  # between looks at whether the text has changed again
_BETWEEN_REPORTS = 0.15


@dataclass(frozen=True)
class Seen:
    """A step, at its offsets in a buffer."""

    step: Step
    start: int
    end: int
    formula: Formula
    findings: list[Finding]


class Analysis:
    """`run` is for one thread. Others may ask what it has found."""

    def __init__(
        self,
        draft: Draft,
        written: ReadDocument,
        strict: bool,
        store: Store | None,
        workers: Workers,
        earlier: "Analysis | None",
    ) -> None:
        self.draft, self.written, self._strict = draft, written, strict
        notes = Notes(written, store, workers)
        self.document = notes.document
        self.walk: Walk = Walk(self.document, earlier.walk if earlier else None, keeps=True)
        self._queue = NearestFirst(workers)
        pool = Remembering(self._queue, store) if store else self._queue
        self._recent: Recent = Recent(pool, earlier._recent if earlier else None)
        self._judging = Judging(self.document, self._recent, notes.graph, self.walk)
        self.is_finished = False
        self._reached = 0  # every item before this has been handed in
        self._focus: range = earlier._focus if earlier else range(1)  # the edited items
        self._stale = list(self._carried_over(earlier)) if earlier else []
        self.marks: list[Mark] = self._stale
        self._found: dict[int, list[Mark]] = {}  # by the place in the judging's `chains`
        self._previews: dict[int, Future[Result]] = {}  # likewise: verdicts ahead of their fixes

    def _carried_over(self, earlier: "Analysis") -> Iterator[Mark]:
        """Its marks stay, where the edit has moved them, until their formulas are judged anew."""
        before = {buffer.uri: buffer for buffer in earlier.draft.buffers.values()}
        for buffer in (x for x in self.draft.buffers.values() if x.uri in before):
            change = change_between(before[buffer.uri].source.text, buffer.source.text)
            yield from (mark.moved(change) for mark in earlier.marks if mark.uri == buffer.uri)
            if before[buffer.uri].text != buffer.text:
                later = self.items_in(buffer, change.start, len(buffer.text))
                first = next(iter(later), len(self.document.items))
                last = max(self.items_in(buffer, change.start, change.new_end), default=first)
                self._focus = range(first, last + 1)[:_MOST_IN_FOCUS]

    def run(self, heed: Callable[[], None], tell: Callable[[], None]) -> None:
        """`tell` hears when `marks` have changed, and at the end. `heed` may raise to end it."""
        told, chains, recent, focus = monotonic(), self._judging.chains, self._recent, self._focus
        watched: set[Future[Result]] = set()  # of the edited items: each is told of at once

        def beat(at_once: bool = False) -> None:
            nonlocal told, watched
            heed()
            done = {future for future in watched if future.done()}
            if done or at_once or monotonic() > told + _BETWEEN_REPORTS:
                if (marks := self._marks_so_far()) != self.marks:
                    self.marks = marks
                    tell()
                told, watched = monotonic(), watched - done

        def wait_for(futures: Iterable[Future[Result]], seconds: float) -> None:
            pending, end = {x for x in futures if not x.done()}, monotonic() + seconds
            while pending and monotonic() < end:
                pending = wait(pending, _BEAT, FIRST_COMPLETED).not_done
                beat()

        def attend_to_focus() -> None:
            self._preview_focus()
            watched.update(x for at, x in chains if x and at.item in focus)
            whole = set(watched)
            watched.update(self._previews.values())
            wait_for(whole, _PATIENCE)
            beat(at_once=True)
            for _ in recent.catch_up():
                beat()

        try:
            has_passed = False
            for item in self._judging.hand_in(lambda item: bool(self._buffer_of(item))):
                self._reached, self._queue.distance = item, abs(item - focus.start)
                # A where-clause comes before its formula, so that may still be to come.
                if not has_passed and item >= focus.stop and not self._explains_focus(item):
                    has_passed = True
                    attend_to_focus()
                recent.is_putting_off = not has_passed and item not in focus
                beat()
            self._reached = len(self.document.items)
            if not has_passed:
                attend_to_focus()
            recent.complete()
            wait_for(self._judging.futures, float("inf"))
            beat(at_once=len(self._judging.chains) > 100)  # the whole report then takes a while
            report = self._judging.finish(lambda _: beat()).report
        except BaseException:
            self._queue.withdraw()
            raise
        self.marks, self._stale, self.is_finished = self._marks_of(report), [], True
        tell()

    def _preview_focus(self) -> None:
        """A spare worker judges an edited chain without the search for a fix."""
        chains = enumerate(self._judging.chains)
        waiting = [(n, at) for n, (at, x) in chains if at.item in self._focus and not is_ready(x)]
        for number, placed in waiting[: self._queue.spare]:
            self._previews[number] = self._queue.submit(replace(placed.chain, wants_fixes=False))

    def _explains_focus(self, item: int) -> bool:
        entry = self.walk.outline.entries.get(item)
        return bool(entry and entry.explained and entry.explained.item in self._focus)

    def _marks_so_far(self) -> list[Mark]:
        judging, document, pending = self._judging, self.document, set()
        previewed = []
        for number, (placed, future) in enumerate(judging.chains):
            if number in self._found:
                continue
            if not is_ready(future):
                if (preview := self._previews.get(number)) and is_ready(preview):
                    previewed += self._marks_of(judging.report_on([(placed, preview)]))
                else:
                    pending.add(placed.item)
            elif future and (self._strict or any(x.remarks for x in future.result().value)):
                self._found[number] = self._marks_of(judging.report_on([(placed, future)]))
            else:
                self._found[number] = []
        faults = [problem_finding(document, problem) for problem in document.problems]
        faults += [fault_finding(document, fault) for fault in judging.faults]
        marks = self._marks_of(FileReport(document.path, findings=faults))
        marks += [mark for found in (*self._found.values(), previewed) for mark in found]
        self._stale = [mark for mark in self._stale if self._is_open(mark, pending)]
        places = {(mark.uri, mark.start) for mark in marks}
        marks += [mark for mark in self._stale if (mark.uri, mark.start) not in places]
        return sorted(marks, key=lambda mark: (mark.uri, mark.start))

    def _is_open(self, mark: Mark, pending: set[int]) -> bool:
        """Whether a mark from before the edit is in something that is not yet judged again."""
        buffer = self.draft.buffers[self.draft.cell_of(mark.uri)]
        items = self.items_in(buffer, mark.start, mark.end) if mark.finding.item is not None else []
        is_last = mark.finding.code in FOUND_LAST
        return any(is_last or item in pending or item >= self._reached for item in items)

    def _marks_of(self, report: FileReport) -> list[Mark]:
        report, buffers = settled(report, set()), self.draft.buffers
        marks = [
            Mark.of(found, buffers[found.cell])
            for found in (*report.findings, *report.suspects)
            if not found.origin and found.cell in buffers
        ]
        marks += self._of_shared_files(report)
        for seen in self._seen(report) if self._strict else ():
            if undecided(seen.step) and not seen.findings:
                uri = buffers[seen.step.cell].uri
                marks.append(
                    Mark(uri, seen.start, seen.end, replace(not_proved(seen.step), item=0))
                )
        return marks

    def _of_shared_files(self, report: FileReport) -> Iterator[Mark]:
        """A fault in a context or macro file bears on it all, and is shown at its top."""
        chapters = {str(source.path) for source in self.document.chapters}
        for buffer in list(self.draft.buffers.values())[:1]:
            for found in (x for x in report.findings if x.origin and x.origin not in chapters):
                message = f"{found.origin}:{found.mark_line}: {found.message}"
                yield Mark(buffer.uri, 0, 0, replace(found, message=message, item=None))

    def _seen(self, report: FileReport) -> Iterator[Seen]:
        for step in report.steps:
            layout, formula = step.layout, self.document.items[step.layout.item]
            assert isinstance(formula, Formula)
            start, end = formula.latex.span((layout.left or layout.sign)[0], layout.right[1])
            source, findings = formula.latex.source, []
            for found in (*report.findings, *report.suspects):
                if found.item == layout.item and (found.line, found.rule) == (step.line, step.rule):
                    is_inside = start <= source.offset(found.mark_line, found.column) <= end
                    findings += [found] * (is_inside or bool(found.rule))
            yield Seen(step, start, end, formula, findings)

    def _buffer_of(self, number: int) -> Buffer | None:
        """`None` for an item of a chapter, which is judged when that is opened."""
        source = excerpt.source if (excerpt := excerpt_of(self.document.items[number])) else None
        if source is None or any(source.path == one.path for one in self.document.chapters):
            return None
        return self.draft.buffers.get(source.cell) or next(iter(self.draft.buffers.values()), None)

    def items_in(self, buffer: Buffer, start: int, end: int) -> list[int]:
        """The formulas and directives that touch this range."""
        own = self.document.path, self.draft.cell_of(buffer.uri)
        return [
            number
            for number, item in enumerate(self.document.items)
            if isinstance(item, Formula | Directive)
            if item.extent[0] <= end and start <= item.extent[1]
            if (excerpt := excerpt_of(item)) and (excerpt.source.path, excerpt.source.cell) == own
        ]

    def _chains_of(self, items: list[int]) -> list[tuple[Placed, Future[Result] | None]]:
        wanted = set(items)
        return [pair for pair in list(self._judging.chains) if pair[0].item in wanted]

    def chains_of(self, item: int) -> list[Chain]:
        return [placed.chain for placed, _ in self._chains_of([item])]

    def has_judged(self, items: list[int]) -> bool:
        is_past = max(items, default=-1) < self._reached
        return is_past and all(is_ready(future) for _, future in self._chains_of(items))

    def steps_of(self, items: list[int]) -> list[Seen]:
        """Those of the author's own that have been judged."""
        ready = (x for x in self._chains_of(items) if is_ready(x[1]) and not x[0].chain.generated)
        return [seen for pair in ready for seen in self._seen(self._judging.report_on([pair]))]
