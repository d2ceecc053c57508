"""The figures of `plot` directives."""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from importlib.metadata import version

from chalkproof.cache.store import Store
from chalkproof.render.formula import math_or_code
from chalkproof.render.page import Figure, Inlines
from chalkproof.render.words import phrase, series
from chalkproof.results import Graph


def figure_of(graph: Graph, name: str, language: str, store: Store | None = None) -> Figure:
    return Figure(name, _caption(graph, language), _files(graph, store))


def _files(graph: Graph, store: Store | None) -> dict[str, bytes]:
    """Kept in the store, since to import matplotlib takes longer than the rest of a build."""
    key = repr(["plot", version("matplotlib"), graph])
    if store and (kept := store.get(key)):
        return {suffix: b64decode(text) for suffix, text in kept.items()}
    from chalkproof.plots.drawing import draw

    files = draw(graph)
    if store:
        store.put(key, {suffix: b64encode(data).decode() for suffix, data in files.items()})
    return files


def _caption(graph: Graph, language: str) -> Inlines:
    def listed(formulas: Sequence[str]) -> Inlines:
        entries = [(math_or_code(latex),) for latex in formulas]
        if len(entries) < 2:
            return series(entries, language)
        most = series(entries[:-1], language)
        return phrase("{most} and {last}", language, most=most, last=entries[-1])

    return phrase(
        "{curves} against {variable}, with {fixed}."
        if graph.fixed
        else "{curves} against {variable}.",
        language,
        curves=listed([curve.label for curve in graph.curves]),
        variable=listed([graph.variable]),
        fixed=listed(graph.fixed),
    )
