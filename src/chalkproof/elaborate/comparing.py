"""Chooses what a step compares: its sides, or their slopes, expansions or objectives."""

from chalkproof.elaborate import (
    antiderivatives,
    blocks,
    congruences,
    curves,
    infinities,
    optima,
    orders,
)
from chalkproof.elaborate.comparison import Comparison
from chalkproof.elaborate.reading import Read, Reading
from chalkproof.messages import say


def _by_blocks(reading: Reading, left: Read, right: Read, plain: Comparison) -> Comparison | None:
    if plain.sign == "=" and (products := blocks.multiplied_out(plain.terms)):
        failure = say("the product of the matrix and its supposed inverse is not I")
        return Comparison(products, "=", failure)
    if not reading.r.has_blocks:
        return None
    return Comparison(blocks.cut_alike(blocks.by_schur(plain.terms)), plain.sign)


_KINDS = (
    congruences.compared,
    optima.compared,
    antiderivatives.compared,
    orders.compared,
    infinities.compared,
    curves.compared,
    _by_blocks,
)


def compared(reading: Reading, left: Read, sign: str, right: Read) -> Comparison:
    assert left.term and right.term
    plain = Comparison(reading.r.shaper.alike([left.term, right.term]), sign)
    return next(filter(None, (kind(reading, left, right, plain) for kind in _KINDS)), plain)
