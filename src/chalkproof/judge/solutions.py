"""Judges a solution by putting it into the equations that it is said to solve."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from chalkproof.bind.chain import Antecedent, Chain
from chalkproof.bind.context import Context, Declaration, Definition, Premise, Source
from chalkproof.bind.conventions import UNKNOWNS
from chalkproof.bind.cues import Cue
from chalkproof.bind.heads import head_of
from chalkproof.bind.keys import Key, letters_in
from chalkproof.bind.marks import undotted
from chalkproof.bind.roles import has_derivative
from chalkproof.bind.runs import is_constant, unmarked
from chalkproof.elaborate.rates import may_be_an_equation
from chalkproof.judge.assess import Assessor, Link
from chalkproof.judge.least import Assessment
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import split
from chalkproof.syntax.relations import whole_number
from chalkproof.syntax.side import Side
from chalkproof.syntax.tree import Name, Tree
from chalkproof.syntax.vocabulary import INDEX_LETTERS, plain, word_of
from chalkproof.terms.traverse import free_symbols

_A_ROOT = "substitution"
_TURNS = frozenset(map(Name, "kmn"))  # as in θ = π/4 + kπ


@dataclass(frozen=True)
class Tried:
    """One equation, with the solution put in."""

    equation: Premise
    found: Assessment

    @property
    def has_sides(self) -> bool:
        return _sides_of(self.equation.relation)[0] in self.equation.relation.children

    @property
    def is_plain(self) -> bool:
        """Whether it rests on no guessed definition, and on no gap but that its letters are new."""
        question, posed = self.found.question, self.found.posed
        if not (question and posed):
            return False
        tied = question.reading.tied
        gaps = {gap.reason for gap in question.gaps(posed)} - {tied.reasons[x] for x in tied.late}
        gaps -= {may_be_an_equation(plain(x.stem)) for x in s.names_in(self.equation.relation)}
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


def uncalled(tree: Tree) -> Tree:
    """The y of y(t)."""
    match s.likeliest(tree):
        case s.Applied(Name(stem) as head, None, s.Group("( )", (Name(variable, None),))):
            return head if variable in UNKNOWNS and not is_constant(stem) else tree
    return s.likeliest(tree)


def as_integers(context: Context, names: Iterable[Name]) -> Context:
    whole = {Key(name.stem): Declaration(domain="integer", text="") for name in names}
    return replace(context, declarations=whole | dict(context.declarations))


def implied(assessor: Assessor, premises: Sequence[Premise], relation: Tree) -> Assessment:
    """Whether the relation, which may have several cases, follows from the premises."""
    left, sign, right = _sides_of(relation)
    whole = Assessor(assessor.chain, [left, right], _unsolved(assessor, relation), (*premises,))
    return whole.assess(Link(0, sign, 1))


def _sides_of(relation: Tree) -> tuple[Tree, str, Tree]:
    """What is more than one equation or one bound is compared through its indicator."""
    match relation:
        case s.Relation(sides, signs) if not signs[1:] or "=" in signs:
            return sides[0][0], signs[-1], sides[-1][-1]
    return s.Group("[ ]", (relation,)), "=", whole_number(1)


def _unsolved(assessor: Assessor, tree: Tree) -> Context:
    """Without the values that earlier lines gave to its letters."""
    letters, definitions = letters_in(tree), assessor.context.definitions.items()
    kept = {key: x for key, x in definitions if not (x.is_case and key.letter in letters)}
    return replace(assessor.context, definitions=kept)


def _solving(name: Tree, value: Tree, equation: Tree, context: Context) -> Definition | None:
    """The name is a function if the equation calls it."""
    if isinstance(name, Name) and has_derivative(equation) or _is_start(equation, name):
        calls = (x for x in s.walk(equation) if isinstance(x, s.Applied))
        calls = (x for x in calls if x.head.primes or not isinstance(x.bracket.items[0], s.Sum))
        variables = s.free_letters(value) & UNKNOWNS
        if len(variables) == 1 and any(replace(x.head, primes=0) == name for x in calls):
            assert isinstance(name, Name)
            name = s.Applied(name, None, s.Group("( )", (Name(min(variables)),)))
    head = head_of(name, value, context.usage)
    is_circular = head and head.key.letter in letters_in(value)
    return Definition(head, value, Source.EXPLICIT, text="") if head and not is_circular else None


def _is_start(relation: Tree, name: Tree) -> bool:
    """Like y(0) = 1 or y'(0) = 2."""
    match relation:
        case s.Relation(((call,), _), ("=",)) if isinstance(left := s.likeliest(call), s.Applied):
            return replace(left.head, primes=0) == name and not _variables(left.bracket)
    return False


def put_in(assessor: Assessor, link: Link, source: Antecedent) -> Iterator[Tried]:
    """Each equation in turn. A name is defined as its solution, and anything else is assumed."""
    name, value = assessor.trees[link.left], assessor.trees[link.right]
    own = s.Relation(((name,), (value,)), (link.sign,))
    for premise in source.premises:
        found, relation = Assessment("unchecked", ""), premise.relation
        name = uncalled(name) if has_derivative(relation) else name
        fresh = set(s.names_in(value)).difference(s.names_in(relation))
        context = as_integers(assessor.context, fresh & _TURNS)
        said = _solving(name, value, relation, context) if link.sign == "=" else None
        if head := said and said.head:
            kept = {k: x for k, x in context.definitions.items() if k.family != head.key.family}
            context = replace(context, definitions=kept | {head.key: said})
        if isinstance(relation, s.Relation | s.Logic):
            roots = () if head else (replace(premise, relation=own),)
            left, sign, right = _sides_of(relation)
            converse = Assessor(assessor.chain, (left, right), context, roots)
            found = converse.assess(Link(0, sign, 1))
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
    is_function = not source.as_roots and any(has_derivative(x.relation) for x in source.premises)
    if link.sign != "=" or (is_function and Cue.PARTIAL in assessor.context.cues):
        return None
    for tried in put_in(assessor, link, source):
        if tried.found.point and tried.found.posed and tried.found.question:
            keys = tried.found.question.reading.inference.keys
            free = free_symbols(*tried.found.posed.shown).items()
            letters = {keys[x].letter for x, ref in free if x in keys and ref.domain != "size"}
            is_determined = letters <= own | _common_factors(tried.equation.relation)
            is_determined &= not _has_a_sibling(assessor, link, tried.equation)
            if is_determined and (
                is_function or own <= reach(tried.equation.letters) | INDEX_LETTERS
            ):
                return tried
    return None


def _has_a_sibling(assessor: Assessor, link: Link, equation: Premise) -> bool:
    """The equation has a β₀ that the formula for β₁ lacks, so it is one of a system."""
    name = s.likeliest(assessor.trees[link.left])
    if not (isinstance(name, Name) and name.sub):
        return False
    others = set(s.names_in(equation.relation)) - set(s.names_in(*assessor.trees))
    index = letters_in(*name.children)  # a recurrence has its other terms in the same index
    siblings = (x for x in others if x.stem == name.stem and x.sub)
    return any(index.isdisjoint(letters_in(*x.children)) for x in siblings)


def _common_factors(equation: Tree) -> frozenset[str]:
    """Such as the m of `mgh = mv²/2`, which a solution need not have."""
    sides = map(s.likeliest, (equation.children[0], equation.children[-1]))
    left, right = ({*x.factors} if isinstance(x, s.Product) else set() for x in sides)
    return letters_in(*(factor for factor in left & right if isinstance(factor, Name)))


def _variables(*trees: Tree) -> frozenset[str]:
    return letters_in(*(name for name in s.names_in(*trees) if not is_constant(name.stem)))


def _own(assessor: Assessor, link: Link, source: Antecedent) -> Antecedent:
    """Those that it must satisfy. A function with no constant left must meet its first values."""
    name, value = uncalled(assessor.trees[link.left]), assessor.trees[link.right]
    if not source.as_roots and any(has_derivative(one.relation) for one in source.premises):
        said = assessor.context.premises if _variables(value) <= UNKNOWNS else ()
        starts = [x for x in said if _is_start(x.relation, name) and x not in source.premises]
        source = replace(source, premises=(*source.premises, *starts))
    letters = letters_in(assessor.trees[link.left])
    slopes = ((one, one.relation.children[0]) for one in source.premises)
    own = [
        one
        for one, x in slopes
        if isinstance(x, s.Derivative) and letters_in(*x.variables) <= letters
    ]
    is_general = any(s.names_in(assessor.trees[link.right]))
    return replace(source, premises=tuple(own)) if own and is_general else source


def is_one_of_several(assessor: Assessor, link: Link, source: Antecedent) -> bool:
    """Whether some solution of a system gives the name this number."""
    name, value = assessor.trees[link.left], assessor.trees[link.right]
    if link.sign != "=" or not source.premises[1:] or any(s.names_in(value)):
        return False
    other = s.Relation(((name,), (value,)), (r"\ne",))
    found = implied(assessor, source.premises, other)
    return bool(found.point and found.posed and set(source.premises) <= set(found.posed.premises))


def unmet(assessor: Assessor, link: Link, source: Antecedent | None) -> Premise | None:
    """A posed equation that a root of a later line fails: squaring may have brought it in."""
    if not (source and source.before and source.before.is_posed):
        return None
    tried = put_in(in_its_unknowns(assessor, link, source), link, source.before)
    own = assessor.context.reach(_variables(*(one.relation for one in source.premises)))
    failed = (one.equation for one in tried if one.found.verdict == "refuted")
    return next((one for one in failed if _variables(one.relation) <= own), None)


def as_listed_root(assessor: Assessor, link: Link, source: Antecedent) -> Assessment | None:
    """With "or" or ±, the roots claim to be all of them."""
    if unmet(assessor, link, source) or _lacks_a_constant(assessor, link, source):
        return None
    found = as_root(assessor, link, source) if link.sign == "=" else None
    if not found or found.verdict != "proved" or found.is_in_doubt:
        return None
    right = assessor.trees[link.right]
    is_all = source.complete or (has_two_signs(right) and not source.as_roots)
    if is_all and source.is_last:
        name = in_its_unknowns(assessor, link, source).trees[link.left]
        roots = dict.fromkeys(signed(x, sign) for x in (right, *source.others) for sign in (1, -1))
        gaps = [s.Group("( )", (difference(name, x),)) for x in roots]
        product = s.Product(tuple(gaps), (r"\cdot",) * (len(gaps) - 1))
        every = s.Relation(((product,), (whole_number(0),)), ("=",))
        if implied(assessor, source.premises, every).verdict != "proved":
            return None
    return replace(found, reason=_A_ROOT)


def _lacks_a_constant(assessor: Assessor, link: Link, source: Antecedent) -> bool:
    """A general solution has one for each order of its differential equation."""
    nodes = list(s.walk(*(premise.relation for premise in source.premises)))
    orders = [len(x.variables) for x in nodes if isinstance(x, s.Derivative)]
    orders += [undotted(Key(x.stem))[1] + x.primes for x in nodes if isinstance(x, Name)]
    fresh = set(s.names_in(assessor.trees[link.right])).difference(nodes)
    constants = {x for x in fresh if x.stem not in {*UNKNOWNS, "e"} and not word_of(x.stem)}
    return Cue.GENERAL in assessor.context.cues and len(constants) < max(orders, default=0)


def difference(left: Tree, right: Tree) -> Tree:
    return s.Sum((s.Group("( )", (left,)), s.Negated(s.Group("( )", (right,)))))


def has_two_signs(tree: Tree) -> bool:
    return any(isinstance(node, s.EitherSign) for node in s.walk(tree))


def signed(tree: Tree, sign: int) -> Tree:
    if isinstance(tree, s.EitherSign):
        return s.Group("( )", (whole_number(1) if sign > 0 else s.Negated(whole_number(1)),))
    return s.rebuilt(tree, lambda child: signed(child, sign)) if has_two_signs(tree) else tree
