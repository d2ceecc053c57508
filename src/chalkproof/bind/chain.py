"""A chain of relations, with all that is needed to judge it apart from its document."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from chalkproof.bind.context import Context, Premise
from chalkproof.bind.runs import BOUNDS
from chalkproof.messages import Message
from chalkproof.syntax.atoms import Atom
from chalkproof.syntax.side import Side
from chalkproof.syntax.tree import Relation, Tree, walk


class Kind(Enum):
    CLAIM = auto()
    LONE = auto()  # a claim, unless it is a premise or an equation that nothing announces
    RESTATED = auto()  # a claim, unless it defines its name anew
    SOLUTION = auto()  # it claims to solve the equations before it
    POSED = auto()  # proved if it can be; else it claims nothing, provided that it can hold
    GIVEN = auto()


@dataclass(frozen=True)
class Role:
    kind: Kind
    reason: str = ""  # what it is, if it turns out to claim nothing
    # Nothing says that it is, so it is suspect if it is one slip from true.
    is_guess: bool = field(default=False, compare=False)


CLAIM, LONE = Role(Kind.CLAIM), Role(Kind.LONE)


class Arrow(Enum):
    NONE = auto()  # it only comes after the equations
    IMPLIES = auto()
    IFF = auto()


@dataclass(frozen=True)
class Antecedent:
    """The equations that a chain follows."""

    premises: tuple[Premise, ...]
    arrow: Arrow
    before: "Antecedent | None" = None  # what those follow in turn, should they hold a slip
    others: tuple[Tree, ...] = ()  # the roots that are listed beside this one
    complete: bool = False  # "or" says that there are no more
    as_roots: bool = False  # a solution claims only to satisfy them
    is_asked: bool = False  # words such as "solve" pose them, or those that they come from
    cases: tuple[Tree, ...] = ()  # the relations that "or" joins, with this one among them
    is_direct: bool = True  # the line is drawn from them with no other thought in between
    is_last: bool = True  # of those cases or roots
    answers: tuple[Tree, ...] = ()  # all that its block says of the name that it solves for

    @property
    def is_bounded(self) -> bool:
        """Whether they are inequalities."""
        nodes = walk(*(one.relation for one in self.premises))
        return all(set(x.signs) <= set(BOUNDS) for x in nodes if isinstance(x, Relation))

    @property
    def is_posed(self) -> bool:
        """Whether they are to be solved, or come from equations that are."""
        return all(one.is_posed for one in self.premises) or bool(
            self.before and self.before.is_posed
        )


@dataclass(frozen=True)
class Chain:
    """Step k joins `sides[k]` to `sides[k + 1]`. The atoms' offsets are into `text`."""

    text: str
    sides: tuple[Side, ...]
    signs: tuple[Atom, ...]
    roles: tuple[Role, ...] = ()
    context: Context = field(default_factory=Context)
    display: bool = True
    doubts: Mapping[int, Message] = field(default_factory=dict)  # by side: how it may be misread
    carried: bool = False  # its first side is the last of an earlier formula
    antecedent: Antecedent | None = None
    quantified: frozenset[str] = frozenset()  # the names of "for every x"
    unit: str = ""  # a letter after its last side that is taken for one
    deliberate: bool = False  # it is under a `wrong` directive
    generated: bool = False
    wants_fixes: bool = True  # the search for one takes longer than the verdict
