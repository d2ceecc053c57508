"""Has the judge prove that the formulas of a plan are the target and its derivatives."""

from collections.abc import Iterator

from chalkproof.errors import ChalkproofError
from chalkproof.export.formulas import Writer
from chalkproof.export.plan import Plan
from chalkproof.judge.decide import decide
from chalkproof.meaning.unfold import claim_of
from chalkproof.notation.printer import latex
from chalkproof.terms.claims import Claim, Model
from chalkproof.terms.tree import Partial, Term


def claims(plan: Plan) -> Iterator[tuple[Term, Claim]]:
    """Each thing that the module computes, and the claim that its formula is right."""
    writer, model = Writer(plan.symbols), plan.model
    yield plan.target, claim_of(plan.target, "=", writer.term(plan.value, {}), model)
    for gradient in plan.gradients:
        variable, formula, ranges = writer.gradient(gradient)
        partial = Partial(plan.target, variable)
        within = Model(model.definitions, (*model.assumptions, *ranges))
        yield partial, claim_of(partial, "=", formula, within)


def prove(plan: Plan) -> None:
    for subject, claim in claims(plan):
        decision = decide(claim)
        if decision.verdict != "proved":
            raise ChalkproofError(
                f"cannot export {latex(plan.target)}: no proof that {latex(subject)} = "
                f"{latex(claim.right)} ({decision.verdict}: {decision.reason})"
            )
