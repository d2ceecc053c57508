"""What is handed to the evaluator and the prover, and what `derive` and `export` start from."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from chalkproof.terms.tree import Condition, Ref, Relation, Term


@dataclass(frozen=True)
class Claim:
    """`left relation right`, wherever the assumptions hold and both sides are defined.

    It is closed: well shaped, with no defined name, `Partial` or `At`, and every free symbol ranges
    over its whole domain. An assumption holds only where it is defined. Binders may shadow.
    """

    left: Term
    relation: Relation
    right: Term
    assumptions: tuple[Condition, ...] = ()


@dataclass(frozen=True)
class Definition:
    """`head := body`. The head's arguments are its parameters, each a `Ref` with no arguments.

    A parameter reaches through the definitions that the body uses: after `y := σ(wx)` and
    `E(w) := y²`, `E(0)` is 1/4.
    """

    head: Ref
    body: Term
    domain: Condition | None = None  # on its parameters: it says nothing elsewhere


@dataclass(frozen=True)
class Model:
    """What a document has defined and assumed at some point, in the author's own names."""

    definitions: Mapping[str, Definition]  # by the name of the head, in order of appearance
    assumptions: tuple[Condition, ...]
    held: frozenset[str] = frozenset()  # defined names that no derivative follows
    notations: Mapping[Term, Ref] = field(default_factory=dict)  # how some terms were written
