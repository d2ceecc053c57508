"""A LaTeX document written back with its derivations and plots filled in."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

from markupsafe import Markup

from chalkproof.document import Directive, Document
from chalkproof.render.chains import chain, judged_formulas
from chalkproof.render.engines import latex_pdf, lua_refusal
from chalkproof.render.figures import beside, side_files
from chalkproof.render.formula import JAPANESE
from chalkproof.render.page import Chain, Figure
from chalkproof.render.prose import parse_sentence
from chalkproof.render.templating import fill
from chalkproof.render.words import language_of
from chalkproof.results import FileReport

Change: TypeAlias = tuple[int, int, str]  # a range of a text, and what takes its place

_COMMENT = re.compile(r"(\\.)|%.*")
# What the additions use, the package that has it, and the sign that the author has loaded one.
_PACKAGES = (
    (r"\\begin\{align|\\\(", "amsmath", "amsmath|mathtools"),
    (r"\\includegraphics", "graphicx", r"\bgraphicx\b"),
    (r"\\color\b", "color", r"\bx?color\}"),
)


class Setting(NamedTuple):
    """A generated chain as an edition sets it, with LaTeX to go before it and after."""

    chain: Chain
    above: str = ""
    below: str = ""


def print_filled(
    document: Document,
    report: FileReport,
    figures: Mapping[int, Figure],
    formats: Sequence[str],
    templates: Path | None,
    own_lua: bool,
) -> dict[str, bytes]:
    """`tex` and `pdf`, and the figures of the `tex` by keys like `plot-1.pdf`."""
    source, stem = document.sources[0], document.path.stem
    tex = with_changes(source.text, list(additions(document, report, figures, stem, templates, {})))
    return print_latex(tex, document, figures, stem, formats, own_lua)


def print_latex(
    tex: str,
    document: Document,
    figures: Mapping[int, Figure],
    stem: str,
    formats: Sequence[str],
    own_lua: bool,
) -> dict[str, bytes]:
    source, files = (
        document.sources[0],
        side_files(tuple(_plots(document, figures).values()), "tex"),
    )

    def pdf() -> bytes:
        if _program(tex) == "lualatex" and not own_lua:
            raise lua_refusal(source)
        return latex_pdf(tex, source, _program(tex), beside(stem, files))

    outputs = {suffix: pdf() if suffix == "pdf" else tex.encode() for suffix in formats}
    return outputs | files if "tex" in outputs else outputs


def additions(
    document: Document,
    report: FileReport,
    figures: Mapping[int, Figure],
    stem: str,
    templates: Path | None,
    settings: Mapping[int, Setting],
) -> Iterator[tuple[int, str]]:
    """Each generated chain and plot, after the offset at which its directive ends."""
    source = document.sources[0]
    language = language_of(source.text)
    for item, judged in judged_formulas(document, report).items():
        if judged.formula.rules and judged.formula.latex.source == source:
            lead = parse_sentence(judged.formula.before, judged.place)
            steps, above, below = settings.get(item) or Setting(chain(judged, "", language))
            filled = fill("steps", "tex", templates, lead=lead, chain=steps, above=Markup(above))
            yield judged.formula.extent[1], filled.rstrip("\n") + below
    for end, figure in _plots(document, figures).items():
        yield end, fill("plot", "tex", templates, figure=figure, stem=stem)


def _plots(document: Document, figures: Mapping[int, Figure]) -> dict[int, Figure]:
    """By the offsets at which their directives end."""
    return {
        item.extent[1]: figures[key]
        for key, item in enumerate(document.items)
        if key in figures and isinstance(item, Directive)
        if item.words.source == document.sources[0]
    }


def with_changes(
    text: str, inserts: Sequence[tuple[int, str]], changes: Sequence[Change] = ()
) -> str:
    """An insert goes on the lines after its directive, in the body. Any other character is kept."""
    code = _uncommented(text)
    opening = re.search(r"\\begin\s*\{document\}", code)
    body = opening.end() if opening else 0
    every = list(changes)
    for end, addition in sorted(inserts, key=lambda pair: pair[0]):
        at = max(end - text[:end].endswith("\n"), body)
        every.append((at, at, "\n" + addition.strip("\n")))
    added = "".join(new for _, _, new in every)
    packages = [
        f"\\usepackage{{{name}}}\n"
        for use, name, loaded in _PACKAGES
        if re.search(use, added) and not re.search(loaded, code[:body])
    ]
    if opening:
        every.insert(0, (opening.start(), opening.start(), "".join(packages)))
    parts: list[str] = []
    position = 0
    for start, end, new in sorted(every, key=lambda change: change[:2]):
        parts += text[position:start], new
        position = end
    return "".join(parts) + text[position:]


def _program(tex: str) -> str:
    needs_lua = re.search(f"[{JAPANESE}]|fontspec|unicode-math|luatexja", _uncommented(tex))
    return "lualatex" if needs_lua else "pdflatex"


def _uncommented(tex: str) -> str:
    """With spaces for the comments, so that offsets stay as they were."""
    return _COMMENT.sub(lambda found: found[1] or " " * len(found[0]), tex)
