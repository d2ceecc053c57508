"""Runs a finished module at random points, against the evaluator on the author's own formulas."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from chalkproof import evaluate
from chalkproof.elaborate.unfold import unfold
from chalkproof.errors import ChalkproofError
from chalkproof.export.formulas import Writer, input_at
from chalkproof.export.lower import brief
from chalkproof.export.module import Module
from chalkproof.export.plan import Plan
from chalkproof.export.tensors import Axis, Bound, Input
from chalkproof.export.zeros import takes_log_of_base
from chalkproof.syntax.printer import latex
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import map_children

POINTS = 3
ATTEMPTS = 60
ENTRIES = 6  # of the value and of each gradient, at each point
TOLERANCE = 1e-8
STYLES = ("signed", "fraction", "above one", "whole")

Point = Mapping[Input, Any]
# Of the value, or of the gradient by an input: its shape, a place, and the entry there.
Sample = tuple[Input | None, tuple[int, ...], tuple[int, ...], float]


def compare(module: Module, functions: Sequence[Callable[..., Any]]) -> None:
    """Raises unless they agree. No formula leans on an assumption, so the points need meet none."""
    trial = _Trial(module.plan)
    refusal = f"cannot export {brief(module.plan.target)}"
    agreed, obstacle = 0, ""
    for attempt in range(ATTEMPTS):
        point = trial.point(attempt)
        try:
            expected = list(trial.samples(point))
        except ChalkproofError as error:
            obstacle = str(error)
            continue
        arguments = {module.names[it]: point[it] for it in (*module.arrays, *module.counts)}
        try:
            with np.errstate(all="ignore"):
                results = [function(**arguments) for function in functions]
        except (ArithmeticError, IndexError, ValueError) as error:
            raise ChalkproofError(
                f"{refusal}: at a test point the generated code fails: {error}"
            ) from None
        for result, (variable, shape, place, wanted) in product(results, expected):
            value = result[0] if module.plan.gradients else result
            got = np.asarray(result[1][module.names[variable]] if variable else value)
            subject = f"the gradient by {module.names[variable]}" if variable else "the value"
            if got.shape != shape:
                raise ChalkproofError(f"{refusal}: {subject} comes out in the wrong shape")
            if not abs(got[place] - wanted) <= TOLERANCE * (1e-3 + abs(wanted)):
                raise ChalkproofError(
                    f"{refusal}: at a test point the generated code gives {got[place]} for "
                    f"{subject}, where the model has {wanted}"
                )
        agreed += 1
        if agreed == POINTS:
            return
    raise ChalkproofError(f"{refusal}: too few points were found to test the code at ({obstacle})")


class _Trial:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.random = np.random.default_rng(0)

    def samples(self, point: Point) -> Iterator[Sample]:
        plan = self.plan
        values = {_key(source): np.asarray(value).tolist() for source, value in point.items()}

        def exact(term: t.Term) -> float:
            closed = self._stacked(unfold(term, plan.model.definitions))
            return float(evaluate.value(closed, values))

        def entries(variable: Input | None, axes: Sequence[Axis]) -> Iterator[Sample]:
            shape = tuple(_measure(axis.span.length, point) for axis in axes)
            places = list(np.ndindex(shape))
            for place in map(places.__getitem__, self.random.permutation(len(places))[:ENTRIES]):
                at = [t.number(k + axis.span.low) for k, axis in zip(place, axes, strict=True)]
                if not variable and takes_log_of_base(plan.value):  # undefined if one is negative
                    exact(Writer(plan.symbols).term(plan.value, dict(zip(axes, at, strict=True))))
                slope = variable and t.Partial(plan.target, input_at(variable, at))
                yield variable, shape, place, exact(slope or plan.target_at(at))

        yield from entries(None, plan.axes)
        for gradient in plan.gradients:
            yield from entries(gradient.variable, gradient.axes)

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
        lengths += [axis.span.length for axis in self.plan.axes]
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


def _key(source: Input) -> str:
    return f"member {latex(source.symbol)}" if source.member else source.symbol.name


def _measure(bound: Bound, point: Mapping[Input, int]) -> int:
    return bound.offset + (point[bound.size] if bound.size else 0)
