"""NumPy modules for a scalar and its gradients, proved right before they are written.

lower → stable → gradient give a `Plan` in index form (`tensors`). The judge proves its formulas
(`formulas`, `proof`), `compiler`, `body` and `module` write them as code, in `tiles` where the
model allows, and `trial` runs that code against the evaluator.
"""

from collections.abc import Callable, Sequence
from typing import Any, cast

from chalkproof.export.lower import unsupported
from chalkproof.export.module import Module
from chalkproof.export.plan import Plan, make_plan
from chalkproof.export.proof import prove
from chalkproof.export.trial import compare
from chalkproof.terms.claims import Model
from chalkproof.terms.tree import Term

__all__ = ["ValueAndGrad", "load_function", "module_source"]

ValueAndGrad = Callable[..., tuple[float, dict[str, Any]]]


def module_source(
    target: Term, variables: Sequence[Term], model: Model, *, threads: bool = False
) -> str:
    """Raises `ChalkproofError` if a formula is not proved, or the code disagrees with the model."""
    try:
        return _verified(make_plan(target, variables, model), threads)
    except RecursionError:
        raise unsupported(target, "its definitions are nested too deeply") from None


def _verified(plan: Plan, threads: bool) -> str:
    prove(plan)
    module = Module(plan, threads)
    source = module.source()
    functions = [load_function(source)]
    if module.tiling:
        functions += [load_function(source, tile_rows=rows) for rows in (1, 2)]
    compare(module, functions)
    return source


def load_function(source: str, *, tile_rows: int | None = None) -> ValueAndGrad:
    """The `value_and_grad` of a module from `module_source`. This runs the source.

    `tile_rows` overrides the length of a tile, so that a small input can test the tiles.
    """
    namespace: dict[str, Any] = {"__name__": "chalkproof_export"}
    exec(compile(source, "<exported module>", "exec"), namespace)
    if tile_rows:
        namespace["_tile_rows"] = lambda width: tile_rows
    return cast(ValueAndGrad, namespace["value_and_grad"])
