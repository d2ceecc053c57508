"""The files behind a page's figures: which one each format shows, and under what name."""

from chalkproof.render.page import Figure, Page, walk

# The suffixes that each syntax can show, best first. PDF/A cannot hold another PDF.
_SUFFIXES = {
    "tex": ("pdf", "png", "jpg"),
    "typ": ("svg", "png", "jpg"),
    "html": ("svg", "png", "jpg"),
    "md": ("svg", "png", "jpg"),
}


def suffix_for(figure: Figure, syntax: str) -> str:
    return next(suffix for suffix in _SUFFIXES[syntax] if suffix in figure.files)


def key_for(figure: Figure, syntax: str) -> str:
    return f"{figure.name}.{suffix_for(figure, syntax)}"


def side_files(page: Page, syntax: str) -> dict[str, bytes]:
    """By keys such as `plot-1.pdf`. A `.tex` or `.md` looks for them beside it as `STEM.KEY`."""
    return {
        key_for(figure, syntax): figure.files[suffix_for(figure, syntax)]
        for figure in walk(page)
        if isinstance(figure, Figure)
    }
