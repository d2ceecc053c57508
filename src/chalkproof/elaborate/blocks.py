"""Reads block matrices, Kronecker products, vec and cross products, and gives them their sizes."""

from collections.abc import Sequence
from typing import Any

from chalkproof.bind.cues import Cue
from chalkproof.elaborate.lowering import Lowering
from chalkproof.elaborate.shaping import zero_of
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.vocabulary import plain
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.traverse import free_symbols, map_children, walk
from chalkproof.terms.tree import ONE, ZERO, Term

_BY_ROWS = say("vec stacks rows")
_SYMMETRIC = say("its blocks are those of a symmetric matrix")
_THREE = t.number(3)
_TURNS = ((2, 3), (3, 1), (1, 2))


def cell_of(r: Lowering, tree: s.Tree) -> Term:
    """A 0 may carry a transpose or its size."""
    match tree:
        case s.Scripted(s.Number(0), s.Scripts(sup=None | s.Transpose())):
            return ZERO
    return r.term(tree)


def is_trivial_block(tree: s.Tree) -> bool:
    """A 0 or an I, which a block may be for reasons of its own."""
    is_zero = isinstance(tree, s.Number) and not tree.value
    return is_zero or (isinstance(tree, s.Name) and plain(tree.stem) in ("0", "I"))


def mirrored(r: Lowering, name: s.Name, term: Term) -> Term:
    """`Σ_{21}` may be `Σ_{12}ᵀ`, and `Σ_{11}` symmetric."""
    place = name.sub.text if name.sub else ""
    if len(place) != 2 or not isinstance(term, t.Ref) or term.args or is_scalar(term):
        return term
    if place[0] < place[1] or not r.choose(_SYMMETRIC, _SYMMETRIC):
        return term
    key = r.inference.keys[term.name]._replace(below=place[::-1])
    mirror = r.shaper.transpose(r.member(key))
    return t.Div(r.shaper.add([term, mirror]), t.TWO) if place[0] == place[1] else mirror


def has_blocks(r: Lowering, rows: Sequence[Sequence[Term]]) -> bool:
    """Where the prose speaks of blocks, or another cell is one, a capital letter is one too."""
    cells = [cell for line in rows for cell in line]
    found = not all(map(is_scalar, cells))
    has_identity = ZERO in cells and any(isinstance(x, t.Ref) and x.name == "I" for x in cells)
    for cell in cells if found or has_identity or Cue.BLOCKS in r.context.cues else ():
        r.shaper.promote(cell, capitals_only=True)
    return found


def partitioned(r: Lowering, tree: s.Matrix, rows: Sequence[Sequence[Term]]) -> Term:
    """A 0 takes its size from its row and its column."""
    place = f"{r.frame.place}:{tree.span}"
    heights = [_shared(r, line, 0, f"{place}-{i}") for i, line in enumerate(rows)]
    widths = [_shared(r, x, 1, f"{place}|{j}") for j, x in enumerate(zip(*rows, strict=True))]
    grid = tuple(
        tuple(
            zero_of(height, width) if cell == ZERO else cell
            for cell, width in zip(line, widths, strict=True)
        )
        for line, height in zip(rows, heights, strict=True)
    )
    r.has_blocks = True
    return t.Blocks(grid)


def _shared(r: Lowering, cells: Sequence[Term], axis: int, label: str) -> Term:
    """The height of a row of blocks, or the width of a column."""
    sized = sorted((cell for cell in cells if cell != ZERO), key=is_scalar)
    if not sized:
        return r.inference.size(label)
    size = r.shaper.shape(sized[0])[axis]
    for cell in sized[1:]:
        if size != ONE:
            r.shaper.promote(cell)
        if not r.shaper.same_size(size, r.shaper.shape(cell)[axis]):
            raise Unreadable(say("its blocks do not fit together: `assume` the shapes"))
    return r.inference.settled(size)


def multiplied_out(sides: list[Term]) -> list[Term] | None:
    """`M⁻¹ = N` as `MN = I`, where M has blocks."""
    for one, other in (sides, sides[::-1]):
        match one:
            case t.Pow(matrix, t.Neg(t.Num(1))) if not isinstance(other, t.Pow):
                if isinstance(size := shape_of(matrix)[0], t.Add):
                    return cut_alike([t.Mul((matrix, other)), t.Identity(size)])
    return None


def by_schur(sides: list[Term]) -> list[Term]:
    """A determinant of four blocks as a product, where the step itself inverts a corner."""
    nodes = {node for side in sides for node in walk(side)}
    if any(isinstance(node, t.Cases | t.Reduce) for node in nodes):
        return sides  # the inverse may then have no value where the sides do

    def expanded(node: Any) -> Any:
        match node:
            case t.Call("det", (t.Blocks(((a, b), (c, d))),)):
                for pivot, above, below, rest in ((a, b, c, d), (d, c, b, a)):
                    if (inverse := t.Pow(pivot, t.Neg(ONE))) in nodes:
                        factors = pivot, t.minus(rest, t.Mul((below, inverse, above)))
                        return t.Mul(
                            tuple(x if is_scalar(x) else t.call("det", x) for x in factors)
                        )
        return map_children(node, expanded)

    return list(map(expanded, sides))


def cut_alike(sides: list[Term]) -> list[Term]:
    """A zero in blocks is added to an I or a 0 that is compared with blocks, to give it theirs."""
    heights, widths = (x.terms if isinstance(x, t.Add) else (x,) for x in shape_of(sides[0]))
    if len(heights) == len(widths) == 1:
        return sides
    zero = t.Blocks(tuple(tuple(zero_of(m, n) for n in widths) for m in heights))
    return [t.Add((x, zero)) if isinstance(x, t.Identity | t.Tabulate) else x for x in sides]


def kronecker(r: Lowering, left: Term, right: Term) -> Term:
    """Between two vectors that are not written out, ⊗ may be their outer product."""
    is_said = r.context.cues & {Cue.MATRICES, Cue.BLOCKS} or r.has_blocks
    for factor in (left, right) if is_said or not (is_scalar(left) and is_scalar(right)) else ():
        r.shaper.promote(factor, capitals_only=True)
    shapes = r.shaper.shape(left), r.shaper.shape(right)
    are_vectors = all(columns == ONE and not t.rational(rows) for rows, columns in shapes)
    if t.SCALAR in shapes or (are_vectors and Cue.BLOCKS not in r.context.cues):
        raise Unreadable(say("{code} is not understood here", code=r"\otimes"))
    r.has_blocks = True
    return t.Kronecker(left, right)


def stacked(r: Lowering, matrix: Term) -> Term:
    r.shaper.promote(matrix, matrix=True)
    if is_scalar(matrix):
        raise Unreadable(say("it is not clear which letters in its {n} are matrices", n="vec"))
    r.guess(say("vec stacks columns"))
    r.has_blocks = True
    return t.Stacked(r.shaper.transpose(matrix) if r.choose(_BY_ROWS, _BY_ROWS) else matrix)


def crossed(r: Lowering, left: Term, right: Term) -> Term | None:
    """`None` unless they have three entries, or may have and the prose names the product."""
    sizes = [r.shaper.shape(vector)[0] for vector in (left, right)]
    is_named = Cue.CROSSED in r.context.cues
    has_arrows = all(name.startswith(r"\vec") for name in _vectors_in(left, right))
    if not (is_named or has_arrows or sizes == [_THREE, _THREE]):
        return None
    if not all(r.inference.unify(size, _THREE) for size in sizes):
        return None
    guesses = r.trace.evident if is_named else r.trace.guesses
    guesses[say("{x} is the cross product in three dimensions", x=r"\times")] = None
    r.has_cross_products = True

    def product(i: int, j: int) -> Term:
        return t.Mul((t.Entry(left, t.number(i)), t.Entry(right, t.number(j))))

    return t.Matrix(tuple((t.minus(product(i, j), product(j, i)),) for i, j in _TURNS))


def _vectors_in(*terms: Term) -> list[str]:
    return [name for name, ref in free_symbols(*terms).items() if not is_scalar(ref)]


def may_be_triple(r: Lowering, left: Term, right: Term) -> bool:
    """In `u · v × w` the cross comes first."""
    has_vectors = any(isinstance(node, Term) and not is_scalar(node) for node in walk(left))
    is_spatial = Cue.CROSSED in r.context.cues or r.shaper.shape(right) == (_THREE, ONE)
    return is_scalar(left) and has_vectors and not is_scalar(right) and is_spatial
