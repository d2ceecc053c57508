"""Symbolic proofs, for all values and sizes. Shares no algebra with the evaluator."""

from typing import TYPE_CHECKING

from chalkproof.prove.kernel import attempt, contradictory, never_defined, prove
from chalkproof.prove.sizes import for_any_size
from chalkproof.terms.tree import Term

if TYPE_CHECKING:
    import sympy

__all__ = ["attempt", "contradictory", "for_any_size", "never_defined", "prove", "to_sympy"]


def to_sympy(term: Term) -> "sympy.Basic":
    """A closed term as a SymPy expression, with its derivatives carried out."""
    from chalkproof.prove.symbolic import convert  # SymPy is slow to import.

    return convert(term)
