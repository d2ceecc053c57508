"""Proves a step from the equations before it in its block."""

from dataclasses import replace

from chalkproof.bind.chain import Antecedent, Arrow, Kind
from chalkproof.bind.context import Context, Premise
from chalkproof.bind.cues import Cue
from chalkproof.bind.keys import letters_in
from chalkproof.bind.roles import looks_like_identity
from chalkproof.judge.assess import Assessor, Link
from chalkproof.judge.facts import Fact, facts_for, is_contingent, with_facts
from chalkproof.judge.least import Assessment
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.relations import whole_number
from chalkproof.syntax.tree import Tree
from chalkproof.syntax.vocabulary import INDEX_LETTERS

_A_ROOT = "substitution"


def from_earlier(assessor: Assessor, link: Link) -> Assessment | None:
    source = assessor.chain.antecedent
    if source and (found := _as_consequence(assessor, link, source)):
        return found
    if (
        Cue.UNIVERSAL in assessor.context.cues
        and assessor.chain.roles[link.right - 1].kind is Kind.LONE
    ):
        return None
    facts = [f for f in _facts(assessor, link) if is_contingent(f.premise, assessor.context)]
    for group in [*([fact] for fact in facts), *[facts] * (len(facts) > 1)]:
        if (found := _rewritten(assessor, link, group)).verdict == "proved":
            return replace(
                found,
                facts=tuple(replace(f.premise, guessed=not f.premise.is_stated) for f in group),
            )
    return None


def repeats_earlier(assessor: Assessor, link: Link) -> Premise | None:
    """An earlier equation, perhaps a slip, from which the step follows."""
    facts = _facts(assessor, link)
    return next((f.premise for f in facts if _rewritten(assessor, link, [f]).holds), None)


def with_left_rewritten(assessor: Assessor, link: Link) -> tuple[Assessor, Assessment] | None:
    """The step once the earlier equations are put into its left side, if it then fails."""
    left, context = assessor.trees[link.left], assessor.context
    facts = [x for x in _facts(assessor, link) if with_facts(left, [x]) != left]
    if not (facts := [x for x in facts if is_contingent(x.premise, context)]):
        return None
    trees = [with_facts(x, facts) if p == link.left else x for p, x in enumerate(assessor.trees)]
    rewritten = assessor.of(trees, _without_staying_values(assessor, link))
    found = replace(rewritten.assess(link), facts=tuple(x.premise for x in facts))
    return (rewritten, found) if found.point else None


def _facts(assessor: Assessor, link: Link) -> list[Fact]:
    """Those that bring in no letter which the step lacks."""
    trees, context = (assessor.trees[link.left], assessor.trees[link.right]), assessor.context
    known = context.reach(letters_in(*trees)) | INDEX_LETTERS
    return [fact for fact in facts_for(*trees, context) if letters_in(fact.new) <= known]


def _rewritten(assessor: Assessor, link: Link, facts: list[Fact]) -> Assessment:
    trees = list(assessor.trees)
    for place in (link.left, link.right):
        trees[place] = with_facts(trees[place], facts)
    if s.likeliest(trees[link.left]).children == (assessor.trees[link.right],) and link.left == 0:
        return Assessment("unchecked", say("it only says again what an earlier line says"))
    pair = [trees[link.left], trees[link.right]]
    alone = assessor.of(pair, _without_staying_values(assessor, link))
    return alone.assess(Link(0, link.sign, 1))


def _without_staying_values(assessor: Assessor, link: Link) -> Context:
    """A name that stays in the written line takes no value, though a fact may remove it."""
    staying = letters_in(assessor.trees[link.left]) & letters_in(assessor.trees[link.right])
    definitions = assessor.context.definitions.items()
    kept = {key: one for key, one in definitions if not (one.is_case and key.letter in staying)}
    return replace(assessor.context, definitions=kept)


def follows(assessor: Assessor, link: Link) -> bool:
    """Whether the step claims to follow from its chain's antecedent."""
    source, trees = (
        assessor.chain.antecedent,
        (assessor.trees[link.left], assessor.trees[link.right]),
    )
    if source is None or source.arrow is not Arrow.NONE:
        return source is not None
    relations = [premise.relation for premise in source.premises]
    known = assessor.context.reach(letters_in(*relations))
    own = letters_in(*trees)
    if link.left or Cue.UNIVERSAL in assessor.context.cues or not own or not own <= known:
        return False
    if any(set(one.children) == set(trees) for one in relations):
        return False
    if any(misquotes(assessor, premise, trees) for premise in source.premises):
        return False
    return source.is_posed or all(is_contingent(one, assessor.context) for one in source.premises)


def misquotes(assessor: Assessor, premise: Premise, trees: tuple[Tree, Tree]) -> bool:
    """Whether it looks like an identity, and keeps one side of an equation but alters the other."""
    relation = premise.relation
    others = set(relation.children) ^ set(trees)
    if len(others) != 2 or len(relation.children) != 2 or not looks_like_identity(*trees):
        return False
    pair = [tree for tree in (*relation.children, *trees) if tree in others]
    return not assessor.of(pair).assuming(()).assess(Link(0, "=", 1)).holds


def may_be_a_slip(premise: Premise, context: Context) -> bool:
    sides = premise.relation.children
    is_like = not premise.is_posed and looks_like_identity(sides[0], sides[-1])
    return is_like and not is_contingent(premise, context)


def _as_consequence(assessor: Assessor, link: Link, source: Antecedent) -> Assessment | None:
    """A line after a slip may follow from the line before that."""
    if not follows(assessor, link):
        return None
    if source.others:
        return _as_listed_root(assessor, link, source)
    for earlier in filter(None, (source, source.before)):
        if earlier.premises != assessor.premises:
            if (found := assessor.assuming(earlier.premises).assess(link)).verdict == "proved":
                return found
    return None


def is_root(assessor: Assessor, link: Link, source: Antecedent | None) -> Assessment | None:
    """Whether the step, though it does not follow, satisfies all the equations before it."""
    found = None
    own = s.Relation(((assessor.trees[link.left],), (assessor.trees[link.right],)), (link.sign,))
    for premise in source.premises if source else ():
        sides, root = premise.relation.children, replace(premise, relation=own)
        if not isinstance(premise.relation, s.Relation) or len(sides) < 2:
            return None
        converse = Assessor(assessor.chain, [sides[0], sides[-1]], assessor.context, (root,))
        found = converse.assess(Link(0, premise.relation.signs[-1], 1))
        if not (found.holds and found.posed and root in found.posed.premises):
            return None
    return found


def _as_listed_root(assessor: Assessor, link: Link, source: Antecedent) -> Assessment | None:
    """With "or", the roots claim to be all of them."""
    if source.before and source.before.is_posed and not is_root(assessor, link, source.before):
        return None  # squaring may have brought it in
    found = is_root(assessor, link, source)
    if found and source.complete:
        name = assessor.trees[link.left]
        gaps: list[Tree] = [
            s.Group("( )", (s.Sum((name, s.Negated(s.Group("( )", (root,))))),))
            for root in (assessor.trees[link.right], *source.others)
        ]
        product = s.Product(tuple(gaps), (r"\cdot",) * (len(gaps) - 1))
        every = Assessor(
            assessor.chain, [product, whole_number(0)], assessor.context, source.premises
        )
        found = every.assess(Link(0, "=", 1))
    return replace(found, reason=_A_ROOT) if found and found.verdict == "proved" else None
