"""Put a checked Markdown document together as a page."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import count

from chalkproof.errors import ChalkproofError
from chalkproof.read import ReadDocument
from chalkproof.render.answers import answer
from chalkproof.render.chains import Judged, Numbered, chain, judged_formulas, status
from chalkproof.render.closing import closing_note
from chalkproof.render.formula import JAPANESE, cannot_typeset
from chalkproof.render.front_matter import read_front_matter
from chalkproof.render.lines import labels, tags
from chalkproof.render.manuscript import (
    manuscript_of,
    passages_of,
    shown_text,
)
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
from chalkproof.render.prose import Insert, Origin, parse_blocks, parse_sentence
from chalkproof.render.references import REFERENCE, reference, row_tags
from chalkproof.render.words import phrase
from chalkproof.results import FileReport


def compose(
    document: ReadDocument, report: FileReport, figures: Mapping[int, Figure] | None = None
) -> Page:
    """`figures` stand in place of directives, by their index in `document.items`."""
    source = document.sources[0]
    front = read_front_matter(document)
    formulas = judged_formulas(document, report)
    setter = _Setter(formulas, _outer_labels(document, formulas), report, front.language)
    inserts = {key: setter.insert(key) for key in formulas}
    inserts |= {key: _figure_insert(figure) for key, figure in (figures or {}).items()}
    manuscript = manuscript_of(document, inserts)
    origin = Origin(source.path, manuscript.places, setter.labels)
    blocks = parse_blocks("\n".join(manuscript.lines), inserts, origin)
    for key, judged in formulas.items():
        if judged.steps and key not in setter.placed:
            raise cannot_typeset(judged.place, "it stands where Markdown prints no formula")

    title = parse_sentence(front.title, f"{source.path}:1")
    match blocks:
        case (Heading(1, content), *rest) if content == title or not title:
            title, blocks = content, tuple(rest)
    words = "".join((front.title, front.author, front.date, shown_text(document)))
    return Page(
        title=title or (Text(source.path.stem),),
        author=front.author,
        date=front.date,
        language=front.language,
        paper=front.paper,
        japanese=front.language == "ja" or bool(re.search(f"[{JAPANESE}]", words)),
        blocks=_from_level_one(blocks),
        closing=setter.closing(),
        stem=source.path.stem,
    )


def _figure_insert(figure: Figure) -> Insert:
    return Insert("", lambda: figure.caption, lambda: (figure,))


def _outer_labels(document: ReadDocument, formulas: Mapping[int, Judged]) -> dict[int, str]:
    """The names that Markdown gives to displays from outside them, as in `$$ {#eq-loss}`."""
    named = {id(passage.source): passage.labels for passage in passages_of(document)}
    return {
        key: label
        for key, judged in formulas.items()
        if (label := named[id(judged.formula.latex.source)].get(judged.formula.extent[0]))
    }


def _from_level_one(blocks: Sequence[Block]) -> tuple[Block, ...]:
    top = min((block.level for block in blocks if isinstance(block, Heading)), default=1)
    return tuple(
        replace(block, level=block.level - top + 1) if isinstance(block, Heading) else block
        for block in blocks
    )


class _Setter:
    """Sets the formulas in reading order, and keeps what the closing note needs."""

    def __init__(
        self,
        formulas: dict[int, Judged],
        outer_labels: Mapping[int, str],
        report: FileReport,
        language: str,
    ) -> None:
        self.labels: dict[str, str] = {}
        self._formulas = {key: replace(one, numbers=self.labels) for key, one in formulas.items()}
        self._slips = report.expected
        self._language = language
        self._displays: dict[int, Numbered] = {}
        self._in_text: list[int] = []
        taken = {tag for judged in formulas.values() for tag in tags(judged.explained.latex)}
        self._numbers = (number for number in map(str, count(1)) if number not in taken)
        self.placed: set[int] = set()
        # Displays are numbered first, since a reference may come before its formula.
        self._assigned = {
            key: self._number(judged, outer_labels.get(key, ""))
            for key, judged in formulas.items()
            if judged.formula.display
        }

    def _number(self, judged: Judged, outer_label: str = "") -> str:
        latex, lines = judged.explained.latex, judged.lines
        number = ", ".join(tags(latex))
        if not number and (judged.steps or labels(latex) or outer_label):
            number = next(self._numbers)
        rows = zip(lines, row_tags(lines, number), strict=True)
        own = {label: tag for line, tag in rows for label in line.labels}
        for label in labels(latex):
            if label in self.labels:
                raise ChalkproofError(rf"{judged.place}: \label{{{label}}} is used twice")
            self.labels[label] = own.get(label) or number
        if outer_label:
            self.labels.setdefault(outer_label, number)
        return number

    def insert(self, key: int) -> Insert:
        formula = self._formulas[key].formula
        return Insert(
            source=formula.latex.text,
            inlines=partial(self._inlines, key),
            blocks=partial(self._blocks, key) if formula.display else None,
        )

    def closing(self) -> tuple[Block, ...]:
        language = self._language
        inline = {key: self._numbered(key) for key in self._in_text}
        answers: list[Block] = [
            answer(formula, finding, language)
            for key, formula in (self._displays | inline).items()
            for finding in self._slips
            if finding.item == key
        ]
        if answers:
            answers.insert(0, Heading(1, phrase("The slips, as Chalkproof found them", language)))
        return (*answers, *closing_note([*self._displays.values()], [*inline.values()], language))

    def _numbered(self, key: int) -> Numbered:
        judged = self._formulas[key]
        number = self._assigned[key] if judged.formula.display else self._number(judged)
        return Numbered(judged, chain(judged, number, self._language))

    def _inlines(self, key: int) -> Inlines:
        judged = self._formulas[key]
        self.placed.add(key)
        if found := REFERENCE.fullmatch(judged.formula.latex.text.strip()):
            return (reference(found, self.labels, judged.place),)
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
        numbered = self._numbered(key)
        if numbered.chain.number:
            self._displays[key] = numbered
        if numbered.chain.rows:
            yield numbered.chain
