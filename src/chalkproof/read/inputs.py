"""Finds and reads the TeX files that a document names: all of one in its body, else the macros."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from chalkproof.document import Problem, Source
from chalkproof.errors import ChalkproofError
from chalkproof.messages import say
from chalkproof.project import resolved
from chalkproof.read import limits, mains, packages
from chalkproof.read.collector import Collector
from chalkproof.read.files import Files
from chalkproof.read.frames import Frame
from chalkproof.read.macros import Macro, Macros
from chalkproof.read.requests import Request

_BEGINS_DOCUMENT = re.compile(r"^[^%\n]*\\begin\s*\{document\}", re.MULTILINE)
# Pictures, what a run of TeX writes for the next, and the settings of fonts and languages.
_NO_TEXT = re.compile(r"\.(?:pgf|tikz|\w+_tex|\w+_t|pspdftex|aux|bbl|toc|ind|gls|clo|fd|ldf)$")


@dataclass(frozen=True)
class Reading:
    """One pass over one file."""

    source: Source
    found: Collector
    checked: bool = True  # or else what is found is thrown away
    only_macros: bool = False
    only_preamble: bool = False
    is_library: bool = False  # a class or a package, or a part of one
    imports: tuple[Path, ...] = ()  # where its inputs are looked for first


@dataclass(frozen=True)
class Inclusion:
    """The command at `offset` of `parent` puts a chapter in the body."""

    parent: Source
    offset: int
    request: Request
    chapter: Source


class Inputs:
    """What the readings of one document have in common."""

    def __init__(
        self,
        document: Source,
        files: Files,
        macros: Macros,
        found: Collector,
        reader: Callable[[Reading, "Inputs"], None],
    ) -> None:
        self.macros = macros
        self.chapters: list[Source] = []
        self.inclusions: list[Inclusion] = []
        self.frame = Frame()
        self._document = document
        self._files = files
        self._found = found
        self._reader = reader
        self._sources = {resolved(document.path): document}
        self._open: list[Source] = []
        self._repeats: list[int] = []  # the length of each file that was read once more
        self._start(document)

    def _start(self, main: Source) -> None:
        self.main = main
        self.in_body = not _BEGINS_DOCUMENT.search(main.text)
        self.has_begun = False
        self.selection: list[str] | None = None  # what `\includeonly` names
        self._problems = self._found.problems
        self._was_read: set[Source] = set()
        self._is_seeking = False  # the main file is read only for the sake of the document
        self._is_met = False
        self._macros_after: dict[str, Macro] | None = None  # as the document left them

    def read_macros(self, source: Source) -> None:
        self._open.append(self._document)  # its own macros hold only from their places
        self._read(Reading(source, Collector(), checked=False, only_macros=True))
        self._open.pop()
        self.macros.reset(dict(self.macros))
        self._start(self._document)

    def read_document(self, alone: bool = False) -> None:
        """A chapter is read where its main file inputs it, or else after that one's preamble."""
        document = self._document
        packages.load_unmistakable(self.macros)
        named = None if alone else mains.named_main(document, self._files, self._warn_of_main)
        candidates = [named] if named else () if alone else mains.near(document, self._files)
        if not any(map(self._read_within, candidates)):
            if named:
                self._start(named)
                self._read_preamble(named, ())
                self.in_body = not _BEGINS_DOCUMENT.search(document.text)
            self._read(Reading(document, self._found))
        self.frame.end()

    def _warn_of_main(self, offset: int, name: str, reason: str) -> None:
        self._warn(self._document, offset, _not_read(name, reason, whole=False))

    def _read_within(self, main: Source) -> bool:
        """False, and nothing has changed, if that file does not input the document."""
        macros = dict(self.macros)
        self._start(main)
        self._is_seeking, self._problems = True, []
        try:
            self._read(Reading(main, Collector(), checked=False))
        except ChalkproofError:  # a fault of another file costs this one only its macros
            if self._is_met and self._macros_after is None:
                raise
        self.macros.reset(macros if self._macros_after is None else self._macros_after)
        if self._is_met:
            self._found.problems += self._problems
            return True
        self._start(self._document)
        return False

    def _read_preamble(self, main: Source, imports: tuple[Path, ...]) -> None:
        state = self.in_body, self.has_begun
        self.in_body = False
        self._read(Reading(main, Collector(), checked=False, only_preamble=True, imports=imports))
        self.in_body, self.has_begun = state
        self.selection = None

    def _read(self, reading: Reading) -> None:
        self._open.append(reading.source)
        self._was_read.add(reading.source)
        try:
            self._reader(reading, self)
        finally:
            self._open.pop()

    def _warn(self, source: Source, offset: int, message: str) -> None:
        self._problems.append(Problem(source, offset, "missing-input", message, "warning"))

    def find(self, request: Request, parent: Reading) -> tuple[Path, Path] | None:
        """The file, and the folder that its name is relative to."""
        name, top = request.path, self.main.path.parent
        if Path(name).is_absolute():
            return None
        names = [name + request.suffix] * (not name.endswith(request.suffix))
        names += [name] * bool(request.suffix == ".tex" or not names)
        listed = self.macros.get(r"\input@path", Macro(())).body
        extra = [top / path for path in re.findall(r"\{([^{}]+)\}", "".join(map(str, listed)))]
        # TeX looks beside the main file; a fragment's author often means its own folder.
        folders = [
            *[top] * request.from_top,
            *parent.imports,
            top,
            *extra,
            parent.source.path.parent,
        ]
        for folder in dict.fromkeys(folders):
            for candidate in names:
                if self._files.exists(folder / candidate):
                    return folder / candidate, folder
        return None

    def follow(self, request: Request, parent: Reading, offset: int) -> None:
        if request.suffix == ".cls" and request.name == "subfiles" and request.options[0]:
            self._follow(Request(request.options[0]), parent, offset, is_main=True)
        elif request.suffix != ".tex":
            self._load(request, parent, offset)
        elif not _NO_TEXT.search(request.name):
            self._follow(request, parent, offset)

    def _load(self, request: Request, parent: Reading, offset: int) -> None:
        file = Path(request.name).name.removesuffix(request.suffix) + request.suffix
        if packages.is_loaded(file, self.macros) or file in packages.NEVER_OPENED:
            return
        packages.note_loaded(file, self.macros)
        if "/" in request.name or not request.is_known or self.find(request, parent):
            self._follow(request, parent, offset)
        else:
            packages.load(file, request.options, self.macros)

    def _follow(
        self, request: Request, parent: Reading, offset: int, is_main: bool = False
    ) -> None:
        is_library = parent.is_library or request.suffix != ".tex" or request.name.endswith(".sty")
        whole = self.in_body and not (parent.only_macros or is_library or is_main)
        try:
            source, folder = self._source(request, parent)
            is_sought = self._is_seeking and source is self._document
            if source in self._open or (self._is_met and not (parent.checked or is_sought)):
                return
            if not self._is_seeking:
                self._require_selected(request)
            self._require_room(source)
        except ChalkproofError as error:
            may_be_installed = parent.is_library and "/" not in request.path
            aside = self._is_seeking and self.in_body and not parent.checked
            if not (may_be_installed or aside):
                self._warn(parent.source, offset, _not_read(request.path, error.message, whole))
            return
        own = () if request.folder is None else (folder / request.folder,)
        checked = is_sought or (whole and parent.checked)
        reading = Reading(
            source,
            self._found if checked else Collector(),
            checked,
            only_macros=not (whole or is_sought),
            is_library=is_library and not is_sought,
            imports=(*own, *parent.imports),
        )
        if is_main:
            self._read_preamble(source, (source.path.parent,))
        elif is_sought:
            self._read_sought(reading, request.grouped)
        else:
            self.chapters += [source] * checked
            self.inclusions += [Inclusion(parent.source, offset, request, source)] * checked
            self._read_grouped(reading, request.grouped)

    def _read_grouped(self, reading: Reading, grouped: bool) -> None:
        depth = self.macros.depth
        if grouped:
            self.macros.begin_group("file")
        self._read(reading)
        if grouped:
            self.macros.leave(depth)

    def _read_sought(self, reading: Reading, grouped: bool) -> None:
        self._is_met, self._macros_after = True, None
        self._read_grouped(reading, grouped)
        self._macros_after = dict(self.macros)

    def _source(self, request: Request, parent: Reading) -> tuple[Source, Path]:
        if not request.is_known:
            raise ChalkproofError(say("its name cannot be worked out"))
        if Path(request.path).is_absolute():
            raise ChalkproofError(say("only relative paths are followed"))
        place = self.find(request, parent)
        if place is None:
            raise ChalkproofError(say("there is no such file"))
        path, folder = place
        if (real := resolved(path)) not in self._sources:
            self._sources[real] = self._files.load(path)
        return self._sources[real], folder

    def _require_selected(self, request: Request) -> None:
        def plain(name: str) -> str:
            return os.path.normpath(name).removesuffix(".tex")

        if request.selectable and self.selection is not None:
            if plain(request.path) not in map(plain, self.selection):
                raise ChalkproofError(say("{code} leaves it out", code=r"\includeonly"))

    def _require_room(self, source: Source) -> None:
        if len(self._open) > limits.INPUT_DEPTH:
            raise ChalkproofError(limits.TOO_DEEP)
        if source in self._was_read:
            repeats = self._repeats
            if len(repeats) >= limits.REPEATED_INPUTS or sum(repeats) > limits.REPEATED_CHARACTERS:
                raise ChalkproofError(
                    say(
                        "files are input again past the limit of {n} times or {what} characters",
                        n=f"{limits.REPEATED_INPUTS:,}",
                        what=f"{limits.REPEATED_CHARACTERS:,}",
                    )
                )
            repeats.append(len(source.text))


def _not_read(name: str, why: str, whole: bool) -> str:
    if whole:
        return say("the formulas and macros of {code} are not read: {why}", code=name, why=why)
    return say("the macros of {code} are not read: {why}", code=name, why=why)
