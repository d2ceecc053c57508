"""Integrals, limits, and the bars that evaluate an expression."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from chalkproof.meaning import calls, derivatives, expression
from chalkproof.meaning.cursor import Cursor
from chalkproof.meaning.survey import DIFFERENTIALS
from chalkproof.notation.atoms import Atom, Row, Unreadable, spell, split, summands
from chalkproof.notation.printer import latex
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import free_names, walk
from chalkproof.terms.tree import ONE, SCALAR, UNNAMED_SIZE, Ref, Term, is_function_name

if TYPE_CHECKING:
    from chalkproof.meaning.resolver import Resolver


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
        return derivatives.substituted(r, body, variables, values)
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
        return integral(r, atom, cursor.put_back(inner))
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
        isinstance(n, Ref) and is_function_name(n.name) and n.name not in r.definitions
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
        cursor.put_back(cursor.take().parts[0])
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
                    body = summands(cursor.rest)[0]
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
