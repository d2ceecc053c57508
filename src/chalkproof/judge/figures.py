"""Defences of arithmetic whose figures were rounded, or are written in another way."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from math import isclose, prod

from chalkproof.bind.chain import Kind
from chalkproof.bind.cues import Cue
from chalkproof.elaborate import decimals, quantities
from chalkproof.elaborate.residues import moduli_in, modulus_in_words, remainder
from chalkproof.evaluate import show
from chalkproof.judge.assess import Link
from chalkproof.judge.decide import sample
from chalkproof.judge.failure import Failure
from chalkproof.judge.rulings import Ruling
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.change import only_drops_terms
from chalkproof.syntax.relations import whole_number
from chalkproof.syntax.units import IMPERIAL, OTHER_SIZES, conversions, factors_of, unit_of
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import free_names

_MOST_DIGITS = 8  # that anyone rounds to by hand
_SINGLE_PRECISION = 2**24
_MOST_UNITS = 2  # that are converted at once
_DRAWN = {(symbol, 1) for symbol in ("mm", "cm", "in")}
_WORKED = {(symbol, 1) for symbol in ("day", "week")}
_OF_THE_TOTAL = say("it holds if each percentage is of the amount before it")
_DOTTED = say("it holds if its full stops are signs of multiplication")


def rounded(failure: Failure) -> Ruling | None:
    """Plain arithmetic on figures that were rounded or cut short."""
    found, link = failure.found, failure.link
    if not (found.question and found.posed) or not failure.is_equality:
        return None
    figures = decimals.decimals_in(failure.left.tree)
    if found.posed.pairs:
        return _rounded_parts(failure, found.posed.shown)
    in_degrees = decimals.is_in_degrees(failure.right.tree)
    result = decimals.whole_number_of(failure.right.tree)
    text = failure.chain.sides[link.left].text
    may_be_floored = r"\frac" not in text or "-" in text  # as (7 - 2)/2 + 1 is, and no mean
    is_long = result is not None and result.value >= (3 if may_be_floored else 10)
    if not (figures or in_degrees or is_long or decimals.decimals_in(failure.right.tree)):
        if not found.posed.slack:
            return None
    if any(map(free_names, found.posed.shown)):
        return (
            failure.unchecked(say("its figures may be rounded"))
            if _has_long_figures(failure)
            else None
        )
    start = int(failure.chain.roles[0].kind is not Kind.CLAIM)  # a name may be defined as this line
    whole = failure.assessor.link(start, link.right) if link.left > start else None
    if whole and (first := failure.assessor.assess(whole)).holds:
        return Ruling(first.verdict, first.reason, start, used=tuple(first.used()))
    left, right = found.posed.shown
    slack = (
        [found.posed.slack] * 2
        if found.posed.slack and _is_cut_short(left, right)
        else [found.posed.slack or t.ZERO]
    )
    long = [x for x in figures if decimals.may_be_rounded(x) or link.sign != "="]
    long = [x for x in long if x not in decimals.round_shares(failure.left.tree)]
    is_loose = link.sign != "=" and decimals.is_round(failure.right.tree)
    if looseness := decimals.looseness(failure.right.tree) if is_loose else None:
        slack.append(t.number(looseness))
    elif result and Cue.ROUNDED in failure.context.cues:  # perhaps upwards
        slack.append(t.number(Fraction(decimals.last_place(result), 10**result.decimals)))
    if error := decimals.rounding_error(failure.reading, failure.left, long):
        close = found.question.unfolder(found.extent)
        slack.append(quantities.converter(_measured(failure))(close(error)))
    if angle := decimals.degrees_of(failure.right.tree):
        slack.append(t.Div(t.call("abs", right), t.number(angle.value * 10**angle.decimals * 2)))
    elif in_degrees:
        slack.append(t.Div(t.Const("pi"), t.number(360)))
    for name in found.posed.definitions:  # a value may have been rounded too
        if any(
            one.decimals > 1
            for one in decimals.decimals_in(failure.reading.r.lowered[name].said.body)
        ):
            slack.append(t.Div(t.call("abs", right), t.number(100)))
    if result and result.decimals > _MOST_DIGITS and link.sign != "=":
        slack.append(t.Div(t.call("abs", right), t.number(1000)))  # all that a program printed
    if is_long and not found.posed.slack:
        slack.append(t.number(Fraction(99, 100)))  # as in `2π · 50 = 314`
    gap = t.call("abs", t.minus(left, right))
    allowed = t.call("max", *slack) if looseness else t.Add(tuple(slack))  # it takes in the rest
    if slack[1:] and sample(Claim(gap, "<=", allowed)).status == "holds":
        return failure.unchecked(say("it holds only if its figures were rounded: show more digits"))
    return None


def _measured(failure: Failure) -> tuple[t.Term, t.Term]:
    """The closed sides, with their units still on."""
    question = failure.found.question
    assert question and question.left.term and question.right.term
    close = question.unfolder(failure.found.extent)
    return close(question.left.term), close(question.right.term)


def in_other_units(failure: Failure) -> Ruling | None:
    """A side with no unit may be in any, and a factor of conversion may stand with none."""
    posed, point = failure.found.posed, failure.found.point
    if not (posed and point and (units := quantities.units_in(*(sides := _measured(failure))))):
        return None
    try:
        left, right = (float(show(quantities.figures_alone(x), point, 12)) for x in sides)
        exact = [float(show(side, point, 12)) for side in posed.shown]
        slack = float(show(posed.slack or t.ZERO, point))
    except ValueError:
        return failure.unchecked(quantities.OTHER_UNITS)
    if _may_be_a_rate(failure.left.tree, failure.right.tree):
        return failure.unchecked(say("it may give a scale, or the length of a working day"))
    trees = failure.left.tree, failure.right.tree
    factors = {1.0} if len(units) > 1 and any(map(_has_a_bare_figure, trees)) else set()
    if not all(map(quantities.units_in, sides)):
        power = 1 if quantities.units_in(sides[0]) else -1
        each = (conversions(words) for words in units[:_MOST_UNITS])
        factors |= {float(prod(chosen)) ** power for chosen in product(*each)} - {1.0}
    imperial = {symbol in IMPERIAL for words in units for symbol, _ in factors_of(words)}
    is_rough = len(imperial) > 1 and isclose(*exact, rel_tol=0.05)
    is_rough |= any(isclose(exact[0] * x, exact[1], rel_tol=0.005) for x in _other_sizes(sides))
    if is_rough or any(isclose(left * x, right, rel_tol=0.002, abs_tol=slack) for x in factors):
        return failure.unchecked(quantities.OTHER_UNITS)
    return None


def _other_sizes(sides: tuple[t.Term, t.Term]) -> Iterator[float]:
    """What the left side is multiplied by, if its ounces are troy or its miles nautical."""
    left, right = (
        prod(
            OTHER_SIZES.get(symbol, 1.0) ** power
            for words in quantities.units_in(side)
            for symbol, power in factors_of(words)
        )
        for side in sides
    )
    yield from [left / right] * (left != right)


def in_floating_point(failure: Failure) -> Ruling | None:
    """`1 + 10⁻¹⁶ = 1` on a computer."""
    posed, tree = failure.found.posed, failure.left.tree
    if not posed or failure.link.sign != "=" or any(failure.letters) or failure.chain.deliberate:
        return None
    left, right = posed.shown
    has_power = any(isinstance(x, s.Scripted) for x in s.walk(tree))
    if not (isinstance(left, t.Add) and has_power) or any(s.names_in(tree)):
        return None
    sizes = t.Add(tuple(t.call("abs", term) for term in left.terms))
    gap = t.Mul((t.number(_SINGLE_PRECISION), t.call("abs", t.minus(left, right))))
    is_lost = only_drops_terms(tree, failure.right.tree) or right == t.ZERO
    if is_lost and is_scalar(left) and sample(Claim(gap, "<=", sizes)).status == "holds":
        return failure.unchecked(say("it holds in floating-point arithmetic"))
    return None


def _has_a_bare_figure(tree: s.Tree) -> bool:
    match tree:
        case s.Quantity(s.Number()):
            return False
        case s.Scripted(base):
            return isinstance(base, s.Number) or _has_a_bare_figure(base)
    return isinstance(tree, s.Number | s.Name) or any(map(_has_a_bare_figure, tree.children))


def _may_be_a_rate(left: s.Tree, right: s.Tree) -> bool:
    """As in 1 cm = 5 km on a map, and 1 day = 8 h at work."""
    match left, right:
        case s.Quantity(s.Number(few), unit), s.Quantity(figure, other) if few <= 10:
            if (many := decimals.whole_number_of(figure)) and many.value >= 1:
                symbol, ratio = factors_of(unit)[0], unit_of(other).times(unit_of(unit), -1).size
                if symbol in _DRAWN:
                    return ratio > 10
                return symbol in _WORKED and many.value * ratio < few * Fraction(6, 7)
    return False


def congruent(failure: Failure) -> Ruling | None:
    """`17 = 2 mod 5` takes no remainder."""
    posed, moduli = failure.found.posed, moduli_in(failure.assessor.trees)
    if not (posed and moduli and is_scalar(posed.shown[0])):
        return None
    if not (modulus := failure.reading.edited(moduli[-1]).term):
        return None
    left, right = (remainder(side, modulus) for side in posed.shown)
    if free_names(modulus) or sample(Claim(left, "=", right)).status == "holds":
        return failure.unchecked(say("its sides leave the same remainder"))
    return None


def _rounded_parts(failure: Failure, sides: tuple[t.Term, t.Term]) -> Ruling | None:
    trees = failure.left.tree, failure.right.tree
    if not any(map(decimals.decimals_in, trees)) and not any(map(decimals.is_in_degrees, trees)):
        return None
    gap, size = (t.call("norm", term) for term in (t.minus(*sides), sides[0]))
    is_close = sample(Claim(gap, "<=", t.Div(size, t.number(10)))).status == "holds"
    return failure.unchecked(say("its figures may be rounded")) if is_close else None


def _has_long_figures(failure: Failure) -> bool:
    new = set(decimals.decimals_in(failure.right.tree)) - set(
        decimals.decimals_in(failure.left.tree)
    )
    return any(figure.decimals > 1 for figure in new)


def _is_cut_short(left: t.Term, right: t.Term) -> bool:
    return sample(Claim(t.call("abs", right), "<=", t.call("abs", left))).status == "holds"


def in_other_figures(failure: Failure) -> Ruling | None:
    """Some authors multiply with a full stop, and some give a result in per cent or thousands."""
    trees = [failure.left.tree, failure.right.tree]
    if failure.link.sign != "=" or any(failure.letters) or failure.chain.deliberate:
        return None
    if modulus_in_words(failure.context, trees, "="):
        return None
    others = {_DOTTED: list(map(decimals.with_dots_as_products, trees))}
    others[_OF_THE_TOTAL] = [_with_shares_of_the_total(trees[0]), trees[1]]
    are_measured = all(any(isinstance(x, s.Quantity) for x in s.walk(tree)) for tree in trees)
    for factor in () if are_measured else (100, 1000):
        others[say("it holds in a unit {n} times as small", n=factor)] = [
            _times(trees[0], factor),
            trees[1],
        ]
    for why, pair in others.items():
        if pair != trees and failure.assessor.of(pair).assess(Link(0, "=", 1)).holds:
            return failure.unchecked(why)
    return None


def _with_shares_of_the_total(tree: s.Tree) -> s.Tree:
    """80 + 25% is 100 on a calculator."""
    if not isinstance(tree, s.Sum):
        return tree
    *before, last = tree.terms
    share = last.tree if isinstance(last, s.Negated) else last
    if not (isinstance(share, s.Ambiguous) and share.kind is s.Ambiguity.UNIT):
        return tree
    total = _with_shares_of_the_total(s.Sum(tuple(before))) if before[1:] else before[0]
    factors = total, s.Sum((whole_number(1), last))
    return s.Product(tuple(s.Group("( )", (x,)) for x in factors), (r"\cdot",))


def _times(tree: s.Tree, factor: int) -> s.Tree:
    return s.Product((s.Group("( )", (tree,)), whole_number(factor)), (r"\cdot",))
