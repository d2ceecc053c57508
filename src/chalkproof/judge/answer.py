"""What the left side of a failed step comes to, where that can be computed."""

import re

from chalkproof.elaborate.decimals import degrees_of, whole_number_of
from chalkproof.elaborate.exact import exact_value
from chalkproof.errors import ChalkproofError
from chalkproof.evaluate import Point, show
from chalkproof.syntax.numbers import PERCENT
from chalkproof.syntax.side import Side
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import free_names, size_of, walk

_LARGEST = 40  # nodes: a longer expression has no one form that its author would want
_HIGHEST_POWER = 12


def figure_for(side: Side, shown: tuple[t.Term, t.Term], point: Point, rounds: bool) -> str | None:
    """The left value, written as the right `side` is: in per cent, in degrees, with a comma."""
    left, right = shown
    angle = degrees_of(side.tree)
    figure = angle or whole_number_of(side.tree)
    if figure is None or free_names(right):
        return None if free_names(right) else number_for(left, point, 0)
    sign = r"^\circ" if angle else PERCENT * side.text.endswith(PERCENT)
    scale, places = (100, figure.decimals - 2) if sign == PERCENT else (1, figure.decimals)
    if sign and figure.value:
        left = t.Div(t.Mul((left, t.Num(scale * figure.value))), t.call("abs", right))
    text = number_for(left, point, places, rounds)
    comma = re.search(r"(\{,\}|,)\d\d?$", side.text)
    return text and text.replace(".", "{,}" if comma else ".") + sign


def number_for(term: t.Term, point: Point, decimals: int, rounds: bool = False) -> str | None:
    """A term with no unknowns: exact where it is rational, unless `decimals` are asked for."""
    if free_names(term):
        return None
    if not (decimals or rounds) and (exact := exact_value(term)) is not None:
        fraction = rf"\frac{{{abs(exact.numerator)}}}{{{exact.denominator}}}"
        return str(exact) if exact.denominator == 1 else "-" * (exact < 0) + fraction
    try:
        value = float(show(term, point, decimals + 12))
    except ValueError:
        return None
    one_more = bool(decimals) and round(value, decimals) != value == round(value, decimals + 1)
    return f"{value:.{decimals + one_more}f}"


def formula_for(term: t.Term) -> str | None:
    """A short derivative, carried out, or a product, multiplied out. SymPy only proposes it."""
    if size_of(term) > _LARGEST or not all(map(_is_elementary, walk(term))):
        return None
    if not isinstance(term, t.Derivative | t.Mul | t.Pow):
        return None
    import sympy

    from chalkproof.prove import to_sympy

    try:
        value = to_sympy(term)
    except ChalkproofError:
        return None
    if not isinstance(term, t.Derivative):
        if not value.is_polynomial():
            return None
        value = sympy.expand(value)
    return str(sympy.latex(value)).replace(r"{\left(", "(").replace(r" \right)}", ")")


def _is_elementary(node: t.Node) -> bool:
    match node:
        case t.Ref(args=args, shape=shape):
            return not args and shape == t.SCALAR
        case t.Pow(exponent=exponent) if not free_names(exponent):
            return (value := t.rational(exponent)) is not None and abs(value) <= _HIGHEST_POWER
    return isinstance(
        node, t.Num | t.Const | t.Add | t.Neg | t.Mul | t.Div | t.Pow | t.Call | t.Derivative
    )
