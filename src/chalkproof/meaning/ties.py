"""Finds the undefined names that the author has something in mind for."""

from __future__ import annotations

from itertools import product
from typing import TYPE_CHECKING

from chalkproof.meaning.expectation import WEIGHT, can_be_random, random_names
from chalkproof.meaning.inference import is_unnamed
from chalkproof.meaning.names import is_accented, is_word, letter_of, letters_in, plain
from chalkproof.meaning.scope import Defined
from chalkproof.meaning.survey import template_key
from chalkproof.meaning.unfold import OUTCOME, Ties
from chalkproof.notation.printer import latex
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import children, free_names, free_symbols, walk
from chalkproof.terms.tree import Node, Ref, is_function_name

if TYPE_CHECKING:
    from chalkproof.meaning.reading import Reading

CONSTANTS = frozenset({"C", "c", "K"})
_WITH_HIDDEN_PARAMETERS = ("p", "q", "P", "Q", "E")  # densities and energies


def ties_of(reading: Reading) -> tuple[Ties, dict[str, str]]:
    """How the tied names may vary, and for each the reason that it is tied."""
    finder = _Finder(reading)
    for name, ref in finder.symbols.items():
        finder.classify(name, ref)
    varying, indexed = frozenset(finder.varying), frozenset(finder.indexed)
    reasons = {
        name: f"{latex(finder.symbols[name])} has no definition, and {why}: `define` it"
        for name, why in finder.tied.items()
    }
    return Ties(varying, finder.independent(), indexed, finder.random()), reasons


class _Finder:
    def __init__(self, reading: Reading) -> None:
        self.reading, self.survey = reading, reading.scope.survey
        self.terms = [side.term for side in reading.sides if side.term]
        self.written = [*self.terms, *(entry.body for entry in reading.definitions.values())]
        used = frozenset().union(*(s.names for s in reading.sides)) - reading.definitions.keys()
        self.symbols = {n: ref for n, ref in free_symbols(*self.written).items() if n in used}
        opening = next((side.names for side in reading.sides if side.term), frozenset())
        sizes = (size for ref in self.symbols.values() for size in ref.shape)
        self.at_start = opening.union(reading.familiar, *map(free_names, sizes))
        self.tied: dict[str, str] = {}
        self.varying: set[str] = set()
        self.indexed: set[str] = set()
        self.unread: dict[str, set[str]] = {}  # the letters of a definition that was not read

    def classify(self, name: str, ref: Ref) -> None:
        if name.startswith(WEIGHT):
            self.varying.add(name)  # a distribution may depend on any parameter
        elif not self.is_auxiliary(name, ref):
            if self.survey.has("differentiated", template_key(name)) and ref.domain == "real":
                self.tied[name] = "its derivative is written"
                self.varying.add(name)
            if unread := self.reading.scope.definitions.get(name):
                self.classify_unread(name, ref, unread)
            elif name not in self.reading.declared:
                self.classify_undefined(name, ref)

    def is_auxiliary(self, name: str, ref: Ref) -> bool:
        """A name that the reading made up, or a constant of integration."""
        if is_unnamed(ref) or ref in self.reading.resolver.roots.values():
            return True
        if name.startswith(r"\int") or name.endswith(r"{here}}"):
            return True
        integrates = any(side.antiderivatives for side in self.reading.sides)
        return integrates and plain(name.partition("_")[0].rstrip("'")) in CONSTANTS

    def classify_unread(self, name: str, ref: Ref, entry: Defined) -> None:
        """It depends on the letters that its definition has."""
        letters = self.reading.scope.reach(entry.letters, through_assumptions=False)
        self.unread[name] = letters - letters_in(*entry.head.arguments)
        self.varying.add(name)
        has_indices = any(atom.sub and atom.kind == "letter" for atom in entry.body)
        if has_indices and not ref.args and not any(atom.kind == "big" for atom in entry.body):
            self.indexed.add(name)

    def classify_undefined(self, name: str, ref: Ref) -> None:
        key, scope, called = template_key(name), self.reading.scope, is_function_name(name)
        entering = next((s.term for s in self.reading.sides if s.term and name in s.names), None)
        if is_word(name) and not called:
            self.tied[name], varies = "it is a word", True
            self.indexed.add(name)
        elif entering and name not in self.at_start and not called:
            self.tied[name], varies = "it first appears in mid-chain", key not in scope.seen
            if varies and ref.domain == "real" and not ref.args and not is_accented(name):
                self.indexed |= {name} - _outside_sums(entering)
        elif is_accented(name) or key in scope.spoken_for:
            self.tied.setdefault(name, "it seems to stand for something")
            varies = False
        else:
            varies = called and plain(key) in _WITH_HIDDEN_PARAMETERS
        if varies and ref.domain == "real":
            self.varying.add(name)

    def independent(self) -> frozenset[tuple[str, str]]:
        """The pairs of a varying name and a variable of differentiation that does not move it."""
        slopes = (n for term in self.written for n in walk(term) if isinstance(n, t.Partial))
        roots = (t.whole_of(slope.variable) for slope in slopes)
        variables = {root.name for root in roots if isinstance(root, Ref)}

        def is_free_of(name: str, variable: str) -> bool:
            key, has = template_key(name), self.survey.has
            if name in self.unread and letter_of(variable) not in self.unread[name]:
                if not has("differentiated", key):
                    return True
            is_variable = name in variables or has("variable", key)
            return is_variable and not has("differentiated", f"{key}({template_key(variable)}")

        return frozenset(pair for pair in product(self.varying, variables) if is_free_of(*pair))

    def random(self) -> frozenset[str]:
        """The names that are random. The report will list the others inside expectations."""
        resolver = self.reading.resolver
        if not resolver.distributions:
            return frozenset()
        random = random_names(self.terms, self.symbols, self.reading.definitions, self.survey)
        nodes = (node for term in self.terms for node in walk(term))
        means = (node for node in nodes if isinstance(node, t.Reduce) and node.index == OUTCOME)
        for name in frozenset().union(*map(free_names, means)) & self.symbols.keys() - random:
            if can_be_random(ref := self.symbols[name]):
                resolver.supposed[name] = rf"{latex(ref)} \text{{ is not random}}"
        return random


def _outside_sums(node: Node) -> set[str]:
    if isinstance(node, t.Reduce | t.Integral):
        return _outside_sums(node.low) | _outside_sums(node.high)
    own = {node.name} if isinstance(node, Ref) else set()
    return own.union(*map(_outside_sums, children(node)))
