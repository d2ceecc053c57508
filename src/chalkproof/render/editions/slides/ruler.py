"""Asks Typst how tall each part is on a slide. Every format then breaks at the same places."""

from collections.abc import Sequence
from dataclasses import dataclass

from chalkproof.document import Source
from chalkproof.render.editions.slides.parts import Part, lines_of, takes_up
from chalkproof.render.engines import typst_value
from chalkproof.render.figures import side_files
from chalkproof.render.page import Block, Chain, Page, Paragraph, Table, notes
from chalkproof.render.templating import fill

# The spaces of style.typ, in ems.
_BETWEEN_BLOCKS = 1.25
_BETWEEN_LINES = {"chain": 0.85, "listing": 0.55}


@dataclass(frozen=True)
class Size:
    """How much of a slide a part takes, in ems."""

    at_top: float  # with whatever it needs repeated above it
    further_down: float  # with the space above it


def measure(page: Page, parts: Sequence[Part], source: Source) -> tuple[float, list[Size]]:
    """The height of a slide's body, and the size of each part."""
    samples = [(len(part.nest), sample) for part in parts for sample in _samples(part)]
    markup = fill("ruler", "typ", None, page=page, samples=samples)
    room, *measured = typst_value(markup, source, side_files(page, "typ"))
    heights = iter(measured)
    sizes = []
    repeated = height = 0.0
    for part in parts:
        block = part.block
        if isinstance(block, Chain):
            repeated = height + _BETWEEN_LINES["chain"] if takes_up(block, part.line) else 0
        elif part.line == 0:
            repeated = next(heights) if isinstance(block, Table) else 0
        height = next(heights)
        height += sum(next(heights) + 0.5 for _ in _footnotes(part))
        gap = _BETWEEN_LINES.get(block.kind, 0) if part.line else _BETWEEN_BLOCKS + repeated
        sizes.append(Size(repeated + height, gap + height))
    return room, sizes


def _samples(part: Part) -> list[Block]:
    """A chain is measured whole, since its rows share their columns. It gives a height for each."""
    block, first = part.block, part.line == 0
    if isinstance(block, Chain):
        return [block] * first
    if isinstance(block, Table):
        row = block.rows[part.line + 1 :][:1] or block.rows
        tables = [block.rows[:1]] * first + [row]
        return [*(Table(rows, block.alignments) for rows in tables), *_footnotes(part)]
    return [lines_of(block, part.line, part.line + 1), *_footnotes(part)]


def _footnotes(part: Part) -> list[Paragraph]:
    cited = notes(lines_of(part.block, part.line, part.line + 1))
    return [Paragraph(note.content) for note in cited]
