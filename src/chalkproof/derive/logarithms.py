"""Writing a quantity out: the logarithm of a likelihood becomes a sum."""

from collections.abc import Collection
from dataclasses import replace

from chalkproof.derive import build as b
from chalkproof.derive.notations import is_density, log_density
from chalkproof.derive.rewriting import Chain, Rules, Step
from chalkproof.derive.scope import Scope
from chalkproof.terms import functions
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import walk
from chalkproof.terms.tree import Term

LOGARITHMS = rule = Rules("laws of logarithms")


def _argument(term: Term) -> Term | None:
    match term:
        case t.Call("log", (inner,)) if is_scalar(inner):
            return inner
    return None


def _factors(term: Term, scope: Scope) -> list[Term]:
    """The factors above and below the line, through definitions."""
    match term:
        case t.Ref() if scope.is_defined(term):
            return _factors(scope.body(term), scope)
        case t.Div(top, bottom):
            return _factors(top, scope) + _factors(bottom, scope)
        case t.Mul() if (scalars := b.split(term).scalars) != (term,):
            return [inner for factor in scalars for inner in _factors(factor, scope)]
    return [term]


def _is_exponential(term: Term) -> bool:
    match term:
        case t.Call("exp") | t.Pow(t.Const("e")):
            return True
    return False


def _comes_down(factor: Term) -> bool:
    """Whether a logarithm makes the factor simpler."""
    match factor:
        case t.Reduce("prod") | t.Call("exp" | "sqrt") | t.Ref(functions.NORMAL_DENSITY):
            return True
        case t.Pow(exponent=exponent):
            value = t.rational(exponent)
            return value is None or value.denominator > 1
    return False


def _splits(term: Term, scope: Scope) -> bool:
    """Whether to split a logarithm: not that of 2πσ², nor where a sign would be parted."""
    negative = b.split(term).coefficient < 0
    return not negative and any(map(_comes_down, _factors(term, scope)))


def is_mixture(term: Term, scope: Scope) -> bool:
    """Whether it is a sum of weighted densities. A sum of lone exponentials is softmax's."""
    match _factors(term, scope):
        case [t.Reduce("sum", body=component)]:
            components = [component]
        case [t.Add(terms)]:
            components = list(terms)
        case _:
            return False
    each = [_factors(component, scope) for component in components]
    is_weighted = all(len(own) > 1 or is_density(own[0]) for own in each)
    return is_weighted and all(_splits(component, scope) for component in components)


def _is_likelihood(name: t.Ref, scope: Scope) -> bool:
    """A product of powers or a density. A lone or normalised exponential is better kept by name."""
    factors = _factors(name, scope)
    if is_mixture(name, scope):
        return True
    if any(isinstance(factor, t.Reduce) and factor.operator == "sum" for factor in factors):
        return False
    if any(_comes_down(factor) and not _is_exponential(factor) for factor in factors):
        return True
    normalised = any(isinstance(factor, t.Add | t.Reduce) for factor in factors)
    return len(factors) > 1 and not normalised and any(map(_is_exponential, factors))


@rule("logarithm of a product")
def log_of_product(term: Term, scope: Scope) -> Term | None:
    match _argument(term):
        case t.Reduce("prod") as product:
            return b.over(product, b.log(product.body))
        case t.Mul() as inner if _splits(inner, scope):
            parts = b.split(inner)
            return b.add(*map(b.log, (b.constant(parts.coefficient), *parts.scalars)))
    return None


@rule("logarithm of a quotient")
def log_of_quotient(term: Term, scope: Scope) -> Term | None:
    match _argument(term):
        case t.Div(top, bottom) as inner if top == t.ONE or _splits(inner, scope):
            return b.sub(b.log(top), b.log(bottom))
    return None


@rule("logarithm of an exponential")
def log_of_exponential(term: Term, scope: Scope) -> Term | None:
    match _argument(term):
        case t.Call("exp", (exponent,)) | t.Pow(t.Const("e"), exponent):
            return exponent
    return None


@rule("normal density")
def log_of_density(term: Term, scope: Scope) -> Term | None:
    inner = _argument(term)
    return log_density(inner) if isinstance(inner, t.Ref) and is_density(inner) else None


@rule("logarithm of a power")
def log_of_power(term: Term, scope: Scope) -> Term | None:
    match _argument(term):
        case t.Pow(base, exponent) as inner if _comes_down(inner):
            return b.mul(exponent, b.log(base))
        case t.Call("sqrt", (inner,)):
            return b.mul(t.Div(t.ONE, t.TWO), b.log(inner))
    return None


def take_logarithms(chain: Chain, keep: Collection[str]) -> None:
    """Splits the logarithms in the last line, opening any name under one but those to `keep`."""
    scope = chain.scope

    def opened(term: Term) -> Term | None:
        inner = _argument(term)
        if not (isinstance(inner, t.Ref) and scope.is_defined(inner)) or inner.name in {
            *keep,
            *scope.held,
        }:
            return None
        if not _is_likelihood(inner, scope):
            return None
        scope.inlined.add(inner.name)
        bound = {node.index.name for node in walk(chain.last) if isinstance(node, t.Reduce)}
        assert isinstance(term, t.Call)
        return replace(term, args=(scope.apart(scope.body(inner), frozenset(bound)),))

    chain.exhaust(LOGARITHMS)
    while chain.take(Step(b.everywhere(chain.last, opened), "definition")):
        chain.exhaust(LOGARITHMS)
