"""The closing note: what was proved, what was not, and under which assumptions."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from chalkproof.render.chains import STATUS_WORDS, Numbered, status
from chalkproof.render.messages import message, statement
from chalkproof.render.page import (
    Badge,
    Block,
    Heading,
    Inlines,
    Items,
    Paragraph,
    Table,
    Text,
)
from chalkproof.render.words import phrase, series
from chalkproof.results import Used


def closing_note(
    displays: Sequence[Numbered], inline: Sequence[Numbered], language: str
) -> tuple[Block, ...]:
    """`inline` holds the claims made in running text, which are set out here with their reasons."""
    formulas = [*displays, *inline]
    blocks: list[Block] = [
        Heading(1, phrase("What was proved", language)),
        Paragraph(_summary(formulas, language)),
    ]
    if rows := tuple(_assumptions(formulas, language)):
        header = phrase("Assumption", language), phrase("Used in", language)
        blocks.append(Table((header, *rows), ("left", "left")))
    if inline:
        blocks.append(Paragraph(phrase("These steps stand in the running text:", language)))
        blocks += [formula.chain for formula in inline]
    if unproved := tuple(_unproved(formulas, language)):
        blocks += [Paragraph(phrase("These steps are not proved:", language)), Items(unproved)]
    return tuple(blocks)


def _summary(formulas: Sequence[Numbered], language: str) -> Inlines:
    claims = [step for formula in formulas for step in formula.judged.claims]
    proved = [step for step in claims if step.verdict == "proved"]
    marks = {mark.status for each in formulas for row in each.chain.rows for mark in row.marks}
    sentences = {
        "Chalkproof found no step to prove.": not claims,
        "Chalkproof proved every step: {proved} in all.": claims and proved == claims,
        "Steps that Chalkproof proved: {proved} of {claims}.": proved != claims,
        "A step marked {tick} was shown symbolically, for all values and sizes at which its "
        "sides are defined, and confirmed by evaluation.": proved,
        "The assumptions are listed below.": any(
            each.judged.tabled(step) for each in formulas for step in each.judged.claims
        ),
        "Definitions and premises, marked {given}, claim nothing.": "given" in marks,
        "Formulas with a deliberate slip, marked {query}, are not counted.": any(
            step.deliberate for formula in formulas for step in formula.judged.steps
        ),
    }
    slots: dict[str, Inlines | int] = {
        "proved": len(proved),
        "claims": len(claims),
        "tick": (Badge("proved"),),
        "given": (Badge("given"),),
        "query": (Badge("slip"),),
    }
    said = [phrase(sentence, language, **slots) for sentence, holds in sentences.items() if holds]
    return series(said, language, " ")


def _unproved(formulas: Sequence[Numbered], language: str) -> Iterator[tuple[Block, ...]]:
    for formula in formulas:
        found = {(status(step), step.reason): None for step in formula.judged.claims}
        for shown, reason in found:
            if shown != "proved":
                sign = formula.chain.reference, Text(" "), Badge(shown), Text(" ")
                verdict = phrase(STATUS_WORDS[shown], language) + phrase(": ", language)
                yield (Paragraph((*sign, *verdict, *message(reason, language))),)


def _assumptions(formulas: Sequence[Numbered], language: str) -> Iterator[tuple[Inlines, Inlines]]:
    """One row for the assumptions that the same formulas use, in the order of the source."""
    users: dict[str, set[int]] = {}
    uses = [
        (used, position)
        for position, formula in enumerate(formulas)
        for step in formula.judged.claims
        for used in formula.judged.tabled(step)
    ]
    for used, position in sorted(uses, key=lambda use: _order(use[0])):
        users.setdefault(used.text, set()).add(position)
    groups: dict[tuple[int, ...], list[str]] = {}
    for said, positions in users.items():
        groups.setdefault(tuple(sorted(positions)), []).append(said)
    for group, assumptions in groups.items():
        yield (
            series([statement(said, language) for said in assumptions], language, "; "),
            series(list(_ranges(group, formulas)), language),
        )


def _order(used: Used) -> tuple[bool, bool, int, int]:
    """What other files say comes first, and notation, which nobody says, last."""
    return used.line is None, used.origin is None, used.cell or 0, used.line or 0


def _ranges(positions: Sequence[int], formulas: Sequence[Numbered]) -> Iterator[Inlines]:
    for _, run in groupby(enumerate(positions), lambda pair: pair[1] - pair[0]):
        cited = [formulas[position].chain.reference for _, position in run]
        if len(cited) > 2:
            yield cited[0], Text("–"), cited[-1]
        else:
            yield from ((one,) for one in cited)
