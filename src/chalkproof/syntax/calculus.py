"""Derivatives, integrals and limits in all their spellings.

Each function takes the atoms from its sign onwards, and gives the piece that they begin with.
"""

from dataclasses import replace
from functools import partial

from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Atom, Row, Unreadable, atoms_in, spell, split, summands
from chalkproof.syntax.pieces import Operand, Piece, Prefix, Reach
from chalkproof.syntax.relations import whole_number
from chalkproof.syntax.scripts import is_transpose, name_and_power, scripted, scripts_of
from chalkproof.syntax.tree import Parse
from chalkproof.syntax.vocabulary import DIFFERENTIALS, PARTIAL

MAX_ORDER = 6


def derivative(row: Row, parse: Parse) -> Piece | None:
    atom = row[0]
    if atom.text == r"\frac" and all(part and part[0].text in DIFFERENTIALS for part in atom.parts):
        top, bottom = atom.parts
        if len(bottom) > 1 and bottom[1].kind != "operator" and not top[0].sub:
            return _quotient(row[:1], top, bottom, scripts_of(atom, parse), parse)
    if atom.text in DIFFERENTIALS and not atom.sub:
        slash = next((place for place, other in enumerate(row) if other.kind == "operator"), 0)
        if 0 < slash < len(row) - 2 and (row[slash].text, row[slash + 1].text) == ("/", atom.text):
            end = slash + 3
            while end + 1 < len(row) and row[end].text == atom.text and atom.sup:
                end += 2
            return _quotient(row[:end], row[:slash], row[slash + 1 : end], s.NO_SCRIPTS, parse)
    if atom.text == r"\nabla" or (atom.text == PARTIAL and atom.sub):
        if atom.sub and len(split(atom.sub, ",")) > 1:
            raise Unreadable(say("it differentiates by several variables at once"))
        variable = parse(atom.sub) if atom.sub else None
        return Prefix(row[:1], Reach.GRADIENT, partial(s.Gradient, variable, _order(atom)))
    return None


def _order(mark: Atom) -> int:
    text = spell(mark.sup) if mark.sup else "1"
    if text not in map(str, range(1, MAX_ORDER + 1)):
        raise Unreadable(say("it has a derivative of order {x}", x=text))
    return int(text)


def _quotient(atoms: Row, top: Row, bottom: Row, scripts: s.Scripts, parse: Parse) -> Piece:
    order = _order(top[0])
    rows = split(bottom, bottom[0].text)[1:]
    if len(rows) < order:
        repeated: list[Row] = []
        for row in filter(None, rows):
            last = row[-1]
            power = 1 if is_transpose(last.sup) else _order(last if last.sup else bottom[0])
            repeated += [(*row[:-1], replace(last, sup=None)) if power > 1 else row] * power
        rows = repeated
    if len(rows) != order or not all(rows):
        raise Unreadable(say("the orders in a derivative do not agree"))
    make = partial(s.Derivative, top[0].text == PARTIAL, tuple(map(parse, reversed(rows))))
    if len(top) > 1:
        return Operand(atoms, scripted(s.placed(make(parse(top[1:])), atoms), scripts))
    if scripts is not s.NO_SCRIPTS:
        raise Unreadable(say("it has a power of a differential operator"))
    return Prefix(atoms, Reach.DERIVATIVE, make)


def integral(row: Row, parse: Parse) -> Piece:
    sign = row[0]
    body, letters, length = _integrand(row[1:])
    tree = parse(body) if body else whole_number(1)
    while not sign.scripted and _is_differential(row[length + 1 : length + 3]):
        letters.append(row[length + 2])  # one sign for several integrals
        length += 2
    low, high = (_end(end, letters, parse) if end else None for end in (sign.sub, sign.sup))
    if isinstance(low, s.Relation) and high and not isinstance(high, s.Relation):
        high = replace(low, sides=(low.sides[0], (high,)))
    for letter in letters:
        name, power = name_and_power(letter, parse)
        if power:
            raise Unreadable(say("it integrates over a power"))
        tree = s.Integral(name, tree, low, high, spell((sign,)))
    return Operand(row[: length + 1], tree)


def _end(row: Row, letters: list[Atom], parse: Parse) -> s.Tree:
    """`x = 0` stays a relation if x is not the variable of the integral."""
    *names, value = split(row, "=")
    is_other = len(names) == 1 and spell(names[0]) not in (spell((one,)) for one in letters)
    return parse(row if is_other else value)


def _integrand(rest: Row) -> tuple[Row, list[Atom], int]:
    """The integrand, the variable of its differential, and the number of atoms that they take."""
    depth = 0
    for place, atom in enumerate(rest):
        depth += atom.text == r"\int"
        if depth == 0 and (found := _parted(atom)):
            after = summands(rest[place + 1 :])[0]
            words = {one.text for one in atoms_in(after)}
            after = after if found[1].text in words and r"\int" not in words else ()
            return (*rest[:place], found[0], *after), [found[1]], place + 1 + len(after)
        pair = atom.parts[0] if atom.kind == "brace" else rest[place : place + 2]
        if _is_differential(pair) and (depth := depth - 1) < 0:
            end = place + (1 if atom.kind == "brace" else 2)
            after = summands(rest[end:])[0]
            if place == 0 and after and after[0].kind != "operator":  # as physicists write it
                return after, [pair[1]], end + len(after)
            return rest[:place], [pair[1]], end
    raise Unreadable(say("an integral has no differential"))


def _parted(atom: Atom) -> tuple[Atom, Atom] | None:
    """A bracket or a fraction without the differential that is a factor in it, and its letter."""
    if atom.scripted or not (atom.kind == "brace" or atom.text in (r"\frac", "( )", "[ ]")):
        return None
    inside, *below = atom.parts
    if (
        atom.kind == "brace"
        and len(inside) == 2
        or any(x and x[0].text in DIFFERENTIALS for x in below)
    ):
        return None
    if len(list(filter(None, summands(inside)))) != 1 or any(x.text == r"\int" for x in inside):
        return None
    one = Atom("number", "1", atom.start, atom.start, atom.start)
    for place, inner in enumerate(inside):
        pair = inner.parts[0] if inner.kind == "brace" else inside[place : place + 2]
        before, after = inside[:place], inside[place + (1 if inner.kind == "brace" else 2) :]
        if _is_differential(pair) and (not after or _is_divisor(after)):
            kept = before[:-1] if before and before[-1].text == r"\cdot" else before
            kept = kept if kept and kept[-1].kind != "operator" else (*kept, one)
            return replace(atom, parts=((*kept, *after), *below)), pair[1]
        if inner is inside[-1] and (found := _parted(inner)):
            return replace(atom, parts=((*before, found[0]), *below)), found[1]
    return None


def _is_divisor(row: Row) -> bool:
    return row[0].text == "/" and bool(row[1:]) and row[1].text not in DIFFERENTIALS


def _is_differential(pair: Row) -> bool:
    if len(pair) != 2 or pair[0].scripted:
        return False
    return pair[0].text in DIFFERENTIALS and pair[0].text != PARTIAL and pair[1].kind == "letter"


def limit(row: Row, parse: Parse) -> Piece:
    parts = split(row[0].sub or (), r"\to")
    if len(parts) != 2 or not all(parts) or not isinstance(variable := parse(parts[0]), s.Name):
        raise Unreadable(say("it is not clear what tends to what in its limit"))
    target, last = parts[1], parts[1][-1]
    side = {"+": 1, "-": -1}.get(spell(last.sup) if last.sup else last.text, 0)
    if side:
        target = (*target[:-1], replace(last, sup=None)) if last.sup else target[:-1]
    make = partial(s.Limit, variable, parse(target), side)
    return Prefix(row[:1], Reach.SUM, make, (variable.stem,))
