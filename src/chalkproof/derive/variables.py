"""A derivative by a square, such as a variance σ², which a book makes a variable of its own."""

from dataclasses import replace

from chalkproof.derive import build as b
from chalkproof.derive.scope import Scope
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Model
from chalkproof.terms.traverse import map_children
from chalkproof.terms.tree import Partial, Ref, Term


def square_in(target: Term, model: Model) -> "Square | None":
    """∂f/∂σ² arrives as (∂f/∂σ)/(∂σ²/∂σ), and stays so if f has an odd power of σ."""
    match target:
        case t.Div(Partial(body, Ref() as root), Partial(t.Pow(base, t.TWO), x)):
            if root == base == x and root.name not in model.definitions:
                square = Square(body, root, model)
                odd = Scope(square.model, square.target).uses(square.target.body, root.name)
                return None if odd else square
    return None


class Square:
    """The `target` and the `model` with the even powers of σ as powers of one symbol v."""

    def __init__(self, body: Term, root: Ref, model: Model) -> None:
        self.root = root
        self._scope = Scope(model, body)
        has_superscript = "^" in root.name or "'" in root.name
        self._name = f"({root.name})^2" if has_superscript else f"{root.name}^2"
        definitions = {
            name: replace(definition, body=self._changed(definition.body))
            for name, definition in model.definitions.items()
        }
        self.model = replace(model, definitions=definitions)
        self.target = Partial(self._changed(body), Ref(self._name, root.args))

    def _changed(self, term: Term) -> Term:
        match term:
            case t.Pow(Ref(self.root.name, args), exponent) if times := t.rational(exponent):
                if times % 2 == 0:
                    return b.power(Ref(self._name, args), int(times / 2))
            case Ref() if self._scope.is_defined(term):
                return self._changed_call(term)
        return map_children(term, self._changed)

    def _changed_call(self, call: Ref) -> Term:
        """A definition's own σ is v already. One that gets σ under another name, or something else
        under that name, is written out."""
        root, parameters = self.root, self._scope.definitions[call.name].head.args
        if any((p == root) != (arg == root) for p, arg in zip(parameters, call.args, strict=True)):
            return self._changed(self._scope.body(call))
        return map_children(call, self._changed)

    def restored(self, term: Term) -> Term:
        """In powers of the author's σ: σ⁴, not (σ²)²."""
        match term:
            case t.Pow(Ref(self._name, args), exponent) if times := t.rational(exponent):
                if times.denominator == 1:  # (σ²)^(1/2) is |σ|
                    return b.power(replace(self.root, args=args), int(2 * times))
        return map_children(term, self.restored)
