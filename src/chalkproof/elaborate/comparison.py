"""What a step compares, where that is not simply its two sides."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from chalkproof.elaborate.trace import Gap
from chalkproof.messages import Message
from chalkproof.terms.tree import Condition, Term


class Closed(NamedTuple):
    """Two terms and their assumptions, with the definitions written out."""

    left: Term
    right: Term
    assumptions: tuple[Condition, ...]
    gaps: tuple[Gap, ...] = ()


@dataclass(frozen=True)
class Comparison:
    terms: list[Term]
    sign: str
    failure: Message | None = None  # what it means if they differ, where that is not plain
    gaps: tuple[Gap, ...] = ()
    guesses: tuple[str, ...] = ()
    assumptions: tuple[Condition, ...] = ()
    finish: Callable[[Closed], Closed] = lambda closed: closed
    explained: frozenset[str] = frozenset()  # the undefined names and the gaps that it settles
    evident: tuple[str, ...] = ()  # guesses that are listed, but that nobody doubts
    allows_for_the_rest: bool = False  # so words such as "ignoring" leave it as it is
    is_indirect: bool = False  # the values of its terms would tell a reader nothing
    is_announced: bool = False  # the prose says that the step is worked out so
