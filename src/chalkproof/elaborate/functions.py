"""Calls of the built-in functions."""

from functools import partial

from chalkproof.bind.conventions import LG
from chalkproof.bind.cues import Cue
from chalkproof.elaborate import blocks, entrywise
from chalkproof.elaborate.lowering import Lowering
from chalkproof.elaborate.scripts import is_inverse, raised, scripted
from chalkproof.elaborate.shaping import COLUMN, ROW
from chalkproof.elaborate.trace import Width
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.relations import whole_number
from chalkproof.syntax.vocabulary import function_word, word_of
from chalkproof.terms import tree as t
from chalkproof.terms.functions import BY_SPELLING, FUNCTIONS
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.tree import ONE, ZERO, Ref, Term

ARGUMENT = Ref(r"\text{argument}")  # stands in where a function is differentiated
_OF_ANGLES = ("sin", "cos", "tan", "cot", "sec", "csc")
_TO_ANGLES = ("arcsin", "arccos", "arctan")
_LEAST_DEGREES = 10  # nobody means so many radians
_INVERSES = {"sin": "arcsin", "cos": "arccos", "tan": "arctan", "sinh": "arsinh", "tanh": "artanh"}
_DEGREES = say("its angles are in degrees: write {code}", code=r"30^\circ")
_LG_BASES = {Cue.BINARY_LG: 2, Cue.DECIMAL_LG: 10}
_DEGREE = t.Div(t.Const("pi"), t.number(180))


def built_in_word(r: Lowering, name: s.Name) -> str | None:
    word = function_word(word_of(name.stem))
    return None if any(key.stem == name.stem for key in r.context.definitions) else word


def call(r: Lowering, word: str, tree: s.Applied) -> Term:
    power, head = tree.power, tree.head
    if is_inverse(power):
        if word not in _INVERSES:
            raise Unreadable(say("it has the inverse of {n}", n=word))
        word, power = _INVERSES[word], None
    if head.mark or not set(tree.bracket.separators) <= {","}:
        raise Unreadable(say("the arguments of {n} are not understood", n=word))
    values = list(map(r.term, tree.bracket.items))
    term = _applied(r, word, [ARGUMENT] if head.primes else values, head.sub)
    for _ in range(head.primes):
        term = t.Partial(term, ARGUMENT)
    if head.primes:
        slope = partial(t.At, term, ARGUMENT)
        term = slope(values[0]) if is_scalar(values[0]) else entrywise.mapped(r, values[0], slope)
    return scripted(r, raised(r, term, power), tree.scripts)


def _applied(r: Lowering, word: str, values: list[Term], sub: s.Subscript | None) -> Term:
    function, shaper = BY_SPELLING.get(word), r.shaper
    arity = FUNCTIONS[function].arity if function else 1
    if function == "diag" and len(values) > 1:
        values = [t.Matrix(tuple((shaper.scalar(item),) for item in values))]
    if len(values) != (arity or max(len(values), 2)):
        raise Unreadable(say("the arguments of {n} are not understood", n=word))
    value = values[0]
    if function == "log" or word == "lg":
        return _logarithm(r, word, value, sub)
    if word == "softmax" and sub and len(sub.items) == 1:
        return shaper.entry(_composite(r, word, value), [r.term(sub.items[0])])
    if sub:
        raise Unreadable(say("the subscript of {code} is not understood", code=word))
    in_degrees = Cue.DEGREES in r.context.cues or (t.rational(value) or 0) >= _LEAST_DEGREES
    if function in _OF_ANGLES and in_degrees and r.choose("degrees", _DEGREES):
        values = [t.Mul((value, _DEGREE))]
    if function in _TO_ANGLES and r.choose("degrees", _DEGREES):
        return t.Div(t.Call(function, (value,)), _DEGREE)
    if function in ("trace", "det"):
        return shaper.square_call(function, value)
    if function == "diag":
        shaper.promote(value)
        if shaper.shape(value)[1] != ONE or is_scalar(value):
            raise Unreadable(say("{n} is read only of a column vector", n=word))
    if function == "exp" and ONE not in shaper.shape(value):
        raise Unreadable(say("the exponential of a matrix has no one meaning"))
    if arity is None and not all(map(is_scalar, values)):
        shape = next(shaper.shape(item) for item in values if not is_scalar(item))
        values = shaper.alike(
            [t.Tabulate(ROW, COLUMN, shape, x) if is_scalar(x) else x for x in values]
        )
    return t.Call(function, tuple(values)) if function else _composite(r, word, value)


def logarithm(r: Lowering, value: Term) -> Term:
    """To the document's base."""
    return _logarithm(r, "log", value, None)


def _logarithm(r: Lowering, word: str, value: Term, sub: s.Subscript | None) -> Term:
    stated = r.context.log_base.value if r.context.log_base and word != "ln" else None
    base = sub.items[0] if sub else stated
    if sub and len(sub.items) > 1:
        raise Unreadable(say("the subscript of {code} is not understood", code=word))
    r.trace.logs |= word != "ln" and sub is None and (word != "lg" or base is not None)
    if word == "lg" and base is None:
        base = whole_number(_base_of_lg(r))
    if not is_scalar(value) and ONE not in r.shaper.shape(value):
        r.gap(say("the logarithm of a matrix has no one meaning"), Width.WIDE)
    if base is None or base == s.Name("e"):
        return t.call("log", value)
    return t.Div(t.call("log", value), t.call("log", r.scalar(base)))


def _base_of_lg(r: Lowering) -> int:
    shown = [base for cue, base in _LG_BASES.items() if cue in r.context.cues]
    if len(shown) != 1:
        return 2 if r.choose("lg", say("{code} has base 2, not 10", code=r"\lg"), even=True) else 10
    r.guess(LG[shown[0]])
    return shown[0]


def _composite(r: Lowering, word: str, value: Term) -> Term:
    if word == "relu":
        return _applied(r, "max", [ZERO, value], None)
    if word == "vec":
        return blocks.stacked(r, value)
    if word == "logit":
        return t.call("log", t.Div(r.shaper.scalar(value), t.minus(ONE, value)))
    if word == "softplus":
        return t.call("log", t.Add((ONE, t.call("exp", r.shaper.scalar(value)))))
    return entrywise.softmax(r, word, value)
