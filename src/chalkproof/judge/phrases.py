"""How much more like the lines around it an edit makes a line.

A slip of the pen leaves a few symbols side by side that stand so nowhere else.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from chalkproof.judge.edits import Edit
from chalkproof.syntax.lexer import Token, tokenize
from chalkproof.syntax.vocabulary import LOOKS, THIN_SPACES

_UNPRINTED = frozenset({"{", "}", "&", r"\cdot", *LOOKS, *THIN_SPACES})
_BINDERS = frozenset({r"\sum", r"\prod", r"\int"})
_REACH = 3  # of the longest run, beyond its first symbol


class Phrases:
    """The runs of a few symbols in a formula's `text`, and in the `others` that bear on it."""

    def __init__(self, text: str, others: Iterable[str]) -> None:
        tokens = _printed(text)
        self._words = [token.text for token in tokens]
        self._starts = [token.start for token in tokens]
        self._counts = Counter(_runs(self._words))
        self._words_of: dict[str, list[str]] = {}
        self._runs_at: dict[tuple[int, int], set[tuple[str, ...]]] = {}
        for other in others:
            self._counts.update(_runs([token.text for token in _printed(other)]))

    def gain(self, edit: Edit) -> int:
        """By how many it lessens the runs that occur only once."""
        first, end = (bisect_left(self._starts, place) for place in (edit.start, edit.end))
        before, after = self._words[max(first - _REACH, 0) : first], self._words[end : end + _REACH]
        if edit.text not in self._words_of:
            self._words_of[edit.text] = [token.text for token in _printed(edit.text)]
        if _BINDERS.intersection(self._words[first:end]) - {*self._words_of[edit.text]}:
            return 0  # a line without its second sum reads worse, however familiar it looks
        if (first, end) not in self._runs_at:
            self._runs_at[first, end] = set(_runs([*before, *self._words[first:end], *after]))
        old = self._runs_at[first, end]
        new = set(_runs([*before, *self._words_of[edit.text], *after]))
        mended = sum(self._counts[run] == 1 for run in old - new)
        return mended - sum(run not in self._counts for run in new - old)


def _printed(text: str) -> list[Token]:
    return [token for token in tokenize(text) if token.text not in _UNPRINTED]


def _runs(words: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """Of two, three and four."""
    b, c, d = words[1:], words[2:], words[3:]
    return chain(zip(words, b), zip(words, b, c), zip(words, b, c, d))  # noqa: B905
