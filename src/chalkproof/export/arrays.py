"""Arrays with named axes: broadcasting, sums and contractions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_letters

from chalkproof.export.code import Code, atom, call, infix, suffix
from chalkproof.export.tensors import Axis


@dataclass(frozen=True)
class Array:
    """Code for an array, and the axis that each of its dimensions stands for."""

    code: Code
    axes: tuple[Axis, ...] = ()

    def along(self, axes: Sequence[Axis]) -> Code:
        """A view that broadcasts against an array with these axes, which include its own."""
        code = self.code
        order = [self.axes.index(axis) for axis in axes if axis in self.axes]
        if order == [1, 0]:
            code = code.operands[0] if code.template == "{}.T" else suffix(code, ".T", view=True)
        elif order != sorted(order):
            code = suffix(code, ".transpose{}", atom(str(tuple(order))), view=True)
        slots = [":" if axis in self.axes else "None" for axis in axes]
        slots = slots[slots.index(":") :] if order else []
        return suffix(code, f"[{', '.join(slots)}]", view=True) if "None" in slots else code


def joint_axes(arrays: Sequence[Array]) -> tuple[Axis, ...]:
    widest = sorted(arrays, key=lambda array: -len(array.axes))
    return tuple(dict.fromkeys(axis for array in widest for axis in array.axes))


def summed(array: Array, axis: Axis) -> Array:
    rest = tuple(other for other in array.axes if other != axis)
    if rest:
        return Array(suffix(array.code, f".sum(axis={array.axes.index(axis)})"), rest)
    template, operands = array.code.template, array.code.operands
    if template.startswith('np.einsum("ii->i"'):
        return Array(call("np.trace({})", *operands))
    if template.startswith('np.einsum("ij,ij->') and operands[1].template == "{}.log()":
        return Array(call("_log_dot({}, {})", operands[1].operands[0], operands[0]))
    if template.startswith("np.einsum("):
        return Array(call(re.sub(r"->\w", "->", template), *operands))
    return Array(
        suffix(operands[0] if template.startswith("{}.sum(axis=") else array.code, ".sum()")
    )


def contracted(left: Array, right: Array, axis: Axis) -> Array:
    if len(left.axes) == 1 and right.axes[1:] == (axis,):
        left, right = right, left
    before, after = ([other for other in side.axes if other != axis] for side in (left, right))
    axes = tuple(dict.fromkeys((*before, *after)))
    if batch := [other for other in before if other in after]:
        rows, columns = ([it for it in side if it not in batch] for side in (before, after))
        if len(rows) == len(columns) == 1:
            one, other = left.along((*batch, *rows, axis)), right.along((*batch, axis, *columns))
            return Array(infix(one, "@", other), (*batch, *rows, *columns))
        return Array(einsum([left, right], axes), axes)
    if len(after) > 1 or len(before) > 1:
        positions = [left.axes.index(axis)], [right.axes.index(axis)]
        return Array(call(f"np.tensordot({{}}, {{}}, {positions})", left.code, right.code), axes)
    return Array(infix(left.along((*before, axis)), "@", right.along((axis, *after))), axes)


def einsum(arrays: Sequence[Array], result: Sequence[Axis]) -> Code:
    letters = dict(zip(joint_axes(arrays), ascii_letters[8:], strict=False))
    *inputs, output = (
        "".join(map(letters.__getitem__, axes)) for axes in (*(a.axes for a in arrays), result)
    )
    slots = ", ".join(["{}"] * len(arrays))
    template = f'np.einsum("{",".join(inputs)}->{output}", {slots})'
    is_diagonal = len(arrays) == 1 and set(result) == set(arrays[0].axes)
    return call(template, *(array.code for array in arrays), view=is_diagonal)
