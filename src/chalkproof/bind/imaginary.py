"""The signs that a section is about complex numbers, and which letter is its imaginary unit."""

from collections.abc import Iterator, Sequence

from chalkproof.bind.conventions import COMPLEX_LETTERS, UNIT_LETTERS
from chalkproof.bind.keys import Family
from chalkproof.bind.usage import Fact, Use
from chalkproof.syntax import tree as s
from chalkproof.syntax.relations import whole_number
from chalkproof.syntax.side import under_bar
from chalkproof.syntax.tree import Name, Tree
from chalkproof.syntax.vocabulary import COMPLEX_PARTS, plain, word_of

_MINUS_ONE = s.Negated(whole_number(1))
_DEFINING = ("=", ":=", r"\equiv")


def complex_facts(trees: Sequence[Tree], facts: set[Fact], is_spoken_of: bool) -> set[Fact]:
    """`facts` are the section's others. Its prose may have `spoken` of complex numbers."""
    barred = filter(None, map(under_bar, s.names_in(*trees)))
    nodes = list(s.walk(*trees, *barred))
    is_complex = is_spoken_of or any(map(_shows_complex_numbers, nodes))
    stems = {node.stem for node in nodes if isinstance(node, Name)}
    units = [x for x in UNIT_LETTERS if _is_unit(Name(x), nodes if x in stems else [], facts)]
    if is_complex and not units:
        units = [x for x in UNIT_LETTERS if Fact(Use.VALUE, Family(x)) in facts][:1]
    found = {Fact(Use.IMAGINARY, Family(letter)) for letter in units}
    if len(set(map(plain, units))) > 1:  # quaternions, or two authors
        are_stated = all(any(_says_so(Name(x), node) for node in nodes) for x in units)
        return {Fact(Use.OPERATOR, Family(x)) for x in (*units, "k") if are_stated}
    letters = COMPLEX_LETTERS if is_complex or units else ()
    return found | {Fact(Use.COMPLEX, Family(letter)) for letter in letters}


def _shows_complex_numbers(node: Tree) -> bool:
    match node:
        case s.NumberSet("C"):
            return True
        case s.Applied(Name(stem, None), None, bracket) if word_of(stem) in COMPLEX_PARTS:
            return not COMPLEX_LETTERS.isdisjoint(s.free_letters(bracket))
    return False


def _is_unit(letter: Name, nodes: list[Tree], facts: set[Fact]) -> bool:
    family = Family(letter.stem)
    if letter.stem != plain(letter.stem):
        return Fact(Use.VALUE, family) in facts
    if any(_says_so(letter, node) or _has_phase(letter, node) for node in nodes):
        return True
    counts = Fact(Use.INDEX, family) in facts or any(x.other == letter.stem for x in facts)
    written = {node for node in nodes if _is_cartesian(letter, node)}
    return len(written) > 1 and not counts


def _says_so(letter: Name, node: Tree) -> bool:
    if not isinstance(node, s.Relation) or not set(node.signs) <= set(_DEFINING):
        return False
    sides = {tree for side in node.sides for tree in side}
    square = s.Scripted(letter, s.Scripts(sup=whole_number(2)))
    return {square, _MINUS_ONE} <= sides or {letter, s.Root(_MINUS_ONE)} <= sides


def _has_phase(letter: Name, node: Tree) -> bool:
    """As in e^{iθ} or cos θ + i sin θ."""
    match node:
        case s.Scripted(Name("e" | r"\mathrm{e}"), s.Scripts(sup=Tree() as power)):
            factors = list(_factors(power))
        case s.Applied(Name(r"\text{exp}"), _, s.Group(items=(power,))):
            factors = list(_factors(power))
        case s.Product((first, s.Applied(Name(r"\text{sin}")))):
            return first == letter
        case _:
            return False
    return letter in factors and sum(not isinstance(x, s.Number) for x in factors) > 1


def _factors(tree: Tree) -> Iterator[Tree]:
    match s.likeliest(tree):
        case s.Product(parts):
            yield from (factor for part in parts for factor in _factors(part))
        case s.Negated(inner) | s.Quotient(inner):
            yield from _factors(inner)
        case s.Applied(head, None, bracket):
            yield from (head, bracket)
        case other:
            yield other


def _is_cartesian(letter: Name, node: Tree) -> bool:
    """As in 3 - 2i, or 1 + i√3."""
    if not isinstance(node, s.Sum) or len(node.terms) != 2:
        return False
    real, imaginary = ([x for x in _factors(term) if any(s.names_in(x))] for term in node.terms)
    return not real and imaginary == [letter]
