"""The mean of a polynomial in random variables, by their independence and their laws."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product

from chalkproof.bind import chance
from chalkproof.bind.context import Premise
from chalkproof.bind.conventions import RANDOM
from chalkproof.bind.cues import Cue, Trait
from chalkproof.bind.heads import moment_of
from chalkproof.bind.keys import Key
from chalkproof.elaborate import moments
from chalkproof.elaborate.probability import laws
from chalkproof.elaborate.probability.densities import ALL_INDEPENDENT, Densities
from chalkproof.elaborate.probability.events import label
from chalkproof.elaborate.probability.joint import MADE_UP, product_of, sum_of
from chalkproof.elaborate.trace import Width
from chalkproof.messages import Message, say
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.side import tree_of
from chalkproof.syntax.tree import Name
from chalkproof.syntax.vocabulary import plain
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import children, free_names, free_symbols, substitute
from chalkproof.terms.tree import ONE, Ref, Term

_MOST_TERMS, _HIGHEST_POWER = 200, 8
_tree_of = lru_cache(maxsize=256)(tree_of)


@dataclass(frozen=True)
class _Monomial:
    """A product under some `sums`, of whose bodies nothing is kept."""

    constants: tuple[Term, ...] = ()
    factors: tuple[Term, ...] = ()
    sums: tuple[t.Reduce, ...] = ()

    def __mul__(self, other: "_Monomial") -> "_Monomial":
        return _Monomial(
            self.constants + other.constants, self.factors + other.factors, self.sums + other.sums
        )


def _may_be_a_process(key: Key) -> Message:
    return say("{x} may be a random process", x=key.uncalled.shown)


class Factoring:
    def __init__(self, d: Densities) -> None:
        self.d, self.r = d, d.r
        self._indices = 0

    def random_in(self, node: t.Node) -> list[Ref]:
        """The random variables that it depends on, through any definitions."""
        if moments.is_mean(node):
            return []
        found = [ref for child in children(node) for ref in self.random_in(child)]
        if isinstance(node, Ref) and (key := self.r.inference.keys.get(node.name)):
            if definition := self.r.shaper.definitions.get(node.name):
                own = {x.name for x in definition.head.args if isinstance(x, Ref)}
                found += [x for x in self.random_in(definition.body) if x.name not in own]
            elif not key.call and node.domain == "real" and self._is_random(key):
                found.append(node)
            elif moments.is_process(self.r, key) and (not found or plain(key.stem) in RANDOM):
                raise Unreadable(_may_be_a_process(key))
        return found

    def note_constants(self, term: Term) -> None:
        """Of what is averaged. A name that the prose calls a constant is no guess."""
        r, random = self.r, {ref.name for ref in self.random_in(term)}
        for name, ref in free_symbols(term).items():
            key = r.inference.keys.get(name)
            if key and key.call and not random and not r.meaning(key):
                raise Unreadable(_may_be_a_process(key))  # nobody averages only constants
            if key and not key.call and ref.domain == "real" and name not in random:
                is_known = r.meaning(key) or r.context.has(key.family, Trait.CONSTANT)
                if not (is_known or r.is_local(key) or self._is_random(key)):
                    r.guess(say("{x} is not random", x=key.shown))

    def _is_random(self, key: Key) -> bool:
        name = _tree_of(key.uncalled.shown)
        if not isinstance(name, Name) or key.latex in self.r.lowered and self.r.meaning(key):
            return True
        return self.d.census.is_random(name)

    def mean(self, term: Term) -> Term:
        found = []
        for one in self._expanded(term):
            value = product_of([*one.constants, *map(self._of_group, self._groups(one.factors))])
            for outer in reversed(one.sums):
                value = replace(outer, body=value)
            found.append(value)
        return sum_of(found)

    def _expanded(self, term: Term) -> list[_Monomial]:
        if not self.random_in(term):
            return [_Monomial((term,))]
        match term:
            case t.Add(terms):
                return [one for part in terms for one in self._expanded(part)]
            case t.Neg(inner):
                return [_Monomial((t.Neg(ONE),)) * one for one in self._expanded(inner)]
            case t.Mul(factors) if all(map(is_scalar, factors)):
                return self._multiplied(factors)
            case t.Div(top, bottom) if not self.random_in(bottom):
                return self._multiplied([top, t.Div(ONE, bottom)])
            case t.Pow(t.Const("e"), exponent) | t.Call("exp", (exponent,)):
                parts = self._expanded(exponent)
                if not any(one.sums for one in parts):
                    split = [t.call("exp", product_of(x.constants + x.factors)) for x in parts]
                    fixed = tuple(x for x in split if not self.random_in(x))
                    return [_Monomial(fixed, tuple(x for x in split if x not in fixed))]
            case t.Pow(base, exponent) if t.rational(exponent) in range(1, _HIGHEST_POWER + 1):
                return self._multiplied([base] * int(t.rational(exponent) or 0))
            case t.Reduce("sum", index, low, high, body, None) if high != t.INFINITY:
                if not self.random_in(t.minus(low, high)):
                    self._indices += 1
                    own = replace(index, name=f"{MADE_UP}k{self._indices}")
                    if not self._hides(body, {index.name}):
                        outer = _Monomial(sums=(replace(term, index=own),))
                        return [
                            outer * x for x in self._expanded(substitute(body, {index.name: own}))
                        ]
            case Ref(name, args) if definition := self.r.shaper.definitions.get(name):
                own_names = [x.name for x in definition.head.args if isinstance(x, Ref)]
                if not definition.domain and not self._hides(definition.body, set(own_names)):
                    if lowered := self.r.lowered.get(name):
                        self.r.rest_on(lowered.said)
                    values = dict(zip(own_names, args, strict=True))
                    return self._expanded(substitute(definition.body, values))
        return [_Monomial(factors=(term,))]

    def _hides(self, body: Term, letters: set[str]) -> bool:
        """Whether they reach into a definition, where no substitution follows them."""
        lowered = self.r.lowered
        return any(letters & lowered[name].inputs for name in free_names(body) & lowered.keys())

    def _multiplied(self, factors: Sequence[Term]) -> list[_Monomial]:
        found = [_Monomial()]
        for factor in factors:
            found = [a * b for a, b in product(found, self._expanded(factor))]
            if len(found) > _MOST_TERMS:
                raise Unreadable(say("it is too large once its definitions are written out"))
        return found

    def _groups(self, factors: Sequence[Term]) -> list[list[Term]]:
        """Independent of each other."""
        names = [{ref.name for ref in self.random_in(factor)} for factor in factors]
        every = set[str]().union(*names)
        for premise, groups in self._statements(every):
            homes = [next((n for n, x in enumerate(groups) if own <= x), None) for own in names]
            if None not in homes and len(set(homes)) > 1:
                self._note(premise)
                pairs = list(zip(homes, factors, strict=True))
                parts = ([x for at, x in pairs if at == home] for home in dict.fromkeys(homes))
                return [group for part in parts for group in self._groups(part)]
        return [list(factors)] if factors else []

    def _statements(self, names: set[str]) -> Iterator[tuple[Premise | None, list[set[str]]]]:
        if ALL_INDEPENDENT in self.r.chosen:
            yield None, [{name} for name in sorted(names)]
        for said in chance.independences(self.r.context):
            if not said.given:
                yield said.premise, [set(map(label, group)) for group in said.groups]

    def _note(self, premise: Premise | None) -> None:
        self.r.trace.independent = True
        if premise:
            self.r.rest_on(premise)

    def _of_group(self, factors: list[Term]) -> Term:
        refs = list(dict.fromkeys(ref for factor in factors for ref in self.random_in(factor)))
        if len(refs) == 1 and (known := self._by_law(refs[0], factors)):
            return known
        if len(refs) == 2 and set(refs) == set(factors) and self._are_of_a_sample(*refs):
            first, second = refs
            same = t.call("delta", first.args[0], second.args[0])
            apart = (self._of_group([x for x in factors if x == ref]) for ref in refs)
            together = self._of_group([first] * len(factors))
            return t.Add((t.Mul((same, together)), t.Mul((t.minus(ONE, same), *apart))))
        return moments.mean(self.r, product_of(factors))

    def _are_of_a_sample(self, first: Ref, second: Ref) -> bool:
        if first.name != second.name or len(first.args) != 1:
            return False
        for said in chance.independences(self.r.context):
            (member, *_), other, *_ = said.groups
            is_own = self.r.inference.keys[first.name] == Key(member.stem, "#")
            if (member,) == other and is_own and not said.given:
                self._note(said.premise)
                return True
        return ALL_INDEPENDENT in self.r.chosen

    def _by_law(self, ref: Ref, factors: list[Term]) -> Term | None:
        law = self.law_of(ref)
        if all(factor == ref for factor in factors):
            return law.moment(len(factors)) if law else self._stated(ref, len(factors))
        rates = []
        for factor in factors:
            match factor:
                case t.Call("exp", (exponent,)):
                    for one in self._expanded(exponent):
                        if one.factors != (ref,) or one.sums:
                            return None
                        rates.append(product_of(one.constants))
                case _:
                    return None
        return law.generating(sum_of(rates)) if law and law.generating else None

    def _matched(self, written: Sequence[s.Tree], ref: Ref) -> dict[str, Term] | None:
        """The value of the index of `X_i`, if the variable is among those that are written."""
        key, is_run = self.r.inference.keys[ref.name], any(isinstance(x, s.Opaque) for x in written)
        for name in (x for x in written if isinstance(x, Name)):
            found = self.r.usage.spelling(name)
            if found.literal == key or (is_run and key == Key(name.stem, "#")):
                return {}
            match found.indices:
                case (Name(index, None),) if found.key == key:
                    return {index: ref.args[0]}
                case (s.Number(value),) if found.key == key and t.rational(ref.args[0]) == value:
                    return {}
        return None

    def law_of(self, ref: Ref) -> laws.Law | None:
        r = self.r
        said = chance.laws_given(r.context, r.inference.keys[ref.name].stem)
        own = [
            (one, law, at)
            for one, left, law in said
            if (at := self._matched(left, ref)) is not None
        ]
        if not own:
            return None
        premise, written, at = own[0]
        is_general = Cue.UNIVERSAL in r.context.cues
        if not premise.is_stated and (is_general or any(law != written for _, law, _ in own)):
            return None
        if any(map(r.is_said_to_be_random, s.names_in(written.bracket))):
            return None  # it is a conditional law
        with r.apart(premise.text):
            law = laws.named(r, written)
        if law is None or (ref.args and self._hides(law.moment(2), set(at))):
            return None
        r.rest_on(premise)
        if not premise.is_stated:  # it may have been one case among others
            r.gap(moments.DISTRIBUTION, Width.WIDE)
        r.trace.axioms |= dict.fromkeys(law.conditions)
        if not free_names(law.moment(2)) & at.keys():
            return law
        return laws.Law(lambda k: substitute(law.moment(k), at))

    def _stated(self, ref: Ref, power: int) -> Term | None:
        """After `E[X²] = 3c`, or `E[X] = μ` and `Var(X) = σ²`."""
        r = self.r
        is_general = Cue.UNIVERSAL in r.context.cues
        for premise in (x for x in reversed(r.context.premises) if x.is_stated or not is_general):
            match premise.relation:
                case s.Relation(((s.Applied(Name(sub=None), None) as call,), (value,)), ("=",)):
                    kind, (inside, *others) = moment_of(call), call.bracket.items
                case _:
                    continue
            order = 2 if kind == "variance" else 1
            match inside:
                case s.Scripted(base, s.Scripts(None, s.Number(exponent), 0)) if kind == "mean":
                    inside, order = base, int(exponent) if exponent.denominator == 1 else 0
            at = self._matched([inside], ref)
            calls = (node for node in s.walk(value) if isinstance(node, s.Applied | s.Opaque))
            if not kind or others or call.scripts != s.NO_SCRIPTS or order != power or at is None:
                continue
            if any(calls) or any(
                name.stem == r.inference.keys[ref.name].stem for name in s.names_in(value)
            ):
                continue
            with r.apart(premise.text):
                term = r.term(value)
            if not is_scalar(term) or self._hides(term, set(at)):
                return None
            r.rest_on(premise)
            r.gap(moments.DISTRIBUTION, Width.NARROW if premise.is_stated else Width.WIDE)
            term = substitute(term, at)
            first = self._of_group([ref]) if kind == "variance" else None
            return t.Add((term, t.Pow(first, t.TWO))) if first else term
        return None
