"""Where a term is lowered: what is known there, and which variables are bound."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self

from chalkproof.prove.normal_form import formula as f
from chalkproof.prove.normal_form.formula import NONNEGATIVE, Formula, Is
from chalkproof.prove.normal_form.poly import (
    ONE,
    Atom,
    Poly,
    fresh,
)
from chalkproof.prove.normal_form.scope import Scope
from chalkproof.prove.work import spend
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import shape_of
from chalkproof.terms.traverse import free_names
from chalkproof.terms.tree import Condition, Term


@dataclass(frozen=True)
class Tactics:
    """Choices that hold for a whole attempt."""

    symmetric: frozenset[str] = frozenset()
    factorials: bool = False  # Write binomial coefficients with Γ.
    enumerate: bool = False  # Inside a sum, try each value of a symbol that has few.
    kinks: bool = True  # Assume that the two sides of each derivative agree.


@dataclass
class Lowering(ABC):
    scope: Scope
    tactics: Tactics
    names: dict[str, Poly] = field(default_factory=dict)
    # The lowering just outside a binder whose range is not empty, and that binder's variable.
    outer: "tuple[Lowering, str, int] | None" = None
    done: dict[tuple[Term, Poly, Poly], Poly] = field(default_factory=dict)

    def under(self, scope: Scope, names: dict[str, Poly] | None = None) -> Self:
        return type(self)(scope, self.tactics, {**self.names, **(names or {})})

    def ranging(self, index: Atom, low: Poly, high: Poly, name: str = "") -> Self:
        """Inside a binder over low ≤ index ≤ high, whose variable is called `name`."""
        inner = self.under(self.scope.given(f.within(index.poly, low, high)), {name: index.poly})
        if self.scope.evident(Is(high - low, NONNEGATIVE)):
            inner.outer = self, name, index.bit
        return inner

    def __call__(self, term: Term, row: Poly = ONE, column: Poly = ONE) -> Poly:
        rows, columns = shape_of(term)
        row, column = ONE if rows == t.ONE else row, ONE if columns == t.ONE else column
        if self.outer:
            outer, name, bit = self.outer
            if name not in free_names(term) and not (row.mask | column.mask) & bit:
                return outer(term, row, column)
        key = term, row, column
        if key not in self.done:
            spend(5)
            self.done[key] = self.scope.current(self._entry(term, row, column))
        return self.done[key]

    def general_entry(self, matrix: Term) -> tuple[Atom, Atom, list[Poly], Poly]:
        """A new row and column, the sizes, and the entry there."""
        row, column, sizes = fresh(), fresh(), [self(size) for size in shape_of(matrix)]
        inner = self.ranging(row, ONE, sizes[0]).ranging(column, ONE, sizes[1])
        return row, column, sizes, inner(matrix, row.poly, column.poly)

    @abstractmethod
    def _entry(self, term: Term, row: Poly, column: Poly) -> Poly: ...

    @abstractmethod
    def only_where(self, guard: Formula, value: Callable[[Self], Poly]) -> Poly: ...

    @abstractmethod
    def formula(self, condition: Condition) -> Formula: ...
