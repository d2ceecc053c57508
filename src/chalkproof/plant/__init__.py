"""Plants slips in the proved chains of a document, and has the judge certify each one."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, zip_longest
from random import Random
from typing import NamedTuple

from chalkproof.document import Excerpt, Formula
from chalkproof.errors import ChalkproofError
from chalkproof.notes import Notes
from chalkproof.plant.habits import slips_of
from chalkproof.plant.moves import moves_of
from chalkproof.results import FileReport, Step
from chalkproof.slips import Kind, Slip

SLIPS = 3  # in one quiz, each in a formula of its own
TRIES_PER_TURN = 4
TRIES = 30  # each judges the document again
_ECHOED = 0.25  # of its weight, for a slip that the next line shows up


class _Candidate(NamedTuple):
    item: int
    position: int  # of its step in the report
    slip: Slip
    weight: float


def plant(
    notes: Notes,
    seed: int,
    displays: Iterable[Sequence[int]],
    can_write: Callable[[int, Slip], bool] = lambda item, slip: True,
) -> tuple[Notes, dict[int, Slip]]:
    """The changed document, and the slip of each changed item.

    Each of `displays` is the items that are set as one. It gets at most one error, and no other
    verdict moves.
    """
    random = Random(str(seed))  # as a number, -1 would be the same seed as 1
    for choice in _chains_then_lines(notes.check(), displays):
        offers = [own for display in choice if (own := list(_candidates(notes, display)))]
        offers.sort(key=lambda own: _draw(own, random))
        changed, slips = _planted(notes, deque(offers), random, can_write)
        if slips:
            return changed, dict(sorted(slips.items()))
    raise ChalkproofError(
        f"{notes.document.path}: a quiz needs a proved display in which a slip can be planted"
    )


def _planted(
    notes: Notes,
    offers: deque[list[_Candidate]],
    random: Random,
    can_write: Callable[[int, Slip], bool],
) -> tuple[Notes, dict[int, Slip]]:
    """A display that takes none of its first slips gets another turn after the others."""
    slips: dict[int, Slip] = {}
    tries = 0
    while offers and len(slips) < SLIPS and tries < TRIES:
        ordered = _in_turn(offers.popleft(), random, {slip.kind for slip in slips.values()})
        possible = (one for one in ordered if can_write(one.item, one.slip))
        for item, position, slip, _ in islice(possible, TRIES_PER_TURN):
            tries += 1
            trial = _edited(notes, item, slip)
            if _certified(trial.check(), notes.check(), position):
                notes, slips[item] = trial, slip
                break
        else:
            offers += filter(None, [list(ordered)])
    return notes, slips


def _chains_then_lines(
    report: FileReport, displays: Iterable[Sequence[int]]
) -> tuple[list[Sequence[int]], list[Sequence[int]]]:
    """Those that are proved throughout: the displays of several steps, and those of one."""
    own: dict[int, list[Step]] = {}
    for step in report.steps:
        own.setdefault(step.layout.item, []).append(step)
    chains: list[Sequence[int]] = []
    lines: list[Sequence[int]] = []
    for display in displays:
        steps = [step for item in display for step in own.get(item, ())]
        if {step.verdict for step in steps} - {"given"} == {"proved"}:
            if not any(step.deliberate for step in steps):
                (chains if len(steps) > 1 else lines).append(display)
    return chains, lines


def _candidates(notes: Notes, display: Sequence[int]) -> Iterator[_Candidate]:
    for item in display:
        steps = {n: step for n, step in enumerate(notes.check().steps) if step.layout.item == item}
        moves = moves_of(_formula(notes, item).latex.text, list(steps.values())) if steps else ()
        for (position, step), move in zip(steps.items(), moves, strict=True):
            for slip in slips_of(move) if step.verdict == "proved" else ():
                weight = slip.kind.weight * (_ECHOED if move.is_echoed(slip.span) else 1)
                yield _Candidate(item, position, slip, weight)


def _draw(candidates: Sequence[_Candidate], random: Random) -> float:
    """A key for sorting, which tends to be the lower, the better the best of them is."""
    return random.expovariate(max(candidate.weight for candidate in candidates))


def _in_turn(
    candidates: Iterable[_Candidate], random: Random, used: Collection[Kind]
) -> Iterator[_Candidate]:
    """One of each kind, then another. The kinds that are `used` come last."""
    by_kind: dict[Kind, list[_Candidate]] = {}
    for candidate in sorted(candidates, key=lambda one: _draw([one], random)):
        by_kind.setdefault(candidate.slip.kind, []).append(candidate)
    kinds = sorted(by_kind, key=lambda kind: (kind in used, _draw(by_kind[kind], random)))
    turns = zip_longest(*(by_kind[kind] for kind in kinds))
    return (candidate for turn in turns for candidate in turn if candidate)


def _formula(notes: Notes, item: int) -> Formula:
    formula = notes.document.items[item]
    assert isinstance(formula, Formula)
    return formula


def _edited(notes: Notes, item: int, slip: Slip) -> Notes:
    """The edit is made after macros are expanded, so it reaches no other use of a macro."""
    formula, items = _formula(notes, item), list(notes.document.items)
    old, (start, end) = formula.latex, slip.span
    inserted = (old.span(start, end),) * len(slip.replacement(old.text))
    origins = old.origins[:start] + inserted + old.origins[end:]
    items[item] = replace(formula, latex=Excerpt(old.source, slip.made_in(old.text), origins))
    document = replace(notes.document, items=tuple(items))
    changed = notes.alike(document)
    changed.document = document  # it has its derived steps already
    return changed


def _certified(after: FileReport, before: FileReport, position: int) -> bool:
    """That step is refuted, and every other stands as it did."""
    expected = [step.verdict for step in before.steps]
    expected[position] = "refuted"
    if [step.verdict for step in after.steps] != expected:
        return False
    item = after.steps[position].layout.item
    new = [error for error in after.errors if error.item == item]
    return len(after.errors) == len(before.errors) + 1 and len(new) == 1
