"""Finds the undefined names that the author has something in mind for."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product

from chalkproof.bind import conventions
from chalkproof.bind.cues import Trait
from chalkproof.bind.keys import Key, letter_of, letters_in
from chalkproof.bind.usage import Use
from chalkproof.elaborate.lowering import Lowering
from chalkproof.elaborate.moments import WEIGHT, is_mean, is_process
from chalkproof.elaborate.unfold import Ties
from chalkproof.messages import Message, say
from chalkproof.syntax import tree as s
from chalkproof.syntax.vocabulary import accent_of, plain, word_of
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import children, free_names, free_symbols, walk
from chalkproof.terms.tree import ONE, Node, Ref, Term


class TieFinder:
    """`terms` are the sides that were read. `familiar` names are not new, wherever they enter.

    How the `timed` names change is written out in the terms.
    """

    def __init__(
        self,
        r: Lowering,
        terms: Sequence[Term],
        familiar: frozenset[str],
        moved: set[str],
        timed: set[str],
    ) -> None:
        self.r, self.terms, self.keys = r, terms, r.inference.keys
        definitions = r.shaper.definitions
        self.written = [*terms, *(entry.body for entry in definitions.values())]
        used = frozenset[str]().union(*map(r.reached, terms)) - definitions.keys()
        symbols = free_symbols(*self.written)
        self.symbols = {n: ref for n, ref in symbols.items() if n in used and n in self.keys}
        sizes = (size for ref in self.symbols.values() for size in ref.shape)
        self.at_start = familiar.union(*map(r.reached, terms[:1]), *map(free_names, sizes))
        tables = (n for x in terms for n in walk(x) if isinstance(n, Ref) and WEIGHT in n.name)
        self.at_start = self.at_start.union(*map(free_names, tables))  # the φ of q_φ is a parameter
        self.reasons: dict[str, Message] = {}  # why each name is tied
        self.late: set[str] = set()  # tied only because the chain did not begin with them
        self.varying = {name for name in used if name.startswith(WEIGHT)}  # on any parameter
        self.indexed: set[str] = set()
        self.unread: dict[str, set[str]] = {}  # the letters of a definition that was not read
        self.moved = moved
        for name, ref in self.symbols.items():
            if name not in timed:
                self.classify(self.keys[name], ref)

    @cached_property
    def ties(self) -> Ties:
        cases = self.r.context.definitions.items()
        held = frozenset(key.latex for key, said in cases if said.is_case and said.head.indices)
        return Ties(
            frozenset(self.varying),
            self.independent(),
            frozenset(self.indexed),
            self.random(),
            held | self.r.shaper.held,
        )

    def _nodes(self) -> Iterator[Node]:
        return (node for term in self.written for node in walk(term))

    def tie(self, key: Key, why: Message, varies: bool) -> None:
        reason = say("{x} has no definition, and {why}: `define` it", x=key.shown, why=why)
        self.reasons.setdefault(key.latex, reason)
        if varies and self.symbols[key.latex].domain == "real":
            self.varying.add(key.latex)

    def vary(self, key: Key, why: Message) -> None:
        """That it is a function matters only where something moves."""
        if any(isinstance(x, t.Partial | t.Integral | t.Limit | t.At) for x in self._nodes()):
            self.tie(key, why, True)
        elif self.symbols[key.latex].domain == "real":
            self.varying.add(key.latex)

    def classify(self, key: Key, ref: Ref) -> None:
        context, name = self.r.context, key.latex
        if self.r.usage.has(Use.DIFFERENTIATED, key.family) and ref.domain == "real":
            self.vary(key, say("its derivative is written"))
        if context.has(key.family, Trait.DEPENDENT) or name in self.moved:
            self.vary(key, say("it may be a function of the variable"))
        if (lowered := self.r.lowered.get(name)) and not lowered.definition:
            self.classify_unread(ref, lowered.said.body, letters_in(*lowered.said.head.arguments))
        elif not (key in context.declarations and context.declarations[key].firm):
            self.classify_undefined(key, ref)

    def classify_unread(self, ref: Ref, body: s.Tree, parameters: frozenset[str]) -> None:
        """It depends on the letters that its definition has."""
        self.unread[ref.name] = self.r.context.reach(letters_in(body)) - parameters
        self.varying.add(ref.name)
        running = (x.variable.name for x in self._nodes() if isinstance(x, t.Integral | t.Limit))
        is_moved = any(letter_of(name) in self.unread[ref.name] for name in running)
        has_index = any(map(self.r.usage.is_index, s.free_letters(body, True) - conventions.SIZES))
        if not ref.args and (has_index or is_moved):
            self.indexed.add(ref.name)

    def classify_undefined(self, key: Key, ref: Ref) -> None:
        context, name = self.r.context, key.latex
        entering = next((term for term in self.terms if name in self.r.reached(term)), None)
        is_marked = bool(accent_of(key.stem)) or "*" in key.above or "'" in key.above
        is_marked &= not context.has(key.family, Trait.OPERATOR)  # whose hat says only that
        if key.call:
            if plain(key.stem) in conventions.WITH_HIDDEN_PARAMETERS:
                self.varying.add(name)
        elif word_of(key.stem):
            self.tie(key, say("it is a word"), True)
            self.indexed.add(name)
        elif entering and name not in self.at_start:
            is_new = key.family not in context.seen
            self.late |= set() if is_marked or context.has(key.family, Trait.TIED) else {name}
            self.late -= self.reasons.keys() & {name}
            self.tie(key, say("it first appears in mid-chain"), is_new)
            if is_new and ref.domain == "real" and not ref.args and not is_marked:
                self.indexed |= {name}.difference(*map(_outside_sums, self.terms))
        elif is_marked or context.has(key.family, Trait.TIED):
            is_prediction = accent_of(key.stem) == r"\hat" and len(plain(key.stem)) == 1
            self.tie(key, say("it seems to stand for something"), is_prediction)

    def independent(self) -> frozenset[tuple[str, str]]:
        """The pairs of a varying name and a variable of differentiation that does not move it."""
        slopes = (node for node in self._nodes() if isinstance(node, t.Partial))
        roots = (t.whole_of(slope.variable) for slope in slopes)
        variables = {root.name for root in roots if isinstance(root, Ref)}
        usage, context = self.r.usage, self.r.context

        def is_free_of(name: str, variable: str) -> bool:
            if name not in self.keys or variable not in self.keys:
                return False
            family, by = self.keys[name].family, self.keys[variable]
            if by.call == "" and self.keys[name].call and name in self.r.reached(Ref(variable)):
                return True  # after a = g(z), the function g does not change with a
            if name in self.unread:
                if by.letter in self.unread[name] or not usage.has(Use.DIFFERENTIATED, family):
                    return by.letter not in self.unread[name]
            if context.has(family, Trait.DEPENDENT) or (
                name in self.moved and name not in variables
            ):
                return False
            is_variable = name in variables or usage.has(Use.VARIABLE, family)
            return is_variable and not usage.has(Use.DIFFERENTIATED, family, by.stem)

        return frozenset(pair for pair in product(self.varying, variables) if is_free_of(*pair))

    def averaged(self) -> set[str]:
        """The names in its expectations that could be random."""
        means = filter(is_mean, self._nodes())
        inside = frozenset[str]().union(*(self.r.reached(m) for m in means if isinstance(m, Term)))
        real = (name for name, ref in self.symbols.items() if ref.domain == "real")
        able = (n for n in real if not self.keys[n].call or is_process(self.r, self.keys[n]))
        return set(inside.intersection(able))

    def random(self) -> frozenset[str]:
        """All is random but what also stands outside expectations, or is named like a constant."""
        averaged, outside = self.averaged(), set(self._outside_means())
        found = {name for name in averaged if self._looks_random(name)}
        rest = averaged - outside - found
        found |= {name for name in rest if plain(self.keys[name].stem) not in conventions.FIXED}
        return frozenset(found or averaged)  # nobody averages only constants

    def _outside_means(self) -> Iterator[str]:
        seen: set[str] = set()
        pending: list[Node] = list(self.terms)
        while pending:
            node = pending.pop()
            if isinstance(node, Ref) and node.name not in seen:
                seen.add(node.name)
                yield node.name
                definition = self.r.shaper.definitions.get(node.name)
                pending += [definition.body] if definition else []
            if not is_mean(node):
                pending += children(node)

    def _looks_random(self, name: str) -> bool:
        key, letter = self.keys[name], plain(self.keys[name].stem)
        if self.r.usage.has(Use.RANDOM, key.family) or self.r.context.has(key.family, Trait.RANDOM):
            return True
        if key.stem in self.r.drawn or key.call:
            return True
        shape = self.symbols[name].shape
        is_capital = letter.lower() in conventions.RANDOM and shape[1] == ONE
        if letter.isupper() and letter.lower() not in conventions.FIXED and shape == t.SCALAR:
            is_capital |= not self.r.context.has(key.family, Trait.CONSTANT)
        return letter in conventions.RANDOM or is_capital or accent_of(key.stem) == r"\hat"


def _outside_sums(node: Node) -> set[str]:
    if isinstance(node, t.Reduce | t.Integral):
        return _outside_sums(node.low) | _outside_sums(node.high)
    own = {node.name} if isinstance(node, Ref) else set()
    return own.union(*map(_outside_sums, children(node)))
