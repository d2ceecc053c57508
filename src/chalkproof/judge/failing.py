"""A step that fails is a slip only if nothing else explains it."""

from functools import cached_property

from chalkproof.judge import excuses
from chalkproof.judge.assess import EQUALITIES, Assessment, Assessor, Link
from chalkproof.judge.counterexamples import counterexample
from chalkproof.judge.decide import sample
from chalkproof.judge.evidence import LONG
from chalkproof.judge.premises import can_prove, stated_premises
from chalkproof.judge.repair import Repair, next_verdict, repair
from chalkproof.judge.rulings import Mend, Remark, Ruling, conditional
from chalkproof.meaning.chain import Role
from chalkproof.meaning.resolver import Doubt
from chalkproof.meaning.roles import has_derivative
from chalkproof.meaning.steps import decimals_in, rounding_error
from chalkproof.notation.atoms import atoms_in, spell
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim
from chalkproof.terms.traverse import free_names, walk
from chalkproof.terms.tree import UNNAMED_SIZE

_NOT_AN_IDENTITY = "not an identity; if it is a premise, `assume` it"
_RESTATED = Doubt("it differs from the earlier definition; if it is a new one, write `:=`")
_TO_SOLVE = Doubt("it may be an equation to solve")
_REUSED = Doubt("its letters may have a new meaning here; if not, define them with `:=`")
_UNSTATED = "this holds only under a condition that is not stated"


class Failure:
    def __init__(
        self, assessor: Assessor, link: Link, found: Assessment, role: Role, trusted: bool
    ) -> None:
        """The left side is `trusted` if a step that holds has led to it."""
        self.assessor, self.link, self.found = assessor, link, found
        self.role, self.trusted = role, trusted
        self.chain = assessor.chain
        self.left, self.right = (assessor.main.sides[p] for p in (link.left, link.right))
        self.doubts = list(found.doubts)
        self.loose = role.kind == "lone" and self.may_be_premise()
        self.quiet = self.loose and (not self.chain.display or bool(role.reason))

    def ruling(self) -> Ruling:
        ruling = self.excused() or self.weighed()
        if self.quiet and ruling.verdict not in ("proved", "refuted"):
            return Ruling("given", "a premise", self.link.left)
        return ruling

    def unchecked(self, reason: str, advice: str = "") -> Ruling:
        return Ruling("unchecked", reason, self.link.left, advice=advice)

    def conditional(self, advice: str) -> Ruling:
        return conditional(self.link.left, _UNSTATED, advice, counterexample(self.found))

    def excused(self) -> Ruling | None:
        """Whether another reading, a rounding or a condition in the prose makes it true."""
        if self.quiet and not self.may_tell():
            return self.unchecked("")
        return self.read_leniently() or self.rounded() or self.under_conditions()

    def read_leniently(self) -> Ruling | None:
        assessor = self.assessor
        lenient = assessor.choices(self.link, lenient=True)
        for group in [*([choice] for choice in lenient), *[lenient] * (len(lenient) > 1)]:
            reading = assessor.reading(frozenset(choice.key for choice in group))
            if assessor.status(reading, self.link) == "holds":
                if group[0].warns and not self.doubts:
                    return conditional(self.link.left, f"this holds only if {group[0].question}")
                return self.unchecked(f"it holds if {group[0].question}")
        return None

    def rounded(self) -> Ruling | None:
        """Plain arithmetic on figures that were rounded before this step."""
        posed, decimals = self.found.posed, decimals_in(self.left.row)
        if not posed or not decimals or self.link.sign not in EQUALITIES or self.has_unknowns:
            return None
        whole = self.assessor.link(0, self.link.right)
        if self.link.left and whole and (first := self.assessor.assess(whole)).holds:
            return Ruling(first.verdict, first.reason, 0)
        figures = [atom for atom in decimals if len(atom.text.partition(".")[2]) > 1]
        if error := rounding_error(self.assessor.main, self.left, figures):
            slack = t.Add((error, posed.claim.right)) if posed.rounded else error
            if sample(Claim(t.call("abs", t.minus(*posed.shown)), "<=", slack)).status == "holds":
                return self.unchecked("it holds only if its figures were rounded: show more digits")
        return None

    def under_conditions(self) -> Ruling | None:
        """Under what the prose says of this display, or what its section supposes."""
        if not self.chain.display or not self.found.posed:
            return None
        stated = self.chain.scope.premises
        groups = [tuple(entry for entry in stated if entry.near)]
        if not self.quiet and not any(doubt.firm for doubt in self.doubts):
            current = [entry for entry in stated if not entry.lapsed]
            group = stated_premises(self.assessor, self.link, current).sufficient
            # Several may include what an exercise asks to show, or leave only a trivial case.
            if len(group) == 1 and can_prove(self.assessor, self.link, group):
                groups.append(group)
        for group in filter(None, groups):
            if (found := self.assessor.assess(self.link, group)).holds:
                texts = tuple(entry.text for entry in group)
                return Ruling(found.verdict, found.reason, self.link.left, assumptions=texts)
        return None

    def weighed(self) -> Ruling:
        """With a doubt, only evidence makes it a slip. The dearer searches come last."""
        doubts = self.doubts
        if self.role.kind == "restatement":
            doubts.insert(0, _RESTATED)
        if (
            len(self.chain.signs) > 1
            and self.link.sign == "="
            and self.has_unknowns
            and self.right.term
            and not self.right.names
        ):
            doubts.append(_TO_SOLVE)
        if self.chain.antecedent and not self.chain.display:
            doubts.append(Doubt("it may rest on the sentence around it", firm=True))
        if self.role.kind == "lone" and not self.loose and self.rests_on_plain_definitions():
            doubts.append(_REUSED)
        if (
            not self.quiet
            and not any(doubt.firm for doubt in doubts)
            and (base := excuses.other_log_base(self.assessor, self.link))
        ):
            return self.conditional(base)
        plain = not doubts and not self.quiet and not (self.loose and self.is_bound())
        if not plain and not self.has_evidence():
            return self.unchecked(self.reason)
        premises = stated_premises(self.assessor, self.link, self.chain.scope.premises)
        if premises.sufficient:
            advice = "assume " + ", ".join(entry.text for entry in premises.sufficient)
            return self.unchecked("it follows from a relation stated elsewhere", advice)
        if premises.undecided:
            doubts.append(Doubt(f"it may rest on {premises.undecided.text}; if so, `assume` that"))
        if usual := excuses.usual_condition(self.found):
            return self.conditional(usual) if plain else self.unchecked(_UNSTATED, usual)
        if (doubts or self.loose) and not self.has_evidence():
            return self.unchecked(self.reason)
        mended = self.telling_edit if (doubts or self.loose) and not self.surrounded else None
        mended = mended or repair(self.assessor, self.link, self.found, self.suspects, False)
        mend = self.mend(mended) if mended else None
        remark = Remark(
            "error", self.found.code, self.message, None, counterexample(self.found), mend
        )
        return Ruling("refuted", self.message, self.link.left, remarks=(remark,))

    @property
    def reason(self) -> str:
        gravest = sorted(self.doubts, key=lambda doubt: not doubt.firm)
        return gravest[0].reason if gravest else _NOT_AN_IDENTITY

    def has_evidence(self) -> bool:
        if any(doubt.firm for doubt in self.doubts):
            long = self.chain.display and sum(self.lengths) >= LONG and self.link.sign == "="
            return long and self.telling_edit is not None
        # A new name may stand for just what makes the lines on either side agree with this one.
        enclosed = self.surrounded and not (self.doubts and self.new_names)
        return enclosed or self.telling_edit is not None

    @property
    def new_names(self) -> frozenset[str]:
        return self.right.names - self.left.names.union(self.assessor.main.definitions)

    @cached_property
    def telling_edit(self) -> Repair | None:
        found = None
        if self.may_tell():
            found = repair(self.assessor, self.link, self.found, self.suspects, telling=True)
        if (
            not found
            and self.role.kind == "lone"
            and set(self.doubts) <= {_REUSED}
            and self.is_substantial()
        ):
            found = repair(self.assessor, self.link, self.found, self.suspects, telling=False)
        return found if found and found.proved else None

    @property
    def has_unknowns(self) -> bool:
        return not self.found.posed or any(map(free_names, self.found.posed.shown))

    def may_be_premise(self) -> bool:
        names = self.left.names | self.right.names
        if not self.has_unknowns:
            return not self.chain.display and bool(names)
        if not self.chain.display or self.role.reason:
            return True
        if names & self.chain.scope.definitions.keys() or not self.found.posed:
            return False
        if any(has_derivative(s.row) or s.antiderivatives for s in (self.left, self.right)):
            return False
        if all(s.names for s in (self.left, self.right)) and any(
            map(_is_closed_form, self.found.posed.shown)
        ):
            return False
        assumed = (node for c in self.found.posed.claim.assumptions for node in walk(c))
        return not any(isinstance(node, t.Compare) and node.relation == "=" for node in assumed)

    def rests_on_plain_definitions(self) -> bool:
        """Authors reuse a letter freely that they once set with `=`."""
        names, definitions = self.left.names | self.right.names, self.chain.scope.definitions
        plain = any(definitions[name].firmness == "plain" for name in names & definitions.keys())
        return plain and not any(has_derivative(side.row) for side in (self.left, self.right))

    @cached_property
    def lengths(self) -> list[int]:
        return [len(list(atoms_in(side.row))) for side in (self.left, self.right)]

    def is_bound(self) -> bool:
        """Like `x > 0`, `Σp = 1` or `A = Aᵀ`, which a usual condition would only repeat."""
        sides = self.left, self.right
        single = all(len(side.row) == 1 and not side.row[0].parts for side in sides)
        return single or not all(side.names for side in sides)

    def is_substantial(self) -> bool:
        """No premise of this size is a single edit, of any kind, from an identity by accident."""
        long = min(self.lengths) >= 5 and sum(self.lengths) >= 16
        return not self.quiet and self.link.sign == "=" and long

    def may_tell(self) -> bool:
        """Whether an edit that mends the step could be evidence, and not an accident."""
        if self.link.sign not in EQUALITIES:
            return self.chain.display and not self.quiet
        if (self.role.kind != "claim" or not self.chain.display) and sum(self.lengths) < (
            8 if self.chain.display else 12
        ):
            return False
        sides = self.left, self.right
        left, right = ({n for n in s.names if not n.startswith(UNNAMED_SIZE)} for s in sides)
        alike = left == right or (
            self.chain.display
            and not self.quiet
            and (len(left ^ right) == 1 or sum(self.lengths) >= LONG)
        )
        return not self.loose or (alike and all(len(spell(s.row)) > 4 for s in sides))

    @cached_property
    def surrounded(self) -> bool:
        """Whether the lines on either side of this one agree with each other."""
        across = self.assessor.link(self.link.left, self.link.right + 1)
        if (
            across is None
            or across.sign != "="
            or self.chain.roles[self.link.right].kind != "claim"
        ):
            return False
        if spell(self.left.row) == spell(self.chain.sides[across.right]):
            return False
        new = self.new_names
        names_it = len(self.right.row) == 1 and self.right.row[0].is_name
        if self.doubts and (names_it or len(new) > 1 or any(name.endswith(")") for name in new)):
            return False  # the line brings in names of its own, which is no slip
        return self.assessor.status(self.assessor.main, across) == "holds"

    @cached_property
    def carried_on(self) -> bool:
        """Whether the next line follows from this one."""
        following = self.assessor.link(self.link.right, self.link.right + 1)
        return (
            following is not None
            and following.sign == "="
            and self.assessor.assess(following).holds
        )

    @cached_property
    def suspects(self) -> list[int]:
        """The sides that may hold the slip, the likelier first."""
        places = [self.link.right]
        to_solve = bool(self.doubts or self.loose) and not self.right.names
        if not self.surrounded and not self.trusted and not to_solve:
            places.insert(0 if self.carried_on else 1, self.link.left)
        return [p for p in places if self.chain.sides[p] and not (p == 0 and self.chain.carried)]

    @property
    def message(self) -> str:
        if self.found.code == "shape-mismatch":
            return f"the shapes do not fit: {self.found.reason}"
        if self.found.code == "never-defined":
            return "the two sides are never both defined"
        if self.chain.antecedent:
            return "this does not follow from the relation before it"
        if self.found.posed and self.found.posed.failure:
            return self.found.posed.failure
        if self.link.sign not in EQUALITIES:
            return "this relation does not hold"
        opens = self.link.right == 1 and not self.chain.carried
        return (
            "the two sides are not equal"
            if opens
            else "this line does not follow from the one before"
        )

    def mend(self, mended: Repair) -> Mend:
        link, edit = self.link, mended.edit
        outcome = "this step is proved" if mended.proved else "this step holds at every point tried"
        if mended.proved and mended.side == link.right and mended.mended:
            if next_verdict(self.assessor, link, mended.mended) == "proved":
                outcome = "this step and the next are proved"
        others = [place for place in self.suspects if place != mended.side]
        alone = mended.side is None or not others or (self.carried_on and mended.side == link.left)
        alone = alone or repair(self.assessor, link, self.found, others, telling=True) is None
        return Mend(edit.start, edit.end, edit.text, outcome, alone and mended.small)


def _is_closed_form(term: t.Term) -> bool:
    """An integral, a limit or a sum of nothing unknown but parameters: one states its value."""
    nodes = list(walk(term))
    unknown = any(
        isinstance(node, t.Ref) and (node.args or node.shape != t.SCALAR) for node in nodes
    )
    return not unknown and any(isinstance(node, t.Integral | t.Limit | t.Reduce) for node in nodes)
