"""Proves a step from the equations before it in its block."""

from collections.abc import Iterator
from dataclasses import replace

from chalkproof.bind.chain import Antecedent, Arrow, Kind
from chalkproof.bind.context import Context, Premise
from chalkproof.bind.cues import Cue
from chalkproof.bind.keys import letters_in
from chalkproof.bind.roles import has_derivative, looks_like_identity
from chalkproof.bind.runs import is_constant
from chalkproof.judge import solutions
from chalkproof.judge.assess import Assessor, Link
from chalkproof.judge.facts import Fact, facts_for, is_contingent, with_facts
from chalkproof.judge.least import Assessment
from chalkproof.judge.solution_sets import by_cases
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.relations import whole_number
from chalkproof.syntax.tree import Tree
from chalkproof.syntax.vocabulary import INDEX_LETTERS, word_of

_MOST_SINGLES = 4  # equations of a gradient that are tried one by one
_DRAWING = frozenset({Cue.SOLVED, Cue.CONCLUDED})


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
    if link.sign == "=" and source.is_bounded and source.is_posed:
        return False  # it may be an end of the solution, or a value to try
    relations = [premise.relation for premise in source.premises]
    known = assessor.context.reach(letters_in(*relations))
    own = letters_in(*(x for x in s.names_in(*trees) if not is_constant(x.stem)))
    is_later = link.left and assessor.chain.roles[link.right - 1].kind is not Kind.SOLUTION
    if is_later or Cue.UNIVERSAL in assessor.context.cues or not own:
        return False
    solves_for_a_function = source.is_posed and any(map(has_derivative, relations))
    if not own <= known | (INDEX_LETTERS if source.is_posed else set()):
        if solves_for_a_function and assessor.context.cues & _DRAWING and not source.as_roots:
            return letters_in(solutions.uncalled(trees[0])) <= known
        return False
    if any(set(one.children) == set(trees) for one in relations):
        return False
    is_drawn = assessor.chain.roles[0].kind is Kind.SOLUTION
    if not is_drawn and any(misquotes(assessor, premise, trees) for premise in source.premises):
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


def _rearranged(assessor: Assessor, link: Link, source: Antecedent) -> Assessment | None:
    """Its sides differ by as much as those of the equation before it, so no root need be found."""
    match source.premises[-1].relation:
        case s.Relation((*_, (left,), (right,)), (*_, "=")) if link.sign == "=":
            own = solutions.difference(assessor.trees[link.left], assessor.trees[link.right])
            trees = [solutions.difference(left, right), own, solutions.difference(right, left)]
            either = Assessor(assessor.chain, trees, assessor.context, ())
            for old in (0, 2):
                found = either.assess(Link(old, "=", 1))
                if found.verdict == "proved" and found.posed and not found.posed.slack:
                    return replace(found, facts=(*found.facts, source.premises[-1]))
    return None


def _through_powers(assessor: Assessor, link: Link, source: Antecedent) -> Assessment | None:
    """It takes logarithms of both sides, or undoes them: if a = b and c = d·eᵃ⁻ᵇ, then c = d."""
    premise = source.premises[-1]
    if link.sign != "=" or not isinstance(premise.relation, s.Relation):
        return None
    if premise.relation.signs != ("=",) or len(old := premise.relation.children) != 2:
        return None
    new = assessor.trees[link.left], assessor.trees[link.right]

    def proved(left: Tree, sign: str, right: Tree) -> Assessment | None:
        pair = Assessor(assessor.chain, [left, right], assessor.context, ())
        found = pair.assess(Link(0, sign, 1))
        is_real = found.posed and not (found.posed.slack or found.posed.pairs)
        return found if found.verdict == "proved" and is_real else None

    for base, is_logarithm in dict.fromkeys(_bases(premise.relation)):
        (a, b), (c, d) = (old, new) if is_logarithm else (new, old)
        power = s.Scripted(base, s.Scripts(None, solutions.difference(a, b)))
        if found := proved(c, "=", s.Product((s.Group("( )", (d,)), power), (r"\cdot",))):
            if is_logarithm or (
                proved(d, r"\ne", whole_number(0)) and proved(base, ">", whole_number(1))
            ):
                return replace(found, facts=(*found.facts, premise))
    return None


def _bases(relation: Tree) -> Iterator[tuple[Tree, bool]]:
    """Those of its exponentials and its logarithms, and whether each is a logarithm's."""
    for node in s.walk(relation):
        match node:
            case s.Name(stem, sub) if word_of(stem) in ("ln", "log"):
                yield sub.items[0] if sub else s.Name("e"), True
            case s.Scripted(s.Number(value) as base, s.Scripts(None, power)) if power and value > 1:
                yield from [(base, False)] * any(s.names_in(power))
            case s.Scripted(s.Name("e", None) as base):
                yield base, False


def _as_consequence(assessor: Assessor, link: Link, source: Antecedent) -> Assessment | None:
    """A line after a slip may follow from the line before that."""
    if not follows(assessor, link):
        return None
    if source.cases and (found := by_cases(assessor, source)):
        return found
    sources = [one for one in (source, source.before) if one]
    name = solutions.uncalled(assessor.trees[link.left])
    unmarked = solutions.in_its_unknowns(assessor, link, source)
    is_numbered = isinstance(name, s.Name) and name.sub and unmarked is not assessor
    if source.others or is_numbered or solutions.has_two_signs(assessor.trees[link.right]):
        if found := solutions.as_listed_root(assessor, link, source):
            return found
    is_function = any(has_derivative(one.relation) for one in source.premises) and source.is_posed
    if (source.as_roots or is_function) and isinstance(name, s.Name):
        for earlier in sources:
            if found := solutions.as_listed_root(assessor, link, replace(earlier, before=None)):
                return found
    singles = [(premise,) for premise in source.premises[:_MOST_SINGLES] if source.as_roots]
    for premises in dict.fromkeys((*singles, *(one.premises for one in sources))):
        if premises != assessor.premises or unmarked is not assessor:
            if (found := unmarked.assuming(premises).assess(link)).verdict == "proved":
                return found
    found = _rearranged(unmarked, link, source) or _through_powers(unmarked, link, source)
    if found and found.is_in_doubt:
        return None
    if found and any(
        x.found.code == "never-defined" for x in solutions.put_in(unmarked, link, source)
    ):
        return None  # it follows only because the equation has no solution
    return found
