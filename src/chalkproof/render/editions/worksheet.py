"""A worksheet: the handout with some lines left to fill in."""

from collections.abc import Collection
from dataclasses import replace

from chalkproof.render.chains import blanked
from chalkproof.render.editions.blanks import Blankable, choose
from chalkproof.render.editions.sheets import answer_key, for_students
from chalkproof.render.page import Block, Chain, Page, Paragraph, chains_in, changed
from chalkproof.render.words import phrase

_TASK = "Fill in each blank line. The hint beside it says how it follows from the line before."
_KEY = (
    "The lines that were left blank are those with a reason beside them. Chalkproof proved each "
    "one; another line may be just as good."
)


def worksheet(handout: Page, blank: str | None, seed: int) -> tuple[Page, Page]:
    """The sheet and its key. `blank` is as `--blank` takes it; `seed` draws a share."""
    language, chains = handout.language, chains_in(handout.blocks)
    places = choose([_blankable(chain) for chain in chains], blank, seed)
    questions = []
    answers: list[Block] = [Paragraph(phrase(_KEY, language))]
    for position, chain in enumerate(chains):
        rows = {row for own, row in places if own == position}
        asked, answered = asked_and_answered(chain, rows)
        questions.append(asked)
        answers += [answered] * bool(rows)
    in_order = iter(questions)
    blocks = changed(handout.blocks, lambda n: next(in_order) if isinstance(n, Chain) else n)
    title = phrase("{title}: worksheet", language, title=handout.title)
    return (
        for_students(handout, title, phrase(_TASK, language), blocks),
        answer_key(handout, phrase("{title}: answers", language, title=handout.title), answers),
    )


def asked_and_answered(chain: Chain, blanks: Collection[int]) -> tuple[Chain, Chain]:
    rows = [(row, n in blanks) for n, row in enumerate(chain.rows)]
    asked = tuple(blanked(row) if is_blank else row for row, is_blank in rows)
    answered = tuple(row if is_blank else replace(row, marks=()) for row, is_blank in rows)
    return replace(chain, rows=asked), replace(chain, rows=answered)


def _blankable(chain: Chain) -> Blankable:
    statuses = [{mark.status for mark in row.marks} for row in chain.rows]
    proved = [n for n, row in enumerate(chain.rows) if statuses[n] == {"proved"} and row.right]
    return Blankable(proved, dict.fromkeys(chain.number.split(", "), proved))
