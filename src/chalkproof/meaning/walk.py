"""Goes through a document in order, keeping its scope, and hands out its chains."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Protocol

from chalkproof.document import Directive, Document, Formula, Section
from chalkproof.meaning import directives
from chalkproof.meaning.chain import CLAIM, Chain, Role, joined
from chalkproof.meaning.heads import head_of, keys_in
from chalkproof.meaning.names import is_bold, letters_in
from chalkproof.meaning.reading import check_directive
from chalkproof.meaning.roles import Casting, cast
from chalkproof.meaning.scope import Assumed, Defined, Path, Scope
from chalkproof.meaning.survey import Survey, key_of, lasting_survey, section_survey, template_key
from chalkproof.notation.atoms import Row, Unreadable, atoms_in, spell
from chalkproof.notation.chains import Statement, statements
from chalkproof.notation.parser import parse
from chalkproof.notation.vocabulary import STEP_RELATIONS

MAX_PREMISES = 30
_WHERE = re.compile(r"(:\w+:`[^`]*`|\W|\\label\{.*?\})*(where|with|here|ここで|ただし|但し)", re.I)
_CUE = re.compile(
    r"\b(for|if|where|when|whenever|with|assum\w+|suppos\w+|let|given|since|because|provided|"
    r"such that|and|any|all|every)\b[^.;]{0,25}$|(ここで|ただし|但し)",
    re.I,
)
_SENTENCE_END = re.compile(r"[.。!?](\s|$)|。")


class Referee(Protocol):
    """What the walk must be told before it can go on."""

    def stands(self, chain: Chain) -> bool:
        """Whether the chain's first step is a claim, true or false, about the old definition."""

    def contradictory(self, scope: Scope) -> bool: ...


@dataclass(frozen=True)
class Placed:
    item: int
    chain: Chain
    deliberate: bool = False


@dataclass(frozen=True)
class Fault:
    item: int
    code: str
    message: str


@dataclass(frozen=True)
class Request:
    """A `derive` directive, with the scope that it stands in."""

    item: int
    target: str
    scope: Scope


@dataclass
class _Entry:
    item: int
    formula: Formula
    row: Row = ()
    fault: str = ""
    marked: str = ""  # `wrong` or `skip`


class Walk:
    def __init__(self, document: Document, referee: Referee, start: Scope | None = None) -> None:
        self.document = document
        self.referee = referee
        self.scope = start or Scope()
        self.ended: list[Scope] = []
        self.section: Path = ()
        self.levels: list[int] = []
        self.passing: list[Defined] = []  # the special cases of the paragraph
        self.near: list[Assumed] = []
        self.paragraph = -1
        self.last: Chain | None = None  # the last chain of the last display

    def __iter__(self) -> Iterator[Placed | Fault | Request]:
        items = self.document.items
        entries = {n: _entry(n, item) for n, item in enumerate(items) if isinstance(item, Formula)}
        yield from _mark(self.document, entries)
        rows = {n: entry.row for n, entry in entries.items() if entry.marked != "skip"}
        rows |= {
            n: _directive_row(item) for n, item in enumerate(items) if isinstance(item, Directive)
        }
        lasting = lasting_survey(rows.values(), self.scope.survey)
        starts = [0, *(n for n, item in enumerate(items) if _divides(item)), len(items)]
        for start, end in zip(starts, starts[1:], strict=False):
            if start < end and isinstance(items[start], Directive) and _divides(items[start]):
                self.ended.append(self.scope)
            own = [rows[n] for n in range(start, end) if n in rows]
            prose = " ".join(
                e.formula.before + e.formula.after
                for n in range(start, end)
                if (e := entries.get(n))
            )
            self.scope = replace(
                self.scope, survey=section_survey(own, prose, lasting, self.scope.survey)
            )
            for number in _where_first(range(start, end), entries, self.scope.survey):
                item = items[number]
                if isinstance(item, Section):
                    self.enter(item, number)
                elif isinstance(item, Directive):
                    yield from self.obey(item, number)
                elif entries[number].marked != "skip":
                    yield from self.read(entries[number])

    def enter(self, section: Section, number: int) -> None:
        kept = sum(level < section.level for level in self.levels)
        self.levels = [*self.levels[:kept], section.level]
        self.section = (*self.section[:kept], number)
        self.passing, self.near, self.last = [], [], None
        scope = self.scope
        definitions = {}
        for key, entry in scope.definitions.items():
            if entry.firmness == "directive" or self.is_within(entry.section):
                definitions[key] = entry
            elif entry.firmness == "explicit" or len(letters_in(entry.body)) > 1:
                doubt = f"{key.replace('#', '·')} is defined in another section"
                definitions[key] = replace(entry, doubt=entry.doubt or doubt)
        self.scope = replace(
            scope,
            definitions=definitions,
            declarations={
                key: entry
                for key, entry in scope.declarations.items()
                if entry.firm or is_bold(key) or self.is_within(entry.section)
            },
            assumptions=tuple(a for a in scope.assumptions if self.is_within(a.section or ())),
        )

    def is_within(self, section: Path) -> bool:
        return self.section[: len(section)] == section

    def obey(self, directive: Directive, number: int) -> Iterator[Fault | Request]:
        scope = self.scope
        try:
            keyword, argument = directives.keyword_and_argument(directive.words.text)
            match keyword:
                case "reset":
                    self.scope, self.passing, self.near = Scope(scope.survey), [], []
                case "derive":
                    yield Request(number, argument, scope)
                case _ if change := directives.CHANGES.get(keyword):
                    self.scope = check_directive(change(scope, argument), scope)
                    yield from self.check_consistency(number, len(scope.assumptions))
        except Unreadable as fault:
            yield Fault(number, "bad-directive", f"this directive cannot be read: {fault}")

    def check_consistency(self, number: int, earlier: int) -> Iterator[Fault]:
        old, new = self.scope.assumptions[:earlier], self.scope.assumptions[earlier:]
        around = self.scope.around(*(entry.row for entry in new))
        if new and not any(a.contradicts for a in around.assumptions):
            if self.referee.contradictory(around):
                marked = (replace(entry, contradicts=True) for entry in new)
                self.scope = replace(self.scope, assumptions=(*old, *marked))
                texts = "; ".join(entry.text for entry in around.assumptions)
                yield Fault(number, "contradiction", f"these assumptions cannot all hold: {texts}")

    def read(self, entry: _Entry) -> Iterator[Placed | Fault]:
        formula = entry.formula
        if entry.fault:
            yield Fault(entry.item, "formula-too-deep", f"this formula is not read: {entry.fault}")
        self.turn_to(formula)
        outer = self.scope
        found = statements(entry.row)
        for statement in found:
            self.prepare(statement, formula)
        chains: list[Chain] = []
        ordered = sorted(range(len(found)), key=lambda place: found[place].link != "where")
        for place in ordered:
            before = next((s for s in reversed(found[:place]) if s.link != "if"), None)
            chains += self.chains(found[place], before, formula)
        for chain in sorted(chains, key=lambda chain: chain.signs[0].start):
            if entry.marked == "wrong" and Role("lone") in chain.roles:
                chain = replace(chain, roles=(CLAIM,))
            yield Placed(entry.item, chain, entry.marked == "wrong")
        names = {key_of(atom) for atom in atoms_in(entry.row) if atom.is_name}
        self.scope = replace(self.scope, seen=self.scope.seen | names)
        if entry.marked == "wrong":
            self.scope = replace(self.scope, premises=outer.premises)
        if formula.display:
            self.last = chains[-1] if chains else None
            self.near = [premise for premise in self.near if premise.section is not None]
            if formula.paragraph > self.paragraph:
                self.passing, self.near = [], []

    def turn_to(self, formula: Formula) -> None:
        """What a paragraph sets holds for it, and for a display right after it."""
        if formula.paragraph > self.paragraph + formula.display:
            self.passing, self.near = [], []
        if not formula.display:
            self.paragraph = formula.paragraph
            return
        keys = [entry.head.key for entry in self.passing]
        self.passing = [entry for entry in self.passing if keys.count(entry.head.key) == 1]

    def prepare(self, statement: Statement, formula: Formula) -> None:
        """What holds for the whole formula, wherever in it it is written."""
        if not statement.signs:
            return
        self.scope = directives.declare(self.scope, statement, False, self.section)
        row = joined(statement.sides, statement.signs)
        if directives.is_only_declaration(statement):
            return
        if statement.in_system:
            assumed = Assumed(row, spell(row), general=False, section=self.section)
            self.scope = replace(self.scope, assumptions=(*self.scope.assumptions, assumed))
        elif statement.link == "if":
            self.near.append(Assumed(row, spell(row), general=False, near=True))

    def chains(
        self, statement: Statement, before: Statement | None, formula: Formula
    ) -> Iterator[Chain]:
        sides, signs = list(statement.sides), statement.signs
        doubts = dict(statement.doubts)
        carried = not sides[0] and self.last is not None and formula.display and before is None
        if carried and self.last:
            sides[0] = self.last.sides[-1]
        cuts = [place for place, sign in enumerate(signs) if sign.text not in STEP_RELATIONS]
        if cuts and not statement.in_system and not directives.is_only_declaration(statement):
            self.note_premise(joined(sides, signs), formula)
            self.speak_for(key_of(sides[0][0]) if sides[0] and signs[0].text == r"\sim" else "")
        for start, end in zip([0, *(cut + 1 for cut in cuts)], [*cuts, len(signs)], strict=True):
            if start == end:
                continue
            own = {place - start: doubt for place, doubt in doubts.items() if start <= place <= end}
            chain = Chain(
                formula.latex.text,
                tuple(sides[start : end + 1]),
                tuple(signs[start:end]),
                (),
                self.scope,
                formula.display,
                own | ({0: f"it follows {signs[start - 1].text}"} if start else {}),
                carried and not start,
            )
            if statement.in_system or statement.link in ("if", "or"):
                reason = "a premise" if statement.in_system else "a condition"
                yield replace(
                    chain, roles=(Role("given", reason),) * len(chain.signs), scope=Scope()
                )
            elif statement.link in ("implies", "iff") and (antecedent := self.antecedent(before)):
                yield self.implied(
                    replace(chain, antecedent=antecedent, reversible=statement.link == "iff")
                )
            else:
                yield self.stated(chain, formula)

    def antecedent(self, before: Statement | None) -> Row:
        if before and before.signs:
            return joined(before.sides, before.signs)
        return joined(self.last.sides, self.last.signs) if self.last and not before else ()

    def implied(self, chain: Chain) -> Chain:
        roles = (CLAIM,) * len(chain.signs)
        casting = cast(
            list(chain.sides), list(chain.signs), self.scope, self.section, chain.display
        )
        if casting.roles[-1].kind == "optional":
            roles = (*roles[:-1], casting.roles[-1])
        placed = self.scoped(replace(chain, roles=roles))
        self.add_premise(joined(chain.sides, chain.signs))
        return placed

    def stated(self, chain: Chain, formula: Formula) -> Chain:
        if chain.carried or formula.rules and chain.signs[0].text != ":=":
            return self.scoped(replace(chain, roles=(CLAIM,) * len(chain.signs)))
        casting = cast(
            list(chain.sides), list(chain.signs), self.visible(), self.section, chain.display
        )
        chain = replace(chain, roles=tuple(casting.roles))
        if casting.contested:
            chain = self.scoped(chain)
            if not self.referee.stands(chain):
                self.define(casting)
            return chain
        self.define(casting)
        self.speak_for(casting.spoken_for)
        chain = self.scoped(chain)
        if any(role.kind in ("lone", "optional") for role in casting.roles) or not chain.display:
            if not casting.definitions:
                self.note_premise(joined(chain.sides, chain.signs), formula)
        return chain

    def define(self, casting: Casting) -> None:
        definitions = dict(self.scope.definitions)
        for entry in casting.definitions:
            if entry.firmness == "special":
                self.passing.append(entry)
                continue
            key = entry.head.key
            if old := definitions.pop(key, None):
                if spell(old.body) != spell(entry.body):
                    self.unsettle_users(key, definitions)
            self.passing = [other for other in self.passing if other.head.key != key]
            definitions[key] = entry
        self.scope = replace(self.scope, definitions=definitions)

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

    def note_premise(self, row: Row, formula: Formula) -> None:
        self.add_premise(row)
        if not formula.display and (
            _CUE.search(formula.before) or formula.after.startswith("のとき")
        ):
            premise = Assumed(row, spell(row), section=self.section, near=True)
            self.near = [*(old for old in self.near if old.letters != premise.letters), premise]

    def add_premise(self, row: Row) -> None:
        premises = (*self.scope.premises, Assumed(row, spell(row)))
        self.scope = replace(self.scope, premises=premises[-MAX_PREMISES:])

    def visible(self) -> Scope:
        special = {entry.head.key: entry for entry in self.passing}
        scope = self.scope
        return replace(
            scope,
            definitions={**scope.definitions, **special},
            premises=(*scope.premises, *self.near),
        )

    def scoped(self, chain: Chain) -> Chain:
        if all(role.kind == "given" for role in chain.roles):
            return replace(chain, scope=Scope())
        return replace(chain, scope=self.visible().around(*chain.sides, chain.antecedent))


def _entry(number: int, formula: Formula) -> _Entry:
    try:
        return _Entry(number, formula, parse(formula.latex.text))
    except Unreadable as fault:
        return _Entry(number, formula, fault=str(fault))


def _directive_row(directive: Directive) -> Row:
    try:
        return parse(directives.as_latex(directives.keyword_and_argument(directive.words.text)[1]))
    except Unreadable:
        return ()


def _divides(item: object) -> bool:
    return isinstance(item, Section) or (isinstance(item, Directive) and item.words.text == "reset")


def _mark(document: Document, entries: dict[int, _Entry]) -> Iterator[Fault]:
    """Hands each `wrong` and `skip` to the formula after it."""
    for number, item in enumerate(document.items):
        if isinstance(item, Directive) and item.words.text in ("wrong", "skip"):
            later = range(number, len(document.items))
            if entry := next((entries[n] for n in later if n in entries), None):
                entry.marked = item.words.text
            else:
                yield Fault(number, "bad-directive", f"no formula follows this `{item.words.text}`")


def _where_first(numbers: range, entries: dict[int, _Entry], survey: Survey) -> list[int]:
    """The order of reading: what a where-clause says comes before the display that it explains."""
    order: list[int] = []
    display: int | None = None  # its place in the order
    for number in numbers:
        entry = entries.get(number)
        if entry and display is not None:
            first = order[-1] == number - 1
            prose = entry.formula.before
            if (_WHERE.match(prose) or not first) and not _SENTENCE_END.search(prose.lstrip(" .,")):
                if all(_explains(statement, survey) for statement in statements(entry.row)):
                    order.insert(display, number)
                    display += 1
                    continue
        order.append(number)
        display = len(order) - 1 if entry and entry.formula.display else None
    return order


def _explains(statement: Statement, survey: Survey) -> bool:
    if not statement.signs or statement.signs[0].text != "=":
        return True
    return head_of(statement.sides[0], statement.sides[1], survey) is not None
