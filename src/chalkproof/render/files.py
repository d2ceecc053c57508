"""Write an output file, or tell whether it is out of date."""

import os
from pathlib import Path

from chalkproof.errors import ChalkproofError


def write(path: Path, content: bytes) -> None:
    """The file is replaced in one step, so a failure leaves the old one whole."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise ChalkproofError(f"cannot write {path}: {error.strerror}") from None


def stale(path: Path, content: bytes) -> bool:
    """Whether the file is missing or differs."""
    return not path.is_file() or path.read_bytes() != content
