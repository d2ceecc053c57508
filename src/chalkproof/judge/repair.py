"""Searches for one small edit that mends a step, and checks it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from chalkproof.elaborate.reading import Read
from chalkproof.elaborate.steps import Question
from chalkproof.evaluate import Outcome
from chalkproof.judge import complex_values, edits, effort
from chalkproof.judge.answer import figure_for, formula_for
from chalkproof.judge.assess import Assessor, Link
from chalkproof.judge.decide import glance, replay, sample
from chalkproof.judge.edits import Edit, Family, Site
from chalkproof.judge.least import Assessment, Means
from chalkproof.judge.phrases import Phrases
from chalkproof.judge.reach import Needs, needs_of
from chalkproof.judge.usual import AMPLE_POINTS
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Row, Unreadable, atoms_in, rows_in, spell, summands
from chalkproof.syntax.change import changes
from chalkproof.syntax.everyday import MODULUS
from chalkproof.syntax.grammar import parse
from chalkproof.syntax.tex import atoms_of
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import size_of, walk

# Edits tried, times the size of the step: the same work on every machine.
BUDGET = 40_000
MOST_EDITS = 700
WORK = 400_000  # the evaluator's, in one search
_MOST_CLOSE = 12  # edits that are tried whatever the budget, as they make a line like the others
_LEAST_EDITS = 24
_EDIT_UNIT = 20  # of work, for each character of an edited side
_CLEAR_GAIN, _MOST_LIKELY = 3, 3
_OF_VALUES = ("=", r"\approx", r"\equiv")
_OTHER_SIGNS = {"<": (">", r"\le"), ">": ("<", r"\ge"), r"\le": (r"\ge",), r"\ge": (r"\le",)}


@dataclass(frozen=True)
class Repair:
    edit: Edit
    found: Assessment  # of the mended step
    side: int | None = None  # None if it is the sign that changes
    mended: Read | None = None

    @property
    def proved(self) -> bool:
        return self.found.verdict == "proved"

    @property
    def is_sure(self) -> bool:
        """Whether it is proved, or holds at so many points that no chance explains it."""
        posed = self.found.posed
        return self.proved or bool(posed and sample(posed.claim).defined >= AMPLE_POINTS)


class Repairer:
    def __init__(self, assessor: Assessor, link: Link, failure: Assessment) -> None:
        self.assessor, self.link, self.failure = assessor, link, failure
        self.chain = assessor.chain
        self._tried: set[tuple[int, str]] = set()
        self._work = 0
        self._known_needs: dict[int, Needs | None] = {}

    def search(
        self, places: Sequence[int], families: Sequence[Family], share: float = 1
    ) -> Iterator[Repair]:
        """Edits the sides at `places`, the likeliest edit first, with a `share` of the budget."""
        limit, count = self._work + WORK * max(share, 0.25), int(self._allowance() * share)
        ranked = self._ranked(places, families)
        close = sum(gain > 0 for gain, _, _ in ranked[:_MOST_CLOSE])
        count = max(count, _LEAST_EDITS * bool(share), close)
        # Of those, first the ones that write nothing which the lines around do not have.
        for _, place, edit in sorted(ranked[:count], key=lambda one: one[0] < 0):
            if self._work > limit or effort.left() < effort.RESERVE:
                break
            if (needs := self._needs(place)) and not needs.are_met_by(edit):
                continue
            if found := self._checked(place, edit, self._applied(place, edit)):
                yield found

    def _needs(self, place: int) -> Needs | None:
        if place not in self._known_needs:
            is_left = place == self.link.left
            self._known_needs[place] = needs_of(self.chain.text, self.failure, is_left)
        return self._known_needs[place]

    def likeliest(self) -> Iterator[tuple[Edit, Row]]:
        """The few edits that make the right side much more like its neighbours, and their rows."""
        for gain, place, edit in self._ranked([self.link.right], edits.SLIGHT)[:_MOST_LIKELY]:
            row = atoms_of(self._applied(place, edit))
            if gain >= _CLEAR_GAIN and row and not self._is_trivial(row, self.link.left):
                yield edit, row

    def _allowance(self) -> int:
        posed = self.failure.posed
        size = sum(map(size_of, posed.shown)) if posed and not self.assessor.context.joint else 50
        size += sum(s.size_of(self.assessor.trees[p]) for p in (self.link.left, self.link.right))
        nodes = (node for side in (posed.shown if posed else ()) for node in walk(side))
        if any(isinstance(node, t.Integral | t.Limit) or node == t.INFINITY for node in nodes):
            size += 200
        return max(min(MOST_EDITS, BUDGET // size), 40)

    def _ranked(
        self, places: Sequence[int], families: Sequence[Family]
    ) -> list[tuple[int, int, Edit]]:
        """With its gain and its side: first those that gain, then those where the sides differ."""
        pairs = changes(*(self.assessor.trees[p] for p in (self.link.left, self.link.right)))
        found: dict[tuple[int, int, Edit], tuple[bool, int]] = {}
        for place in places:
            site = self._site(place)
            spans = [pair[place == self.link.right].span for pair in pairs]
            for edit in dict.fromkeys(edit for family in families for edit in family(site)):
                is_near = any(not x or (x[0] <= edit.end and edit.start <= x[1]) for x in spans)
                gain = self._phrases.gain(edit) if is_near else -1
                found[gain, place, edit] = not is_near, -max(gain, 0)
        return sorted(found, key=found.__getitem__)

    @cached_property
    def _phrases(self) -> Phrases:
        context = self.assessor.context
        said = (*context.definitions.values(), *context.premises, *self.assessor.premises)
        own = {spell(side.row) for side in self.chain.sides[1:]}
        others = {one.text for one in said if not any(map(one.text.endswith, own))}
        return Phrases(self.chain.text, others)

    def _site(self, place: int) -> Site:
        chain, link = self.chain, self.link
        near = [p for p in (link.left, link.right, link.right + 1, 0) if p < len(chain.sides)]
        names: dict[str, None] = {}
        for position in sorted(near, key=lambda p: p == place):
            for atom in filter(edits.is_variable, atoms_in(chain.sides[position].row)):
                if not (position == 0 and chain.carried):
                    names[chain.text[atom.start : edits.name_end(chain.text, atom)]] = None
        said = [
            one.said for one in self.assessor.main.r.lowered.values() if not one.said.is_notation
        ]
        premises = (*self.assessor.premises, *self.failure.facts)
        others = [atoms_of(one.text) for one in (*said, *premises)]
        for atom in (atom for row in others for atom in atoms_in(row)):
            if edits.is_variable(atom) and not atom.sup:
                names[spell((atom,))] = None
        names |= {key.latex: None for key in chain.context.definitions if "#" not in key.latex}
        usable = [x for x in names if x.count("{") == x.count("}") and x not in ("e", "I")]
        neighbours = [chain.sides[p].row for p in near if p != place] + others
        is_complex = bool(self.failure.posed and self.failure.posed.pairs)
        return Site(chain.text, chain.sides[place].row, usable[:20], neighbours, is_complex)

    def value(self) -> Repair | None:
        """The value of the left side, in place of the right."""
        link, posed, point = self.link, self.failure.posed, self.failure.point
        if not posed or not point or link.sign not in _OF_VALUES or posed.failure:
            return None
        side = self.chain.sides[link.right]
        if posed.pairs:
            text = complex_values.written(
                posed.pairs[0], point, complex_values.unit_in(self.failure)
            )
        else:
            text = figure_for(side, posed.shown, point, link.sign != "=")
            text = text or (formula_for(posed.shown[0]) if link.left == 0 else None)
        row = [atom for atom in side.row if atom.kind != "unit" and atom.text != MODULUS]
        if not (text and row):
            return None
        edit = Edit(row[0].start, row[-1].end, text)
        return self._checked(link.right, edit, self._applied(link.right, edit))

    def other_sign(self) -> Repair | None:
        link = self.link
        sign = self.chain.signs[link.right - 1]
        for other in _OTHER_SIGNS.get(sign.text, ()) if link.left == link.right - 1 else ():
            if (found := self.assessor.assess(Link(link.left, other, link.right))).holds:
                return Repair(Site(self.chain.text, (), (), ()).over(sign, other), found)
        return None

    def _checked(self, place: int, edit: Edit, text: str) -> Repair | None:
        if (place, text) in self._tried:
            return None
        self._tried.add((place, text))
        link, reading = self.link, self.assessor.main
        other = link.left + link.right - place
        effort.spend(_EDIT_UNIT * len(text))
        try:
            row = atoms_of(text)
            if not row or self._is_trivial(row, other):
                return None
            side = reading.edited(parse(row))
            if side.term is None or not self._is_familiar(side, place):
                return None
            left, right = (
                side if p == place else reading.sides[p] for p in (link.left, link.right)
            )
            question = Question(reading, left, link.sign, right)
            is_mismatch = self.failure.code == "shape-mismatch"
            claim = question.pose(
                Means(question).full if is_mismatch else self.failure.extent
            ).claim
        except Unreadable:
            return None
        if (point := self.failure.point) and not self._holds(replay(claim, point)):
            return None
        if not self._holds(glance(claim)):
            return None
        found = self.assessor.between(reading, left, link.sign, right)
        found = replace(found, facts=tuple(replace(x, guessed=True) for x in self.failure.facts))
        return Repair(edit, found, place, side) if found.holds else None

    def _holds(self, outcome: Outcome) -> bool:
        self._work += outcome.work
        return outcome.status == "holds"

    def _applied(self, place: int, edit: Edit) -> str:
        return _applied(self.chain.text, self.chain.sides[place].row, edit)

    def _is_trivial(self, row: Row, other: int) -> bool:
        """`a = a` and `a = 0 + a` say nothing, and nor does a return to an earlier line."""
        sides, text = self.chain.sides, spell(row)
        repeats = any(text == side.text for side in sides[: self.link.right + 1])
        repeats |= _cancels(row) and not _cancels(*(side.row for side in sides))
        return repeats or sides[other].text in map(spell, summands(row))

    def _is_familiar(self, side: Read, place: int) -> bool:
        """Whether it brings no name but members of the known ones, and no new ambiguity."""
        reading = self.assessor.main
        keys, old = reading.inference.keys, reading.sides[place]
        known = frozenset[str]().union(*(one.names for one in reading.sides), reading.r.lowered)
        stems = {keys[name].stem for name in known & keys.keys()}
        fresh = (keys[name].stem for name in (side.names - known) & keys.keys())
        count = [sum(choice.even for choice in one.trace.choices) for one in (side, old)]
        return stems.issuperset(fresh) and count[0] <= count[1]

    def beside(self, repair: Repair, other: int) -> Assessment | None:
        """The step between a mended line and its neighbour."""
        place, reading = repair.side, self.assessor.main
        if place is None or repair.mended is None or other < 0:
            return None
        if not (link := self.assessor.link(min(place, other), max(place, other))):
            return None
        left, right = (
            repair.mended if p == place else reading.sides[p] for p in (link.left, link.right)
        )
        return self.assessor.between(reading, left, link.sign, right)


def _cancels(*rows: Row) -> bool:
    """Whether one adds a term and takes it away again, or divides by its last factor."""
    for row in (inner for outer in rows for inner in rows_in(outer)):
        for top, bottom in (atom.parts for atom in row if atom.text == r"\frac"):
            if len(top) > len(bottom) > 1 and spell(top[-len(bottom) :]) == spell(bottom):
                if len(list(summands(top))) == 1:
                    return True
        signs = ["+", *(atom.text for atom in row if atom.text in ("+", "-"))]
        terms = set(zip(signs, map(spell, summands(row)), strict=True))
        if any(("+", text) in terms for sign, text in terms if sign == "-"):
            return True
    return False


def _applied(text: str, row: Row, edit: Edit) -> str:
    """The side's own text with the edit made: what lies between its atoms is left out."""
    pieces, reached = [], row[0].start
    for atom in row:
        gap = text[reached : atom.start]
        pieces.append(
            gap if not gap.strip() else r"\,".ljust(len(gap)) if atom.spaced else " " * len(gap)
        )
        pieces.append(text[max(reached, atom.start) : atom.end])
        reached = max(reached, atom.end)
    own, start = "".join(pieces), row[0].start
    return own[: edit.start - start] + edit.text + own[edit.end - start :]


def changed_share(left: s.Tree, right: s.Tree) -> float:
    """How much of two lines differs, from 0 to 1."""
    changed = sum(s.size_of(tree) for pair in changes(left, right) for tree in pair)
    return changed / (s.size_of(left) + s.size_of(right))
