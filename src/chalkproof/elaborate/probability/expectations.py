"""Expectations: under a named density, conditional, or with laws and independence."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from chalkproof.bind.heads import moment_of
from chalkproof.bind.keys import Key
from chalkproof.elaborate import moments
from chalkproof.elaborate.probability import forms
from chalkproof.elaborate.probability.densities import UNCLEAR, Densities
from chalkproof.elaborate.probability.events import Event, Slot, label, variable_named
from chalkproof.elaborate.probability.factoring import Factoring
from chalkproof.elaborate.probability.forms import Density
from chalkproof.elaborate.trace import Width
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.side import tree_of
from chalkproof.syntax.tree import Name, Tree
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.tree import Ref, Term

_Body = Callable[[], Term]


def expectation(d: Densities, kind: str, tree: s.Applied) -> Term | None:
    r, parts = d.r, forms.sections(tree.bracket)
    if parts is None or parts[2] or len(parts[0]) > 1 + (kind == "covariance"):
        return None
    items, givens, _ = parts
    mean: Callable[[_Body], Term]
    if tree.head.sub:
        law = d.census.accepted(forms.sampled(tree.head.sub, d.census.bound))
        if givens or not (law := law or _left_unsaid(d, tree.head.sub)):
            return None
        mean = _under(d, d.census.completed(law))
    elif d.census.is_conditional or _has_densities_of(d, items):
        mean = _given(d, givens)
    elif d.census.densities or not all(is_scalar(r.term(item)) for item in items):
        return None
    else:
        moments.refuse_random_sizes(r, list(map(r.term, items)))
        r.gap(moments.DISTRIBUTION)
        r.trace.joint = True
        mean = lambda body: Factoring(d).mean(body())  # noqa: E731
    for item in () if tree.head.sub else items:
        Factoring(d).note_constants(r.term(item))
    if kind == "mean":
        return mean(lambda: r.term(items[0]))
    first, second = (mean(lambda item=item: r.scalar(item)) for item in (items[0], items[-1]))  # type: ignore[misc]
    both = mean(lambda: t.Mul((r.scalar(items[0]), r.scalar(items[-1]))))
    return t.minus(both, t.Mul((first, second)))


def _left_unsaid(d: Densities, sub: s.Subscript) -> Density | None:
    """`E_z` is under the one law that the chain draws z from, or else its one density of z."""
    match sub.items:
        case (Name(sub=None) as name,):
            census, own = d.census, (Slot(label(name), name),)
        case _:
            return None
    subs = (x.head.sub for x in census.calls if moment_of(x) and x.head.sub)
    drawn = filter(None, (census.accepted(forms.sampled(x, census.bound)) for x in subs))
    laws = {x for x in drawn if x.targets == own} or {
        x for x in census.densities if x.targets == own
    }
    if len(laws) != 1:
        return None
    [law] = laws
    d.r.guess(rf"{label(name)} \sim {law.shown}")
    d.r.gap(moments.DISTRIBUTION, Width.WIDE)
    return law


def _under(d: Densities, law: Density) -> Callable[[_Body], Term]:
    slots = [one for one in law.targets if isinstance(one, Slot) and one.is_bare]
    if not slots or len(slots) < len(law.targets):
        raise Unreadable(UNCLEAR)
    return lambda body: d.averaged(slots, lambda: t.Mul((d.value(law), body())))


def _name_of(key: Key) -> Name:
    name = tree_of(key.latex) if "#" not in key.latex else None
    if not isinstance(name, Name):
        raise Unreadable(UNCLEAR)
    return name


def _has_densities_of(d: Densities, items: Sequence[Tree]) -> bool:
    known = d.census.variables.get(d.census.default, {})
    return any(variable_named(name) in known for name in s.names_in(*items))


def _given(d: Densities, conditions: Sequence[Tree]) -> Callable[[_Body], Term]:
    """A sum over the random variables that the body has, but for those that are given."""
    r, letter = d.r, d.census.default
    givens: list[Event] = []
    held: dict[Ref, Term] = {}
    for condition in conditions:
        match condition:
            case s.Relation(((Name() as name,), (value,)), ("=",)):
                pass
            case Name() as name:
                value = name
            case _:
                raise Unreadable(UNCLEAR)
        variable = r.term(name)
        if not isinstance(variable, Ref) or variable.args or variable.name in r.shaper.definitions:
            raise Unreadable(UNCLEAR)
        givens.append(Slot(variable_named(name), value, name))
        held[variable] = r.term(value)

    def mean(body: _Body) -> Term:
        term = body()
        moments.refuse_random_sizes(r, [term])
        refs = [ref for ref in dict.fromkeys(Factoring(d).random_in(term)) if ref not in held]
        refs = [ref for ref in refs if ref.name in r.reached(term)]
        names = [_name_of(r.inference.keys[ref.name]) for ref in refs]
        slots = [Slot(variable_named(name), name, name) for name in names]
        law = Density(Name(letter), letter, (), tuple(slots), tuple(givens))
        if len({leaf.variable for leaf in law.leaves}) < len(law.leaves):
            raise Unreadable(UNCLEAR)
        axes = list(map(d.axis, slots))
        for variable, value in held.items():
            term = term if value == variable else t.At(term, variable, value)
        for ref, axis in zip(refs, axes, strict=True):
            term = t.At(term, ref, replace(axis.node, shape=ref.shape))
        term = t.Mul((d.value(law, {axis.name: axis.node for axis in axes}), term))
        for axis in axes:
            term = axis.total(term)
        return term

    return mean
