"""Goes on from a gradient to the point where it is zero.

The point gets a name of its own, and an unprinted definition. Each equation on the way is then a
plain claim about it, and the first of them is that the gradient is zero there.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import Any

from chalkproof.derivation import Block, Line
from chalkproof.derive import build as b
from chalkproof.derive.algebra import cost
from chalkproof.derive.entries import meaning_of
from chalkproof.derive.equations import Equation, NoClosedForm, exponent_of, solved
from chalkproof.derive.factors import Factors, factors_of
from chalkproof.derive.folding import is_share
from chalkproof.derive.lesson import Lesson
from chalkproof.derive.matching import match
from chalkproof.derive.rewriting import Chain
from chalkproof.derive.simplify import separate_constants, simplified
from chalkproof.derive.symbols import free_indices, index_names, symbol_of
from chalkproof.derive.wording import AND, LEADS
from chalkproof.errors import ChalkproofError
from chalkproof.syntax.printer import latex
from chalkproof.syntax.vocabulary import accent_of
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import free_names, map_children, substitute, walk
from chalkproof.terms.tree import ZERO, Partial, Ref, Term

_STEM = re.compile(r"(?:[^_^'{]|\{[^{}]*\})+")
_LONG_SIDE = 20  # in parts
_MARKS = (r"\hat", r"\tilde", r"\check", r"\breve")


def solve_for_zero(lesson: Lesson, gradient: Partial) -> None:
    if not is_scalar(gradient.body) or isinstance(gradient.body, Partial):
        raise _unsolved(gradient, "only the first derivative of a number is solved")
    whys = []
    for target, result in lesson.results_for(gradient):
        for keeps_shares in (False, True):
            try:
                return _Solver(lesson, target, keeps_shares).run(result)
            except NoClosedForm as fault:
                whys.append(str(fault))
    raise _unsolved(gradient, f"no closed form was found for {latex(gradient.variable)}: {whys[0]}")


def _unsolved(gradient: Partial, why: str) -> ChalkproofError:
    return ChalkproofError(f"cannot solve {latex(gradient)} = 0: {why}")


class _Solver:
    """If it `keeps_shares`, such as responsibilities, the result is one update of EM."""

    def __init__(self, lesson: Lesson, gradient: Partial, keeps_shares: bool) -> None:
        self.lesson, self.objective, self.x = lesson, gradient.body, gradient.variable
        scope, x = lesson.scope, gradient.variable
        moving = [name for name, one in scope.definitions.items() if scope.depends(one.head, x)]
        self.shares = [n for n in moving if keeps_shares and is_share(scope.definitions[n].body)]
        self.scope = scope.copy()
        self.scope.hold(self.shares)
        self.scope.foldable, self.scope.spare = [], []
        self.named = self.scope.copy()  # for the result alone
        self.named.foldable = [name for name in scope.definitions if name not in moving]
        self.points: dict[Term, Term] = {}  # each unknown, with the name of its solution

    def run(self, gradient: Term) -> None:
        x, lesson = self.x, self.lesson
        equations = self._equations(self._opened(gradient, x), x, "set to zero")
        value, point = equations[-2].right, self._name(x)  # before any name is put in
        found = next(self._multipliers(value), None)
        shares = [self.scope.definitions[n].head for n in self.shares if n in free_names(gradient)]
        held = AND[lesson.language].join(f"${latex(share)}$" for share in shares)
        lead = "update" if shares else "stationary", latex(point), latex(self.objective), held
        if not found:
            lesson.blocks.append(self._block(lead, equations, {x: value}, lesson.write(x)))
            return
        multiplier, fixing = found
        lead = "constrained", *lead[1:3], latex(self._name(multiplier))
        lead = ("update", *lead[1:3], held) if shares else lead
        solutions = {multiplier: fixing[-1].right, x: value}
        lesson.blocks.append(self._block(lead, equations[:-1], solutions, lesson.write(x)))
        lesson.blocks.append(
            self._block(("multiplier", latex(self.points[multiplier])), fixing, {})
        )
        whole = b.everywhere(value, {multiplier: fixing[-1].right}.get)
        last = Equation(x, self.scope.apart(whole, free_names(x)), "substitute")
        ending = [last, *self._tidying(last)]
        lesson.blocks.append(self._block(("put back", latex(point)), ending, {}))

    def _opened(self, term: Term, x: Term) -> Term:
        """With every name that moves with the unknown written out."""
        scope = self.scope

        def opened(part: Term) -> Term | None:
            meaning = meaning_of(part, scope) if part != x and scope.depends(part, x) else None
            return meaning and b.everywhere(meaning, opened)

        return scope.apart(b.everywhere(term, opened), free_names(x))

    def _equations(self, expression: Term, x: Term, rule: str) -> list[Equation]:
        *steps, last = solved(expression, x)
        if symbol_of(x).name in free_names(last.right):
            raise NoClosedForm("it is tied to others of its family; solve for the whole vector")
        steps = [Equation(expression, ZERO, rule), *steps, last]
        return steps + self._tidying(steps[-1])

    def _tidying(self, last: Equation) -> list[Equation]:
        """Its shortest form, and then that in the author's names."""
        chain = Chain(plain := _without_logarithms(last.right), self.scope)
        separate_constants(chain)
        others = plain, chain.last, b.everywhere(plain, _term_by_term)
        forms = (last.right, plain, *(simplified(x, self.scope) for x in others))
        tidy = min(forms, key=cost)
        named = min(tidy, simplified(tidy, self.named), key=cost)
        return [
            last._replace(right=tidy, rule="simplify"),
            last._replace(right=named, rule="definition"),
        ]

    def _multipliers(self, value: Term) -> Iterator[tuple[Term, list[Equation]]]:
        """Each letter of the solution that a constraint settles, with the steps that settle it."""
        scope, body = self.scope, meaning_of(self.objective, self.scope) or self.objective
        for part in map(factors_of, b.summands(body)):
            match sorted(part.powers, key=lambda base: isinstance(base, t.Add)):
                case [Ref(name, ()) as multiplier, t.Add() as constraint] if name in free_names(
                    value
                ):
                    moves = {scope.depends(one, self.x) for one in b.summands(constraint)}
                    if len(moves) == 2 and not scope.is_defined(multiplier):
                        with suppress(NoClosedForm):
                            yield multiplier, self._fixing(constraint, value, multiplier)

    def _fixing(self, constraint: Term, value: Term, multiplier: Term) -> list[Equation]:
        constraint = b.everywhere(self._opened(constraint, self.x), self._over_its_index)
        filled = self.scope.apart(self._with(constraint, {self.x: value}), frozenset())
        if symbol_of(self.x).name in free_names(filled):
            raise NoClosedForm("the constraint has its entries")
        equations = self._equations(filled, multiplier, "substitute")
        return [Equation(constraint, ZERO, "constraint"), *equations[:-1]]

    def _over_its_index(self, term: Term) -> Term | None:
        """A solution that is the same for all i is read as a family only beside a sum over i."""
        match term, free_indices(self.x):
            case t.Reduce(index=old, where=None) as sum_, [new] if new not in walk(sum_):
                return replace(sum_, index=new, body=substitute(sum_.body, {old.name: new}))
        return None

    def _with(self, term: Term, values: dict[Term, Term]) -> Term:
        """With a value for each member of each of these families."""

        def visit(node: Any) -> Any:
            for unknown, value in values.items() if isinstance(node, Term) else ():
                if (indices := match(unknown, node, index_names(unknown))) is not None:
                    return self.scope.put(value, indices)
            match node := map_children(node, visit):
                case t.Pow(t.Pow(base, t.TWO), t.Num(times)) if times.denominator == 1:
                    return b.power(base, 2 * int(times))
            return node

        found: Term = visit(term)
        return found

    def _name(self, x: Term) -> Term:
        square = self.lesson.square if x == self.x else None
        symbol = square.root if square else symbol_of(x)
        found = _STEM.match(symbol.name)
        assert found
        stem, scripts = found[0], symbol.name[found.end() :]
        if isinstance(x, t.Entry):
            indices = free_indices(x)
            scripts = f"_{{{','.join('#' * len(indices))}}}"
            symbol = Ref("", tuple(indices))
        stems = [] if accent_of(stem) else [rf"{mark}{{{stem}}}" for mark in _MARKS]
        taken = {found[0] for name in self.scope.names if (found := _STEM.match(name))}
        fresh = next((one for one in stems if one not in taken), None)
        point = replace(symbol, name=fresh + scripts if fresh else stem + scripts + "^{*}")
        self.points[x] = t.Pow(point, t.TWO) if square else point
        return self.points[x]

    def _block(
        self,
        lead: tuple[str, ...],
        equations: list[Equation],
        solutions: dict[Term, Term],
        x: str = "",
    ) -> Block:
        def write(term: Term) -> str:
            return self.lesson.write(_as_a_ratio(self._with(term, self.points)))

        def definition(unknown: Term, value: Term) -> str:
            if isinstance(point := self.points[unknown], t.Pow):
                return rf"define {latex(point.base)} = \sqrt{{{write(value)}}}"
            return f"define {latex(point)} = {write(value)}"

        equations = list(map(_with_room_to_break, equations))
        rows = {(write(left), write(right)): rule for left, right, rule in reversed(equations)}
        ordered = sorted(rows, key=[(write(a), write(c)) for a, c, _ in equations].index)
        lines = [Line(ordered[0][1], rows[ordered[0]])] + [
            Line(right, rows[left, right], "" if left == before != "0" else left)
            for (before, _), (left, right) in pairwise(ordered)
        ]
        sentence = LEADS[lead[0]][self.lesson.language].format(*lead[1:], x=x)
        defined = tuple(definition(*pair) for pair in solutions.items())
        return Block(sentence, ordered[0][0], tuple(lines), unprinted=defined)


def _with_room_to_break(equation: Equation) -> Equation:
    """A long left side would push every other row to the right, so it changes places with 0."""
    if equation.right == ZERO and cost(equation.left) > _LONG_SIDE:
        return equation._replace(left=ZERO, right=equation.left)
    return equation


def _term_by_term(term: Term) -> Term | None:
    """Σa − Σ(a − c) as Σc."""
    if not isinstance(term, t.Add):
        return None
    kept: list[Term] = []
    for part in (part for one in b.summands(term) for part in _parted(one)):
        if b.neg(part) in kept:
            kept.remove(b.neg(part))
        else:
            kept.append(part)
    return b.add(*kept)


def _parted(term: Term) -> list[Term]:
    match term:
        case t.Neg(inner):
            return [b.neg(part) for part in _parted(inner)]
        case t.Reduce("sum", body=body):
            return [
                b.neg(b.over(term, x.term)) if isinstance(x, t.Neg) else b.over(term, x)
                for x in b.summands(body)
            ]
    return [term]


def _as_a_ratio(term: Term) -> Term:
    """A weighted mean is one fraction."""
    match term:
        case t.Mul((t.Div(t.ONE, t.Reduce() as weights), t.Reduce() as total)):
            return t.Div(total, weights)
    return term


def _without_logarithms(value: Term) -> Term:
    """exp(a − log Z) as exp(a)/Z."""

    def opened(term: Term) -> Term | None:
        if not (exponent := exponent_of(term)):
            return None
        product, rest = Factors(), []
        for part in b.summands(b.add(*b.summands(exponent))):
            match part:
                case t.Call("log", (inner,)):
                    product.include(inner)
                case t.Neg(t.Call("log", (inner,))):
                    product.include(inner, -1)
                case _:
                    rest.append(part)
        return product.include(b.power(b.E, b.add(*rest))).written()

    return b.everywhere(value, opened)
