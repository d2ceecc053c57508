"""Finds the general term of a sum from the terms that are written."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import islice, product
from math import factorial, prod
from typing import Any, TypeAlias

from chalkproof.syntax import ellipses
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import (
    children,
    free_names,
    free_symbols,
    map_children,
    size_of,
    substitute,
)
from chalkproof.terms.tree import ONE, Ref, Term

INDEX = Ref(ellipses.INDEX, domain="integer")
_FEWEST = 3  # terms that show a pattern
_LARGEST_TERM = 40
_MOST_CANDIDATES, _MOST_TERMS, _LARGEST_POWER = 200, 1000, 200
_Value: TypeAlias = tuple[Fraction, frozenset[tuple[object, Fraction]]]


@dataclass(frozen=True)
class Run:
    """The sum of `body` for INDEX from `low` to `high`."""

    body: Term
    low: int
    high: Term


def run_of(terms: Sequence[Term]) -> Run | None:
    """Each number of the last term grows by a simple rule, which gives all the terms before it."""
    return _run_of(tuple(terms))


@lru_cache(maxsize=256)  # a line is read again for each edit that is tried
def _run_of(terms: tuple[Term, ...]) -> Run | None:
    if len(terms) < _FEWEST or size_of(terms[-1]) > _LARGEST_TERM:
        return None
    sizes = list(map(_unsigned, terms))
    rules = [list(_rules(values, len(terms) - 1)) for values in _slots(sizes)]
    signs = (ONE, t.Neg(ONE), *(t.Pow(t.Neg(ONE), _line(1, shift)) for shift in (0, 1)))
    for choice in islice(product(*rules), _MOST_CANDIDATES):
        size = _filled(sizes[-1], iter(choice))
        for body in (size if sign == ONE else t.Mul((sign, size)) for sign in signs):
            if INDEX.name in free_names(size) and _gives(body, 0, terms):
                return Run(body, 0, t.INFINITY)
    return None


def run_up_to(front: Sequence[Term], last: Term) -> Run | None:
    """The last term is the general one, at a letter that the first terms lack; or a number."""
    new = free_names(last) - free_names(t.Add(tuple(front)))
    if len(new) == 1 and len(front) > 1 and not (end := free_symbols(last)[min(new)]).args:
        body = substitute(last, {end.name: INDEX})
        return next((Run(body, low, end) for low in range(5) if _gives(body, low, front)), None)
    if not new and (run := run_of(front)):
        for place in range(len(front), _MOST_TERMS):
            if _gives(run.body, place, [last]):
                return Run(run.body, 0, t.number(place))
    return None


def _gives(body: Term, low: int, terms: Sequence[Term]) -> bool:
    try:
        return all(
            _value(substitute(body, {INDEX.name: t.number(place)})) == _value(term)
            for place, term in enumerate(terms, low)
        )
    except ZeroDivisionError:
        return False


def _unsigned(term: Term) -> Term:
    return _unsigned(term.term) if isinstance(term, t.Neg) else term


def _numbers(node: t.Node) -> list[Fraction]:
    if isinstance(node, t.Num):
        return [node.value]
    parts = node.args if isinstance(node, Ref) else children(node)
    return [number for part in parts for number in _numbers(part)]


def _filled(node: Any, numbers: Iterator[Term]) -> Any:
    if isinstance(node, t.Num):
        return next(numbers)
    if isinstance(node, Ref):
        args = tuple(_filled(arg, numbers) for arg in node.args)
        return Ref(node.name, args, node.shape, node.domain)
    return map_children(node, lambda child: _filled(child, numbers))


def _slots(terms: Sequence[Term]) -> list[tuple[Fraction, ...]]:
    """The numbers at each place of the last term, after those of the one before if it is alike."""
    forms = [_filled(term, iter([ONE] * len(_numbers(term)))) for term in terms[-2:]]
    alike = terms[-2:] if forms[0] == forms[1] else terms[-1:]
    return list(zip(*map(_numbers, alike), strict=True))


def _line(slope: int | Fraction, start: int | Fraction) -> Term:
    step: Term = INDEX if slope in (1, -1) else t.Mul((t.Num(abs(Fraction(slope))), INDEX))
    step = step if slope > 0 else t.Neg(step)
    return t.Add((step, t.number(start))) if start else step


def _rules(values: tuple[Fraction, ...], place: int) -> Iterator[Term]:
    """Formulas in INDEX that give the last value at `place`, and the value before it."""
    *before, last = values
    if not before or before[0] == last:
        yield t.Num(last)
    if before == [last]:
        return
    for step in [last - before[0]] if before else (1, 2):
        yield _line(step, last - step * place)
    ratios = [last / before[0]] if before and before[0] else map(Fraction, (2, 3))
    for ratio in filter(None, ratios):
        first, growth = last / ratio**place, t.Pow(t.Num(ratio), INDEX)
        if first.denominator == 1 or last.denominator > 1:
            yield growth if first == 1 else t.Mul((t.Num(first), growth))
    for line in (_line(step, start) for step in (1, 2) for start in range(4)):
        powers = (t.Pow(line, t.number(power)) for power in (2, 3, 4))
        for rule in (t.call("factorial", line), *powers):
            if _gives(rule, place + 1 - len(values), list(map(t.Num, values))):
                yield rule


@lru_cache(maxsize=4096)
def _value(term: Term) -> _Value:
    """A number times powers of what is not one: equal for `x` and `1x¹/1!`."""
    number, powers = _monomial(term)
    return number, frozenset(pair for pair in powers.items() if pair[1])


def _monomial(term: Term) -> tuple[Fraction, dict[object, Fraction]]:
    match term:
        case t.Num(value):
            return value, {}
        case t.Neg(inner):
            return _monomial(t.Mul((t.Num(Fraction(-1)), inner)))
        case t.Div(top, bottom):
            return _monomial(t.Mul((top, t.Pow(bottom, t.Neg(ONE)))))
        case t.Mul(factors):
            parts, powers = list(map(_monomial, factors)), dict[object, Fraction]()
            for base, power in (pair for _, own in parts for pair in own.items()):
                powers[base] = powers.get(base, 0) + power
            return prod((number for number, _ in parts), start=Fraction(1)), powers
        case t.Pow(base, exponent):
            (number, inside), (power, letters) = _monomial(base), _value(exponent)
            is_small = abs(power) * number.numerator.bit_length() <= _LARGEST_POWER
            if not letters and power.denominator == 1 and (is_small or abs(number) == 1):
                return number ** int(power), {x: k * power for x, k in inside.items()}
        case t.Add(terms) if not any(_value(one)[1] for one in terms):
            return sum((_value(one)[0] for one in terms), Fraction(0)), {}
        case t.Call("factorial", (count,)) if (found := _value(count))[0] in range(30):
            if not found[1]:
                return Fraction(factorial(int(found[0]))), {}
    inner_terms = term.args if isinstance(term, Ref) else children(term)
    label = getattr(term, "name", None) or getattr(term, "function", type(term))
    inside_values = tuple(_value(x) if isinstance(x, Term) else x for x in inner_terms)
    return Fraction(1), {(label, inside_values): Fraction(1)}
