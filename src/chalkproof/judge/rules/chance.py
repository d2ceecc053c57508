"""Rules for steps of probability calculus."""

from dataclasses import replace

from chalkproof.bind.chain import Kind
from chalkproof.bind.cues import Cue
from chalkproof.bind.heads import moment_of
from chalkproof.elaborate.moments import DISTRIBUTION
from chalkproof.elaborate.trace import Gap, Width
from chalkproof.judge.chance import INDEPENDENCE
from chalkproof.judge.decide import is_constant, sample
from chalkproof.judge.failure import SHORT, Failure
from chalkproof.syntax import tree as s
from chalkproof.syntax.relations import whole_number
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim
from chalkproof.terms.traverse import free_names

_ROUNDING = t.Div(t.ONE, t.number(30))  # what rounding the given figures may do to a result
_COMPLEMENT = s.Name("c")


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
    """No independence explains it, and it keeps its variables.

    One small edit proves it, or the lines on either side of it agree.
    """
    if not _is_calculus(failure) or failure.length < SHORT or len(failure.gaps) > 3:
        return False
    left, right = (_arguments(side.tree) for side in (failure.left, failure.right))
    if failure.is_surrounded:
        return right <= left | _arguments(failure.assessor.trees[failure.link.right + 1])
    is_bound = bool(left and right) or failure.role.kind is Kind.CLAIM
    is_general = left == right if failure.is_equality else is_bound
    return is_general and failure.telling_repair is not None


def may_be_a_special_case(failure: Failure) -> bool:
    """Its variables may be independent, its section names a kind of law, or something cancels."""
    if not failure.context.joint:
        return False
    is_named = INDEPENDENCE in failure.gaps or Cue.SPECIAL_LAW in failure.context.cues
    return is_named or _only_loses_calls(failure)


def _only_loses_calls(failure: Failure) -> bool:
    left, right = (
        {(x.head, x.bracket) for x in s.walk(side.tree) if isinstance(x, s.Applied)}
        for side in (failure.left, failure.right)
    )
    return bool(right) and right < left


def is_false_law(failure: Failure) -> bool:
    """It is written like a law, and nothing usual would make it true. That is only suspect."""
    cues, left, right = failure.context.cues, failure.left.tree, failure.right.tree
    if not (failure.context.joint and failure.chain.display) or failure.link.sign != "=":
        return False
    if failure.role.kind not in (Kind.CLAIM, Kind.LONE) or failure.link.left:
        return False
    if cues & {Cue.ARGUED, Cue.SPECIAL_LAW} or _only_loses_calls(failure):
        return False
    is_general = Cue.UNIVERSAL in cues and Cue.INDEPENDENCE not in cues
    allowed = {Gap(DISTRIBUTION), *[INDEPENDENCE] * is_general}
    if not allowed.issuperset(failure.gaps):
        return False
    if isinstance(s.likeliest(left), s.Reduction | s.Integral) and right == whole_number(1):
        return True
    # A mean may be 0, and one call may equal another by some symmetry.
    kinds = [{moment_of(x) for x in s.walk(y) if isinstance(x, s.Applied)} for y in (left, right)]
    is_call = isinstance(s.likeliest(right), s.Applied)
    return _arguments(left) == _arguments(right) and kinds[0] == kinds[1] and not is_call


def _arguments(tree: s.Tree) -> set[s.Name]:
    """Its names, but for those of functions, of a complement and of a domain."""
    heads: set[s.Tree | None] = {node.head for node in s.walk(tree) if isinstance(node, s.Applied)}
    heads |= {x.sup for x in s.walk(tree) if isinstance(x, s.Scripts) and x.sup == _COMPLEMENT}
    heads |= {x.low for x in s.walk(tree) if isinstance(x, s.Integral)}
    return {replace(x, mark="") for x in s.names_in(tree) if x not in heads}
