"""A place in a row of atoms."""

from dataclasses import replace

from chalkproof.meaning import ellipses
from chalkproof.notation.atoms import Atom, Row, Unreadable, spell

_LAYOUT = frozenset({"&", r"\\", r"\quad"})
END = Atom("mark", "", 0, 0, 0)


class Cursor:
    def __init__(self, row: Row) -> None:
        atoms = [atom for atom in row if atom.text not in _LAYOUT]
        while len(atoms) > 1 and atoms[-1].text in (".", ","):
            atoms.pop()
        self.atoms = tuple(
            replace(a, kind="operator", text=r"\cdot") if a.text == "." else a for a in atoms
        )
        self.place = 0

    def peek(self, ahead: int = 0) -> Atom:
        place = self.place + ahead
        return self.atoms[place] if place < len(self.atoms) else END

    def take(self) -> Atom:
        atom = self.peek()
        if atom is END:
            raise Unreadable("it stops where an expression should follow")
        self.place += 1
        return atom

    def accept(self, *texts: str) -> Atom | None:
        atom = self.peek()
        return self.take() if atom.text in texts and atom.kind in ("operator", "mark") else None

    @property
    def done(self) -> bool:
        return self.place >= len(self.atoms)

    @property
    def rest(self) -> Row:
        return self.atoms[self.place :]

    def put_back(self, row: Row) -> "Cursor":
        """This cursor, with the row put back in front of it."""
        self.atoms = (*self.atoms[: self.place], *row, *self.rest)
        return self

    def since(self, place: int) -> Row:
        return self.atoms[place : self.place]

    @property
    def at_operand(self) -> bool:
        atom = self.peek()
        if atom.kind == "mark":
            return atom.text not in ("", "|", ",", "!")
        return atom.kind not in ("operator", "relation")


def not_understood(atom: Atom) -> Unreadable:
    if atom.text == ellipses.DOTS:
        return Unreadable(ellipses.UNCLEAR)
    if atom.text in ("(", ")", "[", "]", "{", "}", r"\{", r"\}"):
        return Unreadable(f"its {atom.text} has no partner")
    return Unreadable(f"{spell((atom,))} is not understood here")
