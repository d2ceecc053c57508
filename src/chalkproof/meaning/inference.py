"""Shapes and domains that a document leaves to be inferred from use."""

from dataclasses import dataclass, field

from chalkproof.meaning.scope import Defined, Rank
from chalkproof.notation.atoms import Unreadable
from chalkproof.terms.tree import ONE, UNNAMED_SIZE, Domain, Ref, Term

EDIT = "edit"  # the place of a side that is being repaired
_NARROWNESS: list[Domain] = ["real", "integer", "size"]


class Restart(Exception):
    """Something was learnt that changes how the formula is read."""


class Mismatch(Unreadable):
    """Shapes that do not fit. It is `certain` if the document declares them."""

    def __init__(self, message: str, certain: bool = False) -> None:
        super().__init__(message)
        self.certain = certain


def is_unnamed(size: Term) -> bool:
    return isinstance(size, Ref) and size.name.startswith(UNNAMED_SIZE)


@dataclass
class Inference:
    """Grows while a chain is read again and again, until a reading changes nothing."""

    ranks: dict[str, Rank] = field(default_factory=dict)
    domains: dict[str, Domain] = field(default_factory=dict)
    sizes: dict[str, Term] = field(default_factory=dict)  # what each unnamed size has turned out
    whole: set[str] = field(default_factory=set)  # vectors and matrices used without an index
    rooted: set[str] = field(default_factory=set)  # matrices whose square root is taken
    valued: set[str] = field(default_factory=set)  # summed letters that are values, not indices
    carried: dict[str, Defined] = field(default_factory=dict)  # `y_n`, from the definition of `y`
    scalars: frozenset[str] = frozenset()  # names that must not be inferred to be more
    changed: bool = False
    narrowed: bool = False
    frozen: bool = False  # then nothing is learnt but the sizes of an edit's identity matrices

    def begin_pass(self) -> None:
        if self.narrowed:
            self.sizes.clear()  # they may hold a name with its old domain
        self.changed = self.narrowed = False

    def size(self, label: str) -> Term:
        return self.settled(Ref(UNNAMED_SIZE + label.replace("#", r"\cdot"), domain="size"))

    def settled(self, size: Term) -> Term:
        while isinstance(size, Ref) and size.name in self.sizes:
            size = self.sizes[size.name]
        return size

    def is_open(self, size: Term) -> bool:
        return isinstance(size, Ref) and is_unnamed(size) and (not self.frozen or EDIT in size.name)

    def unify(self, first: Term, second: Term) -> bool:
        """Never makes an unnamed size 1: `xᵀy = yxᵀ` must not come out true."""
        first, second = self.settled(first), self.settled(second)
        if first == second:
            return True
        if not self.is_open(first):
            first, second = second, first
        if not isinstance(first, Ref) or not self.is_open(first) or second == ONE:
            return False
        self.sizes[first.name] = second
        self.changed = True
        return True

    def set_rank(self, name: str, rank: Rank) -> None:
        if not self.frozen and self.ranks.get(name) != rank and name not in self.scalars:
            if self.narrowed:
                raise Restart  # sizes do not match yet, so this may be no real need
            self.ranks[name] = rank
            self.sizes.clear()
            raise Restart

    def narrow(self, name: str, domain: Domain) -> None:
        known = self.domains.get(name, "real")
        if not self.frozen and _NARROWNESS.index(domain) > _NARROWNESS.index(known):
            self.domains[name] = domain
            self.changed = self.narrowed = True

    def note(self, found: set[str], name: str) -> None:
        if not self.frozen and name not in found:
            found.add(name)
            self.changed = True
