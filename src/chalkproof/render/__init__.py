"""Handouts: a checked document as LaTeX, Markdown, PDF and HTML.

`compose` makes one `Page` of the document and its report, and a template prints it in each format.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path

from chalkproof.errors import ChalkproofError
from chalkproof.read import ReadDocument
from chalkproof.render.page import Figure
from chalkproof.render.trust import FULL_TRUST, Trust
from chalkproof.results import FileReport
from chalkproof.settings import ENGINES
from chalkproof.settings import HANDOUT_FORMATS as FORMATS

__all__ = ["ENGINES", "FORMATS", "known_formats", "possible_formats", "refuse_errors", "render"]


def render(
    document: ReadDocument,
    report: FileReport,
    formats: Iterable[str],
    *,
    engine: str = "typst",
    templates: Path | None = None,
    figures: Mapping[int, Figure] | None = None,
    trust: Trust = FULL_TRUST,
) -> dict[str, bytes]:
    """The content of each format, by its suffix, and the figures that they name.

    The same source gives the same bytes.
    A LaTeX document has no `md` or `html`, and a `pdf` only from the `latex` engine.
    """
    # Slow to import, and `export` and `derive` need only the small parts of this package.
    from chalkproof.render.compose import compose
    from chalkproof.render.filled import print_filled
    from chalkproof.render.printing import print_page

    wanted = possible_formats(document, known_formats(formats, engine), engine)
    refuse_errors(report)
    if document.format == "latex":
        return print_filled(document, report, figures or {}, wanted, templates, trust.lua)
    page = compose(document, report, figures)
    return print_page(page, document.sources[0], wanted, engine, templates, trust)


def refuse_errors(report: FileReport) -> None:
    if errors := report.errors:
        raise ChalkproofError(f"{report.path}:{errors[0].line}: {errors[0].message}")


def known_formats(formats: Iterable[str], engine: str) -> list[str]:
    """Each format once. An unknown format or engine is an error."""
    wanted = list(dict.fromkeys(formats))
    if engine not in ENGINES:
        raise ChalkproofError(f"the engine must be {' or '.join(ENGINES)}, not {engine!r}")
    if unknown := [suffix for suffix in wanted if suffix not in FORMATS]:
        raise ChalkproofError(f"{unknown[0]!r} is not a format; they are {', '.join(FORMATS)}")
    return wanted


def possible_formats(document: ReadDocument, formats: list[str], engine: str) -> list[str]:
    if document.format == "markdown":
        return formats
    if document.format != "latex":
        raise ChalkproofError(
            f"{document.path}: only Markdown and LaTeX can be built; try --edition review"
        )
    possible = [s for s in formats if s == "tex" or (s == "pdf" and engine == "latex")]
    pdf_refused = "pdf" in formats and "pdf" not in possible and len(formats) < len(FORMATS)
    if pdf_refused or (formats and not possible):
        raise ChalkproofError(
            f"{document.path}: LaTeX is built only as tex, and as pdf with --engine latex"
        )
    return possible
