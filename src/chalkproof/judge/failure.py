"""A step that fails as it was read, with all that the rules may ask about it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import chain

from chalkproof.bind.chain import Antecedent, Arrow, Kind, Role
from chalkproof.bind.context import Premise, Source, Standing
from chalkproof.bind.conventions import (
    ABSORBING,
    BUILT_IN,
    EULER,
    GAMMA,
    IMAGINARY_UNITS,
    KRONECKER,
    LG,
    LOGISTIC,
    PI,
    SYMMETRIC,
)
from chalkproof.bind.cues import Cue
from chalkproof.bind.keys import Key
from chalkproof.bind.roles import has_derivative, looks_like_identity
from chalkproof.elaborate.decimals import decimals_in
from chalkproof.elaborate.expressions import LABELLED
from chalkproof.elaborate.moments import DISTRIBUTION
from chalkproof.elaborate.reductions import DOTS_GAP
from chalkproof.elaborate.steps import MAY_BE_SQUARE
from chalkproof.elaborate.trace import Gap, Width
from chalkproof.judge import earlier, edits
from chalkproof.judge.accidents import Change
from chalkproof.judge.assess import EQUALITIES, Assessor, Link
from chalkproof.judge.chance import INDEPENDENCE, needs_independence
from chalkproof.judge.chance_edits import OF_CHANCE
from chalkproof.judge.decide import glance, is_constant
from chalkproof.judge.effort import Exhausted
from chalkproof.judge.gaps import written_gaps
from chalkproof.judge.least import Assessment, Means
from chalkproof.judge.repair import Repair, Repairer
from chalkproof.judge.rulings import Mend, Ruling
from chalkproof.judge.solutions import Tried, in_its_unknowns, uncalled, unsatisfied
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.change import unshared
from chalkproof.syntax.side import tree_of
from chalkproof.syntax.vocabulary import INDEX_LETTERS, plain
from chalkproof.terms.claims import Claim
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import free_names, free_symbols, substitute, walk
from chalkproof.terms.tree import ONE, ZERO, Derivative

SHORT, LONG = 8, 16  # symbols in a step. One edit can make a short one true by chance
_LOOSE_SIGNS = ("<", ">", r"\le", r"\ge", r"\approx")
_MOST_REPAIRS = 3  # that are looked at for one that is no accident


class Failure:
    """The left side is `trusted` if a step that holds has led to it."""

    def __init__(
        self, assessor: Assessor, link: Link, found: Assessment, role: Role, trusted: bool
    ) -> None:
        self.assessor, self.link, self.found = assessor, link, found
        self.role, self.trusted = role, trusted
        self.chain, self.context, self.reading = assessor.chain, assessor.context, assessor.main
        self.left, self.right = (self.reading.sides[place] for place in (link.left, link.right))
        self.undecided: list[Premise] = []  # it may rest on these, which could not be tried
        self.repairer = Repairer(assessor, link, found)

    def unchecked(self, reason: str, advice: str = "") -> Ruling:
        return Ruling("unchecked", reason, self.link.left, advice=advice)

    @cached_property
    def gaps(self) -> list[Gap]:
        """The widest first."""
        open_ = (gap for gap in self._gaps() if gap.lasts or not self.trusted)
        return sorted(dict.fromkeys(open_), key=lambda gap: -gap.width)

    def _gaps(self) -> Iterator[Gap]:
        found, link = self.found, self.link
        is_allowed_for = found.question and found.question.comparison.allows_for_the_rest
        is_figure = link.sign == r"\approx" and found.posed and found.posed.slack
        qualifying = {Cue.QUALIFIED} if is_figure else {Cue.QUALIFIED, Cue.ROUNDED}
        is_spent = link.sign == "=" and any(x.text in _LOOSE_SIGNS for x in self.chain.signs)
        is_spent &= link.left > 0  # on another sign of its chain
        if qualifying & self.context.cues and found.posed and not (is_allowed_for or is_spent):
            yield Gap(say("its sentence qualifies it"), Width.WIDE)
        if Cue.ARGUED in self.context.cues:
            yield Gap(say("it may rest on something that the prose says"))
        if self.role.kind is Kind.RESTATED:
            yield Gap(say("it differs from the earlier definition; if it is a new one, write `:=`"))
        yield from written_gaps(self.assessor, link, self.trusted, self.brings_a_letter)
        doubts = (self.chain.doubts.get(place) for place in (link.left, link.right))
        yield from (Gap(why, Width.WIDE) for why in doubts if why)
        if not (found.question and found.posed):
            yield from (*self.left.trace.gaps, *self.right.trace.gaps)
            if not found.is_certain:
                width = Width.NARROW if self.is_of_parts and self._has_sizes else Width.WIDE
                yield Gap(say("{why}: `assume` the shapes that are meant", why=found.reason), width)
            return
        judged = found if self._may_absorb or not self._core else self._core
        assert judged.question and judged.posed
        bearing = set(judged.question.gaps(judged.posed))
        for gap in filter(bearing.__contains__, found.question.gaps(found.posed)):
            if gap != MAY_BE_SQUARE or not self._fails_when_square(found.posed.claim):
                yield gap
        if needs_independence(self.assessor, link, found):
            yield INDEPENDENCE
        for name, lowered in self.reading.r.lowered.items():
            said, shown = lowered.said, lowered.said.head.key.shown
            if name not in found.question.names or not lowered.definition:
                continue
            if said.is_notation:
                yield Gap(say("it is a guess that {x}", x=said.text))
            elif said.is_case and name in found.posed.definitions:
                if said.is_solution or not said.supposed:
                    yield Gap(say("{x} may have another value here", x=shown), Width.WIDE)
            elif said.guessed and not said.is_case:
                width = Width.WIDE if _may_define(self.left.tree, said.head.key) else Width.NARROW
                yield Gap(say("{x} is defined in another block; `define` it here", x=shown), width)
            elif said.has_rival:
                yield Gap(say("{x} has been given more than one meaning", x=shown))

    @cached_property
    def _core(self) -> Assessment | None:
        """How it fails without the terms that its sides share. No gap in those can matter."""
        question, posed = self.found.question, self.found.posed
        if not (question and posed and any(question.gaps(posed))):
            return None
        if not (pair := unshared(self.left.tree, self.right.tree)):
            return None
        found = self.assessor.of(pair).assess(Link(0, self.link.sign, 1))
        return found if found.point else None

    @property
    def _may_absorb(self) -> bool:
        return any(plain(name.stem) in ABSORBING for name in s.names_in(self.right.tree))

    @property
    def fails_where_all_is_known(self) -> bool:
        core = self._core
        if not (core and core.question and core.posed) or any(core.question.gaps(core.posed)):
            return not self.gaps
        return True

    def _fails_when_square(self, claim: Claim) -> bool:
        if not (self.is_of_parts or self.reading.r.has_differentials):
            return False
        symbols = free_symbols(claim.left, claim.right).values()
        sizes = [ref for ref in symbols if ref.domain == "size"]
        alike = dict.fromkeys((ref.name for ref in sizes), sizes[0])
        left, right = (substitute(side, alike) for side in (claim.left, claim.right))
        assumed = tuple(substitute(one, alike) for one in claim.assumptions)
        return glance(Claim(left, claim.relation, right, assumed)).status == "fails"

    @property
    def needs_more_independence(self) -> bool:
        """The document says which of its variables are independent, and that is not enough."""
        wide = [gap for gap in self.gaps if gap.width > Width.NARROW]
        is_stated = self.left.trace.independent or self.right.trace.independent
        is_claim = self.role.kind is Kind.CLAIM and self.chain.display
        return wide == [INDEPENDENCE] and is_stated and is_claim and not self.telling_repair

    @property
    def width(self) -> int:
        return self.gaps[0].width if self.gaps else 0

    @cached_property
    def guesses(self) -> list[str]:
        """The notation that it rests on, but for what the document bears out or nobody doubts."""
        safe = [EULER, PI, KRONECKER, *[LOGISTIC] * (Cue.LOGISTIC in self.context.cues)]
        safe += [GAMMA] * (Cue.GAMMA in self.context.cues)
        found = self.found.question.guesses() if self.found.question else []
        left = (
            set(found)
            - {BUILT_IN[key] for key in safe}
            - {*IMAGINARY_UNITS.values(), *LG.values(), LABELLED}
        )
        before = self.assessor.link(self.link.left - 1, self.link.left) if self.trusted else None
        if left and before and (question := self.assessor.assess(before).question):
            left -= set(question.guesses())
        return [text for text in found if text in left]

    @property
    def is_plain(self) -> bool:
        """Whether all of it is known, and none guessed."""
        return self.found.posed is not None and not self.gaps and not self.guesses

    @property
    def is_of_parts(self) -> bool:
        """Whether it has blocks, or passes back the gradient of a loss that is not given."""
        return self.reading.r.has_blocks or bool(self.reading.r.shaper.stand_ins)

    @property
    def _has_sizes(self) -> bool:
        """Whether the document gives those of all its vectors and matrices."""
        declarations, keys = self.context.declarations, self.reading.inference.keys
        arrays = (keys[n] for n, ref in self.reading.tied.symbols.items() if not is_scalar(ref))
        return all(key in declarations and declarations[key].sizes for key in arrays)

    @property
    def is_equality(self) -> bool:
        return self.link.sign in EQUALITIES

    @cached_property
    def _unknowns(self) -> list[frozenset[str]]:
        """The author's names on each side, once its definitions are written out."""
        sides = self.found.posed.shown if self.found.posed else ()
        names = [free_names(side) for side in sides] or [self.left.names, self.right.names]
        return [own.intersection(self.reading.inference.keys) for own in names]

    @cached_property
    def letters(self) -> tuple[frozenset[str], frozenset[str]]:
        keys = self.reading.inference.keys
        left, right = (frozenset(keys[name].stem for name in own) for own in self._unknowns)
        return left, right

    @property
    def keeps_its_letters(self) -> bool:
        """Whether it has the same scalars on both sides, unlike `x > 0` or `A = Aᵀ`."""
        posed = self.found.posed
        is_scalars = posed is not None and is_scalar(
            (posed.pairs[0] if posed.pairs else posed.shown)[0]
        )
        same = is_scalars and self.is_equality and self.letters[0] == self.letters[1]
        return self.is_like_an_identity or same

    @property
    def brings_a_letter(self) -> bool:
        is_split = self.found.posed and self.found.posed.pairs  # |eⁱᵗ| has then lost its t
        return not self.letters[1] <= self.letters[0].union(self.left.names if is_split else ())

    @property
    def frees_a_variable(self) -> bool:
        """Whether the variable of a sum or a definite integral is left over in its value."""
        left, right = self.left.tree, self.right.tree
        bound = {x for n in s.walk(left) if isinstance(n, s.Range) and n.high for x in n.letters}
        bound |= {n.variable.stem for n in s.walk(left) if isinstance(n, s.Integral) and n.high}
        binders = s.Reduction | s.Integral | s.Evaluated
        is_worked = not any(isinstance(node, binders) for node in s.walk(right))
        return is_worked and bool((bound - s.free_letters(left)) & s.free_letters(right))

    @cached_property
    def may_be_solved(self) -> bool:
        """Whether it sets something that varies to a constant, as an equation does."""
        if not self.found.posed:
            return False
        left, right = map(is_constant, self.found.posed.shown)
        return left != right and (right or self.link.left == 0)

    @cached_property
    def means(self) -> Means | None:
        return Means(self.found.question) if self.found.question else None

    @cached_property
    def consequence(self) -> "Failure | None":
        """The same under the equations that it follows, if it claims to."""
        source = self.chain.antecedent
        if not source or not earlier.follows(self.assessor, self.link):
            return None
        if source.premises == self.assessor.premises:
            return self
        assessor = in_its_unknowns(self.assessor, self.link, source).assuming(source.premises)
        found = assessor.assess(self.link)
        return Failure(assessor, self.link, found, self.role, self.trusted) if found.point else None

    @cached_property
    def unsatisfied(self) -> Tried | None:
        """The equation that it is said to solve, if it does not."""
        source, is_named = self.chain.antecedent, isinstance(uncalled(self.left.tree), s.Name)
        if source and not isinstance(s.likeliest(self.left.tree), s.Name):  # it gives a function
            is_named &= any(has_derivative(one.relation) for one in source.premises)
        if source and is_named and earlier.follows(self.assessor, self.link):
            return unsatisfied(self.assessor, self.link, source)
        return None

    @property
    def is_announced_solution(self) -> bool:
        if not (source := self.chain.antecedent):
            return False
        is_drawn = bool(self.context.cues & {Cue.SOLVED, Cue.CONCLUDED})
        is_aside = not self.chain.display and not is_drawn
        is_answer = source.is_posed and not (is_aside and source.premises[1:])
        is_worked = is_drawn and source.is_asked and self.is_equality
        is_answer &= (
            is_worked
            or self.role.kind is Kind.SOLUTION
            or (self.chain.display and (is_drawn or self._resembles(source)))
        )
        is_answer &= not any(premise.guessed for premise in source.premises)
        is_answer &= source.is_direct or not self._may_be_beside_the_point(source)
        return source.arrow is not Arrow.NONE or is_answer

    def _may_be_beside_the_point(self, source: Antecedent) -> bool:
        """Like a tangent to the curve that was posed, or one step of an iteration."""
        cues, letters = self.context.cues, source.premises[-1].letters
        is_curve = "y" in letters and len(source.premises) == 1 and not source.as_roots
        if is_curve and uncalled(self.left.tree) == s.Name("y"):
            return Cue.SOLVED not in cues or Cue.PARTIAL in cues
        return Cue.PARTIAL in cues and bool(decimals_in(self.right.tree))

    def _resembles(self, source: Antecedent) -> bool:
        """Whether it has a term of the one equation before it, which the next problem would not."""
        if source.premises[1:]:
            return True
        terms = (
            x
            for x in s.walk(self.left.tree, self.right.tree)
            if isinstance(x, s.Product | s.Scripted)
        )
        return not {*terms}.isdisjoint(s.walk(*(premise.relation for premise in source.premises)))

    @property
    def has_only_the_unknowns_of_its_premises(self) -> bool:
        source, posed = self.chain.antecedent, self.found.posed
        if not (source and posed and posed.premises) or not set(self.assessor.premises) <= set(
            posed.premises
        ):
            return False
        assumed = frozenset[str]().union(*map(free_names, posed.claim.assumptions))
        own = frozenset[str]().union(*map(free_names, posed.shown))
        items = {premise.item for premise in source.premises}
        cases = [pair for pair in self.context.definitions.items() if pair[1].item not in items]
        doubted = (assumed - own) | posed.definitions
        if any(key.latex in doubted for key, said in cases if said.source is Source.VALUE):
            return False  # it may be what the equations give in that case
        return (
            self.is_announced_solution
            and bool(own)
            and own <= assumed
            and (
                len(assumed) <= len(source.premises)
                or (own == assumed and source.arrow is not Arrow.NONE)
            )
        )

    @property
    def is_like_an_identity(self) -> bool:
        return looks_like_identity(self.left.tree, self.right.tree)

    @cached_property
    def length(self) -> int:
        return s.size_of(self.left.tree) + s.size_of(self.right.tree)

    @cached_property
    def is_surrounded(self) -> bool:
        """Whether the lines on either side of this one seem to agree with each other."""
        return self.across is not None and self.assessor.seems_to_hold(self.across)

    @property
    def across(self) -> Link | None:
        """From the line before this one to the line after."""
        link, sides, roles = self.link, self.chain.sides, self.chain.roles
        across = self.assessor.link(link.left, link.right + 1)
        if not across or across.sign != "=" or roles[link.right].kind is not Kind.CLAIM:
            return None
        return None if sides[link.left].text == sides[across.right].text else across

    @cached_property
    def is_carried_on(self) -> bool:
        """Whether the next line follows from this one."""
        following = self.assessor.link(self.link.right, self.link.right + 1)
        return following is not None and self.assessor.assess(following).holds

    @cached_property
    def places(self) -> list[int]:
        """The sides that may hold the slip, the likelier first.

        A chain's first side is the question: it is among them only if the later lines agree.
        """
        left, places = self.link.left, [self.link.right]
        if not self.trusted and not self.is_surrounded and not (left == 0 and self.chain.carried):
            if self.is_carried_on:
                places.insert(0 if left else 1, left)
            elif left:
                places.append(left)
        return [place for place in places if self.chain.sides[place].row]

    @property
    def _share_of_search(self) -> float:
        """With none, only the edits that make the line more like its neighbours are tried."""
        left, right = self._unknowns
        if self.role.reason or self.width is Width.TOTAL:
            return 0
        is_misfit = self.is_of_parts and self.found.posed is None and self.width < Width.WIDE
        if self.gaps and not is_misfit and (len(left ^ right) > 3 or len(right - left) > 2):
            return 0
        if not self.gaps or self.is_surrounded:
            return 3  # a fix is then well worth finding
        return 1 / 8 if self.width >= Width.WIDE else 1 / 3

    def _other_repairers(self) -> Iterator[Repairer]:
        """The line may be a miscopy of one that follows from earlier equations."""
        if self.chain.display and self.chain.sides[self.link.right].row:
            if self.consequence and self.consequence is not self:
                yield self.consequence.repairer
            if found := earlier.with_left_rewritten(self.assessor, self.link):
                yield Repairer(found[0], self.link, found[1])
            if symmetries := self._symmetries:
                assessor = self.assessor.assuming((*self.assessor.premises, *symmetries))
                if (failing := assessor.assess(self.link)).point:
                    yield Repairer(assessor, self.link, failing)

    @property
    def _symmetries(self) -> list[Premise]:
        """Of the matrices that are named like a covariance or a precision."""
        symbols = free_symbols(*self.found.posed.shown) if self.found.posed else {}
        squares = (x for x in symbols.values() if x.shape[0] == x.shape[1] != ONE and not x.args)
        texts = (rf"{x.name} = {x.name}^\top" for x in squares if plain(x.name) in SYMMETRIC)
        return [Premise(tree_of(x), Standing.STATED, text=x, guessed=True) for x in texts]

    @cached_property
    def _small_repairs(self) -> list[Repair]:
        found: list[Repair] = []
        if not self.is_equality:
            return [repair] if (repair := self.repairer.other_sign()) else []
        families = edits.SLIGHT if self.width >= Width.WIDE else edits.TELLING
        if self.is_of_parts and self.width < Width.WIDE:
            families = (*edits.OF_MATRICES, *families)
        families = (*edits.OF_MISFITS, *families) if self.found.posed is None else families
        families = families if self.gaps else (*families, *edits.LOST)
        families = (*OF_CHANCE, *families) if self.context.joint else families
        share = self._share_of_search
        repairs = chain(
            self.repairer.search(self.places, families, share),
            (
                x
                for one in self._other_repairers()
                for x in one.search([self.link.right], families, share / 2)
            ),
        )
        for repair in repairs:
            if (change := self._change(repair)) and change.is_senseless:
                continue
            found.append(repair)
            if len(found) == _MOST_REPAIRS or (repair.proved and not self._is_accidental(repair)):
                break
        return found

    @property
    def small_repair(self) -> Repair | None:
        """One small edit that makes it hold, even if by accident."""
        return self.telling_repair or next(iter(self._small_repairs), None)

    @property
    def telling_repair(self) -> Repair | None:
        """One small edit that proves it, and that no unstated meaning explains as well."""
        sure = (x for x in self._small_repairs if x.proved or (x.is_sure and self._is_concrete))
        telling = [x for x in sure if not self._is_accidental(x)]
        return min(telling, key=lambda repair: not repair.proved, default=None)

    @property
    def _is_concrete(self) -> bool:
        return self.is_equality and all(gap.reason == DOTS_GAP for gap in self.gaps)

    @property
    def likely_repair(self) -> Repair | None:
        """The telling one; or another that proves it, and does more than drop a symbol."""
        if (telling := self.telling_repair) and (self.is_equality or not self.gaps):
            return telling
        return next(filter(self._is_likely, self._small_repairs), None)

    def _is_likely(self, repair: Repair) -> bool:
        old, new = self.chain.text[repair.edit.start : repair.edit.end], repair.edit.text
        if not (repair.proved and (change := self._change(repair))) or change.drops_a_mark:
            return False
        is_sign = (old + new).strip() in ("+", "-")
        may_lack = self.width <= Width.NARROW and (self.keeps_its_letters or self.context.joint)
        return is_sign or bool(new.strip() and (old or may_lack))

    def _change(self, repair: Repair) -> Change | None:
        if repair.side is None or repair.mended is None:
            return None
        old = self.reading.sides[repair.side]
        other = self.right if old is self.left else self.left
        return Change(self.reading, old, repair.mended, other, repair.edit.text.strip("{} "))

    def _is_accidental(self, repair: Repair) -> bool:
        if not (change := self._change(repair)) or not repair.found.posed:
            return False
        old = change.old
        claim, is_claim = repair.found.posed.claim, self.role.kind is Kind.CLAIM
        if old is self.right and self.length >= LONG and change.mends_a_misuse:
            return False
        if change.leaves_nothing_random or change.replaces_a_known_function:
            return True
        if change.dropped and change.brings_a_value:
            return True  # a value of 0 or 1 only deletes what is new
        if self.gaps and any(s.names_in(self.right.tree)) and _is_zero(claim):
            return True  # two derivatives may both vanish, for want of a definition
        is_random = any(gap.reason == DISTRIBUTION for gap in self.gaps)
        if is_random and (change.drops_a_mark or change.adds_an_index):
            return True  # an accent may name a mean, and one variable may stand for each draw
        if change.word == edits.DETERMINANT:
            return False
        if self.reading.r.shaper.stand_ins and (
            change.drops_an_average or change.differentiates_another
        ):
            return True
        if self.is_of_parts and change.keeps_its_letters and old is self.right:
            return self.width >= Width.WIDE
        if self.context.joint and self.width >= Width.WIDE:
            return change.word.strip("+-.0123456789") != ""  # a variable may be left out on purpose
        if old is self.left and not change.word and repair.edit.end - repair.edit.start > 1:
            return True  # the next line may have dropped a constant on purpose
        if repair.found.facts and not change.word and repair.edit.end - repair.edit.start > 1:
            return True  # what is put in may have had a part that is not read
        if not self.gaps and is_claim and not change.dropped:
            return False
        if self.gaps and repair.edit.start == repair.edit.end and change.word != "^2":
            is_loose = not is_claim or self.width >= Width.WIDE or Gap(DOTS_GAP) in self.gaps
            return change.word != "-" and is_loose  # much can be put in, and some will fit
        if change.keeps_its_names:
            return self.width >= Width.WIDE and not change.word
        if old is self.right and change.mends_a_stray:
            return False
        if self.width >= Width.WIDE and change.word not in INDEX_LETTERS:
            return not (is_claim and change.changes_a_subscript and self.length >= 2 * LONG)
        is_variant = claim.left == claim.right and not is_claim  # of an earlier line
        is_variant &= not self.context.joint
        is_question = old is self.left and bool(change.dropped)
        return is_variant or is_question or change.may_undo_a_substitution

    def mend(self) -> Mend | None:
        with suppress(Exhausted):
            return self._mend() if self.chain.wants_fixes else None
        return None

    def _mend(self) -> Mend | None:
        repairer, link = self.repairer, self.link
        is_figure = self.found.posed is not None and not any(self.letters)
        is_figure &= all(plain(x.stem) in IMAGINARY_UNITS for x in s.names_in(self.right.tree))
        repair = repairer.value() if is_figure else None
        repair = repair or self.small_repair
        for families in (edits.DROPPED, edits.LARGER) if self.is_equality else ():
            if repair is None or (repair.side == 0 and families is edits.DROPPED):
                repair = next(
                    repairer.search([link.right] if repair else self.places, families), repair
                )
        return self.offered(repair) if (repair := repair or repairer.value()) else None

    def offered(self, repair: Repair) -> Mend:
        repairer, link = self.repairer, self.link
        edit, used = repair.edit, list(repair.found.used())
        outcome, confirmed = say("this step holds at every point tried"), False
        if repair.proved:
            outcome = say("this step is proved")
            after = repair.side == link.right
            beside = repairer.beside(repair, link.right + 1 if after else link.left - 1)
            if beside and beside.verdict == "proved":
                outcome = (
                    say("this step and the next are proved")
                    if after
                    else say("this step and the one before are proved")
                )
                confirmed, used = not (after and self.is_carried_on), [*used, *beside.used()]
        guesses = tuple(one.text for one in used if one.guessed)
        return Mend(edit.start, edit.end, edit.text, outcome, confirmed, guesses)


def _is_zero(claim: Claim) -> bool:
    has_slope = any(isinstance(node, Derivative) for node in walk(claim.left))
    return (
        has_slope and is_scalar(claim.left) and glance(replace(claim, right=ZERO)).status == "holds"
    )


def _may_define(left: s.Tree, function: Key) -> bool:
    """`f(x[k]) = …` is no head of a definition, but its author may mean it as one."""
    match s.likeliest(left):
        case s.Applied(head, None, bracket) if head.stem == function.stem:
            return all(isinstance(s.likeliest(one), s.Applied) for one in bracket.items)
    return False
