"""Judges the steps of a chain in turn, so that one slip gives one error, on its own line."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from chalkproof.bind.chain import CLAIM, LONE, Chain, Kind, Role
from chalkproof.bind.context import Source
from chalkproof.bind.roles import ALIAS
from chalkproof.bind.runs import BOUNDS
from chalkproof.elaborate.models import for_generating, variables_in
from chalkproof.elaborate.reading import Read
from chalkproof.judge.assess import Assessor, Link
from chalkproof.judge.chance import Assessors
from chalkproof.judge.decide import is_constant
from chalkproof.judge.doubting import doubt_about
from chalkproof.judge.earlier import from_earlier
from chalkproof.judge.effort import Exhausted, one_step
from chalkproof.judge.failing import failed
from chalkproof.judge.failure import Failure
from chalkproof.judge.least import Assessment
from chalkproof.judge.passing import held
from chalkproof.judge.reasons import reason_for
from chalkproof.judge.rulings import Remark, Ruling
from chalkproof.judge.solution_sets import reviewed
from chalkproof.judge.solutions import one_by_one
from chalkproof.messages import say
from chalkproof.results import Used
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.printer import latex, natural_as_ln
from chalkproof.syntax.tree import invisible_braces
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import walk

OVER_BUDGET = say("it took too long, or the process that was judging it stopped")
_TOO_HARD = say("it needs more work than one step may have")
_WORST_LAST = ("given", "proved", "tested", "unchecked", "conditional", "refuted")
_INVISIBLE = say(
    "these braces group the terms but are not printed: write {code} and {other}",
    code=r"\{",
    other=r"\}",
)


def judge_chain(
    chain: Chain, abandoned: Collection[int] = (), announce: Callable[[int], None] = lambda _: None
) -> list[Ruling]:
    """`announce` hears of each step before it is begun; an `abandoned` one is not tried."""
    if roots := one_by_one(chain):
        listed = [judge_chain(root, abandoned, announce)[0] for root in roots]
        return [max(listed, key=lambda ruling: _WORST_LAST.index(ruling.verdict))]
    judge, rulings = _Judge(chain), []
    for step, role in enumerate(chain.roles):
        announce(step)
        try:
            if role.kind is Kind.GIVEN:
                ruling = Ruling("given", role.reason, step)
            elif step in abandoned:
                ruling = Ruling("unchecked", OVER_BUDGET, step)
            else:
                with one_step():
                    ruling = judge.rule(step, role)
        except Exhausted:
            is_posed = role.kind is Kind.POSED and not role.is_guess
            ruling = (
                Ruling("given", role.reason, step)
                if is_posed
                else Ruling("unchecked", _TOO_HARD, step)
            )
        except Unreadable as fault:
            ruling = Ruling("unchecked", fault.message, step)
        except RecursionError:
            ruling = Ruling("unchecked", say("it is nested too deeply"), step)
        rulings.append(ruling)
    if chain.antecedent and not abandoned and chain.roles[0].kind is not Kind.GIVEN:
        with one_step(), suppress(Unreadable, RecursionError, Exhausted):
            rulings = reviewed(Assessor(chain), rulings)
    borne_out = {
        one.text for ruling in rulings if ruling.verdict == "proved" for one in ruling.used
    }
    return [_with_guesses_weighed(ruling, borne_out) for ruling in rulings]


def _with_guesses_weighed(ruling: Ruling, borne_out: set[str]) -> Ruling:
    """A fix is written only for an error, and on no guess that the proved steps do not share."""

    def weighed(remark: Remark) -> Remark:
        if remark.mend and (
            remark.severity != "error" or not borne_out.issuperset(remark.mend.guesses)
        ):
            return replace(remark, mend=replace(remark.mend, confirmed=False))
        return remark

    return replace(ruling, remarks=tuple(map(weighed, ruling.remarks)))


class _Judge:
    def __init__(self, chain: Chain) -> None:
        self.chain = chain
        variables = [one for side in chain.sides for one in variables_in(side.tree)]
        context = for_generating(chain.context, variables, True) if chain.generated else None
        self._context = context
        self.last_good: int | None = None  # the side before a blamed one, while the slip lasts
        self.blamed: set[int] = set()  # sides that have an error or a warning
        self.confirmed: set[int] = set()  # sides that were reached by a step that holds
        self.unbroken = 0  # the first side of the run of equalities that have held

    @cached_property
    def _assessors(self) -> Assessors:
        found = Assessor(self.chain, context=self._context)
        return Assessors(found if self.chain.generated else found.without_unread_guesses())

    def rule(self, step: int, role: Role) -> Ruling:
        self.assessor = self._assessors.of(Link(step, self.chain.signs[step].text, step + 1))
        link, found = self.assessed(step)
        alone, sides = found.holds, (self.assessor.main.sides[p] for p in (link.left, link.right))
        if role == ALIAS and found.point and not any(side.trace.gaps for side in sides):
            role = CLAIM  # nothing in it is undefined after all
        if found.verdict != "proved" and not (role.kind is Kind.RESTATED and role.reason):
            found = self.from_earlier(link, found)
        if found.holds and (found.verdict == "proved" or role.kind is not Kind.POSED):
            with one_step():  # what holds is worth a budget of its own
                ruling = held(self.assessor, link, found, self.unbroken if alone else link.left)
            if ruling.verdict == "proved":
                ruling = replace(ruling, reason=reason_for(self.assessor, link, found))
            self.confirmed.add(link.right)
        elif role.kind is Kind.POSED and _can_hold(found) and not (role.is_guess and found.point):
            ruling = Ruling("given", role.reason, step)
        elif found.verdict == "refuted":
            claim = LONE if role.kind is Kind.POSED and not _can_hold(found) else role
            ruling = failed(Failure(self.assessor, link, found, claim, link.left in self.confirmed))
        else:
            ruling = Ruling("unchecked", found.reason, link.left)
        is_altered = role.kind is Kind.RESTATED and role.reason and not role.is_guess
        is_open = ruling.verdict == "unchecked" and not (ruling.remarks or ruling.advice)
        if is_open and not is_altered:
            doubt = doubt_about(self.assessor, link, found, ruling.reason)
            ruling = replace(ruling, remarks=(doubt,)) if doubt else ruling
        if ruling.verdict == "unchecked" and (is_altered or (role.is_guess and not ruling.remarks)):
            ruling = Ruling("given", role.reason, step)
        is_between = self.chain.antecedent and link.sign in BOUNDS  # each end is its own claim
        if not found.holds and ruling.remarks and not is_between:
            self.last_good = link.left
        if not (alone and ruling.verdict in ("proved", "tested")) or link != Link(
            step, "=", step + 1
        ):
            self.unbroken = link.right
        return self.annotated(ruling, link, found)

    def from_earlier(self, link: Link, alone: Assessment) -> Assessment:
        try:
            return from_earlier(self.assessor, link) or alone
        except Exhausted:
            if alone.holds:
                return alone
            raise

    def assessed(self, step: int) -> tuple[Link, Assessment]:
        """A step that fails against a blamed line is judged against the last good line."""
        link = Link(step, self.chain.signs[step].text, step + 1)
        found = self.assessor.assess(link)
        if not found.holds and self.last_good is not None:
            if wider := self.assessor.link(self.last_good, link.right):
                against = self.assessor.assess(wider)
                self.last_good = None if against.holds else self.last_good
                if against.holds or (step not in self.confirmed and step in self.blamed):
                    return wider, against
        return link, found

    def annotated(self, ruling: Ruling, link: Link, found: Assessment) -> Ruling:
        chain = self.chain
        self.blamed |= {link.right} if ruling.verdict in ("refuted", "conditional") else set()
        own = [link.left, link.right] if link.right == 1 and not chain.carried else [link.right]
        braces = (span for place in own for span in invisible_braces(chain.sides[place].tree))
        warnings = [Remark("warning", "invisible-braces", _INVISIBLE, span) for span in braces]
        left, right = (self.assessor.main.sides[place] for place in (link.left, link.right))
        reading = ""
        if left.term and right.term:
            reading = f"{self.shown(left, link.left)} {link.sign} {self.shown(right, link.right)}"
        reading = natural_as_ln(reading) if chain.context.log_base else reading
        decided = ruling.verdict != "given" and (ruling.verdict != "unchecked" or ruling.remarks)
        used = ruling.used or (tuple(dict.fromkeys(found.used())) if decided else ())
        if chain.unit and decided and link.right == len(chain.signs):
            used += (Used(say("{x} is a unit", x=chain.unit), "notation", guessed=True),)
        return replace(ruling, reading=reading, used=used, remarks=(*ruling.remarks, *warnings))

    def shown(self, side: Read, place: int) -> str:
        """As it was written, if it was read with names that are not the author's."""
        assert side.term
        keys, text = self.assessor.main.inference.keys, latex(side.term)
        made_up = (
            n
            for n in walk(side.term)
            if isinstance(n, t.Ref) and n.name not in keys and len(n.name) > 2
        )
        is_foreign = side.trace.joint or any(
            not t.is_unnamed(ref) or ref.name in text for ref in made_up
        )
        return self.chain.sides[place].text if is_foreign else text


def _can_hold(found: Assessment) -> bool:
    """Whether its sides can meet at all, as those of `2 + 2 = 5` cannot."""
    if not found.posed or not found.point or not found.question:
        return True
    if (
        any(found.question.gaps(found.posed))
        or found.posed.claim.relation != "="
        and any(found.question.names)
    ):
        return True
    lowered = found.question.reading.r.lowered
    # A plain definition may be only an example, and the premise about any such thing.
    is_loose = any(lowered[name].said.source <= Source.PLAIN for name in found.posed.definitions)
    return is_loose or not is_constant(t.minus(*found.posed.shown))
