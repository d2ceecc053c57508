"""What substitution and the ranges of atoms ask of a `Scope`, which is built on them."""

from collections.abc import Hashable
from typing import Protocol, Self

from chalkproof.prove.normal_form.formula import Formula, Universal
from chalkproof.prove.normal_form.poly import Poly


class Knowledge(Hashable, Protocol):
    universals: list[Universal]

    @property
    def blank(self) -> "Knowledge": ...

    def given(self, *formulas: Formula) -> Self: ...

    def signs(self, poly: Poly) -> int: ...
