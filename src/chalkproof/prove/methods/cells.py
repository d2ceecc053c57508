"""Two matrices that are put together alike are equal if their parts are."""

from dataclasses import replace

from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim
from chalkproof.terms.shapes import shape_of
from chalkproof.terms.traverse import free_names
from chalkproof.terms.tree import Term


def cells_of(claim: Claim) -> list[Claim]:
    """A claim for each block, which together imply this one; none unless it has blocks."""
    match claim.left, claim.relation, claim.right:
        case t.Tabulate(body=t.Cases(left)) as one, "=", t.Tabulate(body=t.Cases(right)) as other:
            is_alike = one.parts()[:3] == other.parts()[:3]
            if is_alike and [test for _, test in left] == [test for _, test in right]:
                pairs = [_wholes(a, b) for (a, _), (b, _) in zip(left, right, strict=True)]
                names = (free_names(side) for pair in pairs for side in pair)
                if all(x.isdisjoint((one.row.name, one.column.name)) for x in names):
                    return [replace(claim, left=a, right=b) for a, b in pairs]
    return []


def _wholes(left: Term, right: Term) -> tuple[Term, Term]:
    if isinstance(left, t.Entry) and isinstance(right, t.Entry):
        is_same_place = left.parts()[1:] == right.parts()[1:]
        if is_same_place and shape_of(left.matrix) == shape_of(right.matrix):
            return left.matrix, right.matrix
    return left, right
