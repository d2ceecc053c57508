"""Binds one formula: cuts it into chains, and gives each its roles and its context."""

from collections.abc import Iterator
from dataclasses import replace

from chalkproof.bind import directives, roles, taking
from chalkproof.bind.answers import is_bound, with_its_answer
from chalkproof.bind.chain import CLAIM, Antecedent, Arrow, Chain, Kind, Role
from chalkproof.bind.context import Context, Premise, Standing
from chalkproof.bind.conventions import UNITS, UNKNOWNS
from chalkproof.bind.cues import Cue, Language, Trait
from chalkproof.bind.equations import ARROWS, Equations
from chalkproof.bind.keys import family_of, letter_of, letters_in
from chalkproof.bind.memory import BESIDE, Memory, Place
from chalkproof.bind.outline import Entry, Line, is_simple
from chalkproof.bind.runs import ASIDES, SIGNS, last_link, solved_name
from chalkproof.bind.unwritten import Unwritten
from chalkproof.bind.words import take_words
from chalkproof.document import Block
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import spell
from chalkproof.syntax.side import Side
from chalkproof.syntax.vocabulary import STEP_RELATIONS, accent_of

# Only these bear on how a step is judged. The others would needlessly tell cached jobs apart.
_FOR_THE_JUDGE = frozenset(Cue) - {Cue.EXPLAINS, Cue.DOMAIN, Cue.FOCUS, Cue.STATIONARY}
_FOR_THE_JUDGE -= {Cue.SEVERAL, Cue.MOVED, Cue.ALTERED, Cue.ZEROED, Cue.EIGENVALUE}
_FOR_THE_JUDGE -= {Cue.SOLE, Cue.SUBJECT}
_DRAWING = frozenset({Cue.SOLVED, Cue.CONCLUDED})
_ASIDE = frozenset({Cue.SUPPOSED, Cue.EXPLAINS})
_POSING = frozenset({Cue.TO_SOLVE, Cue.POSED, Cue.SUPPOSED, Cue.CONDITION})


class Binder:
    def __init__(self, memory: Memory, language: Language) -> None:
        self.memory, self._language = memory, language
        self._equations, self._unwritten = Equations(memory), Unwritten(memory)
        self._last: tuple[Chain, Line] | None = None  # of the last display
        self._last_block: Block = ()
        self._quantified: set[str] = set()  # by the sentence
        self._focus = ""
        self._shown = False  # the paragraph has had the display that it leads into

    def chains(self, entry: Entry) -> list[Chain]:
        self._arrive(entry)
        memory, lines = self.memory, entry.lines
        self._quantified |= take_words(memory, entry, self._language)
        if Cue.FOCUS in entry.cues and entry.mentions:
            self._focus = spell(entry.row)
        declaring = [line for line in lines if directives.declare(memory, line, entry.item)]
        for line in (line for line in lines if line not in declaring):
            self._take_first(line, entry)
        found = [
            pair
            for line in sorted(lines, key=lambda line: line.statement.link != "where")
            for pair in self._bound(line, entry)
        ]
        for name in s.names_in(*entry.trees):
            family = family_of(memory.usage.respelt(name))
            memory.seen.setdefault(letter_of(name.stem), set()).add(family)
        if entry.formula.display:
            main = (pair for pair in reversed(found) if pair[0].roles[0] is not roles.CONDITION)
            self._last, self._last_block = next(main, None), entry.block
        return [chain for chain, _ in found]

    def _arrive(self, entry: Entry) -> None:
        """What a paragraph sets holds for it, and for a display right after it."""
        formula, place = (entry.explained or entry).formula, self.memory.place
        leads_in = formula.display and formula.paragraph == place.paragraph + 1 and not self._shown
        paragraph = place.paragraph if leads_in else formula.paragraph
        self._shown = leads_in and not entry.explained
        if formula.sentence != place.sentence:
            self._quantified = set()
        if paragraph != place.paragraph:
            self._focus = ""
        self.memory.place = Place(place.block, paragraph, formula.sentence, entry.item)

    def _take_first(self, line: Line, entry: Entry) -> None:
        """Conditions, systems and relations that are no steps hold for the whole formula."""
        memory, marks = self.memory, {sign.text for sign in line.signs}
        if line.statement.link == "if":
            memory.note(taking.premise_of(memory, line, Standing.STATED), BESIDE)
        elif line.statement.in_system and _is_to_be_solved(entry):
            memory.note(posed := taking.premise_of(memory, line, Standing.POSED))
            self._equations.pose(posed, Cue.TO_SOLVE in entry.cues)
        elif line.statement.in_system:
            memory.note(taking.premise_of(memory, line, Standing.STATED))
        elif not marks.issubset(STEP_RELATIONS):
            taking.suppose(memory, line, entry)

    def _bound(self, line: Line, entry: Entry) -> Iterator[tuple[Chain, Line]]:
        """The line, cut at each sign that makes no step."""
        sides, signs, statement = list(line.sides), line.signs, line.statement
        main = [one for one in entry.lines if one.statement.link != "if" or one is line]
        place = main.index(line)
        near = entry.formula.display and not place and self.memory.is_within(self._last_block)
        last = self._last if near else None
        posed = self._posed
        earlier = last and Antecedent((posed(last[1]),), Arrow.NONE, last[0].antecedent)
        carried = last is not None and not sides[0].row
        if last and carried:
            sides[0] = last[0].sides[-1]
        sides[-1], unit = _without_unit(sides)
        cuts = [at for at, sign in enumerate(signs) if sign.text not in STEP_RELATIONS]
        for start, end in zip([0, *(cut + 1 for cut in cuts)], [*cuts, len(signs)], strict=True):
            if start == end:
                continue
            doubts = {at - start: why for at, why in statement.doubts.items() if start <= at <= end}
            doubts |= {0: say("it follows {x}", x=signs[start - 1].text)} if start else {}
            chain = Chain(
                entry.formula.latex.text,
                tuple(sides[start : end + 1]),
                tuple(signs[start:end]),
                display=entry.formula.display,
                doubts=doubts,
                carried=carried and not start,
                antecedent=self._equations.before_arrow(main, place, posed, earlier),
                quantified=frozenset(self._quantified),
                unit=unit,
                deliberate=entry.marked == "wrong",
                generated=bool(entry.formula.rules),
            )
            rows = [side.row for side in chain.sides]
            part = replace(statement, sides=rows, signs=list(chain.signs))
            own = replace(line, statement=part, sides=list(chain.sides))
            chain = self._cast(chain, own, entry, _leads_on(line, main[place + 1 :]))
            if chain.antecedent and (name := solved_name(own)):
                self._equations.solve(name)
            self._unwritten.note(own, entry, chain.antecedent is not None)
            yield chain, own

    def _posed(self, line: Line) -> Premise:
        return taking.with_its_cases(taking.premise_of(self.memory, line, Standing.POSED), line)

    def _cast(self, chain: Chain, line: Line, entry: Entry, leads_on: bool) -> Chain:
        count, link = len(chain.signs), line.statement.link
        if line.statement.in_system:
            return replace(chain, roles=(Role(Kind.GIVEN, roles.PREMISE.reason),) * count)
        if Cue.REMARKED in entry.cues and not chain.display:
            return replace(chain, roles=(roles.CONDITION,) * count)
        if link == "if" or (link == "or" and not chain.antecedent):
            return replace(chain, roles=(roles.CONDITION,) * count)
        if chain.carried or (chain.generated and chain.signs[0].text != ":="):
            return self._in_context(replace(chain, roles=(CLAIM,) * count), entry)
        cues = entry.cues if entry.explained else entry.cues - {Cue.EXPLAINS}
        cues |= {Cue.EXPLAINS} if link == "where" else set()
        if self._equations.are_complete and Cue.SEVERAL not in cues:
            cues, leads_on = cues - _POSING, False
        leads_on &= bool(cues & _POSING) or not self._equations.go_on_with(line)
        context = self.memory.context((side.tree for side in chain.sides), cues)
        leads_on &= not chain.antecedent
        equations, fellows = self._equations, self.memory.fellows_of
        setting = roles.Setting(
            context, chain.display, leads_on, equations.unknowns, equations.letters, fellows
        )
        casting = roles.cast(chain.sides, chain.signs, setting)
        if chain.antecedent and chain.antecedent.arrow is Arrow.NONE:
            casting = casting.as_a_solution(is_bound(line))
        elif chain.antecedent:
            casting = casting.after_an_arrow()
        elif source := self._solved(line, entry, casting):
            chain, casting = (
                replace(chain, antecedent=source),
                casting.as_a_solution(is_bound(line)),
            )
        elif chain.deliberate:
            casting = casting.marked_wrong()
        chain, first = replace(chain, roles=casting.roles), casting.roles[0].kind
        is_equation = first is Kind.SOLUTION or (count == 1 and first in (Kind.LONE, Kind.POSED))
        if is_equation and not chain.antecedent and casting.roles[0] is not roles.EQUATION:
            chain = replace(chain, antecedent=self._equations.before(line))
        if chain.antecedent:
            answered = with_its_answer(chain.antecedent, line, entry, self._language)
            chain = replace(chain, antecedent=answered)
        if casting.restates:
            chain = self._in_context(chain, entry, context)
        self._remember(casting, chain, line, entry)
        if not casting.restates:
            chain = self._in_context(chain, entry, None if casting.definitions else context)
        is_said = (one.is_case or isinstance(one.body, s.Opaque) for one in casting.definitions)
        if not casting.definitions or (casting.restates and all(is_said)):
            self._note(chain, line, entry)
        return chain

    def _solved(self, line: Line, entry: Entry, casting: roles.Casting) -> Antecedent | None:
        """The equations that a line with no arrow is drawn from, if there is a sign of that."""
        equations, first = self._equations, casting.roles[0]
        if line.follows and equations.latest:
            return equations.latest
        is_drawn = not entry.cues & ASIDES and (entry.formula.display or entry.cues & _DRAWING)
        is_whole = line.cases or line.signs[1:]
        if is_bound(line) and (is_drawn or is_whole) and equations.are_bounds_for(line):
            is_answer = line.answers or (line.signs[1:] and first is not roles.EQUATION)
            return equations.latest if is_answer and not entry.cues & ASIDES else None
        function = _function_given(line) if is_drawn and entry.cues & _DRAWING else None
        if function and (found := equations.differential_in(function)):
            return found
        if first is roles.STATIONARY or line.signs[0].text != "=" or entry.cues & _ASIDE:
            return None
        name = solved_name(line)
        if name and Cue.ZEROED not in entry.cues and equations.is_solved_for(name):
            is_root = name.sub is not None and bool(entry.cues & _DRAWING)
            is_root |= line.statement.listed and not any(s.names_in(line.sides[-1].tree))
            is_marked = bool(name.mark or accent_of(name.stem)) and not name.sub
            if is_root or is_marked or first in (roles.RANGE, roles.SOLUTION):
                return equations.before(line)
            return None
        if name or (len(line.signs) == 1 and not roles.has_derivative(line.relation)):
            if found := self._unwritten.solved_by(line, entry):
                equations.take(found)
            return found
        return None

    def _in_context(self, chain: Chain, entry: Entry, known: Context | None = None) -> Chain:
        if all(role.kind is Kind.GIVEN for role in chain.roles):
            return chain
        trees, source = [side.tree for side in chain.sides], chain.antecedent
        for equations in filter(None, (source, source and source.before)):
            trees += [premise.relation for premise in equations.premises]
        if known is None or source:
            known = self.memory.context(trees, entry.cues)
        context = replace(known, cues=known.cues & _FOR_THE_JUDGE, focus=self._focus)
        if chain.deliberate:  # nothing in the prose is meant to save it
            kept = (pair for pair in context.traits if pair[1] is not Trait.SPECIAL)
            context = replace(context, traits=frozenset(kept))
        return replace(chain, context=context)

    def _remember(self, casting: roles.Casting, chain: Chain, line: Line, entry: Entry) -> None:
        is_one_root = chain.antecedent and (chain.antecedent.others or line.cases)
        if casting.ties:
            self.memory.mark(casting.ties, Trait.TIED)
            if casting.moves:
                self.memory.mark(casting.ties, Trait.DEPENDENT)
        if Cue.EXCEPTED in entry.cues:
            taking.exclude(self.memory, line)
        elif not (casting.restates and (chain.deliberate or is_one_root)):
            for made in casting.definitions:
                taking.define(self.memory, made, entry)

    def _note(self, chain: Chain, line: Line, entry: Entry) -> None:
        """Every relation may be what a later step rests on."""
        memory, found, source = self.memory, chain.roles, chain.antecedent
        is_unmeant = chain.deliberate or chain.generated or Cue.EXCEPTED in entry.cues
        if found[0].kind is Kind.GIVEN or is_unmeant:
            return
        is_reason = Cue.REASON in entry.cues and not chain.display and is_simple(line)
        if (roles.PREMISE in found and len(found) <= 2) or is_reason:
            taking.suppose(memory, line, entry)
        elif roles.EQUATION in found or roles.STATIONARY in found:
            equation = last_link(line) if found[-1] is roles.EQUATION else line
            memory.note(posed := taking.premise_of(memory, equation, Standing.POSED))
            self._equations.pose(posed, bool(entry.cues & {Cue.TO_SOLVE, Cue.SUBJECT}))
        else:
            memory.note(premise := taking.premise_of(memory, line, Standing.MENTIONED))
            is_root = (
                solved_name(line) and found[0].kind is Kind.SOLUTION or (source and source.others)
            )
            goes_on = source or (chain.display and _is_equation(line))
            is_whole = is_bound(line) or (len(chain.signs) == 1 and chain.signs[0].text in SIGNS)
            if source and source.cases:
                if source.is_last:
                    self._equations.go_on(taking.with_its_cases(premise, line), source)
            elif goes_on and not is_root and is_whole:
                self._equations.go_on(premise, source)


def _is_to_be_solved(entry: Entry) -> bool:
    """A system that has a bound among its equations states conditions."""
    system = (line for line in entry.lines if line.statement.in_system)
    return all(sign.text == "=" for line in system for sign in line.signs)


def _function_given(line: Line) -> s.Name | None:
    """The y of `y = …` or `y(t) = …`, if the rest has an x or a t, and no y."""
    left, rest = s.likeliest(line.sides[0].tree), s.free_letters(line.sides[-1].tree)
    if isinstance(left, s.Applied) and all(isinstance(x, s.Name) for x in left.bracket.items):
        left = left.head
    if isinstance(left, s.Name) and line.signs[0].text == "=" and left.stem not in rest:
        return left if rest & UNKNOWNS else None
    return None


def _is_equation(line: Line) -> bool:
    """Whether it is one `=` between sides that are not just two forms of one expression."""
    trees = [side.tree for side in line.sides]
    return [sign.text for sign in line.signs] == ["="] and not roles.looks_like_identity(*trees)


def _leads_on(line: Line, later: list[Line]) -> bool:
    """An arrow follows it, or another row that sets an expression in its one letter to a number."""
    if line.leads_on or not later or later[0].statement.link in ARROWS:
        return line.leads_on or bool(later)
    letters = letters_in(line.relation, later[0].relation)
    return len(letters) == 1 and all(
        _is_equation(one)
        and not roles.has_derivative(one.relation)
        and not any(isinstance(n, s.Reduction | s.Integral | s.Limit) for n in s.walk(one.relation))
        and isinstance(one.sides[1].tree, s.Number)
        for one in (line, later[0])
    )


def _without_unit(sides: list[Side]) -> tuple[Side, str]:
    r"""The `J` of `2 · 9 = 18\,J` is set apart from its number, and is new."""
    *figure, unit = sides[-1].row or (None,)
    if unit and unit.spaced and unit.text in UNITS and not unit.sub and figure and sides[1:]:
        number, before = Side(tuple(figure)), sides[-2].tree
        is_worked = not any(s.names_in(before)) and not isinstance(before, s.Number)
        if is_worked and isinstance(number.tree, s.Number):
            return number, spell((unit,))
    return sides[-1], ""
