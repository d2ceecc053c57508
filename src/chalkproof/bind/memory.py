"""What a reader has in mind at a place in a document, and when each thing is forgotten."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Generic, TypeVar

from chalkproof.bind.context import (
    Base,
    Context,
    Declaration,
    Definition,
    Premise,
    Said,
    Sample,
    Source,
    Standing,
    functions_among,
)
from chalkproof.bind.conventions import UNKNOWNS
from chalkproof.bind.cues import Cue, Trait
from chalkproof.bind.heads import keys_in
from chalkproof.bind.keys import Family, Key, letter_of, letters_in
from chalkproof.bind.usage import Fact, Usage, Use, by_letter
from chalkproof.document import Block
from chalkproof.messages import say
from chalkproof.syntax.tree import Opaque, Tree

MOST_PREMISES = 12  # that are only mentioned, for one formula
BESIDE = -1  # in place of a sentence: it is stated for one formula
_S = TypeVar("_S", bound=Said)


@dataclass(frozen=True)
class Place:
    block: Block = ()
    paragraph: int = 0  # that of a display is the one that leads into it
    sentence: int = 0
    item: int = -1


@dataclass(frozen=True)
class Kept(Generic[_S]):
    """Something said, with the paragraph or the sentence that it is stated for, if only one.

    It also keeps the forms in which contexts have it, so that they share them.
    """

    said: _S
    paragraph: int | None = None
    sentence: int | None = None
    said_in: int = 0  # the sentence that said it

    @cached_property
    def mentioned(self: "Kept[Premise]") -> Premise:
        standing = Standing.MENTIONED if self.said.is_stated else self.said.standing
        return replace(self.said, standing=standing, guessed=True)

    @cached_property
    def as_a_case(self: "Kept[Definition]") -> dict[bool, Definition]:
        """By whether it is near enough to prove."""
        return {near: replace(self.said, guessed=True, proves=near) for near in (False, True)}

    @cached_property
    def from_elsewhere(self: "Kept[Definition]") -> Definition:
        return replace(self.said, elsewhere=True)

    @cached_property
    def as_a_guess(self: "Kept[Definition]") -> Definition:
        return replace(self.said, guessed=True, elsewhere=True)

    def is_near(self, place: Place) -> bool:
        if self.sentence == BESIDE:
            return self.said.item == place.item
        return self.paragraph in (None, place.paragraph) and self.sentence in (None, place.sentence)


class Memory:
    """Everything is kept by letter, so that a formula's context is found without a search."""

    def __init__(self) -> None:
        self.place = Place()
        self.usage = Usage()
        self._facts: dict[str, set[Fact]] = {}
        self.cues: frozenset[Cue] = frozenset()  # of the part that is being read
        self.seen: dict[str, set[Family]] = {}
        self.named: list[tuple[Key, int]] = []  # each definition and declaration, with its item
        self.reset()

    def reset(self) -> None:
        self._definitions: dict[str, dict[Key, list[Kept[Definition]]]] = {}
        self._declarations: dict[str, dict[Key, list[Declaration]]] = {}
        self._premises: dict[str, list[Kept[Premise]]] = {}
        self._traits: dict[str, set[tuple[Family, Trait, Block]]] = {}
        self._bases: list[Base] = []
        self._modulus: Base | None = None
        self.samples: dict[str, Sample] = {}  # by their members

    def use(self, usage: Usage, cues: frozenset[Cue]) -> None:
        self.usage, self.cues, self._facts = usage, cues, by_letter(usage.facts)

    def is_within(self, block: Block) -> bool:
        return self.place.block[: len(block)] == block

    def define(
        self, entry: Definition, paragraph: int | None = None, sentence: int | None = None
    ) -> None:
        key = entry.head.key
        self.named.append((key, entry.item))
        table = self._definitions.setdefault(key.letter, {})
        if marks := self._traits.get(key.letter):
            marks -= {mark for mark in marks if mark[:2] == (key.family, Trait.HELD)}
        for function in functions_among(table, key):
            self.forget_guess(function)
        history = table.setdefault(key, [])
        if not entry.is_case:
            if history and entry.source > Source.PLAIN and history[-1].said.body != entry.body:
                self._unsettle_users(key)
            history[:] = [kept for kept in history if not self._is_replaced(kept.said, entry)]
        history.append(Kept(entry, paragraph, sentence, self.place.sentence))

    def hold(self, keys: Iterable[Key]) -> None:
        """Those that are defined are constants in this block, until they are defined anew."""
        for key in keys:
            if self._definitions.get(key.letter, {}).get(key):
                self.mark(key.family, Trait.HELD)

    def fellows_of(self, key: Key) -> frozenset[str]:
        """The letters that stand beside it among the arguments of this block's functions."""
        tables = (table.values() for table in self._definitions.values())
        latest = (history[-1].said for table in tables for history in table if history)
        lists = (one.head.arguments for one in latest if self.is_within(one.block))
        beside = (x for x in lists if key in (self.usage.spelling(name).literal for name in x))
        return letters_in(*(name for names in beside for name in names))

    def _is_replaced(self, old: Definition, new: Definition) -> bool:
        """A parent's definition comes back when the block that redefined its name ends."""
        return not (self.is_within(old.block) and old.block != new.block and not old.is_case)

    def _unsettle_users(self, key: Key) -> None:
        """A name defined through the old meaning of another may follow the new one, or not."""
        for table in self._definitions.values():
            for other, history in table.items():
                entry = history[-1].said if history else None
                if entry and other != key and key in self._free_keys(entry):
                    reason = say("it rests on {x}, which has since been defined anew", x=key.shown)
                    body = Opaque(entry.text, (entry.body,), reason)
                    history[:] = [replace(history[-1], said=replace(entry, body=body))]

    def _free_keys(self, entry: Definition) -> set[Key]:
        own = {self.usage.spelling(name).literal for name in entry.head.arguments}
        return set(keys_in(entry.body, self.usage)) - own

    def forget_guess(self, key: Key) -> None:
        """Its letter is now used otherwise."""
        history = self._definitions.get(key.letter, {}).get(key, [])
        history[:] = [k for k in history if self._is_stated(k.said) and not k.said.is_case]

    def declare(self, key: Key, entry: Declaration) -> None:
        self.named.append((key, entry.item))
        history = self._declarations.setdefault(key.letter, {}).setdefault(key, [])
        if entry.firm or not any(old.firm for old in history):
            history.append(entry)

    def note(self, entry: Premise, sentence: int | None = None) -> None:
        for letter in entry.letters:
            self._premises.setdefault(letter, []).append(
                Kept(entry, None, sentence, self.place.sentence)
            )

    def withdraw(self, letter: str) -> None:
        """What earlier sentences supposed of the letter alone is now only mentioned."""
        for place, kept in enumerate(history := self._premises.get(letter, [])):
            is_earlier = kept.said_in != self.place.sentence and self.is_within(kept.said.block)
            if is_earlier and kept.said.standing is Standing.STATED:
                if kept.said.letters <= {letter, "i"}:  # the identity matrix is no unknown
                    history[place] = replace(kept, sentence=kept.said_in)

    def withdraw_all(self) -> None:
        for history in self._premises.values():
            for place, kept in enumerate(history):
                if kept.said_in != self.place.sentence and kept.said.block == self.place.block:
                    history[place] = replace(kept, sentence=kept.said_in)

    def unsettle_latest(self) -> None:
        """The prose has put something else for the latest plain definition of this block."""
        histories = (x for table in self._definitions.values() for x in table.values() if x)
        history = max(histories, key=lambda x: x[-1].said.item, default=None)
        if history and (entry := history[-1].said).source <= Source.PLAIN:
            if entry.block == self.place.block and history[-1].said_in != self.place.sentence:
                body = Opaque(entry.text, (entry.body,), say("the prose has since changed it"))
                history[-1] = replace(history[-1], said=replace(entry, body=body))

    def forget_premises(self, letter: str, is_over: Callable[[Premise], bool]) -> None:
        """Of those that earlier sentences gave."""
        for kept in list(self._premises.get(letter, ())):
            if kept.said_in != self.place.sentence and is_over(kept.said):
                for other in kept.said.letters:
                    history = self._premises[other]
                    history[:] = [x for x in history if x.said is not kept.said]

    def has_mark(self, family: Family, trait: Trait) -> bool:
        marks = self._traits.get(letter_of(family.stem), ())
        return any(one[:2] == (family, trait) and self.is_within(one[2]) for one in marks)

    def mark(self, family: Family, trait: Trait) -> None:
        self._traits.setdefault(letter_of(family.stem), set()).add(
            (family, trait, self.place.block)
        )

    def set_base(self, base: Base) -> None:
        self._bases.append(base)

    def set_modulus(self, modulus: Base) -> None:
        self._modulus = modulus

    def _is_stated(self, entry: Definition) -> bool:
        return entry.source > Source.PLAIN or self.is_within(entry.block)

    def _in_force(self, history: list[Kept[Definition]]) -> Definition | None:
        for kept in reversed(history):
            entry = kept.said
            if entry.is_case:
                if self.is_within(entry.block):
                    return kept.as_a_case[kept.is_near(self.place)]
            elif self._is_stated(entry):
                return entry if self.is_within(entry.block) else kept.from_elsewhere
            elif self._outlives_its_block(entry):
                stated = (k.said for k in reversed(history) if self._is_stated(k.said))
                parent = next((one for one in stated if not one.is_case), None)
                if parent is None:
                    return kept.as_a_guess
                return replace(parent, guessed=True, elsewhere=False, earlier=entry)
        return None

    def _outlives_its_block(self, entry: Definition) -> bool:
        """A worked example's `x = 3t` does not, nor does a letter that also counts."""
        key = entry.head.key
        if key.uncalled.latex in UNKNOWNS or self.usage.has(Use.INDEX, key.family):
            return False
        return len(entry.letters) > 1 or bool(entry.head.arguments)

    def _premises_on(self, letter: str) -> Iterator[Premise]:
        mentioned, block = 0, self.place.block
        blocks = {block[:size] for size in range(len(block) + 1)}
        latest: dict[frozenset[str], int] = {}  # "now let x < 0" replaces "let x > 0"
        for kept in reversed(self._premises.get(letter, ())):
            entry = kept.said
            if entry.block not in blocks or entry.is_directive:
                if entry.is_directive:
                    yield entry
            elif (
                entry.is_stated
                and kept.is_near(self.place)
                and latest.setdefault(entry.letters, kept.said_in) == kept.said_in
            ):
                yield entry
            elif (mentioned := mentioned + 1) <= MOST_PREMISES:
                yield kept.mentioned

    def context(self, trees: Iterable[Tree], cues: frozenset[Cue] = frozenset()) -> Context:
        """Only what can bear on the trees, so that an edit elsewhere leaves it the same."""
        return self._context(letters_in(*trees), cues)

    def everything(self) -> Context:
        letters = {*self._definitions, *self._declarations, *self._premises, *self._facts}
        return replace(self._context(letters, frozenset()), samples=(*self.samples.values(),))

    def _context(self, start: Iterable[str], cues: frozenset[Cue]) -> Context:
        definitions: dict[Key, Definition] = {}
        declarations: dict[Key, Declaration] = {}
        premises: dict[Premise, None] = {}
        letters, pending = set[str](), set(start)
        while pending := pending - letters:
            letters |= pending
            fresh, pending = sorted(pending), set()
            for letter in fresh:
                for key, history in self._definitions.get(letter, {}).items():
                    if entry := self._in_force(history):
                        definitions[key] = entry
                        pending |= entry.letters | (
                            entry.earlier.letters if entry.earlier else set()
                        )
                for key, known in self._declarations.get(letter, {}).items():
                    if here := [one for one in known if one.firm or self.is_within(one.block)]:
                        declarations[key] = here[-1]
                        pending |= letters_in(*here[-1].sizes)
                for premise in self._premises_on(letter):
                    premises[premise] = None
                    pending |= premise.letters if premise.is_stated else set()
                pending |= self._indices_and_sizes(letter) | self._layers_under(letter)
        mentioned = [premise for premise in premises if not premise.is_stated]
        spelt = letters.union(*(premise.letters for premise in mentioned))
        traits = (trait for letter in letters for trait in self._traits.get(letter, ()))
        bases = [base for base in self._bases if self.is_within(base.block)]
        return Context(
            self._usage_of(spelt),
            dict(sorted(definitions.items(), key=lambda pair: pair[1].item)),
            declarations,
            tuple(sorted(premises, key=lambda premise: premise.item)),
            frozenset((family, trait) for family, trait, block in traits if self.is_within(block)),
            frozenset(family for letter in letters for family in self.seen.get(letter, ())),
            cues | self.cues,
            log_base=bases[-1] if bases else None,
            modulus=self._modulus
            if self._modulus and self._modulus.block == self.place.block
            else None,
        )

    def _layers_under(self, letter: str) -> set[str]:
        """A loss that is not given may depend on all that is defined from its variables."""
        facts = self._facts.get(letter, ())
        slopes = {fact for fact in facts if fact.use is Use.DIFFERENTIATED and fact.other}
        defined = {key.stem for key in self._definitions.get(letter, ())}
        found = {letter_of(fact.other) for fact in slopes if fact.family.stem not in defined}
        if len({fact.other for fact in slopes}) < 2 or not found:
            return set()
        histories = (history for table in self._definitions.values() for history in table.values())
        layers = list(filter(None, map(self._in_force, histories)))
        while fresh := {x.head.key.letter for x in layers if x.letters & found} - found:
            found |= fresh
        return found

    def _indices_and_sizes(self, letter: str) -> set[str]:
        facts = self._facts.get(letter, ())
        found = {fact.other for fact in facts if fact.use is Use.INDEXED and len(fact.other) == 1}
        model = self.usage.ranges.get(letter)
        return found | letters_in(model) if model else found

    def _usage_of(self, letters: set[str]) -> Usage:
        return Usage(
            frozenset(fact for letter in letters for fact in self._facts.get(letter, ())),
            {key: stem for key, stem in self.usage.bold.items() if letter_of(stem) in letters},
            {key: one for key, one in self.usage.ranges.items() if letter_of(key) in letters},
        )
