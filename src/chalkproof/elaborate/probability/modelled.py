"""A density whose formula the block has given, as in `P(C = t | x) = yᵗ(1 - y)¹⁻ᵗ`."""

from dataclasses import dataclass

from chalkproof.bind.context import Context, Premise
from chalkproof.elaborate.lowering import Lowering
from chalkproof.elaborate.moments import DISTRIBUTION
from chalkproof.elaborate.probability import forms
from chalkproof.elaborate.probability.events import Slot
from chalkproof.elaborate.probability.forms import Density
from chalkproof.elaborate.trace import Width
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.tree import Name, Tree
from chalkproof.terms import tree as t
from chalkproof.terms.tree import Ref, Term


@dataclass(frozen=True)
class Model:
    premise: Premise
    formula: Tree
    values: tuple[tuple[Name, Tree], ...]  # for the names that it was given with


def model_of(context: Context, asked: Density) -> Model | None:
    for premise in reversed(context.premises):
        match premise.relation:
            case s.Relation(((s.Applied(power=None) as call,), (formula,)), ("=",)):
                given = forms.density(call, frozenset()) if not call.scripts.sup else None
                calls = (node for node in s.walk(formula) if isinstance(node, s.Applied))
                if given and not any(forms.density(one, frozenset()) for one in calls):
                    if (values := _matched(given, asked)) is not None:
                        return Model(premise, formula, values)
    return None


def _matched(given: Density, asked: Density) -> tuple[tuple[Name, Tree], ...] | None:
    """A name of the model may take any value after its `C =`; a bare x may become `x_n`."""
    outlines = {
        (x.letter.lower(), x.parameters, len(x.targets), len(x.givens)) for x in (given, asked)
    }
    if len(outlines) > 1:
        return None
    values: dict[Name, Tree] = {}
    for old, new in zip(given.targets + given.givens, asked.targets + asked.givens, strict=True):
        if not (isinstance(old, Slot) and isinstance(new, Slot)) or old.name != new.name:
            return None
        if not isinstance(old.value, Name) or old.value.sub:
            if old.value != new.value:
                return None
        elif old.value in values or (
            old.is_bare and getattr(new.value, "stem", "") != old.value.stem
        ):
            return None
        else:
            values[old.value] = new.value
    return tuple(values.items())


def instance(r: Lowering, model: Model) -> Term:
    with r.apart(model.premise.text):
        term = r.scalar(model.formula)
        variables = [r.term(name) for name, _ in model.values]
    values = [r.term(value) for _, value in model.values]
    moved = [(old, new) for old, new in zip(variables, values, strict=True) if old != new]
    own = {old.name for old, _ in moved if isinstance(old, Ref)}
    is_clear = own <= r.reached(term) and not any(own & r.reached(new) for _, new in moved)
    if len(own) < len(moved) or not is_clear:
        hidden = say("the definition of {x} does not show all its arguments", x=model.premise.text)
        raise Unreadable(hidden)
    for old, new in moved:
        assert isinstance(old, Ref)
        term = t.At(term, old, r.shaper.alike([old, new])[1])
    r.rest_on(model.premise)
    r.gap(DISTRIBUTION, Width.WIDE)
    r.trace.joint = True
    return term
