"""Solves one equation for one unknown, in the steps that a book shows. Nothing here is judged."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from chalkproof.derive import build as b
from chalkproof.derive.algebra import Algebra
from chalkproof.derive.factors import Factors, factors_of
from chalkproof.derive.spreading import spread
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.traverse import walk
from chalkproof.terms.tree import ONE, Term


class Equation(NamedTuple):
    left: Term
    right: Term
    rule: str  # that led to it


class NoClosedForm(Exception):
    """It says why."""


def solved(expression: Term, x: Term) -> list[Equation]:
    """From `expression = 0`, which is left out, to `x = …`."""
    unknown = _Unknown(x)
    terms = [
        unknown.ready(one) for one in spread(expression, lambda part: part == x, unknown.ready)
    ]
    return unknown.as_a_number(terms) if is_scalar(x) else unknown.as_an_array(terms)


def exponent_of(term: Term) -> Term | None:
    match term:
        case t.Call("exp", (exponent,)) | t.Pow(b.E, exponent) if is_scalar(term):
            return exponent
    return None


def _over(top: Term, bottom: Term) -> Term:
    return factors_of(top).include(bottom, -1).written()


def _total(terms: list[Term]) -> Term:
    """With a positive term first."""
    flat = [one for term in terms for one in b.summands(factors_of(term).written())]
    return b.add(*sorted(flat, key=lambda one: isinstance(one, t.Neg)))


@dataclass(frozen=True)
class _Unknown:
    x: Term

    def is_in(self, term: Term) -> bool:
        return self.x in walk(term)

    def ready(self, term: Term) -> Term:
        """So that the unknown can leave a sum: (aᵀx) v as v aᵀ x, and eˣ⁺ᵃ as eˣ eᵃ."""
        parts = factors_of(term)
        for base, times in list(parts.powers.items()):
            exponent = exponent_of(base)
            if exponent and self.is_in(base) and isinstance(exponent, t.Add):
                indexed = [x for x in b.summands(exponent) if not self.is_in(x) and _has_index(x)]
                if indexed:
                    own = b.add(*(x for x in b.summands(exponent) if x not in indexed))
                    del parts.powers[base]
                    parts.include(t.Pow(b.E, own), times).include(
                        t.Pow(b.E, b.add(*indexed)), times
                    )
            elif isinstance(base, t.Mul) and self.is_in(base) and times == 1 and parts.matrices:
                run = base.factors
                run = run if run[-1] == self.x else tuple(map(b.transpose, reversed(run)))
                if run[-1] == self.x and shape_of(parts.matrices[-1])[1] == ONE:
                    del parts.powers[base]
                    parts.matrices += run
        return parts.written()

    def as_a_number(self, terms: list[Term]) -> list[Equation]:
        algebra = Algebra(b.add(*terms))
        sympy, total = algebra.sympy, algebra.lower(b.add(*terms))
        own = [symbol for symbol, atom in algebra.atoms.items() if self.is_in(atom)]
        if len(own) != 1:
            raise NoClosedForm("it stands in more than one function" if own else "it drops out")
        top, bottom = sympy.fraction(sympy.together(total))
        factors = [base for base, _ in sympy.factor_list(top)[1] if base.has(*own) and base.is_Add]
        powers = sympy.Poly(factors[0], *own).terms() if len(factors) == 1 else []
        match powers:
            case [((1 | 2 as degree,), scale), ((0,), rest)]:
                pass
            case _:
                raise NoClosedForm("the equation is not of the first degree in it or its square")
        if scale.could_extract_minus_sign():
            scale, rest = -scale, -rest
        atom = algebra.atoms[own[0]]
        power, factor, value = (
            b.power(atom, degree),
            algebra.factored(scale),
            algebra.factored(-rest),
        )
        assert factor and value
        rule = "clear denominators" if bottom.free_symbols else "collect terms"
        steps = [Equation(b.mul(factor, power), value, rule)]
        steps.append(Equation(power, value := _over(value, factor), "divide"))
        if degree == 2:
            steps.append(Equation(atom, value := t.call("sqrt", value), "take the positive root"))
        return steps + self._undone(atom, value)

    def _undone(self, atom: Term, value: Term) -> list[Equation]:
        """From `f(u) = value` to the unknown in u."""
        if atom == self.x:
            return []
        match atom:
            case t.Call("log", (inner,)):
                step = Equation(inner, t.Pow(b.E, value), "take exponentials")
            case t.Call("sqrt", (inner,)):
                step = Equation(inner, factors_of(b.power(value, 2)).written(), "square")
            case t.Call("sigmoid", (inner,)):
                step = Equation(inner, b.log(b.div(value, b.sub(ONE, value))), "take logarithms")
            case _ if exponent := exponent_of(atom):
                below = factors_of(value)
                is_reciprocal = all(times < 0 for times in below.powers.values())
                logarithm = b.neg(b.log(_over(ONE, value))) if is_reciprocal else b.log(value)
                step = Equation(exponent, logarithm, "take logarithms")
            case _:
                raise NoClosedForm("it stands inside a sum or a function")
        rest = [] if step.left == self.x else solved(b.sub(step.left, step.right), self.x)
        return [step, *rest]

    def as_an_array(self, terms: list[Term]) -> list[Equation]:
        x, inverse = self.x, b.power(self.x, -1)
        parts = list(map(factors_of, terms))
        if any(map(self.is_in, (base for part in parts for base in part.powers))):
            raise NoClosedForm("it stands inside a sum or a function")
        own = [matrix for part in parts for matrix in part.matrices if self.is_in(matrix)]
        if own and set(own) <= {b.transpose(x), b.transpose(inverse)}:
            return self.as_an_array(list(map(_transposed, terms)))
        if inverse in own and any(part.matrices.count(inverse) > 1 or x in own for part in parts):
            parts = [
                replace(part, matrices=_cancelled([x, *part.matrices, x], x)) for part in parts
            ]
            collected, solution = self._linear(parts)
            return [collected._replace(rule="multiply on both sides"), solution]
        if set(own) == {inverse}:
            *steps, last = _Unknown(inverse).as_an_array(terms)
            value = factors_of(last.right)
            scale = _over(ONE, replace(value, matrices=[]).written())
            inverted = b.mul(scale, b.power(b.mul(*value.matrices), -1))
            return [*steps, last, Equation(x, inverted, "invert")]
        return self._linear(parts)

    def _linear(self, parts: list[Factors]) -> list[Equation]:
        x = self.x
        while len({tuple(part.matrices[:1]) for part in parts}) == 1 and parts[0].matrices[1:]:
            if len(set(shape_of(first := parts[0].matrices[0]))) > 1 or self.is_in(first):
                break
            parts = [replace(part, matrices=part.matrices[1:]) for part in parts]
        own = [part for part in parts if any(map(self.is_in, part.matrices))]
        if not own or any([m for m in part.matrices if self.is_in(m)] != [x] for part in own):
            raise NoClosedForm("the equation is not linear in it" if own else "it drops out")
        if len(own) == len(parts):
            raise NoClosedForm("the equation has no term without it, as for an eigenvector")
        common = Factors(own[0].coefficient)
        common.powers = {
            base: times
            for base, times in own[0].powers.items()
            if all(part.powers.get(base) == times for part in parts)
        }
        for part in parts:
            part.include(common.written(), -1)
        value = _total([b.neg(part.written()) for part in parts if part not in own])
        befores = [part.matrices[: part.matrices.index(x)] for part in own]
        afters = [part.matrices[part.matrices.index(x) + 1 :] for part in own]
        if all(after == afters[0] for after in afters):
            before, after = _sum_of(own, befores, shape_of(x)[0]), b.mul(*afters[0])
        elif all(before == befores[0] for before in befores):
            before, after = b.mul(*befores[0]), _sum_of(own, afters, shape_of(x)[1])
        else:
            raise NoClosedForm("it has different matrices on both sides of it")
        collected = Equation(b.mul(before, x, after), value, "collect terms")
        solution = _divided(_divided(value, before, True), after, False)
        is_plain = all(is_scalar(side) for side in (before, after))
        return [
            collected,
            Equation(x, solution, "divide" if is_plain else "multiply by the inverse"),
        ]


def _has_index(term: Term) -> bool:
    return any(isinstance(node, t.Ref) and node.domain == "integer" for node in walk(term))


def _transposed(term: Term) -> Term:
    parts = factors_of(term)
    turned = [
        b.over(x, _transposed(x.body)) if isinstance(x, t.Reduce) else b.transpose(x)
        for x in reversed(parts.matrices)
    ]
    return replace(parts, matrices=turned).written()


def _cancelled(matrices: list[Term], x: Term) -> list[Term]:
    kept: list[Term] = []
    for matrix in matrices:
        cancels = bool(kept) and {kept[-1], matrix} == {x, b.power(x, -1)}
        kept = kept[:-1] if cancels else [*kept, matrix]
    return kept or [t.Identity(shape_of(x)[0])]


def _sum_of(parts: list[Factors], runs: list[list[Term]], size: Term) -> Term:
    """Of each part's number times its run of matrices."""
    filled = [run or [t.Identity(size)] * any(runs) for run in runs]
    pairs = zip(parts, filled, strict=True)
    return _total([replace(part, matrices=run).written() for part, run in pairs])


def _divided(value: Term, divisor: Term, from_the_left: bool) -> Term:
    parts = factors_of(divisor)
    value = _over(value, replace(parts, matrices=[]).written())
    if not parts.matrices:
        return value
    match b.mul(*parts.matrices):
        case t.Pow(inverse, b.MINUS_ONE):
            pass
        case matrix:
            inverse = b.power(matrix, -1)
    return b.mul(inverse, value) if from_the_left else b.mul(value, inverse)
