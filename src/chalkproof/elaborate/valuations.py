"""How fast a term vanishes at zero, where its form shows that."""

from fractions import Fraction

from chalkproof.terms import tree as t
from chalkproof.terms.traverse import free_names, walk
from chalkproof.terms.tree import Ref, Term

_LIKE_THEIR_ARGUMENT = ("sin", "tan", "sinh", "tanh", "arcsin", "arctan", "abs")
_ONE_AT_ZERO = ("exp", "cos", "cosh", "sec")
_ENTIRE = ("exp", "sin", "cos", "sinh", "cosh", "tanh", "arctan", "sigmoid", "erf")
_REGULAR_AT_ZERO = ("tan", "sec", "arcsin", "arccos", "artanh", "arsinh")


def valuation(term: Term, x: Ref) -> Fraction | None:
    """The k for which it is like xᵏ, as long as no constant in it is zero."""
    if x.name not in free_names(term):
        return None if term == t.ZERO else Fraction(0)
    match term:
        case Ref() if term == x:
            return Fraction(1)
        case t.Neg(inner):
            return valuation(inner, x)
        case t.Add(parts) | t.Mul(parts):
            found = [k for part in parts if (k := valuation(part, x)) is not None]
            if len(found) == len(parts) and isinstance(term, t.Mul):
                return sum(found, Fraction(0))
            if len(found) == len(parts) and found.count(min(found)) == 1:
                return min(found)
        case t.Div(top, bottom):
            return valuation(t.Mul((top, t.Pow(bottom, t.Neg(t.ONE)))), x)
        case t.Pow(t.Const("e"), power):
            return valuation(t.call("exp", power), x)
        case t.Pow(base, power) if (k := valuation(base, x)) is not None:
            if (exponent := t.rational(power)) is not None:
                return k * exponent
            return Fraction(0) if not k and x.name not in free_names(power) else None
        case t.Call("sqrt", (inner,)) if (k := valuation(inner, x)) is not None:
            return k / 2
        case t.Call(function, (inner,)) if (k := valuation(inner, x)) and k > 0:
            if function in _LIKE_THEIR_ARGUMENT:
                return k
            return Fraction(0) if function in _ONE_AT_ZERO else None
    return None


def is_regular(term: Term, x: Ref) -> bool:
    """Whether it has a power series in x, if its unknown functions have."""

    def is_fine(node: t.Node) -> bool:
        match node:
            case t.Pow(_, t.Num(power)) if power.denominator == 1:
                return True
            case t.Div(_, inner) | t.Pow(inner) | t.Call("log" | "sqrt" | "root", (inner, *_)):
                return valuation(inner, x) == 0 or _is_positive(inner)
            case t.Call(function, (inner, *_)) if function in _REGULAR_AT_ZERO:
                return (valuation(inner, x) or 0) > 0
            case t.Call(function):
                return function in (*_ENTIRE, "transpose", "trace", "det")
        return not isinstance(node, t.Cases | t.Limit)

    return all(is_fine(node) for node in walk(term) if x.name in free_names(node))


def _is_positive(term: Term) -> bool:
    match term:
        case t.Add(terms):
            return all(map(_is_positive, terms))
        case t.Call("exp") | t.Pow(t.Const("e")):
            return True
    return isinstance(term, t.Num) and term.value > 0
