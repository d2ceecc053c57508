"""Rules for steps of probability calculus."""

from chalkproof.bind.chain import Kind
from chalkproof.elaborate.moments import DISTRIBUTION
from chalkproof.elaborate.trace import Width
from chalkproof.judge.decide import is_constant, sample
from chalkproof.judge.failure import Failure
from chalkproof.judge.rules.near_misses import SHORT
from chalkproof.syntax import tree as s
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim
from chalkproof.terms.traverse import free_names

_ROUNDING = t.Div(t.ONE, t.number(30))  # what rounding the given figures may do to a result


def _is_calculus(failure: Failure) -> bool:
    is_asserted = failure.role.is_guess or failure.role.kind is not Kind.POSED
    is_open = failure.width > Width.NARROW or not failure.found.posed
    return bool(failure.context.joint) and failure.chain.display and is_asserted and not is_open


def known_distribution(failure: Failure) -> bool:
    """Its left side has one value by what is stated of the distribution, and that is another."""
    posed = failure.found.posed
    if not (posed and _is_calculus(failure) and failure.link.sign in ("=", r"\approx")):
        return False
    left, right = map(free_names, posed.shown)
    own = left.intersection(failure.reading.inference.keys)
    if any(gap.reason != DISTRIBUTION for gap in failure.gaps) or not right <= own:
        return False
    if own != left:  # it has the same value under every distribution, as a total probability has
        return is_constant(posed.shown[0], own) and failure.role.kind is Kind.CLAIM
    if left:
        return left == right
    apart, size = (t.call("abs", x) for x in (t.minus(*posed.shown), posed.shown[0]))
    return sample(Claim(apart, ">", t.Mul((_ROUNDING, size)))).status == "holds"


def probability_law(failure: Failure) -> bool:
    """It keeps its variables, no independence explains it, and one small edit proves it."""
    if not _is_calculus(failure) or failure.length < SHORT or len(failure.gaps) > 3:
        return False
    left, right = (_arguments(side.tree) for side in (failure.left, failure.right))
    is_bound = bool(left and right) or failure.role.kind is Kind.CLAIM
    is_general = left == right if failure.is_equality else is_bound
    return is_general and failure.telling_repair is not None


def _arguments(tree: s.Tree) -> set[s.Name]:
    heads = {node.head for node in s.walk(tree) if isinstance(node, s.Applied)}
    return set(s.names_in(tree)) - heads
