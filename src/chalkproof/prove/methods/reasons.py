"""Sharpens the name of a proof, by trying the claim without what the name says that it uses.

Nothing here decides whether a claim is proved.
"""

from dataclasses import replace
from typing import Any

from chalkproof.prove import names
from chalkproof.prove.inequalities.ways import holds_by_terms
from chalkproof.prove.lowering.hypotheses import conjuncts, is_equation
from chalkproof.prove.methods.search import Attempt
from chalkproof.prove.normal_form import formula as f
from chalkproof.prove.term_rules.build import compare
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import map_children

_FUNCTION_RULES = (names.LOGARITHMS, names.TRIGONOMETRY, names.EXPONENTS)


def sharpened(claim: Claim, name: str) -> str:
    if _is_restated(claim):
        return names.ASSUMPTIONS
    if name == names.JENSEN:
        scope, gaps = Attempt(_without_equations(claim)).run()
        signs = f.RELATIONS[claim.relation]
        return names.TERMWISE if gaps and holds_by_terms(scope, gaps[0], signs) else name
    if name in _FUNCTION_RULES:
        claim = replace(claim, left=_spelt_out(claim.left), right=_spelt_out(claim.right))
        if claim.left == claim.right:
            return names.SAME
        name = names.of_identity(claim)
    for topic in _FUNCTION_RULES:
        if name == topic and _is_identity(plain := _without_rules(claim, topic)):
            claim, name = plain, names.of_identity(plain)
    return name


def _is_identity(claim: Claim) -> bool:
    return Attempt(claim).run()[1] == []


def _is_restated(claim: Claim) -> bool:
    mirrored = compare(claim.right, t.MIRRORED[claim.relation], claim.left)
    stated = set(map(t.unquantified, conjuncts(claim.assumptions)))
    return bool(stated & {compare(claim.left, claim.relation, claim.right), mirrored})


def _without_equations(claim: Claim) -> Claim:
    stated = conjuncts(claim.assumptions)
    kept = [condition for condition in stated if not is_equation(condition)]
    return claim if kept == stated else replace(claim, assumptions=tuple(kept))


def _spelt_out(part: Any) -> Any:
    """With one spelling for the exponential, and the sigmoid written through it."""
    match part := map_children(part, _spelt_out):
        case t.Call("exp", (x,)) if is_scalar(x):
            return t.Pow(t.Const("e"), x)
        case t.Call("sigmoid", (x,)) if is_scalar(x):
            return t.Div(t.ONE, t.Add((t.ONE, t.Pow(t.Const("e"), t.Neg(x)))))
    return part


def _without_rules(claim: Claim, topic: str) -> Claim:
    """With unknown functions in place of those of a topic."""

    def hidden(part: Any) -> Any:
        is_hidden = names.topic(part) == topic and is_scalar(part)
        match part := map_children(part, hidden):
            case t.Call(function, args) if is_hidden:
                return t.Ref(f"unknown {function}", args)
            case t.Pow(base, exponent) if is_hidden:
                return t.Ref("unknown power", (base, exponent))
        return part

    return replace(claim, left=hidden(claim.left), right=hidden(claim.right))
