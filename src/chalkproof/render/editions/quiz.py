"""A quiz: the handout with slips planted in it, and no mark that shows where."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from chalkproof.render.answers import answer
from chalkproof.render.chains import Judged, Numbered, slip_query
from chalkproof.render.editions.sheets import answer_key, for_students
from chalkproof.render.formula import math_or_code
from chalkproof.render.page import (
    Aside,
    Chain,
    Inline,
    Inlines,
    Mark,
    Page,
    Paragraph,
    Row,
    chains_in,
    changed,
)
from chalkproof.render.words import phrase, series
from chalkproof.results import Finding
from chalkproof.slips import Slip

FIND = "Find the line, say what went wrong, and correct it."


@dataclass(frozen=True)
class Planted:
    """A formula with a planted slip, and what the judge found in it."""

    judged: Judged
    finding: Finding
    slip: Slip

    def name(self, language: str, math: Callable[[str], Inline] = math_or_code) -> Inlines:
        """What a teacher would say of it."""
        slip = self.slip
        parts = {slot: (math(latex),) for slot, latex in (("x", slip.x), ("y", slip.y)) if latex}
        return phrase(slip.kind.words, language, **parts)


def displays(handout: Page, formulas: Mapping[int, Judged]) -> list[list[int]]:
    """The items of the document that stand as chains in the body of the page."""
    rows = (row for chain in chains_in(handout.blocks) for row in chain.rows)
    places = {piece.place for row in rows for piece in row.right}
    return [[key] for key, one in formulas.items() if one.formula.display and one.place in places]


def quiz(handout: Page, slipped: Page, slips: Sequence[Planted], seed: int) -> tuple[Page, Page]:
    """The quiz and its key. `slipped` is the handout with the slips, which are in reading order."""
    language = handout.language
    pairs = zip(chains_in(handout.blocks), chains_in(slipped.blocks), strict=True)
    planted = [(old, new) for old, new in pairs if _has_slip(*new.rows) > _has_slip(*old.rows)]

    def asked(chain: object) -> object:
        if not isinstance(chain, Chain):
            return chain
        first, *rest = unmarked(chain).rows
        query = slip_query(len(chain.rows), language)
        first = replace(first, marks=(query,)) if _has_slip(*chain.rows) else first
        return replace(chain, rows=(first, *rest))

    numbers = series([(new.reference,) for _, new in planted], language)
    where = (
        "In each of formulas {numbers}, one line has a slip."
        if len(slips) > 1
        else "One line of formula {numbers} has a slip."
    )
    task = (
        *phrase(where, language, numbers=numbers),
        *phrase(" ", language),
        *phrase(FIND, language),
    )
    title, key_title = (
        phrase(words, language, title=handout.title, seed=seed)
        for words in ("{title}: quiz {seed}", "{title}: answers to quiz {seed}")
    )
    answers = [_answer(slip, *pair, language) for slip, pair in zip(slips, planted, strict=True)]
    return (
        for_students(handout, title, task, changed(slipped.blocks, asked)),
        answer_key(handout, key_title, answers),
    )


def unmarked(chain: Chain) -> Chain:
    return replace(chain, rows=tuple(replace(row, marks=()) for row in chain.rows))


def slipped_row(chain: Chain) -> int:
    return next(n for n, row in enumerate(chain.rows) if _has_slip(row))


def _has_slip(*rows: Row) -> bool:
    return any(mark.status == "slip" for row in rows for mark in row.marks)


def _answer(slip: Planted, old: Chain, new: Chain, language: str) -> Aside:
    """The line as the quiz has it, below the one before; then as the author wrote it."""
    at = slipped_row(new)
    before = tuple(Row(row.left, row.right) for row in new.rows[max(at - 1, 0) : at])
    kind = Mark("refuted", phrase("wrong", language))
    finding = replace(slip.finding, fix=None)
    found = answer(Numbered(slip.judged, new), finding, language, slip.name(language))
    return replace(
        found,
        blocks=(
            *found.blocks,
            Chain("", (*before, replace(new.rows[at], marks=(kind,), tag=""))),
            Paragraph(phrase("It should read:", language)),
            Chain("", (replace(old.rows[at], tag=""),)),
        ),
    )
