"""What the names of a model stand for, and what depends on what."""

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass, replace
from typing import TypeAlias, TypeVar, cast

from chalkproof.derive.build import everywhere, mul, ones, operands
from chalkproof.derive.symbols import indices_of, is_index, symbol_of, under_one_norm
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Model
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import free_names, fresh, map_children, substitute, walk
from chalkproof.terms.tree import ONE, Ref, Term

_T = TypeVar("_T", bound=Term)

_INDEX_LETTERS = {"n": "nmlkji", "k": "klmji", "": "jiklmnpqrs"}


@dataclass(frozen=True)
class Span:
    """An index that an enclosing sum or product binds."""

    index: Ref
    low: Term
    high: Term


# The arguments with which a symbol is used, then its row and column if one entry of it is.
Use: TypeAlias = tuple[Term | Span, ...]


def _plain_constant(term: Term) -> Term | None:
    """A matrix that is filled with one number, as it is written."""
    if isinstance(term, t.Tabulate) and not free_names(term.body):
        return mul(term.body, ones(term.shape))
    return None


class Scope:
    def __init__(self, model: Model, target: Term) -> None:
        self.definitions = {
            name: replace(definition, body=everywhere(definition.body, _plain_constant))
            for name, definition in model.definitions.items()
        }
        self._target = target
        self.held = set(model.held)  # defined names that depend on nothing
        self.loss: Term | None = None  # whose gradients are passed back, and so are left standing
        self.assumptions = model.assumptions
        self.inlined: set[str] = set()  # names that some definition here no longer mentions
        self._uses: dict[tuple[Term, str], tuple[Use, ...]] = {}
        nodes = [target, *model.assumptions]
        nodes += [part for d in model.definitions.values() for part in (d.head, d.body)]
        refs = [ref for node in nodes for ref in walk(node) if isinstance(ref, Ref)]
        self.names = {ref.name for ref in refs}
        self._not_indices = {ref.name.split("_")[0] for ref in refs if not is_index(ref)}
        self.foldable = self.reached(target)  # the names that a result may be put in terms of
        own = set(self.mentioned(target))
        self.spare = [  # the names that the target does not use, and that do not use it
            name
            for name, definition in self.definitions.items()
            if name not in self.foldable and not own & set(self.reached(definition.body))
        ]

    def copy(self) -> "Scope":
        other = copy(self)
        vars(other).update(
            {x: copy(y) for x, y in vars(self).items() if type(y) in (dict, list, set)}
        )
        return other

    def hold(self, names: Iterable[str]) -> None:
        self.held.update(names)
        self._uses.clear()

    def without(self, names: Iterable[str]) -> "Scope":
        """A scope in which those names are constants."""
        (other := self.copy()).hold(names)
        return other

    def has_name(self, name: str) -> bool:
        """Whether the model has this name, with its scripts in either order."""
        return any(sorted(known) == sorted(name) for known in self.names)

    def is_defined(self, term: Term) -> bool:
        return isinstance(term, Ref) and term.name in self.definitions

    def is_call(self, term: Term) -> bool:
        """Whether this applies a defined function to something other than its own parameters."""
        if not (isinstance(term, Ref) and self.is_defined(term)):
            return False
        parameters = self.definitions[term.name].head.args
        return any(a != p and not is_index(p) for p, a in zip(parameters, term.args, strict=True))

    def redefine(self, name: str, body: Term) -> None:
        self.definitions[name] = replace(self.definitions[name], body=body)
        self._uses.clear()

    def mentioned(self, term: Term) -> list[str]:
        """The defined names that the term itself shows."""
        refs = (node for node in walk(term) if isinstance(node, Ref))
        return list(dict.fromkeys(ref.name for ref in refs if ref.name in self.definitions))

    def reached(self, term: Term) -> list[str]:
        """The defined names that the term rests on, nearest first."""
        names = self.mentioned(term)
        for name in names:
            names += [n for n in self.mentioned(self.definitions[name].body) if n not in names]
        return names

    def body(self, ref: Ref) -> Term:
        """What a defined name stands for, at its arguments."""
        definition = self.definitions[ref.name]
        pairs = zip(definition.head.args, ref.args, strict=True)
        values = {symbol_of(p).name: arg for p, arg in pairs if p != arg}
        return self.put(self._expose(definition.body, frozenset(values)), values)

    def _expose(self, term: Term, parameters: frozenset[str]) -> Term:
        """Writes out the names through which a parameter reaches unseen."""

        def written_out(inner: Term) -> Term | None:
            if not (isinstance(inner, Ref) and self.is_defined(inner)):
                return None
            own = free_names(self.definitions[inner.name].head)
            body = self.definitions[inner.name].body
            if any(self.uses(body, name) for name in parameters - own):
                return self._expose(self.body(inner), parameters)
            return None

        return everywhere(term, written_out) if parameters else term

    def put(self, term: Term, values: Mapping[str, Term]) -> Term:
        """`substitute`, with a letter instead of a prime where a bound index must make way."""
        taken = frozenset[str]().union(*map(free_names, values.values()))
        return substitute(self.apart(term, taken), values) if values else term

    def apart(self, term: _T, taken: frozenset[str]) -> _T:
        """The term, in which no sum binds one of the `taken` names or hides an outer index."""
        if not isinstance(term, t.Reduce):
            return map_children(term, lambda c: self.apart(c, taken) if isinstance(c, Term) else c)
        index, body, where = term.index, term.body, term.where
        if index.name in taken:
            index = self.new_index(term, taken=taken, like=index.name)
            renamed = {term.index.name: index}
            body, where = substitute(body, renamed), where and substitute(where, renamed)
        body = self.apart(body, taken | {index.name})
        return cast(_T, replace(term, index=index, body=body, where=where))

    def new_index(self, *near: Term, taken: frozenset[str] = frozenset(), like: str = "") -> Ref:
        used = {node.name for term in near for node in walk(term) if isinstance(node, Ref)}
        used |= taken | self._not_indices
        letters = _INDEX_LETTERS.get(like, "") + _INDEX_LETTERS[""]
        letter = next((letter for letter in letters if letter not in used), "i")
        return fresh(Ref(letter, domain="integer"), used)

    def uses(self, term: Term, name: str) -> tuple[Use, ...]:
        """Each way in which the term uses a symbol, through every definition but its own."""
        if (term, name) not in self._uses:
            self._uses[term, name] = tuple(dict.fromkeys(self._find_uses(term, name)))
        return self._uses[term, name]

    def _find_uses(self, term: Term, name: str) -> Iterator[Use]:
        match term:
            case Ref(found) | t.Entry(Ref(found)) if found == name:
                yield indices_of(term)
            case Ref(found) if found in self.held:
                return
            case Ref() if self.is_defined(term):
                yield from self.uses(self.body(term), name)
            case t.Reduce() if vector := under_one_norm(term):
                yield from self.uses(vector, name)
            case t.Reduce(index=index, low=low, high=high, body=body):
                yield from _bind(self.uses(body, name), Span(index, low, high))
            case t.Tabulate(row, column, (rows, columns), body):
                inner = _bind(self.uses(body, name), Span(row, ONE, rows))
                yield from _bind(tuple(inner), Span(column, ONE, columns))
            case _:
                for operand in operands(term):
                    yield from self.uses(operand, name)

    def depends(self, term: Term, variable: Term) -> bool:
        name = symbol_of(variable).name
        own = [self._ranged(index, name, place) for place, index in enumerate(indices_of(variable))]
        return any(not any(map(_never_equal, use, own)) for use in self.uses(term, name))

    def _ranged(self, index: Term, name: str, place: int) -> Term | Span:
        """A free index lies in the range over which the target sums: w_j is then never w_0."""
        used = [use[place] for use in self.uses(self._target, name) if len(use) > place]
        spans = [span for span in used if isinstance(span, Span)]
        return spans[0] if is_index(index) and len({span.low for span in spans}) == 1 else index

    def only_by_entries(self, term: Term, variable: Term) -> bool:
        """Whether the term uses entries of a vector or matrix, and never the whole of it."""
        if not isinstance(variable, Ref) or is_scalar(variable):
            return False
        uses = self.uses(term, variable.name)
        return bool(uses) and all(len(use) > len(variable.args) for use in uses)


def _bind(uses: tuple[Use, ...], span: Span) -> Iterator[Use]:
    """An index that is computed from the bound one gets a range that matches no other."""

    def bound(index: Term | Span) -> Term | Span:
        if isinstance(index, Span) or span.index.name not in free_names(index):
            return index
        return span if index == span.index else Span(span.index, t.Neg(t.INFINITY), t.INFINITY)

    return (tuple(map(bound, use)) for use in uses)


def _never_equal(one: Term | Span, other: Term | Span) -> bool:
    if isinstance(one, Span):
        return not isinstance(other, Span) and _never_equal(other, one)
    value, start = t.rational(one), t.rational(other.low if isinstance(other, Span) else other)
    if value is None or start is None:
        return False
    return value < start if isinstance(other, Span) else value != start
