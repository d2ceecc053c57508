"""Calls of the built-in functions, with or without brackets."""

from __future__ import annotations

from typing import TYPE_CHECKING

from chalkproof.meaning import calls, expression, reductions
from chalkproof.meaning.cursor import Cursor
from chalkproof.meaning.ellipses import DOTS
from chalkproof.meaning.names import COMPOSITES
from chalkproof.meaning.shaping import COLUMN, ROW
from chalkproof.notation.atoms import Atom, Row, Unreadable, spell, split
from chalkproof.notation.vocabulary import FENCES
from chalkproof.terms import tree as t
from chalkproof.terms.functions import BY_SPELLING, FUNCTIONS
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.tree import ONE, ZERO, Ref, Term

if TYPE_CHECKING:
    from chalkproof.meaning.resolver import Resolver

_OF_ANGLES = ("sin", "cos", "tan", "cot", "sec", "csc")
_LEAST_DEGREES = 10  # nobody means so many radians
_INVERSES = {"sin": "arcsin", "cos": "arccos", "tan": "arctan", "sinh": "arsinh", "tanh": "artanh"}


def is_built_in(r: Resolver, atom: Atom) -> bool:
    if atom.kind != "word" or not (atom.text in BY_SPELLING or atom.text.lower() in COMPOSITES):
        return False
    return not any(key.startswith(rf"\text{{{atom.text}}}") for key in r.scope.definitions)


def call(r: Resolver, atom: Atom, cursor: Cursor) -> Term:
    word = atom.text if atom.text in BY_SPELLING else atom.text.lower()
    if word in ("max", "min") and atom.sub:
        return reductions.reduction(r, atom, cursor)
    power = atom.sup
    if power and spell(power) == "-1":
        if word not in _INVERSES:
            raise Unreadable(f"it has the inverse of {word}")
        word, power = _INVERSES[word], None
    bracket = cursor.peek()
    if bracket.kind == "brace" and len(bracket.parts[0]) == 1:
        bracket = bracket.parts[0][0] if not bracket.scripted else bracket
    if bracket.text not in FENCES or _takes_the_power(r, word, bracket):
        values, bracket = [_bare_argument(r, word, cursor)], atom.bare()
    else:
        cursor.take()
        items = split(bracket.parts[0], ",")
        is_column = BY_SPELLING.get(word) == "diag" and DOTS in map(spell, items)
        values = [expression.column(r, items)] if is_column else [r.term(item) for item in items]
    term = _apply_built_in(r, word, values, atom.sub)
    if atom.primes:
        variable = Ref(r"\text{argument}")
        term = _apply_built_in(r, word, [variable], atom.sub)
        for _ in range(atom.primes):
            term = t.Partial(term, variable)
        term = t.At(term, variable, r.shaper.scalar(values[0], "the argument of a derivative"))
    return expression.scripted(r, expression.raised(r, term, power), bracket)


def _takes_the_power(r: Resolver, word: str, bracket: Atom) -> bool:
    r"""`\log(1 - y)^t` is the logarithm of a power; `\sin(x)^2` is the square of a sine."""
    if word not in ("log", "ln") or bracket.sup is None:
        return False
    if spell(bracket.sup) not in ("2", "3"):
        return True
    text = spell((bracket,))
    return r.choose("log" + text, f"the power in log {text} may be inside or outside the logarithm")


def _bare_argument(r: Resolver, word: str, cursor: Cursor) -> Term:
    r"""`\log 2x` is `\log(2x)`; the argument ends before the next function or operator."""
    start = cursor.place
    if cursor.peek().text == "-":
        return expression.signed(r, cursor)
    if cursor.peek().kind == "brace":
        return expression.factor(r, cursor)
    factors = [expression.factor(r, cursor)]
    while cursor.at_operand and not is_built_in(r, cursor.peek()) and cursor.peek().kind != "big":
        following = cursor.peek()
        set_off = following.spaced or following.kind in ("bracket", "command")
        question = f"it is not clear where the argument of {word} ends"
        if set_off or not isinstance(factors[-1], Ref | t.Num | t.Const | t.Entry | t.Pow | t.Call):
            if not isinstance(factors[-1], t.Num) and r.choose(
                word + spell(cursor.since(start)), question
            ):
                break
        factors.append(expression.factor(r, cursor))
    value = r.shaper.multiply(factors)
    if cursor.peek().text == "/" and not is_built_in(r, cursor.peek(1)):
        question = f"it is not clear whether the division is inside the {word}"
        if value == ONE or r.choose(word + spell(cursor.since(start)) + "/", question):
            cursor.take()
            value = r.shaper.divide(value, expression.factor(r, cursor))
    return value


def _apply_built_in(r: Resolver, word: str, values: list[Term], sub: Row | None) -> Term:
    function = BY_SPELLING.get(word)
    arity = FUNCTIONS[function].arity if function else 1
    if function == "diag" and len(values) > 1:
        values = [t.Matrix(tuple((r.shaper.scalar(item, "an entry"),) for item in values))]
    if len(values) != (arity or max(len(values), 2)):
        raise Unreadable(f"{word} has the wrong number of arguments")
    value = values[0]
    if function == "log" or word == "lg":
        if word == "lg" and sub is None:
            raise Unreadable(r"\lg may have base 2 or base 10")
        base = sub or (r.scope.log_base if word == "log" else None)
        r.plain_logs |= word == "log" and base is None
        logarithm = t.call("log", value)
        if base is None or spell(base) == "e":
            return logarithm
        return t.Div(logarithm, t.call("log", r.shaper.scalar(r.term(base), "a base")))
    if word == "softmax" and sub:
        return r.shaper.entry(_composite(r, word, value), [r.term(sub)])
    if sub:
        raise Unreadable(f"the subscript of {word} is not understood")
    if function in _OF_ANGLES and (t.rational(value) or 0) >= _LEAST_DEGREES:
        if r.choose("degrees", r"its angles are in degrees: write 30^\circ", lenient=True):
            values = [expression.degrees(value)]
    if function in ("trace", "det"):
        return r.shaper.square_call(function, value)
    if function == "diag":
        r.shaper.promote(value)
        if r.shaper.shape(value)[1] != ONE or is_scalar(value):
            raise Unreadable("diag is read only of a column vector")
    if function == "exp" and ONE not in r.shaper.shape(value):
        raise Unreadable("the exponential of a matrix has no one meaning")
    if arity is None and not all(map(is_scalar, values)):
        shape = next(r.shaper.shape(item) for item in values if not is_scalar(item))
        values = [t.Tabulate(ROW, COLUMN, shape, x) if is_scalar(x) else x for x in values]
        values = r.shaper.alike(values, "compare")
    return t.Call(function, tuple(values)) if function else _composite(r, word, value)


def _composite(r: Resolver, word: str, value: Term) -> Term:
    if word == "relu":
        return _apply_built_in(r, "max", [ZERO, value], None)
    if word in ("softplus", "logit"):
        r.shaper.scalar(value, f"the argument of {word}")
        if word == "logit":
            return t.call("log", t.Div(value, t.minus(ONE, value)))
        return t.call("log", t.Add((ONE, t.call("exp", value))))
    r.shaper.promote(value)
    rows, columns = r.shaper.shape(value)
    if columns != ONE or rows == ONE:
        raise Unreadable(f"{word} is read only of a column vector")
    taken = calls.reached(r, value)
    index = Ref(
        next(letter for letter in ("m", "l", "r", "s", "m'") if letter not in taken),
        domain="integer",
    )
    total = t.Reduce("sum", index, ONE, rows, t.call("exp", t.Entry(value, index)))
    return t.call("log", total) if word == "logsumexp" else t.Div(t.call("exp", value), total)
