"""Reads O(g) and o(g), each as an unknown times g. `orders.py` says what a step then claims."""

from chalkproof.elaborate.lowering import Lowering
from chalkproof.elaborate.scripts import scripted
from chalkproof.elaborate.trace import Order
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.printer import latex
from chalkproof.syntax.vocabulary import plain
from chalkproof.terms import tree as t
from chalkproof.terms.tree import Ref, Term

UNREAD = say("it has a term in O-notation")


def written(r: Lowering, tree: s.Applied) -> Term:
    if len(tree.bracket.items) != 1 or tree.power or tree.head.primes:
        raise Unreadable(UNREAD)
    order = Order(r.scalar(tree.bracket.items[0]), plain(tree.head.stem) == "o")
    return scripted(r, small_term(r, order), tree.scripts)


def small_term(r: Lowering, order: Order) -> Term:
    if r.trace.orders is None or r.shaper.bound:
        raise Unreadable(UNREAD)
    gauge = latex(order.gauge)
    primes = "'" * sum(one.gauge == order.gauge for one in r.trace.orders.values())
    unknown = Ref(rf"\frac{{O{primes}({gauge})}}{{{gauge}}}")
    r.trace.orders[unknown] = order
    return t.Mul((unknown, order.gauge))
