"""A step with a counterexample, and how far it looks like a claim at all."""

from functools import cached_property

from chalkproof.judge.assess import EQUALITIES, Assessment, Assessor, Link
from chalkproof.judge.evidence import LONG
from chalkproof.judge.rulings import Ruling
from chalkproof.meaning.chain import Role
from chalkproof.meaning.resolver import Doubt
from chalkproof.meaning.roles import has_derivative
from chalkproof.notation.atoms import atoms_in, spell
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import free_names, walk
from chalkproof.terms.tree import UNNAMED_SIZE

REUSED = Doubt("its letters may have a new meaning here; if not, define them with `:=`")
_RESTATED = Doubt("it differs from the earlier definition; if it is a new one, write `:=`")
_TO_SOLVE = Doubt("it may be an equation to solve")
_IN_A_SENTENCE = Doubt("it may rest on the sentence around it", firm=True)


class Failure:
    """It is `loose` if it may be a premise, and `quiet` if it is then only called `given`."""

    def __init__(self, assessor: Assessor, link: Link, found: Assessment, role: Role) -> None:
        self.assessor, self.link, self.found, self.role = assessor, link, found, role
        self.chain = assessor.chain
        self.left, self.right = (assessor.main.sides[p] for p in (link.left, link.right))
        self.doubts = list(found.doubts)
        self.loose = role.kind == "lone" and self.may_be_premise()
        self.quiet = self.loose and (not self.chain.display or bool(role.reason))

    def unchecked(self, reason: str, advice: str = "") -> Ruling:
        return Ruling("unchecked", reason, self.link.left, advice=advice)

    @property
    def is_gravely_doubted(self) -> bool:
        return any(doubt.firm for doubt in self.doubts)

    def doubt_its_role(self) -> None:
        """Adds the doubts that come of where the step stands, and not of how it was read."""
        if self.role.kind == "restatement":
            self.doubts.insert(0, _RESTATED)
        ends_in_a_number = self.link.sign == "=" and self.right.term and not self.right.names
        if len(self.chain.signs) > 1 and ends_in_a_number and self.has_unknowns:
            self.doubts.append(_TO_SOLVE)
        if self.chain.antecedent and not self.chain.display:
            self.doubts.append(_IN_A_SENTENCE)
        if self.role.kind == "lone" and not self.loose and self.rests_on_plain_definitions():
            self.doubts.append(REUSED)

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
        short = sum(self.lengths) < (8 if self.chain.display else 12)
        if short and (self.role.kind != "claim" or not self.chain.display):
            return False
        sides = self.left, self.right
        left, right = ({n for n in s.names if not n.startswith(UNNAMED_SIZE)} for s in sides)
        alike = left == right or (
            self.chain.display
            and not self.quiet
            and (len(left ^ right) == 1 or sum(self.lengths) >= LONG)
        )
        return not self.loose or (alike and all(len(spell(s.row)) > 4 for s in sides))


def _is_closed_form(term: t.Term) -> bool:
    """An integral, a limit or a sum of nothing unknown but parameters: one states its value."""
    nodes = list(walk(term))
    unknown = any(
        isinstance(node, t.Ref) and (node.args or node.shape != t.SCALAR) for node in nodes
    )
    return not unknown and any(isinstance(node, t.Integral | t.Limit | t.Reduce) for node in nodes)
