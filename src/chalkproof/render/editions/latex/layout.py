"""The rows and cells of a display as its author set them, and where its parts are in the source."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, groupby

from chalkproof.document import Excerpt
from chalkproof.render.editions.latex.comments import code_of
from chalkproof.render.lines import Token, tokens_of, width
from chalkproof.slips import Range

NAMING = re.compile(r"\\(?:label|tag|nonumber|notag)(?![A-Za-z])")
_SPACING = re.compile(r"\\(?:q?quad|[,;:! ])|~")
_OPENER = re.compile(r"\\[A-Za-z]+\s*(?:<[^<>]*>)?\s*\{\s*\Z")
_CLOSER = re.compile(r"\s*\}")
_UNSEEN = re.compile(r"\\(?:begin|end|label|tag\*?)\s*\{[^{}]*\}|\\(?:nonumber|notag)|&")


def _nested(latex: str) -> Iterator[Token]:
    """Here every environment adds to the depth of what is in it."""
    depth = 0
    for token in tokens_of(latex):
        depth -= token.text in ("}", r"\right") or token.text.startswith(r"\end")
        yield replace(token, depth=depth)
        depth += token.text in ("{", r"\left") or token.text.startswith(r"\begin")


def _is_break(token: Token) -> bool:
    return token.text.startswith("\\\\")


def rows_of(latex: str) -> list[Range]:
    """Those of its outer environment."""
    breaks = [token for token in _nested(latex) if token.depth == 1 and _is_break(token)]
    starts, ends = [0, *(t.end for t in breaks)], [*(t.start for t in breaks), len(latex)]
    return list(zip(starts, ends, strict=True))


def runs_of(latex: str, side: Range) -> list[Range]:
    """The stretches of a side between its line breaks, tabs and labels.

    None at all if it shares a group with what is around it, or has a label deep inside.
    """
    tokens = list(_nested(latex[slice(*side)]))
    if not tokens or tokens[-1].depth or tokens[-1].text == "{" or min(t.depth for t in tokens):
        return []

    def is_layout(token: Token) -> bool:
        return not token.depth and bool(
            token.text == "&" or _is_break(token) or NAMING.match(token.text)
        )

    runs = []
    for between, group in groupby(tokens, is_layout):
        solid = [token for token in group if not _SPACING.fullmatch(token.text)]
        if not between and any(token.text not in "{}" for token in solid):
            runs.append((side[0] + solid[0].start, side[0] + solid[-1].end))
    return [] if any(NAMING.search(latex, *run) for run in runs) else runs


def beside(latex: str, runs: list[Range], own: Range) -> tuple[int, int]:
    """How wide the display is without the runs, and how many of them are in the row of `own`."""
    tokens = list(_nested(latex))
    level = next(token.depth for token in tokens if token.start >= own[0])
    rows: list[list[str]] = [[""]]
    sharing, own_cell = [0], (0, 0)
    for token in tokens:
        if token.depth <= level and _is_break(token):
            rows.append([""])
            sharing.append(0)
        elif token.depth <= level and token.text == "&":
            rows[-1].append("")
        elif not any(start <= token.start < end for start, end in runs):
            rows[-1][-1] += token.text + " "
        sharing[-1] += any(token.start == start for start, _ in runs)
        if token.start == own[0]:
            own_cell = len(rows) - 1, len(rows[-1]) - 1
    row, column = own_cell
    widths = [[width(_UNSEEN.sub("", cell)) for cell in cells] for cells in rows]
    others = (
        max(cells[n] for cells in widths if n < len(cells))
        for n in range(max(map(len, widths)))
        if n != column
    )
    return widths[row][column] + sum(others), max(sharing[row], 1)


def written(latex: Excerpt, part: Range) -> Range | None:
    """The range of the source that gives this part and nothing else, if there is one."""
    start, end = latex.span(*part)
    for offset, (low, high) in enumerate(latex.origins):
        is_outside = not part[0] <= offset < part[1] and not latex.text[offset].isspace()
        encloses = low <= start and end <= high and high - low > end - start
        if is_outside and low < end and start < high and not encloses:
            return None
    return start, end


def written_whole(latex: Excerpt, run: Range, after: int) -> Range | None:
    r"""The same, with balanced braces. It may reach back as far as `after`, for a macro's start.

    It takes in a command that leaves no trace in the formula, as in `\alert{a} + b`.
    """
    first = latex.origins.index(latex.origins[run[0]])
    found = written(latex, (max(min(first, run[0]), after), run[1]))
    if not found:
        return None
    (start, end), text = found, latex.source.text
    braces = re.findall(r"\\.|[{}]", code_of(text[start:end]))
    depths = [0, *accumulate((brace == "{") - (brace == "}") for brace in braces)]
    for _ in range(-min(depths)):
        if not (opener := _OPENER.search(text, max(start - 80, 0), start)):
            return None
        start = opener.start()
    for _ in range(depths[-1] - min(depths)):
        if not (closer := _CLOSER.match(text, end)):
            return None
        end = closer.end()
    return start, end
