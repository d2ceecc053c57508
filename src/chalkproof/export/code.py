"""Python expressions as a graph, in which equal parts are one part and are computed once."""

from collections import Counter
from collections.abc import Callable, Sequence
from enum import IntEnum

from chalkproof.terms.tree import Node, node

LONGEST_INLINE = 68
WIDTH = 88


class Binding(IntEnum):
    """How tightly an expression holds together."""

    COMPARISON = 0
    SUM = 1
    PRODUCT = 2
    SIGN = 3
    POWER = 4
    ATOM = 5


@node
class Code(Node):
    """`template` has a `{}` for each operand, which is bracketed if it binds less than it `needs`.

    A `view` costs little or nothing to compute, so it gets no variable of its own.
    """

    template: str
    operands: tuple["Code", ...] = ()
    needs: tuple[Binding, ...] = ()
    binding: Binding = Binding.ATOM
    view: bool = False

    @property
    def borrows(self) -> bool:
        """Whether its value may share memory with another."""
        return self.view and self.binding == Binding.ATOM


def atom(text: str) -> Code:
    return Code(text, view=True)


def call(template: str, *operands: Code, view: bool = False) -> Code:
    return Code(template, operands, (Binding.COMPARISON,) * len(operands), view=view)


def suffix(operand: Code, text: str, *inner: Code, view: bool = False) -> Code:
    """An attribute, a method call or a subscript."""
    needs = (Binding.ATOM, *[Binding.COMPARISON] * len(inner))
    return Code("{}" + text, (operand, *inner), needs, view=view)


def listed(parts: Sequence[Code], template: str = "{}") -> Code:
    """The parts with commas between them, as one operand."""
    return call(template.format(", ".join(["{}"] * len(parts))), *parts, view=True)


def negated(operand: Code) -> Code:
    return Code("-{}", (operand,), (Binding.PRODUCT,), Binding.PRODUCT, view=True)


def infix(left: Code, sign: str, right: Code) -> Code:
    binding, *needs = _OPERATORS.get(sign, (Binding.COMPARISON, Binding.SUM, Binding.SUM))
    if sign in "*@" and left.binding == Binding.PRODUCT and ("@" in left.template) != (sign == "@"):
        needs[0] = Binding.SIGN
    template = "{}**{}" if sign == "**" else f"{{}} {sign} {{}}"
    return Code(template, (left, right), tuple(needs), binding)


_OPERATORS = {
    **dict.fromkeys("+-", (Binding.SUM, Binding.SUM, Binding.PRODUCT)),
    **dict.fromkeys("*/@", (Binding.PRODUCT, Binding.PRODUCT, Binding.SIGN)),
    "**": (Binding.POWER, Binding.ATOM, Binding.ATOM),
}


def statements(
    results: Sequence[Code],
    wanted: Callable[[Code], bool],
    name_for: Callable[[Code], str],
    spelt: Callable[[str], str],
) -> tuple[list[tuple[str, str, Code]], list[str]]:
    """Assignments in order, as (name, text, code), and the text of each result after them.

    A part gets a variable if it is `wanted`, is used twice, or would make its line too long.
    """
    uses: Counter[Code] = Counter()

    def count(code: Code) -> None:
        uses[code] += 1
        if uses[code] == 1 or (code.view and not wanted(code)):
            for operand in code.operands:
                count(operand)

    lines: list[tuple[str, str, Code]] = []
    names: dict[Code, str] = {}

    def assign(code: Code, text: str) -> str:
        names[code] = name_for(code)
        lines.append((names[code], text, code))
        return names[code]

    def write(code: Code) -> str:
        if code in names:
            return names[code]
        texts = [write(operand) for operand in code.operands]
        while len(text := fill(code, texts)) > LONGEST_INLINE:
            loose = [
                k for k, part in enumerate(code.operands) if part.operands and part not in names
            ]
            if not loose:
                break
            longest = max(loose, key=lambda k: len(texts[k]))
            texts[longest] = assign(code.operands[longest], texts[longest])
        if code.operands and (wanted(code) or (uses[code] > 1 and not code.view)):
            return assign(code, text)
        return text

    def fill(code: Code, texts: Sequence[str]) -> str:
        parts = zip(code.operands, texts, code.needs, strict=True)
        return spelt(code.template).format(
            *(
                names.get(part) or (f"({text})" if part.binding < needs else text)
                for part, text, needs in parts
            )
        )

    for result in results:
        count(result)
    return lines, [write(result) for result in results]


def wrapped(opening: str, parts: Sequence[str], closing: str) -> list[str]:
    joined = ", ".join(parts)
    if len(opening + joined + closing) + 4 <= WIDTH:
        return [opening + joined + closing]
    if len(joined) + 8 <= WIDTH:
        return [opening, f"    {joined}", closing]
    return [opening, *(f"    {part}," for part in parts), closing]
