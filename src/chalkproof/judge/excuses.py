"""Ways in which a step that fails as it was read may be right."""

from dataclasses import replace

from chalkproof.judge.assess import EQUALITIES, Assessor
from chalkproof.judge.decide import sample
from chalkproof.judge.failure import Failure
from chalkproof.judge.premises import can_prove, stated_premises
from chalkproof.judge.rulings import Ruling, conditional
from chalkproof.meaning.decimals import decimals_in, rounding_error
from chalkproof.notation.atoms import spell
from chalkproof.notation.parser import parse
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim


def excused(failure: Failure) -> Ruling | None:
    """Whether another reading, a rounding or a condition in the prose makes it true."""
    excuses = (_read_leniently, _rounded, _under_conditions, _not_always_equal)
    return next(filter(None, (excuse(failure) for excuse in excuses)), None)


def _read_leniently(failure: Failure) -> Ruling | None:
    assessor = failure.assessor
    lenient = assessor.choices(failure.link, lenient=True)
    for group in [*([choice] for choice in lenient), *[lenient] * (len(lenient) > 1)]:
        reading = assessor.reading(frozenset(choice.key for choice in group))
        if assessor.status(reading, failure.link) == "holds":
            if group[0].warns and not failure.doubts:
                return conditional(failure.link.left, f"this holds only if {group[0].question}")
            return failure.unchecked(f"it holds if {group[0].question}")
    return None


def _rounded(failure: Failure) -> Ruling | None:
    """Plain arithmetic on figures that were rounded before this step."""
    posed, decimals = failure.found.posed, decimals_in(failure.left.row)
    if not posed or not decimals or failure.link.sign not in EQUALITIES or failure.has_unknowns:
        return None
    whole = failure.assessor.link(0, failure.link.right)
    if failure.link.left and whole and (first := failure.assessor.assess(whole)).holds:
        return Ruling(first.verdict, first.reason, 0)
    figures = [atom for atom in decimals if len(atom.text.partition(".")[2]) > 1]
    if error := rounding_error(failure.assessor.main, failure.left, figures):
        slack = t.Add((error, posed.claim.right)) if posed.rounded else error
        if sample(Claim(t.call("abs", t.minus(*posed.shown)), "<=", slack)).status == "holds":
            return failure.unchecked("it holds only if its figures were rounded: show more digits")
    return None


def _under_conditions(failure: Failure) -> Ruling | None:
    """Under what the prose says of this display, or what its section supposes."""
    if not failure.chain.display or not failure.found.posed:
        return None
    stated = failure.chain.scope.premises
    groups = [tuple(entry for entry in stated if entry.near)]
    if not failure.quiet and not failure.is_gravely_doubted:
        current = [entry for entry in stated if not entry.lapsed]
        group = stated_premises(failure.assessor, failure.link, current).sufficient
        # Several may include what an exercise asks to show, or leave only a trivial case.
        if len(group) == 1 and can_prove(failure.assessor, failure.link, group):
            groups.append(group)
    for group in filter(None, groups):
        found = failure.assessor.assess(failure.link, group)
        # The few points that meet a guessed premise may all be special.
        if found.verdict == "proved" or (found.holds and group is groups[0]):
            texts = tuple(entry.text for entry in group)
            return Ruling(found.verdict, found.reason, failure.link.left, assumptions=texts)
    return None


def _not_always_equal(failure: Failure) -> Ruling | None:
    """`(a + b)² ≠ a² + b²` warns against a rule, and does not say that the sides never meet."""
    posed = failure.found.posed
    if posed and posed.claim.relation == "!=" and not failure.chain.antecedent:
        if sample(replace(posed.claim, relation="=")).status == "fails":
            return failure.unchecked("its sides differ in general, but are equal at some values")
    return None


def other_log_base(failure: Failure) -> str | None:
    """The directive under which the step holds, if it is one that sets the base of logarithms."""
    chain, link = failure.chain, failure.link
    if not failure.assessor.main.resolver.plain_logs or link.sign not in ("=", r"\approx"):
        return None
    if all("log" in spell(side.row) and side.names for side in (failure.left, failure.right)):
        return None  # a change of base would scale both alike
    for base in ("2", "10"):
        other = Assessor(replace(chain, scope=replace(chain.scope, log_base=parse(base))))
        if other.status(other.main, link) == "holds":
            return f"log-base {base}"
    return None
