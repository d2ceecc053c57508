"""Gaps that show in how a step is written, such as a limit sign that it leaves out."""

import re
from collections.abc import Iterator
from itertools import pairwise

from chalkproof.bind.conventions import VALUES
from chalkproof.bind.keys import Key
from chalkproof.elaborate.blocks import is_trivial_block
from chalkproof.elaborate.trace import Gap, Width
from chalkproof.judge.assess import Assessor, Link
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.change import changes, only_drops_terms

_ROW_OPERATION = re.compile(r"[RrLC]_\{?\d\}?\s*\\(?:to|gets|mapsto|\w*arrow)\b")


def written_gaps(
    assessor: Assessor, link: Link, trusted: bool, brings_a_letter: bool
) -> Iterator[Gap]:
    reading = assessor.main
    before, after = reading.sides[link.left], reading.sides[link.right]
    left, right = before.tree, after.tree
    for old, new in changes(left, right):
        if reading.r.has_blocks and old is not left and is_trivial_block(new):
            yield Gap(say("it may rest on something that the prose says"))
        old, new = (x.tree if isinstance(x, s.Negated) else x for x in (old, new))
        if old is not left and isinstance(old, s.Name) and Key(old.stem) in VALUES:
            if not any(s.names_in(new)):
                yield Gap(say("{x} may have another value here", x=old.stem), Width.WIDE)
    if _gives_another_value(left, right):
        yield Gap(
            say("{x} may have another value here", x=assessor.chain.sides[0].text), Width.TOTAL
        )
    if _multiplies_shapes(left) or _multiplies_shapes(right):
        yield Gap(say("its products may stand for shapes"), Width.TOTAL)
    if _ROW_OPERATION.search(assessor.chain.text) and isinstance(s.likeliest(left), s.Matrix):
        yield Gap(say("its matrices may be related by row operations"), Width.TOTAL)
    if not link.left and not reading.unread.keys().isdisjoint(assessor.premises):
        yield Gap(say("the relation before its arrow was not read"), Width.TOTAL)
    ends = (x.high for x in s.walk(left, right) if isinstance(x, s.Range) and x.high)
    if any(isinstance(x, s.Quotient | s.Applied) for x in s.walk(*ends)):
        yield Gap(say("the limit of its sum may be meant to be whole"), Width.WIDE)
    variables = {ref.name for ref in before.trace.antiderivatives}
    if variables and not variables & after.names and brings_a_letter:
        yield Gap(say("its integral may have limits that the prose gives"), Width.TOTAL)
    if link.sign == r"\propto" and only_drops_terms(left, right):
        yield Gap(say("it may mean that its sides differ by a constant"), Width.TOTAL)
    products = (node for node in s.walk(left, right) if isinstance(node, s.Product))
    if any(s.Name("e") in product.factors for product in products) and not trusted:
        yield Gap(say("{x} may have another value here", x="e"), Width.WIDE)
    limits = (n for n in s.walk(*assessor.trees[: link.right]) if isinstance(n, s.Limit))
    if {one.variable.stem for one in limits} & (s.free_letters(left) | s.free_letters(right)):
        yield Gap(say("its limit sign may have been left out"), Width.TOTAL)


def _gives_another_value(left: s.Tree, right: s.Tree) -> bool:
    """As `e ≈ 0.2` does, for an error."""
    usual = VALUES.get(Key(left.stem)) if isinstance(left, s.Name) and not left.sub else None
    return bool(usual and isinstance(right, s.Number) and abs(right.value / usual - 1) > 0.2)


def _multiplies_shapes(tree: s.Tree) -> bool:
    """As in `(m × n)(n × p)`."""
    factors = product.factors if isinstance(product := s.likeliest(tree), s.Product) else ()
    insides = [s.likeliest(x.items[0]) for x in factors if isinstance(x, s.Group) and x.items]
    pairs = [x.factors for x in insides if isinstance(x, s.Product) and x.signs == (r"\times",)]
    return len(pairs) == len(factors) > 1 and all(a[1] == b[0] for a, b in pairwise(pairs))
