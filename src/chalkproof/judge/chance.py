"""Chooses, for each step, between probability calculus and densities as unknown functions."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from chalkproof.elaborate.probability.census import is_about_probability
from chalkproof.elaborate.probability.densities import ALL_INDEPENDENT
from chalkproof.elaborate.steps import Question
from chalkproof.elaborate.trace import Gap, Width
from chalkproof.judge.assess import Assessor, Link
from chalkproof.judge.decide import glance
from chalkproof.judge.least import Assessment
from chalkproof.messages import say
from chalkproof.syntax.atoms import Unreadable

_STRICT = ("<", ">", r"\ne")  # a density may be 0, as those of a joint are not
INDEPENDENCE = Gap(say("it holds if its variables are independent"), Width.WIDE)


class Assessors:
    """The plain reading comes first: it is quicker, and has the author's own definitions."""

    def __init__(self, plain: Assessor) -> None:
        self._plain = plain

    @cached_property
    def _joint(self) -> Assessor | None:
        plain = self._plain
        if plain.chain.generated or not is_about_probability(plain.trees, plain.context):
            return None
        return Assessor(plain.chain, context=replace(plain.context, joint=tuple(plain.trees)))

    def of(self, link: Link) -> Assessor:
        plain, joint = self._plain, self._joint
        if link.sign in _STRICT or joint is None or plain.assess(link).verdict == "proved":
            return plain
        try:
            sides = [joint.main.sides[place] for place in (link.left, link.right)]
        except Unreadable:
            return plain
        if not (all(side.term for side in sides) and any(side.trace.joint for side in sides)):
            return plain
        found = joint.assess(link)
        if found.verdict == "proved":
            return joint
        is_beyond = any(gap.width is Width.TOTAL for side in sides for gap in side.trace.gaps)
        is_decided = found.holds or found.point
        return plain if is_beyond or plain.assess(link).holds or not is_decided else joint


def needs_independence(assessor: Assessor, link: Link, found: Assessment) -> bool:
    """Whether an equation that fails would hold if all its variables were independent."""
    if not assessor.context.joint or link.sign not in ("=", r"\propto"):
        return False
    with suppress(Unreadable):
        reading = assessor.reading(frozenset({ALL_INDEPENDENT}))
        question = Question(reading, reading.sides[link.left], link.sign, reading.sides[link.right])
        return glance(question.pose(found.extent).claim).status == "holds"
    return False
