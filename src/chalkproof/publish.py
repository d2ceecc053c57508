"""One build of one document, for the command line and the API."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from chalkproof.document import Source
from chalkproof.errors import ChalkproofError
from chalkproof.generated import asks_for_steps
from chalkproof.notes import Notes
from chalkproof.plant import plant
from chalkproof.project import project_of, refuse_outsiders
from chalkproof.render import known_formats, possible_formats, refuse_errors, render
from chalkproof.render.chains import judged_formulas
from chalkproof.render.compose import compose
from chalkproof.render.editions.latex import quiz as latex_quiz
from chalkproof.render.editions.latex import worksheet as latex_worksheet
from chalkproof.render.editions.latex.sheet import Original
from chalkproof.render.editions.quiz import Planted, displays, quiz
from chalkproof.render.editions.review import review
from chalkproof.render.editions.slides import slides
from chalkproof.render.editions.student import student
from chalkproof.render.editions.worksheet import worksheet
from chalkproof.render.filled import print_latex
from chalkproof.render.manuscript import UNPRINTABLE, passages_of
from chalkproof.render.page import Page
from chalkproof.render.printing import print_page
from chalkproof.render.trust import FULL_TRUST, Trust
from chalkproof.settings import EDITIONS
from chalkproof.slips import Slip

SHEETS = ("worksheet", "quiz")
_FOR_BEAMER = "; --edition student fills in the derived steps of your own beamer document"


def outputs(
    notes: Notes,
    formats: Iterable[str],
    *,
    edition: str = "handout",
    seed: int = 0,
    blank: str | None = None,
    engine: str = "typst",
    templates: Path | None = None,
    trust: Trust = FULL_TRUST,
) -> dict[str, bytes]:
    """The files of an edition, each under what follows `STEM.` in its name.

    That is `pdf` for the handout, and otherwise like `worksheet.pdf` or `quiz-7.key.pdf`.
    """
    wanted, document = known_formats(formats, engine), notes.document
    if edition not in EDITIONS:
        raise ChalkproofError(f"{edition!r} is not an edition; they are {', '.join(EDITIONS)}")
    if blank is not None and edition != "worksheet":
        raise ChalkproofError("--blank is only for --edition worksheet")
    if UNPRINTABLE.search(document.path.name):
        raise ChalkproofError(f"{document.path}: this name cannot be printed; rename the file")
    if shows_inputs(notes, edition):
        _refuse_outside_chapters(notes)
        refuse_outsiders(document.path, notes.written.inputs, notes.written.shared)
    if edition == "handout" or (edition, document.format) == ("student", "latex"):
        report, figures = notes.check(), notes.figures
        files = render(
            document,
            report,
            wanted,
            engine=engine,
            templates=templates,
            figures=figures,
            trust=trust,
        )
        # The author's own LaTeX never gains a verdict, so for students only its name differs.
        names = {suffix: f"student.{suffix}" for suffix in wanted if edition == "student"}
        return {names.get(key, key): content for key, content in files.items()}
    # A notebook may have no Markdown at all.
    source = next(iter(document.sources), Source(document.path, ""))

    def printed(name: str, page: Page, formats: list[str]) -> dict[str, bytes]:
        named = replace(page, stem=f"{document.path.stem}.{name}")
        files = print_page(named, source, formats, engine, templates, trust)
        return {f"{name}.{key}": content for key, content in files.items()}

    if edition in SHEETS and document.format == "latex":
        return _latex_sheets(
            notes,
            edition,
            seed,
            blank,
            possible_formats(document, wanted, engine),
            templates,
            trust,
        )
    if edition == "student":
        return printed(edition, student(_handout(notes, edition)), wanted)
    if edition == "slides":
        return printed(edition, slides(_handout(notes, edition), source), wanted)
    if edition != "review":
        name, sheet, key = _sheet_and_key(notes, edition, seed, blank)
        return printed(name, sheet, wanted) | printed(f"{name}.key", key, wanted)
    page = review(document, notes.check())
    files = printed("review", page, [suffix for suffix in wanted if suffix != "pdf"])
    if "pdf" in wanted:
        try:
            files |= printed("review", page, ["pdf"])
        except ChalkproofError:  # a review is of any text, and the PDF has only its own fonts
            files |= printed("review", review(document, notes.check(), any_font=True), ["pdf"])
    return files


def shows_inputs(notes: Notes, edition: str) -> bool:
    """Whether anything of the files that it inputs may be printed. Bare LaTeX is only copied."""
    written = notes.written
    adds = asks_for_steps(written) or bool(notes.figures)
    return edition not in ("handout", "student") or written.format != "latex" or adds


def _refuse_outside_chapters(notes: Notes) -> None:
    path = notes.written.path
    project = project_of(path)
    included = (
        one.source for one in passages_of(notes.written) if one.source.path != path and one.shown
    )
    for chapter in (*notes.written.chapters, *included):
        if not project.holds(chapter.path):
            raise ChalkproofError(f"{path} inputs {chapter.path}, which is outside the project")


def _handout(notes: Notes, edition: str) -> Page:
    document, report = notes.document, notes.check()
    if document.format != "markdown":
        others = _FOR_BEAMER if edition == "slides" else " or LaTeX"
        raise ChalkproofError(
            f"{document.path}: the {edition} edition is made only from Markdown{others}"
        )
    refuse_errors(report)
    return compose(document, report, notes.figures)


def _sheet_and_key(
    notes: Notes, edition: str, seed: int, blank: str | None
) -> tuple[str, Page, Page]:
    handout = _handout(notes, edition)
    if edition == "quiz":
        return f"quiz-{seed}", *_quiz(notes, handout, seed)
    with _naming(notes.document.path):
        return "worksheet", *worksheet(handout, blank, seed)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except ChalkproofError as error:
        raise ChalkproofError(f"{path}: {error}") from None


def _quiz(notes: Notes, handout: Page, seed: int) -> tuple[Page, Page]:
    among = displays(handout, judged_formulas(notes.document, notes.check()))
    changed, slips = plant(notes, seed, among)
    slipped = compose(changed.document, changed.check(), notes.figures)
    return quiz(handout, slipped, list(_planted(changed, slips).values()), seed)


def _planted(changed: Notes, slips: Mapping[int, Slip]) -> dict[int, Planted]:
    report = changed.check()
    formulas, errors = judged_formulas(changed.document, report), {e.item: e for e in report.errors}
    return {item: Planted(formulas[item], errors[item], slip) for item, slip in slips.items()}


def _latex_sheets(
    notes: Notes,
    edition: str,
    seed: int,
    blank: str | None,
    formats: list[str],
    templates: Path | None,
    trust: Trust,
) -> dict[str, bytes]:
    document = notes.document
    refuse_errors(notes.check())
    original = Original(document, notes.check(), notes.figures, templates)
    if edition == "quiz":
        among = [[part.item for part in display.parts] for display in original.displays]
        slips = _planted(*plant(notes, seed, among, latex_quiz.writer(original)))
        name, sheets = f"quiz-{seed}", latex_quiz.quiz(original, slips, seed)
    else:
        with _naming(document.path):
            name, sheets = "worksheet", latex_worksheet.worksheet(original, blank, seed)
    files: dict[str, bytes] = {}
    for own, sheet in zip((name, f"{name}.key"), sheets, strict=True):
        stem = f"{document.path.stem}.{own}"
        tex = original.tex(sheet, stem)
        printed = print_latex(tex, document, notes.figures, stem, formats, trust.lua)
        files |= {f"{own}.{key}": content for key, content in printed.items()}
    return files
