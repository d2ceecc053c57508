"""Which densities a chain has, and the variables of each one's joint."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import combinations

from chalkproof.bind import conventions
from chalkproof.bind.chance import partitions
from chalkproof.bind.context import Context
from chalkproof.bind.cues import Cue, Trait
from chalkproof.bind.heads import keys_in, moment_of
from chalkproof.bind.keys import Key, family_of, letter_of
from chalkproof.bind.usage import Use
from chalkproof.elaborate.probability import forms
from chalkproof.elaborate.probability.events import (
    Event,
    Happens,
    Slot,
    label,
    spelt,
    variable_named,
)
from chalkproof.elaborate.probability.forms import PROBABILITY, Density
from chalkproof.syntax import tree as s
from chalkproof.syntax import vocabulary as v
from chalkproof.syntax.tree import Name, Tree

_CLASSES = ("k", "c")
MOST_VARIABLES = 5  # of one joint
_MOST_WORDS = 3  # in the name of an event; more describe it


def is_about_probability(trees: Sequence[Tree], context: Context) -> bool:
    """A quick test, which says yes too often."""
    calls = (
        node for node in s.walk(*_with_definitions(trees, context)) if isinstance(node, s.Applied)
    )
    return any(moment_of(x) or forms.measure_of(x) or forms.density(x, frozenset()) for x in calls)


def _with_definitions(trees: Sequence[Tree], context: Context) -> list[Tree]:
    """And the bodies of the names that they use; a density is never taken from its definition."""
    found, seen = list(trees), set[Key]()
    for tree in found:
        for key in keys_in(tree, context.usage):
            said = context.definitions.get(key)
            if said and key not in seen and not (key.call and key.stem in forms.USUAL):
                seen.add(key)
                found.append(said.body)
    return found


class Census:
    def __init__(self, context: Context) -> None:
        self._context = context
        self.partitions = partitions(context)
        self._trees = _with_definitions(context.joint, context)
        nodes = list(map(forms.as_call, s.walk(*self._trees)))
        self.calls = [node for node in nodes if isinstance(node, s.Applied)]
        self.summed = frozenset(x for n in nodes if isinstance(n, s.Range) for x in n.letters)
        self.integrated = {label(n.variable) for n in nodes if isinstance(n, s.Integral)}
        self.bound = self.summed | {n.variable.stem for n in nodes if isinstance(n, s.Integral)}
        self._outside = frozenset(x for tree in context.joint for x in _outside_moments(tree))
        self._moving = self.bound | _moving_letters(nodes, context)
        self._ranges = [node for node in nodes if isinstance(node, s.Range)]
        self.is_conditional = any(moment_of(x) and "|" in x.bracket.separators for x in self.calls)
        written = list(self._written())
        self._kept_primed = _primed_beside_plain(written)
        self._sure = self._densities_among(written)
        self._sure -= {x.head.stem for x, y in combinations(written, 2) if _is_reversed(x, y)}
        self.densities = list(filter(None, map(self.accepted, written)))
        stems = {one.letter for one in self.densities}
        self.default = next((x for x in ("p", PROBABILITY, "f") if x in stems), PROBABILITY)
        self.variables: dict[str, dict[str, Slot | Happens]] = defaultdict(dict)  # by letter
        self.ranging: dict[str, set[str]] = defaultdict(set)  # what a letter is a value of
        for one in (*self.densities, *self._implied()):
            for leaf in one.leaves:
                self.variables[one.letter].setdefault(self.variable(leaf), leaf)
                if isinstance(leaf, Slot) and isinstance(leaf.value, Name):
                    self.ranging[label(leaf.value)].add(self.variable(leaf))
        for one in self.densities:
            for leaf in self.completed(one).leaves:
                self.variables[one.letter].setdefault(self.variable(leaf), leaf)

    def variable(self, leaf: Slot | Happens) -> str:
        """y′ is another value of y, unless one density has both."""
        if isinstance(leaf, Happens) or leaf.variable.rstrip("'") in self._kept_primed:
            return leaf.variable
        return leaf.variable.rstrip("'")

    @cached_property
    def two_valued(self) -> dict[str, bool]:
        """The variables that are only ever 0 or 1 here, and whether they are said to be binary."""
        values: dict[str, set[str]] = defaultdict(set)
        for one in (*self.densities, *self._implied()):
            for slot in (leaf for leaf in one.leaves if isinstance(leaf, Slot)):
                values[slot.variable].add(spelt(slot.value))
        said = set[str]()
        for premise in self._context.premises:
            match premise.relation:
                case s.Relation(((Name() as name,), (s.Group(r"\{ \}", members),)), (r"\in",)):
                    if values.get(variable_named(name)) == set(map(spelt, members)):
                        said |= {variable_named(name)} if premise.is_stated else set()
        return {x: x in said for x, own in values.items() if own in ({"0", "1"}, {"-1", "1"})}

    def count_of(self, variable: str) -> Name | None:
        """K, if its only sums are over k from 1 to K: by custom, those are all its values."""
        own = {x for x in self._ranges if variable in self.ranging.get(x.letters[0], ())}
        match list(own):
            case [s.Range((letter,), s.Number(1), Name(count, None) as high, None, ())]:
                return high if letter in _CLASSES and count == letter.upper() else None
        return None

    def is_discrete(self, variable: str) -> bool:
        return any(variable in self.ranging.get(letter, ()) for letter in self.summed)

    def _written(self) -> Iterator[Density]:
        for call in self.calls:
            found = [forms.density(call, self.bound)]
            if moment_of(call) and call.head.sub:
                found.append(forms.sampled(call.head.sub, self.bound))
            elif forms.measure_of(call):
                found += (forms.density(item, self.bound) for item in call.bracket.items)
            yield from filter(None, found)

    def _densities_among(self, written: list[Density]) -> set[str]:
        """The letters that are densities. With no sign of probability, p may be a polynomial."""
        sure = {one.head.stem for one in written if _can_only_be_a_density(one)}
        sure |= {x.head.stem for x, y in combinations(written, 2) if _is_marginal(x, y)}
        is_topic = Cue.PROBABILITY in self._context.cues or any(
            map(self._is_used_as_law, self.calls)
        )
        stems = {one.head.stem for one in written} if sure or is_topic else set()
        return sure | {stem for stem in stems if not self._has_a_formula(stem)}

    def _has_a_formula(self, stem: str) -> bool:
        bodies = (self._context.definitions[key].body for key in self._context.functions(Key(stem)))
        return any(Name(stem) not in s.names_in(body) for body in bodies)

    def _is_used_as_law(self, call: s.Applied) -> bool:
        is_sampled = moment_of(call) and call.head.sub and forms.sampled(call.head.sub, self.bound)
        return bool(is_sampled) or forms.measure_of(call) == "divergence"

    def accepted(self, one: Density | None) -> Density | None:
        """`None` unless it is a density. An event that moves with a letter is no one event."""
        if one is None or one.head.stem not in self._sure:
            return None
        events = (leaf.tree for leaf in one.leaves if isinstance(leaf, Happens))
        letters = {name.stem for name in s.names_in(*events)}
        if letters & self._moving:
            return None
        targets, givens = (tuple(map(self._of_partition, x)) for x in (one.targets, one.givens))
        one = replace(one, targets=targets, givens=givens)
        parts = [x.variable for x in one.leaves if x.variable in self.partitions]
        return one if len(set(parts)) == len(parts) else None

    def _of_partition(self, event: Event) -> Event:
        """The B_i of a partition says that a variable B has the value i."""
        match event:
            case Slot(_, Name(stem, s.Subscript(items=(Name(sub=None) as index,)), 0, ""), None):
                return Slot(stem, index, Name(stem)) if stem in self.partitions else event
        return event

    def are_entangled(self, own: Sequence[Slot | Happens]) -> bool:
        """Whether their names show that more is known of some events than a joint is told."""
        trees = [x.tree if isinstance(x, Happens) else x.name or x.value for x in own]
        letters = [{name.stem for name in s.names_in(tree)} for tree in trees]
        for place, (leaf, tree) in enumerate(zip(own, trees, strict=True)):
            others = set[str]().union(*letters[:place], *letters[place + 1 :])
            if isinstance(tree, s.Relation) and letters[place] & others:
                return True  # X may be an integer, or have no atoms
            defined = {x.stem for x in s.names_in(tree) if self._is_defined(x)}
            beneath = self._context.reach(map(letter_of, defined)) - set(map(letter_of, defined))
            if defined and (isinstance(leaf, Happens) or beneath & set(map(letter_of, others))):
                return True
            if isinstance(tree, Name) and len(leaf.variable.split()) > _MOST_WORDS:
                return True
        return False

    def completed(self, one: Density) -> Density:
        """A bare q is the one q that the chain writes out; else it is of what the others are."""
        if not one.is_short:
            return one
        written = [x for x in self.densities if x.targets and not x.is_short]
        own = {x for x in written if x.letter == one.letter}
        fitting = [x for x in own if set(x.targets) == set(one.targets) or not one.targets]
        if len(fitting) == 1:
            return fitting[0]
        lists = {x.targets for x in own or written if not x.givens} or {(Slot("x", Name("x")),)}
        is_clear = len(lists) == 1 and not any(x.givens for x in written)
        return one.of([x for x in lists.pop() if isinstance(x, Slot)]) if is_clear else one

    def _implied(self) -> Iterator[Density]:
        """The joint of all that an entropy or a conditional expectation is about."""
        for call in self.calls:
            slots: list[Slot] | None = None
            if forms.measure_of(call) in ("entropy", "information"):
                slots = forms.variables_in(call.bracket.items)
            elif moment_of(call) and not call.head.sub and self.is_conditional:
                inside = s.names_in(*_with_definitions([call.bracket], self._context))
                heads = {n.head for n in s.walk(*self._trees) if isinstance(n, s.Applied)}
                names = (x for x in inside if x not in heads and self.is_random(x))
                slots = [Slot(variable_named(x), x, x) for x in names if not self._is_defined(x)]
            if slots:
                yield Density(Name(self.default), self.default, targets=tuple(slots))

    def _is_defined(self, name: Name) -> bool:
        with suppress(KeyError):
            return not self._context.definitions[self._context.usage.spelling(name).key].is_case
        return False

    def is_random(self, name: Name) -> bool:
        """Unless there is reason to take it for a constant."""
        context, family, letter = self._context, family_of(name), v.plain(name.stem)
        if context.usage.has(Use.RANDOM, family) or context.has(family, Trait.RANDOM):
            return True
        if context.has(family, Trait.CONSTANT) or letter in conventions.FIXED | {"e", r"\pi"}:
            return False
        if name.stem in self.bound or (letter in v.INDEX_LETTERS and not name.sub):
            return False
        if letter in conventions.RANDOM and not self.is_conditional or v.accent_of(name.stem):
            return True
        return v.is_capital(name.stem) or replace(name, sub=None) not in self._outside


def _outside_moments(tree: Tree) -> Iterator[Name]:
    """And the values that they are conditioned on."""
    if isinstance(tree, s.Applied) and moment_of(tree):
        values = (x.sides[-1][0] for x in tree.bracket.items[1:] if isinstance(x, s.Relation))
        yield from s.names_in(*values)
    elif isinstance(tree, Name):
        yield replace(tree, sub=None)
    else:
        yield from (name for child in tree.children for name in _outside_moments(child))


def _moving_letters(nodes: list[Tree], context: Context) -> set[str]:
    """Those that a limit, a derivative, a bar, a call or a mean may give other values."""
    heads = (
        said.head for said in context.definitions.values() if said.head.key.stem not in forms.USUAL
    )
    trees: list[Tree] = [name for head in heads for name in (*head.indices, *head.arguments)]
    for node in nodes:
        match node:
            case s.Limit(variable):
                trees.append(variable)
            case s.Derivative() | s.Gradient() | s.Evaluated():
                trees.append(node)
            case s.Applied(bracket=bracket) if moment_of(node):
                trees += (x for x in s.walk(bracket) if isinstance(x, s.Applied) and _has_events(x))
    return {name.stem for name in s.names_in(*trees)}


def _has_events(call: s.Applied) -> bool:
    one = forms.density(call, frozenset())
    return one is not None and any(isinstance(x, Happens) for x in one.leaves)


def _can_only_be_a_density(one: Density) -> bool:
    is_written_out = any(isinstance(x, Slot) and not x.is_bare for x in one.leaves)
    has_sets = any(not isinstance(x, Slot | Happens) for x in one.targets)
    is_test = any(isinstance(x, Happens) and isinstance(x.tree, s.Relation) for x in one.leaves)
    is_marked = bool(one.givens) or one.head.stem in forms.OPERATORS or has_sets or is_test
    return is_marked or (is_written_out and one.head.stem != "f")


def _is_marginal(one: Density, other: Density) -> bool:
    """Only a density is written with one variable here, and with two there."""
    counts = {len(one.targets), len(other.targets)}
    return one.letter == other.letter and 0 not in counts and len(counts) > 1


def _is_reversed(one: Density, other: Density) -> bool:
    """p(x′|x) and p(x|x′) are one kernel at two places, and Bayes' rule does not join them."""
    pairs = [{leaf.variable for leaf in x.leaves} for x in (one, other)]
    twins = {x for x in pairs[0] & pairs[1] if x + "'" in pairs[0] & pairs[1]}
    targets = [{x.variable for x in own.targets if isinstance(x, Slot)} for own in (one, other)]
    return bool(one.givens and other.givens and twins & (targets[0] ^ targets[1]))


def _primed_beside_plain(densities: list[Density]) -> set[str]:
    found: set[str] = set()
    for one in densities:
        plain = [leaf.variable.rstrip("'") for leaf in one.leaves]
        found |= {variable for variable in plain if plain.count(variable) > 1}
    return found
