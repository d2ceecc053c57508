"""Finds the documents in folders."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from chalkproof.errors import ChalkproofError

if TYPE_CHECKING:
    from pathspec import PathSpec

# Patterns with the folder that they are relative to. A later one overrides an earlier.
_Rules: TypeAlias = "list[tuple[Path, PathSpec[Any]]]"


@dataclass(frozen=True)
class Search:
    """What to leave out of a folder, beside hidden names, `node_modules` and what git ignores."""

    exclude: Sequence[str] = ()  # as in a .gitignore in `root`
    root: Path = Path()
    out: Path = Path("output")
    named_too: bool = False  # `exclude` and `out` also apply to the files that are named

    def documents(self, paths: Iterable[Path]) -> list[Path]:
        found: dict[str, Path] = {}
        for path in paths:
            for file in self._folder(path) if path.is_dir() else self._named(path):
                found.setdefault(full_name(file), file)
        return list(found.values())

    def _named(self, file: Path) -> list[Path]:
        if self.named_too:
            real = file.parent.resolve() / file.name
            if self.out.resolve() in real.parents or _ignored(self._excluded(), real):
                return []
        return [file]

    def _excluded(self) -> _Rules:
        return _rules(self.root.resolve(), self.exclude)

    def _folder(self, top: Path) -> Iterator[Path]:
        from chalkproof.read import SUFFIXES

        suffixes, out, start = set(map(str.lower, SUFFIXES)), self.out.resolve(), top.resolve()

        def sparing_top(rules: _Rules) -> _Rules:  # a folder that is named is wanted
            return [rule for rule in rules if not _ignored([rule], start)]

        def visit(folder: Path, real: Path, rules: _Rules) -> Iterator[Path]:
            rules = rules + _gitignore(real)
            for path in sorted(folder.iterdir()):
                place = real / path.name
                if path.name.startswith(".") or path.name == "node_modules" or place == out:
                    continue
                if _ignored(rules, place) or _ignored(excluded, place):
                    continue
                if path.is_dir():
                    if not (path.is_symlink() or (path / "pyvenv.cfg").is_file()):
                        yield from visit(path, place, rules)
                elif path.suffix.lower() in suffixes and path.is_file():
                    yield path

        excluded = sparing_top(self._excluded())
        above = [rule for folder in _repository_above(start) for rule in _gitignore(folder)]
        return visit(top, start, sparing_top(above))


def chapters_among(files: Iterable[Path], body_of: Callable[[Path], Iterable[Path]]) -> set[str]:
    """The full names of the files that are in the body of another, and make sense only there."""
    latex = [file for file in files if file.suffix.lower() == ".tex"]
    chapters: set[str] = set()
    for file in latex if latex[1:] else ():
        if full_name(file) not in chapters:  # of two that input each other, one stays
            with suppress(ChalkproofError):  # it is reported when its turn comes
                chapters.update(map(full_name, body_of(file)))
    return chapters


def full_name(path: Path) -> str:
    """The same for every spelling of a path. A link is a file of its own."""
    return os.path.normpath(path.absolute())


def _repository_above(folder: Path) -> list[Path]:
    """From the top of the repository down to the folder's parent."""
    line = [folder, *folder.parents]
    top = next((place for place, above in enumerate(line) if (above / ".git").exists()), 0)
    return line[top:0:-1]


def _gitignore(folder: Path) -> _Rules:
    file = folder / ".gitignore"
    if not file.is_file():
        return []
    lines = file.read_text(encoding="utf-8-sig", errors="surrogateescape").splitlines()
    return _rules(folder, [line for line in lines if _is_pattern(line)])  # as git does


def _is_pattern(line: str) -> bool:
    try:
        _rules(Path(), [line])
    except ChalkproofError:
        return False
    return True


def _rules(folder: Path, patterns: Sequence[str]) -> _Rules:
    if not patterns:
        return []
    from pathspec import GitIgnoreSpec

    try:
        return [(folder, GitIgnoreSpec.from_lines(patterns))]
    except (ValueError, re.error) as error:
        raise ChalkproofError(f"exclude: {error}") from None


def _ignored(rules: _Rules, path: Path) -> bool:
    for folder, spec in reversed(rules):
        if folder in path.parents:
            name = path.relative_to(folder).as_posix() + "/" * path.is_dir()
            if (verdict := spec.check_file(name).include) is not None:
                return verdict
    return False
