"""Ways in which a step that fails as it was read may be right."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice

from chalkproof.bind.context import Base, Premise
from chalkproof.bind.cues import DENYING, Cue
from chalkproof.bind.keys import letters_in
from chalkproof.elaborate.steps import Extent, Question
from chalkproof.elaborate.trace import Width
from chalkproof.judge import earlier, figures
from chalkproof.judge.assess import Assessor
from chalkproof.judge.decide import contradictory, glance, sample
from chalkproof.judge.failure import Failure
from chalkproof.judge.least import is_easily_met
from chalkproof.judge.licences import licence_for
from chalkproof.judge.rulings import Ruling
from chalkproof.judge.solution_sets import may_be_a_part
from chalkproof.judge.solutions import as_root, is_one_of_several, unmet
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.relations import whole_number
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar

_MOST_READINGS = 8
_MOST_PREMISES = 4
_FEW = 3  # points
_PREMISE_WORK = 200_000  # the evaluator's, on the premises of one step
Defence = Callable[[Failure], Ruling | None]


def _denied(failure: Failure) -> Ruling | None:
    chain, cues = failure.chain, failure.context.cues
    if chain.deliberate:
        return None
    if Cue.EXHIBITED in cues:
        return failure.unchecked(say("the reader is asked whether it is right"))
    if not cues & DENYING:
        return None
    if Cue.REFUTED in cues and failure.found.point:
        return Ruling("given", say("it is called false, and it is"), failure.link.left)
    is_working = chain.display and chain.signs[1:] and failure.is_equality
    if Cue.DENIED not in cues and is_working and failure.is_plain and failure.telling_repair:
        return None  # a "not" is seldom about a token in the middle of a calculation
    return failure.unchecked(say("its sentence denies or questions it"))


def _beyond_reading(failure: Failure) -> Ruling | None:
    return failure.unchecked(failure.gaps[0].reason) if failure.width is Width.TOTAL else None


def _holds(failure: Failure, assessor: Assessor, chosen: frozenset[object] = frozenset()) -> bool:
    """By the evaluator's word, with every definition, whether guessed or not."""
    link = failure.link
    try:
        reading = assessor.reading(chosen)
        question = Question(reading, reading.sides[link.left], link.sign, reading.sides[link.right])
        lowered = reading.r.lowered.items()
        every = (
            frozenset(n for n, one in lowered if not one.said.is_case)
            | failure.found.extent.definitions
        )
        stated = (
            p
            for p in reading.conditions
            if p in failure.found.extent.premises or p in assessor.premises
        )
        claim = question.pose(Extent(every, every, tuple(stated))).claim
    except Unreadable:
        return False
    return glance(claim).status == "holds" and sample(claim).status == "holds"


def _read_otherwise(failure: Failure) -> Ruling | None:
    choices = failure.assessor.choices(failure.link, even=False)[:_MOST_READINGS]
    alike = [[other for other in choices if other.question == one.question] for one in choices]
    for group in dict.fromkeys(map(tuple, (*([one] for one in choices), *alike))):
        if _holds(failure, failure.assessor, frozenset(choice.key for choice in group)):
            return failure.unchecked(say("it holds if {why}", why=group[0].question))
    return None


def _by_a_guess(failure: Failure) -> Ruling | None:
    """A definition or a value that it may not be proved from can still excuse it."""
    question, extent = failure.found.question, failure.found.extent
    lowered = failure.reading.r.lowered
    if not question or not (means := failure.means):
        return None
    spared = {
        n: one.said for n, one in lowered.items() if one.definition and n not in extent.definitions
    }
    is_general = Cue.UNIVERSAL in failure.context.cues
    meanings = {name for name, said in spared.items() if not said.is_case}
    cases = [name for name, said in spared.items() if said.is_case and not is_general]
    cases = [
        n
        for n in cases
        if not means.varies(n)
        and (n in means.leaving or spared[n].is_solution or spared[n].supposed and spared[n].proves)
    ]
    for more in ([], *([name] for name in cases), *[cases] * (len(cases) > 1)):
        names = extent.definitions.union(meanings, more)
        if names != extent.definitions:
            try:
                posed = question.pose(Extent(names, names, extent.premises))
            except Unreadable:
                continue
            if glance(posed.claim).status == "holds" and (
                used := posed.definitions & spared.keys()
            ):
                return failure.unchecked(
                    say("it holds if {x} is meant here", x=spared[min(used)].text)
                )
    return None


def _licensed(failure: Failure) -> Ruling | None:
    posed = failure.found.posed
    if not posed or posed.failure or failure.link.sign != "=" or failure.chain.deliberate:
        return None
    why = (
        licence_for(*posed.shown, posed.claim) if posed.pairs or is_scalar(posed.shown[0]) else None
    )
    return failure.unchecked(why) if why else None


def _not_always_equal(failure: Failure) -> Ruling | None:
    """`(a + b)² ≠ a² + b²` warns against a rule, and does not say that the sides never meet."""
    posed = failure.found.posed
    if posed and posed.claim.relation == "!=" and not failure.assessor.premises:
        if sample(replace(posed.claim, relation="=")).status == "fails":
            return failure.unchecked(
                say("its sides differ in general, but are equal at some values")
            )
    return None


def _one_solution(failure: Failure) -> Ruling | None:
    """Such as the positive root of a square."""
    assessor, link, source = failure.assessor, failure.link, failure.chain.antecedent
    if not (source and earlier.follows(assessor, link) and (failure.is_equality or source.others)):
        return None
    is_root = as_root(assessor, link, source) or _is_near_one(failure)
    if is_root and (posed := unmet(assessor, link, source)):
        return failure.unchecked(say("it solves the line before it, but not {x}", x=posed.text))
    if is_root or is_one_of_several(assessor, link, source):
        return failure.unchecked(say("it is a solution, but it is not shown to be the only one"))
    return None


def _one_case(failure: Failure) -> Ruling | None:
    assessor, link, source = failure.assessor, failure.link, failure.chain.antecedent
    if source and earlier.follows(assessor, link) and may_be_a_part(assessor, link, source):
        return failure.unchecked(say("it may be one case, or only a part of the solution"))
    return None


def _is_near_one(failure: Failure) -> bool:
    """Whether some solution rounds to its figure."""
    posed = failure.consequence and failure.consequence.found.posed
    return bool(
        posed and posed.slack and sample(replace(posed.claim, relation=">")).status == "fails"
    )


def _carried_over(failure: Failure) -> Ruling | None:
    if premise := earlier.repeats_earlier(failure.assessor, failure.link):
        return failure.unchecked(say("it follows from {x}, which is not proved", x=premise.text))
    return None


def _by_a_premise(failure: Failure) -> Ruling | None:
    """Each of the closest relations of its block, and then together those that can be met."""
    useful, work = list[Premise](), 0
    for premise in _closest(failure):
        status, cost = _status(failure, (premise,)) if work < _PREMISE_WORK else ("unknown", 0)
        work += cost
        if status == "holds":
            return _rests_on(failure, [premise])
        useful += [premise] * (status == "fails")
        is_one_too_many = failure.consequence and len(premise.letters - {"e"}) == 1
        if status in ("unknown", "undefined") and not is_one_too_many:
            failure.undecided.append(premise)
    if useful[1:] and _status(failure, tuple(useful))[0] == "holds":
        return _rests_on(failure, useful)
    return None


def _rests_on(failure: Failure, premises: Sequence[Premise]) -> Ruling:
    advice = "assume " + ", ".join(premise.text for premise in premises)
    is_itself = any(
        set(one.relation.children) >= {failure.left.tree, failure.right.tree} for one in premises
    )
    reason = say("it follows from a relation stated elsewhere")
    return failure.unchecked(reason, "" if is_itself else advice)


def _closest(failure: Failure) -> list[Premise]:
    """The latest of those that say most about the step's letters, and least about others."""
    letters = failure.context.reach(letters_in(failure.left.tree, failure.right.tree))
    unused = (
        p for p in reversed(failure.context.premises) if p not in failure.found.extent.premises
    )
    latest = list({p.text: p for p in unused if p not in failure.assessor.premises}.values())
    if Cue.UNIVERSAL in failure.context.cues:
        latest = [p for p in latest if not p.is_posed]
    if (failure.consequence or failure.unsatisfied) and (
        source := failure.chain.antecedent
    ):  # those have been tried
        tried = {p.text for one in (source, source.before) if one for p in one.premises}
        latest = [p for p in latest if p.text not in tried]
    fitting = [p for p in latest if p.letters & letters and len(p.letters - letters) <= 1]
    fitting.sort(key=lambda premise: len(premise.letters - letters))
    return list(islice((p for p in fitting if _may_excuse(failure, p)), _MOST_PREMISES))


def _may_excuse(failure: Failure, premise: Premise) -> bool:
    if premise.is_posed:
        trees = failure.left.tree, failure.right.tree
        return not earlier.misquotes(failure.assessor, premise, trees)
    return not earlier.may_be_a_slip(premise, failure.context)


def _status(failure: Failure, group: tuple[Premise, ...]) -> tuple[str, int]:
    """The evaluator's word, if the premises bear on the step, and its work."""
    link, extent = failure.link, failure.found.extent
    try:
        reading = failure.assessor.assuming((*failure.assessor.premises, *group)).main
        question = Question(reading, reading.sides[link.left], link.sign, reading.sides[link.right])
        posed = question.pose(replace(extent, premises=(*extent.premises, *group)))
    except Unreadable:
        return "", 0
    if not set(group) & set(posed.premises):
        return "", 0
    if not all(
        is_easily_met(one) for premise in group for one in reading.conditions.get(premise, ())
    ):
        return "", 0
    outcome = glance(posed.claim)
    if outcome.status == "unknown" and any(one.is_stated for one in posed.premises):
        if all(map(_is_bound, posed.claim.assumptions)) and contradictory(posed.claim.assumptions):
            return "", outcome.work  # it is of another case
    if outcome.status == "holds":  # a few points often miss a bound, or are all of size 1
        outcome = sample(posed.claim)
    if outcome.status == "holds" and outcome.defined < _FEW and failure.telling_repair:
        return "unknown", outcome.work
    return outcome.status, outcome.work


def _is_bound(condition: t.Condition) -> bool:
    return isinstance(condition, t.Compare) and isinstance(condition.left, t.Ref)


def other_log_base(failure: Failure) -> str | None:
    """The directive under which the step holds, if it is one that sets the base of logarithms."""
    sides, context = (failure.left, failure.right), failure.context
    if not any(side.trace.logs for side in sides) or context.log_base:
        return None
    if all(side.trace.logs and side.names for side in sides) and failure.link.sign == "=":
        if not any(isinstance(node, s.Derivative) for node in s.walk(failure.left.tree)):
            return None  # a change of base would scale both alike
    for base in (2, 10):
        other = replace(context, log_base=Base(whole_number(base), text=""))
        if _holds(
            failure, Assessor(failure.chain, context=other, premises=failure.assessor.premises)
        ):
            return f"log-base {base}"
    return None


# The quick ones are tried on every failure, and the others only on one that looks like a slip.
QUICK: tuple[Defence, ...] = (
    _denied,
    _beyond_reading,
    _read_otherwise,
    _by_a_guess,
    figures.rounded,
    figures.in_other_units,
    figures.in_floating_point,
    figures.congruent,
    _not_always_equal,
    _one_case,
    _one_solution,
)
THOROUGH: tuple[Defence, ...] = (_licensed, figures.in_other_figures, _carried_over, _by_a_premise)
