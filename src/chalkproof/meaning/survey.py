"""How a document uses its letters, gathered before any formula is resolved."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, TypeAlias

from chalkproof.meaning.names import (
    INDEX_LETTERS,
    is_bold,
    is_capital,
    is_transpose,
    letter_of,
    plain,
    stem_of,
)
from chalkproof.notation.atoms import Atom, Row, atoms_in, rows_in, sides_of, spell

Use: TypeAlias = Literal[
    "value",  # stands in an expression with no bracket after it
    "alone",  # nothing at all is written after it
    "called",  # has a plain argument list after it
    "transposed",
    "scalar",  # is a whole denominator or exponent, or is compared with a number
    "index",  # is bound by a sum
    "indexed",  # `x` has a letter for a subscript; `x_n`, that letter
    "differentiated",  # `y`, and `y(x` for its derivative by x
    "variable",  # of a derivative
    "complement",  # 1 - it
    "random",
    "primed",  # its prime is a transpose
    "set",  # a sum runs over its members
]
Fact: TypeAlias = tuple[Use, str]
Convention: TypeAlias = Literal["here", "perhaps"] | None  # whether a repeated index is summed

# What holds for the whole document; other uses speak only for their section.
LASTING: frozenset[Use] = frozenset({"called", "index", "indexed", "random"})
_EINSTEIN = re.compile(
    r"Einstein(.s)? (notation|summation|convention)|summation convention"
    r"|アインシュタインの?縮約|縮約(記法|規則|規約)"
)
_DENIAL = re.compile(
    r"\b(no|not|never|without|avoid\w*|suspend\w*)\b|n't\b|ない|ません|[わせ]ず", re.I
)
_NO_SUM = re.compile(r"\b(no (implied )?sum(mation)?|not summed)\b|和を[と取]らない", re.I)
_MODULAR = re.compile(r"\b[pb]?mod(ulo)?\b|\\mathbb\{[ZF]\}(_\{[\dnpq]|/)|合同式")
_MATRICES = re.compile(r"matri[xc]|行列", re.IGNORECASE)
DIFFERENTIALS = (r"\partial", "d", r"\mathrm{d}")


@dataclass(frozen=True)
class Survey:
    facts: frozenset[Fact] = frozenset()
    bold: Mapping[str, str] = field(default_factory=dict)  # the first spelling of each bold letter
    convention: Convention = None
    modular: bool = False  # the section may calculate with residues
    limits: Mapping[str, Atom] = field(default_factory=dict)  # a sum that gives an index a range

    def has(self, use: Use, key: str) -> bool:
        return (use, key) in self.facts

    def is_index(self, letter: str) -> bool:
        return letter in INDEX_LETTERS or self.has("index", letter)


def key_of(atom: Atom) -> str:
    """`x`, `x_` or `x^`: all members of a family are used alike."""
    upper = atom.sup is not None and atom.sup[0].text == "( )"
    return stem_of(atom) + "_" * (atom.sub is not None) + "^" * upper


def template_key(template: str) -> str:
    stem = template.partition("_")[0].partition("^")[0].partition("(")[0].rstrip("'")
    return stem + "_" * ("_" in template) + "^" * ("^{(" in template)


def is_differential_quotient(atom: Atom) -> bool:
    return atom.text == r"\frac" and all(p and p[0].text in DIFFERENTIALS for p in atom.parts)


def is_plain_argument(row: Row) -> bool:
    if any(atom.kind == "relation" or atom.text in (",", ";", "|", r"\mid", r"\|") for atom in row):
        return True
    if len(row) != 1 or (row[0].sup and row[0].sup[0].text not in ("( )", "*")):
        return False
    return row[0].kind == "number" or row[0].is_name or row[0].text == r"\cdot"


def facts_in(whole: Row) -> Iterator[Fact]:
    if len(whole) == 1 and whole[0].is_name and not whole[0].scripted:
        return  # a letter that the prose mentions
    scripts = {id(script) for atom in atoms_in(whole) for script in (atom.sub, atom.sup)}
    for row in rows_in(whole):
        if id(row) in scripts and (is_transpose(row) or all(atom.is_name for atom in row)):
            continue  # a label or an index, more likely than a value
        for place, atom in enumerate(row):
            following = row[place + 1] if place + 1 < len(row) else None
            if atom.is_name:
                slope = place and row[place - 1].text == r"\nabla"  # ∇Jᵀ says nothing of J
                yield from (
                    f for f in _name_facts(atom, following) if not slope or f[0] != "transposed"
                )
                if place >= 2 and (row[place - 2].text, row[place - 1].text) == ("1", "-"):
                    yield "complement", key_of(atom)
            if place >= 2 and following and following.text == "( )" and row[place - 1].text == "=":
                if atom.is_name and spell(row[place - 2 : place - 1]) == spell((atom,)):
                    yield "differentiated", key_of(atom)  # y = y(x)
            if atom.text in ("<", ">") and 0 < place < len(row) - 1:
                for name, number in (
                    (row[place - 1], row[place + 1]),
                    (row[place + 1], row[place - 1]),
                ):
                    if len(row) in (3, 5) and name.kind == "letter" and number.kind == "number":
                        yield "scalar", key_of(name)
            yield from _structure_facts(atom, row[place + 1 :][:2])


def _name_facts(atom: Atom, following: Atom | None) -> Iterator[Fact]:
    key = key_of(atom)
    if following is None or following.text != "( )":
        yield "value", key
        if following is None or following.kind in ("operator", "relation") or atom.scripted:
            yield "alone", key
    elif is_plain_argument(following.parts[0]):
        yield "called", key
    last = atom.sup[-1:] if atom.sup and atom.sup[0].text in ("( )", "-", "*") else atom.sup
    if last and is_transpose(last) and (last[0].text != "T" or (following and following.is_name)):
        yield "transposed", key
    if last and spell(atom.sup or ()) == "-1" and is_capital(key):
        if following is None or following.text != "( )":
            yield "transposed", key  # only matrices are inverted like this
    if any(inner.kind == "letter" and inner.text.islower() for inner in atom.sub or ()):
        yield from (("indexed", atom.text), ("indexed", f"{atom.text}_{spell(atom.sub or ())}"))
    if following and following.text == r"\sim":
        yield "random", key
    if following and plain(atom.text) in ("E", "Var", "var") and following.kind == "bracket":
        inside = following.parts[0]
        if (
            len(inside) == 1
            and inside[0].kind == "letter"
            and (atom.text, following.text) != ("E", "( )")
        ):
            yield "random", key_of(inside[0])


def _structure_facts(atom: Atom, after: Row) -> Iterator[Fact]:
    scalars = [atom.sup] if not is_transpose(atom.sup) or atom.kind == "big" else []
    if atom.text == r"\frac":
        top, bottom = atom.parts
        if is_differential_quotient(atom):
            variables = [key_of(a) for a in bottom if a.is_name and a.text not in DIFFERENTIALS]
            operand = [inner for inner in top[1:] if inner.text not in ("log", "ln")]
            if operand and operand[0].is_name and all(a.kind == "bracket" for a in operand[1:]):
                key = key_of(operand[0])
                for variable in filter(key.__ne__, variables):
                    yield from (("differentiated", key), ("differentiated", f"{key}({variable}"))
            yield from (("variable", variable) for variable in variables)
        else:
            scalars.append(bottom)
    if atom.text in (r"\nabla", r"\partial") and after and after[0].is_name:
        if atom.sub or (atom.text == r"\nabla" and (len(after) == 1 or not after[0].sup)):
            if len(after) == 1 or after[1].kind in ("bracket", "relation", "operator"):
                if [key_of(after[0])] != [key_of(a) for a in atom.sub or ()]:
                    yield "differentiated", key_of(after[0])
    if atom.text in (r"\sum", r"\prod", "max", "min") and atom.sub:
        for index in summed_letters(atom.sub):
            yield "index", index
        if len(atom.sub) == 3 and atom.sub[1].text == r"\in":
            yield "set", spell(atom.sub[2:])
        yield from (("index", a.text) for a in atom.sup or () if a.kind == "letter")
    for row in scalars:
        for inner in row or ():
            if inner.kind == "letter" and not is_bold(inner.text) and len(row or ()) <= 2:
                yield "scalar", key_of(inner)


def summed_letters(limits: Row) -> list[str]:
    """The letters before the first relation: `i, j` of `i, j = 1`."""
    first = sides_of(limits)[0]
    return [atom.text + "'" * atom.primes for atom in first if atom.kind == "letter"]


def lasting_survey(rows: Iterable[Row], known: Survey) -> Survey:
    facts, bold = set(known.facts), dict(known.bold)
    for row in rows:
        for use, key in facts_in(row):
            if use in LASTING or (use == "transposed" and is_capital(key)):
                facts.add((use, key))
        for atom in atoms_in(row):
            if atom.kind == "letter" and is_bold(atom.text):
                bold.setdefault(bold_key(atom.text), atom.text)
    return Survey(frozenset(facts), bold)


def bold_key(stem: str) -> str:
    return stem.replace(r"\boldsymbol", r"\mathbf") if is_bold(stem) else _embolden(stem)


def _embolden(stem: str) -> str:
    before, letter, after = stem.rpartition(plain(stem))
    return rf"{before}\mathbf{{{letter}}}{after}"


def section_survey(rows: list[Row], prose: str, lasting: Survey, earlier: Survey) -> Survey:
    limits: dict[str, Atom] = {}
    for atom in (atom for row in rows for atom in atoms_in(row)):
        if atom.text in (r"\sum", r"\prod") and atom.sub:
            ranged = atom.sup or any(inner.text == r"\in" for inner in atom.sub)
            if ranged and len(letters := summed_letters(atom.sub)) == 1:
                limits.setdefault(letters[0], atom)
    facts = lasting.facts.union(*map(facts_in, rows))
    primed = [
        pair
        for whole in rows
        for row in rows_in(whole)
        for pair in pairwise(row)
        if pair[0].primes == 1
    ]
    if any(a.is_name and (a.text, 0) == (b.text, b.primes) for a, b in primed):  # as in X'X
        marked = [a for row in rows for a in atoms_in(row) if a.primes == 1 and a.kind == "letter"]
        uses: tuple[Use, ...] = ("primed", "transposed")
        facts |= {
            (use, key_of(a)) for a in marked for use in uses if ("called", key_of(a)) not in facts
        }
    if _MATRICES.search(prose):
        facts |= {("transposed", key) for row in rows for key in _adjacent_capitals(row)}
    return Survey(
        facts,
        lasting.bold,
        _convention(prose, earlier.convention),
        bool(_MODULAR.search(prose + "".join(map(spell, rows)))),
        {**earlier.limits, **limits},
    )


def _convention(prose: str, earlier: Convention) -> Convention:
    """Sums are supplied only where the prose names the convention and nowhere sets it aside."""
    sentences = [one for one in re.split("[.。]", prose) if _EINSTEIN.search(one)]
    if not sentences:
        return "perhaps" if earlier or "縮約" in prose else None  # that word also means a reduction
    return "perhaps" if any(map(_DENIAL.search, sentences)) or _NO_SUM.search(prose) else "here"


def _adjacent_capitals(whole: Row) -> Iterator[str]:
    for row in rows_in(whole):
        for pair in pairwise(row):
            if all(a.kind == "letter" and is_capital(a.text) and not a.sub for a in pair):
                yield from map(key_of, pair)


def restricted(survey: Survey, letters: set[str]) -> Survey:
    return Survey(
        frozenset(fact for fact in survey.facts if letter_of(fact[1]) in letters),
        {key: stem for key, stem in survey.bold.items() if letter_of(stem) in letters},
        survey.convention,
        survey.modular,
        {key: atom for key, atom in survey.limits.items() if letter_of(key) in letters},
    )
