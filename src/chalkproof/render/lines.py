"""Cut a formula into the rows of a chain, and a row into pieces between which it may break.

Only the author's own layout is taken out: the outer environment, its `&` and `\\\\`, labels and
tags. Every other character of the formula lands in exactly one piece, though long brackets
may change their size.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, zip_longest
from string import ascii_letters, digits

from chalkproof.render.formula import COMMAND, symbol_commands
from chalkproof.render.vocabulary import LETTERS, SWITCHES
from chalkproof.results import Step

_TOKEN = re.compile(
    r"""\\begin\s*\{align(?:ed)?at\*?\}(?:\[[tbc]\])?\s*\{\d+\}
      | \\begin\s*\{(?:aligned|gathered)\}\[[tbc]\]
      | \\(?:begin|end)\s*\{[^{}]*\}
      | \\(?:label|tag\*?)\s*\{[^{}]*\}
      | \\\\\*?(?:\[\s*-?[\d.]+\s*[a-z]{2}\s*\])?
      | %[^\n]* | \\[A-Za-z]+ | \\. | \S""",
    re.VERBOSE | re.DOTALL,
)
_OUTER = re.compile(
    r"\\(begin|end)\s*\{(align(ed)?(at)?|flalign|gather(ed)?|equation|eqnarray|split|multline"
    r"|displaymath)\*?\}"
)
_UNPRINTED = re.compile(r"%|\\(label|tag|nonumber|notag)(?![A-Za-z])")
_SPACING = {r"\quad", r"\qquad", r"\,", r"\;", r"\:", "\\ ", "~"}
_OPERATORS = {"+", "-", r"\pm", r"\mp", r"\cdot", r"\times"}
# After anything else a sign may be unary, so nothing is cut there.
_ENDS_OPERAND = {*ascii_letters, *digits, *")]}|!'", r"\}", r"\|", *LETTERS}
_GAP = r"(?:\s|~|\\[,;: ]|\\q?quad)*"
_ARROW = (
    r"\\(?:[Ll]ong)?(?:[Rr]ight|[Ll]eft|[Ll]eftright)arrow|\\(?:implies|impliedby|iff|to|therefore)"
    r"|[⇒⇐⇔⟹⟸⟺→⟶∴]"
)
_GROUP = r"\{(?:[^{}]|\{[^{}]*\})*\}"
# What leads from one equation to the next: an arrow, perhaps with words over it, or a word.
_LINK = re.compile(
    rf"{_GAP}({_ARROW}|\\(?:overset|underset|stackrel)\s*{_GROUP}\s*\{{\s*(?:{_ARROW})\s*\}}"
    rf"|\\xrightarrow\s*{_GROUP}"
    r"|\\text\s*\{\s*(?:and|or|(?:and )?(?:so|hence|thus|therefore)"
    r"|または|かつ|よって|ゆえに)\s*\})"
    rf"{_GAP}\\?$"
)
_LETTER = re.compile(rf"(?:\\[A-Za-z]+|\w)(?:_(?:\w|{_GROUP}))?")
_SHORT_VALUE = 12
LINE_WIDTH = 44  # about how many symbols fit beside the reasons
_LONG_GROUP = 36


@dataclass(frozen=True)
class Token:
    text: str
    start: int
    end: int
    depth: int  # of the groups around it


@dataclass(frozen=True)
class Line:
    """`right` opens with the sign. `steps` are positions in the steps that were given."""

    left: str
    right: str
    steps: tuple[int, ...]
    tag: str = ""
    labels: tuple[str, ...] = ()


def tokens_of(latex: str) -> Iterator[Token]:
    depth = 0
    for found in _TOKEN.finditer(latex):
        text = found[0]
        outer = depth == 0 and _OUTER.match(text)
        if not outer and (text in ("}", r"\right") or text.startswith(r"\end")):
            depth -= 1
        yield Token(text, *found.span(), depth)
        if not outer and (text in ("{", r"\left") or text.startswith(r"\begin")):
            depth += 1


def tags(latex: str) -> list[str]:
    """The numbers that the author gave with `\\tag`."""
    found = re.findall(r"\\tag\*?\s*\{([^{}]*)\}", latex)
    return [COMMAND.sub(_character, tag).replace("$", "").strip() for tag in found]


def _character(command: re.Match[str]) -> str:
    return next(
        (char for char, name in symbol_commands().items() if name == command[0]), command[0]
    )


def labels(latex: str) -> tuple[str, ...]:
    return tuple(label.strip() for label in re.findall(r"\\label\s*\{([^{}]*)\}", latex))


def width(latex: str) -> int:
    """A rough count of the symbols that stand side by side."""
    unscripted = re.sub(r"[_^](\{[^{}]*\}|\\[A-Za-z]+|.)", "", latex)
    silent = r"\\(left|right|bigg?[lr]|[dt]?frac|math[a-z]+|boldsymbol|text|operatorname)|[{}\s]"
    return len(re.sub(r"\\[A-Za-z]+", "xx", re.sub(silent, "", unscripted)))


def split_lines(latex: str, steps: Sequence[Step] = ()) -> list[Line]:
    """A line for each step. Givens, listed values and like steps in the text stay on their line."""
    tokens = list(tokens_of(latex))
    top = [token for token in tokens if token.depth == 0]
    spans = [(_start(step), step.layout.right[1]) for step in steps]
    breaks = [token.start for token in top if token.text.startswith("\\\\")]
    cuts = {at for at in breaks if not any(start < at < end for start, end in spans)}
    free = set() if any(token.text in SWITCHES for token in top) else {t.start for t in top}
    values = _values(latex, steps)
    for previous, step in pairwise(steps):
        gap = range(previous.layout.sign[1], _start(step) + 1)
        alike = (previous.verdict, previous.reason) == (step.verdict, step.reason)
        givens = previous.verdict == step.verdict == "given"
        arrow = re.search(_ARROW, latex[gap.start : gap.stop])
        # An undecided value shares no row with a proof. A slip does, or a quiz would give it away.
        decided_alike = alike or {previous.verdict, step.verdict} <= {"proved", "given", "refuted"}
        listed = previous in values and step in values and decided_alike and not arrow
        together = givens or listed or (alike and not step.display)
        together = together and not any(at in gap for at in breaks)
        if _start(step) in free and not together and not any(at in gap for at in cuts):
            cuts.add(_start(step))

    printed = _printed(latex, tokens, {step.layout.sign[1] for step in steps})
    lines = []
    for start, end in pairwise([0, *sorted(cuts), len(latex)]):
        inside = [n for n, step in enumerate(steps) if start <= step.layout.sign[0] < end]
        signs = [steps[n].layout.sign[0] for n in inside]
        tabs = [token.start for token in top if token.text == "&" and start <= token.start < end]
        middle = next((at for at in signs + tabs if at in free), start)
        left, right = "".join(printed[start:middle]), "".join(printed[middle:end])
        if (left + right).strip():
            names = ", ".join(tags(latex[start:end])), labels(latex[start:end])
            lines.append(Line(left.strip(), right.strip(), tuple(inside), *names))
    return _opened_by_links(lines)


def _values(latex: str, steps: Sequence[Step]) -> list[Step]:
    """The steps that give a letter a short value and go no further, as in `x = 2, y = 1`."""
    return [
        step
        for step, following in zip_longest(steps, steps[1:])
        if step.layout.left
        and (following is None or following.layout.left)
        and _LETTER.fullmatch(latex, *step.layout.left)
        and width(latex[slice(*step.layout.right)]) <= _SHORT_VALUE
    ]


def is_link(latex: str) -> bool:
    return bool(_LINK.fullmatch(latex))


def _opened_by_links(lines: list[Line]) -> list[Line]:
    """An arrow between two lines opens the second, as in a book."""
    for n, (line, following) in enumerate(pairwise(lines)):
        if following.left and (found := _LINK.search(line.right)) and found.start():
            lines[n] = replace(lines[n], right=line.right[: found.start()])
            lines[n + 1] = replace(following, left=rf"{found[1]} \quad {following.left}")
    return lines


def _start(step: Step) -> int:
    return (step.layout.left or step.layout.sign)[0]


def _printed(latex: str, tokens: Sequence[Token], sign_ends: set[int]) -> list[str]:
    """What stands for each character once the layout is taken out."""
    printed = list(latex)
    tabs_per_gap = 3 if "{eqnarray" in latex else 2
    tabs, indenting = 0, False
    for position, token in enumerate(tokens):
        top, blank = token.depth == 0, " "
        if top and token.text.startswith("\\\\"):
            tabs, indenting = 0, True
        elif top and token.text == "&":
            tabs += 1
            after_sign = position > 0 and tokens[position - 1].end in sign_ends  # as in `&=&`
            gap = tabs % tabs_per_gap == 0 and not indenting and not after_sign
            blank = r"\quad " if gap else " "
        elif not (
            _UNPRINTED.match(token.text)
            or (top and _OUTER.match(token.text))
            or (indenting and token.text in _SPACING)
        ):
            indenting = False
            continue
        printed[token.start : token.end] = [blank] + [""] * (len(token.text) - 1)
    return printed


def _unpaired(latex: str) -> str:
    r"""Brackets of a fixed size for a long `\left ... \right`, within which no line can break."""
    ends = [t for t in tokens_of(latex) if t.depth == 0 and t.text in (r"\left", r"\right")]
    for left, right in reversed(list(zip(ends[::2], ends[1::2], strict=False))):
        inside, after = latex[left.end : right.start], latex[right.end :]
        brackets = re.match(r"\s*([(\[]|\\\{)", inside) and re.match(r"\s*([)\]]|\\\})", after)
        if brackets and width(inside) > _LONG_GROUP and not re.search(r"\\(begin|middle)", inside):
            tall = re.search(r"\\(d?frac|sum|prod|int|d?binom)", inside)
            size = r"\bigg" if tall else r"\big"
            latex = f"{latex[: left.start]}{size}l{inside}{size}r{after}"
    return latex


def split_pieces(latex: str, brackets: int = 0) -> list[str]:
    """Cut before the operators outside brackets; inside them too, where a piece is still long."""
    if not any(command in SWITCHES for command in COMMAND.findall(latex)):
        latex = _unpaired(latex)
    top = [token for token in tokens_of(latex) if token.depth == 0]
    if any(token.text in SWITCHES for token in top):
        return [latex]
    cuts, level, deepest = [], 0, 0
    for previous, token in pairwise(top):
        level += (previous.text in ("(", "[", r"\{")) - (previous.text in (")", "]", r"\}"))
        deepest = max(deepest, level)
        binary = token.text in _OPERATORS and previous.text in _ENDS_OPERAND
        opening = previous.start == 1 and latex.startswith("{}")
        if level <= brackets and not opening and (binary or token.text in (r"\quad", r"\qquad")):
            cuts.append(token.start)
    pieces = []
    for start, end in pairwise([0, *cuts, len(latex)]):
        piece = latex[start:end].strip()
        if start and not piece.startswith(r"\q"):
            piece = "{}" + piece  # keeps the operator binary
        deeper = brackets < deepest and width(piece) > LINE_WIDTH
        pieces += split_pieces(piece, brackets + 1) if deeper else [piece]
    return [piece for piece in pieces if piece]
