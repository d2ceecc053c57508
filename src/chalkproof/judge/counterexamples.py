"""A counterexample that a reader can check by hand."""

from dataclasses import replace

from chalkproof.evaluate import Point, describe, examine, show_apart
from chalkproof.judge.assess import Assessment
from chalkproof.results import Counterexample
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim
from chalkproof.terms.traverse import free_symbols
from chalkproof.terms.tree import UNNAMED_SIZE


def counterexample(failure: Assessment) -> Counterexample | None:
    if failure.posed is None or failure.point is None:
        return None
    claim = failure.posed.claim
    point = _smallest(claim, failure.point)
    values = describe(claim, point)
    named = {
        name: value
        for name, value in values.items()
        if not name.startswith((UNNAMED_SIZE, r"\int"))
    }
    return Counterexample(named, *show_apart(*failure.posed.shown, point))


def _smallest(claim: Claim, point: Point) -> Point:
    sizes = [ref for ref in free_symbols(claim.left, claim.right).values() if ref.domain == "size"]
    values = describe(claim, point)
    largest = max((int(values[ref.name]) for ref in sizes if ref.name in values), default=1)
    for limit in range(1, min(largest, 3)):
        bounds = (t.Compare("<=", size, t.number(limit)) for size in sizes)
        found = examine(replace(claim, assumptions=(*claim.assumptions, *bounds)), points=8)
        if found.status == "fails" and found.point:
            return found.point
    return point
