"""TeX's tokens, each with the place that it came from."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, TypeAlias

from chalkproof.document import Excerpt, Source
from chalkproof.errors import ChalkproofError
from chalkproof.messages import say
from chalkproof.read import limits

HIDDEN = "\0"  # stands for markup that TeX is not to see, so that offsets stay true

_TOKEN = re.compile(
    r"(?P<environment>\\(?:begin|end)\s*\{[\w*@-]+\})"
    r"|\\[A-Za-z@]+|\\[^\n]|%[^\n]*|[ \t\n]+|(?P<hidden>\0+)|.",
    re.DOTALL,
)
_TOKEN_OR_PERCENTAGE = re.compile(rf"(?P<percentage>(?<=\d)%)|{_TOKEN.pattern}", re.DOTALL)
_CONTROL_WORD = re.compile(r"\\[A-Za-z@]+")
_LETTER = re.compile(r"[A-Za-z]")


class Token(NamedTuple):
    r"""A character, a command, a run of spaces, a comment, or a whole `\begin{name}`."""

    text: str
    start: int
    end: int
    caller: str = ""  # the macro, as called in the source, whose expansion made this token
    final: bool = False  # never to be expanded

    @property
    def is_blank(self) -> bool:
        return self.text.isspace() or self.text[0] == "%"

    @property
    def is_empty_line(self) -> bool:
        return self.text.count("\n") > 1

    @property
    def opens(self) -> str:
        """The name of the environment that it begins, if any."""
        return self.text[len(r"\begin{") : -1] if self.text.startswith(r"\begin{") else ""

    @property
    def closes(self) -> str:
        return self.text[len(r"\end{") : -1] if self.text.startswith(r"\end{") else ""


Mark: TypeAlias = tuple[int, list[Token]]


class MismatchError(Exception):
    """What follows a command is not the argument that it takes."""


class Stream:
    """The tokens of a source, in front of which others can be pushed."""

    def __init__(self, source: Source, text: str | None = None, percentages: bool = False) -> None:
        """`text` is the source's, with any characters replaced by `HIDDEN`.

        With `percentages`, the sign in `50%` starts no comment.
        """
        self._pattern = _TOKEN_OR_PERCENTAGE if percentages else _TOKEN
        self.source = source
        self.text = source.text if text is None else text
        self.position = 0
        self.end = len(self.text)
        self.pushed: list[Token] = []  # the next one is last
        self.last_end = 0  # of the token that was taken last
        self._budget = limits.document_tokens(len(self.text))

    def select(self, start: int, end: int) -> None:
        self.position, self.end, self.pushed = start, end, []

    @contextmanager
    def only(self, tokens: Sequence[Token]) -> Iterator[None]:
        """For a while, the stream has these tokens and no others."""
        before = self.position, self.end, self.pushed, self.last_end
        self.select(self.position, self.position)
        try:
            self.push(tokens)
            yield
        finally:
            self.position, self.end, self.pushed, self.last_end = before

    def take(self) -> Token | None:
        self.spend(1)
        token = self.pushed.pop() if self.pushed else self._scan()
        if token:
            self.last_end = token.end
        return token

    def _scan(self) -> Token | None:
        while match := self._pattern.match(self.text, self.position, self.end):
            self.position = match.end()
            if match.lastgroup is None:
                return Token(match[0], match.start(), self.position)
            if match.lastgroup == "environment":
                return Token("".join(match[0].split()), *match.span())
            if match.lastgroup == "percentage":
                return Token(r"\%", *match.span())
        return None

    def spend(self, tokens: int) -> None:
        self._budget -= tokens
        if self._budget < 0:
            line, column = self.source.position(self.position)
            raise ChalkproofError(
                f"{self.source.path}:{line}:{column}: reading this file takes more than the limit "
                f"of {limits.document_tokens(len(self.text)):,} tokens; "
                "look for a macro that calls itself or a brace that is never closed"
            )

    def push(self, tokens: Sequence[Token]) -> None:
        self.spend(len(tokens))
        self.pushed.extend(reversed(tokens))

    def mark(self) -> Mark:
        self.spend(len(self.pushed) // 100)
        return self.position, self.pushed.copy()

    def rewind(self, mark: Mark) -> None:
        self.position, self.pushed = mark[0], mark[1].copy()

    def raw(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Takes what a pattern matches in the source, unless pushed tokens come first."""
        match = None if self.pushed else pattern.match(self.text, self.position, self.end)
        if match:
            self.position = match.end()
        return match

    def peek(self) -> str:
        """The text of the next token that is not blank, within the paragraph."""
        position, last_end, pushed = self.position, self.last_end, []
        while True:
            was_pushed = bool(self.pushed)
            token = self.take()
            if token and was_pushed:
                pushed.append(token)
            if token is None or not token.is_blank or token.is_empty_line:
                break
        self.position, self.last_end = position, last_end
        self.push(pushed)
        return token.text if token else ""

    def solid(self) -> Token:
        """The next token that is not blank."""
        while token := self.take():
            if not token.is_blank:
                return token
        raise MismatchError

    def accept(self, text: str) -> bool:
        found = self.peek() == text
        if found:
            self.solid()
        return found

    def argument(self) -> list[Token]:
        """One token, or a group without its braces."""
        token = self.solid()
        if token.text in ("}", "$"):
            raise MismatchError
        return self.until("}") if token.text == "{" else [token]

    def optional(self) -> list[Token] | None:
        return self.until("]") if self.accept("[") else None

    def between(self, opener: str, closer: str) -> list[Token] | None:
        """What a pair of brackets encloses, with any inner pairs, if the opener comes next."""
        if not self.accept(opener):
            return None
        tokens, unclosed = [], 1
        while True:
            part = self.until(closer)
            tokens += part
            unclosed += sum(token.text == opener for token in outermost(part)) - 1
            if not unclosed:
                return tokens
            tokens.append(Token(closer, self.last_end - 1, self.last_end))

    def until(self, *delimiter: str) -> list[Token]:
        """The tokens before a delimiter that is outside all braces. The delimiter is taken too."""
        tokens: list[Token] = []
        depth = 0
        while token := self.take():
            tokens.append(token)
            may_end = depth == 0 and token.text == delimiter[-1]
            if may_end and texts(tokens[-len(delimiter) :]) == delimiter:
                return tokens[: -len(delimiter)]
            depth += (token.text == "{") - (token.text == "}")
            if depth < 0 or (token.is_empty_line and depth == 0 and delimiter != ("}",)):
                break
        raise MismatchError


def texts(tokens: Iterable[Token]) -> tuple[str, ...]:
    """The tokens as a macro holds them: without comments, and with plain spaces."""
    return tuple(" " if t.text.isspace() else t.text for t in tokens if t.text[0] != "%")


def outermost(tokens: Iterable[Token]) -> Iterator[Token]:
    """The tokens that are outside all braces."""
    depth = 0
    for token in tokens:
        depth += token.text == "{"
        if not depth:
            yield token
        depth -= token.text == "}"


def split(latex: str) -> tuple[str, ...]:
    """The tokens of LaTeX that comes from no file."""
    return tuple(match[0] for match in _TOKEN.finditer(latex))


def spell(tokens: Iterable[Token]) -> str:
    return "".join(texts(tokens)).strip()


def excerpt(source: Source, tokens: Sequence[Token]) -> Excerpt:
    """The tokens as text, trimmed and without comments."""
    solid = [index for index, token in enumerate(tokens) if not token.is_blank]
    pieces: list[str] = []
    origins: list[tuple[int, int]] = []
    for text, start, end, caller, _ in tokens[solid[0] : solid[-1] + 1] if solid else ():
        if text[0] == "%":
            continue
        if pieces and pieces[-1][0] == "\\" and _runs_into(pieces[-1], text):
            pieces.append(" ")
            origins.append(origins[-1])
        pieces.append(text)
        if caller or len(text) == 1 or len(text) != end - start:
            origins += [(start, end)] * len(text)
        else:
            origins.extend((offset, offset + 1) for offset in range(start, end))
    if len(origins) > limits.FORMULA_CHARACTERS:
        raise too_long()
    return Excerpt(source, "".join(pieces), tuple(origins))


def _runs_into(command: str, text: str) -> bool:
    return bool(_LETTER.match(text) and _CONTROL_WORD.fullmatch(command))


def too_long() -> limits.LimitError:
    return limits.LimitError(
        "formula-too-long",
        say(
            "this formula is longer than the limit of {n} characters; split it",
            n=f"{limits.FORMULA_CHARACTERS:,}",
        ),
    )
