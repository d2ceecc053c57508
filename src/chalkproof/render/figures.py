"""The files behind a page's figures: which one each format shows, and under what name."""

from collections.abc import Mapping

from chalkproof.render.page import Figure, walk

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


def side_files(node: object, syntax: str) -> dict[str, bytes]:
    """By keys such as `plot-1.pdf`. A `.tex` or `.md` looks for them beside it as `STEM.KEY`."""
    return {
        key_for(figure, syntax): figure.files[suffix_for(figure, syntax)]
        for figure in walk(node)
        if isinstance(figure, Figure)
    }


def beside(stem: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Side files under their whole names."""
    return {f"{stem}.{key}": content for key, content in files.items()}
