"""Make a PDF, with the embedded Typst or with the machine's latexmk."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pylopdf_fonts_jp
import typst

from chalkproof.document import Source
from chalkproof.errors import ChalkproofError
from chalkproof.project import project_of
from chalkproof.render import confinement
from chalkproof.render.trust import is_refusal, without_reach

_LATEX_SECONDS = 300


@cache
def _fonts() -> typst.Fonts:
    folder = pylopdf_fonts_jp.serif_path().parent
    return typst.Fonts(include_system_fonts=False, font_paths=[folder])


def _write(folder: str, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        Path(folder, name).write_bytes(content)


@contextmanager
def _compiler(
    markup: str, files: Mapping[str, bytes] | None, packages: bool = False
) -> Iterator[typst.Compiler]:
    markup = markup if packages else without_reach(markup)
    with TemporaryDirectory() as folder:
        _write(folder, {**(files or {}), "handout.typ": markup.encode()})
        yield typst.Compiler(
            Path(folder, "handout.typ"),
            root=Path(folder),
            font_paths=_fonts(),
            ignore_system_fonts=True,
            package_path=None if packages else Path(folder),
            package_cache_path=None if packages else Path(folder),
        )


def _typst(
    markup: str, files: Mapping[str, bytes] | None, archival: bool, packages: bool = False
) -> bytes:
    with _compiler(markup, files, packages) as compiler:
        pdf = compiler.compile(pdf_standards=["a-2b"] if archival else [], timestamp=0)
    assert isinstance(pdf, bytes)
    return pdf


def typst_value(markup: str, source: Source, files: Mapping[str, bytes]) -> Any:
    """What the markup holds as the metadata that is labelled `<value>`."""
    try:
        with _compiler(markup, files) as compiler:
            return json.loads(compiler.query("<value>", field="value", one=True))
    except (typst.TypstError, RuntimeError) as error:
        raise _failure("Typst", str(error), source) from None


def typst_pdf(
    markup: str, source: Source, files: Mapping[str, bytes] | None = None, packages: bool = False
) -> bytes:
    try:
        # Under PDF/A a missing glyph is an error; otherwise it is a silent gap.
        return _typst(markup, files, archival=True, packages=packages)
    except typst.TypstError as error:
        if not packages and is_refusal(error.message):
            raise ChalkproofError(
                f"{source.path}: the project's Typst template imports or evaluates code, so it "
                "could fetch a package; if you trust it, give --templates on the command line"
            ) from None
        raise _failure("Typst", error.message, source) from None


def image_pdf(content: bytes, suffix: str, failure: str) -> bytes:
    """An image alone on a page of its own size."""
    markup = f'#set page(width: auto, height: auto, margin: 0pt, fill: none)\n#image("a.{suffix}")'
    try:
        return _typst(markup, {f"a.{suffix}": content}, archival=False)
    except typst.TypstError as error:
        raise ChalkproofError(f"{failure}: {error.message}") from None


def latex_pdf(
    tex: str, source: Source, program: str, files: Mapping[str, bytes] | None = None
) -> bytes:
    """`program` is `pdflatex` or `lualatex`. Files that `tex` names are sought beside `source`."""
    if not shutil.which("latexmk"):
        raise ChalkproofError("--engine latex needs latexmk, which is not installed")
    command = ["latexmk", "-norc", f"-{program}", "-no-shell-escape", "-halt-on-error"]
    command += ["-recorder", "-interaction=nonstopmode", "handout.tex"]
    beside = os.pathsep.join([".", str(source.path.parent.resolve()), ""])
    settings = {name: beside + os.environ.get(name, "") for name in ("TEXINPUTS", "BIBINPUTS")}
    settings |= {"SOURCE_DATE_EPOCH": "0", "max_print_line": "1000"}
    with TemporaryDirectory() as folder:
        _write(folder, {**(files or {}), "handout.tex": tex.encode()})
        try:
            run = subprocess.run(
                command,
                cwd=folder,
                env=os.environ | settings | confinement.SETTINGS,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_LATEX_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise _failure("LaTeX", f"it ran for over {_LATEX_SECONDS} seconds", source) from None
        record, project = Path(folder, "handout.fls"), project_of(source.path)
        for path in confinement.outside_reads(run.stderr, record, project):
            raise ChalkproofError(f"{source.path}: LaTeX read {path}, which is outside the project")
        if run.returncode:
            error = re.search(r"^! (.*)(?s:.*?^(l\.\d+ [^\n]*))?", run.stdout, re.MULTILINE)
            why = error and " at ".join(filter(None, error.groups()))
            raise _failure("LaTeX", why or confinement.without_log(run.stderr), source)
        return Path(folder, "handout.pdf").read_bytes()


def lua_refusal(source: Source) -> ChalkproofError:
    return ChalkproofError(
        f"{source.path}: LuaLaTeX would run this project's own TeX, which can then reach any file; "
        "if you trust the project, give --engine latex on the command line"
    )


def _failure(engine: str, message: str, source: Source) -> ChalkproofError:
    """A character that no font has is the usual cause, so it is traced to its line."""
    named = re.search(r'`"(.).*"` could not be displayed|(?:character|There is no) (\S) ', message)
    char = (named[1] or named[2]) if named else ""
    if char and char in source.text:
        line, _ = source.position(source.text.index(char))
        return ChalkproofError(
            f"{source.path}:{line}: the fonts of the PDF have no {char} (U+{ord(char):04X})"
        )
    return ChalkproofError(f"{source.path}: {engine} cannot make the PDF: {message}")
