"""Derivatives in all their spellings."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from chalkproof.meaning import built_ins, calls, expression, holding, symbols
from chalkproof.meaning.cursor import Cursor
from chalkproof.meaning.names import is_transpose
from chalkproof.meaning.survey import DIFFERENTIALS, is_differential_quotient, template_key
from chalkproof.notation.atoms import Atom, Row, Unreadable, spell, split, summands
from chalkproof.notation.printer import latex
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import BINDERS, free_symbols, map_children, walk
from chalkproof.terms.tree import ONE, SCALAR, Ref, Term, is_function_name

if TYPE_CHECKING:
    from chalkproof.meaning.resolver import Resolver

MAX_ORDER = 6


def derivative(r: Resolver, cursor: Cursor) -> Term | None:
    """The derivative that begins at the cursor, if one does."""
    atom = cursor.peek()
    mark = atom.parts[0][0] if is_differential_quotient(atom) else atom
    term = _as_written(r, atom, cursor)
    return holding.partial(r, term) if term and mark.text in (r"\partial", r"\nabla") else term


def _as_written(r: Resolver, atom: Atom, cursor: Cursor) -> Term | None:
    if is_differential_quotient(atom):
        top, bottom = atom.parts
        if len(bottom) > 1 and bottom[1].kind != "operator" and not top[0].sub:
            cursor.take()
            return _quotient(r, atom, top, bottom, cursor)
    if atom.text in DIFFERENTIALS and not atom.sub:
        rest = cursor.rest
        slash = next((p for p, a in enumerate(rest) if a.kind == "operator"), 0)
        if (
            0 < slash < len(rest) - 2
            and rest[slash].text == "/"
            and rest[slash + 1].text == atom.text
        ):
            end = slash + 3
            while end + 1 < len(rest) and rest[end].text == atom.text and atom.sup:
                end += 2
            cursor.place += end
            return _quotient(r, atom.bare(), rest[:slash], rest[slash + 1 : end], cursor)
    if atom.text == r"\nabla" or (atom.text == r"\partial" and atom.sub):
        return _operator(r, cursor.take(), cursor)
    return None


def _order(mark: Atom) -> int:
    text = spell(mark.sup) if mark.sup else "1"
    if not text.isdigit() or not 1 <= int(text) <= MAX_ORDER:
        raise Unreadable(f"it has a derivative of order {text}")
    return int(text)


def _quotient(r: Resolver, atom: Atom, top: Row, bottom: Row, cursor: Cursor) -> Term:
    order = _order(top[0])
    rows = split(bottom, lambda mark: mark.text == bottom[0].text)[1:]
    if len(rows) < order:
        repeated: list[Row] = []
        for row in rows:
            last = row[-1] if row else atom
            power = _order(last if last.sup else bottom[0]) if not is_transpose(last.sup) else 1
            repeated += [(*row[:-1], replace(last, sup=None)) if power > 1 else row] * power
        rows = repeated
    if len(rows) != order or not all(rows):
        raise Unreadable("the orders in a derivative do not agree")
    variables = [r.term(row) for row in reversed(rows)]
    if len(top) == 1:
        if atom.scripted:
            raise Unreadable("it has a power of a differential operator")
        return _differentiated(r, _operand(r, cursor), variables)
    point = cursor.peek()
    if point.text == "( )" and len(top) == 2 and _is_point(r, top[1], point):
        cursor.take()
        return expression.scripted(r, _at_point(r, top[1], variables, point), point)
    term = _differentiated(r, _numerator(r, top[1:], variables), variables)
    return expression.scripted(r, term, atom)


def _numerator(r: Resolver, row: Row, variables: list[Term]) -> Term:
    """In dσ/dx, σ is σ(x)."""
    if len(row) == 1 and row[0].text == r"\sigma" and r.survey.has("called", r"\sigma"):
        return calls.applied_to(r, r.name(row[0]), variables[:1])
    return r.term(row)


def _operand(r: Resolver, cursor: Cursor) -> Term:
    start = cursor.place
    if cursor.peek().kind == "bracket":
        first = expression.factor(r, cursor)
        if not cursor.at_operand and cursor.peek().text not in (r"\cdot", r"\times"):
            return first
        key = "d" + spell(cursor.since(start))
        takes_all = is_transpose(cursor.atoms[start].sup)
        if not takes_all and r.choose(key, "it is not clear how far the derivative reaches"):
            return first
        cursor.place = start
    first_term = summands(cursor.rest)[0]
    if len(first_term) > 1 and first_term[-1].text == "|" and first_term[-1].sub:
        cursor.place += len(first_term) - 1  # the bar evaluates the derivative, not its operand
        return r.term(first_term[:-1])
    return expression.operand(r, cursor)


def _is_point(r: Resolver, function: Atom, bracket: Atom) -> bool:
    """Whether the bracket after ∂f/∂x is where it is taken, and not a factor."""
    items = split(bracket.parts[0], ",")
    is_function = bool(r.scope.function_keys(function.text))
    if len(items) > 1 or len(items[0]) == 1:
        return True
    question = f"{spell((bracket,))} may be a factor or the point where the derivative is taken"
    return is_function and r.choose("at" + spell((bracket,)), question)


def _at_point(r: Resolver, function: Atom, variables: list[Term], point: Atom) -> Term:
    values = [r.term(item) for item in split(point.parts[0], ",")]
    whole = symbols.variable(r, r.name(function).template)
    parameters = list(whole.args) if isinstance(whole, Ref) and whole.name in r.definitions else []
    if not parameters and (len(values) == 1 or all(v in values for v in variables)):
        parameters = variables[:1] if len(values) == 1 else values
        if not isinstance(whole, Ref) or whole.name not in r.definitions:
            whole = calls.applied_to(r, r.name(function), parameters)
    if len(parameters) != len(values) or not all(map(_is_plain, parameters)):
        raise Unreadable(f"it is not clear what the arguments of {function.text} are")
    return substituted(r, _differentiated(r, whole, variables), parameters, values)


def _is_plain(term: Term) -> bool:
    return isinstance(term, Ref) and not term.args


def substituted(r: Resolver, body: Term, variables: list[Term], values: list[Term]) -> Term:
    """All at once: each value is first put aside under a name of its own."""
    pairs = []
    for variable, value in zip(variables, values, strict=True):
        if not isinstance(variable, Ref) or variable.args:
            raise Unreadable(f"it sets {latex(variable)}, which is not a plain name")
        if variable != value:
            pairs.append((variable, r.shaper.alike([variable, value], "match")[1]))
    if len(pairs) == 1:
        return t.At(body, *pairs[0])
    aside = [replace(variable, name=variable.name + r"^{\text{new}}") for variable, _ in pairs]
    for (variable, _), name in zip(pairs, aside, strict=True):
        body = t.At(body, variable, name)
    for (_, value), name in zip(pairs, aside, strict=True):
        body = t.At(body, name, value)
    return body


def _operator(r: Resolver, atom: Atom, cursor: Cursor) -> Term:
    order = _order(atom)
    variables = [r.term(item) for item in split(atom.sub, ",")] if atom.sub else []
    if len(variables) > 1:
        raise Unreadable("it differentiates by several variables at once")
    first, second = cursor.peek(), cursor.peek(1)
    is_function = bool(r.scope.function_keys(first.text))
    is_variable = bool(atom.sub) and spell((first.bare(),)) == spell(atom.sub or ())
    if first.is_name and not built_ins.is_built_in(r, first) and not is_variable:
        called = second.text == "( )" and not first.sup
        if called or is_function or not atom.sub or not cursor.peek(1).is_name:
            last = second if called else first
            if is_transpose(last.sup) and (is_function or called or not atom.sub):
                row = (first, replace(second, sup=None)) if called else (replace(first, sup=None),)
                cursor.place += len(row)
                return r.shaper.transpose(_gradient(r, r.term(row), variables, order))
            return _gradient(r, expression.factor(r, cursor), variables, order)
    return _gradient(r, _operand(r, cursor), variables, order)


def _gradient(r: Resolver, body: Term, variables: list[Term], order: int) -> Term:
    if isinstance(body, Ref) and body.args and is_function_name(body.name):
        definition = r.definitions.get(body.name)
        parameters = list(definition.head.args if definition else body.args)
        own = [variable for variable in variables if variable in parameters] or parameters[:1]
        if not variables and len(parameters) > 1:
            if not definition:
                parameters = [
                    arg if _is_plain(arg) else Ref(rf"\text{{argument {place}}}")
                    for place, arg in enumerate(body.args, 1)
                ]
            if body.name.partition("(")[2].strip("#,)") or not all(map(is_scalar, parameters)):
                raise Unreadable("it is not clear which variable its gradient is by")
            listed = t.Matrix(tuple((parameter,) for parameter in parameters))
            whole = _differentiated(r, replace(body, args=tuple(parameters)), [listed] * order)
            return substituted(r, whole, parameters, list(body.args))
        moved = [
            arg for arg, parameter in zip(body.args, parameters, strict=True) if arg != parameter
        ]
        if not variables and not definition and not _is_plain(body.args[0]):
            parameters = own = [Ref(r"\text{argument}", (), r.shaper.shape(body.args[0]))]
            moved = parameters
        if moved and (not variables or (variables == own and not _depends(r, body, own[0]))):
            whole = _differentiated(r, replace(body, args=tuple(parameters)), own * order)
            return substituted(r, whole, parameters, list(body.args))
        variables = variables or own
    if not variables:
        free = free_symbols(
            body, *(r.definitions[n].body for n in calls.reached(r, body) if n in r.definitions)
        )
        vectors = [
            ref for name, ref in free.items() if name not in r.definitions and not is_scalar(ref)
        ]
        if len(vectors) > 1:
            vectors = [ref for ref in vectors if r.survey.has("variable", template_key(ref.name))]
        if len(vectors) != 1:
            raise Unreadable(r"it is not clear which variable its gradient is by; write \nabla_w")
        variables = [vectors[0]]
    return _differentiated(r, body, variables * order)


def _depends(r: Resolver, call: Ref, variable: Term) -> bool:
    return any(variable in walk(argument) for argument in call.args)


def _differentiated(r: Resolver, body: Term, variables: list[Term]) -> Term:
    as_rows = [isinstance(v, t.Call) and v.function == "transpose" for v in variables]
    for variable, as_row in zip(variables, as_rows, strict=True):
        variable = variable.args[0] if isinstance(variable, t.Call) and as_row else variable
        body = _by(r, body, variable, settled=any(as_rows) or len(variables) > 1)
        if as_row and len(variables) == 1 and r.shaper.shape(body) == r.shaper.shape(variable):
            body = r.shaper.transpose(body)
    return body


def _by(r: Resolver, body: Term, variable: Term, settled: bool) -> Term:
    if isinstance(variable, t.Matrix) and r.shaper.shape(variable)[1] == ONE:
        return _by_each(r, body, [row[0] for row in variable.rows])
    root = t.whole_of(variable)
    if not isinstance(root, Ref):
        inner = [ref for ref in free_symbols(variable).values() if ref.domain == "real"]
        inner = (
            [] if isinstance(variable, t.Pow) and t.rational(variable.exponent) is None else inner
        )
        if len(inner) != 1 or not is_scalar(variable) or not is_scalar(inner[0]):
            return _by_a_part(r, body, variable)
        return t.Div(t.Partial(body, inner[0]), t.Partial(variable, inner[0]))
    if root in r.roots:
        raise Unreadable("it differentiates by a matrix whose square root is taken")
    names = calls.reached(r, body)
    if (
        root.name == "t"
        and "t" not in names
        and any(
            n not in r.definitions and not r.survey.has("differentiated", template_key(n))
            for n in names
        )
    ):
        raise Unreadable(f"it is not clear which letters of {latex(body)} change with t")
    if root.name not in names:
        r.doubt(f"it is not clear how {latex(body)} depends on {latex(variable)}", firm=True)
    shapes = r.shaper.shape(body), r.shaper.shape(variable)
    if SCALAR in shapes:
        return t.Partial(body, variable)
    if ONE not in shapes[0] or shapes[1][1] != ONE:
        raise Unreadable(
            "it differentiates a vector or a matrix by a matrix, or a matrix by a vector"
        )
    if shapes[0][0] == ONE:
        return r.shaper.transpose(t.Partial(r.shaper.transpose(body), variable))
    question = "a Jacobian has a column, not a row, for each entry of the function"
    if not settled and r.choose("Jacobian", question, lenient=True):
        return t.call("transpose", t.Partial(body, variable))
    return t.Partial(body, variable)


def _by_a_part(r: Resolver, body: Term, part: Term) -> Term:
    """By `wᵀw`, where the body has its letters nowhere else."""
    name = Ref(r"\text{argument}")

    def named(node: Any) -> Any:
        return name if node == part else map_children(node, named)

    outer, letters = named(body), calls.reached(r, part)
    stands_alone = outer != body and letters and not calls.reached(r, outer) & letters
    if not (stands_alone and is_scalar(part)) or any(type(n) in BINDERS for n in walk(outer)):
        raise Unreadable(f"it differentiates by {latex(part)}")
    return t.At(t.Partial(outer, name), name, part)


def _by_each(r: Resolver, body: Term, variables: list[Term]) -> Term:
    """The gradient or the Jacobian by a list of scalars."""
    if is_scalar(body):
        return t.Matrix(tuple((_by(r, body, variable, True),) for variable in variables))
    if isinstance(body, t.Call) and body.function == "transpose":
        body = body.args[0]
    if not isinstance(body, t.Matrix) or len(body.rows[0]) != 1:
        raise Unreadable("it differentiates a vector by a list")
    return t.Matrix(tuple(tuple(_by(r, row[0], v, True) for v in variables) for row in body.rows))


def primed(r: Resolver, term: Term, order: int) -> Term:
    """`(x²)′`: by its one variable."""
    names = [n for n, ref in free_symbols(term).items() if ref.domain == "real" and not ref.args]
    names = [name for name in names if name not in r.definitions]
    if names != ["x"] and len(names) != 1 or not all(map(is_scalar, free_symbols(term).values())):
        raise Unreadable("it is not clear what its prime means")
    for _ in range(order):
        term = t.Partial(term, free_symbols(term)[names[0]])
    return term
