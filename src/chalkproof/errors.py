"""Failures that a user can mend."""


class ChalkproofError(Exception):
    """A wrong call or an unusable input. The message names the cause and the place."""
