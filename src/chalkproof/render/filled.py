"""A LaTeX document written back with the steps of its `derive` directives filled in."""

import re
from pathlib import Path

from chalkproof.document import Document
from chalkproof.render.chains import chain
from chalkproof.render.compose import judged_formulas
from chalkproof.render.formula import JAPANESE
from chalkproof.render.prose import parse_sentence
from chalkproof.render.templating import fill
from chalkproof.render.words import language_of
from chalkproof.results import FileReport


def filled_in(document: Document, report: FileReport, templates: Path | None) -> str:
    """Every character of the source is kept. The steps go on the lines after their directive."""
    text = document.sources[0].text
    language = language_of(text)
    parts, start = [], 0
    for judged in judged_formulas(document, report).values():
        if not judged.formula.rules:
            continue
        end = judged.formula.extent[1]
        steps = fill(
            "steps",
            "tex",
            templates,
            lead=parse_sentence(judged.formula.before, judged.place),
            chain=chain(judged, "", language),
        )
        parts += [text[start:end].removesuffix("\n"), "\n", steps.strip("\n")]
        start = end - text[:end].endswith("\n")
    filled = "".join(parts) + text[start:]
    if parts and not re.search(r"amsmath|mathtools", _uncommented(text)):
        opening = re.compile(r"^[ \t]*\\begin\{document\}", re.MULTILINE)
        filled = opening.sub(r"\\usepackage{amsmath}\n\g<0>", filled, count=1)
    return filled


def latex_program(tex: str) -> str:
    needs_lua = re.search(f"[{JAPANESE}]|fontspec|unicode-math|luatexja", _uncommented(tex))
    return "lualatex" if needs_lua else "pdflatex"


def _uncommented(tex: str) -> str:
    return re.sub(r"(?<!\\)%.*", "", tex)
