"""The signs that letters do not commute: groups, rings, quaternions and commutators."""

import re
from collections.abc import Iterator, Sequence

from chalkproof.bind.conventions import ELEMENTS, QUATERNIONS
from chalkproof.bind.cues import Cue
from chalkproof.bind.keys import Family, family_of
from chalkproof.bind.usage import Fact, Use
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Row, spell
from chalkproof.syntax.tree import Name, Tree

_GROUP = r"GL|SL|SO|SU|SE|Sp|End|Aut|Sym|Perm"
_ALGEBRA = re.compile(
    rf"\\in ?(?:(?:\\\w+\{{)?(?:{_GROUP})\}}? ?[_(]|[OU]\((?:n|\d)\)$|\\mathbb\{{H\}}$"
    r"|(?:S|\\mathfrak\{S\})_\{?[n3-9]\}?$)"
)


def is_in_an_algebra(row: Row) -> bool:
    r"""As in `g, h \in GL_n(R)`."""
    return bool(_ALGEBRA.search(spell(row)))


def operator_facts(trees: Sequence[Tree], facts: set[Fact], cues: set[Cue]) -> set[Fact]:
    """`facts` and `cues` are the section's others."""
    usual = (ELEMENTS if Cue.GROUPS in cues else frozenset()) | (
        QUATERNIONS if Cue.QUATERNIONS in cues else frozenset()
    )
    others = {x.family for x in facts if x.use in (Use.SCALAR, Use.INDEX, Use.TRANSPOSED)}
    families = {*map(Family, usual), *(Family(x, True) for x in usual)} - others
    families |= {family_of(name) for node in s.walk(*trees) for name in _in_either_order(node)}
    return {Fact(Use.OPERATOR, family) for family in families}


def _in_either_order(node: Tree) -> Iterator[Name]:
    """Those of `[x, p] = iħ`, `[a, b] = ab - ba` and `AB ≠ BA`."""
    match node:
        case s.Relation(((s.Group("[ ]", (Name() as a, Name() as b)),), (value, *_), *_)):
            if Name(r"\hbar") in s.names_in(value) or s.Product((b, a), ("",)) in s.walk(value):
                yield from (a, b)
        case s.Relation(((s.Product((Name() as a, Name() as b), ("",)),), (other,)), (r"\ne",)):
            if other == s.Product((b, a), ("",)):
                yield from (a, b)
