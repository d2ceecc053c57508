"""A counterexample in probability, as a small table of chances that a reader can add up."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import Any

from chalkproof.elaborate.probability.joint import MADE_UP, Axis, Joint
from chalkproof.elaborate.shaping import filled
from chalkproof.evaluate import examine, show, show_apart
from chalkproof.judge.least import Assessment
from chalkproof.judge.notation import values_at
from chalkproof.results import Counterexample
from chalkproof.syntax.atoms import Unreadable
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim
from chalkproof.terms.traverse import children, free_names, map_children, walk
from chalkproof.terms.tree import ONE, TWO, ZERO, Ref, Term

_MOST_ROWS = 16
# Entries for a table of so many variables, with sums that give short decimals.
_ROUND = {1: (1, 4), 2: (1, 3, 4, 2), 3: (1, 3, 4, 2, 3, 1, 1, 5)}
_Tables = dict[str, tuple[tuple[Axis, ...], tuple[int, ...]]]  # the axes and entries, by name


def tabulated(failure: Assessment) -> Counterexample | None:
    """`None` if the step has no joint. Each variable takes the values 1 and 2, if that will do."""
    question, posed, point = failure.question, failure.posed, failure.point
    if not (question and posed and point):
        return None
    claim, densities = posed.claim, question.reading.r.densities
    names = free_names(claim.left) | free_names(claim.right)
    joints = [one for one in densities.joints if one.tables.keys() & names]
    if not joints:
        return None
    close = question.unfolder(failure.extent)
    sides = [side.term for side in (question.left, question.right) if side.term]
    present = {node for side in sides for node in walk(side)}
    rows = {text: term for term, text in densities.labels.items() if term in present}
    axes = {axis for one in joints for axis in one.axes}
    shown, values = posed.shown, {}
    for tables in ({} if posed.premises else _round_tables(joints), {}):
        plain = _TwoValues(axes, claim, tables)
        kept = (plain(x) for x in claim.assumptions if free_names(x).isdisjoint(tables))
        assumed = tuple(x for x in kept if free_names(x))
        simpler = Claim(plain(claim.left), claim.relation, plain(claim.right), assumed)
        if (outcome := examine(simpler)).status == "fails" and outcome.point:
            claim, point, shown = simpler, outcome.point, (plain(shown[0]), plain(shown[1]))
            values = {axis.count.name: "2" for axis in axes if axis.count}
            values |= dict.fromkeys(sorted(plain.fixed), "1")
            if any(_has_sum(side, set(rows.values())) for side in sides) or not rows:
                rows |= {text: term for one in joints for text, term in _rows(one)}
            break
    else:
        plain = _TwoValues(set(), claim, {})
    values |= {name: x for name, x in values_at(claim, point).items() if MADE_UP not in name}
    known = free_names(claim.left) | free_names(claim.right)
    for text, term in rows.items():
        with suppress(Unreadable):
            if free_names(closed := plain(close(term))) <= known:
                values[text] = show(closed, point)
    return Counterexample(values, *show_apart(*shown, point))


def _round_tables(joints: list[Joint]) -> _Tables:
    """Each has its entries in another order. Nothing, unless all are small tables of scalars."""
    found: _Tables = {}
    for name, axes in (pair for one in joints for pair in one.tables.items()):
        if len(axes) not in _ROUND or any(axis.shape != t.SCALAR for axis in axes):
            return {}
        entries = _ROUND[len(axes)]
        turn = len(found) // 2 % len(entries)
        found[name] = axes, entries[turn:] + entries[:turn]
    return found


def _entry(axes: tuple[Axis, ...], entries: tuple[int, ...], at: tuple[Term, ...]) -> Term:
    if not axes:
        return t.number(entries[0])
    half = len(entries) // 2
    first, second = (_entry(axes[1:], x, at[1:]) for x in (entries[:half], entries[half:]))
    if t.rational(at[0]) is not None:
        return first if at[0] == ONE else second
    return t.Cases(((first, t.Compare("=", at[0], ONE)), (second, None)))


def _has_sum(node: t.Node, densities: set[Term]) -> bool:
    """Outside the densities, whose own values are shown."""
    if node in densities:
        return False
    return isinstance(node, t.Reduce) or any(_has_sum(x, densities) for x in children(node))


def _rows(joint: Joint) -> Iterator[tuple[str, Term]]:
    if 2 ** len(joint.axes) > _MOST_ROWS:
        return
    for firsts in product((True, False), repeat=len(joint.axes)):
        at, texts = dict[Axis, Term](), []
        for axis, is_first in zip(joint.axes, firsts, strict=True):
            if axis.is_event:
                at[axis] = ONE if is_first else ZERO
                texts.append(axis.name if is_first else rf"\lnot {axis.name}")
            else:
                at[axis] = _value(ONE if is_first else TWO, axis.shape)
                texts.append(f"{axis.name} = {2 - is_first}")
        head = joint.letter.rstrip(";")
        yield f"{head}({', '.join(texts)})", t.Div(joint.mass(at), joint.mass({}))


def _value(number: Term, shape: t.Shape) -> Term:
    return number if shape == t.SCALAR else filled(number, shape)


class _TwoValues:
    """Rewrites a term for variables with the values 1 and 2. Those that are free take the first."""

    def __init__(self, axes: set[Axis], claim: Claim, tables: _Tables) -> None:
        self._tables = tables
        self._sizes = {axis.size.name for axis in axes}
        self._nodes = {axis.node.name for axis in axes}
        self._weights = {weight.name for axis in axes for weight in axis.weights}
        refs = (x for side in (claim.left, claim.right) for x in walk(side) if isinstance(x, Ref))
        letters = {axis.name.lower() for axis in axes}
        free = free_names(claim.left) | free_names(claim.right)
        own = (x.name for x in refs if not x.args and x.name.lower().rstrip("'") in letters)
        self.fixed = free.intersection(own)

    def __call__(self, node: Any) -> Any:
        node = map_children(node, self)
        if not isinstance(node, Ref):
            return node
        if node.name in self._tables:
            return _entry(*self._tables[node.name], node.args)
        if node.name in self._nodes:
            return _value(node.args[0], node.shape)
        if node.name in self.fixed or node.name in self._weights:
            return _value(ONE, node.shape)
        return TWO if node.name in self._sizes else node
