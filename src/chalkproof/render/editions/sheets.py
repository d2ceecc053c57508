"""What a worksheet and a quiz share: one page for the students, and another with the answers."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import dropwhile

from chalkproof.render.page import Block, Heading, Inlines, Page, Paragraph, Span, Table
from chalkproof.render.words import phrase


def for_students(handout: Page, title: Inlines, task: Inlines, blocks: Iterable[Block]) -> Page:
    """Of the closing note they get only the assumptions, which they need for the task."""
    # The table may cite the claims of the running text, which follow it with their numbers.
    kept = tuple(dropwhile(lambda block: not isinstance(block, Table), handout.closing))
    closing = (Heading(1, phrase("Assumptions", handout.language)), *kept) if kept else ()
    opening = Paragraph((Span("strong", task),))
    return replace(handout, title=title, blocks=(opening, *blocks), closing=closing)


def answer_key(handout: Page, title: Inlines, blocks: Iterable[Block]) -> Page:
    """It ends with the answers to the author's own slips, if there are any."""
    last = max((n for n, b in enumerate(handout.closing) if b.kind == "answer"), default=-1)
    return replace(handout, title=title, blocks=tuple(blocks), closing=handout.closing[: last + 1])
