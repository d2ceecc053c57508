"""A step that holds wherever it is defined may still have lost something on the way."""

from dataclasses import replace

from chalkproof.evaluate import describe, examine, show_apart
from chalkproof.judge.assess import Assessment, Assessor, Link
from chalkproof.judge.decide import decide
from chalkproof.judge.rulings import Remark, Ruling, conditional
from chalkproof.judge.usual import condition_for
from chalkproof.meaning.decimals import decimals_in
from chalkproof.notation.printer import fill, latex
from chalkproof.results import Counterexample
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim
from chalkproof.terms.traverse import free_names, walk
from chalkproof.terms.tree import Condition, Ref, unquantified

_NARROWED = "this line equals the first only where those between are defined"
_ONE_WAY = "this follows from the relation before it, but that does not follow from this"


def held(assessor: Assessor, link: Link, found: Assessment, first: int) -> Ruling:
    """`first` is the side from which an unbroken run of equalities leads here."""
    assert found.posed
    chain, claim = assessor.chain, found.posed.claim
    if lost := _lost_value(claim):
        return conditional(link.left, f"this line is not defined at the assumed value {lost}")
    if chain.reversible and len(chain.signs) == 1:
        return _both_ways(assessor, link, found, claim)
    near = tuple(entry for entry in chain.scope.premises if entry.near)
    if near and any(t.INFINITY in walk(side) for side in found.posed.shown):
        if assessor.status(assessor.reading(extra=near), link, near) != "holds":
            return Ruling("unchecked", "it may diverge under the conditions stated", link.left)
    exact = not any(map(decimals_in, chain.sides))
    if link.sign == "=" and first < link.left and exact and _is_partial(claim.left):
        whole = Link(first, "=", link.right)
        if assessor.status(assessor.main, whole) == "fails":
            if not (posed := assessor.pose(assessor.main, whole)).doubts:
                return conditional(link.left, _NARROWED, condition_for(posed.claim) or "")
    return Ruling(found.verdict, found.reason, link.left)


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
    unshown = Ruling("unchecked", "it follows, but the converse was not shown", link.left)
    before = [c for entry in assessor.antecedent for c in assessor.main.assumed(entry)]
    if len(before) != 1 or not isinstance(before[0], t.Compare):
        return unshown
    others = [condition for condition in claim.assumptions if condition != before[0]]
    stated = t.Compare(claim.relation, claim.left, claim.right)
    converse = Claim(before[0].left, before[0].relation, before[0].right, (*others, stated))
    back = decide(converse)
    if back.verdict in ("proved", "tested"):
        weaker = found if back.verdict == "proved" else back
        return Ruling(weaker.verdict, weaker.reason, link.left)
    if back.point is None or found.doubts or assessor.chain.scope.premises:
        return unshown
    if advice := condition_for(converse):
        return conditional(link.left, _ONE_WAY + ", unless more is assumed", advice)
    sides = show_apart(converse.left, converse.right, back.point)
    values = Counterexample(describe(converse, back.point), *sides)
    remark = Remark("error", "wrong-step", _ONE_WAY, counterexample=values)
    return Ruling("refuted", _ONE_WAY, link.left, remarks=(remark,))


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
    return examine(Claim(term, "=", term, assumptions), points=2).status


def _named(term: t.Term) -> str:
    return fill(term.name, ["n"] * len(term.args)) if isinstance(term, Ref) else "an entry"


def _with_values(condition: Condition, values: tuple[t.Term, ...]) -> Condition:
    if isinstance(condition, t.ForAll):
        return replace(condition, condition=_with_values(condition.condition, values))
    assert isinstance(condition, t.OneOf)
    return replace(condition, values=values)
