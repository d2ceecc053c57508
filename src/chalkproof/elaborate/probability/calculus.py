"""Reads a tree by probability calculus, if it is anything of that kind."""

from chalkproof.elaborate import moments
from chalkproof.elaborate.probability.densities import Densities
from chalkproof.elaborate.probability.expectations import expectation
from chalkproof.elaborate.probability.forms import as_call
from chalkproof.elaborate.probability.information import measured
from chalkproof.elaborate.probability.masses import by_mass
from chalkproof.elaborate.probability.samples import of_a_sample
from chalkproof.elaborate.scripts import is_inverse, raised, scripted
from chalkproof.syntax import tree as s
from chalkproof.syntax.tree import Tree
from chalkproof.terms.tree import Term


def by_chance(d: Densities, tree: Tree) -> Term | None:
    r = d.r
    if r.frame.renamed or r.frame.distribution is not None:
        return None
    if isinstance(tree, s.Reduction | s.Integral):
        return d.total(tree)
    tree = as_call(tree)
    if not isinstance(tree, s.Applied) or is_inverse(tree.power):
        return None
    kind = moments.kind_of(r, tree)
    if kind:
        found = expectation(d, kind, tree)
    else:
        found = by_mass(d, tree) or d.called(tree) or of_a_sample(d, tree) or measured(d, tree)
    return found and scripted(r, raised(r, found, tree.power), tree.scripts)
