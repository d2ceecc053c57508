"""A chain read with its defined names left as unknowns.

A step that holds so holds whatever they stand for. That frees it from a definition that the author
has long since done with, and spares the prover from writing one out.
"""

from collections.abc import Sequence
from dataclasses import replace

from chalkproof.meaning.heads import keys_in
from chalkproof.meaning.names import has_usual_meaning, letter_of, letters_in
from chalkproof.meaning.reading import Reading
from chalkproof.meaning.scope import Defined, Rank, Scope, linked
from chalkproof.meaning.survey import DIFFERENTIALS
from chalkproof.notation.atoms import Row, atoms_in, rows_in, with_next

_MOVE_THEIR_SUBSCRIPT = (r"\nabla", r"\partial", "max", "min", "|", "null |")


def spare_definitions(reading: Reading, rows: Sequence[Row]) -> frozenset[str]:
    """The definitions that a step between these rows can do without; none if it uses none."""
    scope, moved = reading.scope, _moving_letters(rows)
    if moved is None:
        return frozenset()
    inputs, used = _inputs(reading), scope.reach(letters_in(*rows), through_assumptions=False)
    spared = {key for key in scope.definitions if _can_be_spared(key, reading, inputs[key], moved)}
    # A function that stays passes its arguments on through the definitions that it uses.
    while needed := {
        key
        for name, function in scope.definitions.items()
        if name not in spared and letter_of(name) in used
        for key in spared
        if letter_of(key) in scope.reach(function.letters, through_assumptions=False)
        if inputs[key] & letters_in(*function.head.arguments)
    }:
        spared -= needed
    return frozenset(spared if used & set(map(letter_of, spared)) else ())


def named_in(rows: Sequence[Row], scope: Scope) -> frozenset[str]:
    """The definitions in force that the rows themselves use."""
    keys = (key for row in rows for key in keys_in(row, scope.survey) if key in scope.definitions)
    return frozenset(key for key in keys if not scope.definitions[key].lapsed)


def folded(reading: Reading, spared: frozenset[str]) -> tuple[Scope, dict[str, Rank]]:
    """The scope without those definitions, and the ranks that their names keep."""
    definitions = reading.scope.definitions
    current = (key for key, entry in definitions.items() if key in spared and not entry.lapsed)
    ranks = {key: rank for key in current if (rank := reading.resolver.rank(key))}
    kept = {key: entry for key, entry in definitions.items() if key not in spared}
    return replace(reading.scope, definitions=kept), ranks


def _inputs(reading: Reading) -> dict[str, set[str]]:
    """The letters that each definition depends on, through the others too."""
    definitions = reading.scope.definitions
    own = {key: _own_letters(key, entry) for key, entry in definitions.items()}
    direct: dict[str, set[str]] = {}
    for key, entry in definitions.items():
        direct.setdefault(letter_of(key), set()).update(entry.letters - own[key])
    inputs = {key: linked(entry.letters, direct) - own[key] for key, entry in definitions.items()}
    for key, names in reading.resolver.inputs.items():
        if key in inputs and not names & (definitions.keys() | reading.definitions.keys()):
            inputs[key] = definitions[key].letters - own[key]  # its μ is not the defined μ-hat
    return inputs


def _own_letters(key: str, entry: Defined) -> set[str]:
    sums = (atom.sub for atom in atoms_in(entry.body) if atom.kind == "big" and atom.sub)
    bound = letters_in(*(limits[:1] for limits in sums))
    return bound | letters_in(*entry.head.indices, *entry.head.arguments) | {letter_of(key)}


def _moving_letters(rows: Sequence[Row]) -> set[str] | None:
    """Those that a derivative, a sum, a limit or a call may vary; `None` if any may be."""
    found: set[str] = set()
    for row in (inner for whole in rows for inner in rows_in(whole)):
        for atom, following in with_next(row):
            if (atom.text == r"\nabla" and not atom.sub) or (atom.primes and atom.kind != "letter"):
                return None
            if atom.kind == "big" or atom.text in _MOVE_THEIR_SUBSCRIPT:
                found |= letters_in(atom.sub or ())
            if (
                atom.text in DIFFERENTIALS
                and following
                and (atom.text != r"\partial" or _is_below(rows, row))
            ):
                found |= letters_in((following,))
    return found


def _is_below(rows: Sequence[Row], row: Row) -> bool:
    fractions = (atom for whole in rows for atom in atoms_in(whole) if atom.text == r"\frac")
    return not any(atom.parts[0] is row for atom in fractions)


def _can_be_spared(key: str, reading: Reading, inputs: set[str], moved: set[str]) -> bool:
    entry, name = reading.scope.definitions[key], key.partition("(")[0]
    if entry.firmness == "directive" or (has_usual_meaning(key) and not entry.lapsed):
        return False
    if name in reading.values and entry.head.arguments:  # a bare `f` stands for its one `f(x)`
        if letters_in(*entry.head.arguments) & moved or reading.scope.function_keys(name) != [key]:
            return False
    return not inputs & moved
