"""Functions and powers that act on each entry of a vector or a matrix, and softmax on each row."""

from collections.abc import Callable
from functools import partial

from chalkproof.bind.cues import Cue
from chalkproof.bind.keys import Key
from chalkproof.bind.usage import Use
from chalkproof.elaborate.lowering import Lowering
from chalkproof.elaborate.shaping import COLUMN, ROW
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.tree import Tree
from chalkproof.terms import tree as t
from chalkproof.terms.functions import FUNCTIONS, SOFTMAX
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.tree import ONE, Ref, Term

_OF_MATRICES = say("its power is that of a matrix, and not of each entry")
_BOUNDS: dict[str, t.Relation] = {">": ">", r"\ge": ">=", "<": "<", r"\le": "<="}
_BY_COLUMNS = say("softmax acts on each column")


def mapped(r: Lowering, array: Term, function: Callable[[Term], Term]) -> Term:
    shape = r.shaper.shape(array)
    entry = t.Entry(array, ROW if shape[0] != ONE else ONE, COLUMN if shape[1] != ONE else ONE)
    return t.Tabulate(ROW, COLUMN, shape, function(entry))


def acts_on_entries(r: Lowering, function: Key, value: Term) -> bool:
    """Its derivative is a factor of a Hadamard product, as that of an activation is."""
    if is_scalar(value) or not r.usage.has(Use.ENTRYWISE, function.family):
        return False
    r.guess(say("{x} acts on each entry", x=function.stem))
    return True


def mask(r: Lowering, test: Tree) -> Term | None:
    """The `1[Z > 0]` of a Hadamard product."""
    match test:
        case s.Relation(((array,), (s.Number(bound),)), (sign,)) if sign in _BOUNDS:
            if r.shaper.in_hadamard and not is_scalar(value := r.term(array)):
                compared = partial(t.Compare, _BOUNDS[sign], right=t.Num(bound))
                return mapped(r, value, lambda x: t.Cases(((ONE, compared(x)), (t.ZERO, None))))
    return None


def with_bias(r: Lowering, terms: list[Term]) -> list[Term]:
    """The b of a layer `Y = XW + b` is added to each row, or to each column, as its size says."""
    is_layer = r.frame.defining and (r.inference.slopes or Cue.BACKWARD in r.context.cues)
    if not is_layer or len(terms) != 2:
        return terms
    (rows, columns), bias = r.shaper.shape(terms[0]), r.shaper.shape(terms[1])
    if ONE in (rows, columns) or bias.count(ONE) != 1:
        return terms
    if bias == (ONE, columns):
        entry = t.Entry(terms[1], ONE, COLUMN)
    elif bias[1] == ONE and (bias[0] == rows) != (bias[0] == columns):
        entry = t.Entry(terms[1], ROW if bias[0] == rows else COLUMN)
    else:
        return terms
    r.guess(say("a vector that is added to a matrix is broadcast"))
    return [terms[0], t.Tabulate(ROW, COLUMN, (rows, columns), entry)]


def power(r: Lowering, base: Term, exponent: Term) -> Term | None:
    r"""As in `\tanh^2(z)`, or the `h^2` of `g \odot (1 - h^2)`."""
    count = t.rational(exponent)
    if is_scalar(base) or count is None or count < 0:
        return None
    is_vector = ONE in r.shaper.shape(base)
    is_mapped = isinstance(base, t.Call) and FUNCTIONS[base.function].entrywise
    if not (r.shaper.in_hadamard or (is_vector and is_mapped)):
        return None
    if not is_vector and r.choose(_OF_MATRICES, _OF_MATRICES, even=True):
        r.shaper.in_hadamard = False
        return None
    r.guess(say("a power acts on each entry"))
    return mapped(r, base, lambda entry: t.Pow(entry, exponent))


def softmax(r: Lowering, word: str, value: Term) -> Term:
    """Or logsumexp."""
    r.shaper.promote(value)
    rows, columns = r.shaper.shape(value)
    taken = r.reached(value)
    index = Ref(next(x for x in ("m", "l", "r", "s", "m'") if x not in taken), domain="integer")
    if columns == ONE != rows:
        total = t.Reduce("sum", index, ONE, rows, t.call("exp", t.Entry(value, index)))
        shares: Term = t.Div(t.call("exp", value), total)
        if word == "softmax" and not isinstance(value, Ref):
            r.shaper.notations[shares] = Ref(SOFTMAX, (value,), (rows, columns))
        return t.call("log", total) if word == "logsumexp" else shares
    if word == "logsumexp" or is_scalar(value):
        raise Unreadable(say("{n} is read only of a column vector", n=word))
    if is_by_columns := rows != ONE and _is_by_columns(r):
        size, other = rows, t.Entry(value, index, COLUMN)
    else:
        size, other = columns, t.Entry(value, ROW if rows != ONE else ONE, index)
    total = t.Reduce("sum", index, ONE, size, t.call("exp", other))
    shares = mapped(r, value, lambda entry: t.Div(t.call("exp", entry), total))
    if not is_by_columns:
        r.shaper.notations[shares] = Ref(SOFTMAX, (value,), (rows, columns))
    return shares


def _is_by_columns(r: Lowering) -> bool:
    said = r.context.cues & {Cue.BY_ROWS, Cue.BY_COLUMNS}
    if len(said) == 1:
        return Cue.BY_COLUMNS in said
    r.guess(say("softmax acts on each row"))
    return r.choose(_BY_COLUMNS, _BY_COLUMNS, even=bool(said))
