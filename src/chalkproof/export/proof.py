"""Has the judge prove that the formulas of a plan are the target and its derivatives."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from chalkproof.elaborate.unfold import claim_of
from chalkproof.export import tensors as x
from chalkproof.export.links import Link, Symbols, gradient_links, value_links
from chalkproof.export.lower import brief, unsupported
from chalkproof.export.plan import Plan
from chalkproof.judge.decide import decide
from chalkproof.prove import for_any_size
from chalkproof.syntax.atoms import Unreadable
from chalkproof.terms.claims import Claim, Model
from chalkproof.terms.tree import Condition, Partial, Term

LARGEST_WHOLE = 150  # parts of a formula, written out; a longer one is tried link by link first


@dataclass(frozen=True)
class Failure:
    subject: Term
    why: str


def prove(plan: Plan) -> bool:
    """Raises unless all is proved. Says whether the gradients rest on the chain rule."""
    proofs = _Proofs(plan)
    proofs.either(proofs.value(), value_links(plan), [plan.value])
    bodies = [gradient.body for gradient in plan.gradients]
    return proofs.either(proofs.gradients(), gradient_links(plan), bodies)


class _Proofs:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.writer = Symbols(plan.symbols, lambda table: table.kind == "peak")

    def either(
        self, whole: Iterable[Link], linked: Iterable[Link], formulas: Sequence[x.Expr]
    ) -> bool:
        """Whether it was the proof by links that succeeded."""
        is_short = all(x.written_size(formula) <= LARGEST_WHOLE for formula in formulas)
        failures = []
        for proof in (whole, linked) if is_short else (linked, whole):
            if not (failure := self._failure(proof)):
                return proof is linked
            failures.append(failure)
        subject, why = brief(failures[0].subject), failures[0].why
        raise unsupported(self.plan.target, f"no proof of the formula for {subject} ({why})")

    def _failure(self, proof: Iterable[Link]) -> Failure | None:
        try:
            for subject, claims in proof:
                if why := why_unproved(claims):
                    return Failure(subject, why)
        except Unreadable as fault:
            return Failure(self.plan.target, str(fault))
        return None

    def value(self) -> Iterator[Link]:
        subject, formula, ranges = self.writer.value(self.plan)
        yield subject, [self._claim(subject, formula, ranges)]

    def gradients(self) -> Iterator[Link]:
        for gradient in self.plan.gradients:
            variable, formula, ranges = self.writer.gradient(gradient)
            subject = Partial(self.plan.target, variable)
            yield subject, [self._claim(subject, formula, ranges)]

    def _claim(self, subject: Term, formula: Term, ranges: Sequence[Condition]) -> Claim:
        model = self.plan.model
        within = Model(model.definitions, (*model.assumptions, *ranges))
        return claim_of(subject, "=", formula, within)


def why_unproved(claims: Iterable[Claim]) -> str | None:
    """None as soon as one of them is proved."""
    why = "there is no claim"
    for claim in chain.from_iterable((for_any_size(it), it) for it in claims):
        if (decision := decide(claim)).verdict == "proved":
            return None
        why = f"{decision.verdict}: {decision.reason}"
    return why
