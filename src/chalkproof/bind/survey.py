"""What is gathered about a document's letters and words before any formula is bound."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from chalkproof.bind import directives
from chalkproof.bind.algebras import operator_facts
from chalkproof.bind.cues import Cue
from chalkproof.bind.imaginary import complex_facts
from chalkproof.bind.outline import Entry, Outline
from chalkproof.bind.usage import (
    Fact,
    Usage,
    Use,
    bold_spellings,
    facts_in,
    is_lasting,
    ranges_in,
    with_primes_as_transposes,
)
from chalkproof.document import Block, Directive, Section
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.tree import Tree

_OF_DOCUMENTS = (
    Cue.BY_ROWS,
    Cue.BY_COLUMNS,
    Cue.LOGISTIC,
    Cue.GAMMA,
    Cue.INFORMATION,
    Cue.BACKWARD,
    Cue.ENTRYWISE,
    Cue.DIFFERENTIAL,
    Cue.STOCHASTIC,
)
_OF_SECTIONS = (
    Cue.PROBABILITY,
    Cue.INDEPENDENCE,
    Cue.SPECIAL_LAW,
    Cue.MATRICES,
    Cue.BLOCKS,
    Cue.CROSSED,
    Cue.GROUPS,
    Cue.QUATERNIONS,
    Cue.RESIDUE_SYMBOLS,
    Cue.OTHER_PATHS,
    Cue.NO_SUM,
    Cue.PERHAPS_EINSTEIN,
)
_OF_BLOCKS = (
    Cue.OTHER_ARITHMETIC,
    Cue.CONVOLUTION,
    Cue.DEGREES,
    Cue.SPECIAL_DATA,
    Cue.EXHIBITED,
    Cue.ORDINALS,
)
_OF_TITLES = (Cue.VECTOR_PRODUCT,)
_RESIDUES = re.compile(r"\b[pb]?mod\b|\\mathbb\s*\{?[ZF]\}?(_\{?[\dnpq]|/)|\bGF\b|^F_\{\d\d+\}$")

# What shows the base of \lg anywhere in a document. Orders of growth are computer science.
_LG_BASES = {
    Cue.BINARY_LG: re.compile(r"(?<!\d)2\s*\^\s*\{\s*\\lg|(?:O|\\Theta|\\Omega)\s*\([^()]*\\lg"),
    Cue.DECIMAL_LG: re.compile(r"10\s*\^\s*\{\s*\\lg"),
}


class SoFar(NamedTuple):
    """What the earlier parts hand on."""

    ranges: Mapping[str, s.Range]
    einstein: bool  # the convention has been named


class Survey:
    """Call `enter` for each part in turn."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._trees = {number: entry.trees for number, entry in outline.entries.items()}
        for number, item in enumerate(outline.items):
            if isinstance(item, Directive):
                self._trees[number] = _trees_in(item)
        self._facts = {
            number: frozenset[Fact]().union(*map(facts_in, trees))
            for number, trees in self._trees.items()
        }
        self._lasting = set(filter(is_lasting, set[Fact]().union(*self._facts.values())))
        self._bold = bold_spellings(self._trees_of(range(len(outline.items))))
        self._everywhere = set[Cue]().union(
            *(self._cues(_OF_DOCUMENTS, outline.prose(part)) for part in outline.parts())
        )
        texts = " ".join(entry.formula.latex.text for entry in outline.entries.values())
        self._everywhere |= {cue for cue, sign in _LG_BASES.items() if sign.search(texts)}
        self.so_far = SoFar({}, False)
        self._title = ""
        self._section: set[Fact] = set()
        self._section_cues: set[Cue] = set()
        self._by_block: dict[Block, list[Entry]] = {}

    @property
    def overall(self) -> object:
        """What it has found that bears on every part."""
        return self._lasting, self._bold, self._everywhere, self._outline.language

    def _trees_of(self, numbers: Iterable[int]) -> list[Tree]:
        return [tree for number in numbers for tree in self._trees.get(number, ())]

    def _cues(self, wanted: Iterable[Cue], prose: str) -> set[Cue]:
        return set(self._outline.language.among(wanted, prose))

    def enter(self, part: range) -> None:
        outline, trees = self._outline, self._trees_of(part)
        facts = self._lasting.union(*(self._facts.get(number, ()) for number in part))
        self._section = with_primes_as_transposes(facts, trees, self._primes_transpose(part))
        self.so_far = self.so_far._replace(ranges={**self.so_far.ranges, **ranges_in(trees)})
        self._section_cues = self._cues(_OF_SECTIONS, outline.prose(part)) | self._everywhere
        self._section_cues |= self._convention(list(outline.sentences(part)))
        self._section |= operator_facts(trees, facts, self._section_cues)
        is_spoken_of = bool(self._cues([Cue.COMPLEX], outline.prose(part)))
        if found := complex_facts(trees, facts, is_spoken_of):
            self._section |= found
            if any(fact.use is Use.COMPLEX for fact in found):
                self._section_cues.add(Cue.COMPLEX)
        self._by_block = {}
        for number in part:
            if entry := outline.entries.get(number):
                self._by_block.setdefault(entry.block, []).append(entry)
        self._title = (
            first.title if part and isinstance(first := outline.items[part[0]], Section) else ""
        )

    def _primes_transpose(self, part: range) -> bool:
        return bool(self._cues([Cue.PRIMES], self._outline.prose(part)))

    def _convention(self, sentences: list[str]) -> set[Cue]:
        """Sums are supplied only where the prose names the convention and nowhere sets it aside."""
        naming = [one for one in sentences if self._cues([Cue.EINSTEIN], one)]
        self.so_far = self.so_far._replace(einstein=self.so_far.einstein or bool(naming))
        negated = self._outline.language.grammar["negated"]
        if naming and Cue.NO_SUM not in self._section_cues and not any(map(negated.search, naming)):
            return {Cue.EINSTEIN}
        return {Cue.PERHAPS_EINSTEIN} if self.so_far.einstein else set()

    def within(self, block: Block) -> tuple[Usage, frozenset[Cue]]:
        """A block that uses a letter as a scalar is not bound by another's transposing it."""
        near = [e for size in range(len(block) + 1) for e in self._by_block.get(block[:size], ())]
        own = set[Fact]().union(*(self._facts[entry.item] for entry in near))
        scalars = {fact.family for fact in own if fact.use in (Use.SCALAR, Use.SQUARED)}
        foreign = {Fact(Use.TRANSPOSED, family) for family in scalars} - own
        facts = self._section - foreign
        if Cue.MATRICES in self._section_cues:
            facts |= {Fact(Use.TRANSPOSED, f.family) for f in own if f.use is Use.PAIRED}
        formulas = [entry.formula for entry in near]
        words = (" ".join((*one.earlier, one.before, one.after)) for one in formulas)
        cues = self._section_cues | self._cues(_OF_BLOCKS, " ".join((self._title, *words)))
        cues |= self._cues(_OF_TITLES, self._title)
        if any(_RESIDUES.search(one.latex.text) for one in formulas):
            cues.add(Cue.OTHER_ARITHMETIC)
        return Usage(frozenset(facts), self._bold, self.so_far.ranges), frozenset(cues)


def _trees_in(directive: Directive) -> list[Tree]:
    with suppress(Unreadable, RecursionError):
        keyword, argument = directives.keyword_and_argument(directive.words.text)
        lines = directives.lines_in(argument) if keyword != "plot" else []
        return [line.relation if line.signs else line.sides[0].tree for line in lines]
    return []
