"""What a worksheet and a quiz share: one page for the students, and another with the answers."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import dropwhile

from chalkproof.render.chains import STATUS_WORDS
from chalkproof.render.page import (
    Badge,
    Block,
    Heading,
    Inlines,
    Page,
    Paragraph,
    Span,
    Table,
    Text,
    walk,
)
from chalkproof.render.words import phrase


def for_students(handout: Page, title: Inlines, task: Inlines, blocks: Iterable[Block]) -> Page:
    """Of the closing note they get only the assumptions, which they need for the task."""
    # The table may cite the claims of the running text, which follow it with their numbers.
    kept = tuple(dropwhile(lambda block: not isinstance(block, Table), handout.closing))
    closing = (Heading(1, phrase("Assumptions", handout.language)), *kept) if kept else ()
    body = (Paragraph((Span("strong", task),)), *blocks)
    legend = _legend(body, handout.language)
    return replace(handout, title=title, blocks=(*body, *legend), closing=closing)


def _legend(blocks: tuple[Block, ...], language: str) -> Iterator[Paragraph]:
    """The marks in the running text, which a handout explains in its closing note."""
    for badge in dict.fromkeys(node for node in walk(blocks) if isinstance(node, Badge)):
        yield Paragraph((badge, Text(" "), *phrase(STATUS_WORDS[badge.status], language)))


def answer_key(handout: Page, title: Inlines, blocks: Iterable[Block]) -> Page:
    """It ends with the answers to the author's own slips, if there are any."""
    last = max((n for n, b in enumerate(handout.closing) if b.kind == "answer"), default=-1)
    return replace(handout, title=title, blocks=tuple(blocks), closing=handout.closing[: last + 1])
