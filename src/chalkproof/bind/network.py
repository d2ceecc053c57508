"""Which definitions feed which, as the layers of a network do."""

from collections.abc import Iterable

from chalkproof.bind.context import Context, Head
from chalkproof.bind.cues import Cue
from chalkproof.bind.heads import head_of, keys_in
from chalkproof.bind.keys import Key, family_of
from chalkproof.bind.usage import Use, bold_form
from chalkproof.syntax import tree as s
from chalkproof.syntax.vocabulary import LOSSES, plain


def layer_of(key: Key) -> Key:
    """A vector or a matrix is one layer with its entries, bold or not."""
    return Key(bold_form(key.stem), "" if "#" in key.below else key.below, key.above, key.call)


def named_gradient(slope: s.Tree, name: s.Tree, context: Context) -> Head | None:
    """The G of `∂L/∂Y = G`, if it is new, and L is a loss that is not given."""
    match s.likeliest(slope), name:
        case s.Derivative(body=s.Name(loss)) | s.Gradient(body=s.Name(loss)), s.Name() as new:
            is_open = loss in LOSSES and not any(key.stem == loss for key in context.definitions)
            is_new = family_of(new) not in context.seen and new not in s.names_in(slope)
            if is_open and is_new and context.cues & {Cue.SUPPOSED, Cue.CONDITION}:
                return head_of(name, slope, context.usage)
    return None


class Network:
    """Without the definitions that rest on a derivative, which belong to the way back."""

    def __init__(self, context: Context, loss: Key) -> None:
        self._users: dict[Key, set[Key]] = {}
        self.keys: dict[Key, Key] = {}  # of the definition of each layer
        backward = set()
        for key, said in context.definitions.items():
            layer = layer_of(key)
            for used in keys_in(said.body, context.usage):
                for one in {layer_of(used), layer_of(_as_matrix(used))} - {layer}:
                    self._users.setdefault(one, set()).add(layer)
            if any(isinstance(node, s.Derivative | s.Gradient) for node in s.walk(said.body)):
                backward.add(layer)
            elif not said.is_case and not key.call:
                self.keys.setdefault(layer, key)
        for layer in backward | self.after(backward):
            self.keys.pop(layer, None)
        self.named = {
            layer
            for layer, key in self.keys.items()
            if context.usage.has(Use.DIFFERENTIATED, loss.family, key.stem)
        }
        self._is_loss = loss.stem in LOSSES  # any other function may well have its variables apart
        self._near = {x for x, key in self.keys.items() if not context.definitions[key].elsewhere}

    def after(self, layers: Iterable[Key], until: Iterable[Key] = ()) -> set[Key]:
        """All that they feed, but not through the layers `until`."""
        found, ends, pending = set[Key](), set(until), list(layers)
        for layer in pending:
            if layer not in ends:
                fresh = self._users.get(layer, set()) - found
                found |= fresh
                pending += fresh
        return found

    def last(self, layers: set[Key]) -> set[Key]:
        return {layer for layer in layers if not self.after([layer]) & layers}

    def cut(self, variables: set[Key]) -> set[Key] | None:
        """The nearest layers that every path from the variables to the loss must pass through."""
        fed = self.after(variables)
        known = variables | (fed & (self.named | self._near))
        for layers in (variables, variables | (fed & self.named), known):
            cut = self.last(layers)
            is_bypassed = self.after(variables, cut) & (self.last(known) - cut)
            if not is_bypassed and cut & fed and (cut <= fed or layers is known):
                return cut if self._is_loss or cut <= variables | self.named else None
        return None


def _as_matrix(key: Key) -> Key:
    letter = plain(key.stem)
    is_entry = key.below == "#,#" and len(letter) == 1
    return key._replace(stem=key.stem.replace(letter, letter.upper())) if is_entry else key
