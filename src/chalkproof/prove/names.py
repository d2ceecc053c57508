"""The names of the methods, as a handout prints them beside each step."""

from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import free_names, walk
from chalkproof.terms.tree import is_infinite

SAME = "by definition"
ARITHMETIC = "arithmetic"
ALGEBRA = "algebra"
DIFFERENTIATION = "differentiation"
INTEGRATION = "integration"
PARTS = "integration by parts"
SUBSTITUTION = "integration by substitution"
LIMITS = "limits"
SERIES = "infinite series"
LOGARITHMS = "rules of logarithms"
SUMS = "rules of sums"
PRODUCTS = "rules of products"
MATRICES = "matrix algebra"
TRIGONOMETRY = "trigonometry"
EXPONENTS = "rules of exponents"
ASSUMPTIONS = "by assumption"
CASES = "cases"
INDUCTION = "induction"
INTERVALS = "interval arithmetic"
SIGNS = "sign of the difference"
BOUNDS = "known bounds"
TANGENT = "tangent bound"
SQUARES = "sum of squares"
TERMWISE = "term by term"
JENSEN = "Jensen's inequality"
CAUCHY_SCHWARZ = "Cauchy–Schwarz"
MONOTONICITY = "monotonicity"

_TRIGONOMETRIC = ("sin", "cos", "tan", "cot", "sec", "csc", "arcsin", "arccos", "arctan")
_PRECEDENCE = (
    DIFFERENTIATION,
    INTEGRATION,
    LIMITS,
    SERIES,
    LOGARITHMS,
    PRODUCTS,
    SUMS,
    MATRICES,
    TRIGONOMETRY,
    EXPONENTS,
)


def topic(part: t.Node) -> str | None:
    match part:
        case t.Derivative():
            return DIFFERENTIATION
        case t.Integral():
            return INTEGRATION
        case t.Limit():
            return LIMITS
        case t.Reduce(high=high) if is_infinite(high):
            return SERIES
        case t.Reduce("sum" | "prod" as operator):
            return SUMS if operator == "sum" else PRODUCTS
        case t.Call("log"):
            return LOGARITHMS
        case t.Call(function) if function in _TRIGONOMETRIC:
            return TRIGONOMETRY
        case t.Call("exp"):
            return EXPONENTS
        case t.Pow(base, exponent) if is_scalar(base) and t.rational(exponent) is None:
            return EXPONENTS
        case t.Call("transpose" | "trace" | "det" | "norm" | "diag") | t.Matrix() | t.Identity():
            return MATRICES
        case t.Mul(factors) if sum(not is_scalar(factor) for factor in factors) > 1:
            return MATRICES
        case t.Pow(base) if not is_scalar(base):
            return MATRICES
    return None


def _kernel(part: t.Node) -> object:
    """What must recur on the other side for this part to count as untouched."""
    if isinstance(part, t.Reduce):
        return part.operator, part.index, part.low, part.high, part.where
    return part


def _outline(side: t.Node) -> object:
    """The sums that a side opens with, whatever their signs and constant factors."""
    match side:
        case t.Reduce(body=body):
            return _kernel(side), _outline(body)
        case t.Neg(inner) | t.Div(inner) | t.Mul((*_, inner)):
            return _outline(inner)
        case t.Add(terms):
            return [outline for outline in map(_outline, terms) if outline] or None
    return None


def of_identity(claim: Claim) -> str:
    """Names an identity for the foremost kind of thing that differs between its sides."""
    left, right = ({_kernel(p): topic(p) for p in walk(side)} for side in (claim.left, claim.right))
    changed = {
        name for a, b in ((left, right), (right, left)) for k, name in a.items() if k not in b
    }
    if _outline(claim.left) != _outline(claim.right):
        sums = [{p for p in walk(side) if topic(p) == SUMS} for side in (claim.left, claim.right)]
        changed |= {SUMS} if sums[0] != sums[1] else set()
    plain = ALGEBRA if free_names(claim.left) or free_names(claim.right) else ARITHMETIC
    return next((name for name in _PRECEDENCE if name in changed), plain)
