"""The two keys. Nothing else in the program says that a claim is proved."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from chalkproof.evaluate import POINTS, Outcome, Point, can_be_met, examine, is_too_fine
from chalkproof.judge import effort
from chalkproof.messages import say
from chalkproof.results import Verdict
from chalkproof.terms.claims import Claim
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import free_names, map_children
from chalkproof.terms.tree import Condition, Ref, Term, is_unnamed


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    reason: str
    point: Point | None = None  # a counterexample


def sample(claim: Claim) -> Outcome:
    return glance(claim, POINTS)


def glance(claim: Claim, points: int = 4, rough: bool = False) -> Outcome:
    effort.require()
    outcome = _examined(claim, points, rough)
    effort.spend(outcome.work)
    return outcome


@lru_cache(maxsize=2048)
def _examined(claim: Claim, points: int, rough: bool) -> Outcome:
    return examine(claim, points=points, rough=rough)


def replay(claim: Claim, point: Point) -> Outcome:
    effort.require()
    outcome = examine(claim, points=0, first=[point], rough=True)
    effort.spend(outcome.work)
    return outcome


def renamed_in(term: Any, names: frozenset[str]) -> Any:
    """With other unknowns in the places of these."""
    if names.isdisjoint(free_names(term)):
        return term
    moved = map_children(term, lambda child: renamed_in(child, names))
    is_unknown = isinstance(moved, Ref) and moved.name in names and not is_unnamed(moved)
    return replace(moved, name=moved.name + "'") if is_unknown else moved


def is_constant(term: Term, fixed: frozenset[str] = frozenset()) -> bool:
    """By the evaluator's word. It may depend on the `fixed` names."""
    names = free_names(term) - fixed
    if not is_scalar(term):
        return not names
    elsewhere = Claim(term, "=", renamed_in(term, names))
    return not names or glance(elsewhere, rough=True).status == "holds"


def forget() -> None:
    """Empties the caches, which no verdict depends on."""
    for cached in (_examined, _attempted, _is_never_defined, contradictory):
        cached.cache_clear()


def _proof(claim: Claim) -> str | None:
    effort.require()
    method, work = _attempted(claim, effort.left() < effort.BRIEF)
    effort.spend(0 if method else work * effort.PROVER_UNIT)  # a proof must not be lost after all
    return method


@lru_cache(maxsize=2048)
def _attempted(claim: Claim, briefly: bool) -> tuple[str | None, int]:
    from chalkproof import prove

    return prove.attempt(claim, briefly=briefly)


def decide(claim: Claim) -> Decision:
    outcome = sample(claim)
    if outcome.status == "fails":
        return Decision(
            "refuted", "it fails at a point where both sides are defined", outcome.point
        )
    if outcome.status == "holds":
        if method := _proof(claim):
            return Decision("proved", method)
        if doubt := _why_untested(claim, outcome):
            return Decision("unchecked", doubt)
        if outcome.defined == 1:
            return Decision("tested", say("it held where it was tried, but no proof was found"))
        return Decision(
            "tested", say("it held at {n} points, but no proof was found", n=outcome.defined)
        )
    if outcome.status == "undefined" and _is_never_defined(claim):
        return Decision("refuted", "its two sides are never both defined")
    if outcome.status == "unknown" and not can_be_met(claim.assumptions):
        freely = replace(claim, assumptions=())
        if sample(freely).status == "holds" and (method := _proof(freely)):
            return Decision("proved", method)
    return Decision("unchecked", outcome.reason)


@lru_cache(maxsize=256)
def _is_never_defined(claim: Claim) -> bool:
    from chalkproof import prove

    return prove.never_defined(claim)


def _why_untested(claim: Claim, outcome: Outcome) -> str | None:
    """Why it is no test of the claim that it held where it was sampled."""
    if claim.relation == "!=" and free_names(claim.left) | free_names(claim.right):
        return say("no proof was found")  # random points seldom make two sides meet
    if not all(contradictory((*claim.assumptions, *case)) for case in outcome.untried):
        return say("no proof was found, and one of its cases arose at no point that was tried")
    if outcome.point and is_too_fine(claim, outcome.point):
        return say("no proof was found, and its sides may differ by less than estimates can show")
    return None


@lru_cache(maxsize=256)
def contradictory(conditions: tuple[Condition, ...]) -> bool:
    if can_be_met(conditions):
        return False
    from chalkproof import prove

    return prove.contradictory(conditions)
