"""Step-by-step derivations, by general named rules, in the author's notation."""

from collections.abc import Collection
from dataclasses import replace

from chalkproof.derivation import DETAILS, Block, Derivation, Detail
from chalkproof.derive.backward import pass_back, tidiest_gradient
from chalkproof.derive.covariances import unsaid_symmetries
from chalkproof.derive.lesson import Lesson
from chalkproof.derive.likelihood import likelihood_for
from chalkproof.derive.notations import as_written
from chalkproof.derive.scope import Scope
from chalkproof.derive.stationary import solve_for_zero
from chalkproof.derive.symbols import cannot_derive
from chalkproof.derive.variables import square_in
from chalkproof.derive.wording import RULES, Language, rule_name
from chalkproof.syntax.printer import latex
from chalkproof.terms.claims import Model
from chalkproof.terms.traverse import walk
from chalkproof.terms.tree import ZERO, At, Div, Partial, Ref, Tabulate, Term

__all__ = [
    "DETAILS",
    "RULES",
    "Detail",
    "Language",
    "chain_latex",
    "derive",
    "likelihood_for",
    "markdown",
    "restating",
    "rule_name",
]


def derive(
    target: Term,
    model: Model,
    detail: Detail = "normal",
    language: Language = "en",
    solve: bool = False,
    upstream: Term | None = None,
) -> Derivation:
    """Works a derivative out, or writes a defined name out. The lines are not judged here."""
    try:
        target, model = _unheld(*as_written(target, model))
        symmetries = tuple(unsaid_symmetries(target, model))
        model = replace(model, assumptions=model.assumptions + symmetries)
        if square := square_in(target, model):
            target, model = square.target, square.model
        lesson = Lesson(Scope(model, target), detail, language, square)
        found = Derivation(tuple(_taught(lesson, target, solve, upstream).blocks))
        return found.under(tuple(f"assume {latex(one)}" for one in symmetries))
    except RecursionError:
        raise cannot_derive(target, "its definitions are nested too deeply") from None


def restating(derivation: Derivation, model: Model, names: Collection[str]) -> Derivation:
    """With the definitions of these names said again, so that it can stand in another block."""
    definitions = as_written(ZERO, model)[1].definitions
    said = (one for name, one in definitions.items() if name in names)
    printable = (x for x in said if not any(isinstance(n, Tabulate) for n in walk(x.body)))
    texts = tuple(f"define {latex(one.head)} = {latex(one.body)}" for one in printable)
    return derivation.under(texts)


def _unheld(target: Term, model: Model) -> tuple[Term, Model]:
    """A name that the target holds fixed loses its definition."""
    while isinstance(target, At) and target.variable == target.value:
        kept = {key: d for key, d in model.definitions.items() if key != target.variable.name}
        target, model = target.body, replace(model, definitions=kept)
    return target, model


def _taught(lesson: Lesson, target: Term, solve: bool, upstream: Term | None) -> Lesson:
    if solve and upstream:
        raise cannot_derive(target, "a gradient that is passed back cannot be solved")
    match target:
        case Partial() if upstream:
            pass_back(lesson, upstream, target)
        case _ if upstream:
            raise cannot_derive(target, "a backward pass needs a name or an entry as its variable")
        case Partial() if solve:
            lesson.gradient(target)
            solve_for_zero(lesson, target)
        case Partial():
            return tidiest_gradient(lesson, target)
        case Div(Partial(_, x) as top, Partial(expression, by)) if x == by:
            lesson.by_expression(top, expression)
            if solve:
                solve_for_zero(lesson, top)
        case _ if solve:
            raise cannot_derive(target, "only a derivative can be solved: name the variable")
        case Ref(name) if name in lesson.scope.definitions:
            lesson.quantity(target)
        case _:
            raise cannot_derive(target, "it is neither a defined name nor a derivative")
    return lesson


def chain_latex(block: Block, language: Language | None = "en") -> str:
    """One display as an `aligned` environment, with a last column of rules if in a language."""
    rows = [
        f"{left} &{sign} {line.right}".lstrip()
        + (rf" && \text{{{rule_name(line.rule, language)}}}" if language else "")
        for left, sign, line in block.rows
    ]
    return "\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}"


def markdown(derivation: Derivation, language: Language = "en") -> str:
    paragraphs: list[str] = []
    for block in derivation.blocks:
        paragraphs += (f"<!-- chalk: {one} -->" for one in block.unprinted)
        paragraphs += [block.lead, f"$$\n{chain_latex(block, language)}\n$$"]
    return "\n\n".join(filter(None, paragraphs)) + "\n"
