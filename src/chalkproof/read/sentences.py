"""Cuts the prose between formulas into sentences."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from chalkproof.document import Formula

BREAK = "\x1e"  # stands in prose for the end of a paragraph
_ABBREVIATIONS = "".join(
    rf"(?<!\b{word}\.)"
    for word in r"e\.g i\.e s\.t r\.t i\.d [Ee]q [Ee]qs [Ff]ig cf resp vs".split()
)
_END = re.compile(rf"\.{_ABBREVIATIONS}(?=[\s*_}})]|$)|(?<=[?？])|[!;](?=\s|$)|[。．；]|{BREAK}")
_FULL_STOP = re.compile(r"(?<!\\right)\.(?:[\s}]|\\[,; \\]|\\(?:end|label|tag)\{.*?\}|\\[a-z]+$)*$")
_MARKUP = re.compile(
    r"\\(?:label|ref|eqref|cref|cite\w*|index|begin|end|footnotemark|[vh]space)\*?(?:\[.*?\])?\{.*?\}"
    r"|\\[a-zA-Z]+|[{}~]|\]\([^()\s]*\)|</?\w+>"
)


def sentences(formulas: Sequence[Formula], gaps: Sequence[str]) -> Iterator[Formula]:
    """`gaps` has the prose before each formula, and after the last."""
    around = [None, *formulas, None]
    cut = [_cut(gap, *around[place : place + 2]) for place, gap in enumerate(gaps)]
    sentence = 0
    for formula, before, after in zip(formulas, cut, cut[1:], strict=False):
        sentence += len(before) > 1
        earlier = tuple(filter(None, before[1:-1]))
        yield replace(
            formula, before=before[-1], after=after[0], sentence=sentence, earlier=earlier
        )


def _cut(prose: str, previous: Formula | None, following: Formula | None) -> list[str]:
    """A display is a part of the sentences next to it, though an empty line may set it off."""
    prose = _MARKUP.sub(lambda found: " " * (found[0] in "~" or found[0][0] == "\\"), prose)
    if following and following.display:
        prose = prose.rstrip(f"{BREAK} \n")
    if previous and previous.display:
        prose = prose.lstrip(f"{BREAK} \n")
    opens = not previous or (
        previous.display and (prose.lstrip("*_")[:1].isupper() or has_full_stop(previous))
    )
    return [""] * bool(opens) + [" ".join(piece.split()) for piece in _END.split(prose)]


def has_full_stop(formula: Formula) -> bool:
    return bool(_FULL_STOP.search(formula.latex.text))
