"""Slides: a handout cut at its headings, and again wherever a slide is full."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, islice
from typing import TypeVar

from chalkproof.document import Source
from chalkproof.render.editions.slides.breaks import best_breaks
from chalkproof.render.editions.slides.parts import Part, assembled, parts_of, prepared
from chalkproof.render.editions.slides.reveal import revealed
from chalkproof.render.editions.slides.ruler import measure
from chalkproof.render.editions.student import student
from chalkproof.render.page import (
    Block,
    Break,
    Deck,
    Heading,
    Inlines,
    Note,
    Page,
    Rule,
    Slide,
    changed,
    notes,
)
from chalkproof.render.words import series

_OUTLINE_LINES = 10
_Content = TypeVar("_Content")


@dataclass
class _Section:
    """What stands between one heading or rule and the next."""

    headings: list[Heading]  # its own, after those that it is under
    blocks: list[Block] = field(default_factory=list)


def slides(handout: Page, source: Source) -> Deck:
    page = student(handout)
    sections = [section for section in _sections(page.blocks) if section.blocks]
    bodies = [prepared(section.blocks) for section in sections]
    parts = [parts_of(body) for body in bodies]
    room, sizes = measure(page, [part for some in parts for part in some], source)
    remaining = iter(sizes)
    made: list[Slide] = []
    for section, body, some in zip(sections, bodies, parts, strict=True):
        spans = best_breaks(some, list(islice(remaining, len(some))), room)
        made += _slides_of(section, body, [some[span] for span in spans], page)
    if made:  # the title slide has no room for a footnote
        made[0] = replace(made[0], notes=tuple(dict.fromkeys((*notes(page.title), *made[0].notes))))
    return Deck(
        **vars(replace(page, title=_unnoted(page.title), blocks=())),
        outline=_unnoted(_outline(sections, page.language)),
        slides=tuple(made),
    )


def _sections(blocks: Sequence[Block]) -> list[_Section]:
    sections = [_Section([])]
    for block in blocks:
        headings = sections[-1].headings
        if isinstance(block, Heading):
            sections.append(_Section([*(h for h in headings if h.level < block.level), block]))
        elif isinstance(block, Rule):
            sections.append(_Section(headings))
        else:
            sections[-1].blocks.append(block)
    return sections


def _outline(sections: Sequence[_Section], language: str) -> Inlines:
    """The top headings: one to a line, unless there are too many."""
    tops = [top.content for top, _ in groupby(s.headings[0] for s in sections if s.headings)]
    if len(tops) > _OUTLINE_LINES:
        return series(tops, language, " · ")
    return tuple(node for top in tops for node in (Break(), *top))[1:]


def _slides_of(
    section: _Section, body: Sequence[Block], shares: Sequence[Sequence[Part]], page: Page
) -> Iterator[Slide]:
    *above, title = [heading.content for heading in section.headings] or [page.title]
    for number, share in enumerate(shares, 1):
        blocks = assembled(body, share)
        staged, steps = revealed(_unnoted(blocks))
        yield Slide(
            title=_unnoted(title),
            above=_unnoted(series(above, page.language, " · ")),
            part=f"{number}/{len(shares)}" if len(shares) > 1 else "",
            blocks=staged,
            steps=steps,
            notes=tuple(notes(((*above, title) if number == 1 else (), blocks))),
        )


def _unnoted(content: _Content) -> _Content:
    """Only the numbers of footnotes stay in the text, since a slide prints them below itself."""
    return changed(content, lambda node: Note(node.number, ()) if isinstance(node, Note) else node)
