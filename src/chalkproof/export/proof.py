"""Has the judge prove that the formulas of a plan are the target and its derivatives."""

from collections.abc import Iterator
from typing import Any

from chalkproof.errors import ChalkproofError
from chalkproof.export.formulas import Writer
from chalkproof.export.plan import Plan
from chalkproof.judge.decide import decide
from chalkproof.meaning.unfold import claim_of
from chalkproof.notation.atoms import Unreadable
from chalkproof.notation.printer import latex
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim, Model
from chalkproof.terms.traverse import map_children, walk
from chalkproof.terms.tree import Partial, Term

SMALL_SIZE = 4


def claims(plan: Plan) -> Iterator[tuple[Term, Term, Model]]:
    """Each thing that the module computes, its formula, and what may be assumed."""
    writer, model = Writer(plan.symbols), plan.model
    yield plan.target, writer.term(plan.value, {}), model
    for gradient in plan.gradients:
        variable, formula, ranges = writer.gradient(gradient)
        partial = Partial(plan.target, variable)
        within = Model(model.definitions, (*model.assumptions, *ranges))
        yield partial, formula, within


def prove(plan: Plan) -> None:
    for subject, formula, model in claims(plan):
        try:
            claim = claim_of(subject, "=", formula, model)
        except Unreadable as fault:
            raise ChalkproofError(f"cannot export {latex(subject)}: {fault}") from None
        if decide(_for_any_size(claim)).verdict == "proved":
            continue
        if (decision := decide(claim)).verdict != "proved":
            raise ChalkproofError(
                f"cannot export {latex(plan.target)}: no proof that {latex(subject)} = "
                f"{latex(formula)} ({decision.verdict}: {decision.reason})"
            )


def _for_any_size(claim: Claim) -> Claim:
    """With a letter for each size such as 784. It implies the claim, and is far less work."""
    nodes = [node for part in (claim.left, claim.right) for node in walk(part)]
    if any(isinstance(node, t.Matrix) for node in nodes):
        return claim
    letters: dict[t.Node, Term] = {
        size: t.Ref(rf"\text{{size }}{size.value}", domain="size")
        for node in nodes
        if isinstance(node, t.Ref)
        for size in node.shape
        if isinstance(size, t.Num) and size.value > SMALL_SIZE
    }

    def general(node: Any) -> Any:
        if isinstance(node, t.Ref | t.Tabulate | t.Identity | t.Reduce | t.Condition):
            return map_children(node, lambda child: letters.get(child) or general(child))
        return map_children(node, general)

    assumptions = tuple(map(general, claim.assumptions))
    return Claim(general(claim.left), claim.relation, general(claim.right), assumptions)
