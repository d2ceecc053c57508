"""What a reader has in mind at a place in a document, and when each thing is forgotten."""

import re
from collections.abc import Iterable
from dataclasses import replace

from chalkproof.document import Formula
from chalkproof.meaning.heads import keys_in
from chalkproof.meaning.names import letters_in
from chalkproof.meaning.passes import is_readable
from chalkproof.meaning.scope import Assumed, Defined, Path, Scope
from chalkproof.meaning.survey import facts_in, key_of, template_key
from chalkproof.notation.atoms import Row, atoms_in, spell

MAX_PREMISES = 30
_FOCUS = re.compile(r"(function of|respect to|depend on|independent of)\s*$")


class Memory:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.section: Path = ()
        self.levels: list[int] = []
        self.paragraph = -1
        self.focus = ""
        self.variables: set[str] = set()  # of the derivatives so far, or solved for
        self.passing: list[Defined] = []  # the special cases of the paragraph
        self.near: list[Assumed] = []  # the conditions that its prose sets

    @property
    def visible(self) -> Scope:
        special = {entry.head.key: entry for entry in self.passing}
        definitions = {**self.scope.definitions, **special}
        return replace(
            self.scope,
            definitions=definitions,
            premises=(*self.scope.premises, *self.near),
            focus=self.focus,
        )

    def reset(self) -> None:
        self.scope, self.variables = Scope(self.scope.survey), set()
        self.end_paragraph()

    def end_paragraph(self) -> None:
        self.passing, self.near, self.focus = [], [], ""

    def enter_section(self, level: int, number: int) -> None:
        kept = sum(outer < level for outer in self.levels)
        self.levels, self.section = [*self.levels[:kept], level], (*self.section[:kept], number)
        self.end_paragraph()
        scope, definitions = self.scope, {}
        for key, entry in scope.definitions.items():
            if entry.firmness == "directive" or self.is_within(entry.section):
                definitions[key] = entry
            elif entry.firmness == "plain" and scope.survey.has("index", key):
                continue  # a letter that also counts is put to many uses
            elif entry.lapsed or _lasts(key, entry):
                doubt = f"{key.replace('#', '·')} is defined in another section; `define` it here"
                definitions[key] = replace(entry, doubt=entry.doubt or doubt, lapsed=True)
        declarations = {
            key: entry
            for key, entry in scope.declarations.items()
            if entry.firm or self.is_within(entry.section)
        }
        assumptions = tuple(a for a in scope.assumptions if self.is_within(a.section or ()))
        self.scope = replace(
            scope,
            definitions=definitions,
            declarations=declarations,
            assumptions=assumptions,
            premises=tuple(replace(p, lapsed=True) for p in scope.premises),
        )

    def is_within(self, section: Path) -> bool:
        return self.section[: len(section)] == section

    def begin(self, formula: Formula) -> None:
        """What a paragraph sets holds for it, and for a display right after it."""
        if formula.paragraph > self.paragraph + formula.display:
            self.end_paragraph()
        if formula.display:
            keys = [entry.head.key for entry in self.passing]
            self.passing = [entry for entry in self.passing if keys.count(entry.head.key) == 1]
        else:
            self.paragraph = formula.paragraph

    def end(self, formula: Formula, row: Row) -> None:
        names = {key_of(atom) for atom in atoms_in(row) if atom.is_name}
        self.scope = replace(self.scope, seen=self.scope.seen | names)
        self.variables |= {key for use, key in facts_in(row) if use == "variable"}
        if len(row) == 1 and _FOCUS.search(formula.before):
            self.focus = spell(row)
        self.near = [premise for premise in self.near if premise.section is not None]
        if formula.display and formula.paragraph > self.paragraph:
            self.end_paragraph()

    def define(self, entries: Iterable[Defined]) -> None:
        definitions = dict(self.scope.definitions)
        for entry in entries:
            if entry.firmness == "special":
                self.passing.append(replace(entry, was_variable=True))
                continue
            key = entry.head.key
            if (old := definitions.pop(key, None)) and spell(old.body) != spell(entry.body):
                self.unsettle_users(key, definitions)
            self.passing = [other for other in self.passing if other.head.key != key]
            for other in self.scope.function_keys(key.partition("(")[0]):
                if other in definitions and definitions[other].lapsed:
                    definitions[other] = replace(definitions[other], superseded=True)
            definitions[key] = replace(entry, was_variable=self.was_variable(entry))
        self.scope = replace(self.scope, definitions=definitions)

    def was_variable(self, entry: Defined) -> bool:
        """Whether it was differentiated by, or is given in terms of a fellow argument."""
        key, heads = entry.head.key, (other.head for other in self.scope.definitions.values())
        lists = (head.arguments for head in heads if key in map(spell, head.arguments))
        known = template_key(key) in self.variables or any(
            letters_in(*arguments) & entry.letters for arguments in lists
        )
        return known and entry.firmness == "plain" and not entry.head.arguments

    def unsettle_users(self, key: str, definitions: dict[str, Defined]) -> None:
        """A name defined through the old meaning of another may follow the new one, or not."""
        for other, entry in list(definitions.items()):
            own = {spell(parameter) for parameter in entry.head.arguments}
            if key not in own and key in keys_in(entry.body, self.scope.survey):
                del definitions[other]
                self.speak_for(template_key(other))

    def speak_for(self, key: str) -> None:
        if key:
            self.scope = replace(self.scope, spoken_for=self.scope.spoken_for | {key})

    def assume_for_section(self, row: Row) -> None:
        assumed = Assumed(row, spell(row), general=False, section=self.section)
        self.scope = replace(self.scope, assumptions=(*self.scope.assumptions, assumed))

    def assume_for_formula(self, row: Row) -> None:
        self.near.append(Assumed(row, spell(row), general=False, near=True))

    def assume_for_paragraph(self, row: Row) -> None:
        premise = Assumed(row, spell(row), section=self.section, near=True)
        self.near = [*(old for old in self.near if old.letters != premise.letters), premise]

    def note_premise(self, row: Row, usable: bool) -> None:
        premises = (*self.scope.premises, Assumed(row, spell(row), lapsed=not usable))
        self.scope = replace(self.scope, premises=premises[-MAX_PREMISES:])


def _lasts(key: str, entry: Defined) -> bool:
    """Whether a definition outlives its section. A worked example's `x = 3` does not."""
    if not is_readable(entry.body, Scope()):
        return False
    return entry.firmness == "explicit" or (
        key not in ("x", "t") and len(letters_in(entry.body)) > 1
    )
