"""One build of one document, for the command line and the API."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from chalkproof.document import Source
from chalkproof.errors import ChalkproofError
from chalkproof.notes import Notes
from chalkproof.plant import plant
from chalkproof.render import known_formats, refuse_errors, render
from chalkproof.render.compose import compose, judged_formulas
from chalkproof.render.editions.quiz import Slip, displays, quiz
from chalkproof.render.editions.review import review
from chalkproof.render.editions.worksheet import worksheet
from chalkproof.render.page import Page
from chalkproof.render.printing import print_page
from chalkproof.settings import EDITIONS


def outputs(
    notes: Notes,
    formats: Iterable[str],
    *,
    edition: str = "handout",
    seed: int = 0,
    blank: str | None = None,
    engine: str = "typst",
    templates: Path | None = None,
) -> dict[str, bytes]:
    """The files of an edition, each under what follows `STEM.` in its name.

    That is `pdf` for the handout, and otherwise like `worksheet.pdf` or `quiz-7.key.pdf`.
    """
    wanted, document = known_formats(formats, engine), notes.document
    if edition not in EDITIONS:
        raise ChalkproofError(f"{edition!r} is not an edition; they are {', '.join(EDITIONS)}")
    if blank is not None and edition != "worksheet":
        raise ChalkproofError("--blank is only for --edition worksheet")
    if edition == "handout":
        report, figures = notes.check(), notes.figures
        return render(document, report, wanted, engine=engine, templates=templates, figures=figures)
    files = {}
    for name, page in _pages(notes, edition, seed, blank).items():
        named = replace(page, stem=f"{document.path.stem}.{name}")
        printed = print_page(named, _whole(notes), wanted, engine, templates)
        files |= {f"{name}.{key}": content for key, content in printed.items()}
    return files


def _whole(notes: Notes) -> Source:
    """Where a fault in printing is looked for. A notebook may have no Markdown at all."""
    return next(iter(notes.document.sources), Source(notes.document.path, ""))


def _pages(notes: Notes, edition: str, seed: int, blank: str | None) -> dict[str, Page]:
    document, report = notes.document, notes.check()
    if edition == "review":
        return {"review": review(document, report)}
    if document.format != "markdown":
        raise ChalkproofError(f"{document.path}: a {edition} is made only from Markdown")
    refuse_errors(report)
    handout = compose(document, report, notes.figures)
    if edition == "quiz":
        name, (sheet, key) = f"quiz-{seed}", quiz(handout, _slips(notes, handout, seed), seed)
    else:
        try:
            name, (sheet, key) = "worksheet", worksheet(handout, blank, seed)
        except ChalkproofError as error:
            raise ChalkproofError(f"{document.path}: {error}") from None
    return {name: sheet, f"{name}.key": key}


def _slips(notes: Notes, handout: Page, seed: int) -> list[Slip]:
    before = judged_formulas(notes.document, notes.check())
    chains = displays(handout, before)
    planted, kinds = plant(notes, seed, chains)
    after = judged_formulas(planted.document, planted.check())
    errors = {error.item: error for error in planted.check().errors}
    return [Slip(chains[n], before[n], after[n], errors[n], kind) for n, kind in kinds.items()]
