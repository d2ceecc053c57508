"""How a stretch of a document uses its letters."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from chalkproof.bind.conventions import MOMENTS, SEQUENCE_CAPITALS
from chalkproof.bind.keys import Family, Spelling, family_of, letter_of, spelling_of
from chalkproof.syntax import tree as s
from chalkproof.syntax.relations import whole_number
from chalkproof.syntax.tree import Name, Tree
from chalkproof.syntax.vocabulary import (
    INDEX_LETTERS,
    is_bold,
    is_capital,
    is_differential,
    plain,
    word_of,
)


class Use(StrEnum):
    VALUE = auto()  # it stands in an expression with no bracket after it
    ALONE = auto()  # no factor follows it
    CALLED = auto()  # it has a plain argument list after it
    TRANSPOSED = auto()
    PHASE = auto()  # it is a factor in an exponent of e
    IMAGINARY = auto()  # it is the unit, where it does not count
    COMPLEX = auto()  # by its letter, in a section about complex numbers
    OPERATOR = auto()  # its section gives a sign that it does not commute
    ADJOINED = auto()  # it has a dagger
    SCALAR = auto()  # it is a whole denominator or exponent, or is compared with a number
    SQUARED = auto()
    INDEX = auto()  # a sum binds it, or runs up to it
    INDEXED = auto()  # it has a letter for a subscript; `other` is that letter
    SUMMED = auto()  # its members are summed over
    DIFFERENTIATED = auto()  # `other` is the variable
    VARIABLE = auto()  # of a derivative
    ENTRYWISE = auto()  # its derivative is a factor of a Hadamard product
    MOVED = auto()  # its differential is written
    COMPLEMENT = auto()  # 1 - it
    RANDOM = auto()
    PRIMED = auto()  # its prime is a transpose
    NUMBERED = auto()  # a raised 1 or 0 shows that its superscripts are labels
    SEQUENCE = auto()  # it has a lone index in square brackets
    SET = auto()  # a sum runs over its members
    PAIRED = auto()  # a capital beside another


class Fact(NamedTuple):
    use: Use
    family: Family
    other: str = ""


# These hold for the whole document; other uses speak only for their section.
LASTING = frozenset({Use.CALLED, Use.INDEX, Use.INDEXED, Use.RANDOM})


@dataclass(frozen=True)
class Usage:
    facts: frozenset[Fact] = frozenset()
    bold: Mapping[str, str] = field(default_factory=dict)  # the first spelling of each bold letter
    ranges: Mapping[str, s.Range] = field(default_factory=dict)  # that a sum gives each index

    def has(self, use: Use, family: Family | str, other: str = "") -> bool:
        members = (family, False, False) if isinstance(family, str) else family
        return (use, members, other) in self.facts

    def is_index(self, letter: str) -> bool:
        return letter in INDEX_LETTERS or self.has(Use.INDEX, letter)

    def is_sequence(self, name: Name, bracket: s.Group) -> bool:
        """x[n] and x(t) are two things, so a document that has both is not read so."""
        family = family_of(name)
        is_one = self.has(Use.SEQUENCE, family) and not self.has(Use.CALLED, family)
        return is_one and bracket.fence == "[ ]" and not bracket.separators

    def respelt(self, name: Name) -> Name:
        r"""`\mathbf{x}` and `\boldsymbol{x}` are one name."""
        stem = self.bold.get(bold_form(name.stem), name.stem) if is_bold(name.stem) else name.stem
        return name if stem == name.stem else replace(name, stem=stem)

    def spelling(self, name: Name) -> Spelling:
        return spelling_of(self.respelt(name), self.is_index)


@lru_cache(maxsize=4096)
def bold_form(stem: str) -> str:
    if is_bold(stem):
        return stem.replace(r"\boldsymbol", r"\mathbf")
    before, letter, after = stem.rpartition(plain(stem))
    return rf"{before}\mathbf{{{letter}}}{after}"


def bold_spellings(trees: Iterable[Tree]) -> dict[str, str]:
    stems = [stem for tree in trees for stem in _bold_stems(tree)]
    return {bold_form(stem): stem for stem in reversed(stems)}


@s.kept
def _bold_stems(tree: Tree) -> list[str]:
    return [name.stem for name in s.names_in(tree) if is_bold(name.stem)]


def ranges_in(trees: Iterable[Tree]) -> dict[str, s.Range]:
    sums = (
        n for n in s.walk(*trees) if isinstance(n, s.Reduction) and n.operator in ("sum", "prod")
    )
    ranges = [node.ranges[0] for node in sums if len(node.ranges) == 1]
    return {one.letters[0]: one for one in reversed(ranges) if one.high or one.members}


def is_lasting(fact: Fact) -> bool:
    return fact.use in LASTING or (fact.use is Use.TRANSPOSED and is_capital(fact.family.stem))


def by_letter(facts: Iterable[Fact]) -> dict[str, set[Fact]]:
    found: dict[str, set[Fact]] = {}
    for fact in facts:
        found.setdefault(letter_of(fact.family.stem), set()).add(fact)
    return found


def is_plain_argument(bracket: s.Group) -> bool:
    match bracket.items:
        case (s.Name() | s.Number() | s.Relation(),) | (_, _, *_):
            return True
        case (s.Opaque(outline),):
            return outline == r"\cdot"
    return False


def with_primes_as_transposes(facts: set[Fact], trees: list[Tree], is_said: bool) -> set[Fact]:
    """Where it is said, or `X'X` stands, a prime on a name that is not called is a transpose."""
    products = (node for node in s.walk(*trees) if isinstance(node, s.Product))
    pairs = (pair for product in products for pair in pairwise(product.factors))
    if not is_said and not any(
        isinstance(a, Name) and a.primes == 1 and replace(a, primes=0) == b for a, b in pairs
    ):
        return facts
    primed = {family_of(name) for name in s.names_in(*trees) if name.primes == 1}
    marked = (family for family in primed if Fact(Use.CALLED, family) not in facts)
    return facts | {Fact(use, family) for family in marked for use in (Use.PRIMED, Use.TRANSPOSED)}


@s.kept
def facts_in(tree: Tree) -> frozenset[Fact]:
    return frozenset(_facts(tree))


def _facts(tree: Tree, following: Tree | None = None) -> Iterator[Fact]:
    """`following` is the factor that stands right after the tree."""
    yield from _own_facts(tree, following)
    match tree:
        case s.Ambiguous(first=first):
            yield from _facts(first, following)
        case s.Product(factors, signs):
            for factor, sign, after in zip(
                factors, (*signs, "."), (*factors[1:], None), strict=True
            ):
                yield from _facts(factor, None if sign else after)
        case s.Applied(head, power, bracket, scripts):
            yield from _indexed(head)
            for part in filter(None, (power, bracket, scripts)):
                yield from _facts(part)
        case (
            s.Subscript(items=parts) | s.Scripts(sup=Name(), children=parts) | Name(children=parts)
        ):
            for (
                part
            ) in parts:  # a lone letter there is a label or an index, more likely than a value
                if not isinstance(part, Name | s.Product):
                    yield from _facts(part)
        case _:
            for child in tree.children:
                yield from _facts(child)


def _own_facts(tree: Tree, following: Tree | None) -> Iterator[Fact]:
    match tree:
        case Name():
            yield Fact(Use.VALUE, family_of(tree))
            if following is None or tree.sub or tree.primes:
                yield Fact(Use.ALONE, family_of(tree))
            if r"\dagger" in tree.mark:
                yield Fact(Use.ADJOINED, family_of(tree))
            yield from _indexed(tree)
        case s.Scripted(Name() as name, s.Scripts(sup=power)):
            yield from _raised(name, power, following)
        case s.Applied(head, power, bracket):
            yield from _applied(head, power, bracket)
        case s.Scripts(sup=Tree() as scalar) | s.Quotient(bottom=scalar):
            yield from _scalars(scalar)
        case s.Product(factors, signs):
            for call in factors if r"\odot" in signs or r"\circ" in signs else ():
                if isinstance(call, s.Applied) and call.head.primes:
                    yield Fact(Use.ENTRYWISE, family_of(call.head))
            for mark, operand in pairwise(factors):
                if isinstance(mark, Name) and is_differential(mark.stem):
                    yield from _moved(operand)
            for pair in pairwise(map(_bare_capital, factors)):
                yield from (
                    Fact(Use.PAIRED, family_of(name)) for name in pair if name and all(pair)
                )
        case s.Sum(terms):
            for one, other in pairwise(terms):
                if one == _ONE and isinstance(other, s.Negated) and isinstance(other.tree, Name):
                    yield Fact(Use.COMPLEMENT, family_of(other.tree))
        case s.Derivative(_, variables, body):
            yield from _differentiated(body, variables)
        case s.Gradient(variable, _, body):
            yield from _differentiated(body, (variable,) if variable else ())
        case s.Reduction():
            yield from _reduced(tree)
        case s.Relation(sides, signs):
            for left, sign, right in zip(sides, signs, sides[1:], strict=False):
                yield from _related(left[-1], sign, right[0])


_ONE = whole_number(1)


def _moved(operand: Tree) -> Iterator[Fact]:
    match operand:
        case Name() as name:
            yield Fact(Use.MOVED, family_of(name))
        case s.Scripted(inner) | s.Applied(inner) | s.Group(items=(Name() as inner,)):
            yield from _moved(inner)


def _indexed(name: Name) -> Iterator[Fact]:
    if name.sub and any(letter.islower() for letter in name.sub.letters):
        yield from (Fact(Use.INDEXED, Family(name.stem), other) for other in ("", name.sub.text))


def _raised(name: Name, power: Tree | None, following: Tree | None) -> Iterator[Fact]:
    family = family_of(name)
    if plain(name.stem) == "e" and power and Name("j") in _factors_in(power):
        yield Fact(Use.PHASE, Family("j"))
    match power:
        case s.Transpose(sure) if sure or (following and not isinstance(following, s.Group)):
            yield Fact(Use.TRANSPOSED, family)
        case s.Negated(s.Number(1)) if is_capital(name.stem):
            yield Fact(Use.TRANSPOSED, family)  # only matrices are inverted like this
        case s.Number(0 | 1) if name.stem != "e":
            yield Fact(Use.NUMBERED, family)
        case s.Number(2) if not is_capital(name.stem) and not is_bold(name.stem):
            yield Fact(Use.SQUARED, family)


def _factors_in(tree: Tree) -> list[Tree]:
    is_product = isinstance(tree, s.Product | s.Negated | s.Quotient | s.Ambiguous | s.Applied)
    return [x for child in tree.children for x in _factors_in(child)] if is_product else [tree]


def _applied(head: Name, power: Tree | None, bracket: s.Group) -> Iterator[Fact]:
    family = family_of(head)
    if is_differential(head.stem):
        yield from _moved(bracket)
    match bracket:
        case s.Group("[ ]", (Name(index, None),)) if (
            not is_capital(index) and not word_of(index) and _may_be_a_sequence(head.stem)
        ):
            yield Fact(Use.SEQUENCE, family)
    if bracket.fence != "( )":
        yield Fact(Use.VALUE, family)
    elif is_plain_argument(bracket):
        yield Fact(Use.CALLED, family)
    if isinstance(power, s.Transpose) and power.sure:
        yield Fact(Use.TRANSPOSED, family)
    is_moment = (word_of(head.stem).lower() or plain(head.stem)) in MOMENTS.keys() - {"V", "cov"}
    if is_moment and (head.stem, bracket.fence) != ("E", "( )"):
        if len(bracket.items) == 1 and isinstance(inside := bracket.items[0], Name):
            yield Fact(Use.RANDOM, family_of(inside))


def _scalars(tree: Tree) -> Iterator[Fact]:
    parts = tree.factors if isinstance(tree, s.Product) else (tree,)
    is_inner_product = any(isinstance(node, s.Transpose) for node in s.walk(tree))
    for part in parts if len(parts) <= 2 and not is_inner_product else ():
        name = part.tree if isinstance(part, s.Negated) else part
        name = name.base if isinstance(name, s.Scripted) else name
        if isinstance(name, Name) and not is_bold(name.stem):
            yield Fact(Use.SCALAR, family_of(name))


def _bare_capital(tree: Tree) -> Name | None:
    name = tree.base if isinstance(tree, s.Scripted) else tree
    is_letter = isinstance(name, Name) and not name.sub and not word_of(name.stem)
    return name if isinstance(name, Name) and is_letter and is_capital(name.stem) else None


def subject_of(tree: Tree) -> Name | None:
    """The name in `y`, `y(x)` or `log y`."""
    match s.likeliest(tree):
        case Name() as name:
            return name
        case s.Applied(Name(r"\text{log}" | r"\text{ln}"), None, s.Group(items=(inner,))):
            return subject_of(inner)
        case s.Applied(name, None, s.Group("( )")):
            return name
    return None


def _differentiated(body: Tree, variables: Iterable[Tree]) -> Iterator[Fact]:
    bases = (one.base if isinstance(one, s.Scripted) else one for one in variables)
    families = [family_of(name) for name in map(s.likeliest, bases) if isinstance(name, Name)]
    yield from (Fact(Use.VARIABLE, family) for family in families)
    if (name := subject_of(body)) and family_of(name) not in families:
        others = ("", *(family.stem for family in families))
        yield from (Fact(Use.DIFFERENTIATED, family_of(name), other) for other in others)


def is_counted(written: s.Range, whole: s.Reduction) -> bool:
    """The letter of a maximum may be a real number, unless it is in a subscript or an i or an n."""
    subscripts = (node for node in s.walk(whole.body) if isinstance(node, s.Subscript))
    indices = {letter for sub in subscripts for letter in sub.letters} | INDEX_LETTERS - {"t"}
    is_listed = isinstance(written.members, Name | s.Counted) or (
        isinstance(written.members, s.Group) and written.members.fence == r"\{ \}"
    )
    return whole.operator in ("sum", "prod") or is_listed or indices >= {*written.letters}


def _reduced(whole: s.Reduction) -> Iterator[Fact]:
    body = whole.body
    for one in (one for one in whole.ranges if is_counted(one, whole)):
        ends = (name.stem for name in s.names_in(*filter(None, [one.high])) if not name.sub)
        counted = one.letters if len(one.letters) == 1 else ()
        yield from (Fact(Use.INDEX, Family(letter)) for letter in (*counted, *ends))
        if isinstance(one.members, Name):
            yield Fact(Use.SET, family_of(one.members))
        for name in s.names_in(body):
            if name.sub and name.sub.text in one.letters:
                yield Fact(Use.SUMMED, family_of(name), name.sub.text)


def _related(left: Tree, sign: str, right: Tree) -> Iterator[Fact]:
    match left, sign, right:
        case Name() as name, r"\sim", _:
            yield Fact(Use.RANDOM, family_of(name))
        case (Name() as name, "<" | ">", s.Number()) | (s.Number(), "<" | ">", Name() as name):
            yield Fact(Use.SCALAR, family_of(name))
        case Name() as name, "=", s.Applied(head, None, s.Group("( )")) if head == name:
            yield Fact(Use.DIFFERENTIATED, family_of(name))  # y = y(x)


def _may_be_a_sequence(stem: str) -> bool:
    """Other capitals and words are operators, such as E[n] and Var[k]."""
    return stem in SEQUENCE_CAPITALS or not (is_capital(stem) or word_of(stem))
