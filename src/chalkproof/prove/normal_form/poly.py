"""The normal form: polynomials with rational coefficients over shared atoms.

| kind | arguments | value |
|---|---|---|
| `var`, `ref`, `symmetric` | indices or arguments | a symbol; a symmetric entry |
| `group` | P | P itself, irreducible; only with a negative exponent |
| `exp`, `log` | P | e^P, with any rational exponent; log abs(P), arbitrary at 0 |
| `radical` | P ≥ 0 | P, only with an exponent between 0 and 1 |
| `sign`, `delta`, `parity` | P | the sign; 1 if P = 0, else 0; (-1)^P |
| `reciprocal`, `power` | P; P, Q | 1/P, but 0 at 0; P^Q. Neither ever cancels |
| `sum` | a monomial, sizes | the sum of the monomial over 1..size for each bound index |
| `table` | an entry, two sizes | a matrix, as the argument of another atom |

Other kinds are functions of the same name. A negative exponent is written only where the atom is
known not to be zero, which is what lets x/x cancel.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from math import gcd, lcm
from typing import TypeAlias

from chalkproof.prove.work import Stuck, remembered, spend, table

Rational: TypeAlias = int | Fraction
Monomial: TypeAlias = tuple[tuple["Atom", Rational], ...]

MAX_BITS = 1 << 16
_INTEGER_KINDS = frozenset({"sign", "delta", "parity", "floor"})
_REDUCIBLE_KINDS = frozenset({"sign", "delta", "parity", "radical", "cos", "group"})


def magnitude(value: Rational) -> Rational:
    """The absolute value, with a type that the built-in loses."""
    return -value if value < 0 else value


def tidy(value: Rational) -> Rational:
    return value.numerator if value.denominator == 1 else value


class Atom:
    """Made only by `atom`, so equal atoms are one object. `mask` has a bit for each atom inside."""

    __slots__ = ("args", "bit", "bound", "domain", "height", "id", "kind", "label", "mask", "poly")

    def __init__(
        self,
        number: int,
        kind: str,
        args: tuple["Poly", ...],
        label: str,
        domain: str,
        bound: tuple["Atom", ...],
    ) -> None:
        self.id, self.kind, self.args, self.label, self.bound = number, kind, args, label, bound
        self.domain = "integer" if kind in _INTEGER_KINDS else domain
        self.bit: int = 1 << number
        self.mask: int = self.bit
        for arg in args:
            self.mask |= arg.mask
        for variable in bound:
            self.mask &= ~variable.bit
        self.height: int = max((arg.height for arg in args), default=0) + bool(bound)
        self.poly = Poly({((self, 1),): 1})

    def __lt__(self, other: "Atom") -> bool:
        return self.id < other.id

    def __repr__(self) -> str:
        return (self.label or self.kind) + (repr(list(self.args)) if self.args else "")


def atom(
    kind: str, *args: "Poly", label: str = "", domain: str = "real", bound: tuple[Atom, ...] = ()
) -> Atom:
    atoms: dict[object, Atom] = table("atoms")
    key = (kind, args, label, domain, bound)
    if key not in atoms:
        spend(4 + len(atoms) // 500)
        # Every use of a family shares one bit, so that facts about it are found quickly.
        family = atom("family", label=label).bit if label and args else 0
        made = atoms[key] = Atom(len(atoms), kind, args, label, domain, bound)
        made.mask |= family
    return atoms[key]


def fresh(domain: str = "integer") -> Atom:
    """A variable that nothing mentions yet."""
    return atom("dummy", label=f"%{len(table('atoms'))}", domain=domain)


class Poly:
    """Immutable; `terms` has no zero coefficient."""

    __slots__ = ("_hash", "_mask", "terms")

    def __init__(self, terms: dict[Monomial, Rational]) -> None:
        self.terms = terms
        self._hash: int | None = None
        self._mask: int | None = None

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(frozenset(self.terms.items()))
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.terms == other.terms

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __repr__(self) -> str:
        return " + ".join(
            "*".join([str(c)] * (c != 1 or not m) + [f"{a}" + f"^{e}" * (e != 1) for a, e in m])
            for m, c in self.terms.items() or [((), 0)]
        )

    @property
    def mask(self) -> int:
        if self._mask is None:
            self._mask = 0
            for monomial in self.terms:
                for factor, _ in monomial:
                    self._mask |= factor.mask
        return self._mask

    @property
    def height(self) -> int:
        """How deeply binders nest."""
        return max((factor.height for factor in self.atoms()), default=0)

    @property
    def value(self) -> Rational | None:
        """The number that this is, if it is one."""
        return None if self.mask else self.offset

    @property
    def offset(self) -> Rational:
        return self.terms.get((), 0)

    @property
    def lone(self) -> Atom | None:
        """The atom that this is, if it is one."""
        if len(self.terms) == 1:
            ((monomial, coefficient),) = self.terms.items()
            if coefficient == 1 and len(monomial) == 1 and monomial[0][1] == 1:
                return monomial[0][0]
        return None

    @property
    def is_integer(self) -> bool:
        return all(
            coefficient.denominator == 1 and all(a.domain != "real" and e > 0 for a, e in monomial)
            for monomial, coefficient in self.terms.items()
        )

    def has(self, inner: Atom) -> bool:
        return bool(self.mask & inner.bit)

    def atoms(self) -> list[Atom]:
        return list({factor: None for monomial in self.terms for factor, _ in monomial})

    def __add__(self, other: "Poly | Rational") -> "Poly":
        return total((self, other if isinstance(other, Poly) else constant(other)))

    def __neg__(self) -> "Poly":
        return Poly({monomial: -coefficient for monomial, coefficient in self.terms.items()})

    def __sub__(self, other: "Poly | Rational") -> "Poly":
        return self + -other

    def __mul__(self, other: "Poly | Rational") -> "Poly":
        if not isinstance(other, Poly):
            if other == 1:
                return self
            spend(len(self.terms) * (1 + _bits(other) // 256))
            return Poly({m: tidy(c * other) for m, c in self.terms.items()} if other else {})
        if not other.mask:
            return self * other.offset
        if not self.mask:
            return other * self.offset
        spend(2 * len(self.terms) * len(other.terms))
        terms: dict[Monomial, Rational] = {}
        for left, a in self.terms.items():
            for right, b in other.terms.items():
                powers = dict(left)
                for factor, exponent in right:
                    powers[factor] = powers.get(factor, 0) + exponent
                for monomial, c in _settled(powers).items():
                    terms[monomial] = terms.get(monomial, 0) + a * b * c
        return Poly({m: tidy(c) for m, c in terms.items() if c})

    def __pow__(self, exponent: int) -> "Poly":
        """For an exponent that is not negative."""
        if exponent < 2:
            return self if exponent else ONE
        largest = max(map(_bits, self.terms.values()), default=0)
        if exponent * (largest - 1) > MAX_BITS or exponent > MAX_BITS:
            raise Stuck
        half = self ** (exponent // 2)
        return half * half * self if exponent % 2 else half * half


def _bits(value: Rational) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


ZERO, ONE = Poly({}), Poly({(): 1})
HALF = Fraction(1, 2)


def constant(value: Rational) -> Poly:
    return Poly({(): tidy(value)}) if value else ZERO


def single(monomial: Monomial, coefficient: Rational = 1) -> Poly:
    """For a monomial that is in normal form already, such as part of another."""
    return Poly({monomial: coefficient})


def total(parts: Iterable[Poly]) -> Poly:
    terms: dict[Monomial, Rational] = {}
    for part in parts:
        spend(1 + len(part.terms) // 2)
        for monomial, coefficient in part.terms.items():
            terms[monomial] = terms.get(monomial, 0) + coefficient
    return Poly({m: tidy(c) for m, c in terms.items() if c})


def product(parts: Iterable[Poly]) -> Poly:
    result = ONE
    for part in parts:
        result = result * part
    return result


def from_powers(powers: dict[Atom, Rational]) -> Poly:
    return Poly(_settled(powers))


def _settled(powers: dict[Atom, Rational]) -> dict[Monomial, Rational]:
    for factor, exponent in powers.items():
        if factor.kind in _REDUCIBLE_KINDS and (step := _reduction(factor, exponent, powers)):
            left, times = step
            return (from_powers({**powers, factor: left}) * times).terms
    return {tuple(sorted([(a, tidy(e)) for a, e in powers.items() if e])): 1}


def _reduction(
    factor: Atom, exponent: Rational, powers: dict[Atom, Rational]
) -> tuple[Rational, Poly] | None:
    """A smaller exponent, and what to multiply by to make up for it."""
    inner = factor.args[0]
    match factor.kind:
        case "group" | "radical" if exponent >= 1:
            return exponent % 1, inner ** int(exponent)
        case "cos" if exponent >= 2:
            return exponent % 2, (ONE - atom("sin", inner).poly ** 2) ** int(exponent // 2)
        case "parity" if exponent >= 2:
            return exponent % 2, ONE
        case "sign" if exponent >= 2:
            return exponent % 2, ONE - atom("delta", inner).poly
        case "delta" if exponent > 1:
            return 1, ONE
        case "delta" if exponent and any(
            e > 0 and (a.poly == inner or (a.kind == "sign" and a.args[0] == inner))
            for a, e in powers.items()
        ):
            return 0, ZERO
    return None


def primitive(poly: Poly) -> tuple[Rational, Poly]:
    """A number times a polynomial with coprime integer coefficients, the leading one positive."""
    values = poly.terms.values()
    above, below = gcd(*[c.numerator for c in values]), lcm(*[c.denominator for c in values])
    sign = -1 if poly.terms[max(poly.terms)] < 0 else 1
    if above == below:  # the commonest case, which needs no fractions
        return sign, poly * sign
    return tidy(Fraction(sign * above, below)), poly * tidy(Fraction(sign * below, above))


def by_dependence(poly: Poly, mask: int) -> dict[Monomial, Poly]:
    """Each part of a monomial that involves `mask`, with its coefficient, which does not."""
    parts: dict[Monomial, dict[Monomial, Rational]] = {}
    for monomial, coefficient in poly.terms.items():
        inner = tuple([pair for pair in monomial if pair[0].mask & mask])
        outer = tuple([pair for pair in monomial if not pair[0].mask & mask])
        parts.setdefault(inner, {})[outer] = coefficient
    return {inner: Poly(terms) for inner, terms in parts.items()}


def linear(poly: Poly, variable: Atom) -> tuple[Poly, Poly] | None:
    """The slope and the intercept, if the polynomial is linear in the variable."""
    parts = by_dependence(poly, variable.bit)
    slope, intercept = parts.pop(((variable, 1),), ZERO), parts.pop((), ZERO)
    return None if parts else (slope, intercept)


def without(monomial: Monomial, factor: Atom) -> Poly:
    return single(tuple([pair for pair in monomial if pair[0] is not factor]))


@remembered
def visible(poly: Poly) -> tuple[Atom, ...]:
    """The atoms at any depth that are not under a binder, innermost first."""
    found: dict[Atom, None] = {}
    for factor in poly.atoms():
        for arg in factor.args[bool(factor.bound) :]:
            found.update(dict.fromkeys(visible(arg)))
        found[factor] = None
    return tuple(found)


def atoms_in(mask: int) -> Iterator[Atom]:
    """Every atom with a bit in the mask, those under binders too."""
    atoms: list[Atom] = list(table("atoms").values())
    while mask:
        lowest = mask & -mask
        yield atoms[lowest.bit_length() - 1]
        mask ^= lowest


def is_ground(poly: Poly) -> bool:
    """Whether it involves no variable of a binder."""
    return all(factor.kind not in ("dummy", "bound") for factor in atoms_in(poly.mask))
