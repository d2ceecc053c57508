"""Whether two objectives rank two points alike, once the usual increasing maps are taken off."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from chalkproof.elaborate.comparison import Closed
from chalkproof.elaborate.trace import Gap
from chalkproof.messages import say
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import walk
from chalkproof.terms.tree import ONE, ZERO, Condition, Term

Moves: TypeAlias = Callable[[t.Node], bool]
_SAME_OPTIMUM = Gap(say("objectives that differ may still have the same optimum"))
_INCREASING = ("log", "sqrt", "sigmoid", "tanh", "arctan", "sinh")


@dataclass
class _Peeled:
    """The objective increases with `core` if the product of the constant `factors` is positive."""

    moves: Moves
    core: Term
    factors: list[Term] = field(default_factory=list)
    domain: list[Condition] = field(default_factory=list)

    def peel(self) -> None:
        while (inner := self._inside(self.core)) is not None:
            self.core = inner
        match self.core:
            case t.Call("norm" | "abs"):
                self.core = t.Pow(self.core, t.TWO)

    def _inside(self, term: Term) -> Term | None:
        if not self.moves(term):
            return None
        if found := self._as_exponential(term):
            self.factors.append(found[0])
            return found[1]
        match term:
            case t.Neg(inner):
                self.factors.append(t.Neg(ONE))
                return inner
            case t.Add(terms) if len(kept := tuple(filter(self.moves, terms))) < len(terms):
                return t.Add(kept) if kept[1:] else kept[0]
            case t.Mul(factors) if fixed := [
                x for x in factors if is_scalar(x) and not self.moves(x)
            ]:
                self.factors += fixed
                kept = tuple(x for x in factors if x not in fixed)
                return t.Mul(kept) if kept[1:] else kept[0]
            case t.Div(top, bottom) if not self.moves(bottom):
                self.factors.append(t.Div(ONE, bottom))
                return top
            case t.Call(function, (inner,)) if function in _INCREASING:
                if function in ("log", "sqrt"):
                    self.domain.append(t.Compare(">" if function == "log" else ">=", inner, ZERO))
                return inner
            case t.Pow(t.Call("norm" | "abs") as base, t.Num(power)) if power > 0:
                return base
        return None

    def _as_exponential(self, term: Term) -> tuple[Term, Term] | None:
        """The c and the a of c·eᵃ, where c does not move."""
        if not is_scalar(term):
            return None
        if not self.moves(term):
            return term, ZERO
        match term:
            case t.Call("exp", (power,)) | t.Pow(t.Const("e"), power):
                return ONE, power
            case t.Mul(factors):
                found = [one for x in factors if (one := self._as_exponential(x))]
                if len(found) == len(factors):
                    return t.Mul(tuple(c for c, _ in found)), t.Add(tuple(a for _, a in found))
            case t.Div(top, bottom):
                above, below = self._as_exponential(top), self._as_exponential(bottom)
                if above and below:
                    return t.Div(above[0], below[0]), t.minus(above[1], below[1])
            case t.Reduce("prod", body=body) if inner := self._as_exponential(body):
                if not any(map(self.moves, (term.low, term.high, term.where or ONE))):
                    return replace(term, body=inner[0]), replace(
                        term, operator="sum", body=inner[1]
                    )
        return None

    @property
    def has_logarithms(self) -> bool:
        calls = (node for node in walk(self.core) if isinstance(node, t.Call))
        return any(call.function == "log" and self.moves(call) for call in calls)

    @property
    def is_sum(self) -> bool:
        match self.core:
            case t.Add() | t.Reduce("sum"):
                return True
        return False


def ranked_alike(moves: Moves, elsewhere: Callable[[Any], Any], closed: Closed) -> Closed:
    """For each side, the sign of its gain from one point to another."""
    sides = _Peeled(moves, closed.left), _Peeled(moves, closed.right)
    for side in sides:
        side.peel()
    for side, other in (sides, sides[::-1]):
        if side.is_sum and side.has_logarithms and not other.is_sum and not other.has_logarithms:
            side.core = t.call("exp", side.core)
    gains = ((*side.factors, t.minus(side.core, elsewhere(side.core))) for side in sides)
    left, right = (t.Mul((ONE, *(t.call("sign", x) for x in gain))) for gain in gains)
    conditions = (*closed.assumptions, *sides[0].domain, *sides[1].domain)
    conditions = tuple(dict.fromkeys((*conditions, *map(elsewhere, conditions))))
    factors = (node for side in sides for factor in side.factors for node in walk(factor))
    is_scaled = sides[0].core == sides[1].core and not any(
        isinstance(n, t.Add | t.Call) for n in factors
    )
    return Closed(left, right, conditions, () if is_scaled else (_SAME_OPTIMUM,))
