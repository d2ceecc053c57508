"""Sums, products, maxima and minima over an index."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from chalkproof.meaning import conditions, expression, integrals
from chalkproof.meaning.cursor import Cursor
from chalkproof.meaning.inference import is_unnamed
from chalkproof.meaning.names import INDEX_LETTERS, plain
from chalkproof.meaning.subscripts import OPERATORS, Operator, Range, ranges_of, ranges_under
from chalkproof.meaning.survey import summed_letters
from chalkproof.notation.atoms import (
    Atom,
    Row,
    Unreadable,
    atoms_in,
    rows_in,
    spell,
    split,
    summands,
)
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import free_names, walk
from chalkproof.terms.tree import ONE, Condition, Ref, Term

if TYPE_CHECKING:
    from chalkproof.meaning.resolver import Resolver


def reduction(r: Resolver, atom: Atom, cursor: Cursor) -> Term:
    if not atom.sub:
        term = summands(cursor.rest)[0]
        letters = {
            a.text: a for name in atoms_in(term) for a in name.sub or () if a.text in INDEX_LETTERS
        }
        unbound = [letter for text, letter in letters.items() if text not in r.bound]
        if len(unbound) != 1 or atom.sup or unbound[0].text in r.parameters:
            raise Unreadable(f"{atom.text} has no index")
        atom = replace(atom, sub=(unbound[0],))
    match atom.sub:
        case (Atom(text="( )") as names, Atom(text=r"\in"), members) if atom.kind == "big":
            return _over_tuples(r, OPERATORS[atom.text], names, members, cursor)
        case (Atom(sub=(index,)), Atom(text=r"\in") as sign, members) if (
            index.text in INDEX_LETTERS
        ):
            named = replace(
                members.bare(), kind="word", text=spell((members,)).replace("\\", ""), parts=()
            )
            atom = replace(atom, sub=(index, sign, named))  # over the i for which x_i is in the set
    ranges = ranges_under(r, atom)
    if atom.kind == "word" and any(
        not r.is_index(w.letter) or not w.letter.isalpha() for w in ranges
    ):
        raise Unreadable("it has an optimum over a real variable")
    return _nested(r, OPERATORS[atom.text], ranges, cursor)


def _nested(r: Resolver, operator: Operator, ranges: list[Range], cursor: Cursor) -> Term:
    written, *inner = ranges
    letter = written.letter
    index = Ref(letter, domain="integer")
    members = conditions.listed(r, written.members) if written.members else None
    limits = conditions.interval_of_integers(r, written.members) if written.members else None
    counted = written.low or written.high or limits or letter in INDEX_LETTERS
    is_value = not counted and (written.members or letter in r.inference.valued)
    variable = Ref(letter) if is_value and not _is_subscript(letter, cursor.rest) else index
    outer, r.ranges = r.ranges, r.ranges | {letter: []}
    start = cursor.place
    try:
        with r.binding(variable):
            body = (
                _nested(r, operator, inner, cursor) if inner else _body(r, operator, letter, cursor)
            )
            tests = [conditions.condition(r, test) for test in written.tests]
            for test in (n for one in tests for n in walk(one) if isinstance(n, t.Compare)):
                if index in (test.left, test.right):
                    r.narrow(t.Add((test.left, test.right)), "integer")
        along = r.ranges[letter]
    finally:
        r.ranges = outer
    if operator != "sum":
        r.shaper.scalar(body, f"the body of a {operator}")
    where = conditions.all_of(tests) if tests else None
    if members:
        return _over_list(r, operator, variable, members, body, where)
    if limits:
        return _bounded(r, operator, index, *limits, body, where, along)
    if written.high or written.low:
        low = integrals.bound(r, written.low) if written.low else ONE
        if written.high:
            return _bounded(
                r, operator, index, low, integrals.bound(r, written.high), body, where, along
            )
        r.doubt(f"the sum over {letter} has no upper limit", firm=True)
        return t.Reduce(operator, index, low, _whole_range(r, letter, along)[1], body, where)
    if written.members or letter in r.inference.valued:
        return _over_set(r, operator, variable, written.members, body, where)
    if (
        letter not in INDEX_LETTERS
        and not where
        and _is_used_as_value(r, letter, cursor.since(start))
    ):
        r.inference.note(r.inference.valued, letter)
    low, high = _whole_range(r, letter, along)
    if is_unnamed(high) and _has_named_points(r, letter):
        r.doubt(f"the sum over {letter} has no stated range")
    return t.Reduce(operator, index, low, high, body, where)


def _has_named_points(r: Resolver, letter: str) -> bool:
    return letter + "_" in r.values or bool(r.values & set("nNmMKdD") - {letter})


def _body(r: Resolver, operator: Operator, letter: str, cursor: Cursor) -> Term:
    if operator != "sum":
        return _narrow_body(r, operator, letter, cursor)
    start = cursor.place
    terms = [expression.operand(r, cursor)]
    while (count := _next_term_with(letter, cursor)) and r.choose(
        "sum" + spell(cursor.since(start)),
        f"the sum over {letter} covers the terms after it too: put brackets round them",
        lenient=True,
        warns=True,
    ):
        terms += [expression.signed(r, cursor) for _ in range(count)]
    return r.shaper.add(terms)


def _narrow_body(r: Resolver, operator: Operator, letter: str, cursor: Cursor) -> Term:
    """A product ends before another product, or a dot, after which its index does not appear."""
    rest = cursor.rest
    end = next((p for p, a in enumerate(rest) if p and a.text in ("+", "-")), len(rest))
    for place in range(1, end):
        atom = rest[place]
        divides = atom.kind in ("big", "operator") or atom.text in OPERATORS
        if divides and rest[place - 1].kind != "big":
            if not _mentions(letter, rest[place:end]):
                question = f"it is not clear where the {operator} over {letter} ends"
                if atom.kind != "operator" or not r.choose(operator + spell(rest[:end]), question):
                    cursor.place += place
                    return r.term(rest[:place])
    return expression.operand(r, cursor)


def _next_term_with(letter: str, cursor: Cursor) -> int:
    """How many terms on lies the next that has the index free; 0 if none does."""
    terms = summands(cursor.rest)
    if terms[0]:
        return 0
    return next((count for count, row in enumerate(terms) if _mentions(letter, row)), 0)


def _mentions(letter: str, row: Row) -> bool:
    for atom in row:
        if atom.text in OPERATORS and letter in summed_letters(atom.sub or ()):
            return False
        if atom.text + "'" * atom.primes == letter or any(
            _mentions(letter, x) for x in atom.rows()
        ):
            return True
    return False


def _is_subscript(letter: str, row: Row) -> bool:
    return any(atom.is_name and _mentions(letter, atom.sub or ()) for atom in atoms_in(row))


def _is_used_as_value(r: Resolver, letter: str, body: Row) -> bool:
    """Anything but a subscript, or the whole argument of a function that is not defined."""
    if _is_subscript(letter, body):
        return False
    harmless = set()
    for row in rows_in(body):
        for name, bracket in pairwise(row):
            defined = bool(r.scope.function_keys(name.text))
            if name.kind == "letter" and bracket.text == "( )" and not defined:
                items = split(bracket.parts[0], lambda atom: atom.kind in ("mark", "relation"))
                harmless |= {id(item[0]) for item in items if spell(item) == letter}
    return any(atom.text == letter and id(atom) not in harmless for atom in atoms_in(body))


def _bounded(
    r: Resolver,
    operator: Operator,
    index: Ref,
    low: Term,
    high: Term,
    body: Term,
    where: Condition | None,
    along: list[Term],
) -> Term:
    r.narrow(low, "integer")
    r.narrow(high, "size")
    if low == ONE and isinstance(high, Ref | t.Num) and not free_names(high) & r.bound.keys():
        for size in along if high != ONE else ():
            r.inference.unify(size, high)
    return t.Reduce(operator, index, low, high, body, where)


def _whole_range(r: Resolver, letter: str, along: list[Term]) -> tuple[Term, Term]:
    sizes = [r.inference.settled(size) for size in along]
    named = next((size for size in sizes if not is_unnamed(size)), None)
    model = r.survey.limits.get(letter)
    if named is None and model and model.sup and (written := ranges_of(model)[0]).low:
        low, high = integrals.bound(r, written.low), integrals.bound(r, model.sup)
        if t.rational(low) is not None and isinstance(high, Ref) and high.name not in r.bound:
            r.narrow(high, "size")
            if low != ONE:
                return low, high
            named = high
    high = named or r.inference.size(letter)
    for size in sizes:
        r.inference.unify(size, high)
    return ONE, r.inference.settled(high)


def _over_list(
    r: Resolver,
    operator: Operator,
    variable: Ref,
    members: tuple[Term, ...],
    body: Term,
    where: Condition | None,
) -> Term:
    if where:
        raise Unreadable("it has a condition on the members of a set")
    terms = tuple(t.At(body, variable, member) for member in members)
    if len(terms) == 1 or operator == "sum":
        return r.shaper.add(terms)
    return t.Mul(terms) if operator == "prod" else t.Call(operator, terms)


def _over_set(
    r: Resolver,
    operator: Operator,
    variable: Ref,
    members: Row | None,
    body: Term,
    where: Condition | None,
) -> Term:
    """The members of a set that is only named are the values of an unknown sequence."""
    label = spell(members) if members else rf"\text{{range of }}{variable.name}"
    if where or (members and (len(members) > 2 or _depends_on_index(r, members))):
        raise Unreadable(f"the range {label} is not understood")
    if members and plain(members[0].text) in "RZN" and members[0].text.startswith(r"\mathbb"):
        raise Unreadable(f"it has a {operator} over {label}")
    r.doubt(f"nothing is known of the set that {variable.name} runs over")
    count = Ref(r"\text{member}" + variable.name, domain="integer")
    member = Ref(f"({label})_{{#}}", (count,), domain=variable.domain)
    size = Ref(f"|{label}|", domain="size")
    return t.Reduce(operator, count, ONE, size, t.At(body, variable, member))


def _over_tuples(
    r: Resolver, operator: Operator, names: Atom, members: Atom, cursor: Cursor
) -> Term:
    """`(x, y) ∈ D`: each letter runs through an unknown sequence."""
    label, items = spell((members,)), split(names.parts[0], ",")
    if _depends_on_index(r, (members,)) or any(
        len(i) != 1 or i[0].kind != "letter" or i[0].scripted for i in items
    ):
        raise Unreadable(f"the range {spell((names,))} is not understood")
    r.doubt(f"nothing is known of the set {label}")
    letters = [r.name(item[0]).template for item in items]
    variables = [
        Ref(x, (), r.shape(x), "integer" if x in INDEX_LETTERS else "real") for x in letters
    ]
    with r.binding(*variables):
        body = expression.operand(r, cursor)
    count = Ref(r"\text{member}" + "".join(letters), domain="integer")
    for place, variable in enumerate(variables):
        body = t.At(
            body, variable, replace(variable, name=f"({label})_{{#,{place}}}", args=(count,))
        )
    if operator != "sum":
        r.shaper.scalar(body, f"the body of a {operator}")
    return t.Reduce(operator, count, ONE, Ref(f"|{label}|", domain="size"), body)


def _depends_on_index(r: Resolver, row: Row) -> bool:
    return any(atom.text in r.bound for atom in atoms_in(row))


def size_of_set(r: Resolver, bars: Atom) -> Term | None:
    """`|S|`, where some sum runs over S."""
    label = spell(bars.parts[0])
    if bars.text == "| |" and len(bars.parts[0]) == 1 and r.survey.has("set", label):
        return Ref(f"|{label}|", domain="size")
    return None
