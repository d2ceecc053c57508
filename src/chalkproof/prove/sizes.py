"""Letters in place of large literal sizes."""

from typing import Any

from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim
from chalkproof.terms.traverse import map_children, walk

_SMALL_SIZE = 4


def for_any_size(claim: Claim) -> Claim:
    """With a letter for each size such as 784. It implies the claim, and is far less work."""
    nodes = [node for part in (claim.left, claim.right, *claim.assumptions) for node in walk(part)]
    letters: dict[t.Node, t.Term] = {
        size: t.Ref(rf"\text{{size }}{size.value}", domain="size")
        for node in nodes
        if isinstance(node, t.Ref)
        for size in node.shape
        if isinstance(size, t.Num) and size.value > _SMALL_SIZE
    }
    if not letters or any(isinstance(node, t.Matrix) or node in letters.values() for node in nodes):
        return claim

    def general(node: Any) -> Any:
        if isinstance(node, t.Ref | t.Tabulate | t.Identity | t.Reduce | t.Condition):
            return map_children(node, lambda child: letters.get(child) or general(child))
        return map_children(node, general)

    assumptions = tuple(map(general, claim.assumptions))
    return Claim(general(claim.left), claim.relation, general(claim.right), assumptions)
