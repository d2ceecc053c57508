"""Relations inside a formula, the sets that they name, and the ranges under a sum."""

from dataclasses import replace
from fractions import Fraction
from typing import Literal

from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax import vocabulary as v
from chalkproof.syntax.atoms import Atom, Row, Unreadable, sides_of, spell, split
from chalkproof.syntax.ellipses import DOTS
from chalkproof.syntax.tree import Parse, Tree

OPERATORS: dict[str, s.Operator] = {r"\sum": "sum", r"\prod": "prod", "max": "max", "min": "min"}
_SIGNS: dict[str, Literal[">", ">=", "<"]] = {
    **dict.fromkeys(("+", "++", ">0"), ">"),
    **dict.fromkeys((r"\ge0", "0"), ">="),
    "-": "<",
}
_CONNECTIVES = ((False, (r"\lor", "or")), (True, (r"\land", "and")))
_ORDERS = ("<", r"\le")


def is_relation(row: Row) -> bool:
    return "relation" in [atom.kind for atom in row]


def relation(row: Row, parse: Parse) -> Tree:
    for every, words in _CONNECTIVES:
        if len(parts := split(row, words)) > 1:
            return s.Logic(every, tuple(map(parse, parts)))
    signs = tuple(atom.text for atom in row if atom.kind == "relation")
    sides = []
    for sign, side in zip(("", *signs), sides_of(row), strict=True):
        whole = set_of(side, parse) if sign == r"\in" else _counted(side, parse)
        sides.append((whole,) if whole else tuple(map(parse, split(side, ","))))
    return s.Relation(tuple(sides), signs)


def set_of(row: Row, parse: Parse) -> Tree:
    if len(row) != 1:
        return parse(row)
    atom = row[0]
    has_sizes = atom.sup is not None and spell(atom.sup) not in ("+", "*")
    bare = replace(atom, sup=None) if has_sizes else atom
    members = _number_set(bare) or _integers(bare, parse) or _listed(bare, parse) or parse((bare,))
    sizes = split(atom.sup, (r"\times", ",")) if atom.sup and has_sizes else []
    if len(sizes) == 2 and spell(sizes[1]) == "1":
        del sizes[1]
    if all(spell(size) == "1" for size in sizes):
        return s.placed(members, row)
    return s.placed(s.Power(members, tuple(map(parse, sizes))), row)


def _number_set(atom: Atom) -> Tree | None:
    letter = "R" if atom.text == "Re" else v.plain(atom.text)
    if letter not in tuple("RQZNC") or atom.text == letter != "R" or r"\mathcal" in atom.text:
        return None
    marks = spell(atom.sub or ()) or spell(atom.sup or ())
    return s.NumberSet(letter, _SIGNS.get(marks)) if not marks or marks in _SIGNS else None


def _integers(atom: Atom, parse: Parse) -> Tree | None:
    r"""`\{1, \dots, n\}` or `[n]`."""
    if atom.text == "[ ]" and len(atom.parts[0]) == 1:
        return s.Counted(1, parse(atom.parts[0]))
    return _counted(atom.parts[0], parse) if atom.text == r"\{ \}" else None


def _listed(atom: Atom, parse: Parse) -> Tree | None:
    r"""`\{\pm 1\}` has two members."""
    if atom.text != r"\{ \}" or not any(inner.text == r"\pm" for inner in atom.parts[0]):
        return None
    values: list[Tree] = []
    for item in split(atom.parts[0], ","):
        either = bool(item) and item[0].text == r"\pm"
        value = parse(item[either:])
        values += [s.Negated(value), value] if either else [value]
    return s.Group(atom.text, tuple(values), (",",) * (len(values) - 1))


def _counted(row: Row, parse: Parse) -> Tree | None:
    before, *after = split(row, DOTS)
    first = [spell(item) for item in split(before, ",") if item]
    if len(after) != 1 or not first or not all(text.isdigit() and len(text) < 9 for text in first):
        return None
    if [int(text) - place for place, text in enumerate(first)] != [int(first[0])] * len(first):
        return None
    last = [item for item in split(after[0], ",") if item]
    return s.Counted(int(first[0]), parse(last[-1]) if last else s.Infinity())


def summed_letters(limits: Row) -> list[str]:
    """The letters before the first relation: `i, j` of `i, j = 1`."""
    return [atom.text + "'" * atom.primes for atom in sides_of(limits)[0] if atom.kind == "letter"]


def ranges_under(atom: Atom, parse: Parse) -> tuple[s.Range, ...]:
    unknown = Unreadable(say("the range {code} is not understood", code=spell(atom.sub or ())))
    high = parse(atom.sup) if atom.sup else None
    match atom.sub:
        case None if high is None:
            return ()
        case (Atom(text="( )", parts=(names,)), Atom(text=r"\in"), members):
            letters = [spell(name) for name in split(names, ",")]
            if letters != summed_letters(names):
                raise unknown
            return (s.Range(tuple(letters), members=parse((members,))),)
        case (Atom(sub=(index,)), Atom(text=r"\in"), members) if index.text in v.INDEX_LETTERS:
            # Over the i for which x_i is in the set.
            those = s.Name(rf"\{{{index.text} : {spell(atom.sub)}\}}")
            return (s.Range((index.text,), members=those),)
    ranges: list[s.Range] = []
    waiting: list[str] = []
    for item in split(atom.sub or (), (",", ":", ";")):
        sides, letters = sides_of(item), summed_letters(item)
        signs = [mark.text for mark in item if mark.kind == "relation"]
        known = [letter for one in ranges for letter in one.letters]
        if len(signs) >= 2 and set(signs) <= set(_ORDERS):
            if waiting or any(len(side) != 1 or side[0].kind != "letter" for side in sides[1:-1]):
                raise unknown
            ranges += _ordered(item, parse)
            continue
        if not len(letters) == len(sides[0]) > 0 or any(a.sub or a.sup for a in sides[0]):
            raise unknown
        if not signs:
            waiting += letters
            continue
        if signs == ["="] and letters[0] not in known:
            ranges += [s.Range((x,), parse(sides[1]), high) for x in waiting + letters]
        elif signs == [r"\in"] and letters[0] not in known:
            named = set_of(sides[1], parse)
            ranges += [s.Range((x,), None, high, named) for x in waiting + letters]
        elif signs == [r"\ge"] and spell(sides[1]).isdigit() and not waiting:
            ranges.append(s.Range((letters[0],), parse(sides[1]), high or s.Infinity()))
        else:
            fresh = dict.fromkeys(x for x in waiting + letters if x not in known)
            ranges += [s.Range((x,), None, high) for x in fresh]
            ranges[-1] = replace(ranges[-1], tests=(*ranges[-1].tests, parse(item)))
        waiting = []
    return (*ranges, *(s.Range((letter,), None, high) for letter in waiting))


def _ordered(item: Row, parse: Parse) -> list[s.Range]:
    """`1 ≤ i < j ≤ n`: each inner letter runs between the ends, under the whole condition."""
    low, *letters, high = sides_of(item)
    ranges = [s.Range((spell(letter),), parse(low), parse(high)) for letter in letters]
    if len(letters) > 1 or any(atom.text == "<" for atom in item):
        ranges[-1] = replace(ranges[-1], tests=(parse(item),))
    return ranges


def whole_number(value: int) -> s.Number:
    return s.Number(Fraction(value))
