"""From offsets in a formula to lines and columns in the author's file."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate

from chalkproof.bind.chain import Chain
from chalkproof.bind.walk import Fault, Placed
from chalkproof.document import Directive, Document, Formula, Problem, Source
from chalkproof.judge.rulings import Mend, Remark, Ruling
from chalkproof.results import Finding, Fix, Layout, Severity, Step, Used
from chalkproof.syntax.atoms import Row, spell
from chalkproof.syntax.vocabulary import HIGHLIGHTS, NOTES, WRAPPERS

MOST_TOKENS = 2  # that `--fix` may change
_CLOSING_BRACES = re.compile(r"(?:\}(?:\{[^{}]*\})?)*")  # of the macros that a formula ends in
_LOOKS_GROUP = re.compile(r"\{(?P<switch>\s*\\color\s*\{[^{}]*\}\s*)?")
_COLOUR = r"\\\w*color\w*"
_WRAPPER, _MARK = ("|".join(map(re.escape, names)) for names in (WRAPPERS, HIGHLIGHTS | NOTES))
_TAKES_ARGUMENT = re.compile(rf"(?:{_WRAPPER}|{_COLOUR}\s*\{{[^{{}}]*\}})(?:<[^<>]*>)?\s*$")
_MARKS = re.compile(rf"(?:{_MARK}|{_COLOUR})\b")  # that no fix may drop
_LONGEST_COMMAND = 60
_TOKEN = re.compile(r"\\[a-zA-Z]+|\d+(?:\.\d+)?|[^\s{}^_]")


def _finding(
    source: Source, span: tuple[int, int], severity: Severity, code: str, message: str
) -> Finding:
    line, column = source.position(span[0])
    text = source.line(line)
    width = max(1, min(span[1] - span[0], len(text.rstrip()) - column + 1))
    end_line = source.position(max(span[0], span[1] - 1))[0]
    return Finding(line, end_line, column, severity, code, message, line, width, text, source.cell)


def problem_finding(document: Document, problem: Problem) -> Finding:
    span = problem.offset, problem.offset + 1
    found = _finding(problem.source, span, problem.severity, problem.code, problem.message)
    return replace(found, origin=_origin(document, problem.source))


def fault_finding(document: Document, fault: Fault) -> Finding:
    item = document.items[fault.item]
    assert isinstance(item, Directive | Formula)
    excerpt = item.words if isinstance(item, Directive) else item.latex
    span = excerpt.span(0, len(excerpt.text)) if excerpt.text else item.extent
    found = _finding(excerpt.source, span, fault.severity, fault.code, fault.message)
    return replace(found, item=fault.item, origin=_origin(document, excerpt.source))


def _origin(document: Document, source: Source) -> str | None:
    return None if source.path == document.path else str(source.path)


def _extent(row: Row) -> tuple[int, int]:
    return row[0].start, row[-1].end


def step_and_findings(
    document: Document, placed: Placed, number: int, ruling: Ruling
) -> tuple[Step, list[Finding]]:
    formula, chain = document.items[placed.item], placed.chain
    assert isinstance(formula, Formula)
    excerpt, sign, sides = formula.latex, chain.signs[number], [side.row for side in chain.sides]
    opens = number == 0 and not chain.carried and bool(sides[0])
    right = _extent(sides[number + 1]) if sides[number + 1] else (sign.end, sign.end)
    layout = Layout(
        placed.item, _extent(sides[0]) if opens else None, (sign.start, sign.end), right
    )
    start, end = excerpt.span((layout.left or layout.sign)[0], right[1])
    line, end_line = excerpt.source.position(start)[0], excerpt.source.position(end - 1)[0]
    left = sides[ruling.left]
    own = bool(left) and not (chain.carried and ruling.left == 0)
    step = Step(
        line,
        end_line,
        formula.display,
        sign.text,
        excerpt.text[slice(*_extent(left))] if own else spell(left),
        excerpt.text[slice(*right)],
        ruling.verdict,
        ruling.reason,
        layout,
        excerpt.source.cell,
        ruling.reading,
        tuple(_placed(document, chain, excerpt.source, one) for one in ruling.used),
        ruling.advice,
        chain.deliberate,
        next((remark.rule for remark in ruling.remarks if remark.rule), ""),
    )
    left_line = excerpt.source.position(excerpt.span(*_extent(left))[0])[0] if own else None
    findings = (_remark(formula, step, remark, left_line) for remark in ruling.remarks)
    return step, [replace(found, origin=_origin(document, excerpt.source)) for found in findings]


def _placed(document: Document, chain: Chain, source: Source, used: Used) -> Used:
    """With the line where it was said."""
    context, follows = chain.context, chain.antecedent
    earlier = [
        one for line in (follows, follows and follows.before) if line for one in line.premises
    ]
    definitions = [one for last in context.definitions.values() for one in (last, last.earlier)]
    said = (*definitions, *context.declarations.values(), *reversed(context.premises), *earlier)
    items = (one.item for one in (*said, context.log_base) if one and one.text == used.text)
    item = document.items[number] if (number := next(items, -1)) >= 0 else None
    if not isinstance(item, Directive | Formula):
        return used
    home = (item.words if isinstance(item, Directive) else item.latex).source
    origin = None if home.path == source.path else str(home.path)
    return replace(used, line=home.position(item.extent[0])[0], cell=home.cell, origin=origin)


def _remark(formula: Formula, step: Step, remark: Remark, left_line: int | None) -> Finding:
    excerpt, source, layout = formula.latex, formula.latex.source, step.layout
    may_write = not (step.deliberate or formula.rules)
    fix = _fix(formula, remark.mend, may_write) if remark.mend else None
    span = excerpt.span(*(remark.span or (layout.right if step.right else layout.sign)))
    found = _finding(source, span, remark.severity, remark.code, remark.message)
    if fix:
        width = max(1, fix.end_column - fix.column)
        found = replace(
            found,
            mark_line=fix.line,
            column=fix.column,
            mark_width=width,
            source_line=source.line(fix.line),
        )
    note = ""
    if values := remark.counterexample:
        apart = (
            left_line is not None and left_line < source.position(excerpt.span(*layout.sign)[0])[0]
        )
        names = (f"line {left_line}", "this line") if apart else ("the left side", "the right side")
        place = ", ".join(f"{name} = {value}" for name, value in values.values.items())
        note = (
            f"at {place}: " * bool(place)
            + f"{names[0]} is {values.left}, {names[1]} is {values.right}"
        )
    advice = step.advice if remark.code == "conditional" else ""
    return replace(
        found,
        line=step.line,
        end_line=step.end_line,
        note=note,
        advice=advice,
        counterexample=values,
        fix=fix,
        item=layout.item,
        rule=remark.rule,
        likelihood=remark.likelihood,
    )


def _fix(formula: Formula, mend: Mend, may_write: bool) -> Fix | None:
    """Only where the edit touches one line of the author's own text, or whole calls of macros."""
    excerpt = formula.latex
    origins, source = excerpt.origins, excerpt.source
    for edge in (mend.start, mend.end):
        if 0 < edge < len(origins) and origins[edge - 1] == origins[edge]:
            return None  # it cuts through a macro
    if mend.start < mend.end:
        start, end = excerpt.span(mend.start, mend.end)
    else:
        attaches_left = (
            mend.start == len(origins)
            or mend.text[:1] in " ^+-"
            and excerpt.text[mend.start - 1].strip()
            and mend.text != "-"
        )
        start = end = origins[mend.start - 1][1] if attaches_left else origins[mend.start][0]
    if _is_repeated(origins, mend) or not (
        span := _inside_its_looks(source.text, start, end, mend.text)
    ):
        return None
    start, end = span
    old = source.text[start:end]
    if "\n" in old or old.count("{") != old.count("}"):
        return None
    confirmed = may_write and mend.confirmed and _changed_tokens(old, mend.text) <= MOST_TOKENS
    line, column = source.position(start)
    low, high = excerpt.span(0, len(excerpt.text))
    high += len(_CLOSING_BRACES.match(source.text, high, formula.extent[1])[0])  # type: ignore[index]
    before = source.text[low:start].rpartition("\n")[2]
    after = source.text[end:high].partition("\n")[0]
    mended = (before + mend.text + after).strip()
    return Fix(line, column, column + len(old), mend.text, mended, mend.outcome, confirmed)


def _is_repeated(origins: Sequence[tuple[int, int]], mend: Mend) -> bool:
    """Whether a macro has put the same text elsewhere too, where the mend does not reach."""
    around = max(mend.start - 1, 0), mend.start + 1
    start, end = (mend.start, mend.end) if mend.start < mend.end else around
    typed = {origin for origin in origins[start:end] if origin[1] - origin[0] == 1}
    return not typed.isdisjoint((*origins[:start], *origins[end:]))


def _inside_its_looks(text: str, start: int, end: int, new: str) -> tuple[int, int] | None:
    """The range without the box or colour around it. `None` if the fix would break or lose one."""
    while (group := _LOOKS_GROUP.match(text, start, end)) and not new.startswith("{"):
        is_argument = _TAKES_ARGUMENT.search(text, max(start - _LONGEST_COMMAND, 0), start)
        if not (is_argument or group["switch"]):
            break
        depths = accumulate((char == "{") - (char == "}") for char in text[start:end])
        if [depth == 0 for depth in depths] != [False] * (end - start - 1) + [True]:
            return None  # it is more than that group
        start, end = group.end(), end - 1
    marks = (set(_MARKS.findall(part)) for part in (text[start:end], new))
    return None if next(marks) - next(marks) else (start, end)


def _changed_tokens(old: str, new: str) -> int:
    """Braces, and the marks that only open a script, do not count."""
    matcher = SequenceMatcher(None, _TOKEN.findall(old), _TOKEN.findall(new), autojunk=False)
    changes = (code[1:] for code in matcher.get_opcodes() if code[0] != "equal")
    return sum(
        max(old_end - old_at, new_end - new_at) for old_at, old_end, new_at, new_end in changes
    )
