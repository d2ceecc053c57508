"""Names and their scripts: which are a part of the name, and which a power."""

from dataclasses import replace

from chalkproof.syntax import vocabulary as v
from chalkproof.syntax.atoms import Atom, Row, atoms_in, spell, split
from chalkproof.syntax.tree import (
    NO_SCRIPTS,
    Name,
    Parse,
    Scripted,
    Scripts,
    Subscript,
    Transpose,
    Tree,
    placed,
)

_LABEL_MARKS = frozenset({"*", "+", "-", r"\star", r"\dagger", r"\circ", r"\perp", r"\prime"})
_LABEL_WORDS = ("new", "old", "opt", "out", "MAP", "ML", "MLE", "OLS")


def is_transpose(script: Row | None) -> bool:
    return script is not None and len(script) == 1 and script[0].text in v.TRANSPOSES


def stem_of(atom: Atom) -> str:
    is_word = atom.kind in ("word", "text") and not atom.text.startswith("\\")
    return rf"\text{{{atom.text}}}" if is_word else atom.text


def name_and_power(atom: Atom, parse: Parse) -> tuple[Name, Tree | None]:
    stem = stem_of(atom)
    if not atom.scripted:
        return placed(Name(stem), (atom,)), None
    mark, step, power = _superscript(atom.sup or (), stem)
    sub = subscript(atom.sub, parse, v.is_capital(stem))
    name = Name(stem, sub, atom.primes, mark, parse(step) if step else None, spell(step))
    return placed(name, (atom,)), exponent(power, parse)


def _superscript(row: Row, stem: str) -> tuple[str, Row, Row]:
    """Its label, the step in that label, and the power that is left."""
    if not row or stem in ("e", r"\mathrm{e}"):
        return "", (), row
    first = row[0]
    inside = first.parts[0] if first.kind == "bracket" and not first.scripted else ()
    if first.text in ("( )", "[ ]") and _is_step(inside):
        return f"^{{{first.text.replace(' ', '#')}}}", inside, row[1:]
    if first.text in _LABEL_MARKS and (first.text not in "+-" or len(row) == 1):
        return f"^{{{spell(row[:1])}}}", (), row[1:]
    worded = all(atom.kind in ("word", "text") for atom in inside or row)
    if (worded and len(row) == 1) or spell(row) in _LABEL_WORDS or "," in map(_text, inside or row):
        return f"^{{{spell(row)}}}", (), ()
    return "", (), row


def _text(atom: Atom) -> str:
    return atom.text


def _is_step(row: Row) -> bool:
    """`k`, `2` or `k + 1`."""
    if len(row) == 3 and row[1].text in "+-" and row[2].kind == "number":
        return row[0].text in v.STEP_LETTERS or row[0].text.isupper()
    return len(row) == 1 and row[0].kind in ("letter", "number") and not row[0].scripted


def exponent(row: Row | None, parse: Parse) -> Tree | None:
    if not row:
        return None
    inverse = len(row) == 2 and row[0].text == "-"
    if is_transpose(row[inverse:]) and not row[-1].scripted:
        return placed(Transpose(row[-1].text != "T", inverse), row)
    return parse(row)


def scripts_of(atom: Atom, parse: Parse) -> Scripts:
    if not atom.scripted:
        return NO_SCRIPTS
    return Scripts(subscript(atom.sub, parse), exponent(atom.sup, parse), atom.primes)


def scripted(tree: Tree, scripts: Scripts) -> Tree:
    return tree if scripts is NO_SCRIPTS else Scripted(tree, scripts)


def powered(tree: Tree, power: Tree | None) -> Tree:
    return Scripted(tree, Scripts(sup=power)) if power else tree


def subscript(row: Row | None, parse: Parse, may_pair: bool = False) -> Subscript | None:
    if not row:
        return None
    rows = split(row, ",")
    items = tuple(map(parse, rows))
    if len(row) == 1 and row[0].kind == "letter" and row[0].text.isalpha() and not row[0].scripted:
        letter = row[0].text  # the commonest, which is an index however it is taken
        return placed(Subscript(letter, items, items, items, "#", (letter,)), row)

    def parsed(pieces: list[Row]) -> tuple[Tree, ...]:
        return items if pieces == rows else tuple(map(parse, pieces))

    letters: list[str] = []
    label = spell(_with_holes(row, letters))
    indices, paired = _indices(row, may_pair, False), _indices(row, True, True)
    found = Subscript(spell(row), items, parsed(indices), parsed(paired), label, tuple(letters))
    return placed(found, row)


def _indices(sub: Row, may_pair: bool, digits_pair: bool) -> list[Row]:
    for atom in atoms_in(sub):
        if atom.kind not in ("number", "letter", "bracket") and atom.text not in ("+", "-", ","):
            return []
    rows = split(sub, ",")
    if not all(rows) or any(row[-1].kind == "operator" or row[0].text == "-" for row in rows):
        return []
    if len(rows) > 1 or any(atom.kind == "operator" for atom in sub):
        return rows
    first = sub[0]
    if digits_pair and len(sub) == 1 and first.text.isdigit() and len(first.text) == 2:
        return [(replace(first, text=digit),) for digit in first.text]
    if len(sub) == 2 and first.kind == "number" and first.text not in "01" and not may_pair:
        return [sub]
    return [(atom,) for atom in sub]


def _with_holes(row: Row, letters: list[str]) -> Row:
    """`#` for each letter, in the order in which `spell` writes. `rms` spells a word, and stays."""
    plain = [atom.text for atom in row if atom.text.isalpha() and not atom.scripted]
    spells = len(plain) == len(row) > 1 and not set(plain) <= v.INDEX_LETTERS

    def holed(atom: Atom) -> Atom:
        if atom.kind == "letter" and not spells:
            letters.append(atom.text)
            atom = replace(atom, text="#")
        parts = tuple(_with_holes(part, letters) for part in atom.parts)
        sub, sup = (script and _with_holes(script, letters) for script in (atom.sub, atom.sup))
        return replace(atom, parts=parts, sub=sub, sup=sup)

    return tuple(map(holed, row))
