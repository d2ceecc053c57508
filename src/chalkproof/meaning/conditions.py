"""Relations read as conditions: in assumptions, under sums, in cases and in indicators."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from chalkproof.meaning import integrals
from chalkproof.meaning.cursor import Cursor
from chalkproof.meaning.names import plain
from chalkproof.meaning.sets import number_set
from chalkproof.meaning.shaping import COLUMN, ROW
from chalkproof.notation.atoms import Atom, Row, Unreadable, cells, sides_of, spell, split
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import walk
from chalkproof.terms.tree import ONE, ZERO, Condition, Relation, Term

if TYPE_CHECKING:
    from chalkproof.meaning.resolver import Resolver

RELATIONS: dict[str, Relation] = {
    "=": "=",
    ":=": "=",
    "=:": "=",
    r"\equiv": "=",
    r"\ne": "!=",
    "<": "<",
    r"\le": "<=",
    ">": ">",
    r"\ge": ">=",
}
_FILLERS = ("if", "for", "when", "のとき")
_OTHERWISE = ("otherwise", "else", "elsewhere", "o.w", "それ以外")


def all_of(conditions: Sequence[Condition]) -> Condition:
    return conditions[0] if len(conditions) == 1 else t.AllOf(tuple(conditions))


def condition(r: Resolver, row: Row) -> Condition:
    options = split(row, lambda atom: atom.text in (r"\lor", "or"))
    if len(options) > 1:
        return t.AnyOf(tuple(condition(r, option) for option in options))
    parts = split(row, lambda atom: atom.text in (r"\land", "and"))
    return all_of([found for part in parts for found in relations(r, part)])


def relations(r: Resolver, row: Row) -> list[Condition]:
    """`0 < a, b < 1` gives four."""
    signs = [atom.text for atom in row if atom.kind == "relation"]
    sides = sides_of(row)
    if not signs:
        raise Unreadable(f"{spell(row)} is not a relation")
    found: list[Condition] = []
    for left, sign, right in zip(sides, signs, sides[1:], strict=False):
        for item in split(left, ","):
            if sign == r"\in":
                found += _membership(r, r.term(item), right)
            elif sign == "=" and (limits := _dotted(r, right)):
                found += _between(r, r.term(item), *limits)
            else:
                found += [_compare(r, item, sign, other) for other in split(right, ",")]
    return found


def _compare(r: Resolver, left: Row, sign: str, right: Row) -> Condition:
    if r"\infty" in (spell(left).lstrip("-"), spell(right)):
        return t.AllOf(())
    first, second = r.term(left), r.term(right)
    if sign in (r"\succ", r"\succeq") and second == ZERO:
        r.shaper.promote(first, matrix=True)
        if r.shaper.is_square(first):
            return t.Definite(first, strict=sign == r"\succ")
    if sign not in RELATIONS:
        raise Unreadable(f"the relation {sign} is not understood here")
    if RELATIONS[sign] == "=" or (is_scalar(first) and is_scalar(second)):
        return t.Compare(RELATIONS[sign], *r.shaper.alike([first, second], "compare"))
    if sign == r"\ne" and second == ZERO:
        return t.Compare(">", t.call("norm", first), ZERO)
    vector = second if is_scalar(first) else first
    if r.shaper.shape(vector)[1] != ONE or sign == r"\ne":
        raise Unreadable(rf"{sign} between matrices has no one meaning; A \succ 0 is read")
    sides = (side if is_scalar(side) else t.Entry(side, ROW) for side in (first, second))
    return t.ForAll(ROW, (ONE, r.shaper.shape(vector)[0]), t.Compare(RELATIONS[sign], *sides))


def _between(r: Resolver, term: Term, low: Term, high: Term) -> list[Condition]:
    r.narrow(term, "integer")
    r.narrow(high, "size")
    return [t.Compare("<=", low, term), *([t.Compare("<=", term, high)] * (high != t.INFINITY))]


def _membership(r: Resolver, term: Term, members: Row) -> list[Condition]:
    if len(members) != 1:
        raise Unreadable(f"the set {spell(members)} is not understood")
    if not is_scalar(term):
        rows, columns = r.shaper.shape(term)
        entry = t.Entry(term, ROW, ONE if columns == ONE else COLUMN)
        found = _membership(r, entry, members)
        for index, size in ((COLUMN, columns), (ROW, rows)):
            found = [t.ForAll(index, (ONE, size), c) if size != ONE else c for c in found]
        return found
    atom = members[0]
    if known := number_set(atom):
        return [t.Compare(known.sign, term, ZERO)] if known.sign else []
    if limits := interval_of_integers(r, members):
        return _between(r, term, *limits)
    if values := listed(r, members):
        return [t.OneOf(term, values)]
    ends = split(atom.parts[0], ",") if atom.kind == "bracket" else []
    if len(ends) != 2 or atom.text[0] not in "([":
        raise Unreadable(f"the set {spell(members)} is not understood")
    low, high = (integrals.bound(r, end) for end in ends)
    found = [
        t.Compare("<" if atom.text[0] == "(" else "<=", low, term),
        t.Compare("<" if atom.text[-1] == ")" else "<=", term, high),
    ]
    return [limit for limit in found if t.INFINITY not in walk(limit)]


def listed(r: Resolver, members: Row) -> tuple[Term, ...] | None:
    r"""The values of `\{0, 1\}`."""
    if len(members) != 1 or members[0].text != r"\{ \}":
        return None
    items = split(members[0].parts[0], ",")
    if any(spell(item) == r"\dots" for item in items):
        return None
    values: list[Term] = []
    for item in items:
        either = bool(item) and item[0].text == r"\pm"
        value = r.shaper.scalar(r.term(item[either:]), "a member of a set")
        values += [t.Neg(value), value] if either else [value]
    return tuple(dict.fromkeys(values))


def interval_of_integers(r: Resolver, members: Row) -> tuple[Term, Term] | None:
    r"""The ends of `\{1, \dots, n\}` or `[n]`."""
    if len(members) == 1 and members[0].text == "[ ]" and len(members[0].parts[0]) == 1:
        return ONE, r.term(members[0].parts[0])
    if len(members) == 1 and members[0].text == r"\{ \}":
        return _dotted(r, members[0].parts[0])
    return None


def _dotted(r: Resolver, row: Row) -> tuple[Term, Term] | None:
    before, *after = split(row, r"\dots")
    first = [item for item in split(before, ",") if item]
    if len(after) != 1 or not first or not all(spell(item).isdigit() for item in first):
        return None
    numbers = [int(spell(item)) for item in first]
    last = [item for item in split(after[0], ",") if item]
    if numbers != list(range(numbers[0], numbers[0] + len(numbers))):
        return None
    return t.number(numbers[0]), r.term(last[-1]) if last else t.INFINITY


def cases(r: Resolver, environment: Atom) -> Term:
    values, tests = [], list[Condition | None]()
    for line in cells(environment):
        value, *rest = [cell for cell in line if cell] or [()]
        words = tuple(
            atom for cell in rest for atom in cell if atom.text not in (",", ".", ";", r"\quad")
        )
        if len(words) == 1 and words[0].text == "( )":
            words = words[0].parts[0]
        values.append(r.term(value[:-1] if value and value[-1].text in ",;" else value))
        if len(words) == 1 and words[0].text.strip(" .,").lower() in _OTHERWISE:
            tests.append(None)
        else:
            tests.append(condition(r, tuple(a for a in words if a.text.lower() not in _FILLERS)))
    if not values:
        raise Unreadable("it has no cases")
    return t.Cases(tuple(zip(r.shaper.alike(values, "choose between"), tests, strict=True)))


def indicator(r: Resolver, cursor: Cursor) -> Term | None:
    r"""`\mathbb{1}[x > 0]`, `I(x > 0)`, `1_{x > 0}` or `[x > 0]`."""
    atom, following = cursor.peek(), cursor.peek(1)
    test: Row = ()
    length = 1
    if atom.text == "[ ]" and not atom.scripted:
        test = atom.parts[0]
    elif atom.kind in ("letter", "number") and plain(atom.text) in ("1", "I", r"\chi"):
        if atom.sub:
            test = atom.sub[0].parts[0] if len(atom.sub) == 1 and atom.sub[0].parts else atom.sub
        elif following.kind == "bracket" and not following.scripted:
            test, length = following.parts[0], 2
    if not any(inner.kind == "relation" for inner in test):
        return None
    cursor.place += length
    return t.Cases(((ONE, condition(r, test)), (ZERO, None)))
