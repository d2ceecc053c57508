"""Finds the samples that a document draws from named laws."""

from collections.abc import Iterator, Sequence

from chalkproof.bind.chance import DISTRIBUTED, GIVEN, law_named
from chalkproof.bind.context import Sample
from chalkproof.bind.outline import Line
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Row, spell, split
from chalkproof.syntax.ellipses import DOTS
from chalkproof.syntax.grammar import parse
from chalkproof.syntax.tree import Name


def samples_in(lines: Sequence[Line], beside: Sequence[Line] = ()) -> Iterator[Sample]:
    """With the range that the same lines, or those beside them, give its index."""
    for line in (line for line in lines if [x.text for x in line.signs] == [DISTRIBUTED]):
        law, found = s.likeliest(line.sides[1].tree), _member(line.sides[0].row)
        if found and isinstance(law, s.Applied) and (word := law_named(law)):
            member, index, *listed = found
            inside = split(line.sides[1].row[-1].parts[0], ("|", GIVEN, ";"))[-1]
            parameters = tuple(map(spell, split(inside, ",")))
            said = (x for x in (*lines, *beside) if Name(index) in [one.tree for one in x.sides])
            ends = next(map(_ends, said), ("1", ""))
            first, last = listed or ends
            yield Sample(member, index, word, parameters, first, last)


def _ends(line: Line) -> tuple[str, str]:
    """Of `n = 1, …, N`, `n ∈ [N]` or `1 ≤ n ≤ N`."""
    signs, row = [sign.text for sign in line.signs], line.sides[-1].row
    if signs == [r"\le", r"\le"]:
        return spell(line.sides[0].row), spell(row)
    match line.relation:
        case s.Relation((_, (s.Counted(low, high),))) if not isinstance(high, s.Infinity):
            listed = row[0].parts[0] if len(row) == 1 and row[0].parts else row
            return str(low), spell([x for x in split(listed, (",", DOTS)) if x][-1])
    return "", ""


def _member(row: Row) -> tuple[str, ...] | None:
    """Of `t_n`, `y^{(i)} | x^{(i)}` or `X_1, …, X_n`: a member, its index and any ends."""
    items = split(split(row, ("|", GIVEN))[0], ",")
    match list(map(parse, items)):
        case [Name(sub=s.Subscript(items=(Name(index, None),)), step=None)]:
            return spell(items[0]), index
        case [Name(sub=None, step=Name(index, None))]:
            return spell(items[0]), index
        case [
            Name(stem, s.Subscript() as first),
            *_,
            s.Opaque(),
            Name(same, s.Subscript() as last),
        ]:
            index = "n" if last.text == "N" else "i"
            return (f"{stem}_{index}", index, first.text, last.text) if stem == same else None
    return None
