"""Failures that a user can mend, and how any failure is told."""

import os


class ChalkproofError(Exception):
    """A wrong call or an unusable input. The message names the cause and the place."""

    @property
    def message(self) -> str:
        """`str` would turn a `Message` into plain text."""
        message: str = self.args[0]
        return message


def explained(error: Exception, may_raise: bool = True) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    if isinstance(error, ChalkproofError | OSError):
        return str(error)
    if may_raise and os.environ.get("CHALKPROOF_TRACEBACK"):
        raise error
    return f"a fault in Chalkproof: {error!r:.300}; CHALKPROOF_TRACEBACK=1 shows where"
