"""Takes into memory what a sentence says of random variables and events."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations

from chalkproof.bind.chance import (
    DISTRIBUTED,
    GIVEN,
    INDEPENDENT,
    PARTITION,
    is_about_chance,
    is_independence,
)
from chalkproof.bind.context import Premise, Standing
from chalkproof.bind.cues import DENYING, HERE, OTHER, Cue, Language
from chalkproof.bind.heads import moment_of
from chalkproof.bind.keys import letter_of, letters_in
from chalkproof.bind.memory import Memory
from chalkproof.bind.outline import Entry, lines_of
from chalkproof.bind.samples import samples_in
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Row, spell, split
from chalkproof.syntax.ellipses import DOTS
from chalkproof.syntax.grammar import parse
from chalkproof.syntax.tex import atoms_of
from chalkproof.syntax.tree import Name, Tree
from chalkproof.syntax.vocabulary import is_capital

_SAMPLED = re.compile(r"i\.?i\.?d|ind", re.IGNORECASE)  # over a ∼
_SPACES = (r"\Omega", "S", r"\mathcal{S}")
_OF_SETS = (r"\cap", r"\cup", r"\subset", r"\supset")
_Said = Iterator[tuple[Tree, str]]  # relations, with their texts


class _Sentence:
    """As seen from one of its formulas."""

    def __init__(self, entry: Entry, language: Language) -> None:
        self.entry, self.grammar = entry, language.grammar
        self.text = entry.before + HERE + entry.after
        self.turns = language.turns_in(self.text)

    def says(self, key: str) -> re.Match[str] | None:
        """Of an inline formula, and without denying it."""
        if self.entry.formula.display or self.entry not in self.entry.sentence:
            return None
        found = self.grammar[key].search(self.text)
        is_denied = found and self.grammar["not_independent"].search(self.text[: found.end()])
        return None if is_denied else found

    def named(self, found: re.Match[str] | None, part: str) -> list[Row]:
        """What the formulas in that part of the match name."""
        if not found:
            return []
        entry, text = self.entry, self.text
        later, here = entry.sentence[entry.sentence.index(entry) :], len(entry.before)
        marks = (at for at in range(*found.span(part)) if text[at] in HERE + OTHER)
        formulas = (later[text[here + 1 : at + 1].count(OTHER)] for at in marks)
        rows = (one.lines[0].sides[0].row if one.lines else one.row for one in formulas)
        return [item for row in rows for item in _items(row)]


def take_randomness(memory: Memory, entry: Entry, language: Language) -> None:
    sentence, grammar, place = _Sentence(entry, language), language.grammar, memory.place
    if not entry.cues & {Cue.DENIED, Cue.REFUTED}:
        beside = [line for other in entry.sentence for line in other.lines]
        memory.samples |= {sample.member: sample for sample in samples_in(entry.lines, beside)}
    if "dependent" in sentence.turns.union(*map(language.turns_in, entry.formula.earlier)):
        memory.samples = {x: replace(one, is_dependent=True) for x, one in memory.samples.items()}
        for letter in letters_in(*entry.trees, *entry.mentions):
            memory.forget_premises(letter, _is_of_independence)
    if entry.cues & DENYING:
        return
    for name in _renewed(sentence):
        memory.forget_premises(letter_of(name.stem), partial(_is_of_the_law_of, name))
    for line in entry.lines:
        if line.signs[0].text == DISTRIBUTED and isinstance(drawn := line.sides[0].tree, Name):
            memory.forget_guess(memory.usage.spelling(drawn).key)
    said = [*_in_signs(sentence), *_independent(sentence), *_moments(sentence)]
    said += _of_events(sentence) if Cue.PROBABILITY in memory.cues else ()
    lasts = Cue.SUPPOSED in entry.cues or not grammar["conditional"].search(sentence.text)
    for relation, text in said:
        premise = Premise(relation, Standing.STATED, text=text, item=entry.item, block=place.block)
        memory.note(premise, None if lasts else place.sentence)


def _renewed(sentence: _Sentence) -> Iterator[Name]:
    """The names that it gives another meaning, in words or in terms of other variables."""
    entry = sentence.entry
    if "introduced" in sentence.turns:
        yield from (one for one in entry.mentions if isinstance(one, Name))
    for line in entry.lines if Cue.SUPPOSED in entry.cues else ():
        if line.signs[0].text in ("=", ":=") and isinstance(name := line.sides[0].tree, Name):
            if any(is_capital(other.stem) for other in s.names_in(line.sides[1].tree)):
                yield name


def _is_of_independence(premise: Premise) -> bool:
    calls = (node for node in s.walk(premise.relation) if isinstance(node, s.Applied))
    is_of_a_pair = any(moment_of(call) == "covariance" for call in calls)
    return is_independence(premise) or (is_of_a_pair and premise.text.endswith("=0"))


def _is_of_the_law_of(name: Name, premise: Premise) -> bool:
    """After "let X be the number of heads", it is about another X."""
    relation = premise.relation
    if premise.is_directive or not isinstance(relation, s.Relation):
        return False
    is_law = relation.signs[:1] == (DISTRIBUTED,)
    subjects = list(s.names_in(*relation.sides[0] if is_law else [relation]))
    has_value = isinstance(relation.sides[0][0], s.Applied) and relation.signs[:1] == ("=",)
    is_of_sets = any(sign in premise.text for sign in _OF_SETS)
    is_said = is_about_chance(premise) or has_value or is_of_sets
    return is_said and name in subjects and is_capital(name.stem)


def _in_signs(sentence: _Sentence) -> _Said:
    entry = sentence.entry
    for line in entry.lines:
        signs, left = [sign.text for sign in line.signs], _items(line.sides[0].row)
        if signs[0] == DISTRIBUTED and _SAMPLED.search(spell(line.signs[0].sup or ())):
            yield from _mutual(left, [])
        elif set(signs) == {INDEPENDENT}:
            right, *given = split(line.sides[-1].row, ("|", GIVEN))
            is_stated = entry.cues & {Cue.SUPPOSED, Cue.CONDITION, Cue.REASON, Cue.EXPLAINS}
            if is_stated and not any(side.row for side in line.sides[1:-1]) and not given[1:]:
                yield from _independence([left, _items(right)], _items(given[0]) if given else [])
        elif signs == [r"\to"] * 2 and sentence.says("markov"):
            middle, last = (_items(side.row) for side in line.sides[1:])
            yield from _independence([left, last], middle)


def _independent(sentence: _Sentence) -> _Said:
    grammar, text = sentence.grammar, sentence.text
    for key in ("independent_of", "are_independent", "independent_before"):
        if found := sentence.says(key):
            condition = grammar["given"].match(text, found.end())
            if condition or not grammar["conditionally"].search(text):
                own, given = sentence.named(found, "own"), sentence.named(condition, "given")
                if key == "independent_of":
                    yield from _independence([own, sentence.named(found, "other")], given)
                else:
                    yield from _mutual(own, given)
            return


def _mutual(items: Sequence[Row], given: list[Row]) -> _Said:
    if len(items) > 1 and DOTS not in map(spell, items):
        yield from _independence([[item] for item in items], given)
    elif last := _of_a_family(items):
        yield from _independence([[last], [last]], given)


def _of_a_family(items: Sequence[Row]) -> Row | None:
    """The last that is written of `X_1, …, X_n`, or a lone `X_i`."""
    if items and items[0][0].sub and len({x[0].text for x in items} - {DOTS}) == 1:
        if items[1:] or not spell(items[0][0].sub).isdigit():
            return next(item for item in reversed(items) if spell(item) != DOTS)
    return None


def _independence(groups: list[list[Row]], given: list[Row]) -> _Said:
    names = [tuple(map(parse, rows)) for rows in (*groups, given)]
    if all(groups) and all(isinstance(x, Name) for group in names for x in group):
        *texts, beside = (", ".join(map(spell, rows)) for rows in (*groups, given))
        text = f" {INDEPENDENT} ".join(texts)
        if texts[0] == texts[1]:
            text = rf"{texts[0]} \text{{ independent}}"
        signs = (*[INDEPENDENT] * (len(groups) - 1), GIVEN)
        yield s.Relation(tuple(names), signs), text + f" {GIVEN} {beside}" * bool(given)


def _moments(sentence: _Sentence) -> _Said:
    """A mean, a variance, or that they are uncorrelated."""
    if sentence.grammar["conditionally"].search(sentence.text):
        return
    for a, b in combinations(_names(sentence.named(sentence.says("are_uncorrelated"), "own")), 2):
        yield from _formula(rf"\operatorname{{Cov}}({a}, {b}) = 0")
    found = sentence.says("has_moments")
    if not found or sentence.grammar["conditional"].match(sentence.text[found.end() :].lstrip()):
        return
    own = sentence.named(found, "own")
    values = {x: sentence.named(found, x) for x in ("mean", "variance")}
    subjects = _names(own)
    if DOTS in map(spell, own) and (last := _of_a_family(own)) and len(last) == 1:
        letters = letters_in(*(parse(row) for rows in values.values() for row in rows))
        subjects = [] if "i" in letters else [last[0].text + "_i"]
    mean = ["0"] if found["zero"] else list(map(spell, values["mean"]))
    variance = ["1"] if found["unit"] else list(map(spell, values["variance"]))
    for name in subjects:
        for left, right in ((f"E[{name}]", mean), (rf"\operatorname{{Var}}({name})", variance)):
            if len(right) == 1:
                yield from _formula(f"{left} = {right[0]}")


def _of_events(sentence: _Sentence) -> _Said:
    """That they exclude each other, and perhaps that one of them must happen."""
    if found := sentence.says("are_partition"):
        own, is_whole = sentence.named(found, "own"), True
        if any(spell(row) not in _SPACES for row in sentence.named(found, "whole")):
            return
    elif found := sentence.says("are_disjoint"):
        own = sentence.named(found, "own") + sentence.named(found, "listed")
        is_whole = bool(found["all"])
    else:
        return
    names = _names(own)
    for a, b in combinations(names, 2):
        yield from _formula(rf"{a} \cap {b} = \emptyset")
    if is_whole and names[1:]:
        yield from _formula(r" \cup ".join(names) + r" = \Omega")
    elif is_whole and own[1:] and (last := _of_a_family(own)) and spell(own[0][0].sub or ()) == "1":
        text = ", ".join(map(spell, own)) + r" \text{ partition } \Omega"
        yield s.Relation(((parse(last),), (Name(_SPACES[0]),)), (PARTITION,)), text


def _formula(text: str) -> _Said:
    return ((line.relation, spell(line.row)) for line in lines_of(atoms_of(text)))


def _names(items: Sequence[Row]) -> list[str]:
    """Nothing, unless all of them are names."""
    return list(map(spell, items)) if all(isinstance(parse(x), Name) for x in items) else []


def _items(row: Row) -> list[Row]:
    match row:
        case (bracket,) if bracket.text in ("( )", r"\{ \}"):
            return _items(bracket.parts[0])
    return [item for item in split(row, ",") if item]
