"""The technique by which an integral is found or transformed."""

from chalkproof.judge.reasons import parts
from chalkproof.judge.reasons.laws import EVERY_LAW, Law, agree
from chalkproof.judge.reasons.move import Move
from chalkproof.judge.reasons.sketch import UNSAID, Ends
from chalkproof.messages import say
from chalkproof.prove import names
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import free_names, map_children, walk
from chalkproof.terms.tree import Node, Ref, Term

_BY_PARTS = ("log", "arctan", "arcsin", "arccos")  # which are differentiated, even alone


def taken(move: Move) -> str | None:
    old, new = (parts.of_kind(t.Integral, nodes) for nodes in (move.gone, move.come))
    if move.method in (names.PARTS, names.SUBSTITUTION):
        return move.method
    if not old:
        is_evaluated = parts.of_kind(Ends, move.gone) and not parts.of_kind(Ends, move.come)
        return say("evaluate at the limits") if is_evaluated and not new else None
    if not new:
        return _of_closed_form(old, move) or names.INTEGRATION
    if move.needs(Law.INTEGRAL):
        is_swapped = len(old) == 2 and [x.variable for x in old] == [x.variable for x in new[::-1]]
        if is_swapped and old[0].variable is not old[1].variable:
            return say("swap the order of integration")
        return say("linearity of the integral")
    if len(old) != 1:
        return None
    [whole] = old
    if all(x.variable is not whole.variable for x in new) and len(new) == 1:
        return names.SUBSTITUTION
    if all(x.body is whole.body for x in new):
        return say("split the interval") if new[1:] else None
    return names.PARTS if _is_by_parts(whole, move) else None


def _bases(term: Term, variable: Ref) -> list[Term]:
    moving = filter(parts.having(variable), parts.factors(term))
    return [x.base if isinstance(x, t.Pow) and isinstance(x.exponent, t.Num) else x for x in moving]


def _is_by_parts(whole: t.Integral, move: Move) -> bool:
    """A product uv now stands outside an integral, and u was a factor of the integrand."""
    own = set(_bases(whole.body, whole.variable))
    terms = [x for _, new in move.pairs for x in parts.cores(new, parts.having(whole.variable))]
    outside = (x.args[0] if isinstance(x, Ends) else x for x in terms)
    products = (_bases(x, whole.variable) for x in outside if not isinstance(x, t.Integral))
    return any(len(x) > 1 and own & set(x) for x in products)


def _of_closed_form(integrals: list[t.Integral], move: Move) -> str | None:
    found = {
        _technique(core, whole, move)
        for whole in integrals
        for core in parts.cores(whole.body, parts.having(whole.variable))
    }
    for technique in (say("Gaussian integral"), names.PARTS, names.SUBSTITUTION):
        if technique in found:
            return technique
    if parts.of_kind(Ends, move.come):
        return say("fundamental theorem of calculus")
    if not found:
        return say("integral of a constant")
    return (
        found.pop() if len(found) == 1 else None if None in found else say("integrate term by term")
    )


def _is_linear(term: Term, x: Ref) -> bool:
    a, b, c = (EVERY_LAW.value(term, {x: value}) for value in (0.2, 0.5, 0.8))
    return agree(a + c, 2 * b)


def _is_power(term: Term, x: Ref) -> bool:
    a, b, c = (EVERY_LAW.value(term, {x: value}) for value in (0.2, 0.4, 0.8))
    return agree(a * c, b * b)


def _inner(term: Term) -> Term | None:
    """The argument of its outermost function."""
    match term:
        case t.Call(_, (inner,)):
            return inner
        case t.Pow(base, exponent):
            return base if t.rational(exponent) is not None else exponent
    return None


def _technique(core: Term, whole: t.Integral, move: Move) -> str | None:
    x = whole.variable
    moving = list(filter(parts.having(x), parts.factors(core)))
    spelt = [y for one in moving for y in walk(move.meaning(one) or one)]
    exponents = [one.exponent for one in parts.of_kind(t.Pow, spelt) if parts.is_exponential(one)]
    squares = [y for one in exponents for y in parts.of_kind(t.Pow, walk(one))]
    if whole.high is t.INFINITY and whole.low is t.Neg(t.INFINITY):
        if any(y.exponent is t.TWO and x in walk(y.base) for y in squares):
            return say("Gaussian integral")
    if _is_power(core, x):
        is_reciprocal = agree(*(EVERY_LAW.value(t.Mul((x, core)), {x: n}) for n in (1, 2)))
        return say("standard integral" if is_reciprocal else "power rule for integrals")
    if parts.arguments(move.come, "arctan", "arcsin") and not parts.arguments(
        walk(core), *_BY_PARTS
    ):
        return say("standard integral")
    others = [one for one in moving if not _is_power(one, x)]
    inner = _inner(others[0]) if len(others) == 1 else None
    if inner and _is_linear(inner, x):
        is_under = others[0] in parts.over_and_under(core)[1]
        if parts.arguments(others, *_BY_PARTS):
            return None if is_under or parts.over_and_under(core)[1] else names.PARTS
        is_wave = parts.arguments(others, "sin", "cos") or parts.is_exponential(others[0])
        if moving[1:]:
            return names.PARTS if is_wave and not parts.over_and_under(core)[1] else None
        if is_wave or inner is x:
            return say("standard integral") if isinstance(others[0], t.Call) or is_wave else None
    return names.SUBSTITUTION if whole.low is UNSAID and _is_composed(core, x, move) else None


def _is_composed(core: Term, x: Ref, move: Move) -> bool:
    """Whether the result has the variable only within one part of the integrand."""

    def without(node: Node, part: Node) -> Node:
        return UNSAID if node is part else map_children(node, lambda child: without(child, part))

    inner = (one for one in walk(core) if one is not x and one is not core and x in walk(one))
    results = [new for _, new in move.pairs if x in walk(new)]
    return bool(results) and any(
        all(x.name not in free_names(without(new, one)) for new in results)
        for one in inner
        if one not in results
    )
