"""Finds the undefined names that the author has something in mind for."""

from __future__ import annotations

from typing import TYPE_CHECKING

from chalkproof.meaning.expectation import WEIGHT, random_names
from chalkproof.meaning.inference import is_unnamed
from chalkproof.meaning.names import is_accented, is_word, letter_of, letters_in, plain
from chalkproof.meaning.survey import template_key
from chalkproof.meaning.unfold import OUTCOME, Ties
from chalkproof.notation.printer import latex
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import children, free_names, free_symbols, walk
from chalkproof.terms.tree import Node, Ref

if TYPE_CHECKING:
    from chalkproof.meaning.reading import Reading

CONSTANTS = frozenset({"C", "c", "K"})


def ties_of(reading: Reading) -> tuple[Ties, dict[str, str]]:
    """How the tied names may vary, and for each the reason that it is tied."""
    survey, definitions = reading.scope.survey, reading.definitions
    terms = [side.term for side in reading.sides if side.term]
    bodies = [definition.body for definition in definitions.values()]
    used = frozenset().union(*(side.names for side in reading.sides)) - definitions.keys()
    symbols = {name: ref for name, ref in free_symbols(*terms, *bodies).items() if name in used}
    integrates = any(side.antiderivatives for side in reading.sides)
    first = next((side.names for side in reading.sides if side.term), frozenset())
    shapes = (size for ref in symbols.values() for size in ref.shape)
    first = first.union(reading.familiar, *map(free_names, shapes))
    tied: dict[str, str] = {}
    unread_letters: dict[str, set[str]] = {}
    varying, indexed = set[str](), set[str]()
    for name, ref in symbols.items():
        key = template_key(name)
        if ref in reading.resolver.roots.values():
            continue
        if name.startswith(WEIGHT):
            varying.add(name)  # a distribution may depend on any parameter
            continue
        if is_unnamed(ref) or name.startswith(r"\int") or name.endswith(r"{here}}"):
            continue
        if integrates and plain(name.partition("_")[0].rstrip("'")) in CONSTANTS:
            continue
        if survey.has("differentiated", key) and ref.domain == "real":
            tied[name] = "its derivative is written"
            varying.add(name)
        if unread := reading.scope.definitions.get(name):  # it depends on the letters that it has
            letters = reading.scope.reach(unread.letters, through_assumptions=False)
            unread_letters[name] = letters - letters_in(*unread.head.arguments)
            varying.add(name)
            if not ref.args and any(a.sub and a.kind == "letter" for a in unread.body):
                indexed |= {name} if not any(a.kind == "big" for a in unread.body) else set()
            continue
        if name in reading.declared:
            continue
        entering = next((s.term for s in reading.sides if s.term and name in s.names), None)
        if is_word(name) and not name.endswith(")"):
            tied[name] = "it is a word"
            indexed.add(name)
        elif entering and name not in first and not name.endswith(")"):
            tied[name] = "it first appears in mid-chain"
            if key in reading.scope.seen:
                continue
            if ref.domain == "real" and not ref.args and not is_accented(name):
                indexed |= {name} - _outside_sums(entering)
        elif is_accented(name) or key in reading.scope.spoken_for:
            tied.setdefault(name, "it seems to stand for something")
            continue
        elif not name.endswith(")") or plain(key) not in ("p", "q", "P", "Q", "E"):
            continue
        if ref.domain == "real":
            varying.add(name)
    variables = {
        (node.variable.matrix if isinstance(node.variable, t.Entry) else node.variable)
        for term in (*terms, *bodies)
        for node in walk(term)
        if isinstance(node, t.Partial)
    }
    random = (
        random_names(terms, symbols, definitions, survey)
        if reading.resolver.distributions
        else frozenset()
    )
    inside = (
        n for term in terms for n in walk(term) if isinstance(n, t.Reduce) and n.index == OUTCOME
    )
    for name in frozenset().union(*map(free_names, inside)) & symbols.keys() - random:
        if (
            symbols[name].domain == "real"
            and not name.startswith(WEIGHT)
            and not name.endswith(")")
        ):
            reading.resolver.supposed[name] = rf"{latex(symbols[name])} \text{{ is not random}}"
    names = {variable.name for variable in variables if isinstance(variable, Ref)}
    independent = {
        (name, variable)
        for name in varying
        for variable in names
        if name in names or survey.has("variable", template_key(name))
        if not survey.has("differentiated", f"{template_key(name)}({template_key(variable)}")
    }
    independent |= {
        (n, v)
        for n, letters in unread_letters.items()
        for v in names
        if letter_of(v) not in letters and not survey.has("differentiated", template_key(n))
    }
    return Ties(frozenset(varying), frozenset(independent), frozenset(indexed), random), {
        name: f"{latex(symbols[name])} has no definition, and {why}: `define` it"
        for name, why in tied.items()
    }


def _outside_sums(node: Node) -> set[str]:
    if isinstance(node, t.Reduce | t.Integral):
        return _outside_sums(node.low) | _outside_sums(node.high)
    own = {node.name} if isinstance(node, Ref) else set()
    return own.union(*map(_outside_sums, children(node)))
