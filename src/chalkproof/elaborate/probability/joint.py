"""One positive table for a density letter. A marginal is a sum of it, and a conditional a ratio.

An integral over a variable is a sum at unknown points with unknown positive weights, so nothing
bounds a density. Independence is built in, as a table that is a product of smaller ones.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from chalkproof.elaborate.moments import WEIGHT
from chalkproof.terms import tree as t
from chalkproof.terms.tree import ONE, ZERO, Condition, Ref, Shape, Term

MADE_UP = r"\text{chance}"  # it is in the name of all that stands for a distribution


@dataclass(frozen=True)
class Axis:
    """The values of one variable."""

    name: str
    shape: Shape = field(default=t.SCALAR, compare=False)  # which may yet be settled
    is_event: bool = False  # it is 1 or 0
    is_discrete: bool = False
    count: Ref | None = None  # its values are from 1 to this

    @property
    def index(self) -> Ref:
        return Ref(f"{MADE_UP}i[{self.name}]", domain="integer")

    @property
    def size(self) -> Ref:
        return self.count or Ref(f"{MADE_UP}n[{self.name}]", domain="size")

    @property
    def node(self) -> Ref:
        if self.count:
            return self.index
        return Ref(f"{MADE_UP}x[{self.name}]_{{#}}", (self.index,), self.shape)

    @property
    def weights(self) -> tuple[Ref, ...]:
        weight = Ref(f"{MADE_UP}w[{self.name}]_{{#}}", (self.index,))
        return () if self.is_event or self.is_discrete else (weight,)

    def total(self, body: Term) -> Term:
        """Of a body in its `node`."""
        return t.Reduce("sum", self.index, ONE, self.size, product_of([*self.weights, body]))

    def axioms(self) -> list[Condition]:
        return [t.ForAll(self.index, None, t.Compare(">", x, ZERO)) for x in self.weights]


def product_of(factors: Sequence[Term]) -> Term:
    kept = [factor for factor in factors if factor != ONE]
    return t.Mul(tuple(kept)) if kept[1:] else next(iter(kept), ONE)


def sum_of(terms: Sequence[Term]) -> Term:
    return t.Add(tuple(terms)) if terms[1:] else next(iter(terms), ZERO)


@dataclass(frozen=True)
class Joint:
    """The `groups` are independent once `given` is known. The other axes may depend on them all."""

    letter: str
    axes: tuple[Axis, ...]
    groups: tuple[tuple[Axis, ...], ...]
    given: tuple[Axis, ...] = ()
    parameters: tuple[Term, ...] = ()
    impossible: frozenset[frozenset[str]] = frozenset()  # outcomes, by the events that happen

    @property
    def _rest(self) -> list[Axis]:
        placed = {axis for group in (*self.groups, self.given) for axis in group}
        return [axis for axis in self.axes if axis not in placed]

    @property
    def tables(self) -> dict[str, tuple[Axis, ...]]:
        """The axes of each, by its name."""
        nodes, numbers = {axis: axis.node for axis in self.axes}, range(len(self.groups) + 1)
        return {self._table(n, nodes).name: self._axes_of(n) for n in numbers}

    def _axes_of(self, number: int) -> tuple[Axis, ...]:
        """The table of a group; or after the last, that of the rest."""
        return (*self.groups[number], *self.given) if number < len(self.groups) else self.axes

    def _table(self, number: int, values: Mapping[Axis, Term]) -> Ref:
        args = (*(values[axis] for axis in self._axes_of(number)), *self.parameters)
        marks = ",".join("#" * len(args))
        return Ref(f"{WEIGHT}{MADE_UP}{number}[{self.letter}]({marks})", args)

    def mass(self, values: Mapping[Axis, Term]) -> Term:
        """The marginal of the axes that have values, but for a constant factor."""
        return self._summed([x for x in self.axes if x not in values], values)

    def _summed(self, free: list[Axis], values: Mapping[Axis, Term]) -> Term:
        rest, numbers = self._rest, range(len(self.groups))
        needs_rest = any(axis not in free for axis in rest)

        def factors(at: Mapping[Axis, Term]) -> Term:
            return product_of([self._own(number, self.groups[number], at) for number in numbers])

        def with_rest(at: Mapping[Axis, Term]) -> Term:
            others = {axis: value for axis, value in at.items() if axis not in rest}
            top, bottom = (self._own(len(numbers), rest, one) for one in (at, others))
            return t.Mul((factors(at), t.Div(top, bottom)))

        if needs_rest:
            return _over([axis for axis in free if axis not in rest], values, with_rest)
        return _over([axis for axis in free if axis in self.given], values, factors)

    def _own(self, number: int, axes: Iterable[Axis], values: Mapping[Axis, Term]) -> Term:
        def entry(at: Mapping[Axis, Term]) -> Term:
            happening = frozenset(x.name for x, value in at.items() if x.is_event and value == ONE)
            return ZERO if happening in self.impossible else self._table(number, at)

        return _over([axis for axis in axes if axis not in values], values, entry)

    def axioms(self) -> list[Condition]:
        """An event may be impossible; a density must have a logarithm."""
        found = [axiom for axis in self.axes for axiom in axis.axioms()]
        places = {axis: Ref(f"{MADE_UP}{n}", (), axis.shape) for n, axis in enumerate(self.axes)}
        others = (getattr(one, "shape", t.SCALAR) for one in self.parameters)
        free = tuple(Ref(f"{MADE_UP}p{n}", (), shape) for n, shape in enumerate(others))
        general, events = replace(self, parameters=free), [x for x in self.axes if x.is_event]
        sign: t.Relation = ">=" if len(events) == len(self.axes) else ">"
        for number in range(len(self.groups) + bool(self._rest)):
            for outcome in product((ONE, ZERO), repeat=len(events)):
                table = general._table(number, places | dict(zip(events, outcome, strict=True)))
                axiom: Condition = t.Compare(sign, table, ZERO)
                for variable in (one for one in table.args if isinstance(one, Ref)):
                    axiom = t.ForAll(variable, None, axiom)
                found.append(axiom)
        return list(dict.fromkeys(found))


def _over(
    axes: Sequence[Axis], values: Mapping[Axis, Term], body: Callable[[Mapping[Axis, Term]], Term]
) -> Term:
    if not axes:
        return body(values)
    axis, *others = axes
    if axis.is_event:
        return t.Add(tuple(_over(others, {**values, axis: x}, body) for x in (ONE, ZERO)))
    return axis.total(_over(others, {**values, axis: axis.node}, body))
