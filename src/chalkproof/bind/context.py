"""What is in force at one formula, still as the author wrote it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum, auto
from functools import cached_property
from typing import Literal, TypeAlias

from chalkproof.bind.cues import Cue, Trait
from chalkproof.bind.keys import Family, Key, letter_of, letters_in
from chalkproof.bind.usage import Usage
from chalkproof.document import Block
from chalkproof.syntax.tree import Name, Tree
from chalkproof.terms.tree import Domain

Rank: TypeAlias = Literal["vector", "matrix"]


class Source(IntEnum):
    """How a name came by its definition, the firmest last."""

    VALUE = auto()  # a number or another name that it takes in one case
    SOLUTION = auto()
    PLAIN = auto()  # with `=`
    EXPLICIT = auto()  # with `:=`
    DIRECTIVE = auto()


@dataclass(frozen=True, kw_only=True)
class Said:
    """Something that the document says."""

    text: str  # in LaTeX
    item: int = -1  # its place in `document.items`
    block: Block = ()  # it is stated within this
    guessed: bool = False  # that it is meant here


@dataclass(frozen=True)
class Head:
    """The left side of a definition. `entry` is the `i` of `softmax(z)_i`."""

    key: Key
    indices: tuple[Name, ...] = ()
    arguments: tuple[Name, ...] = ()
    entry: tuple[Name, ...] = ()


@dataclass(frozen=True)
class Definition(Said):
    head: Head
    body: Tree
    source: Source
    domain: tuple[Tree, ...] = ()  # it says nothing where these relations fail
    was_variable: bool = False  # until it was given this value
    supposed: bool = False  # the prose says to take it so
    is_notation: bool = False  # a usual meaning that the document leaves unsaid
    elsewhere: bool = False  # its block has ended
    proves: bool = True  # else it was only mentioned, too far away
    earlier: "Definition | None" = None  # which this one may restate, or replace

    @cached_property
    def letters(self) -> frozenset[str]:
        return letters_in(self.body, *self.head.arguments)

    @property
    def has_rival(self) -> bool:
        """Whether the earlier one may still be meant: no "let" or new block has set it aside."""
        if self.earlier is None:
            return False
        return self.guessed or not (self.supposed or self.earlier.elsewhere)

    @property
    def is_solution(self) -> bool:
        return self.source is Source.SOLUTION

    @property
    def is_case(self) -> bool:
        """Whether it gives a variable one value, and does not say what the name means."""
        return self.source < Source.PLAIN


@dataclass(frozen=True)
class Declaration(Said):
    rank: Rank | None = None
    sizes: tuple[Tree, ...] = ()  # none if they are not given
    domain: Domain = "real"
    firm: bool = False  # a directive made it


class Standing(StrEnum):
    DIRECTIVE = auto()
    STATED = auto()  # supposed for this block or sentence
    POSED = auto()  # an equation to solve
    MENTIONED = auto()  # a relation that the block has, which may hold here


@dataclass(frozen=True)
class Premise(Said):
    relation: Tree
    standing: Standing
    general: bool = True  # its bare indices and arguments range over all their values

    @cached_property
    def letters(self) -> frozenset[str]:
        return letters_in(self.relation)

    @cached_property
    def is_directive(self) -> bool:
        return self.standing is Standing.DIRECTIVE

    @property
    def is_posed(self) -> bool:
        return self.standing is Standing.POSED

    @cached_property
    def is_stated(self) -> bool:
        return self.standing in (Standing.DIRECTIVE, Standing.STATED)


@dataclass(frozen=True)
class Base(Said):
    """Of logarithms, or of modular arithmetic."""

    value: Tree


@dataclass(frozen=True)
class Sample:
    """`t_n ∼ Law(…)`, in LaTeX: what a likelihood can be written from."""

    member: str
    index: str
    law: str  # its usual name, in small letters
    parameters: tuple[str, ...]
    first: str = "1"  # index; or nothing, if what is said of the index is not understood
    last: str = ""  # if that is said beside it
    is_dependent: bool = False  # the prose denies that they are independent


@dataclass(frozen=True)
class Context:
    usage: Usage = field(default_factory=Usage)
    definitions: Mapping[Key, Definition] = field(default_factory=dict)
    declarations: Mapping[Key, Declaration] = field(default_factory=dict)
    premises: tuple[Premise, ...] = ()
    traits: frozenset[tuple[Family, Trait]] = frozenset()  # what the prose says a name is
    seen: frozenset[Family] = frozenset()  # the names of earlier formulas
    cues: frozenset[Cue] = frozenset()  # of the sentence, and those that last for the block
    focus: str = ""  # the variable of "as a function of x"
    log_base: Base | None = None
    modulus: Base | None = None
    joint: tuple[Tree, ...] = ()  # sides that are read by probability calculus, with one joint
    samples: tuple[Sample, ...] = ()  # only for `derive` and `export`

    def has(self, family: Family, trait: Trait) -> bool:
        return (family, trait) in self.traits or (Family(family.stem), trait) in self.traits

    def functions(self, key: Key) -> list[Key]:
        """The keys under which the name is defined as a function, whatever its arguments."""
        return functions_among(self.definitions, key)

    def meant_function(self, key: Key) -> Key | None:
        """Its one definition as a function; or the first, if the rest are it in other variables."""
        keys = self.functions(key)
        keys = [other for other in keys if not self.definitions[other].elsewhere] or keys
        if len(keys) < 2:
            return next(iter(keys), None)
        entry = self.definitions[keys[0]]
        beneath = self.reach(entry.letters) - letters_in(*entry.head.arguments)
        same = all(letters_in(*self.definitions[k].head.arguments) <= beneath for k in keys[1:])
        return keys[0] if same else None

    def reach(self, letters: Iterable[str]) -> set[str]:
        """The letters, with all those that their definitions bring in."""
        reached, pending = set[str](), set(letters)
        while pending := pending - reached:
            reached |= pending
            entries = (entry for key, entry in self.definitions.items() if key.letter in pending)
            pending = {letter for entry in entries for letter in entry.letters}
        return reached

    def defines_any(self, tree: Tree) -> bool:
        return not letters_in(tree).isdisjoint(letter_of(key.stem) for key in self.definitions)


def functions_among(keys: Iterable[Key], name: Key) -> list[Key]:
    return [key for key in keys if key.call and key.uncalled == name]
