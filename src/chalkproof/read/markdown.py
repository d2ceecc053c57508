"""Reads Markdown: markdown-it finds the blocks, with a paragraph rule that knows about formulas."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock

from chalkproof.document import Source
from chalkproof.errors import ChalkproofError
from chalkproof.read import limits
from chalkproof.read.collector import Collector
from chalkproof.read.macros import Macros
from chalkproof.read.prose import SpanReader, hide
from chalkproof.read.spans import Scanner, Span

_FRONT_MATTER = re.compile(
    r"---[ \t]*\n(?=[\w\"'#-][^\n]*:|#)(?:.*\n)*?(?:---|\.\.\.)[ \t]*$"
    r"|\+\+\+[ \t]*\n(?:.*\n)*?\+\+\+[ \t]*$",
    re.MULTILINE,
)
_UNDERLINE = re.compile(r"(=+|-+)[ \t]*")
_MATH_FENCE = re.compile(r"math\b(?![-.])|\{math\}")
_MYST_OPTIONS = re.compile(r"(?:[ \t>]*:[\w-]+:.*\n)*")
_MYST_PROSE = re.compile(
    r"\{(?:prf:\w+|admonition|attention|caution|danger|dropdown|error|exercise|hint|important"
    r"|margin|note|seealso|sidebar|solution|tip|topic|warning)\}"
)
# Backslashes that only keep Markdown's hands off a formula. Text is passed over.
_ESCAPE = re.compile(r"\\text[a-z]*\{[^{}]*\}|(\\)(?:\*|_(?![A-Za-z]{2}))|\\.")
_DOUBLED_ESCAPE = re.compile(r"(\\\\)\\\\|(\\)(?:\\(?=[^\s\[])|[*_])|\\.")


@dataclass(frozen=True)
class _Block:
    start: int
    end: int
    spans: list[Span]
    heading: tuple[int, str] | None = None


class _Blocks:
    """The block rules that record what is to be read. Code blocks are left to markdown-it."""

    def __init__(self, source: Source, text: str) -> None:
        self.blocks: list[_Block] = []
        self.quote_marks: list[tuple[int, int]] = []
        self._source = source
        self._scanner = Scanner(text, markdown=True)
        parser = MarkdownIt("commonmark", {"maxNesting": limits.MARKDOWN_DEPTH + 3})
        # HTML blocks and footnotes hold formulas, so they are read as paragraphs.
        parser.disable(["html_block", "reference", "lheading"])
        interrupts = ["paragraph", "blockquote", "list"]
        parser.block.ruler.before("code", "depth", self._depth)
        parser.block.ruler.at("fence", self._fence, {"alt": interrupts})
        parser.block.ruler.at("heading", self._heading, {"alt": interrupts})
        parser.block.ruler.at("paragraph", self._paragraph)
        parser.block.parse(text, parser, {}, [])

    def _depth(self, state: StateBlock, first: int, stop: int, silent: bool) -> bool:
        if state.level > limits.MARKDOWN_DEPTH:
            raise ChalkproofError(
                f"{self._source.path}:{first + 1}: lists and quotes are nested deeper than "
                f"the limit of {limits.MARKDOWN_DEPTH} levels"
            )
        return False

    def _hide_quote_marks(self, state: StateBlock, first: int) -> None:
        for line in range(first + 1, state.line):
            self.quote_marks.append((state.eMarks[line - 1] + 1, state.bMarks[line]))

    def _heading(self, state: StateBlock, first: int, stop: int, silent: bool) -> bool:
        found = rules_block.heading(state, first, stop, silent)
        if found and not silent:
            level, title = len(state.tokens[-1].markup), state.tokens[-2].content
            start, end = _text_start(state, first) + level, state.eMarks[first]
            spans = [span for span in self._scanner.line(start, end)[0] if span.kind != "unclosed"]
            self.blocks.append(_Block(start, end, spans, (level, title)))
        return found

    def _fence(self, state: StateBlock, first: int, stop: int, silent: bool) -> bool:
        found = rules_block.fence(state, first, stop, silent)
        if silent or not found:
            return found
        fence, after = state.tokens[-1], state.line
        last_line = state.src[_text_start(state, after - 1) : state.eMarks[after - 1]]
        closed = after - 1 > first and last_line.startswith(fence.markup)
        start, end = _text_start(state, first), state.eMarks[after - 1]
        if _MATH_FENCE.match(fence.info.strip()):
            self._hide_quote_marks(state, first)
            if closed:
                options = _MYST_OPTIONS.match(state.src, state.eMarks[first] + 1, end)
                assert options  # the pattern matches the empty string
                span = Span("display", start, end, (options.end(), state.eMarks[after - 2] + 1))
            else:
                end = state.eMarks[first]
                span = Span("unclosed", start, end, closer=fence.markup)
            self.blocks.append(_Block(start, end, [span]))
        elif _MYST_PROSE.match(fence.info.strip()):
            state.level += 1
            state.md.block.tokenize(state, first + 1, after - closed)
            state.level -= 1
            state.line = after
        return True

    def _paragraph(self, state: StateBlock, first: int, stop: int, silent: bool) -> bool:
        start, limit = _text_start(state, first), state.eMarks[stop - 1]
        parent, state.parentType = state.parentType, "paragraph"
        interrupters = state.md.block.ruler.getRules("paragraph")
        spans: list[Span] = []
        line, heading = first, None
        while True:
            more, end = self._scanner.line(_text_start(state, line), limit)
            spans += more
            while state.eMarks[line] < end:
                line += 1
            line += 1
            is_comment = more and (more[0].kind, more[0].start) == ("comment", start)
            if is_comment and not state.src[more[0].end : end].strip():
                break
            if line >= stop or state.isEmpty(line):
                break
            if not 0 <= state.sCount[line] <= state.blkIndent + 3:
                continue
            underline = _UNDERLINE.fullmatch(
                state.src, _text_start(state, line), state.eMarks[line]
            )
            is_title = all(span.kind not in ("display", "unclosed") for span in more)
            if underline and is_title and state.sCount[line] >= state.blkIndent:
                heading = (1 if underline[0][0] == "=" else 2, state.src[start:end])
                line += 1
                break
            if any(rule(state, line, stop, True) for rule in interrupters):
                break
        state.parentType, state.line = parent, line
        self._hide_quote_marks(state, first)
        self.blocks.append(_Block(start, end, spans, heading))
        return True


def _text_start(state: StateBlock, line: int) -> int:
    return state.bMarks[line] + state.tShift[line]


def _escapes(text: str, blocks: list[_Block]) -> Iterator[tuple[int, int]]:
    for block in blocks:
        for span in block.spans:
            if span.kind in ("inline", "display"):
                pattern = _DOUBLED_ESCAPE if span.closer.startswith("\\\\") else _ESCAPE
                matches = pattern.finditer(text, *span.inside)
                yield from (match.span(match.lastindex) for match in matches if match.lastindex)


def read_markdown(source: Source, found: Collector, macros: Macros) -> None:
    text = source.text
    if source.cell in (None, 1) and (front := _FRONT_MATTER.match(text)):
        text = re.sub(r"[^\n]", " ", front[0]) + text[front.end() :]
    parsed = _Blocks(source, text)
    visible = hide(text, [*parsed.quote_marks, *_escapes(text, parsed.blocks)])
    reader = SpanReader(source, visible, found, macros)
    for block in parsed.blocks:
        if block.heading:
            found.section(*block.heading)
            for span in block.spans:  # a title is no prose for the formula below it
                if span.kind != "code":
                    reader.paragraph(span.start, span.end, [span])
        else:
            reader.paragraph(block.start, block.end, block.spans)
