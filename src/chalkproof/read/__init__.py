"""Turns files into `Document`s. Knows nothing of mathematics."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

from chalkproof.document import Document, Format, Source
from chalkproof.errors import ChalkproofError
from chalkproof.read import limits
from chalkproof.read.collector import Collector
from chalkproof.read.edited import with_a_part_read
from chalkproof.read.expand import Expander
from chalkproof.read.files import Cells, Files, cells_of, check_size, decoded, source_of
from chalkproof.read.inputs import Inclusion, Inputs
from chalkproof.read.latex import read_latex
from chalkproof.read.macros import Macro, Macros
from chalkproof.read.passages import Passage
from chalkproof.read.prose import read_context, read_plain
from chalkproof.read.tokens import Stream

__all__ = [
    "SUFFIXES",
    "ReadDocument",
    "expand_text",
    "has_known_suffix",
    "read_document",
    "read_edited",
    "read_part",
    "read_text",
    "text_of_stream",
]

SUFFIXES: dict[str, Format] = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".qmd": "markdown",
    ".Rmd": "markdown",
    ".mdx": "markdown",
    ".tex": "latex",
    ".txt": "text",
    ".ipynb": "notebook",
}


@dataclass(frozen=True)
class ReadDocument(Document):
    """A document with its macros, as they stand at its end."""

    macros: Mapping[str, Macro] = field(default_factory=dict, compare=False, repr=False)
    # Where Markdown or maths only defines macros, and prints nothing.
    definitions: tuple[tuple[Source, tuple[int, int]], ...] = field(default=(), repr=False)
    chapters: tuple[Source, ...] = field(default=(), repr=False)  # the files in its body
    # The SHA-256 of every file that was read for it, and `None` for one that was not there.
    inputs: Mapping[Path, str | None] = field(default_factory=dict, compare=False, repr=False)
    # The TeX files of each folder in which its main file was looked for.
    listings: Mapping[Path, list[str]] = field(default_factory=dict, compare=False, repr=False)
    # Of Markdown, what is printed of each source.
    passages: tuple[Passage, ...] = field(default=(), compare=False, repr=False)
    # The inputs that the caller chose: context and macro files, and what those input.
    shared: tuple[Path, ...] = field(default=(), compare=False, repr=False)
    # Of LaTeX, where each chapter is input.
    inclusions: tuple[Inclusion, ...] = field(default=(), compare=False, repr=False)


def read_document(
    path: str | Path,
    context: Iterable[str | Path] = (),
    macros: Iterable[str | Path] = (),
    drafts: Mapping[Path, str] | None = None,
    heed: Callable[[], None] = lambda: None,
) -> ReadDocument:
    """Reads a file, after the directives of `context` files and the macros of `macros` files.

    `drafts` has text to read in place of what some files hold. `heed` is called at each
    paragraph, and may raise to end the reading.
    """
    path, files = Path(path), Files(drafts or {})
    return _read(files.load(path, _size_limit(path)), files, context, macros, heed=heed)


def read_text(
    text: str,
    path: str | Path,
    context: Iterable[str | Path] = (),
    macros: Iterable[str | Path] = (),
) -> ReadDocument:
    """Reads `text` as if it were the file at `path`."""
    return read_document(path, context, macros, {Path(path): text})


def read_part(document: ReadDocument, text: str) -> ReadDocument:
    """Reads some text alone, in the document's format and with its macros."""
    source = Source(document.path, text, 1 if document.format == "notebook" else None)
    return _read(source, Files({}), (), (), document.macros)


def read_edited(document: ReadDocument, text: str) -> ReadDocument | None:
    """What reading `text` in place of the document's own would give, if that can be had quickly.

    It has nothing for a page: its passages and definitions are left out.
    """
    new = source_of(document.path, text)
    edited = with_a_part_read(document, new, partial(read_part, document))
    return replace(document, **vars(edited), passages=(), definitions=()) if edited else None


def text_of_stream(stream: BinaryIO, path: Path) -> str:
    """Under the same limits as the file at `path`."""
    _format_of(path)
    data = stream.read(_size_limit(path) + 1)
    check_size(path, len(data), _size_limit(path))
    return decoded(path, data).text


def expand_text(text: str, document: Document) -> str:
    """Expands the macros of a document in LaTeX from elsewhere, such as the command line."""
    macros = Macros(document.macros if isinstance(document, ReadDocument) else None)
    try:
        return Expander(Stream(Source(document.path, text)), macros).excerpt(0, len(text)).text
    except limits.LimitError as error:
        raise ChalkproofError(f"{document.path}: {error}") from None


def _size_limit(path: Path) -> int:
    return limits.NOTEBOOK_BYTES if path.suffix.lower() == ".ipynb" else limits.FILE_BYTES


def has_known_suffix(path: Path) -> bool:
    return path.suffix.lower() in map(str.lower, SUFFIXES)


def _format_of(path: Path) -> Format:
    for suffix, format in SUFFIXES.items():
        if suffix.lower() == path.suffix.lower():
            return format
    raise ChalkproofError(f"{path}: unknown format; the name must end in {', '.join(SUFFIXES)}")


def _read(
    file: Source,
    files: Files,
    context: Iterable[str | Path],
    macro_files: Iterable[str | Path],
    known: Mapping[str, Macro] | None = None,
    heed: Callable[[], None] = lambda: None,
) -> ReadDocument:
    """A `file` that is a notebook's cell is Markdown. With `known` macros, it is a part."""
    format = "markdown" if file.cell else _format_of(file.path)
    found, preface = Collector(heed), Collector()
    macros = Macros(known)
    inputs = Inputs(file, files, macros, found, read_latex)
    for path in map(Path, macro_files):
        inputs.read_macros(files.load(path))
    context_files = list(map(Path, context))
    shared = (*files.digests, *context_files)
    cells = cells_of(file) if format == "notebook" else Cells((file,), ())
    sources = cells.markdown
    passages: list[Passage] = []
    if format == "latex":
        inputs.read_document(alone=known is not None)
    elif format == "text":
        read_plain(file, found, macros)
    else:
        from chalkproof.read.markdown import MarkdownReader  # markdown-it is slow to import
        from chalkproof.read.markdown.unread import unread_cell

        reader = MarkdownReader(file.path, files, macros, inputs.read_macros)
        reader.read_site(found)
        passages = [reader.read(source, found) for source in sources]
        found.problems += (problem for cell in cells.typeset for problem in unread_cell(cell))
        inputs.chapters += reader.chapters.values()
    # Last, so that these directives can use the document's macros.
    for path in context_files:
        read_context(files.load(path), preface, macros)
    return ReadDocument(
        file.path,
        format,
        sources,
        preface.items() + found.items(),
        tuple(dict.fromkeys((*preface.problems, *found.problems))),
        dict(macros),
        tuple(found.definitions),
        tuple(dict.fromkeys(inputs.chapters)),
        files.digests,
        files.listings,
        tuple(passages),
        shared,
        tuple(inputs.inclusions),
    )
