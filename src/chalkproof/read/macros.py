"""Macros, and the commands that define them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, TypeAlias

from chalkproof.read.tokens import MismatchError, Stream, Token, spell, texts

Body: TypeAlias = tuple[str | int, ...]  # tokens, and the numbers of parameters

TRUE, FALSE, NO_VALUE = r"\BooleanTrue", r"\BooleanFalse", r"\NoValue"


@dataclass(frozen=True)
class Parameter:
    kind: Literal["plain", "optional", "star", "delimited"] = "plain"
    tokens: tuple[str, ...] = ()  # the default, or the delimiter


@dataclass(frozen=True)
class Macro:
    body: Body
    parameters: tuple[Parameter, ...] = ()
    prefix: tuple[str, ...] = ()  # what a call must have before its first argument
    final: bool = False  # the body names a built-in command, whatever that is redefined as later
    runnable: bool = True


Macros: TypeAlias = dict[str, Macro]

_UNRUNNABLE = Macro((), runnable=False)


def _body(tokens: Sequence[Token], shift: int = 0) -> Body:
    body: list[str | int] = []
    rest = iter(texts(tokens))
    for text in rest:
        if text != "#":
            body.append(text)
        else:
            following = next(rest, "#")
            body.append(int(following) + shift if following in "123456789" else following)
    return tuple(body)


def _name(stream: Stream) -> str:
    # MathJax accepts a name without its backslash.
    return "\\" + spell(stream.argument()).removeprefix("\\")


def _parameters(stream: Stream) -> tuple[Parameter, ...]:
    """Reads `[count][default]`."""
    count = spell(stream.optional() or ()) or "0"
    if count not in tuple("0123456789"):
        raise MismatchError
    default = stream.optional()
    first = () if default is None else (Parameter("optional", texts(default)),)
    return first + (Parameter(),) * (int(count) - len(first))


def _command(stream: Stream, macros: Macros, replace: bool = True) -> None:
    stream.accept("*")
    name, parameters = _name(stream), _parameters(stream)
    macro = Macro(_body(stream.argument()), parameters)
    if replace or name not in macros:
        macros[name] = macro


def _environment(stream: Stream, macros: Macros) -> None:
    stream.accept("*")
    name, parameters = spell(stream.argument()), _parameters(stream)
    opening, closing = _body(stream.argument()), _body(stream.argument())
    macros[rf"\begin{{{name}}}"] = Macro(opening, parameters)
    macros[rf"\end{{{name}}}"] = Macro(closing)


def _def(stream: Stream, macros: Macros) -> None:
    name = stream.solid().text
    delimiters: list[list[str]] = [[]]
    for part in _body(stream.until("{")):
        if isinstance(part, int):
            delimiters.append([])
        elif part != " ":
            delimiters[-1].append(part)
    prefix, *ends = map(tuple, delimiters)
    parameters = tuple(Parameter("delimited" if end else "plain", end) for end in ends)
    body = _body(stream.until("}"))
    if name.startswith("\\") and name != r"\csname":
        macros[name] = Macro(body, parameters, prefix)


def _alias(name: str, target: str, macros: Macros) -> None:
    if target in (r"\relax", r"\undefined", r"\@undefined"):
        macros.pop(name, None)
    elif name.startswith("\\") and name != r"\csname":
        macros[name] = macros.get(target, Macro((target,), final=True))


def _let(stream: Stream, macros: Macros) -> None:
    name = stream.solid().text
    stream.accept("=")
    _alias(name, stream.solid().text, macros)


def _copy(stream: Stream, macros: Macros) -> None:
    _alias(_name(stream), _name(stream), macros)


def _operator(stream: Stream, macros: Macros) -> None:
    stream.accept("*")
    name, body = _name(stream), _body(stream.argument())
    if body[:2] in ((r"\mathrm", "{"), (r"\text", "{")) and "}" not in body[:-1]:
        body = body[2:-1]
    macros[name] = Macro((r"\operatorname", "{", *body, "}"))


def _paired_delimiter(stream: Stream, macros: Macros, has_body: bool = False) -> None:
    name = _name(stream)
    parameters = _parameters(stream) if has_body else (Parameter(),)
    left, right = _body(stream.argument()), _body(stream.argument())
    inside = _body(stream.argument(), shift=2) if has_body else (3,)
    macros[name] = Macro(
        (r"\left", *left, *inside, r"\right", *right),
        (Parameter("star"), Parameter("optional"), *parameters),
    )


def _signature(specification: tuple[str, ...]) -> Iterator[Parameter | None]:
    """The parameters of a document command, with None for a kind that is not supported."""
    rest = (text for text in specification if text not in " +!")
    for letter in rest:
        if letter == "O":
            default = tuple(iter(lambda: next(rest, "}"), "}"))[1:]
            yield None if "{" in default else Parameter("optional", default)
        else:
            yield {
                "m": Parameter(),
                "o": Parameter("optional", (NO_VALUE,)),
                "s": Parameter("star"),
            }.get(letter)


def _document_command(stream: Stream, macros: Macros) -> None:
    name = _name(stream)
    signature = list(_signature(texts(stream.argument())))
    macro = Macro(_body(stream.argument()), tuple(filter(None, signature)))
    macros[name] = macro if all(signature) else _UNRUNNABLE


def _document_environment(stream: Stream, macros: Macros) -> None:
    """Passes over the definition, so that its code is not taken for text."""
    for _ in ("name", "signature", "opening", "closing"):
        stream.argument()


def _new_if(stream: Stream, macros: Macros) -> None:
    name = stream.solid().text
    _alias(name, r"\iffalse", macros)
    for value in ("true", "false"):
        macros["\\" + name.removeprefix(r"\if") + value] = Macro((r"\let", name, rf"\if{value}"))


DEFINERS: dict[str, Callable[[Stream, Macros], None]] = {
    r"\newcommand": _command,
    r"\renewcommand": _command,
    r"\providecommand": partial(_command, replace=False),
    r"\DeclareRobustCommand": _command,
    r"\newrobustcmd": _command,
    r"\newenvironment": _environment,
    r"\renewenvironment": _environment,
    r"\def": _def,
    r"\gdef": _def,
    r"\edef": _def,
    r"\xdef": _def,
    r"\let": _let,
    r"\NewCommandCopy": _copy,
    r"\LetLtxMacro": _copy,
    r"\DeclareMathOperator": _operator,
    r"\DeclarePairedDelimiter": _paired_delimiter,
    r"\DeclarePairedDelimiterX": partial(_paired_delimiter, has_body=True),
    r"\NewDocumentCommand": _document_command,
    r"\RenewDocumentCommand": _document_command,
    r"\DeclareDocumentCommand": _document_command,
    r"\NewDocumentEnvironment": _document_environment,
    r"\RenewDocumentEnvironment": _document_environment,
    r"\newif": _new_if,
}


def read_arguments(macro: Macro, stream: Stream) -> list[Sequence[Token | str]]:
    """Takes the arguments of a call. A default is given as plain strings."""
    if not all(stream.accept(text) for text in macro.prefix):
        raise MismatchError
    arguments: list[Sequence[Token | str]] = []
    for parameter in macro.parameters:
        match parameter.kind:
            case "plain":
                arguments.append(stream.argument())
            case "star":
                arguments.append([TRUE if stream.accept("*") else FALSE])
            case "optional":
                given = stream.optional()
                arguments.append(parameter.tokens if given is None else _unwrapped(given))
            case "delimited":
                arguments.append(_unwrapped(stream.until(*parameter.tokens)))
    return arguments


def _unwrapped(tokens: list[Token]) -> list[Token]:
    """TeX drops braces that enclose a whole argument."""
    depth = 0
    for index, token in enumerate(tokens):
        depth += (token.text == "{") - (token.text == "}")
        if depth == 0:
            return tokens[1:-1] if 0 < index == len(tokens) - 1 else tokens
    return tokens
