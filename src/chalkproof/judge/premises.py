"""Relations that the document states elsewhere, on which a step that fails may rest."""

from dataclasses import dataclass

from chalkproof.judge.assess import Assessment, Assessor, Link
from chalkproof.meaning.reading import Reading
from chalkproof.meaning.scope import Assumed
from chalkproof.notation.atoms import Unreadable
from chalkproof.terms.traverse import free_names

MAX_PREMISES_TRIED = 6


@dataclass(frozen=True)
class Premises:
    """What the relations stated elsewhere in the document do for a step that fails."""

    sufficient: tuple[Assumed, ...] = ()
    undecided: Assumed | None = None  # it bears on the step, but could not be tried


def stated_premises(assessor: Assessor, link: Link, failure: Assessment) -> Premises:
    if failure.posed is None:
        return Premises()
    claim = failure.posed.claim
    names = free_names(claim.left) | free_names(claim.right)
    stated = tuple(reversed(assessor.chain.scope.premises))
    useful: list[Assumed] = []
    undecided = None
    for group in [(entry,) for entry in _closest(assessor, list(dict.fromkeys(stated)))]:
        try:
            reading = assessor.reading(extra=group)
        except Unreadable:
            continue
        if not _bears_on(reading, group, names):
            continue
        status = assessor.status(reading, link, group)
        if status == "holds":
            return Premises(group)
        if status == "fails":
            useful += group
        undecided = undecided or (group[0] if status != "fails" else None)
    together = tuple(dict.fromkeys(useful))
    if (
        len(together) > 1
        and assessor.status(assessor.reading(extra=together), link, together) == "holds"
    ):
        return Premises(together)
    return Premises((), undecided)


def _closest(assessor: Assessor, premises: list[Assumed]) -> list[Assumed]:
    """The latest of those that say most about the chain's letters, and least about others."""
    letters = assessor.letters
    fitting = [
        entry for entry in premises if len(entry.letters - letters) <= 1 and entry.letters & letters
    ]
    return sorted(fitting, key=lambda entry: len(entry.letters - letters))[:MAX_PREMISES_TRIED]


def _bears_on(reading: Reading, group: tuple[Assumed, ...], names: frozenset[str]) -> bool:
    conditions = [condition for entry in group for condition in reading.assumed(entry)]
    return any(free_names(c) & names for c in conditions)
