"""Which expressions can be the left side of a definition, and the keys that a formula uses."""

from collections.abc import Iterator

from chalkproof.bind.context import Head
from chalkproof.bind.conventions import MOMENTS
from chalkproof.bind.keys import Key, arguments_of, called, family_of
from chalkproof.bind.usage import Usage, Use
from chalkproof.syntax import tree as s
from chalkproof.syntax.side import under_bar
from chalkproof.syntax.tree import Name, Tree
from chalkproof.syntax.vocabulary import COMPLEX_PARTS, INDEX_LETTERS, plain, word_of
from chalkproof.terms.functions import BY_SPELLING


def moment_of(tree: s.Applied) -> str | None:
    """`mean`, `variance` or `covariance`, if it is written like one. `E(w)` is not."""
    kind = MOMENTS.get(word_of(tree.head.stem).lower() or plain(tree.head.stem))
    is_plain = tree.head.stem in MOMENTS and tree.bracket.fence == "( )"
    capitals = (name for name in s.names_in(tree.bracket) if plain(name.stem).isupper())
    return None if tree.head.primes or (is_plain and not any(capitals)) else kind


def head_of(tree: Tree, body: Tree, usage: Usage) -> Head | None:
    """`None` unless the tree is a name, an indexed name or a function of names."""
    match s.likeliest(tree):
        case Name() as name:
            return _named(name, body, usage)
        case s.Scripted(Name() as name, s.Scripts(None, s.Number(value))) if usage.has(
            Use.NUMBERED, family_of(name)
        ):
            return _named(numbered(name, value), body, usage)
        case s.Applied(name, None, bracket, s.Scripts(entry, None, 0)) as call if (
            bracket.fence == "( )" or usage.is_sequence(name, bracket)
        ):
            head = _named(name, body, usage)
            arguments = arguments_of(bracket, variances=True)
            names = [one for one in map(s.likeliest, arguments.trees) if isinstance(one, Name)]
            spellings = list(map(usage.spelling, names))
            if word_of(name.stem) in (*COMPLEX_PARTS, "gcd", "lcm"):
                return None
            if head is None or name.primes or moment_of(call) or " " in arguments.pattern:
                return None
            if len({one.literal for one in spellings}) < len(arguments.trees):
                return None
            if any(one.indices and not one.is_numbered for one in spellings):
                return None
            place = tuple(one for one in (entry.indices if entry else ()) if isinstance(one, Name))
            return Head(called(head.key, arguments), head.indices, tuple(names), place)
    return None


def numbered(name: Name, label: object) -> Name:
    """With a raised number as a part of it."""
    return Name(name.stem, name.sub, name.primes, f"{name.mark}^{{{label}}}")


def is_conjugate(name: Name, usage: Usage) -> bool:
    inner = under_bar(name) or (Name(name.stem) if "*" in name.mark else None)
    stems = [one.stem for one in s.names_in(inner)] if inner else []
    return any(usage.has(use, stem) for use in (Use.COMPLEX, Use.IMAGINARY) for stem in stems)


def has_own_meaning(name: Name, body: Tree) -> bool:
    r"""`\delta_{ii}`, or the left side of a law of bars: `\overline{a + b} = \bar a \bar b`."""
    if name.sub:
        return name.stem == r"\delta" and name.sub.text in {x * 2 for x in INDEX_LETTERS}
    inner = under_bar(name)
    parts = set(s.names_in(inner)) if isinstance(inner, s.Sum | s.Product) else set()
    named = set(s.names_in(body))
    repeated = {*map(under_bar, named), *(named if isinstance(inner, s.Sum) else ())}
    return len(parts) > 1 and not parts.isdisjoint(repeated)


def _named(name: Name, body: Tree, usage: Usage) -> Head | None:
    if word_of(name.stem) in BY_SPELLING or plain(name.stem).isdigit():
        return None
    if is_conjugate(name, usage) or has_own_meaning(name, body):
        return None
    spelling = usage.spelling(name)
    indices = [index for index in spelling.indices if isinstance(index, Name)]
    general = len(set(indices)) == len(spelling.indices)
    if not general:
        return Head(spelling.literal) if spelling.is_numbered else None
    used = {inner.stem for inner in s.names_in(body)}
    letters = {index.stem for index in indices}
    is_last = any(letter.isupper() for letter in letters - used)  # as in `w^{(T)} = w`
    is_summed = name.sub is not None and usage.has(Use.SUMMED, family_of(name), name.sub.text)
    if is_last or not (letters & used or is_summed):
        return Head(spelling.literal)
    return Head(spelling.key, tuple(indices))


def keys_in(tree: Tree, usage: Usage) -> Iterator[Key]:
    """Every key under which something in the tree might be defined."""
    for node in s.walk(tree):
        if isinstance(node, Name):
            spelling = usage.spelling(node)
            yield from (spelling.key, spelling.literal)
            if (inner := under_bar(node)) and is_conjugate(node, usage):
                yield from keys_in(inner, usage)
            if spelling.indices and not spelling.is_numbered:
                yield Key(spelling.key.stem)
        elif isinstance(node, s.Applied):
            spelling = usage.spelling(node.head)
            for variances in (False, True):
                arguments = arguments_of(node.bracket, variances)
                yield from (called(key, arguments) for key in (spelling.key, spelling.literal))
