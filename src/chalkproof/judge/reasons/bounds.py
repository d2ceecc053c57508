"""The inequality that a bound applies."""

from chalkproof.judge.reasons import givens, parts, probability
from chalkproof.judge.reasons.move import Move
from chalkproof.messages import say
from chalkproof.prove import names
from chalkproof.syntax import tree as s
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import free_names
from chalkproof.terms.tree import Node, Term

_PLAIN = (names.SIGNS, names.ASSUMPTIONS, names.TERMWISE)


def of_inequality(move: Move) -> str | None:
    if move.sign == r"\ne" or not (free_names(move.old) or free_names(move.new)):
        return None
    rises = move.sign in ("<", r"\le")
    way = 1 if rises else -1
    (small, large), (lower, upper) = (move.old, move.new)[::way], (move.gone, move.come)[::way]
    least, most = (move.before, move.after)[::way]
    if small is t.ZERO and probability.measures([s.likeliest(most)])["divergence"]:
        return say("Gibbs' inequality")
    if probability.has_union(least) and parts.of_kind(t.Add, upper[:1]):
        return say("union bound")
    if _is_triangle(lower, upper):
        return say("triangle inequality")
    if small is t.ZERO and all(map(_is_square, parts.cores(large, lambda x: bool(free_names(x))))):
        return say("a square is never negative")
    if move.method in _PLAIN and _is_an_option(small, large):
        return say("definition of the maximum")
    if _are_means(lower, upper):
        return say("AM–GM inequality")
    if move.method in (names.TANGENT, names.TERMWISE) and (reason := _of_tangent(move)):
        return reason
    if move.pairs and all({*parts.summands(b)} < {*parts.summands(a)} for a, b in move.pairs):
        return say("drop a term of known sign")
    return givens.since(move) if move.method in _PLAIN else None


def _is_triangle(lower: list[Node], upper: list[Node]) -> bool:
    pieces = set(parts.arguments(upper, "abs", "norm"))
    for whole in parts.arguments(lower, "abs", "norm"):
        terms = [whole.body] if isinstance(whole, t.Reduce | t.Integral) else parts.summands(whole)
        if terms != [whole] and set(map(parts.unsigned, terms)) <= pieces:
            return True
    return False


def _is_an_option(small: Term, large: Term) -> bool:
    return isinstance(large, t.Call) and large.function == "max" and small in large.args


def _is_square(term: Term) -> bool:
    return isinstance(term, t.Pow) and term.exponent is t.TWO


def _are_means(lower: list[Node], upper: list[Node]) -> bool:
    totals = [set(x.terms) for x in parts.of_kind(t.Add, upper)]
    return any(set(parts.factors(x)) in totals for x in parts.arguments(lower, "sqrt"))


def _of_tangent(move: Move) -> str | None:
    """A function is on one side only, and a straight line takes its place."""
    old, new = (parts.arguments(nodes, "log") for nodes in (move.gone, move.come))
    logarithms = [any(map(free_names, side)) for side in (old, new)]
    exponentials = [any(map(parts.is_exponential, nodes)) for nodes in (move.gone, move.come)]
    if not any(logarithms) and all(parts.arguments(nodes, "log") for nodes in move.around):
        return say("the logarithm is increasing") if move.method == names.TANGENT else None
    if sum(logarithms + exponentials) != 1:
        return None
    if any(logarithms):
        return say("the logarithm lies below its tangent")
    return say("the exponential lies above its tangent")
