"""The summation convention: an index that a product has twice is summed over."""

from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import replace

from chalkproof.meaning.names import INDEX_LETTERS
from chalkproof.meaning.survey import summed_letters
from chalkproof.notation.atoms import Atom, Row, summands


def implied_sums(product: Row, taken: Container[str]) -> Row:
    """The signs that the author has left out before a product. `taken` are not summed."""
    indices = list(_indices(product))
    counts = Counter(index.text for index in indices)
    twice = {x.text: x for x in indices if counts[x.text] == 2 and x.text not in taken}
    return tuple(replace(x.bare(), kind="big", text=r"\sum", sub=(x,)) for x in twice.values())


def _indices(product: Row) -> Iterator[Atom]:
    """Those in its subscripts. All the terms in a bracket have the same, so one speaks for them."""
    written: set[str] = set()
    for atom in product:
        if atom.kind == "big":
            written.update(summed_letters(atom.sub or ()))
            continue
        found = [index for index in atom.sub or () if index.text in INDEX_LETTERS]
        for part in atom.parts:
            inner = list(_indices(next(filter(None, summands(part)), ())))
            texts = [index.text for index in inner]
            found += [index for index in inner if texts.count(index.text) == 1]
        yield from (index for index in found if index.text not in written)
