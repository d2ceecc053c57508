"""The numbers that LaTeX will print, so that `--blank` can name a formula as its reader does."""

import re
from collections.abc import Iterator
from string import ascii_lowercase

from chalkproof.render.editions.latex.layout import rows_of
from chalkproof.render.lines import labels, tags
from chalkproof.slips import Range

_BY_ROW = re.compile(r"\\begin\{(?:align|x?alignat|flalign|gather|eqnarray)\}")
_ONCE = re.compile(r"\\begin\{(?:equation|multline)\}")
_UNNUMBERED = re.compile(r"\\(?:tag|nonumber|notag)(?![A-Za-z])")
_EVENT = re.compile(
    r"""\\(?P<heading>chapter|section)\s*[\[{]
      | \\(?P<edge>begin|end)\s*\{subequations\}
      | \\(?:number|counter)within\s*\{equation\}\s*\{(?P<within>section|chapter)\}
      | \\setcounter\s*\{(?P<counter>equation|section|chapter)\}\s*\{(?P<value>\d{1,9})\}
      | (?P<appendix>\\appendix|\\frontmatter)
      | \\the(?:equation|section|chapter)\b | showonlyrefs | autonum | \\includeonly
      | (?:counter|counterwithout|within)\*?\s*\{(?:equation|section|chapter)\}
      | \\begin\s*\{(?:dmath|empheq|IEEEeqnarray|(?:sub)?numcases|subeqnarray)\}""",
    re.VERBOSE,
)


class Numbering:
    """Follows LaTeX's counters through a text, and gives up where it meets what it cannot."""

    def __init__(self, code: str) -> None:
        self._code, self._position = code, 0
        self._counts = {"chapter": 0, "section": 0, "equation": 0}
        self._within = "chapter"
        self._letters: Iterator[str] | None = None  # within `subequations`
        self.is_lost = False

    def go_to(self, offset: int) -> None:
        for event in _EVENT.finditer(self._code, self._position, offset):
            if heading := event["heading"]:
                self._counts[heading] += 1
                if heading == "chapter":
                    self._counts["section"] = 0
                if heading in ("chapter", self._within):
                    self._counts["equation"] = 0
            elif edge := event["edge"]:
                self._counts["equation"] += edge == "begin"
                self._letters = iter(ascii_lowercase) if edge == "begin" else None
            elif event["within"]:
                self._within = event["within"]
            elif event["counter"]:
                self._counts[event["counter"]] = int(event["value"])
            elif not event["appendix"] or self._prefix:
                self.is_lost = True
        self._position = max(offset, self._position)

    @property
    def _prefix(self) -> str:
        parts = [self._counts["chapter"]] * bool(self._counts["chapter"])
        parts += [self._counts["section"]] * (self._within == "section")
        return "".join(f"{part}." for part in parts)

    def rows(self, latex: str, is_cut: bool) -> Iterator[tuple[Range, list[str]]]:
        r"""The rows of the next display, each with its number, tags and labels.

        The `\\` before an `\intertext`, where it `is_cut`, opens no row.
        """
        rows = rows_of(latex) if re.match(r"\\begin", latex) else [(0, len(latex))]
        if _ONCE.match(latex):
            rows = [(0, len(latex))]
        elif is_cut and re.match(r"\s*\\end", latex[rows[-1][0] :]):
            rows.pop()
        for row in rows:
            text = latex[slice(*row)]
            counts = (_BY_ROW.match(latex) or _ONCE.match(latex)) and not _UNNUMBERED.search(text)
            yield row, [*(self._next() if counts else ()), *tags(text), *labels(text)]

    def _next(self) -> list[str]:
        self._counts["equation"] += self._letters is None
        letter = next(self._letters, "") if self._letters else ""
        return [] if self.is_lost else [f"{self._prefix}{self._counts['equation']}{letter}"]
