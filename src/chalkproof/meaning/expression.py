"""The grammar of expressions: sums, products and factors."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import TYPE_CHECKING

from chalkproof.meaning import (
    calls,
    conditions,
    derivatives,
    ellipses,
    expectation,
    integrals,
    reductions,
    symbols,
)
from chalkproof.meaning.cursor import END, Cursor, not_understood
from chalkproof.meaning.einstein import implied_sums
from chalkproof.meaning.heads import stated_key
from chalkproof.meaning.names import is_transpose, name_of
from chalkproof.meaning.shaping import COLUMN
from chalkproof.meaning.survey import key_of
from chalkproof.notation import vocabulary as v
from chalkproof.notation.atoms import Atom, Row, Unreadable, cells, spell, split, summands
from chalkproof.notation.printer import NORM_INDEX
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import walk
from chalkproof.terms.tree import ONE, Term

if TYPE_CHECKING:
    from chalkproof.meaning.resolver import Resolver

MAX_DIGITS = 400
_REAL_ROOT = r"a fractional power of a negative number is its real root: write \sqrt[3]{x}"
_INTEGER_PART = r"square brackets give the integer part: write \lfloor x \rfloor"
_BINOMIAL = r"a column of two is a binomial coefficient: write \binom{n}{k}"


def read(r: Resolver, row: Row) -> Term:
    cursor = Cursor(row)
    if ellipses.has_ellipsis(cursor.atoms):
        r.doubt("its ellipsis may stand for another pattern")
        return read(r, ellipses.written_out(cursor.atoms))
    if _may_be_scientific(cursor.atoms):
        r.doubt(r"its e may stand for a power of ten: write \times 10^{...}", firm=True)
    terms = [signed(r, cursor)]
    while cursor.peek().text in ("+", "-"):
        terms.append(signed(r, cursor))
    if not cursor.done:
        raise not_understood(cursor.peek())
    return r.shaper.add(terms)


def _may_be_scientific(row: Row) -> bool:
    """Like `2e-3`, with no space in it."""
    for place in range(len(row) - 3):
        match row[place : place + 4]:
            case Atom("number"), Atom(text="e", sup=None), Atom(text="+" | "-"), Atom("number"):
                if all(a.end == b.start for a, b in pairwise(row[place : place + 4])):
                    return True
    return False


def signed(r: Resolver, cursor: Cursor) -> Term:
    negations = 0
    while sign := cursor.accept("+", "-"):
        negations += sign.text == "-"
        _note_invisible(r, cursor.peek(), sign.text == "-")
    if r.survey.convention == "here":
        cursor.put_back(implied_sums(summands(cursor.rest)[0], r.bound.keys() | r.parameters))
    term = product(r, cursor)
    for _ in range(negations if negations < 3 else negations % 2):
        term = t.Neg(term)
    return term


def product(r: Resolver, cursor: Cursor) -> Term:
    start = cursor.place
    factors = run(r, cursor)
    while operator := cursor.accept(*(v.OPERATORS - {"+", "-"}), "|"):
        if operator.text == "|":
            factors = [integrals.evaluated(r, r.shaper.multiply(factors), operator)]
            if start and len(cursor.since(start)) > 1 and cursor.atoms[start - 1].text in "+-":
                r.doubt("it is not clear how much the bar covers", firm=True)
            factors += run(r, cursor) if cursor.at_operand else []
            continue
        negative = cursor.accept("-")
        place = cursor.place
        right = run(r, cursor)
        right[0] = t.Neg(right[0]) if negative else right[0]
        factors = _joined(r, operator, factors, right, cursor.since(place))
    return r.shaper.multiply(factors)


def _joined(r: Resolver, sign: Atom, left: list[Term], right: list[Term], row: Row) -> list[Term]:
    shaper = r.shaper
    if sign.text in ("/", r"\div"):
        question = f"it is not clear how much of {spell(row)} is under the slash"
        whole = len(right) == 1 or not r.choose("/" + spell(row), question)
        if whole and len(right) > 1 and not is_scalar(shaper.multiply(right)):
            whole = False
        bottom, rest = (shaper.multiply(right), []) if whole else (right[0], right[1:])
        return [shaper.divide(shaper.multiply(left), bottom), *rest]
    if sign.scripted or sign.text in (r"\pm", r"\mp"):
        raise not_understood(sign)
    first, second = shaper.multiply(left), shaper.multiply(right)
    if sign.text in (r"\odot", r"\circ"):
        for operand in (first, second) if sign.text == r"\odot" else ():
            shaper.promote(operand)
        if is_scalar(first) and is_scalar(second):
            raise not_understood(sign)
        return [t.Call("hadamard", tuple(shaper.alike([first, second], "multiply entrywise")))]
    if all(shaper.shape(side)[1] == ONE and not is_scalar(side) for side in (first, second)):
        if sign.text != r"\cdot":
            raise Unreadable(f"{sign.text} between two vectors has no one meaning")
        return [shaper.dot(first, second)]
    return left + right


def run(r: Resolver, cursor: Cursor) -> list[Term]:
    """Factors that stand side by side."""
    start = cursor.place
    factors = [factor(r, cursor)]
    while cursor.at_operand:
        if cursor.peek().kind == "number" and cursor.atoms[cursor.place - 1].kind == "number":
            raise Unreadable("two numbers stand side by side")
        factors.append(factor(r, cursor))
    atoms = cursor.since(start)
    for atom in atoms if len(factors) > 1 else ():
        _note_invisible(r, atom, True)
    match factors:
        case [t.Num(whole), t.Div(t.Num(top), t.Num(bottom))] if top < bottom and whole % 1 == 0:
            if r.choose(spell(atoms), f"{spell(atoms)} is a mixed number", lenient=True):
                return [t.Add(tuple(factors))]
    return factors


def _note_invisible(r: Resolver, atom: Atom, matters: bool) -> None:
    if matters and atom.kind == "brace" and any(a.text in ("+", "-") for a in atom.parts[0][1:]):
        r.invisible.append(atom)


def operand(r: Resolver, cursor: Cursor) -> Term:
    """What a sum or a derivative applies to: the rest of the product."""
    _note_invisible(r, cursor.peek(), True)
    return signed(r, cursor)


def factor(r: Resolver, cursor: Cursor) -> Term:
    term = derivatives.derivative(r, cursor) or _primary(r, cursor)
    while mark := cursor.accept("!"):
        if cursor.peek().text == "!":
            raise Unreadable("it has a double factorial")
        r.narrow(term, "integer")
        term = scripted(r, t.call("factorial", r.shaper.scalar(term, "a factorial's base")), mark)
    return term


def _primary(r: Resolver, cursor: Cursor) -> Term:
    key = stated_key((cursor.peek(), cursor.peek(1)))
    if key in r.scope.definitions and key and r.definition(key):
        cursor.take()
        return scripted(r, r.member(key), cursor.take())
    if special := conditions.indicator(r, cursor) or expectation.moment(r, cursor):
        return special
    atom = cursor.take()
    match atom.kind:
        case "letter" | "word" | "text":
            return calls.named(r, atom, cursor)
        case "big" if atom.text == r"\int":
            return integrals.integral(r, atom, cursor)
        case "big" if atom.text == r"\lim":
            return integrals.limit(r, atom, cursor)
        case "big":
            return reductions.reduction(r, atom, cursor)
        case "number" if atom.sub is None:
            term = _number(r, atom)
        case "number" if atom.text == "1":
            ones = symbols.symbol(r, r.name(replace(atom, kind="letter")), atom.start)
            return raised(r, ones, atom.sup)
        case "bracket" | "brace":
            return _group(r, atom)
        case "command":
            term = _command(r, atom)
        case "environment":
            term = _environment(r, atom)
        case _ if atom.text == r"\infty":
            raise Unreadable("it calculates with infinity")
        case _:
            raise not_understood(atom)
    return scripted(r, term, atom)


def _number(r: Resolver, atom: Atom) -> Term:
    if len(atom.text) > MAX_DIGITS:
        raise Unreadable(f"it has a number of more than {MAX_DIGITS} digits")
    value = Fraction(atom.text)
    return t.Num(value + half_digit(atom) if atom.start == r.rounded_up else value)


def half_digit(atom: Atom) -> Fraction:
    return Fraction(1, 2 * 10 ** len(atom.text.partition(".")[2]))


def scripted(r: Resolver, term: Term, atom: Atom) -> Term:
    """The term under the scripts of the atom that ends it."""
    if atom.primes == 1 and not is_scalar(term):
        term = r.shaper.transpose(term)
    elif atom.primes:
        term = derivatives.primed(r, term, atom.primes)
    if atom.sub is None:
        return raised(r, term, atom.sup)
    if spell(atom.sub) == "+":
        positive = t.call("max", t.ZERO, r.shaper.scalar(term, "what has a positive part"))
        return raised(r, positive, atom.sup)
    in_pairs = ONE not in r.shaper.shape(term)
    indices = name_of(atom, lambda _: True, in_pairs).lower
    if not indices:
        raise Unreadable(f"the subscript {spell(atom.sub)} is not understood here")
    first = (
        atom.sup is not None and (is_transpose(atom.sup) or spell(atom.sup) == "-1") and in_pairs
    )
    matrix = raised(r, term, atom.sup) if first else term
    entry = r.shaper.entry(matrix, [r.term(index) for index in indices])
    return entry if first else raised(r, entry, atom.sup)


def raised(r: Resolver, base: Term, script: Row | None, atom: Atom = END) -> Term:
    """`atom` is the base as written, if it is a name."""
    if script is None:
        return base
    if len(script) == 2 and script[0].text == "-" and is_transpose(script[1:]):
        if _transposes(r, base, script[1], atom):
            return r.shaper.transpose(r.shaper.power(base, t.Neg(ONE)))
    if is_transpose(script) and _transposes(r, base, script[0], atom):
        return r.shaper.transpose(base)
    if spell(script) == r"\circ" and isinstance(base, t.Num):
        return degrees(base)
    if spell(script) == "t" and not is_scalar(base) and "t" not in r.bound:
        return r.shaper.transpose(base)
    if spell(script) == "-1" and isinstance(base, t.Mul):
        if sum(1 for name in r.shaper.candidates(base) if name[:1].isupper()) > 1:
            r.shaper.promote(base, matrix=True)
    exponent = r.term(script)
    if (fraction := t.rational(exponent)) and fraction.denominator in (3, 5, 7, 9):
        if is_scalar(base) and r.choose("odd root", _REAL_ROOT, lenient=True):
            root = t.call("root", base, t.number(fraction.denominator))
            return t.Pow(root, t.number(fraction.numerator))
    return r.shaper.power(base, exponent)


def degrees(angle: Term) -> Term:
    return t.Div(t.Mul((angle, t.Const("pi"))), t.number(180))


def _transposes(r: Resolver, base: Term, mark: Atom, atom: Atom) -> bool:
    if mark.text != "T" or any(isinstance(n, Term) and not is_scalar(n) for n in walk(base)):
        return True
    if isinstance(base, t.Num | t.Const) or not any(r.shaper.candidates(base)):
        return atom is not END and r.survey.has("transposed", key_of(atom))
    return not (r.survey.has("index", "T") or r.survey.has("alone", "T") or r.is_known("T"))


def _group(r: Resolver, atom: Atom) -> Term:
    inside, fence = atom.parts[0], atom.text.partition(" ")[0]
    if fence == "null" or (fence == "[" and atom.sub and atom.sup and r.integrated):
        return integrals.evaluated(r, r.term(inside), atom)
    if size := reductions.size_of_set(r, atom):
        return scripted(r, size, atom)
    if fence in ("(", "[") and ellipses.DOTS in map(spell, split(inside, ",")):
        listed = column(r, split(inside, ","))
        if is_transpose(atom.sup):
            return listed
        return scripted(r, _as_row_or_column(r, listed, atom), atom)
    items = [r.term(item) for item in split(inside, ",")]
    shaper, term = r.shaper, items[0]
    match fence, len(items):
        case r"\langle", 2:
            term = shaper.dot(*items)
        case "(" | "[", count if count > 1:
            term = t.Matrix(tuple((shaper.scalar(item, "an entry"),) for item in items))
            if is_transpose(atom.sup):
                return term
            term = _as_row_or_column(r, term, atom)
        case r"\|", 1:
            return raised(r, _norm(r, term, atom.sub), atom.sup)
        case "|", 1 if is_scalar(term):
            term = t.call("abs", term)
        case "|", 1:
            term = (
                t.call("norm", term)
                if ONE in shaper.shape(term)
                else shaper.square_call("det", term)
            )
        case r"\lfloor" | r"\lceil", 1:
            term = t.call(fence[2:], term)
        case "", 1:
            _note_invisible(r, atom, atom.scripted)
        case "[", 1 if _may_be_integer_part(r, atom, term):
            term = t.call("floor", term)
        case "(" | "[" | r"\{", 1 if atom.text in v.FENCES:
            pass
        case _:
            raise Unreadable(f"the brackets of {spell((atom,))} are not understood")
    return scripted(r, term, atom)


def _may_be_integer_part(r: Resolver, bracket: Atom, inside: Term) -> bool:
    """Gauss's `[n/2]`: round one quotient, root or decimal, the brackets group nothing."""
    match inside:
        case t.Div() | t.Num() | t.Neg(t.Div() | t.Num()) | t.Call("sqrt") if is_scalar(inside):
            return bracket.text == "[ ]" and r.choose("[]", _INTEGER_PART, lenient=True)
    return False


def _as_row_or_column(r: Resolver, listed: Term, atom: Atom) -> Term:
    r.doubt("a list may be a point, a row or a column")
    is_row = r.choose(spell((atom,)), f"{spell((atom,))} may be a row or a column")
    return t.call("transpose", listed) if is_row else listed


def column(r: Resolver, items: list[Row]) -> Term:
    """`x_1, …, x_n`."""
    found = ellipses.pattern(items, [spell(item) for item in items].index(ellipses.DOTS))
    if (found.first, found.low, found.end) != (0, 1, len(items)):
        raise Unreadable(ellipses.UNCLEAR)
    index, size = t.Ref(ellipses.INDEX, domain="integer"), r.size(found.high)
    with r.binding(index):
        entry = r.shaper.scalar(r.term(found.body), "an entry")
    for node in walk(entry):
        if isinstance(node, t.Entry) and node.row == index:
            r.inference.unify(r.shaper.shape(node.matrix)[0], size)
    return t.Tabulate(index, COLUMN, (size, ONE), entry)


def _norm(r: Resolver, term: Term, kind: Row | None) -> Term:
    r.shaper.promote(term)
    which = spell(kind or ()).removeprefix(r"\mathrm{").strip("}")
    if is_scalar(term):
        return t.call("abs", term)
    rows, columns = r.shaper.shape(term)
    if which == "F" or (which in ("", "2") and ONE in (rows, columns)):
        return t.call("norm", term)
    if which in ("1", r"\infty") and columns == ONE:
        index = t.Ref(NORM_INDEX, domain="integer")
        size = t.call("abs", t.Entry(term, index))
        return t.Reduce("sum" if which == "1" else "max", index, ONE, rows, size)
    raise Unreadable(r"it is not clear which norm is meant; \|A\|_F is read")


def _command(r: Resolver, atom: Atom) -> Term:
    parts = [r.term(part) for part in atom.parts]
    if atom.text == r"\frac":
        return r.shaper.divide(*parts)
    for part in parts:
        r.shaper.scalar(part, f"an argument of {atom.text}")
    if atom.text == r"\binom":
        return _binomial(r, *parts)
    for degree in parts[1:]:
        r.narrow(degree, "size")
    return t.call("root" if parts[1:] else "sqrt", *parts)


def _binomial(r: Resolver, top: Term, bottom: Term) -> Term:
    r.narrow(top, "size" if isinstance(top, t.Ref) else "integer")
    r.narrow(bottom, "integer")
    return t.call("binomial", top, bottom)


def _environment(r: Resolver, atom: Atom) -> Term:
    if atom.text in v.CASE_ENVIRONMENTS:
        return conditions.cases(r, atom)
    grid = cells(atom)
    if atom.text not in v.MATRIX_ENVIRONMENTS or len({len(line) for line in grid}) != 1:
        raise Unreadable(f"its {atom.text} environment is not understood")
    flat = [cell for line in grid for cell in line]
    if ellipses.DOTS in map(spell, flat) and 1 in (len(grid), len(grid[0])):
        return column(r, flat) if len(grid) > 1 else t.call("transpose", column(r, flat))
    rows = tuple(tuple(r.term(cell) for cell in line) for line in grid)
    if not all(is_scalar(entry) for line in rows for entry in line):
        raise Unreadable("it has a block matrix")
    if atom.text == "pmatrix" and [len(line) for line in rows] == [1, 1]:
        if r.choose("binomial", _BINOMIAL, lenient=True):
            return _binomial(r, rows[0][0], rows[1][0])
    r.shaper.size_by_entries(rows)
    matrix = rows[0][0] if len(rows) == len(rows[0]) == 1 else t.Matrix(rows)
    return r.shaper.square_call("det", matrix) if atom.text == "vmatrix" else matrix
