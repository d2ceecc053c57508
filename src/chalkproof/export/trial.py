"""Runs a finished module at random points, against the evaluator on the author's own formulas."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from chalkproof import evaluate
from chalkproof.errors import ChalkproofError
from chalkproof.export.formulas import Writer
from chalkproof.export.module import Module
from chalkproof.export.tensors import Bound, Input
from chalkproof.meaning.unfold import unfold
from chalkproof.notation.printer import latex
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import map_children

POINTS = 3
ATTEMPTS = 60
TOLERANCE = 1e-8
STYLES = ("signed", "fraction", "above one", "whole")


def compare(module: Module, function: Callable[..., Any]) -> None:
    """Raises unless they agree. No formula leans on an assumption, so the points need meet none."""
    trial = _Trial(module)
    agreed, obstacle = 0, ""
    for attempt in range(ATTEMPTS):
        point = trial.point(attempt)
        try:
            expected = trial.expected(point)
        except ChalkproofError as error:
            obstacle = str(error)
            continue
        arguments = {module.names[it]: point[it] for it in (*module.arrays, *module.counts)}
        with np.errstate(all="ignore"):
            value, gradients = function(**arguments)
        subjects = ["the value", *(f"the gradient by {name}" for name in gradients)]
        for subject, got, wanted in zip(
            subjects, (value, *gradients.values()), expected, strict=True
        ):
            slack = TOLERANCE * (1e-3 + np.abs(wanted).max())
            if np.shape(got) != wanted.shape or not np.all(np.abs(got - wanted) <= slack):
                at = ", ".join(
                    f"{name} = {np.asarray(it).tolist()}" for name, it in arguments.items()
                )
                raise ChalkproofError(
                    f"cannot export {latex(module.plan.target)}: at {at}, the generated code gives "
                    f"{np.asarray(got).tolist()} for {subject}, and the model {wanted.tolist()}"
                )
        agreed += 1
        if agreed == POINTS:
            return
    raise ChalkproofError(
        f"cannot export {latex(module.plan.target)}: too few points were found at which to test "
        f"the generated code ({obstacle})"
    )


class _Trial:
    def __init__(self, module: Module) -> None:
        plan = self.plan = module.plan
        self.random = np.random.default_rng(0)
        variables = [Writer(plan.symbols).gradient(gradient)[0] for gradient in plan.gradients]
        self.value, *partials = (
            self._stacked(unfold(term, plan.model.definitions))
            for term in (plan.target, *(t.Partial(plan.target, it) for it in variables))
        )
        self.partials = list(zip(plan.gradients, variables, partials, strict=True))

    def _stacked(self, node: Any) -> Any:
        """As the evaluator takes its values: each family from 1, and each lone member by a name."""
        node = map_children(node, self._stacked)
        for source, spans in self.plan.spans.items() if isinstance(node, t.Ref) else ():
            if source.symbol.name == node.name and source.family_rank:
                shifts = zip(node.args, spans, strict=False)
                args = tuple(t.Add((arg, t.number(1 - span.low))) for arg, span in shifts)
                return replace(node, args=args)
            if source.member and (source.symbol.name, source.symbol.args) == (node.name, node.args):
                return replace(node, name=_key(source), args=())
        return node

    def point(self, attempt: int) -> dict[Input, Any]:
        """Sizes differ, so that a transposition shows. Styles mix once the plain ones fail."""
        lengths = [span.length for spans in self.plan.spans.values() for span in spans]
        point: dict[Input, Any] = {}
        for position, size in enumerate(self.plan.sizes):
            shortfall = min([0, *(it.offset for it in lengths if it.size == size)])
            point[size] = 2 + (attempt + position) % 3 - shortfall
        for source, spans in self.plan.spans.items():
            if source not in point:
                style = STYLES[attempt // 4 if attempt < 12 else self.random.integers(len(STYLES))]
                shape = tuple(_measure(span.length, point) for span in spans)
                point[source] = self._draw(
                    style if source.symbol.domain == "real" else "whole", shape
                )
                rows, columns = source.symbol.shape
                if style != "signed" and rows == columns != t.ONE:
                    point[source] += shape[-1] * np.eye(shape[-1])  # for a positive determinant
        return point

    def _draw(self, style: str, shape: tuple[int, ...]) -> Any:
        if style == "whole":
            return self.random.integers(1, 3, shape).astype(float)
        low, high = {"signed": (-1.5, 1.5), "fraction": (0.05, 0.95), "above one": (1.1, 3)}[style]
        return self.random.uniform(low, high, shape)

    def expected(self, point: Mapping[Input, Any]) -> list[Any]:
        values = {_key(source): value for source, value in point.items()}
        results = [np.array(evaluate.value(self.value, values))]
        for gradient, variable, partial in self.partials:
            family = gradient.axes[: gradient.variable.family_rank]
            shape = np.shape(point[gradient.variable])
            members = []
            for position in np.ndindex(shape[: len(family)]):
                indices = zip(variable.args, position, family, strict=False)
                at = {latex(letter): k + axis.span.low for letter, k, axis in indices}
                members.append(evaluate.value(partial, values | at))
            results.append(np.reshape(members, shape))
        return results


def _key(source: Input) -> str:
    return f"member {latex(source.symbol)}" if source.member else source.symbol.name


def _measure(bound: Bound, point: Mapping[Input, int]) -> int:
    return bound.offset + (point[bound.size] if bound.size else 0)
