"""The search for a proof: normal forms first, then the solver, cases and induction."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from chalkproof.prove import names
from chalkproof.prove.indexed.relations import follows
from chalkproof.prove.indexed.sums import unrolled
from chalkproof.prove.inequalities.smt import entails
from chalkproof.prove.inequalities.ways import sign_method
from chalkproof.prove.lowering.hypotheses import assume, assume_formula, hypotheses, symmetric_names
from chalkproof.prove.lowering.lower import TermLowering
from chalkproof.prove.lowering.state import Lowering, Tactics
from chalkproof.prove.normal_form import formula as f
from chalkproof.prove.normal_form.formula import NONZERO, NULL, Formula, Is
from chalkproof.prove.normal_form.intervals import is_numeric
from chalkproof.prove.normal_form.poly import (
    ONE,
    Poly,
    atom,
    atoms_in,
    is_ground,
    primitive,
    visible,
)
from chalkproof.prove.normal_form.rational import factors, is_zero, together
from chalkproof.prove.normal_form.scope import Scope
from chalkproof.prove.work import Stuck, table
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim
from chalkproof.terms.shapes import shape_of
from chalkproof.terms.traverse import walk
from chalkproof.terms.tree import Condition, Term

_MAX_SPLITS = 4
_BRANCHING = ("sign", "delta", "reciprocal", "power")
# The solver can relate these to their arguments; for an identity, nothing else gains from it.
_ALGEBRAIC = ("sign", "delta", "reciprocal", "radical", "parity")


def setting(
    assumptions: Sequence[Condition],
    sides: Sequence[Term],
    tactics: Tactics,
    cases: Sequence[Formula] = (),
    solver: bool = False,
) -> Lowering:
    """A lowering that knows the assumptions, and that the sides are defined."""
    tactics = replace(tactics, symmetric=symmetric_names(assumptions))
    lower = TermLowering(Scope(entails if solver else None), tactics)
    for case in cases:
        assume_formula(lower.scope, case)
    for condition in hypotheses(assumptions, sides, tactics.kinks):
        if not lower.scope.absurd:
            assume(lower, condition)
    lower.scope.review()
    lower.scope.doubts.clear()
    return lower


def is_impossible(scope: Scope) -> bool:
    facts = [Is(poly, signs) for poly, signs in scope.facts.items()]
    return scope.absurd or not all(scope.signs(fact.poly) & fact.signs for fact in facts)


@dataclass(frozen=True)
class Attempt:
    """One try at a claim, in one case."""

    claim: Claim
    tactics: Tactics = Tactics()
    cases: tuple[Formula, ...] = ()
    solver: bool = False

    def run(self) -> tuple[Scope, list[Poly] | None]:
        """The scope, and the differences between entries of the sides that are still open."""
        claim = self.claim
        sides = claim.left, claim.right
        lower = setting(claim.assumptions, sides, self.tactics, self.cases, self.solver)
        if lower.scope.absurd:
            return lower.scope, []
        try:
            rows, columns = (
                places(lower, name, size)
                for name, size in zip("ij", shape_of(sides[0]), strict=True)
            )
            gaps = [lower(sides[0], i, j) - lower(sides[1], i, j) for i in rows for j in columns]
        except Stuck:
            return lower.scope, None
        settled = f.RELATIONS[claim.relation] & NULL
        return lower.scope, [gap for gap in gaps if not (settled and is_zero(gap))]


def places(lower: Lowering, name: str, size: Term) -> list[Poly]:
    """Every index up to a small size, or else one that stands for them all."""
    if (points := unrolled(ONE, lower(size), 6)) is not None:
        return points
    index = atom("var", label=f"general {name}", domain="integer").poly
    lower.scope.learn(f.within(lower.scope.current(index), ONE, lower(size)))
    return [lower.scope.current(index)]


def search(claim: Claim) -> str | None:
    attempt = Attempt(claim)
    scope, gaps = attempt.run()
    if scope.absurd:
        return None
    if gaps != [] and table("angles"):
        scope, gaps = attempt.run()  # Now with the finest angles known from the start.
    if found := _closing_method(claim, scope, gaps):
        return found
    if _is_hopeless(claim, scope, gaps):
        return None
    for other in _other_tactics(attempt, scope):
        scope, gaps = other.run()
        if found := _closing_method(claim, scope, gaps):
            return names.CASES if other.tactics.enumerate else found
        attempt = other
    return names.CASES if _by_cases(attempt, scope, gaps) else None


def _is_hopeless(claim: Claim, scope: Scope, gaps: list[Poly] | None) -> bool:
    wrong = f.ANY ^ f.RELATIONS[claim.relation]
    return any(is_numeric(gap) and scope.evident(Is(gap, wrong)) for gap in gaps or ())


def _other_tactics(attempt: Attempt, scope: Scope) -> Iterator[Attempt]:
    parts = [part for side in (attempt.claim.left, attempt.claim.right) for part in walk(side)]
    if scope.doubts:
        attempt = replace(attempt, solver=True)
        yield attempt
    if any(isinstance(part, t.Call) and part.function == "binomial" for part in parts):
        attempt = replace(attempt, tactics=Tactics(factorials=True))
        yield attempt
    has_choices = any(isinstance(universal.body, f.Either) for universal in scope.universals)
    stated = any(isinstance(p, t.OneOf) for a in attempt.claim.assumptions for p in walk(a))
    if has_choices and stated and any(isinstance(part, t.Reduce) for part in parts):
        yield replace(attempt, tactics=replace(attempt.tactics, enumerate=True))


def _closing_method(claim: Claim, scope: Scope, gaps: list[Poly] | None) -> str | None:
    if gaps is None:
        return None
    method: str | None = names.of_identity(claim)
    for gap in gaps:
        method = None
        with suppress(Stuck):
            method = _settle(claim, scope, gap)
        if not method:
            return None
    return method


def _settle(claim: Claim, scope: Scope, gap: Poly) -> str | None:
    if claim.relation != "=":
        return sign_method(scope, gap, f.RELATIONS[claim.relation])
    if follows(scope, gap):
        is_matrix = any("inverse" in factor.kind for factor in atoms_in(gap.mask))
        return names.of_identity(claim) if is_matrix else names.ASSUMPTIONS
    if scope.evident(Is(gap, NULL)):
        return names.SIGNS
    scope.instantiate(gap)
    assumed = any(s == NULL and p.mask & gap.mask for p, s in scope.facts.items())
    algebraic = any(factor.kind in _ALGEBRAIC for factor in visible(gap))
    if (assumed or algebraic) and sign_method(scope, together(gap)[0], NULL):
        return names.ASSUMPTIONS if assumed else names.of_identity(claim)
    return None


def _by_cases(attempt: Attempt, scope: Scope, gaps: list[Poly] | None) -> bool:
    """Every case is impossible or closes, perhaps by more cases."""
    cases = next(_splits(attempt, scope, gaps), None) if len(attempt.cases) < _MAX_SPLITS else None
    if cases is None:
        return False
    for case in cases:
        narrower = replace(attempt, cases=(*attempt.cases, case))
        inner, left = narrower.run()
        if is_impossible(inner) or _closing_method(attempt.claim, inner, left):
            continue
        if not _by_cases(narrower, inner, left) and not is_contradictory(inner):
            return False
    return True


def is_contradictory(scope: Scope) -> bool:
    """The solver finds no values for the facts."""
    facts = scope.known()
    return is_impossible(scope) or (len(facts) > 1 and entails(scope, f.FALSE, facts))


def _splits(attempt: Attempt, scope: Scope, gaps: list[Poly] | None) -> Iterator[list[Formula]]:
    """Lists of cases, each of which covers every possibility."""
    atoms = [factor for gap in gaps or () for factor in visible(gap)]
    doubts = [
        doubt for doubt in scope.doubts if gaps is None or any(_matters(doubt, g) for g in gaps)
    ]
    for factor in atoms + [factor for doubt in doubts for factor in visible(doubt)]:
        if (
            factor.kind in ("var", "ref")
            and is_ground(factor.poly)
            and (choices := scope.choices(factor))
        ):
            yield [Is(factor.poly - choice, NULL) for choice in choices]
    tried = {leaf.poly for case in attempt.cases for leaf in f.leaves(case)}
    pivots = [(a.args[0], a.kind in ("delta", "reciprocal")) for a in atoms if a.kind in _BRANCHING]
    three_way = [poly for poly, only_zero in pivots if not only_zero]
    for whole in [poly for poly, _ in pivots] + doubts:
        for part, _ in factors(whole)[1]:
            poly = primitive(part)[1]
            signs = scope.signs(poly)
            if signs not in f.SIGNS and poly not in tried and is_ground(poly):
                is_two_way = whole not in three_way and (whole, True) in pivots
                options = (NULL, NONZERO) if is_two_way else (NULL, f.POSITIVE, f.NEGATIVE)
                if sum(bool(signs & option) for option in options) > 1:
                    yield [Is(poly, option) for option in options if signs & option]


def _matters(doubt: Poly, gap: Poly) -> bool:
    """An open sign may be why an atom that is left did not simplify."""
    blocked = ("exp", "gamma", "binomial", "span", "sum", "product", "series", "integral", "root")
    return any(a.kind in blocked and a.mask & doubt.mask for a in visible(gap))


def try_universals(scope: Scope) -> None:
    """Learns each universal fact where all its variables are 1, if that is in its range."""
    for universal in list(scope.universals):
        scope.learn_instance(universal, (ONE,) * len(universal.variables))
