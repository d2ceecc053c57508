"""Rules for steps that leave nothing to guess."""

from dataclasses import replace
from math import inf

from chalkproof.bind.chain import Kind
from chalkproof.bind.context import Source
from chalkproof.bind.conventions import COEFFICIENTS, CONSTANTS_OF_INTEGRATION
from chalkproof.bind.cues import Cue, Trait
from chalkproof.bind.keys import family_of
from chalkproof.elaborate import decimals
from chalkproof.elaborate.trace import Width
from chalkproof.judge.decide import contradictory, glance
from chalkproof.judge.failure import Failure
from chalkproof.syntax import tree as s
from chalkproof.syntax.change import changes, only_drops_terms
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import children, free_names, substitute, walk

_ANNOUNCING = frozenset({Cue.IDENTICAL, Cue.REWRITTEN, Cue.GENERIC})
_NOT_ASSERTED = frozenset({Cue.DEMANDED, Cue.CONDITION})


def declared_shapes(failure: Failure) -> bool:
    """Its shapes do not fit, and directives declare them all."""
    return failure.found.code == "shape-mismatch" and not failure.gaps


def never_defined(failure: Failure) -> bool:
    """No point gives both sides a value."""
    has_domain = any(one.said.domain for one in failure.reading.r.lowered.values())
    return failure.found.code == "never-defined" and failure.is_plain and not has_domain


def closed_arithmetic(failure: Failure) -> bool:
    """Both sides are plain numbers; or all that a line of a chain changes is."""
    is_loose = failure.link.sign == r"\approx" and decimals.is_round(failure.right.tree)
    if not _is_claim(failure) or (is_loose and not decimals.looseness(failure.right.tree)):
        return False
    if not failure.link.left and all(
        isinstance(x.tree, s.Number) for x in (failure.left, failure.right)
    ):
        return False  # `0 = 1` ends a proof by contradiction
    pairs = changes(failure.left.tree, failure.right.tree)
    works_out = (
        failure.role.kind is Kind.CLAIM
        and failure.link.sign == "="
        and all(
            not any(s.names_in(old, new)) and not isinstance(old, s.Number) for old, new in pairs
        )
    )
    return works_out or not any(failure.letters)


def wrong_expansion(failure: Failure) -> bool:
    """It multiplies out brackets into a polynomial of their degree, or into a homogeneous one."""
    if not (_is_claim(failure) and failure.link.sign == "=" and failure.is_like_an_identity):
        return False
    product, terms = failure.left.term, failure.right.term
    if not (isinstance(product, t.Mul | t.Pow) and isinstance(terms, t.Add)):
        return False
    if all(name.isupper() for name in free_names(product)):
        return False  # they may be events, or operators
    if len(letters := free_names(product)) == 1:  # then it may be an equation to solve
        starts = [substitute(side, dict.fromkeys(letters, t.ZERO)) for side in (product, terms)]
        if not is_scalar(product) or glance(Claim(starts[0], "=", starts[1])).status != "holds":
            return False
    sums = [sum(isinstance(node, t.Add) for node in walk(side)) for side in (product, terms)]
    degrees = set(map(_degree, terms.terms))
    is_like = _degree(product) == max(degrees) or (len(degrees) == 1 and len(terms.terms) > 2)
    return sums[0] > 0 and sums[1] == 1 and is_like and 2 <= max(degrees) <= _degree(product) < inf


def _degree(term: t.Term) -> float:
    match term:
        case t.Num():
            return 0
        case t.Ref(args=()):
            return 1
        case t.Pow(base, t.Num(power)) if power >= 1 and power.denominator == 1:
            return _degree(base) * int(power)
        case t.Neg() | t.Add() | t.Mul():
            parts = [_degree(one) for one in children(term) if isinstance(one, t.Term)]
            return sum(parts) if isinstance(term, t.Mul) else max(parts)
    return inf


def worked_out(failure: Failure) -> bool:
    """It works out a derivative, an integral, a limit or a sum in which nothing is unknown."""
    if not _is_claim(failure) or not failure.is_equality:
        return False
    assert failure.found.question and failure.found.posed and failure.left.term
    if failure.found.question.comparison.is_announced and failure.link.left == 0:
        return True
    if variables := {one.name for one in failure.left.trace.antiderivatives}:
        left, right = (letters - CONSTANTS_OF_INTEGRATION for letters in failure.letters)
        return right <= left <= variables | COEFFICIENTS and not failure.may_be_solved
    if failure.brings_a_letter:
        return False
    operations = t.Partial | t.Integral | t.Limit | t.Reduce
    if not any(isinstance(node, operations) for node in walk(failure.left.term)):
        return False  # then the slip may be in a definition
    nodes = list(walk(failure.found.posed.shown[0]))
    is_closed_form = not any(
        isinstance(n, t.Ref) and (n.args or n.shape != t.SCALAR) for n in nodes
    )
    kinds = (t.Derivative, t.Integral, t.Limit, t.Reduce) if is_closed_form else (t.Derivative,)
    is_asserted = (
        bool(failure.context.cues & {Cue.EVALUATED, Cue.UNIVERSAL}) or not failure.may_be_solved
    )
    return is_asserted and any(isinstance(node, kinds) for node in nodes)


def lost_chain_rule(failure: Failure) -> bool:
    """A total derivative treats as constant a name that the prose says depends on its variable."""
    slope, context = s.likeliest(failure.left.tree), failure.context
    if not isinstance(slope, s.Derivative) or slope.partial or failure.link.sign != "=":
        return False
    if failure.role.kind not in (Kind.CLAIM, Kind.LONE) or failure.width > Width.NARROW:
        return False
    names = set(s.names_in(slope.body)) - set(slope.variables)
    moving = {family_of(x) for x in names if context.has(family_of(x), Trait.DEPENDENT)}
    if len(moving) != len(failure.gaps) or not moving or not any(s.names_in(failure.right.tree)):
        return False
    traits = context.traits - {(family, Trait.DEPENDENT) for family in moving}
    fixed = replace(context, traits=traits.union((family, Trait.CONSTANT) for family in moving))
    return failure.assessor.of(failure.assessor.trees, fixed).assess(failure.link).holds


def announced_identity(failure: Failure) -> bool:
    """Its sentence says that it expands, simplifies or factors, or that it holds for all values."""
    cues = failure.context.cues
    announced = (cues & _ANNOUNCING and not cues & _NOT_ASSERTED) or failure.chain.deliberate
    if not (announced and _is_claim(failure)) or failure.brings_a_letter:
        return False
    return not failure.may_be_solved or Cue.IDENTICAL in failure.context.cues


def assumed_context(failure: Failure) -> bool:
    """Directives or `:=` have said what its letters are, so nothing is left to the prose."""
    if not (_is_claim(failure) and failure.found.posed and failure.chain.display):
        return False
    context, names = failure.context, failure.left.names | failure.right.names
    sources = {
        failure.reading.r.lowered[name].said.source for name in failure.found.posed.definitions
    }
    directed = any(one.firm and key.latex in names for key, one in context.declarations.items())
    directed |= any(premise.is_directive for premise in failure.found.posed.premises)
    left = failure.left.term
    own = failure.reading.r.lowered.get(left.name) if isinstance(left, t.Ref) else None
    is_defined = min({own.said.source} if own else sources, default=Source.PLAIN) > Source.PLAIN
    return directed or (is_defined and not failure.brings_a_letter and not failure.may_be_solved)


def broken_chain(failure: Failure) -> bool:
    """The step before it is proved, and it rearranges the same letters."""
    if not (_is_claim(failure) and failure.link.sign == "=" and failure.chain.display):
        return False
    if only_drops_terms(failure.left.tree, failure.right.tree):
        return False  # they may be small, or known to vanish
    is_alike = failure.letters[0] == failure.letters[1] and not failure.may_be_solved
    return failure.trusted and is_alike


def wrong_solution(failure: Failure) -> bool:
    """It does not satisfy the equation that it is said to solve, and has all its letters."""
    tried = failure.unsatisfied if failure.is_announced_solution else None
    if not (tried and tried.is_plain) or failure.width > Width.NARROW:
        return False
    return not decimals.decimals_in(failure.right.tree)  # those may be rounded


def solved_equation(failure: Failure) -> bool:
    """It contradicts the equations that it is said to follow, in which nothing else is unknown."""
    consequence = failure.consequence
    if not (consequence and consequence.found.point and consequence.found.posed):
        return False
    if consequence.is_plain and consequence.has_only_the_unknowns_of_its_premises:
        return True
    claim, is_figure = consequence.found.posed.claim, not any(s.names_in(failure.right.tree))
    if consequence.width > Width.NARROW or not (is_figure and consequence.is_announced_solution):
        return False
    posed, lowered = consequence.found.posed, consequence.reading.r.lowered
    items = {premise.item for premise in posed.premises}
    said = (lowered[name].said for name in posed.definitions)
    is_guessed = any(one.guessed and one.item not in items for one in said)
    stated = t.Compare(claim.relation, claim.left, claim.right)
    return not is_guessed and contradictory((*claim.assumptions, stated))


def _is_claim(failure: Failure) -> bool:
    if failure.role.kind not in (Kind.CLAIM, Kind.LONE) or not failure.is_plain:
        return False
    defined = {one.said.text for one in failure.reading.r.lowered.values() if not one.said.is_case}
    follows = any(premise.text not in defined for premise in failure.assessor.premises)
    return not follows and failure.found.point is not None
