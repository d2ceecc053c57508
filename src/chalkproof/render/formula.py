"""Vet a formula's LaTeX, and convert it to MathML."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

from math_core import LatexError, LatexToMathML

from chalkproof.errors import ChalkproofError
from chalkproof.render.page import Code, Math
from chalkproof.render.vocabulary import COMMANDS, ENVIRONMENTS, SYMBOLS, SYNONYMS

JAPANESE = "\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
COMMAND = re.compile(r"\\(?:[A-Za-z]+|.|\Z)", re.DOTALL)
OPERATOR_NAME = r"\\operatorname\*?"
_TOKEN = re.compile(rf"{COMMAND.pattern}|\S", re.DOTALL)
_PLAIN_NAME = re.compile(r"(?:[A-Za-z\d ]|\\[, ])*")
_FLAT_GROUP = r"\{(?:\\.|[^{}\\])*\}"
_PLACED_LIMITS = re.compile(
    rf"(?:\\mathop|{OPERATOR_NAME})\s*(?P<name>\{{(?:[^{{}}]|\{{(?:[^{{}}]|{_FLAT_GROUP})*\}})*\}})"
    r"\s*\\(?P<no>no)?limits(?![A-Za-z])"
)
_BARE_ACCENT = re.compile(
    r"(\\tilde|\\hat|\\bar)\s*"
    rf"(\\(?:math[a-z]+|boldsymbol|text|tilde|hat|bar|vec)\{{(?:[^{{}}]|{_FLAT_GROUP})*\}})"
)
_TEXT = rf"\\text(?:bf|it|tt)?\s*{_FLAT_GROUP}"
_TEXT_WITH_MATH = re.compile(r"(\\text(?:bf|it)?)\s*\{([^{}$\\]*)\$([^$]+)\$")
_CONVERTER = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)


def cannot_typeset(place: str, why: str) -> ChalkproofError:
    return ChalkproofError(f"{place}: this formula cannot be typeset: {why}")


def vet(latex: str, place: str, *, display: bool = False) -> Math:
    """The formula in the spelling that every format takes, or an error that names its place."""
    latex = _respell(latex)
    for command in COMMAND.findall(latex):
        if command not in COMMANDS:
            raise cannot_typeset(place, f"{command} is not a command that handouts know")
    for name in re.findall(r"\\(?:begin|end)(?![A-Za-z])\s*(\{[^{}]*\}|.?)", latex):
        if name[1:-1] not in ENVIRONMENTS:
            raise cannot_typeset(place, f"{name} is not an environment that handouts know here")
    # `^^5c` is TeX's other way to write a backslash.
    if stray := re.search(r"\^\^|[$#`\x00-\x1f\x7f]", COMMAND.sub(" ", latex)):
        raise cannot_typeset(place, f"{stray[0]!r} has no meaning in a formula")
    if small := re.search(r"\\math(?:bb|cal)\s*(?:\{[A-Z\s]*)?[a-z\d]", latex):
        raise cannot_typeset(place, f"LaTeX has only capitals in the alphabet of {small[0]}")
    math = Math(latex, place, display)
    mathml(math)
    return math


def math_or_code(latex: str) -> Math | Code:
    """For what need not be LaTeX that a handout knows, such as a part of a message."""
    try:
        return vet(latex, "")
    except ChalkproofError:
        return Code(latex)


def with_argument(latex: str, command: str, spell: Callable[[str, str], str]) -> str:
    """Replaces each match of `command` and its argument, the inner ones first."""
    for found in reversed(list(re.finditer(rf"\\\\|({command})(?![A-Za-z])\s*", latex))):
        depth = 0
        for token in _TOKEN.finditer(latex, found.end()) if found[1] else ():
            depth += (token[0] == "{") - (token[0] == "}")
            if depth == 0:
                argument = latex[found.end() : token.end()]
                argument = argument[1:-1] if argument[0] == "{" else argument
                latex = latex[: found.start()] + spell(found[1], argument) + latex[token.end() :]
            if depth <= 0:
                break
    return latex


def mathml(math: Math) -> str:
    """The contents of a `<math>` element."""
    latex = re.sub(
        r"\\substack\s*\{((?:[^{}]|\{[^{}]*\})*)\}",
        r"\\begin{subarray}{c}\1\\end{subarray}",
        math.latex,
    )
    names: list[str] = []
    stand_in = "Q" * (latex.count("Q") + 2)  # which the formula cannot hold

    def converted(latex: str, display: bool = False) -> str:
        element = _CONVERTER.convert_with_local_state(latex, displaystyle=display)
        contents = element.partition(">")[2].removesuffix("</math>")
        return re.sub(rf"<mi>{stand_in}(\d+)</mi>", lambda found: names[int(found[1])], contents)

    # The converter takes only plain text for an operator's name, so any other is set apart.
    def set_apart(command: str, name: str) -> str:
        if not _PLAIN_NAME.fullmatch(name):
            names.append(converted(rf"\mathrm{{{name}}}"))
            name = f"{stand_in}{len(names) - 1}"
        return f"{command}{{{name}}}"

    try:
        contents = converted(with_argument(latex, OPERATOR_NAME, set_apart), math.display)
    except LatexError as error:
        why = re.sub(r"^\d+: ", "", str(error)).rstrip(".")
        raise cannot_typeset(math.place, f"{why[:1].lower()}{why[1:]}, in {math.latex}") from None
    return re.sub(r"(<mo[^>]*>\.</mo>){3}", "<mo>…</mo>", contents)


@cache
def symbol_commands() -> dict[str, str]:
    """LaTeX for the symbols that people type as Unicode."""
    table = {"−": "-", "′": "'", "·": r"\cdot", "…": r"\ldots", "µ": r"\mu", "√": r"\surd"}
    for command in SYMBOLS:
        printed = re.sub(r"<[^>]*>", "", mathml(Math(command, "")))
        if len(printed) == 1 and not printed.isascii():
            table.setdefault(printed, command)
    for letter, char in zip("NZQRC", "ℕℤℚℝℂ", strict=True):
        table[char] = rf"\mathbb{{{letter}}}"
    for char in "⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉":
        script = "^" if "SUPER" in unicodedata.name(char) else "_"
        table[char] = f"{{}}{script}{unicodedata.digit(char)}"
    return table


def _respell(latex: str) -> str:
    latex = re.sub(r"(\\.)|%[^\n]*", lambda found: found[1] or "", latex, flags=re.DOTALL)
    latex = COMMAND.sub(lambda found: _synonym(found[0]), latex)
    latex = re.sub(r"\\\\\s*(?=\\end\b)", " ", latex)  # only MathML would make a row of it
    latex = re.sub(r"(\\(?:left|right|[Bb]igg?[lr]?))\s*([<>])", _angle_bracket, latex)
    latex = _PLACED_LIMITS.sub(_limits_by_star, latex)  # which the converter takes only so
    latex = _BARE_ACCENT.sub(r"\1{\2}", latex)  # TeX would give the accent only the command
    count = 1
    while count:
        latex, count = _TEXT_WITH_MATH.subn(r"\1{\2}{\3}\1{", latex)
    # amssymb has no double-struck digits, and prints another sign in their place.
    latex = re.sub(r"\\math(?:bbm?|ds)\s*(?:\{\s*(\d)\s*\}|(\d))", r"\\mathbf{\1\2}", latex)
    latex = re.sub(rf"({_TEXT})|([{JAPANESE}]+)|[^\x00-\x7f]", _respell_unicode, latex)
    latex = " ".join(latex.split())
    ends_in_control_space = (len(latex) - len(latex.rstrip("\\"))) % 2
    return latex[:-1] if ends_in_control_space else latex


def _limits_by_star(found: re.Match[str]) -> str:
    return rf"\operatorname{'' if found['no'] else '*'}{found['name']}"


def _synonym(command: str) -> str:
    return f"{SYNONYMS[command]} " if command in SYNONYMS else command


def _angle_bracket(found: re.Match[str]) -> str:
    return found[1] + (r"\langle " if found[2] == "<" else r"\rangle ")


def _respell_unicode(found: re.Match[str]) -> str:
    if found[1]:
        return found[1]
    if found[2]:
        return rf"{{\text{{{found[2]}}}}}" if found[2].strip() else " "
    return f"{symbol_commands().get(found[0], found[0])} "
