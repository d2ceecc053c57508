"""The rules under which a step that fails is an error. Under none, it is at most suspect.

Each must earn its place: `benchmarks/rules.py` counts its real and false errors.
"""

from collections.abc import Callable

from chalkproof.judge.failure import Failure
from chalkproof.judge.rules import chance, near_misses, self_contained

# The cheapest first. A rule's name is its function's.
_RULES: tuple[Callable[[Failure], bool], ...] = (
    self_contained.declared_shapes,
    self_contained.never_defined,
    self_contained.closed_arithmetic,
    self_contained.worked_out,
    self_contained.lost_chain_rule,
    self_contained.wrong_expansion,
    self_contained.announced_identity,
    self_contained.assumed_context,
    self_contained.broken_chain,
    self_contained.wrong_solution,
    self_contained.solved_equation,
    near_misses.odd_line_out,
    near_misses.reversed_inequality,
    near_misses.one_edit,
    near_misses.misplaced_factor,
    near_misses.missing_determinant,
    near_misses.misfit_letter,
    near_misses.near_copy,
    chance.known_distribution,
    chance.probability_law,
)
RULES = {rule.__name__.replace("_", "-"): rule for rule in _RULES}


def rule_for(failure: Failure) -> str | None:
    return next((name for name, applies in RULES.items() if applies(failure)), None)
