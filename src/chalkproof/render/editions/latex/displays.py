"""The displays of a LaTeX document that a sheet can change, and their places in its text."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from chalkproof.document import Formula
from chalkproof.render.chains import Judged, status
from chalkproof.render.editions.blanks import Blankable
from chalkproof.render.editions.latex.layout import runs_of, written_whole
from chalkproof.render.editions.latex.numbers import Numbering
from chalkproof.render.editions.latex.whole import Whole
from chalkproof.render.lines import width
from chalkproof.slips import Range

_NAME_WIDTH = 2


@dataclass(frozen=True)
class Run:
    """The part of a side that is in one row."""

    read: Range  # in the text of its formula
    written: Range  # in the whole


@dataclass(frozen=True)
class Part:
    r"""A formula, which is a whole display unless `\intertext` cuts that."""

    item: int
    judged: Judged
    shift: int  # from its source to the whole
    rows: tuple[tuple[Range, list[str]], ...]  # with their names

    @property
    def is_derived(self) -> bool:
        return bool(self.judged.formula.rules)

    def moved(self, place: Range) -> Range:
        return place[0] + self.shift, place[1] + self.shift

    def runs(self, position: int) -> list[Run]:
        """Of a step's right side. None if they cannot be taken out of the source, and no more."""
        latex, layout = self.judged.formula.latex, self.judged.steps[position].layout
        runs, after = [], layout.sign[1]
        for run in runs_of(latex.text, layout.right):
            place = written_whole(latex, run, after)
            # The definition of a macro would give it away.
            is_defined = len(set(latex.origins[slice(*run)])) == 1
            if not place or (is_defined and width(latex.text[slice(*run)]) > _NAME_WIDTH):
                return []
            runs.append(Run(run, self.moved(place)))
            after = run[1]
        return runs


@dataclass(frozen=True)
class Line:
    """A line as `--blank` counts them: a step, as a rule."""

    part: Part
    row: int  # among those of its part
    steps: tuple[int, ...]

    @property
    def can_be_blank(self) -> bool:
        steps = self.part.judged.steps
        is_proved = {status(steps[n]) for n in self.steps} == {"proved"}
        return is_proved and (self.part.is_derived or all(map(self.part.runs, self.steps)))


@dataclass
class Display:
    parts: list[Part] = field(default_factory=list)

    @property
    def extent(self) -> Range:
        first, last = (self.parts[n] for n in (0, -1))
        return first.moved(first.judged.formula.extent)[0], last.moved(last.judged.formula.extent)[
            1
        ]

    @cached_property
    def lines(self) -> list[Line]:
        return [
            Line(part, row, line.steps)
            for part in self.parts
            for row, line in enumerate(part.judged.lines)
        ]

    @property
    def blankable(self) -> Blankable:
        """A row's name is for its own lines, and for those of the nameless rows before it."""
        names: dict[str, list[int]] = {}
        waiting: list[int] = []
        last: list[int] = []
        for part in self.parts:
            signs = [step.layout.sign[0] for step in part.judged.steps]
            for (start, end), own in part.rows:
                waiting += (
                    n
                    for n, line in enumerate(self.lines)
                    if line.part is part and line.steps and start <= signs[line.steps[0]] < end
                )
                if own:
                    last, waiting = waiting or last, []
                    names |= dict.fromkeys(own, last)
        last += waiting
        return Blankable([n for n, line in enumerate(self.lines) if line.can_be_blank], names)


def displays_of(formulas: Mapping[int, Judged], whole: Whole) -> Iterator[Display]:
    """Not those that are read twice from one place, as on the slides of a frame."""
    numbering, display = Numbering(whole.code), Display()
    shown = {item: one for item, one in formulas.items() if one.formula.display}
    times = Counter((one.formula.latex.source, one.formula.extent) for one in shown.values())
    for item, judged in shown.items():
        formula = judged.formula
        source, (start, _) = formula.latex.source, formula.extent
        offset = whole.at(source, start)
        if formula.rules:
            if offset is not None and source == whole.main:
                yield Display([Part(item, judged, offset - start, ())])
        elif offset is None or times[source, formula.extent] > 1:
            numbering.is_lost = True
        else:
            numbering.go_to(offset)
            rows = tuple(numbering.rows(formula.latex.text, _is_cut(formula)))
            display.parts.append(Part(item, judged, offset - start, rows))
            if not _is_cut(formula):
                yield display
                display = Display()


def _is_cut(formula: Formula) -> bool:
    r"""At an `\intertext`, the reader ends it with an `\end` that has one character's place."""
    latex = formula.latex
    start, end = latex.origins[-1]
    return end - start == 1 and latex.origins[-2:-1] == ((start, end),)
