"""A whole context as terms, for `derive`, `export` and plots, and the reading of a directive."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from chalkproof.bind.chance import DISTRIBUTED, law_named
from chalkproof.bind.context import Context, Definition, Source
from chalkproof.bind.cues import Trait
from chalkproof.bind.keys import letters_in
from chalkproof.bind.usage import Use
from chalkproof.elaborate.conditions import premise_conditions
from chalkproof.elaborate.expressions import Elaborator
from chalkproof.elaborate.inference import Inference
from chalkproof.elaborate.reading import frame_of, settle
from chalkproof.elaborate.unfold import unfold
from chalkproof.messages import Message, say
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.tree import Tree
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Model
from chalkproof.terms.tree import Condition, Term


def for_generating(
    context: Context, variables: Sequence[Tree] = (), in_place: bool = False
) -> Context:
    """Only what defines a name or is assumed by a directive, and all of that as stated.

    A solution or a special case is no definition. A constant that is set before its first use is
    one, unless it is among the `variables`. What is generated `in_place` has its block's premises.
    """

    def defines(said: Definition) -> bool:
        is_constant = said.source is Source.VALUE and not said.was_variable
        if not said.is_case:
            return not said.was_variable  # as v is in `G(u, v) = …`, before `v = 3u`
        return is_constant and said.head.key.letter not in letters_in(*variables)

    definitions = {
        key: replace(said, source=max(said.source, Source.PLAIN), guessed=False, earlier=None)
        for key, said in context.definitions.items()
        if defines(said)
    }
    premises = tuple(x for x in context.premises if x.is_directive or (in_place and x.is_stated))
    return replace(context, definitions=definitions, premises=premises)


def variables_in(tree: Tree) -> list[Tree]:
    slopes = (node for node in s.walk(tree) if isinstance(node, s.Derivative | s.Gradient))
    return [variable for node in slopes for variable in node.children[:-1]]


def read_model(
    context: Context, trees: Sequence[Tree], variables: Sequence[Tree] = ()
) -> tuple[Model, list[Term]]:
    """Everything in force, and the trees as terms in it. Every definition that they use is read.

    No name that they use may be an unknown function of one of the `variables`.
    """

    def lower(r: Elaborator) -> tuple[list[Term], list[Condition]]:
        r.frame = frame_of(trees)
        terms = list(map(r.term, trees))
        for name in sorted(frozenset[str]().union(*map(r.reached, terms))):
            if fault := _why_no_input(r, name, trees, variables):
                raise Unreadable(fault)
        for key in context.definitions:
            r.definition(key)
        found: list[Condition] = []
        for premise in context.premises:
            with suppress(Unreadable):
                found += premise_conditions(r, premise)
        return terms, found

    r, (terms, found) = settle(context, Inference(), frozenset(), lower)
    known = r.shaper.definitions
    order = [
        name for name in (*(key.latex for key in context.definitions), *known) if name in known
    ]
    if variables:  # then what the prose holds fixed is an input
        own = {term.name for term in terms[:1] if isinstance(term, t.Ref)}
        held = {key.latex for key in context.definitions if context.has(key.family, Trait.HELD)}
        order = [name for name in order if name not in held - own]
    definitions, shaper = {name: known[name] for name in order}, r.shaper
    return Model(definitions, tuple(found), frozenset(shaper.held), shaper.notations), terms


def _why_no_input(
    r: Elaborator, name: str, trees: Sequence[Tree], variables: Sequence[Tree]
) -> Message | None:
    """Why a name that has no definition here must not pass for a free one."""
    if name in r.lowered:
        return r.lowered[name].fault
    varied = s.names_in(*variables, *(one for tree in trees for one in variables_in(tree)))
    key, stems = r.inference.keys.get(name), {one.stem for one in varied}
    if not stems or key is None or key.call or key.stem in stems:
        return None
    slopes = (f for f in r.usage.facts if f.use is Use.DIFFERENTIATED and f.family == key.family)
    others = {fact.other for fact in slopes}
    if others & stems or others == {""}:  # `y = y(x)` names no variable
        if not variables:
            return None  # a derivation can leave its derivative standing
        why = say("its derivative is written")
    elif r.context.has(key.family, Trait.DEPENDENT):
        why = say("it may be a function of the variable")
    else:
        return None
    return say("{x} has no definition, and {why}: `define` it", x=key.shown, why=why)


def assumptions_of(context: Context) -> tuple[Condition, ...]:
    """What its directives assume, with the definitions written out."""
    model = read_model(for_generating(context), [])[0]
    return tuple(unfold(condition, model.definitions) for condition in model.assumptions)


def _names_a_law(relation: Tree) -> bool:
    match relation:
        case s.Relation((_, (s.Applied() as law,)), (sign,)):
            return sign == DISTRIBUTED and law_named(law) is not None
    return False


def check_directive(context: Context, item: int) -> None:
    """Raises `Unreadable` unless all that the directive at `item` has added can be read."""

    def lower(r: Elaborator) -> None:
        for premise in context.premises:
            if premise.item == item and not _names_a_law(premise.relation):
                premise_conditions(r, premise)
        for key, declared in context.declarations.items():
            if declared.item == item:
                r.shape(key)
        for key, said in context.definitions.items():
            if (
                said.item == item
                and not r.definition(key)
                and (fault := r.lowered[key.latex].fault)
            ):
                raise Unreadable(fault)
        if context.log_base and context.log_base.item == item:
            base = t.rational(r.term(context.log_base.value))
            if base is not None and (base <= 0 or base == 1):
                raise Unreadable(say("a base is positive, and not 1"))

    settle(context, Inference(), frozenset(), lower)
