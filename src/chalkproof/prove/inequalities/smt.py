"""Asks z3 whether a formula follows, reading each atom as a real number."""

from collections.abc import Iterable
from fractions import Fraction
from math import lcm, prod
from typing import Any

from chalkproof.prove.normal_form import formula as f
from chalkproof.prove.normal_form.formula import Formula, Is
from chalkproof.prove.normal_form.intervals import rational_bounds
from chalkproof.prove.normal_form.poly import Atom, Poly, Rational, atom, single, visible
from chalkproof.prove.normal_form.ranges import intrinsic_bounds
from chalkproof.prove.normal_form.scope import Scope
from chalkproof.prove.work import Stuck, spend, table

QUICK, THOROUGH = 20_000, 200_000  # in z3's units of work
_MAX_DEGREE, _MAX_ATOMS, _MAX_DIGITS = 24, 40, 400
# Arithmetic on surds is work that z3 does not count, and it soars with their joint degree. Past
# these, with other atoms and with none, z3 is told only the bounds of each.
_MAX_SURD_DEGREE, _MAX_LONE_SURD_DEGREE = 18, 32
_MAX_THOROUGH_DEGREE = 8  # of the roots of unknowns, which become surds at each point that z3 tries
# z3 does not count all of its arithmetic as work, so a clock stands behind the limit. It is as long
# as a whole step may take: it ends a hang, and a slow machine gives the same verdicts.
_BACKSTOP_MILLISECONDS = 60_000

_OPERATORS = {signs: name for name, signs in f.RELATIONS.items()} | {f.NONZERO: "distinct"}


def entails(
    scope: Scope, goal: Formula, lemmas: Iterable[Formula] = (), effort: int = QUICK
) -> bool:
    formulas = [f.negation(goal), *lemmas]
    formulas += _relevant(scope, formulas)
    try:
        written = _Script(scope, formulas)
    except Stuck:
        return False
    script, effort = written.text, QUICK if written.degree > _MAX_THOROUGH_DEGREE else effort
    answers: dict[tuple[str, int], bool] = table("solver answers")
    if (script, effort) not in answers:
        answers[script, effort] = _is_unsatisfiable(script, effort)
    return answers[script, effort]


def _is_unsatisfiable(script: str, effort: int) -> bool:
    import z3  # type: ignore[import-untyped,unused-ignore]

    contexts: dict[None, Any] = table("solver context")
    context = contexts[None] = contexts.get(None) or z3.Context()
    solver = z3.Tactic("qfnra-nlsat", context).solver()
    solver.set(rlimit=effort, timeout=_BACKSTOP_MILLISECONDS)
    solver.from_string(script)
    answer = solver.check()
    spend(1000 + (effort // 8 if answer == z3.unknown else 0))
    return bool(answer == z3.unsat)


def _atoms(formulas: Iterable[Formula]) -> dict[Atom, None]:
    return {a: None for part in formulas for leaf in f.leaves(part) for a in visible(leaf.poly)}


def _relevant(scope: Scope, formulas: list[Formula]) -> list[Formula]:
    """The facts that are linked to the formulas through shared atoms."""
    atoms = _atoms(formulas)
    found: dict[Formula, None] = {}
    for _ in range(3):
        for factor in atoms:
            scope.instantiate(factor.poly)
        mask = sum(factor.bit for factor in atoms if factor.args or factor.kind != "pi")
        for fact in scope.known():
            if any(factor.bit & mask for factor in _atoms([fact])):
                found[fact] = None
        atoms |= _atoms(found)
    return list(found)


def _number(value: Rational) -> str:
    if max(abs(value.numerator), value.denominator) > 10**_MAX_DIGITS:
        raise Stuck
    text = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    return f"(- {text})" if value < 0 else text


def _is_surd(factor: Atom) -> bool:
    """Whether it is made of rational numbers, by roots and division alone."""
    return all(inner.kind in ("radical", "group") for inner in visible(factor.poly))


class _Script:
    """The formulas in SMT-LIB, with what each atom is known to satisfy."""

    def __init__(self, scope: Scope, formulas: list[Formula]) -> None:
        atoms = _atoms(formulas)
        for factor in list(atoms):
            if factor.kind not in ("group", "radical"):
                formulas += [
                    Is(factor.poly, scope.signs(factor.poly)),
                    *intrinsic_bounds(((factor, 1),)),
                ]
            if factor.kind == "cos":
                atoms[atom("sin", *factor.args)] = None
        atoms |= _atoms(formulas)
        if len(atoms) > _MAX_ATOMS:
            raise Stuck
        self.names = {factor: f"a{place}" for place, factor in enumerate(atoms)}
        # A name stands for the root of its atom that makes every exponent whole.
        self.roots = dict.fromkeys(atoms, 1)
        polys = [leaf.poly for part in formulas for leaf in f.leaves(part)]
        for poly in polys + [arg for factor in atoms if not factor.bound for arg in factor.args]:
            for monomial in poly.terms:
                for factor, exponent in monomial:
                    self.roots[factor] = lcm(self.roots[factor], exponent.denominator)
        surds = [factor for factor in atoms if _is_surd(factor)]
        self.degree = prod(self.roots[x] for x in atoms if x.kind == "radical" and x not in surds)
        most = _MAX_SURD_DEGREE if len(surds) < len(atoms) else _MAX_LONE_SURD_DEGREE
        self.only_bounded = surds if prod(self.roots[surd] for surd in surds) > most else []
        self.inverted: dict[Atom, None] = {}
        lines = [*map(self.formula, formulas), *[line for a in atoms for line in self.meaning(a)]]
        names = list(self.names.values())
        for name in [self.names[factor] for factor in self.inverted]:
            lines.append(f"(ite (= {name} 0.0) (= i{name} 0.0) (= (* {name} i{name}) 1.0))")
            names.append(f"i{name}")
        self.text = "".join(f"(declare-const {name} Real)" for name in names)
        self.text += "".join(f"(assert {line})" for line in lines)

    def formula(self, formula: Formula) -> str:
        if not isinstance(formula, Is):
            start = "and true" if isinstance(formula, f.Both) else "or false"
            return f"({start} {' '.join(map(self.formula, formula.parts))})"
        poly, signs = formula.poly, formula.signs
        if signs not in _OPERATORS:
            return "true" if signs else "false"
        text = self.poly(poly)
        if poly.is_integer and not signs & f.NULL:
            sides = [f"(>= {text} 1.0)"] * (signs & f.POSITIVE > 0)
            sides += [f"(<= {text} (- 1.0))"] * (signs & f.NEGATIVE > 0)
            return f"(or false {' '.join(sides)})"
        return f"({_OPERATORS[signs]} {text} 0.0)"

    def poly(self, poly: Poly) -> str:
        spend(len(poly.terms))
        terms = [
            f"(* 1.0 {_number(c)} {' '.join(self.power(*pair) for pair in monomial)})"
            for monomial, c in poly.terms.items()
        ]
        return f"(+ 0.0 0.0 {' '.join(terms)})"

    def power(self, factor: Atom, exponent: Rational) -> str:
        count = int(exponent * self.roots[factor])
        if abs(count) > _MAX_DEGREE:
            raise Stuck
        if count < 0:
            self.inverted[factor] = None
        return f"(* 1.0 {' '.join([('i' if count < 0 else '') + self.names[factor]] * abs(count))})"

    def meaning(self, factor: Atom) -> list[str]:
        name, value = self.names[factor], self.power(factor, 1)
        inner = self.poly(factor.args[0]) if factor.args and not factor.bound else ""
        match factor.kind:
            case "group":
                return [f"(= {name} {inner})"]
            case "radical" if factor in self.only_bounded:
                bounds = (f"(=> (>= {inner} 0.0) {line})" for line in self.bounds(factor))
                return [f"(>= {name} 0.0)", *bounds]
            case "radical":
                return [f"(>= {name} 0.0)", f"(=> (>= {inner} 0.0) (= {value} {inner}))"]
            case "sign":
                return [f"(= {name} (ite (> {inner} 0.0) 1.0 (ite (< {inner} 0.0) (- 1.0) 0.0)))"]
            case "delta":
                return [f"(= {name} (ite (= {inner} 0.0) 1.0 0.0))"]
            case "parity":
                return [f"(= (* {name} {name}) 1.0)"]
            case "reciprocal":
                return [f"(ite (= {inner} 0.0) (= {name} 0.0) (= (* {name} {inner}) 1.0))"]
            case "cos":
                sine = self.names[atom("sin", *factor.args)]
                return [f"(= (+ (* {name} {name}) (* {sine} {sine})) 1.0)"]
        return [f"(> {name} 0.0)"] * (factor.kind == "exp") + self.bounds(factor)

    def bounds(self, factor: Atom) -> list[str]:
        """Of the root that names a surd, which keeps them linear; else of the atom itself."""
        is_root = factor in self.only_bounded
        exponent = Fraction(1, self.roots[factor]) if is_root else 1
        bounds = rational_bounds(single(((factor, exponent),)))
        if bounds is None:
            return []
        low, high = (_number(Fraction(bound)) for bound in bounds)
        return [f"(<= {low} {self.power(factor, exponent)} {high})"]
