"""The only place that says "proved". Each answer holds for all values and sizes."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeVar

from chalkproof.prove import names
from chalkproof.prove.lowering.state import Tactics
from chalkproof.prove.methods.cells import cells_of
from chalkproof.prove.methods.kinks import by_level_kinks, by_terms_with_kinks
from chalkproof.prove.methods.reasons import sharpened
from chalkproof.prove.methods.search import is_contradictory, search, setting, try_universals
from chalkproof.prove.methods.strategies import (
    by_cauchy_schwarz,
    by_induction,
    by_multiplying,
    by_remainders,
)
from chalkproof.prove.methods.theorems import by_theorem
from chalkproof.prove.sizes import for_any_size
from chalkproof.prove.work import OverBudget, Stuck, workspace
from chalkproof.terms.claims import Claim
from chalkproof.terms.tree import Condition, Term

BUDGET = 400_000
_AFTERWARDS = 10

# In order. Each gives the name of what closed the claim.
_METHODS: tuple[Callable[[Claim], str | None], ...] = (
    by_level_kinks,
    search,
    by_terms_with_kinks,
    by_theorem,
    by_multiplying,
    by_cauchy_schwarz,
    by_remainders,
    by_induction,
)

T = TypeVar("T")


class _Effort:
    """Each piece of work has a budget of its own, but a small one once another has run out."""

    def __init__(self, briefly: bool = False) -> None:
        self._budget = BUDGET // _AFTERWARDS if briefly else BUDGET
        self.used = 0

    def __call__(self, work: Callable[[], T]) -> T | None:
        with workspace(budget := self._budget) as space:
            try:
                with suppress(Stuck, RecursionError):
                    return work()
            except OverBudget:
                self._budget = BUDGET // _AFTERWARDS
            finally:
                self.used += budget - max(space.budget, 0)
        return None


def prove(claim: Claim) -> str | None:
    """The name of the method that proves the claim. `None` never means that it is false."""
    return attempt(claim)[0]


def attempt(claim: Claim, briefly: bool = False) -> tuple[str | None, int]:
    """The same, with the work that it took."""
    effort = _Effort(briefly)
    return _method_for(claim, effort), effort.used


def _method_for(claim: Claim, within_budget: _Effort) -> str | None:
    if claim.left == claim.right and claim.relation in ("=", "<=", ">="):
        return names.SAME
    if (cells := cells_of(claim)) and all(_method_for(cell, within_budget) for cell in cells):
        return names.MATRICES
    for form in dict.fromkeys((for_any_size(claim), claim)):
        for method in _METHODS:
            if found := within_budget(partial(method, form)):
                return within_budget(partial(sharpened, form, found)) or found
    return None


def _is_impossible(assumptions: Sequence[Condition], sides: Sequence[Term]) -> bool:
    def refute() -> bool:
        scope = setting(assumptions, sides, Tactics()).scope
        try_universals(scope)
        return is_contradictory(scope)

    return bool(_Effort()(refute))


def contradictory(conditions: Sequence[Condition]) -> bool:
    """True only if no values meet all the conditions."""
    return _is_impossible(conditions, ())


def never_defined(claim: Claim) -> bool:
    """True only if no values that meet the assumptions make both sides defined."""
    return _is_impossible(claim.assumptions, (claim.left, claim.right))
