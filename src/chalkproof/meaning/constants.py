"""Relations that hold up to a constant factor or a constant term."""

from dataclasses import replace

from chalkproof.meaning.inference import is_unnamed
from chalkproof.meaning.names import letter_of
from chalkproof.meaning.reading import Reading
from chalkproof.notation.atoms import Unreadable
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import free_names, free_symbols
from chalkproof.terms.tree import Ref, Term


def proportional(reading: Reading, left: Term, right: Term) -> list[Term]:
    """The ratio is the same at two values of the variable: l(x) r(x′) = l(x′) r(x)."""
    moved = _elsewhere(reading, left, right)
    return [t.Mul((left, moved[1])), t.Mul((moved[0], right))]


def up_to_a_constant(reading: Reading, left: Term, right: Term) -> list[Term]:
    """Both sides change by as much from one value of the variable to another."""
    moved = _elsewhere(reading, left, right)
    return [t.minus(left, moved[0]), t.minus(right, moved[1])]


def has_variable(reading: Reading, left: Term, right: Term) -> bool:
    """Whether it is clear which variable a constant is constant in."""
    try:
        return bool(_elsewhere(reading, left, right))
    except Unreadable:
        return False


def _elsewhere(reading: Reading, left: Term, right: Term) -> list[Term]:
    """Both sides at another value of the variable."""
    if not is_scalar(left):
        raise Unreadable("it compares two matrices up to a constant")
    closed = [reading.close(side) for side in (left, right)]
    variable = _variable(reading, closed[1])
    first, second = map(free_names, closed)
    kin = {name for name in first | second if letter_of(name) == letter_of(variable.name)}
    if (
        kin != {variable.name}
        or variable.name not in first & second
        or (first ^ second) & reading.ties.varying
    ):
        raise Unreadable(f"it is not clear which of its parts depend on {variable.name}")
    other = replace(variable, name=variable.name + r"^{\text{other}}")
    return [t.At(side, variable, other) for side in (left, right)]


def _variable(reading: Reading, closed: Term) -> Ref:
    """The first argument of the function that opens the chain, or the one that the prose names."""
    match reading.sides[0].term:
        case Ref(name, args) | t.Call("log", (Ref(name, args),)) if name.endswith(")"):
            before, _, pattern = name.partition("(")
            first = args[before.count("#")] if len(args) > before.count("#") else None
            if isinstance(first, Ref) and not first.args and not pattern.startswith("#,"):
                return first
    symbols = [ref for ref in free_symbols(closed).values() if not is_unnamed(ref)]
    named = [ref for ref in symbols if ref.name == reading.scope.focus]
    usual = [ref for ref in symbols if ref.name in ("x", r"\theta")]
    for candidates in (named, symbols, usual):
        if len(candidates) == 1 and not candidates[0].args:
            return candidates[0]
    raise Unreadable("it is not clear which variable it is a function of")
