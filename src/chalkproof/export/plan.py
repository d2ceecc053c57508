"""What a module computes: a stable value and its gradients, in index form."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from chalkproof.errors import ChalkproofError
from chalkproof.export.gradient import Adjoint, Gradient, adjoints
from chalkproof.export.lower import Lowering, brief, unsupported
from chalkproof.export.spans import input_spans
from chalkproof.export.stable import Stabiliser
from chalkproof.export.targets import free_indices, lowered
from chalkproof.export.tensors import Axis, Expr, Input, Source, Span, Table, tables
from chalkproof.export.used import terms_used
from chalkproof.terms.claims import Model
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.traverse import free_symbols, substitute
from chalkproof.terms.tree import ONE, Entry, Ref, Tabulate, Term


@dataclass(frozen=True)
class Plan:
    target: Term
    indices: Sequence[Ref]  # those of the target that take every value
    model: Model  # without the definitions of the variables, which are inputs here
    axes: tuple[Axis, ...]  # of the value: the indices, then its row and its column
    value: Expr
    variables: Sequence[Input]
    adjoints: Mapping[Source, Adjoint]
    spans: Mapping[Input, tuple[Span, ...]]  # of every input, sizes included
    named: Sequence[Table]  # the author's intermediate values, needed or not

    @property
    def gradients(self) -> list[Gradient]:
        return [Gradient(variable, *self.adjoints[variable]) for variable in self.variables]

    def target_at(self, place: Sequence[Term]) -> Term:
        """The scalar that the value is at a place."""
        rest = iter(place)
        whole = substitute(self.target, {index.name: next(rest) for index in self.indices})
        if is_scalar(whole):
            return whole
        return Entry(whole, *(ONE if size == ONE else next(rest) for size in shape_of(whole)))

    @property
    def sizes(self) -> list[Input]:
        """The inputs that end a range."""
        spans = [span for spans in self.spans.values() for span in spans]
        spans += [axis.span for table in (*tables(self.value), *self.named) for axis in table.axes]
        spans += [axis.span for axis in self.axes]
        return list(dict.fromkeys(span.high.size for span in spans if span.high.size))

    @property
    def symbols(self) -> set[str]:
        """The names that an index must not take."""
        return {source.symbol.name for source in self.spans} | set(self.model.definitions)


def make_plan(target: Term, variables: Sequence[Term], model: Model) -> Plan:
    if variables and not is_scalar(target):
        raise unsupported(target, "it is not a scalar, so it has a value but no gradient")
    if isinstance(target, Ref) and not variables:
        heads = {name: definition.head for name, definition in model.definitions.items()}
        target = target if target.name in heads else _family_meant(target, heads, model)
    if isinstance(target, Ref) and target.name not in model.definitions:
        raise unsupported(target, "no definition of it could be read")
    used = free_symbols(*terms_used(target, model.definitions))
    refs = [_family_meant(_variable(variable), used, model) for variable in variables]
    varied = {ref.name for ref in refs}
    definitions = {name: it for name, it in model.definitions.items() if name not in varied}
    lowering = Lowering(target, definitions)
    indices = [] if variables else free_indices(target, definitions)
    axes, literal = lowered(target, indices, lowering)
    stabilised = Stabiliser()
    value = stabilised(literal)
    spans = input_spans(literal, lowering)
    wanted = list(dict.fromkeys(map(lowering.input_of, refs)))
    for variable in wanted:
        if variable not in spans:
            known = brief(*(source.symbol for source in spans)) or "nothing"
            raise ChalkproofError(
                f"{brief(target)} does not depend on {brief(variable.symbol)}; it uses {known}"
            )
    plan = Plan(
        target,
        indices,
        Model(definitions, model.assumptions),
        axes,
        value,
        wanted,
        adjoints(value, wanted, spans),
        spans,
        [table for table in tables(*stabilised.done.values()) if table.label],
    )
    return replace(plan, spans={**spans, **dict.fromkeys(plan.sizes, ())})


def _family_meant(variable: Ref, used: Mapping[str, Ref], model: Model) -> Ref:
    """A bare `w` means the family `w_k`, where the model has no other use for that letter."""
    definition = model.definitions.get(variable.name)
    if variable.name in used and not (definition and isinstance(definition.body, Tabulate)):
        return variable
    stems = (variable.name + "_{#", variable.name + "^{(#")
    families = [ref for name, ref in used.items() if name.startswith(stems)]
    return families[0] if len(families) == 1 else variable


def _variable(term: Term) -> Ref:
    if not isinstance(term, Ref):
        raise ChalkproofError(
            f"cannot export a gradient by {brief(term)}: name a whole variable, such as w for w_1"
        )
    if term.domain != "real":
        raise ChalkproofError(f"cannot export a gradient by {brief(term)}: it is an integer")
    return term
