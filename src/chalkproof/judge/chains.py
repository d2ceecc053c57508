"""Judges the steps of a chain in turn, so that one slip gives one error, on its own line."""

from collections.abc import Callable, Collection
from dataclasses import replace

from chalkproof.evaluate import describe, show_apart
from chalkproof.judge import excuses
from chalkproof.judge.assess import Assessment, Assessor, Link, composed
from chalkproof.judge.counterexamples import counterexample
from chalkproof.judge.decide import decide, sample
from chalkproof.judge.repair import Repair, next_verdict, repair
from chalkproof.judge.rulings import Mend, Remark, Ruling
from chalkproof.meaning.chain import Chain, Role
from chalkproof.meaning.reading import Side
from chalkproof.meaning.resolver import Doubt
from chalkproof.meaning.roles import has_derivative
from chalkproof.meaning.scope import Assumed
from chalkproof.meaning.steps import decimals_in, rounding_error
from chalkproof.notation.atoms import Unreadable, spell
from chalkproof.notation.printer import latex, natural_as_ln
from chalkproof.results import Counterexample
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim
from chalkproof.terms.traverse import free_names, walk

OVER_BUDGET = "it took too long, or the process that was judging it stopped"
NOT_AN_IDENTITY = "not an identity; if it is a premise, `assume` it"
_UNSTATED = "this holds only under a condition that is not stated"
_RESTATED = "it differs from the earlier definition; if it is a new one, write `:=`"
_MESSAGES = {
    "wrong-step": "this line does not follow from the one before",
    "never-defined": "the two sides are never both defined",
}


def judge_chain(
    chain: Chain, abandoned: Collection[int] = (), announce: Callable[[int], None] = lambda _: None
) -> list[Ruling]:
    """`announce` hears of each step before it is begun; an `abandoned` one is not tried."""
    judge: _Judge | None = None
    rulings = []
    for step, role in enumerate(chain.roles):
        announce(step)
        try:
            if role.kind == "given":
                ruling = Ruling("given", role.reason, step)
            elif step in abandoned:
                ruling = Ruling("unchecked", OVER_BUDGET, step)
            elif any(entry.contradicts for entry in chain.scope.assumptions):
                ruling = Ruling("unchecked", "its assumptions contradict each other", step)
            else:
                judge = judge or _Judge(chain)
                ruling = judge.rule(step, role)
        except Unreadable as fault:
            ruling = Ruling("unchecked", str(fault), step)
        except RecursionError:
            ruling = Ruling("unchecked", "it is nested too deeply", step)
        rulings.append(ruling)
    return rulings


class _Judge:
    def __init__(self, chain: Chain) -> None:
        self.chain = chain
        self.assessor = Assessor(chain)
        self.sides = self.assessor.main.sides
        self.last_good: int | None = None  # the side before a blamed one, while the slip lasts
        self.confirmed: set[int] = set()  # sides that were reached by a step that holds
        self.unbroken = 0  # the first side of the run of equalities that have held

    def link(self, left: int, right: int) -> Link | None:
        signs = [sign.text for sign in self.chain.signs[left:right]]
        sign = signs[0] if len(signs) == 1 else composed(signs)
        return Link(left, sign, right) if sign and right < len(self.sides) else None

    def rule(self, step: int, role: Role) -> Ruling:
        link = Link(step, self.chain.signs[step].text, step + 1)
        found = self.assessor.assess(link)
        if not found.holds and self.last_good is not None:
            wider = self.link(self.last_good, link.right)
            against = self.assessor.assess(wider) if wider else None
            if wider and against and (against.holds or step not in self.confirmed):
                link, found = wider, against
                self.last_good = None if against.holds else self.last_good
        if found.holds:
            ruling = self.held(link, found)
            self.confirmed.add(link.right)
        elif found.verdict == "refuted" and role.kind != "optional":
            ruling = self.failed(link, found, role)
        else:
            ruling = Ruling("unchecked", found.reason, link.left)
        if role.kind == "optional" and ruling.verdict != "proved":
            ruling = Ruling("given", role.reason, step)
        if role.kind == "restatement" and role.reason and ruling.verdict == "unchecked":
            ruling = Ruling("given", role.reason, step)
        if ruling.verdict in ("refuted", "conditional") and not found.holds:
            self.last_good = link.left
        if not found.holds or link.sign != "=" or link.left != step:
            self.unbroken = link.right
        return self.annotated(ruling, link, found)

    def annotated(self, ruling: Ruling, link: Link, found: Assessment) -> Ruling:
        left, right = self.sides[link.left], self.sides[link.right]
        remarks = list(ruling.remarks)
        opens = link.right == 1 and not self.chain.carried
        braces = [*left.invisible, *right.invisible] if opens else list(right.invisible)
        for brace in dict.fromkeys(braces):
            message = r"these braces group the terms but are not printed: write \{ and \}"
            remarks.append(Remark("warning", "invisible-braces", message, (brace.start, brace.end)))
        reading = (
            f"{latex(left.term)} {link.sign} {latex(right.term)}"
            if left.term and right.term
            else ""
        )
        used = set(found.posed.claim.assumptions) if found.posed else set()
        main, scope = self.assessor.main, self.chain.scope
        texts = [entry.text for entry in scope.assumptions if used & set(main.assumed(entry))]
        texts += [entry.text for entry in self.assessor.antecedent]
        declared = (d for key, d in scope.declarations.items() if key in left.names | right.names)
        texts[:0] = dict.fromkeys(d.text for d in declared if d.firm and d.sizes)
        if scope.log_base:
            reading = natural_as_ln(reading)
            texts += [rf"\log = \log_{{{spell(scope.log_base)}}}"] * (r"\log" in reading)
        return replace(
            ruling,
            reading=reading,
            assumptions=(*texts, *ruling.assumptions),
            remarks=tuple(remarks),
        )

    def held(self, link: Link, found: Assessment) -> Ruling:
        assert found.posed
        claim = found.posed.claim
        if lost := excuses.lost_value(claim):
            return _conditional(link, f"this line is not defined at the assumed value {lost}", "")
        if self.chain.reversible and len(self.chain.signs) == 1:
            return self.both_ways(link, found)
        if (
            link.sign == "="
            and self.unbroken < link.left
            and not found.posed.rounded
            and _is_partial(claim.left)
        ):
            whole = Link(self.unbroken, "=", link.right)
            if self.assessor.status(self.assessor.main, whole) == "fails":
                posed = self.assessor.pose(self.assessor.main, whole)
                if not posed.rounded and not any(decimals_in(s.row) for s in self.sides):
                    self.unbroken = link.right
                    advice = excuses.condition_for(posed.claim) or ""
                    message = "this line equals the first only where those between are defined"
                    return _conditional(link, message, advice)
        return Ruling(found.verdict, found.reason, link.left)

    def both_ways(self, link: Link, found: Assessment) -> Ruling:
        """After ⇔, the relation before it must follow from this one too."""
        assert found.posed
        reading, claim = self.assessor.main, found.posed.claim
        before = [c for entry in self.assessor.antecedent for c in reading.assumed(entry)]
        if len(before) != 1 or not isinstance(before[0], t.Compare):
            return Ruling(
                "unchecked",
                "it follows from the relation before; the converse was not read",
                link.left,
            )
        others = [condition for condition in claim.assumptions if condition != before[0]]
        stated = t.Compare(claim.relation, claim.left, claim.right)
        converse = Claim(before[0].left, before[0].relation, before[0].right, (*others, stated))
        back = decide(converse)
        if back.verdict in ("proved", "tested"):
            weaker = found if back.verdict == "proved" else back
            return Ruling(weaker.verdict, weaker.reason, link.left)
        message = "this follows from the relation before it, but that does not follow from this"
        if back.point is None or found.doubts or self.chain.scope.premises[:-1]:
            return Ruling(
                "unchecked",
                "it follows from the relation before; the converse was not shown",
                link.left,
            )
        if advice := excuses.condition_for(converse):
            return _conditional(link, message + ", unless more is assumed", advice)
        values = Counterexample(
            describe(converse, back.point), *show_apart(converse.left, converse.right, back.point)
        )
        return Ruling(
            "refuted",
            message,
            link.left,
            remarks=(Remark("error", "wrong-step", message, None, values),),
        )

    def failed(self, link: Link, found: Assessment, role: Role) -> Ruling:
        doubts = list(found.doubts)
        soft = role.kind == "lone" and self.may_be_premise(link, found)
        quiet = Ruling("given", "a premise", link.left) if soft and not self.chain.display else None
        if excused := self.excused(link, found, doubts):
            return quiet if quiet and excused.verdict != "proved" else excused
        if firm := next((doubt for doubt in doubts if doubt.firm), None):
            return quiet or Ruling("unchecked", firm.reason, link.left)
        if role.kind == "restatement":
            doubts.insert(0, Doubt(_RESTATED))
        if not quiet and (base := excuses.other_log_base(self.assessor, link)):
            return _conditional(link, _UNSTATED, base, found)
        plain = not doubts and not quiet and not (soft and self.is_bound(link))
        if plain and (advice := excuses.usual_condition(found)):
            return _conditional(link, _UNSTATED, advice, found)
        if soft:
            doubts.insert(0, Doubt(NOT_AN_IDENTITY))
        surrounded = self.neighbours_agree(link)
        places = self.suspects(link, surrounded)
        telling = bool(doubts) and not surrounded
        mended = None
        if not telling or self.may_tell(link, soft):
            mended = repair(self.assessor, link, found, places, telling)
        if telling and not mended:
            return quiet or Ruling("unchecked", doubts[0].reason, link.left)
        if not plain and (advice := excuses.usual_condition(found)):
            return quiet or Ruling("unchecked", _UNSTATED, link.left, advice=advice)
        return self.refuted(link, found, mended, len(places) == 1 or self.next_holds(link))

    def suspects(self, link: Link, surrounded: bool) -> list[int]:
        """The sides that may hold the slip, the likelier first."""
        places = [link.right]
        if not surrounded and link.left not in self.confirmed:
            places.insert(0 if self.next_holds(link) else 1, link.left)
        return [p for p in places if self.chain.sides[p] and not (p == 0 and self.chain.carried)]

    def excused(self, link: Link, found: Assessment, doubts: list[Doubt]) -> Ruling | None:
        """Whether another reading, a rounding or a premise stated elsewhere makes it true."""
        assessor = self.assessor
        lenient = assessor.choices(link, lenient=True)
        for keys in dict.fromkeys(
            [frozenset({c.key}) for c in lenient] + [frozenset(c.key for c in lenient)]
        ):
            if keys and assessor.status(assessor.reading(keys), link) == "holds":
                question = next(choice.question for choice in lenient if choice.key in keys)
                if "brackets" in question and not doubts:
                    return _conditional(link, f"this holds only if {question}", "")
                return Ruling("unchecked", f"it holds if {question}", link.left)
        if rounded := self.within_rounding(link, found):
            return rounded
        premises = excuses.stated_premises(assessor, link, found)
        if premises.sufficient:
            return self.under_premises(link, premises.sufficient)
        if premises.undecided:
            doubts.append(Doubt(f"it may rest on {premises.undecided.text}; if so, `assume` that"))
        return None

    def under_premises(self, link: Link, premises: tuple[Assumed, ...]) -> Ruling:
        texts = tuple(entry.text for entry in premises)
        if all(entry.near for entry in premises) and self.chain.display:
            if (found := self.assessor.assess(link, premises)).holds:
                return Ruling(found.verdict, found.reason, link.left, assumptions=texts)
        advice = "assume " + ", ".join(texts)
        return Ruling(
            "unchecked",
            "it follows from a relation stated elsewhere; `assume` that",
            link.left,
            advice=advice,
        )

    def within_rounding(self, link: Link, found: Assessment) -> Ruling | None:
        """Plain arithmetic on figures that were rounded before this step."""
        left = self.sides[link.left]
        posed = found.posed
        if not posed or link.sign not in ("=", r"\approx") or free_names(t.Add(posed.shown)):
            return None
        whole = self.link(0, link.right)
        if (
            link.left
            and whole
            and decimals_in(left.row)
            and (first := self.assessor.assess(whole)).holds
        ):
            return Ruling(first.verdict, first.reason, 0)
        figures = [atom for atom in decimals_in(left.row) if len(atom.text.partition(".")[2]) > 1]
        if error := rounding_error(self.assessor.main, left, figures):
            slack = t.Add((error, posed.claim.right)) if posed.rounded else error
            if sample(Claim(t.call("abs", t.minus(*posed.shown)), "<=", slack)).status == "holds":
                return Ruling(
                    "unchecked",
                    "it holds only if its figures were rounded: show more digits",
                    link.left,
                )
        return None

    def may_be_premise(self, link: Link, found: Assessment) -> bool:
        sides = self.sides[link.left], self.sides[link.right]
        if found.posed and not any(map(free_names, found.posed.shown)):
            return not self.chain.display and any(side.names for side in sides)
        if not self.chain.display:
            return True
        definitions = self.chain.scope.definitions
        if any(name in definitions for side in sides for name in side.names):
            return False
        if found.code == "shape-mismatch" or any(
            has_derivative(side.row) or side.antiderivatives for side in sides
        ):
            return False
        assumed = [
            n for c in (found.posed.claim.assumptions if found.posed else ()) for n in walk(c)
        ]
        return not any(isinstance(node, t.Compare) and node.relation == "=" for node in assumed)

    def is_bound(self, link: Link) -> bool:
        """Like `x > 0` or `Σp = 1`, which a usual condition would only repeat."""
        sides = self.sides[link.left], self.sides[link.right]
        return (
            any(not side.names for side in sides)
            or min(len(side.row) for side in sides) == 1 == max(len(side.row) for side in sides)
            and not any(side.row[0].parts for side in sides)
        )

    def may_tell(self, link: Link, lone: bool) -> bool:
        """Whether an edit that mends the step could be evidence, and not an accident."""
        left, right = self.sides[link.left], self.sides[link.right]
        if link.sign not in ("=", r"\approx", r"\equiv", r"\propto"):
            return self.chain.display
        long_enough = min(len(spell(side.row)) for side in (left, right)) > 4
        return not lone or (_unknowns(left) == _unknowns(right) and long_enough)

    def neighbours_agree(self, link: Link) -> bool:
        across = self.link(link.left, link.right + 1)
        if across is None or across.sign != "=" or self.chain.roles[link.right].kind != "claim":
            return False
        if spell(self.sides[link.left].row) == spell(self.sides[across.right].row):
            return False
        return self.assessor.assess(across).verdict == "proved"

    def next_holds(self, link: Link) -> bool:
        following = self.link(link.right, link.right + 1)
        return (
            following is not None
            and following.sign == "="
            and self.assessor.assess(following).holds
        )

    def refuted(
        self, link: Link, found: Assessment, mended: Repair | None, anchored: bool
    ) -> Ruling:
        message = _MESSAGES.get(found.code) or f"the shapes do not fit: {found.reason}"
        if found.code == "wrong-step" and link.sign not in ("=", r"\approx", r"\equiv"):
            message = "this relation does not hold"
        elif found.code == "wrong-step" and link.right == 1 and not self.chain.carried:
            message = "the two sides are not equal"
        mend = self.mend(link, mended, anchored) if mended else None
        remark = Remark("error", found.code, message, None, counterexample(found), mend)
        return Ruling("refuted", message, link.left, remarks=(remark,))

    def mend(self, link: Link, mended: Repair, anchored: bool) -> Mend:
        outcome = "this step is proved" if mended.proved else "this step holds at every point tried"
        if mended.proved and mended.side == link.right and mended.mended:
            if next_verdict(self.assessor, link, mended.mended) == "proved":
                outcome = "this step and the next are proved"
        if not anchored and mended.side is not None:
            other = link.left + link.right - mended.side
            anchored = (
                repair(self.assessor, link, self.assessor.assess(link), [other], telling=True)
                is None
            )
        return Mend(mended.edit.start, mended.edit.end, mended.edit.text, outcome, anchored)


def _unknowns(side: Side) -> set[str]:
    return {name for name in side.names if not name.startswith(r"\dim")}


def _is_partial(term: t.Term) -> bool:
    """Whether it is undefined over a whole region, so that it can hide a difference."""
    return any(
        (isinstance(node, t.Call) and node.function in ("log", "sqrt", "root", "arcsin", "arccos"))
        or (
            isinstance(node, t.Pow)
            and not isinstance(node.exponent, t.Num)
            and node.base != t.Const("e")
        )
        for node in walk(term)
    )


def _conditional(link: Link, message: str, advice: str, found: Assessment | None = None) -> Ruling:
    remark = Remark(
        "warning", "conditional", message, None, counterexample(found) if found else None
    )
    return Ruling("conditional", message, link.left, advice=advice, remarks=(remark,))
