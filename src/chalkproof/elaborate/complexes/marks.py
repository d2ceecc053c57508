"""The imaginary unit, conjugates, and real and imaginary parts, as symbols of their own."""

from dataclasses import replace

from chalkproof.bind import conventions
from chalkproof.bind.cues import Cue, Trait
from chalkproof.bind.keys import Key, family_of
from chalkproof.bind.usage import Use
from chalkproof.elaborate.lowering import Lowering
from chalkproof.syntax import tree as s
from chalkproof.syntax import vocabulary as v
from chalkproof.syntax.everyday import CIS
from chalkproof.syntax.side import under_bar
from chalkproof.syntax.tree import Name, Tree
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.tree import Const, Mul, Pow, Ref, Term

UNIT = Ref(r"\sqrt{-1}")
CONJUGATE, REAL_PART, IMAGINARY_PART = r"\overline{#}", r"\Re(#)", r"\Im(#)"
PARTS = frozenset({CONJUGATE, REAL_PART, IMAGINARY_PART})
MARKS = PARTS | {UNIT.name}
_STARS = ("*", r"\star")
_STARRED = tuple(f"^{{{star}}}" for star in _STARS)


def unit(r: Lowering, key: Key) -> Term | None:
    letter = v.plain(key.latex)
    if not r.usage.has(Use.IMAGINARY, key.latex) or r.is_local(key):
        return None
    counts = key.latex in r.frame.counters and not r.frame.defining
    if counts or key in r.context.definitions or key in r.context.declarations:
        return None
    r.guess(conventions.IMAGINARY_UNITS[letter])
    return UNIT


def conjugate_of_name(r: Lowering, name: Name) -> Term | None:
    """Else a bar may make a mean, and a star an optimum."""
    if r.usage.spelling(name).literal in r.context.definitions:
        return None
    if name.mark in _STARRED:
        return conjugate(r, replace(name, mark=""), starred=True)
    if (inner := under_bar(name)) is None:
        return None
    if isinstance(inner, Name) and not inner.sub:
        return conjugate(r, replace(name, stem=inner.stem, mark=inner.mark or name.mark))
    return None if name != Name(name.stem) else conjugate(r, inner)


def conjugate_of_call(r: Lowering, tree: s.Applied) -> Term | None:
    """As in H*(ω), where H is defined. At a complex point, the star might spare the argument."""
    head = replace(tree.head, mark="")
    if tree.head.mark not in _STARRED or _meanings(r, tree.head) or tree.power:
        return None
    if not r.context.functions(Key(head.stem)) or _looks_complex(r, tree.bracket):
        return None
    return conjugate(r, replace(tree, head=head))


def is_star(power: Tree | None) -> bool:
    return isinstance(power, s.Opaque) and power.outline in _STARS


def conjugate(r: Lowering, tree: Tree, starred: bool = False) -> Term | None:
    """A star on a capital may make an adjoint, which turns products round."""
    names = [name for name in s.names_in(tree) if not _meanings(r, name)]
    if not _looks_complex(r, tree) or (starred and any(v.is_capital(x.stem) for x in names)):
        return None
    term = r.term(tree)
    return Ref(CONJUGATE, (term,)) if is_scalar(term) else None


def part(r: Lowering, tree: s.Applied) -> Term | None:
    """Im may also be the image of a map, and Re is Reynolds' number."""
    word = v.word_of(tree.head.stem)
    if word not in v.COMPLEX_PARTS or tree.head != Name(tree.head.stem) or tree.bracket.separators:
        return None
    [inner] = tree.bracket.items
    is_map = any(
        v.is_capital(name.stem) or name.stem in v.FUNCTION_LETTERS for name in s.names_in(inner)
    )
    if not (_looks_complex(r, inner) or (Cue.COMPLEX in r.context.cues and not is_map)):
        return None
    return Ref(REAL_PART if word == "Re" else IMAGINARY_PART, (r.scalar(inner),))


def turn(r: Lowering, tree: s.Applied) -> Term | None:
    """cis θ, which is also what the angle of a phasor becomes."""
    if tree.head != Name(CIS) or tree.bracket.separators:
        return None
    return Pow(Const("e"), Mul((UNIT, r.scalar(tree.bracket.items[0]))))


def _meanings(r: Lowering, name: Name) -> list[Tree]:
    key, definitions = r.usage.spelling(name).literal, r.context.definitions
    return [definitions[x].body for x in (key, *r.context.functions(key)) if x in definitions]


def _looks_complex(r: Lowering, tree: Tree) -> bool:
    def is_complex(name: Name) -> bool:
        if inner := under_bar(name):
            return _looks_complex(r, inner)
        if r.usage.has(Use.COMPLEX, name.stem) or r.context.has(family_of(name), Trait.COMPLEX):
            return True
        written = (name, *s.names_in(*_meanings(r, name)))
        return any(r.usage.has(Use.IMAGINARY, one.stem) for one in written)

    free = s.free_letters(tree) - r.frame.counters - r.shaper.bound.keys()
    return any(is_complex(name) for name in s.names_in(tree) if name.stem in free)
