"""The formulas in a module's docstring, with the names that its code uses."""

from collections.abc import Iterator, Mapping, Sequence

from chalkproof.export.code import Code
from chalkproof.export.compiler import Compiler
from chalkproof.export.formulas import Letters, Writer, entry_of, family
from chalkproof.export.plan import Plan
from chalkproof.export.tensors import Axis, Expr, Item, Table, reveal, written_size
from chalkproof.export.used import definitions_used, terms_used
from chalkproof.syntax.printer import latex
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import free_names, free_symbols

SHORT = 16  # characters of LaTeX that need no abbreviation


class _Abridger(Writer):
    """Puts the author's name for a part, or else the variable that holds it, which it explains."""

    def __init__(self, plan: Plan, compiler: Compiler, variables: Mapping[Code, str]) -> None:
        super().__init__(plan.symbols)
        self.compiler = compiler
        self.variables = variables
        self.explained: dict[str, str] = {}

    def term(self, expr: Expr, letters: Letters) -> t.Term:
        match expr:
            case Item(Table(label=label), indices) if label and not label.adjoint:
                place = [self.term(index, letters) for index in indices]
                return entry_of(label.symbol, label.index_positions, place)
        array = self.compiler.array(expr)
        table = self.compiler.named.get(array.code)
        if table and table.label and not table.label.adjoint and len(table.axes) == len(array.axes):
            same = dict(zip(self.compiler.table(table).axes, array.axes, strict=True))
            return self.term(Item(table, tuple(same[axis] for axis in table.axes)), letters)
        name = self.variables.get(array.code)
        if name is None or self._is_short(expr, letters):
            return super().term(expr, letters)
        if name not in self.explained:
            own = self.bind(array.axes, {})
            meaning = self.spelt_out(expr, own)
            self.explained[name] = f"{latex(_variable(name, array.axes, own))} = {latex(meaning)}"
        return _variable(name, array.axes, letters)

    def _is_short(self, expr: Expr, letters: Letters) -> bool:
        plain = Writer(self.taken)
        return written_size(expr) <= SHORT and len(latex(plain.term(expr, letters))) <= SHORT

    def spelt_out(self, expr: Expr, letters: Letters) -> t.Term:
        return super().term(reveal(expr), letters)


def _variable(name: str, axes: Sequence[Axis], letters: Letters) -> t.Ref:
    return family(name, [letters[axis] for axis in axes])


def docstring(
    plan: Plan,
    compiler: Compiler,
    variables: Mapping[Code, str],
    arguments: Sequence[Sequence[str]],
    by_links: bool,
) -> str:
    """`arguments` has a name, a shape and a symbol for each."""
    definitions = definitions_used(plan.target, plan.model.definitions)
    used = free_symbols(*terms_used(plan.target, plan.model.definitions)).keys()
    writer = _Abridger(plan, compiler, variables)
    formulas = list(_formulas(plan, writer))
    first, second = (max((len(row[k]) for row in arguments), default=0) for k in (0, 1))
    proved = "proved for every size" + " wherever each link has a derivative" * by_links
    sections = {
        "Model": [f"{latex(it.head)} := {latex(it.body)}" for it in definitions],
        "Assumed": [latex(it) for it in plan.model.assumptions if free_names(it) <= used],
        f"Computed as, and {proved}": [*writer.explained.values(), *formulas],
        "Arguments": [f"{name:{first}}  {shape:{second}}  {it}" for name, shape, it in arguments],
    }
    also = " and its gradients" * bool(plan.gradients)
    lines = [f"The value of {latex(plan.target)}{also}. Written by Chalkproof."]
    for title, section in sections.items():
        lines += ["", f"{title}:", *(f"    {line}" for line in section)] if section else []
    return 'r"""' + "".join(_as_text(line) + "\n" for line in lines) + '"""'


def _formulas(plan: Plan, writer: _Abridger) -> Iterator[str]:
    letters = writer.bind(plan.axes, {})
    entry = plan.target_at(list(letters.values()))
    yield f"{latex(entry)} = {latex(writer.spelt_out(plan.value, letters))}"
    for gradient in plan.gradients:
        variable, body, _ = writer.gradient(gradient)
        yield f"{latex(t.Partial(plan.target, variable))} = {latex(body)}"


def _as_text(line: str) -> str:
    """With nothing that could end a raw docstring or its line."""
    return "".join(c if c.isprintable() else " " for c in line).replace('"', "''").rstrip()
