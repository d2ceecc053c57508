"""What a document says of random variables: which are independent, and what law each has."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from chalkproof.bind.context import Context, Premise, Standing
from chalkproof.bind.cues import HERE, OTHER, Cue, Language
from chalkproof.bind.keys import letter_of
from chalkproof.bind.memory import Memory
from chalkproof.bind.outline import Entry
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Row, spell, split
from chalkproof.syntax.ellipses import DOTS
from chalkproof.syntax.grammar import parse
from chalkproof.syntax.tree import Name, Tree
from chalkproof.syntax.vocabulary import is_capital

INDEPENDENT, DISTRIBUTED, _GIVEN = r"\perp", r"\sim", r"\mid"
_SAMPLED = re.compile(r"i\.?i\.?d|ind", re.IGNORECASE)  # over a ∼


@dataclass(frozen=True)
class Independence:
    """The groups are mutually independent. A name that is twice there stands for its family."""

    groups: tuple[tuple[Name, ...], ...]
    given: tuple[Name, ...]
    text: str


def is_about_chance(premise: Premise) -> bool:
    relation = premise.relation
    return isinstance(relation, s.Relation) and relation.signs[:1] in _OF_CHANCE


_OF_CHANCE = ((INDEPENDENT,), (DISTRIBUTED,))


def is_independence(premise: Premise) -> bool:
    return isinstance(premise.relation, s.Relation) and premise.relation.signs[-1:] == (_GIVEN,)


def independences(context: Context) -> Iterator[Independence]:
    """Those that are stated, the latest first."""
    for premise in reversed(context.premises):
        match premise.relation:
            case s.Relation(sides) if is_independence(premise) and premise.is_stated:
                *groups, given = (tuple(x for x in side if isinstance(x, Name)) for side in sides)
                yield Independence(tuple(groups), given, premise.text)


def take_independence(memory: Memory, entry: Entry, language: Language) -> None:
    if Cue.DENIED in entry.cues:
        return
    sentence = entry.before + HERE + entry.after
    if language.grammar["introduced"].search(sentence):
        for name in (one for one in entry.mentions if isinstance(one, Name)):
            memory.forget_premises(letter_of(name.stem), partial(_is_of_the_law_of, name))
    lasts = Cue.SUPPOSED in entry.cues or not language.grammar["conditional"].search(sentence)
    for groups, given in (*_in_signs(entry), *_in_words(entry, sentence, language)):
        names = [tuple(map(parse, rows)) for rows in (*groups, given)]
        if all(groups) and all(isinstance(x, Name) for group in names for x in group):
            signs = (*[INDEPENDENT] * (len(groups) - 1), _GIVEN)
            *texts, beside = (", ".join(map(spell, rows)) for rows in (*groups, given))
            text = f" {INDEPENDENT} ".join(texts) + f" {_GIVEN} {beside}" * bool(given)
            if groups[0] == groups[1]:
                text = rf"{texts[0]} \text{{ independent}}"
            place = memory.place
            relation = s.Relation(tuple(names), signs)
            said = Premise(relation, Standing.STATED, text=text, item=entry.item, block=place.block)
            memory.note(said, None if lasts else place.sentence)


def _is_of_the_law_of(name: Name, premise: Premise) -> bool:
    """After "let X be the number of heads", it is about another X."""
    relation = premise.relation
    if premise.is_directive or not isinstance(relation, s.Relation):
        return False
    is_law = relation.signs[:1] == (DISTRIBUTED,)
    subjects = list(s.names_in(*relation.sides[0] if is_law else [relation]))
    has_value = isinstance(relation.sides[0][0], s.Applied) and relation.signs[:1] == ("=",)
    return (is_about_chance(premise) or has_value) and name in subjects and is_capital(name.stem)


_Statement = tuple[list[list[Row]], list[Row]]  # the groups, and what is given


def _in_signs(entry: Entry) -> Iterator[_Statement]:
    for line in entry.lines:
        sign, left = line.signs[0], _items(line.sides[0].row)
        if sign.text == DISTRIBUTED and _SAMPLED.search(spell(sign.sup or ())):
            yield from _mutual(left, [])
        elif {one.text for one in line.signs} == {INDEPENDENT}:
            right, *given = split(line.sides[-1].row, ("|", _GIVEN))
            is_stated = entry.cues & {Cue.SUPPOSED, Cue.CONDITION, Cue.REASON, Cue.EXPLAINS}
            if is_stated and not any(side.row for side in line.sides[1:-1]) and not given[1:]:
                yield [left, _items(right)], _items(given[0]) if given else []


def _in_words(entry: Entry, sentence: str, language: Language) -> Iterator[_Statement]:
    grammar = language.grammar
    if entry.formula.display or entry not in entry.sentence:
        return
    later, here = entry.sentence[entry.sentence.index(entry) :], len(entry.before)

    def named(found: re.Match[str] | None, part: str) -> list[Row]:
        """What the formulas in that part of the match name."""
        start, end = found.span(part) if found else (0, 0)
        marks = (at for at in range(start, end) if sentence[at] in HERE + OTHER)
        places = (sentence[here + 1 : at + 1].count(OTHER) for at in marks)
        rows = (
            later[at].lines[0].sides[0].row if later[at].lines else later[at].row for at in places
        )
        return [item for row in rows for item in _items(row)]

    for key in ("independent_of", "are_independent", "independent_before"):
        if not (found := grammar[key].search(sentence)):
            continue
        rest = sentence[found.end() :]
        condition = grammar["given"].match(sentence, found.end())
        is_conditional = grammar["conditionally"].search(entry.before + found[0] + rest)
        if grammar["not_independent"].search(sentence[: found.end()]):
            return
        if condition or not is_conditional:
            own, given = named(found, "own"), named(condition, "given")
            if key == "independent_of":
                yield [own, named(found, "other")], given
            else:
                yield from _mutual(own, given)
        return


def _items(row: Row) -> list[Row]:
    match row:
        case (bracket,) if bracket.text in ("( )", r"\{ \}"):
            return _items(bracket.parts[0])
    return [item for item in split(row, ",") if item]


def _mutual(items: Sequence[Row], given: list[Row]) -> Iterator[_Statement]:
    if len(items) > 1 and DOTS not in map(spell, items):
        yield [[item] for item in items], given
    elif items and items[0][0].sub and len({x[0].text for x in items} - {DOTS}) == 1:
        if items[1:] or not spell(items[0][0].sub).isdigit():
            last = next(item for item in reversed(items) if spell(item) != DOTS)
            yield [[last], [last]], given


def laws_given(
    context: Context, stem: str
) -> Iterator[tuple[Premise, tuple[Tree, ...], s.Applied]]:
    """Each `X ∼ Law(…)` about names with this stem, with its left side; the latest first."""
    for premise in reversed(context.premises):
        match premise.relation:
            case s.Relation((left, (s.Applied() as law,)), (sign,)) if sign == DISTRIBUTED:
                if any(isinstance(one, Name) and one.stem == stem for one in left):
                    yield premise, left, law
