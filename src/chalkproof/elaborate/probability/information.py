"""Entropy, divergence and mutual information, where the document does not define them."""

from collections.abc import Callable, Sequence

from chalkproof.bind.cues import Cue
from chalkproof.bind.keys import Key
from chalkproof.elaborate import functions, names
from chalkproof.elaborate.probability import forms
from chalkproof.elaborate.probability.densities import Densities
from chalkproof.elaborate.probability.events import Slot
from chalkproof.elaborate.probability.forms import Density
from chalkproof.elaborate.trace import Width
from chalkproof.messages import Message, say
from chalkproof.syntax import tree as s
from chalkproof.syntax.tree import Name
from chalkproof.terms import tree as t
from chalkproof.terms.tree import Term

_MEANINGS: dict[str, Callable[[str], Message]] = {
    "divergence": lambda x: say("{x} is the Kullback–Leibler divergence", x=x),
    "entropy": lambda x: say("{x} is the entropy", x=x),
    "information": lambda x: say("{x} is the mutual information", x=x),
}


def measured(d: Densities, tree: s.Applied) -> Term | None:
    r, kind, bracket = d.r, forms.measure_of(tree), tree.bracket
    key = names.spelling(r, tree.head).key
    if not kind or r.is_known(key) or r.is_known(Key(key.stem)):
        return None
    defined = [r.context.definitions[one] for one in r.context.functions(key)]
    calls = [x for x in d.census.calls if forms.measure_of(x)]
    is_sure = kind == "divergence" or Cue.INFORMATION in r.context.cues
    is_sure |= any(
        ";" in x.bracket.separators and forms.variables_in(x.bracket.items) for x in calls
    )
    is_sure &= not {"H", "h"} <= {x.head.stem for x in calls}  # then they are two kinds of entropy
    if not is_sure or not all(_is_usual(said.body) for said in defined):
        return None
    laws = [d.census.accepted(forms.density(item, d.census.bound)) for item in bracket.items]
    found: Term | None = None
    if all(laws) and kind != "information" and len(laws) <= 2:
        found = _of_densities(d, kind, list(filter(None, laws)))
    elif kind != "divergence" and (slots := forms.variables_in(bracket.items)):
        marks = ("", *bracket.separators)
        second, given = (marks.index(x) if x in marks else len(marks) for x in ";|")
        if kind == "entropy":
            found = _entropy(d, slots[:given], slots[given:])
        else:
            second = second if ";" in marks else 1
            first = slots[:second]
            found = t.minus(_entropy(d, first, slots[given:]), _entropy(d, first, slots[second:]))
    if found:
        meaning = _MEANINGS[kind](r"\mathrm{KL}" if kind == "divergence" else tree.head.stem)
        r.guess(meaning)
        if defined:
            r.gap(meaning, Width.WIDE if kind == "divergence" else Width.NARROW)
    return found


def _is_usual(body: s.Tree) -> bool:
    """A definition by logarithms or by other measures is taken to be the usual one."""
    calls = (node for node in s.walk(body) if isinstance(node, s.Applied))
    return any(forms.measure_of(x) or x.head.stem in (r"\text{log}", r"\text{ln}") for x in calls)


def _of_densities(d: Densities, kind: str, laws: list[Density]) -> Term | None:
    """With two, an entropy is their cross-entropy."""
    laws = [d.census.completed(laws[0]), *laws[1:]]
    written = next((law.targets for law in laws if law.targets), ())
    slots = [one for one in written if isinstance(one, Slot) and one.is_bare]
    first, second = laws[0].of(slots), laws[-1].of(slots)
    if not slots or not set(first.targets) == set(second.targets) == set(slots):
        return None

    def body() -> Term:
        weight, other = d.value(first), d.value(second)
        if kind == "divergence":
            return t.Mul((weight, functions.logarithm(d.r, t.Div(weight, other))))
        return t.Neg(t.Mul((weight, functions.logarithm(d.r, other))))

    return d.averaged(slots, body)


def _entropy(d: Densities, targets: Sequence[Slot], givens: Sequence[Slot]) -> Term:
    letter, slots = d.census.default, (*targets, *givens)
    axes = list(map(d.axis, slots))
    nodes = {axis.name: axis.node for axis in axes}
    weight = d.value(Density(Name(letter), letter, (), slots), nodes)
    chance = d.value(Density(Name(letter), letter, (), tuple(targets), tuple(givens)), nodes)
    term: Term = t.Mul((weight, functions.logarithm(d.r, chance)))
    for axis in axes:
        term = axis.total(term)
    return t.Neg(term)
