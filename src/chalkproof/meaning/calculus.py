"""Derivatives in all their spellings, integrals and limits."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from chalkproof.meaning import calls, expression
from chalkproof.meaning.cursor import Cursor
from chalkproof.meaning.names import is_transpose
from chalkproof.meaning.survey import DIFFERENTIALS, template_key
from chalkproof.notation.atoms import Atom, Row, Unreadable, spell, split
from chalkproof.notation.printer import latex
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import free_names, free_symbols, walk
from chalkproof.terms.tree import ONE, SCALAR, UNNAMED_SIZE, Ref, Term

if TYPE_CHECKING:
    from chalkproof.meaning.resolver import Resolver

MAX_ORDER = 6


def derivative(r: Resolver, cursor: Cursor) -> Term | None:
    """The derivative that begins at the cursor, if one does."""
    atom = cursor.peek()
    if atom.text == r"\frac" and all(p and p[0].text in DIFFERENTIALS for p in atom.parts):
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
        return _differentiated(r, _operand(r, cursor, variables[0]), variables)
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


def _operand(r: Resolver, cursor: Cursor, variable: Term) -> Term:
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
    return expression.operand(r, cursor)


def _is_point(r: Resolver, function: Atom, bracket: Atom) -> bool:
    """Whether the bracket after ∂f/∂x is where it is taken, and not a factor."""
    items = split(bracket.parts[0], ",")
    is_function = any(key.startswith(function.text + "(") for key in r.scope.definitions)
    if len(items) > 1 or len(items[0]) == 1:
        return True
    question = f"{spell((bracket,))} may be a factor or the point where the derivative is taken"
    return is_function and r.choose("at" + spell((bracket,)), question)


def _at_point(r: Resolver, function: Atom, variables: list[Term], point: Atom) -> Term:
    values = [r.term(item) for item in split(point.parts[0], ",")]
    whole = r.variable(r.name(function).template)
    parameters = list(whole.args) if isinstance(whole, Ref) and whole.name in r.definitions else []
    if not parameters and (len(values) == 1 or all(v in values for v in variables)):
        parameters = variables[:1] if len(values) == 1 else values
        if not isinstance(whole, Ref) or whole.name not in r.definitions:
            whole = calls.applied_to(r, r.name(function), parameters)
    if len(parameters) != len(values) or not all(map(_is_plain, parameters)):
        raise Unreadable(f"it is not clear what the arguments of {function.text} are")
    return _substituted(r, _differentiated(r, whole, variables), parameters, values)


def _is_plain(term: Term) -> bool:
    return isinstance(term, Ref) and not term.args


def _substituted(r: Resolver, body: Term, variables: list[Term], values: list[Term]) -> Term:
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
    is_function = any(key.startswith(first.text + "(") for key in r.scope.definitions)
    is_variable = bool(atom.sub) and spell((first.bare(),)) == spell(atom.sub or ())
    if first.is_name and not calls.is_built_in(r, first) and not is_variable:
        called = second.text == "( )" and not first.sup
        if called or is_function or not atom.sub or not cursor.peek(1).is_name:
            last = second if called else first
            if is_transpose(last.sup) and (is_function or called or not atom.sub):
                row = (first, replace(second, sup=None)) if called else (replace(first, sup=None),)
                cursor.place += len(row)
                return r.shaper.transpose(_gradient(r, r.term(row), variables, order))
            return _gradient(r, expression.factor(r, cursor), variables, order)
    body = _operand(r, cursor, variables[0] if variables else ONE)
    return _gradient(r, body, variables, order)


def _gradient(r: Resolver, body: Term, variables: list[Term], order: int) -> Term:
    if isinstance(body, Ref) and body.args and body.name.endswith(")"):
        definition = r.definitions.get(body.name)
        parameters = list(definition.head.args if definition else body.args)
        own = [variable for variable in variables if variable in parameters] or parameters[:1]
        if not variables and len(parameters) > 1:
            if body.name.partition("(")[2].strip("#,)") or not all(map(is_scalar, parameters)):
                raise Unreadable("it is not clear which variable its gradient is by")
            listed = t.Matrix(tuple((parameter,) for parameter in parameters))
            whole = _differentiated(r, replace(body, args=tuple(parameters)), [listed] * order)
            return _substituted(r, whole, parameters, list(body.args))
        moved = [
            arg for arg, parameter in zip(body.args, parameters, strict=True) if arg != parameter
        ]
        if not variables and not definition and not _is_plain(body.args[0]):
            parameters = own = [Ref(r"\text{argument}", (), r.shaper.shape(body.args[0]))]
            moved = parameters
        if moved and (not variables or (variables == own and not _depends(r, body, own[0]))):
            whole = _differentiated(r, replace(body, args=tuple(parameters)), own * order)
            return _substituted(r, whole, parameters, list(body.args))
        variables = variables or own
    if not variables:
        symbols = free_symbols(
            body, *(r.definitions[n].body for n in calls.reached(r, body) if n in r.definitions)
        )
        vectors = [
            ref for name, ref in symbols.items() if name not in r.definitions and not is_scalar(ref)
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
    root = variable.matrix if isinstance(variable, t.Entry) else variable
    if not isinstance(root, Ref):
        inner = [ref for ref in free_symbols(variable).values() if ref.domain == "real"]
        inner = (
            [] if isinstance(variable, t.Pow) and t.rational(variable.exponent) is None else inner
        )
        if len(inner) != 1 or not is_scalar(variable) or not is_scalar(inner[0]):
            raise Unreadable(f"it differentiates by {latex(variable)}")
        return t.Div(t.Partial(body, inner[0]), t.Partial(variable, inner[0]))
    names = calls.reached(r, body)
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


def bound(r: Resolver, row: Row) -> Term:
    match spell(row):
        case r"\infty" | r"+\infty":
            return t.INFINITY
        case r"-\infty":
            return t.Neg(t.INFINITY)
    return r.shaper.scalar(r.term(row), "a limit")


def evaluated(r: Resolver, body: Term, bar: Atom) -> Term:
    """`f|_{x=a}` and `[F]_a^b`."""
    if not bar.sub:
        raise Unreadable("it has a bar with no partner")
    settings = [split(item, "=") for item in split(bar.sub, ",")]
    if bar.sup is None and all(len(setting) == 2 for setting in settings):
        variables, values = ([r.term(s[side]) for s in settings] for side in (0, 1))
        return _substituted(r, body, variables, values)
    present = [ref for ref in r.integrated if ref.name in calls.reached(r, body)]
    variable = (
        r.term(settings[0][0])
        if len(settings[0]) == 2
        else present[0]
        if len(set(present)) == 1
        else None
    )
    if not isinstance(variable, Ref) or bar.sup is None or len(settings) > 1:
        raise Unreadable("it is not clear which variable its bar sets")
    ends = []
    for row in (split(bar.sup, "=")[-1], settings[0][-1]):
        end = bound(r, row)
        infinite = t.INFINITY in walk(end)
        ends.append(t.Limit(variable, end, body) if infinite else t.At(body, variable, end))
    return t.minus(*ends)


def integral(r: Resolver, atom: Atom, cursor: Cursor) -> Term:
    row, letter = _integrand(cursor)
    name = r.name(letter)
    if name.power:
        raise Unreadable("it integrates over a power")
    if not atom.scripted and _is_differential(cursor.rest[:2]):
        inner = (atom, *row, cursor.peek(), letter)  # one sign for several integrals
        return integral(r, atom, cursor.after(inner))
    variable = Ref(name.literal, (), r.shape(name.literal) if r.rank(name.literal) else SCALAR)
    with r.binding(variable):
        body = r.term(row) if row else ONE
    if not is_scalar(variable) or not is_scalar(body):
        return _over_unknown_range(r, atom, variable, body)
    r.integrated.append(variable)
    if atom.sub and atom.sup:
        low, high = (bound(r, split(script, "=")[-1]) for script in (atom.sub, atom.sup))
        return t.Integral(variable, low, high, body)
    if atom.sub and spell(atom.sub) == r"\mathbb{R}":
        return t.Integral(variable, t.Neg(t.INFINITY), t.INFINITY, body)
    opaque = any(
        isinstance(n, Ref) and n.name.endswith(")") and n.name not in r.definitions
        for n in walk(body)
    )
    if atom.scripted or opaque or name.indices or r.bound or r.place in r.scope.definitions:
        return _over_unknown_range(r, atom, variable, body)
    r.antiderivatives[variable.name] = variable
    if r.choose("integral", "an integral with no limits runs over the whole line", lenient=True):
        r.antiderivatives.clear()
        return t.Integral(variable, t.Neg(t.INFINITY), t.INFINITY, body)
    # To first order about a point, which is all that comparing derivatives needs.
    step = t.minus(variable, anchor(variable))
    start = Ref(rf"\int {latex(body)} \, d{variable.name}".replace("#", ""))
    return t.Add((start, t.Mul((step, t.At(body, variable, anchor(variable))))))


def anchor(variable: Ref) -> Ref:
    return Ref(variable.name + r"^{\text{here}}")


def _over_unknown_range(r: Resolver, atom: Atom, variable: Ref, body: Term) -> Term:
    """A weighted sum at unknown points: all that holds of it is linearity."""
    r.doubt(f"the integral over {variable.name} has no stated limits", firm=True)
    label = (spell((atom,)) + " d" + variable.name).replace("#", "")
    node = Ref(r"\text{node}" + variable.name, domain="integer")
    weight = Ref(f"{label}_{{#}}", (node,))
    place = Ref(f"{label}^{{(#)}}", (node,), variable.shape)
    count = Ref(UNNAMED_SIZE + label, domain="size")
    return t.Reduce("sum", node, ONE, count, t.Mul((weight, t.At(body, variable, place))))


def _integrand(cursor: Cursor) -> tuple[Row, Atom]:
    """The atoms up to the differential that belongs to this integral, and its variable."""
    if cursor.peek().kind == "brace" and _is_differential(cursor.peek().parts[0][-2:]):
        cursor.after(cursor.take().parts[0])
    rest, depth = cursor.rest, 0
    for place, atom in enumerate(rest):
        depth += atom.text == r"\int"
        if atom.text == r"\frac" and depth == 0 and _is_differential(atom.parts[0][-2:]):
            top = atom.parts[0][:-2] or (Atom("number", "1", atom.start, atom.start, atom.start),)
            cursor.place += place + 1
            return (*rest[:place], replace(atom, parts=(top, atom.parts[1]))), atom.parts[0][-1]
        pair = atom.parts[0] if atom.kind == "brace" else rest[place : place + 2]
        if _is_differential(pair):
            depth -= 1
            if depth < 0:
                cursor.place += place + (1 if atom.kind == "brace" else 2)
                if place == 0 and cursor.at_operand:
                    body = split(cursor.rest, lambda mark: mark.text in ("+", "-"))[0]
                    cursor.place += len(body)
                    return body, pair[1]
                return rest[:place], pair[1]
    raise Unreadable("an integral has no differential")


def _is_differential(pair: Row) -> bool:
    if len(pair) != 2 or pair[0].scripted:
        return False
    return pair[0].text in DIFFERENTIALS[1:] and pair[1].kind == "letter"


def limit(r: Resolver, atom: Atom, cursor: Cursor) -> Term:
    parts = split(atom.sub or (), r"\to")
    if len(parts) != 2 or len(parts[0]) > 2 or not all(parts):
        raise Unreadable("it is not clear what tends to what in its limit")
    name = r.name(parts[0][-1]).literal
    name = rf"\Delta {name}" if len(parts[0]) == 2 else name
    target, last = parts[1], parts[1][-1]
    side = {"+": 1, "-": -1}.get(spell(last.sup) if last.sup else last.text, 0)
    if side:
        target = (*target[:-1], replace(last, sup=None)) if last.sup else target[:-1]
    variable = Ref(name, (), SCALAR, "real" if r.domain(name) == "real" else "integer")
    if any(a.text in (r"\sum", r"\prod") and name in spell(a.sup or ()) for a in cursor.rest):
        variable = replace(variable, domain="integer")
    with r.binding(variable):
        body = r.shaper.scalar(expression.operand(r, cursor), "a limit's body")
    if (
        cursor.peek().text in ("+", "-")
        and name in spell(cursor.rest)
        and r"\lim" not in spell(cursor.rest)
    ):
        r.doubt("it is not clear how far the limit reaches", firm=True)
    powers = (node for node in walk(body) if isinstance(node, t.Pow) and free_names(node.base))
    if any(name in free_names(node.exponent) - free_names(node.base) for node in powers):
        r.doubt("its limit may rest on the size of a base", firm=True)
    return t.Limit(variable, bound(r, target), body, side)
