"""Modules for a value and its gradients, proved right before they are written.

lower → stable → gradient give a `Plan` in index form (`tensors`). The judge proves its formulas
(`formulas`, `proof`, `links`), `compiler`, `body` and `module` write them as code for one of the
`backends`, in `tiles` where the model allows, and `trial` runs that code against the evaluator.
"""

from collections.abc import Callable, Sequence
from typing import Any, cast

from chalkproof.errors import ChalkproofError
from chalkproof.export.backends import BACKENDS, Backend, Library
from chalkproof.export.lower import unsupported
from chalkproof.export.module import Module
from chalkproof.export.plan import Plan, make_plan
from chalkproof.export.proof import prove
from chalkproof.export.trial import compare
from chalkproof.terms.claims import Model
from chalkproof.terms.tree import Term

__all__ = ["Library", "load_function", "module_source"]


def module_source(
    target: Term,
    variables: Sequence[Term],
    model: Model,
    *,
    threads: bool = False,
    to: Library = "numpy",
) -> str:
    """Raises `ChalkproofError` if a formula is not proved, or the code disagrees with the model."""
    if to not in BACKENDS:
        raise ChalkproofError(f"cannot export to {to!r}: choose from {', '.join(BACKENDS)}")
    try:
        return _verified(make_plan(target, variables, model), BACKENDS[to], threads)
    except RecursionError:
        raise unsupported(target, "its definitions are nested too deeply") from None


def _verified(plan: Plan, backend: Backend, threads: bool) -> str:
    """It is always the NumPy module that is tried, so that no other library need be there."""
    by_links = prove(plan)
    module = Module(plan, BACKENDS["numpy"], threads)
    source = module.source(by_links)
    functions = [load_function(source)]
    if module.tiling:
        functions += [load_function(source, tile_rows=rows) for rows in (1, 2)]
    compare(module, functions)
    return source if backend is module.backend else Module(plan, backend, threads).source(by_links)


def load_function(source: str, *, tile_rows: int | None = None) -> Callable[..., Any]:
    """The `value_and_grad` or the `value` of a module from `module_source`. This runs the source.

    `tile_rows` overrides the length of a tile, so that a small input can test tiles and threads.
    """
    namespace: dict[str, Any] = {"__name__": "chalkproof_export"}
    exec(compile(source, "<exported module>", "exec"), namespace)
    if tile_rows:
        namespace["_tile_rows"] = lambda width: tile_rows
        namespace["_run_count"] = lambda tiles: tiles
    return cast(Callable[..., Any], namespace.get("value_and_grad") or namespace["value"])
