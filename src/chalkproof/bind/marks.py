"""The primes and dots that make a name the derivative of another."""

from chalkproof.bind import conventions
from chalkproof.bind.context import Context
from chalkproof.bind.keys import Key
from chalkproof.bind.usage import Use, facts_in
from chalkproof.syntax import tree as s
from chalkproof.syntax.vocabulary import accent_of

_DOTS = ("", r"\dot", r"\ddot")


def undotted(key: Key) -> tuple[Key, int]:
    """The name under the dots, and their number."""
    accent = accent_of(key.stem)
    if accent not in _DOTS[1:]:
        return key, 0
    return key._replace(stem=key.stem[len(accent) + 1 : -1]), _DOTS.index(accent)


def is_rate(name: s.Name) -> bool:
    return name.primes > 0 or accent_of(name.stem) in _DOTS[1:]


def moves_a_definition(left: s.Tree, right: s.Tree, context: Context) -> bool:
    """Like `du = 2x dx` after `u = x²`, which is then a claim."""
    sides = [{x.family for x in facts_in(side) if x.use is Use.MOVED} for side in (left, right)]
    defined = {key.family for key, x in context.definitions.items() if not (x.is_case or x.guessed)}
    return all(sides) and not defined.isdisjoint(sides[0] | sides[1])


def dotted(key: Key) -> Key | None:
    """With one dot more. `None` beyond two."""
    bare, count = undotted(key)
    return bare._replace(stem=f"{_DOTS[count + 1]}{{{bare.stem}}}") if count < 2 else None


def primed_variable(key: Key, context: Context) -> str | None:
    """The x of y', after `y = x²`."""
    said = context.definitions.get(key._replace(above=""))
    if not key.above or key.above.strip("'") or key.below or key.call or not said:
        return None
    if said.is_case or said.guessed or key.stem not in conventions.PRIMED:
        return None
    if any(isinstance(node, s.Opaque | s.Matrix) for node in s.walk(said.body)):
        return None
    variables = context.reach(said.letters) & conventions.UNKNOWNS
    variables -= {other.stem for other, one in context.definitions.items() if not one.is_case}
    return min(variables) if len(variables) == 1 else None


def is_slope_of_definition(key: Key, context: Context) -> bool:
    """Whether the document has said what it is the derivative of."""
    bare, dots = undotted(key)
    if not dots:
        return primed_variable(key, context) is not None
    keys = context.functions(bare) or [bare]
    said = context.definitions.get(keys[0])
    if len(keys) > 1 or not said or said.is_case or said.guessed or "#" in bare.latex:
        return False
    return not any(isinstance(node, s.Opaque) for node in s.walk(said.body))
