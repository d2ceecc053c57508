"""The lines that make one answer: roots side by side, and relations that "or" joins."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from chalkproof.bind.chain import Antecedent
from chalkproof.bind.cues import Cue, Language
from chalkproof.bind.outline import Entry, Line
from chalkproof.bind.runs import ASIDES, BOUNDS, SIGNS, solved_name
from chalkproof.document import Block
from chalkproof.syntax.tree import Name, Tree, names_in

_LONGEST_OR = len(", or else")
_MOST_ANSWERS = 12  # in one block, for one name
_DRAWING = frozenset({Cue.SOLVED, Cue.CONCLUDED, Cue.MOVED})
_SET_APART = frozenset({Cue.SUPPOSED, Cue.EXPLAINS})


def mark_answers(entries: Iterable[Entry], language: Language) -> None:
    said: dict[tuple[Block, Name], list[Tree]] = {}
    for entry in entries:
        for group in _joined(entry, language) if entry in entry.sentence[:1] else ():
            for line in group if _are_cases(group) else ():
                line.cases = tuple(group)
        for line in entry.lines:
            trees = [side.tree for side in line.sides]
            names = list(names_in(*trees))
            for name in (x for x in names if x in trees and names.count(x) == 1):
                answers = said.setdefault((entry.block, name), [])
                answers += [line.relation] * (len(answers) <= _MOST_ANSWERS)
                line.answers = answers


def _joined(first: Entry, language: Language) -> Iterator[list[Line]]:
    """Each "a, b or c" of a sentence."""
    group: list[Line] = []
    is_open = False  # a comma after the last line may go on with a list
    for entry in first.sentence:
        words = entry.formula.before.strip()
        is_or = len(words) <= _LONGEST_OR and bool(language.grammar["or"].search(words))
        group = group if entry.lines else []
        for line in entry.lines:
            is_first = line is entry.lines[0]
            if group and (is_or if is_first else line.statement.link == "or"):
                yield (group := [*group, line])
                is_open = False
            else:
                is_listed = is_open and (words == "," if is_first else line.statement.listed)
                group = [*group, line] if is_listed else [line]
                is_open = not entry.cues & (ASIDES | {Cue.TO_SOLVE, Cue.POSED})


def _are_cases(lines: list[Line]) -> bool:
    """Values of one name are roots instead."""
    names = {solved_name(line) if line.signs[0].text == "=" else None for line in lines[-2:]}
    are_plain = all(
        is_bound(line) or (len(line.signs) == 1 and line.signs[0].text in SIGNS) for line in lines
    )
    return are_plain and (len(names) > 1 or names == {None})


def is_bound(line: Line) -> bool:
    return all(sign.text in BOUNDS for sign in line.signs)


def with_its_answer(source: Antecedent, line: Line, entry: Entry, language: Language) -> Antecedent:
    """With the other lines of the answer that this one belongs to."""
    source = replace(
        source,
        answers=tuple(line.answers) if len(line.answers) <= _MOST_ANSWERS else (),
        complete=source.complete or Cue.SOLE in entry.cues,
        is_direct=_is_direct(source, entry, language),
    )
    if line.cases:
        cases = tuple(one.relation for one in line.cases)
        return replace(source, cases=cases, is_last=cases[-1] == line.relation)
    if roots := _roots_beside(line, entry):
        is_last = not any(other.item > entry.item for other in roots)
        is_all = is_last and bool(language.grammar["or"].search(entry.formula.before))
        others = tuple(other.lines[0].sides[-1].tree for other in roots)
        return replace(source, others=others, complete=is_all, is_last=is_last)
    if line.sides[-1].tree in (values := _numbered_beside(line, entry)):
        return replace(source, others=values, complete=True)  # else it may be no double root
    return source


def _is_direct(source: Antecedent, entry: Entry, language: Language) -> bool:
    first, last = (entry.sentence or [entry])[0], source.premises[-1].item
    is_next = first.item <= last or (first.item == last + 1 and not first.formula.earlier)
    is_aside = any(last < other.item < entry.item and not other.lines for other in entry.sentence)
    words = entry.formula.before.strip(", ")
    is_drawn = not words or entry.cues & _DRAWING or language.grammar["or"].search(words)
    return is_next and bool(is_drawn) and not is_aside and Cue.PARTIAL not in entry.cues


def _roots_beside(line: Line, entry: Entry) -> list[Entry]:
    """The other formulas of its sentence that give the same name a value: "x = 2 or x = 3"."""
    name, others = solved_name(line), (x for x in entry.sentence if x is not entry)
    alike = [x for x in others if len(x.lines) == 1 and name and solved_name(x.lines[0]) == name]
    return [x for x in alike if not x.cues & _SET_APART and not x.formula.display]


def _numbered_beside(line: Line, entry: Entry) -> tuple[Tree, ...]:
    """The values that its sentence gives to x₂ and x₃, if it gives one to x₁."""
    if not (name := solved_name(line)) or not name.sub:
        return ()
    named = ((solved_name(one), one) for other in entry.sentence for one in other.lines)
    return tuple(
        one.sides[-1].tree
        for other, one in named
        if other and other.sub and other != name and other.stem == name.stem
    )
