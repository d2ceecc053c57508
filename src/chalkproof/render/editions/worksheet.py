"""A worksheet: the handout with some lines left to fill in."""

from dataclasses import replace

from chalkproof.render.chains import blanked
from chalkproof.render.editions.blanks import choose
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
    places = choose(chains, blank, seed)
    questions = []
    answers: list[Block] = [Paragraph(phrase(_KEY, language))]
    for position, chain in enumerate(chains):
        rows = [(row, (position, n) in places) for n, row in enumerate(chain.rows)]
        asked = tuple(blanked(row) if chosen else row for row, chosen in rows)
        questions.append(replace(chain, rows=asked))
        if asked != chain.rows:
            answered = tuple(row if chosen else replace(row, marks=()) for row, chosen in rows)
            answers.append(replace(chain, rows=answered))
    in_order = iter(questions)
    blocks = changed(handout.blocks, lambda n: next(in_order) if isinstance(n, Chain) else n)
    title = phrase("{title}: worksheet", language, title=handout.title)
    return (
        for_students(handout, title, phrase(_TASK, language), blocks),
        answer_key(handout, phrase("{title}: answers", language, title=handout.title), answers),
    )
