"""The pieces that a row falls into, before it is known how far each operator reaches."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from enum import Enum, auto
from typing import TypeAlias

from chalkproof.messages import Message
from chalkproof.syntax.atoms import Atom, Row, spell
from chalkproof.syntax.records import record
from chalkproof.syntax.scripts import name_and_power
from chalkproof.syntax.tree import Opaque, Parse, Tree, placed


class Reach(Enum):
    """What kind of operator stands before its operand."""

    SUM = auto()  # also a limit
    PRODUCT = auto()  # also a maximum or a minimum
    FUNCTION = auto()
    LOGARITHM = auto()
    DERIVATIVE = auto()
    GRADIENT = auto()
    TERM = auto()  # it takes the rest of the product
    ROW = auto()  # it takes all that follows


@record
class Operand:
    atoms: Row
    tree: Tree
    halves: tuple["Operand", ...] = ()  # a name and its bracket, if they may be two factors
    made_by: Reach | None = None


@record
class Prefix:
    atoms: Row
    reach: Reach
    make: Callable[[Tree], Tree]
    binds: tuple[str, ...] = ()


@record
class Sign:
    """An operator between two operands, or the bar that evaluates what stands before it."""

    atoms: Row

    @property
    def text(self) -> str:
        return self.atoms[0].text


@record
class Unknown:
    """It may be an operand or an operator."""

    atoms: Row
    reason: Message


Piece: TypeAlias = Operand | Prefix | Sign | Unknown


def opaque(row: Row, reason: Message, parse: Parse) -> Opaque:
    """Its names, and whatever stands in brackets or in a known command, are its known parts."""
    parts: list[Tree] = []

    def hole(tree: Tree, like: Atom) -> Atom:
        parts.append(tree)
        return Atom("mark", "#", like.start, like.end, like.end)

    def as_typed(part: Row) -> Iterator[Atom]:
        """An unknown command may give even a space a meaning."""
        for atom in part:
            yield from [Atom("mark", r"\,", atom.start, atom.start, atom.start)] * atom.spaced
            yield outlined(atom)

    def outlined(atom: Atom) -> Atom:
        if atom.is_name:
            name, power = name_and_power(atom, parse)
            return replace(hole(name, atom), sup=(hole(power, atom),) if power else None)
        if atom.kind in ("bracket", "command"):
            atom = replace(atom, parts=tuple((hole(parse(part), atom),) for part in atom.parts))
        else:
            atom = replace(atom, parts=tuple(tuple(as_typed(part)) for part in atom.parts))
        sub, sup = (script and tuple(map(outlined, script)) for script in (atom.sub, atom.sup))
        return replace(atom, sub=sub, sup=sup)

    outline = spell(tuple(map(outlined, row)))
    return placed(Opaque(outline, tuple(parts), reason), row)
