"""The two keys. Nothing else in the program says that a claim is proved."""

from dataclasses import dataclass, replace
from functools import lru_cache

from chalkproof.evaluate import Outcome, Point, examine
from chalkproof.results import Verdict
from chalkproof.terms.claims import Claim
from chalkproof.terms.tree import ZERO, Condition


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    reason: str
    point: Point | None = None  # a counterexample


@lru_cache(maxsize=4096)
def sample(claim: Claim) -> Outcome:
    return examine(claim)


@lru_cache(maxsize=4096)
def decide(claim: Claim) -> Decision:
    outcome = sample(claim)
    if outcome.status == "fails":
        return Decision(
            "refuted", "it fails at a point where both sides are defined", outcome.point
        )
    from chalkproof import prove

    if outcome.status == "holds":
        if method := prove.prove(claim):
            return Decision("proved", method)
        if outcome.defined == 1:
            return Decision("tested", "it held where it was tried, but no proof was found")
        return Decision("tested", f"it held at {outcome.defined} points, but no proof was found")
    if outcome.status == "undefined" and prove.never_defined(claim):
        return Decision("refuted", "its two sides are never both defined")
    if outcome.status == "unknown" and not _can_be_met(claim.assumptions):
        freely = replace(claim, assumptions=())
        if sample(freely).status == "holds" and (method := prove.prove(freely)):
            return Decision("proved", method)
    return Decision("unchecked", outcome.reason)


def _can_be_met(conditions: tuple[Condition, ...]) -> bool:
    return examine(Claim(ZERO, "=", ZERO, conditions), points=2).status == "holds"


def contradictory(conditions: tuple[Condition, ...]) -> bool:
    if _can_be_met(conditions):
        return False
    from chalkproof import prove

    return prove.contradictory(conditions)
