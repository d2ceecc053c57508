"""Write a file atomically, or tell whether it is out of date."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from chalkproof.errors import ChalkproofError


def write(path: Path, content: bytes, *, replacing: bytes | None = None) -> None:
    """The file is replaced in one step, so a failure leaves the old one whole.

    With `replacing`, it is left alone unless it still holds those bytes.
    """
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                if path.is_file():
                    _copy_access(path, draft)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if replacing is not None and stale(path, replacing):
                raise ChalkproofError(f"{path} has changed since it was read")
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise ChalkproofError(f"cannot write {path}: {error.strerror}") from None


def stale(path: Path, content: bytes) -> bool:
    """Whether the file is missing or differs."""
    return not path.is_file() or path.read_bytes() != content


def _copy_access(old: Path, new: Path) -> None:
    status = old.stat()
    if hasattr(os, "chown"):
        with suppress(OSError):  # a member may set the group, but only root the owner
            os.chown(new, -1, status.st_gid)
            os.chown(new, status.st_uid, -1)
    new.chmod(stat.S_IMODE(status.st_mode))
