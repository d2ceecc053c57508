"""Finds a value at which a series diverges, since its terms do not shrink."""

from chalkproof.judge.decide import decide, glance
from chalkproof.syntax.printer import latex
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim
from chalkproof.terms.traverse import free_names, free_symbols, substitute, walk

_VALUES = (2, -2, 10, 1, -1, 0)


def diverging_value(claim: Claim) -> str | None:
    """As `x = 2`: it meets the assumptions, and the other side has a value there."""
    symbols = list(free_symbols(claim.left, claim.right).values())
    for side, other in ((claim.left, claim.right), (claim.right, claim.left)):
        sums = [n for n in walk(side) if _is_series(n) and free_names(n) <= free_names(side)]
        if not sums or any(map(_is_series, walk(other))):
            continue
        for x, value in ((x, t.number(n)) for x in symbols if not x.args for n in _VALUES):
            given = (*claim.assumptions, t.Compare("=", x, value))
            if x == t.Ref(x.name) and glance(Claim(other, "=", other, given)).status == "holds":
                if any(_grows(substitute(one, {x.name: value})) for one in sums):
                    return f"{x.name} = {latex(value)}"
    return None


def _is_series(node: t.Node) -> bool:
    return isinstance(node, t.Reduce) and node.operator == "sum" and node.high == t.INFINITY


def _grows(series: t.Node) -> bool:
    """Its terms never get smaller, and are not zero."""
    assert isinstance(series, t.Reduce)
    if series.where or free_names(series):
        return False
    index, start = series.index, t.Add((series.low, t.TWO))
    places = index, t.Add((index, t.ONE)), start
    this, following, first = (
        t.call("abs", substitute(series.body, {index.name: k})) for k in places
    )
    claims = (
        Claim(following, ">=", this, (t.Compare(">=", index, start),)),
        Claim(first, ">", t.ZERO),
    )
    return all(decide(one).verdict == "proved" for one in claims)
