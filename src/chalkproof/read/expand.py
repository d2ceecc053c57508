"""Macro expansion, with the little of TeX's programming that notation usually needs."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from chalkproof.document import Excerpt
from chalkproof.read import limits
from chalkproof.read.macros import DEFINERS, NO_VALUE, TRUE, Macro, Macros, read_arguments
from chalkproof.read.tokens import MismatchError, Stream, Token, excerpt, spell, too_long

T = TypeVar("T")

_SILENT = {r"\xspace", r"\relax", r"\protect", r"\global", r"\delimsize"}
_PROGRAMMING = re.compile(
    r"\\(?:if(?!f$).*|.*@.*|expandafter|csname|noexpand|futurelet|aftergroup|[be]group|the|loop"
    r"|setbox|box|[hv]align|ooalign|mathpalette|[sr]box|usebox|settowidth|advance|catcode"
    r"|foreach|tikz)"
)
_CONDITIONAL = re.compile(r"\\if(?!f$)[A-Za-z@]*")
_XPARSE_TEST = re.compile(r"\\If(Boolean|Value|NoValue)(TF|T|F)")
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

    def __init__(self, stream: Stream, macros: Macros) -> None:
        self.stream = stream
        self.macros = macros
        self.produced = 0
        self._left_alone: set[str] = set()
        self._conditionals: list[bool] = []  # the open ones: is the `\else` part to be skipped?

    def excerpt(self, start: int, end: int) -> Excerpt:
        """The mathematics in a range of the source."""
        if end - start > limits.FORMULA_CHARACTERS:
            raise too_long()
        self.stream.select(start, end)
        return excerpt(self.stream.source, self.mathematics(list))

    def mathematics(self, consume: Callable[[Iterator[Token]], T]) -> T:
        """Runs `consume` on expanded tokens, afresh whenever a macro turns out not to run."""
        mark, conditionals = self.stream.mark(), self._conditionals.copy()
        self.produced = 0
        try:
            while True:
                try:
                    return consume(self._expanded())
                except _UnrunnableError as error:
                    self._left_alone.add(error.name)
                    self.stream.rewind(mark)
                    self._conditionals = conditionals.copy()
        finally:
            self._left_alone.clear()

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
            elif text == "}" and len(awaited) > 1:
                awaited.pop()
            yield token

    def _run_in_mathematics(self, token: Token, braced: bool) -> bool:
        name = token.caller or token.text
        if name in self._left_alone:
            return False
        try:
            if self._run(token, in_mathematics=True, braced=braced):
                return True
        except MismatchError:
            raise _UnrunnableError(name) from None
        if token.caller and _PROGRAMMING.fullmatch(token.text) and len(token.text) > 2:
            raise _UnrunnableError(name)
        return False

    def run_in_prose(self, token: Token, *, calls: bool = True) -> bool:
        """Carries out a definition, a conditional or a call. False if the token is none."""
        if not token.caller and not self.stream.pushed:
            self.produced = 0
        macro = self._macro(token)
        if macro and (_is_program(macro) or not (calls or macro.final or r"\let" in macro.body)):
            return False
        if not macro and token.text not in DEFINERS and not _is_branching(token.text):
            return False
        mark = self.stream.mark()
        try:
            return self._run(token, in_mathematics=False, braced=False)
        except MismatchError:
            self.stream.rewind(mark)
            return False

    def _macro(self, token: Token) -> Macro | None:
        return None if token.final else self.macros.get(token.text)

    def _run(self, token: Token, in_mathematics: bool, braced: bool) -> bool:
        stream, text = self.stream, token.text
        if macro := self._macro(token):
            self._call(token, macro, braced and not macro.parameters and len(macro.body) > 1)
        elif text in DEFINERS:
            DEFINERS[text](stream, self.macros)
        elif _is_branching(text):
            return self._branch(token, in_mathematics)
        elif text == r"\ensuremath":
            stream.push(stream.argument())
        elif text == r"\mathchoice":
            stream.push([stream.argument() for _ in range(4)][0])
        else:
            return text in _SILENT
        return True

    def _call(self, token: Token, macro: Macro, braced: bool) -> None:
        if not macro.runnable:
            raise MismatchError
        arguments = read_arguments(macro, self.stream)
        end, caller = max(token.end, self.stream.last_end), token.caller or token.text
        tokens: list[Token] = []
        for part in ("{", *macro.body, "}") if braced else macro.body:
            if isinstance(part, int) and part > len(arguments):
                raise MismatchError
            pieces: Sequence[Token | str] = arguments[part - 1] if isinstance(part, int) else [part]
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
                f"{caller} expands to more than the limit of {limits.EXPANSION_TOKENS:,} tokens; "
                "does it call itself?",
            )

    def _branch(self, token: Token, in_mathematics: bool) -> bool:
        stream, text = self.stream, token.text
        if text in (r"\else", r"\fi"):
            if not self._conditionals:
                return False
            if text == r"\fi" or (self._conditionals[-1] and self._skip_to(r"\fi")):
                self._conditionals.pop()
        elif text == r"\@ifnextchar":
            wanted, yes, no = spell(stream.argument()), stream.argument(), stream.argument()
            stream.push(yes if stream.peek() == wanted else no)
        elif text == r"\@ifstar":
            yes, no = stream.argument(), stream.argument()
            stream.push(yes if stream.accept("*") else no)
        elif test := _XPARSE_TEST.fullmatch(text):
            value = spell(stream.argument())
            outcomes = {"Boolean": value == TRUE, "Value": value != NO_VALUE}
            branches = {letter: stream.argument() for letter in test[2]}
            stream.push(branches.get("T" if outcomes.get(test[1], value == NO_VALUE) else "F", []))
        elif (holds := self._decide(text, in_mathematics)) is None:
            if in_mathematics or stream.peek() == "{":
                return False
            self._conditionals.append(False)  # both parts are read
        elif holds or self._skip_to(r"\else", r"\fi") == r"\else":
            self._conditionals.append(holds)
        return True

    def _decide(self, conditional: str, in_mathematics: bool) -> bool | None:
        match conditional:
            case r"\iftrue" | r"\iffalse":
                return conditional == r"\iftrue"
            case r"\ifmmode":
                return in_mathematics
            case r"\ifdefined":
                return self.stream.solid().text in self.macros
            case r"\if" if self.stream.accept("0"):
                return self.stream.accept("0")
            case r"\ifx":
                first, second = self.stream.solid().text, self.stream.solid().text
                if second in (r"\undefined", r"\@undefined"):
                    return first not in self.macros
                known = {r"\empty": Macro(()), r"\@empty": Macro(())}
                left, right = (self.macros.get(t, known.get(t, t)) for t in (first, second))
                return left == right
        return None

    def _skip_to(self, *ends: str) -> str:
        """Passes over a part of a conditional."""
        depth = 0
        while token := self.stream.take():
            if depth == 0 and token.text in ends:
                return token.text
            if token.text == r"\fi":
                depth -= 1
            elif token.text == r"\newif":
                self.stream.take()
            elif _CONDITIONAL.fullmatch(token.text) and self.stream.peek() != "{":
                depth += 1
        raise MismatchError


def _arity(text: str) -> int:
    return 2 if _TAKES_TWO.fullmatch(text) else 1 if _TAKES_ONE.fullmatch(text) else 0


def _is_branching(text: str) -> bool:
    return text in (r"\else", r"\fi", r"\@ifnextchar", r"\@ifstar") or bool(
        _CONDITIONAL.fullmatch(text) or _XPARSE_TEST.fullmatch(text)
    )


def _is_program(macro: Macro) -> bool:
    """Whether a macro is better left alone in prose, where a failed call is not taken back."""
    if macro.final or macro.body[:1] == (r"\let",):
        return False
    return any(isinstance(part, str) and _PROGRAMMING.fullmatch(part) for part in macro.body)
