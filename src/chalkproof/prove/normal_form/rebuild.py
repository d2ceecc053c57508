"""Substitution in normal forms. Each atom that changes is made again by its own constructor."""

from collections.abc import Callable, Mapping
from typing import Generic, TypeVar

from chalkproof.prove.normal_form.knowledge import Knowledge
from chalkproof.prove.normal_form.poly import Atom, Poly, Rational, atom, fresh, single, total
from chalkproof.prove.normal_form.rational import cancel, whole_power
from chalkproof.prove.work import spend

# By kind. A function takes (scope, *arguments), a power (scope, argument, exponent), and a binder
# (substitution, atom).
FUNCTIONS: dict[str, Callable[..., Poly]] = {}
POWERS: dict[str, Callable[..., Poly]] = {}
BINDERS: dict[str, Callable[..., Poly]] = {}

F = TypeVar("F", bound=Callable[..., Poly])
K = TypeVar("K", bound=Knowledge)


def builds(registry: dict[str, Callable[..., Poly]], *kinds: str) -> Callable[[F], F]:
    def register(constructor: F) -> F:
        registry.update(dict.fromkeys(kinds, constructor))
        return constructor

    return register


def symbol(kind: str, args: list[Poly], label: str, domain: str = "real") -> Poly:
    args = [cancel(arg) for arg in args]
    if kind in ("symmetric", "symmetric inverse"):
        args[-2:] = sorted(args[-2:], key=lambda arg: sorted(arg.terms.items()))
    return atom(kind, *args, label=label, domain=domain).poly


class Substitution(Generic[K]):
    """With `renaming`, distinct variables become distinct new ones, so nothing can simplify."""

    def __init__(self, scope: K, values: Mapping[Atom, Poly], renaming: bool = False) -> None:
        self.scope, self.values, self.renaming = scope, values, renaming
        self.mask = sum(variable.bit for variable in values)
        self._done: dict[tuple[Atom, Rational], Poly] = {}

    def under(self, scope: K, more: Mapping[Atom, Poly]) -> "Substitution[K]":
        return Substitution(scope, {**self.values, **more}, self.renaming)

    def __call__(self, poly: Poly) -> Poly:
        if not poly.mask & self.mask:
            return poly
        parts = []
        for monomial, coefficient in poly.terms.items():
            part = single(tuple([p for p in monomial if not p[0].mask & self.mask]), coefficient)
            for pair in monomial:
                if pair[0].mask & self.mask:
                    if pair not in self._done:
                        self._done[pair] = self._power(*pair)
                    part = part * self._done[pair]
            parts.append(part)
        return total(parts)

    def _power(self, factor: Atom, exponent: Rational) -> Poly:
        spend(5)
        if factor in self.values:
            return whole_power(self.values[factor], int(exponent))
        if factor.kind in POWERS:
            return POWERS[factor.kind](self.scope, self(factor.args[0]), exponent)
        if factor.bound:
            value = BINDERS[factor.kind](self, factor)
        elif factor.kind == "group":
            value = self(factor.args[0])
        elif factor.kind in FUNCTIONS:
            value = FUNCTIONS[factor.kind](self.scope, *map(self, factor.args))
        else:
            value = symbol(factor.kind, list(map(self, factor.args)), factor.label, factor.domain)
        return whole_power(value, int(exponent))


def at(scope: Knowledge, poly: Poly, variable: Atom, value: Poly) -> Poly:
    return Substitution(scope, {variable: value})(poly)


def rename(scope: Knowledge, poly: Poly, names: Mapping[Atom, Atom]) -> Poly:
    values = {old: new.poly for old, new in names.items()}
    return Substitution(scope.blank, values, renaming=True)(poly)


def bound_variables(height: int, variables: list[Atom]) -> list[Atom]:
    """Standard names for a binder, which no binder inside it has because it is less high."""
    return [
        atom("bound", label=f"#{height}.{place}", domain=variable.domain)
        for place, variable in enumerate(variables)
    ]


def bind(scope: Knowledge, kind: str, variables: list[Atom], body: Poly, *rest: Poly) -> Atom:
    names = bound_variables(body.height, variables)
    body = rename(scope, body, dict(zip(variables, names, strict=True)))
    return atom(kind, body, *rest, bound=tuple(names))


def unbind(scope: Knowledge, binder: Atom) -> tuple[list[Atom], Poly]:
    """New variables, and the body written in them."""
    names = {variable: fresh(variable.domain) for variable in binder.bound}
    return list(names.values()), rename(scope, binder.args[0], names)


@builds(BINDERS, "table", "max", "span", "product", "limit")
def rebind(change: Substitution[K], binder: Atom) -> Poly:
    variables, body = unbind(change.scope, binder)
    rest = map(change, binder.args[1:])
    return bind(change.scope, binder.kind, variables, cancel(change(body)), *rest).poly
