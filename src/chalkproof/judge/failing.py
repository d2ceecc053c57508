"""A step that fails is a slip only if nothing else explains it."""

from chalkproof.judge.assess import EQUALITIES
from chalkproof.judge.blame import Blame
from chalkproof.judge.counterexamples import counterexample
from chalkproof.judge.excuses import excused, other_log_base
from chalkproof.judge.failure import Failure
from chalkproof.judge.premises import stated_premises
from chalkproof.judge.rulings import Remark, Ruling, conditional
from chalkproof.judge.usual import condition_for
from chalkproof.meaning.resolver import Doubt

_NOT_AN_IDENTITY = "not an identity; if it is a premise, `assume` it"
_UNSTATED = "this holds only under a condition that is not stated"


def failed(failure: Failure, trusted: bool) -> Ruling:
    """The left side is `trusted` if a step that holds has led to it."""
    if not failure.quiet:
        return excused(failure) or _weighed(failure, trusted)
    if failure.may_tell():
        ruling = excused(failure) or _weighed(failure, trusted)
        if ruling.verdict in ("proved", "refuted"):
            return ruling
    return Ruling("given", "a premise", failure.link.left)


def _weighed(failure: Failure, trusted: bool) -> Ruling:
    """With a doubt, only evidence makes it a slip. The dearer searches come last."""
    failure.doubt_its_role()
    found, doubts, blame = failure.found, failure.doubts, Blame(failure, trusted)
    if not failure.quiet and not failure.is_gravely_doubted and (base := other_log_base(failure)):
        return _conditional(failure, base)
    plain = not doubts and not failure.quiet and not (failure.loose and failure.is_bound())
    if not plain and not blame.has_evidence():
        return _in_doubt(failure)
    premises = stated_premises(failure.assessor, failure.link, failure.chain.scope.premises)
    if premises.sufficient:
        advice = "assume " + ", ".join(entry.text for entry in premises.sufficient)
        return failure.unchecked("it follows from a relation stated elsewhere", advice)
    if premises.undecided:
        doubts.append(Doubt(f"it may rest on {premises.undecided.text}; if so, `assume` that"))
    if found.posed and found.point and (usual := condition_for(found.posed.claim)):
        return _conditional(failure, usual) if plain else failure.unchecked(_UNSTATED, usual)
    if (doubts or failure.loose) and not blame.has_evidence():
        return _in_doubt(failure)
    message, mend = _message(failure), blame.mend()
    remark = Remark("error", found.code, message, None, counterexample(found), mend)
    return Ruling("refuted", message, failure.link.left, remarks=(remark,))


def _conditional(failure: Failure, advice: str) -> Ruling:
    return conditional(failure.link.left, _UNSTATED, advice, counterexample(failure.found))


def _in_doubt(failure: Failure) -> Ruling:
    gravest = sorted(failure.doubts, key=lambda doubt: not doubt.firm)
    return failure.unchecked(gravest[0].reason if gravest else _NOT_AN_IDENTITY)


def _message(failure: Failure) -> str:
    found, chain = failure.found, failure.chain
    if found.code == "shape-mismatch":
        return f"the shapes do not fit: {found.reason}"
    if found.code == "never-defined":
        return "the two sides are never both defined"
    if chain.antecedent:
        return "this does not follow from the relation before it"
    if found.posed and found.posed.failure:
        return found.posed.failure
    if failure.link.sign not in EQUALITIES:
        return "this relation does not hold"
    if failure.link.right == 1 and not chain.carried:
        return "the two sides are not equal"
    return "this line does not follow from the one before"
