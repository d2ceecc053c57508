r"""The reasons that an author gives within a display: after a line, in a `\tag`, or over a sign."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from chalkproof.render.formula import JAPANESE, vet
from chalkproof.render.lines import Token, tokens_of
from chalkproof.render.page import Inline, Inlines, Text
from chalkproof.render.references import REFERENCE
from chalkproof.results import Step
from chalkproof.syntax.statements import link_in

_BRACED = r"\{(?:\\.|[^{}\\]|\{(?:\\.|[^{}\\]|\{[^{}]*\})*\})*\}"
_TEXT = re.compile(rf"\\(?:text(?:rm|it|bf|sf|up|normal)?|mbox)\s*({_BRACED})")
_TAG = re.compile(rf"\\tag\*?\s*({_BRACED})")
_ON_A_SIGN = re.compile(rf"\\(?:overset|underset|stackrel)\s*({_BRACED})\s*(.+)", re.DOTALL)
_UNPRINTED = re.compile(rf"\\(?:label|tag\*?)\s*{_BRACED}|\\no(?:number|tag)\b|(?<!\\)%.*")
_SPACE = r"\s|[&~]|\\[,;: ]|\\q?quad\b"
_AFTER_A_LINE = re.compile(
    rf"(?:\s|[.,;])*(?P<gap>(?:{_SPACE})*)(?P<note>.*?)(?:{_SPACE}|[.,;])*", re.DOTALL
)
_SIZE = re.compile(r"\\(?:left|right|[Bb]igg?[lr]?|small|footnotesize|scriptsize|tiny)\b")
_NOT_PROSE = re.compile(rf"\$[^$]*\$|{REFERENCE.pattern}")
_WORD = re.compile(rf"(?<![A-Za-z])(?![ivx]+\b|eqn?\b)[A-Za-z][a-z]+|[{JAPANESE}]")
_BRACKETED = re.compile(r"\(((?:[^()]|\([^()]*\))*)\)|\[([^\[\]]*)\]|（([^（）]*)）", re.DOTALL)
# Such words say where a line holds, and not why.
_QUALIFIER = re.compile(r"(?:otherwise|else|at|on|in|almost|a\.[es]\.|w\.p\.)(?![a-z])|.*\\to\b")


@dataclass(frozen=True)
class Explained:
    """A formula with spaces in place of its reasons, so that the steps keep their offsets.

    Each reason is text with `$` around its formulas, under the position of its step. A relation
    that stands in a reason is `quoted`, and has no row.
    """

    latex: str
    reasons: Mapping[int, str]
    quoted: frozenset[int] = frozenset()


def explained(latex: str, steps: Sequence[Step]) -> Explained:
    """Only a proved step of a display has room for one in the margin."""
    printed, reasons, quoted = list(latex), dict[int, str](), set[int]()
    tokens = list(tokens_of(latex))
    for position, step in enumerate(steps):
        if step.verdict != "proved" or step.deliberate or not step.display or position in quoted:
            continue
        start, end = step.layout.right[1], _end_of_row(tokens, step, len(latex))
        later = {n for n, other in enumerate(steps) if start <= other.layout.sign[0] < end}
        found = [*_on_the_sign(latex, step)]
        if all(steps[n].verdict in ("given", "proved") for n in later):
            if after := _after_the_line(latex, start, end, bool(later)):
                found, quoted, later = [*found, after], quoted | later, set()
        if not later:
            found += _in_a_tag(latex, step.layout.sign[0], end)
        for _, places in found:
            for place in places:
                printed[place] = " "
        if found:
            reasons[position] = "; ".join(reason for reason, _ in found)
    return Explained("".join(printed), reasons, frozenset(quoted))


def typeset(reason: str, place: str) -> Inlines:
    content: list[Inline] = []
    for position, part in enumerate(reason.split("$")):
        if position % 2:
            content.append(vet(part, place))
        elif part:
            content.append(Text(_characters(part)))
    return tuple(content)


def _characters(text: str) -> str:
    """What TeX would print."""
    return re.sub(r"\\(.)|[{}]", r"\1", text).replace("~", " ").replace("--", "–")


_Found = tuple[str, Sequence[int]]  # a reason, and the places that it takes up in the formula


def _end_of_row(tokens: Sequence[Token], step: Step, last: int) -> int:
    for token in tokens:
        if token.start >= step.layout.right[1] and token.depth == 0:
            if token.text.startswith(("\\\\", r"\end")):
                return token.start
    return last


def _on_the_sign(latex: str, step: Step) -> Iterator[_Found]:
    start, end = step.layout.sign
    found = _ON_A_SIGN.fullmatch(latex, start, end)
    if found and _has_words(reason := _as_text(found[1][1:-1])):
        sign = found.start(2)
        braces = (sign, end - 1) if latex[sign] == "{" else ()
        yield _unbracketed(reason), (*range(start, sign), *braces)


def _in_a_tag(latex: str, start: int, end: int) -> Iterator[_Found]:
    for found in _TAG.finditer(latex, start, end):
        if _has_words(reason := _TEXT.sub(lambda text: text[1][1:-1], found[1][1:-1])):
            yield _unbracketed(reason), range(*found.span())


def _after_the_line(latex: str, start: int, end: int, has_relations: bool) -> _Found | None:
    """Words that are set apart or begin like a reason, and are no condition or unit."""
    tail = _UNPRINTED.sub(lambda found: " " * len(found[0]), latex[start:end])
    found = _AFTER_A_LINE.fullmatch(tail)
    if not found or found["note"].count("{") != found["note"].count("}"):
        return None
    note = _SIZE.sub("", found["note"])
    reason = _unbracketed(_as_text(_unbracketed(note)))
    link = "remark" if reason.startswith(r"$\because") else link_in(reason)
    is_cued = (link == "remark" or reason.endswith("より")) and _is_plain(reason)
    is_spaced = re.search("&|quad", found["gap"]) and not has_relations
    is_apart = is_spaced or _BRACKETED.fullmatch(_as_text(note))
    is_worded = link is None and is_apart and _has_words(reason)
    if not (is_cued or is_worded) or _QUALIFIER.match(reason):
        return None
    places = range(0 if tail.lstrip().startswith(",") else found.start("gap"), found.end("note"))
    return reason, [start + place for place in places if tail[place] != " "]


def _as_text(latex: str) -> str:
    r"""`\text{by } f(x)` as `by $f(x)$`. Brackets that enclose words are text too."""
    parts = _TEXT.split(latex)
    text = ""
    for position, part in enumerate(parts):
        if position % 2:
            text += part[1:-1]
            continue
        part = re.sub(rf"^(?:{_SPACE})+|(?:{_SPACE})+$", "", part)
        opened, closed = (sum(map(part.count, marks)) for marks in ("([{", ")]}"))
        before, after = max(opened - closed, 0), len(part) - max(closed - opened, 0)
        formula = part[before:after].strip()
        text += part[:before] + (f" ${formula}$ " if formula else "") + part[after:]
    return re.sub(r"(?<=[(\[]) | (?=[)\],])", "", " ".join(text.split()))


def _unbracketed(reason: str) -> str:
    found = _BRACKETED.fullmatch(reason := reason.strip())
    return "".join(found.groups("")).strip() if found else reason


def _has_words(reason: str) -> bool:
    """As against a label, such as (a), (ii) or 2.1."""
    return _is_plain(reason) and bool(_WORD.search(_NOT_PROSE.sub(" ", reason)))


def _is_plain(reason: str) -> bool:
    """Words that hold a command stay in the formula, where it is vetted and typeset."""
    return not re.search(r"\\[^&%#_ ]|\$", _NOT_PROSE.sub(" ", reason))
