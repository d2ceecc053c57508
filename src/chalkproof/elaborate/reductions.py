"""Sums, products, maxima and minima over an index."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from chalkproof.bind import conventions
from chalkproof.bind.keys import Family, Key
from chalkproof.bind.usage import is_counted
from chalkproof.elaborate import conditions
from chalkproof.elaborate.conditions import bound
from chalkproof.elaborate.lowering import Lowering
from chalkproof.elaborate.objectives import extreme
from chalkproof.elaborate.trace import Width
from chalkproof.messages import say
from chalkproof.syntax import ellipses
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.tree import Name, Operator, Tree
from chalkproof.syntax.vocabulary import INDEX_LETTERS
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import free_names, walk
from chalkproof.terms.tree import ONE, Condition, Ref, Term, is_unnamed

_UNKNOWN_RANGE = say("the range of its sum or product is not understood")
DOTS_GAP = say("its ellipsis may stand for another pattern")


def reduction(r: Lowering, tree: s.Reduction) -> Term:
    ranges = list(tree.ranges or [_unwritten_range(r, tree.body)])
    if tree.operator in ("max", "min"):
        if not all(is_counted(one, tree) and _counts(r, one, tree.body) for one in ranges):
            return extreme(r, tree)
    if ranges[0].letters == (ellipses.INDEX,):
        r.gap(DOTS_GAP)
    ranges = _with_partner(r, ranges, tree.body)
    term = _nested(r, tree.operator, [_completed(r, one) for one in ranges], tree.body)
    match term:
        case t.Reduce(index=Ref(ellipses.INDEX), low=t.Num(low), high=t.Add() as high) if low > 1:
            # The terms before it are written, so it does not end among them.
            return t.Cases(((term, t.Compare(">=", high, t.Num(low - 1))),))
    return term


def _counts(r: Lowering, written: s.Range, body: Tree) -> bool:
    """With no range, and in no subscript, the letter of a maximum may be a real number."""
    is_ranged = written.high or written.members or _subscript_letters(body) >= {*written.letters}
    return bool(is_ranged) and all(r.is_index(x) and x.isalpha() for x in written.letters)


def _subscript_letters(tree: Tree) -> set[str]:
    subscripts = (node for node in s.walk(tree) if isinstance(node, s.Subscript))
    return {letter for sub in subscripts for letter in sub.letters}


def _unwritten_range(r: Lowering, body: Tree) -> s.Range:
    unbound = (_subscript_letters(body) & INDEX_LETTERS) - r.shaper.bound.keys()
    if len(unbound) != 1 or unbound & r.frame.parameters:
        raise Unreadable(say("its sum or product has no index"))
    return s.Range(tuple(unbound))


def _with_partner(r: Lowering, ranges: list[s.Range], body: Tree) -> list[s.Range]:
    """A sum over `i < j` runs over j too, unless j has a value outside it."""
    taken = r.frame.free | r.shaper.bound.keys() | r.frame.parameters
    other = s.partner_in(ranges)
    if other in conventions.COUNTERS - taken and other in s.free_letters(body):
        r.gap(say("the sum over {x} has no stated range", x=other))
        return [s.Range((other,), None, ranges[0].high), *ranges]
    return ranges


def _completed(r: Lowering, written: s.Range) -> s.Range:
    """An index with no range takes the set that it runs over elsewhere."""
    model = r.usage.ranges.get(written.letters[0])
    if written.low or written.high or written.members or not model or model.high:
        return written
    return replace(written, members=model.members)


def _nested(r: Lowering, operator: Operator, ranges: list[s.Range], tree: Tree) -> Term:
    written, *inner = ranges
    if len(written.letters) > 1:
        return _over_tuples(r, operator, written, tree)
    [letter], members, shaper = written.letters, written.members, r.shaper
    counted = (
        written.low or written.high or isinstance(members, s.Counted) or letter in INDEX_LETTERS
    )
    is_value = not counted and (members or letter in r.inference.valued)
    is_subscript = letter in _subscript_letters(tree)
    index = Ref(letter, domain="real" if is_value and not is_subscript else "integer")
    outer, shaper.along = shaper.along, shaper.along | {letter: []}
    try:
        with r.binding(index):
            body = _nested(r, operator, inner, tree) if inner else r.term(tree)
            where = _filter(r, index, written.tests)
        along = shaper.along[letter]
    finally:
        shaper.along = outer
    body = body if operator == "sum" else shaper.scalar(body)
    if isinstance(members, s.Group) and members.fence == r"\{ \}" and not where:
        terms = tuple(t.At(body, index, member) for member in conditions.listed(r, members))
        if len(terms) == 1 or operator == "sum":
            return shaper.add(terms)
        return t.Mul(terms) if operator == "prod" else t.Call(operator, terms)
    if isinstance(members, s.Counted):
        low, high = _ends(r, t.number(members.low), bound(r, members.high), along)
    elif written.high:
        low, high = _ends(
            r, bound(r, written.low) if written.low else ONE, bound(r, written.high), along
        )
    elif written.low:
        r.gap(say("the sum over {x} has no upper limit", x=letter), Width.WIDE)
        low, high = bound(r, written.low), _whole_range(r, letter, along)[1]
    elif members or letter in r.inference.valued:
        return _over_set(r, operator, index, members, body, where)
    else:
        if letter not in INDEX_LETTERS and not where and not is_subscript:
            if _is_used_as_value(r, letter, tree):
                r.inference.note(r.inference.valued, letter)
        low, high = _whole_range(r, letter, along)
        named = {family.stem for family in r.frame.values if not family.below} - {letter}
        if is_unnamed(high) and (
            Family(letter, True) in r.frame.values or named & conventions.SIZES
        ):
            r.gap(say("the sum over {x} has no stated range", x=letter))
    return t.Reduce(operator, index, low, high, body, where)


def _filter(r: Lowering, index: Ref, tests: tuple[Tree, ...]) -> Condition | None:
    found = [conditions.condition(r, test) for test in tests]
    for test in (node for one in found for node in walk(one) if isinstance(node, t.Compare)):
        if index in (test.left, test.right):
            r.shaper.narrow(t.Add((test.left, test.right)), "integer")
    return conditions.all_of(found) if found else None


def _is_used_as_value(r: Lowering, letter: str, tree: Tree) -> bool:
    """Anywhere but as the whole argument of a function that is not defined."""
    name = Name(letter)
    if isinstance(tree, s.Applied) and not r.context.functions(Key(tree.head.stem)):
        items = (
            x
            for item in tree.bracket.items
            for x in (item.children if isinstance(item, s.Relation) else [item])
        )
        parts = [
            item
            for item in items
            if item != name or not tree.bracket.fence or "text" in tree.head.stem
        ]
        return tree.head == name or any(
            _is_used_as_value(r, letter, part) for part in [*parts, tree.scripts]
        )
    children = tree.children[:1] if isinstance(tree, s.Ambiguous) else tree.children
    return tree == name or any(_is_used_as_value(r, letter, child) for child in children)


def _ends(r: Lowering, low: Term, high: Term, along: list[Term]) -> tuple[Term, Term]:
    r.shaper.narrow(low, "integer")
    r.shaper.narrow(high, "size")
    if (
        low == ONE != high
        and isinstance(high, Ref | t.Num)
        and not free_names(high) & r.shaper.bound.keys()
    ):
        for size in along:
            r.inference.unify(size, high)
    return low, high


def _whole_range(r: Lowering, letter: str, along: list[Term]) -> tuple[Term, Term]:
    sizes = [r.inference.settled(size) for size in along]
    named = next((size for size in sizes if not is_unnamed(size)), None)
    model = r.usage.ranges.get(letter)
    if named is None and model and isinstance(model.low, s.Number) and isinstance(model.high, Name):
        low, high = bound(r, model.low), bound(r, model.high)
        if isinstance(high, Ref) and high.name not in r.shaper.bound:
            r.shaper.narrow(high, "size")
            if low != ONE:
                return low, high
            named = high
    high = named or r.inference.size(letter)
    for size in sizes:
        r.inference.unify(size, high)
    return ONE, r.inference.settled(high)


def set_label(r: Lowering, members: Tree | None) -> str:
    """Of a set that is only named."""
    if not isinstance(members, Name) or s.free_letters(members) & r.shaper.bound.keys():
        raise Unreadable(_UNKNOWN_RANGE)
    return r.usage.spelling(members).literal.latex


def _over_set(
    r: Lowering,
    operator: Operator,
    variable: Ref,
    members: Tree | None,
    body: Term,
    where: Condition | None,
) -> Term:
    """The members of a set that is only named are the values of an unknown sequence."""
    label = set_label(r, members) if members else rf"\text{{range of }}{variable.name}"
    if where:
        raise Unreadable(_UNKNOWN_RANGE)
    r.gap(say("nothing is known of the set that {x} runs over", x=variable.name))
    count = Ref(r"\text{member}" + variable.name, domain="integer")
    member = Ref(f"({label})_{{#}}", (count,), domain=variable.domain)
    return t.Reduce(operator, count, ONE, size_of_set(label), t.At(body, variable, member))


def size_of_set(label: str) -> Ref:
    return Ref(f"|{label}|", domain="size")


def _over_tuples(r: Lowering, operator: Operator, written: s.Range, tree: Tree) -> Term:
    """`(x, y) ∈ D`: each letter runs through an unknown sequence."""
    label = set_label(r, written.members)
    r.gap(
        say("nothing is known of the set that {x} runs over", x=f"({', '.join(written.letters)})")
    )
    keys = (r.usage.spelling(Name(letter)).key for letter in written.letters)
    variables = [
        Ref(k.latex, (), r.shape(k), "integer" if k.stem in INDEX_LETTERS else "real") for k in keys
    ]
    with r.binding(*variables):
        body = r.term(tree) if operator == "sum" else r.scalar(tree)
    count = Ref(r"\text{member}" + "".join(written.letters), domain="integer")
    for place, variable in enumerate(variables):
        member = replace(variable, name=f"({label})_{{#,{place}}}", args=(count,))
        body = t.At(body, variable, member)
    return t.Reduce(operator, count, ONE, size_of_set(label), body)


def with_implied_sums(r: Lowering, product: Tree) -> Tree:
    """By the summation convention, an index that a product has twice is summed over."""
    counts = Counter(_free_indices(product))
    taken = r.shaper.bound.keys() | r.frame.parameters
    ranges = tuple(s.Range((x,)) for x, count in counts.items() if count == 2 and x not in taken)
    return s.Reduction("sum", ranges, product) if ranges else product


def _free_indices(tree: Tree) -> Iterator[str]:
    """Those in its subscripts. All the terms of a sum have the same, so one speaks for them."""
    match tree:
        case s.Subscript(letters=letters):
            yield from (letter for letter in letters if letter in INDEX_LETTERS)
        case s.Sum((inner, *_)) | s.Ambiguous(first=inner):
            yield from _free_indices(inner)
        case s.Reduction(_, ranges, body):
            written = {letter for one in ranges for letter in one.letters}
            yield from (letter for letter in _free_indices(body) if letter not in written)
        case s.Group() | s.Derivative() | s.Quotient():
            for child in tree.children:
                found = list(_free_indices(child))
                yield from (letter for letter in found if found.count(letter) == 1)
        case _:
            yield from (letter for child in tree.children for letter in _free_indices(child))
