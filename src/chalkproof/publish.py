"""One build of one document, for the command line and the API."""

from collections.abc import Iterable
from pathlib import Path

from chalkproof.notes import Notes
from chalkproof.render import render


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
    """The files of an edition, each under what follows `STEM.` in its name."""
    return render(notes.document, notes.check(), formats, engine=engine, templates=templates)
