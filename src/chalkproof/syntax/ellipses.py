"""An ellipsis with one clear pattern, written out as the sum or product that it stands for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from chalkproof.messages import Message, say
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Atom, Kind, Row, Unreadable, atoms_in, spell, summands

DOTS = r"\dots"
INDEX = r"\iota"  # no author's index
UNCLEAR = say("it has an ellipsis with no one clear pattern")
_OPPOSITE = {"+": "-", "-": "+"}
_TIMES = (r"\cdot", r"\times", "*")


@dataclass(frozen=True)
class Pattern:
    """The items from `first` up to `end` are `body`, for INDEX from `low` to `high`."""

    body: Row
    low: int
    high: Row
    first: int
    end: int


def has_ellipsis(row: Row) -> bool:
    return DOTS in [atom.text for atom in row]


def written_out(row: Row) -> Row:
    """The row with its first ellipsis replaced."""
    signs = ["+", *(atom.text for atom in row if atom.text in ("+", "-"))]
    terms = summands(row)
    gap = next(place for place, term in enumerate(terms) if has_ellipsis(term))
    if len(terms[gap]) > 1:
        first, end, new = gap, gap + 1, _product(terms[gap])
    else:
        found = pattern(terms, gap)
        if len(set(signs[found.first : found.end])) != 1:
            raise Unreadable(UNCLEAR)
        first, end, new = found.first, found.end, _operator(r"\sum", found)
    marks = [atom for atom in row if atom.text in ("+", "-")]
    before = row[: row.index(marks[first - 1]) + 1] if first else ()
    after = row[row.index(marks[end - 1]) :] if end <= len(marks) else ()
    return (*before, *new, *after)


def dotted_sum(row: Row, reason: Message, parse: s.Parse) -> s.Dotted | None:
    """A sum with dots for some of its terms. Their values may yet show a pattern."""
    terms, marks = summands(row), [atom for atom in row if atom.text in ("+", "-")]
    parts: list[s.Tree] = []
    gaps: list[int] = []
    for mark, term in zip((None, *marks), terms, strict=True):
        if len(term) == 1 and has_ellipsis(term):
            gaps.append(len(parts))
        elif has_ellipsis(term) and not (term is terms[-1] and not has_ellipsis(term[:-1])):
            return None
        elif term:
            atoms = term[:-1] if has_ellipsis(term) else term  # as in `+ x^3 \dots`
            parts.append(parse((mark, *atoms) if mark and mark.text == "-" else atoms))
            gaps += [len(parts)] * has_ellipsis(term)
        elif mark:
            return None
    endless = gaps[-1] == len(parts)
    if len(gaps) > 1 + endless or not gaps[0] or len(parts) < 2:
        return None
    return s.Dotted(DOTS, tuple(parts), reason, gaps[0], endless)


def _product(term: Row) -> Row:
    factors: list[Row] = []
    for atom in term:
        called = factors and factors[-1][-1].kind == "letter" and not factors[-1][-1].sup
        if atom.text == "( )" and called and not any(a.text in "+-" for a in atom.parts[0]):
            factors[-1] += (atom,)
        elif atom.kind in ("big", "word") or (atom.kind == "operator" and atom.text not in _TIMES):
            raise Unreadable(UNCLEAR)
        elif atom.text not in _TIMES:
            factors.append((atom,))
    found = pattern(factors, next(p for p, factor in enumerate(factors) if has_ellipsis(factor)))
    if any(_is_array(atom) for atom in atoms_in(found.body)):
        raise Unreadable(say("it has a product of matrices with an ellipsis"))
    pieces = [*factors[: found.first], _operator(r"\prod", found), *factors[found.end :]]
    dot = replace(term[0].bare(), kind="operator", text=r"\cdot", parts=())
    return tuple(atom for place, piece in enumerate(pieces) for atom in (dot, *piece)[not place :])


def _is_array(atom: Atom) -> bool:
    return atom.kind == "letter" and atom.sub is not None and atom.text.lstrip("\\")[:1] in "ABMWUV"


def _operator(text: str, found: Pattern) -> Row:
    like = found.body[0].bare()

    def atom(kind: Kind, word: str, *parts: Row) -> Atom:
        return replace(like, kind=kind, text=word, parts=parts, spaced=False)

    limits = (atom("letter", INDEX), atom("relation", "="), atom("number", str(found.low)))
    big = replace(atom("big", text), sub=limits, sup=found.high)
    return (atom("bracket", "( )", (big, atom("bracket", "( )", found.body))),)


def pattern(items: Sequence[Row], gap: int) -> Pattern:
    """The items beside the gap differ only where the first has a number, and the last its end."""
    if not 0 < gap < len(items) - 1 or not items[gap - 1] or not items[gap + 1]:
        raise Unreadable(UNCLEAR)
    pairs: list[tuple[str, Row]] = []
    body = _general(items[gap - 1], items[gap + 1], pairs)
    if len({(number, spell(end)) for number, end in pairs}) != 1:
        raise Unreadable(UNCLEAR)
    low, first = int(pairs[0][0]), gap - 1
    while first and (earlier := _number_in(items[first - 1], items[gap + 1], body)) is not None:
        if earlier != low - 1:
            raise Unreadable(UNCLEAR)
        low, first = earlier, first - 1
    return Pattern(body, low, pairs[0][1], first, gap + 2)


def _number_in(item: Row, last: Row, body: Row) -> int | None:
    pairs: list[tuple[str, Row]] = []
    try:
        same = bool(item) and spell(_general(item, last, pairs)) == spell(body)
    except Unreadable:
        return None
    return int(pairs[0][0]) if same and len({number for number, _ in pairs}) == 1 else None


def _general(early: Row, late: Row, pairs: list[tuple[str, Row]]) -> Row:
    if spell(early) == spell(late):
        return early
    if len(early) == 1 and early[0].text.isdigit() and not early[0].scripted:
        pairs.append((early[0].text, late))
        return (replace(early[0], kind="letter", text=INDEX),)
    if len(early) != len(late):
        return _with_longer_end(early, late, pairs)
    return tuple(_general_atom(one, other, pairs) for one, other in zip(early, late, strict=True))


def _with_longer_end(early: Row, late: Row, pairs: list[tuple[str, Row]]) -> Row:
    """`n - 2` and `n - k + 1`, in which the 2 has become k - 1."""
    shared, end = early[:-1], late[len(early) - 1 :]
    if not (shared and end) or shared[-1].text not in _OPPOSITE:
        raise Unreadable(UNCLEAR)
    if spell(shared) != spell(late[: len(shared)]):
        raise Unreadable(UNCLEAR)
    if shared[-1].text == "-":
        end = tuple(replace(x, text=_OPPOSITE.get(x.text, x.text)) for x in end)
    return (*shared, *_general(early[-1:], end, pairs))


def _general_atom(early: Atom, late: Atom, pairs: list[tuple[str, Row]]) -> Atom:
    if (early.sub is None, early.sup is None) != (late.sub is None, late.sup is None):
        raise Unreadable(UNCLEAR)
    stem = early
    if early.text != late.text or len(early.parts) != len(late.parts):
        if not early.text.isdigit():
            raise Unreadable(UNCLEAR)
        [stem] = _general((early.bare(),), (late.bare(),), pairs)
    return replace(
        stem,
        parts=tuple(_general(a, b, pairs) for a, b in zip(early.parts, late.parts, strict=False)),
        sub=early.sub and _general(early.sub, late.sub or (), pairs),
        sup=early.sup and _general(early.sup, late.sup or (), pairs),
    )
