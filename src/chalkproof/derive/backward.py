"""A backward pass: the gradient by each layer, from those by the layers that use it."""

from contextlib import suppress
from dataclasses import replace
from math import inf

from chalkproof.derive import build as b
from chalkproof.derive.algebra import cost
from chalkproof.derive.calculus import followed_through
from chalkproof.derive.entries import entry, gather, grid_for, meaning_of
from chalkproof.derive.layers import authors_name
from chalkproof.derive.lesson import Lesson
from chalkproof.derive.matching import match
from chalkproof.derive.notations import is_softmax
from chalkproof.derive.pullback import Pullback
from chalkproof.derive.rewriting import Chain, Step
from chalkproof.derive.scope import Scope, Span
from chalkproof.derive.simplify import simplified
from chalkproof.derive.symbols import (
    cannot_derive,
    free_indices,
    index_names,
    indices_of,
    is_index,
    symbol_of,
)
from chalkproof.derive.wording import AND
from chalkproof.errors import ChalkproofError
from chalkproof.syntax.printer import latex
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.traverse import free_names, free_symbols, walk
from chalkproof.terms.tree import ONE, UNNAMED_SIZE, Partial, Ref, Term

_LONGEST_WHOLE = 60  # by `cost`: a longer result is left in terms of the layer after it
_TIDY = 20  # the same, of a result that no backward pass need better


def pass_back(lesson: Lesson, loss: Term, layer: Partial) -> None:
    """The gradient of a loss by the layer's variable, from its gradient by the layer's output."""
    scope, output = lesson.scope, t.whole_of(layer.body)
    if not (isinstance(loss, Ref) and is_scalar(loss) and not loss.args):
        raise cannot_derive(layer, f"the loss {latex(loss)} must be the name of a number")
    if not (isinstance(output, Ref) and scope.is_defined(output)):
        raise cannot_derive(layer, f"{latex(output)} has no definition")
    if loss.name in {*scope.reached(output), symbol_of(layer.variable).name}:
        raise cannot_derive(layer, f"{latex(loss)} is a part of the layer: name the loss otherwise")
    lesson.require_dependence(layer)
    scope.foldable = scope.reached(output)
    _BackwardPass(lesson, loss, output.name, layer.variable).run()


def tidiest_gradient(lesson: Lesson, target: Partial) -> Lesson:
    """By the chain rule from the variable; or, if that ends badly, by a backward pass."""
    scope, loss = lesson.scope, target.body
    if not (isinstance(loss, Ref) and is_scalar(loss) and scope.is_defined(loss)):
        lesson.gradient(target)
        return lesson
    lesson.require_dependence(target)
    layers = _layers(loss.name, target.variable, scope)
    if len(layers) < 3 or not any(_mixes(name, layers, scope) for name in layers[1:]):
        lesson.gradient(target)
        return lesson
    other = Lesson(scope.copy(), lesson.detail, lesson.language, lesson.square)
    calls = (x for name in layers for x in walk(scope.definitions[name].body) if isinstance(x, Ref))
    has_softmax_of_rows = any(is_softmax(x) and ONE not in x.shape for x in calls)
    forward = inf
    with suppress(ChalkproofError):
        forward = inf if has_softmax_of_rows else cost(lesson.gradient(target))
    with suppress(*[ChalkproofError] * (forward < inf)):
        if forward > _TIDY:
            other.write_out(target)
            result = _BackwardPass(other, loss, loss.name, target.variable).run()
            is_whole = not any(isinstance(node, Partial) for node in walk(result))
            if cost(result) + _LONGEST_WHOLE * (not is_whole) < forward:
                return other
    return lesson


def _mixes(name: str, layers: list[str], scope: Scope) -> bool:
    """Whether it is normalised, so that each of its entries depends on many."""
    body = scope.definitions[name].body
    statistics = [n for n in scope.mentioned(body) if n not in layers]
    nodes = [
        x for part in (body, *(scope.definitions[n].body for n in statistics)) for x in walk(part)
    ]
    divides = any(isinstance(node, t.Div) for node in nodes)
    return any(map(is_softmax, nodes)) or (divides and any(isinstance(x, t.Reduce) for x in nodes))


def _axes(head: Ref) -> int:
    return len(head.args) + sum(size != ONE for size in head.shape)


def _layers(output: str, x: Term, scope: Scope) -> list[str]:
    """The names from the output back to the variable, but for statistics such as a mean."""
    definitions, own = scope.definitions, symbol_of(x).name
    between = [
        name
        for name in scope.reached(definitions[output].head)
        if name != own
        and name not in scope.held
        and all(map(is_index, definitions[name].head.args))
        if scope.depends(definitions[name].head, x)
    ]
    between.sort(key=lambda name: -len(scope.reached(definitions[name].head)))
    layers = [output]
    for name in (name for name in between if name != output):
        users = [n for n in layers if name in scope.mentioned(definitions[n].body)]
        head = definitions[name].head
        is_summary = is_scalar(head) and all(
            _axes(definitions[n].head) > _axes(head) for n in users
        )
        if not (is_summary and scope.without([name]).depends(definitions[output].head, x)):
            layers.append(name)
    return layers


class _BackwardPass:
    def __init__(self, lesson: Lesson, loss: Ref, output: str, x: Term) -> None:
        self.lesson, self.scope, self.loss, self.x = lesson, lesson.scope, loss, x
        self.layers = _layers(output, x, self.scope)
        self.results: dict[Partial, Term] = {}
        self.scope.loss = loss

    def run(self) -> Term:
        """Gives the last line."""
        for name in self.layers[1:]:
            self._back_to(self.scope.definitions[name].head)
        self._back_to(self.x)
        return [*self.results.values()][-1]

    def _users(self, z: Term) -> dict[Ref, Scope]:
        """The layers that have `z` in them, each with a scope in which the others are constants."""
        scope, found = self.scope, {}
        for name in (name for name in self.layers if name != symbol_of(z).name):
            local = scope.without(other for other in self.layers if other != name)
            if local.depends(head := scope.definitions[name].head, z):
                found[head] = local
        return found

    def _back_to(self, z: Term) -> None:
        users, whole = self._users(z), Partial(self.loss, z)
        if is_scalar(z) or not any(_reads_entries(x, z, local) for x, local in users.items()):
            self._finish(self._chain(z, users), z == self.x)
            return
        grid = grid_for(shape_of(z), self.scope, z, *users)
        one = Partial(self.loss, t.Entry(z, grid.row, grid.column))
        chain = self._chain(one.variable, users)
        gathered = gather(chain[0].last, grid, self.scope)
        is_neat = gathered is not None and cost(gathered) <= cost(chain[0].last) + 6
        self._finish(chain, z == self.x and not is_neat)
        if gathered and is_neat:
            chain = Chain(whole, self.scope), ["gather", latex(z)]
            chain[0].take(Step(simplified(gathered, self.scope), "collect the entries"))
            self._finish(chain, z == self.x)

    def _chain(self, z: Term, users: dict[Ref, Scope]) -> tuple[Chain, list[str]]:
        """Worked out, with the sentence that is to introduce it."""
        lesson, chain = self.lesson, Chain(Partial(self.loss, z), self.scope)
        if list(users) == [self.loss]:
            chain.take(Step(Partial(self.scope.body(self.loss), z), "definition"))
            return lesson.worked(chain, ["differentiate", latex(self.loss), latex(z)])
        terms = [self._through(head, z, local) for head, local in users.items()]
        if len(users) > 1:  # a derivative that is left standing would follow the other ways too
            terms = [
                _worked_in(local, x, z) for x, local in zip(terms, users.values(), strict=True)
            ]
        chain.take(Step(b.add(*terms), "chain rule"))
        if isinstance(terms[0], t.Mul) and not terms[1:]:  # one factor needs no chain of its own
            chain.take(Step(b.everywhere(chain.last, self._opened), "definition"))
        through = AND[lesson.language].join(f"${latex(x)}$" for x in users if x != self.loss)
        return lesson.worked(chain, ["pass back", through, latex(z)])

    def _opened(self, term: Term) -> Term | None:
        if not isinstance(term, Partial) or term.body == self.loss:
            return None
        is_layer = getattr(t.whole_of(term.body), "name", "") in self.layers
        meaning = meaning_of(term.body, self.scope) if is_layer else None
        return meaning and Partial(meaning, term.variable)

    def _finish(self, worked: tuple[Chain, list[str]], is_last: bool) -> None:
        chain, lead = worked
        if is_last and (whole := self._from_the_output(chain.last)):
            chain.take(Step(whole, "substitute"))
        self.lesson.show(chain, *lead)
        assert isinstance(chain.left, Partial)
        self.results[chain.left] = chain.last

    def _from_the_output(self, result: Term) -> Term | None:
        """With the earlier results put in, unless the author has named one or it grows long."""

        def known(term: Term) -> Term | None:
            if not isinstance(term, Partial) or authors_name(term, self.scope):
                return None
            for solved, found in self.results.items():
                if (values := match(solved, term, index_names(solved))) is not None:
                    return b.everywhere(self.scope.put(found, values), known)
                if isinstance(place := term.variable, t.Entry):
                    values = match(solved.variable, place.matrix, index_names(solved))
                    if values is not None:
                        whole = self.scope.put(found, values)
                        return b.everywhere(
                            entry(whole, place.row, place.column, self.scope), known
                        )
            return None

        whole = b.everywhere(result, known)
        return simplified(whole, self.scope) if cost(whole) <= _LONGEST_WHOLE else None

    def _through(self, head: Ref, z: Term, local: Scope) -> Term:
        """The part of the gradient by `z` that comes through one layer."""
        if head == self.loss:
            return Partial(local.body(head), z)
        member: Term = head
        if not is_scalar(head) and isinstance(z, t.Entry) and _reads_entries(head, z.matrix, local):
            grid = grid_for(head.shape, local, head, z)
            member = t.Entry(head, grid.row, grid.column)
        values, spans = self._indices(member, z, local)
        member = local.put(member, values)
        seed = Partial(self.loss, member)
        if is_scalar(member):
            formula = b.mul(seed, Partial(member, z))
        else:
            formula = Pullback(z, local).pull(meaning_of(member, local) or member, seed)
        for span in reversed(spans):
            formula = b.over(t.Reduce("sum", span.index, span.low, span.high, formula), formula)
        return formula

    def _indices(self, member: Term, z: Term, local: Scope) -> tuple[dict[str, Term], list[Span]]:
        """An index that picks `z` in every use is that of `z`. The others are summed over."""
        uses = local.uses(meaning_of(member, local) or member, symbol_of(z).name)
        values: dict[str, Term] = {}
        spans = []
        for index in free_indices(member):
            places = (at for at, own in enumerate(indices_of(z)) if is_index(own))
            tied = [at for at in places if all(use[at : at + 1] == (index,) for use in uses)]
            if tied:
                values[index.name] = indices_of(z)[tied[0]]
                continue
            taken = free_names(z).union(*map(free_names, values.values()))
            new = index
            if index.name in taken:
                new = local.new_index(member, taken=taken, like=index.name)
            values[index.name] = new
            spans.append(Span(new, *_range_of(index, member, self.scope)))
        return values, spans


def _reads_entries(head: Ref, z: Term, scope: Scope) -> bool:
    """Whether a layer is given by the entries of a vector or a matrix."""
    body, symbol = scope.body(head), symbol_of(z)
    if is_softmax(body) and body.parts()[1] == (z,):
        return True
    return any(len(use) > len(symbol.args) for use in scope.uses(body, symbol.name))


def _worked_in(scope: Scope, term: Term, z: Term) -> Term:
    if (worked := followed_through(term, scope)) is None:
        raise cannot_derive(term, f"no rule differentiates it by {latex(z)}")
    return simplified(worked, scope)


def _range_of(index: Ref, member: Term, scope: Scope) -> tuple[Term, Term]:
    """That of a sum or a size along the same axis: of the layer, or of something that it uses."""
    bodies = [definition.body for definition in scope.definitions.values()]
    inside = (scope.definitions[name].body for name in scope.reached(member))
    for name, symbol in free_symbols(member, *inside).items():
        uses = scope.uses(member, name)
        for at in {at: None for use in uses for at, own in enumerate(use) if own == index}:
            if at >= len(symbol.args):
                return ONE, symbol.shape[at - len(symbol.args)]
            for use in (use for body in bodies for use in scope.uses(body, name)):
                if use[at:] and isinstance(span := use[at], Span) and span.low in (t.ZERO, ONE):
                    return span.low, span.high
    return ONE, replace(index, name=UNNAMED_SIZE + index.name, domain="size")
