"""Relations that the document states elsewhere, on which a step that fails may rest."""

from collections.abc import Sequence
from dataclasses import dataclass

from chalkproof.judge.assess import Assessor, Link
from chalkproof.meaning.scope import Assumed
from chalkproof.notation.atoms import Unreadable
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim
from chalkproof.terms.traverse import free_names, free_symbols, size_of, walk

MAX_TRIED = 4
MAX_SIZE = 150
WORK = 300_000  # the evaluator's, on the premises of one step


@dataclass(frozen=True)
class Premises:
    sufficient: tuple[Assumed, ...] = ()
    undecided: Assumed | None = None  # it bears on the step, but could not be tried


def stated_premises(assessor: Assessor, link: Link, stated: Sequence[Assumed]) -> Premises:
    """Tries each of the closest, and then together those that can be met."""
    useful: list[Assumed] = []
    undecided = None
    limit = assessor.spent + WORK
    for entry in _closest(assessor, stated):
        if assessor.spent > limit:
            return Premises((), undecided or entry)
        match _status(assessor, link, (entry,)):
            case "holds":
                return Premises((entry,))
            case "fails":
                useful.append(entry)
            case str():
                undecided = undecided or entry
    if len(useful) > 1 and _status(assessor, link, tuple(useful)) == "holds":
        return Premises(tuple(useful))
    return Premises((), undecided)


def _closest(assessor: Assessor, stated: Sequence[Assumed]) -> list[Assumed]:
    """The latest of those that say most about the chain's letters, and least about others."""
    letters = assessor.letters
    latest = {entry.text: entry for entry in reversed(stated)}.values()
    fitting = [e for e in latest if e.letters & letters and len(e.letters - letters) <= 1]
    return sorted(fitting, key=lambda entry: len(entry.letters - letters))[:MAX_TRIED]


def _status(assessor: Assessor, link: Link, group: tuple[Assumed, ...]) -> str | None:
    """`None` if the premises do not bear on the step."""
    try:
        reading = assessor.reading(extra=group)
        claim = assessor.pose(reading, link, group).claim
    except Unreadable:
        return None
    own = {condition for entry in group for condition in reading.assumed(entry)}
    if not own & set(claim.assumptions):
        return None
    return assessor.glance(claim, 4) if all(map(_can_be_met, own)) else "unknown"


def _can_be_met(condition: t.Condition) -> bool:
    """Whether it is worth looking for values that meet it."""
    analytic = any(
        isinstance(node, t.Derivative | t.Integral | t.Limit) for node in walk(condition)
    )
    return not analytic and size_of(condition) <= MAX_SIZE


def can_prove(assessor: Assessor, link: Link, group: tuple[Assumed, ...]) -> bool:
    """Whether a proof from these would say something: they neither are the step nor fix a value."""
    reading = assessor.reading(extra=group)
    claim: Claim = assessor.pose(reading, link, group).claim
    for condition in (t.unquantified(c) for entry in group for c in reading.assumed(entry)):
        if isinstance(condition, t.Compare) and condition.relation == "=":
            symbols = [ref for ref in free_symbols(condition).values() if ref.domain == "real"]
            pins = len(symbols) == 1 and symbols[0].shape == t.SCALAR and not symbols[0].args
            zeroes = not free_names(condition.right) and isinstance(condition.left, t.Ref)
            sides = {condition.left, condition.right}
            if pins or zeroes or _renames(sides) or sides == {claim.left, claim.right}:
                return False
    return True


def _renames(sides: set[t.Term]) -> bool:
    """Like `f(u) = f(x)`, which for all u and x would make f a constant."""
    refs = [side for side in sides if isinstance(side, t.Ref)]
    return len(refs) == 2 and set(refs[0].args) != set(refs[1].args)
