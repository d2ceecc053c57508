"""What a sentence says of the names that it mentions: "let A be symmetric", "for positive x"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from chalkproof.bind.cues import HERE, OTHER, Language, Trait
from chalkproof.bind.outline import Entry
from chalkproof.syntax import tree as s
from chalkproof.syntax.tree import Name, Tree
from chalkproof.syntax.vocabulary import is_capital

# The relation that each stands for, with `#` for the name.
RELATIONS = {
    Trait.POSITIVE: "# > 0",
    Trait.NEGATIVE: "# < 0",
    Trait.NON_NEGATIVE: r"# \ge 0",
    Trait.NON_ZERO: r"# \ne 0",
    Trait.ACUTE: r"0 < # < \frac{\pi}{2}",
    Trait.SYMMETRIC: r"# = #^\top",
    Trait.ORTHOGONAL: r"#^\top # = I, \quad # #^\top = I",
    Trait.INVERTIBLE: r"\det(#) \ne 0",
    Trait.DEFINITE: r"# \succ 0",
    Trait.SEMIDEFINITE: r"# \succeq 0",
    Trait.ORTHONORMAL_COLUMNS: r"#^\top # = I",
    Trait.ORTHONORMAL_ROWS: r"# #^\top = I",
    Trait.UNIT: r"#^\top # = 1",
}
_ORTHONORMAL = frozenset({Trait.ORTHONORMAL_COLUMNS, Trait.ORTHONORMAL_ROWS})
OF_MATRICES = _ORTHONORMAL | frozenset(
    {Trait.MATRIX, Trait.SYMMETRIC, Trait.ORTHOGONAL, Trait.DEFINITE, Trait.SEMIDEFINITE}
)
_ONLY_A_FORMULA = re.compile(rf" ?(?:both |all )?{OTHER}[ .]*")
_OF_LENGTH = re.compile(OTHER + " ?-(?:dimensional )?vector")
_FIGURES = {"two": "2", "ten": "10"}


@dataclass(frozen=True)
class Description:
    name: Name
    traits: frozenset[Trait]
    sizes: tuple[Tree, ...] = ()  # of "an m × n matrix"
    is_call: bool = False  # the prose has `f(x)`
    place: int = 0  # among the names of its formula
    lasts: bool = True  # else it is for its sentence alone: "if", "for"


def descriptions(entry: Entry, language: Language) -> Iterator[Description]:
    subjects = {n: found for n, tree in enumerate(_named(entry)) if (found := _subject(tree))}
    if not subjects or entry.formula.display or not entry.sentence:
        return
    if language.grammar["counts"].match(entry.after):
        return
    first, last = _list_around(entry, language)
    before = language.grammar["described_before"].search(first.before[-80:])
    after = language.grammar["described_after"].match(last.after)
    traits, sizes = set[Trait](), tuple[Tree, ...]()
    for part in filter(None, (before, after)):
        said = " ".join(text for key, text in part.groupdict().items() if text and key != "of")
        own = language.traits_in(said)
        # "The entries of A are positive" and "A need not be symmetric" only hint at something.
        of_a_part = part is after and before is not None and before["of"]
        if language.grammar["negated"].search(said):
            own = {Trait.SPECIAL, Trait.GENERAL} if own & RELATIONS.keys() else {Trait.SPECIAL}
        elif of_a_part and (lines := language.grammar["lines_of"].search(first.before)):
            own = language.traits_in(lines[1] + said) & _ORTHONORMAL or {Trait.SPECIAL}
        elif own & _ORTHONORMAL and not of_a_part:
            own -= {Trait.SPECIAL}
        elif of_a_part:
            own = {Trait.SPECIAL} if own - {Trait.DESCRIBED} else set()
        if _ONLY_A_FORMULA.fullmatch(said) and part is after and not of_a_part:  # "A is m × n"
            is_matrix = is_capital(subjects[min(subjects)][0].stem) and _sizes(entry, last.item + 1)
            own |= {Trait.MATRIX} if is_matrix else set()
        traits |= own
        if OTHER in said and Trait.MATRIX in own:
            sizes = _sizes(entry, last.item + 1 if part is after else first.item - 1)
        elif Trait.VECTOR in own and _OF_LENGTH.search(said):
            sizes = _length(entry, last.item + 1 if part is after else first.item - 1)
    if _is_equated(last, language) and not sizes:
        traits.add(Trait.SPECIAL)
    lasts = not language.grammar["conditional"].search(first.before + HERE + last.after)
    for place, (name, is_call) in subjects.items():
        yield Description(name, frozenset(traits), sizes, is_call, place, lasts)


def _is_equated(entry: Entry, language: Language) -> bool:
    """As in "here p(s) is 1/s", which may set a definition aside."""
    following = (one for one in entry.sentence if one.item == entry.item + 1 and one.mentions)
    return any(language.grammar["equated"].search(one.formula.before) for one in following)


def _named(entry: Entry) -> Sequence[Tree]:
    """What a formula mentions, or declares as in "let S ∈ ℝⁿˣⁿ be symmetric"."""
    match [line.relation for line in entry.lines]:
        case [s.Relation((names, _), (r"\in",))]:
            return names
    return entry.mentions


def _subject(tree: Tree) -> tuple[Name, bool] | None:
    match tree:
        case Name():
            return tree, False
        case s.Applied(head, None, s.Group("( )")):
            return head, True
    return None


def _list_around(entry: Entry, language: Language) -> tuple[Entry, Entry]:
    """The ends of "a, b and c"."""
    entries = entry.sentence

    def goes_on(place: int) -> bool:
        words = entries[place].formula.before.strip()
        joins = words in (",", "、") or (
            len(words) <= 5 and language.grammar["joins"].search(words)
        )
        pair = entries[place - 1 : place + 1]
        return bool(joins) and all(one.mentions and _subject(one.mentions[0]) for one in pair)

    first = last = next(place for place, other in enumerate(entries) if other is entry)
    while first and goes_on(first):
        first -= 1
    while last + 1 < len(entries) and goes_on(last + 1):
        last += 1
    return entries[first], entries[last]


def _sizes(entry: Entry, item: int) -> tuple[Tree, ...]:
    match [tree for other in entry.sentence if other.item == item for tree in other.mentions]:
        case [s.Product((rows, columns), (r"\times",))]:
            return rows, columns
    return ()


def _length(entry: Entry, item: int) -> tuple[Tree, ...]:
    """Of "an n-vector"."""
    found = [tree for other in entry.sentence if other.item == item for tree in other.mentions]
    return tuple(tree for tree in found[:1] if isinstance(tree, Name | s.Number))


def log_base(sentence: str, language: Language, following: Entry | None = None) -> str | None:
    """In "all logarithms are to base 2". `following` is the formula after these words."""
    found = language.grammar["log_base"].search(sentence)
    if not found or any(language.grammar[k].search(sentence) for k in ("negated", "conditional")):
        return None
    base = found["base"] or found["first"]
    if base == OTHER:
        base = following.formula.latex.text.strip() if following else ""
    base = _FIGURES.get(base.lower(), base)
    return base if base in _FIGURES.values() else None
