"""What a LaTeX file holds and does not print, where a student could still read it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from chalkproof.document import Source
from chalkproof.read.conditionals import Conditionals
from chalkproof.read.environments import NEVER_READ
from chalkproof.read.latex import VERBATIM_ARGUMENTS
from chalkproof.read.macros import Macros
from chalkproof.read.passages import Range, without
from chalkproof.read.tokens import MismatchError, Stream, Token

_FOR_TOOLS = re.compile(r"%&|%\s*!\s*(?:TeX|BIB)\s+(?!root)", re.IGNORECASE)
_NEW_VERBATIM = re.compile(
    r"\\(?:lstnewenvironment|DefineVerbatimEnvironment|newtcblisting)\s*\{([^{}]+)\}"
)
_PICTURES = re.compile("tikz|picture|forest")
_EXCLUDED = re.compile(r"(?m)^[^%\n]*\\excludecomment\s*\{([^{}]+)\}")
_OWN_COMMENT = re.compile(r"\\(?:(?:re)?newenvironment|newtheorem\*?|includecomment)\s*\{comment\}")


def uncommented(tex: str) -> str:
    """It prints the same."""
    return without(tex, _unprinted(tex))


def code_of(tex: str) -> str:
    """With spaces for what is not printed or is verbatim, so that offsets stay as they were."""
    code = list(tex)
    for start, end in _unprinted(tex, and_verbatim=True):
        code[start:end] = " " * (end - start)
    return "".join(code)


def _unprinted(tex: str, and_verbatim: bool = False) -> Iterator[Range]:
    stream = Stream(Source(Path(), tex))
    own = {"comment"} if _OWN_COMMENT.search(tex) else set()
    hidden = {"comment", *_EXCLUDED.findall(tex)} - own
    verbatim = {name for name in NEVER_READ - own if not _PICTURES.search(name)}
    verbatim |= {*hidden, *_NEW_VERBATIM.findall(tex)}
    while token := stream.take():
        if token.text[0] == "%":
            if not _FOR_TOOLS.match(token.text):
                yield _comment(tex, token)
        elif token.text in VERBATIM_ARGUMENTS or token.opens in verbatim:
            rest = re.compile(rf"(?s).*?\\end\{{{re.escape(token.opens)}\}}")
            stream.raw(VERBATIM_ARGUMENTS.get(token.text, rest))
            if and_verbatim or token.opens in hidden:
                yield _lines(tex, token.start, stream.position)
        elif token.text == r"\iffalse" and _opens_line(tex, token.start):
            yield from _untaken(stream, token)
        elif token.text == r"\end{document}" and _opens_line(tex, token.start):
            if not re.search(r"(?m)^[^%\n]*\\end\{document\}", tex[token.end :]):
                yield token.end + tex.startswith("\n", token.end), len(tex)
                return


def _comment(tex: str, token: Token) -> Range:
    """After other text the `%` stays, since it swallows the end of its line."""
    if _opens_line(tex, token.start):
        return _lines(tex, token.start, token.end)
    return token.start + 1, token.end


def _lines(tex: str, start: int, end: int) -> Range:
    """If the range is alone on its lines they go too, or they would end a paragraph."""
    if _opens_line(tex, start) and (rest := re.compile(r"[ \t]*(\n|\Z)").match(tex, end)):
        return tex.rfind("\n", 0, start) + 1, rest.end()
    return start, end


def _opens_line(tex: str, offset: int) -> bool:
    return not tex[tex.rfind("\n", 0, offset) + 1 : offset].strip()


def _untaken(stream: Stream, opener: Token) -> Iterator[Range]:
    r"""Up to the `\else` or `\fi`."""
    mark = stream.mark()
    with suppress(MismatchError):
        Conditionals(stream, Macros()).run(opener.text, in_mathematics=False, surely=True)
        yield opener.end, stream.text.rfind("\\", 0, stream.position)
        return
    stream.rewind(mark)
