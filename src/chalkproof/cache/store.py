"""A folder of JSON entries that runs can share. Any failure of it is only a miss."""

import json
import os
import re
import sys
import threading
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import Any

MAX_BYTES = 100_000_000
_BLOCK = 4096  # the least that a file takes on a disk
_OURS = re.compile(r"[0-9a-f]{64}\.(json|[\d-]+\.tmp)")
# The libraries that bear on a verdict: each one's module, and the start of its distribution's name.
_LIBRARIES = {
    "flint": "python_flint-",
    "markdown_it": "markdown_it_py-",
    "mpmath": "mpmath-",
    "sympy": "sympy-",
    "z3": "z3_solver-",
}


class Store:
    def __init__(self, folder: Path, limit: int = MAX_BYTES) -> None:
        self.folder = folder
        self._limit = limit
        self._program = program_digest()
        self._allowance = 0  # the bytes that may be written before the folder is measured again

    def get(self, key: str) -> Any:
        """The value, or `None` if it is absent or damaged."""
        path = self._path(key)
        try:
            entry = json.loads(path.read_bytes())
            if entry["seal"] != _seal(path, entry["value"]):
                return None
        except (OSError, ValueError, LookupError, TypeError, RecursionError):
            return None
        with suppress(OSError):
            os.utime(path)  # the entries that were used last are kept longest
        return entry["value"]

    def put(self, key: str, value: object) -> None:
        path = self._path(key)
        draft = path.with_suffix(f".{os.getpid()}-{threading.get_ident()}.tmp")
        content = json.dumps({"seal": _seal(path, value), "value": value}).encode()
        with suppress(OSError):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            draft.write_bytes(content)
            draft.replace(path)
            self._allowance -= max(len(content), _BLOCK)
            if self._allowance < 0:
                self._allowance = self._limit // 10
                self._trim(self._limit - self._allowance)

    def _path(self, key: str) -> Path:
        name = sha256(f"{self._program} {key}".encode(errors="backslashreplace")).hexdigest()
        return self.folder / f"{name}.json"

    def _trim(self, room: int) -> None:
        entries = []
        for entry in os.scandir(self.folder):
            if _OURS.fullmatch(entry.name):
                with suppress(OSError):  # another run may be trimming too
                    status = entry.stat()
                    entries.append((status.st_mtime_ns, max(status.st_size, _BLOCK), entry.path))
        for _, size, path in sorted(entries, reverse=True):
            room -= size
            if room < 0:
                Path(path).unlink(missing_ok=True)


def _seal(path: Path, value: object) -> str:
    return sha256(json.dumps([path.name, value]).encode()).hexdigest()


def user_store() -> Store | None:
    """It is outside the project, so that a checkout cannot bring verdicts of its own."""
    if chosen := os.environ.get("CHALKPROOF_CACHE_DIR"):
        return _store_in(Path(chosen).absolute())
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    try:
        return _store_in(Path(base or Path.home() / ".cache").absolute() / "chalkproof")
    except RuntimeError:  # this user has no home
        return None


_store_in = cache(Store)


@cache
def program_digest(package: Path = Path(__file__).parent.parent) -> str:
    """Of this program's code, and of the versions of Python and the libraries."""
    digest = sha256(sys.version.encode())
    for source in sorted(path for path in package.rglob("*") if path.suffix in (".py", ".toml")):
        digest.update(sha256(source.read_bytes()).digest())
    for module, prefix in _LIBRARIES.items():
        # Importing `importlib.metadata` would take longer than a check of an unchanged file.
        if (spec := find_spec(module)) and spec.origin:
            installed = Path(spec.origin).parent.parent.glob(f"{prefix}*")
            digest.update(repr(sorted(path.name for path in installed)).encode())
    return digest.hexdigest()
