"""What is in force at one place in a document, still as the author wrote it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, TypeAlias

from chalkproof.meaning.names import letter_of, letters_in, stem_of
from chalkproof.meaning.survey import Survey, restricted, template_key
from chalkproof.notation.atoms import Row, atoms_in
from chalkproof.terms.tree import Domain

Rank: TypeAlias = Literal["vector", "matrix"]
Path: TypeAlias = tuple[int, ...]  # of a section: one number for each that encloses it

# How firmly a document says something: in a directive, with `:=`, with a plain `=` or in passing.
Firmness: TypeAlias = Literal["directive", "explicit", "plain", "special"]


@dataclass(frozen=True)
class Head:
    """The left side of a definition. `entry` is the `i` of `softmax(z)_i`."""

    key: str
    indices: tuple[Row, ...] = ()
    arguments: tuple[Row, ...] = ()
    entry: tuple[Row, ...] = ()


@dataclass(frozen=True)
class Defined:
    head: Head
    body: Row
    firmness: Firmness
    section: Path = ()
    doubt: str = ""  # why it may not be the one that the author has in mind
    lapsed: bool = False  # its section has ended
    superseded: bool = False  # and its name has since been defined with other arguments
    stated: str = ""  # the fact, if it is one that is only used like a definition
    was_variable: bool = False  # until a plain `=` or a special case gave it this value

    @cached_property
    def letters(self) -> set[str]:
        return letters_in(self.body, *self.head.arguments)


@dataclass(frozen=True)
class Declared:
    sizes: tuple[Row, ...]  # none for a scalar, one for a vector, two for a matrix
    domain: Domain
    firm: bool
    text: str
    section: Path = ()


@dataclass(frozen=True)
class Assumed:
    """A relation that holds, or as a premise, one that the author may be relying on."""

    row: Row
    text: str
    general: bool = True  # its bare indices and arguments range over all their values
    section: Path | None = None  # it lapses with this section
    near: bool = False  # a premise that the prose puts on the formula at hand
    contradicts: bool = False
    lapsed: bool = False  # a premise that proves nothing: of an earlier section, or perhaps a slip

    @cached_property
    def letters(self) -> set[str]:
        return letters_in(self.row)


@dataclass(frozen=True)
class Scope:
    survey: Survey = field(default_factory=Survey)
    definitions: Mapping[str, Defined] = field(default_factory=dict)
    declarations: Mapping[str, Declared] = field(default_factory=dict)
    assumptions: tuple[Assumed, ...] = ()
    premises: tuple[Assumed, ...] = ()
    spoken_for: frozenset[str] = frozenset()  # names given a meaning that is no definition
    seen: frozenset[str] = frozenset()  # the names of earlier formulas
    focus: str = ""  # the variable of "as a function of x"
    log_base: Row | None = None

    def function_keys(self, name: str) -> list[str]:
        """The keys under which the name is defined as a function, whatever its arguments."""
        return [key for key in self.definitions if key.startswith(name + "(")]

    def meant_function(self, name: str) -> str | None:
        """Its one definition as a function; or the first, if the rest are it in other variables."""
        keys = [key for key in self.function_keys(name) if not self.definitions[key].superseded]
        first, *others = keys or [""]
        if not others:
            return first or None
        entry = self.definitions[first]
        own = letters_in(*entry.head.arguments)
        beneath = self.reach(entry.letters, through_assumptions=False) - own
        same = all(letters_in(*self.definitions[key].head.arguments) <= beneath for key in others)
        return first if same else None

    def reach(self, letters: set[str], through_assumptions: bool = True) -> set[str]:
        """The letters, with those that their definitions and assumptions bring in."""
        return linked(letters, self._all_links if through_assumptions else self._definition_links)

    @cached_property
    def _definition_links(self) -> dict[str, set[str]]:
        links: dict[str, set[str]] = {}
        for key, entry in self.definitions.items():
            links.setdefault(letter_of(key), set()).update(entry.letters)
        return links

    @cached_property
    def _all_links(self) -> dict[str, set[str]]:
        pairs = [(letter_of(key), letters_in(*d.sizes)) for key, d in self.declarations.items()]
        pairs += [(letter, entry.letters) for entry in self.assumptions for letter in entry.letters]
        pairs += [(index, letters_in((atom,))) for index, atom in self.survey.limits.items()]
        members = (key.partition("_") for use, key in self.survey.facts if use == "indexed")
        pairs += [(letter_of(stem), {index}) for stem, _, index in members if len(index) == 1]
        links = {letter: set(others) for letter, others in self._definition_links.items()}
        for letter, others in pairs:
            links.setdefault(letter, set()).update(others)
        return links

    def defines_any(self, row: Row) -> bool:
        stems = {stem_of(atom) for atom in atoms_in(row) if atom.is_name}
        return any(template_key(key).rstrip("_^") in stems for key in self.definitions)

    def around(self, *rows: Row) -> "Scope":
        """Only what can bear on the rows, so that an edit elsewhere leaves it the same."""
        letters = self.reach(letters_in(*rows))
        premises = tuple(entry for entry in self.premises if entry.letters & letters)
        letters = self.reach(letters.union(*(entry.letters for entry in premises)))
        return replace(
            self,
            survey=restricted(self.survey, letters),
            definitions={k: d for k, d in self.definitions.items() if letter_of(k) in letters},
            declarations={k: d for k, d in self.declarations.items() if letter_of(k) in letters},
            assumptions=tuple(entry for entry in self.assumptions if entry.letters & letters),
            premises=premises,
            seen=frozenset(key for key in self.seen if letter_of(key) in letters),
            spoken_for=frozenset(key for key in self.spoken_for if letter_of(key) in letters),
        )


def linked(letters: set[str], links: Mapping[str, set[str]]) -> set[str]:
    """The letters, and all that the links lead to from them."""
    reached, pending = set(letters), list(letters)
    while pending:
        fresh = links.get(pending.pop(), set()) - reached
        reached |= fresh
        pending += fresh
    return reached
