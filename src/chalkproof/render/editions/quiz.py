"""A quiz: the handout with slips planted in it, and no mark that shows where."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from chalkproof.render.answers import answer
from chalkproof.render.chains import Judged, Numbered, slip_query
from chalkproof.render.editions.sheets import answer_key, for_students
from chalkproof.render.page import Aside, Chain, Mark, Page, Paragraph, Row, chains_in, changed
from chalkproof.render.words import phrase, series
from chalkproof.results import Finding


@dataclass(frozen=True)
class Slip:
    """A formula with a planted slip, and what the judge found in it."""

    judged: Judged
    finding: Finding
    kind: str


def displays(handout: Page, formulas: Mapping[int, Judged]) -> set[int]:
    """The items of the document that stand as chains in the body of the page."""
    rows = (row for chain in chains_in(handout.blocks) for row in chain.rows)
    places = {piece.place for row in rows for piece in row.right}
    return {key for key, one in formulas.items() if one.formula.display and one.place in places}


def quiz(handout: Page, slipped: Page, slips: Sequence[Slip], seed: int) -> tuple[Page, Page]:
    """The quiz and its key. `slipped` is the handout with the slips, which are in reading order."""
    language = handout.language
    pairs = zip(chains_in(handout.blocks), chains_in(slipped.blocks), strict=True)
    planted = [(old, new) for old, new in pairs if _has_slip(*new.rows) > _has_slip(*old.rows)]

    def asked(chain: object) -> object:
        if not isinstance(chain, Chain):
            return chain
        first, *rest = (replace(row, marks=()) for row in chain.rows)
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
        *phrase("Find the line, give values at which it fails, and correct it.", language),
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


def _has_slip(*rows: Row) -> bool:
    return any(mark.status == "slip" for row in rows for mark in row.marks)


def _answer(slip: Slip, old: Chain, new: Chain, language: str) -> Aside:
    """The line as the quiz has it, below the one before; then as the author wrote it."""
    at = next(n for n, row in enumerate(new.rows) if _has_slip(row))
    start = at if new.rows[at].left else max(at - 1, 0)
    before = tuple(Row(row.left, row.right) for row in new.rows[start:at])
    kind = Mark("refuted", phrase(slip.kind, language))
    found = answer(Numbered(slip.judged, new), replace(slip.finding, fix=None), language)
    return replace(
        found,
        blocks=(
            *found.blocks,
            Chain("", (*before, replace(new.rows[at], marks=(kind,), tag=""))),
            Paragraph(phrase("It should read:", language)),
            Chain("", (replace(old.rows[at], tag=""),)),
        ),
    )
