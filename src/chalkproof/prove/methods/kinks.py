"""Derivatives of sums with kinks, such as the hinge loss.

Where the derivative exists its two sides agree, so the jumps in slope add up to zero. If they all
have one sign, each is zero, and it does not matter what slope a formula gives at a kink.
"""

from chalkproof.prove import names
from chalkproof.prove.inequalities.smt import entails
from chalkproof.prove.inequalities.sum_lemmas import Range, ranges, varying
from chalkproof.prove.lowering.hypotheses import kinks
from chalkproof.prove.lowering.state import Tactics
from chalkproof.prove.methods.search import places, setting
from chalkproof.prove.normal_form import formula as f
from chalkproof.prove.normal_form.formula import NONNEGATIVE, NULL, Is
from chalkproof.prove.normal_form.poly import Poly
from chalkproof.prove.normal_form.rational import is_zero
from chalkproof.prove.normal_form.scope import Scope
from chalkproof.prove.term_rules.build import compare, index_for
from chalkproof.prove.term_rules.defined import has_log
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim
from chalkproof.terms.shapes import shape_of
from chalkproof.terms.traverse import substitute
from chalkproof.terms.tree import Term, is_infinite


def by_level_kinks(claim: Claim) -> str | None:
    sides, shape = (claim.left, claim.right), shape_of(claim.left)
    agreements = [c for side in sides for c in kinks(side) if shape_of(c.left) == shape]
    if claim.relation != "=" or not agreements:
        return None
    # The agreement is left out of the scope, where it would rewrite the jump to zero.
    lower = setting(claim.assumptions, sides, Tactics(kinks=False))
    if lower.scope.absurd:
        return None
    rows, columns = (places(lower, name, size) for name, size in zip("ij", shape, strict=True))
    for i in rows:
        for j in columns:
            gap = lower(claim.left, i, j) - lower(claim.right, i, j)
            jumps = (lower(c.left, i, j) - lower(c.right, i, j) for c in agreements)
            if not is_zero(gap) and not any(_vanishes(lower.scope, gap, jump) for jump in jumps):
                return None
    return names.DIFFERENTIATION


def by_terms_with_kinks(claim: Claim) -> str | None:
    """A sum of derivatives is defined only where each is, so each term is a claim of its own."""
    sides = claim.left, claim.right
    index = index_for("term", *sides, *claim.assumptions)
    left, right = (_general_term(side, index) for side in sides)
    if left is None or right is None or left[1:] != right[1:]:
        return None
    within = compare(left[1], "<=", index), compare(index, "<=", left[2])
    return by_level_kinks(Claim(left[0], claim.relation, right[0], (*claim.assumptions, *within)))


def _general_term(side: Term, index: t.Ref) -> tuple[Term, Term, Term] | None:
    """Of a multiple of a finite sum: the term at `index`, and the limits."""
    match side:
        case t.Reduce("sum", own, low, high, body, None):
            finite = not is_infinite(low) and not is_infinite(high)
            return (substitute(body, {own.name: index}), low, high) if finite else None
        case t.Neg(inner) if found := _general_term(inner, index):
            return t.Neg(found[0]), *found[1:]
        case t.Div(top, bottom) if found := _general_term(top, index):
            return t.Div(found[0], bottom), *found[1:]
        # A sum of 0 would excuse log 0 beside it, where its terms do not.
        case t.Mul((*others, last)) if not any(map(has_log, others)):
            found = _general_term(last, index)
            return found and (t.Mul((*others, found[0])), *found[1:])
    return None


def _vanishes(scope: Scope, gap: Poly, jump: Poly) -> bool:
    """The gap is zero wherever the jump is."""
    if not jump:
        return False
    return entails(scope, Is(gap, NULL), [Is(jump, NULL)]) or any(
        _vanishes_by_terms(span, gap, jump) for span in ranges(scope, gap + jump)
    )


def _vanishes_by_terms(span: Range, gap: Poly, jump: Poly) -> bool:
    (term, rest), (step, other_steps) = span.split(gap), span.split(jump)
    if not step or not term:
        return False
    signed = (step, other_steps) if other_steps else (varying(span, step),)
    one_sign = (f.Both(tuple([Is(part * k, NONNEGATIVE) for part in signed])) for k in (1, -1))
    level = [Is(step, NULL), Is(other_steps, NULL)]
    return any(entails(span.inner, formula) for formula in one_sign) and entails(
        span.inner, f.Both((Is(term, NULL), Is(rest, NULL))), level
    )
