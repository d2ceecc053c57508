"""The equations that an author solves without writing them down."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from chalkproof.bind.chain import Antecedent, Arrow
from chalkproof.bind.context import Premise, Standing
from chalkproof.bind.cues import Cue
from chalkproof.bind.keys import arguments_of, letter_of, letters_in
from chalkproof.bind.memory import Memory
from chalkproof.bind.outline import Entry, Line
from chalkproof.bind.runs import solved_name
from chalkproof.bind.usage import subject_of
from chalkproof.document import Block
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Atom, Row, spell
from chalkproof.syntax.relations import whole_number
from chalkproof.syntax.side import tree_of
from chalkproof.syntax.tree import Name, Tree
from chalkproof.syntax.vocabulary import INDEX_LETTERS

_EIGENVALUE = r"\lambda"
_MOST_TERMS = 12  # of a recurrence, that are worked out
_MOST_KEPT = 6


@dataclass(frozen=True)
class _Seen:
    line: Line
    block: Block
    item: int


class Unwritten:
    """`note` hears of each line once it is bound."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._formulas: list[_Seen] = []  # of functions, derivatives and matrices
        self._recurrences: dict[str, _Seen] = {}
        self._terms: dict[Name, _Seen] = {}  # those that a recurrence starts from

    def note(self, line: Line, entry: Entry, is_solution: bool) -> None:
        first, seen = s.likeliest(line.sides[0].tree), _Seen(line, entry.block, entry.item)
        if is_solution or line.signs[0].text not in ("=", ":="):
            return
        if isinstance(first, Name) and (place := _place_of(first)):
            if not place[0]:
                self._terms[first] = seen
            elif any(x.stem == first.stem and x.sub for x in s.names_in(line.sides[1].tree)):
                self._recurrences[first.stem] = seen
        elif subject_of(first) or isinstance(first, s.Derivative | s.Gradient):
            if any(s.names_in(line.sides[-1].tree)) or _is_matrix(line):
                self._formulas = [*self._formulas[1 - _MOST_KEPT :], seen]

    def solved_by(self, line: Line, entry: Entry) -> Antecedent | None:
        name = solved_name(line)
        if name and Cue.EIGENVALUE in entry.cues and name.stem == _EIGENVALUE:
            return self._characteristic(entry)
        if name and (place := _place_of(name)) and not place[0]:
            if found := self._unrolled(name.stem, place[1]):
                return found
        if name and Cue.SOLVED in entry.cues and (found := self._recurrence(name, line)):
            return found
        if Cue.ZEROED in entry.cues or (name and Cue.SOLVED in entry.cues):
            return self._stationary(line, name, entry)
        return None

    def _visible(self) -> list[_Seen]:
        return [x for x in reversed(self._formulas) if self._memory.is_within(x.block)]

    def _posed(self, relation: Tree, text: str, seen: _Seen, guessed: bool = False) -> Premise:
        block = self._memory.place.block
        return Premise(
            relation, Standing.POSED, False, text=text, item=seen.item, block=block, guessed=guessed
        )

    def _characteristic(self, entry: Entry) -> Antecedent | None:
        matrices = {x.line.sides[0].tree: x for x in self._visible()[::-1] if _is_matrix(x.line)}
        named = [
            x for other in entry.sentence for x in other.mentions if x not in (Name(_EIGENVALUE),)
        ]
        if len(candidates := named or list(matrices)) != 1 or candidates[0] not in matrices:
            return None
        seen = matrices[candidates[0]]
        text = rf"\det({seen.line.sides[0].text} - {_EIGENVALUE} I) = 0"
        return Antecedent((self._posed(tree_of(text), text, seen),), Arrow.NONE, as_roots=True)

    def _stationary(self, line: Line, name: Name | None, entry: Entry) -> Antecedent | None:
        """The derivatives of the latest formula that has the line's letters are zero."""
        guessed = Cue.ZEROED not in entry.cues  # then it may be an optimum under constraints
        has_focus = any(Cue.FOCUS in one.cues and one.mentions == [name] for one in entry.sentence)
        letters = letters_in(name) if name else letters_in(line.relation)
        for seen in self._visible():
            first, body = s.likeliest(seen.line.sides[0].tree), seen.line.sides[-1].tree
            reached = self._memory.context([body]).reach(letters_in(body))
            if not letters & reached or first == name or _is_matrix(seen.line):
                continue
            if isinstance(first, s.Derivative | s.Gradient):
                slopes = [(body, seen.line.sides[0].text)]
            else:
                slopes = list(self._slopes(seen.line, name))
                guessed |= isinstance(first, Name) and not has_focus  # its variable is not known
            premises = [
                self._posed(_is_zero(x), f"{text} = 0", seen, guessed) for x, text in slopes
            ]
            return Antecedent(tuple(premises), Arrow.NONE, as_roots=True) if premises else None
        return None

    def _slopes(self, line: Line, solved: Name | None) -> Iterator[tuple[Tree, str]]:
        first, body = line.sides[0], line.sides[-1].tree
        calls = (x for x in s.walk(first.tree) if isinstance(x, s.Applied))
        call = next((x for x in calls if x.head is subject_of(first.tree)), None)
        arguments = arguments_of(call.bracket).trees if call else ()
        variables = [x for x in arguments if isinstance(x, Name) or _is_squared(x)]
        if solved and (not call or {*call.bracket.separators} - {","}):  # it has the data too
            alike = (x for x in s.names_in(body) if letter_of(x.stem) == letter_of(solved.stem))
            variables = list(sorted(alike, key=lambda x: x != solved)[:1])
        elif call and {*call.bracket.separators} - {","}:
            variables = []
        for variable in variables:
            name = next(s.names_in(variable))
            by = self._memory.usage.spelling(name).literal.latex + "^2" * (name is not variable)
            slope = s.Derivative(True, (variable,), s.Group("( )", (body,)))
            yield slope, rf"\frac{{\partial {first.text}}}{{\partial {by}}}"

    def _recurrence(self, name: Name, line: Line) -> Antecedent | None:
        """With its first terms, for a line that gives its general term."""
        rule, place = self._recurrences.get(name.stem), _place_of(name)
        if not (rule and place and place[0]) or name.stem in s.free_letters(line.sides[-1].tree):
            return None
        starts = (seen for term, seen in self._terms.items() if term.stem == name.stem)
        near = [seen for seen in (rule, *starts) if self._memory.is_within(seen.block)]
        premises = tuple(self._posed(x.line.relation, spell(x.line.row), x) for x in near)
        return Antecedent(premises, Arrow.NONE, as_roots=True) if rule in near else None

    def _unrolled(self, stem: str, last: int) -> Antecedent | None:
        """The instances of a recurrence that lead from its first terms to the `last`."""
        rule = self._recurrences.get(stem)
        if rule is None or not self._memory.is_within(rule.block):
            return None
        letter, shift = _place_of(rule.line.sides[0].tree) or ("", 0)
        needed, found = [last], dict[int, Premise]()
        for place in needed:
            start = self._terms.get(tree_of(f"{stem}_{{{place}}}"))  # type: ignore[call-overload]
            if start and self._memory.is_within(start.block):
                if place == last:
                    return None
                row, seen = start.line.row, start
            elif place < 1 or len(needed) > _MOST_TERMS:
                return None
            else:
                row, seen = _at(rule.line.row, letter, place - shift), rule
            found[place] = self._posed(relation := tree_of(spell(row)), spell(row), seen)
            terms = (_place_of(x) for x in s.names_in(relation) if x.stem == stem)
            needed += {at for _, at in filter(None, terms)}.difference(needed)
        return Antecedent(tuple(found.values()), Arrow.NONE)


def _is_matrix(line: Line) -> bool:
    return isinstance(line.sides[0].tree, Name) and isinstance(line.sides[-1].tree, s.Matrix)


def _is_squared(tree: Tree) -> bool:
    match tree:
        case s.Scripted(Name(), s.Scripts(None, s.Number(2))):
            return True
    return False


def _is_zero(tree: Tree) -> Tree:
    return s.Relation(((tree,), (whole_number(0),)), ("=",))


def _place_of(name: Tree) -> tuple[str, int] | None:
    """The n and the 1 of `a_{n+1}`. A numbered term has no letter."""
    match name.sub.items if isinstance(name, Name) and name.sub else ():
        case (s.Number(value, 0),):
            return "", int(value)
        case (s.Sum((Name(letter, None), s.Number(value, 0))),):
            return letter, int(value)
        case (s.Sum((Name(letter, None), s.Negated(s.Number(value, 0)))),):
            return letter, -int(value)
        case (Name(letter, None),) if letter in INDEX_LETTERS:
            return letter, 0
    return None


def _at(row: Row, letter: str, value: int) -> Row:
    """With a number for the letter, and its subscripts worked out."""

    def number(like: Atom, figure: int) -> Atom:
        return Atom("number", str(figure), like.start, like.end, like.end)

    def moved(atom: Atom) -> Atom:
        place = atom.sub and _place_of(tree_of(f"a_{{{spell(atom.sub)}}}"))
        if place and place[0] == letter:
            atom = replace(atom, sub=(number(atom, value + place[1]),))
        elif atom.kind == "letter" and atom.text == letter:
            atom = replace(atom, kind="bracket", text="( )", parts=((number(atom, value),),))
        parts = tuple(_at(part, letter, value) for part in atom.parts)
        return replace(atom, parts=parts, sup=atom.sup and _at(atom.sup, letter, value))

    return tuple(map(moved, row))
