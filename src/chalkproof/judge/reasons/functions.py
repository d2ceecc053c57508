"""The laws of logarithms, of trigonometry and of other functions."""

from chalkproof.judge.reasons import parts
from chalkproof.judge.reasons.laws import ALGEBRA, Law, agree
from chalkproof.judge.reasons.move import Move
from chalkproof.messages import say
from chalkproof.prove import names
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import free_names, size_of, walk
from chalkproof.terms.tree import Node, Term

_RATIOS = ("tan", "cot", "sec", "csc")


def of_logarithms(move: Move) -> str | None:
    if not move.needs(Law.LOGARITHM):
        return None
    old, new = (parts.arguments(nodes, "log") for nodes in (move.gone, move.come))
    if old == [t.ONE] and not new:
        return say("logarithm of one")
    for nodes in (move.gone, move.come):
        exponents = [x.exponent for x in parts.of_kind(t.Pow, nodes) if not free_names(x.base)]
        if any(parts.arguments(walk(x), "log") for x in exponents):
            return say("exponential of a logarithm")
    # The law is named for the side on which a logarithm has the most inside it.
    packed = max(old, new, key=lambda side: max(map(size_of, side), default=0))
    laws = {law for law in map(_law_of_logarithms, packed) if law}
    return laws.pop() if len(laws) == 1 else names.LOGARITHMS


def _law_of_logarithms(argument: Term) -> str | None:
    match argument:
        case t.Mul() | t.Reduce("prod"):
            return say("logarithm of a product")
        case t.Div():
            return say("logarithm of a quotient")
        case t.Pow() if parts.is_exponential(argument):
            return say("logarithm of an exponential")
        case t.Pow() | t.Call("sqrt"):
            return say("logarithm of a power")
    return None


def _angles(nodes: list[Node]) -> list[Term]:
    return parts.arguments(nodes, "sin", "cos", *_RATIOS)


def of_angles(move: Move) -> str | None:
    if not move.needs(Law.TRIGONOMETRY):
        return None
    old, new = (_angles([x for pair in move.pairs for x in walk(pair[n])]) for n in (0, 1))
    if all(free_names(x) <= {r"\pi"} for x in old + new):
        return say("values at standard angles") if len(new) < len(old) else None
    value = ALGEBRA.value
    for wide, narrow in ((old, new), (new, old)):
        for angle in (x for x in wide if x not in narrow):
            terms = [parts.unsigned(x) for x in parts.summands(angle)]
            if terms[1:] and set(terms) <= set(narrow):
                is_product = len({x for x in wide if x not in narrow}) > 1
                return say("product-to-sum formula" if is_product else "addition formula")
            if any(agree(value(angle), 2 * value(x)) for x in narrow):
                return say("double-angle formula")
    if len(set(old + new)) > 1:
        return None
    squares = [x.base for x in parts.of_kind(t.Pow, move.touched) if x.exponent is t.TWO]
    for nodes, others in move.both_ways:
        ratios = {x.function for x in parts.of_kind(t.Call, nodes) if x.function in _RATIOS}
        if ratios and not parts.arguments(others, *_RATIOS) and _angles(others):
            return say(
                "write in sines and cosines" if nodes is move.gone else "trigonometric ratios"
            )
    return say("Pythagorean identity") if _angles([*squares]) else None


def of_others(move: Move) -> str | None:
    for nodes, others in move.both_ways:
        if parts.arguments(nodes, "sigmoid") and any(map(parts.is_exponential, others)):
            return say("definition of the sigmoid")
        if parts.arguments(nodes, "binomial") and parts.arguments(others, "factorial"):
            if not parts.arguments(others, "binomial"):
                return say("definition of the binomial coefficient")
        if any(x.operator == "prod" for x in parts.of_kind(t.Reduce, nodes)):
            if any(parts.sums(walk(x.exponent)) for x in parts.of_kind(t.Pow, others)):
                return say("add the exponents")
    return _of_powers(move) if move.laws == frozenset() else None


def _of_powers(move: Move) -> str | None:
    if len(move.rewritten) != 1:
        return None
    match move.rewritten[0]:
        case t.Pow(t.Pow(base)), t.Pow(same) if base is same:
            return say("power of a power")
        case t.Mul() | t.Div() as whole, t.Pow(base) if is_scalar(base):
            over, under = parts.over_and_under(whole)
            if {x.base if isinstance(x, t.Pow) else x for x in over + under} == {base}:
                return say("subtract the exponents" if under else "add the exponents")
    return None
