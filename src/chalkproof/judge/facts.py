"""Puts what an earlier equation of the block says in place of its left side."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from chalkproof.bind.context import Context, Premise
from chalkproof.bind.roles import looks_like_identity
from chalkproof.elaborate.models import variables_in
from chalkproof.elaborate.reading import Reading
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.tree import Tree
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import walk

_MOST_FACTS = 4
_EQUALS = {"=", ":=", r"\equiv"}


@dataclass(frozen=True)
class Fact:
    premise: Premise
    old: Tree
    new: Tree


def facts_for(left: Tree, right: Tree, context: Context) -> list[Fact]:
    """The latest equations whose left side is more often on one side of the step than the other."""
    found: dict[Tree, Fact] = {}
    for premise in reversed(context.premises):
        for old, new in _equalities(premise):
            counts = [_count(old, side) for side in (left, right)]
            if old not in found and counts[0] != counts[1] and {old, new} != {left, right}:
                found[old] = Fact(premise, old, new)
    return list(found.values())[:_MOST_FACTS]


def _equalities(premise: Premise) -> Iterator[tuple[Tree, Tree]]:
    match premise.relation:
        case s.Relation(((old,), *_, (new,)), signs) if set(signs) <= _EQUALS:
            if any(s.names_in(old)) and not isinstance(old, s.Name) and not _count(old, new):
                yield old, new


def _count(part: Tree, tree: Tree) -> int:
    return sum(node == part or _run_of(part, node) is not None for node in _nodes(tree))


def _nodes(tree: Tree) -> Iterator[Tree]:
    for node in s.walk(tree):
        yield node
        if isinstance(node, s.Applied) and node.scripts is not s.NO_SCRIPTS:
            yield s.Applied(node.head, node.power, node.bracket)


def _run_of(part: Tree, tree: Tree) -> int | None:
    """Where the factors of one product stand in a longer one."""
    if isinstance(part, s.Product) and isinstance(tree, s.Product) and not any(part.signs):
        size = len(part.factors)
        for start in range(len(tree.factors) - size + 1) if size < len(tree.factors) else ():
            if tree.factors[start : start + size] == part.factors:
                return start if not any(tree.signs[start : start + size - 1]) else None
    return None


def with_facts(tree: Tree, facts: Sequence[Fact]) -> Tree:
    for fact in facts:
        grouped = s.Group("( )", (fact.new,))
        if tree == fact.old:
            return grouped
        if (
            isinstance(tree, s.Applied)
            and s.Applied(tree.head, tree.power, tree.bracket) == fact.old
        ):
            return s.Scripted(grouped, tree.scripts)
        if isinstance(tree, s.Product) and (start := _run_of(fact.old, tree)) is not None:
            end = start + len(fact.old.children)
            factors = (*tree.factors[:start], grouped, *tree.factors[end:])
            return with_facts(s.Product(factors, tree.signs[:start] + tree.signs[end - 1 :]), facts)
    if isinstance(tree, s.Name | s.Subscript):
        return tree
    kept = [fact for fact in facts if _holds_inside(fact, tree)]
    return (
        s.rebuilt(tree, lambda child: with_facts(child, kept)) if kept and tree.children else tree
    )


def _holds_inside(fact: Fact, tree: Tree) -> bool:
    """What is said of one point, as by `f(x) = 0`, does not hold as x moves."""
    match tree:
        case s.Derivative() | s.Gradient():
            moving = list(s.names_in(*variables_in(tree))) or list(s.names_in(fact.old))
            return all(name.stem in s.free_letters(fact.new) for name in moving)
        case s.Integral(variable) | s.Limit(variable):
            letters = {variable.stem}
        case s.Reduction(ranges=ranges):
            letters = {x for one in ranges for x in one.letters} - _indices(fact.old)
        case _:
            return not isinstance(tree, s.Opaque | s.Evaluated | s.DerivativeAt)
    return letters & s.free_letters(fact.old) <= s.free_letters(fact.new)


def _indices(tree: Tree) -> set[str]:
    return {
        letter for node in s.walk(tree) if isinstance(node, s.Subscript) for letter in node.letters
    }


def is_contingent(premise: Premise, context: Context) -> bool:
    """Whether it says something that could not be worked out. Else it is true, or is a slip."""
    trees = premise.relation.children[0], premise.relation.children[-1]
    if premise.is_stated:
        return True
    try:
        reading = Reading(trees[:1], context)
    except Unreadable:
        return False
    [side] = reading.sides
    # A doubt about notation leaves nothing unknown: the line is then right, or is misread.
    gaps = [gap for gap in side.trace.gaps if not gap.is_doubt]
    if side.term is None or gaps or reading.tied.reasons.keys() & side.names:
        return True
    computed = any(isinstance(node, t.Partial | t.Integral | t.Limit) for node in walk(side.term))
    return not (
        computed or side.names & reading.r.shaper.definitions.keys() or looks_like_identity(*trees)
    )
