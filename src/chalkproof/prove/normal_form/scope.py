"""What is known at one place in a formula, and the signs that follow from it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product

from chalkproof.prove.normal_form import formula as f
from chalkproof.prove.normal_form.formula import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Both,
    Either,
    Formula,
    Is,
    Universal,
)
from chalkproof.prove.normal_form.intervals import numeric_signs
from chalkproof.prove.normal_form.poly import (
    Atom,
    Monomial,
    Poly,
    Rational,
    atoms_in,
    primitive,
    visible,
)
from chalkproof.prove.normal_form.ranges import atom_signs, intrinsic_bounds
from chalkproof.prove.normal_form.rational import factors
from chalkproof.prove.normal_form.rebuild import Substitution
from chalkproof.prove.work import Stuck, remembered, spend, table

_CHAIN_LENGTH, _MAX_INSTANCES, _MAX_GENERATIONS = 3, 16, 2


class Scope:
    """`solver`, if given, settles the questions of sign that the rules here leave open."""

    def __init__(self, solver: "Callable[[Scope, Formula], bool] | None" = None) -> None:
        self.solver = solver
        self.absurd = False
        self.facts: dict[Poly, int] = {}
        self.clauses: list[Either] = []
        self.universals: list[Universal] = []
        self.values: dict[Atom, Poly] = {}
        self.doubts: dict[Poly, None] = {}  # signs that would have helped, in inner scopes too
        self._bounds: dict[Monomial, tuple[Is, ...]] = {}
        self._instances: set[object] = set()
        self._signs: dict[Poly, int] = {}
        self._generation = 0  # An instance can call for others without end.
        self._pending: set[Poly] = set()
        self._solved: dict[Formula, bool] = {}

    @property
    def blank(self) -> "Scope":
        """The scope in which nothing is known."""
        known: dict[None, Scope] = table("blank scope")
        if not known:
            known[None] = Scope()
        return known[None]

    def given(self, *formulas: Formula) -> "Scope":
        spend(5 + len(self.facts) // 4)
        inner = Scope(self.solver)
        inner.absurd, inner.doubts = self.absurd, self.doubts
        inner._generation = self._generation
        inner.facts, inner.values = dict(self.facts), dict(self.values)
        inner.clauses, inner.universals = list(self.clauses), list(self.universals)
        inner._bounds, inner._instances = dict(self._bounds), set(self._instances)
        inner._signs = {poly: signs for poly, signs in self._signs.items() if signs in f.SIGNS}
        for formula in formulas:
            inner.learn(formula)
        inner.review()
        return inner

    def review(self) -> None:
        """Looks again at the alternatives, some of which may now be excluded."""
        clauses, self.clauses = self.clauses, []
        for clause in clauses:
            with suppress(Stuck):
                self.learn(f.map_polys(clause, self.current))

    def known(self) -> list[Formula]:
        return [*[Is(poly, signs) for poly, signs in self.facts.items()], *self.clauses]

    def forget_signs(self) -> None:
        """After a new fact, the signs that were left open may be known."""
        self._signs = {poly: signs for poly, signs in self._signs.items() if signs in f.SIGNS}
        self._solved = {formula: True for formula, known in self._solved.items() if known}

    def current(self, poly: Poly) -> Poly:
        """With each atom that has a known value replaced by it."""
        return Substitution(self, self.values)(poly) if self.values else poly

    def bind(self, factor: Atom, value: Poly) -> None:
        """From here on the atom is written as its value, which does not involve it."""
        self.instantiate(factor.poly)
        stale = [Is(poly, signs) for poly, signs in self.facts.items() if poly.has(factor)]
        stale += [Is(factor.poly, self.signs(factor.poly)), *intrinsic_bounds(((factor, 1),))]
        change = Substitution(self, {factor: value})
        self.values = {old: change(known) for old, known in self.values.items()} | {factor: value}
        self._signs.clear()
        for fact in stale:
            with suppress(Stuck):
                self.learn(fact)
        self.review()

    def learn(self, formula: Formula) -> None:
        match formula:
            case Is(poly, signs):
                self._learn_sign(self.current(poly), signs)
            case Both(parts):
                for part in parts:
                    self.learn(part)
            case Either(parts):
                open_parts = [part for part in parts if not self.evident(f.negation(part))]
                if len(open_parts) == 1:
                    self.learn(open_parts[0])
                elif not any(map(self.evident, open_parts)):
                    self.absurd |= not open_parts
                    if (clause := Either(tuple(open_parts))) not in self.clauses:
                        self.clauses.append(clause)

    def _learn_sign(self, poly: Poly, signs: int) -> None:
        if poly.value is not None:
            self.absurd |= not signs & f.sign_of(poly.value)
            return
        scale, poly = primitive(poly)
        before = self.facts.get(poly, ANY)
        signs = before & (signs if scale > 0 else f.flipped(signs))
        if signs == before:
            return
        self.facts[poly] = signs
        self.absurd |= not signs
        self.forget_signs()
        for side, allowed in ((poly, signs), (-poly, f.flipped(signs))):
            if not allowed & NEGATIVE:
                tighter = allowed == POSITIVE and side.is_integer
                bound = Is(side - 1, NONNEGATIVE) if tighter else Is(side, allowed)
                for monomial in filter(None, side.terms):
                    self._bounds[monomial] = (*self._bounds.get(monomial, ()), bound)
        number, parts = factors(poly)
        if parts != ((poly, 1),):
            self._learn_factors(f.times(signs, f.sign_of(number)), parts)

    def _learn_factors(self, signs: int, parts: tuple[tuple[Poly, Rational], ...]) -> None:
        if not signs & NULL:
            for part, _ in parts:
                self._learn_sign(part, NONZERO)
        unknown = []
        for part, exponent in parts:
            known = f.to_the(self.signs(part), exponent)
            if known in (POSITIVE, NEGATIVE):
                signs = f.times(signs, known)
            else:
                unknown.append((part, exponent))
        if len(unknown) == 1 and (unknown[0][1] % 2 == 1 or signs == NULL) and unknown[0][1] > 0:
            self._learn_sign(unknown[0][0], signs)

    def evident(self, formula: Formula) -> bool:
        """Follows by the quick rules alone."""
        if isinstance(formula, Is):
            return not self.signs(formula.poly) & ~formula.signs
        return (all if isinstance(formula, Both) else any)(map(self.evident, formula.parts))

    def holds(self, formula: Formula) -> bool:
        if self.evident(formula):
            return True
        if self.evident(f.negation(formula)):
            return False
        if self.solver and formula not in self._solved:
            self._solved[formula] = False
            self._solved[formula] = self.solver(self, formula)
        if self._solved.get(formula):
            return True
        self.doubts.update({leaf.poly: None for leaf in f.leaves(formula)})
        return False

    def shows(self, poly: Poly, signs: int) -> bool:
        return self.holds(Is(poly, signs))

    def signs(self, poly: Poly) -> int:
        """The signs that the quick rules cannot exclude."""
        if poly.value is not None:
            return f.sign_of(poly.value)
        if poly in self._pending:
            return ANY  # Ends a circular argument.
        if poly not in self._signs:
            spend(10)
            self.instantiate(poly)
            self._pending.add(poly)
            try:
                signs = self._work_out(poly)
            finally:
                self._pending.remove(poly)
            self._signs[poly] = signs
        return self._signs[poly]

    def _work_out(self, poly: Poly) -> int:
        signs = self._termwise(poly)
        if signs in f.SIGNS:
            return signs
        number, parts = factors(poly)
        if len(parts) != 1 or parts[0][1] != 1 or len(parts[0][0].terms) != len(poly.terms):
            by_factors = f.sign_of(number)
            for part, exponent in parts:
                by_factors = f.times(by_factors, f.to_the(self.signs(part), exponent))
            signs &= by_factors
        if signs not in f.SIGNS:
            signs &= self._bounded_below(poly, _CHAIN_LENGTH)
        if signs not in f.SIGNS:
            signs &= f.flipped(self._bounded_below(-poly, _CHAIN_LENGTH))
        return signs if signs in f.SIGNS else signs & numeric_signs(poly)

    def _termwise(self, poly: Poly) -> int:
        signs = NULL
        for monomial, coefficient in poly.terms.items():
            signs = f.plus(signs, f.times(f.sign_of(coefficient), self._monomial(monomial)))
        if poly.mask and self.facts:
            scale, key = primitive(poly)
            signs &= f.times(f.sign_of(scale), self.facts.get(key, ANY))
        return signs

    def _monomial(self, monomial: Monomial) -> int:
        if len(monomial) == 1 and monomial[0][1] == 1:
            factor = monomial[0][0]
            return atom_signs(self, factor) & self.facts.get(factor.poly, ANY)
        signs = POSITIVE
        for factor, exponent in monomial:
            signs = f.times(signs, f.to_the(self.signs(factor.poly), exponent))
        return signs

    def _bounded_below(self, poly: Poly, steps: int) -> int:
        """Subtracts known bounds until what is left is plainly not negative."""
        best = self._termwise(poly)
        best = ANY if best & NEGATIVE else best | POSITIVE
        if best == POSITIVE or not steps:
            return best
        terms = [(m, c) for m, c in poly.terms.items() if m]
        harmful = [(m, c) for m, c in terms if f.times(f.sign_of(c), self._monomial(m)) & NEGATIVE]
        for monomial, coefficient in harmful[:1] or terms:
            for bound in (*self._bounds.get(monomial, ()), *intrinsic_bounds(monomial)):
                ratio = Fraction(coefficient) / bound.poly.terms[monomial]
                if ratio > 0:
                    rest = self._bounded_below(poly - bound.poly * ratio, steps - 1)
                    best &= f.plus(rest, bound.signs | POSITIVE)
                    if best == POSITIVE:
                        return best
        return best

    def instantiate(self, poly: Poly) -> None:
        """Learns what the universal facts say about the symbols in a polynomial."""
        if self._generation == _MAX_GENERATIONS:
            return
        for place, universal in enumerate(self.universals):
            if not _subjects(universal) & poly.mask:
                continue
            choices = [dict.fromkeys(_candidates(universal, v, poly)) for v in universal.variables]
            for values in islice(product(*choices), _MAX_INSTANCES):
                if (place, values) not in self._instances:
                    self._instances.add((place, values))
                    self.learn_instance(universal, values)

    def learn_instance(self, universal: Universal, values: tuple[Poly, ...]) -> None:
        change = Substitution(self, dict(zip(universal.variables, values, strict=True)))
        self._generation += 1
        with suppress(Stuck):
            guard = f.map_polys(universal.guard, change)
            if self.evident(f.map_polys(guard, self.current)):
                self.learn(f.map_polys(universal.body, change))
        self._generation -= 1
        self.forget_signs()

    def choices(self, factor: Atom) -> list[Rational]:
        """The few numbers that an atom is known to be among, if there are such."""
        self.instantiate(factor.poly)
        for clause in self.clauses:
            gaps = [
                (factor.poly - part.poly).value
                if isinstance(part, Is) and part.signs == NULL
                else None
                for part in clause.parts
            ]
            if gaps and None not in gaps:
                return list({gap: None for gap in gaps if gap is not None})
        return []


@remembered
def _subjects(universal: Universal) -> int:
    """The families that a fact is about, or all its symbols if there are none."""
    mask = f.mask_of(universal.body)
    return sum(factor.bit for factor in atoms_in(mask) if factor.kind == "family") or mask


@remembered
def _triggers(key: tuple[Universal, Atom]) -> list[tuple[str, int, Rational]]:
    """Where a variable stands as an argument: the family, the place, and what is added to it."""
    universal, variable = key
    return [
        (factor.label, place, arg.offset)
        for leaf in f.leaves(universal.body)
        for factor in visible(leaf.poly)
        for place, arg in enumerate(factor.args)
        if factor.label and arg - arg.offset == variable.poly
    ]


def _candidates(universal: Universal, variable: Atom, poly: Poly) -> Iterator[Poly]:
    triggers = _triggers((universal, variable))
    if not triggers:
        for factor in atoms_in(poly.mask):
            if factor.kind in ("var", "dummy") and factor.domain == variable.domain:
                yield factor.poly
    for factor in visible(poly):
        for label, place, offset in triggers:
            if factor.label == label and place < len(factor.args):
                value = factor.args[place] - offset
                if variable.domain == "real" or (variable.domain == "integer" and value.is_integer):
                    yield value
