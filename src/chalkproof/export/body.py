"""The statements of a module that compute: on whole arrays, or around a sum over tiles."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count

from chalkproof.export.code import Code, atom, call, statements, wrapped
from chalkproof.export.compiler import Compiler
from chalkproof.export.names import Namespace, bare_name
from chalkproof.export.plan import Plan
from chalkproof.export.tensors import Axis, Bound, Expr, Span
from chalkproof.export.tiles import Tiling
from chalkproof.terms.tree import Ref

COPIES = 6  # about how many intermediate values of one shape are alive at once
_OBJECTS = ("_Logit(", "_Softmax(", "_Tanh(")


class Body:
    def __init__(self, plan: Plan, compiler: Compiler, namespace: Namespace) -> None:
        self.plan = plan
        self.compiler = compiler
        self.namespace = namespace
        self.variables: dict[Code, str] = {}  # the intermediate values that get a line
        for table in plan.named:
            compiler.table(table)
        self.filled: dict[Code, tuple[str, int]] = {}  # a tile at a time: shape and dimension
        self.value = self._output(plan.axes, plan.value)
        self.gradients = {
            compiler.names[it.variable]: self._output(it.axes, it.body) for it in plan.gradients
        }
        self.titles = {code: f"grad_{name.rstrip('_')}" for name, code in self.gradients.items()}
        self.titles[self.value] = (
            bare_name(plan.target) if isinstance(plan.target, Ref) else "result"
        )

    def _output(self, axes: Sequence[Axis], body: Expr) -> Code:
        compiler, spans = self.compiler, [axis.span for axis in axes]
        code = compiler.whole(compiler.array(body), axes)
        if compiler.tiling and compiler.tiling.span in spans:
            code = call("{}", code)
            self.filled[code] = compiler.shape(spans), spans.index(compiler.tiling.span)
        return code

    def lines(self) -> Iterator[str]:
        compiler, tiling = self.compiler, self.compiler.tiling
        results = [self.value, *self.gradients.values()]
        additive = {compiler.table(table).code for table in tiling.sums} if tiling else set()
        sums = [code for code in _parts(results, {*additive, *self.filled}) if code in additive]
        logits = [it.operands[0] for it in _parts(results) if it.template.startswith(_OBJECTS)]
        wanted = {*self.titles, *compiler.named, *sums, *logits, *compiler.row_numbers}
        lines, texts = statements(results, wanted.__contains__, self._name, compiler.backend.spelt)
        if tiling:
            yield from self._tiled(tiling, sums, lines)
        else:
            yield from (self._assignment(*line) for line in lines)
        shapes = [self.plan.axes, *(gradient.axes for gradient in self.plan.gradients)]
        value, *gradients = (
            self._returned(text, bool(axes), code.borrows or texts.count(text) > 1)
            for text, axes, code in zip(texts, shapes, results, strict=True)
        )
        pairs = [f'"{name}": {it}' for name, it in zip(self.gradients, gradients, strict=True)]
        yield from wrapped(f"return {value}, {{", pairs, "}") if pairs else [f"return {value}"]

    def _returned(self, text: str, is_array: bool, is_shared: bool) -> str:
        backend = self.compiler.backend
        if backend.has_tensors:
            text = f"like.result({text})"
        elif not is_array:
            return f"float({text})"
        return backend.spelt("{}.copy()").format(text) if is_shared else text

    def _tiled(
        self, tiling: Tiling, sums: Sequence[Code], lines: Sequence[tuple[str, str, Code]]
    ) -> Iterator[str]:
        names = {code: name for name, _, code in lines}
        needed = _parts([*sums, *self.filled])
        numbers = [code for code in self.compiler.row_numbers if code in needed]
        cut = {self.compiler.names[source]: at for source, at in tiling.inputs.items()}
        rows = {*map(atom, cut), *numbers}
        before, inside, after = list[str](), list[str](), list[str]()
        for name, text, code in lines:
            if code in self.filled:
                shape, cut[name] = self.filled[code]
                before.append(f"{name} = np.empty({shape}, dtype)")
                inside.append(f"{name}[...] = {text}")
            elif code not in needed:
                after.append(self._assignment(name, text, code))
            elif code in numbers or rows.isdisjoint(_parts([code])):
                before.append(self._assignment(name, text, code))
            else:
                inside.append(self._assignment(name, text, code))
        cut |= {names[code]: 0 for code in numbers}
        totals = f"[{', '.join(names[code] for code in sums)}]"
        yield from [*before, ""] if before else ()
        yield from wrapped("def tile(", [f"{name}: Array" for name in cut], ") -> list[Any]:")
        yield from (f"    {line}" for line in (*inside, f"return {totals}"))
        yield ""
        arrays = ", ".join(f"({name}, {dimension})" for name, dimension in cut.items())
        arguments = ["tile", f"[{arrays}]", "dtype", f"width={self._width(tiling)}"]
        opening = f"{totals} = " * bool(sums) + "_sum_tiles("
        yield from wrapped(opening, arguments + ["run=_on_threads"] * tiling.on_threads, ")")
        yield from after

    def _width(self, tiling: Tiling) -> str:
        """About how many numbers one sample takes: its data, and what is computed from them."""

        def row(spans: Iterable[Span]) -> tuple[str, ...]:
            lengths = (span.length for span in spans if span != tiling.span)
            return tuple(
                sorted(self.compiler.size(Bound(n.size) if n.size else n) for n in lengths)
            )

        given = {row(self.plan.spans[source]) for source in tiling.inputs}
        computed = {
            row(axis.span for axis in axes)
            for code, axes in self.compiler.shapes.items()
            if not code.view and any(axis.span == tiling.span for axis in axes)
        }
        terms = [*sorted(given - computed - {()}), *((str(COPIES), *it) for it in sorted(computed))]
        return " + ".join(map(" * ".join, terms)) or "1"

    def _assignment(self, name: str, text: str, code: Code) -> str:
        axes = None if code in self.titles else self.compiler.shapes.get(code)
        note = f"  # {self.compiler.shape([axis.span for axis in axes])}" if axes else ""
        return f"{name} = {text}{note}"

    def _name(self, code: Code) -> str:
        if code in self.titles:
            return self.namespace.claim(self.titles[code])
        self.variables[code] = self.namespace.claim(self._role(code))
        return self.variables[code]

    def _role(self, code: Code) -> str:
        """The author's name for a value, one derived from it, or else a numbered one."""
        for prefix, value in (("", code), ("log_", self.compiler.exponential(code))):
            if (table := self.compiler.named.get(value)) and table.label:
                return prefix + "grad_" * table.label.adjoint + bare_name(table.label.symbol)
        if code.template.startswith(_OBJECTS):
            return code.template[1:].partition("(")[0].lower()
        return next(name for k in count(1) if (name := f"u{k}") not in self.namespace.taken)


def _parts(codes: Iterable[Code], closed: Collection[Code] = ()) -> dict[Code, None]:
    """The codes and all that they are made of, in order, without looking inside the `closed`."""
    found: dict[Code, None] = {}

    def visit(code: Code) -> None:
        if code not in found:
            found[code] = None
            for operand in () if code in closed else code.operands:
                visit(operand)

    for code in codes:
        visit(code)
    return found
