"""LaTeX to tokens, one spelling for each."""

import re
import unicodedata
from typing import NamedTuple

from chalkproof.syntax.vocabulary import SYNONYMS


class Token(NamedTuple):
    text: str
    start: int
    end: int
    side: str = ""  # of a delimiter: "left" or "right", where the author says


_TOKEN = re.compile(
    r"""[-+^_{}(),a-zA-Z0-9]  # the commonest first
      | (?P<size>\\(?:left|right|middle|[Bb]igg?[lrm]?)(?![a-zA-Z]))
      | (?P<bar>\\[lr][vV]ert(?![a-zA-Z]))
      | (?P<row>\\\\\*?(?:\s*\[\s*-?[\d.]+\s*[a-z]{2}\s*\])?)
      | (?P<gap>\\hspace\*?\s*\{[^{}]*\} | (?:(?:\\[ ;:]|~)\s*){2,})
      | (?P<kern>\\(?:m?kern|hskip|mskip)\s*-?\s*(?:[\d.]+\s*[a-z]{2}|\\nulldelimiterspace))
      | (?P<unequal>\\not\s*=)
      | (?P<raised>[⁰¹²³⁴-⁹⁻]+)
      | (?P<dots>\.\.\.+)
      | (?P<starred>\\(?:operatorname|tag)\*)
      | \\[a-zA-Z]+ | \\. | :=(?!=) | =: | <= | >= | [^\s\u200b\ufeff]""",
    re.VERBOSE | re.DOTALL,
)
_FIXED = {"row": r"\\", "gap": r"\quad", "kern": r"\!", "unequal": r"\ne", "dots": r"\dots"}
_ASCII = {"<=": r"\le", ">=": r"\ge", "\\\u00a0": "\\ ", "\\\t": "\\ ", "\\\u3000": "\\ "}


def tokenize(text: str) -> list[Token]:
    tokens: list[Token] = []
    size: re.Match[str] | None = None
    for found in _TOKEN.finditer(text):
        word, start, side = found[0], found.start(), ""
        match found.lastgroup:
            case None:
                pass
            case "size":
                size = found
                continue
            case "raised":
                figures = unicodedata.normalize("NFKC", word).replace("−", "-")
                tokens += [Token(char, start, found.end()) for char in f"^{{{figures}}}"]
                continue
            case "bar":
                word, side = "\\" + word[2:], "left" if word[1] == "l" else "right"
            case "starred":
                word = word[:-1]
            case str(kind):
                word = _FIXED[kind]
        if "！" <= word <= "～":
            word = unicodedata.normalize("NFKC", word)
        word = _ASCII.get(word) or SYNONYMS.get(word, word)
        if size:
            start = size.start()
            side = size[0][1:] if size[0] in (r"\left", r"\right") else side
            word = {"<": r"\langle", ">": r"\rangle", ".": "null"}.get(word, word)
            word, size = r"\mid" if size[0] == r"\middle" and word == "|" else word, None
        tokens.append(Token(word, start, found.end(), side))
    return tokens
