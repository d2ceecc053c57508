"""Handouts: a checked document as LaTeX, Markdown, PDF and HTML.

`compose` makes one `Page` of the document and its report, and a template prints it in each format.
"""

from collections.abc import Iterable
from pathlib import Path

from chalkproof.document import Document
from chalkproof.errors import ChalkproofError
from chalkproof.results import FileReport

__all__ = ["ENGINES", "FORMATS", "render"]

FORMATS = ("tex", "md", "pdf", "html")
ENGINES = ("typst", "latex")


def render(
    document: Document,
    report: FileReport,
    formats: Iterable[str],
    *,
    engine: str = "typst",
    templates: Path | None = None,
) -> dict[str, bytes]:
    """The content of each format, by its suffix. The same source gives the same bytes.

    A LaTeX document has no `md` or `html`, and a `pdf` only from the `latex` engine.
    """
    # Slow to import, and `export` and `derive` need only the small parts of this package.
    from chalkproof.render.compose import compose
    from chalkproof.render.engines import latex_pdf, typst_pdf
    from chalkproof.render.filled import filled_in, latex_program
    from chalkproof.render.templating import fill

    wanted = _possible(document, list(dict.fromkeys(formats)), engine)
    if errors := report.errors:
        raise ChalkproofError(f"{document.path}:{errors[0].line}: {errors[0].message}")
    source = document.sources[0]
    page = compose(document, report) if document.format == "markdown" else None

    def text(syntax: str) -> str:
        if page is None:
            return filled_in(document, report, templates)
        return fill("handout", syntax, templates, page=page)

    def pdf() -> bytes:
        if engine == "typst":
            return typst_pdf(text("typ"), source)
        tex = text("tex")
        return latex_pdf(tex, source, latex_program(tex))

    return {suffix: pdf() if suffix == "pdf" else text(suffix).encode() for suffix in wanted}


def _possible(document: Document, formats: list[str], engine: str) -> list[str]:
    if engine not in ENGINES:
        raise ChalkproofError(f"the engine must be {' or '.join(ENGINES)}, not {engine!r}")
    if unknown := [suffix for suffix in formats if suffix not in FORMATS]:
        raise ChalkproofError(f"{unknown[0]!r} is not a format; they are {', '.join(FORMATS)}")
    if document.format == "markdown":
        return formats
    if document.format != "latex":
        raise ChalkproofError(f"{document.path}: only Markdown and LaTeX can be built")
    possible = [s for s in formats if s == "tex" or (s == "pdf" and engine == "latex")]
    pdf_refused = "pdf" in formats and "pdf" not in possible and len(formats) < len(FORMATS)
    if pdf_refused or (formats and not possible):
        raise ChalkproofError(
            f"{document.path}: LaTeX is built only as tex, and as pdf with --engine latex"
        )
    return possible
