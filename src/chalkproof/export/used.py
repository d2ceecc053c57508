"""The part of a document that a target rests on."""

from collections.abc import Mapping

from chalkproof.terms.claims import Definition
from chalkproof.terms.traverse import free_names
from chalkproof.terms.tree import Term


def definitions_used(target: Term, definitions: Mapping[str, Definition]) -> list[Definition]:
    """Those that the target depends on, in the author's order."""
    used: set[str] = set()
    pending = [target]
    while pending:
        for name in free_names(pending.pop()) & definitions.keys() - used:
            used.add(name)
            pending.append(definitions[name].body)
    return [definition for name, definition in definitions.items() if name in used]


def terms_used(target: Term, definitions: Mapping[str, Definition]) -> list[Term]:
    """The target, and the bodies of the definitions that it depends on."""
    return [target, *(definition.body for definition in definitions_used(target, definitions))]
