"""Put the fixed words of a page into its language."""

import re
from collections.abc import Sequence

from chalkproof.render.japanese import JAPANESE_WORDS
from chalkproof.render.page import Inline, Inlines, Text

_TABLES = {"en": {}, "ja": JAPANESE_WORDS}
LANGUAGES = tuple(_TABLES)
SLOT = re.compile(r"\{(\w+)\}")


def language_of(text: str) -> str:
    """Japanese if its kana are more than a passing quotation."""
    return "ja" if 50 * len(re.findall("[\u3041-\u30ff]", text)) > len(text) else "en"


def translate(english: str, language: str) -> str:
    """Words that the table lacks stay in English."""
    return _TABLES[language].get(english, english)


def phrase(english: str, language: str, **slots: Inlines | str | int) -> Inlines:
    """A sentence with its `{slots}` filled."""
    content: list[Inline] = []
    for position, part in enumerate(SLOT.split(translate(english, language))):
        value = slots[part] if position % 2 else part
        content += value if isinstance(value, tuple) else [Text(str(value))]
    return tuple(node for node in content if node != Text(""))


def series(entries: Sequence[Inlines], language: str, separator: str = ", ") -> Inlines:
    between = phrase(separator, language)
    return tuple(node for entry in entries for node in (*between, *entry))[len(between) :]
