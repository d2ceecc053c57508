"""Derivatives and gradients, and what each holds fixed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from chalkproof.bind import conventions
from chalkproof.bind.cues import Trait
from chalkproof.bind.keys import Key
from chalkproof.bind.usage import Use
from chalkproof.elaborate import calls, losses, names, rates
from chalkproof.elaborate.functions import ARGUMENT
from chalkproof.elaborate.lowering import Lowering
from chalkproof.elaborate.scripts import scripted
from chalkproof.elaborate.trace import Width
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.printer import latex
from chalkproof.syntax.tree import Name
from chalkproof.syntax.vocabulary import LOSSES
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import BINDERS, free_names, free_symbols, map_children, walk
from chalkproof.terms.tree import ONE, SCALAR, Ref, Term, is_function_name

_COLUMNS = say("a Jacobian has a column, not a row, for each entry of the function")
_NO_VARIABLE = say(
    "it is not clear which variable its gradient is by; write {code}", code=r"\nabla_w"
)


def derivative(r: Lowering, tree: s.Derivative) -> Term:
    variables = list(map(r.term, tree.variables))
    if tree.body == Name(r"\sigma") and r.usage.has(Use.CALLED, r"\sigma"):  # it is σ(x)
        body = calls.applied_to(r, names.spelling(r, Name(r"\sigma")), variables[:1])
    else:
        body = r.term(tree.body)
    if not tree.partial and (total := _by_time(r, body, variables)):
        return total
    term = _differentiated(r, body, variables, tree.partial)
    if tree.partial:
        return _holding(r, term, body, variables)
    _note_total(r, body, variables)
    return term


def _by_time(r: Lowering, body: Term, variables: Sequence[Term]) -> Term | None:
    found: Term | None = body
    for variable in variables:
        found = rates.by_time(r, found) if found and variable == Ref(conventions.TIME) else None
    return found


def _names_of(variables: Sequence[Term]) -> set[str]:
    wholes = map(t.whole_of, variables)
    return {
        name for one in wholes for name in ([one.name] if isinstance(one, Ref) else free_names(one))
    }


def _cases_moved(r: Lowering, body: Term, variables: Sequence[Term]) -> list[Key]:
    """The variables in the body that have since been given in terms of those of the derivative."""
    moved, keys = _names_of(variables), r.inference.keys
    letters = {keys[name].letter for name in moved if name in keys}
    used = (
        r.reached(body)
        - moved
        - ({whole.name} if isinstance(whole := t.whole_of(body), Ref) else set())
    )
    return [
        key
        for key, said in r.context.definitions.items()
        if said.was_variable and key.latex in used and letters & r.context.reach(said.letters)
    ]


def _holding(r: Lowering, term: Term, body: Term, variables: Sequence[Term]) -> Term:
    """After `L(a, b) = …` and `b = 1 - 2a`, ∂L/∂a is the slope at a fixed b, at that value."""
    moved = _names_of(variables)
    for key in _cases_moved(r, body, variables):
        said = r.context.definitions[key]
        beside = said.is_case or not moved.isdisjoint(_reached_directly(r, body))
        question = say("{x} follows its definition in the derivative", x=key.shown)
        if beside and not said.head.indices and not r.choose(("follows", key), question):
            term = t.At(term, r.member(key), r.member(key))
    heads = (
        r.shaper.definitions[name].head for name in r.reached(body) & r.shaper.definitions.keys()
    )
    for fellows in ({arg.name for arg in head.args if isinstance(arg, Ref)} for head in heads):
        for name in sorted(fellows - moved) if fellows & moved else ():
            if name in r.shaper.definitions and r.lowered[name].inputs & moved:
                if not r.lowered[name].said.was_variable:
                    if r.choose(("held", name), say("{x} is held fixed in the derivative", x=name)):
                        term = t.At(term, *[r.shaper.definitions[name].head] * 2)
    return term


def _reached_directly(r: Lowering, term: Term) -> set[str]:
    """The names that a term reaches without going through one that was a variable."""
    found, pending = set[str](), set(free_names(term))
    while pending := pending - found:
        found.add(name := pending.pop())
        lowered = r.lowered.get(name)
        if lowered and lowered.definition and not lowered.said.was_variable:
            pending |= free_names(lowered.definition.body) - _names_of(lowered.definition.head.args)
    return found


def _note_total(r: Lowering, body: Term, variables: Sequence[Term]) -> None:
    """Under d/dx, a y that nothing defines is likely a function of x."""
    if any(r.context.definitions[key].head.indices for key in _cases_moved(r, body, variables)):
        raise Unreadable(say("a solution may be held fixed in its derivative, or followed"))
    for variable in _names_of(variables):
        for name in r.reached(body) & conventions.DEPENDENT.get(variable, frozenset()):
            if _may_hide_a_variable(r, name) and variable not in r.reached(Ref(name)):
                raise Unreadable(
                    say("it is not clear which of its letters change with {x}", x=variable)
                )
            if not r.context.has(Key(name).family, Trait.CONSTANT):
                r.trace.moved.add(name)


def at_point(r: Lowering, tree: s.DerivativeAt) -> Term | None:
    """`None` if the bracket after ∂f/∂x is a factor."""
    function, items = tree.derivative.body, tree.bracket.items
    assert isinstance(function, Name)
    found = names.spelling(r, function)
    is_transposed = isinstance(tree.scripts.sup, s.Transpose) and function.stem in LOSSES
    if is_transposed and items != tree.derivative.variables and not r.context.functions(found.key):
        return None
    if len(items) == 1 and not isinstance(items[0], Name | s.Number):
        question = say("a bracket may be a factor, or the point where a derivative is taken")
        if not (r.context.functions(found.key) and r.choose(tree.digest, question, even=True)):
            return None
    variables, values = list(map(r.term, tree.derivative.variables)), list(map(r.term, items))
    whole = names.variable(r, found.key) if not found.indices else names.symbol(r, function)
    defined = isinstance(whole, Ref) and whole.name in r.shaper.definitions
    parameters = (
        list(whole.args) if isinstance(whole, Ref) and defined and not found.indices else []
    )
    if not parameters and (len(values) == 1 or all(one in values for one in variables)):
        parameters = variables[:1] if len(values) == 1 else values
        whole = whole if defined else calls.applied_to(r, found, parameters)
    if len(parameters) != len(values) or not all(map(_is_plain, parameters)):
        raise Unreadable(say("the arguments of {n} are not understood", n=function.stem))
    term = substituted(r, _differentiated(r, whole, variables), parameters, values)
    return scripted(r, term, tree.scripts)


def _is_plain(term: Term) -> bool:
    return isinstance(term, Ref) and not term.args


def substituted(r: Lowering, body: Term, variables: list[Term], values: list[Term]) -> Term:
    """All at once: each value is first put aside under a name of its own."""
    pairs = []
    for variable, value in zip(variables, values, strict=True):
        if not isinstance(variable, Ref) or variable.args:
            raise Unreadable(say("it sets something that is not a plain name"))
        if variable != value:
            pairs.append((variable, r.shaper.alike([variable, value])[1]))
    if len(pairs) == 1:
        return t.At(body, *pairs[0])
    aside = [replace(variable, name=variable.name + r"^{\text{new}}") for variable, _ in pairs]
    for (variable, _), name in zip(pairs, aside, strict=True):
        body = t.At(body, variable, name)
    for (_, value), name in zip(pairs, aside, strict=True):
        body = t.At(body, name, value)
    return body


def gradient(r: Lowering, tree: s.Gradient) -> Term:
    body, order = r.term(tree.body), tree.order
    variables = [r.term(tree.variable)] if tree.variable else []
    if isinstance(body, Ref) and body.args and is_function_name(body.name):
        definition = r.shaper.definitions.get(body.name)
        parameters = list(definition.head.args if definition else body.args)
        if not variables and len(parameters) > 1:
            return _by_all_arguments(r, body, parameters if definition else None, order)
        own = [variable for variable in variables if variable in parameters] or parameters[:1]
        moved = parameters != list(body.args)
        if not variables and not definition and not _is_plain(body.args[0]):
            parameters = own = [replace(ARGUMENT, shape=r.shaper.shape(body.args[0]))]
            moved = True
        depends = any(own[0] in walk(argument) for argument in body.args)
        if moved and (not variables or (variables == own and not depends)):
            whole = _differentiated(r, replace(body, args=tuple(parameters)), own * order)
            return substituted(r, whole, parameters, list(body.args))
        variables = variables or own
    variables = variables or [_only_vector(r, body)]
    return _holding(r, _differentiated(r, body, variables * order), body, variables)


def _by_all_arguments(r: Lowering, call: Ref, parameters: list[Term] | None, order: int) -> Term:
    parameters = parameters or [
        arg if _is_plain(arg) else Ref(rf"\text{{argument {place}}}")
        for place, arg in enumerate(call.args, 1)
    ]
    if r.inference.keys[call.name].call.strip("#,") or not all(map(is_scalar, parameters)):
        raise Unreadable(_NO_VARIABLE)
    listed = t.Matrix(tuple((parameter,) for parameter in parameters))
    whole = _differentiated(r, replace(call, args=tuple(parameters)), [listed] * order)
    return substituted(r, whole, parameters, list(call.args))


def _only_vector(r: Lowering, body: Term) -> Term:
    definitions, keys = r.shaper.definitions, r.inference.keys
    free = free_symbols(
        body, *(definitions[n].body for n in sorted(r.reached(body) & definitions.keys()))
    )
    vectors = [ref for name, ref in free.items() if name not in definitions and not is_scalar(ref)]
    if len(vectors) > 1:
        named = (ref for ref in vectors if ref.name in keys)
        vectors = [ref for ref in named if r.usage.has(Use.VARIABLE, keys[ref.name].family)]
    if len(vectors) != 1:
        raise Unreadable(_NO_VARIABLE)
    return vectors[0]


def _hold_as_told(r: Lowering, body: Term) -> None:
    """After "holding γ fixed", as in an M step; but not where γ has a derivative of its own."""
    inside = r.reached(body) - ({own.name} if isinstance(own := t.whole_of(body), Ref) else set())
    for name in sorted(inside & r.shaper.definitions.keys() & r.inference.keys.keys()):
        key = r.inference.keys[name]
        if not r.context.has(key.family, Trait.HELD):
            continue
        held = say("{x} is held fixed in the derivative", x=key.shown)
        follows = say("{x} follows its definition in the derivative", x=key.shown)
        if r.usage.has(Use.DIFFERENTIATED, key.family):
            r.gap(held, Width.WIDE)
        elif not r.choose(("follows", key), follows):
            r.shaper.held.add(name)
            r.guess(held)


def _differentiated(r: Lowering, body: Term, variables: list[Term], partial: bool = True) -> Term:
    _hold_as_told(r, body)
    body = inner = losses.stand_in(r, body, variables[0], partial)
    as_rows = [isinstance(one, t.Call) and one.function == "transpose" for one in variables]
    for variable, as_row in zip(variables, as_rows, strict=True):
        variable = variable.args[0] if isinstance(variable, t.Call) and as_row else variable
        body = _by(r, body, variable, settled=any(as_rows) or len(variables) > 1)
        if as_row and len(variables) == 1 and r.shaper.shape(body) == r.shaper.shape(variable):
            body = r.shaper.transpose(body)
    return losses.laid_out(r, body, inner)


def _by(r: Lowering, body: Term, variable: Term, settled: bool) -> Term:
    if isinstance(variable, t.Matrix) and r.shaper.shape(variable)[1] == ONE:
        return _by_each(r, body, [row[0] for row in variable.rows])
    root = t.whole_of(variable)
    if not isinstance(root, Ref):
        return _by_expression(r, body, variable)
    for index in () if is_function_name(root.name) else root.args:
        if isinstance(index, Ref) and r.usage.is_index(index.name):  # the d of ∂/∂μ_d counts
            r.shaper.narrow(index, "integer")
    if root in r.shaper.roots:
        raise Unreadable(say("it differentiates by a matrix whose square root is taken"))
    if root.name not in (reached := r.reached(body)) and reached:
        _require_a_dependence(r, reached, root)
    shapes = r.shaper.shape(body), r.shaper.shape(variable)
    if SCALAR in shapes:
        return t.Partial(body, variable)
    if ONE not in shapes[0] or shapes[1][1] != ONE:
        raise Unreadable(
            say("it differentiates a vector or a matrix by a matrix, or a matrix by a vector")
        )
    if shapes[0][0] == ONE:
        return r.shaper.transpose(t.Partial(r.shaper.transpose(body), variable))
    if not settled and r.choose("Jacobian", _COLUMNS):
        return t.call("transpose", t.Partial(body, variable))
    return t.Partial(body, variable)


def _require_a_dependence(r: Lowering, reached: frozenset[str], variable: Ref) -> None:
    """The body does not have the variable, so its letters may hide it."""
    keys = r.inference.keys
    unknowns = [keys[name].family for name in reached - r.shaper.definitions.keys() if name in keys]
    unclear = say("it is not clear which of its letters change with {x}", x=latex(variable))
    if variable.name == conventions.TIME:
        moving = (
            r.usage.has(Use.DIFFERENTIATED, x) or r.context.has(x, Trait.DEPENDENT)
            for x in unknowns
        )
        if not all(moving):
            raise Unreadable(unclear)
    if any(_may_hide_a_variable(r, name) for name in reached):
        raise Unreadable(unclear)
    r.gap(unclear, Width.WIDE)


def _may_hide_a_variable(r: Lowering, name: str) -> bool:
    """As an energy T or U does; or a name that may no longer mean what another block said."""
    if lowered := r.lowered.get(name):
        return lowered.said.guessed and not lowered.said.is_case
    key = r.inference.keys.get(name)
    if not key or key.call or key.stem not in conventions.ENERGIES or r.rank(key):
        return False
    return not r.context.has(key.family, Trait.CONSTANT) and not r.usage.has(
        Use.DIFFERENTIATED, key.family
    )


def _by_expression(r: Lowering, body: Term, part: Term) -> Term:
    """By `σ²`; or by `wᵀw`, where the body has its letters nowhere else."""
    inner = [ref for ref in free_symbols(part).values() if ref.domain == "real"]
    is_iterate = isinstance(part, t.Pow) and t.rational(part.exponent) is None
    if len(inner) == 1 and is_scalar(part) and is_scalar(inner[0]) and not is_iterate:
        return t.Div(t.Partial(body, inner[0]), t.Partial(part, inner[0]))

    def named(node: Any) -> Any:
        return ARGUMENT if node == part else map_children(node, named)

    outer, letters = named(body), r.reached(part)
    stands_alone = outer != body and letters and not r.reached(outer) & letters
    if not (stands_alone and is_scalar(part)) or any(type(n) in BINDERS for n in walk(outer)):
        raise Unreadable(say("it differentiates by an expression"))
    return t.At(t.Partial(outer, ARGUMENT), ARGUMENT, part)


def _by_each(r: Lowering, body: Term, variables: list[Term]) -> Term:
    """The gradient or the Jacobian by a list of scalars."""
    if is_scalar(body):
        return t.Matrix(tuple((_by(r, body, variable, True),) for variable in variables))
    if isinstance(body, t.Call) and body.function == "transpose":
        body = body.args[0]
    if not isinstance(body, t.Matrix) or len(body.rows[0]) != 1:
        raise Unreadable(say("it differentiates a vector by a list"))
    return t.Matrix(tuple(tuple(_by(r, row[0], x, True) for x in variables) for row in body.rows))
