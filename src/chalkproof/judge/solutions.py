"""Judges a solution by putting it into the equations that it is said to solve."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from chalkproof.bind.chain import Antecedent, Chain
from chalkproof.bind.context import Definition, Premise, Source
from chalkproof.bind.heads import head_of
from chalkproof.bind.keys import letters_in
from chalkproof.bind.roles import has_derivative
from chalkproof.bind.runs import is_constant, unmarked
from chalkproof.judge.assess import Assessor, Link
from chalkproof.judge.least import Assessment
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import split
from chalkproof.syntax.relations import whole_number
from chalkproof.syntax.side import Side
from chalkproof.syntax.tree import Name, Tree
from chalkproof.syntax.vocabulary import INDEX_LETTERS
from chalkproof.terms.traverse import free_symbols

_A_ROOT = "substitution"


@dataclass(frozen=True)
class Tried:
    """One equation, with the solution put in."""

    equation: Premise
    found: Assessment

    @property
    def is_plain(self) -> bool:
        """Whether it rests on no guessed definition, and on no gap but that its letters are new."""
        question, posed = self.found.question, self.found.posed
        if not (question and posed):
            return False
        tied = question.reading.tied
        gaps = {gap.reason for gap in question.gaps(posed)} - {tied.reasons[x] for x in tied.late}
        return not gaps and not any(x.guessed and x.kind == "definition" for x in self.found.used())


def one_by_one(chain: Chain) -> list[Chain]:
    """`x = 2, 5` as a chain for each root. None if it lists none."""
    source, rows = chain.antecedent, split(chain.sides[-1].row, ",")
    if not source or len(chain.signs) != 1 or len(rows) < 2 or not all(rows):
        return []
    roots = list(map(Side, rows))
    listed = ([other.tree for other in roots if other is not root] for root in roots)
    return [
        replace(chain, sides=(chain.sides[0], root), antecedent=replace(source, others=tuple(rest)))
        for root, rest in zip(roots, listed, strict=True)
    ]


def in_its_unknowns(assessor: Assessor, link: Link, source: Antecedent) -> Assessor:
    """With the w* or the r₁ that names a solution as the w or the r of its equations."""
    written = set(s.names_in(*(premise.relation for premise in source.premises)))
    bodies = (said.body for said in assessor.context.definitions.values() if not said.is_case)
    written |= set(s.names_in(*bodies))
    solved = s.likeliest(assessor.trees[link.left])
    solved = solved.base if isinstance(solved, s.Scripted) else solved

    def as_unknown(tree: Tree) -> Tree:
        if not isinstance(tree, Name):
            return s.rebuilt(tree, as_unknown) if tree.children else tree
        if tree in written or tree.primes:
            return tree
        stem = unmarked(tree.stem)
        forms = [Name(stem, tree.sub), *[Name(stem)] * (tree == solved)]
        return next((form for form in forms if form in written), tree)

    trees = list(map(as_unknown, assessor.trees))
    return (
        assessor
        if trees == assessor.trees
        else Assessor(assessor.chain, trees, assessor.context, assessor.premises)
    )


def put_in(assessor: Assessor, link: Link, source: Antecedent) -> Iterator[Tried]:
    """Each equation in turn. A name is defined as its solution, and anything else is assumed."""
    name, value, context = assessor.trees[link.left], assessor.trees[link.right], assessor.context
    head = head_of(name, value, context.usage) if link.sign == "=" else None
    if head and head.key.letter not in letters_in(value):
        kept = {k: x for k, x in context.definitions.items() if k.family != head.key.family}
        said = Definition(head, value, Source.EXPLICIT, text="")
        context = replace(context, definitions=kept | {head.key: said})
    own = s.Relation(((name,), (value,)), (link.sign,))
    for premise in source.premises:
        found, relation = Assessment("unchecked", ""), premise.relation
        if isinstance(relation, s.Relation):
            roots = (replace(premise, relation=own),) * (context is assessor.context)
            sides = relation.children[0], relation.children[-1]
            converse = Assessor(assessor.chain, sides, context, roots)
            found = converse.assess(Link(0, relation.signs[-1], 1))
            is_put_in = found.posed and not set(roots).isdisjoint(found.posed.premises)
            if found.posed and head and head.key.latex in found.posed.definitions:
                others = found.posed.definitions - {head.key.latex}
                found, is_put_in = (
                    replace(found, posed=replace(found.posed, definitions=others)),
                    True,
                )
            found = found if is_put_in else Assessment("unchecked", "")
        yield Tried(premise, found)


def as_root(assessor: Assessor, link: Link, source: Antecedent | None) -> Assessment | None:
    """Whether it satisfies all its equations; or, of a gradient's, the one by its own variable."""
    if not source:
        return None
    found = None
    for tried in put_in(
        in_its_unknowns(assessor, link, source), link, _own(assessor, link, source)
    ):
        if not tried.found.holds:
            return None
        found = replace(tried.found, facts=(*tried.found.facts, tried.equation))
    return found


def unsatisfied(assessor: Assessor, link: Link, source: Antecedent) -> Tried | None:
    """An equation that the solution fails, though it has all the letters of that and no others."""
    assessor, source = in_its_unknowns(assessor, link, source), _own(assessor, link, source)
    reach = assessor.context.reach
    own = reach(_variables(assessor.trees[link.left], assessor.trees[link.right]))
    for tried in put_in(assessor, link, source) if link.sign == "=" else ():
        if tried.found.point and tried.found.posed and tried.found.question:
            keys = tried.found.question.reading.inference.keys
            free = free_symbols(*tried.found.posed.shown).items()
            letters = {keys[x].letter for x, ref in free if x in keys and ref.domain != "size"}
            is_determined = letters <= own | _common_factors(tried.equation.relation)
            is_function = has_derivative(tried.equation.relation) and not source.as_roots
            if is_determined and (
                is_function or own <= reach(tried.equation.letters) | INDEX_LETTERS
            ):
                return tried
    return None


def _common_factors(equation: Tree) -> frozenset[str]:
    """Such as the m of `mgh = mv²/2`, which a solution need not have."""
    sides = map(s.likeliest, (equation.children[0], equation.children[-1]))
    left, right = ({*x.factors} if isinstance(x, s.Product) else set() for x in sides)
    return letters_in(*(factor for factor in left & right if isinstance(factor, Name)))


def _variables(*trees: Tree) -> frozenset[str]:
    return letters_in(*(name for name in s.names_in(*trees) if not is_constant(name.stem)))


def _own(assessor: Assessor, link: Link, source: Antecedent) -> Antecedent:
    letters = letters_in(assessor.trees[link.left])
    slopes = ((one, one.relation.children[0]) for one in source.premises)
    own = [
        one
        for one, x in slopes
        if isinstance(x, s.Derivative) and letters_in(*x.variables) <= letters
    ]
    is_general = any(s.names_in(assessor.trees[link.right]))
    return replace(source, premises=tuple(own)) if own and is_general else source


def as_listed_root(assessor: Assessor, link: Link, source: Antecedent) -> Assessment | None:
    """With "or" or ±, the roots claim to be all of them."""
    if source.before and source.before.is_posed:
        unknowns = in_its_unknowns(assessor, link, source)
        if any(tried.found.point for tried in put_in(unknowns, link, source.before)):
            return None  # squaring may have brought it in
    found = as_root(assessor, link, source) if link.sign == "=" else None
    right = assessor.trees[link.right]
    if found and (source.complete or has_two_signs(right)) and not source.as_roots:
        name = in_its_unknowns(assessor, link, source).trees[link.left]
        roots = dict.fromkeys(_signed(x, sign) for x in (right, *source.others) for sign in (1, -1))
        gaps = [s.Group("( )", (s.Sum((name, s.Negated(s.Group("( )", (x,))))),)) for x in roots]
        product = s.Product(tuple(gaps), (r"\cdot",) * (len(gaps) - 1))
        every = Assessor(
            assessor.chain, [product, whole_number(0)], assessor.context, source.premises
        )
        if every.assess(Link(0, "=", 1)).verdict != "proved":
            return None
    return replace(found, reason=_A_ROOT) if found and found.verdict == "proved" else None


def has_two_signs(tree: Tree) -> bool:
    return any(isinstance(node, s.EitherSign) for node in s.walk(tree))


def _signed(tree: Tree, sign: int) -> Tree:
    if isinstance(tree, s.EitherSign):
        return s.Group("( )", (whole_number(1) if sign > 0 else s.Negated(whole_number(1)),))
    return s.rebuilt(tree, lambda child: _signed(child, sign)) if has_two_signs(tree) else tree
