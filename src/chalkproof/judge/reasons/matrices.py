"""The rules of matrix algebra."""

from chalkproof.judge.reasons import parts
from chalkproof.judge.reasons.laws import Law
from chalkproof.judge.reasons.move import Move
from chalkproof.messages import say
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import walk
from chalkproof.terms.tree import Node, Term


def worked_out(move: Move) -> str | None:
    """Of matrices whose entries are written, here or in their definitions."""

    def literal(term: Node) -> t.Matrix | None:
        term = move.meaning(term) or term
        return term if isinstance(term, t.Matrix) else None

    def has_entries(term: Term) -> bool:
        return any(map(literal, walk(term)))

    if any(map(has_entries, parts.arguments(move.gone, "det"))):
        if parts.inverted(move.come):
            return say("determinant by the Schur complement")
        if not parts.arguments(move.come, "det"):
            return say("expand the determinant")
        return say("cofactor expansion") if parts.of_kind(t.Add, move.come[:1]) else None
    if any(map(has_entries, parts.inverted(move.gone))) and not parts.inverted(move.come):
        return say("invert the matrix")
    for nodes, others in (move.around, move.around[::-1]):
        counts = [sum(map(has_entries, x.factors)) for x in parts.of_kind(t.Mul, nodes)]
        rest = [sum(map(has_entries, x.factors)) for x in parts.of_kind(t.Mul, others)]
        if max(counts, default=0) > max([1, *rest]) and any(map(literal, walk(move.new))):
            if nodes is move.around[0]:
                return say("multiply the matrices")
            return say("multiply out to check") if literal(move.old) else None
    return None


def _chain(term: Term) -> list[Term]:
    return [x for x in parts.over_and_under(term)[0] if not is_scalar(x)]


def by_form(move: Move) -> str | None:
    old, new = (map(_chain, parts.arguments(nodes, "trace")) for nodes in move.around)
    turns = [x[n:] + x[:n] for x in old for n in range(1, len(x))]
    if any(x in turns for x in new):
        return say("cyclic property of the trace")
    for nodes, others in move.both_ways:
        if reason := _of_inverses(nodes, others) or _of_a_product(nodes, others):
            return reason
        if parts.arguments(nodes, "trace") and not parts.arguments(others, "trace"):
            if move.needs(Law.TRACE):
                return say("a scalar is its own trace")
    if move.needs(Law.TRACE):
        return say("linearity of the trace")
    cancelled = (_meets_its_inverse(x, move) for x in parts.inverted(move.gone))
    return say("a matrix cancels its inverse") if any(cancelled) else None


def _meets_its_inverse(matrix: Term, move: Move) -> bool:
    own, inverse = _chain(matrix), [t.Pow(matrix, t.Neg(t.ONE))]
    runs = (
        x[n : n + len(own) + 1]
        for x in map(_chain, parts.of_kind(t.Mul, move.gone))
        for n in range(len(x))
    )
    return any(run in (own + inverse, inverse + own) for run in runs)


def _of_inverses(nodes: list[Node], others: list[Node]) -> str | None:
    own, other = (
        [x for x in parts.inverted(side) if isinstance(x, t.Add)] for side in (nodes, others)
    )
    if len(own) != 1:
        return None
    corrections = [x.terms[1] for x in parts.of_kind(t.Add, others) if len(x.terms) == 2]
    for correction in corrections:
        over, under = parts.over_and_under(correction)
        if len(other) == 1 and len(over) > 2 and other[0] in parts.inverted(over):
            return say("Woodbury identity")
        if not other and parts.of_kind(t.Add, under) and len(_chain(correction)) > 3:
            return say("Sherman–Morrison formula")
    if len(other) == 1:
        first, second = ({tuple(_chain(x)) for x in parts.summands(one[0])} for one in (own, other))
        if any(
            len(x) > 1 and (x[1:] + x[:1] in second or x[-1:] + x[:-1] in second) for x in first
        ):
            return say("push-through identity")
    return None


def _of_a_product(nodes: list[Node], others: list[Node]) -> str | None:
    """An operation on a product, which the other line has on a factor."""

    def is_split(own: list[Term], other: list[Term]) -> bool:
        return any(len(_chain(x)) > 1 and set(_chain(x)) & set(other) for x in own)

    if is_split(parts.arguments(nodes, "det"), parts.arguments(others, "det")):
        return say("determinant of a product")
    if is_split(parts.inverted(nodes), parts.inverted(others)):
        return say("inverse of a product")
    if is_split(parts.arguments(nodes, "transpose"), parts.arguments(others, "transpose")):
        return say("transpose of a product")
    return None


def by_laws(move: Move) -> str | None:
    if move.needs(Law.NORM):
        return say("a squared norm is an inner product")
    if move.laws == frozenset({Law.TRANSPOSE}) and not move.premises:
        if parts.of_kind(t.Add, parts.arguments(move.touched, "transpose")):
            return say("transpose of a sum")
        if all(is_scalar(x) for x in (move.old, move.new)):
            return say("a scalar is its own transpose")
    return None
