"""A step that holds wherever it is defined may still have lost something on the way."""

from contextlib import suppress
from dataclasses import replace

from chalkproof.bind.chain import Arrow
from chalkproof.bind.cues import DENYING, Cue
from chalkproof.elaborate.decimals import decimals_in
from chalkproof.evaluate import lost_point, show_apart
from chalkproof.judge.assess import Assessor, Link
from chalkproof.judge.decide import decide, glance, sample
from chalkproof.judge.divergence import diverging_value
from chalkproof.judge.effort import Exhausted
from chalkproof.judge.least import Assessment, Means
from chalkproof.judge.notation import values_at
from chalkproof.judge.rulings import Remark, Ruling, conditional
from chalkproof.judge.solution_sets import UNSHOWN_CONVERSE
from chalkproof.judge.usual import condition_for
from chalkproof.messages import say
from chalkproof.results import Counterexample
from chalkproof.syntax.printer import fill, latex
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim
from chalkproof.terms.traverse import free_names, walk
from chalkproof.terms.tree import Condition, Ref, unquantified

_NARROWED = say("this line equals the first only where those between are defined")
_EXCUSING = frozenset({*DENYING, Cue.EXHIBITED, Cue.QUALIFIED, Cue.ARGUED})
_ONE_WAY = say("this follows from the relation before it, but that does not follow from this")


def held(assessor: Assessor, link: Link, found: Assessment, first: int) -> Ruling:
    """`first` is the side from which an unbroken run of equalities leads here."""
    chain, ruling = assessor.chain, Ruling(found.verdict, found.reason, link.left)
    if (
        not (found.question and found.posed)
        or found.question.left.tree is not assessor.trees[link.left]
        or assessor.context.joint  # to condition on an event is to take it as possible
    ):
        return ruling
    stated = Means(found.question, assessor.premises).premises
    claim = found.question.pose(replace(found.extent, premises=stated)).claim
    if lost := _lost_value(claim):
        return conditional(
            link.left, say("this line is not defined at the assumed value {x}", x=lost)
        )
    if (where := _lost_part(assessor, link, claim)) is not None:
        return conditional(link.left, say("only one side is defined at {x}", x=where))
    source = chain.antecedent
    if source and source.arrow is Arrow.IFF and len(chain.signs) == 1 and not source.others:
        return _both_ways(assessor, link, found, claim)
    exact = not any(map(decimals_in, assessor.trees))
    if link.sign == "=" and first < link.left and exact and _is_partial(claim.left):
        with suppress(Exhausted):  # each step of the run holds all the same
            if advice := _condition_for_run(assessor, Link(first, "=", link.right)):
                return conditional(link.left, _NARROWED, advice)
    return ruling


def _condition_for_run(assessor: Assessor, run: Link) -> str | None:
    """If its ends differ where a line between them is undefined."""
    if assessor.seems_to_hold(run, sample):
        return None
    whole = assessor.assess(run)
    if whole.point and whole.question and whole.posed and not any(whole.question.gaps(whole.posed)):
        return condition_for(whole.posed.claim)
    return None


def _is_partial(term: t.Term) -> bool:
    """Whether it is undefined over a whole region, so that it can hide a difference."""
    for node in walk(term):
        match node:
            case t.Call("log" | "sqrt" | "root" | "arcsin" | "arccos"):
                return True
            case t.Pow(base, exponent) if not isinstance(exponent, t.Num) and base != t.Const("e"):
                return True
    return False


def _both_ways(assessor: Assessor, link: Link, found: Assessment, claim: Claim) -> Ruling:
    """After ⇔, the relation before it must follow from this one too."""
    assert found.question and found.posed
    unshown = Ruling("unchecked", UNSHOWN_CONVERSE, link.left)
    close, conditions = found.question.unfolder(found.extent), found.question.reading.conditions
    before = [close(one) for premise in assessor.premises for one in conditions.get(premise, ())]
    if len(before) != 1 or not isinstance(before[0], t.Compare):
        return unshown
    others = [condition for condition in claim.assumptions if condition != before[0]]
    stated = t.Compare(claim.relation, claim.left, claim.right)
    converse = Claim(before[0].left, before[0].relation, before[0].right, (*others, stated))
    back = decide(converse)
    if back.verdict in ("proved", "tested"):
        weaker = found if back.verdict == "proved" else back
        return Ruling(weaker.verdict, weaker.reason, link.left)
    is_plain = not any(found.question.gaps(found.posed)) and all(
        p.is_directive
        for p in assessor.context.premises
        if p.relation != assessor.premises[0].relation
    )
    if back.point is None or not is_plain or assessor.context.cues & _EXCUSING:
        return unshown
    if advice := condition_for(converse):
        return conditional(link.left, say("{why}, unless more is assumed", why=_ONE_WAY), advice)
    sides = show_apart(converse.left, converse.right, back.point)
    values = Counterexample(values_at(converse, back.point), *sides)
    remark = Remark("error", "wrong-step", _ONE_WAY, counterexample=values, rule="solved-equation")
    return Ruling("refuted", _ONE_WAY, link.left, remarks=(remark,))


def _lost_part(assessor: Assessor, link: Link, claim: Claim) -> str | None:
    """A point of the domain that its sentence states, at which just one side has a value."""
    names, stated = free_names(claim.left) | free_names(claim.right), assessor.chain.quantified
    if Cue.UNIVERSAL in assessor.context.cues:
        stated = stated.union(*map(free_names, claim.assumptions))
    if link.sign == "=" and claim.relation == "=" and names and names <= stated:
        for kept, lost in ((claim.left, claim.right), (claim.right, claim.left)):
            if point := lost_point(kept, lost, claim.assumptions):
                return ", ".join(f"{x} = {value}" for x, value in values_at(claim, point).items())
        return diverging_value(claim)
    return None


def _lost_value(claim: Claim) -> str | None:
    """An assumed value at which the left side is defined and the right is not."""
    if not any(isinstance(node, t.Div | t.Pow | t.Call) for node in walk(claim.right)):
        return None
    for assumption in claim.assumptions:
        inner = unquantified(assumption)
        if isinstance(inner, t.OneOf) and free_names(assumption) & free_names(claim.right):
            for value in inner.values:
                only = _with_values(assumption, (value,))
                others = tuple(only if c == assumption else c for c in claim.assumptions)
                if _status(claim.right, others) == "undefined":
                    if _status(claim.left, others) == "holds":
                        return f"{_named(inner.term)} = {latex(value)}"
    return None


def _status(term: t.Term, assumptions: tuple[Condition, ...]) -> str:
    return glance(Claim(term, "=", term, assumptions), 2).status


def _named(term: t.Term) -> str:
    return (
        fill(term.name, ["n"] * len(term.args))
        if isinstance(term, Ref)
        else latex(t.whole_of(term))
    )


def _with_values(condition: Condition, values: tuple[t.Term, ...]) -> Condition:
    if isinstance(condition, t.ForAll):
        return replace(condition, condition=_with_values(condition.condition, values))
    assert isinstance(condition, t.OneOf)
    return replace(condition, values=values)
