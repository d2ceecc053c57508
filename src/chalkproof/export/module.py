"""The text of an exported module."""

import re
from collections.abc import Iterator, Sequence

from chalkproof.export.backends import Backend
from chalkproof.export.body import Body
from chalkproof.export.code import wrapped
from chalkproof.export.compiler import Compiler
from chalkproof.export.docstring import docstring
from chalkproof.export.names import Namespace
from chalkproof.export.plan import Plan
from chalkproof.export.runtime import helpers_used
from chalkproof.export.tensors import Bound, Input
from chalkproof.export.tiles import find_tiling
from chalkproof.syntax.printer import latex

# Each import of the standard library, after the text that calls for it.
IMPORTS = (
    ("math.", "import math"),
    ("os.cpu_count", "import os"),
    ("| deque", "from collections import deque"),
    ("Callable[", "from collections.abc import Callable"),
    ("ThreadPoolExecutor(", "from concurrent.futures import ThreadPoolExecutor"),
    ("copy_context(", "from contextvars import copy_context"),
    ("@lru_cache", "from functools import lru_cache"),
    ("reduce(torch", "from functools import reduce"),
    ("", "from typing import Any"),
)


class Module:
    def __init__(self, plan: Plan, backend: Backend, threads: bool) -> None:
        self.plan = plan
        self.backend = backend
        self.namespace = Namespace()
        self.names = self.namespace.arguments(plan.spans)
        self.tiling = None if backend.has_tensors else find_tiling(plan, threads)
        self.compiler = Compiler(plan, self.names, self.tiling, backend)
        self.body = Body(plan, self.compiler, self.namespace)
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

    def source(self, by_links: bool) -> str:
        """`by_links` says that the proof of the gradients rests on the chain rule."""
        function = "\n".join(self._function())
        code = "\n\n".join([function + "\n", *helpers_used(function, self.backend)])
        imports = [*(line for sign, line in IMPORTS if sign in code), "", self.backend.imports]
        if "ThreadpoolController(" in code:
            imports.append("from threadpoolctl import ThreadpoolController")
        header = "\n".join([*imports, "", self.backend.aliases])
        rows = [(self.names[it], self._shape(it), latex(it.symbol)) for it in self.arrays]
        rows += [(self.names[it], "int", latex(it.symbol)) for it in self.counts]
        text = docstring(self.plan, self.compiler, self.body.variables, rows, by_links)
        return f"{text}\n\n{header}\n\n\n{code}"

    def _shape(self, source: Input) -> str:
        return self.compiler.shape(self.plan.spans[source])

    def _function(self) -> Iterator[str]:
        arrays = [self.names[source] for source in self.arrays]
        parameters = [f"{name}: ArrayLike" for name in arrays]
        parameters += [f"{self.names[size]}: int" for size in self.counts]
        tensors = self.backend.has_tensors
        kind = "Array" if tensors or self.plan.axes else "float"
        if self.plan.gradients:
            name, kind = "value_and_grad", f"tuple[{kind}, dict[str, Any]]"
            lines = ['"""The value, and a gradient in the shape of each variable."""']
        else:
            name, shape = "value", self.compiler.shape([axis.span for axis in self.plan.axes])
            lines = [f'"""The value, of shape {shape}."""']
        body = list(self.body.lines())
        if not tensors and any("np.where(" in line or "_weighted" in line for line in body):
            yield '@np.errstate(divide="ignore", invalid="ignore")  # from terms that are left out'
        yield from wrapped(f"def {name}(", ["*"] * bool(parameters) + parameters, f") -> {kind}:")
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
        cut = [self.names[source] for source in self.tiling.inputs] if self.tiling else []
        tiled = [repr(tuple(cut)).replace("'", '"')] if cut else []
        typed = next(iter(used & {"dtype", "like"}), "")
        left = f"[{', '.join(arrays)}], {'sizes' if needed else '_'}, {typed or '_'}"
        yield from wrapped(f"{left} = _read(", tiled + given, ")") if arrays or typed else ()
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


def _code_of(line: str) -> str:
    return line.partition("  # ")[0]
