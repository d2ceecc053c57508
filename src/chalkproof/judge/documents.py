"""Judges a whole document, and gives each ruling its place in the file."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, replace

from chalkproof.document import Document, Formula
from chalkproof.errors import ChalkproofError
from chalkproof.judge.graphs import graph_of
from chalkproof.judge.places import fault_finding, problem_finding, step_and_findings
from chalkproof.judge.rulings import Remark, Ruling
from chalkproof.judge.workers import Pool, Result
from chalkproof.meaning.chain import Chain
from chalkproof.meaning.outline import Outline
from chalkproof.meaning.plots import Plot
from chalkproof.meaning.scope import Scope
from chalkproof.meaning.walk import Fault, Placed, Plotted, Request, Walk
from chalkproof.results import FileReport, Graph, Verdict


@dataclass
class Judged:
    report: FileReport
    scope: Scope  # at the end of the document
    ended: list[Scope]  # just before each `reset`
    graphs: dict[int, Graph]  # by the place of their directives in `document.items`


class _Bench:
    """Sends chains to the workers, and waits only when the walk cannot go on without a ruling."""

    def __init__(self, workers: Pool) -> None:
        self.workers = workers
        self.pending: dict[int, tuple[Chain, Future[Result]]] = {}

    def submit(self, chain: Chain) -> None:
        if id(chain) not in self.pending and any(role.kind != "given" for role in chain.roles):
            self.pending[id(chain)] = chain, self.workers.submit(chain)

    def rulings(self, chain: Chain) -> list[Ruling]:
        self.submit(chain)
        if id(chain) not in self.pending:
            return [Ruling("given", role.reason, step) for step, role in enumerate(chain.roles)]
        result = self.pending[id(chain)][1].result()
        rulings: list[Ruling] = list(result.value)
        for step, error in result.abandoned.items():
            if error:
                message = f"Chalkproof failed on this step; please report it ({error})"
                remark = Remark("warning", "internal-error", message)
                rulings[step] = replace(rulings[step], reason=message, remarks=(remark,))
        return rulings

    def verdicts(self, chain: Chain) -> list[Verdict]:
        return [ruling.verdict for ruling in self.rulings(chain)]

    def contradictory(self, scope: Scope) -> bool:
        return bool(self.workers.submit(scope).result().value)


def requests_in(document: Document, workers: Pool) -> list[Request]:
    return [found for found in Walk(document, _Bench(workers)) if isinstance(found, Request)]


def judge_document(
    document: Document,
    workers: Pool,
    start: Scope | None = None,
    progress: Callable[[float], None] = lambda _: None,
    trace: Callable[[Plot], Graph] = graph_of,
) -> Judged:
    """`progress` hears what share is done: half for the walk, and half for the rulings."""
    report = FileReport(document.path)
    report.findings = [problem_finding(document, problem) for problem in document.problems]
    report.formulas = sum(isinstance(item, Formula) for item in document.items)
    bench = _Bench(workers)
    walk = Walk(document, bench, start)
    placed: list[Placed] = []
    graphs: dict[int, Graph] = {}
    for found in walk:
        if isinstance(found, Placed):
            bench.submit(found.chain)
            placed.append(found)
            progress(found.item / len(document.items) / 2)
        elif isinstance(found, Fault):
            report.findings.append(fault_finding(document, found))
        elif isinstance(found, Plotted):
            try:
                graphs[found.item] = trace(found.plot)
            except ChalkproofError as error:
                fault = Fault(found.item, "bad-directive", f"this plot cannot be drawn: {error}")
                report.findings.append(fault_finding(document, fault))
    for entry in sorted(placed, key=lambda entry: (entry.item, entry.chain.signs[0].start)):
        progress((1 + entry.item / len(document.items)) / 2)
        for number, ruling in enumerate(bench.rulings(entry.chain)):
            step, findings = step_and_findings(document, entry, number, ruling)
            report.steps.append(step)
            (report.expected if entry.deliberate else report.findings).extend(findings)
    report.findings += [
        fault_finding(document, fault) for fault in _missing_slips(walk.outline, report)
    ]
    report.findings.sort(key=lambda finding: (finding.cell or 0, finding.line, finding.column))
    return Judged(report, walk.memory.scope, walk.ended, graphs)


def _missing_slips(outline: Outline, report: FileReport) -> list[Fault]:
    marked = (number for number, entry in outline.entries.items() if entry.marked == "wrong")
    found = {finding.item for finding in report.expected}
    message = "this formula is marked `wrong`, but no slip was found in it"
    return [Fault(number, "missing-slip", message) for number in marked if number not in found]
