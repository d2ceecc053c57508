"""A step as a reader sees it: terms and factors, and which of them are new in its line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from chalkproof.judge.edits import is_variable
from chalkproof.results import Step
from chalkproof.slips import Range
from chalkproof.syntax.atoms import Atom, Row, atoms_in, spell, split
from chalkproof.syntax.tex import atoms_of

_SIGNS = ("+", "-", r"\pm", r"\mp")
_LAYOUT = ("&", r"\\", r"\quad")
_COMMAS = (",", ";", "|", r"\mid", r"\|")
_JOINTS = (r"\cdot", r"\times")
_DIFFERENTIALS = ("d", r"\mathrm{d}", r"\partial")
_FUNCTION = re.compile(r"[fghpqEFLOPRo]|\\(sigma|phi|pi|Gamma)|\\math(bb|cal|rm)\{.*")


@dataclass(frozen=True)
class Term:
    sign: Atom | None
    atoms: Row
    place: int  # in its sum, from 0
    among: int  # the number of terms in that sum
    within: tuple["Term", ...] = ()  # the terms that hold it, the outermost first

    @property
    def negative(self) -> bool:
        return self.sign is not None and self.sign.text == "-"

    @property
    def spelling(self) -> tuple[bool, str]:
        return self.negative, spell(self.atoms)

    @cached_property
    def factors(self) -> list[Row]:
        """A function is one with its argument, and a differential with its variable."""
        groups: list[Row] = []
        for atom in self.atoms:
            if groups and _goes_on(groups[-1], atom):
                groups[-1] += (atom,)
            else:
                groups.append((atom,))
        return [group for group in groups if group[0].text not in _JOINTS]

    def besides(self, factor: Row) -> Row:
        return tuple(atom for other in self.factors if other is not factor for atom in other)


def _goes_on(group: Row, atom: Atom) -> bool:
    first, last = group[0], group[-1]
    if last.text in ("/", *_DIFFERENTIALS) or atom.text in ("/", "!"):
        return atom.text not in _JOINTS
    if first.kind == "word":  # as far as a reader takes `\log 2 \pi` to reach
        return last.kind == "word" or (last.kind != "bracket" and _is_argument(last, atom))
    return last.kind == "letter" and _is_call(last, atom)


def _is_argument(last: Atom, atom: Atom) -> bool:
    return _is_call(last, atom) or (atom.kind == "letter" and not atom.spaced)


def _is_call(head: Atom, bracket: Atom) -> bool:
    if bracket.text not in ("( )", "[ ]"):
        return False
    is_sum = len(sums := list(sums_of(bracket.parts[0]))) == 1 and len(sums[0]) > 1
    return not is_sum or (bool(_FUNCTION.fullmatch(head.text)) and not head.scripted)


def sums_of(row: Row, within: tuple[Term, ...] = ()) -> Iterator[list[Term]]:
    """One sum, or one for each argument of a list."""
    for part in split(tuple(atom for atom in row if atom.text not in _LAYOUT), _COMMAS):
        signs = [None, *(atom for atom in part if atom.text in _SIGNS)]
        signed = [pair for pair in zip(signs, split(part, _SIGNS), strict=True) if pair[1]]
        yield [Term(*pair, place, len(signed), within) for place, pair in enumerate(signed)]


def terms_of(row: Row) -> list[Term]:
    return [term for terms in sums_of(row) for term in terms]


def terms_in(
    row: Row, passed: frozenset[str] = frozenset(), within: tuple[Term, ...] = ()
) -> Iterator[Term]:
    """At every depth, but not in the atoms whose spelling is to be `passed`."""
    for term in (term for terms in sums_of(row, within) for term in terms):
        yield term
        for atom in term.atoms:
            if not is_derivative(atom) and spell((atom,)) not in passed:
                for inner in _values_in(atom):
                    yield from terms_in(inner, passed, (*within, term))


def _values_in(atom: Atom) -> Sequence[Row]:
    if atom.kind == "environment":
        return split(atom.parts[0], _LAYOUT)
    return [atom.sup] if atom.text == "e" and atom.sup else atom.parts


def is_derivative(atom: Atom) -> bool:
    if atom.text == r"\frac":
        return all(part and part[0].text in _DIFFERENTIALS for part in atom.parts)
    return atom.text == r"\nabla"


def is_operator(factor: Row) -> bool:
    """It acts on what follows, or closes an integral."""
    first = factor[0]
    acts = first.text == r"\frac" and is_derivative(first) and len(first.parts[0]) == 1
    return acts or first.kind in ("big", "mark", "operator") or first.text in _DIFFERENTIALS


def letters(row: Row) -> frozenset[str]:
    return frozenset(atom.text for atom in atoms_in(row) if is_variable(atom))


def span(row: Row) -> Range:
    return row[0].start, row[-1].end


def whole_number(row: Row) -> int | None:
    text = spell(row)
    return int(text) if re.fullmatch(r"-?[0-9]{1,9}", text) else None


@dataclass(frozen=True)
class Relation:
    left: Row
    sign: str
    right: Row


@dataclass(frozen=True)
class Move:
    """A step in the text of its formula. `earlier` is the relation before one that stands alone.

    If the step opens its formula with no left side, that side is in `text` after `end`.
    """

    text: str
    end: int
    step: Relation
    sign: Range
    earlier: Relation | None
    definitions: Row  # those that the step puts in
    following: Row  # the next line of its chain

    def of(self, row: Row) -> str:
        return self.text[slice(*span(row))]

    def quote(self, row: Row) -> str | Range:
        """As a piece of a slip."""
        return span(row) if row[0].start < self.end else self.of(row)

    def repeats(self, row: Row) -> bool:
        """Whether the line has it twice, so that a change to one would show."""
        return spell(self.step.right).count(spell(row)) > 1

    @cached_property
    def before(self) -> list[Row]:
        return [self.step.left, *([self.earlier.left, self.earlier.right] if self.earlier else [])]

    @cached_property
    def old_terms(self) -> list[Term]:
        return [term for row in self.before for term in terms_in(row)]

    @cached_property
    def old_atoms(self) -> list[Atom]:
        return [atom for row in self.before for atom in atoms_in(row)]

    @cached_property
    def _old_spellings(self) -> frozenset[str]:
        return frozenset(spell((atom,)) for atom in (*self.old_atoms, *atoms_in(self.definitions)))

    @cached_property
    def new_terms(self) -> list[Term]:
        """Those that the step made. What it only copied takes no slip."""
        old = {term.spelling for term in (*self.old_terms, *terms_in(self.definitions))}
        terms = terms_in(self.step.right, self._old_spellings)
        return [term for term in terms if term.spelling not in old]

    def is_echoed(self, place: Range) -> bool:
        """Whether the next line copies the term at that place, and so shows a change to it."""
        copied = {term.spelling for term in terms_in(self.following)}
        return any(
            term.spelling in copied
            and (term.sign or term.atoms[0]).start < place[1]
            and place[0] < term.atoms[-1].end
            for term in terms_of(self.step.right)
        )

    def is_new(self, atom: Atom) -> bool:
        return spell((atom,)) not in self._old_spellings

    def is_gone(self, atom: Atom) -> bool:
        return spell((atom,)) not in spell(self.step.right)

    def had(self, *texts: str) -> bool:
        return any(atom.text in texts for atom in self.old_atoms)

    @property
    def differentiates(self) -> bool:
        left, right = (sum(map(is_derivative, atoms_in(row))) for row in self.sides)
        return left > right

    @property
    def sides(self) -> tuple[Row, Row]:
        return self.step.left, self.step.right


def moves_of(text: str, steps: Sequence[Step]) -> Iterator[Move]:
    """One for each step of a formula."""
    end, text = len(text), f"{text} {steps[0].left}"
    last = Relation((), "", _side(text, (end, len(text))))
    for step, after in zip_longest(steps, steps[1:]):
        own = step.layout.left
        left = _side(text, own) if own else last.right
        relation = Relation(left, step.relation, _side(text, step.layout.right))
        earlier = last if own and last.sign else None
        bodies = (used.text.partition("=")[2] for used in step.used if used.kind == "definition")
        following = _side(text, after.layout.right) if after and not after.layout.left else ()
        yield Move(
            text, end, relation, step.layout.sign, earlier, atoms_of(", ".join(bodies)), following
        )
        last = relation


def _side(text: str, place: Range) -> Row:
    """The atoms of a range, with their places in the whole."""
    return atoms_of(" " * place[0] + text[slice(*place)])
