"""A document's formulas, parsed, each with its block and the cues of its sentence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from chalkproof.bind.cues import HERE, OTHER, OTHER_DISPLAY, Cue, Language, language_of
from chalkproof.document import Block, Boundary, Directive, Document, Formula, Section
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Atom, Row, Unreadable, split
from chalkproof.syntax.grammar import parse
from chalkproof.syntax.side import Side
from chalkproof.syntax.statements import Statement, statements
from chalkproof.syntax.tex import atoms_of
from chalkproof.syntax.tree import Tree

_WINDOW = 240  # characters of a sentence, on either side of a formula, that can bear on it
# What one formula of a list passes on to the next.
_OF_LISTS = frozenset({Cue.SUPPOSED, Cue.CONDITION, Cue.REASON, Cue.TO_SOLVE, Cue.POSED})
_EXCUSING = frozenset({Cue.QUALIFIED, Cue.ROUNDED, Cue.ARGUED, Cue.ZEROED, Cue.VECTOR_PRODUCT})


@dataclass(eq=False)
class Line:
    """A statement, with its sides parsed."""

    statement: Statement
    sides: list[Side]
    leads_on: bool = False  # the next line is drawn from it
    follows: bool = False  # it is drawn from the line before
    cases: Sequence["Line"] = ()  # those that "or" joins, with this one among them
    answers: Sequence[Tree] = ()  # all that its block says of a name that is one of its sides

    @property
    def signs(self) -> list[Atom]:
        return self.statement.signs

    @cached_property
    def relation(self) -> Tree:
        signs = [sign.text for sign in self.signs]
        plain = not any(atom.text == "," for side in self.sides for atom in side.row)
        if plain and r"\in" not in signs and not any(a.text == r"\dots" for a in self.row):
            return s.Relation(tuple((side.tree,) for side in self.sides), tuple(signs))
        return parse(self.row)

    def unmarked(self) -> "Line":
        line = Line(self.statement, self.sides)
        line.relation = self.relation
        return line

    @property
    def row(self) -> Row:
        rest = zip(self.signs, self.sides[1:], strict=True)
        return (*self.sides[0].row, *(atom for sign, side in rest for atom in (sign, *side.row)))


def lines_of(row: Row) -> list[Line]:
    return [Line(one, list(map(Side, one.sides))) for one in statements(row)]


@dataclass(eq=False)
class Entry:
    item: int
    formula: Formula
    block: Block
    marked: str = ""  # `wrong` or `skip`
    fault: Exception | None = None
    row: Row = ()
    lines: list[Line] = field(default_factory=list)  # those with a relation sign
    mentions: list[Tree] = field(default_factory=list)  # the expressions of one that has none
    sentence: list["Entry"] = field(default_factory=list)
    before: str = ""  # its sentence, with a mark for each other formula
    after: str = ""
    cues: frozenset[Cue] = frozenset()
    explained: "Entry | None" = None  # the formula before it, if it is a where-clause of that
    # Its place in its sentence, the size of that, and whether its block has the formula before.
    company: tuple[int, int, bool] = (0, 1, False)

    @property
    def trees(self) -> list[Tree]:
        """A letter that the prose only mentions is not used."""
        used = [tree for tree in self.mentions if not isinstance(tree, s.Name) or tree.sub]
        return [*(line.relation for line in self.lines), *used]

    @property
    def mark(self) -> str:
        return OTHER_DISPLAY if self.formula.display else OTHER

    @property
    def wording(self) -> tuple[object, ...]:
        """All that its trees, cues and marks come from: not its place in the file."""
        f = self.formula
        prose = f.before, f.after, f.earlier
        return self.marked, f.latex.text, f.display, f.rules, prose, self.company

    def read(self, like: "Entry | None") -> None:
        """`like` has the same LaTeX, and was read before."""
        if like and like.marked != "skip":
            self.row, self.mentions, self.fault = like.row, like.mentions, like.fault
            self.lines = [line.unmarked() for line in like.lines]
            return
        try:
            self.row = atoms_of(self.formula.latex.text)
            found = lines_of(self.row)
            self.lines = [line for line in found if line.signs]
            rows = (line.sides[0].row for line in found if not self.lines)
            self.mentions = [parse(item) for row in rows for item in split(row, ",") if item]
            for line in self.lines:
                hash(line.relation)  # a fault in parsing shows here, and costs one formula
        except (Unreadable, *OUR_FAULTS) as fault:
            self.fault, self.lines, self.mentions = fault, [], []


OUR_FAULTS = (ArithmeticError, AssertionError, LookupError, RecursionError, TypeError, ValueError)


class Outline:
    """It shares the blocks that have not changed with the outline that it is `like`."""

    def __init__(self, document: Document, like: "Outline | None" = None) -> None:
        self.items = document.items
        self.entries: dict[int, Entry] = {}
        self.dangling: int | None = None  # a `wrong` or `skip` that no formula follows
        self._blocks: dict[Block, list[Entry]] = {}
        block: Block = ()
        marked = ""
        for number, item in enumerate(self.items):
            if isinstance(item, Section | Boundary):
                block = item.block
            elif isinstance(item, Directive) and item.words.text in ("wrong", "skip"):
                self.dangling, marked = number, item.words.text
            elif isinstance(item, Formula):
                self.entries[number] = Entry(number, item, block, marked)
                self._blocks.setdefault(block, []).append(self.entries[number])
                self.dangling, marked = None, ""
        self.language = language_of(self.prose(range(len(self.items))))
        known = {x.formula.latex.text: x for x in like.entries.values()} if like else {}
        changed = self._share(like._blocks if like and like.language is self.language else {})
        self.fresh = [entry for entry in self.entries.values() if entry.block in changed]
        for entry in (entry for entry in self.fresh if entry.marked != "skip"):
            entry.read(known.get(text := entry.formula.latex.text))
            known[text] = entry
        for _, group in groupby(self.fresh, _sentence_of):
            _read_sentence(list(group), self.language)

    def _share(self, earlier: dict[Block, list[Entry]]) -> set[Block]:
        """Gives the blocks that have changed, or that have a sentence in common with one."""
        links, last = [], None
        for sentence in (list(x) for _, x in groupby(self.entries.values(), _sentence_of)):
            for place, entry in enumerate(sentence):
                entry.company, last = (place, len(sentence), entry.block == last), entry.block
            links.append({entry.block for entry in sentence})
        changed = {
            block
            for block, new in self._blocks.items()
            if [x.wording for x in earlier.get(block, ())] != [x.wording for x in new]
        }
        while more := [link for link in links if link & changed and not link <= changed]:
            changed.update(*more)
        for block in self._blocks.keys() - changed:
            for entry, new in zip(earlier[block], self._blocks[block], strict=True):
                entry.item, entry.formula = new.item, new.formula
                self.entries[entry.item] = entry
            self._blocks[block] = earlier[block]
        return changed

    def first_change(self, old: "Outline") -> int:
        """The place of the first item that is not as it was."""
        for number, (item, before) in enumerate(zip(self.items, old.items, strict=False)):
            match item, before:
                case Formula(), Formula():
                    is_same = self.entries[number] is old.entries[number]
                    is_same &= (item.paragraph, item.sentence) == (
                        before.paragraph,
                        before.sentence,
                    )
                case Directive(words), Directive(earlier):
                    is_same = words.text == earlier.text
                case _:
                    is_same = item == before
            if not is_same:
                return number
        return min(len(self.items), len(old.items))

    def parts(self) -> Iterator[range]:
        """The stretches between one heading or `reset` and the next."""
        starts = [n for n, item in enumerate(self.items) if n and _divides(item)]
        edges = [0, *starts, len(self.items)]
        return map(range, edges, edges[1:])

    def prose(self, part: range) -> str:
        return ". ".join(self.sentences(part))

    def sentences(self, part: range) -> Iterator[str]:
        for item in (self.items[number] for number in part):
            if isinstance(item, Section):
                yield item.title
            elif isinstance(item, Formula) and not item.rules:
                yield from (*item.earlier, item.before, item.after)

    def in_reading_order(self, part: range) -> list[int]:
        """A where-clause or a closing condition comes before the formula that it is for."""
        order: list[int] = []
        explained: Entry | None = None
        for number in part:
            if entry := self.entries.get(number):
                entry.explained = None
            if entry and explained and _explains(entry, explained):
                entry.explained = explained
                order.insert(order.index(explained.item, -min(len(order), _WINDOW)), number)
                continue
            order.append(number)
            is_main = entry and (
                entry.formula.display or not entry.cues & _OF_LISTS - {Cue.SUPPOSED}
            )
            explained = entry if is_main and entry and entry.lines else None
        return order


def _sentence_of(entry: Entry) -> int:
    return -entry.item if entry.formula.rules else entry.formula.sentence


def _divides(item: object) -> bool:
    return isinstance(item, Section) or (isinstance(item, Directive) and item.words.text == "reset")


def _read_sentence(entries: list[Entry], language: Language) -> None:
    if entries[0].formula.rules:
        return
    first = entries[0].formula
    # A display that stands alone is what the sentence before it asks about, or excuses.
    is_bare = first.display and not first.before.strip() and first.earlier
    lead = _plain(first.earlier[-1]).rstrip(".。")[-_WINDOW:] + " " if is_bare else ""
    text, places = lead if language.grammar["asks"].search(lead) else "", []
    for entry in entries:
        text += _plain(entry.formula.before) + " " * bool(entry.formula.before)
        places.append(len(text))
        text += entry.mark + " "
    text += _plain(entries[-1].formula.after)
    listed: frozenset[Cue] = frozenset()
    for entry, place in zip(entries, places, strict=True):
        entry.sentence = entries
        entry.before = text[max(place - _WINDOW, 0) : place].replace(" ,", ",")
        entry.after = text[place + 1 : place + _WINDOW].replace(" ,", ",")
        entry.cues = language.cues_in(entry.before + HERE + entry.after) - {Cue.EINSTEIN}
        if _goes_on_a_list(entry, listed, language):
            entry.cues |= listed
        if lead and entry is entries[0]:
            entry.cues |= language.cues_in(lead + HERE) & _EXCUSING
        if entry.lines or Cue.SUPPOSED in entry.cues:
            listed = entry.cues & (_OF_LISTS | {Cue.CONCLUDED})


def _plain(prose: str) -> str:
    return re.sub(rf"[*_{HERE}{OTHER}{OTHER_DISPLAY}]", "", prose).strip()


def _goes_on_a_list(entry: Entry, listed: frozenset[Cue], language: Language) -> bool:
    """In "if a, b and c". After a mere comma, only a value or a bound does."""
    words = _plain(entry.formula.before)
    if words in (",", "、", "，"):
        is_asked = Cue.TO_SOLVE in listed
        return (is_asked or all(map(is_simple, entry.lines))) and not entry.formula.display
    joins = language.grammar["joins"].search(words)
    return bool(joins) and not language.grammar["concluding"].search(words)


def is_simple(line: Line) -> bool:
    """Like `x > 0`, `a = 2` or `0 < i < n`: each side is one name, or a number."""
    return all(len(side.row) == 1 or not any(s.names_in(side.tree)) for side in line.sides)


def _explains(entry: Entry, explained: Entry) -> bool:
    in_clause = Cue.EXPLAINS in entry.cues
    if entry.sentence is explained.sentence:
        trails = not entry.lines or bool(entry.cues & {Cue.CONDITION, Cue.EXCEPTED})
        in_clause &= explained.formula.display or Cue.EXPLAINS not in explained.cues
        is_aside = in_clause or (trails and not entry.formula.display)
    else:
        follows = bool(entry.sentence) and entry.sentence[0].item == explained.item + 1
        is_aside = follows and in_clause and explained.formula.display
    return is_aside and all(len(line.signs) <= 2 for line in entry.lines)
