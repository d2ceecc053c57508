"""What a decimal claims: its printed digits, after rounding."""

from dataclasses import replace
from fractions import Fraction

from chalkproof.elaborate.reading import Read, Reading
from chalkproof.syntax import tree as s
from chalkproof.syntax.tree import Number, Tree
from chalkproof.terms import tree as t
from chalkproof.terms.tree import Term

_LARGEST_EXPONENT = 999


def decimals_in(tree: Tree) -> list[Number]:
    return [node for node in s.walk(tree) if isinstance(node, Number) and node.decimals]


def may_be_rounded(number: Number) -> bool:
    """Nobody rounds to one figure, as in 0.05, and seldom to one place."""
    return number.decimals > 1 and number.value * 10**number.decimals >= 10


def is_in_degrees(tree: Tree) -> bool:
    units = (n for n in s.walk(tree) if isinstance(n, s.Ambiguous) and n.kind is s.Ambiguity.UNIT)
    return any(isinstance(unit.first, s.Product) for unit in units)


def half_digit(number: Number) -> Fraction:
    return Fraction(1, 2 * 10**number.decimals)


def whole_number_of(tree: Tree) -> Number | None:
    """The number, if the tree is only that and perhaps a sign."""
    tree = s.likeliest(tree)
    tree = s.likeliest(tree.tree) if isinstance(tree, s.Negated) else tree
    return tree if isinstance(tree, Number) else None


def printed_error(side: Read) -> Fraction | None:
    """Half the last digit of a side that is only a decimal, or one times a power of ten."""
    tree, scale = s.likeliest(side.tree), Fraction(1)
    match s.likeliest(tree.tree) if isinstance(tree, s.Negated) else tree:
        case s.Product((tree, s.Scripted(Number(10), s.Scripts(None, Tree() as power))), (sign,)):
            exponent = whole_number_of(power)
            if not sign or not exponent or exponent.decimals or exponent.value > _LARGEST_EXPONENT:
                return None
            scale = Fraction(10) ** int(
                -exponent.value if isinstance(power, s.Negated) else exponent.value
            )
    number = whole_number_of(tree)
    value = t.rational(side.term) if side.term else None
    if number and value is not None and number.value and abs(value) != number.value:
        scale = abs(value) / number.value  # it is read another way, as 10% is for 10
        return half_digit(number) * scale if half_digit(number) * scale < Fraction(1, 2) else None
    return half_digit(number) * scale if number and number.decimals else None


def rounding_error(reading: Reading, side: Read, figures: list[Number]) -> Term | None:
    """How much the side moves when each figure in turn moves by half its last digit."""
    if not side.term or not figures or reading.chosen:  # `_raised` follows the first readings
        return None
    moved = (reading.edited(_raised(side.tree, figure)).term for figure in figures)
    changes = [t.call("abs", t.minus(term, side.term)) for term in moved if term]
    return changes[0] if len(changes) == 1 else t.Add(tuple(changes))


def with_dots_as_products(tree: Tree) -> Tree:
    if isinstance(tree, Number) and tree.decimals and tree.value >= 1:
        parts = divmod(tree.value * 10**tree.decimals, 10**tree.decimals)
        return s.Product(tuple(Number(Fraction(part)) for part in parts), (r"\cdot",))
    if isinstance(tree, s.Factorial) and isinstance(
        base := with_dots_as_products(tree.base), s.Product
    ):
        return s.Product((*base.factors[:-1], s.Factorial(base.factors[-1])), base.signs)
    return s.rebuilt(tree, with_dots_as_products) if tree.children else tree


def _raised(tree: Tree, figure: Number) -> Tree:
    if tree is figure:
        return replace(figure, value=figure.value + half_digit(figure))
    if isinstance(tree, s.Ambiguous):
        return _raised(tree.first, figure)
    return s.rebuilt(tree, lambda child: _raised(child, figure)) if tree.children else tree
