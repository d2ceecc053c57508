"""What a worksheet and a quiz share: one page for the students, and another with the answers."""

from collections.abc import Iterable
from dataclasses import replace

from chalkproof.render.editions.words import say
from chalkproof.render.page import Block, Heading, Inlines, Page, Paragraph, Span, Table


def for_students(handout: Page, title: Inlines, task: Inlines, blocks: Iterable[Block]) -> Page:
    """Of the closing note they get only the assumptions, which they need for the task."""
    tables = [block for block in handout.closing if isinstance(block, Table)]
    closing = (Heading(1, say("Assumptions", handout.language)), *tables) if tables else ()
    opening = Paragraph((Span("strong", task),))
    return replace(handout, title=title, blocks=(opening, *blocks), closing=closing)


def answer_key(handout: Page, title: Inlines, blocks: Iterable[Block]) -> Page:
    """It ends as the handout does, with the answers to the author's own slips."""
    return replace(handout, title=title, blocks=tuple(blocks))
