"""`arg max` and `arg min`, in all their spellings."""

import re
from dataclasses import replace

from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Atom, Row, split
from chalkproof.syntax.pieces import Prefix, Reach, opaque
from chalkproof.syntax.tree import Parse, Tree

OPTIMUM = say("it has an optimum over a real variable")
_WORD = re.compile("arg ?(max|min)", re.IGNORECASE)
_MOST_ATOMS = 4  # of `argmax` with no backslash: three letters and a word


def as_one_word(row: Row) -> Atom | None:
    """If that is all that the row spells."""
    found = _WORD.fullmatch("".join(map(_text, row)))
    below = [atom.sub for atom in row if atom.sub]
    if not found or below[1:] or any(atom.sup for atom in row):
        return None
    word, sub = "arg" + found[1].lower(), next(iter(below), None)
    return replace(row[-1], kind="word", text=word, parts=(), start=row[0].start, sub=sub)


def _text(atom: Atom) -> str:
    return "".join(map(_text, atom.parts[0])) if atom.kind == "brace" else atom.text


def optimiser(row: Row, parse: Parse) -> Prefix | None:
    """The piece that the row begins with, if it is one of these."""
    if _text(row[0])[:1] not in "aA":
        return None
    for count in range(1, min(len(row), _MOST_ATOMS + 1)):
        if word := as_one_word(row[:count]):
            break
    else:
        return None
    sign = opaque((word,), OPTIMUM, parse)
    under = tuple(map(parse, split(word.sub, (",", ":", ";")))) if word.sub else ()

    def make(body: Tree) -> Tree:
        operator: s.Operator = "max" if word.text == "argmax" else "min"
        return s.Optimiser(sign.outline, (*sign.parts, body), OPTIMUM, operator, under)

    return Prefix(row[:count], Reach.ROW, make)
