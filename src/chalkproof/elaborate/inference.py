"""Shapes and domains that a document leaves to be inferred from use."""

from dataclasses import dataclass, field
from typing import TypeVar

from chalkproof.bind.context import Rank
from chalkproof.bind.keys import Key
from chalkproof.messages import Message
from chalkproof.syntax.atoms import Unreadable
from chalkproof.terms.traverse import free_names, map_children
from chalkproof.terms.tree import ONE, UNNAMED_SIZE, Add, Domain, Mul, Ref, Term, is_unnamed

EDIT = "edit"  # the place of a side that is being repaired
_T = TypeVar("_T")
_NARROWNESS: list[Domain] = ["real", "integer", "size"]


class Mismatch(Unreadable):
    """Shapes that do not fit. It is `certain` if the document declares them."""

    def __init__(self, message: Message, certain: bool = False) -> None:
        super().__init__(message)
        self.certain = certain


@dataclass
class Inference:
    """Grows while the trees are lowered again and again, until that changes nothing."""

    ranks: dict[str, Rank] = field(default_factory=dict)
    scalars: frozenset[str] = frozenset()  # names that must not be inferred to be more
    keys: dict[str, Key] = field(default_factory=dict)  # of the author's names
    domains: dict[str, Domain] = field(default_factory=dict)
    sizes: dict[str, Term] = field(default_factory=dict)  # what each unnamed size has turned out
    whole: set[str] = field(default_factory=set)  # vectors and matrices used without an index
    rooted: set[str] = field(default_factory=set)  # matrices whose square root is taken
    valued: set[str] = field(default_factory=set)  # summed letters that are values, not indices
    slopes: set[tuple[str, str, bool]] = field(default_factory=set)  # loss, variable, with a ∂
    curved: set[str] = field(default_factory=set)  # losses that nothing linear may stand in for
    wanted: tuple[str, Rank] | None = None  # a rank that this round found it needs
    changed: bool = False
    narrowed: bool = False
    frozen: bool = False  # then nothing is learnt but the sizes of an edit's identity matrices
    work: int = 0  # the trees that have been lowered
    _wholes: int = 0  # how many there were when the round began

    def head_start(self) -> "Inference":
        """For other trees in the same names. Sizes are named by their places, so are left out."""
        sets = {name: set(getattr(self, name)) for name in ("whole", "rooted", "valued")}
        ranks, keys, domains = dict(self.ranks), dict(self.keys), dict(self.domains)
        return Inference(ranks, self.scalars, keys, domains, **sets)  # type: ignore[arg-type]

    def begin_round(self) -> None:
        # After a narrowing the sizes do not match yet, so what was wanted may be no real need.
        if self.wanted and not self.narrowed:
            self.ranks[self.wanted[0]] = self.wanted[1]
        if self.wanted or self.narrowed:
            self.sizes.clear()  # they may hold a name with its old shape or domain
        if self.wanted or self.narrowed or len(self.whole) != self._wholes:
            self.slopes, self.curved, self._wholes = set(), set(), len(self.whole)  # names change
        self.changed, self.narrowed, self.wanted = False, False, None

    @property
    def learns(self) -> bool:
        """Once a rank is known to be wrong, the rest of the round is no evidence."""
        return not self.frozen and not self.wanted

    def size(self, label: str) -> Term:
        return self.settled(Ref(UNNAMED_SIZE + label.replace("#", r"\cdot"), domain="size"))

    def settled(self, size: Term) -> Term:
        while isinstance(size, Ref) and size.name in self.sizes:
            size = self.sizes[size.name]
        return map_children(size, self.settled) if isinstance(size, Add | Mul) else size

    def is_open(self, size: Term) -> bool:
        return isinstance(size, Ref) and is_unnamed(size) and (not self.frozen or EDIT in size.name)

    def unify(self, first: Term, second: Term) -> bool:
        """Never makes an unnamed size 1: `xᵀy = yxᵀ` must not come out true."""
        first, second = self.settled(first), self.settled(second)
        if first == second:
            return True
        if isinstance(first, Add | Mul) and type(first) is type(second):  # block by block
            parts = first.parts()[0], second.parts()[0]
            return len(parts[0]) == len(parts[1]) and all(map(self.unify, *parts))
        if not self.is_open(first):
            first, second = second, first
        if not isinstance(first, Ref) or not self.is_open(first) or second == ONE:
            return False
        if first.name in free_names(second):
            return False
        self.sizes[first.name] = second
        self.changed = True
        return True

    def want(self, name: str, rank: Rank) -> None:
        if self.learns and self.ranks.get(name) != rank and name not in self.scalars:
            self.wanted, self.changed = (name, rank), True

    def narrow(self, name: str, domain: Domain) -> None:
        known = self.domains.get(name, "real")
        if self.learns and _NARROWNESS.index(domain) > _NARROWNESS.index(known):
            self.domains[name] = domain
            self.changed = self.narrowed = True

    def note(self, found: set[_T], name: _T) -> None:
        if self.learns and name not in found:
            found.add(name)
            self.changed = True
