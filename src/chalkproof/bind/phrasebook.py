"""Looks for many phrases in a text, but only for those that have a clue in it.

A phrase is a regular expression, with no regard to case. A short run compiles few of them.
"""

import re
from collections.abc import Container, Iterable, Mapping
from functools import cached_property, lru_cache
from typing import Generic, NamedTuple, TypeVar

_K = TypeVar("_K")
_WORD = re.compile(r"\b[a-z]+")
_ESCAPE_OR_CLASS = r"\\[uUx][\da-fA-F]+|\\.|\[\^?\]?(?:\\.|[^]\\])*\]"
_STRUCTURE = re.compile(rf"{_ESCAPE_OR_CLASS}|[()|]")
_ELEMENT = re.compile(rf"^(?:{_ESCAPE_OR_CLASS}|.)", re.DOTALL)
_QUANTIFIER = re.compile(r"^(?:[?*+]|\{[^}]*\})+")
_WORD_END = r"(?:\\[b.]| )(?![?*{])"
_ENDING = re.compile(_WORD_END)
_OPENING = re.compile(rf"((?:[a-zA-Z](?![?*{{]))+)({_WORD_END})?")
# Kana and ideographs have no case, and one of them tells as much as three letters.
_FRAGMENT = re.compile(r"(?:[a-zA-Z ](?![?*{])){3,}|(?:[\u3040-\u9fff](?![?*{]))+")
_CAPITALS = re.compile(r"(?P<syntax>\\.|\(\?P)|[^\\(]+")
_LOOKAROUNDS = ("(?=", "(?!", "(?<=", "(?<!")


class Clue(NamedTuple):
    letters: str  # of an opening, with a space after them if they are the whole word
    opens_word: bool


class _Phrase(Generic[_K]):
    def __init__(self, meaning: _K, source: str) -> None:
        self.meaning, self._source = meaning, source

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """For text in small letters, which is searched far faster than with `re.IGNORECASE`."""
        return re.compile(_CAPITALS.sub(lambda x: x["syntax"] or x[0].lower(), self._source))


class Phrasebook(Generic[_K]):
    def __init__(self, phrases: Mapping[_K, Iterable[str]]) -> None:
        self._by_opening: dict[str, set[_Phrase[_K]]] = {}
        self._by_fragment: dict[str, set[_Phrase[_K]]] = {}
        for meaning, sources in phrases.items():
            for source in sources:
                phrase = _Phrase(meaning, source)
                for letters, opens_word in clues(source) or [Clue("", False)]:
                    index = self._by_opening if opens_word else self._by_fragment
                    index.setdefault(letters, set()).add(phrase)
        self._longest = max(map(len, self._by_opening), default=0)
        self._opened_by = lru_cache(maxsize=1 << 13)(self._look_up)

    def _look_up(self, word: str) -> tuple[_Phrase[_K], ...]:
        starts = (f"{word} "[: size + 1] for size in range(min(len(word) + 1, self._longest)))
        return tuple(phrase for start in starts for phrase in self._by_opening.get(start, ()))

    def meanings_in(self, text: str, wanted: Container[_K]) -> frozenset[_K]:
        folded, words = _folded(text)
        possible = set[_Phrase[_K]]().union(
            *map(self._opened_by, words),
            *[phrases for letters, phrases in self._by_fragment.items() if letters in folded],
        )
        return frozenset(
            [
                one.meaning
                for one in possible
                if one.meaning in wanted and one.pattern.search(folded)
            ]
        )


@lru_cache(maxsize=64)
def _folded(text: str) -> tuple[str, frozenset[str]]:
    """In small letters, and its words. `re` takes three more letters for an i or an s."""
    folded = text.replace("İ", "i").replace("ı", "i").replace("ſ", "s").lower()
    return folded, frozenset(_WORD.findall(folded))


def clues(source: str) -> set[Clue]:
    """Every match has one of these in it. There are none if that cannot be said of any."""
    return _of_options(_options(source)[0], False)


def _of_options(options: list[str], at_edge: bool) -> set[Clue]:
    each = [_of_sequence(option, at_edge) for option in options]
    return set[Clue]().union(*each) if all(each) else set()


def _of_sequence(rest: str, at_edge: bool) -> set[Clue]:
    """Those of its first part that has any."""
    while rest:
        if at_edge and (found := _OPENING.match(rest)):
            return {Clue(found[1].lower() + " " * bool(found[2]), True)}
        if found := _FRAGMENT.match(rest):
            return {Clue(found[0].lower(), False)}
        if rest.startswith("(?:"):
            options, after = _options(rest[3:])
            if ending := _ENDING.match(after):
                options = [option + ending[0] for option in options]
            if not _QUANTIFIER.match(after) and (inner := _of_options(options, at_edge)):
                return inner
        else:
            after = _options(rest[1:])[1] if rest[0] == "(" else _ELEMENT.sub("", rest)
        at_edge = rest.startswith(r"\b") or (at_edge and rest.startswith(_LOOKAROUNDS))
        rest = _QUANTIFIER.sub("", after)
    return set()


def _options(source: str) -> tuple[list[str], str]:
    """The alternatives up to the bracket that closes them, and what follows that."""
    options, start, depth = [], 0, 0
    for mark in _STRUCTURE.finditer(source):
        if not depth and mark[0] in ("|", ")"):
            options.append(source[start : mark.start()])
            start = mark.end()
            if mark[0] == ")":
                return options, source[start:]
        depth += (mark[0] == "(") - (mark[0] == ")")
    return [*options, source[start:]], ""
