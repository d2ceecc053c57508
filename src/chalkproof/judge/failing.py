"""A step that fails is given every defence. If it still fails, only a rule makes it an error."""

from collections.abc import Iterable

from chalkproof.bind.chain import Kind
from chalkproof.elaborate.calls import PROBABILITY
from chalkproof.elaborate.trace import Width
from chalkproof.judge import defences
from chalkproof.judge.counterexamples import counterexample
from chalkproof.judge.failure import SHORT, Failure
from chalkproof.judge.repair import changed_share
from chalkproof.judge.rules import rule_for
from chalkproof.judge.rules.chance import is_false_law, may_be_a_special_case
from chalkproof.judge.rulings import NO_RULE, Remark, Ruling, conditional
from chalkproof.judge.usual import condition_for
from chalkproof.messages import Message, say
from chalkproof.results import SUSPECT

_LEAST_LIKELIHOOD = 30  # of a suspect step
_NOT_AN_IDENTITY = say(
    "it is no identity, and nothing says that it is a premise or is to be solved"
)
_MORE_INDEPENDENCE = say("this needs more independence than is stated")
_UNSTATED = say("this holds only under a condition that is not stated")


def failed(failure: Failure) -> Ruling:
    if ruling := _defended(failure, defences.QUICK):
        return ruling
    if failure.width <= Width.NARROW and (base := defences.other_log_base(failure)):
        return _conditional(failure, base)
    if failure.needs_more_independence:
        values = counterexample(failure.found)
        return conditional(failure.link.left, _MORE_INDEPENDENCE, "", values)
    rule = rule_for(failure)
    likelihood = 100 if rule else _likelihood(failure)
    reason = failure.gaps[0].reason if failure.gaps else _NOT_AN_IDENTITY
    if failure.role.kind is Kind.SOLUTION:
        reason = say("it is a solution, and the equations that were read do not give it")
    may_need_a_condition = failure.is_plain and (
        failure.keeps_its_letters or bool(failure.left.trace.objective)
    )
    if likelihood < _LEAST_LIKELIHOOD and not may_need_a_condition:
        return failure.unchecked(reason)
    if ruling := _defended(failure, defences.THOROUGH):
        return ruling
    found = (failure.consequence or failure).found
    if found.posed and found.point and (usual := condition_for(found.posed.claim)):
        if not (failure.gaps and failure.telling_repair):
            return _conditional(failure, usual)
        rule = None
    if likelihood < _LEAST_LIKELIHOOD:
        return failure.unchecked(reason)
    message, values = _message(failure), counterexample(found)
    if rule == "wrong-solution" and (tried := failure.unsatisfied):
        message = say("this does not satisfy {x}", x=tried.equation.text)
        values = counterexample(tried.found) if tried.has_sides else None
    if rule and not (failure.undecided and not failure.telling_repair):
        mend = failure.mend()
        if mend and failure.role.kind is Kind.SOLUTION and failure.chain.sides[0].text in mend.text:
            mend = None  # `x = x` is true, and solves nothing
        remark = Remark("error", found.code, message, None, values, mend, rule)
        return Ruling("refuted", message, failure.link.left, remarks=(remark,))
    if failure.undecided:
        reason = say("it may rest on {x}", x=failure.undecided[0].text)
        if not failure.is_equality:
            return failure.unchecked(reason)  # a bound is seldom meant for all values
    elif not failure.gaps and failure.guesses:
        reason = say("it is a guess that {x}", x=failure.guesses[0])
    elif not failure.gaps and failure.role.kind is Kind.CLAIM:
        reason = say("it may rest on something that the prose says")
    mend = failure.mend() if failure.small_repair else None
    doubted = say("{why}; but {what}", why=message, what=reason)
    remark = Remark("warning", SUSPECT, doubted, None, values, mend, NO_RULE, min(likelihood, 99))
    return Ruling("unchecked", reason, failure.link.left, remarks=(remark,))


def _defended(failure: Failure, tried: Iterable[defences.Defence]) -> Ruling | None:
    return next(filter(None, (defence(failure) for defence in tried)), None)


def _conditional(failure: Failure, advice: str) -> Ruling:
    """A warning only where nothing else may explain it."""
    is_bound = failure.role.kind is not Kind.CLAIM and not failure.keeps_its_letters
    if failure.gaps or (is_bound and any(failure.letters) and failure.length < 10):
        return failure.unchecked(_UNSTATED, advice)
    return conditional(failure.link.left, _UNSTATED, advice, counterexample(failure.found))


def _likelihood(failure: Failure) -> int:
    """How much it looks like a slip, out of 100."""
    if failure.chain.deliberate:
        return 99
    if is_false_law(failure):
        return 50 + 30 * bool(failure.small_repair)
    if may_be_a_special_case(failure) and not failure.telling_repair:
        return 0
    if failure.role.reason:
        return (
            40 if failure.chain.display and failure.length > SHORT and failure.likely_repair else 0
        )
    score = {Kind.CLAIM: 25, Kind.LONE: 5}.get(failure.role.kind, 0)
    score += 10 * failure.chain.display - 12 * failure.width - 5 * min(len(failure.gaps), 3)
    is_chance = failure.context.joint or any(gap.reason == PROBABILITY for gap in failure.gaps)
    score -= 12 * bool(is_chance)  # much is known of a distribution, and not said
    score += 15 * failure.is_like_an_identity - 10 * failure.brings_a_letter
    score += round(35 * (1 - changed_share(failure.left.tree, failure.right.tree)))
    score += 10 * failure.trusted - 15 * (failure.found.posed is None) - 10 * failure.may_be_solved
    score = max(score, 0) + 35 if failure.frees_a_variable else score
    if (failure.chain.display or score > -20) and failure.length >= 6 and failure.likely_repair:
        return max(score, 0) + 35 + 15 * bool(failure.telling_repair)
    return score if failure.frees_a_variable or _needs_no_fix(failure) else 0


def _needs_no_fix(failure: Failure) -> bool:
    """Else a gap, or a value or a range that the prose gives, is likelier than a slip."""
    is_alike = failure.letters[0] == failure.letters[1]
    if not failure.is_equality:
        return failure.is_plain and (
            failure.trusted or (is_alike and failure.role.kind is Kind.LONE)
        )
    return is_alike and failure.width <= Width.NARROW and failure.fails_where_all_is_known


def _message(failure: Failure) -> Message:
    found = failure.found
    if found.code == "shape-mismatch":
        return say("the shapes do not fit: {why}", why=found.reason)
    if found.code == "never-defined":
        return say("the two sides are never both defined")
    is_drawn = failure.is_announced_solution and not failure.is_of_parts
    if failure.consequence and is_drawn and any(failure.letters):
        return say("this does not follow from the relation before it")
    if found.posed and found.posed.failure:
        return found.posed.failure
    if not failure.is_equality:
        return say("this relation does not hold")
    if failure.link.right == 1 and not failure.chain.carried:
        return say("the two sides are not equal")
    return say("this line does not follow from the one before")
