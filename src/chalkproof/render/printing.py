"""Print a page in each format."""

from collections.abc import Iterable
from pathlib import Path

from chalkproof.document import Source
from chalkproof.render.engines import latex_pdf, lua_refusal, typst_pdf
from chalkproof.render.figures import beside, side_files
from chalkproof.render.page import Page
from chalkproof.render.templating import fill
from chalkproof.render.trust import FULL_TRUST, Trust


def print_page(
    page: Page,
    source: Source,
    formats: Iterable[str],
    engine: str,
    templates: Path | None,
    trust: Trust = FULL_TRUST,
) -> dict[str, bytes]:
    """Each format by its suffix, and the figures of `tex` and `md` by keys like `plot-1.pdf`."""

    def text(syntax: str) -> str:
        return fill(page.template, syntax, templates, page=page)

    def pdf() -> bytes:
        if engine == "typst":
            return typst_pdf(text("typ"), source, side_files(page, "typ"), trust.packages)
        files = beside(page.stem, side_files(page, "tex"))
        tex, lua = text("tex"), page.japanese
        if lua and not trust.lua and tex != fill(page.template, "tex", None, page=page):
            raise lua_refusal(source)
        return latex_pdf(tex, source, "lualatex" if lua else "pdflatex", files)

    outputs = {suffix: pdf() if suffix == "pdf" else text(suffix).encode() for suffix in formats}
    for syntax in ("tex", "md"):
        if syntax in outputs:
            outputs |= side_files(page, syntax)
    return outputs
