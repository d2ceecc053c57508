"""What a reading had to guess, could not know, or might have taken otherwise."""

from dataclasses import dataclass, field
from enum import IntEnum, auto

from chalkproof.messages import Message
from chalkproof.terms.tree import Ref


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


@dataclass(frozen=True)
class Choice:
    """Two readings. If they are `even` they must agree; else the second only excuses a failure."""

    key: object
    question: Message
    even: bool = False


@dataclass
class Trace:
    """The dictionaries are sets that keep their order."""

    gaps: dict[Gap, None] = field(default_factory=dict)
    guesses: dict[str, None] = field(default_factory=dict)  # of notation, as a report lists them
    choices: dict[Choice, None] = field(default_factory=dict)
    antiderivatives: dict[Ref, None] = field(default_factory=dict)  # by their variables
    distributions: set[str] = field(default_factory=set)  # of its expectations
    moved: set[str] = field(default_factory=set)  # names that a total derivative may move
    logs: bool = False  # it has a logarithm with no base written

    def take(self, other: "Trace") -> None:
        self.gaps |= other.gaps
        self.guesses |= other.guesses
        self.choices |= other.choices
        self.distributions |= other.distributions
        self.moved |= other.moved
        self.logs |= other.logs
