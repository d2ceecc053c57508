"""Expectation, variance and covariance, as sums over the outcomes of an unknown distribution.

Whatever follows from linearity holds for those sums, and nothing else is claimed of them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from chalkproof.bind.conventions import FIXED
from chalkproof.bind.cues import Trait
from chalkproof.bind.heads import moment_of
from chalkproof.bind.keys import DENSITIES, Key, family_of
from chalkproof.bind.usage import Use
from chalkproof.elaborate.lowering import Lowering
from chalkproof.elaborate.scripts import raised
from chalkproof.elaborate.unfold import OUTCOME
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.tree import Name, Tree
from chalkproof.syntax.vocabulary import FUNCTION_LETTERS, accent_of, plain, word_of
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import free_symbols
from chalkproof.terms.tree import ONE, UNNAMED_SIZE, ZERO, Condition, Ref, Term

WEIGHT = r"\Pr"
DISTRIBUTION = say("it may rest on what is known of the distribution")
_PLAIN_FUNCTIONS = FUNCTION_LETTERS | DENSITIES | FIXED | {"L", r"\pi"}


def kind_of(r: Lowering, tree: s.Applied) -> str | None:
    """`mean`, `variance` or `covariance`, unless the author has another use for the letter."""
    kind, head = moment_of(tree), tree.head
    if not kind or tree.power or tree.scripts.sub:
        return None
    if head.stem in ("E", "V"):
        key = Key(head.stem)
        defined = key in r.context.definitions or r.context.functions(key)
        is_value = head.stem == "V" and r.usage.has(Use.ALONE, family_of(head))
        is_value |= r.is_known(key) and r.rank(key) == "matrix"
        if defined or is_value or r.usage.has(Use.DIFFERENTIATED, head.stem):
            return None
    return kind


def moment(r: Lowering, tree: s.Applied) -> Term | None:
    kind, head, bracket = kind_of(r, tree), tree.head, tree.bracket
    if not kind or not set(bracket.separators) <= {","}:
        return None
    if len(bracket.items) > 1 + (kind == "covariance"):
        return None
    return raised(r, average(r, kind, head.sub, bracket.items), tree.scripts.sup)


def _drawn(law: s.Subscript) -> Iterator[Name]:
    """The θ of `q(θ | x)` or of `θ ∼ q`. A lone θ may be a parameter."""
    *first, last = law.items
    match s.likeliest(last):
        case s.Relation((names, *_), (r"\sim",)):
            yield from s.names_in(*first, *names)
        case s.Applied(bracket=s.Group(_, items, marks)):
            count = next((n for n, mark in enumerate(marks, 1) if mark != ","), len(items))
            yield from s.names_in(*items[:count])


def average(r: Lowering, kind: str, law: s.Subscript | None, items: Sequence[Tree]) -> Term:
    label = law.text if law else ""
    r.drawn.update(name.stem for name in (_drawn(law) if law and law.items else ()))
    if r.frame.distribution not in (None, label):
        raise Unreadable(say("it has one expectation inside another of a different distribution"))
    with r.within(replace(r.frame, distribution=label)):
        values = list(map(r.term, items))
    refuse_random_sizes(r, values)
    r.trace.distributions.add(label)
    r.gap(DISTRIBUTION)
    if kind == "mean":
        return _mean(label, values[0])
    first, second = (t.minus(value, _mean(label, value)) for value in (values[0], values[-1]))
    if r.shaper.shape(second) != t.SCALAR:
        return _mean(label, r.shaper.multiply([first, t.call("transpose", second)]))
    return _mean(label, t.Mul((first, second)))


def refuse_random_sizes(r: Lowering, values: Sequence[Term]) -> None:
    for name, ref in free_symbols(*values).items():
        if ref.domain != "real" and r.is_said_to_be_random(Name(name)):
            raise Unreadable(say("{x} is random, and is used as a size or an index", x=name))


def is_process(r: Lowering, key: Key) -> bool:
    """An undefined function that may be random whatever its argument, as a signal x(t) is."""
    if not key.call or key.latex in r.shaper.definitions or word_of(key.stem):
        return False
    if r.context.has(key.family, Trait.RANDOM) or accent_of(key.stem) == r"\hat":
        return True
    return plain(key.stem) not in _PLAIN_FUNCTIONS


def mean(r: Lowering, value: Term) -> Term:
    r.trace.distributions.add("")
    return _mean("", value)


def _weight(label: str) -> Ref:
    return Ref(f"{WEIGHT}^{{{label}}}_{{#}}" if label else WEIGHT + "_{#}", (OUTCOME,))


def _outcomes(label: str) -> Ref:
    return Ref(f"{UNNAMED_SIZE}{WEIGHT}^{{{label}}}", domain="size")


def _mean(label: str, body: Term) -> Term:
    return t.Reduce("sum", OUTCOME, ONE, _outcomes(label), t.Mul((_weight(label), body)))


def is_mean(node: t.Node) -> bool:
    return isinstance(node, t.Reduce) and node.index == OUTCOME


def axioms(label: str) -> list[Condition]:
    total = t.Reduce("sum", OUTCOME, ONE, _outcomes(label), _weight(label))
    return [
        t.ForAll(OUTCOME, None, t.Compare(">", _weight(label), ZERO)),
        t.Compare("=", total, ONE),
    ]
