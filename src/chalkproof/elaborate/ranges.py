"""Which assumptions bear on a claim, and the ranges of its free indices."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from chalkproof.terms import tree as t
from chalkproof.terms.shapes import shape_of
from chalkproof.terms.traverse import free_names, free_symbols, walk
from chalkproof.terms.tree import ONE, Condition, Node, Ref, Term

_Axis = tuple[str, int]
_Range = tuple[Term, Term]


def relevant(assumptions: Sequence[Condition], names: Iterable[str]) -> list[Condition]:
    """Those linked to the names by shared symbols. Sharing only a size links nothing."""
    links, names = {}, set(names)
    uses = Counter(name for condition in set(assumptions) for name in free_names(condition))
    for condition in assumptions:
        if (
            (function := _function_given(condition))
            and uses[function] == 1
            and function not in names
        ):
            continue  # it only says what that function is, which nothing else speaks of
        symbols = free_symbols(condition)
        values = {name for name, ref in symbols.items() if ref.domain != "size"}
        links[condition] = values or set(symbols)
    reached, kept = set(names), set[Condition]()
    while fresh := [c for c in links if c not in kept and links[c] & reached]:
        kept.update(fresh)
        reached = reached.union(*map(free_names, fresh))
    return [condition for condition in links if condition in kept]


def _function_given(condition: Condition) -> str | None:
    """The f of `f(x) = …`, if some f meets that whatever the other symbols are."""
    variables = set[Term]()
    while isinstance(condition, t.ForAll):
        variables, condition = {*variables, condition.variable}, condition.condition
    match condition:
        case t.Compare("=", Ref(name, args, domain="real"), value) if t.is_function_name(name):
            if variables <= set(args) and all(name not in free_names(x) for x in (value, *args)):
                is_general = free_names(value) <= free_names(t.Add(tuple(variables)))
                return name if is_general or not any(map(_needs_a_range, walk(value))) else None
    return None


def _needs_a_range(node: Node) -> bool:
    """Then an equation that has it says where its letters are: `g(0) = log x` needs x > 0."""
    match node:
        case t.Call("log" | "sqrt" | "root" | "arcsin" | "arccos" | "arcosh" | "artanh"):
            return True
        case t.Pow(_, exponent):
            return (t.rational(exponent) or 0) % 1 != 0
    return False


def index_bounds(
    sides: Sequence[Term], assumptions: Sequence[Condition], stated: Sequence[Condition]
) -> list[Condition]:
    """A free index runs over what it indexes: a vector's entries, or the range of a sum.

    No range is guessed against one that is `stated`, even if that is not among the `assumptions`.
    """
    free = {name for name, ref in free_symbols(*sides).items() if ref.domain == "integer"}
    free -= {name for name in free for one in (*assumptions, *stated) if _bounds(one, name)}
    if not free:
        return []
    sizes = frozenset().union(*map(free_names, [*sides, *assumptions]))
    summed: dict[_Axis, dict[_Range, None]] = {}
    for node in (inner for whole in [*sides, *assumptions] for inner in walk(whole)):
        if isinstance(node, t.Reduce) and t.rational(node.low) is not None:
            names = free_names(node.high)
            if names <= sizes and not names & free and node.high != t.INFINITY:
                for axis, index in _uses(node.body):
                    if index == node.index:
                        summed.setdefault(axis, {})[node.low, node.high] = None
    bounds: list[Condition] = []
    for node in (inner for side in sides for inner in walk(side)):
        if isinstance(node, t.Entry):
            for place, size in zip((node.row, node.column), shape_of(node.matrix), strict=True):
                if isinstance(place, Ref) and place.name in free and not place.args:
                    bounds += within(place, ONE, size)
        if isinstance(node, t.Tabulate):  # the unit vector of a derivative by an entry
            extents = {node.row: node.shape[0], node.column: node.shape[1]}
            for inner in walk(node.body):
                match inner:
                    case t.Call("delta", (Ref() as along, Ref(name) as place)) if (
                        along in extents and name in free
                    ):
                        bounds += within(place, ONE, extents[along])
    uses = [use for side in sides for use in _uses(side) if use[1].name in free]
    for axis, index in sorted(uses, key=lambda use: use[0][0] == "delta"):
        ranges = [within(index, *limits) for limits in summed.get(axis, ())]
        if axis[0] == "delta" and any(index.name in free_names(bound) for bound in bounds):
            continue
        if len(ranges) == 1:
            bounds += ranges[0]
        elif ranges:
            bounds.append(t.AnyOf(tuple(t.AllOf(limits) for limits in ranges)))
    return list(dict.fromkeys(bounds))


def _bounds(condition: Condition, index: str) -> bool:
    """Whether the author has given the index an upper bound, which then stands alone."""
    match condition:
        case t.Compare("<" | "<=", Ref(name)):
            return name == index
    return False


def within(index: Term, low: Term, high: Term) -> tuple[Condition, Condition]:
    return t.Compare("<=", low, index), t.Compare("<=", index, high)


def _uses(node: Node) -> Iterator[tuple[_Axis, Ref]]:
    """Each bare name that is an index of something, with the axis that it runs along."""
    for inner in walk(node):
        match inner:
            case Ref(name, args):
                axes = [((name, place), arg) for place, arg in enumerate(args)]
            case t.Call("delta", args):
                axes = [(("delta", 0), arg) for arg in args]
            case _:
                continue
        yield from ((axis, arg) for axis, arg in axes if isinstance(arg, Ref) and not arg.args)
