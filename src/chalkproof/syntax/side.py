"""One side of a relation, as its atoms and as a tree."""

from dataclasses import dataclass
from functools import lru_cache

from chalkproof.syntax.atoms import Row, spell
from chalkproof.syntax.grammar import parse
from chalkproof.syntax.records import once
from chalkproof.syntax.tex import atoms_of
from chalkproof.syntax.tree import Name, Tree


@dataclass(frozen=True)
class Side:
    row: Row

    @once
    def tree(self) -> Tree:
        return parse(self.row)

    @once
    def text(self) -> str:
        return spell(self.row)


@lru_cache(maxsize=1024)
def under_bar(name: Name) -> Tree | None:
    r"""The `z + w` of `\overline{z + w}`, which is parsed as one name."""
    inside = name.stem.removeprefix(r"\bar{")
    return None if inside == name.stem else tree_of(inside[:-1])


def tree_of(latex: str) -> Tree:
    return parse(atoms_of(latex))
