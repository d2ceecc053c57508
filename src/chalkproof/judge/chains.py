"""Judges the steps of a chain in turn, so that one slip gives one error, on its own line."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace

from chalkproof.judge.assess import Assessment, Assessor, Link
from chalkproof.judge.failing import failed
from chalkproof.judge.failure import Failure
from chalkproof.judge.passing import held
from chalkproof.judge.rulings import Remark, Ruling
from chalkproof.meaning.chain import Chain, Role
from chalkproof.meaning.sides import Side
from chalkproof.notation.atoms import Unreadable, spell
from chalkproof.notation.printer import latex, natural_as_ln

OVER_BUDGET = "it took too long, or the process that was judging it stopped"
_INVISIBLE = r"these braces group the terms but are not printed: write \{ and \}"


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
        self.last_good: int | None = None  # the side before a blamed one, while the slip lasts
        self.confirmed: set[int] = set()  # sides that were reached by a step that holds
        self.unbroken = 0  # the first side of the run of equalities that have held

    def rule(self, step: int, role: Role) -> Ruling:
        link, found = self.assessed(step)
        if found.holds:
            ruling = held(self.assessor, link, found, self.unbroken)
            self.confirmed.add(link.right)
        elif found.verdict == "refuted" and role.kind != "optional":
            ruling = failed(Failure(self.assessor, link, found, role), link.left in self.confirmed)
        else:
            ruling = Ruling("unchecked", found.reason, link.left)
        undecided = ruling.verdict == "unchecked" or (
            role.kind == "optional" and ruling.verdict != "proved"
        )
        if role.reason and undecided:
            ruling = Ruling("given", role.reason, step)
        if ruling.verdict in ("refuted", "conditional") and not found.holds:
            self.last_good = link.left
        stands_alone = found.holds and ruling.verdict in ("proved", "tested")  # with no premise
        if not stands_alone or link != Link(step, "=", step + 1):
            self.unbroken = link.right
        return self.annotated(ruling, link, found)

    def assessed(self, step: int) -> tuple[Link, Assessment]:
        """A step that fails against a blamed line is judged against the last good line."""
        link = Link(step, self.chain.signs[step].text, step + 1)
        found = self.assessor.assess(link)
        if not found.holds and self.last_good is not None:
            if wider := self.assessor.link(self.last_good, link.right):
                against = self.assessor.assess(wider)
                self.last_good = None if against.holds else self.last_good
                if against.holds or step not in self.confirmed:
                    return wider, against
        return link, found

    def annotated(self, ruling: Ruling, link: Link, found: Assessment) -> Ruling:
        main, scope = self.assessor.main, self.chain.scope
        left, right = main.sides[link.left], main.sides[link.right]
        opens = link.right == 1 and not self.chain.carried
        braces = dict.fromkeys([*left.invisible, *right.invisible] if opens else right.invisible)
        warnings = [
            Remark("warning", "invisible-braces", _INVISIBLE, (b.start, b.end)) for b in braces
        ]
        reading = f"{_shown(left)} {link.sign} {_shown(right)}" if left.term and right.term else ""
        used = set(found.posed.claim.assumptions) if found.posed else set()
        declared = (d for key, d in scope.declarations.items() if key in left.names | right.names)
        texts = [d.text for d in declared if d.firm and d.sizes]
        texts += [entry.text for entry in scope.assumptions if used & set(main.assumed(entry))]
        texts += [entry.text for entry in self.assessor.antecedent]
        texts += [
            text
            for key, text in sorted(main.resolver.supposed.items())
            if key in left.names | right.names
        ]
        if scope.log_base:
            reading = natural_as_ln(reading)
            texts += [rf"\log = \log_{{{spell(scope.log_base)}}}"] * (r"\log" in reading)
        assumptions = tuple(dict.fromkeys([*texts, *ruling.assumptions]))
        remarks = (*ruling.remarks, *warnings)
        return replace(ruling, reading=reading, assumptions=assumptions, remarks=remarks)


def _shown(side: Side) -> str:
    if side.term is None or side.antiderivatives or side.expects:
        return spell(side.row)
    return re.sub(r"\\vphantom\{[^()]*\}", "", latex(side.term))
