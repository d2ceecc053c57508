"""Walking terms, their free symbols, and substitution that captures nothing."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeVar, cast

from chalkproof.terms import tree as t
from chalkproof.terms.tree import SCALAR, Node, Ref, Term

N = TypeVar("N", bound=Node)

# For each binder: the fields that hold its variables, and the fields in which they are bound.
BINDERS: dict[type[Node], tuple[tuple[str, ...], tuple[str, ...]]] = {
    t.Reduce: (("index",), ("body", "where")),
    t.Tabulate: (("row", "column"), ("body",)),
    t.Integral: (("variable",), ("body",)),
    t.Limit: (("variable",), ("body",)),
    t.Derivative: (("variable",), ("body",)),
    t.At: (("variable",), ("body",)),
    t.ForAll: (("variable",), ("condition",)),
}


def _within(part: Any) -> list[Node]:
    if isinstance(part, Node):
        return [part]
    is_whole = type(part) is tuple and part != SCALAR
    return [one for item in part for one in _within(item)] if is_whole else []


def children(node: Node) -> tuple[Node, ...]:
    """The nodes directly inside, with a binder's variables and the sizes in a shape."""
    inner = node.inner
    if inner is None:
        inner = tuple(
            [one for part in node.parts() if type(part) is not str for one in _within(part)]
        )
        vars(node)["inner"] = inner
    return inner


def walk(node: Node) -> Iterator[Node]:
    """Every distinct node, outermost first."""
    return iter(_nodes(node))


@lru_cache(maxsize=1 << 11)
def _nodes(node: Node) -> list[Node]:
    found, seen, pending = [], {id(node)}, [node]
    while pending:
        found.append(current := pending.pop())
        fresh = []
        for child in children(current):
            if id(child) not in seen:
                seen.add(id(child))
                fresh.append(child)
        pending += fresh[::-1]
    return found


def map_part(part: Any, change: Callable[[Any], Node]) -> Any:
    if isinstance(part, Node):
        return change(part)
    if isinstance(part, tuple) and part is not SCALAR:
        return tuple([map_part(item, change) for item in part])
    return part


def map_children(node: N, change: Callable[[Any], Node]) -> N:
    """The node with `change` applied to each child. Knows nothing of binding."""
    return type(node)(*[map_part(part, change) for part in node.parts()])


@lru_cache(maxsize=1 << 14)
def size_of(node: Node) -> int:
    """The number of nodes, counting repeats."""
    return 1 + sum(map(size_of, children(node)))


@lru_cache(maxsize=1 << 14)
def free_names(node: Node) -> frozenset[str]:
    """The names of the symbols that no binder inside `node` binds."""
    variables, scoped = BINDERS.get(type(node), ((), ()))
    if not variables:
        own = frozenset((node.name,) if isinstance(node, Ref) else ())
        return own.union(*map(free_names, children(node)))
    bound = {getattr(node, field).name for field in variables}
    names: set[str] = set()
    for field, part in zip(node.__match_args__, node.parts(), strict=True):
        inside = frozenset[str]().union(*map(free_names, _within(part)))
        names |= inside - bound if field in variables + scoped else inside
    return frozenset(names)


def free_symbols(*nodes: Node) -> dict[str, Ref]:
    """One use of each free symbol, by name, in order of appearance."""
    found: dict[str, Ref] = {}
    for node in nodes:
        for ref in _free_symbols(node):
            found.setdefault(ref.name, ref)
    return found


@lru_cache(maxsize=1 << 12)
def _free_symbols(node: Node) -> list[Ref]:
    free = free_names(node)
    return [inner for inner in walk(node) if type(inner) is Ref and inner.name in free]


def fresh(variable: Ref, taken: frozenset[str] | set[str]) -> Ref:
    """The variable, primed until its name is not taken."""
    while variable.name in taken:
        variable = replace(variable, name=variable.name + "'")
    return variable


def substitute(node: N, values: Mapping[str, Term]) -> N:
    """Replaces free symbols that have no arguments, all at once. Not through a `Partial`."""
    free = free_names(node)
    values = {name: value for name, value in values.items() if name in free}
    if not values:
        return node
    if isinstance(node, Ref) and node.name in values:
        return cast(N, values[node.name])
    variables, scoped = BINDERS.get(type(node), ((), ()))
    taken = set(free.union(*map(free_names, values.values())))
    inner = dict(values)
    parts: dict[str, Any] = {}
    for field in variables:
        old: Ref = getattr(node, field)
        shape = map_part(old.shape, lambda size: substitute(size, values))
        inner[old.name] = parts[field] = fresh(replace(old, shape=shape), taken)
        taken.add(parts[field].name)
    for field, part in zip(node.__match_args__, node.parts(), strict=True):
        if field not in variables:
            visible = inner if field in scoped else values
            parts[field] = map_part(part, lambda child, use=visible: substitute(child, use))  # type: ignore[misc]
    return type(node)(**parts)
