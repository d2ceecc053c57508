"""Powers, transposes, primes and entries of any expression."""

from chalkproof.bind.conventions import PARAMETERS
from chalkproof.bind.keys import Key, family_of
from chalkproof.bind.usage import Use
from chalkproof.elaborate import entrywise
from chalkproof.elaborate.lowering import Lowering
from chalkproof.elaborate.names import UNCLEAR_PRIME
from chalkproof.elaborate.trace import Width
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.tree import Name, Tree
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import free_symbols, walk
from chalkproof.terms.tree import ONE, Term

_REAL_ROOT = say(
    "a fractional power of a negative number is its real root: write {code}", code=r"\sqrt[3]{x}"
)


def is_inverse(power: Tree | None) -> bool:
    return (
        isinstance(power, s.Negated) and isinstance(one := power.tree, s.Number) and one.value == 1
    )


def scripted(r: Lowering, term: Term, scripts: s.Scripts) -> Term:
    sub, power = scripts.sub, scripts.sup
    if scripts.primes == 1 and not is_scalar(term):
        term = r.shaper.transpose(term)
    elif scripts.primes:
        term = _primed(r, term, scripts.primes)
    if isinstance(power, s.Group) and isinstance(power.items[0], s.Number | Name):
        r.doubt(say("its raised bracket may be the order of a derivative"), Width.TOTAL)
    if sub is None:
        return raised(r, term, power)
    if sub.text == "+":
        return raised(r, t.call("max", t.ZERO, r.shaper.scalar(term)), power)
    in_pairs = ONE not in r.shaper.shape(term)
    indices = sub.paired if in_pairs else sub.indices
    if not indices:
        raise Unreadable(say("the subscript {code} is not understood here", code=sub.text))
    first = in_pairs and (isinstance(power, s.Transpose) or is_inverse(power))
    entry = r.shaper.entry(raised(r, term, power) if first else term, list(map(r.term, indices)))
    return entry if first else raised(r, entry, power)


def raised(r: Lowering, base: Term, power: Tree | None, name: Name | None = None) -> Term:
    """`name` is the base as written, if it is one."""
    shaper = r.shaper
    match power:
        case None:
            return base
        case s.Transpose(sure, inverse) if sure or _transposes(r, base, name):
            return shaper.transpose(shaper.power(base, t.Neg(ONE)) if inverse else base)
        case s.Transpose(_, inverse):
            power = s.Negated(Name("T")) if inverse else Name("T")
        case Name("t", None) if not is_scalar(base) and "t" not in shaper.bound:
            return shaper.transpose(base)
    if is_inverse(power) and isinstance(base, t.Mul):
        if sum(map(shaper.is_capital, shaper.candidates(base))) > 1:
            shaper.promote(base, matrix=True)
    exponent = r.term(power)
    if (fraction := t.rational(exponent)) and fraction.denominator in (3, 5, 7, 9):
        if is_scalar(base) and r.choose("odd root", _REAL_ROOT):
            root = t.call("root", base, t.number(fraction.denominator))
            return t.Pow(root, t.number(fraction.numerator))
    return entrywise.power(r, base, exponent) or shaper.power(base, exponent)


def _transposes(r: Lowering, base: Term, name: Name | None) -> bool:
    """Whether a plain T does."""
    if any(isinstance(node, Term) and not is_scalar(node) for node in walk(base)):
        return True
    if isinstance(base, t.Num | t.Const) or not any(r.shaper.candidates(base)):
        return name is not None and r.usage.has(Use.TRANSPOSED, family_of(name))
    return not (r.usage.has(Use.INDEX, "T") or r.usage.has(Use.ALONE, "T") or r.is_known(Key("T")))


def _primed(r: Lowering, term: Term, order: int) -> Term:
    """`(x²)′`: by its one variable."""
    symbols = free_symbols(term)
    plain = [ref for ref in symbols.values() if ref.domain == "real" and not ref.args]
    variables = [ref for ref in plain if ref.name not in r.shaper.definitions]
    if len(variables) != 1 or not all(map(is_scalar, symbols.values())):
        raise Unreadable(UNCLEAR_PRIME)
    if variables[0].name in PARAMETERS:  # `(c)′ = 0`
        raise Unreadable(UNCLEAR_PRIME)
    for _ in range(order):
        term = t.Partial(term, variables[0])
    return term
