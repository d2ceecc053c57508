"""What the left side of a failed step comes to, where that can be computed."""

from chalkproof.elaborate.exact import exact_value
from chalkproof.errors import ChalkproofError
from chalkproof.evaluate import Point, show
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import free_names, size_of, walk

_LARGEST = 40  # nodes: a longer expression has no one form that its author would want
_HIGHEST_POWER = 12


def number_for(term: t.Term, point: Point, decimals: int) -> str | None:
    """A term with no unknowns: exact where it is rational, unless `decimals` are asked for."""
    if free_names(term):
        return None
    if not decimals and (exact := exact_value(term)) is not None:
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
