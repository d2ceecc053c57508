"""Judges an answer as a whole: whether it leaves out a solution, or lets in what is none."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from chalkproof.bind.chain import Antecedent, Arrow, Chain
from chalkproof.bind.context import Premise
from chalkproof.bind.cues import DENYING, Cue, Trait
from chalkproof.bind.keys import family_of
from chalkproof.bind.runs import BOUNDS, is_constant
from chalkproof.bind.taking import NEGATIONS
from chalkproof.elaborate.decimals import decimals_in
from chalkproof.judge.assess import Assessor, Link
from chalkproof.judge.least import Assessment
from chalkproof.judge.notation import values_at
from chalkproof.judge.rulings import NO_RULE, Remark, Ruling
from chalkproof.judge.solutions import as_integers, has_two_signs, implied, signed
from chalkproof.messages import Message, say
from chalkproof.results import SUSPECT
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.relations import whole_number
from chalkproof.syntax.tree import Name, Tree
from chalkproof.syntax.vocabulary import INDEX_LETTERS

UNSHOWN_CONVERSE = say("it follows, but the converse was not shown")
_SAME_SLIP = say("it fails as the other end of its inequality does")
_EXCUSING = frozenset({*DENYING, Cue.QUALIFIED, Cue.ARGUED, Cue.PARTIAL})
_MOST_MODULI = 2


def by_cases(assessor: Assessor, source: Antecedent) -> Assessment | None:
    """One of the cases must hold, and each is needed: "or" may also mean "that is"."""
    cases = source.cases
    for premises in (one.premises for one in (source, source.before) if one):
        if (found := implied(assessor, premises, _any_of(cases))).verdict == "proved":
            fewer = (_any_of(cases[:at] + cases[at + 1 :]) for at in range(len(cases)))
            if not any(implied(assessor, premises, one).holds for one in fewer):
                return replace(found, reason="cases")
    return None


def may_be_a_part(assessor: Assessor, link: Link, source: Antecedent) -> bool:
    """Whether a line that does not follow may be one case, or a part of the solution."""
    left, right = assessor.trees[link.left], assessor.trees[link.right]
    own = s.Relation(((left,), (right,)), (link.sign,))
    if source.cases:
        is_a_factor = link.sign == "=" and right == whole_number(0)
        if is_a_factor or not implied(assessor, source.premises, source.cases[0]).holds:
            return True
    sources = [one.premises for one in (source, source.before) if one]
    if any(implied(assessor, x, own).holds for one in sources for x in _without_moduli(one)):
        return True
    if link.sign not in BOUNDS or not source.is_bounded:
        return False
    if Cue.PARTIAL in assessor.context.cues:
        return True
    whole = Assessor(assessor.chain, assessor.trees, as_integers(assessor.context, _names(own)))
    if implied(whole, source.premises, own).holds and not _is_exact(source):
        return True
    before = source.premises[-1].relation
    if _is_linear(before) and len(before.children) == len(assessor.trees) == 3:
        return False
    wider = [one for one in sources if not all(_is_linear(x.relation) for x in one)]
    return any(_lets_in(assessor, _own(assessor.chain, source), one).holds for one in wider)


def _is_exact(source: Antecedent) -> bool:
    """Whether it is a bare exercise, in which x counts nothing."""
    return source.is_asked and _names(*(one.relation for one in source.premises)) == {Name("x")}


def _without_moduli(premises: tuple[Premise, ...]) -> Iterator[tuple[Premise, ...]]:
    """With each sign for what stands between bars."""
    nodes = s.walk(*(one.relation for one in premises))
    moduli = list[Tree]({x: None for x in nodes if isinstance(x, s.Group) and x.fence == "| |"})

    def opened(tree: Tree, negated: int) -> Tree:
        if tree not in moduli:
            return s.rebuilt(tree, lambda child: opened(child, negated))
        inner = s.Group("( )", tree.children)
        return s.Group("( )", (s.Negated(inner),)) if negated >> moduli.index(tree) & 1 else inner

    for negated in range(2 ** len(moduli) if 0 < len(moduli) <= _MOST_MODULI else 0):
        yield tuple(replace(one, relation=opened(one.relation, negated)) for one in premises)


def reviewed(assessor: Assessor, rulings: list[Ruling]) -> list[Ruling]:
    """The rulings on a chain that ends an answer, once that is compared with its equations."""
    chain, source = assessor.chain, assessor.chain.antecedent
    is_bound = all(sign.text in BOUNDS for sign in chain.signs)
    if is_bound and [one.verdict for one in rulings] == ["refuted"] * 2:
        return [rulings[0], replace(rulings[1], verdict="unchecked", reason=_SAME_SLIP, remarks=())]
    if not (source and source.is_last) or any(one.remarks for one in rulings):
        return rulings
    step = len(rulings) - 1 if is_bound else 0
    found = None
    if rulings[step].verdict == "unchecked" and not (is_bound and not source.cases):
        found = _left_out(assessor, source, rulings[step])
    elif all(one.verdict == "proved" for one in rulings) and (is_bound or source.cases):
        found = _let_in(assessor, source, rulings[step])
    return [*rulings[:step], found or rulings[step], *rulings[step + 1 :]]


def _left_out(assessor: Assessor, source: Antecedent, ruling: Ruling) -> Ruling | None:
    own = _own(assessor.chain, source)
    is_all = (
        source.cases
        or source.complete
        or source.arrow is Arrow.IFF
        or own[1:]
        and (has_two_signs(assessor.trees[1]))
    )
    if not is_all or not (name := _lone_unknown(assessor, source, own)):
        return None
    if not source.cases and not _lets_in(assessor, own, source.premises).holds:
        return None  # the slip is in another root
    posed = source.before.premises if source.before and source.before.is_posed else ()
    premises = (*source.premises, *posed)
    said = _any_of([*own, *(one for answer in source.answers for one in _spelt_out(answer))])
    if not (values := _solution_beyond(assessor, premises, said, name)):
        return None
    message = say("this leaves out {x}, which solves {y}", x=values, y=source.premises[-1].text)
    is_negative = s.Relation(((name,), (whole_number(0),)), ("<",))
    has_negatives = source.cases or any(isinstance(n, s.Negated) for n in s.walk(*own))
    if not source.is_direct:
        doubt = say("it may rest on something that the prose says")
    elif has_negatives or _solution_beyond(assessor, premises, _any_of([said, is_negative]), name):
        return _refuted(ruling, message)
    else:
        doubt = say("it may be meant to be positive")
    doubted = say("{why}; but {what}", why=message, what=doubt)
    remark = Remark("warning", SUSPECT, doubted, None, None, None, NO_RULE, 50)
    return replace(ruling, remarks=(remark,))


def _solution_beyond(
    assessor: Assessor, premises: Sequence[Premise], said: Tree, name: Name
) -> str:
    """One at which what is said is false. As an assumption, that is searched for and not hit on."""
    beyond = (
        *premises,
        replace(premises[0], relation=_negated(said), general=False),
    )
    found = implied(assessor, beyond, s.Relation(((name,), (name,)), ("<",)))
    return _values(found) if found.posed and beyond[-1] in found.posed.premises else ""


def _negated(relation: Tree) -> Tree:
    match relation:
        case s.Logic(every, parts):
            return s.Logic(not every, tuple(map(_negated, parts)))
        case s.Relation(sides, signs) if set(signs) <= NEGATIONS.keys():
            links = zip(pairwise(sides), signs, strict=True)
            return _any_of([s.Relation(pair, (NEGATIONS[sign],)) for pair, sign in links])
    raise Unreadable(say("it has no relation where a condition must stand"))


def _let_in(assessor: Assessor, source: Antecedent, ruling: Ruling) -> Ruling | None:
    own, is_iff = _own(assessor.chain, source), source.arrow is Arrow.IFF
    is_final = bool(source.answers) and set(source.answers) == set(own)
    before, *more = (one.relation for one in source.premises)
    is_straight = not more and _is_linear(before) and len(before.children) == len(own[0].children)
    if not (is_iff or (source.is_asked and source.is_bounded and (is_final or is_straight))):
        return None
    sources = [source, *[source.before] * (not is_iff)]
    found = [_lets_in(assessor, own, one.premises) for one in sources if one]
    if any(one.verdict == "proved" for one in found):
        return None
    values = [_values(one) for one in found]
    if all(values) and _lone_unknown(assessor, source, own):
        text = source.premises[-1].text
        return _refuted(
            ruling, say("this lets in {x}, which does not solve {y}", x=values[0], y=text)
        )
    return replace(ruling, verdict="unchecked", reason=UNSHOWN_CONVERSE, used=())


def _refuted(ruling: Ruling, message: Message) -> Ruling:
    remark = Remark("error", "wrong-step", message, rule="solved-equation")
    return replace(ruling, verdict="refuted", reason=message, remarks=(remark,))


def _lets_in(assessor: Assessor, own: Sequence[Tree], premises: Sequence[Premise]) -> Assessment:
    """Whether all that the answer allows meets the premises."""
    answer = replace(premises[0], relation=_any_of(own), general=False)
    return implied(assessor, (answer,), s.Logic(True, tuple(one.relation for one in premises)))


def _own(chain: Chain, source: Antecedent) -> list[Tree]:
    """The relations of which the answer says that one holds."""
    sides, signs = [(side.tree,) for side in chain.sides], tuple(x.text for x in chain.signs)
    if source.cases or signs[0] in BOUNDS:
        relations = source.cases or [s.Relation(tuple(sides), signs)]
    else:
        relations = [s.Relation((sides[0], (*sides[1], *source.others)), signs[:1])]
    return [one for relation in relations for one in _spelt_out(relation)]


def _spelt_out(relation: Tree) -> Iterator[Tree]:
    """A relation for each value of a list, and each sign of a ±."""
    match relation:
        case s.Relation((name, *_, values), ("=", *_)):
            listed: list[Tree] = [s.Relation((name, (value,)), ("=",)) for value in values]
        case _:
            listed = [relation]
    yield from dict.fromkeys(signed(one, sign) for one in listed for sign in (1, -1))


def _any_of(relations: Sequence[Tree]) -> Tree:
    return s.Logic(False, tuple(dict.fromkeys(relations))) if relations[1:] else relations[0]


def _lone_unknown(assessor: Assessor, source: Antecedent, own: list[Tree]) -> Name | None:
    """The one letter of an exercise in algebra, if nothing else may confine it."""
    relations, context = [one.relation for one in source.premises], assessor.context
    names = set(s.names_in(*relations, *own))
    if len(names) != 1 or not (source.is_asked or source.arrow is Arrow.IFF):
        return None
    [name] = names
    is_counted = name.stem in INDEX_LETTERS - {"t"} or any(map(decimals_in, own))
    is_described = any(context.has(family_of(name), trait) for trait in set(Trait) - {Trait.REAL})
    is_confined = any(
        name in one.relation.children and not one.is_stated and one.relation not in own
        for one in context.premises
        if isinstance(one.relation, s.Relation) and "=" not in one.relation.signs
    )
    return None if is_counted or is_described or is_confined or context.cues & _EXCUSING else name


def _values(found: Assessment) -> str:
    """Its counterexample, if nothing unknown can explain that."""
    if not (found.point and found.posed and found.question) or any(
        found.question.gaps(found.posed)
    ):
        return ""
    return ", ".join(f"{x} = {y}" for x, y in values_at(found.posed.claim, found.point).items())


def _names(*trees: Tree) -> set[Name]:
    return {name for name in s.names_in(*trees) if not is_constant(name.stem)}


def _is_linear(tree: Tree) -> bool:
    named = [child for child in s.likeliest(tree).children if any(s.names_in(child))]
    match s.likeliest(tree):
        case s.Relation() | s.Sum() | s.Negated() | s.Group("( )" | "[ ]" | ""):
            return all(map(_is_linear, named))
        case s.Product() | s.Quotient(bottom=s.Number()):
            return not named[1:] and all(map(_is_linear, named))
    return isinstance(tree, Name) or not any(s.names_in(tree))
