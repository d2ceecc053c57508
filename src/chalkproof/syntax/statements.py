"""Splits a formula into statements, each a chain of sides joined by relation signs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from chalkproof.messages import Message, say
from chalkproof.syntax import vocabulary as v
from chalkproof.syntax.atoms import Atom, Row, atoms_in, cells, rows_in, sides_of, spell

# How a statement hangs on the one before it. "if" marks a side condition of that one.
Link: TypeAlias = Literal["", "implies", "iff", "where", "if", "or"]
_Gap: TypeAlias = Literal["row", "wide", "comma", "prose"]

_PROSE_LINKS = {
    "where": r"where|with|ここで|ただし|但し",
    "if": r"if|for|when|whenever|given|provided|subject to|s\.? ?t|such that|assuming|のとき|なら",
    "iff": r"iff|if and only if",
    "or": r"or|または",
    # SO is a group.
    "": r"and|(?!(?-i:SO))so|then|thus|hence|therefore|i\.? ?e|that is|かつ|よって|つまり",
    "remark": r"since|because|by|using|as|from|より",
}
_EQUATION_NUMBER = re.compile(r"[A-Z]?[\d.]*(-\d+)?[a-h]?'*|[iv]+|\*+|\\(star|dagger)")
_ROW_NUMBER = re.compile(r"\d\d?|i{2,3}|iv")
_PROSE = [
    (link, re.compile(rf"[,(\s]*({words})(?![a-z])", re.IGNORECASE))
    for link, words in sorted(_PROSE_LINKS.items(), key=lambda item: item[0] != "iff")
]


@dataclass
class Statement:
    """`sides` is one longer than `signs`. The first is empty if it goes on from another formula.

    `doubts` says, by side, why the split may not be the one that the author meant.
    """

    sides: list[Row]
    signs: list[Atom]
    link: Link = ""
    in_system: bool = False
    listed: bool = False  # a comma or "and" joins it to the one before, on the same row
    doubts: dict[int, Message] = field(default_factory=dict)

    def extend(self, atoms: Row) -> None:
        first, *rest = sides_of(atoms)
        if first and self.sides[-1] and self.sides[-1][-1].text == first[0].text in v.OPERATORS:
            first = first[1:]  # a sign repeated across a line break
        self.sides[-1] += first
        signs = [atom for atom in atoms if _is_relation(atom)]
        if signs and self.signs and not self.sides[-1] and self.signs[-1].text == signs[0].text:
            del self.sides[-1], self.signs[-1]
        self.sides += rest
        self.signs += signs
        for place, side in enumerate(self.sides[1:-1], 1):
            is_apart = len(side) > 1 and side[-1].spaced and not side[-1].parts
            if is_apart and self.signs[place].text != "=":
                self.doubts[place] = say("a condition may follow it after a space")

    def doubt(self, reason: Message) -> None:
        self.doubts[len(self.signs)] = reason

    @property
    def is_open(self) -> bool:
        """Whether it stops in the middle, so that what comes next must belong to it."""
        return not self.sides[-1] or self.sides[-1][-1].kind in ("operator", "big")


@dataclass
class _Piece:
    gap: _Gap
    link: str = ""
    indented: bool = False  # it stands after an alignment tab
    closed: bool = False  # punctuation comes before it
    atoms: list[Atom] = field(default_factory=list)
    prose: str = ""
    comma: Atom | None = None


def statements(row: Row) -> list[Statement]:
    builder = _Builder()
    for piece in _pieces(list(_flatten(row))):
        builder.add(piece)
    found = [statement for statement in builder.found if statement.signs or statement.sides[0]]
    numbered = [statement for statement in found if _has_label(statement.sides[0])]
    for statement in numbered:
        if numbered[1:] or statement.sides[0][1].spaced:
            statement.sides[0] = statement.sides[0][1:]
    return found


def _has_label(row: Row) -> bool:
    """Like the `(2)` that numbers one of several formulas."""
    if len(row) < 2 or row[0].text != "( )" or row[0].scripted or row[1].kind == "operator":
        return False
    is_factor = row[1].kind == "bracket" and not any(a.is_name for a in atoms_in(row[1:2]))
    return bool(_ROW_NUMBER.fullmatch(spell(row[0].parts[0]))) and not is_factor


def _is_relation(atom: Atom) -> bool:
    return atom.kind == "relation"


def _flatten(row: Row) -> Iterator[Atom]:
    for atom in row:
        is_rows = atom.kind == "environment" and atom.text in v.ROW_ENVIRONMENTS
        if is_rows and (atom.text != "array" or any(map(_is_relation, atom.parts[0]))):
            row_break = Atom("mark", r"\\", atom.start, atom.start, atom.start)
            yield from (row_break, *_flatten(atom.parts[0]), row_break)
        else:
            yield atom


def link_in(prose: str) -> str | None:
    """The link that its first words make, or `remark` if they give a reason."""
    return next((link for link, pattern in _PROSE if pattern.match(prose)), None)


def _prose_link(atom: Atom, piece: _Piece, following: Atom | None) -> str | None:
    """The link that prose makes; `None` if the atom is an operand."""
    if atom.text in v.CONNECTIVES:
        return v.CONNECTIVES[atom.text]
    if atom.kind == "environment" and piece.gap == "wide" and not piece.atoms:
        if all(inner.kind == "text" or inner.text == r"\\" for inner in atom.parts[0]):
            return "remark"
    if atom.kind not in ("word", "text") or atom.scripted:
        return None
    for link, pattern in _PROSE:
        if (pattern.match if atom.kind == "text" else pattern.fullmatch)(atom.text):
            return link
    wanted = piece.atoms and piece.atoms[-1].kind in ("operator", "relation", "big")
    leads = not piece.atoms and following and following.kind in ("operator", "relation", "bracket")
    alone = not piece.atoms and piece.gap == "wide" and (not following or following.text == r"\\")
    return "remark" if not wanted and not leads and (atom.kind == "text" or alone) else None


def _pieces(atoms: list[Atom]) -> Iterator[_Piece]:
    piece = _Piece("row")
    tabs = 0
    for place, atom in enumerate(atoms):
        following = next((a for a in atoms[place + 1 : place + 4] if a.text != "&"), None)
        gap: _Gap
        link = _prose_link(atom, piece, following)
        if link is not None:
            gap = "prose"
        elif atom.text == r"\\":
            gap, tabs = "row", 0
        elif atom.text in ("&", r"\quad"):
            gap, tabs = "wide", tabs + (atom.text == "&")
            if piece.atoms and following and _is_relation(following):
                continue
        elif atom.kind == "mark" and atom.text in (",", ";", ".") and not _multiplies(atoms, place):
            gap = "comma"
        else:
            piece.indented |= not piece.atoms and tabs > 0
            piece.atoms.append(atom)
            continue
        if piece.atoms or (piece.prose and gap == "row"):
            yield piece
            piece = _Piece(gap)
        elif gap == "row":
            piece.gap = gap
        if gap == "comma":
            piece.closed, piece.comma = True, atom
        if link is not None:
            piece.link = link or piece.link
            piece.prose += atom.text if atom.kind != "mark" else ""
            piece.closed |= link in ("", "implies", "iff", "or")
    if piece.atoms or piece.prose:
        yield piece


def _multiplies(atoms: list[Atom], place: int) -> bool:
    """A full stop with a factor tight on either side."""
    match atoms[place - 1 : place + 2]:
        case before, Atom(text=".") as stop, after if after.kind in (
            "letter",
            "command",
            "bracket",
        ):
            return before.end == stop.start and stop.end == after.start
    return False


class _Builder:
    def __init__(self) -> None:
        self.found: list[Statement] = []
        self.main: Statement | None = None  # the one that a continued row belongs to
        self.aside: Link = ""  # the rest of this row is a condition or a where-clause

    def start(self, atoms: Row, link: Link, in_system: bool = False) -> Statement:
        statement = Statement([()], [], link, in_system)
        statement.extend(atoms)
        self.found.append(statement)
        return statement

    def add(self, piece: _Piece) -> None:
        atoms, main = tuple(piece.atoms), self.main
        if piece.gap == "row":
            self.aside = ""
        if main and piece.link in ("if", "remark", "where"):
            self.aside = "where" if piece.link == "where" else "if"
            if "$" in piece.prose or (piece.link == "if" and piece.prose):
                main.doubt(say("a condition on it is in words"))
        if not atoms:
            return
        if main and main.is_open and not self.aside:
            main.extend(atoms)
        elif _is_system(atoms):
            self.system(atoms[0])
        elif main and piece.gap in ("wide", "comma") and _is_note(piece):
            for inner in _pieces(list(atoms[0].parts[0])):
                self.add_aside(inner, "if")
        elif self.aside:
            self.add_aside(piece, self.aside)
        elif main and self.continues(piece, main):
            main.extend(atoms)
        elif self.joins_list(piece):
            pass
        elif main and main.signs and piece.gap != "row" and not piece.link and _is_bound(atoms):
            self.start(atoms, "if")
        else:
            link: Link = piece.link if piece.link in ("implies", "iff", "or") else ""  # type: ignore[assignment]
            self.main = self.start(atoms, link)
            self.main.listed = piece.gap != "row" and link in ("", "or")
            comma = piece.comma if piece.comma and piece.comma.text == "," else None
            if comma and comma.end == atoms[0].start and atoms[0].kind == "number":
                self.main.doubts[0] = say("the comma before it may be a decimal mark")

    def add_aside(self, piece: _Piece, link: Link) -> None:
        last, atoms = self.found[-1], tuple(piece.atoms)
        if not atoms or (last is not self.main and self.joins_list(piece)):
            return
        if last is not self.main and (last.is_open or _is_relation(atoms[0])):
            last.extend(atoms)
        else:
            self.start(atoms, link)
        if self.main and self.found[-1].signs and link == "if":
            self.main.doubts.pop(len(self.main.signs), None)

    def continues(self, piece: _Piece, main: Statement) -> bool:
        first = piece.atoms[0]
        has_relation = any(map(_is_relation, piece.atoms))
        if _is_relation(first):
            return not piece.link or piece.link == "remark"
        if piece.closed or piece.link:
            return False
        if first.kind == "operator" and (piece.indented or first.text != "-" or not main.signs):
            return True
        if has_relation or not main.signs:
            return False
        if piece.gap == "row" and not piece.indented and first.kind != "operator":
            main.doubt(say("the next row may belong to it"))
            return False
        main.doubt(say("it is not clear that what follows the gap belongs to it"))
        return True

    def joins_list(self, piece: _Piece) -> bool:
        r"""`x, y \in S` and `i = 1, \dots, n` are one statement each."""
        if not self.found or piece.gap != "comma" or piece.link or not piece.comma:
            return False
        last, atoms = self.found[-1], tuple(piece.atoms)
        has_relation = any(map(_is_relation, atoms))
        if piece.comma.text != "," or (
            last.signs and (has_relation or last.signs[-1].text == r"\in")
        ):
            return False
        last.extend((piece.comma, *atoms))
        return True

    def system(self, environment: Atom) -> None:
        for statement in statements(environment.parts[0]):
            statement.in_system = True
            self.found.append(statement)
        self.main = None


def _is_system(atoms: Row) -> bool:
    if len(atoms) != 1 or atoms[0].text not in v.CASE_ENVIRONMENTS:
        return False
    return any(_is_relation(atom) for line in cells(atoms[0]) for cell in line[:2] for atom in cell)


def _is_note(piece: _Piece) -> bool:
    """A bracket set off at the end of a row: a reason, a condition or a number."""
    if len(piece.atoms) != 1 or piece.atoms[0].kind != "bracket" or piece.atoms[0].scripted:
        return False
    inside = piece.atoms[0].parts[0]
    worded = any(atom.kind in ("word", "text") for atom in inside)
    numbers = bool(_EQUATION_NUMBER.fullmatch(spell(inside)))
    return any(map(_is_relation, inside)) or (piece.gap == "wide" and (worded or numbers))


def _texts(row: Row) -> list[str]:
    return [atom.text for atom in row]


def _is_bound(atoms: Row) -> bool:
    """Like `x > 0` or `0 < |r| < 1`: set beside a formula, it says where that holds."""
    signs = {atom.text for atom in atoms if _is_relation(atom)}
    sides = sides_of(atoms)[: 1 if signs == {r"\in"} else None]
    simple = all(len(row) <= 2 or "," in _texts(row) for side in sides for row in rows_in(side))
    return bool(signs) and simple and signs <= {"<", ">", r"\le", r"\ge", r"\ne", r"\in"}
