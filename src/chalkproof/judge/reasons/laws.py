"""Which laws a step needs beyond school algebra.

A sketch is given a value in floating point. A function whose `Law` is withheld is replaced by an
arbitrary one, so two lines then agree only if the step does without that law. Factors commute.
This only chooses words for a step that is already proved, so one point is enough.
"""

import cmath
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from zlib import crc32

from chalkproof.judge.reasons.parts import stem
from chalkproof.judge.reasons.sketch import EITHER_SIGN, MATRIX, UNSAID, Chance, Moment
from chalkproof.syntax.vocabulary import is_capital
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import children, walk
from chalkproof.terms.tree import Node, Ref, Term


class Law(Enum):
    TRANSPOSE = auto()
    NORM = auto()
    TRACE = auto()
    DETERMINANT = auto()
    SIGMOID = auto()
    TRIGONOMETRY = auto()
    LOGARITHM = auto()
    SUM = auto()
    INTEGRAL = auto()
    VARIANCE = auto()
    MEAN = auto()
    CONDITIONAL = auto()


_FUNCTIONS = {
    "log": (Law.LOGARITHM, lambda x: math.log(abs(x))),
    "sin": (Law.TRIGONOMETRY, cmath.sin),
    "cos": (Law.TRIGONOMETRY, cmath.cos),
    "tan": (Law.TRIGONOMETRY, cmath.tan),
    "cot": (Law.TRIGONOMETRY, lambda x: 1 / cmath.tan(x)),
    "sec": (Law.TRIGONOMETRY, lambda x: 1 / cmath.cos(x)),
    "csc": (Law.TRIGONOMETRY, lambda x: 1 / cmath.sin(x)),
    "sigmoid": (Law.SIGMOID, lambda x: 1 / (1 + cmath.exp(-x))),
    "transpose": (Law.TRANSPOSE, lambda x: x),
    "norm": (Law.NORM, abs),
    "trace": (Law.TRACE, lambda x: x),
    "det": (Law.DETERMINANT, lambda x: abs(x) ** 1.37),
}
_KNOWN: dict[Node, float] = {
    t.Const("e"): math.e,
    Ref(r"\pi"): math.pi,
    Ref("I", (), MATRIX): 1,
    EITHER_SIGN: -1,
}
_OF_MOMENTS = {Law.MEAN, Law.VARIANCE}
_OUTCOME = Ref("outcome")
Point = Mapping[Node, complex]


def law_of(node: Node) -> Law | None:
    match node:
        case t.Call(function) if function in _FUNCTIONS:
            return _FUNCTIONS[function][0]
        case t.Reduce("sum" | "prod"):
            return Law.SUM
        case t.Integral():
            return Law.INTEGRAL
        case Moment(kind=kind):
            return Law.MEAN if kind == "mean" else Law.VARIANCE
        case Chance():
            return Law.CONDITIONAL
    return None


def agree(a: complex, b: complex) -> bool:
    return cmath.isclose(a, b, rel_tol=1e-10, abs_tol=1e-13)


@lru_cache(maxsize=1024)
def _phase(name: str) -> float:
    return crc32(name.encode()) / 2**28


def _arbitrary(name: str, args: Iterable[complex] = ()) -> float:
    """A smooth function of its own for each name, with values well inside (0, 1)."""
    phase = _phase(name)
    for arg in args:
        phase = 1.3 * phase + math.sin(1.7 * arg.real + 0.9 * arg.imag + phase)
    return 0.5 + 0.35 * math.sin(phase)


@dataclass(frozen=True)
class Model:
    """Under an expectation, all names are random but the `constants`."""

    laws: frozenset[Law] = frozenset()
    constants: frozenset[Node] = frozenset()

    def equal(self, a: Term, b: Term) -> bool:
        return agree(self.value(a), self.value(b))

    def value(self, term: Term, at: Point = _KNOWN) -> complex:
        """NaN, which agrees with nothing, where it has none."""
        try:
            return self._value(term, at if at is _KNOWN else {**_KNOWN, **at})
        except (ArithmeticError, ValueError):
            return math.nan

    def _value(self, term: Node, at: Point) -> complex:
        value = self._value
        if term in at:
            return at[term]
        match term:
            case Ref():
                return self._named(term, at)
            case t.Num(number):
                return float(number)
            case t.Mul(factors):
                return math.prod([value(x, at) for x in factors])
            case t.Add(terms):
                return sum([value(x, at) for x in terms])
            case t.Neg(inner):
                return -value(inner, at)
            case t.Div(top, bottom):
                return value(top, at) / value(bottom, at)
            case t.Pow(base, exponent):
                return value(base, at) ** value(exponent, at)
            case t.Call("sqrt", (inner,)):
                return value(inner, at) ** 0.5
            case t.Call(function, args):
                law, known = _FUNCTIONS.get(function, (None, abs))
                values = [value(x, at) for x in args]
                return known(values[0]) if law in self.laws else _arbitrary(function, values)
            case t.Reduce(_, variable, low, high, body) | t.Integral(variable, low, high, body):
                return self._gathered(term, variable, (value(low, at), value(high, at)), body, at)
        return _arbitrary(type(term).__name__, [value(x, at) for x in children(term)])

    def _named(self, name: Ref, at: Point) -> complex:
        if isinstance(name, Moment):
            return self._moment(name, at)
        args = [self._value(x, at) for x in name.args]
        if isinstance(name, Chance) and Law.CONDITIONAL in self.laws:
            letter, givens = name.name.partition("(")[0], args[name.targets :]
            joint, given = (_arbitrary(letter, sorted(map(abs, x))) for x in (args, givens))
            return joint / given if givens else joint
        is_random = _OUTCOME in at and name not in self.constants and name is not UNSAID
        is_random &= not t.is_function_name(name.name)
        return _arbitrary(name.name, [*args, at[_OUTCOME]] if is_random else args)

    def _gathered(
        self, whole: Node, variable: Ref, ends: tuple[complex, complex], body: Term, at: Point
    ) -> complex:
        """As if its range were two points, whose weights add up to its length."""
        operator = whole.operator if isinstance(whole, t.Reduce) else "integral"
        a, b = (self._value(body, {**at, variable: _arbitrary(x, ends)}) for x in "ab")
        if law_of(whole) not in self.laws:
            return _arbitrary(operator, (a, b, *ends))
        first = _arbitrary("weight", ends)
        second = ends[1] - ends[0] + (operator != "integral") - first
        return abs(a) ** first * abs(b) ** second if operator == "prod" else a * first + b * second

    def _moment(self, moment: Moment, at: Point) -> complex:
        own, givens = moment.args[: moment.targets], moment.args[moment.targets :]
        weight = _arbitrary(moment.name, [self._value(x, _KNOWN) for x in givens])
        a, b = ([self._value(x, {**at, _OUTCOME: n}) for x in own] for n in (1, 2))
        if law_of(moment) not in self.laws:
            return _arbitrary(moment.kind, (weight, *a, *b))
        if moment.kind == "mean":
            return weight * a[0] + (1 - weight) * b[0]
        return weight * (1 - weight) * (a[0] - b[0]) * (a[-1] - b[-1])


ALGEBRA, EVERY_LAW = Model(), Model(frozenset(Law))


def needed(before: Term, after: Term, laws: set[Law]) -> frozenset[Law] | None:
    """As few of these laws as make the two equal. `None` if all of them do not."""
    constants = _constants(t.Add((before, after))) if laws & _OF_MOMENTS else frozenset()

    def suffice(some: set[Law]) -> bool:
        return Model(frozenset(some), constants).equal(before, after)

    if suffice(set()):
        return frozenset()
    if not (laws and suffice(laws)):
        return None
    for law in Law:
        if law in laws and len(laws) > 1 and suffice(laws - {law}):
            laws = laws - {law}
    return frozenset(laws)


def _constants(lines: Term) -> frozenset[Node]:
    """What stands outside every expectation; and small letters, where capitals are random."""
    fixed = _outside_moments(lines)
    inside = {x for x in walk(lines) if type(x) is Ref and x not in fixed}
    small = {x for x in inside if not is_capital(stem(x))}
    return frozenset(fixed | small if small != inside else fixed)


def _outside_moments(node: Node) -> set[Node]:
    if isinstance(node, Moment):
        return set()
    return {node}.union(*map(_outside_moments, children(node)))
