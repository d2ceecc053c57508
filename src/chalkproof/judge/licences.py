"""Liberties that authors take with `=`, under which a step that fails may be what they mean."""

from collections.abc import Iterator
from dataclasses import replace

from chalkproof.bind.conventions import COUNTERS, IDENTITIES, RENAMED_CONSTANT
from chalkproof.elaborate.conditions import EITHER_SIGN
from chalkproof.judge.decide import glance, is_constant, sample
from chalkproof.messages import Message, say
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import free_names, free_symbols, substitute, walk

_PI = t.Const("pi")
_COUNTING = ("binomial", "factorial")


def licence_for(left: t.Term, right: t.Term, claim: Claim) -> Message | None:
    """The first under which the closed sides of an equation agree."""
    constants = [_constants_in(side) for side in (left, right)]
    if all(constants) and is_scalar(left):
        gaps = t.minus(left, right), t.Div(left, right)
        if any(is_constant(gap, constants[0] | constants[1]) for gap in gaps):
            return say("{x} may stand for another constant in each line", x=RENAMED_CONSTANT)
    for why, one, other in _variants(left, right):
        if glance(replace(claim, left=one, relation="=", right=other), 8).status == "holds":
            return why
    counts = [x for x in free_symbols(left, right).values() if x.domain == "integer" and not x.args]
    if counts and any(
        isinstance(x, t.Call) and x.function in _COUNTING for x in walk(t.minus(left, right))
    ):
        natural = tuple(t.Compare(">=", x, t.ZERO) for x in counts)
        if sample(replace(claim, assumptions=(*claim.assumptions, *natural))).status == "holds":
            return say("it holds if its integers are not negative")
    return None


def _constants_in(term: t.Term) -> frozenset[str]:
    return frozenset(x for x in free_names(term) if x.partition("_")[0] == RENAMED_CONSTANT)


def _variants(left: t.Term, right: t.Term) -> Iterator[tuple[Message, t.Term, t.Term]]:
    symbols, nodes = free_symbols(left, right), {*walk(left), *walk(right)}
    plain = {name: ref for name, ref in symbols.items() if ref == t.Ref(name)}
    if (EITHER_SIGN in walk(left)) != (EITHER_SIGN in walk(right)) and is_scalar(left):
        gaps = (substitute(t.minus(left, right), {EITHER_SIGN.name: t.number(x)}) for x in (1, -1))
        yield say("it holds with one of its two signs"), t.Mul(tuple(gaps)), t.ZERO
    if any(name.isupper() for name in plain.keys() - IDENTITIES):
        for name in sorted(plain.keys() & IDENTITIES):
            why = say("it holds if {x} is the identity", x=name)
            yield why, substitute(left, {name: t.ONE}), substitute(right, {name: t.ONE})
    if _PI in nodes and (counts := sorted(plain.keys() & {*COUNTERS, "n", "m"})):
        whole = {name: t.Ref(name, domain="integer") for name in counts}
        why = say("it holds if {x} is an integer", x=", ".join(counts))
        yield why, substitute(left, whole), substitute(right, whole)
    if symbols or not is_scalar(left):
        return
    if _PI in nodes and not any(isinstance(node, t.Call | t.Integral | t.Pow) for node in nodes):
        why = say("its sides are angles that differ by a full turn")
        yield why, t.call("abs", t.minus(left, right)), t.Mul((t.TWO, _PI))
