"""A document's formulas, parsed and marked, and the order in which they are read."""

import re
from dataclasses import dataclass
from itertools import pairwise

from chalkproof.document import Directive, Document, Formula, Item, Section
from chalkproof.meaning import directives
from chalkproof.meaning.heads import head_of
from chalkproof.meaning.survey import Survey
from chalkproof.notation.atoms import Row, Unreadable
from chalkproof.notation.chains import Statement, statements
from chalkproof.notation.parser import parse

_WHERE = re.compile(r"(:\w+:`[^`]*`|\W|\\label\{.*?\})*(where|with|here|ここで|ただし|但し)", re.I)
_SENTENCE_END = re.compile(r"[.!?](\s|$)|。")


@dataclass
class Entry:
    item: int
    formula: Formula
    row: Row = ()
    fault: str = ""
    marked: str = ""  # `wrong` or `skip`


class Outline:
    def __init__(self, document: Document) -> None:
        self.items = document.items
        self.entries: dict[int, Entry] = {}
        self.rows: dict[int, Row] = {}  # of the formulas and the directives that are read
        self.dangling: int | None = None  # a `wrong` or `skip` that no formula follows
        for number, item in enumerate(self.items):
            if isinstance(item, Formula):
                self.add_formula(number, item)
            elif isinstance(item, Directive):
                self.rows[number] = _directive_row(item)
                self.dangling = number if item.words.text in ("wrong", "skip") else self.dangling

    def add_formula(self, number: int, formula: Formula) -> None:
        entry = self.entries[number] = Entry(number, formula)
        if self.dangling is not None and isinstance(mark := self.items[self.dangling], Directive):
            entry.marked, self.dangling = mark.words.text, None
        if entry.marked != "skip":
            try:
                entry.row = self.rows[number] = parse(formula.latex.text)
            except Unreadable as fault:
                entry.fault = str(fault)

    def parts(self) -> list[range]:
        """The stretches between one heading or `reset` and the next."""
        starts = [number for number, item in enumerate(self.items) if divides(item)]
        edges = [0, *starts, len(self.items)]
        return [range(start, end) for start, end in pairwise(edges) if start < end]

    def prose(self, part: range) -> str:
        formulas = (self.entries[number].formula for number in part if number in self.entries)
        return " ".join(formula.before + " " + formula.after for formula in formulas)

    def in_reading_order(self, part: range, survey: Survey) -> list[int]:
        """What a where-clause says comes before the display that it explains."""
        order: list[int] = []
        display: int | None = None  # its place in the order
        for number in part:
            entry = self.entries.get(number)
            if entry and display is not None:
                prose = entry.formula.before
                opens = _WHERE.match(prose) or order[-1] != number - 1
                if opens and not _SENTENCE_END.search(prose.lstrip(" .,")):
                    if all(_explains(statement, survey) for statement in statements(entry.row)):
                        order.insert(display, number)
                        display += 1
                        continue
            order.append(number)
            display = len(order) - 1 if entry and entry.formula.display else None
        return order


def divides(item: Item) -> bool:
    return isinstance(item, Section) or (isinstance(item, Directive) and item.words.text == "reset")


def _directive_row(directive: Directive) -> Row:
    try:
        return parse(directives.as_latex(directives.keyword_and_argument(directive.words.text)[1]))
    except Unreadable:
        return ()


def _explains(statement: Statement, survey: Survey) -> bool:
    if not statement.signs or statement.signs[0].text != "=":
        return True
    return head_of(statement.sides[0], statement.sides[1], survey) is not None
