"""A term's value at numbers that the caller gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from flint import arb, ctx, fmpq

from chalkproof.errors import ChalkproofError
from chalkproof.evaluate.comparison import CAREFUL_WORK, PRECISIONS
from chalkproof.evaluate.compiler import compiled
from chalkproof.evaluate.failures import Imprecise, Meter, NeedsSmooth, NoValue, OverBudget
from chalkproof.evaluate.matrices import entries, rows_of
from chalkproof.evaluate.point import Cell, Point
from chalkproof.evaluate.run import Run
from chalkproof.evaluate.scalars import Scalar
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.tree import ONE, Term


@dataclass
class _Given(Point):
    arrays: Mapping[str, Any] = field(default_factory=dict)

    def get(self, cell: Cell, domain: str) -> Scalar:
        name, keys, row, column = cell
        if name not in self.arrays:
            raise ChalkproofError(f"no value is given for {name}")
        item = self.arrays[name]
        for key in keys:
            if not (isinstance(key, int) and isinstance(item, list) and 1 <= key <= len(item)):
                raise ChalkproofError(f"{name} has no member {key}")
            item = item[key - 1]
        if isinstance(item, list) and not isinstance(item[0], list):
            row, column = row + column, 0  # a row or a column, given flat
        for position in (row, column):
            items = item if isinstance(item, list) else [item]
            if position >= len(items):
                raise ChalkproofError(f"{name} has too few entries")
            item = items[position]
        return fmpq(*Fraction(item).as_integer_ratio())


def value(term: Term, arrays: Mapping[str, Any]) -> Any:
    """A float, a list for a column or a list of rows, accurate to the last place."""
    lists = {name: x.tolist() if hasattr(x, "tolist") else x for name, x in arrays.items()}
    for precision in PRECISIONS:
        run = Run(_Given(arrays=lists), Meter(10 * CAREFUL_WORK))
        try:
            with ctx.workprec(precision):
                result = compiled(term)(run)
                if not (run.estimated or all(map(_is_sharp, entries(result)))):
                    continue
                rows = [[float(arb(x)) for x in row] for row in rows_of(result)]
        except Imprecise:
            continue
        except NoValue as failure:
            raise ChalkproofError(f"the expression has {failure}") from None
        except (NeedsSmooth, OverBudget):
            break
        if is_scalar(term):
            return rows[0][0]
        return [row[0] for row in rows] if shape_of(term)[1] == ONE else rows
    raise ChalkproofError("the expression cannot be computed at these values")


def _is_sharp(x: Scalar) -> bool:
    return type(x) is not arb or x.rel_accuracy_bits() > 60 or x.rad() < arb(2) ** -1100
