"""`P(X = k)` and `P(X ≤ 3)`, after X has been given a discrete law."""

from chalkproof.elaborate.moments import DISTRIBUTION
from chalkproof.elaborate.probability import forms
from chalkproof.elaborate.probability.densities import Densities
from chalkproof.elaborate.probability.events import Happens, Slot
from chalkproof.elaborate.probability.factoring import Factoring
from chalkproof.elaborate.probability.forms import Density
from chalkproof.elaborate.probability.joint import sum_of
from chalkproof.elaborate.trace import Width
from chalkproof.syntax import tree as s
from chalkproof.syntax.tree import Name, Tree
from chalkproof.terms import tree as t
from chalkproof.terms.tree import ONE, Ref, Term

_MOST_VALUES = 30
# For `X sign n`: whether it is an upper tail, and whether the values below the cut include n.
_TAILS = {"<": (False, 0), r"\le": (False, 1), ">": (True, 1), r"\ge": (True, 0)}


def by_mass(d: Densities, tree: s.Applied) -> Term | None:
    """Only if all the chain's probabilities are of that one variable."""
    one = d.census.accepted(forms.density(tree, d.census.bound))
    asked = _asked(one) if one else None
    others = (_asked(other) for other in d.census.densities)
    if not asked or not all(other and other[0] == asked[0] for other in others):
        return None
    (name, sign, value), r = asked, d.r
    law = Factoring(d).law_of(x) if isinstance(x := r.term(name), Ref) else None
    if law is None or law.mass is None:
        return None
    r.trace.joint = True
    if sign == "=":
        r.gap(DISTRIBUTION)
        r.shaper.narrow(count := r.scalar(value), "integer")
        return law.mass(count)
    if not isinstance(value, s.Number) or value.value not in range(_MOST_VALUES):
        return None
    r.gap(DISTRIBUTION, Width.WIDE)  # a tail is often taken from an approximation
    is_upper, more = _TAILS[sign]
    below = sum_of([law.mass(t.number(k)) for k in range(int(value.value) + more)])
    return t.minus(ONE, below) if is_upper else below


def _asked(one: Density) -> tuple[Name, str, Tree] | None:
    match one:
        case Density(_, "P" | "p", (), (Slot(_, value, Name() as name),), ()):
            return name, "=", value
        case Density(
            _, "P", (), (Happens(s.Relation(((Name() as name,), (value,)), (sign,))),), ()
        ):
            return (name, sign, value) if sign in _TAILS else None
    return None
