"""Lowers densities, and the sums and integrals over their variables."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import combinations, product

from chalkproof.bind import conventions
from chalkproof.bind.chance import independences
from chalkproof.bind.keys import Key, arguments_of, called, family_of
from chalkproof.elaborate import names
from chalkproof.elaborate.lowering import Lowering
from chalkproof.elaborate.moments import DISTRIBUTION
from chalkproof.elaborate.probability import forms
from chalkproof.elaborate.probability.census import MOST_VARIABLES, Census
from chalkproof.elaborate.probability.events import (
    Event,
    Happens,
    Joined,
    Slot,
    label,
    leaves,
    occurs,
    variable_named,
)
from chalkproof.elaborate.probability.exclusions import (
    Outcome,
    impossible_events,
    out_of_order,
    outcomes,
)
from chalkproof.elaborate.probability.figures import figures_for
from chalkproof.elaborate.probability.forms import Density
from chalkproof.elaborate.probability.joint import Axis, Joint, sum_of
from chalkproof.elaborate.probability.modelled import Model, instance, model_of
from chalkproof.elaborate.trace import Width
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax import vocabulary as v
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.tree import Name, Tree
from chalkproof.terms import tree as t
from chalkproof.terms.tree import ONE, ZERO, Ref, Term

ALL_INDEPENDENT = "all independent"  # the choice of a reading in which they are
UNCLEAR = say("it is not clear what its probabilities are of")


class Densities:
    def __init__(self, r: Lowering) -> None:
        self.r, self.census = r, Census(r.context)
        self.joints: dict[Joint, None] = {}
        self.labels: dict[Term, str] = {}  # of the densities that are written

    def axis(self, leaf: Slot | Happens) -> Axis:
        variable = self.census.variable(leaf)
        if isinstance(leaf, Happens):
            return Axis(variable, is_event=True)
        if (is_said := self.census.two_valued.get(variable)) is not None:
            if is_said or self.r.choose("binary", say("its variables take only two values")):
                return Axis(variable, is_event=True)
        if parts := self.census.partitions.get(variable):
            self.r.rest_on(parts[1])
            if isinstance(size := self.r.size(parts[0]), Ref):
                return Axis(variable, is_discrete=True, count=size)
        if (high := self.census.count_of(variable)) and isinstance(size := self.r.size(high), Ref):
            self.r.guess(say("the sum up to {x} is over all the values", x=high.stem))
            return Axis(variable, is_discrete=True, count=size)
        tables = self.census.variables.values()
        first = next((table[variable] for table in tables if variable in table), leaf)
        shape = t.SCALAR
        if isinstance(first, Slot) and isinstance(first.value, Name):
            found = names.spelling(self.r, first.value)
            key = next((key for key in (found.literal, found.key) if self.r.rank(key)), None)
            shape = self.r.shape(key) if key else shape
        return Axis(variable, shape, is_discrete=self.census.is_discrete(variable))

    def _is_in_its_joint(self, one: Density) -> bool:
        own = self.census.variables.get(one.letter, {})
        axes = set(map(self.axis, own.values()))
        return len(own) <= MOST_VARIABLES and set(map(self.axis, one.leaves)) <= axes

    def joint(self, one: Density) -> Joint:
        r, own = self.r, self.census.variables.get(one.letter, {})
        axes = tuple(sorted(map(self.axis, own.values()), key=lambda axis: axis.name))
        if not self._is_in_its_joint(one):
            raise Unreadable(UNCLEAR)
        groups, given = self._factorised(one.letter, axes)
        impossible = self._impossible(list(own.values()), axes, is_product=bool(groups[1:]))
        parameters = tuple(map(r.term, one.parameters))
        joint = Joint(one.letter, axes, groups, given, parameters, impossible)
        r.trace.axioms |= dict.fromkeys(joint.axioms())
        self.joints[joint], r.trace.joint = None, True
        r.gap(DISTRIBUTION)
        if self.census.are_entangled(list(own.values())):
            r.gap(DISTRIBUTION, Width.TOTAL)
        alike = {x.rstrip(";").partition("_")[0] for x in self.census.variables if x != one.letter}
        if one.letter.rstrip(";").partition("_")[0] in alike:
            r.gap(say("its densities may share their parameters"), Width.WIDE)
        return joint

    def _impossible(
        self, own: Sequence[Slot | Happens], axes: Sequence[Axis], is_product: bool
    ) -> frozenset[Outcome]:
        """A table that is a product has no holes, so there it is only noted that more is known."""
        r, events = self.r, {x.variable: x for x in own if isinstance(x, Happens)}
        every, found = list(outcomes([x.name for x in axes if x.is_event])), []
        for part in () if is_product else out_of_order(list(events.values())):
            found += [x for x in every if part.items() <= x.items()]
        for premise, event in impossible_events(r.context):
            named = {leaf.variable for leaf in leaves(event)}
            if named <= events.keys() and premise.is_stated and not is_product:
                r.rest_on(premise)
                found += [x for x in every if occurs(event, x)]
            elif len(named & events.keys()) > 1:
                r.gap(say("it may rest on {x}", x=premise.text), Width.WIDE)
        pairs = [] if is_product or found else self._perhaps_disjoint()
        if pairs and r.choose("disjoint", say("its events exclude each other")):
            found = [x for x in every if any(x.get(a) and x.get(b) for a, b in pairs)]
        return frozenset(frozenset(name for name in x if x[name]) for x in found)

    def _perhaps_disjoint(self) -> list[tuple[str, str]]:
        """The events of its unions, if it has no intersection."""
        events = [x for one in self.census.densities for x in one.targets]
        if any(isinstance(x, Joined) and x.every for x in events):
            return []
        unions = ([leaf.variable for leaf in leaves(x)] for x in events if isinstance(x, Joined))
        return [pair for names in unions for pair in combinations(names, 2)]

    def _factorised(
        self, letter: str, axes: tuple[Axis, ...]
    ) -> tuple[tuple[tuple[Axis, ...], ...], tuple[Axis, ...]]:
        """By the latest statement that bears on them. Nothing is said of an approximating q."""
        if ALL_INDEPENDENT in self.r.chosen:
            return tuple((axis,) for axis in axes), ()

        def among(group: Sequence[Name]) -> tuple[Axis, ...]:
            spelt = {x for name in group for x in (label(name), variable_named(name))}
            return tuple(x for x in axes if x.name in spelt)

        is_meant = letter[0] != "q" and len({x[0] for x in self.census.variables} - {"q"}) == 1
        bearing = []
        for said in independences(self.r.context) if is_meant else ():
            groups, given = tuple(filter(None, map(among, said.groups))), among(said.given)
            placed = [axis for group in (*groups, given) for axis in group]
            if groups[1:] and len(given) == len(said.given) and len(set(placed)) == len(placed):
                bearing.append((said.premise, groups, given))
        if not bearing:
            return (axes,), ()
        premise, groups, given = bearing[0]
        self.r.rest_on(premise)
        self.r.trace.independent = len({one[1:] for one in bearing}) == 1  # else some is left out
        return groups, given

    def value(self, one: Density, values: Mapping[str, Term] | None = None) -> Term:
        """`values` are for some of its variables, in place of those that are written."""
        joint = self.joint(one)
        at: dict[Axis, Term] = {}
        for slot in (leaf for leaf in one.leaves if isinstance(leaf, Slot)):
            axis = self.axis(slot)
            at[axis] = (values or {}).get(axis.name) or self.r.term(slot.value)
            if axis.is_event:
                at[axis] = ONE if at[axis] == ONE else ZERO
            elif self.r.shaper.shape(at[axis]) != axis.shape and not self.r.inference.changed:
                at[axis] = self.r.shaper.alike([axis.node, at[axis]])[1]

        def mass(events: Sequence[Event]) -> Term:
            own = list(dict.fromkeys(self.axis(x) for event in events for x in leaves(event)))
            held = {axis: at[axis] for axis in own if axis in at}
            either, cases = [axis for axis in own if axis not in at], []
            for truths in product((True, False), repeat=len(either)):
                outcome = dict(zip(either, truths, strict=True))
                named = {x.name: truth for x, truth in outcome.items()}
                if all(occurs(event, named) for event in events):
                    marks = {axis: ONE if truth else ZERO for axis, truth in outcome.items()}
                    cases.append(joint.mass({**held, **marks}))
            return sum_of(cases)

        return t.Div(mass([*one.targets, *one.givens]), mass(one.givens))

    @cached_property
    def _figures(self) -> tuple[dict[Density, Fraction], list[str]]:
        asked = list(dict.fromkeys(self.census.densities))
        values, texts = figures_for(self.r.context, asked) or ([], [])
        return dict(zip(asked, values, strict=False)), texts

    @cached_property
    def _models(self) -> dict[Density, Model]:
        """Only if every density has one: a formula and a joint know nothing of each other."""
        asked = set(self.census.densities)
        found = {one: model for one in asked if (model := model_of(self.r.context, one))}
        return found if len(found) == len(asked) else {}

    def called(self, tree: s.Applied) -> Term | None:
        r = self.r
        one = self.census.accepted(forms.density(tree, self.census.bound))
        if not (one and one.targets):
            return None
        is_passed = any(
            x.head.stem == tree.head.stem for x in self.census.densities if not x.targets
        )
        is_value = family_of(tree.head) in r.frame.values and not is_passed
        is_value |= r.is_known(Key(tree.head.stem))
        if is_value and not tree.bracket.separators and tree.head.stem not in forms.OPERATORS:
            return None
        found = names.spelling(r, tree.head)
        keys = (called(key, arguments_of(tree.bracket)) for key in (found.key, found.literal))
        if any(map(r.meaning, keys)):
            r.gap(DISTRIBUTION, Width.TOTAL)  # a failure is for its definition to judge
        if one in self._figures[0]:
            r.trace.guesses |= dict.fromkeys(self._figures[1])
            r.trace.joint = True
            r.gap(DISTRIBUTION)
            return t.number(self._figures[0][one])
        if one in self._models:
            return instance(r, self._models[one])
        if not self._is_in_its_joint(one):
            return None
        term = self.value(one)
        self.labels[term] = one.shown
        return term

    def averaged(self, slots: Sequence[Slot], body: Callable[[], Term]) -> Term:
        """The sum or integral of the body over the values of these names."""
        r = self.r
        pairs = [(self.axis(slot), slot.value) for slot in slots]
        variables = {
            Ref(names.spelling(r, name).literal.latex, (), axis.shape): axis
            for axis, name in pairs
            if isinstance(name, Name)
        }
        if len(set(variables.values())) < len(slots):
            raise Unreadable(UNCLEAR)
        with r.binding(*variables):
            term = body()
        self._require_apart(term, slots)
        for variable, axis in variables.items():
            r.trace.axioms |= dict.fromkeys(axis.axioms())
            term = axis.total(t.At(term, variable, axis.node))
        return term

    def _require_apart(self, body: Term, slots: Sequence[Slot]) -> None:
        """The R of `∫ p(τ) R dτ` is a function of τ, though it is not written so."""
        r, census = self.r, self.census
        for slot in slots:
            variable = census.variable(slot)
            lists = ([x for x in one.leaves if isinstance(x, Slot)] for one in census.densities)
            fellows = (x for one in lists if variable in map(census.variable, one) for x in one)
            apart = {name.stem for x in (slot, *slots, *fellows) for name in s.names_in(x.value)}
            for name in r.reached(body) & r.inference.keys.keys():
                key, letter = r.inference.keys[name], v.plain(r.inference.keys[name].stem)
                if key.call or name in r.shaper.definitions or r.is_local(key):
                    continue
                is_part = isinstance(slot.value, Name) and key.stem == slot.value.stem
                is_part &= name not in census.ranging
                is_constant = letter in conventions.FIXED | v.INDEX_LETTERS | conventions.SIZES
                is_constant |= letter in v.GREEK - conventions.RANDOM
                if is_part or not (key.stem in apart or (is_constant and letter != "x")):
                    raise Unreadable(say("{x} may be a function of {y}", x=key.shown, y=variable))

    def total(self, tree: s.Reduction | s.Integral) -> Term | None:
        """A sum or an integral over all the values of a density's variable."""
        if isinstance(tree, s.Integral):
            whole = _is_all(tree.low, tree.variable.stem) and tree.high is None
            whole |= (tree.low, tree.high) == (s.Negated(s.Infinity()), s.Infinity())
            letter, body = label(tree.variable), tree.body
            name: Tree = tree.variable
        elif tree.operator == "sum" and tree.ranges and len(tree.ranges[0].letters) == 1:
            first, *others = tree.ranges
            [letter] = first.letters
            whole = not (first.low or first.high or first.tests)
            whole &= _is_all(first.members or (others[-1].members if others else None), letter)
            body = replace(tree, ranges=tuple(others)) if others else tree.body
            name = Name(letter.rstrip("'"), primes=letter.count("'"))
            below = (node for node in s.walk(body) if isinstance(node, s.Subscript))
            whole &= not any(letter in x.letters and x.indices for x in below)
        else:
            return None
        variables = self.census.ranging.get(letter, set())
        if not whole or len(variables) != 1 or not self._has_density_of(letter, body):
            return None
        slot = Slot(next(iter(variables)), name)
        if self.axis(slot).is_discrete == isinstance(tree, s.Integral):
            return None
        return self.averaged([slot], lambda: self.r.term(body))

    def _has_density_of(self, letter: str, body: Tree) -> bool:
        calls = (node for node in s.walk(body) if isinstance(node, s.Applied))
        found = (self.census.accepted(forms.density(x, self.census.bound)) for x in calls)
        slots = (x for one in found if one for x in one.leaves if isinstance(x, Slot))
        return any(isinstance(x.value, Name) and label(x.value) == letter for x in slots)


def _is_all(members: Tree | None, letter: str) -> bool:
    """No set, or one that is named for the variable."""
    if not isinstance(members, Name):
        return members is None
    capital = v.plain(letter.rstrip("'")).title()  # X for x, and Θ for θ
    is_own = v.plain(members.stem) == capital and not members.sub
    return is_own or members.stem == r"\mathbb{R}"
