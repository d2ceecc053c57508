"""A document that has been read: check it, derive from it, export it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property, partial
from textwrap import shorten
from typing import TYPE_CHECKING, Any

from chalkproof.bind.context import Context
from chalkproof.bind.keys import letters_in
from chalkproof.bind.walk import Request, Walk
from chalkproof.cache.chains import Fingerprints, Remembering
from chalkproof.cache.generated import remembered
from chalkproof.cache.store import Store
from chalkproof.derivation import Derivation, Detail, Wish
from chalkproof.document import Directive, Formula
from chalkproof.errors import ChalkproofError
from chalkproof.generated import asks_for_steps, at_the_end, context_after, items_of, with_steps
from chalkproof.judge.documents import Judged, judge_document, steps_from
from chalkproof.judge.workers import Pool, Workers, shared_workers
from chalkproof.project import refuse_outsiders
from chalkproof.read import ReadDocument, expand_text
from chalkproof.results import FileReport, Graph
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.printer import natural_as_ln
from chalkproof.syntax.side import tree_of
from chalkproof.syntax.tree import Derivative, likeliest
from chalkproof.terms.tree import Partial, Term

if TYPE_CHECKING:
    import sympy

    from chalkproof.derive import Language
    from chalkproof.elaborate.plots import Plot
    from chalkproof.export import Library
    from chalkproof.render.page import Figure
    from chalkproof.terms.claims import Model

_LONGEST_QUOTE = 300  # characters of a formula in a message


class Notes:
    """Names such as `of` and `wrt` are LaTeX, and mean what they do at the end of the document."""

    def __init__(
        self,
        written: ReadDocument,
        store: Store | None = None,
        workers: Workers | None = None,
        progress: Callable[[float], None] = lambda _: None,
    ) -> None:
        self._written = written
        self._store = store
        self._workers = workers
        self._progress = progress
        self.complete = True  # so far, the cache has seen no step given up

    @property
    def written(self) -> ReadDocument:
        """The document as it was read, with no generated steps."""
        return self._written

    def alike(self, written: ReadDocument) -> "Notes":
        """Another document, with the same cache and workers."""
        return Notes(written, self._store, self._workers)

    @contextmanager
    def _pool(self) -> Iterator[Pool]:
        workers = self._workers or shared_workers()
        with workers.stopped_on(KeyboardInterrupt):
            if self._store:
                yield (remembering := Remembering(workers, self._store))
                self.complete &= remembering.complete
            else:
                yield workers

    @cached_property
    def document(self) -> ReadDocument:
        """The document, with the steps that its `derive` directives ask for."""
        if not asks_for_steps(self._written):
            return self._written
        requests = (
            x for x in Walk(self._written) if isinstance(x, Request) and x.keyword == "derive"
        )
        return with_steps(self._written, requests, partial(self._derive, self._written))

    @cached_property
    def _judged(self) -> Judged:
        with self._pool() as pool:
            return judge_document(self.document, pool, progress=self._progress, trace=self.graph)

    @cached_property
    def _directed(self) -> Judged:
        """The same with no steps and no curves, which `derive` and `export` need not wait for."""
        items = self.document.items
        with self._pool() as pool:
            return judge_document(
                self.document, pool, wanted=lambda n: isinstance(items[n], Directive)
            )

    def graph(self, plot: "Plot") -> Graph:
        from chalkproof.judge.graphs import graph_of

        return remembered(self._store, plot, lambda: graph_of(plot))

    def check(self) -> FileReport:
        return self._judged.report

    def reports(self) -> list[FileReport]:
        """The same by file: the document's own report, then one for each file in its body."""
        whole, document = self.check(), self.document
        chapters = {str(source.path): FileReport(source.path) for source in document.chapters}
        own = FileReport(whole.path)
        homes = {
            number: chapters.get(str(item.latex.source.path), own)
            for number, item in enumerate(document.items)
            if isinstance(item, Formula)
        }
        for home in homes.values():
            home.formulas += 1
        for step in whole.steps:
            homes[step.layout.item].steps.append(step)
        for kind in ("findings", "expected", "suspects"):
            for finding in getattr(whole, kind):
                home = chapters.get(finding.origin, own)
                getattr(home, kind).append(
                    finding if home is own else replace(finding, origin=None)
                )
        return [own, *chapters.values()]

    @cached_property
    def figures(self) -> Mapping[int, "Figure"]:
        """The figure of each sound `plot` directive, by its place in `document.items`."""
        if not (graphs := self._judged.graphs):
            return {}
        from chalkproof.plots import figure_of

        return {
            item: figure_of(graph, f"plot-{number}", self._language, self._store)
            for number, (item, graph) in enumerate(graphs.items(), 1)
        }

    @property
    def model(self) -> "Model":
        """The definitions and assumptions in force at the end."""
        return self._read([*self._directed.contexts.values()][-1])[0]

    def term(self, latex: str) -> Term:
        return self._read(self._context_of(latex), latex)[1][0]

    def expression(self, latex: str) -> "sympy.Basic":
        """The SymPy expression, with definitions written out and derivatives taken."""
        from chalkproof.elaborate.unfold import unfold
        from chalkproof.prove import to_sympy

        model, [term] = self._read(self._context_of(latex), latex)
        try:
            return to_sympy(unfold(term, model.definitions))
        except Unreadable as fault:
            raise ChalkproofError(f"{latex} cannot be written out: {fault}") from None

    def derive(
        self,
        of: str,
        wrt: str | None = None,
        detail: Detail = "normal",
        *,
        solve: bool = False,
        upstream: str | None = None,
    ) -> Derivation:
        """The steps to a gradient, or with no `wrt`, to `of` written out. Every line is proved.

        `solve` goes on to where the gradient is zero. With an `upstream` loss, the gradient is
        that loss's, in terms of its gradient by `of`.
        """
        target = rf"\frac{{\partial {of}}}{{\partial {wrt}}}" if wrt else of
        end, context = self._end_for(of)
        wish = Wish(target, detail, solve, upstream or "", stands_alone=True)
        derivation = self._derive(self.document, wish, end, context)
        # Only the new lines are judged, in the place of the context that they came from.
        items = *self.document.items[:end], *items_of(derivation, at_the_end(self._written))
        with self._pool() as pool:
            steps = steps_from(end, replace(self._written, items=items), pool)
        for step in steps:
            if step.verdict not in ("proved", "given"):
                line = shorten(f"{step.left} = {step.right}", _LONGEST_QUOTE, placeholder=" …")
                hint = "it may help to `assume` which letters are positive"
                raise ChalkproofError(
                    f"a derived line was not proved: {line} ({step.reason}); {hint}"
                )
        return derivation

    def derive_markdown(
        self,
        of: str,
        wrt: str | None = None,
        detail: Detail = "normal",
        *,
        solve: bool = False,
        upstream: str | None = None,
    ) -> str:
        from chalkproof.derive import markdown

        derivation = self.derive(of, wrt, detail, solve=solve, upstream=upstream)
        return markdown(derivation, self._language)

    def export(
        self, of: str, wrt: Sequence[str] = (), threads: bool = False, *, to: "Library" = "numpy"
    ) -> str:
        """The source of a module with `value_and_grad`, or with no `wrt`, with `value`."""
        from chalkproof.export import module_source

        refuse_outsiders(self._written.path, self._written.inputs, self._written.shared)
        names = [wrt] if isinstance(wrt, str) else list(wrt or ())
        end, context = self._end_for(of)
        if context.samples:
            slope = rf"\frac{{\partial {of}}}{{\partial {' '.join(names)}}}" if names else of
            context = self._with_likelihood(slope, self.document, end, context)[1]
        model, [target, *variables] = self._read(context, of, *names)
        return module_source(target, variables, model, threads=threads, to=to)

    def function(
        self, of: str, wrt: Sequence[str] = (), threads: bool = False, *, to: "Library" = "numpy"
    ) -> Callable[..., Any]:
        """That function. It takes `**arrays`, and returns `(value, {"w": ...})` or the value."""
        from chalkproof.export import load_function

        return load_function(self.export(of, wrt, threads, to=to))

    def _end_for(self, latex: str) -> tuple[int, Context]:
        """The last context that defines something in the formula: a `reset` may have ended it."""
        self._refuse_errors()
        ends = list(self._directed.contexts.items())
        with suppress(Unreadable):
            tree = tree_of(expand_text(latex, self._written))
            return next((end for end in reversed(ends) if end[1].defines_any(tree)), ends[-1])
        return ends[-1]

    def _context_of(self, latex: str) -> Context:
        return self._end_for(latex)[1]

    def _refuse_errors(self) -> None:
        broken = [
            f
            for f in self._directed.report.errors
            if f.code in ("bad-directive", "contradiction", "unclosed")
        ]
        if broken:
            raise ChalkproofError(f"{self._written.path}:{broken[0].line}: {broken[0].message}")

    def _read(
        self, context: Context, *formulas: str, in_place: bool = False, apart: bool = False
    ) -> tuple["Model", list[Term]]:
        """A derivative that is read `apart` gives its quantity and its variable, of any shapes."""
        from chalkproof.elaborate.models import for_generating, read_model, variables_in

        try:
            trees = [tree_of(expand_text(text, self._written)) for text in formulas]
            if apart and isinstance(slope := likeliest(trees[0]), Derivative):
                trees = [slope.body, *slope.variables[:1]] if not slope.variables[1:] else trees
            variables = [*trees[1:], *(one for tree in trees for one in variables_in(tree))]
            return read_model(for_generating(context, variables, in_place), trees, trees[1:])
        except Unreadable as fault:
            raise ChalkproofError(f"cannot read {', '.join(formulas)}: {fault}") from None
        except RecursionError:
            raise ChalkproofError("the definitions are nested too deeply to be read") from None

    def _with_likelihood(
        self, target: str, within: ReadDocument, place: int, context: Context
    ) -> tuple[Derivation, Context]:
        """The definitions that the target takes from a law, and the context that has them."""
        from chalkproof.derive import likelihood_for

        opening = likelihood_for(expand_text(target, self._written), context, self._language)
        return opening, context_after(opening, within, place) if opening.blocks else context

    def _derive(self, within: ReadDocument, wish: Wish, place: int, context: Context) -> Derivation:
        """`context` is that of the item at `place`."""
        from chalkproof.derive import derive, restating

        language, target = self._language, expand_text(wish.target, self._written)
        loss = expand_text(wish.upstream, self._written)
        opening = Derivation(())
        if not loss:
            opening, context = self._with_likelihood(wish.target, within, place, context)

        def afresh() -> Derivation:
            model, terms = self._read(context, wish.target, in_place=True, apart=bool(loss))
            term = Partial(*terms) if terms[1:] else terms[0]
            upstream = self._read(Context(), wish.upstream)[1][0] if loss else None
            found = derive(term, model, wish.detail, language, wish.solve, upstream)
            used = context.reach(letters_in(tree_of(target)))
            guesses = (key for key, said in context.definitions.items() if said.guessed)
            names = {key.latex for key in guesses if key.letter in used and wish.stands_alone}
            return restating(found, model, names)

        request = Fingerprints()(context), replace(wish, target=target, upstream=loss), language
        derivation = remembered(self._store, request, afresh)
        derivation = derivation.rewritten(natural_as_ln) if context.log_base else derivation
        return derivation.after(opening)

    @cached_property
    def _language(self) -> "Language":
        from chalkproof.render.front_matter import read_front_matter

        return "ja" if read_front_matter(self._written, lenient=True).language == "ja" else "en"
