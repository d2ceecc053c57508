"""Limits, expansions and optimisers."""

from chalkproof.judge.decide import glance
from chalkproof.judge.reasons import parts
from chalkproof.judge.reasons.move import Move
from chalkproof.messages import say
from chalkproof.prove import names
from chalkproof.syntax import tree as s
from chalkproof.syntax.vocabulary import plain
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim
from chalkproof.terms.traverse import free_names, fresh, substitute, walk
from chalkproof.terms.tree import Ref, Term


def of_limits(move: Move) -> str | None:
    old, new = (parts.of_kind(t.Limit, walk(side)) for side in (move.old, move.new))
    if old and new:
        return say("L'Hôpital's rule") if move.laws is None and _is_by_slopes(move.claim) else None
    for limits, others in ((bool(old), move.come), (bool(new), move.gone)):
        if limits and any(isinstance(x, t.Partial) for x in others):
            return say("definition of the derivative")
        if limits and any(x.high is t.INFINITY for x in parts.of_kind(t.Integral, others)):
            return say("an improper integral is a limit")
    return say("take the limit") if old else None


def _is_by_slopes(claim: Claim | None) -> bool:
    match claim:
        case Claim(t.Limit(x, _, t.Div(top, bottom)), "=", t.Limit(y, _, after)) if x is y:
            step = fresh(Ref("h"), free_names(top) | free_names(bottom) | {x.name})

            def slope(term: Term) -> Term:
                return t.Derivative(step, substitute(term, {x.name: t.Add((x, step))}))

            return glance(Claim(t.Div(slope(top), slope(bottom)), "=", after), 2).status == "holds"
    return False


def of_expansions(move: Move) -> str | None:
    def has_remainder(side: s.Tree) -> bool:
        return any(
            (isinstance(x, s.Applied) and plain(x.head.stem) in ("O", "o"))
            or (isinstance(x, s.Dotted) and x.endless)
            for x in s.walk(side)
        )

    if has_remainder(move.after) and not has_remainder(move.before):
        if move.method == names.DIFFERENTIATION:  # its coefficients were compared
            return say("Taylor expansion")
        return say("order of growth") if move.method == names.LIMITS else None
    return None


def of_optimisers(move: Move) -> str | None:
    old, new = map(s.likeliest, (move.before, move.after))
    if not (isinstance(old, s.Optimiser) and isinstance(new, s.Optimiser)):
        return None
    before, after = (move.lettering.sketch(x.objective) for x in (old, new))
    if bool(parts.arguments(walk(before), "log")) != bool(parts.arguments(walk(after), "log")):
        return say("the logarithm is increasing")
    if old.operator != new.operator:
        return say("changing the sign swaps max and min")
    if set(parts.summands(after)) < set(parts.summands(before)):
        return say("drop constant terms")
    is_scaled = set(parts.factors(after)) < set(parts.factors(before))
    return say("drop constant factors") if is_scaled else None
