"""The files that `chalkproof init` starts a folder with."""

from importlib.resources import files
from pathlib import Path

from chalkproof.errors import ChalkproofError

WORKFLOW = ".github/workflows/chalkproof.yml"
_PLACES = {
    "sigmoid.md": "derivations/sigmoid.md",
    "settings.toml": "chalkproof.toml",
    "workflow.yml": WORKFLOW,
}


def start(folder: Path) -> dict[Path, bool]:
    """Each file, with whether it was written. One that exists is left as it is."""
    return {
        folder / place: _create(folder / place, (files(__name__) / name).read_bytes())
        for name, place in _PLACES.items()
    }


def _create(path: Path, content: bytes) -> bool:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ChalkproofError(f"cannot make the folder {path.parent}: {error.strerror}") from None
    try:
        with path.open("xb") as file:
            file.write(content)
    except FileExistsError:
        return False
    return True
