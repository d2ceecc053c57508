"""A formula as TeX sees it: atoms, some holding rows of others, with their scripts."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Literal, TypeAlias

from chalkproof.messages import Message
from chalkproof.syntax.records import record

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
# A function before its argument. Alone, as in a subscript, the word is a label.
_APPLIED = re.compile(
    r"\\text\{(log|ln|exp|det|sec|csc|(?:sin|cos|tan|cot)h?|arc(?:sin|cos|tan))\}(?=([\w(\[{|^\\]))"
)


@record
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

    def with_scripts(self, sub: "Row | None", sup: "Row | None", end: int) -> "Atom":
        """As `replace` would, which takes several times as long."""
        kind, text, parts = self.kind, self.text, self.parts
        return Atom(
            kind, text, self.start, end, self.stem, parts, sub, sup, self.primes, self.spaced
        )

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
        if atom.parts or atom.sub is not None or atom.sup is not None:
            for inner in atom.rows():
                yield from rows_in(inner)


def atoms_in(row: Row) -> Iterator[Atom]:
    return chain.from_iterable(rows_in(row))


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
        if "\\" in text and piece[:1].isalpha() and text.rpartition("\\")[2].isalpha():
            text += " "
        text += piece
    return _APPLIED.sub(_as_command, text) if r"\text{" in text else text


def _as_command(found: re.Match[str]) -> str:
    return "\\" + found[1] + " " * found[2].isalpha()


def _spell(atom: Atom) -> str:
    match atom.kind:
        case "letter" | "number" | "operator":
            text = atom.text
        case "bracket":
            left, right = atom.text.split(" ")
            text = left + " " * left[-1].isalpha() + spell(atom.parts[0]) + right
        case "command" if atom.text == r"\mathrm{P}":
            text = f"{{}}_{{{spell(atom.parts[0])}}}{atom.text}_{{{spell(atom.parts[1])}}}"
        case "unit":
            text = r"\$" if atom.text == "$" else rf"\,\mathrm{{{atom.text}}}".replace(" ", r"\,")
            text = re.sub(r"\^(-\d)", r"^{\1}", text)
        case "brace" | "command":
            text = atom.text + "".join([f"{{{spell(part)}}}" for part in atom.parts])
        case "environment":
            text = rf"\begin{{{atom.text}}}{spell(atom.parts[0])}\end{{{atom.text}}}"
        case "word" | "text":
            text = rf"\text{{{atom.text}}}"
        case _:
            text = atom.text
    text += "'" * atom.primes
    if atom.sub is not None:
        text += f"_{{{spell(atom.sub)}}}"
    if atom.sup is not None:
        text += f"^{{{spell(atom.sup)}}}"
    return text
