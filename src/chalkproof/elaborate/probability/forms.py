"""How densities, expectations and measures of information are written."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from chalkproof.bind.chance import DISTRIBUTED
from chalkproof.elaborate.probability.events import (
    Event,
    Happens,
    Slot,
    argument,
    label,
    leaves,
    shown,
    variable_named,
)
from chalkproof.syntax import tree as s
from chalkproof.syntax.tree import Name, Tree
from chalkproof.syntax.vocabulary import is_capital, plain, word_of

PROBABILITY = "P"
OPERATORS = (r"\mathbb{P}", r"\mathrm{P}", r"\mathbf{P}", r"\text{Pr}", r"\text{Prob}", r"\text{P}")
USUAL = ("p", "q", "P", *OPERATORS)  # densities wherever the document is about probability
_OTHERS = ("Q", r"\pi", "f")  # only with a bar, or with variables for a subscript
_PARAMETERS = (r"\theta", r"\phi", r"\boldsymbol{\theta}")
_DIVERGENCES = ("KL", "DKL")


@dataclass(frozen=True)
class Density:
    """`p_θ(x | y)`. All that have the same `letter` come from one joint."""

    head: Name
    letter: str
    parameters: tuple[Tree, ...] = ()
    targets: tuple[Event, ...] = ()
    givens: tuple[Event, ...] = ()
    is_short: bool = field(default=False, compare=False)  # it is written as a bare letter

    @property
    def leaves(self) -> list[Slot | Happens]:
        return [leaf for event in (*self.targets, *self.givens) for leaf in leaves(event)]

    @property
    def shown(self) -> str:
        lists = (list(map(shown, events)) for events in (self.targets, self.givens) if events)
        texts = (x[0][1:-1] if len(x) == 1 and x[0][0] == "(" else ", ".join(x) for x in lists)
        return rf"{label(self.head)}({' | '.join(texts)})"

    def of(self, variables: Sequence[Slot]) -> "Density":
        """With these, if it was written as a bare letter or with a dot for them."""
        return self if self.targets else replace(self, targets=tuple(variables))


def sections(bracket: s.Group) -> tuple[list[Tree], list[Tree], list[Tree]] | None:
    """What stands before the bar, after it, and after a semicolon."""
    marks = [mark for mark in bracket.separators if mark != ","]
    if marks not in ([], ["|"], [";"], ["|", ";"]):
        return None
    parts: dict[str, list[Tree]] = {"": [], "|": [], ";": []}
    current = ""
    for mark, item in zip(("", *bracket.separators), bracket.items, strict=True):
        current = current if mark == "," else mark
        parts[current].append(item)
    return parts[""], parts["|"], parts[";"]


def density(tree: Tree, summed: frozenset[str]) -> Density | None:
    """A bare letter has no targets."""
    head, bracket = (tree.head, tree.bracket) if isinstance(tree, s.Applied) else (tree, None)
    if not isinstance(head, Name) or head.stem not in (*USUAL, *_OTHERS):
        return None
    parts = sections(bracket) if bracket else ([], [], [])
    if parts is None or head.primes or head.mark or (bracket and not bracket.fence):
        return None
    before, after, parameters = parts
    stem = PROBABILITY if head.stem in OPERATORS else head.stem
    events: list[Event | None]
    if named := _variables_below(head, len(before) + len(after)):
        events = [Slot(variable_named(x), y, x) for x, y in zip(named, before + after, strict=True)]
        letter = stem
    else:
        if len(before) == 1 and isinstance(before[0], s.Opaque) and _is_dot(before[0]):
            before = []
        events = [argument(item, stem == PROBABILITY, summed) for item in before + after]
        letter = label(replace(head, stem=stem))
        below = s.names_in(head.sub) if head.sub else ()
        parameters = [*(name for name in below if not word_of(name.stem)), *parameters]
    found = tuple(filter(None, events))
    slots = [x.variable for event in found for x in leaves(event) if isinstance(x, Slot)]
    is_policy = stem == r"\pi" and head.sub is not None and head.sub.text in _PARAMETERS
    is_sure = stem in USUAL or named or after or not bracket or is_policy
    if len(found) < len(events) or len(set(slots)) < len(slots) or not is_sure:
        return None
    letter += ";" * len(parts[2])
    targets, givens = found[: len(before)], found[len(before) :]
    return Density(head, letter, tuple(parameters), targets, givens, is_short=not bracket)


def _is_dot(tree: s.Opaque) -> bool:
    return tree.outline == r"\cdot"


def _variables_below(head: Name, count: int) -> list[Name]:
    """The X and Y of `p_{X|Y}(x|y)`."""
    names = list(s.names_in(head.sub)) if head.sub else []
    letters = [name for name in names if plain(name.stem).isupper() and len(plain(name.stem)) == 1]
    return names if len(letters) == len(names) == count else []


def sampled(sub: s.Subscript, summed: frozenset[str]) -> Density | None:
    """The density under an E: `q(z)`, `x ∼ p`, `z ∼ q(·|x)` or a bare `q`."""
    *first, last = sub.items
    match last:
        case s.Relation((names, (law,)), (sign,)) if sign == DISTRIBUTED:
            drawn = [*first, *names]
        case _:
            return None if first else density(last, summed)
    if len(drawn) == 1 and isinstance(drawn[0], s.Group):
        drawn = list(drawn[0].items)
    slots = [Slot(label(name), name) for name in drawn if isinstance(name, Name)]
    found = density(law, summed)
    if not found or len(slots) < len(drawn) or set(found.of(slots).targets) != set(slots):
        return None
    return found.of(slots)


def as_call(tree: Tree) -> Tree:
    """`⟨f⟩_q` is `E_q[f]`."""
    match tree:
        case s.Scripted(s.Group(r"\langle \rangle", (_,)) as bracket, s.Scripts(sub, power, 0)):
            if sub and sampled(sub, frozenset()):
                return s.Applied(Name(r"\mathbb{E}", sub), None, bracket, s.Scripts(None, power))
    return tree


def measure_of(tree: s.Applied) -> str | None:
    """`divergence`, `entropy` or `information`, if it is written like one."""
    head, marks = tree.head, [mark for mark in tree.bracket.separators if mark != ","]
    below = "".join(word_of(x.stem) or x.stem for x in s.names_in(head.sub)) if head.sub else ""
    word = (word_of(head.stem) or plain(head.stem)) + below
    if head.primes or head.mark or len(head.stem) > 1 and r"\hat" in head.stem:
        return None
    if word in _DIVERGENCES or (word == "D" and marks == [r"\|"]):
        return "divergence" if len(tree.bracket.items) == 2 and marks != [";"] else None
    is_differential = word == "h" and variables_in(tree.bracket.items) is not None
    if (word == "H" or is_differential) and marks in ([], ["|"]):
        return "entropy"
    is_pair = marks in ([";"], [";", "|"]) or tree.bracket.separators == (",",)
    return "information" if word == "I" and is_pair else None


def variables_in(items: Sequence[Tree]) -> list[Slot] | None:
    """Of an entropy or an information: capitals, all different."""
    names = [x for x in items if isinstance(x, Name) and is_capital(x.stem) and x.stem not in "PQ"]
    slots = [Slot(variable_named(name), name) for name in names]
    return slots if len({slot.variable for slot in slots}) == len(items) else None
