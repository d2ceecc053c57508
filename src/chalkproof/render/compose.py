"""Put a checked Markdown document together as a page."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import count

from chalkproof.document import Directive, Document, Formula
from chalkproof.errors import ChalkproofError
from chalkproof.render.answers import answer
from chalkproof.render.chains import Judged, Numbered, chain, status
from chalkproof.render.closing import closing_note
from chalkproof.render.formula import JAPANESE, cannot_typeset
from chalkproof.render.front_matter import read_front_matter
from chalkproof.render.lines import tags
from chalkproof.render.page import (
    Badge,
    Block,
    Figure,
    Heading,
    Inline,
    Inlines,
    Page,
    Paragraph,
    Text,
)
from chalkproof.render.prose import CLOSE, OPEN, Insert, parse_blocks, parse_sentence, placeholder
from chalkproof.render.words import phrase
from chalkproof.results import FileReport, Step


def judged_formulas(document: Document, report: FileReport) -> dict[int, Judged]:
    """The document's own formulas, by their place among its items."""
    steps: dict[int, list[Step]] = {}
    for step in sorted(report.steps, key=lambda step: step.layout.sign):
        steps.setdefault(step.layout.item, []).append(step)
    return {
        key: Judged(item, tuple(steps.get(key, ())))
        for key, item in enumerate(document.items)
        if isinstance(item, Formula) and item.latex.source == document.sources[0]
    }


def compose(
    document: Document, report: FileReport, figures: Mapping[int, Figure] | None = None
) -> Page:
    """`figures` stand in place of directives, by their index in `document.items`."""
    source = document.sources[0]
    if stray := re.search(f"[{OPEN}{CLOSE}\x00-\x08\x0b-\x1f\x7f]", source.text):
        line, _ = source.position(stray.start())
        raise ChalkproofError(f"{source.path}:{line}: U+{ord(stray[0]):04X} cannot be printed")
    front = read_front_matter(source)
    formulas = {
        key: judged
        for key, judged in judged_formulas(document, report).items()
        if judged.formula.extent[0] >= front.end
    }
    setter = _Setter(formulas, report, front.language)
    inserts = {key: setter.insert(key) for key in formulas}
    inserts |= {key: _figure_insert(figure) for key, figure in (figures or {}).items()}
    blocks = parse_blocks(_with_placeholders(document, inserts, front.end), inserts)
    for key, judged in formulas.items():
        if judged.steps and key not in setter.placed:
            raise cannot_typeset(judged.place, "it stands where Markdown prints no formula")

    title = parse_sentence(front.title, f"{source.path}:1")
    match blocks:
        case (Heading(1, content), *rest) if content == title or not title:
            title, blocks = content, tuple(rest)
    return Page(
        title=title or (Text(source.path.stem),),
        author=front.author,
        date=front.date,
        language=front.language,
        paper=front.paper,
        japanese=front.language == "ja" or bool(re.search(f"[{JAPANESE}]", source.text)),
        blocks=_from_level_one(blocks),
        closing=setter.closing(),
        stem=source.path.stem,
    )


def _figure_insert(figure: Figure) -> Insert:
    return Insert("", lambda: figure.caption, lambda: (figure,))


def _with_placeholders(document: Document, inserts: Mapping[int, Insert], start: int) -> str:
    source = document.sources[0]
    parts = []
    for key, item in enumerate(document.items):
        if isinstance(item, Formula) and key in inserts:
            (low, high), stand_in = item.extent, placeholder(key)
        elif isinstance(item, Directive) and item.words.source == source:
            (low, high), stand_in = item.extent, placeholder(key) if key in inserts else ""
        else:
            continue
        parts += [source.text[start:low], stand_in]
        start = max(start, high)
    return "".join(parts) + source.text[start:]


def _from_level_one(blocks: Sequence[Block]) -> tuple[Block, ...]:
    top = min((block.level for block in blocks if isinstance(block, Heading)), default=1)
    return tuple(
        replace(block, level=block.level - top + 1) if isinstance(block, Heading) else block
        for block in blocks
    )


class _Setter:
    """Sets the formulas in reading order, and keeps what the closing note needs."""

    def __init__(self, formulas: dict[int, Judged], report: FileReport, language: str) -> None:
        self._formulas = formulas
        self._slips = report.expected
        self._language = language
        self._displays: dict[int, Numbered] = {}
        self._in_text: list[int] = []
        taken = {tag for judged in formulas.values() for tag in tags(judged.formula.latex.text)}
        self._numbers = (number for number in map(str, count(1)) if number not in taken)
        self.placed: set[int] = set()

    def insert(self, key: int) -> Insert:
        formula = self._formulas[key].formula
        return Insert(
            source=formula.latex.source.text[slice(*formula.extent)],
            inlines=partial(self._inlines, key),
            blocks=partial(self._blocks, key) if formula.display else None,
        )

    def closing(self) -> tuple[Block, ...]:
        language = self._language
        inline = {key: self._numbered(self._formulas[key]) for key in self._in_text}
        answers: list[Block] = [
            answer(formula, finding, language)
            for key, formula in (self._displays | inline).items()
            for finding in self._slips
            if finding.item == key
        ]
        if answers:
            answers.insert(0, Heading(1, phrase("The slips, as Chalkproof found them", language)))
        return (*answers, *closing_note([*self._displays.values()], [*inline.values()], language))

    def _numbered(self, judged: Judged) -> Numbered:
        number = ", ".join(tags(judged.formula.latex.text))
        if judged.steps and not number:
            number = next(self._numbers)
        return Numbered(judged, chain(judged, number, self._language))

    def _inlines(self, key: int) -> Inlines:
        judged = self._formulas[key]
        self.placed.add(key)
        if any(step.verdict != "given" for step in judged.steps):
            self._in_text.append(key)
        shown = dict.fromkeys(status(step) for step in judged.steps)
        # A proof gets no sign here, where it would crowd the text: the closing note lists it.
        signs: list[Inline] = [Badge(s) for s in shown if s not in ("proved", "given")]
        # The brackets keep a sign from being read as part of the formula.
        return (judged.inline(), Text(" ("), *signs, Text(")")) if signs else (judged.inline(),)

    def _blocks(self, key: int) -> Iterator[Block]:
        self.placed.add(key)
        judged = self._formulas[key]
        if judged.formula.rules and judged.formula.before:
            yield Paragraph(parse_sentence(judged.formula.before, judged.place))
        numbered = self._numbered(judged)
        if numbered.chain.number:
            self._displays[key] = numbered
        if numbered.chain.rows:
            yield numbered.chain
