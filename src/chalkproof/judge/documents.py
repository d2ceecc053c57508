"""Judges a whole document, and gives each ruling its place in the file.

Only directives are elaborated in this process, so that package is imported when one is met.
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TYPE_CHECKING, TypeAlias

from chalkproof.bind.chain import Kind
from chalkproof.bind.context import Context
from chalkproof.bind.walk import (
    Directed,
    Event,
    Fault,
    Placed,
    Request,
    Walk,
    bad_directive,
    our_fault,
)
from chalkproof.document import Document, Formula
from chalkproof.errors import ChalkproofError
from chalkproof.judge.places import fault_finding, problem_finding, step_and_findings
from chalkproof.judge.rulings import Remark, Ruling
from chalkproof.judge.workers import Pool, Result
from chalkproof.messages import say
from chalkproof.results import SUSPECT, FileReport, Graph, Step
from chalkproof.syntax.atoms import Unreadable

if TYPE_CHECKING:
    from chalkproof.elaborate.plots import Plot

Tracer: TypeAlias = Callable[["Plot"], Graph]


# The codes of the findings that only `finish` gives.
FOUND_LAST = _CONTRADICTION, _MISSING_SLIP = "contradiction", "missing-slip"


@dataclass
class Judged:
    report: FileReport
    contexts: dict[int, Context]  # just before each `reset` and at the end, by those places
    graphs: dict[int, Graph]  # by the place of their directives in `document.items`


class Judging:
    """Go through `hand_in`; `finish` then waits for the workers."""

    def __init__(
        self,
        document: Document,
        workers: Pool,
        trace: Tracer | None = None,
        walk: Walk | None = None,
    ) -> None:
        self.document, self.walk = document, walk or Walk(document)
        self._workers, self._trace = workers, trace
        self.chains: list[tuple[Placed, Future[Result] | None]] = []
        self.faults: list[Fault] = []
        self._assumed: list[tuple[Directed, Future[Result]]] = []
        self._graphs: dict[int, Graph] = {}

    def hand_in(self, wanted: Callable[[int], bool]) -> Iterator[int]:
        """Gives the place of each item in `document.items`, before its work goes to the workers."""
        for item, events in groupby(self.walk, lambda event: event.item):
            if wanted(item):
                yield item
                for event in events:
                    self._take(event)

    def _take(self, event: Event) -> None:
        try:
            match event:
                case Placed():
                    self.chains.append((event, _submitted(event, self._workers)))
                case Directed(item, context):
                    from chalkproof.elaborate.models import check_directive

                    check_directive(context, item)
                    if any(premise.item == item for premise in context.premises):
                        self._assumed.append((event, self._workers.submit(context)))
                case Request(item, "plot", argument, context):
                    from chalkproof.elaborate.plots import read_plot

                    plot = read_plot(context, argument)
                    self._graphs |= {item: self._trace(plot)} if self._trace else {}
                case Fault():
                    self.faults.append(event)
        except Unreadable as fault:
            self.faults.append(bad_directive(event.item, fault))
        except ChalkproofError as error:
            message = say("this plot cannot be drawn: {why}", why=error.message)
            self.faults.append(Fault(event.item, "bad-directive", message))

    @property
    def futures(self) -> list[Future[Result]]:
        return [future for _, future in (*self.chains, *self._assumed) if future]

    def report_on(self, chains: Iterable[tuple[Placed, Future[Result] | None]]) -> FileReport:
        """With the findings of these chains alone."""
        report = FileReport(self.document.path)
        for placed, future in chains:
            _enter(report, self.document, placed, _rulings(placed, future))
        return report

    def finish(self, progress: Callable[[float], None] = lambda _: None) -> Judged:
        """`progress` hears what share is done."""
        document = self.document
        chains = sorted(self.chains, key=lambda pair: (pair[0].item, pair[0].chain.signs[0].start))

        def counted() -> Iterator[tuple[Placed, Future[Result] | None]]:
            for done, pair in enumerate(chains):
                progress(done / len(chains))
                yield pair

        report = self.report_on(counted())
        report.formulas = sum(isinstance(item, Formula) for item in document.items)
        report.findings[:0] = [problem_finding(document, problem) for problem in document.problems]
        faults = *self.faults, *_contradictions(self._assumed), *_missing_slips(self.walk, report)
        report.findings += [fault_finding(document, fault) for fault in faults]
        report.findings.sort(key=lambda finding: (finding.cell or 0, finding.line, finding.column))
        report.suspects.sort(key=lambda finding: -finding.likelihood)
        return Judged(report, self.walk.ends, self._graphs)


def judge_document(
    document: Document,
    workers: Pool,
    progress: Callable[[float], None] = lambda _: None,
    trace: Tracer | None = None,
    wanted: Callable[[int], bool] = lambda _: True,
) -> Judged:
    """Only the items are judged whose places are `wanted`. With no `trace`, plots are only read."""
    judging = Judging(document, workers, trace)
    for _ in judging.hand_in(wanted):
        pass
    return judging.finish(progress)


def steps_from(first: int, document: Document, workers: Pool) -> list[Step]:
    """Those of the items from that place on, with no report on the rest."""
    judging = Judging(document, workers)
    for _ in judging.hand_in(lambda number: number >= first):
        pass
    return judging.report_on(judging.chains).steps


def _submitted(placed: Placed, workers: Pool) -> Future[Result] | None:
    claims = any(role.kind is not Kind.GIVEN for role in placed.chain.roles)
    return workers.submit(placed.chain) if claims else None


def _rulings(placed: Placed, future: Future[Result] | None) -> list[Ruling]:
    if future is None:
        return [Ruling("given", role.reason, step) for step, role in enumerate(placed.chain.roles)]
    result = future.result()
    rulings: list[Ruling] = list(result.value)
    for step, error in result.abandoned.items():
        if error:
            remark = Remark("warning", "internal-error", our_fault(error))
            rulings[step] = replace(rulings[step], reason=remark.message, remarks=(remark,))
    return rulings


def _enter(report: FileReport, document: Document, placed: Placed, rulings: list[Ruling]) -> None:
    for number, ruling in enumerate(rulings):
        step, findings = step_and_findings(document, placed, number, ruling)
        report.steps.append(step)
        for finding in findings:
            kept = report.suspects if finding.code == SUSPECT else report.findings
            (report.expected if placed.chain.deliberate else kept).append(finding)


def _contradictions(assumed: list[tuple[Directed, Future[Result]]]) -> Iterator[Fault]:
    blamed: set[int] = set()
    for directed, future in assumed:
        premises = [premise for premise in directed.context.premises if premise.is_directive]
        if future.result().value and blamed.isdisjoint(premise.item for premise in premises):
            blamed.add(directed.item)
            texts = "; ".join(premise.text for premise in premises)
            yield Fault(
                directed.item,
                _CONTRADICTION,
                say("these assumptions cannot all hold: {x}", x=texts),
            )


def _missing_slips(walk: Walk, report: FileReport) -> Iterator[Fault]:
    found = {finding.item for finding in report.expected}
    message = say("this formula is marked `wrong`, but no slip was found in it")
    for number, entry in walk.outline.entries.items():
        if entry.marked == "wrong" and number not in found:
            yield Fault(number, _MISSING_SLIP, message)
