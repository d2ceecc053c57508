"""The text of an exported module."""

import inspect
import re
from collections.abc import Iterator, Sequence
from itertools import count

from chalkproof.export import runtime
from chalkproof.export.code import Code, call, statements
from chalkproof.export.compiler import FUNCTIONS, Compiler
from chalkproof.export.docstring import docstring
from chalkproof.export.names import Namespace, bare_name
from chalkproof.export.plan import Plan
from chalkproof.export.tensors import Bound, Input
from chalkproof.notation.printer import latex
from chalkproof.terms import tree as t

WIDTH = 88
HELPERS = {
    name: inspect.getsource(function)
    for name, function in vars(runtime).items()
    if inspect.isfunction(function)
}


class Module:
    def __init__(self, plan: Plan, threads: bool) -> None:
        self.threads = threads
        self.plan = plan
        self.namespace = Namespace()
        self.names = self.namespace.arguments(plan.spans)
        self.compiler = Compiler(self.names, plan.spans, plan.named)
        self.variables: dict[Code, str] = {}  # the intermediate values that get a line
        # Each size that a shape gives, with the length that it is read from.
        self.measured: dict[Input, Bound] = {}
        self.lengths = list(
            dict.fromkeys(span.length for spans in plan.spans.values() for span in spans)
        )
        for length in sorted(self.lengths, key=lambda length: abs(length.offset)):
            if length.size:
                self.measured.setdefault(length.size, length)
        varied = [gradient.variable for gradient in plan.gradients]
        self.counts = [size for size in plan.sizes if size not in self.measured]
        self.arrays = [it for it in dict.fromkeys((*varied, *plan.spans)) if it not in plan.sizes]

    def source(self) -> str:
        function = "\n".join(self._function())
        helpers = _helpers_used(function)
        code = "\n\n".join([function + "\n", *helpers])
        imports = ["import math"] * ("math." in code)
        imports += ["from collections.abc import Callable"] * ("Callable[" in code)
        imports += ["from typing import Any", ""]
        imports += ["import numpy as np", "from numpy.typing import ArrayLike, NDArray"]
        header = "\n".join(imports) + "\n\nArray = NDArray[Any]"
        rows = [(self.names[it], self._shape(it), latex(it.symbol)) for it in self.arrays]
        rows += [(self.names[it], "int", latex(it.symbol)) for it in self.counts]
        text = docstring(self.plan, self.compiler, self.variables, rows)
        return f"{text}\n\n{header}\n\n\n{code}"

    def _shape(self, source: Input) -> str:
        return self.compiler.shape(self.plan.spans[source])

    def _function(self) -> Iterator[str]:
        arrays = [self.names[source] for source in self.arrays]
        parameters = [f"{name}: ArrayLike" for name in arrays]
        parameters += [f"{self.names[size]}: int" for size in self.counts]
        returns = ") -> tuple[float, dict[str, Any]]:"
        body = list(self._computation())
        if any("np.where(" in line for line in body):
            yield '@np.errstate(divide="ignore", invalid="ignore")  # where() runs both branches'
        yield from _wrapped("def value_and_grad(", ["*"] * bool(parameters) + parameters, returns)
        lines = ['"""The value, and a gradient in the shape of each variable."""']
        lines += self._reading(arrays, set(re.findall(r"\w+", " ".join(map(_code_of, body)))))
        yield from ("    " + line if line else "" for line in [*lines, "", *body])

    def _reading(self, arrays: Sequence[str], used: set[str]) -> Iterator[str]:
        size = self.compiler.size
        checked = [it for it in self.lengths if it.size and it != self.measured[it.size]]
        needed = [
            (self.names[source], length)
            for source, length in self.measured.items()
            if self.names[source] in used or source in [it.size for it in checked]
        ]
        given = [f'{self.names[it]}=({self.names[it]}, "{self._shape(it)}")' for it in self.arrays]
        left = f"[{', '.join(arrays)}], {'sizes' if needed else '_'}"
        yield from _wrapped(f"{left} = _read(", given, ")") if arrays else ()
        for name, length in needed:
            back = size(Bound(length.size, -length.offset)).removeprefix(name)
            yield f'{name} = sizes["{size(length)}"]{back}'
        for length in checked:
            text, name = size(length), size(Bound(length.size))
            yield f'if sizes["{text}"] != {text}:'
            message = f"{name} is {{{name}}}, so a side of {text} needs {{{text}}} entries"
            yield f'    raise ValueError(f"{message}")'
        for name in map(self.names.__getitem__, self.counts):
            yield f'{name} = _count("{name}", {name})'

    def _computation(self) -> Iterator[str]:
        plan, compiler = self.plan, self.compiler
        for table in plan.named:
            compiler.table(table)
        value = compiler.array(plan.value).code
        results = {
            self.names[it.variable]: compiler.whole(compiler.array(it.body), it.axes)
            for it in plan.gradients
        }
        titles = {code: f"grad_{name.rstrip('_')}" for name, code in results.items()}
        titles[value] = bare_name(plan.target) if isinstance(plan.target, t.Ref) else "value"

        def name_for(code: Code) -> str:
            if code in titles:
                return self.namespace.claim(titles[code])
            self.variables[code] = self.namespace.claim(self._role(code))
            return self.variables[code]

        lines, (total, *texts) = statements(
            [value, *results.values()], lambda it: it in titles or it in compiler.named, name_for
        )
        for name, text, code in lines:
            axes = None if code in titles else compiler.shapes.get(code)
            note = f"  # {compiler.shape([axis.span for axis in axes])}" if axes else ""
            yield f"{name} = {text}{note}"
        pairs = []
        for it, (name, code), text in zip(plan.gradients, results.items(), texts, strict=True):
            borrowed = code.borrows or texts.count(text) > 1
            wrapper = "float({})" if not it.axes else "{}.copy()" if borrowed else "{}"
            pairs.append(f'"{name}": {wrapper.format(text)}')
        yield from _wrapped(f"return float({total}), {{", pairs, "}")

    def _role(self, code: Code) -> str:
        """The author's name for a value, one derived from it, or else a numbered one."""
        for prefix, value in (("", code), ("log_", call(FUNCTIONS["exp"], code))):
            if (table := self.compiler.named.get(value)) and table.label:
                return prefix + "grad_" * table.label.adjoint + bare_name(table.label.symbol)
        return next(name for k in count(1) if (name := f"u{k}") not in self.namespace.taken)


def _code_of(line: str) -> str:
    return line.partition("  # ")[0]


def _helpers_used(code: str) -> list[str]:
    used: set[str] = set()
    pending = [code]
    while pending:
        called = set(re.findall(r"\b(_\w+)\(", pending.pop())) & HELPERS.keys() - used
        used |= called
        pending += [HELPERS[name] for name in called]
    return [text for name, text in reversed(HELPERS.items()) if name in used]


def _wrapped(opening: str, parts: Sequence[str], closing: str) -> list[str]:
    joined = ", ".join(parts)
    if len(opening + joined + closing) + 4 <= WIDTH:
        return [opening + joined + closing]
    if len(joined) + 8 <= WIDTH:
        return [opening, f"    {joined}", closing]
    return [opening, *(f"    {part}," for part in parts), closing]
