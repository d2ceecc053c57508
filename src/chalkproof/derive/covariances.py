"""The covariance of a normal density is symmetric, whether or not the document says so."""

from collections.abc import Iterator

from chalkproof.derive import build as b
from chalkproof.derive.folding import is_symmetric
from chalkproof.derive.notations import is_density
from chalkproof.derive.scope import Scope
from chalkproof.derive.symbols import free_indices
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Model
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import walk
from chalkproof.terms.tree import Ref, Term


def unsaid_symmetries(target: Term, model: Model) -> Iterator[t.Condition]:
    """One for each family of covariances that the target rests on."""
    scope = Scope(model, target)
    bodies = (scope.definitions[name].body for name in scope.reached(target))
    densities = [x for body in bodies for x in walk(body) if isinstance(x, Ref) and is_density(x)]
    covariances = {x.name: x for one in reversed(densities) if isinstance(x := one.args[2], Ref)}
    for matrix in covariances.values():
        if not (scope.is_defined(matrix) or is_scalar(matrix) or is_symmetric(matrix, scope)):
            condition: t.Condition = t.Compare("=", matrix, b.transpose(matrix))
            for index in free_indices(matrix):
                condition = t.ForAll(index, None, condition)
            yield condition
