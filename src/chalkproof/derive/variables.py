"""A derivative by an expression, such as a variance σ², instead of by a name."""

from dataclasses import replace

from chalkproof.derive import build as b
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Model
from chalkproof.terms.traverse import map_children
from chalkproof.terms.tree import Partial, Ref, Term


def by_square(target: Term, model: Model) -> tuple[Term, Model]:
    """∂f/∂σ² arrives as (∂f/∂σ)/(∂σ²/∂σ). A book makes σ² a variable of its own, as this does."""
    match target:
        case t.Div(Partial(body, Ref() as root), Partial(t.Pow(base, t.TWO), x)) if (
            root == base == x and root.name not in model.definitions
        ):
            pass
        case _:
            return target, model
    name = (f"({root.name})" if "^" in root.name or "'" in root.name else root.name) + "^2"

    def changed(node: t.Node) -> t.Node:
        match node:
            case t.Pow(Ref(root.name, args), exponent) if times := t.rational(exponent):
                return b.power(Ref(name, args), b.constant(times / 2))
            case Ref(root.name, args):
                return t.call("sqrt", Ref(name, args))
            case Ref() if node.name in model.definitions:
                if node.args == model.definitions[node.name].head.args:
                    return node
        return map_children(node, changed)

    definitions = {
        key: replace(definition, body=map_children(t.Neg(definition.body), changed).term)
        for key, definition in model.definitions.items()
    }
    return Partial(body, Ref(name, root.args)), replace(model, definitions=definitions)
