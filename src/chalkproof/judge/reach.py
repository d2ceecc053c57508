"""Tells from its letters alone that an edit cannot mend a step, which spares reading it."""

from collections.abc import Iterable
from dataclasses import dataclass

from chalkproof.bind.context import Context
from chalkproof.bind.keys import letter_of, letters_in
from chalkproof.elaborate.reading import Read, Reading
from chalkproof.evaluate import Point
from chalkproof.judge.decide import renamed_in, replay
from chalkproof.judge.edits import Edit
from chalkproof.judge.least import Assessment
from chalkproof.syntax import tree as s
from chalkproof.syntax.lexer import tokenize
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim
from chalkproof.terms.traverse import free_names, free_symbols, walk

_MOST_TRIED = 3  # letters of one side
_REMOVING = s.Derivative | s.Gradient | s.Integral | s.Limit | s.Evaluated | s.Reduction


@dataclass(frozen=True)
class Needs:
    """What every edit that mends one side must do."""

    context: Context
    text: str  # of the formula
    missing: frozenset[str] = frozenset()  # letters that the other side depends on: bring them in
    stray: frozenset[str] = frozenset()  # letters that only this side has, once: take them out

    def are_met_by(self, edit: Edit) -> bool:
        old = self.text[edit.start : edit.end]
        return self._has(edit.text, self.missing) and self._has(old, self.stray)

    def _has(self, text: str, letters: frozenset[str]) -> bool:
        if not letters:
            return True
        return letters <= self.context.reach(letter_of(token.text) for token in tokenize(text))


def needs_of(text: str, failure: Assessment, edits_left: bool) -> Needs | None:
    question, posed, point = failure.question, failure.posed, failure.point
    if not (question and posed and point) or posed.failure or posed.pairs:
        return None
    reading, both = (
        question.reading,
        [*zip((question.left, question.right), posed.shown, strict=True)],
    )
    (side, term), (other, other_term) = both if edits_left else both[::-1]
    tying = (x for x in posed.claim.assumptions if any(map(_ties, walk(x))))
    tied = _letters(reading, (name for condition in tying for name in free_names(condition)))
    own, others = _at_hand(reading, side, term), _at_hand(reading, other, other_term)
    missing = _felt(reading, other_term, point, letters_in(other.tree) - own - tied)
    written = [reading.context.reach([letter_of(x.stem)]) for x in s.names_in(side.tree)]
    lone = {x for x in letters_in(side.tree) - others - tied if sum(x in y for y in written) == 1}
    is_plain = not any(isinstance(node, _REMOVING) for node in s.walk(side.tree))
    stray = _felt(reading, term, point, lone) if is_plain else frozenset()
    return Needs(reading.context, text, missing, stray)


def _ties(node: t.Node) -> bool:
    return isinstance(node, t.OneOf) or (isinstance(node, t.Compare) and node.relation == "=")


def _letters(reading: Reading, names: Iterable[str]) -> set[str]:
    keys = reading.inference.keys
    return {keys[name].letter for name in names if name in keys}


def _at_hand(reading: Reading, side: Read, term: t.Term) -> set[str]:
    return reading.context.reach(letters_in(side.tree) | _letters(reading, free_names(term)))


def _felt(reading: Reading, term: t.Term, point: Point, letters: Iterable[str]) -> frozenset[str]:
    """Those of the letters whose values are seen to move the term."""
    keys = reading.inference.keys
    names = [
        name
        for name, ref in free_symbols(term).items()
        if name in keys and keys[name].letter in letters and ref.domain != "size"
    ]
    claims = {x: Claim(term, "=", renamed_in(term, frozenset({x}))) for x in names[:_MOST_TRIED]}
    moving = (x for x, claim in claims.items() if replay(claim, point).status == "fails")
    return frozenset(_letters(reading, moving))
