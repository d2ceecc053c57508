"""Sums that are worked out, and sums that are rearranged."""

from collections.abc import Iterable
from itertools import pairwise

from chalkproof.judge.reasons import parts
from chalkproof.judge.reasons.laws import EVERY_LAW, Law, agree
from chalkproof.judge.reasons.move import Move
from chalkproof.judge.reasons.sketch import UNSAID
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import walk
from chalkproof.terms.tree import Node, Ref, Term

_POWERS = {2: say("formula for the sum of squares"), 3: say("formula for the sum of cubes")}


def summed(move: Move) -> str | None:
    """A sum that only one of the lines has."""
    if any(_has_delta(walk(x)) for x in parts.sums(move.gone)) and not _has_delta(walk(move.new)):
        return say("Kronecker delta")
    for nodes, others in move.both_ways:
        if parts.sums(nodes) and any(
            isinstance(x, s.Dotted) for x in move.written(nodes is move.gone)
        ):
            return say("write out the sum" if nodes is move.gone else "write as a sum")
        if not parts.sums(others):
            found = (
                _of_closed_form(x, others, nodes is move.gone) for x in parts.sums(nodes)[::-1]
            )
            if reason := next(filter(None, found), None):
                return reason
    return None


def _has_delta(nodes: Iterable[Node]) -> bool:
    return any(parts.stem(x) == r"\delta" and len(x.args) == 2 for x in parts.of_kind(Ref, nodes))


def _values(body: Term, index: Ref) -> list[complex]:
    return [EVERY_LAW.value(body, {index: k}) for k in (2, 3, 4, 5)]


def _of_closed_form(whole: t.Reduce, others: list[Node], is_gone: bool) -> str | None:
    index, body = whole.index, whole.body
    if index not in walk(body):
        return say("sum of a constant") if whole.high is not UNSAID else None
    if any(not is_scalar(x) and not x.args for x in parts.of_kind(Ref, others)):
        return say("collect the entries" if is_gone else "write out in entries")
    values = _values(body, index)
    if all(values) and not _are_equal(values) and _are_equal([b / a for a, b in pairwise(values)]):
        return say("geometric series")
    if not _are_equal(values) and _are_equal([b - a for a, b in pairwise(values)]):
        return say("arithmetic series")
    if len(terms := parts.summands(body)) == 2:
        first, second = (_values(x, index) for x in terms)
        if any(
            agree(a[0], -b[1]) and agree(a[1], -b[2]) for a, b in ((first, second), (second, first))
        ):
            return say("telescoping sum")
    if parts.arguments(walk(body), "binomial") and parts.of_kind(t.Pow, others):
        return say("binomial theorem")
    if parts.arguments(walk(body), "factorial") and whole.high is t.INFINITY:
        is_exponential = any(map(parts.is_exponential, others))
        return say("exponential series" if is_exponential else "Taylor series")
    match body:
        case t.Pow(base, t.Num(power)) if base is index and not isinstance(whole.high, t.Num):
            return _POWERS.get(int(power))
    is_listed = isinstance(whole.high, t.Num) and parts.of_kind(t.Add, others[:1])
    return say("write out the sum") if is_listed and is_gone else None


def _are_equal(values: list[complex]) -> bool:
    return all(agree(a, b) for a, b in pairwise(values))


def rearranged(move: Move) -> str | None:
    old, new = parts.sums(move.gone), parts.sums(move.come)
    if move.needs(Law.SUM) and (old or new):
        return _by_linearity(old, new, move)
    if len(old) == len(new) == 1 and move.laws is None:
        a, b = old[0], new[0]
        if (a.low, a.high) == (b.low, b.high) or UNSAID in (a.low, b.low):
            return None
        if EVERY_LAW.value(a.body, {a.index: 2}) == EVERY_LAW.value(b.body, {b.index: 2}):
            is_longer = len(parts.summands(move.new)) > len(parts.summands(move.old))
            return say("split off a term") if is_longer else None
        first, second = (
            EVERY_LAW.value(x.body, {x.index: EVERY_LAW.value(x.low) + 2}) for x in (a, b)
        )
        return say("shift the index") if agree(first, second) else None
    if move.laws == frozenset() and old and [x.index for x in old] != [x.index for x in new]:
        return say("rename the index") if len(old) == len(new) else None
    return None


def _by_linearity(old: list[t.Reduce], new: list[t.Reduce], move: Move) -> str:
    def nested(sums: list[t.Reduce]) -> set[tuple[Ref, Ref]]:
        return {(x.index, y.index) for x in sums for y in parts.sums(walk(x.body))}

    def terms(sums: list[t.Reduce]) -> int:
        return max((len(parts.summands(x.body)) for x in sums), default=0)

    if nested(old) & {pair[::-1] for pair in nested(new)}:
        return say("swap the order of summation")
    if bool(nested(old)) != bool(nested(new)):
        return say("a product of sums")

    def outside(nodes: list[Node]) -> int:
        return max(
            (len(x.terms) for x in parts.of_kind(t.Add, nodes) if parts.sums(walk(x))), default=1
        )

    if len(new) > len(old) or outside(move.come) > outside(move.gone):
        return say("split the sum" if terms(old) > 1 else "expand and split the sum")
    if len(new) < len(old) or terms(new) > terms(old) > 0:
        return say("combine the sums") if new else say("linearity of the sum")
    if len(old) == len(new):
        inside = [sum(len(parts.factors(x.body)) for x in sums) for sums in (old, new)]
        if inside[0] != inside[1]:
            is_out = inside[0] > inside[1]
            return say("take out a constant factor" if is_out else "move the factor into the sum")
    return say("linearity of the sum")
