"""Small claims that add up to a plan's formulas, for a model that is too deep to prove whole.

In each, the values that a link reads are unknowns. A claim that holds for any values holds for
the real ones, so which of them are written out decides only whether a proof is found.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence

from chalkproof.elaborate.unfold import Sparing, Ties, Unfolder, closed_claim, unfold
from chalkproof.export import tensors as x
from chalkproof.export.formulas import Letters, Writer, entry_of, family, input_at
from chalkproof.export.plan import Plan
from chalkproof.export.tensors import Expr, Item, Op, Source, Table
from chalkproof.export.used import definitions_used
from chalkproof.export.zeros import LOG_OF_BASE
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim, Definition
from chalkproof.terms.traverse import free_names
from chalkproof.terms.tree import Condition, Ref, Term

DEPTHS = 3  # of the values around a link that are written out, one more at each try

# What is to be proved, and claims of which any one does that.
Link = tuple[Term, Iterable[Claim]]


class Symbols(Writer):
    """Writes a symbol of its own for each table that is `hidden`."""

    def __init__(self, taken: Iterable[str], hidden: Callable[[Table], bool]) -> None:
        super().__init__(taken)
        self.hidden = hidden
        self.numbers: dict[Table, int] = {}

    def term(self, expr: Expr, letters: Letters) -> Term:
        match expr:
            case Item(Table() as table, indices) if self.hidden(table):
                return self.symbol(table, [self.term(index, letters) for index in indices])
            case Op(name, (base,)) if name == LOG_OF_BASE:
                # Unlike log u, this is undefined at 0 even beside a factor of 0.
                root = t.Div(t.ONE, t.call("sqrt", self.term(base, letters)))
                return t.Mul((t.number(-2), t.call("log", root)))
        return super().term(expr, letters)

    def symbol(self, table: Table, place: Sequence[Term]) -> Term:
        return family(f"table {self.numbers.setdefault(table, len(self.numbers))}", place)

    def meaning(self, table: Table) -> tuple[Term, Term, list[Condition]]:
        """A general entry of a hidden table, its formula, and the range of each index."""
        letters = self.bind(table.outer, {})
        place = list(letters.values())
        return self.symbol(table, place), self.table(table, place, letters), self.ranges(letters)


class _Names(Symbols):
    """Writes the author's names."""

    def __init__(self, taken: Iterable[str]) -> None:
        super().__init__(taken, lambda table: bool(table.label) or table.kind == "peak")

    def symbol(self, table: Table, place: Sequence[Term]) -> Term:
        if label := table.label:
            return entry_of(label.symbol, label.index_positions, place)
        return super().symbol(table, place)


def value_links(plan: Plan) -> Iterator[Link]:
    """Each named value, and the target, is its formula in terms of the names before it."""
    writer, definitions = _Names(plan.symbols), plan.model.definitions
    inputs = _inputs(plan)

    def claims(subject: Term, formula: Term, ranges: Sequence[Condition]) -> Iterator[Claim]:
        opened = free_names(subject)
        for _ in range(DEPTHS + 1):
            spared = {name: inputs[name] for name in inputs.keys() - opened}
            unfolder = Unfolder(definitions, sparing=Sparing(spared, frozenset(spared)))
            yield _claim(unfolder(subject), unfolder(formula), ranges, plan)
            opened = opened.union(*(free_names(definitions[it].body) for it in opened & {*inputs}))

    named = [writer.meaning(table) for table in x.tables(plan.value) if table.label]
    for subject, formula, ranges in (*named, writer.value(plan)):
        yield subject, claims(subject, formula, ranges)


def _inputs(plan: Plan) -> dict[str, frozenset[str]]:
    """All that each defined name depends on, but for its own parameters."""
    definitions, found = plan.model.definitions, dict[str, frozenset[str]]()

    def of(name: str) -> frozenset[str]:
        if name not in found:
            head, direct = definitions[name].head, free_names(definitions[name].body)
            reached = direct.union(*map(of, direct & definitions.keys()))
            found[name] = reached.difference(*map(free_names, head.args))
        return found[name]

    return {it.head.name: of(it.head.name) for it in definitions_used(plan.target, definitions)}


def gradient_links(plan: Plan) -> Iterator[Link]:
    """The chain rule: the adjoint of each value is the sum of what its readers pass back to it."""
    variables = [gradient.variable for gradient in plan.gradients]
    tables = x.downstream(variables, plan.value)
    sources: list[Source] = [*reversed(tables), *variables]
    for source in sources:
        readers = [table for table in tables if source in x.reads(table.body)]
        named = source.label if isinstance(source, Table) else source
        subject = t.Partial(plan.target, named.symbol) if named else plan.target
        yield subject, _passed_back(plan, source, readers)


def _passed_back(plan: Plan, source: Source, readers: Sequence[Table]) -> Iterator[Claim]:
    """The adjoint is the slope of Σ adjoint · reader, in which only the source itself moves."""
    writer = Symbols(plan.symbols, lambda table: True)
    held: dict[str, Definition] = {}

    def hold(head: Term, body: Term) -> Term:
        assert isinstance(head, Ref)
        held[head.name] = Definition(head, body)
        return head

    pairings = [writer.term(plan.value, {})] if source in x.reads(plan.value) else []
    for number, reader in enumerate(readers):
        axes, adjoint = plan.adjoints[reader]
        letters = writer.bind(axes, {})
        place = list(letters.values())
        seed = hold(family(f"adjoint {number}", place), writer.term(adjoint, letters))
        pairing = t.Mul((seed, writer.table(reader, place, letters)))
        pairings.append(writer.summed(pairing, letters))
    axes, adjoint = plan.adjoints[source]
    letters = writer.bind(axes, {})
    place = list(letters.values())
    entry = writer.symbol(source, place) if isinstance(source, Table) else input_at(source, place)
    slope = t.Partial(t.Add(tuple(pairings) or (t.ZERO,)), entry)

    bodies = [reader.body for reader in readers] + [plan.value] * (source in x.reads(plan.value))
    given = [*bodies, *(plan.adjoints[reader].body for reader in readers)]
    # What this link made is written out, and so is what it would have made if no other had.
    made = x.tables(adjoint)
    opened = set(made).difference(x.tables(*given))
    opened |= {it for it in made if any(x.reads(it.body) <= x.reads(body) for body in bodies)}
    for _ in range(DEPTHS):
        for table in x.tables(adjoint, *given):
            if table in opened and table != source and table.kind != "peak":
                hold(*writer.meaning(table)[:2])
        unfolder = Unfolder(held, Ties(held=frozenset(held)))
        formula = writer.term(adjoint, letters)
        yield _claim(unfolder(slope), unfolder(formula), writer.ranges(letters), plan)
        near = x.reads(*given, *(table.body for table in opened))
        opened |= {it for it in near if isinstance(it, Table)}


def _claim(left: Term, right: Term, ranges: Sequence[Condition], plan: Plan) -> Claim:
    assumed = [unfold(it, plan.model.definitions) for it in (*plan.model.assumptions, *ranges)]
    return closed_claim(left, "=", right, assumed)
