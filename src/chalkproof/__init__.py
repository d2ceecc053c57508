"""Chalkproof, a proofreader for mathematics."""

from typing import TYPE_CHECKING, Any

from chalkproof.errors import ChalkproofError

if TYPE_CHECKING:
    from chalkproof.api import check, fix, load, loads
    from chalkproof.notes import Notes

__all__ = ["ChalkproofError", "Notes", "check", "fix", "load", "loads"]


def __getattr__(name: str) -> Any:
    """Imports on first use, so that the command line starts quickly."""
    from importlib import import_module

    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("chalkproof.notes" if name == "Notes" else "chalkproof.api"), name)
