"""Relations that hold up to a constant factor or a constant term."""

from dataclasses import replace

from chalkproof.meaning.heads import arguments_of
from chalkproof.meaning.inference import is_unnamed
from chalkproof.meaning.names import letter_of
from chalkproof.meaning.reading import Reading
from chalkproof.notation.atoms import Atom, Unreadable
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import N, free_names, free_symbols, map_children, walk
from chalkproof.terms.tree import Ref, Term, is_function_name


class Variable:
    """What the constant does not depend on: one symbol, or all that share its letter."""

    def __init__(self, reading: Reading, left: Term, right: Term) -> None:
        """The sides are closed. Raises `Unreadable` if the document does not make it clear."""
        if not is_scalar(left):
            raise Unreadable("it compares two matrices up to a constant")
        self.symbol = _symbol(reading, right)
        names = free_names(left), free_names(right)
        numbered = any(char.isdigit() for char in self.symbol.name) or bool(self.symbol.args)
        kin = {n for n in names[0] | names[1] if letter_of(n) == letter_of(self.symbol.name)}
        self.names = (
            {self.symbol.name} if numbered else {n for n in kin if not _is_other(n, self.symbol)}
        )
        refs = [
            n
            for side in (left, right)
            for n in walk(side)
            if isinstance(n, Ref) and n.name in self.names
        ]
        unsure = self.symbol.args and any(t.rational(a) is None for ref in refs for a in ref.args)
        hidden = (names[0] ^ names[1]) & reading.ties.varying
        if unsure or hidden or not all(self.names & side for side in names):
            raise Unreadable(f"it is not clear which of its parts depend on {self.symbol.name}")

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


def _is_other(name: str, symbol: Ref) -> bool:
    """θ_i is a part of θ; θ_0, θ-hat and the Θ beside it are not."""
    is_member = "#" in name and not is_function_name(name)
    accented = name.startswith((r"\hat", r"\bar", r"\tilde"))
    return name != symbol.name and (accented or not is_member)


def _symbol(reading: Reading, closed: Term) -> Ref:
    """The first argument of the function that opens the chain, or the one that the prose names."""
    match [atom for atom in reading.sides[0].row if atom.text not in ("log", "ln")]:
        case [Atom(kind="letter" | "word"), Atom(text="( )", parts=(inside,))]:
            arguments = arguments_of(inside)
            first = reading.edited(arguments.rows[0]).term
            if isinstance(first, Ref) and not arguments.pattern.startswith("#,"):
                return first
    symbols = [ref for ref in free_symbols(closed).values() if not is_unnamed(ref)]
    named = [ref for ref in symbols if ref.name == reading.scope.focus]
    usual = [ref for ref in symbols if ref.name in ("x", r"\theta")]
    for candidates in (named, symbols, usual):
        if len(candidates) == 1 and not candidates[0].args:
            return candidates[0]
    raise Unreadable("it is not clear which variable it is a function of")
