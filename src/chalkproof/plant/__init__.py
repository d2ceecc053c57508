"""Plants slips in the proved chains of a document, and has the judge certify each one."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice, zip_longest
from random import Random

from chalkproof.document import Excerpt, Formula
from chalkproof.errors import ChalkproofError
from chalkproof.judge.edits import Edit
from chalkproof.notes import Notes
from chalkproof.plant.slips import side, slips_in
from chalkproof.results import FileReport, Finding, Step

SLIPS = 3  # in one quiz, each in a formula of its own
TRIES_PER_FORMULA = 6
TRIES = 30  # each judges the document again


def plant(notes: Notes, seed: int, among: Collection[int]) -> tuple[Notes, dict[int, str]]:
    """The changed document, and what kind of slip each changed item has.

    Only the items in `among` are changed. Each gets one error, and no other verdict moves.
    """
    random = Random(str(seed))  # as a number, -1 would be the same seed as 1
    kinds: dict[int, str] = {}
    tries = 0
    for item in _chains(notes.check(), among, random):
        for position, kind, edit in islice(_candidates(notes, item, random), TRIES_PER_FORMULA):
            tries += 1
            trial = _edited(notes, item, edit)
            if _certified(trial.check(), notes.check(), position):
                notes, kinds[item] = trial, kind
                break
        if len(kinds) == SLIPS or tries >= TRIES:
            break
    if not kinds:
        raise ChalkproofError(
            f"{notes.document.path}: a quiz needs a proved display in which a slip can be planted"
        )
    return notes, dict(sorted(kinds.items()))


def _chains(report: FileReport, among: Collection[int], random: Random) -> list[int]:
    """The items that are proved throughout. Those with several steps to search come first."""
    claims: dict[int, list[Step]] = {}
    for step in report.steps:
        if step.layout.item in among and step.verdict != "given":
            claims.setdefault(step.layout.item, []).append(step)
    proved = [
        item
        for item, steps in claims.items()
        if all(step.verdict == "proved" and not step.deliberate for step in steps)
    ]
    random.shuffle(proved)
    return sorted(proved, key=lambda item: len(claims[item]) == 1)


def _candidates(notes: Notes, item: int, random: Random) -> Iterator[tuple[int, str, Edit]]:
    """A step's place in the report, with a slip for it. Each kind has its turn."""
    text = _formula(notes, item).latex.text
    steps = {n: step for n, step in enumerate(notes.check().steps) if step.layout.item == item}
    sides = [side(text, step.layout.right) for step in steps.values()]
    by_kind: dict[str, list[tuple[int, str, Edit]]] = {}
    for position, step in steps.items():
        if step.verdict == "proved":
            for kind, edits in slips_in(text, step.layout.right, sides).items():
                by_kind.setdefault(kind, []).extend((position, kind, edit) for edit in edits)
    groups = [random.sample(group, len(group)) for group in by_kind.values()]
    random.shuffle(groups)
    return (candidate for turn in zip_longest(*groups) for candidate in turn if candidate)


def _formula(notes: Notes, item: int) -> Formula:
    formula = notes.document.items[item]
    assert isinstance(formula, Formula)
    return formula


def _edited(notes: Notes, item: int, edit: Edit) -> Notes:
    """The edit is made after macros are expanded, so it reaches no other use of a macro."""
    formula, items = _formula(notes, item), list(notes.document.items)
    old = formula.latex
    text = old.text[: edit.start] + edit.text + old.text[edit.end :]
    inserted = (old.span(edit.start, edit.end),) * len(edit.text)
    origins = old.origins[: edit.start] + inserted + old.origins[edit.end :]
    items[item] = replace(formula, latex=Excerpt(old.source, text, origins))
    document = replace(notes.document, items=tuple(items))
    changed = notes.alike(document)
    changed.document = document  # it has its derived steps already
    return changed


def _certified(after: FileReport, before: FileReport, position: int) -> bool:
    """That step is refuted by a counterexample, and every other stands as it did."""
    expected = [step.verdict for step in before.steps]
    expected[position] = "refuted"
    if [step.verdict for step in after.steps] != expected:
        return False
    item = after.steps[position].layout.item
    new: Sequence[Finding] = [error for error in after.errors if error.item == item]
    return len(after.errors) == len(before.errors) + 1 and bool(new and new[0].counterexample)
