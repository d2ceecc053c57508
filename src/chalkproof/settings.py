"""A project's settings: `chalkproof.toml`, or `[tool.chalkproof]` in `pyproject.toml`."""

import os
import tomllib
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from chalkproof.errors import ChalkproofError

REPORT_FORMATS = ("text", "json", "github", "sarif", "junit")
HANDOUT_FORMATS = ("tex", "md", "pdf", "html")
ENGINES = ("typst", "latex")
EDITIONS = ("handout", "student", "slides", "worksheet", "quiz", "review")
OWN_FOLDER = "output"  # beside the settings; whatever is in it may be replaced


@dataclass(frozen=True)
class Settings:
    """Each but `root` is a key of the file, and but for `exclude`, an argument of a command."""

    root: Path = Path()  # the folder of the file
    paths: tuple[Path, ...] = (Path("derivations"),)
    exclude: tuple[str, ...] = ()
    context: tuple[Path, ...] = ()
    macros: tuple[Path, ...] = ()
    strict: bool = False
    format: str = "text"
    cache: bool = True
    out: Path = Path(OWN_FOLDER)
    to: tuple[str, ...] = HANDOUT_FORMATS
    engine: str = "typst"
    templates: Path | None = None


def find_settings() -> Settings:
    """Those nearest above the working folder, within its repository."""
    file = settings_file(Path.cwd())
    return read_settings(Path(os.path.relpath(file))) if file else Settings()


def read_settings(file: Path) -> Settings:
    return _checked(_table(file) or {}, file)


def settings_places(folder: Path) -> Iterator[Path]:
    """The files in and above an absolute folder, within its repository, that may hold settings."""
    for above in (folder, *folder.parents):
        yield from (above / "chalkproof.toml", above / "pyproject.toml")
        if os.path.lexists(above / ".git"):
            break


def settings_file(folder: Path) -> Path | None:
    places = settings_places(folder)
    return next((file for file in places if os.path.isfile(file) and _holds_settings(file)), None)


def _holds_settings(file: Path) -> bool:
    if file.name == "chalkproof.toml":
        return True
    try:
        return b"chalkproof" in file.read_bytes() and _table(file) is not None
    except (ChalkproofError, OSError):  # whoever needs the settings is told why
        return True


def _table(file: Path) -> dict[str, Any] | None:
    match file.name, _parsed(file):
        case ("chalkproof.toml", table) | (_, {"tool": {"chalkproof": dict(table)}}):
            return table
    return None


def _parsed(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise ChalkproofError(f"{file}: not valid TOML: {error}") from None


def _checked(table: dict[str, Any], file: Path) -> Settings:
    def path(value: object) -> Path:
        return Path(os.path.normpath(file.parent / _text(value)))

    readers: dict[str, Callable[[Any], Any]] = {
        **dict.fromkeys(("paths", "context", "macros"), _list_of(path)),
        **dict.fromkeys(("out", "templates"), path),
        **dict.fromkeys(("strict", "cache"), _switch),
        "exclude": _list_of(_text),
        "format": _one_of(REPORT_FORMATS),
        "to": _list_of(_one_of(HANDOUT_FORMATS)),
        "engine": _one_of(ENGINES),
    }
    values: dict[str, Any] = {"paths": (path("derivations"),), "out": path(OWN_FOLDER)}
    for key, value in table.items():
        if key not in readers:
            raise ChalkproofError(f"{file}: unknown setting {key!r}; {_hint(key, readers)}")
        try:
            values[key] = readers[key](value)
        except ValueError as error:
            raise ChalkproofError(f"{file}: {key}: {error}") from None
    return Settings(file.parent, **values)


def _hint(key: str, known: Collection[str]) -> str:
    from difflib import get_close_matches

    if key == "tool":
        return "this file needs no [tool.chalkproof] heading"
    [nearest] = get_close_matches(key.lower(), known, n=1, cutoff=0)
    return f"the nearest is {nearest!r}"


def _text(value: object) -> str:
    if not isinstance(value, str) or "\0" in value:
        raise ValueError(f"expected a name in quotes, not {value!r}")
    return value


def _switch(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError(f"expected true or false, not {value!r}")
    return value


def _one_of(choices: Collection[str]) -> Callable[[object], object]:
    def read(value: object) -> object:
        if value not in choices:
            raise ValueError(f"expected one of {', '.join(choices)}, not {value!r}")
        return value

    return read


def _list_of(read: Callable[[object], object]) -> Callable[[object], tuple[object, ...]]:
    return lambda value: tuple(map(read, value if isinstance(value, list) else [value]))
