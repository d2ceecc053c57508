"""The last resort for assumptions: z3 proposes values, which are then checked like any others."""

import operator
from collections.abc import Collection
from functools import reduce
from importlib import import_module
from typing import Any

from flint import fmpq

from chalkproof.evaluate.assumptions import Atom
from chalkproof.evaluate.draws import Dice
from chalkproof.evaluate.failures import Meter, NoValue
from chalkproof.evaluate.obstacles import Obstacle
from chalkproof.evaluate.point import Cell, Point, key_of
from chalkproof.evaluate.run import Run
from chalkproof.evaluate.scalars import Scalar, integer
from chalkproof.evaluate.solvers import nearest
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar

_RELATIONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_EFFORT = 100_000  # z3's own count of work, for each question
_START_WORK = 15_000
_MOST_UNKNOWNS = 12
_HIGHEST_POWER = 6
# z3 does not count arithmetic on algebraic numbers as work, so their likely length is bounded here.
_MOST_DIGITS = 256
_SHORT = 1000  # the largest denominator of an old value that a nonlinear problem is asked to keep


class _Inexpressible(Exception):
    """A condition that is not put to z3."""


def satisfy(
    atoms: list[Atom], point: Point, meter: Meter, fixed: Collection[Cell], dice: Dice
) -> dict[Cell, Scalar]:
    """New values that meet the polynomial atoms, keeping old ones where it can. May be empty."""
    meter.charge(_START_WORK)
    problem = _Problem(point, meter, fixed)
    for atom in atoms:
        try:
            problem.solver.add(problem.condition(atom.condition, atom))
        except (NoValue, _Inexpressible):
            continue
    if not 0 < len(problem.unknowns) <= _MOST_UNKNOWNS:
        return {}
    degree = max(map(problem.degree, problem.solver.assertions()), default=1)
    if degree > 1 and problem.digits * degree ** len(problem.unknowns) > _MOST_DIGITS:
        return {}
    best = problem.solution()
    for cell in dice.shuffled(list(problem.unknowns))[: 4 if best else 0]:
        old = point.cells[cell] if degree == 1 else nearest(point.cells[cell], _SHORT)
        problem.solver.push()
        problem.solver.add(problem.unknowns[cell] == problem.number(old))
        if found := problem.solution():
            best = found
        else:
            problem.solver.pop()
    return best


class _Problem:
    """Sizes, and whatever is not a polynomial, keep the values that they have at the point."""

    def __init__(self, point: Point, meter: Meter, fixed: Collection[Cell]) -> None:
        self.z3 = import_module("z3")  # slow to load, and seldom needed
        self.context = self.z3.Context()  # a fresh one, so that earlier questions leave no trace
        self.solver = self.z3.Solver(ctx=self.context)
        self.solver.set("rlimit", _EFFORT)
        self.run = Run(point, meter)
        self.fixed = fixed
        self.unknowns: dict[Cell, Any] = {}
        self.digits = 1  # of the longest number
        self.degrees: dict[int, int] = {}

    def degree(self, formula: Any) -> int:
        """In the unknowns. A quotient counts as a product."""
        z3, key = self.z3, formula.get_id()
        if key not in self.degrees:
            parts = [self.degree(part) for part in formula.children()]
            if not parts:
                self.degrees[key] = int(formula.decl().kind() == z3.Z3_OP_UNINTERPRETED)
            else:
                is_product = z3.is_mul(formula) or z3.is_div(formula)
                self.degrees[key] = sum(parts) if is_product else max(parts)
        return self.degrees[key]

    def solution(self) -> dict[Cell, Scalar]:
        self.run.meter.charge(3000)
        if self.solver.check() != self.z3.sat:
            return {}
        model, found = self.solver.model(), {}
        for cell, unknown in self.unknowns.items():
            x = model.eval(unknown, model_completion=True)
            x = x.approx(20) if self.z3.is_algebraic_value(x) else x
            found[cell] = fmpq(x.numerator_as_long(), x.denominator_as_long())
        return found if all(self.run.point.admits(*item) for item in found.items()) else {}

    def number(self, x: Scalar) -> Any:
        text = str(nearest(x, 10**30))
        self.digits = max(self.digits, *map(len, text.lstrip("-").split("/")))
        return self.z3.RealVal(text, self.context)

    def condition(self, condition: t.Condition, atom: Atom) -> Any:
        match condition:
            case t.Compare(relation, left, right) if is_scalar(left):
                return _RELATIONS[relation](self.term(left, atom), self.term(right, atom))
            case t.OneOf(term, values):
                return self.z3.Or([self.term(term, atom) == self.term(x, atom) for x in values])
            case t.AllOf(parts) | t.AnyOf(parts):
                join = self.z3.And if isinstance(condition, t.AllOf) else self.z3.Or
                return join([self.condition(part, atom) for part in parts])
        raise _Inexpressible

    def term(self, term: t.Term, atom: Atom) -> Any:
        def index(inner: t.Term) -> int:
            return integer(atom.evaluate(inner, self.run), Obstacle.FRACTIONAL_INDEX)

        self.run.meter.charge(30)
        match term:
            case t.Add(parts):
                return reduce(operator.add, [self.term(part, atom) for part in parts])
            case t.Mul(parts) if all(map(is_scalar, parts)):
                return reduce(operator.mul, [self.term(part, atom) for part in parts])
            case t.Neg(inner):
                return -self.term(inner, atom)
            case t.Div(top, bottom):
                self.solver.add((divisor := self.term(bottom, atom)) != 0)
                return self.term(top, atom) / divisor
            case t.Pow(base, t.Num(n)) if n.denominator == 1 and 0 < n <= _HIGHEST_POWER:
                return reduce(operator.mul, [self.term(base, atom)] * int(n))
            case t.Call("abs", (inner,)):
                return self.z3.Abs(self.term(inner, atom))
            case t.Reduce("sum", variable, low, high, body, None):
                steps = range(index(low), index(high) + 1)
                parts_ = (self.term(body, atom.bind(variable, fmpq(i))) for i in steps)
                return sum(parts_, self.number(fmpq(0)))
            case t.Entry(t.Ref() as ref, row, column) if ref.name not in dict(atom.bindings):
                atom.evaluate(term, self.run)
                return self._cell(ref, index(row) - 1, index(column) - 1, atom)
            case t.Ref(name) if name not in dict(atom.bindings):
                atom.evaluate(term, self.run)
                return self._cell(term, 0, 0, atom)
        return self.number(atom.evaluate(term, self.run))

    def _cell(self, ref: t.Ref, row: int, column: int, atom: Atom) -> Any:
        point = self.run.point
        keys = tuple(key_of(atom.evaluate(arg, self.run)) for arg in ref.args)
        cell = (ref.name, keys, row, column)
        if cell not in point.cells:
            raise _Inexpressible
        if cell in self.fixed or ref.domain == "size":
            return self.number(point.cells[cell])
        if cell not in self.unknowns:
            label, law = f"x{len(self.unknowns)}", point.law(ref.name)
            x = self.z3.Real(label, self.context)
            demands = [x != self.number(value) for value in law.excluded]
            demands += [x >= self.number(law.low)] if law.low is not None else []
            demands += [x <= self.number(law.high)] if law.high is not None else []
            demands += [self.z3.Or([x == self.number(v) for v in law.only])] if law.only else []
            demands += [self.z3.IsInt(x)] if ref.domain != "real" else []
            self.solver.add(*demands)
            self.unknowns[cell] = x
        return self.unknowns[cell]
