"""Markdown to the blocks of a page."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, cast

from markdown_it import MarkdownIt, rules_block, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin

from chalkproof.render import page
from chalkproof.render.formula import JAPANESE, vet
from chalkproof.render.page import Block, Inline, Inlines

# Unicode sets these two aside for a program's own use, so no text has them.
OPEN, CLOSE = "\ufdd0", "\ufdd1"
_PLACEHOLDER = re.compile(f"{OPEN}(\\d+){CLOSE}")
_SPANS: dict[str, Literal["emphasis", "strong", "struck"]] = {
    "em": "emphasis",
    "strong": "strong",
    "s": "struck",
}


@dataclass(frozen=True)
class Insert:
    """What stands for a placeholder. `blocks` is `None` for a formula in running text."""

    source: str  # shown if the placeholder turns out to be in code
    inlines: Callable[[], Inlines]
    blocks: Callable[[], Iterable[Block]] | None = None


def placeholder(key: int) -> str:
    return f"{OPEN}{key}{CLOSE}"


def parse_blocks(markdown: str, inserts: Mapping[int, Insert]) -> tuple[Block, ...]:
    return _Reader(inserts).blocks(SyntaxTreeNode(_parser(False).parse(markdown)).children)


def parse_sentence(markdown: str, place: str) -> Inlines:
    """One line of Markdown, with its formulas between dollar signs."""
    tree = SyntaxTreeNode(_parser(True).parseInline(markdown))
    return _Reader({}, place).inlines(tree.children)


@cache
def _parser(dollars: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"typographer": True})
    parser.enable(["table", "strikethrough", "smartquotes"])
    parser.block.ruler.at("html_block", _comment_block, {"alt": ["paragraph", "blockquote"]})
    parser.block.ruler.at("reference", _link_reference)
    parser.inline.ruler.at("html_inline", _comment)
    return parser.use(dollarmath_plugin) if dollars else parser


def _opens_with(state: StateBlock, line: int, text: str) -> bool:
    return state.src.startswith(text, state.bMarks[line] + state.tShift[line])


# Of HTML only comments are recognised, to be left out. Tags are the author's text.
def _comment_block(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    return _opens_with(state, line, "<!--") and rules_block.html_block(state, line, end, silent)


def _comment(state: StateInline, silent: bool) -> bool:
    return state.src.startswith("<!--", state.pos) and rules_inline.html_inline(state, silent)


def _link_reference(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A footnote of one word would pass for the address of a link, and vanish."""
    return not _opens_with(state, line, "[^") and rules_block.reference(state, line, end, silent)


@dataclass(frozen=True)
class _Reader:
    inserts: Mapping[int, Insert]
    place: str = ""

    def blocks(self, nodes: Iterable[SyntaxTreeNode]) -> tuple[Block, ...]:
        return tuple(block for node in nodes for block in self._block(node))

    def _block(self, node: SyntaxTreeNode) -> Iterator[Block]:
        match node.type:
            case "paragraph":
                yield from self._paragraph(node.children[0])
            case "html_block":
                rest = re.sub(r"<!--.*?-->", "", node.content, flags=re.DOTALL).strip()
                yield from self._paragraph(SyntaxTreeNode(_parser(False).parseInline(rest))[0])
            case "heading":
                yield page.Heading(int(node.tag[1]), self.inlines(node.children))
            case "fence" | "code_block":
                language = re.match(r"[\w+-]*", node.info.strip())
                text = self._literal(node.content).removesuffix("\n")
                yield page.Listing(text, language[0] if language else "")
            case "bullet_list" | "ordered_list":
                start = int(node.attrs.get("start", 1)) if node.type == "ordered_list" else None
                yield page.Items(tuple(self.blocks(item.children) for item in node.children), start)
            case "blockquote":
                yield page.Aside("quote", self.blocks(node.children))
            case "table":
                yield self._table([row for part in node.children for row in part.children])
            case "hr":
                yield page.Rule()
            case other:
                raise NotImplementedError(other)

    def _table(self, rows: Sequence[SyntaxTreeNode]) -> page.Table:
        styles = (str(cell.attrs.get("style", "left")) for cell in rows[0].children)
        return page.Table(
            tuple(tuple(self.inlines(cell.children) for cell in row.children) for row in rows),
            tuple(cast(page.Alignment, style.removeprefix("text-align:")) for style in styles),
        )

    def _paragraph(self, inline: SyntaxTreeNode) -> Iterator[Block]:
        """A display parts its paragraph in two."""
        pending: list[Inline] = []
        for part in self._parts(inline.children):
            if not isinstance(part, Insert):
                pending.append(part)
            elif part.blocks is None:
                pending += part.inlines()
            else:
                yield from _as_paragraph(pending)
                yield from part.blocks()
                pending = []
        yield from _as_paragraph(pending)

    def inlines(self, nodes: Sequence[SyntaxTreeNode]) -> Inlines:
        content: list[Inline] = []
        for part in self._parts(nodes):
            content += part.inlines() if isinstance(part, Insert) else [part]
        return _joined(content)

    def _parts(self, nodes: Sequence[SyntaxTreeNode]) -> Iterator[Inline | Insert]:
        for node in nodes:
            match node.type:
                case "inline":
                    yield from self._parts(node.children)
                case "text" | "text_special":
                    for position, part in enumerate(_PLACEHOLDER.split(node.content)):
                        yield self.inserts[int(part)] if position % 2 else page.Text(part)
                case "softbreak":
                    yield page.Text("\n")
                case "hardbreak":
                    yield page.Break()
                case "code_inline":
                    yield page.Code(self._literal(node.content))
                case "math_inline":
                    yield vet(node.content, self.place)
                case "link" | "image":
                    yield from self._link(node)
                case "html_inline":
                    pass
                case other:
                    yield page.Span(_SPANS[other], self.inlines(node.children))

    def _link(self, node: SyntaxTreeNode) -> Inlines:
        url = str(node.attrs.get("href") or node.attrs.get("src") or "")
        content = self.inlines(node.children) or (page.Text(url),)
        # Other schemes, such as hyperref's `run:`, can start a program.
        harmless = re.match(r"(?i)https?:|mailto:|[^:]+$", url)
        return (page.Span("link", content, url),) if harmless else content

    def _literal(self, text: str) -> str:
        return _PLACEHOLDER.sub(lambda found: self.inserts[int(found[1])].source, text)


def _joined(content: Iterable[Inline]) -> Inlines:
    """Merge neighbouring text. A line's end is a space, except within Japanese."""
    merged: list[Inline] = []
    for node in content:
        if isinstance(node, page.Text) and merged and isinstance(last := merged[-1], page.Text):
            merged[-1] = page.Text(last.text + node.text)
        else:
            merged.append(node)
    unspaced = re.compile(f"(?<=[{JAPANESE}])\n(?=[{JAPANESE}])|(?<=[、。，．])\n")
    return tuple(
        page.Text(re.sub(r"[ \t\n]+", " ", unspaced.sub("", node.text)))
        if isinstance(node, page.Text)
        else node
        for node in merged
        if node != page.Text("")
    )


def _as_paragraph(pending: Sequence[Inline]) -> Iterator[page.Paragraph]:
    content = list(_joined(pending))
    while content and content[0] in (page.Break(), page.Text(" ")):
        del content[0]
    while content and content[-1] in (page.Break(), page.Text(" ")):
        del content[-1]
    if content and isinstance(first := content[0], page.Text):
        content[0] = page.Text(first.text.lstrip(" "))
    if content and isinstance(last := content[-1], page.Text):
        content[-1] = page.Text(last.text.rstrip(" "))
    if content:
        yield page.Paragraph(tuple(content))
