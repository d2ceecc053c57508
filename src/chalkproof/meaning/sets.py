r"""What `x \in S` declares about the shape and the domain of `x`."""

from dataclasses import dataclass

from chalkproof.meaning.names import plain
from chalkproof.notation.atoms import Atom, Row, spell, split
from chalkproof.terms.tree import Domain, Relation

_DOMAINS: dict[str, Domain] = {"R": "real", "Q": "real", "Z": "integer", "N": "size"}
_SIGNS: dict[str, Relation] = {"+": ">", "++": ">", ">0": ">", r"\ge0": ">=", "0": ">=", "-": "<"}


@dataclass(frozen=True)
class NumberSet:
    domain: Domain
    sign: Relation | None  # how its members compare with 0


def number_set(atom: Atom) -> NumberSet | None:
    letter = "R" if atom.text == r"\Re" else plain(atom.text)
    if letter not in _DOMAINS or (atom.text == letter != "R") or atom.text.startswith(r"\mathcal"):
        return None
    sign = _SIGNS.get(spell(atom.sub or ())) or (">" if spell(atom.sup or ()) == "+" else None)
    return NumberSet("integer" if letter == "N" and sign == ">=" else _DOMAINS[letter], sign)


def declaration(members: Row) -> tuple[tuple[Row, ...], Domain] | None:
    """The sizes and domain that the set gives; `None` if it is not a set of numbers."""
    if len(members) != 1:
        return None
    atom = members[0]
    known = number_set(atom)
    if known is None and (atom.kind != "bracket" or atom.text == "| |"):
        return None
    has_sizes = atom.sup is not None and spell(atom.sup) != "+"
    sizes = split(atom.sup, lambda a: a.text in (r"\times", ",")) if atom.sup and has_sizes else []
    if len(sizes) == 2 and spell(sizes[1]) == "1":
        del sizes[1]
    if len(sizes) > 2 or not all(sizes):
        return None
    if sizes and all(spell(size) == "1" for size in sizes):
        sizes = []
    return tuple(sizes), known.domain if known and not sizes else "real"
