"""The premises that are about chance: independence, laws and partitions."""

from collections.abc import Iterator
from dataclasses import dataclass

from chalkproof.bind.context import Context, Premise
from chalkproof.syntax import tree as s
from chalkproof.syntax.tree import Name, Tree
from chalkproof.syntax.vocabulary import is_capital, plain, word_of

INDEPENDENT, DISTRIBUTED, GIVEN = r"\perp", r"\sim", r"\mid"
PARTITION = "partition"  # the sign between the B_n of `B_1, …, B_n` and the sample space


_SPELLINGS = {
    "normal": "n gaussian norm",
    "bernoulli": "bern ber",
    "binomial": "binom bin",
    "categorical": "cat multinoulli",
    "poisson": "poiss pois poi po",
    "geometric": "geom geo",
    "exponential": "expo exp",
    "gamma": "gam ga",
    "beta": "bet",
    "laplace": "lap",
    "uniform": "unif u",
}
_LAWS = {word: law for law, others in _SPELLINGS.items() for word in (law, *others.split())}


def law_named(call: s.Applied) -> str | None:
    """The usual name of the law after a ∼."""
    if call.power or call.head.sub or call.scripts != s.NO_SCRIPTS:
        return None
    word = (word_of(call.head.stem) or plain(call.head.stem)).lower().lstrip("\\")
    return _LAWS.get(word) if call.bracket.fence not in ("", r"\{ \}") else None


@dataclass(frozen=True)
class Independence:
    """The groups are mutually independent. A name that is twice there stands for its family."""

    groups: tuple[tuple[Name, ...], ...]
    given: tuple[Name, ...]
    premise: Premise


def is_about_chance(premise: Premise) -> bool:
    relation = premise.relation
    return isinstance(relation, s.Relation) and relation.signs[:1] in _OF_CHANCE


_OF_CHANCE = ((INDEPENDENT,), (DISTRIBUTED,))


def is_independence(premise: Premise) -> bool:
    return isinstance(premise.relation, s.Relation) and premise.relation.signs[-1:] == (GIVEN,)


def is_structure(premise: Premise) -> bool:
    """It is built into a joint, and is no condition on values."""
    return is_independence(premise) or getattr(premise.relation, "signs", ()) == (PARTITION,)


def independences(context: Context) -> Iterator[Independence]:
    """Those that are stated, the latest first."""
    for premise in reversed(context.premises):
        match premise.relation:
            case s.Relation(sides) if is_independence(premise) and premise.is_stated:
                *groups, given = (tuple(x for x in side if isinstance(x, Name)) for side in sides)
                yield Independence(tuple(groups), given, premise)


def partitions(context: Context) -> dict[str, tuple[Name, Premise]]:
    """For the B of each stated partition `B_1, …, B_n`: its n."""
    found = {}
    for premise in context.premises:
        match premise.relation:
            case s.Relation(((Name(stem, s.Subscript(items=(Name() as count,))),), _), (sign,)):
                if sign == PARTITION and premise.is_stated:
                    found[stem] = count, premise
    return found


def is_settled(call: s.Applied, context: Context) -> bool:
    """Whether the block has said enough of its variables for its value to be a claim."""
    names = list(s.names_in(call.bracket))
    bodies = {key.stem: said.body for key, said in context.definitions.items()}
    beneath = s.names_in(*(bodies.get(name.stem, name) for name in names))
    stems = {name.stem for name in beneath if is_capital(name.stem)}
    known = {x for x in stems for said, _, _ in laws_given(context, x) if said.is_stated}
    if names[1:]:
        known |= {x.stem for said in independences(context) for own in said.groups for x in own}
    return bool(stems) and stems <= known


def laws_given(
    context: Context, stem: str
) -> Iterator[tuple[Premise, tuple[Tree, ...], s.Applied]]:
    """Each `X ∼ Law(…)` about names with this stem, with its left side; the latest first."""
    for premise in reversed(context.premises):
        match premise.relation:
            case s.Relation((left, (s.Applied() as law,)), (sign,)) if sign == DISTRIBUTED:
                if any(isinstance(one, Name) and one.stem == stem for one in left):
                    yield premise, left, law
