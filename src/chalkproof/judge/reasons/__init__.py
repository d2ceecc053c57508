"""What a teacher would say of a proved step. Nothing here bears on a verdict.

Each recogniser gives a reason that it has confirmed, or `None`. The first that answers is taken.
If none does, the step keeps the name of the prover's method.
"""

from collections.abc import Callable
from dataclasses import replace

from chalkproof.elaborate.reading import frame_of
from chalkproof.judge import effort
from chalkproof.judge.assess import EQUALITIES, Assessor, Link
from chalkproof.judge.least import Assessment
from chalkproof.judge.reasons import (
    algebra,
    bounds,
    derivatives,
    equations,
    functions,
    givens,
    integrals,
    limits,
    matrices,
    probability,
    series,
)
from chalkproof.judge.reasons.move import Move
from chalkproof.judge.reasons.sketch import MATRIX, VECTOR, Lettering
from chalkproof.messages import say
from chalkproof.prove import names
from chalkproof.syntax.tree import size_of
from chalkproof.terms.claims import Claim
from chalkproof.terms.traverse import free_symbols
from chalkproof.terms.tree import ONE, SCALAR, Shape

_LONGEST_LINE = 250  # symbols; no one rule takes a longer one to the next
_OF_AN_EQUALITY: tuple[Callable[[Move], str | None], ...] = (
    limits.of_optimisers,
    probability.by_form,
    limits.of_expansions,
    limits.of_limits,
    derivatives.taken,
    integrals.taken,
    matrices.worked_out,
    givens.put_in,
    derivatives.recognised,
    probability.by_laws,
    series.summed,
    functions.of_logarithms,
    functions.of_angles,
    functions.of_others,
    matrices.by_form,
    series.rearranged,
    algebra.of_change,
    matrices.by_laws,
    givens.relied_on,
)


def reason_for(assessor: Assessor, link: Link, found: Assessment) -> str:
    if assessor.chain.generated or size_of(assessor.trees[link.right]) > _LONGEST_LINE:
        return found.reason
    try:
        with effort.one_step():
            return _of_step(_move(assessor, link, found))
    except effort.Withdrawn:
        raise
    except Exception:  # a fault in choosing words must not cost a step its proof
        return found.reason


def _of_step(move: Move) -> str:
    if move.source and (move.is_drawn or move.needs_definitions):
        if one_side := equations.within_a_side(move):
            return _of_equality(replace(one_side, method=names.ALGEBRA))
        if reason := equations.of_both_sides(move):
            return reason
    if move.sign in EQUALITIES:
        return _of_equality(move)
    return bounds.of_inequality(move) or move.method


def _of_equality(move: Move) -> str:
    reasons = (recognise(move) for recognise in _OF_AN_EQUALITY)
    return next(filter(None, reasons), None) or _general(move)


def _general(move: Move) -> str:
    """The prover names what it compared, and that may be the slopes of the two lines."""
    is_hidden = move.method == names.DIFFERENTIATION and not derivatives.are_written(move)
    if move.method == names.SUMS and probability.has_moments(move):
        return say("properties of expectation")  # the keys take it for a sum
    if is_hidden or (move.method == names.SAME and move.pairs and not move.definitions):
        return names.of_identity(Claim(move.old, "=", move.new))
    return move.method


def _move(assessor: Assessor, link: Link, found: Assessment) -> Move:
    question, posed, trees = found.question, found.posed, assessor.trees
    move = Move(
        trees[link.left],
        link.sign,
        trees[link.right],
        found.reason,
        _lettering(assessor, found),
        assessor.context,
    )
    if not (question and posed):
        return move
    lowered = question.reading.r.lowered.items()
    return replace(
        move,
        definitions=tuple(one.said for name, one in lowered if name in posed.definitions),
        premises=tuple(dict.fromkeys((*posed.premises, *found.facts))),
        source=assessor.chain.antecedent,
        claim=posed.claim,
        by_independence=question.left.trace.independent or question.right.trace.independent,
    )


def _lettering(assessor: Assessor, found: Assessment) -> Lettering:
    reading = found.question.reading if found.question else assessor.main
    keys, conditions = reading.inference.keys, reading.conditions.values()
    symbols = free_symbols(*(x for premise in conditions for x in premise)) | reading.tied.symbols

    def shape(name: str) -> Shape:
        own = symbols[name].shape if name in symbols else MATRIX if name == "I" else SCALAR
        return own if own == SCALAR else VECTOR if ONE in own else MATRIX

    values = {
        (key.stem, bool(key.below)): shape(name) for name, key in keys.items() if not key.call
    }
    return Lettering(
        frozenset(key.stem for key in keys.values() if key.call),
        {("I", False): MATRIX} | values,
        frame_of(assessor.trees).free,
        found.reason == names.DIFFERENTIATION,
    )
