r"""The numbers of formulas, and `\eqref` and `\ref` to them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from string import ascii_lowercase

from chalkproof.errors import ChalkproofError
from chalkproof.render.lines import Line
from chalkproof.render.page import Reference, Text

REFERENCE = re.compile(r"\\(eq)?ref\s*\{([^{}]*)\}")
# Those of bookdown and Quarto, which may well name a formula of another chapter.
_IN_PROSE = re.compile(
    rf"{REFERENCE.pattern}|@ref\((?P<bookdown>eq:[^()]*)\)|(?<!\w)@(?P<quarto>eq-[\w-]*\w)"
)


def row_tags(lines: Sequence[Line], number: str) -> list[str]:
    """If several rows of a chain are named, each has its own number: its tag, or 3a, 3b and on."""
    if sum(bool(line.tag or line.labels) for line in lines) < 2:
        return [""] * len(lines)
    letters = (letter * times for times in count(1) for letter in ascii_lowercase)
    return [line.tag or (number + next(letters) if line.labels else "") for line in lines]


def reference(found: re.Match[str], numbers: Mapping[str, str], place: str) -> Reference:
    if (number := numbers.get(found[2].strip())) is None:
        raise ChalkproofError(rf"{place}: no displayed formula has \label{{{found[2]}}}")
    return Reference(f"({number})" if found[1] else number, number)


def cited_text(text: str, numbers: Mapping[str, str], place: str) -> Iterator[Text | Reference]:
    start = 0
    for found in _IN_PROSE.finditer(text):
        yield Text(text[start : found.start()])
        if not (label := found["bookdown"] or found["quarto"]):
            yield reference(found, numbers, place)
        elif number := numbers.get(label):
            yield Reference(f"({number})", number)
        else:
            yield Text(found[0])
        start = found.end()
    yield Text(text[start:])


def cited_words(text: str, numbers: Mapping[str, str], place: str) -> str:
    return REFERENCE.sub(lambda found: reference(found, numbers, place).text, text)


def cited_latex(latex: str, numbers: Mapping[str, str], place: str) -> str:
    while found := REFERENCE.search(latex):
        before, text = latex[: found.start()], reference(found, numbers, place).text
        in_text = re.search(r"\\(text[a-z]*|mbox)\s*\{[^{}$]*$", before)
        latex = before + (text if in_text else rf"\text{{{text}}}") + latex[found.end() :]
    return latex
