"""Steps with O and o. Whatever those on the left stand for, those on the right can be chosen."""

from dataclasses import replace
from fractions import Fraction

from chalkproof.bind import conventions
from chalkproof.bind.context import Premise
from chalkproof.elaborate.comparison import Comparison
from chalkproof.elaborate.reading import Read, Reading
from chalkproof.elaborate.small_terms import UNREAD
from chalkproof.elaborate.trace import Gap, Order, Width
from chalkproof.elaborate.valuations import is_regular, valuation
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import free_names, free_symbols, map_children, walk
from chalkproof.terms.tree import ZERO, Ref, Term

_MOST_COEFFICIENTS = 7  # each doubles the work; beyond them a limit is taken
_TOO_LARGE = say("the sides differ by more than the term in O-notation allows")


def compared(reading: Reading, left: Read, right: Read, plain: Comparison) -> Comparison | None:
    if not (left.trace.orders or right.trace.orders):
        return None
    given, chosen, (whole, rest) = left.trace.orders or {}, right.trace.orders or {}, plain.terms
    is_expansion = all(not one.written or _is_term(whole, x) for x, one in given.items())
    if not chosen and is_expansion and not _is_polynomial(rest):  # else it drops its remainder
        given, chosen, whole, rest = chosen, given, rest, whole  # an expansion, and what it is of
    unknowns = {one.name for one in (*given, *chosen)}
    moved = (n for x in plain.terms for n in walk(x) if isinstance(n, t.Partial | t.At))
    if plain.sign != "=" or not chosen or any(free_names(n) & unknowns for n in moved):
        raise Unreadable(UNREAD)
    x = _variable(reading, [one.gauge for one in (*given.values(), *chosen.values())])
    order = _allowed(rest, chosen, x)
    rest = _without(rest, set(chosen))
    whole = _without(whole, {c for c, one in given.items() if one == order and _is_term(whole, c)})
    if not is_scalar(whole):
        raise Unreadable(UNREAD)
    is_small, guesses = _direction(reading, x, order, rest)
    gaps = [Gap(UNREAD, Width.TOTAL) for c, one in given.items() if one.is_little and one != order]
    gaps += [Gap(UNREAD)] * bool(given or reading.r.reached(whole) & reading.r.lowered.keys())
    gaps += [Gap(UNREAD, Width.WIDE)] * (not is_small)
    tendencies = (one.text for one in reading.context.premises if _target(one, x))
    explained = frozenset({x.name, *tendencies})
    found = Comparison(
        [], "=", _TOO_LARGE, tuple(gaps), guesses, explained=explained, allows_for_the_rest=True
    )
    power = valuation(order.gauge, x) if is_small else None
    count = power + order.is_little if power is not None else None
    if count in range(1, _MOST_COEFFICIENTS + 1) and all(is_regular(y, x) for y in (whole, rest)):
        assert count is not None
        terms = [_taylor(term, x, int(count)) for term in (whole, rest)]
        failure = say("the first Taylor coefficients of the two sides differ")
        return replace(found, terms=terms, failure=failure)
    _require_plain(reading, t.Add((whole, rest, order.gauge)), x, unknowns, is_small)
    limit = _limit(t.Div(t.minus(whole, rest), order.gauge), x, order.is_little, is_small)
    return replace(found, terms=[limit, ZERO], is_indirect=True)


def _variable(reading: Reading, gauges: list[Term]) -> Ref:
    found = list(free_symbols(*gauges).values())
    if len(found) != 1 or found[0].args or not is_scalar(found[0]):
        raise Unreadable(UNREAD)
    if reading.r.reached(found[0]) != {found[0].name}:
        raise Unreadable(UNREAD)
    return found[0]


def _is_polynomial(term: Term) -> bool:
    match term:
        case t.Div(top, bottom) if not free_names(bottom):
            return _is_polynomial(top)
        case t.Pow(base, t.Num(power)) if power.denominator == 1:
            return _is_polynomial(base)
        case t.Add(parts) | t.Mul(parts):
            return all(map(_is_polynomial, parts))
        case t.Neg(inner):
            return _is_polynomial(inner)
    return not free_names(term) or (isinstance(term, Ref) and not term.args)


def _is_term(whole: Term, unknown: Ref) -> bool:
    """Whether it is added to the rest as it stands."""
    match whole:
        case t.Add(terms):
            return any(_is_term(term, unknown) for term in terms)
        case t.Neg(inner):
            return _is_term(inner, unknown)
    return isinstance(whole, t.Mul) and whole.factors[0] == unknown and len(whole.factors) == 2


def _without(term: Term, unknowns: set[Ref]) -> Term:
    if not free_names(term) & {one.name for one in unknowns}:
        return term
    if isinstance(term, t.Mul) and unknowns & set(term.factors):
        return ZERO
    found = map_children(term, lambda child: _without(child, unknowns))
    if isinstance(found, t.Add):
        kept = tuple(one for one in found.terms if one not in (ZERO, t.Neg(ZERO)))
        return t.Add(kept) if kept[1:] else kept[0] if kept else ZERO
    return found


def _allowed(term: Term, orders: dict[Ref, Order], x: Ref) -> Order:
    """By how much the term can be moved."""
    if len(orders) == 1 and _is_term(term, next(iter(orders))):
        return next(iter(orders.values()))
    power = _reach(term, set(orders), x)
    if power <= 0 or any(one.is_little for one in orders.values()):
        raise Unreadable(UNREAD)
    return Order(t.Pow(x, t.number(power)), written=False)


def _reach(term: Term, unknowns: set[Ref], x: Ref) -> Fraction:
    """The lowest power of x that one of the unknowns is multiplied by."""

    def has(part: Term) -> bool:
        return not unknowns.isdisjoint(walk(part))

    def size(part: Term) -> Fraction:
        known = _without(part, unknowns)
        if (found := valuation(known, x)) is None or free_names(known) - {x.name}:
            raise Unreadable(UNREAD)
        return found

    match term:
        case Ref() if term in unknowns:
            return Fraction(0)
        case t.Neg(inner):
            return _reach(inner, unknowns, x)
        case t.Add(terms):
            return min(_reach(one, unknowns, x) for one in terms if has(one))
        case t.Mul(factors):
            return min(
                _reach(one, unknowns, x) + sum(map(size, factors[:at] + factors[at + 1 :]))
                for at, one in enumerate(factors)
                if has(one)
            )
        case t.Div(top, bottom):
            return _reach(t.Mul((top, t.Pow(bottom, t.Neg(t.ONE)))), unknowns, x)
        case t.Pow(base, power) if k := t.rational(power):
            if (inner_reach := _reach(base, unknowns, x)) > size(base):
                return inner_reach + (k - 1) * size(base)
    raise Unreadable(UNREAD)


def _target(premise: Premise, x: Ref) -> s.Tree | None:
    match premise.relation:
        case s.Relation(((s.Name(x.name, None),), (target,)), (r"\to",)):
            return target
    return None


def _direction(reading: Reading, x: Ref, order: Order, rest: Term) -> tuple[bool, tuple[str, ...]]:
    """Whether x tends to 0, and not to ∞; and the guess, if the document does not say."""
    targets = [target for one in reading.context.premises if (target := _target(one, x))]
    if targets and order.written:
        if targets[-1] not in (s.Infinity(), s.Number(Fraction(0))):
            raise Unreadable(UNREAD)
        return targets[-1] != s.Infinity(), ()
    power = valuation(order.gauge, x)
    terms = rest.terms if isinstance(rest, t.Add) else () if rest == ZERO else (rest,)
    known = [k for term in terms if (k := valuation(term, x)) is not None]
    if x.name in conventions.SMALL or x.name.startswith(r"\Delta") or not order.written:
        is_small = True
    elif x.name in conventions.GROWING:
        is_small = False
    elif power is not None and known and (max(known) <= power) != (min(known) >= power):
        is_small = max(known) <= power
    else:
        raise Unreadable(UNREAD)
    is_evident = x.name in conventions.SMALL
    return is_small, () if is_evident else (x.name + (r" \to 0" if is_small else r" \to \infty"),)


def _require_plain(reading: Reading, term: Term, x: Ref, known: set[str], is_small: bool) -> None:
    """No unknown function, no other size, and nothing that grows more slowly than a logarithm."""
    for node in walk(term):
        match node:
            case Ref(name, args) if name != x.name and name not in known:
                is_constant = is_small or name in conventions.PARAMETERS - conventions.SIZES
                if not is_constant or (args and name not in reading.r.shaper.definitions):
                    raise Unreadable(UNREAD)
            case t.Pow(_, t.Num(power)) if power.denominator == 1:
                pass
            case t.Pow(inner) | t.Call(_, (inner, *_)):
                logs = (n for n in walk(inner) if isinstance(n, t.Call) and n.function == "log")
                if any(x.name in free_names(log) for log in logs):
                    raise Unreadable(UNREAD)


def _limit(ratio: Term, x: Ref, is_little: bool, is_small: bool) -> Term:
    """Zero if the ratio vanishes; or, for O, if it settles: then doubling x leaves it the same."""
    if not is_little:
        ratio = t.minus(ratio, t.At(ratio, x, t.Mul((t.TWO, x))))
    return t.Limit(x, ZERO if is_small else t.INFINITY, t.call("arctan", ratio))


def _taylor(term: Term, small: Ref, order: int) -> Term:
    """The value and the derivatives below `order`, at zero, each over its factorial."""
    derivatives = [term]
    while len(derivatives) < order:
        derivatives.append(t.Div(t.Partial(derivatives[-1], small), t.number(len(derivatives))))
    values = [t.At(derivative, small, ZERO) for derivative in derivatives]
    return t.Matrix(tuple((value,) for value in values)) if order > 1 else values[0]
