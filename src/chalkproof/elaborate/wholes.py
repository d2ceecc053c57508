"""What has a meaning only as a whole side of a step: an optimiser, and infinity."""

from chalkproof.elaborate.lowering import Lowering
from chalkproof.elaborate.objectives import optimiser
from chalkproof.syntax import tree as s
from chalkproof.terms import tree as t

ENDLESS = t.Ref(r"\infty")  # only `infinities.py` can compare it


def whole_side(r: Lowering, tree: s.Tree) -> t.Term:
    match s.likeliest(tree):
        case s.Optimiser() as whole:
            return optimiser(r, whole)
        case s.Infinity():
            return ENDLESS
        case s.Negated(s.Infinity()):
            return t.Neg(ENDLESS)
    return r.term(tree)
