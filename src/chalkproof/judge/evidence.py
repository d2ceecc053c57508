"""Which edits can show that a step in doubt has a slip, and which would mend it by accident."""

from collections.abc import Callable

from chalkproof.judge.assess import Assessment, Assessor, Link
from chalkproof.judge.edits import Edit
from chalkproof.meaning.names import INDEX_LETTERS, is_accented
from chalkproof.meaning.sides import Side
from chalkproof.meaning.survey import key_of, template_key
from chalkproof.notation.atoms import atoms_in
from chalkproof.terms.claims import Claim
from chalkproof.terms.traverse import free_names
from chalkproof.terms.tree import UNNAMED_SIZE, is_function_name

LONG = 14  # atoms in a step: too many for one edit to make it true by chance


def plausibility(
    assessor: Assessor, link: Link, failure: Assessment
) -> Callable[[int, Edit], bool] | None:
    """Which edits could mend the step; `None` if none could.

    An unknown that only one side has must be the slip itself, or else it has a meaning.
    """
    reading = assessor.main
    written = frozenset().union(*(side.names for side in reading.sides))
    names = [free_names(side) for side in failure.posed.shown] if failure.posed else [written] * 2
    gone, new = (
        {
            name
            for name in own - other
            if name in reading.tied or is_function_name(name) or name not in written
            if not name.startswith(UNNAMED_SIZE)
        }
        for own, other in (names, names[::-1])
    )
    rows = reading.sides[link.left].row, reading.sides[link.right].row
    long = sum(1 for row in rows for _ in atoms_in(row)) >= LONG
    if len(gone) > 1 or len(new) > 1 or (gone and not (new and long)):
        return None
    stems = [template_key(name).rstrip("_^") for name in gone]
    keys = set(map(template_key, new))
    marks = [
        atom.start for atom in atoms_in(rows[1]) if atom.kind == "letter" and key_of(atom) in keys
    ]
    if keys and not marks:
        return None

    def is_plausible(place: int, edit: Edit) -> bool:
        if place == link.left:
            return not new
        removes = len(marks) != 1 or edit.start <= marks[0] < edit.end
        return removes and all(stem in edit.text for stem in stems)

    return is_plausible


def is_accidental(
    assessor: Assessor, link: Link, place: int, edit: Edit, side: Side, claim: Claim
) -> bool:
    """Whether a meaning that the document has not stated would explain the step just as well."""
    reading = assessor.main
    old, other = reading.sides[place], reading.sides[link.left + link.right - place]
    if any(is_accented(name) and name in reading.tied and name in edit.text for name in side.names):
        return True
    word = edit.text.strip("{} ")
    grave = any(doubt.firm for one in (old, other) for doubt in one.doubts)
    if grave and not word:
        return True
    if side.names == old.names and not word.lstrip("\\")[:1].isalpha():
        return False
    if grave and word not in INDEX_LETTERS:
        return True
    if (
        side.expects
        and edit.start < edit.end
        and word not in INDEX_LETTERS
        and side.names >= old.names
    ):
        return True  # μ may be E[X]
    if claim.left == claim.right and assessor.chain.roles[link.left].kind != "claim":
        return True  # a line like an earlier one but for a letter is a variant of it
    if (side.names - old.names) & reading.definitions.keys() and other.doubts:
        return True  # its value has been put in for it
    dropped = {
        name for name in old.names - side.names - other.names if not name.startswith(UNNAMED_SIZE)
    }
    defined = any(name in reading.definitions for name in dropped)
    return bool(dropped) and (place == link.left or defined)  # it has been put in for
