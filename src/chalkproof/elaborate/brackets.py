"""Brackets, bars and arrays."""

from chalkproof.bind.conventions import MATRICES
from chalkproof.bind.cues import Cue
from chalkproof.bind.keys import family_of
from chalkproof.bind.usage import Use
from chalkproof.elaborate import blocks, conditions, integrals, moments, reductions, residues
from chalkproof.elaborate.lowering import Lowering
from chalkproof.elaborate.scripts import raised, scripted
from chalkproof.elaborate.shaping import COLUMN
from chalkproof.messages import say
from chalkproof.syntax import ellipses
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.printer import NORM_INDEX
from chalkproof.syntax.vocabulary import FENCES, plain
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import walk
from chalkproof.terms.tree import ONE, Term

_INTEGER_PART = say(
    "square brackets give the integer part: write {code}", code=r"\lfloor x \rfloor"
)
_LISTS = ("( )", "[ ]")


def group(r: Lowering, tree: s.Group, scripts: s.Scripts = s.NO_SCRIPTS) -> Term:
    fence, shaper = tree.fence, r.shaper
    unknown = Unreadable(say("its brackets {code} are not understood", code=fence))
    match tree:
        case _ if not set(tree.separators) <= {","}:
            raise unknown
        case s.Group("[ ]", (inner,)) if (
            scripts.sub
            and scripts.sup
            and (r.integrated or isinstance(scripts.sub.items[0], s.Relation))
        ):
            above = scripts.sup.sides[-1][0] if isinstance(scripts.sup, s.Relation) else scripts.sup
            return integrals.evaluated(r, r.term(inner), scripts.sub, above)
        case s.Group("| |", (s.Name() as name,)) if r.usage.has(Use.SET, family_of(name)):
            term: Term = reductions.size_of_set(reductions.set_label(r, name))
        case s.Group(r"\langle \rangle", (s.Product(factors),)) if any(
            isinstance(one, s.Group) and one.fence == "| |" for one in factors[1:-1]
        ):
            raise unknown  # an operator between a bra and a ket
        case s.Group(r"\langle \rangle", (_,)):
            return raised(r, moments.average(r, "mean", scripts.sub, tree.items), scripts.sup)
        case s.Group(r"\langle \rangle", (left, right)):
            if Cue.COMPLEX in r.context.cues:
                raise Unreadable(say("its inner product may be a complex one"))
            term = shaper.dot(r.term(left), r.term(right))
        case s.Group(items=(s.Column(),) | (_, _, *_)) if fence in _LISTS:
            single = len(tree.items) == 1
            term = (
                r.term(tree.items[0])
                if single
                else t.Matrix(tuple((r.scalar(x),) for x in tree.items))
            )
            if isinstance(scripts.sup, s.Transpose):
                return term
            r.gap(say("a list may be a point, a row or a column"))
            if r.choose(tree.digest, say("a list may be a row or a column"), even=True):
                term = t.call("transpose", term)
        case s.Group(r"\| \|", (inner,)):
            return raised(r, _norm(r, r.term(inner), scripts.sub), scripts.sup)
        case s.Group("| |", (s.Product() | s.Scripted(),)) if Cue.GROUPS in r.context.cues:
            raise Unreadable(say("its bars may give an order in a group"))
        case s.Group("| |", (inner,)):
            term = _between_bars(r, r.term(inner))
        case s.Group(r"\lfloor \rfloor" | r"\lceil \rceil", (inner,)):
            term = t.call("floor" if "floor" in fence else "ceil", r.term(inner))
        case s.Group(items=(inner,)) if not fence or fence in FENCES:
            term = conditions.indicator(r, tree) or residues.symbol(r, tree) or r.term(inner)
            if fence == "[ ]" and _groups_nothing(term) and r.choose("floor", _INTEGER_PART):
                term = t.call("floor", term)
        case _:
            raise unknown
    return scripted(r, term, scripts)


def _between_bars(r: Lowering, term: Term) -> Term:
    if is_scalar(term):
        letters = set(r.shaper.candidates(term))
        if letters and letters <= MATRICES and not isinstance(term, t.Ref):
            if any(isinstance(node, t.Num | t.Neg | t.Add) for node in walk(term)):
                raise Unreadable(say("its bars may be a determinant: `assume` the shapes"))
        return t.call("abs", term)
    return (
        t.call("norm", term) if ONE in r.shaper.shape(term) else r.shaper.square_call("det", term)
    )


def _groups_nothing(inside: Term) -> bool:
    """Round one quotient, root or decimal, square brackets may be Gauss's."""
    inside = inside.term if isinstance(inside, t.Neg) else inside
    is_root = isinstance(inside, t.Call) and inside.function == "sqrt"
    return is_scalar(inside) and (is_root or isinstance(inside, t.Div | t.Num))


def _norm(r: Lowering, term: Term, kind: s.Subscript | None) -> Term:
    r.shaper.promote(term)
    which = plain(kind.text) if kind else ""
    if is_scalar(term) and which in ("", "1", "2", "F", r"\infty"):
        return t.call("abs", term)
    rows, columns = r.shaper.shape(term)
    if which == "F" or (which in ("", "2") and ONE in (rows, columns)):
        return t.call("norm", term)
    if which in ("1", r"\infty") and columns == ONE:
        index = t.Ref(NORM_INDEX, domain="integer")
        size = t.call("abs", t.Entry(term, index))
        return t.Reduce("sum" if which == "1" else "max", index, ONE, rows, size)
    raise Unreadable(say("it is not clear which norm is meant; {code} is read", code=r"\|A\|_F"))


def column(r: Lowering, tree: s.Column) -> Term:
    index, size = t.Ref(ellipses.INDEX, domain="integer"), r.size(tree.size)
    with r.binding(index):
        entry = r.scalar(tree.body)
    for node in walk(entry):
        if isinstance(node, t.Entry) and node.row == index:
            r.inference.unify(r.shaper.shape(node.matrix)[0], size)
    return t.Tabulate(index, COLUMN, (size, ONE), entry)


def matrix(r: Lowering, tree: s.Matrix) -> Term:
    rows = tuple(tuple(blocks.cell_of(r, cell) for cell in line) for line in tree.rows)
    if len(rows) == len(rows[0]) == 1:
        term = rows[0][0]
    elif blocks.has_blocks(r, rows):
        term = blocks.partitioned(r, tree, rows)
    else:
        r.shaper.size_by_entries(rows)
        term = t.Matrix(rows)
    return r.shaper.square_call("det", term) if tree.determinant else term
