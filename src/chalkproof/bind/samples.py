"""Finds the samples that a document draws from named laws."""

from collections.abc import Iterator, Sequence

from chalkproof.bind.chance import DISTRIBUTED, GIVEN, law_named
from chalkproof.bind.context import Sample
from chalkproof.bind.outline import Line
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Row, spell, split
from chalkproof.syntax.grammar import parse
from chalkproof.syntax.tree import Name


def samples_in(lines: Sequence[Line]) -> Iterator[Sample]:
    """With the count of an `n = 1, …, N` among the same lines."""
    counts = {}
    for line in lines:
        match line.relation:
            case s.Relation(((Name(index, None),), (s.Counted(1, Name(count, None)),))):
                counts[index] = count
    for line in (line for line in lines if [x.text for x in line.signs] == [DISTRIBUTED]):
        law, found = s.likeliest(line.sides[1].tree), _member(line.sides[0].row)
        if found and isinstance(law, s.Applied) and (word := law_named(law)):
            member, index, count = found
            inside = split(line.sides[1].row[-1].parts[0], ("|", GIVEN, ";"))[-1]
            parameters = tuple(map(spell, split(inside, ",")))
            yield Sample(member, index, word, parameters, count or counts.get(index, ""))


def _member(row: Row) -> tuple[str, str, str] | None:
    """Of `t_n`, `y^{(i)} | x^{(i)}` or `X_1, …, X_n`: a member, its index and any count."""
    items = split(split(row, ("|", GIVEN))[0], ",")
    match list(map(parse, items)):
        case [Name(sub=s.Subscript(items=(Name(index, None),)), step=None)]:
            return spell(items[0]), index, ""
        case [Name(sub=None, step=Name(index, None))]:
            return spell(items[0]), index, ""
        case [Name(stem), *_, s.Opaque(), Name(same, s.Subscript(items=(Name(count, None),)))]:
            index = "n" if count == "N" else "i"
            return (f"{stem}_{index}", index, count) if stem == same else None
    return None
