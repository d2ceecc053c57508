"""A LaTeX document as one text, with its chapters in the places that input them."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from chalkproof.document import Formula, Source
from chalkproof.read import ReadDocument
from chalkproof.read.inputs import Inclusion
from chalkproof.read.requests import COMMANDS
from chalkproof.render.editions.latex.comments import code_of

_ARGUMENT = r"\s*\{[^{}]*\}"
_COMMAND = re.compile(
    rf"(?P<name>\\[A-Za-z]+)(?:\*?{_ARGUMENT}|[ \t]+[^\s{{}}\\%]+)(?P<second>{_ARGUMENT})?"
)
_BODY = re.compile(r"(?s)\\begin\s*\{document\}(.*?)\\end\s*\{document\}")
_END_INPUT = re.compile(r"(?m)^[ \t]*\\endinput(?![A-Za-z])")


class _Stretch(NamedTuple):
    source: Source
    start: int
    end: int
    offset: int  # in the whole


class Whole:
    """A chapter is left to be input if it has no formula, or a macro inputs it."""

    def __init__(self, document: ReadDocument) -> None:
        self._inclusions = document.inclusions
        self._times = Counter(inclusion.chapter for inclusion in document.inclusions)
        self._with_formulas = {i.latex.source for i in document.items if isinstance(i, Formula)}
        self._stretches: list[_Stretch] = []
        self._top = document.path.parent
        self.text = ""
        self.main = document.sources[0]
        self._add(self.main, 0, len(self.main.text))
        self.code = code_of(self.text)

    def at(self, source: Source, offset: int) -> int | None:
        """Where a place of a source is, if it is in the whole."""
        own = (s for s in self._stretches if s.source == source and s.start <= offset <= s.end)
        return next((stretch.offset + offset - stretch.start for stretch in own), None)

    def _add(self, source: Source, start: int, end: int) -> None:
        for inclusion, after, body in self._chapters_of(source):
            if start <= inclusion.offset < end:
                self._copy(source, start, inclusion.offset)
                opening, closing = _frame(inclusion, self._top)
                self.text += opening + "%\n"
                self._add(inclusion.chapter, *body)
                self.text += "\n" * (not self.text.endswith("\n")) + closing
                start = after
        self._copy(source, start, end)

    def _copy(self, source: Source, start: int, end: int) -> None:
        self._stretches.append(_Stretch(source, start, end, len(self.text)))
        self.text += source.text[start:end]

    def _chapters_of(self, parent: Source) -> Iterator[tuple[Inclusion, int, tuple[int, int]]]:
        """Each with the end of its command, and the part of it that is typeset."""
        for inclusion in self._inclusions:
            chapter = inclusion.chapter
            if inclusion.parent != parent or self._times[chapter] > 1 or not self._matters(chapter):
                continue
            command = _COMMAND.match(parent.text, inclusion.offset)
            if command and command["name"] in COMMANDS and (body := _body(chapter)):
                has_folder = COMMANDS[command["name"]].folder is not None
                is_extra = command["second"] and not has_folder
                yield inclusion, command.start("second") if is_extra else command.end(), body

    def _matters(self, source: Source) -> bool:
        chapters = (one.chapter for one in self._inclusions if one.parent == source)
        once = (chapter for chapter in chapters if self._times[chapter] == 1)
        return source in self._with_formulas or any(map(self._matters, once))


def _body(chapter: Source) -> tuple[int, int] | None:
    """None if only TeX can tell where it ends."""
    code = code_of(chapter.text)
    start, end = found.span(1) if (found := _BODY.search(code)) else (0, len(code))
    if stop := _END_INPUT.search(code, start, end):
        if r"\fi" in re.findall(r"\\[A-Za-z]+", code[stop.end() : end])[:1]:
            return None
        end = stop.start()
    return None if r"\endinput" in code[start:end] else (start, end)


def _frame(inclusion: Inclusion, top: Path) -> tuple[str, str]:
    """What its command does before and after the chapter."""
    request = inclusion.request
    pairs = [(r"\clearpage", r"\clearpage")] * request.selectable
    pairs += [(r"\begingroup", r"\endgroup")] * request.grouped
    if request.folder is not None:
        folder = Path(os.path.relpath(inclusion.chapter.path.parent, top)).as_posix()
        pairs.append((rf"\chalkenter{{{folder}/}}", r"\chalkleave"))
    opening, closing = "".join(p[0] for p in pairs), "".join(p[1] for p in reversed(pairs))
    return opening, (closing or r"\relax") + " "
