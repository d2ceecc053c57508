"""A chain read with its defined names left as unknowns.

A step that holds so holds whatever they stand for. That frees it from a definition that the author
has long since done with, and spares the prover from writing one out.
"""

from dataclasses import replace

from chalkproof.meaning.names import letter_of, letters_in
from chalkproof.meaning.reading import Reading
from chalkproof.meaning.scope import Defined, Rank, Scope
from chalkproof.meaning.survey import DIFFERENTIALS
from chalkproof.notation.atoms import Row, atoms_in, rows_in, with_next


def folded(reading: Reading) -> tuple[Scope, dict[str, Rank]] | None:
    """The scope without the definitions that can be spared, and the ranks that their names keep."""
    scope, rows = reading.scope, [side.row for side in reading.sides]
    moved = _moving_letters(rows)
    if moved is None:
        return None
    spared = {
        key
        for key, entry in scope.definitions.items()
        if _can_be_spared(key, entry, scope, moved, reading.values)
    }
    if not letters_in(*rows) & set(map(letter_of, spared)):
        return None
    current = (
        key for key in scope.definitions if key in spared and not scope.definitions[key].lapsed
    )
    ranks = {key: rank for key in current if (rank := reading.resolver.rank(key))}
    kept = {key: entry for key, entry in scope.definitions.items() if key not in spared}
    return replace(scope, definitions=kept), ranks


def _moving_letters(rows: list[Row]) -> set[str] | None:
    """Those that a derivative, a sum, a limit or a call may vary; `None` if any may be."""
    found: set[str] = set()
    for row in (inner for whole in rows for inner in rows_in(whole)):
        for atom, following in with_next(row):
            if (atom.text == r"\nabla" and not atom.sub) or (atom.primes and atom.kind != "letter"):
                return None
            if atom.kind == "big" or atom.text in (
                r"\nabla",
                r"\partial",
                "max",
                "min",
                "|",
                "null |",
            ):
                found |= letters_in(atom.sub or ())
            if (
                atom.text in DIFFERENTIALS
                and following
                and (atom.text != r"\partial" or _is_below(rows, row))
            ):
                found |= letters_in((following,))
    return found


def _is_below(rows: list[Row], row: Row) -> bool:
    fractions = (atom for whole in rows for atom in atoms_in(whole) if atom.text == r"\frac")
    return not any(atom.parts[0] is row for atom in fractions)


def _can_be_spared(
    key: str, entry: Defined, scope: Scope, moved: set[str], values: frozenset[str]
) -> bool:
    parameters = letters_in(*entry.head.arguments)
    if entry.firmness == "directive" or (parameters & moved and key.partition("(")[0] in values):
        return False
    own = letters_in(*entry.head.indices) | parameters | {letter_of(key)}
    bound = letters_in(
        *(atom.sub[:1] for atom in atoms_in(entry.body) if atom.kind == "big" and atom.sub)
    )
    inputs = scope.reach(entry.letters, through_assumptions=False) - own - bound
    used_by_function = any(
        other is not entry
        and letter_of(key) in other.letters
        and inputs & letters_in(*other.head.arguments)
        for other in scope.definitions.values()
    )
    return not inputs & moved and not used_by_function
