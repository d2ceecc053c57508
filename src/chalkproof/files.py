"""Write a file atomically."""

import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from chalkproof.errors import ChalkproofError

Stamps: TypeAlias = dict[Path, tuple[int, ...] | None]


def write(path: Path, content: bytes, *, replacing: bytes | None = None) -> None:
    """The file or link is replaced in one step, so a failure leaves the old one whole.

    With `replacing`, it is left alone unless it still holds those bytes.
    """
    draft = path.with_name(f".chalkproof-{os.urandom(8).hex()}.tmp")  # no link can lie in wait
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                if path.is_file() and not path.is_symlink():
                    _copy_access(path, draft)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if replacing is not None and not (path.is_file() and path.read_bytes() == replacing):
                raise ChalkproofError(f"{path} has changed since it was read")
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise ChalkproofError(f"cannot write {path}: {error.strerror}") from None


def tex_files_in(folder: Path) -> list[str]:
    """Their names, in order. A folder that cannot be listed has none."""
    try:
        with os.scandir(folder) as entries:
            return sorted(e.name for e in entries if e.name.endswith(".tex") and e.is_file())
    except OSError:
        return []


def _copy_access(old: Path, new: Path) -> None:
    status = old.stat()
    if hasattr(os, "chown"):
        with suppress(OSError):  # a member may set the group, but only root the owner
            os.chown(new, -1, status.st_gid)
            os.chown(new, status.st_uid, -1)
    new.chmod(stat.S_IMODE(status.st_mode))


def stamps(paths: Iterable[Path]) -> Stamps:
    """They differ once a file has been saved, made or removed."""
    return {path: _stamp(path) for path in paths}


def _stamp(path: Path) -> tuple[int, ...] | None:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
