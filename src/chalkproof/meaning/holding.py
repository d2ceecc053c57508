"""What a partial derivative holds fixed, once one variable has been solved for in the others.

After `L(a, b) = …` and `b = 1 - 2a`, ∂L/∂a is still the slope at a fixed b, taken at that value.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from chalkproof.meaning import calls
from chalkproof.notation.atoms import Unreadable
from chalkproof.notation.printer import latex
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import free_names, map_children, walk
from chalkproof.terms.tree import Ref, Term

if TYPE_CHECKING:
    from chalkproof.meaning.resolver import Resolver


def partial(r: Resolver, node: Any) -> Any:
    """A term that was written with ∂ or ∇, with its outermost derivatives read as partial."""
    if not isinstance(node, t.Partial):
        return map_children(node, lambda child: partial(r, child))
    slopes = [inner for inner in walk(node) if isinstance(inner, t.Partial)]
    moved = {_name(slope.variable) for slope in slopes}
    body: Term = node
    while isinstance(body, t.Partial):
        body = body.body
    own_slope = {_name(slope.body) for slope in slopes}  # ∂b/∂a can only follow b
    direct = _reached_directly(r, body)
    term: Term = node
    for name in sorted(calls.reached(r, body) & r.scope.definitions.keys() - own_slope):
        beside = moved & direct & r.inputs.get(name, frozenset())
        if any(_is_held(r, body, name, variable) for variable in sorted(beside)):
            head = r.definitions[name].head
            if head.args:
                raise Unreadable(f"{latex(head)} may be held fixed in its derivative")
            term = t.At(term, head, head)
    return term


def _is_held(r: Resolver, body: Term, name: str, variable: str) -> bool:
    was_variable = r.scope.definitions[name].was_variable
    heads = (r.definitions[key].head for key in calls.reached(r, body) & r.definitions.keys())
    are_arguments = any({name, variable} <= set(map(_name, head.args)) for head in heads)
    key, shown = f"{name} as {variable} varies", latex(r.definitions[name].head)
    if was_variable and (are_arguments or key in r.held):
        r.held.add(key)
        return not r.choose(key, f"{shown} follows its definition in the derivative", lenient=True)
    if was_variable:
        question = f"{shown} may be held fixed in the derivative, or follow its definition"
        return r.choose("not " + key, question, cure="{}: give the function its arguments")
    question = f"{shown} is held fixed in the derivative"
    return are_arguments and r.choose("not " + key, question, lenient=True)


def _name(term: Term) -> str:
    """Of a symbol, or of the matrix that an entry is in."""
    whole = t.whole_of(term)
    return whole.name if isinstance(whole, Ref) else ""


def _reached_directly(r: Resolver, term: Term) -> set[str]:
    """The names that a term reaches without going through one that was a variable."""
    solved = {key for key, entry in r.scope.definitions.items() if entry.was_variable}
    found, pending = set[str](), set(free_names(term))
    while pending := pending - found:
        found.add(key := pending.pop())
        if key not in solved and (definition := r.definitions.get(key)):
            pending |= free_names(definition.body) - set(map(_name, definition.head.args))
    return found
