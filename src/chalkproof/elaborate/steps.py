"""What one step claims, under one reading and with so much of its context."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from chalkproof.bind import conventions
from chalkproof.bind.context import Premise
from chalkproof.bind.cues import Cue, Trait
from chalkproof.bind.keys import letters_in
from chalkproof.elaborate import decimals, differentials, quantities, residues
from chalkproof.elaborate.comparing import compared
from chalkproof.elaborate.comparison import Closed
from chalkproof.elaborate.complexes.field import Field
from chalkproof.elaborate.complexes.pairs import Pair
from chalkproof.elaborate.conditions import EITHER_SIGN, RELATIONS
from chalkproof.elaborate.constants import Variable
from chalkproof.elaborate.moments import axioms
from chalkproof.elaborate.products import may_be_crossed, may_be_traced, require_numbers
from chalkproof.elaborate.reading import Read, Reading
from chalkproof.elaborate.remainders import orders_in, without_remainders
from chalkproof.elaborate.trace import Gap, Width
from chalkproof.elaborate.unfold import Sparing, Unfolder, closed_claim, unfold
from chalkproof.messages import Message, say
from chalkproof.syntax.atoms import Unreadable
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import free_symbols, walk
from chalkproof.terms.tree import Condition, Ref, Term, is_unnamed

MAY_BE_SQUARE = Gap(say("its matrices may be square: `assume` the shapes"))


@dataclass(frozen=True)
class Extent:
    """How much of its context a step is given."""

    definitions: frozenset[str] = frozenset()
    needed: frozenset[str] = frozenset()  # definitions for where their inputs are varied or set
    premises: tuple[Premise, ...] = ()


@dataclass(frozen=True)
class Posed:
    """`shown` are the closed terms whose values a counterexample reports."""

    claim: Claim
    shown: tuple[Term, Term]
    definitions: frozenset[str] = frozenset()  # those that it has written out
    premises: tuple[Premise, ...] = ()  # those that bear on it
    gaps: tuple[Gap, ...] = ()
    slack: Term | None = None  # how far apart rounding lets the sides be
    failure: Message | None = None  # what it means if the claim fails, where that is not plain
    pairs: tuple[Pair, Pair] | None = None  # the parts of its sides, if it has complex numbers


class Question:
    """Raises `Unreadable`, or its kind `Mismatch`, if the step claims nothing definite."""

    def __init__(self, reading: Reading, left: Read, sign: str, right: Read) -> None:
        if left.term is None or right.term is None:
            raise left.fault or right.fault or Unreadable(say("it has an empty side"))
        require_numbers(reading, left.tree, sign, right.tree)
        if Cue.ORDINALS in reading.context.cues and left.names | right.names:
            raise Unreadable(say("its letters may be ordinals"))
        shaper = reading.r.shaper
        for x in (one for one in shaper.oblong if isinstance(one, Ref)):
            if x.name in shaper.guessed_matrices.keys() & (left.names | right.names):
                if len(set(shaper.shape(x))) == 1 and not _inverts(reading, x):
                    raise Unreadable(say("it is not clear whether {x} is square", x=x.name))
        orders = orders_in(left.tree), orders_in(right.tree)
        for call in (orders[0] - orders[1]) + (orders[1] - orders[0]):
            if not reading.r.is_value_or_function(call.head):
                raise Unreadable(say("it has a term in O-notation"))
        self.reading, self.left, self.sign, self.right = reading, left, sign, right
        self.names = left.names | right.names
        self._remainders = [without_remainders(side.tree) for side in (left, right)]
        self._field = Field(reading, self.names)
        self.comparison = compared(reading, left, sign, right)
        self._terms, self._failure = self.comparison.terms, self.comparison.failure
        self._posed: dict[Extent, Posed] = {}

    def unfolder(self, extent: Extent) -> Unfolder:
        lowered = self.reading.r.lowered.items()
        spared = {name: one.inputs for name, one in lowered if name not in extent.definitions}
        return Unfolder(
            self.reading.definitions, self.reading.tied.ties, Sparing(spared, extent.needed)
        )

    def pose(self, extent: Extent) -> Posed:
        if extent not in self._posed:
            self._posed[extent] = self._pose(extent)
        return self._posed[extent]

    def _pose(self, extent: Extent) -> Posed:
        close, sign, failure = self.unfolder(extent), self.comparison.sign, self._failure
        shown = close(self._terms[0]), close(self._terms[1])
        used, gaps = frozenset(close.used), list(self.comparison.gaps)
        given = {premise: self._closed(premise, close) for premise in extent.premises}
        assumptions = [*self._axioms(close), *(one for found in given.values() for one in found)]
        assumptions += map(close, self.comparison.assumptions)
        finished = self.comparison.finish(Closed(*shown, tuple(assumptions)))
        shown, assumptions = finished[:2], list(finished.assumptions)
        gaps += finished.gaps
        convert = quantities.converter(shown)
        gaps += quantities.gaps(shown, assumptions, self.left.trace.logs)
        shown = convert(shown[0]), convert(shown[1])
        unnamed = not failure and any(rest.constant for rest in self._remainders)
        if unnamed and sign != "=":
            raise Unreadable(say("it has an unnamed constant"))
        if unnamed or sign == r"\propto":
            try:
                variable = Variable(self.reading, *shown)
            except Unreadable as unclear:  # then it holds at least where the constant is 0, or 1
                gaps.append(Gap(unclear.message, Width.WIDE))
            else:
                shown = variable.differences(*shown) if unnamed else variable.ratios(*shown)
                assumptions += [variable.elsewhere(condition) for condition in assumptions]
            sign, failure = "=", say("the ratio of the two sides is not constant")
            failure = say("the difference of the two sides is not constant") if unnamed else failure
        slack = None
        if sign in ("=", r"\approx") and not failure and is_scalar(shown[0]):
            slack = decimals.slack(
                self.reading,
                (self.left, self.right),
                sign,
                shown,
                lambda term: convert(close(term)),
            )
        stated = [one for found in self.reading.conditions.values() for one in found]
        if slack is not None:
            claim = closed_claim(t.call("abs", t.minus(*shown)), "<=", slack, assumptions, stated)
        elif sign not in RELATIONS:
            raise Unreadable(say("{x} claims nothing definite unless one side is a number", x=sign))
        elif RELATIONS[sign] != "=" and not is_scalar(shown[0]):
            raise Unreadable(say("{x} between vectors or matrices has no one meaning", x=sign))
        else:
            claim = closed_claim(shown[0], RELATIONS[sign], shown[1], assumptions, stated)
        premises = tuple(one for one, found in given.items() if set(found) & set(claim.assumptions))
        used = frozenset(close.used) if premises else used
        real = self._field.split(claim, shown)
        gaps += real.gaps
        return Posed(
            real.claim, real.shown, used, premises, tuple(gaps), slack, failure, real.pairs
        )

    def _closed(self, premise: Premise, close: Unfolder) -> list[Condition]:
        try:
            return list(map(close, self.reading.conditions.get(premise, ())))
        except Unreadable:
            return []

    def _axioms(self, close: Unfolder) -> Iterator[Condition]:
        yield t.OneOf(EITHER_SIGN, (t.ONE, t.Neg(t.ONE)))
        yield from (close(t.Definite(root)) for root in self.reading.r.shaper.roots.values())
        for label in sorted(self.left.trace.distributions | self.right.trace.distributions):
            yield from (unfold(axiom, {}) for axiom in axioms(label))
        yield from map(close, self.left.trace.axioms | self.right.trace.axioms)

    def gaps(self, posed: Posed) -> Iterator[Gap]:
        """All that the reading does not know, and that could make the step true."""
        reading, context, keys = self.reading, self.reading.context, self.reading.inference.keys
        own = self.left.trace.gaps | self.right.trace.gaps
        yield from (*posed.gaps, *(x for x in own if x.reason not in self.comparison.explained))
        yield from differentials.gaps(reading.r, *self._terms)
        for premise, why in reading.unread.items():
            if premise.text in self.comparison.explained:
                continue
            if premise.letters & {keys[name].letter for name in self.names & keys.keys()}:
                reason = say("the premise {x} was not read here: {why}", x=premise.text, why=why)
                subject = letters_in(*premise.relation.children[:1] or [premise.relation])
                is_about_it = subject <= letters_in(self.left.tree, self.right.tree)
                is_about_it &= r"\sim" not in premise.text  # only its moments could matter
                yield Gap(reason, Width.WIDE if is_about_it else Width.NARROW)
        tied = self.names - (reading.tied.late & self.left.names & self.right.names)
        tied -= self.comparison.explained
        yield from (Gap(why) for name, why in reading.tied.reasons.items() if name in tied)
        if may_be_crossed(self.left.tree, self.right.tree) and not reading.r.has_cross_products:
            yield Gap(say("its {x} may be a cross product", x=r"\times"), Width.TOTAL)
        symbols = free_symbols(*posed.shown)
        nodes = [node for side in posed.shown for node in walk(side)]
        whole = not any(isinstance(node, t.Div | t.Const | t.Integral | t.Limit) for node in nodes)
        congruence = (
            self.sign == r"\equiv" and whole and all(x.domain != "real" for x in symbols.values())
        )
        is_explicit = residues.is_explicit(
            context, [side.tree for side in reading.sides], self.sign
        )
        if (symbols or not is_explicit) and (congruence or Cue.OTHER_ARITHMETIC in context.cues):
            yield Gap(residues.OTHER_ARITHMETIC, Width.TOTAL)
        for name in sorted(self.names & keys.keys() - self.comparison.explained):
            if context.has(keys[name].family, Trait.SPECIAL):
                yield Gap(say("it may rest on what the prose says of {x}", x=keys[name].shown))
        if Cue.SPECIAL_DATA in context.cues and any(isinstance(node, t.Reduce) for node in nodes):
            yield Gap(say("it may rest on what the prose says of the data"))
        unnamed = sum(map(is_unnamed, symbols.values()))
        if unnamed and not (self.left.trace.distributions or self.right.trace.distributions):
            if unnamed > 1:
                yield MAY_BE_SQUARE
            for letter in sorted(symbols.keys() & conventions.SIZES):
                is_free = letter in keys and keys[letter] not in context.declarations
                if is_free and is_scalar(symbols[letter]):
                    yield Gap(
                        say("{x} may be the size of something: `assume` the shapes", x=letter)
                    )
        counts = any(isinstance(node, Ref) and node.domain == "integer" for node in nodes)
        if may_be_traced(self.left.tree, self.right.tree):
            yield Gap(say("a repeated index may be summed over"), Width.TOTAL)
        elif counts and context.cues & {Cue.EINSTEIN, Cue.PERHAPS_EINSTEIN}:
            yield Gap(say("a repeated index may be summed over"), Width.WIDE)

    def evident(self) -> Sequence[str]:
        """What it takes for granted, and nobody doubts."""
        return [*(self.left.trace.evident | self.right.trace.evident), *self.comparison.evident]

    def guesses(self) -> Sequence[str]:
        """The notation that it takes for granted."""
        reading, keys = self.reading, self.reading.inference.keys
        found = [*self.left.trace.guesses, *self.right.trace.guesses, *self._field.guesses]
        found += self.comparison.guesses
        for name, ref in reading.tied.symbols.items():
            if (
                name in self.names
                and not is_scalar(ref)
                and keys[name] not in reading.context.declarations
                and not reading.r.is_operator(keys[name])
            ):
                found.append(_kind_of(ref, keys[name].shown))
        if self.left.trace.distributions or self.right.trace.distributions:
            fixed = sorted((reading.tied.averaged() - self.reading.tied.ties.random) & self.names)
            found += [say("{x} is not random", x=keys[name].shown) for name in fixed]
        if Cue.EINSTEIN in reading.context.cues:
            found.append(say("an index that a product has twice is summed over"))
        return list(dict.fromkeys(found))


def _kind_of(ref: Ref, name: str) -> Message:
    if t.ONE in ref.shape:
        return say("{x} is a vector", x=name)
    is_square = ref.shape[0] == ref.shape[1]
    return say("{x} is a square matrix" if is_square else "{x} is a matrix", x=name)


def _inverts(reading: Reading, matrix: Ref) -> bool:
    inverse = t.Pow(matrix, t.Neg(t.ONE))
    return any(inverse in walk(term) for term in reading.tied.written)
