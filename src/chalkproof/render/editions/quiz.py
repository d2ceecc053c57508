"""A quiz: the handout with slips planted in it, and no mark that shows where."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from chalkproof.render.answers import answer
from chalkproof.render.chains import STATUS_WORDS, Judged, Numbered, chain, row
from chalkproof.render.editions.chains import chains_in, with_chains
from chalkproof.render.editions.sheets import answer_key, for_students
from chalkproof.render.editions.words import say
from chalkproof.render.lines import Line, split_lines
from chalkproof.render.page import Aside, Chain, Mark, Math, Page, Paragraph, Row, Text, plain
from chalkproof.render.words import series, translate
from chalkproof.results import Finding


@dataclass(frozen=True)
class Slip:
    """A formula before and after a slip was planted in it, and what the judge then found."""

    original: Chain  # as the handout has it
    written: Judged
    changed: Judged
    finding: Finding
    kind: str


def displays(handout: Page, formulas: Mapping[int, Judged]) -> dict[int, Chain]:
    """The chains in the body of the page, by their item in the document."""
    printed = {_pieces(each): each for each in chains_in(handout.blocks)}
    found = {
        key: printed.get(_pieces(chain(judged, "", handout.language)))
        for key, judged in formulas.items()
        if judged.steps and judged.formula.display
    }
    return {key: each for key, each in found.items() if each}


def quiz(handout: Page, slips: list[Slip], seed: int) -> tuple[Page, Page]:
    """The quiz and its key."""
    language = handout.language
    planted = {slip.original: slip for slip in slips}
    query = Mark("slip", translate(STATUS_WORDS["slip"], language))

    def asked(original: Chain) -> Chain:
        slip = planted.get(original)
        rows = chain(slip.changed, "", language).rows if slip else original.rows
        first, *rest = (Row(each.left, each.right) for each in rows)
        is_exercise = any(mark.status == "slip" for row in original.rows for mark in row.marks)
        first = replace(first, marks=(query,)) if slip or is_exercise else first
        return replace(original, rows=(first, *rest))

    numbers = series([(Text(f"({slip.original.number})"),) for slip in slips], language)
    where = (
        "In each of formulas {numbers}, one line has a slip."
        if len(slips) > 1
        else "One line of formula {numbers} has a slip."
    )
    task = (
        *say(where, language, numbers=numbers),
        *say(" ", language),
        *say("Find the line, give values at which it fails, and correct it.", language),
    )
    title, key_title = (
        say(words, language, title=handout.title, seed=seed)
        for words in ("{title}: quiz {seed}", "{title}: answers to quiz {seed}")
    )
    return (
        for_students(handout, title, task, with_chains(handout.blocks, asked)),
        answer_key(handout, key_title, [_answer(slip, language) for slip in slips]),
    )


def _pieces(chain: Chain) -> tuple[Math, ...]:
    return tuple(piece for row in chain.rows for piece in (*row.left, *row.right))


def _answer(slip: Slip, language: str) -> Aside:
    """The step as the quiz has it, and as the author wrote and Chalkproof proved it."""
    [position] = (n for n, step in enumerate(slip.changed.steps) if step.verdict == "refuted")
    kind = Mark("refuted", plain(say(slip.kind, language)))
    proved = Mark("proved", translate(slip.written.steps[position].reason, language))
    formula = Numbered(slip.changed, slip.original)
    return Aside(
        "answer",
        (
            *answer(formula, replace(slip.finding, fix=None), language).blocks,
            _step(slip.changed, position, kind),
            Paragraph(say("It should read:", language)),
            _step(slip.written, position, proved),
        ),
    )


def _step(judged: Judged, position: int, mark: Mark) -> Chain:
    step, text = judged.steps[position], judged.formula.latex.text
    left, right = (
        " ".join(f"{line.left} {line.right}" for line in split_lines(side)).strip()
        for side in (step.left, text[step.layout.sign[0] : step.layout.right[1]])
    )
    return Chain("", (row(Line(left, right, ()), judged.place, [mark]),))
