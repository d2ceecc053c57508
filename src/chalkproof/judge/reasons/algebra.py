"""The name of a piece of school algebra, by the forms of what it starts and ends with."""

from collections.abc import Iterator

from chalkproof.judge.reasons import parts
from chalkproof.judge.reasons.laws import Law, Model
from chalkproof.judge.reasons.move import Move
from chalkproof.judge.reasons.sketch import UNSAID, product
from chalkproof.messages import say
from chalkproof.prove import names
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import free_names, map_children, size_of, walk
from chalkproof.terms.tree import Term

_OF_VECTORS = frozenset({Law.TRANSPOSE, Law.NORM})  # which an expansion uses in passing
_MODEL = Model(_OF_VECTORS)


def of_change(move: Move) -> str | None:
    if not move.pairs or move.method == names.EXPONENTS:
        return None
    if not move.is_exact and move.laws is None:
        return _up_to_a_constant(move)
    if move.laws is None or not move.laws <= _OF_VECTORS:
        return None
    found = {_of_pair(*pair) for pair in move.rewritten}
    if len(found) > 1:
        found -= {say("reorder"), None}
    return found.pop() if len(found) == 1 else say("simplify")


def _up_to_a_constant(move: Move) -> str | None:
    old, new = move.old, move.new
    if move.sign == r"\propto" and set(parts.factors(new)) < set(parts.factors(old)):
        return say("drop constant factors")
    if set(parts.summands(new)) < set(parts.summands(old)):
        return say("drop constant terms")
    if move.definitions:
        return None
    if _completes_a_square(old, new):
        return say("complete the square")
    return say("expand") if _squared(old) - _squared(new) and not _squared(new) else None


def _of_pair(old: Term, new: Term) -> str | None:
    if not free_names(old) - {UNSAID.name} and (
        t.rational(new) is not None or not _has_fraction(new)
    ):
        return _of_roots(old, new)
    if _unordered(old) is _unordered(new):
        return None if old is new or _has_matrix(old) else say("reorder")
    if _completes_a_square(old, new) and all(parts.summands(x)[1:] for x in (old, new)):
        return say("complete the square")
    return _inserted(old, new) or _of_fractions(old, new) or _of_brackets(old, new)


def _of_roots(old: Term, new: Term) -> str | None:
    if _is_rationalised(old, new):
        return say("rationalise the denominator")
    roots = [parts.arguments(walk(x), "sqrt") for x in (old, new)]
    return say("simplify the root") if all(roots) and roots[0] != roots[1] else None


def _inserted(old: Term, new: Term) -> str | None:
    """Something is put in together with its inverse."""
    if size_of(new) > size_of(old):
        for x in map(parts.quoted, _cancelling_factors(new)):
            if x and not any(_cancelling_factors(old)):
                return say("multiply and divide by {x}", x=x)
        for x in map(parts.quoted, _cancelling_terms(new)):
            if x and not any(_cancelling_terms(old)):
                return say("add and subtract {x}", x=x)
    return None


def _cancelling_factors(term: Term) -> Iterator[Term]:
    over, under = parts.over_and_under(term)
    return (x for x in over if x in under)


def _cancelling_terms(term: Term) -> Iterator[Term]:
    for one in parts.of_kind(t.Add, walk(term)):
        terms = parts.summands(one)
        yield from (x for x in terms if t.Neg(x) in terms)


def _denominators(term: Term) -> list[Term]:
    return [product(parts.over_and_under(x)[1]) for x in parts.summands(parts.unsigned(term))]


def _has_fraction(term: Term) -> bool:
    return any(x is not t.ONE for x in _denominators(term))


def _has_matrix(term: Term) -> bool:
    return any(not is_scalar(x) for x in parts.of_kind(t.Ref, walk(term)))


def _is_rationalised(old: Term, new: Term) -> bool:
    below = [parts.arguments(walk(t.Add(tuple(_denominators(x)))), "sqrt") for x in (old, new)]
    return bool(below[0] and not below[1] and parts.arguments(walk(new), "sqrt")) and _has_fraction(
        new
    )


def _of_fractions(old: Term, new: Term) -> str | None:
    if not _has_fraction(old):
        return None
    if set(_cancelling_factors(old)) - set(_cancelling_factors(new)):
        return say("cancel")
    before, after = _denominators(old), _denominators(new)
    if before[1:]:
        return _joined(before, after) if isinstance(parts.unsigned(new), t.Div | t.Add) else None
    if after[1:]:
        is_compound = parts.of_kind(t.Add, walk(before[0])) and before[0] not in after
        is_nested = any(map(_has_fraction, parts.factors(old)))
        if is_compound and not is_nested and len(set(filter(free_names, after))) > 1:
            return say("partial fractions")
        return say("split the fraction") if isinstance(parts.unsigned(old), t.Div) else None
    if _is_rationalised(old, new):
        return say("rationalise the denominator")
    if isinstance(old, t.Div) and any(map(_has_fraction, (old.numerator, old.denominator))):
        return say("simplify the fraction") if size_of(new) < size_of(old) else None
    (a, b), (c, d) = (map(product, parts.over_and_under(x)) for x in (old, new))
    is_smaller = size_of(d) < size_of(b) and size_of(c) <= size_of(a) and not _MODEL.equal(b, d)
    return say("cancel") if is_smaller and not any(map(_has_fraction, parts.factors(c))) else None


def _joined(before: list[Term], after: list[Term]) -> str | None:
    """By the denominators of their terms."""
    if len(set(after)) > 1 or t.ONE in after:
        return None
    if len(set(before)) > 1:
        return say("common denominator")
    return None if after[1:] else say("combine the fractions")


def _brackets(term: Term) -> set[Term]:
    """The sums in it that are multiplied, raised or negated. Not those in a function's argument."""
    match term:
        case t.Add(terms):
            return set().union(*map(_brackets, terms))
        case t.Neg(inner) | t.Call("transpose" | "norm", (inner,)):
            inside: tuple[Term, ...] = (inner,)
        case t.Pow(base, t.Num()):
            inside = (base,)
        case t.Mul(factors):
            inside = factors
        case t.Div(top, bottom):
            return _brackets(top) | _brackets(bottom)
        case _:
            return set()
    return {_unordered(x) for x in inside if isinstance(x, t.Add)}.union(*map(_brackets, inside))


def _unordered(term: Term) -> Term:
    """The same for any order of its terms and factors."""
    match term:
        case t.Add():
            return t.Add(tuple(sorted(map(_unordered, parts.summands(term)), key=hash)))
        case t.Mul(factors):
            return t.Mul(tuple(sorted(map(_unordered, factors), key=hash)))
        case t.Neg() | t.Div():
            return map_children(term, _unordered)
    return term


def _only_bracketed(term: Term, other: Term) -> set[Term]:
    """Its brackets whose contents the other does not have."""
    return _brackets(term) - set(map(_unordered, parts.of_kind(t.Add, walk(other))))


def _squared(term: Term) -> set[Term]:
    """The sums that are squared, or stand on both sides of a quadratic form."""
    found: set[Term] = set()
    for node in walk(term):
        match node:
            case t.Pow(t.Add() as base, t.TWO) | t.Pow(t.Call("norm", (t.Add() as base,)), t.TWO):
                found.add(base)
            case t.Mul(factors):
                found |= {x for x in parts.arguments(factors, "transpose") if x in factors}
    return {x for x in found if isinstance(x, t.Add)}


def _completes_a_square(old: Term, new: Term) -> bool:
    fresh = _squared(new) - set(walk(old))
    return len(fresh) == 1 and _squared(old) <= _squared(new)


def _is_conjugate_pair(term: Term) -> bool:
    match parts.over_and_under(term):
        case [t.Add((a, b)), t.Add((c, d))], []:
            return {a, t.Neg(b)} == {c, d} or {c, t.Neg(d)} == {a, b}
    return False


def _of_brackets(old: Term, new: Term) -> str | None:
    opened, closed = _only_bracketed(old, new), _only_bracketed(new, old)
    terms, kept = parts.summands(old), parts.summands(new)
    if (_is_conjugate_pair(old) and len(kept) == 2) or (
        _is_conjugate_pair(new) and len(terms) == 2
    ):
        return say("difference of squares")
    if closed and not opened and len(kept) < len(terms):
        shared = set.intersection(*(set(parts.factors(x)) for x in terms))
        if kept[1:]:
            return say("collect terms")
        return say("take out a common factor" if shared & set(parts.factors(new)) else "factorise")
    if opened and not closed:
        is_shorter = size_of(new) < size_of(old) and len(kept) <= len(terms)
        if not is_shorter:
            return say("expand")
        return say("expand and simplify" if terms[1:] or kept[1:] else "simplify")
    if opened and closed and _squared(old) - _squared(new):
        return say("expand and collect terms" if kept[1:] else "expand")
    if (
        not (opened or closed)
        and len(kept) < len(terms)
        and t.ZERO not in map(parts.unsigned, terms)
    ):
        if set(kept) <= {*terms, t.ZERO}:
            return say("the terms cancel")
        return say("collect terms") if _has_fraction(old) or not _has_fraction(new) else None
    if closed and not kept[1:] and len(parts.factors(new)) > len(parts.factors(old)):
        return say("factorise") if not _has_fraction(new) else say("take out a common factor")
    if size_of(new) < size_of(old):
        return None if _has_matrix(old) else say("simplify")
    return say("regroup") if opened or closed else None
