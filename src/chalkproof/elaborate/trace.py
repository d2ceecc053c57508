"""What a reading had to guess, could not know, or might have taken otherwise."""

from dataclasses import dataclass, field
from enum import IntEnum, auto

from chalkproof.bind.keys import Key
from chalkproof.messages import Message
from chalkproof.syntax.tree import Tree
from chalkproof.terms.tree import Condition, Neg, Ref, Term


class Width(IntEnum):
    """How much of a failure a gap can explain."""

    NARROW = auto()  # not a step that one small edit proves, however it is filled
    WIDE = auto()  # not a long step that a sign, a number or an index proves
    TOTAL = auto()


@dataclass(frozen=True)
class Gap:
    """Something that the author knows, and the reading does not."""

    reason: Message
    width: Width = Width.NARROW
    lasts: bool = True  # else a step before it that holds has borne the reading out
    is_doubt: bool = False  # of notation: what was read may not be what was meant


@dataclass(frozen=True)
class Choice:
    """Two readings. If they are `even` they must agree; else the second only excuses a failure."""

    key: object
    question: Message
    even: bool = False


@dataclass(frozen=True)
class Objective:
    """What stands after `arg max` or `arg min`."""

    operator: str
    keys: tuple[Key, ...]  # of its variables
    variables: tuple[Ref, ...]
    limits: tuple[Tree, ...]
    body: Term

    @property
    def name(self) -> str:
        return ", ".join(key.latex for key in self.keys)

    @property
    def maximised(self) -> Term:
        return self.body if self.operator == "max" else Neg(self.body)


@dataclass(frozen=True)
class Order:
    """A term such as O(x²): an unknown times the `gauge`. Dots are one that is not `written`."""

    gauge: Term
    is_little: bool = False
    written: bool = True


@dataclass
class Trace:
    """The dictionaries are sets that keep their order."""

    gaps: dict[Gap, None] = field(default_factory=dict)
    guesses: dict[str, None] = field(default_factory=dict)  # of notation, as a report lists them
    stated: dict[str, None] = field(default_factory=dict)  # premises that are built into it
    evident: dict[str, None] = field(default_factory=dict)  # guesses that nobody doubts
    choices: dict[Choice, None] = field(default_factory=dict)
    antiderivatives: dict[Ref, None] = field(default_factory=dict)  # by their variables
    objective: Objective | None = None  # if it is an optimiser as a whole
    extremes: dict[Ref, None] = field(default_factory=dict)  # the real variables of its maxima
    orders: dict[Ref, Order] | None = None  # by their unknowns; only a side of a step may have any
    timed: set[str] = field(default_factory=set)  # names whose change in time is written out
    distributions: set[str] = field(default_factory=set)  # of its expectations
    moved: set[str] = field(default_factory=set)  # names that a total derivative may move
    axioms: dict[Condition, None] = field(default_factory=dict)  # of its joints and its laws
    joint: bool = False  # it was read by probability calculus
    independent: bool = False  # and with a stated independence
    logs: bool = False  # it has a logarithm with no base written

    def take(self, other: "Trace") -> None:
        self.gaps |= other.gaps
        self.guesses |= other.guesses
        self.stated |= other.stated
        self.evident |= other.evident
        self.choices |= other.choices
        self.distributions |= other.distributions
        self.moved |= other.moved
        self.timed |= other.timed
        self.axioms |= other.axioms
        self.joint |= other.joint
        self.independent |= other.independent
        self.logs |= other.logs
