"""The figures of `plot` directives."""

from base64 import b64decode, b64encode
from collections.abc import Iterator, Sequence
from importlib.metadata import version

from chalkproof.cache.store import Store
from chalkproof.errors import ChalkproofError
from chalkproof.render.formula import vet
from chalkproof.render.page import Code, Figure, Inline, Inlines, Text
from chalkproof.results import Graph

# Between two items, before the last item, the variable and the fixed values, and at the end.
_WORDS = {
    "en": (", ", " and ", " against ", ", with ", "."),
    "ja": ("、", " と ", " のグラフ（横軸は ", "、", "）"),
}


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
    comma, last, against, given, end = _WORDS[language]

    def listed(formulas: Sequence[str]) -> Iterator[Inline]:
        for number, latex in enumerate(formulas, 1):
            if number > 1:
                yield Text(last if number == len(formulas) else comma)
            yield _formula(latex)

    curves = listed([curve.label for curve in graph.curves])
    fixed = (Text(given), *listed(graph.fixed)) if graph.fixed else ()
    return (*curves, Text(against), _formula(graph.variable), *fixed, Text(end))


def _formula(latex: str) -> Inline:
    try:
        return vet(latex, "a plot's caption")
    except ChalkproofError:
        return Code(latex)
