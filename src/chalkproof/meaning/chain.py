"""A chain of relations, with all that is needed to judge it apart from its document."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from chalkproof.meaning.scope import Scope
from chalkproof.notation.atoms import Atom, Row

Kind: TypeAlias = Literal[
    "claim",
    "lone",  # a claim if it holds or has a slip; else a premise or an equation to solve
    "restatement",  # a claim if it holds or has a slip; else a new definition
    "optional",  # proved if it can be; else it claims nothing
    "given",
]


@dataclass(frozen=True)
class Role:
    kind: Kind
    reason: str = ""  # what it is, if not a claim


CLAIM = Role("claim")


@dataclass(frozen=True)
class Chain:
    """Step k joins `sides[k]` to `sides[k + 1]`. The atoms' offsets are into `text`."""

    text: str
    sides: tuple[Row, ...]
    signs: tuple[Atom, ...]
    roles: tuple[Role, ...] = ()
    scope: Scope = field(default_factory=Scope)
    display: bool = True
    doubts: Mapping[int, str] = field(default_factory=dict)  # by side: why it may be misread
    carried: bool = False  # its first side is the last of an earlier formula
    antecedent: Row = ()  # the relation before its ⇒ or ⇔
    reversible: bool = False


def joined(sides: Sequence[Row], signs: Sequence[Atom]) -> Row:
    rest = (atom for sign, side in zip(signs, sides[1:], strict=True) for atom in (sign, *side))
    return (*sides[0], *rest)
