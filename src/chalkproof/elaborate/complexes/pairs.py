"""A closed term with complex numbers in it, as its real and imaginary parts."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from fractions import Fraction
from functools import cache, reduce
from math import prod
from typing import Any, NamedTuple

from chalkproof.elaborate.complexes.marks import CONJUGATE, PARTS, REAL_PART, UNIT
from chalkproof.elaborate.exact import exact_value
from chalkproof.elaborate.shaping import filled
from chalkproof.messages import say
from chalkproof.syntax.atoms import Unreadable
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.traverse import children, free_names, map_children
from chalkproof.terms.tree import ONE, TWO, ZERO, Condition, Ref, Term

IMAGINARY = r"\Im "  # begins the name of a letter's imaginary part; the real part keeps the name
_HIGHEST_POWER = 64
_NOT_READ = say("this operation is not read on complex numbers")
_BRANCH = say("a root, a power or a logarithm of a complex number has more than one value")


class Pair(NamedTuple):
    """A part that vanishes is `ZERO`, whatever its shape."""

    real: Term
    imaginary: Term = ZERO

    @property
    def is_real(self) -> bool:
        return self.imaginary == ZERO

    @property
    def conjugate(self) -> "Pair":
        return Pair(self.real, _negated(self.imaginary))

    @property
    def squared_modulus(self) -> Term:
        return _sum(t.Pow(_unsigned(x), TWO) for x in self if x != ZERO)

    def each(self, linear: Callable[[Term], Term]) -> "Pair":
        return Pair(*(x if x == ZERO else linear(x) for x in self))

    def times(self, other: "Pair") -> "Pair":
        (a, b), (c, d) = self, other
        if other == self.conjugate and not self.is_real and all(map(is_scalar, self)):
            return Pair(self.squared_modulus)
        return Pair(
            _sum([_product(a, c), _negated(_product(b, d))]), _sum([_product(a, d), _product(b, c)])
        )

    def over(self, other: "Pair") -> "Pair":
        if other.is_real:
            return Pair(t.Div(self.real, other.real), self.each(lambda x: t.Div(x, other.real))[1])
        if angle := other.angle:
            return self.times(_turn(t.Neg(angle)))
        return self.times(other.conjugate).over(Pair(other.squared_modulus))

    @property
    def angle(self) -> Term | None:
        """If it is plainly on the unit circle."""
        match self.real, _unsigned(self.imaginary):
            case t.Call("cos", (angle,)), t.Call("sin", (same,)) if angle == same:
                pass
            case t.Num(0), t.Num(1):
                angle = t.Div(t.Const("pi"), TWO)
            case _:
                return None
        return t.Neg(angle) if isinstance(self.imaginary, t.Neg) else angle


class Splitter:
    """The `letters` are complex, and all others real. Raises `Unreadable` where it cannot split."""

    def __init__(self, letters: frozenset[str]) -> None:
        self._letters = letters
        self.pair = cache(self._pair)

    def real(self, term: Term) -> Term:
        if not (found := self.pair(term)).is_real:
            raise Unreadable(_NOT_READ)
        return found.real

    def condition(self, condition: Condition) -> Condition:
        match condition:
            case t.Compare("=" | "!=" as sign, left, right):
                a, b = self.pair(left), self.pair(right)
                if not (a.is_real and b.is_real):
                    parts = zip(in_full(a, left), in_full(b, right), strict=True)
                    both = tuple(t.Compare(sign, x, y) for x, y in parts)
                    return t.AllOf(both) if sign == "=" else t.AnyOf(both)
        return map_children(condition, self._real_part_of_a_whole)

    def _real_part_of_a_whole(self, node: Any) -> t.Node:
        return self.condition(node) if isinstance(node, Condition) else self.real(node)

    def _pair(self, term: Term) -> Pair:
        pair = self.pair
        match term:
            case Ref() if term == UNIT:
                return Pair(ZERO, ONE)
            case Ref(name, (inner,)) if name in PARTS:
                found = pair(inner)
                return found.conjugate if name == CONJUGATE else Pair(found[name != REAL_PART])
            case Ref(name, args) if name in self._letters:
                own = replace(term, args=tuple(map(self.real, args)))
                return Pair(own, replace(own, name=IMAGINARY + name))
            case t.Call("sqrt" | "log" | "root" as function, (inner, *_)):
                if function == "sqrt" and (value := exact_value(inner) or 0) < 0:
                    return Pair(ZERO, t.call("sqrt", t.number(-value)))
                self._require_one_value(inner)
            case t.Mul() | t.Div() | t.Pow() if free_names(term) == {UNIT.name} and (
                polar := self._polar(term)
            ):
                return Pair(polar[0]).times(_turn(polar[1]))
            case t.Pow(base, exponent) if is_scalar(base):
                return self._power(base, exponent)
        if all(pair(child).is_real for child in children(term) if isinstance(child, Term)):
            return Pair(map_children(term, self._real_part_of_a_whole))
        return self._composed(term)

    def _composed(self, term: Term) -> Pair:
        pair = self.pair
        match term:
            case t.Add(terms):
                return Pair(*map(_sum, zip(*map(pair, terms), strict=True)))
            case t.Neg(inner):
                return pair(inner).each(_negated)
            case t.Mul(factors):
                return reduce(Pair.times, map(pair, factors))
            case t.Div(top, bottom):
                return pair(top).over(pair(bottom))
            case t.Pow(base, t.Num(count)) if count in range(1, 5):
                return reduce(Pair.times, [pair(base)] * int(count))
            case t.Call("abs", (inner,)) if is_scalar(inner):
                return Pair(self._modulus(inner))
            case t.Call(function, (inner,)) if function in ENTIRE and is_scalar(inner):
                return ENTIRE[function](*pair(inner))
            case t.Call("transpose" | "trace" as function, (inner,)):
                return pair(inner).each(lambda x: t.call(function, x))
            case t.Call("det", (inner,)) if t.rational(shape_of(inner)[0]) in (2, 3):
                places = list(map(t.number, range(1, 3 if shape_of(inner)[0] == TWO else 4)))
                return pair(_determinant(inner, places, places))
            case t.Entry(matrix, row, column):
                return pair(matrix).each(lambda x: t.Entry(x, self.real(row), self.real(column)))
            case t.Matrix(rows):
                grids = (tuple(tuple(pair(x)[k] for x in row) for row in rows) for k in (0, 1))
                return Pair(*map(t.Matrix, grids))
            case t.Reduce("sum", body=body) | t.Integral(body=body) | t.Limit(body=body):
                frame = map_children(replace(term, body=ZERO), self._real_part_of_a_whole)
                return pair(body).each(lambda x: replace(frame, body=x))
            case t.Derivative(variable, body):
                return pair(body).each(lambda x: t.Derivative(variable, x))
        raise Unreadable(_NOT_READ)

    def _polar(self, term: Term) -> tuple[Term, Term] | None:
        """The factor and the angle of a product of phasors, whose angles are then added."""
        match term:
            case t.Pow(t.Const("e"), exponent) if self.pair(exponent).real == ZERO:
                return ONE, self.pair(exponent).imaginary
            case t.Pow(base, exponent) if is_whole(exponent) and (found := self._polar(base)):
                return t.Pow(found[0], exponent), t.Mul((exponent, found[1]))
            case t.Mul(factors) if all(parts := list(map(self._polar, factors))):
                sizes, angles = zip(*filter(None, parts), strict=True)
                return _product(*sizes), _sum(angles)
            case t.Div(top, bottom) if (a := self._polar(top)) and (b := self._polar(bottom)):
                return t.Div(a[0], b[0]), _sum([a[1], _negated(b[1])])
        is_real = is_scalar(term) and not free_names(term) and self.pair(term).is_real
        return (term, ZERO) if is_real else None

    def _require_one_value(self, base: Term) -> None:
        found = self.pair(base)
        if not (found.is_real and _is_written_as_positive(base)):
            raise Unreadable(_BRANCH)

    def _power(self, base: Term, exponent: Term) -> Pair:
        low, high, count = self.pair(base), self.pair(exponent), exact_value(exponent)
        if base == t.Const("e"):
            return Pair(t.Pow(base, high.real)) if high.is_real else _exp(*high)
        if not is_whole(exponent) and not (count is not None and count.denominator == 1):
            if not (low.is_real and high.is_real and free_names(exponent)):
                self._require_one_value(base)
            if not high.is_real:
                return _exp(*high.times(Pair(t.call("log", low.real))))
        if low.is_real:
            return Pair(t.Pow(low.real, high.real))
        if count is not None and abs(count) <= _HIGHEST_POWER:
            whole = _raised(low, abs(int(count)))
            return whole if count >= 0 else Pair(ONE).over(whole)
        if angle := low.angle:
            return _turn(t.Mul((high.real, angle)))
        if isinstance(base, t.Mul):
            return self.pair(t.Mul(tuple(t.Pow(x, exponent) for x in base.factors)))
        raise Unreadable(_NOT_READ)

    def _modulus(self, term: Term) -> Term:
        found = self.pair(term)
        match term:
            case _ if found.is_real or found.real == ZERO:
                return t.call("abs", _sum(found))
            case _ if found.angle:
                return ONE
            case t.Mul(factors) if all(map(is_scalar, factors)):
                return t.Mul(tuple(map(self._modulus, factors)))
            case t.Div(top, bottom):
                return t.Div(self._modulus(top), self._modulus(bottom))
            case t.Pow(base, exponent) if is_whole(exponent):
                return t.Pow(self._modulus(base), exponent)
        return t.call("sqrt", found.squared_modulus)


def in_full(pair: Pair, like: Term) -> Pair:
    """With matrices of zeros where its shape needs them."""
    zero = ZERO if is_scalar(like) else filled(ZERO, shape_of(like))
    return Pair(*(zero if part == ZERO else part for part in pair))


def is_whole(term: Term) -> bool:
    match term:
        case t.Num(value):
            return value.denominator == 1
        case Ref(domain=domain):
            return domain != "real"
        case t.Pow(base, t.Num(power)):
            return power.denominator == 1 and is_whole(base)
        case t.Add(parts) | t.Mul(parts):
            return all(map(is_whole, parts))
    return isinstance(term, t.Neg) and is_whole(term.term)


def _is_written_as_positive(node: t.Node) -> bool:
    """It has a minus sign only where that cannot make it negative."""
    match node:
        case Term() if (value := exact_value(node)) is not None:
            return value >= 0
        case t.Call("abs" | "exp") | t.Pow(t.Const()) | Ref():
            return True
        case t.Pow(_, t.Num(power)) if power % 2 == 0:
            return True
        case t.Neg() | t.Call("sin" | "cos" | "tan" | "log"):
            return False
    return all(map(_is_written_as_positive, children(node)))


def _determinant(matrix: Term, rows: list[Term], columns: list[Term]) -> Term:
    if not rows:
        return ONE
    terms: list[Term] = []
    for place, column in enumerate(columns):
        minor = _determinant(matrix, rows[1:], columns[:place] + columns[place + 1 :])
        terms.append(t.Mul((t.number((-1) ** place), t.Entry(matrix, rows[0], column), minor)))
    return t.Add(tuple(terms))


def _negated(term: Term) -> Term:
    return term if term == ZERO else term.term if isinstance(term, t.Neg) else t.Neg(term)


def _unsigned(term: Term) -> Term:
    return term.term if isinstance(term, t.Neg) else term


def _sum(terms: Iterable[Term]) -> Term:
    kept = [term for term in terms if term != ZERO]
    values = [x for x in map(t.rational, kept) if x is not None]
    if len(values) == len(kept):
        return t.number(sum(values, Fraction(0)))
    return kept[0] if len(kept) == 1 else t.Add(tuple(kept))


def _product(*factors: Term) -> Term:
    values = [x for x in map(t.rational, factors) if x is not None]
    if len(values) == len(factors) or ZERO in factors:
        return t.number(prod(values))
    kept = tuple(factor for factor in factors if factor != ONE)
    return kept[0] if len(kept) == 1 else t.Mul(kept)


def _raised(base: Pair, count: int) -> Pair:
    if count < 2:
        return base if count else Pair(ONE)
    half = _raised(base, count // 2)
    return half.times(half).times(_raised(base, count % 2))


def _turn(angle: Term) -> Pair:
    return Pair(t.call("cos", angle), t.call("sin", angle))


def _exp(x: Term, y: Term) -> Pair:
    return _turn(y) if x == ZERO else Pair(t.call("exp", x)).times(_turn(y))


def _addition_law(real: str, imaginary: str, sign: int) -> Callable[[Term, Term], Pair]:
    """Each word pairs the function of x with that of y."""

    def part(words: str, x: Term, y: Term) -> Term:
        return t.Mul(tuple(map(t.call, words.split(), (x, y))))

    return lambda x, y: Pair(part(real, x, y), _product(t.number(sign), part(imaginary, x, y)))


# The value of each function at x + iy.
ENTIRE: dict[str, Callable[[Term, Term], Pair]] = {
    "exp": _exp,
    "sin": _addition_law("sin cosh", "cos sinh", 1),
    "cos": _addition_law("cos cosh", "sin sinh", -1),
    "sinh": _addition_law("sinh cos", "cosh sin", 1),
    "cosh": _addition_law("cosh cos", "sinh sin", 1),
}
