"""The order of a derivation: which chains it has, and what introduces each."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from chalkproof.derivation import Block, Detail, Line
from chalkproof.derive import build as b
from chalkproof.derive.calculus import CALCULUS
from chalkproof.derive.chain_rule import route
from chalkproof.derive.entries import gather, grid_for, meaning_of
from chalkproof.derive.folding import named
from chalkproof.derive.layers import authors_name, layers_of, new_name
from chalkproof.derive.logarithms import take_logarithms
from chalkproof.derive.matching import match
from chalkproof.derive.mixtures import missing_share, mixtures_in
from chalkproof.derive.pullback import entrywise_slope
from chalkproof.derive.rewriting import Chain, Step
from chalkproof.derive.scope import Scope
from chalkproof.derive.simplify import separate_constants, simplify
from chalkproof.derive.symbols import (
    cannot_derive,
    index_names,
    symbol_of,
)
from chalkproof.derive.variables import Square
from chalkproof.derive.wording import AND, LEADS, Language
from chalkproof.errors import ChalkproofError
from chalkproof.syntax.printer import latex
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.traverse import free_names, free_symbols, substitute, walk
from chalkproof.terms.tree import ONE, Partial, Ref, Term


def _partials(term: Term) -> list[Partial]:
    """The outermost derivatives in a term, in reading order."""
    if isinstance(term, Partial):
        return [term]
    return list(dict.fromkeys(found for inner in b.operands(term) for found in _partials(inner)))


def _divides_entrywise(term: Term) -> bool:
    bases = (node.base for node in walk(term) if isinstance(node, t.Pow))
    return any(isinstance(base, t.Call) and base.function == "diag" for base in bases)


class Lesson:
    def __init__(
        self, scope: Scope, detail: Detail, language: Language, square: Square | None
    ) -> None:
        self.scope = scope
        self.detail = detail
        self.language = language
        self.square = square
        self.blocks: list[Block] = []
        self._results: dict[Partial, Term] = {}
        self._written: set[str] = set()  # the names whose logarithms have been taken apart
        self._layers: list[str] = []
        self._links: set[str] = set()  # the names that a chain rule went through
        self._deltas: dict[Term, Term] = {}  # the δ of each layer that holds its activation
        self._goal: Partial | None = None

    def quantity(self, name: Ref) -> None:
        """Writes a defined name out."""
        chain = self._opened(name, keep=())
        if derivatives := self._open_in(chain.last):
            for derivative in derivatives:
                self.gradient(derivative)
            self._substitute(chain)
            simplify(chain)
        elif len(chain.steps) == 1:
            opened = self.scope.apart(
                b.everywhere(chain.last, partial(meaning_of, scope=self.scope)), free_names(name)
            )
            chain.take(Step(opened, "definition"))
            take_logarithms(chain, keep=())
        self.show(chain, "write out", latex(name))

    def gradient(self, target: Partial) -> Term:
        """Gives the last line."""
        self.write_out(target)
        self._layers = layers_of(target, self.scope)
        self._goal = target
        self._solve(target)
        return self.results_for(target)[0][1]

    def results_for(self, gradient: Partial) -> list[tuple[Partial, Term]]:
        """Its own, and that for one of its entries; as far as they have been found."""
        own = (x for x in reversed(self._results) if x.body == gradient.body)
        found = [x for x in own if gradient.variable in (x.variable, t.whole_of(x.variable))]
        return [(x, self._results[x]) for x in found] or [
            (gradient, self._known(gradient) or gradient)
        ]

    def require_dependence(self, target: Partial) -> None:
        innermost = target
        while isinstance(innermost.body, Partial):
            innermost = innermost.body
        body, x = latex(innermost.body), latex(innermost.variable)
        if isinstance(innermost.body, Ref) and not self.scope.is_defined(innermost.body):
            raise cannot_derive(target, f"{body} has no definition")
        if not self.scope.depends(innermost.body, innermost.variable):
            raise cannot_derive(target, f"{body} does not depend on {x}{self._hint(innermost)}")

    def write_out(self, target: Partial) -> None:
        """Takes the logarithms in its definitions apart, and names the shares of any mixture."""
        self.require_dependence(target)
        scope = self.scope
        keep = {symbol_of(node.variable).name for node in walk(target) if isinstance(node, Partial)}
        for name in scope.reached(target):
            # Writing one name out can leave a later one unused.
            if name not in keep | scope.held and name in scope.reached(target):
                chain = self._opened(scope.definitions[name].head, keep)
                if len(chain.steps) > 1:
                    self.show(chain, "write out", latex(chain.left))
                    scope.redefine(name, chain.last)
                    self._written.add(name)
        scope.foldable = scope.reached(target)
        for name in scope.foldable:
            for total in mixtures_in(scope.definitions[name].body, scope):
                while scope.depends(total, target.variable) and (
                    share := missing_share(total, scope)
                ):
                    line = Line(self.write(share.body), "definition")
                    lead = LEADS["share"][self.language]
                    self.blocks.append(Block(lead, latex(share.head), (line,), defines=True))

    def write(self, term: Term) -> str:
        """In the author's names for gradients, and with (√u)³ as a power of u."""
        term = b.everywhere(term, self._authors_gradient) if self.scope.loss else term
        return latex(b.without_powers_of_roots(self.square.restored(term) if self.square else term))

    def _authors_gradient(self, term: Term) -> Term | None:
        is_passed = isinstance(term, Partial) and term.body == self.scope.loss
        return authors_name(term, self.scope) if isinstance(term, Partial) and is_passed else None

    def _open_in(self, term: Term) -> list[Partial]:
        return [found for found in _partials(term) if found.body != self.scope.loss]

    def by_expression(self, gradient: Partial, expression: Term) -> None:
        """The derivative by a function of the gradient's variable, such as log σ."""
        self.gradient(gradient)
        chain = Chain(Partial(gradient.body, expression), self.scope)
        slope = Partial(expression, gradient.variable)
        chain.take(Step(t.Div(self._results[gradient], slope), "chain rule"))
        chain.exhaust(CALCULUS)
        simplify(chain)
        self.show(chain, "change variable", latex(expression))

    def _hint(self, derivative: Partial) -> str:
        """A bare x is often meant for the family x_n."""
        family = symbol_of(derivative.variable).name + "_{#}"
        scope = self.scope
        bodies = [scope.definitions[name].body for name in scope.reached(derivative.body)]
        member = free_symbols(derivative.body, *bodies).get(family)
        return f"; ask for one member of the family, such as {latex(member)}" if member else ""

    def _opened(self, name: Ref, keep: Collection[str]) -> Chain:
        chain = Chain(name, self.scope)
        chain.take(Step(self.scope.body(name), "definition"))
        take_logarithms(chain, keep)
        if len(chain.steps) > 1 and not any(mixtures_in(chain.last, self.scope)):
            separate_constants(chain)
        return chain

    def show(self, chain: Chain, lead: str, *names: str) -> None:
        printed = [latex(chain.left) if self.scope.loss else self.write(chain.left)]
        lines: list[Line] = []
        for step in chain.shown(self.detail):
            if (right := self.write(step.term)) != printed[-1]:
                printed.append(right)
                lines.append(Line(right, step.name))
        if lines:
            sentence = LEADS[lead][self.language].format(*names)
            self.blocks.append(Block(sentence, printed[0], tuple(lines)))

    def _known(self, derivative: Term) -> Term | None:
        """A result found before, perhaps with other indices."""
        if isinstance(derivative, Partial):
            for solved, result in self._results.items():
                if (values := match(solved, derivative, index_names(solved))) is not None:
                    return self.scope.put(result, values)
        return None

    def _as_delta(self, term: Term) -> Term | None:
        for pattern, name in self._deltas.items():
            if (values := match(pattern, term, index_names(name))) is not None:
                return substitute(name, values)
        return None

    def _substitute(self, chain: Chain) -> None:
        filled = b.everywhere(chain.last, lambda part: self._as_delta(part) or self._known(part))
        if filled != chain.last:
            chain.take(Step(self.scope.apart(filled, free_names(chain.left)), "substitute"))

    def _solve(self, target: Partial) -> None:
        if self._known(target) is not None:
            return
        body, x = target.body, target.variable
        if not (is_scalar(body) or is_scalar(x) or shape_of(body)[1] == shape_of(x)[1] == ONE):
            raise cannot_derive(target, "it has more than two indices; ask for one entry")
        if is_scalar(body) and self.scope.only_by_entries(body, x):
            self._by_entries(target)
        elif is_scalar(body) and not is_scalar(x):
            self._whole_or_by_entries(target)
        else:
            self._work(target)
        is_loss = isinstance(body, Ref) and body.name not in self._links
        if is_loss and isinstance(x, Ref) and x.name in self._layers:
            if not is_scalar(x) and (found := entrywise_slope(self.scope.body(x), self.scope)):
                self._name_before_activation(target, found[1])
            else:
                self._name_gradient(target)

    def _whole_or_by_entries(self, target: Partial) -> None:
        before = list(self.blocks), dict(self._results), set(self.scope.names)
        try:
            self._work(target)
            self._refuse_clumsy(target, self._results[target])
        except ChalkproofError as failure:
            self.blocks, self._results, self.scope.names = before
            try:
                self._by_entries(target)
            except ChalkproofError:
                raise failure from None

    def _by_entries(self, target: Partial) -> None:
        """Finds one entry of a gradient, then the whole if the notation can write it well."""
        body, x = target.body, target.variable
        grid = grid_for(shape_of(x), self.scope, body, x)
        one = Partial(body, t.Entry(x, grid.row, grid.column))
        self._solve(one)
        whole = gather(self._known(one) or one, grid, self.scope)
        self._refuse_clumsy(target, whole)
        if whole is None:
            return
        chain = Chain(target, self.scope)
        chain.take(Step(whole, "collect the entries"))
        simplify(chain)
        self.show(chain, "gather", latex(x))
        self._results[target] = chain.last

    def _refuse_clumsy(self, gradient: Partial, whole: Term | None) -> None:
        """What rests on a gradient with no good matrix form is better derived by entries too."""
        if gradient != self._goal and (whole is None or _divides_entrywise(whole)):
            raise cannot_derive(gradient, "matrix notation cannot write it; ask for one entry")

    def _work(self, target: Partial) -> None:
        chain, lead = self.worked(*self._begin(target))
        self.show(chain, *lead)
        self._results[target] = chain.last

    def worked(self, chain: Chain, lead: list[str]) -> tuple[Chain, list[str]]:
        """The rest of a derivative, not yet shown; after those of the names in it."""
        chain.exhaust(CALCULUS)
        pending = [found for found in self._open_in(chain.last) if self._known(found) is None]
        for derivative in pending:
            if derivative == chain.left or not self._is_named(derivative.body):
                raise cannot_derive(chain.left, f"no rule gives {latex(derivative)}")
        if pending:
            self.show(chain, *lead)
            for derivative in pending:
                self._solve(derivative)
            chain, lead = chain.resumed(), ["combine", latex(chain.left)]
        self._substitute(chain)
        simplify(chain)
        return chain, lead

    def _is_named(self, term: Term) -> bool:
        return isinstance(term, Partial) or meaning_of(term, self.scope) is not None

    def _begin(self, target: Partial) -> tuple[Chain, list[str]]:
        """The first step of a derivative, and the sentence that introduces it."""
        body, x, scope = target.body, target.variable, self.scope
        chain = Chain(target, scope)

        def take_inside(inner: Term, rule: str) -> None:
            chain.take(Step(Partial(scope.apart(inner, free_names(target)), x), rule))

        if isinstance(body, Partial):
            self._solve(body)
            take_inside(self._known(body) or body, "substitute")
            return chain, ["differentiate again", latex(x)]
        meaning = meaning_of(body, scope)
        root = body.base if isinstance(body, t.Pow) else body
        if meaning is not None and (name := symbol_of(root).name) != symbol_of(x).name:
            if isinstance(body, Ref) and (found := route(body, x, scope)):
                formula = b.everywhere(found.formula, partial(named, scope=scope))
                chain.take(Step(scope.apart(formula, free_names(target)), "chain rule"))
                self._links.update(link.name for link in found.through)
                through = AND[self.language].join(f"${latex(link)}$" for link in found.through)
                return chain, ["chain", latex(body), latex(x), through]
            take_inside(meaning, "substitute" if name in self._written else "definition")
        return chain, ["differentiate", self.write(body), latex(x)]

    def _name_before_activation(self, gradient: Partial, slope: Term) -> None:
        """With h := f(Wx + b), δ is the gradient by Wx + b, for which the author has no name."""
        error = b.everywhere(b.hadamard(gradient, slope), partial(named, scope=self.scope))
        chain = Chain(name := new_name(gradient, self._layers, self.scope), self.scope)
        chain.take(Step(error, "definition"))
        self._substitute(chain)
        simplify(chain)
        self.show(chain, "layer", latex(gradient.variable), latex(name))
        self.blocks[-1] = replace(self.blocks[-1], defines=True)
        self._deltas[error] = name

    def _name_gradient(self, gradient: Partial) -> None:
        """Calls the gradient by a layer δ, or what the author calls it, from its last chain on."""
        name = authors_name(gradient, self.scope)
        defines = name is None
        name = name or new_name(gradient, self._layers, self.scope)
        last = self.blocks[-1]
        lead = last.lead + " " * (self.language == "en")
        self.blocks[-1] = replace(
            last,
            lead=lead + LEADS["name"][self.language].format(latex(name)),
            left=latex(name),
            lines=(Line(last.left, "definition"), *last.lines),
            defines=defines,
        )
        self._results[gradient] = name
