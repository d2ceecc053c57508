"""The little that is taken from an author's sentences."""

import re
from collections.abc import Iterator, Sequence

from chalkproof.meaning.names import is_capital
from chalkproof.meaning.outline import Entry
from chalkproof.meaning.survey import Fact, key_of
from chalkproof.notation.atoms import Row, spell, split

_RANDOM = re.compile(r"(?:(?! of ).){0,40}?\brandom (variable|vector)|^は?確率変数")
_SENTENCE_END = re.compile(r"[.。;]")
_IS_A = re.compile(r"(be|is|denote|denotes) (an?|the)( \w+)?|は|を")
_SOLVING = re.compile(
    r"\b(to (zero|0)|solv(e|es|ing)|vanish\w+|(mini|maxi)mi[sz]\w+|optim(al|um)|stationary)\b"
    r"|解くと|(0|ゼロ) ?と(お|置)",
    re.I,
)
_MATRIX = re.compile(r"(\w+ ){0,2}matri(x|ces)|の?行列")


def random_names(entries: Sequence[Entry]) -> Iterator[Fact]:
    """From "let $x$ and $y$ be random variables"."""
    for place, entry in enumerate(entries):
        if len(entry.row) == 1 and entry.row[0].is_name:
            onwards = " ".join(later.formula.after for later in entries[place : place + 3])
            if _RANDOM.match(_SENTENCE_END.split(onwards)[0].strip()):
                yield "random", key_of(entry.row[0])


def stated_shape(entries: Sequence[Entry], place: int) -> str | None:
    r"""The declaration in "let $X$ be an $n \times p$ matrix" or "an $n \times p$ matrix $X$"."""
    entry = entries[place]
    sizes, after = split(entry.row, r"\times"), entry.formula.after.strip()
    if len(sizes) != 2 or any(len(size) != 1 for size in sizes) or not _MATRIX.match(after):
        return None
    names: list[Row] = []
    if _IS_A.fullmatch(entry.formula.before.strip()) or entry.formula.before.strip() == "be":
        names = [earlier.row for earlier in entries[max(place - 1, 0) : place]]
        if place > 1 and entries[place - 1].formula.before.strip() == "and":
            names.append(entries[place - 2].row)
    elif _MATRIX.fullmatch(after):
        names = [later.row for later in entries[place + 1 : place + 2]]
    letters = [
        spell(row) for row in names if len(row) == 1 and is_capital(row[0].text) and not row[0].sup
    ]
    return rf"{', '.join(letters)} \in \mathbb{{R}}^{{{spell(entry.row)}}}" if letters else None


def speaks_of_solving(before: str) -> bool:
    """As in "setting this to zero gives"."""
    return bool(_SOLVING.search(_SENTENCE_END.split(before.strip().rstrip(".。"))[-1]))
