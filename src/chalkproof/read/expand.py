"""Macro expansion, with the little of TeX's programming that notation usually needs."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import TypeVar

from chalkproof.document import Excerpt
from chalkproof.messages import say
from chalkproof.read import limits
from chalkproof.read.conditionals import Conditionals, is_branching
from chalkproof.read.definitions import (
    DEFINERS,
    EXPANDING_DEFINERS,
    GLOBAL_DEFINERS,
    define,
)
from chalkproof.read.macros import END_GROUP, Macro, Macros, Pieces, read_arguments
from chalkproof.read.tokens import MismatchError, Stream, Token, excerpt, too_long

T = TypeVar("T")

_SILENT = {r"\xspace", r"\relax", r"\protect", r"\delimsize"}
_PREFIXES = {r"\long", r"\protected", r"\outer", r"\expandafter"}
_PROGRAMMING = re.compile(
    r"\\(?:if(?!f$).*|.*@.*|expandafter|csname|noexpand|futurelet|aftergroup|[be]group|the|loop"
    r"|setbox|box|[hv]align|ooalign|mathpalette|[sr]box|usebox|settowidth|advance|catcode"
    r"|foreach|tikz)"
)
_TAKES_TWO = re.compile(r"\\(?:[dtc]?(?:frac|binom)|overset|underset|stackrel)")
_TAKES_ONE = re.compile(
    r"\\(?:sqrt|(?:wide)?(?:hat|tilde)|bar|vec|d?dot|check|(?:over|under)(?:line|brace)|boxed"
    r"|bm|boldsymbol|pmb|text|operatorname|math(?:bf|rm|it|sf|tt|cal|bbm?|frak|scr|ds))"
)


class _UnrunnableError(Exception):
    def __init__(self, name: str) -> None:
        self.name = name


class Expander:
    """Expands the tokens of one stream. Definitions in it are added to `macros`."""

    def __init__(self, stream: Stream, macros: Macros, *, scoped: bool = False) -> None:
        """With `scoped`, a definition in a formula ends with its group, as in TeX."""
        self.stream = stream
        self.macros = macros
        self.produced = 0
        self.conditionals = Conditionals(stream, macros)
        self._scoped = scoped
        self._left_alone: set[str] = set()

    def excerpt(self, start: int, end: int) -> Excerpt:
        """The mathematics in a range of the source."""
        if end - start > limits.FORMULA_CHARACTERS:
            raise too_long()
        self.stream.select(start, end)
        return excerpt(self.stream.source, self.mathematics(list))

    def mathematics(self, consume: Callable[[Iterator[Token]], T]) -> T:
        """Runs `consume` on expanded tokens, afresh whenever a macro turns out not to run."""
        mark, conditionals = self.stream.mark(), self.conditionals.open.copy()
        depth, self.produced = self.macros.depth, 0
        try:
            while True:
                self._begin_group("$")
                try:
                    return consume(self._expanded())
                except _UnrunnableError as error:
                    self._left_alone.add(error.name)
                    self.stream.rewind(mark)
                    self.conditionals.open = conditionals.copy()
                finally:
                    self.macros.leave(depth)
        finally:
            self._left_alone.clear()

    def _begin_group(self, kind: str) -> None:
        if self._scoped:
            self.macros.begin_group(kind)

    def _expanded(self) -> Iterator[Token]:
        # In each open group, how many arguments a built-in command still takes. A macro that is
        # such an argument is one token to TeX, so its expansion needs braces.
        awaited = [0]
        while token := self.stream.take():
            text = token.text
            if text[0] == "\\":
                if self._run_in_mathematics(token, braced=awaited[-1] > 0):
                    continue
            elif token.is_blank:
                yield token
                continue
            awaited[-1] = _arity(text) or max(awaited[-1] - 1, 0)
            if text == "{":
                awaited.append(0)
                self._begin_group(text)
            elif text == "}" and len(awaited) > 1:
                awaited.pop()
                self._end_group("{")
            yield token

    def _end_group(self, kind: str) -> None:
        if self._scoped:
            self.macros.end_group(kind)

    def _run_in_mathematics(self, token: Token, braced: bool) -> bool:
        name = token.caller or token.text
        if name in self._left_alone:
            return False
        self.enter(token)
        try:
            if self._run(token, in_mathematics=True, braced=braced):
                return True
        except MismatchError:
            raise _UnrunnableError(name) from None
        if token.caller and _PROGRAMMING.fullmatch(token.text) and len(token.text) > 2:
            raise _UnrunnableError(name)
        self._exit(token)
        return False

    def enter(self, token: Token) -> None:
        """An environment's group begins before its code runs."""
        if (name := token.opens) and name != "document":
            self._begin_group(f"{END_GROUP} {name}")

    def _exit(self, token: Token) -> None:
        """It ends after its code, which does that itself if it is run."""
        if name := token.closes:
            self._end_group(f"{END_GROUP} {name}")

    def run_in_prose(
        self, token: Token, worth_calling: Callable[[Macro], bool] | None = None
    ) -> bool:
        """Carries out a definition, a conditional or a call. False if the token is none."""
        if not token.caller and not self.stream.pushed:
            self.produced = 0
        self.enter(token)
        macro, text = self.macro(token), token.text
        if macro:
            runs = not macro.lowered and (worth_calling or suits_prose)(macro)
        else:
            runs = text in DEFINERS or is_branching(text) or _is_grouping(text)
        if runs:
            mark = self.stream.mark()
            try:
                return self._run(token, in_mathematics=False, braced=False)
            except MismatchError:
                self.stream.rewind(mark)
        self._exit(token)
        return False

    def fully(self, tokens: list[Token]) -> list[Token]:
        r"""The tokens as `\edef` leaves them: macros and conditionals are gone, and nothing ran."""
        conditionals = self.conditionals.open.copy()
        try:
            with self.stream.only(tokens):
                return list(iter(self.next_unexpandable, None))
        finally:
            self.conditionals.open = conditionals

    def next_unexpandable(self) -> Token | None:
        stream = self.stream
        while token := stream.take():
            macro = self.macro(token)
            if macro and _is_expandable(macro):
                if not macro.parameters and stream.peek():  # TeX drops the space after a name
                    stream.push([stream.solid()])
                    stream.last_end = token.end
                self._call(token, macro, braced=False)
            elif token.text in (r"\noexpand", r"\protect"):
                return stream.solid()
            elif token.text in (r"\unexpanded", r"\detokenize"):
                stream.push([kept._replace(final=True) for kept in stream.argument()])
            elif not is_branching(token.text):
                return token
            elif not self.conditionals.run(token.text, in_mathematics=False, surely=True):
                raise MismatchError
        return None

    def macro(self, token: Token) -> Macro | None:
        return None if token.final else self.macros.get(token.text)

    def _run(self, token: Token, in_mathematics: bool, braced: bool) -> bool:
        stream, text = self.stream, token.text
        if macro := self.macro(token):
            is_long = len(macro.body) > 1 or macro.compute is not None
            self._call(token, macro, braced and is_long and not macro.parameters)
        elif text in DEFINERS:
            self._define(text)
        elif text == r"\global":
            while stream.peek() in _PREFIXES:
                stream.solid()
            following = self.macros.get(stream.peek(), Macro((stream.peek(),)))
            self.macros.next_is_global = not DEFINERS.keys().isdisjoint(following.body[:1])
        elif text == r"\begingroup":
            self._begin_group(END_GROUP)
        elif _is_grouping(text):
            self._end_group(text)
        elif is_branching(text):
            return self.conditionals.run(text, in_mathematics, surely=in_mathematics)
        elif text == r"\ensuremath":
            stream.push(stream.argument())
        elif text == r"\mathchoice":
            stream.push([stream.argument() for _ in range(4)][0])
        else:
            return text in _SILENT
        return True

    def _define(self, definer: str) -> None:
        macros = self.macros
        macros.next_is_global |= definer in GLOBAL_DEFINERS
        macros.certain = self.conditionals.certain
        try:
            if definer in EXPANDING_DEFINERS:
                define(self.stream, macros, self.fully)
            else:
                DEFINERS[definer](self.stream, macros)
        finally:
            macros.next_is_global = False

    def _call(self, token: Token, macro: Macro, braced: bool) -> None:
        if not macro.runnable:
            raise MismatchError
        arguments = read_arguments(macro, self.stream)
        if macro.compute:
            arguments.append(macro.compute(self.stream))
        end, caller = max(token.end, self.stream.last_end), token.caller or token.text
        tokens: list[Token] = []
        for part in ("{", *macro.body, "}") if braced else macro.body:
            if isinstance(part, int) and part > len(arguments):
                raise MismatchError
            pieces: Pieces = arguments[part - 1] if isinstance(part, int) else [part]
            self._produce(len(pieces), caller)
            tokens += (
                Token(piece, token.start, end, caller, macro.final)
                if isinstance(piece, str)
                else piece
                for piece in pieces
            )
        self.stream.push(tokens)

    def _produce(self, count: int, caller: str) -> None:
        self.produced += count
        if self.produced > limits.EXPANSION_TOKENS:
            raise limits.LimitError(
                "macro-limit",
                say(
                    "{code} expands to more than the limit of {n} tokens; does it call itself?",
                    code=caller,
                    n=f"{limits.EXPANSION_TOKENS:,}",
                ),
            )


@lru_cache(maxsize=1024)
def _arity(text: str) -> int:
    return 2 if _TAKES_TWO.fullmatch(text) else 1 if _TAKES_ONE.fullmatch(text) else 0


def _is_grouping(text: str) -> bool:
    return text.partition(" ")[0] in (r"\begingroup", END_GROUP, r"\global")


def _is_expandable(macro: Macro) -> bool:
    """LaTeX protects a command that looks ahead for its arguments."""
    plain = all(parameter.kind in ("plain", "delimited") for parameter in macro.parameters)
    return plain and not (macro.lowered or macro.overlaid)


def suits_prose(macro: Macro) -> bool:
    """A program is better left alone in prose, where a failed call is not taken back."""
    if macro.final or macro.body[:1] == (r"\let",):
        return True
    return not any(isinstance(part, str) and _PROGRAMMING.fullmatch(part) for part in macro.body)
