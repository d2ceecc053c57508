"""Named rules, the steps that they take, and which of those steps a reader is shown."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeAlias

from chalkproof.derivation import Detail
from chalkproof.derive.build import everywhere
from chalkproof.derive.notations import is_density
from chalkproof.derive.scope import Scope
from chalkproof.derive.symbols import (
    cannot_derive,
)
from chalkproof.terms.traverse import free_names, size_of, walk
from chalkproof.terms.tree import Partial, Ref, Term, whole_of

Rewrite: TypeAlias = Callable[[Term, Scope], Term | None]

MAX_STEPS = 300
MAX_SIZE = 5000

# A reader compares these lines with earlier ones, so nothing is merged into them.
_VERBATIM = ("definition", "substitute", "chain rule")


@dataclass(frozen=True)
class Rule:
    """At normal detail, a `minor` step joins the line before it, and a run of steps of one
    `family` is one line."""

    name: str
    rewrite: Rewrite
    minor: bool = False
    family: str = ""

    def apply(self, scope: Scope, term: Term) -> Term | None:
        return self.rewrite(term, scope)


@dataclass
class Rules:
    """Rules in order of preference. A brief derivation calls a run of them by the `summary`."""

    summary: str
    rules: list[Rule] = field(default_factory=list)

    def __call__(
        self, name: str, *, minor: bool = False, family: str = ""
    ) -> Callable[[Rewrite], Rewrite]:
        def register(rewrite: Rewrite) -> Rewrite:
            self.rules.append(Rule(name, rewrite, minor, family))
            return rewrite

        return register


@dataclass(frozen=True)
class Step:
    term: Term
    name: str
    minor: bool = False
    family: str = ""
    summary: str = ""


class Chain:
    """A term and the steps taken from it."""

    def __init__(self, left: Term, scope: Scope) -> None:
        self.left = left
        self.scope = scope
        self.steps: list[Step] = []
        self._start = left
        self._seen = {left}

    @property
    def last(self) -> Term:
        return self.steps[-1].term if self.steps else self._start

    def resumed(self) -> "Chain":
        """A new chain with the same left side, which goes on from where this one stopped."""
        chain = Chain(self.left, self.scope)
        chain._start = self.last
        chain._seen.add(self.last)
        return chain

    def take(self, step: Step) -> bool:
        """Takes the step unless it leads to a line that the chain already has."""
        step = replace(step, term=self.scope.apart(step.term, free_names(self.left)))
        if step.term in self._seen:
            return False
        if len(self.steps) >= MAX_STEPS or size_of(step.term) > MAX_SIZE:
            raise cannot_derive(self.left, "it is too long; name some of its parts")
        self._seen.add(step.term)
        self.steps.append(step)
        return True

    def advance(self, rules: Rules) -> bool:
        """Applies the first rule that fits, everywhere that it fits."""
        for rule in rules.rules:
            term = everywhere(self.last, partial(rule.apply, self.scope))
            if self.take(Step(term, rule.name, rule.minor, rule.family, rules.summary)):
                return True
        return False

    def exhaust(self, *tables: Rules) -> None:
        while any(self.advance(rules) for rules in tables):
            pass

    def shown(self, detail: Detail) -> Sequence[Step]:
        lines: list[Step] = []
        for step in self.steps:
            merged = _merge(lines[-1], step, detail) if lines else None
            if lines and not merged and self._would_tie_a_name(lines[-1].term):
                merged = replace(lines[-1], term=step.term)
            if merged:
                lines[-1] = merged
            else:
                lines.append(step)
        return lines

    def _would_tie_a_name(self, term: Term) -> bool:
        """Once ∂b/∂w is written, an undefined b is read as an unknown function everywhere."""
        bodies = (node.body for node in walk(term) if isinstance(node, Partial))
        names = (whole_of(body) for body in bodies if body != self.scope.loss)
        return any(
            isinstance(x, Ref) and not (self.scope.is_defined(x) or is_density(x)) for x in names
        )


def _merge(line: Step, step: Step, detail: Detail) -> Step | None:
    if detail == "full":
        return None
    if detail == "brief" and step.summary and step.summary == line.summary:
        return Step(step.term, step.summary, summary=step.summary)
    if line.minor and not step.minor and step.name not in _VERBATIM:
        return step
    if step.family and step.family == line.family:
        name = step.name if step.name == line.name else step.family
        return Step(step.term, name, family=step.family, summary=step.summary)
    if step.minor and line.name not in _VERBATIM:
        name = line.family if line.family and step.summary == line.summary else line.name
        return Step(step.term, name, line.minor, line.family, line.summary)
    return None
