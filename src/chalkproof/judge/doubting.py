"""A display that is left open may still be suspect, for how it is written."""

from contextlib import suppress
from dataclasses import replace

from chalkproof.bind.chain import Chain
from chalkproof.bind.cues import DENYING, Cue
from chalkproof.judge.accidents import Change
from chalkproof.judge.assess import Assessor, Link
from chalkproof.judge.chance import Assessors
from chalkproof.judge.earlier import from_earlier
from chalkproof.judge.effort import Exhausted
from chalkproof.judge.failure import SHORT
from chalkproof.judge.least import Assessment
from chalkproof.judge.repair import Repairer
from chalkproof.judge.rulings import NO_RULE, Mend, Remark
from chalkproof.messages import say
from chalkproof.results import SUSPECT
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Row, Unreadable, atoms_in
from chalkproof.syntax.side import Side

_MISCOPIED = say("this line is one token from following")
_ONLY = Link(0, "=", 1)


def doubt_about(assessor: Assessor, link: Link, found: Assessment, reason: str) -> Remark | None:
    chain = assessor.chain
    if not chain.display or chain.context.cues & {*DENYING, Cue.EXHIBITED}:
        return None
    return _unclosed(chain, link) or _miscopied(assessor, link, found, reason)


def _unclosed(chain: Chain, link: Link) -> Remark | None:
    """It opens a bracket that its formula never closes, or the reverse."""
    own = [link.right, *[0] * (link.right == 1 and not chain.carried)]
    marks = (x for place in own for x in atoms_in(chain.sides[place].row) if x.kind == "mark")
    balance = sum(map(chain.text.count, "([")) - sum(map(chain.text.count, ")]"))
    lone = next((x for x in marks if x.text in tuple("([" if balance > 0 else ")]")), None)
    if not (lone and balance):
        return None
    message = say("its {code} has no partner", code=lone.text)
    return Remark("warning", SUSPECT, message, (lone.start, lone.end), None, None, NO_RULE, 60)


def _miscopied(assessor: Assessor, link: Link, found: Assessment, reason: str) -> Remark | None:
    """With a token as its neighbours have it, it is read anew and proved."""
    length = sum(s.size_of(assessor.trees[place]) for place in (link.left, link.right))
    if link.sign != "=" or length < SHORT or not assessor.chain.sides[link.right].row:
        return None
    for edit, row in Repairer(assessor, link, found).likeliest():
        with suppress(Unreadable, Exhausted):
            if _is_proved(assessor, link, row):
                mend = Mend(edit.start, edit.end, edit.text, say("this step is proved"), False)
                message = say("{why}; but {what}", why=_MISCOPIED, what=reason)
                return Remark("warning", SUSPECT, message, None, None, mend, NO_RULE, 40)
    return None


def _is_proved(old: Assessor, link: Link, row: Row) -> bool:
    sides = (Side(row) if p == link.right else side for p, side in enumerate(old.chain.sides))
    chain = replace(old.chain, sides=tuple(sides))
    # Few edits help, and two lines are quicker to read than their chain.
    if chain.sides[2:] and not _follows(Assessors(_anew(_alone(chain, link))).of(_ONLY), _ONLY):
        return False
    new = Assessors(_anew(chain)).of(link)
    before, after = (one.main.sides[link.right] for one in (old, new))
    change = Change(new.main, before, after, new.main.sides[link.left], "")
    return not (change.is_senseless or change.drops_a_mark) and _follows(new, link)


def _anew(chain: Chain) -> Assessor:
    return Assessor(chain).without_unread_guesses()


def _alone(chain: Chain, link: Link) -> Chain:
    own = slice(link.right - 1, link.right)
    return replace(
        chain,
        sides=(chain.sides[link.left], chain.sides[link.right]),
        signs=chain.signs[own],
        roles=chain.roles[own],
        antecedent=None if link.left else chain.antecedent,
    )


def _follows(assessor: Assessor, link: Link) -> bool:
    return assessor.assess(link).verdict == "proved" or from_earlier(assessor, link) is not None
