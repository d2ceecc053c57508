"""Complex values as people write them: 1 + 2i."""

from chalkproof.bind.conventions import IMAGINARY_UNITS
from chalkproof.elaborate.complexes.pairs import IMAGINARY, Pair
from chalkproof.evaluate import Point, show
from chalkproof.judge.answer import number_for
from chalkproof.judge.least import Assessment


def unit_in(found: Assessment) -> str:
    return "j" if found.question and IMAGINARY_UNITS["j"] in found.question.guesses() else "i"


def shown(pair: Pair, point: Point, unit: str) -> str:
    return _cartesian(show(pair.real, point), show(pair.imaginary, point), unit)


def written(pair: Pair, point: Point, unit: str) -> str | None:
    """In LaTeX, if it has no unknowns. A part that is not plainly rational is taken to be whole."""
    real, imaginary = (number_for(part, point, 0) for part in pair)
    return _cartesian(real, imaginary, unit) if real and imaginary else None


def joined(values: dict[str, str], unit: str) -> dict[str, str]:
    """With the two parts of each letter made one."""
    return {
        name: _cartesian(values.get(name, "0"), values.get(IMAGINARY + name, "0"), unit)
        for name in (label.removeprefix(IMAGINARY) for label in values)
    }


def _cartesian(real: str, imaginary: str, unit: str) -> str:
    if imaginary in ("0", "-0"):
        return real
    size, is_negative = imaginary.removeprefix("-"), imaginary.startswith("-")
    term = ("" if size == "1" else f"({size})" if "/" in size else size) + unit
    return "-" * is_negative + term if real in ("0", "-0") else f"{real} {'+-'[is_negative]} {term}"
