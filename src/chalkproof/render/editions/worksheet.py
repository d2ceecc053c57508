"""A worksheet: the handout with some lines left to fill in."""

from dataclasses import replace

from chalkproof.render.chains import blanked
from chalkproof.render.editions.blanks import choose
from chalkproof.render.editions.chains import chains_in, with_chains
from chalkproof.render.editions.sheets import answer_key, for_students
from chalkproof.render.editions.words import say
from chalkproof.render.page import Block, Page, Paragraph

_TASK = "Fill in each blank line. The hint beside it says how it follows from the line before."
_KEY = (
    "The lines that were left blank are those with a reason beside them. Chalkproof proved each "
    "one; another line may be just as good."
)


def worksheet(handout: Page, blank: str | None, seed: int) -> tuple[Page, Page]:
    """The sheet and its key. `blank` is as `--blank` takes it; `seed` draws a share."""
    language, chains = handout.language, list(chains_in(handout.blocks))
    places = choose(chains, blank, seed)
    questions = []
    answers: list[Block] = [Paragraph(say(_KEY, language))]
    for position, chain in enumerate(chains):
        rows = [(row, (position, n) in places) for n, row in enumerate(chain.rows)]
        asked = tuple(blanked(row) if chosen else row for row, chosen in rows)
        questions.append(replace(chain, rows=asked))
        if asked != chain.rows:
            answered = tuple(row if chosen else replace(row, marks=()) for row, chosen in rows)
            answers.append(replace(chain, rows=answered))
    in_order = iter(questions)
    blocks = with_chains(handout.blocks, lambda _: next(in_order))
    title = say("{title}: worksheet", language, title=handout.title)
    return (
        for_students(handout, title, say(_TASK, language), blocks),
        answer_key(handout, say("{title}: answers", language, title=handout.title), answers),
    )
