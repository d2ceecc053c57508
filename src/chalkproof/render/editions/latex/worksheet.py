"""A worksheet in the author's LaTeX, and the key to it."""

from collections.abc import Iterator, Sequence

from chalkproof.render.chains import chain
from chalkproof.render.editions.blanks import choose
from chalkproof.render.editions.latex.displays import Display, Line
from chalkproof.render.editions.latex.layout import beside
from chalkproof.render.editions.latex.sheet import Original, Sheet, tinted
from chalkproof.render.editions.worksheet import asked_and_answered
from chalkproof.render.filled import Setting
from chalkproof.render.words import phrase
from chalkproof.slips import Range

_TASK = "Fill in each blank line. The hint under it says how it follows from the line before."
_KEY = (
    "The lines that were left blank are in blue. Chalkproof proved each one; another line may be "
    "just as good."
)


def worksheet(original: Original, blank: str | None, seed: int) -> tuple[Sheet, Sheet]:
    language, displays = original.language, original.displays
    places = choose([display.blankable for display in displays], blank, seed)
    sheet = Sheet(phrase("Worksheet.", language), phrase(_TASK, language))
    key = Sheet(phrase("Answers.", language), phrase(_KEY, language))
    chosen = [
        (display, [line for n, line in enumerate(display.lines) if (position, n) in places])
        for position, display in enumerate(displays)
    ]
    assumed = original.assumed(display for display, lines in chosen if lines)
    for display, lines in chosen:
        above = original.above(next(assumed)) if lines else ""
        if (first := display.parts[0]).is_derived:
            rows = {line.row for line in lines}
            asked, answered = asked_and_answered(chain(first.judged, "", language), rows)
            sheet.derived[first.item] = Setting(asked, above)
            key.derived[first.item] = Setting(tinted(answered, rows, r"\chalkanswer"), above)
            continue
        for copy in (sheet, key):
            copy.changes.append((display.extent[0], display.extent[0], above))
        for (start, end), room, hint in _blanks(original, display, lines):
            sheet.changes.append((start, end, rf"{{\chalkblank{room}{{{hint}}}}}"))
            key.changes += (start, start, rf"{{\chalkfilled{{{hint}}}{{"), (end, end, "}}")
    return sheet, key


def _blanks(
    original: Original, display: Display, lines: Sequence[Line]
) -> Iterator[tuple[Range, str, str]]:
    """Each place in the whole, with the room that it has and its hint."""
    latex = ""
    places: dict[Range, Range] = {}
    hints: dict[Range, str] = {}
    for part in display.parts:  # they are aligned as one
        judged = part.judged
        for n in (n for line in lines if line.part is part for n in line.steps):
            runs = part.runs(n)
            places |= {
                run.written: (len(latex) + run.read[0], len(latex) + run.read[1]) for run in runs
            }
            if n not in judged.explained.reasons:  # the author's own is in view
                hints[runs[-1].written] = original.words(judged.reason(n, original.language))
        latex += judged.formula.latex.text + r"\\ "
    for place, run in places.items():
        taken, sharing = beside(latex, list(places.values()), run)
        yield place, f"{{{taken}}}{{{sharing}}}", hints.get(place, "")
