"""Sums that are written out with dots, as in `1 + 2x + 3x² + …`."""

from contextlib import suppress
from itertools import pairwise

from chalkproof.elaborate.lowering import Lowering
from chalkproof.elaborate.patterns import INDEX, Run, run_of, run_up_to
from chalkproof.elaborate.reductions import DOTS_GAP
from chalkproof.elaborate.small_terms import small_term
from chalkproof.elaborate.trace import Order
from chalkproof.elaborate.valuations import valuation
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.printer import latex
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import free_names, free_symbols, substitute
from chalkproof.terms.tree import Ref, Term

_PLAIN = 4  # terms that leave no doubt of their pattern
_HIGHER = say("its dots stand for any terms of higher order")


def dotted_sum(r: Lowering, tree: s.Dotted) -> Term:
    terms = list(map(r.term, tree.parts))
    if not all(map(is_scalar, terms)):
        raise Unreadable(tree.reason)
    front, back = terms[: tree.gap], terms[tree.gap :]
    run, rest = _run(front, back, tree.endless)
    gauge = _next_power(terms) if tree.endless and not back else None
    if gauge and (not run or r.choose(tree.digest, _HIGHER)):
        with suppress(Unreadable):
            higher = small_term(r, Order(gauge, written=False))
            r.trace.evident[_HIGHER] = None
            if len(terms) < _PLAIN - 1 or len(free_names(t.Add(tuple(terms)))) > 1:
                r.gap(DOTS_GAP)
            return t.Add((*terms, higher))
    if not run:
        raise Unreadable(tree.reason)
    r.shaper.narrow(run.high, "size")
    letter = next((x for x in "kjmn" if x not in free_names(t.Add(tuple(terms)))), INDEX.name)
    index = Ref(letter, domain="integer")
    body = substitute(run.body, {INDEX.name: index})
    whole = t.Reduce("sum", index, t.number(run.low), run.high, body)
    r.trace.evident[say("its dots stand for {x}", x=latex(whole))] = None
    if len(terms) - len(rest) < _PLAIN or rest:
        r.gap(DOTS_GAP)
    return t.Add((*rest, whole)) if rest else whole


def _run(front: list[Term], back: list[Term], endless: bool) -> tuple[Run | None, list[Term]]:
    """The terms that follow a pattern, and the others."""
    if endless and back:  # the general term is written
        run = run_up_to(front, back[0]) if len(back) == 1 else None
        return run and Run(run.body, run.low, t.INFINITY), []
    for skipped in range(max(1, min(3, len(front) - 2))):
        run = run_of(front[skipped:]) if endless else run_up_to(front[skipped:], back[0])
        if run:
            return run, [*front[:skipped], *back[1:]]
    if back[1:]:  # as in n + … + 2 + 1
        return run_up_to(back[::-1], front[-1]), front[:-1]
    return None, []


def _next_power(terms: list[Term]) -> Term | None:
    """Where the terms have ever higher powers of one letter, the power after the last."""
    found: list[Term] = []
    for x in free_symbols(*terms).values():
        powers = [k for term in terms if not x.args and (k := valuation(term, x)) is not None]
        if len(powers) == len(terms) and all(a < b for a, b in pairwise(powers)):
            if all(k.denominator == 1 for k in powers) and powers[-1] > 0:
                found.append(t.Pow(x, t.number(powers[-1] + 1)))
    return found[0] if len(found) == 1 else None
