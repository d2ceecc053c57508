"""The rules of probability, and of expectations."""

from collections import Counter
from collections.abc import Iterable

from chalkproof.bind.chance import is_independence
from chalkproof.elaborate.probability import forms
from chalkproof.elaborate.probability.events import Event, Joined, Not
from chalkproof.judge.reasons import parts
from chalkproof.judge.reasons.laws import Law
from chalkproof.judge.reasons.move import Move
from chalkproof.judge.reasons.sketch import Chance, Moment
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import free_names, walk
from chalkproof.terms.tree import Node, Ref, Term

_MEASURES = {
    "divergence": say("definition of the KL divergence"),
    "information": say("definition of mutual information"),
    "entropy": say("definition of entropy"),
}
_SHORTCUTS = {
    "variance": say("shortcut formula for the variance"),
    "covariance": say("shortcut formula for the covariance"),
}
_DEFINITIONS = {
    "variance": say("definition of variance"),
    "covariance": say("definition of covariance"),
}
_GAUSSIANS = (r"\mathcal{N}", "N", r"\text{Normal}")


def by_form(move: Move) -> str | None:
    """Notation that one line has, and the other spells out."""
    if move.needs_definitions:
        return None
    return _of_measures(move) or _of_moments(move) or _of_densities(move) or _of_events(move)


def has_moments(move: Move) -> bool:
    return bool(parts.of_kind(Moment, move.around[0] + move.around[1]))


def measures(trees: Iterable[s.Tree]) -> Counter[str | None]:
    return Counter(forms.measure_of(x) for x in trees if isinstance(x, s.Applied))


def _of_measures(move: Move) -> str | None:
    old, new = (measures(move.written(side)) for side in (0, 1))
    for kind, reason in _MEASURES.items():
        if bool(old[kind]) != bool(new[kind]) and move.context.joint:
            return reason
    fewer, more = sorted((old["entropy"], new["entropy"]))
    if fewer == 1 < more and move.context.joint:
        return None if move.by_independence else say("chain rule of entropy")
    return None


def _gatherings(nodes: list[Node]) -> list[t.Reduce | t.Integral]:
    return [*parts.sums(nodes), *parts.of_kind(t.Integral, nodes)]


def _of_moments(move: Move) -> str | None:
    for nodes, others in (move.around, move.around[::-1]):
        own, other = (parts.of_kind(Moment, x) for x in (nodes, others))
        inner = (y for x in own for y in _moments_in(x))
        if len(other) == 1 and any(len(y.args) > len(other[0].args) for y in inner):
            is_mean = other[0].kind == "mean"
            return say("law of total expectation" if is_mean else "law of total variance")
    for nodes, others in move.both_ways:
        own, other = (parts.of_kind(Moment, x) for x in (nodes, others))
        kinds, other_kinds = ({x.kind for x in moments} for moments in (own, other))
        if kinds in ({"variance"}, {"covariance"}) and other_kinds == {"mean"}:
            is_centred = len(other) == 1 or any(map(_moments_in, other))
            return (_DEFINITIONS if is_centred else _SHORTCUTS)[own[0].kind]
        if kinds == {"mean"} and not other and len(_gatherings(others)) > len(_gatherings(nodes)):
            return say("definition of expectation")
    return None


def _moments_in(moment: Moment) -> list[Moment]:
    return parts.of_kind(Moment, walk(moment))[1:]


def _of_densities(move: Move) -> str | None:
    old, new = (parts.of_kind(Chance, nodes) for nodes in (move.gone, move.come))
    if not move.context.joint:
        return None
    if any(_is_reversed(a, b) for a in old for b in new):
        return say("Bayes' rule")
    for nodes, others in move.both_ways:
        if len(gathered := _gatherings(nodes)) > len(_gatherings(others)):
            if reason := next(filter(None, map(_of_marginal, gathered)), None):
                return reason
    is_split = any(_is_by_cases(*pair) or _is_by_cases(*pair[::-1]) for pair in move.pairs)
    return say("law of total probability") if is_split else None


def _is_by_cases(whole: Term, total: Term) -> bool:
    """Each term has the event, given or together with something more."""
    if not isinstance(whole, Chance) or not isinstance(total, t.Add):
        return False
    terms = (parts.of_kind(Chance, parts.factors(x)) for x in total.terms)
    return all(any(set(whole.args) < set(x.args) for x in term) for term in terms)


def _is_reversed(a: Chance, b: Chance) -> bool:
    targets, givens = set(a.args[: a.targets]), set(a.args[a.targets :])
    return bool(targets & set(b.args[b.targets :]) and givens & set(b.args[: b.targets]))


def _of_marginal(whole: t.Reduce | t.Integral) -> str | None:
    """All that depends on its variable is probabilities."""
    has = parts.having(whole.index if isinstance(whole, t.Reduce) else whole.variable)
    moving = list(filter(has, parts.factors(whole.body)))
    chances = parts.of_kind(Chance, moving)
    if not chances or len(chances) < len(moving):
        return None
    if chances[1:]:
        return say("law of total probability")
    if all(map(has, chances[0].args[: chances[0].targets])):
        return say("probabilities sum to one")
    return say("sum rule of probability")


def _of_events(move: Move) -> str | None:
    if not move.context.joint:
        return None
    old, new = (_events(move.written(side)) for side in (0, 1))
    for own, other, nodes in ((old, new, move.come), (new, old, move.gone)):
        if (
            parts.of_kind(t.Add, nodes)
            and any(map(_is_union, own))
            and not any(map(_is_union, other))
        ):
            return say("addition rule") if t.ONE not in nodes else None
    is_paired = any(Not(event) in old + new for event in old + new)
    return say("complement rule") if is_paired and parts.of_kind(t.Add, move.touched) else None


def _events(trees: Iterable[s.Tree]) -> list[Event]:
    found = (forms.density(x, frozenset()) for x in trees if isinstance(x, s.Applied))
    return [event for one in found if one for event in one.targets]


def _is_union(event: Event) -> bool:
    return isinstance(event, Joined) and not event.every


def has_union(tree: s.Tree) -> bool:
    return any(map(_is_union, _events(s.walk(tree))))


def by_laws(move: Move) -> str | None:
    if move.needs(Law.CONDITIONAL):
        return _of_conditionals(move)
    if move.laws is None and (move.by_independence or any(map(is_independence, move.premises))):
        return say("independence")
    if move.needs(Law.VARIANCE):
        return _of_variances(move)
    if move.needs(Law.MEAN) and not move.needs(Law.LOGARITHM):
        return say("linearity of expectation")
    for nodes, others in move.both_ways:
        if _has_gaussian(nodes) and not _has_gaussian(others):
            return say("Gaussian density")
    if move.laws is None and move.context.joint and not move.definitions:
        if parts.of_kind(Moment, move.gone) and not parts.of_kind(Moment, move.come):
            return say("moments of the distribution")
        if parts.of_kind(Chance, move.gone) and not parts.of_kind(Chance, move.come):
            return say("the given distribution") if free_names(move.new) else None
    return None


def _has_gaussian(nodes: list[Node]) -> bool:
    return any(parts.stem(x) in _GAUSSIANS and len(x.args) > 2 for x in parts.of_kind(Ref, nodes))


def _of_conditionals(move: Move) -> str:
    for one, other in (pair[::way] for pair in move.pairs for way in (1, -1)):
        if isinstance(one, Chance) and isinstance(other, t.Div) and one.args[one.targets :]:
            return say("definition of conditional probability")
        if isinstance(one, Chance) and len(parts.of_kind(Chance, parts.factors(other))) > 2:
            return say("chain rule of probability")
    return say("product rule of probability")


def _of_variances(move: Move) -> str | None:
    old, new = (parts.of_kind(Moment, nodes) for nodes in (move.gone, move.come))
    kinds = {x.kind for x in old + new}
    if kinds == {"covariance"}:
        return say("bilinearity of covariance")
    if kinds == {"variance"}:
        return say("variance of a linear function")
    if any(x.kind == "variance" and parts.of_kind(t.Add, x.args) for x in old + new):
        return say("variance of a sum")
    return None
