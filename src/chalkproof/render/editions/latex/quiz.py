"""A quiz in the author's LaTeX, and the key to it."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from chalkproof.read import expand_text
from chalkproof.render.answers import evidence
from chalkproof.render.chains import chain
from chalkproof.render.editions.latex.displays import Part, Run
from chalkproof.render.editions.latex.layout import written
from chalkproof.render.editions.latex.sheet import Original, Sheet, tinted
from chalkproof.render.editions.quiz import FIND, Planted, slipped_row, unmarked
from chalkproof.render.filled import Change, Setting
from chalkproof.render.page import Inlines, Math, Span
from chalkproof.render.words import phrase, series
from chalkproof.slips import Range, Slip

_TASK = "Each formula that is headed as a question has a slip in one line."
_KEY = "The slip of each question is in red, and is explained below it."


class _Writing(NamedTuple):
    """A slip in the whole text."""

    change: Change
    marked: Range  # the run or the sign that holds it
    right: str  # the line as it should be


def writer(original: Original) -> Callable[[int, Slip], bool]:
    """Tells whether a slip can be made in an item with the author's macros left as they are."""
    parts = {part.item: part for display in original.displays for part in display.parts}
    return lambda item, slip: parts[item].is_derived or bool(_writing(original, parts[item], slip))


def quiz(original: Original, slips: Mapping[int, Planted], seed: int) -> tuple[Sheet, Sheet]:
    language = original.language
    task = series([phrase(_TASK, language), phrase(FIND, language)], language, " ")
    sheet = Sheet(phrase("Quiz {seed}.", language, seed=seed), task)
    key = Sheet(phrase("Answers to quiz {seed}.", language, seed=seed), phrase(_KEY, language))
    every = [(display, part) for display in original.displays for part in display.parts]
    for part in (part for _, part in every if part.is_derived):
        plain = Setting(unmarked(chain(part.judged, "", language)))
        sheet.derived[part.item] = key.derived[part.item] = plain
    asked = [(display, part) for display, part in every if part.item in slips]
    assumed = original.assumed(display for display, _ in asked)
    for number, (display, part) in enumerate(asked, 1):
        planted = slips[part.item]
        question = Span("strong", phrase("Question {number}.", language, number=number))
        above = original.above((question,), phrase("Find the slip.", language), next(assumed))
        if part.is_derived:
            pair = _derived(original, part, planted, above)
            sheet.derived[part.item], key.derived[part.item] = pair
            continue
        writing = _writing(original, part, planted.slip)
        assert writing
        (start, end), (low, high) = display.extent, writing.marked
        sheet.changes += (start, start, above), writing.change
        key.changes += (start, start, above), (low, low, r"\chalkslip{"), writing.change
        key.changes += (high, high, "}"), (end, end, _below(original, planted, writing.right))
    return sheet, key


def _derived(
    original: Original, part: Part, planted: Planted, above: str
) -> tuple[Setting, Setting]:
    old, new = (chain(one, "", original.language) for one in (part.judged, planted.judged))
    at, asked = slipped_row(new), unmarked(new)
    right = " ".join(piece.latex for piece in old.rows[at].right)
    answered = tinted(asked, [at], r"\chalkslip")
    return Setting(asked, above), Setting(answered, above, _below(original, planted, right))


def _below(original: Original, planted: Planted, right: str) -> str:
    language = original.language
    place = planted.judged.place

    def math(latex: str) -> Math:
        """The author's own LaTeX goes back into the author's own document."""
        return Math(latex, place)

    sentences: list[Inlines] = [
        planted.name(language, math),
        evidence(planted.finding, language),
        phrase("It should read:", language),
    ]
    words = original.words(series(sentences, language, " "))
    return f"\n\\chalkbelow{{{words}}}{{{right}}}"


def _writing(original: Original, part: Part, slip: Slip) -> _Writing | None:
    latex, steps = part.judged.formula.latex, part.judged.steps
    position = max(n for n, step in enumerate(steps) if step.layout.sign[0] <= slip.span[0])
    sign, runs = steps[position].layout.sign, part.runs(position)
    ranges = [slip.span, *(piece for piece in slip.pieces if not isinstance(piece, str))]
    places = {one: part.moved(found) for one in ranges if (found := written(latex, one))}
    if not runs or set(places) != set(ranges):
        return None
    holders = [Run(sign, places[sign])] if slip.span == sign else runs
    held = (run for run in holders if run.read[0] <= slip.span[0] and slip.span[1] <= run.read[1])
    if not (run := next(held, None)):
        return None
    text, (start, end), (low, high) = original.whole.text, places[slip.span], run.written
    new = slip.replacement(text, places.__getitem__)
    # The judge saw the slip with the macros expanded, and the students must see the same.
    seen = expand_text(text[low:start] + new + text[end:high], original.document)
    before, after = latex.text[run.read[0] : slip.span[0]], latex.text[slip.span[1] : run.read[1]]
    if _squeezed(seen) != _squeezed(before + slip.replacement(latex.text) + after):
        return None
    shown = runs[0] if slip.span == sign else run
    opening = f"{{}}{latex.text[slice(*sign)]} " if shown == runs[0] else "{}"
    return _Writing((start, end, new), run.written, opening + text[slice(*shown.written)])


def _squeezed(latex: str) -> str:
    return "".join(latex.split())
