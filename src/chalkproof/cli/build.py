"""The `build` command."""

import argparse
import sys
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

from chalkproof import api
from chalkproof.cli.arguments import reading
from chalkproof.cli.status import FAILED, OK, UNUSABLE, refuse, status_of
from chalkproof.errors import ChalkproofError
from chalkproof.files import stale, write
from chalkproof.report import Style, details, summary
from chalkproof.results import FileReport
from chalkproof.search import chapters_among, full_name

if TYPE_CHECKING:
    from chalkproof.notes import Notes

TRACKED_FORMATS = ("tex", "md")  # those that `--check` compares


def build(arguments: argparse.Namespace) -> int:
    sources = arguments.search.documents(arguments.paths)
    return Build(arguments, sources).run(sources)


class Build:
    """`sources` are all the documents, whichever of them are then built."""

    def __init__(
        self,
        arguments: argparse.Namespace,
        sources: Sequence[Path],
        note_inputs: Callable[[Path, "Notes"], None] = lambda source, notes: None,
    ) -> None:
        self._arguments = arguments
        self._note_inputs = note_inputs
        self._formats = [f for f in arguments.to if f in TRACKED_FORMATS or not arguments.check]
        if not self._formats:
            raise ChalkproofError("--check compares only tex and md, and --to names neither")
        self._inputs = {source.resolve() for source in sources}
        self._chapters = chapters_among(sources, self._body_of)
        self._writers: dict[Path, Path] = {}
        if arguments.edition == "handout":  # its names are known before anything is written
            for source, suffix in product(self._documents(sources), self._formats):
                self._claim(source, suffix)

    def run(self, sources: Sequence[Path]) -> int:
        style = Style.of(sys.stdout)
        reports: list[FileReport] = []
        status = OK
        for source in self._documents(sources):
            try:
                notes = api.load(source, **reading(self._arguments))
                self._note_inputs(source, notes)
                self._inputs.update(path.resolve() for path in notes.written.inputs)
                reports += (parts := notes.reports())
                sys.stdout.writelines(details(part, style) for part in parts)
                status = max(status, self._publish(source, notes))
            except ChalkproofError as error:
                status = refuse(str(error))
        if status == UNUSABLE:
            return status
        sys.stdout.write(summary(reports, style))
        return max(status, status_of(reports, self._arguments.paths))

    def _body_of(self, source: Path) -> list[Path]:
        written = api.load(source, **reading(self._arguments)).written
        return [chapter.path for chapter in written.chapters]

    def _documents(self, sources: Sequence[Path]) -> list[Path]:
        return [source for source in sources if full_name(source) not in self._chapters]

    def _publish(self, source: Path, notes: "Notes") -> int:
        from chalkproof.publish import outputs

        arguments, report = self._arguments, notes.check()
        if report.errors and arguments.edition != "review":
            print(f"nothing written for {source}, which has an error")
            return OK
        if not report.formulas:
            print(f"nothing written for {source}, which has no formula")
            return OK
        made = outputs(
            notes,
            self._formats,
            edition=arguments.edition,
            seed=arguments.seed,
            blank=arguments.blank,
            engine=arguments.engine,
            templates=arguments.templates,
        )
        files = {self._claim(source, key): content for key, content in made.items()}
        return _compare(files) if arguments.check else _write(files)

    def _claim(self, source: Path, key: str) -> Path:
        """Where an output goes, unless it would replace a source or another output."""
        target: Path = self._arguments.out / f"{source.stem}.{key}"
        if target.resolve() in self._inputs:
            raise ChalkproofError(f"{target} is a source; give --out another folder")
        if (other := self._writers.setdefault(target, source)) != source:
            raise ChalkproofError(f"{other} and {source} would both be written to {target}")
        return target


def _write(files: Mapping[Path, bytes]) -> int:
    for target, content in files.items():
        write(target, content)
        print(f"wrote {target}")
    return OK


def _compare(files: Mapping[Path, bytes]) -> int:
    status = OK
    for target, content in files.items():
        if target.suffix[1:] in TRACKED_FORMATS and stale(target, content):
            print(f"{target} is out of date; run `chalkproof build` without --check")
            status = FAILED
    return status
