"""The student edition: the mathematics and its reasons, with no word of the check."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from chalkproof.render.page import Badge, Inline, Inlines, Mark, Page, Row, Text, changed
from chalkproof.render.words import phrase


def student(handout: Page) -> Page:
    """A deliberate slip is still pointed out, or it would pass for the truth."""

    def unjudged(node: object) -> object:
        if isinstance(node, Row):
            return replace(node, marks=tuple(dict.fromkeys(_reasons(node))))
        if isinstance(node, tuple) and any(isinstance(part, Badge) for part in node):
            return _without_badges(node, handout.language)
        return node

    return changed(replace(handout, closing=()), unjudged)


def _reasons(row: Row) -> Iterator[Mark]:
    for mark in row.marks:
        if mark.status == "proved":
            yield replace(mark, status="reason", assumptions=(), worded=())
        elif mark.status == "slip":
            yield mark


def _without_badges(content: Inlines, language: str) -> Inlines:
    """Badges stand in brackets, which are part of the text on either side."""
    kept: list[Inline] = []
    closes = False
    for badges, group in groupby(content, lambda node: isinstance(node, Badge)):
        run = list(group)
        if not badges:
            kept += [_trimmed(run[0], prefix=")" * closes), *run[1:]]
        elif closes := Badge("slip") not in run:
            kept[-1] = _trimmed(kept[-1], suffix=" (")
        else:
            kept += phrase("find the slip", language)
    return tuple(node for node in kept if node != Text(""))


def _trimmed(node: Inline, prefix: str = "", suffix: str = "") -> Inline:
    if not isinstance(node, Text):
        return node
    return Text(node.text.removeprefix(prefix).removesuffix(suffix))
