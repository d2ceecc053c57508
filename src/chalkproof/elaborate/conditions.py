"""Relations as conditions: in premises, under sums, in cases and in indicators."""

from collections.abc import Iterable, Sequence

from chalkproof.bind.chance import is_about_chance, is_structure
from chalkproof.bind.context import Premise, Standing
from chalkproof.elaborate.entrywise import mask
from chalkproof.elaborate.lowering import Lowering
from chalkproof.elaborate.shaping import COLUMN, ROW
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.tree import Name, Tree
from chalkproof.syntax.vocabulary import plain
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.traverse import free_names, walk
from chalkproof.terms.tree import ONE, ZERO, Condition, Ref, Relation, Term

RELATIONS: dict[str, Relation] = {
    **dict.fromkeys(("=", ":=", "=:", r"\equiv"), "="),
    **{r"\ne": "!=", "<": "<", r"\le": "<=", ">": ">", r"\ge": ">="},
}
EITHER_SIGN = Ref(r"\pm 1")
_INDICATORS = ("1", "I", r"\chi")


def all_of(conditions: Sequence[Condition]) -> Condition:
    return conditions[0] if len(conditions) == 1 else t.AllOf(tuple(conditions))


def condition(r: Lowering, tree: Tree) -> Condition:
    return all_of(conditions_in(r, tree))


def conditions_in(r: Lowering, tree: Tree) -> list[Condition]:
    """`0 < a, b < 1` gives four."""
    match s.likeliest(tree):
        case s.Logic(True, parts):
            return [found for part in parts for found in conditions_in(r, part)]
        case s.Logic(False, parts):
            return [t.AnyOf(tuple(condition(r, part) for part in parts))]
        case s.Relation(sides, signs):
            links = zip(sides, signs, sides[1:], strict=False)
            triples = ((a, sign, b) for left, sign, right in links for a in left for b in right)
            return [found for triple in triples for found in _related(r, *triple)]
        case s.Opaque(reason=reason):
            raise Unreadable(reason)
    raise Unreadable(say("it has no relation where a condition must stand"))


def _related(r: Lowering, left: Tree, sign: str, right: Tree) -> list[Condition]:
    if sign == r"\in" or (sign == "=" and isinstance(right, s.Counted)):
        return _membership(r, r.term(left), right.members if isinstance(right, s.Power) else right)
    if any(isinstance(node, s.Infinity) for node in (left, right, *left.children[:1])):
        return []
    first, second = r.term(left), r.term(right)
    if sign in (r"\succ", r"\succeq") and second == ZERO:
        r.shaper.promote(first, matrix=True)
        if r.shaper.is_square(first):
            return [t.Definite(first, strict=sign == r"\succ")]
    if sign not in RELATIONS:
        raise Unreadable(say("the relation {code} is not understood here", code=sign))
    if RELATIONS[sign] == "=" or (is_scalar(first) and is_scalar(second)):
        return [t.Compare(RELATIONS[sign], *r.shaper.alike([first, second]))]
    if sign == r"\ne" and second == ZERO:
        return [t.Compare(">", t.call("norm", first), ZERO)]
    rows, columns = r.shaper.shape(second if is_scalar(first) else first)
    if columns != ONE or sign == r"\ne":
        unclear = "{x} between matrices has no one meaning; {code} is read"
        raise Unreadable(say(unclear, x=sign, code=r"A \succ 0"))
    sides = (side if is_scalar(side) else t.Entry(side, ROW) for side in (first, second))
    return [t.ForAll(ROW, (ONE, rows), t.Compare(RELATIONS[sign], *sides))]


def bound(r: Lowering, tree: Tree) -> Term:
    """An end of a range, which may be infinite."""
    match s.likeliest(tree):
        case s.Infinity():
            return t.INFINITY
        case s.Negated(s.Infinity()):
            return t.Neg(t.INFINITY)
    return r.scalar(tree)


def _membership(r: Lowering, term: Term, members: Tree) -> list[Condition]:
    if not is_scalar(term):
        rows, columns = r.shaper.shape(term)
        found = _membership(r, t.Entry(term, ROW, ONE if columns == ONE else COLUMN), members)
        for index, size in ((COLUMN, columns), (ROW, rows)):
            found = [t.ForAll(index, (ONE, size), one) if size != ONE else one for one in found]
        return found
    limits: list[Condition]
    match members:
        case s.NumberSet(_, sign):
            return [t.Compare(sign, term, ZERO)] if sign else []
        case s.Counted(low, high):
            r.shaper.narrow(term, "integer")
            r.shaper.narrow(end := bound(r, high), "size")
            limits = [t.Compare("<=", t.number(low), term), t.Compare("<=", term, end)]
        case s.Group(r"\{ \}"):
            return [t.OneOf(term, listed(r, members))]
        case s.Group("( )" | "( ]" | "[ )" | "[ ]" as fence, (start, stop), (",",)):
            limits = [
                t.Compare("<" if fence[0] == "(" else "<=", bound(r, start), term),
                t.Compare("<" if fence[-1] == ")" else "<=", term, bound(r, stop)),
            ]
        case _:
            raise Unreadable(say("it has a set that is not understood"))
    return [limit for limit in limits if t.INFINITY not in walk(limit)]


def listed(r: Lowering, members: s.Group) -> tuple[Term, ...]:
    if not set(members.separators) <= {","}:
        raise Unreadable(say("it has a set that is not understood"))
    return tuple(dict.fromkeys(map(r.scalar, members.items)))


def cases(r: Lowering, tree: s.Cases) -> Term:
    values = r.shaper.alike([r.term(value) for value, _ in tree.branches])
    tests = [condition(r, test) if test else None for _, test in tree.branches]
    return t.Cases(tuple(zip(values, tests, strict=True)))


def indicator(r: Lowering, tree: Tree) -> Term | None:
    r"""`\mathbb{1}[x > 0]`, `I(x > 0)`, `1_{x > 0}` or `[x > 0]`."""
    match tree:
        case s.Group("[ ]", (test,)):
            pass
        case Name(stem, s.Subscript(items=(s.Group(items=(test,)) | test,))) if (
            plain(stem) in _INDICATORS
        ):
            pass
        case s.Applied(Name(stem, None), None, s.Group(items=(test,)), s.NO_SCRIPTS) if (
            plain(stem) in _INDICATORS
        ):
            pass
        case _:
            return None
    if not isinstance(test, s.Relation | s.Logic):
        return None
    return mask(r, test) or t.Cases(((ONE, condition(r, test)), (ZERO, None)))


def premise_conditions(r: Lowering, premise: Premise) -> list[Condition]:
    if is_structure(premise) or (r.context.joint and is_about_chance(premise)):
        return []  # it is built into the joint
    with r.apart(premise.text):
        found = conditions_in(r, premise.relation)
    return [_general(r, one, premise.standing) for one in found] if premise.general else found


def _general(r: Lowering, found: Condition, standing: Standing) -> Condition:
    """A bare index or argument with no stated bounds ranges over all its values.

    In "if f(x) > 0", x is one point.
    """
    free = free_names(found)
    ranges: dict[Ref, tuple[Term, Term] | None] = {}
    for node in walk(found):
        places: Iterable[tuple[Term, Term | None]] = ()
        if isinstance(node, t.Entry):
            places = zip((node.row, node.column), shape_of(node.matrix), strict=True)
        elif isinstance(node, Ref) and not (
            t.is_function_name(node.name) and standing is Standing.STATED
        ):
            places = ((argument, None) for argument in node.args)
        for index, size in places:
            if isinstance(index, Ref) and index.name in free and _is_bare(r, index):
                ranges[index] = (ONE, size) if size else ranges.get(index)
    for index, bounds in ranges.items():
        found = t.ForAll(index, bounds, found)
    return found


def _is_bare(r: Lowering, index: Ref) -> bool:
    if index.args or "_" in index.name or index.domain == "size" or not is_scalar(index):
        return False
    stated = (p.relation for p in r.context.premises if p.standing is Standing.DIRECTIVE)
    bounded = any(
        Name(index.name) in one.children
        and all(isinstance(n, Name | s.Number) for n in one.children)
        for one in stated
    )
    return index.name not in r.shaper.definitions and not bounded
