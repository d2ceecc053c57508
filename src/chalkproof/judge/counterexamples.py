"""A counterexample that a reader can check by hand."""

from contextlib import suppress
from dataclasses import replace

from chalkproof.elaborate.reductions import size_of_set
from chalkproof.evaluate import Point, describe, examine, givens, show, show_apart
from chalkproof.judge import complex_values
from chalkproof.judge.least import Assessment
from chalkproof.judge.notation import MEMBER, members_of_sets, values_at
from chalkproof.judge.tables import tabulated
from chalkproof.results import Counterexample
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.printer import latex
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import free_names, free_symbols, walk

_MOST_DEFINED = 4


def counterexample(failure: Assessment) -> Counterexample | None:
    if failure.posed is None or failure.point is None:
        return None
    if failure.question and failure.question.comparison.is_indirect:
        return None
    if table := tabulated(failure):
        return table
    claim = failure.posed.claim
    point = _smallest(claim, failure.point)
    values = values_at(claim, point) | _defined(failure, point)
    if pairs := failure.posed.pairs:
        unit = complex_values.unit_in(failure)
        sides = (complex_values.shown(pair, point, unit) for pair in pairs)
        return Counterexample(complex_values.joined(values, unit), *sides)
    return Counterexample(values, *show_apart(*failure.posed.shown, point))


def _defined(failure: Assessment, point: Point) -> dict[str, str]:
    """The values of the defined names that the step has, outside its sums."""
    assert failure.question and failure.posed
    question, known = (
        failure.question,
        frozenset[str]().union(*map(free_names, failure.posed.shown)),
    )
    terms = [side.term for side in (question.left, question.right) if side.term]
    refs = (node for term in terms for node in walk(term) if isinstance(node, t.Ref))
    close, found = question.unfolder(failure.extent), {}
    for ref in dict.fromkeys(ref for ref in refs if ref.name in failure.posed.definitions):
        with suppress(Unreadable):
            if (
                not failure.posed.pairs
                and ref not in terms
                and free_names(closed := close(ref)) <= known
            ):
                found[latex(ref)] = show(closed, point)
    return dict(list(found.items())[:_MOST_DEFINED])


def _smallest(claim: Claim, point: Point) -> Point:
    """And one at which no set has a member twice, if that can be found."""
    symbols = free_symbols(claim.left, claim.right).values()
    sizes, values = [ref for ref in symbols if ref.domain == "size"], describe(claim, point)
    largest = max((int(values[ref.name]) for ref in sizes if ref.name in values), default=1)
    limits = list(range(1, min(largest, 3)))
    if any(len(set(x)) < len(x) for x in members_of_sets(givens(claim, point)).values()):
        limits.append(largest)
    distinct = [
        _increasing(ref, size_of_set(member["set"]))
        for ref in symbols
        if (member := MEMBER.fullmatch(ref.name)) and is_scalar(ref)
    ]
    for limit in limits:
        bounds = (t.Compare("<=", size, t.number(limit)) for size in sizes)
        assumptions = (*claim.assumptions, *bounds, *distinct)
        outcome = examine(replace(claim, assumptions=assumptions), points=8)
        if outcome.status == "fails" and outcome.point:
            return outcome.point
    return point


def _increasing(member: t.Ref, size: t.Ref) -> t.Condition:
    place = t.Ref("k", domain="integer")
    earlier, later = (replace(member, args=(k,)) for k in (t.minus(place, t.ONE), place))
    return t.ForAll(place, (t.TWO, size), t.Compare("<", earlier, later))
