"""Closes terms: writes out definitions, and turns each `Partial` into a `Derivative`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, cast

from chalkproof.elaborate.assembly import disassembled
from chalkproof.elaborate.ranges import index_bounds, relevant
from chalkproof.messages import say
from chalkproof.syntax.atoms import Unreadable
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim, Definition, Model
from chalkproof.terms.shapes import shape_of
from chalkproof.terms.traverse import BINDERS, N, free_names, map_children, map_part, size_of
from chalkproof.terms.tree import ONE, SCALAR, Node, Ref, Relation, Term, is_function_name

MAX_SIZE = 40_000


@dataclass(frozen=True)
class Ties:
    """Undefined names that are not constants: what each may depend on."""

    varying: frozenset[str] = frozenset()  # on every variable of differentiation...
    independent: frozenset[tuple[str, str]] = frozenset()  # ...but for these (name, variable)
    indexed: frozenset[str] = frozenset()  # on the variables of the sums, integrals and limits
    random: frozenset[str] = frozenset()  # on the outcome of the expectation around it
    held: frozenset[str] = frozenset()  # defined names that no derivative follows


@dataclass(frozen=True)
class Sparing:
    """Defined names to leave as unknown functions of their `inputs`.

    Those that are `needed` are written out all the same where one of their inputs is varied or set.
    """

    inputs: Mapping[str, frozenset[str]] = field(default_factory=dict)
    needed: frozenset[str] = frozenset()


NO_TIES, _NOTHING_SPARED = Ties(), Sparing()
OUTCOME = Ref(r"\omega_{\text{outcome}}", domain="integer")


@dataclass(frozen=True)
class _Nudge:
    """`amount` is added to one symbol: to its member at `args`, and to its `entry` if given."""

    symbol: Ref
    entry: tuple[Term, ...]
    amount: Ref
    spent: bool = False  # the symbol has since been set; only tied names still feel it


@dataclass(frozen=True)
class _Place:
    values: Mapping[str, Term] = field(default_factory=dict)
    nudges: tuple[_Nudge, ...] = ()
    indices: tuple[Ref, ...] = ()
    depth: int = 0
    done: dict[Node, Node] = field(default_factory=dict)

    def setting(self, values: Mapping[str, Term]) -> "_Place":
        """A value that is set has had its nudges already."""
        nudges = tuple(replace(n, spent=n.spent or n.symbol.name in values) for n in self.nudges)
        return replace(self, values={**self.values, **values}, nudges=nudges, done={})


def unfold(node: N, definitions: Mapping[str, Definition]) -> N:
    return Unfolder(definitions)(node)


def claim_of(left: Term, relation: Relation, right: Term, model: Model) -> Claim:
    assumptions = [unfold(condition, model.definitions) for condition in model.assumptions]
    sides = unfold(left, model.definitions), unfold(right, model.definitions)
    return closed_claim(sides[0], relation, sides[1], assumptions)


def closed_claim(
    left: Term,
    relation: Relation,
    right: Term,
    assumptions: list[t.Condition],
    stated: Sequence[t.Condition] = (),
) -> Claim:
    kept = relevant(assumptions, free_names(left) | free_names(right))
    return Claim(left, relation, right, (*index_bounds([left, right], kept, stated), *kept))


class Unfolder:
    def __init__(
        self,
        definitions: Mapping[str, Definition],
        ties: Ties = NO_TIES,
        sparing: Sparing = _NOTHING_SPARED,
    ) -> None:
        self.definitions, self.ties, self.sparing = definitions, ties, sparing
        self.outside = _Place()
        self.used: set[str] = set()  # the definitions that have been written out

    def __call__(self, node: N) -> N:
        return cast(N, disassembled(self.close(node, self.outside)))

    def close(self, node: N, place: _Place) -> N:
        if node not in place.done:
            place.done[node] = closed = self.convert(node, place)
            if size_of(closed) > MAX_SIZE:
                raise Unreadable(say("it is too large once its definitions are written out"))
        return cast(N, place.done[node])

    def convert(self, node: Node, place: _Place) -> Node:
        match node:
            case Ref():
                return self.reference(node, place)
            case t.Partial(body, variable):
                return self.derivative(body, variable, place)
            case t.At(body, variable, value):
                return self.close(body, place.setting({variable.name: self.close(value, place)}))
            case t.Identity(size):
                return t.Identity(self.close(size, self.outside))
        if type(node) in BINDERS:
            return self.binder(node, place)
        return map_children(node, lambda child: self.close(child, place))

    def sized(self, shape: t.Shape) -> t.Shape:
        return cast(t.Shape, map_part(shape, lambda size: self.close(size, self.outside)))

    def binder(self, node: Node, place: _Place) -> Node:
        """A bound variable is named for its depth, so that no argument can be captured."""
        variables, scoped = BINDERS[type(node)]
        parts: dict[str, Any] = dict(zip(node.__match_args__, node.parts(), strict=True))
        inner = place
        for name in variables:
            old: Ref = parts[name]
            parts[name] = new = Ref(_bound_name(old, inner), (), self.sized(old.shape), old.domain)
            counts = isinstance(node, t.Reduce | t.Integral | t.Limit) and old != OUTCOME
            indices = inner.indices + (new,) * counts
            inner = replace(inner.setting({old.name: new}), depth=inner.depth + 1, indices=indices)
        for name in parts.keys() - variables:
            where = inner if name in scoped else self.outside if name == "shape" else place
            parts[name] = map_part(parts[name], lambda part, at=where: self.close(part, at))  # type: ignore[misc]
        return type(node)(**parts)

    def derivative(self, body: Term, variable: Term, place: _Place) -> Term:
        entry: tuple[Term, ...] = ()
        amount = Ref(rf"\varepsilon^{{[{place.depth}]}}", (), self.sized(shape_of(variable)))
        if isinstance(variable, t.Entry):
            entry = self.close(variable.row, place), self.close(variable.column, place)
            variable = variable.matrix
        assert isinstance(variable, Ref)
        args = tuple(self.close(arg, place) for arg in variable.args)
        nudge = _Nudge(
            replace(variable, args=args, shape=self.sized(variable.shape)), entry, amount
        )
        inner = replace(place, nudges=(*place.nudges, nudge), depth=place.depth + 1, done={})
        return t.Derivative(amount, self.close(body, inner))

    def reference(self, ref: Ref, place: _Place) -> Term:
        args = tuple(self.close(arg, place) for arg in ref.args)
        value: Term
        if ref.name in place.values:
            value = place.values[ref.name]
        elif definition := self.definitions.get(ref.name):
            still = ref.name in self.ties.held and place.nudges
            value = self.defined(
                ref, args, definition, replace(place, nudges=(), done={}) if still else place
            )
        else:
            value = self.unknown(Ref(ref.name, args, self.sized(ref.shape), ref.domain), place)
        for nudge in place.nudges:
            if nudge.symbol.name == ref.name and not nudge.spent:
                value = t.Add((value, _increment(nudge, args, shape_of(value))))
        return value

    def defined(
        self, ref: Ref, args: tuple[Term, ...], definition: Definition, place: _Place
    ) -> Term:
        if (inputs := self.sparing.inputs.get(ref.name)) is not None:
            hidden = sorted(name for name in inputs if name in place.values)
            nudges = [nudge for nudge in place.nudges if nudge.symbol.name in inputs]
            if OUTCOME.name in place.values and inputs & self.ties.random:
                hidden.append(OUTCOME.name)
            moves = place.nudges and inputs & self.ties.varying
            if not (hidden or nudges or moves) or ref.name not in self.sparing.needed:
                values = tuple(place.values[name] for name in hidden)
                name = ref.name + f"[{','.join(f'{one}=#' for one in hidden)}]" * bool(hidden)
                spared = Ref(name, args + values, self.sized(ref.shape), ref.domain)
                return _varied(spared, place.nudges if moves else nudges)
        self.used.add(ref.name)
        parameters = (cast(Ref, parameter).name for parameter in definition.head.args)
        given = dict(zip(parameters, args, strict=True))
        inner = place.setting(given) if given else place
        value = self.close(definition.body, inner)
        if definition.domain and any(
            name not in free_names(x) or not _is_nudged_name(x) for name, x in given.items()
        ):
            return t.Cases(((value, self.close(definition.domain, inner)),))
        return value

    def unknown(self, ref: Ref, place: _Place) -> Term:
        name = ref.name
        hidden: tuple[Term, ...] = place.indices if name in self.ties.indexed else ()
        if name in self.ties.random and OUTCOME.name in place.values:
            hidden += (place.values[OUTCOME.name],)
        if hidden:
            marks = ",".join("#" * len(hidden))
            marked = f"{name[:-1]};[{marks}])" if is_function_name(name) else f"{name}[{marks}]"
            ref = replace(ref, name=marked, args=ref.args + hidden)
        if name not in self.ties.varying:
            return ref
        pairs = ((nudge, (name, nudge.symbol.name)) for nudge in place.nudges)
        moving = (
            nudge for nudge, pair in pairs if pair[1] != name and pair not in self.ties.independent
        )
        return _varied(ref, moving)


def _varied(ref: Ref, nudges: Iterable[_Nudge]) -> Term:
    """A nudge that reaches the symbol through an argument moves it in no other way."""
    shown = frozenset[str]().union(*map(free_names, ref.args))
    hidden = (nudge for nudge in nudges if nudge.amount.name not in shown)
    return _varying(ref, sorted(hidden, key=lambda nudge: nudge.symbol.name))


def _is_nudged_name(term: Term) -> bool:
    while isinstance(term, t.Add) and len(term.terms) == 2 and is_made_up(term.terms[1]):
        term = term.terms[0]
    return isinstance(term, Ref)


def is_made_up(term: Node) -> bool:
    """A bound variable or a nudge, as they are named here."""
    return isinstance(term, Ref) and term.name.endswith("]}")


def _bound_name(variable: Ref, place: _Place) -> str:
    letter = "i" if variable.domain != "real" else "u"
    return f"{letter}^{{[{place.depth}]}}"


def _increment(nudge: _Nudge, args: tuple[Term, ...], shape: t.Shape) -> Term:
    """What a nudge adds to the member of its symbol at `args`."""
    pairs = [(a, b) for a, b in zip(args, nudge.symbol.args, strict=True) if a != b]
    if pairs and is_function_name(nudge.symbol.name):
        raise Unreadable(say("it differentiates by one value of a function"))
    factors: list[Term] = [t.call("delta", a, b) for a, b in pairs]
    if nudge.entry:
        row, column = (Ref(f"{axis}{nudge.amount.name}", domain="integer") for axis in "rc")
        unit: Term = t.call("delta", row, nudge.entry[0])
        if shape[1] != ONE:
            unit = t.Mul((unit, t.call("delta", column, nudge.entry[1])))
        factors.append(t.Tabulate(row, column, shape, unit))
    return t.Mul((nudge.amount, *factors)) if factors else nudge.amount


def _varying(ref: Ref, nudges: list[_Nudge]) -> Term:
    """An unknown function, to first order in each nudge; its slopes are unknown too."""
    if not nudges:
        return ref
    *rest, nudge = nudges
    amount = nudge.amount
    name = rf"\frac{{\partial {ref.name}}}{{\partial {nudge.symbol.name}}}"
    args = ref.args + nudge.symbol.args
    varying: Term
    if nudge.entry and ref.shape == SCALAR:
        varying = t.Entry(_varying(Ref(name, args, nudge.symbol.shape), rest), *nudge.entry)
    else:
        name += "[#,#]" * bool(nudge.entry)
        varying = _varying(Ref(name, args + nudge.entry, shape_of(t.Derivative(amount, ref))), rest)
    change: Term
    if amount.shape == SCALAR:
        change = t.Mul((amount, varying))
    elif ref.shape == SCALAR:
        change = t.Mul((t.call("transpose", varying), amount))
        change = change if amount.shape[1] == ONE else t.call("trace", change)
    else:
        change = t.Mul((varying, amount))
        if ref.shape[1] != ONE or amount.shape[1] != ONE:
            raise Unreadable(say("it differentiates an unknown matrix by another"))
    return t.Add((_varying(ref, rest), change))
