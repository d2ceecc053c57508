"""Reads LaTeX."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from chalkproof.document import Problem
from chalkproof.messages import say
from chalkproof.read import environments, limits, overlays, packages, requests
from chalkproof.read.braces import Braces
from chalkproof.read.definitions import DEFINERS
from chalkproof.read.environments import CLOSERS, DISPLAY_CLOSERS, KEPT_CLOSERS
from chalkproof.read.expand import Expander, suits_prose
from chalkproof.read.frames import Event
from chalkproof.read.inputs import Inputs, Reading
from chalkproof.read.intertext import parts
from chalkproof.read.loader import Loader
from chalkproof.read.macros import UNPRINTED, Macro
from chalkproof.read.packages.quantities import without_units
from chalkproof.read.strays import Strays
from chalkproof.read.tokens import MismatchError, Stream, Token, excerpt, spell

_PROSE = re.compile(r"[^\\$%{}\s][^\\$%{}\n]*")
_DIRECTIVE = re.compile(r"%+[^\S\n]*chalk:")
_MARK = re.compile(r"\s*(skip|wrong)\b")  # the directives about the next formula
_BRACED = r"\{(?:[^{}\n]|\{[^{}\n]*\})*\}"
_FENCED = r"(?P<fence>[^\s{])[^\n]*?(?P=fence)"
VERBATIM_ARGUMENTS = {
    r"\verb": re.compile(r"\*?(?P<fence>\S)[^\n]*?(?P=fence)"),
    **dict.fromkeys(
        (r"\lstinline", r"\Verb"), re.compile(rf"\*?(?:\[[^\]\n]*\])?(?:{_BRACED}|{_FENCED})")
    ),
    r"\mintinline": re.compile(rf"(?:\[[^\]\n]*\])?{_BRACED}(?:{_BRACED}|{_FENCED})"),
    **dict.fromkeys((r"\url", r"\href", r"\path", r"\Sexpr"), re.compile(_BRACED)),
}
_LATER_FI = re.compile(r"\\fi(?![A-Za-z])")
_BRANCH_ENDS = (r"\else", r"\fi")
_FRAME_EDGES = (r"\begin{frame}", r"\end{frame}", r"\frame")
_NEVER_IN_A_FORMULA = {*DISPLAY_CLOSERS, *environments.SECTION_LEVELS, r"\end{document}"}


class _NotMathematicsError(Exception):
    """The opener stood alone in a group, as in the column type `>{$}c<{$}`."""


def read_latex(reading: Reading, inputs: Inputs) -> None:
    _LatexReader(reading, inputs).read()


class _LatexReader:
    def __init__(self, reading: Reading, inputs: Inputs) -> None:
        self._reading = reading
        self._source = reading.source
        self._found = reading.found
        self._inputs = inputs
        self._frame = inputs.frame
        self._only_macros = reading.only_macros
        self._stream = Stream(reading.source)
        self._expander = Expander(self._stream, inputs.macros, scoped=True)
        self._directives = Expander(Stream(reading.source), inputs.macros)
        self._braces = Braces(inputs.macros, self._expander.conditionals, inputs.frame)
        self._strays = Strays()
        self._loader = Loader(reading, inputs, self._expander, self._comment)

    def read(self) -> None:
        while True:
            if prose := self._stream.raw(_PROSE):
                self._prose(prose[0], prose.start())
            token = self._stream.take()
            if token is None or self._is_end(token):
                return
            try:
                self._dispatch(token)
            except limits.LimitError as error:
                self._found.refuse(self._source, token.start, error)
                self._stream.pushed.clear()

    def _is_end(self, token: Token) -> bool:
        """An end in a part that TeX may not take is none."""
        if token.text == r"\end{document}":
            in_doubt = None in self._expander.conditionals.open
            return not (in_doubt and self._stream.peek() in _BRANCH_ENDS)
        return self._reading.only_preamble and token.text == r"\begin{document}"

    def _end_input(self) -> None:
        """TeX still reads the rest of the line."""
        stream, conditionals = self._stream, self._expander.conditionals
        in_doubt = None in conditionals.open and (
            stream.pushed or _LATER_FI.search(stream.text, stream.position)
        )
        if not (in_doubt or self._braces.depth):
            line_end = stream.text.find("\n", stream.position)
            stream.end = min(stream.end, line_end) if line_end >= 0 else stream.end

    def _dispatch(self, token: Token) -> None:
        text = token.text
        if text[0] == "%":
            self._comment(token)
        elif token.is_empty_line or text in (r"\par", r"\item", r"\begin{document}"):
            self._end_paragraph(token)
        elif text[0] == "\\" and self._command(token):
            pass
        elif text in CLOSERS and not self._only_macros:
            self._formula(token)
        elif text in ("{", "}"):
            self._brace(text)
        else:
            self._prose(text, token.start)

    def _end_paragraph(self, token: Token) -> None:
        self._frame.tell(self._found.item if token.text == r"\item" else self._found.end_paragraph)
        self._strays.new_paragraph()
        self._braces.command("")
        if token.text == r"\begin{document}":
            self._inputs.in_body = self._inputs.has_begun = True
        elif token.text == r"\item" and (written := overlays.specification(self._stream)):
            self._frame.pauses.slides(written)

    def _brace(self, text: str) -> None:
        self._frame.tell(partial(self._found.prose, text))
        if text == "{":
            self._braces.open()
        else:
            self._strays.end_group(self._braces.depth)
            self._braces.close()

    def _prose(self, text: str, offset: int) -> None:
        self._frame.tell(partial(self._found.prose, text))
        if text[0] == "\\":
            self._braces.command(text)
        else:
            self._braces.prose(text)
        if self._strays.shows(text, self._braces.depth):
            self._unread(offset, say("nothing that is known opens this formula"))

    def _unread(self, offset: int, reason: str) -> None:
        self._strays.told()
        if self._inputs.in_body:
            message = say("mathematics is not read here: {why}", why=reason)
            problem = Problem(self._source, offset, "unread-mathematics", message, "warning")
            self._found.problems.append(problem)

    def _comment(self, token: Token) -> None:
        opening = None if self._only_macros else _DIRECTIVE.match(token.text)
        if not opening:
            self._found.comment(self._source, token.start, token.text.lstrip("%"))
            return
        words, extent = (token.start + opening.end(), token.end), (token.start, token.end)
        directive = partial(self._found.directive, self._directives, words, extent)
        if mark := _MARK.match(token.text, opening.end()):
            self._frame.mark(directive, each_version=mark[1] == "skip")
        else:
            self._frame.release_marks()
            self._frame.tell(directive)

    def _command(self, token: Token) -> bool:
        """Deals with a command, unless it opens a formula or is only prose."""
        text, stream, environment = token.text, self._stream, token.opens
        macro = self._expander.macro(token)
        self._braces.command("")
        if text in _FRAME_EDGES:
            self._frame.end()
        if name := environments.block_name(token.closes):
            self._frame.tell(partial(self._found.end, name))
        elif (name := environments.block_name(environment)) and macro is not UNPRINTED:
            self._frame.tell(partial(self._found.begin, name))
        if macro is UNPRINTED or (
            environment in environments.NEVER_READ and not (macro and environment == "comment")
        ):
            self._skip(token, rf"\end{{{environment}}}")
        elif environment.lower() in environments.EXERCISES:
            self._expander.enter(token)
            self._heading(environments.EXERCISE_LEVEL, environment.rstrip("*").capitalize())
        elif text in VERBATIM_ARGUMENTS:
            stream.raw(VERBATIM_ARGUMENTS[text])
        elif text in environments.SECTION_LEVELS or text[1:].lower() in environments.EXERCISES:
            return self._section(token)
        elif text == r"\endinput":
            self._end_input()
        elif text == r"\ensuremath" and not macro:
            self._ensure_mathematics(token)
        elif text in CLOSERS and (text in KEPT_CLOSERS or not macro or text in (r"\[", r"\(")):
            return False
        elif not macro and (self._loader.run(token) or self._overlay(token)):
            pass
        elif text not in (r"\xspace", r"\noindent"):
            return self._call(token, macro)
        return True

    def _call(self, token: Token, macro: Macro | None) -> bool:
        if self._expander.run_in_prose(token, partial(self._is_worth_calling, token.text)):
            return True
        if token.opens in environments.UNREAD_DISPLAYS:
            self._unread(token.start, say("the layout of {code} is not known", code=token.opens))
        elif macro and not macro.lowered and _holds_mathematics(macro):
            self._unread(token.start, say("{code} cannot be expanded", code=token.text))
        return False

    def _is_worth_calling(self, name: str, macro: Macro) -> bool:
        if not requests.TEXT_COMMANDS.isdisjoint(macro.body):
            return name not in macro.body
        if self._only_macros:
            defines = (
                macro.final
                or r"\let" in macro.body
                or not DEFINERS.keys().isdisjoint(macro.body[:1])
            )
            return (defines or name.startswith(r"\end{")) and suits_prose(macro)
        return suits_prose(macro)

    def _heading(self, level: int, title: str) -> None:
        self._frame.release_marks()
        if level < environments.EXERCISE_LEVEL:
            self._frame.end()
        self._frame.tell(partial(self._found.section, level, title))
        self._strays.new_paragraph()

    def _section(self, token: Token) -> bool:
        stream = self._stream
        level = environments.SECTION_LEVELS.get(token.text, environments.EXERCISE_LEVEL)
        macro = self._inputs.macros.get(token.text)
        # Such as a `\prob` for probability, or a `\problem` that inputs one.
        if macro and not {"$", r"\ensuremath", *requests.TEXT_COMMANDS}.isdisjoint(macro.body):
            return self._call(token, macro)
        mark, title = stream.mark(), ""
        try:
            overlays.specification(stream)
            stream.accept("*")
            stream.optional()
            if stream.peek() == "{":
                title = spell(stream.argument())
        except MismatchError:
            stream.rewind(mark)
        if "=" in title and level == environments.EXERCISE_LEVEL:
            stream.rewind(mark)  # the argument is the exercise itself
            title = ""
        self._heading(level, title)
        return True

    def _ensure_mathematics(self, token: Token) -> None:
        stream, mark = self._stream, self._stream.mark()
        try:
            inside = stream.argument()
        except MismatchError:
            stream.rewind(mark)
            return
        closer = token._replace(text=r"\)", end=max(token.end, stream.last_end), final=True)
        stream.push([token._replace(text=r"\(", final=True), *inside, closer])

    def _overlay(self, token: Token) -> bool:
        """Every part is read, and its slides only say when."""
        arguments = self._frame.run(token, self._stream)
        if arguments:
            self._braces.command(token.text, arguments)
        return arguments is not None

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
        mark, closer = stream.mark(), CLOSERS[opener.text]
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
        for token in tokens:
            if token.text[0] == "%":
                self._comment(token)
            elif token.text in requests.TEXT_COMMANDS:
                self._unread(
                    token.start, say("a file that is input inside a formula is not followed")
                )
        self._strays.new_paragraph()
        self._braces.command("")
        for rows, words in parts([opener, *tokens], stream, may_cut=not self._frame.is_marked):
            self._tell_formula(rows)
            self._read_words(words)

    def _tell_formula(self, whole: list[Token]) -> None:
        opener, stream = whole[0], self._stream
        extent = (min(token.start for token in whole), max(token.end for token in whole))
        kept = whole if opener.text in KEPT_CLOSERS else whole[1:-1]
        versions, complete = overlays.versions(kept, stream, self._frame.pauses)
        if not complete:
            self._unread(
                opener.start, say("a part of this formula is on no slide that shows all of it")
            )
        has_units = packages.is_loaded("siunitx.sty", self._inputs.macros)
        events: list[tuple[Event, overlays.Slides]] = []
        try:
            for tokens, slides in versions:
                latex = excerpt(
                    self._source, without_units(tokens, stream) if has_units else tokens
                )
                display = opener.text in DISPLAY_CLOSERS
                events.append((partial(self._found.formula, latex, display, extent), slides))
        except limits.LimitError as error:
            self._found.refuse(self._source, opener.start, error)
        else:
            self._frame.formula(events)

    def _read_words(self, words: list[Token]) -> None:
        if words:
            with self._stream.only([token for token in words if token.text[0] != "%"]):
                self.read()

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


def _holds_mathematics(macro: Macro) -> bool:
    """Whether a call sets a display, or inputs a file."""
    return any(part in DISPLAY_CLOSERS or part in requests.TEXT_COMMANDS for part in macro.body)
