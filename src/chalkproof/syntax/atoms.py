"""A formula as TeX sees it: atoms, some holding rows of others, with their scripts."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from chalkproof.messages import Message

Kind: TypeAlias = Literal[
    "number",
    "letter",  # with its font and accent
    "word",
    "text",  # several words, or prose
    "unit",  # after a figure, or a currency before one; `text` is plain
    "operator",
    "relation",
    "big",  # \sum and its kin
    "bracket",  # `text` is the opening and the closing mark, with a space between
    "brace",  # TeX's invisible group
    "command",  # \frac, \sqrt or \binom
    "environment",  # its one part has `&` and `\\` marks
    "mark",  # anything else: punctuation, \partial, \nabla, \infty, an unknown command
]


@dataclass(frozen=True, slots=True)
class Atom:
    """`start` to `end` is its place in the formula, scripts included; they begin at `stem`."""

    kind: Kind
    text: str
    start: int
    end: int
    stem: int
    parts: tuple["Row", ...] = ()
    sub: "Row | None" = None
    sup: "Row | None" = None
    primes: int = 0
    spaced: bool = False  # the author put a thin space before it

    @property
    def scripted(self) -> bool:
        return self.sub is not None or self.sup is not None or self.primes > 0

    @property
    def is_name(self) -> bool:
        return self.kind in ("letter", "word", "text")

    def bare(self) -> "Atom":
        return replace(self, sub=None, sup=None, primes=0, end=self.stem)

    def rows(self) -> Iterator["Row"]:
        yield from self.parts
        yield from (script for script in (self.sub, self.sup) if script is not None)


Row: TypeAlias = tuple[Atom, ...]


class Unreadable(Exception):
    """A formula that is not understood; the message says what in it."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


def rows_in(row: Row) -> Iterator[Row]:
    """The row and every row inside it."""
    yield row
    for atom in row:
        for inner in atom.rows():
            yield from rows_in(inner)


def atoms_in(row: Row) -> Iterator[Atom]:
    return (atom for inner in rows_in(row) for atom in inner)


def split(row: Row, divider: Callable[[Atom], bool] | str | tuple[str, ...]) -> list[Row]:
    texts = (divider,) if isinstance(divider, str) else divider
    pieces: list[list[Atom]] = [[]]
    for atom in row:
        if atom.text in texts if isinstance(texts, tuple) else texts(atom):
            pieces.append([])
        else:
            pieces[-1].append(atom)
    return [tuple(piece) for piece in pieces]


def summands(row: Row) -> list[Row]:
    """The pieces between its plus and minus signs. A leading sign gives an empty first piece."""
    return split(row, ("+", "-"))


def sides_of(row: Row) -> list[Row]:
    return split(row, lambda atom: atom.kind == "relation")


def cells(environment: Atom) -> list[list[Row]]:
    return [split(line, "&") for line in split(environment.parts[0], r"\\") if line]


def spell(row: Row) -> str:
    """LaTeX for the row, the same however the author spaced and sized it."""
    text = ""
    for piece in map(_spell, row):
        command = text.rpartition("\\")[2] if "\\" in text else ""
        text += " " * (command.isalpha() and piece[:1].isalpha()) + piece
    return text


def _spell(atom: Atom) -> str:
    parts = [spell(part) for part in atom.parts]
    match atom.kind:
        case "bracket":
            left, right = atom.text.split(" ")
            text = left + " " * left[-1].isalpha() + parts[0] + right
        case "command" if atom.text == r"\mathrm{P}":
            text = f"{{}}_{{{parts[0]}}}{atom.text}_{{{parts[1]}}}"
        case "unit":
            text = r"\$" if atom.text == "$" else rf"\,\mathrm{{{atom.text}}}".replace(" ", r"\,")
            text = re.sub(r"\^(-\d)", r"^{\1}", text)
        case "brace" | "command":
            text = atom.text + "".join(f"{{{part}}}" for part in parts)
        case "environment":
            text = rf"\begin{{{atom.text}}}{parts[0]}\end{{{atom.text}}}"
        case "word" | "text":
            text = rf"\text{{{atom.text}}}"
        case _:
            text = atom.text
    text += "'" * atom.primes
    for sign, script in (("_", atom.sub), ("^", atom.sup)):
        text += "" if script is None else f"{sign}{{{spell(script)}}}"
    return text
