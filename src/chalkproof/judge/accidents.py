"""Signs that an edit which mends a step does so by accident, or does not."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from chalkproof.bind.conventions import CONSTANTS_OF_INTEGRATION
from chalkproof.bind.cues import Trait
from chalkproof.bind.heads import moment_of
from chalkproof.bind.keys import Family, Key, family_of, letter_of, letters_in
from chalkproof.elaborate.reading import Read, Reading
from chalkproof.syntax import tree as s
from chalkproof.syntax.relations import whole_number
from chalkproof.syntax.vocabulary import INDEX_LETTERS, accent_of, plain

_PLAIN, _INDEXED, _CALLED = "plain", "indexed", "called"


@dataclass(frozen=True)
class Change:
    """A side before and after the edit, the `other` side, and the `word` that the edit writes."""

    reading: Reading
    old: Read
    new: Read
    other: Read
    word: str

    @cached_property
    def dropped(self) -> frozenset[str]:
        """The author's names that stood only where it was edited."""
        gone = self.old.names - self.new.names - self.other.names
        return gone.intersection(self.reading.inference.keys)

    @property
    def _writes_a_letter(self) -> bool:
        return self.word.lstrip("\\")[:1].isalpha()

    @property
    def is_senseless(self) -> bool:
        """Whether it defines a name by itself, or makes a factor of a function."""
        named = s.likeliest(self.other.tree)
        if isinstance(named, s.Name) and named in set(s.names_in(self.new.tree)).difference(
            s.names_in(self.old.tree)
        ):
            return True
        functions = {key.stem for key in self.reading.inference.keys.values() if key.call}
        old, new = (
            sum(x.head.stem in functions or bool(moment_of(x)) for x in _calls_in(side.tree))
            for side in (self.old, self.new)
        )
        return new < old

    @property
    def drops_a_mark(self) -> bool:
        """As from x₀ or x̂ to x: then the line is only an instance of the mended one."""
        match self._exchange:
            case [gone], [new] if plain(gone.stem) == plain(new.stem):
                is_bare = accent_of(gone.stem) and not accent_of(new.stem) and gone.sub == new.sub
                return bool(is_bare or (gone.stem == new.stem and gone.sub and not new.sub))
        return False

    @property
    def brings_a_value(self) -> bool:
        definitions, usage = self.reading.context.definitions, self.reading.context.usage
        said = (definitions.get(usage.spelling(name).literal) for name in self._exchange[1])
        return any(one and one.body in (whole_number(0), whole_number(1)) for one in said)

    @property
    def adds_an_index(self) -> bool:
        gone, new = self._exchange
        return len(gone) == 1 and not gone[0].sub and any(x.stem == gone[0].stem for x in new)

    @cached_property
    def _exchange(self) -> tuple[list[s.Name], list[s.Name]]:
        """The names that go, and those that come."""
        old, new = (Counter(s.names_in(side.tree)) for side in (self.old, self.new))
        return [*(old - new)], [*(new - old)]

    @property
    def keeps_its_names(self) -> bool:
        return self.new.names == self.old.names and not self._writes_a_letter

    @property
    def keeps_its_letters(self) -> bool:
        """As they are written, so also where the side's shapes did not fit."""
        return letters_in(self.old.tree) == letters_in(self.new.tree)

    @property
    def drops_an_average(self) -> bool:
        """Authors put the 1/N of a batch into a gradient, or leave it in the loss."""
        old, new = (
            [
                x
                for x in s.walk(side.tree)
                if isinstance(x, s.Quotient) and isinstance(x.bottom, s.Name)
            ]
            for side in (self.old, self.new)
        )
        return not set(old) <= set(new)

    @property
    def differentiates_another(self) -> bool:
        old, new = (
            {x for x in s.walk(side.tree) if isinstance(x, s.Derivative | s.Gradient)}
            for side in (self.old, self.new)
        )
        return old != new

    @property
    def leaves_nothing_random(self) -> bool:
        old, *others = (side.trace.distributions for side in (self.old, self.new, self.other))
        return bool(old) and not any(others)

    @property
    def replaces_a_known_function(self) -> bool:
        """The document has used it before, and so may have said what it is."""
        keys = (self.reading.inference.keys[name] for name in self.dropped)
        return any(key.call and key.family in self.reading.context.seen for key in keys)

    @property
    def mends_a_stray(self) -> bool:
        """Whether a letter was wrong in a way that no equation between two names explains.

        Either the name that is restored stands elsewhere in the line, so that nothing was put in
        for it; or the name that goes is a new one, made of letters that have other uses here.
        """
        written, mended = (Counter(s.names_in(side.tree)) for side in (self.old, self.new))
        gone, restored = written - mended, mended - written
        pairs = [(a.stem, b.stem) for a, b in product(gone, restored)]
        if not pairs or any(a != b and letter_of(a) == letter_of(b) for a, b in pairs):
            return False  # an estimate or a mean may well have been put in
        if all(name in written for name in [x for x in restored if x.sub] or restored):
            return not any(name.stem in CONSTANTS_OF_INTEGRATION for name in gone)
        context, known = self.reading.context, {*s.names_in(self.other.tree), *mended}
        return any(
            name.stem in {one.stem for one in known}
            and (family_of(name) not in context.seen or self._has_no_such_index(name))
            and not context.has(family_of(name), Trait.DESCRIBED)
            for name in gone
            if name.sub and name not in known
        )

    @property
    def mends_a_misuse(self) -> bool:
        """Whether the letter that goes has another use in the step, and nowhere else has this one.

        A number that is called, or a function with an index, is no new name for what is restored.
        """
        written, mended, other = (_uses_in(x.tree) for x in (self.old, self.new, self.other))
        gone, kept = written - mended - other, mended | other
        if len(gone) != 1 or not mended - written <= other:
            return False
        [(stem, use)] = gone
        context = self.reading.context
        if use == _CALLED:
            is_known = bool(context.functions(Key(stem)))
        else:
            is_known = Family(stem, use == _INDEXED) in context.seen and (stem, _CALLED) not in kept
        return not is_known and any(stem == one for one, _ in kept)

    @property
    def changes_a_subscript(self) -> bool:
        """But not by exchanging its indices, which a symmetry would explain."""
        match self._exchange:
            case [s.Name(stem, s.Subscript(text))], [s.Name(same, s.Subscript(other))]:
                return stem == same and sorted(text) != sorted(other)
        return False

    def _has_no_such_index(self, name: s.Name) -> bool:
        """Its subscript has a letter that is a value in the same step."""
        values = {x.stem for x in s.names_in(self.other.tree, self.new.tree) if x.sub}
        return name.sub is not None and not values.isdisjoint(name.sub.letters)

    @property
    def may_undo_a_substitution(self) -> bool:
        old, new, keys = self.old, self.new, self.reading.inference.keys
        defined, gained = self.reading.r.lowered.keys(), new.names - old.names
        tied = (keys[name].stem for name in self.reading.tied.reasons.keys() & new.names)
        if accent_of(self.word) and any(map(accent_of, tied)):
            return True  # of an estimate
        if new.trace.distributions and new.names >= old.names:
            if self.word and self.word not in INDEX_LETTERS and "[" not in self.word:
                return True  # of μ for E[X]
        if gained & defined and self.other.trace.gaps:
            return True  # of its value for a name
        # A name that the edit only deletes, or puts a number for, is likelier to have a meaning.
        is_deleted = not (gained or self._writes_a_letter)
        return bool(self.dropped & defined or (self.dropped and is_deleted))


def _calls_in(tree: s.Tree) -> Iterator[s.Applied]:
    return (node for node in s.walk(tree) if isinstance(node, s.Applied))


def _uses_in(tree: s.Tree) -> set[tuple[str, str]]:
    heads = [call.head for call in _calls_in(tree)]
    values = Counter(s.names_in(tree)) - Counter(heads)
    uses = {(name.stem, _INDEXED if name.sub else _PLAIN) for name in values}
    return uses | {(name.stem, _CALLED) for name in heads}
