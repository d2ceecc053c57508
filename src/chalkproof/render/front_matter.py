"""The settings of a page, from the `key: value` lines between `---` at the top of its source."""

import re
from dataclasses import dataclass

from chalkproof.document import Source
from chalkproof.errors import ChalkproofError
from chalkproof.render.words import LANGUAGES, language_of

PAPERS = ("a4", "letter")
_BLOCK = re.compile(r"---[ \t]*\n(?=[\w-]+:|#)(.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
# A value runs on over the indented lines and list entries beneath its key.
_ENTRY = re.compile(r"^(title|author|date|lang|paper):(.*(?:\n[ \t-].*)*)", re.MULTILINE)


@dataclass(frozen=True)
class FrontMatter:
    end: int  # where the body starts
    title: str
    author: str
    date: str
    language: str
    paper: str


def read_front_matter(source: Source, *, lenient: bool = False) -> FrontMatter:
    """If `lenient`, an unknown language or paper gives the default, and no error."""
    block = _BLOCK.match(source.text)
    values, lines = {}, {}
    for entry in _ENTRY.finditer(source.text, *(block.span(1) if block else (0, 0))):
        values[entry[1]] = _value(entry[2].strip())
        lines[entry[1]] = source.position(entry.start())[0]

    def choice(key: str, known: tuple[str, ...], default: str) -> str:
        value = re.split("[-_ ]", values.get(key, default).lower())[0]
        if value not in known and not lenient:
            raise ChalkproofError(
                f"{source.path}:{lines[key]}: {key} must be {' or '.join(known)}, "
                f"not {values[key]!r}"
            )
        return value if value in known else default

    return FrontMatter(
        end=block.end() if block else 0,
        title=values.get("title", ""),
        author=values.get("author", ""),
        date=values.get("date", ""),
        language=choice("lang", LANGUAGES, language_of(source.text)),
        paper=choice("paper", PAPERS, "a4"),
    )


def _value(text: str) -> str:
    if text.startswith("- "):
        return ", ".join(_value(line.strip().removeprefix("- ")) for line in text.splitlines())
    text = " ".join(re.sub(r"^[>|][+-]?\n", "", text).split())
    if quoted := re.fullmatch(r'"(.*)"', text):
        return re.sub(r'\\(["\\])', r"\1", quoted[1])
    if quoted := re.fullmatch(r"'(.*)'", text):
        return quoted[1].replace("''", "'")
    if listed := re.fullmatch(r"\[(.*)\]", text):
        return ", ".join(_value(entry.strip()) for entry in listed[1].split(","))
    return text
