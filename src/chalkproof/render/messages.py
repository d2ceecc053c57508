"""What a check says of a step, in a page's language and with its formulas typeset.

A check speaks English. `messages.toml` has the patterns of what it says, and their Japanese.
"""

import re
import tomllib
from functools import cache
from importlib.resources import files

from chalkproof.render.formula import math_or_code
from chalkproof.render.page import Code, Inlines, Text
from chalkproof.render.words import SLOT, translate

_FORMULAS, _MESSAGES, _SOURCE = ("x", "y"), ("why", "what"), ("code", "other")
# In place of a formula, this shows that the pattern fits only a part of the message.
_PROSE = re.compile(r"(?<![\\\w{])[a-z]{2,} [a-z]{2,}(?![^{}]*\})")


def message(english: str, language: str) -> Inlines:
    """One that fits no pattern stays in English."""
    for pattern, wordings in _patterns():
        found = pattern.fullmatch(english)
        slots = found.groupdict() if found else {}
        if found and not any(_PROSE.search(slots.get(name, "")) for name in _FORMULAS + _SOURCE):
            return _filled(wordings[language], slots, language)
    return _quoted(translate(english, language))


@cache
def japanese_messages() -> dict[str, str]:
    return tomllib.loads((files(__package__) / "messages.toml").read_text(encoding="utf-8"))


@cache
def _patterns() -> list[tuple[re.Pattern[str], dict[str, str]]]:
    """A message that holds another comes before it, and then the one with the most fixed words."""

    def pattern(english: str) -> re.Pattern[str]:
        parts = enumerate(SLOT.split(english))
        return re.compile("".join(f"(?P<{p}>.+?)" if n % 2 else re.escape(p) for n, p in parts))

    def rank(english: str) -> tuple[bool, int]:
        return "{why}" not in english, -len(SLOT.sub("", english))

    table = japanese_messages()
    return [(pattern(key), {"en": key, "ja": table[key]}) for key in sorted(table, key=rank)]


def _filled(wording: str, slots: dict[str, str], language: str) -> Inlines:
    content: Inlines = ()
    for position, part in enumerate(re.split(r"`?\{(\w+)\}`?", wording)):
        if position % 2 == 0:
            content += _quoted(part)
        elif part in _MESSAGES:
            content += message(slots[part], language)
        elif part in _FORMULAS:
            content += (math_or_code(slots[part]),)
        else:
            content += ((Code if part in _SOURCE else Text)(slots[part]),)
    return content


def _quoted(text: str) -> Inlines:
    parts = enumerate(re.split(r"`([^`]+)`", text))
    return tuple((Code if position % 2 else Text)(part) for position, part in parts if part)
