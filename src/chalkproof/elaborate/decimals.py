"""What a decimal claims: its printed digits, after rounding."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from chalkproof.elaborate.complexes.marks import MARKS
from chalkproof.elaborate.reading import Read, Reading
from chalkproof.syntax import tree as s
from chalkproof.syntax.tree import Number, Tree
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import free_names
from chalkproof.terms.tree import Term

_LARGEST_EXPONENT = 999


def decimals_in(tree: Tree) -> list[Number]:
    return [node for node in s.walk(tree) if isinstance(node, Number) and node.decimals]


def may_be_rounded(number: Number) -> bool:
    """Nobody rounds to one figure, as in 0.05, and seldom to one place."""
    return number.decimals > 1 and number.value * 10**number.decimals >= 10


def round_shares(tree: Tree) -> set[Tree]:
    """Percentages such as 15%, which are given and not worked out."""
    shares = (
        x.first for x in s.walk(tree) if isinstance(x, s.Ambiguous) and x.kind is s.Ambiguity.UNIT
    )
    return {
        x for x in shares if isinstance(x, Number) and x.decimals == 2 and x.value * 20 % 1 == 0
    }


def is_in_degrees(tree: Tree) -> bool:
    units = (n for n in s.walk(tree) if isinstance(n, s.Ambiguous) and n.kind is s.Ambiguity.UNIT)
    return any(isinstance(unit.first, s.Product) for unit in units)


def degrees_of(tree: Tree) -> Number | None:
    """The number, if the tree is only an angle other than 0, and perhaps a sign."""
    match tree.tree if isinstance(tree, s.Negated) else tree:
        case s.Ambiguous(s.Ambiguity.UNIT, s.Product(), figure):
            return found if (found := whole_number_of(figure)) and found.value else None
    return None


def half_digit(number: Number) -> Fraction:
    return Fraction(1, 2 * 10**number.decimals)


def whole_number_of(tree: Tree) -> Number | None:
    """The number, if the tree is only that and perhaps a sign."""
    tree = _figure(tree)
    return tree if isinstance(tree, Number) else None


def _figure(tree: Tree) -> Tree:
    """Without its sign and its unit."""
    match s.likeliest(tree):
        case s.Negated(inner) | s.Quantity(inner):
            return _figure(inner)
        case s.Product((first, s.Quantity(last)), signs):
            return s.Product((first, last), signs)
        case other:
            return other


def last_place(number: Number) -> int:
    """The weight of its last digit but for closing zeros, in units of its last printed one."""
    digits = str(round(number.value * 10**number.decimals))
    return int(10 ** (len(digits) - len(digits.rstrip("0"))))


def rounding_of(whole: Number) -> Fraction:
    """`≈ 1600` may be to the nearest hundred, but `≈ 1000` does not reach 1400."""
    return max(Fraction(1, 2), min(Fraction(last_place(whole), 2), whole.value / 20))


def printed_error(side: Read) -> Fraction | None:
    """Half the last digit of a side that is only a decimal, or one times a power of ten."""
    tree, scale = _figure(side.tree), Fraction(1)
    match tree:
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
        return half_digit(number) * scale if half_digit(number) * scale <= Fraction(1, 2) else None
    return half_digit(number) * scale if number and number.decimals else None


def slack(
    reading: Reading,
    sides: tuple[Read, Read],
    sign: str,
    closed: tuple[Term, Term],
    close: Callable[[Term], Term],
) -> Term | None:
    """How far apart the sides may be, if one has figures that were rounded in this step."""
    left, right = sides
    is_converted = (
        len({x.unit for x in s.walk(left.tree, right.tree) if isinstance(x, s.Quantity)}) > 1
    )
    if error := printed_error(right) or (not is_converted and printed_error(left)):
        return t.Num(error)
    if any(free_names(side) - MARKS for side in closed):
        return None
    if (angle := degrees_of(right.tree)) and (angle.decimals or sign != "="):
        return t.Mul((t.Num(half_digit(angle) / angle.value), t.call("abs", closed[1])))
    if sign != "=" and (whole := whole_number_of(right.tree)) and whole.value:
        return t.Num(rounding_of(whole))
    old = decimals_in(left.tree)
    new = [one for one in decimals_in(right.tree) if one not in old and one.decimals > 1]
    moves = rounding_error(reading, right, new)
    return close(moves) if moves else None


def rounding_error(reading: Reading, side: Read, figures: list[Number]) -> Term | None:
    """How much the side moves when each figure in turn moves by half its last digit."""
    if not side.term or not figures or reading.chosen:  # `_raised` follows the first readings
        return None
    moved = (reading.edited(_raised(side.tree, figure)).term for figure in figures)
    changes = [t.call("abs", t.minus(term, side.term)) for term in moved if term]
    return changes[0] if len(changes) == 1 else t.Add(tuple(changes))


def is_round(tree: Tree) -> bool:
    """Then `≈` may be meant loosely."""
    figures = [node for node in s.walk(tree) if isinstance(node, Number)]
    return not any(one.decimals or (one.value > 100 and one.value % 10) for one in figures)


def looseness(tree: Tree) -> Fraction | None:
    """How far a round figure may be off. With one digit, it may give only an order of magnitude."""
    whole = whole_number_of(tree)
    if whole is None or whole.value < 10 * last_place(whole):
        return None
    return max(Fraction(last_place(whole)), whole.value / (20 if whole.value > 100 else 5))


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
