"""Finds the runs of lines that solve an equation, where no arrow says so."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from chalkproof.bind.cues import Cue
from chalkproof.bind.outline import Entry, Line
from chalkproof.syntax import tree as s
from chalkproof.syntax.tree import Name, Tree
from chalkproof.syntax.vocabulary import accent_of, function_word, word_of

BOUNDS = ("<", ">", r"\le", r"\ge")
SIGNS = ("=", *BOUNDS)
_CONSTANTS = frozenset({"e", r"\pi", "I"})
ASIDES = frozenset({Cue.SUPPOSED, Cue.CONDITION, Cue.EXPLAINS, Cue.EXCEPTED, Cue.REASON})
_POSING = frozenset({Cue.TO_SOLVE, Cue.ZEROED})


def mark_runs(entries: Iterable[Entry]) -> None:
    """From the end: a line that ends a run, or is in one, follows a like equation before it.

    The entries stand together, in one block.
    """
    lines = [(entry, line) for entry in entries for line in entry.lines if _is_main(line)]
    for (entry, line), (earlier, before) in pairwise(reversed(lines)):
        is_apart = entry is not earlier and entry.cues & (_POSING | {Cue.UNIVERSAL})
        is_listed = line.statement.listed or line.cases or before.cases
        if is_apart or is_listed or not _is_open_equation(last := last_link(before)):
            continue
        letters = _letters(line.relation)
        if Cue.UNIVERSAL in earlier.cues or letters != _letters(last.relation):
            continue
        is_next_row = entry.formula.display and earlier.formula.display and len(letters) == 1
        is_next_row &= Cue.SEVERAL not in entry.cues | earlier.cues and (
            entry is earlier or not entry.formula.before.strip()
        )
        is_worked = Cue.MOVED in entry.cues or (is_next_row and _goes_on(line, last))
        if line.leads_on or is_worked or _solves(line, entry):
            line.follows = before.leads_on = True


def last_link(line: Line) -> Line:
    """The equation that a chain ends in, if it sets its last form to a number."""
    is_between = all(sign.text in BOUNDS for sign in line.signs)
    if len(line.signs) < 2 or is_between or any(s.names_in(line.sides[-1].tree)):
        return line
    statement = replace(line.statement, sides=line.statement.sides[-2:], signs=line.signs[-1:])
    return Line(statement, line.sides[-2:])


def _goes_on(line: Line, before: Line) -> bool:
    """Each sets its terms to a number, and they have one in common."""
    ends = (one.sides[-1].tree for one in (line, before))
    firsts = (s.likeliest(one.sides[0].tree) for one in (line, before))
    new, old = ({*x.terms} if isinstance(x, s.Sum) else {x} for x in firsts)
    is_set = _is_open_equation(line) and not any(s.names_in(*ends))
    return is_set and any(s.names_in(*(new & old)))


def _is_main(line: Line) -> bool:
    return line.statement.link not in ("if", "where")


def _letters(tree: Tree) -> set[str]:
    return {stem for stem in s.free_letters(tree, True) if not is_constant(stem)}


def unmarked(stem: str) -> str:
    """Without the accent that marks a solution."""
    accent = accent_of(stem)
    return stem[len(accent) + 1 : -1] if accent in (r"\hat", r"\tilde") else stem


def is_constant(stem: str) -> bool:
    return stem in _CONSTANTS or bool(function_word(word_of(stem)))


def _is_open_equation(line: Line) -> bool:
    """One sign between two expressions, and no name's definition or solution."""
    if len(line.signs) != 1 or line.signs[0].text not in SIGNS or line.statement.in_system:
        return False
    nodes = list(s.walk(line.relation))
    if any(
        isinstance(x, s.Derivative | s.Gradient | s.Integral | s.Limit | s.Opaque) for x in nodes
    ):
        return False
    left = s.likeliest(line.sides[0].tree)
    is_call = isinstance(left, s.Applied) and not function_word(word_of(left.head.stem))
    return bool(_letters(line.relation)) and not is_call and not solved_name(line)


def solved_name(line: Line) -> Name | None:
    """The x of `x = …`, where the rest has no x."""
    name = s.likeliest(line.sides[0].tree)
    others = s.names_in(*(side.tree for side in line.sides[1:]))
    return name if isinstance(name, Name) and name not in others else None


def _solves(line: Line, entry: Entry) -> bool:
    is_drawn = entry.formula.display or Cue.CONCLUDED in entry.cues or line is not entry.lines[0]
    is_aside = entry.cues & ASIDES and (len(entry.lines) == 1 or not entry.formula.display)
    return is_drawn and not is_aside and line.signs[0].text in SIGNS and bool(solved_name(line))
