"""The small edits that mend the slips people make, the commonest first."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from chalkproof.bind.conventions import COMPLEX_LETTERS, UNIT_LETTERS
from chalkproof.syntax.atoms import Atom, Row, atoms_in, cells, rows_in, spell, split
from chalkproof.syntax.scripts import is_transpose
from chalkproof.syntax.vocabulary import accent_of, plain
from chalkproof.terms.functions import BY_SPELLING

_OPTIMUM = re.compile(r"(?P<arg>arg[\\, }]*?|(?<![a-z]))(?P<slash>\\?)(?P<word>max|min)(?![a-z])")
DETERMINANT = r"\det"
_FACTORS, _MOST_FACTORS = ("letter", "number"), 8
_COUNTING = frozenset("ijkmnN")
_SET_SIGNS = {r"\cap": r"\cup", r"\cup": r"\cap"}
_SWAPS = [
    (r"\sum", r"\prod"),
    ("sin", "cos", "tan"),
    ("sinh", "cosh", "tanh"),
    ("log", "exp"),
    ("ln", "exp"),
]


@dataclass(frozen=True)
class Edit:
    """Replaces `start` to `end` of a formula's text."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Site:
    """A side to edit, and the names and pieces that the lines around it offer."""

    text: str
    row: Row
    names: Sequence[str]
    neighbours: Sequence[Row]
    is_complex: bool = False

    def of(self, start: int, end: int) -> str:
        return self.text[start:end]

    def replace(self, start: int, end: int, text: str) -> Edit:
        """A script of one token needs braces to become more; a command needs a space after it."""
        in_script = self.text[:start].rstrip().endswith(("_", "^"))
        braced = start < end and self.text[start] == "{" and self.text[end - 1] == "}"
        if braced or (in_script and len(text) != 1):
            text = f"{{{text}}}"
        elif text[:1].isalpha() and self.text[:start].rpartition("\\")[2].isalpha():
            text = " " * ("\\" in self.text[:start]) + text
        if (
            text.rpartition("\\")[2].isalpha()
            and "\\" in text
            and self.text[end : end + 1].isalpha()
        ):
            text += " "
        return Edit(start, end, text)

    def over(self, atom: Atom, text: str) -> Edit:
        return self.replace(atom.start, atom.end, text)

    def before(self, atom: Atom, text: str) -> Edit:
        if self.text[: atom.start].rstrip().endswith(("_", "^")):
            return self.over(atom, text + self.of(atom.start, atom.end))
        return self.replace(atom.start, atom.start, text)

    def after(self, atom: Atom, text: str) -> Edit:
        if self.text[: atom.start].rstrip().endswith(("_", "^")):
            return self.over(atom, self.of(atom.start, atom.end) + text)
        return Edit(atom.end, atom.end, text)

    def atoms(self, *kinds: str) -> Iterator[Atom]:
        return (atom for atom in atoms_in(self.row) if atom.kind in kinds)

    def rows(self) -> Iterator[Row]:
        return (row for row in rows_in(self.row) if row)

    def value_rows(self) -> Iterator[Row]:
        """The rows that are not subscripts or limits."""
        scripts = (s for a in atoms_in(self.row) for s in (a.sub, a.kind == "big" and a.sup) if s)
        subscripts = {id(row) for script in scripts for row in rows_in(script)}
        return (row for row in self.rows() if id(row) not in subscripts)


def terms_of(row: Row) -> list[Row]:
    return [
        term for term in split(row, lambda atom: atom.text in ("+", "-", "&", r"\\", ",")) if term
    ]


def name_end(text: str, atom: Atom) -> int:
    """Where a name ends, if it is written with its subscript before any power."""
    if atom.sup is None:
        return atom.end
    if atom.sub is None or atom.sub[0].start > atom.sup[0].start:
        return atom.stem
    return (
        text.rfind("^", atom.stem, atom.sup[0].start + 1)
        if "^" in text[atom.stem : atom.end]
        else atom.end
    )


def is_variable(atom: Atom) -> bool:
    operator = atom.text in (r"\partial", r"\mathrm{d}") or atom.text.startswith(r"\mathbb")
    return atom.kind == "letter" and not operator and not is_transpose((atom,))


def _signs(site: Site) -> Iterator[Edit]:
    for row in site.rows():
        for place, atom in enumerate(row):
            leading = place == 0 or row[place - 1].kind == "operator"
            if atom.text in ("+", "-") and atom.kind == "operator":
                yield site.over(atom, "" if leading else "+" if atom.text == "-" else "-")
    for row in site.value_rows():
        if row[0].kind not in ("operator", "mark"):
            yield site.before(row[0], "-")


def _negation(site: Site) -> Iterator[Edit]:
    """A whole sum with the wrong sign."""
    if len(terms_of(site.row)) > 1:
        start, end = site.row[0].start, site.row[-1].end
        yield Edit(start, end, rf"-\left({site.of(start, end)}\right)")


def _indices(site: Site) -> Iterator[Edit]:
    """Another member of the same family, or another index or limit."""
    for atom in filter(is_variable, site.atoms("letter")):
        end = name_end(site.text, atom)
        for name in site.names:
            if name.partition("_")[0] == site.of(atom.start, atom.stem) and name != site.of(
                atom.start, end
            ):
                yield site.replace(atom.start, end, name)
    letters = {
        a.text: None
        for row in (site.row, *site.neighbours)
        for x in atoms_in(row)
        if x.sub or x.kind == "big"
        for script in (x.sub, x.sup)
        for a in script or ()
        if a.kind == "letter" and not is_transpose((a,))
    }
    for atom in atoms_in(site.row):
        for inner in (*(atom.sub or ()), *(atom.sup or () if atom.kind == "big" else ())):
            if inner.kind in ("letter", "number") and not inner.scripted:
                yield from (site.over(inner, letter) for letter in letters if letter != inner.text)
                if inner.kind == "letter":
                    yield from (site.after(inner, shift) for shift in ("+1", "-1"))
        if atom.kind == "letter" and atom.sub and len(atom.sub) in (2, 3):
            first, last = atom.sub[0], atom.sub[-1]
            swapped = (
                site.of(last.start, last.end)
                + site.of(first.end, last.start)
                + site.of(first.start, first.end)
            )
            yield Edit(first.start, last.end, swapped)


def _numbers(site: Site) -> Iterator[Edit]:
    near = dict.fromkeys(atom.text for row in site.neighbours for atom in atoms_in(row))
    offered = [Decimal(text) for text in near if text.isascii() and text.isdigit() and text[1:]][:6]
    idle: dict[Atom, Decimal] = {}  # x^1, 1x and 2/2 are for a deletion to mend
    for atom in atoms_in(site.row):
        if atom.sup and len(atom.sup) == 1 and atom.kind != "big":
            idle[atom.sup[0]] = Decimal(1)
        if atom.text == "2" and atom in site.row[:-1] and not atom.sup:
            following = site.row[site.row.index(atom) + 1]
            idle |= {} if following.kind == "mark" else {atom: Decimal(1)}
        if atom.text == r"\frac" and all(
            spell(part).isdigit() and len(part) == 1 for part in atom.parts
        ):
            (top,), (bottom,) = atom.parts
            idle |= {top: Decimal(bottom.text), bottom: Decimal(top.text)}
    places = {
        row[-1] for atom in atoms_in(site.row) if (row := atom.sub) and spell(row[-2:-1]) in "=,"
    }
    places |= set(site.row) if len(site.row) == 1 else set()  # only there is a 0 an honest mistake
    places |= {
        cell[0] for x in site.atoms("environment") for row in cells(x) for cell in row if cell
    }
    for atom in (atom for atom in site.atoms("number") if atom.text.replace(".", "").isdigit()):
        value = Decimal(atom.text)
        others = [value + 1, value - 1, value * 2, value / 2]
        others += [value + 2, value - 2, value * 10, value / 10, *offered]
        for other in others:
            if (
                (other > 0 or (other == 0 and atom in places))
                and (other % 1 == 0 or "." in atom.text)
                and other != idle.get(atom)
            ):
                yield site.replace(atom.start, atom.stem, f"{other:f}")


def _squares(site: Site) -> Iterator[Edit]:
    figures = {atom.end for atom in site.atoms("number")}  # 2² is no way to mend a 2
    return (edit for edit in _powers(site) if edit.text == "^2" and edit.start not in figures)


def _powers(site: Site) -> Iterator[Edit]:
    for row in site.value_rows():
        for atom in row:
            if atom.kind not in ("letter", "bracket", "number", "command") or is_transpose((atom,)):
                continue
            if atom.sup is None and atom.text != "1":
                powers = ["^2", "^{-1}", *([r"^\top"] * (atom.kind in ("letter", "bracket"))), "^3"]
                yield from (site.after(atom, power) for power in powers)
            elif (
                atom.sup
                and (end := name_end(site.text, atom)) < atom.end
                and not (atom.sub and end == atom.stem)
            ):
                yield Edit(end, atom.end, "")


def _exponents(site: Site) -> Iterator[Edit]:
    """A letter in an exponent, out by one."""
    for power in (atom.sup for row in site.value_rows() for atom in row if atom.kind != "big"):
        if power and len(power) == 1 and power[0].text in _COUNTING:
            yield from (site.after(power[0], shift) for shift in ("-1", "+1"))


def _lost_factors(site: Site) -> Iterator[Edit]:
    """One that other terms of the side still have, so it was not taken to be 1."""
    letters = (atom for row in site.value_rows() for atom in row if is_variable(atom))
    factors = list({spell((atom,)): site.of(atom.start, atom.end) for atom in letters}.items())
    for term in (term for row in site.value_rows() for term in terms_of(row)):
        own = {spell((atom,)) for atom in term}
        for text in (text for spelt, text in factors[:_MOST_FACTORS] if spelt not in own):
            yield from (site.after(atom, " " + text) for atom in term if atom.kind in _FACTORS)


def _lost_signs(site: Site) -> Iterator[Edit]:
    """A term that has run into the sum or the fraction after it."""
    for first, second in (pair for row in site.value_rows() for pair in pairwise(row)):
        if first.kind in ("letter", "bracket") and (
            second.kind == "big" or second.text == r"\frac"
        ):
            yield from (site.before(second, f"{sign} ") for sign in "+-")


def _stray_factors(site: Site) -> Iterator[Edit]:
    terms = (term for row in site.value_rows() for term in terms_of(row) if len(term) > 1)
    return (site.over(atom, "") for term in terms for atom in term if is_variable(atom))


def _symbols(site: Site) -> Iterator[Edit]:
    stems = dict.fromkeys(name.partition("_")[0] for name in site.names if "_" in name)
    for row in site.value_rows():
        for atom in row:
            if is_variable(atom) or atom.text == "1":
                end = name_end(site.text, atom)
                yield from (site.replace(atom.start, end, name) for name in site.names)
            if is_variable(atom) and atom.sub:
                yield from (site.replace(atom.start, atom.stem, stem) for stem in stems)


def _letters(site: Site) -> Iterator[Edit]:
    """One letter for another, wherever it stands."""
    rows = (site.row, *site.neighbours)
    letters = {a.text: None for row in rows for a in atoms_in(row) if is_variable(a)}
    for atom in filter(is_variable, site.atoms("letter")):
        yield from (site.replace(atom.start, atom.stem, x) for x in letters if x != atom.text)


def _imaginary(site: Site) -> Iterator[Edit]:
    """An imaginary unit that is left out of a number, or a conjugate's bar."""
    letters = [a.text for row in (site.row, *site.neighbours) for a in atoms_in(row)]
    units = dict.fromkeys(x for x in letters if x in UNIT_LETTERS) if site.is_complex else {}
    for atom in (atom for row in site.value_rows() for atom in row if site.is_complex):
        if atom.kind == "number" and not atom.scripted:
            yield from (site.after(atom, unit) for unit in units)
        elif atom.text in COMPLEX_LETTERS:
            yield site.replace(atom.start, atom.stem, rf"\bar{{{atom.text}}}")
        elif atom.kind == "letter" and accent_of(atom.text) == r"\bar":
            yield site.replace(atom.start, atom.stem, plain(atom.text))


def _factors(site: Site) -> Iterator[Edit]:
    for row in site.value_rows():
        for term in terms_of(row):
            joint = r" \cdot " if term[0].kind == "number" else " "
            yield from (site.before(term[0], factor + joint) for factor in ("2", r"\frac{1}{2}"))
            if len(term) > 1:
                yield from (site.over(atom, "") for atom in term if atom.kind != "operator")


def _shapes(site: Site) -> Iterator[Edit]:
    """A fraction upside down, a wrong operator or function, factors in the wrong order."""
    for atom in site.atoms("command"):
        if atom.text == r"\frac" and all(atom.parts):
            top, bottom = (site.of(part[0].start, part[-1].end) for part in atom.parts)
            yield site.replace(atom.start, atom.stem, rf"\frac{{{bottom}}}{{{top}}}")
            yield site.replace(
                atom.start, atom.stem, top if len(terms_of(atom.parts[0])) == 1 else f"({top})"
            )
    ones = {a for row in site.rows() for a, b in pairwise(row) if spell((b,)) == "1"}
    for atom in (x for x in site.atoms("operator") if x.text not in (r"\pm", r"\mp")):
        others = () if atom.text in ("+", "-") else ("+", "-", "/")
        yield from (site.over(atom, x) for x in (*others, *[r"\cdot"] * (atom not in ones)))
    yield from _optima(site)
    for atom in site.atoms("big", "word"):
        for other in (word for group in _SWAPS if atom.text in group for word in group):
            yield site.replace(atom.start, atom.stem, "\\" + other.lstrip("\\"))
    for row in site.value_rows():
        for first, second in pairwise(row):
            if all(a.kind in ("letter", "bracket") for a in (first, second)):
                if any(
                    a.kind == "bracket" or plain(a.text)[:1].isupper() or a.sup
                    for a in (first, second)
                ):
                    yield Edit(
                        first.start,
                        second.end,
                        f"{site.of(second.start, second.end)} {site.of(first.start, first.end)}",
                    )


def _transposes(site: Site) -> Iterator[Edit]:
    for atom in (atom for row in site.value_rows() for atom in row if atom.sup is None):
        if is_variable(atom) or atom.kind == "bracket":
            yield site.after(atom, r"^\top")
        elif atom.text == r"\frac" and spell(atom.parts[0][:1]) == r"\partial":
            yield site.over(atom, rf"\left({site.of(atom.start, atom.end)}\right)^\top")


def _determinant(site: Site) -> Iterator[Edit]:
    """A matrix where its determinant is meant."""
    atoms = [atom for atom in site.row if atom.text not in ("&", r"\\", ",", ".")]
    if len(atoms) == 1 and any(site.atoms("environment")):
        yield site.before(atoms[0], DETERMINANT + " ")


def _cell_signs(site: Site) -> Iterator[Edit]:
    grids = map(cells, site.atoms("environment"))
    starts = (cell[0] for grid in grids for row in grid for cell in row if cell)
    yield from (site.before(atom, "-") for atom in starts if atom.kind != "operator")


def _exchanges(site: Site) -> Iterator[Edit]:
    """Two matrices in each other's places, as in `GᵀX` for `XᵀG`."""
    matrices = (atom for atom in site.atoms("letter") if is_variable(atom) and atom.text != "I")
    letters = sorted(matrices, key=lambda atom: atom.start)
    names = [(atom.start, name_end(site.text, atom)) for atom in letters]
    for place, (start, end) in enumerate(names):
        for later, last in names[place + 1 : place + 4]:
            if end <= later and site.of(start, end) != site.of(later, last):
                between = site.of(end, later) or " " * (site.text[later] == "\\")
                yield site.replace(
                    start, last, site.of(later, last) + between + site.of(start, end)
                )


def _densities(site: Site) -> Iterator[Edit]:
    """The sides of a bar the wrong way round, ∩ for ∪, or a density that has lost its logarithm."""
    logs = any(atom.text in ("log", "ln") for row in site.neighbours for atom in atoms_in(row))
    for row in site.value_rows():
        for before, head, bracket in zip((None, *row), row, row[1:], strict=False):
            if not head.is_name or bracket.kind != "bracket":
                continue
            if len(halves := split(bracket.parts[0], ("|", r"\mid", r"\|"))) == 2 and all(halves):
                (start, cut), (resume, end) = ((half[0].start, half[-1].end) for half in halves)
                bar = site.of(cut, resume).strip()
                yield Edit(start, end, f"{site.of(resume, end)} {bar} {site.of(start, cut)}")
            for sign in (atom for atom in bracket.parts[0] if atom.text in _SET_SIGNS):
                yield site.over(sign, _SET_SIGNS[sign.text])
            if logs and head.text in ("p", "q", r"\pi") and not (before and before.kind == "word"):
                yield site.before(head, r"\log ")


def _means(site: Site) -> Iterator[Edit]:
    """A random variable that has lost its expectation."""
    pairs = (pair for row in site.neighbours for inner in rows_in(row) for pair in pairwise(inner))
    for head, bracket in pairs:
        if plain(head.text) == "E" and not head.scripted and bracket.text == "[ ]":
            inside = {atom.text for atom in bracket.parts[0] if plain(atom.text) >= "D"}
            for atom in (atom for atom in site.row if atom.text in inside and atom.text.isupper()):
                yield site.over(atom, f"{head.text}[{site.of(atom.start, atom.end)}]")


def _terms(site: Site) -> Iterator[Edit]:
    """A term too many, or one of a neighbouring line's that was dropped."""
    offered = {
        spell(term): None
        for row in site.neighbours
        for inner in rows_in(row)
        for term in terms_of(inner)
    }
    texts = [
        "1",
        *site.names,
        *(text for text in offered if 1 < len(text) < 60 and "=" not in text.partition("_")[0]),
    ]
    for row in site.value_rows():
        for place, atom in enumerate(row):
            if atom.text in ("+", "-") and (terms := terms_of(row[place:])):
                yield Edit(atom.start, terms[0][-1].end, "")
        if row[0].kind != "operator" and len(terms := terms_of(row)) > 1:
            yield Edit(row[0].start, terms[0][-1].end, "")
    for text in dict.fromkeys(texts):
        for row in site.value_rows():
            if row is site.row or len(terms_of(row)) > 1:
                yield from (site.after(row[-1], f" {sign} {text}") for sign in "+-")
        yield site.before(site.row[0], text + " ")


def _wrappers(site: Site) -> Iterator[Edit]:
    """A function, a factor or a power that was left out, or a function too many."""
    for row in site.value_rows():
        for place, atom in enumerate(row):
            text = site.of(atom.start, atom.end)
            if atom.kind in ("letter", "command") and not is_transpose((atom,)):
                yield site.before(atom, r"\log ")
                yield from (site.over(atom, f) for f in (rf"\exp({text})", rf"\sqrt{{{text}}}"))
                yield site.replace(
                    atom.start,
                    name_end(site.text, atom),
                    f"|{site.of(atom.start, name_end(site.text, atom))}|",
                )
            if atom.text == r"\sqrt" and atom.parts[0]:
                yield site.over(atom, f"({site.of(atom.parts[0][0].start, atom.parts[0][-1].end)})")
            if atom.text in BY_SPELLING and place + 1 < len(row):
                yield Edit(
                    atom.start, row[place + 1].end, f"|{site.of(atom.start, row[place + 1].end)}|"
                )
    sizes = [name for name in site.names if len(name) == 1]
    for row in site.value_rows():
        for term in terms_of(row):
            for name in site.names:
                yield site.before(term[0], name + " ")
                yield site.after(term[-1], f" / {name}")
            yield from (site.after(a, f"^{size}") for a in term if not a.sup for size in sizes)


def _optima(site: Site) -> Iterator[Edit]:
    """A maximum for a minimum, and its value for its place."""
    for found in _OPTIMUM.finditer(site.text, site.row[0].start, site.row[-1].end):
        yield Edit(*found.span("word"), "min" if found["word"] == "max" else "max")
        if found["slash"] and not found["arg"]:
            yield Edit(*found.span(), r"\arg" + found[0])


def _transplants(site: Site) -> Iterator[Edit]:
    """A piece of a neighbouring line, put in place of one here or beside it."""
    pieces = {
        spell((atom,)): None
        for row in site.neighbours
        for atom in atoms_in(row)
        if atom.parts or atom.sup
    }
    for piece in (piece for piece in pieces if len(piece) < 60):
        for row in site.value_rows():
            for atom in row:
                if atom.kind not in ("operator", "mark", "big", "word"):
                    yield site.over(atom, piece)
                    yield site.after(atom, " " + piece)


Family = Callable[[Site], Iterator[Edit]]

# Edits so small that one which makes a step provable is itself evidence of a slip.
_COMMONEST = (_signs, _squares, _indices, _numbers)
SLIGHT: tuple[Family, ...] = (*_COMMONEST, _powers, _letters)  # of one token
TELLING: tuple[Family, ...] = (
    _negation,
    *_COMMONEST,
    _shapes,
    _powers,
    _symbols,
    _factors,
    _letters,
)
TELLING += (_exponents, _imaginary, _densities, _means)
OF_MISFITS: tuple[Family, ...] = (_determinant, _stray_factors)
LOST: tuple[Family, ...] = (_lost_signs, _lost_factors)
OF_MATRICES: tuple[Family, ...] = (_cell_signs, _transposes, _exchanges)
DROPPED: tuple[Family, ...] = (_terms,)
LARGER: tuple[Family, ...] = (_wrappers, _transplants)
