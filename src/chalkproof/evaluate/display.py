"""Values at a point, as people read them."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from decimal import Context, Decimal
from itertools import count

from flint import arb, ctx, fmpq

from chalkproof.evaluate.comparison import CAREFUL_WORK, PRECISIONS
from chalkproof.evaluate.compiler import compiled
from chalkproof.evaluate.failures import (
    Imprecise,
    Meter,
    NeedsSmooth,
    NoValue,
    OverBudget,
    Undefined,
)
from chalkproof.evaluate.matrices import Mat, Value, entries, matrix, rows_of
from chalkproof.evaluate.point import Cell, Key, Member, Point, value_of
from chalkproof.evaluate.run import Run
from chalkproof.evaluate.scalars import PRECISION, Scalar
from chalkproof.terms.claims import Claim
from chalkproof.terms.tree import Term, minus

DIGITS = 4
MOST_DIGITS = 100
MOST_MEMBERS = 50  # of one family; a series reads hundreds


@dataclass(frozen=True)
class Given:
    """The value of a symbol at these arguments. Its name has a `#` for each."""

    name: str
    arguments: tuple[str, ...]
    value: str

    @property
    def label(self) -> str:
        name = self.name
        for text in self.arguments:
            if len(text) == 1 and name.find("_{#}") + 2 == name.find("#") > 1:
                name = name.replace("{#}", "#", 1)
            name = name.replace("#", text, 1)
        return name


def describe(claim: Claim, point: Point) -> dict[str, str]:
    return {given.label: given.value for given in givens(claim, point)}


def givens(claim: Claim, point: Point) -> list[Given]:
    """The values that the claim uses at the point, sizes first."""
    run = Run(point.copy(), Meter(CAREFUL_WORK))
    with ctx.workprec(PRECISION):
        for side in (claim.left, claim.right):
            with suppress(NoValue, NeedsSmooth, OverBudget):
                compiled(side)(run)
        names = list(dict.fromkeys(name for name, _ in run.members))
        names.sort(key=lambda name: ("size", "integer", "real").index(run.point.domains[name]))
        members = sorted(run.members, key=lambda m: (names.index(m[0]), list(map(_order, m[1]))))
        shown: Counter[str] = Counter()
        described = []
        for member in members:
            shown[member[0]] += 1
            if shown[member[0]] <= MOST_MEMBERS:
                described.append(Given(member[0], _arguments(member[1]), _member(member, run)))
    return described


def show(term: Term, point: Point, digits: int = DIGITS) -> str:
    """The value of a closed term as a short decimal, or a tuple of them."""
    return _text(_evaluate(term, point, digits), digits)


def show_apart(left: Term, right: Term, point: Point) -> tuple[str, str]:
    """Two values, with enough digits to tell them apart if they differ."""
    values = [_evaluate(side, point, MOST_DIGITS) for side in (left, right)]
    for digits in range(DIGITS, MOST_DIGITS):
        if _text(values[0], digits) != _text(values[1], digits):
            extra = digits if digits == DIGITS else digits + 1
            return _text(values[0], extra), _text(values[1], extra)
    shared, gap = _text(values[1], DIGITS), show(minus(left, right), point)
    if gap[-1].isdigit() and gap != "0":
        return f"{shared} {'-' if gap[0] == '-' else '+'} {gap.lstrip('-')}", shared
    return _text(values[0], DIGITS), shared


def _evaluate(term: Term, point: Point, digits: int) -> Value | str:
    """A word if there is no value."""
    point = point.copy()
    value: Value = "unknown"
    for precision in PRECISIONS:
        run = Run(point, Meter(CAREFUL_WORK))
        try:
            with ctx.workprec(precision):
                value = compiled(term)(run)
        except NeedsSmooth as need:
            point.smooth |= {need.slot}
            return _evaluate(term, point, digits)
        except Imprecise:
            continue
        except Undefined:
            return "undefined"
        except (NoValue, OverBudget):
            break
        balls = [x for x in entries(value) if type(x) is arb]
        if run.estimated or all(x.rel_accuracy_bits() > 3.4 * digits for x in balls):
            break
    return value


def _text(value: Value | str, digits: int) -> str:
    return value if isinstance(value, str) else _tuple(value, lambda x: _decimal(x, digits))


def _tuple(value: Value, number: Callable[[Scalar], str]) -> str:
    def joined(parts: list[str]) -> str:
        return f"({', '.join(parts)})"

    if type(value) is not Mat:
        return number(value)
    if value.columns == 1:
        return joined(list(map(number, value.entries)))
    return joined([joined(list(map(number, row))) for row in rows_of(value)])


def _decimal(x: Scalar, digits: int) -> str:
    if type(x) is fmpq and x.q == 1 and abs(x) < 10 ** max(digits, 9):
        return str(x)
    with ctx.workprec(PRECISIONS[1]):
        ball = arb(x)
        if ball.contains(0):
            return "0"
        digits = max(1, min(digits, int(ball.rel_accuracy_bits() / 3.33)))
        middle, _, scale = ball.mid().mid_rad_10exp(digits + 10)
    rounded = Context(prec=digits).normalize(Decimal(int(middle)))
    leading = rounded.adjusted() + int(scale)
    exact = Context(prec=digits)
    if -5 <= leading < max(digits, 6):
        return f"{exact.scaleb(rounded, int(scale)):f}"
    return f"{exact.scaleb(rounded, -rounded.adjusted()):f}e{leading}"


def _fraction(x: Scalar) -> str:
    """Exact, unless that would be too long to read."""
    return str(x) if type(x) is fmpq and len(str(x)) <= 20 else _decimal(x, 12)


def _order(key: Key) -> tuple[int, Key]:
    return (1, 0) if key is None or isinstance(key, tuple) else (0, key)


def _arguments(keys: tuple[Key, ...]) -> tuple[str, ...]:
    moving = (f"u_{k}" for k in count(1)) if keys.count(None) > 1 else iter("u")
    return tuple(next(moving) if key is None else _tuple(value_of(key), _fraction) for key in keys)


def _member(member: Member, run: Run) -> str:
    rows, columns = run.members[member]
    cells = [(*member, i, j) for i in range(rows) for j in range(columns)]
    return _tuple(matrix(rows, columns, cells), lambda cell: _cell(cell, run))


def _cell(cell: Cell, run: Run) -> str:
    centre = _fraction(run.point.get(cell, run.point.domains[cell[0]]))
    function = next((waves for (own, _), waves in run.waves.items() if own == cell), None)
    if function is None or not function.height:
        return centre
    arity = len(function.waves[0][0])
    names = ["u"] if arity == 1 else [f"u_{k + 1}" for k in range(arity)]
    waves = [
        f"sin({' + '.join(f'{r} {u}' for r, u in zip(rates, names, strict=True))} + {phase})"
        for rates, phase in function.waves
    ]
    text = f"{centre} + {_fraction(function.height)} ({' + '.join(waves)})".replace("+ -", "- ")
    return f"({text}) exp(-|u|^2/2)" if function.fades else text
