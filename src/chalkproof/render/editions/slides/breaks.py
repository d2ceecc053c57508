"""Chooses where the slides of a section end: few of them, evenly filled, cut between thoughts."""

from collections.abc import Sequence
from itertools import pairwise

from chalkproof.render.editions.slides.parts import Part
from chalkproof.render.editions.slides.ruler import Size
from chalkproof.render.page import Chain, Figure, Paragraph, plain

# What each fault costs.
_A_SLIDE = 2.0
_AN_EMPTY_SLIDE = 3.0  # times the square of the share that is empty
_WITHIN_AN_ENTRY = 1.5  # of a list, or within a quotation
_WITHIN_A_BLOCK = 3.0
_AFTER_A_FIRST_LINE = 5.0
_WITHIN_A_SENTENCE = 1.0  # that goes on after a formula
_BEFORE_A_FIGURE = 1.5
_AFTER_A_LEAD = 7.0  # the words that bring in a formula or a list


def best_breaks(parts: Sequence[Part], sizes: Sequence[Size], room: float) -> list[slice]:
    """The parts of each slide. One that is too tall for any slide gets its own, and is shrunk."""
    opening = [0.0, *(_cost_of_break(*pair) for pair in pairwise(parts))]
    best: list[tuple[float, int]] = [(0, 0)]  # for each end, its cost and where its slide starts
    for stop in range(1, len(parts) + 1):
        choices: list[tuple[float, int]] = []
        below = 0.0
        for start in reversed(range(stop)):
            height = sizes[start].at_top + below
            if height <= room or not choices:
                empty = _AN_EMPTY_SLIDE * max(0, 1 - height / room) ** 2
                choices.append((best[start][0] + opening[start] + _A_SLIDE + empty, start))
            if (below := below + sizes[start].further_down) > room:
                break
        best.append(min(choices))
    ends = [len(parts)]
    while ends[-1]:
        ends.append(best[ends[-1]][1])
    return [slice(*span) for span in pairwise(reversed(ends))]


def _cost_of_break(before: Part, after: Part) -> float:
    shares_entry = bool(after.nest) and before.nest[:1] == after.nest[:1]
    cost = _WITHIN_AN_ENTRY * shares_entry
    if after.line:
        return cost + (_AFTER_A_FIRST_LINE if after.line == 1 else _WITHIN_A_BLOCK)
    match before.block, after.block:
        case Paragraph(), Chain() if before.nest == after.nest:
            return cost + _AFTER_A_LEAD
        case Paragraph(content), _ if plain(content).endswith((":", "：")):
            return cost + _AFTER_A_LEAD
        case Paragraph(), _ if shares_entry and before.place == 0:  # such as a theorem's title
            return cost + _AFTER_A_FIRST_LINE
        case Paragraph(), Figure():
            return cost + _BEFORE_A_FIGURE
        case Chain(), Paragraph(content) if plain(content)[:1].islower():
            return cost + _WITHIN_A_SENTENCE
    return cost
