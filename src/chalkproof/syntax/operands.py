"""Cuts a row into operands, operators and signs."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial

from chalkproof.messages import Message, say
from chalkproof.syntax import calculus, ellipses
from chalkproof.syntax import tree as s
from chalkproof.syntax import vocabulary as v
from chalkproof.syntax.atoms import Atom, Row, Unreadable, atoms_in, cells, spell, split
from chalkproof.syntax.everyday import ARRANGEMENTS, CIS, MODULUS
from chalkproof.syntax.numbers import number, numeral
from chalkproof.syntax.optimisers import OPTIMUM, optimiser
from chalkproof.syntax.pieces import Operand, Piece, Prefix, Reach, Sign, Unknown, opaque
from chalkproof.syntax.relations import OPERATORS, ranges_under, whole_number
from chalkproof.syntax.scripts import (
    exponent,
    is_transpose,
    name_and_power,
    powered,
    scripted,
    scripts_of,
    subscript,
)
from chalkproof.syntax.tree import Parse, Tree
from chalkproof.syntax.units import parts_in

_SEPARATORS = {",": ",", ";": ";", "|": "|", r"\mid": "|", r"\|": r"\|"}
_OPTIMISERS = ("arg", "sup", "inf")
_EITHER = {r"\pm": "+", r"\mp": "-"}
_FILLERS = ("if", "for", "when", "のとき")
_OTHERWISE = ("otherwise", "else", "elsewhere", "o.w", "それ以外")
_BRACKETS = frozenset({*v.BRACKETS, *v.BRACKETS.values(), "{", "}"})


def pieces_of(row: Row, parse: Parse) -> Iterator[Piece]:
    place = 0
    while place < len(row):
        if (atom := row[place]).text in _EITHER and not atom.scripted:
            yield from (
                Sign((replace(atom, text=_EITHER[atom.text]),)),
                Operand((atom,), s.EitherSign()),
            )
            place += 1
            continue
        try:
            piece = _piece(row[place:], parse)
        except Unreadable as fault:
            piece = _unread(row[place : place + 1], fault.message, parse)
        place += len(piece.atoms)
        while isinstance(piece, Operand) and place < len(row):
            if not (longer := _extended(piece, row[place], parse)):
                break
            piece, place = longer, place + 1
        if isinstance(piece, Operand):
            s.placed(piece.tree, piece.atoms)
        yield piece


def _unread(atoms: Row, reason: Message, parse: Parse) -> Piece:
    if atoms[0].kind in ("bracket", "environment"):
        return Operand(atoms, opaque(atoms, reason, parse))
    return (
        _opaque_operator(atoms, reason, parse) if atoms[0].kind == "big" else Unknown(atoms, reason)
    )


def _opaque_operator(atoms: Row, reason: Message, parse: Parse) -> Prefix:
    sign = opaque(atoms, reason, parse)
    return Prefix(
        atoms, Reach.ROW, lambda body: s.Opaque(sign.outline, (*sign.parts, body), reason)
    )


def _piece(row: Row, parse: Parse) -> Piece:
    atom = row[0]
    if found := calculus.derivative(row, parse) or optimiser(row, parse):
        return found
    if figure := _in_several_units(row) or _phasor(row, parse):
        return figure
    if atom.kind == "unit":  # a currency, before its figure
        if atom.scripted or not row[1:] or row[1].kind != "number":
            raise Unreadable(say("{code} is not understood here", code=spell(row[:1])))
        return Operand(row[:2], s.Quantity(_enclosed(row[1], parse), atom.text))
    if atom.text == r"\int":
        return calculus.integral(row, parse)
    if atom.text == r"\lim":
        return calculus.limit(row, parse)
    if atom.kind == "big" or (atom.text in OPERATORS and atom.sub):
        ranges, operator = ranges_under(atom, parse), OPERATORS[atom.text]
        reach = Reach.SUM if operator == "sum" else Reach.PRODUCT
        letters = tuple(letter for one in ranges for letter in one.letters)
        return Prefix(row[:1], reach, partial(s.Reduction, operator, ranges), letters)
    if atom.is_name or (atom.text == "1" and atom.sub):
        return _named(row, parse)
    if atom.text == "|" and atom.sub:
        return Sign(row[:1])
    if atom.kind == "operator" and not atom.scripted:
        return Sign(row[:1])
    if atom.kind in ("operator", "mark", "relation") and atom.text != r"\infty":
        if atom.text in _BRACKETS:
            raise Unreadable(say("its {code} has no partner", code=atom.text))
        raise Unreadable(say("{code} is not understood here", code=spell(row[:1])))
    return Operand(row[:1], _enclosed(atom, parse))


def _in_several_units(row: Row) -> Operand | None:
    """2 h 30 min, as so many of its last unit."""
    if len(row) < 4 or row[1].kind != "unit":
        return None
    total, unit, end = s.Number(Fraction(0)), "", 0
    while [atom.kind for atom in row[end : end + 2] if not atom.scripted] == ["number", "unit"]:
        figure, count = number(row[end].text), parts_in(unit, row[end + 1].text)
        if not isinstance(figure, s.Number) or (end and not count):
            break
        total = replace(figure, value=total.value * count + figure.value)
        unit, end = row[end + 1].text, end + 2
    return Operand(row[:end], s.Quantity(total, unit)) if end > 2 else None


def _phasor(row: Row, parse: Parse) -> Operand | None:
    """5∠30°. An angle of a figure has a name, and no degrees."""
    if len(row) < 3 or row[0].kind not in ("number", "command") or row[1].text != r"\angle":
        return None
    atoms = row[: 4 if row[2].text == "-" else 3]
    if not any(atom.text == r"\circ" for atom in atoms_in(atoms[2:])):
        return None
    turn = s.Applied(s.Name(CIS), None, s.Group("", (parse(atoms[2:]),)))
    return Operand(atoms, s.Product((_enclosed(row[0], parse), turn), (r"\cdot",)))


def _named(row: Row, parse: Parse) -> Piece:
    atom, following = row[0], row[1] if row[1:] else None
    if atom.text in _OPTIMISERS and following:
        is_phase = atom.text == "arg" and not following.text.endswith(("max", "min"))
        why = say("{code} is not understood here", code=r"\arg") if is_phase else OPTIMUM
        return _opaque_operator(row[:1], why, parse)
    atoms = row[:1]
    if atom.text == r"\Delta" and following and following.kind == "letter" and not atom.scripted:
        atom, atoms = replace(following, text=rf"\Delta {following.text}"), row[:2]
    name, power = name_and_power(atom, parse)
    acts = following is not None and (following.kind != "operator" or following.text == "-")
    if atom.kind == "word" and v.function_word(atom.text) and acts:
        reach = Reach.LOGARITHM if atom.text in ("log", "ln") else Reach.FUNCTION
        return Prefix(atoms, reach, partial(_function, name, power, reach))
    if (
        atom.text in (*v.COMPLEX_PARTS, "cis")
        and following
        and following.kind in ("letter", "word", "command", "number")
    ):
        return Prefix(atoms, Reach.FUNCTION, partial(_function, name, power, Reach.FUNCTION))
    if atom.text == r"\mathbb{E}" and following and following.kind not in ("bracket", "operator"):
        return Prefix(atoms, Reach.TERM, lambda body: s.Applied(name, power, s.Group("", (body,))))
    return Operand(atoms, powered(name, power))


def _function(name: s.Name, power: Tree | None, reach: Reach, body: Tree) -> Tree:
    r"""`\log(1 - y)^t` is the logarithm of a power; `\sin(x)^2` is the square of a sine."""
    bare = s.Applied(name, power, s.Group("", (body,)))
    match body:
        case s.Group("", (s.Group(fence) as bracket,)) if fence in v.FENCES:
            return s.Applied(name, power, bracket)
        case s.Group(fence) if fence in v.FENCES:
            return s.Applied(name, power, body)
        case s.Scripted(s.Group(fence) as bracket, scripts) if fence in v.FENCES:
            outside = s.Applied(name, power, bracket, scripts)
            if reach is not Reach.LOGARITHM or scripts.sup is None:
                return outside
            if isinstance(scripts.sup, s.Number) and scripts.sup.value in (2, 3):
                return s.Ambiguous(s.Ambiguity.POWER, outside, bare, even=True)
    return bare


def _extended(operand: Operand, atom: Atom, parse: Parse) -> Operand | None:
    """The operand with the next atom, if that may belong to it."""
    atoms, tree = (*operand.atoms, atom), operand.tree
    if atom.text == "!" and atom.kind == "mark":
        if isinstance(tree, s.Factorial):
            return Operand(atoms, opaque(atoms, say("it has a double factorial"), parse))
        return Operand(atoms, scripted(s.Factorial(tree), scripts_of(atom, parse)))
    if atom.kind == "unit" and not atom.scripted:
        if isinstance(tree, s.Ambiguous) and atom.text.startswith("°"):
            tree = tree.second  # these degrees are no angle
        return Operand(atoms, s.Quantity(tree, atom.text))
    if atom.text not in v.FENCES or not atom.parts[0] or operand.halves:
        return None
    make: Callable[[s.Group, s.Scripts], Tree]
    match tree:
        case s.Name() as name:
            make = partial(s.Applied, name, None)
        case s.Scripted(s.Name() as name, scripts):
            make = partial(s.Applied, name, scripts.sup)
        case s.Derivative(body=s.Name()) if atom.text == "( )":
            make = partial(s.DerivativeAt, tree)
        case _:
            return None
    if isinstance(group := s.placed(_group(atom, parse), (atom,)), s.Group):
        scripts = scripts_of(atom, parse)
        halves = operand, Operand((atom,), s.placed(scripted(group, scripts), (atom,)))
        return Operand(atoms, make(group, scripts), halves)
    return None


def _enclosed(atom: Atom, parse: Parse) -> Tree:
    """A number, or something whose ends are plain."""
    scripts = scripts_of(atom, parse)
    tree: Tree
    digits = spell(atom.parts[0]) if atom.text == "( )" else atom.text
    if atom.sub and not atom.sup and (whole := numeral(digits, spell(atom.sub))):
        return s.Group("", (whole,))  # no plain figure: it has been worked out
    match atom.kind:
        case "number":
            tree = number(atom.text)
            if spell(atom.sup or ()) == r"\circ" and not atom.sub:
                half_turns = s.Quotient(tree, number("180"))
                radians = s.Product((half_turns, s.Name(r"\pi")), (r"\cdot",))
                return s.Ambiguous(s.Ambiguity.UNIT, radians, tree)
        case "bracket" if atom.text.startswith("null"):
            return evaluated(parse(atom.parts[0]), atom, parse)
        case "bracket" | "brace":
            tree = _group(atom, parse)
            if isinstance(tree, s.Column) and is_transpose(atom.sup):
                return tree
            tree = s.Group(atom.text, (tree,)) if isinstance(tree, s.Column) else tree
        case "command" if atom.text == MODULUS:
            raise Unreadable(say("{code} is not understood here", code=MODULUS))
        case "command" if atom.text == ARRANGEMENTS:
            many, few = map(parse, atom.parts)
            tree = s.Product((s.Binomial(many, few), s.Factorial(few)), (r"\cdot",))
        case "command":
            parts = map(parse, atom.parts)
            tree = {r"\frac": s.Quotient, r"\binom": s.Binomial, r"\sqrt": s.Root}[atom.text](
                *parts
            )
        case "environment":
            tree = _environment(atom, parse)
        case _:
            tree = s.Infinity()
    return scripted(s.placed(tree, (atom,)), scripts)


def evaluated(body: Tree, bar: Atom, parse: Parse) -> Tree:
    below = subscript(bar.sub, parse)
    if below is None:
        return s.Opaque(spell((bar.bare(),)), (body,), say("it has a bar with no partner"))
    return s.Evaluated(body, below, exponent(bar.sup and split(bar.sup, "=")[-1], parse))


def _group(atom: Atom, parse: Parse) -> Tree:
    def separates(inner: Atom) -> bool:
        return inner.kind == "mark" and inner.text in _SEPARATORS and not inner.scripted

    rows = split(atom.parts[0], separates)
    separators = tuple(_SEPARATORS[inner.text] for inner in atom.parts[0] if separates(inner))
    if set(separators) == {","} and atom.text in v.FENCES[:2]:
        if column := _column(rows, parse):
            return column
    return s.Group(atom.text, tuple(map(parse, rows)), separators)


def _column(items: list[Row], parse: Parse) -> Tree | None:
    """`x_1, …, x_n`, if that is what the items are."""
    texts = list(map(spell, items))
    if ellipses.DOTS not in texts:
        return None
    try:
        found = ellipses.pattern(items, texts.index(ellipses.DOTS))
    except Unreadable:
        return None
    whole = (found.first, found.low, found.end) == (0, 1, len(items))
    return s.Column(parse(found.body), parse(found.high)) if whole else None


def _environment(atom: Atom, parse: Parse) -> Tree:
    grid = cells(atom)
    if atom.text in v.CASE_ENVIRONMENTS and grid:
        return s.Cases(tuple(_branch(line, parse) for line in grid))
    if atom.text not in v.MATRIX_ENVIRONMENTS or len({len(line) for line in grid}) != 1:
        raise Unreadable(say("its {code} environment is not understood", code=atom.text))
    if 1 in (len(grid), len(grid[0])):
        if column := _column([cell for line in grid for cell in line], parse):
            return column if len(grid) > 1 else powered(column, s.Transpose(True))
    is_sparse = len(grid) == len(grid[0]) > 2 and all(line[k] for k, line in enumerate(grid))
    blank = whole_number(0) if is_sparse else parse(())  # beside a full diagonal, a blank is 0
    rows = tuple(tuple(parse(cell) if cell else blank for cell in line) for line in grid)
    matrix = s.Matrix(rows, atom.text == "vmatrix")
    if atom.text == "pmatrix" and list(map(len, rows)) == [1, 1]:
        return s.Ambiguous(s.Ambiguity.BINOMIAL, matrix, s.Binomial(rows[0][0], rows[1][0]))
    return matrix


def _branch(line: list[Row], parse: Parse) -> tuple[Tree, Tree | None]:
    value, *rest = [cell for cell in line if cell] or [()]
    words = tuple(a for cell in rest for a in cell if a.text not in (",", ".", ";", r"\quad"))
    if len(words) == 1 and words[0].text == "( )":
        words = words[0].parts[0]
    if len(words) == 1 and words[0].text.strip(" .,").lower() in _OTHERWISE:
        return parse(value), None
    return parse(value), parse(tuple(a for a in words if a.text.lower() not in _FILLERS))
