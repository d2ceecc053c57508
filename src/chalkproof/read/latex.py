"""Reads LaTeX."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from chalkproof.document import Problem, Source
from chalkproof.errors import ChalkproofError
from chalkproof.read import environments, limits
from chalkproof.read.collector import Collector
from chalkproof.read.expand import Expander
from chalkproof.read.files import Files
from chalkproof.read.macros import Macros
from chalkproof.read.tokens import MismatchError, Stream, Token, excerpt, spell

_PROSE = re.compile(r"[^\\$%\s][^\\$%\n]*")
_DIRECTIVE = re.compile(r"%+[^\S\n]*chalk:")
_HAS_PREAMBLE = re.compile(r"^[^%\n]*\\begin\s*\{document\}", re.MULTILINE)
_BRACED = r"\{(?:[^{}\n]|\{[^{}\n]*\})*\}"
_FENCED = r"(?P<fence>[^\s{])[^\n]*?(?P=fence)"
_VERBATIM_ARGUMENTS = {
    r"\verb": re.compile(r"\*?(?P<fence>\S)[^\n]*?(?P=fence)"),
    r"\lstinline": re.compile(rf"(?:\[[^\]\n]*\])?(?:{_BRACED}|{_FENCED})"),
    r"\mintinline": re.compile(rf"(?:\[[^\]\n]*\])?{_BRACED}(?:{_BRACED}|{_FENCED})"),
    **dict.fromkeys((r"\url", r"\href", r"\path", r"\Sexpr"), re.compile(_BRACED)),
}
_BARE_FILE_NAME = re.compile(r"[ \t]+([^\s{}\\%]+)")
_INPUTS = {
    **dict.fromkeys((r"\input", r"\include", r"\subfile"), ".tex"),
    **dict.fromkeys((r"\usepackage", r"\RequirePackage"), ".sty"),
}

_KEPT = {rf"\begin{{{name}}}": rf"\end{{{name}}}" for name in environments.DISPLAYS}
_DISPLAY = {
    "$$": "$$",
    r"\[": r"\]",
    **{rf"\begin{{{name}}}": rf"\end{{{name}}}" for name in environments.PLAIN_DISPLAYS},
    **_KEPT,
}
_CLOSERS = {"$": "$", r"\(": r"\)", r"\begin{math}": r"\end{math}", **_DISPLAY}
_NEVER_IN_A_FORMULA = {*_DISPLAY, *environments.SECTION_LEVELS, r"\end{document}"}


class _NotMathematicsError(Exception):
    """The opener stood alone in a group, as in the column type `>{$}c<{$}`."""


class Inputs:
    """Reads the TeX files that a document names: all of one in its body, else the macros."""

    def __init__(self, document: Source, files: Files, macros: Macros, found: Collector) -> None:
        self.macros = macros
        self.chapters: list[Source] = []
        self.in_body = not _HAS_PREAMBLE.search(document.text)
        self._folder = document.path.parent
        self._files = files
        self._found = found
        self._seen = {document.path.resolve()}
        self._depth = 0

    def read(self, source: Source, *, whole: bool = False) -> None:
        self._seen.add(source.path.resolve())
        self._depth += 1
        self.chapters += [source] * whole
        LatexReader(
            source, self._found if whole else Collector(), self, only_macros=not whole
        ).read()
        self._depth -= 1

    def find(self, name: str, suffix: str, source: Source) -> Path | None:
        # TeX looks beside the main file; a fragment's author often means its own folder.
        for folder in (self._folder, source.path.parent):
            path = folder / (name if name.endswith((".tex", ".sty")) else name + suffix)
            if not Path(name).is_absolute() and self._files.exists(path):
                return path
        return None

    def follow(self, name: str, suffix: str, source: Source, offset: int, whole: bool) -> None:
        whole = whole and self.in_body and suffix == ".tex" and not name.endswith(".sty")

        def warn(reason: str) -> None:
            lost = "formulas and macros" if whole else "macros"
            message = f"the {lost} of {name} are not read: {reason}"
            self._found.problems.append(
                Problem(source, offset, "missing-input", message, "warning")
            )

        path = self.find(name, suffix, source)
        if path is None:
            installed = suffix == ".sty" and "/" not in name
            other_kind = Path(name).suffix not in ("", ".tex", ".sty")
            if Path(name).is_absolute():
                warn("only relative paths are followed")
            elif not (installed or other_kind or "\\" in name):
                warn("there is no such file")
        elif self._depth >= limits.INPUT_DEPTH:
            warn(f"files are nested deeper than the limit of {limits.INPUT_DEPTH}")
        elif path.resolve() not in self._seen:
            try:
                included = self._files.load(path)
            except ChalkproofError as error:
                warn(str(error))
            else:
                self.read(included, whole=whole)


class LatexReader:
    def __init__(
        self, source: Source, found: Collector, inputs: Inputs, *, only_macros: bool = False
    ) -> None:
        self._source = source
        self._found = found
        self._inputs = inputs
        self._only_macros = only_macros
        self._stream = Stream(source)
        self._expander = Expander(self._stream, inputs.macros)
        self._directives = Expander(Stream(source), inputs.macros)

    def read(self) -> None:
        while True:
            if prose := self._stream.raw(_PROSE):
                self._found.prose(prose[0])
            token = self._stream.take()
            if token is None or token.text in (r"\end{document}", r"\endinput"):
                return
            try:
                self._dispatch(token)
            except limits.LimitError as error:
                self._found.refuse(self._source, token.start, error)
                self._stream.pushed.clear()

    def _dispatch(self, token: Token) -> None:
        text = token.text
        if text[0] == "%":
            self._comment(token)
        elif token.is_empty_line or text in (r"\par", r"\item", r"\begin{document}"):
            self._found.end_paragraph()
            self._inputs.in_body |= text == r"\begin{document}"
        elif text[0] == "\\" and self._command(token):
            pass
        elif text in _CLOSERS and not self._only_macros:
            self._formula(token)
        else:
            self._found.prose(text)

    def _comment(self, token: Token) -> None:
        if not self._only_macros and (mark := _DIRECTIVE.match(token.text)):
            words = (token.start + mark.end(), token.end)
            self._found.directive(self._directives, words, (token.start, token.end))
        else:
            self._found.comment(self._source, token.start, token.text.lstrip("%"))

    def _command(self, token: Token) -> bool:
        """Deals with a command, unless it opens a formula or is only prose."""
        text, stream = token.text, self._stream
        environment = text[len(r"\begin{") : -1] if text.startswith(r"\begin{") else ""
        if environment in environments.NEVER_READ:
            self._skip(token, rf"\end{{{environment}}}")
        elif environment.lower() in environments.EXERCISES:
            self._found.section(environments.EXERCISE_LEVEL, environment.rstrip("*").capitalize())
        elif text in _VERBATIM_ARGUMENTS:
            stream.raw(_VERBATIM_ARGUMENTS[text])
        elif text in environments.SECTION_LEVELS or text[1:].lower() in environments.EXERCISES:
            return self._section(token)
        elif text in _INPUTS or text in (r"\IfFileExists", r"\ensuremath"):
            mark = stream.mark()
            try:
                self._with_arguments(token)
            except MismatchError:
                stream.rewind(mark)
        elif text not in (r"\xspace", r"\noindent"):
            calls = not self._only_macros
            return text not in _KEPT and self._expander.run_in_prose(token, calls=calls)
        return True

    def _section(self, token: Token) -> bool:
        stream = self._stream
        level = environments.SECTION_LEVELS.get(token.text, environments.EXERCISE_LEVEL)
        macro = self._inputs.macros.get(token.text)
        if macro and {"$", r"\ensuremath"} & set(macro.body):  # such as a `\prob` for probability
            return self._expander.run_in_prose(token)
        mark, title = stream.mark(), ""
        try:
            stream.accept("*")
            stream.optional()
            if stream.peek() == "{":
                title = spell(stream.argument())
        except MismatchError:
            stream.rewind(mark)
        if "=" in title and level == environments.EXERCISE_LEVEL:
            stream.rewind(mark)  # the argument is the exercise itself
            title = ""
        self._found.section(level, title)
        return True

    def _with_arguments(self, token: Token) -> None:
        stream = self._stream
        if token.text == r"\ensuremath":
            inside = stream.argument()
            closer = token._replace(text=r"\)", end=max(token.end, stream.last_end), final=True)
            stream.push([token._replace(text=r"\(", final=True), *inside, closer])
        elif token.text == r"\IfFileExists":
            name, yes, no = spell(stream.argument()), stream.argument(), stream.argument()
            stream.push(yes if self._inputs.find(name, ".tex", self._source) else no)
        else:
            bare = stream.raw(_BARE_FILE_NAME)
            stream.optional()
            names = bare[1] if bare else spell(stream.argument())
            for name in filter(None, map(str.strip, names.split(","))):
                self._inputs.follow(
                    name, _INPUTS[token.text], self._source, token.start, not self._only_macros
                )

    def _skip(self, opener: Token, closer: str) -> None:
        stream = self._stream
        while stream.pushed:
            if stream.pushed.pop().text == closer:
                return
        if opener.caller:
            return  # its end is in another macro, which is not looked for in verbatim text
        end = stream.text.find(closer, stream.position)
        if end < 0:
            stream.spend(stream.end - stream.position)
            self._found.unclosed(self._source, opener.start, opener.text, closer)
        else:
            stream.position = end + len(closer)

    def _formula(self, opener: Token) -> None:
        stream = self._stream
        if opener.text == "$" and self._second_dollar():
            opener = opener._replace(text="$$")
        mark, closer = stream.mark(), _CLOSERS[opener.text]
        try:
            tokens = self._expander.mathematics(partial(self._through, closer))
        except _NotMathematicsError:
            stream.rewind(mark)
            return
        except limits.LimitError as error:
            self._found.refuse(self._source, opener.start, error)
            stream.rewind(mark)
            with suppress(_NotMathematicsError):
                if self._through(closer, iter(stream.take, None)):
                    return
            stream.rewind(mark)
            return
        if tokens is None:
            self._found.unclosed(self._source, opener.start, opener.text, closer)
            stream.rewind(mark)
            return
        whole = [opener, *tokens]
        extent = (min(token.start for token in whole), max(token.end for token in whole))
        for token in tokens:
            if token.text[0] == "%":
                self._comment(token)
        kept = whole if opener.text in _KEPT else tokens[:-1]
        try:
            self._found.formula(excerpt(self._source, kept), opener.text in _DISPLAY, extent)
        except limits.LimitError as error:
            self._found.refuse(self._source, opener.start, error)

    def _second_dollar(self) -> bool:
        stream = self._stream
        if stream.pushed:
            adjacent = stream.pushed[-1].text == "$"
        else:
            adjacent = stream.text.startswith("$", stream.position)
        return adjacent and stream.accept("$")

    def _through(self, closer: str, tokens: Iterator[Token]) -> list[Token] | None:
        """The tokens up to and including the closer, or None if the formula never closes."""
        taken: list[Token] = []
        depth = 0
        nests = closer in ("$", r"\)")  # inside `\text{...}`
        for token in tokens:
            if token.text == "$" and closer == "$$" and depth <= 0 and self._second_dollar():
                token = token._replace(text="$$", end=self._stream.last_end)
            taken.append(token)
            if token.text == closer and not (nests and depth):
                return taken
            depth += (token.text == "{") - (token.text == "}")
            if depth < 0 and len(taken) == 1:
                raise _NotMathematicsError
            depth = max(depth, 0)
            if token.text in _NEVER_IN_A_FORMULA or (token.text == r"\(" and nests and not depth):
                break
            if token.is_empty_line and (nests or closer == "$$"):
                break
        return None
