"""The answer to a deliberate slip: where it fails, and the line as it should be."""

from collections.abc import Iterator

from chalkproof.render.chains import Judged, Numbered, row
from chalkproof.render.formula import math_or_code
from chalkproof.render.lines import Line, split_lines
from chalkproof.render.messages import message
from chalkproof.render.page import Aside, Block, Chain, Inline, Inlines, Paragraph, Span, Text
from chalkproof.render.words import phrase, series
from chalkproof.results import Finding, Fix, Step


def answer(formula: Numbered, finding: Finding, language: str, name: Inlines = ()) -> Aside:
    """`name` is a sentence that says what kind of slip it is."""
    judged = formula.judged
    slips = (n for n, step in enumerate(judged.steps, 1) if _explains(finding, step))
    position = next(slips, 0) if len(judged.steps) > 1 else 0
    title = "Formula ({number}), step {step}." if position else "Formula ({number})."
    heading = phrase(title, language, number=formula.chain.number, step=position)
    space = phrase(" ", language)
    content: list[Inline] = [Span("strong", heading), *space]
    content += (*name, *space) if name else ()
    content += evidence(finding, language)
    blocks: list[Block] = []
    if finding.fix and (lines := list(_mended(judged, finding.fix))):
        lead = "It should read:" if finding.fix.unambiguous else "One way to mend it:"
        content += space + phrase(lead, language)
        blocks.append(Chain("", tuple(row(judged.cited(line), judged.place) for line in lines)))
    return Aside("answer", (Paragraph(tuple(content)), *blocks))


def evidence(finding: Finding, language: str) -> Inlines:
    """A sentence with the counterexample, or else with what the check says."""
    if example := finding.counterexample:
        values = [math_or_code(f"{name} = {value}") for name, value in example.values.items()]
        return phrase(
            "At {values}, the left side is {left} and the right side is {right}."
            if values
            else "The left side is {left} and the right side is {right}.",
            language,
            values=series([(value,) for value in values], language),
            left=(math_or_code(example.left),),
            right=(math_or_code(example.right),),
        )
    first, *rest = message(finding.message, language)
    if isinstance(first, Text):
        first = Text(first.text[:1].upper() + first.text[1:])
    return (first, *rest, *phrase(".", language))


def _explains(finding: Finding, step: Step) -> bool:
    failed = step.verdict in ("refuted", "conditional")
    return failed and (step.line, step.end_line) == (finding.line, finding.end_line)


def _mended(judged: Judged, fix: Fix) -> Iterator[Line]:
    """The steps that the fix touches, with the fix made. None if it falls within a macro."""
    excerpt = judged.formula.latex
    places = [excerpt.source.position(start) for start, _ in excerpt.origins]
    start = sum(place < (fix.line, fix.column) for place in places)
    end = sum(place < (fix.line, fix.end_column) for place in places)
    replaced = excerpt.source.line(fix.line)[fix.column - 1 : fix.end_column - 1]
    if excerpt.text[start:end] != replaced:
        return

    def side(span: tuple[int, int], mend: bool) -> str:
        low, high = span
        text = excerpt.text[low:high]
        if mend:
            text = f"{excerpt.text[low:start]}{fix.text}{excerpt.text[end:high]}"
        return " ".join(f"{line.left} {line.right}" for line in split_lines(text)).strip()

    previous = (0, 0)
    for step in judged.steps:
        left, right = step.layout.left or previous, (step.layout.sign[0], step.layout.right[1])
        previous = step.layout.right
        in_left, in_right = (low <= start and end <= high for low, high in (left, right))
        if step.verdict != "proved" and (in_left or in_right):
            yield Line(side(left, not in_right), side(right, in_right), ())
