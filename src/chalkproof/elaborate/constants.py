"""Relations that hold up to a constant factor or a constant term."""

from dataclasses import replace

from chalkproof.bind.conventions import VARIABLES
from chalkproof.bind.keys import Key, arguments_of
from chalkproof.bind.usage import subject_of
from chalkproof.elaborate.reading import Reading
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.vocabulary import accent_of
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import N, free_names, free_symbols, map_children, walk
from chalkproof.terms.tree import Ref, Term, is_unnamed

_NO_VARIABLE = say("it is not clear which variable it is a function of")


class Variable:
    """What the constant does not depend on: one symbol, or all that share its letter."""

    def __init__(self, reading: Reading, left: Term, right: Term) -> None:
        """The sides are closed. Raises `Unreadable` if the document does not make it clear."""
        if not is_scalar(left):
            raise Unreadable(say("it compares two matrices up to a constant"))
        self.symbol = _symbol(reading, right)
        keys, names = reading.inference.keys, (free_names(left), free_names(right))
        own = keys.get(self.symbol.name, Key(self.symbol.name))
        self.names = {own.latex}
        if not own.below:
            self.names |= {n for n in (names[0] | names[1]) & keys.keys() if _is_part(keys[n], own)}
        refs = (n for side in (left, right) for n in walk(side) if isinstance(n, Ref))
        indices = (arg for ref in refs if ref.name in self.names for arg in ref.args)
        unsure = self.symbol.args and any(t.rational(index) is None for index in indices)
        hidden = (names[0] ^ names[1]) & reading.tied.varying
        spared = (reading.r.lowered.get(name.partition("[")[0]) for name in names[0] | names[1])
        behind = any(one and not one.said.is_case and one.inputs & self.names for one in spared)
        if unsure or hidden or behind or not all(self.names & side for side in names):
            raise Unreadable(say("it is not clear which of its parts depend on {x}", x=own.shown))

    def elsewhere(self, node: N) -> N:
        """The same, at another value of the variable."""
        if not free_names(node) & self.names:
            return node
        moved = map_children(node, self.elsewhere)
        if isinstance(moved, Ref) and moved.name in self.names:
            if not self.symbol.args or moved.args == self.symbol.args:
                return replace(moved, name=r"\tilde " + moved.name)
        return moved

    def ratios(self, left: Term, right: Term) -> tuple[Term, Term]:
        return t.Mul((left, self.elsewhere(right))), t.Mul((self.elsewhere(left), right))

    def differences(self, left: Term, right: Term) -> tuple[Term, Term]:
        return t.minus(left, self.elsewhere(left)), t.minus(right, self.elsewhere(right))


def _is_part(key: Key, whole: Key) -> bool:
    """θ_i is a part of θ; θ_0, θ-hat and the Θ beside it are not."""
    is_member = "#" in key.below + key.above and not key.call
    return key.letter == whole.letter and is_member and not accent_of(key.stem)


def _symbol(reading: Reading, closed: Term) -> Ref:
    """The first argument of the function that opens the chain, or the one that the prose names."""
    opening = reading.sides[0].tree
    calls = (
        n for n in s.walk(opening) if isinstance(n, s.Applied) and n.head is subject_of(opening)
    )
    if call := next(calls, None):
        arguments = arguments_of(call.bracket)
        first = reading.edited(arguments.trees[0]).term
        if not arguments.pattern.startswith("#,"):
            if isinstance(first, Ref):
                return first
        elif not reading.context.focus:  # the constant may be free of all its arguments
            raise Unreadable(_NO_VARIABLE)
    symbols = [ref for ref in free_symbols(closed).values() if not is_unnamed(ref)]
    named = [ref for ref in symbols if ref.name == reading.context.focus]
    for candidates in (named, symbols, [ref for ref in symbols if ref.name in VARIABLES]):
        if len(candidates) == 1 and not candidates[0].args:
            return candidates[0]
    raise Unreadable(_NO_VARIABLE)
