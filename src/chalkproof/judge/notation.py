"""The values at a point in the author's notation, without the names that elaboration made up."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from chalkproof.elaborate.integrals import ANCHOR
from chalkproof.elaborate.moments import WEIGHT
from chalkproof.evaluate import Given, Point, givens
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim
from chalkproof.terms.traverse import free_symbols, walk

MEMBER = re.compile(r"\((?P<set>.+)\)_\{#(?:,\d+)?\}")  # of a set, or one part of such a tuple
_WEIGHT = re.compile(re.escape(WEIGHT) + r"(?:\^(?P<law>\{.+\}))?_\{#\}")
_UNSHOWN = re.compile(re.escape(t.UNNAMED_SIZE) + r"|\\[a-z]*int ")
_SLOPE = re.compile(r"\\frac\{\\partial (.+)\}\{\\partial (.+?)\}(?:\[(-?\d+),(-?\d+)\])?")
_HIDDEN = re.compile(r"(.+)\[((?:[^][]|\[[^][]*\])+)\]")  # arguments that were not written
_OUTCOME = "?"  # stands for the outcome among them


def values_at(claim: Claim, point: Point) -> dict[str, str]:
    found = [one for one in givens(claim, point) if not _UNSHOWN.match(one.name)]
    symbols = free_symbols(claim.left, claim.right).values()
    matrices = {ref.name for ref in symbols if ref.shape[1] != t.ONE}
    sets, laws = _sets(found), _laws(claim)
    listed = {f"|{name}|" for name in sets}.union(laws, *laws.values())
    values = sets.copy()
    for one in found:
        if one.name not in listed and not MEMBER.fullmatch(one.name):
            values[_spelt(one, matrices)] = one.value
    for weight, places in laws.items():
        values |= _chances(weight, places, found, matrices, _are_apart(claim, places))
    return values


def members_of_sets(found: list[Given]) -> dict[str, list[str]]:
    parts: dict[str, dict[tuple[str, ...], list[str]]] = defaultdict(lambda: defaultdict(list))
    for one in sorted(found, key=lambda one: one.name):
        if member := MEMBER.fullmatch(one.name):
            parts[member["set"]][one.arguments].append(one.value)
    return {
        name: [x[0] if len(x) == 1 else f"({', '.join(x)})" for x in members.values()]
        for name, members in parts.items()
    }


def _sets(found: list[Given]) -> dict[str, str]:
    return {name: rf"\{{{', '.join(x)}\}}" for name, x in members_of_sets(found).items()}


def _laws(claim: Claim) -> dict[str, dict[str, int]]:
    """For the weights of each distribution: its random names, and which argument is the outcome."""
    laws: dict[str, dict[str, int]] = defaultdict(dict)
    for node in walk(t.minus(claim.left, claim.right)):
        match node:
            case t.Reduce(index=outcome, body=t.Mul((t.Ref(weight, args), *_)) as body):
                if args == (outcome,) and _WEIGHT.fullmatch(weight):
                    for ref in walk(body):
                        if isinstance(ref, t.Ref) and outcome in ref.args and ref.name != weight:
                            laws[weight][ref.name] = ref.args.index(outcome)
                    laws.setdefault(weight, {})
    return laws


def _are_apart(claim: Claim, places: dict[str, int]) -> bool:
    """Whether no mean has two variables. Their joint then says nothing, and may not be theirs."""
    means = (x for x in walk(t.minus(claim.left, claim.right)) if isinstance(x, t.Reduce))
    random = ({x for x in walk(y) if isinstance(x, t.Ref) and x.name in places} for y in means)
    return all(len(own) < 2 for own in random)


def _chances(
    weight: str, places: dict[str, int], found: list[Given], matrices: set[str], apart: bool
) -> dict[str, str]:
    """As in `\\Pr(X = 1, Y = 2)`. Outcomes that look alike are one event."""

    def facts(outcome: str) -> Iterator[str]:
        for one in found:
            place = places.get(one.name)
            if place is not None and one.arguments[place] == outcome:
                arguments = (*one.arguments[:place], _OUTCOME, *one.arguments[place + 1 :])
                yield f"{_spelt(replace(one, arguments=arguments), matrices)} = {one.value}"

    head = _WEIGHT.sub(lambda m: WEIGHT + (f"_{m['law']}" if m["law"] else ""), weight)
    events: dict[str, list[str]] = defaultdict(list)
    for one in found:
        if one.name == weight and (own := list(facts(*one.arguments))):
            for event in own if apart else [", ".join(own)]:
                events[f"{head}({event})"].append(one.value)
    return {
        event: chances[0] if len(chances) == 1 else str(sum(map(Fraction, chances)))
        for event, chances in (sorted(events.items()) if apart else events.items())
    }


def _spelt(given: Given, matrices: set[str]) -> str:
    label = given.label.replace(ANCHOR, "")
    variables: list[str] = []
    while slope := _SLOPE.fullmatch(label):
        label, variable, row, column = slope.groups()
        if row:
            entry = row if column == "1" and variable not in matrices else f"{row},{column}"
            variable = f"({variable})_{{{entry}}}" if "_" in variable else f"{variable}_{{{entry}}}"
        variables.append(variable)
    if "#]" in given.name:  # any other bracket is the author's
        label = _with_arguments(label)
    if not variables:
        return label
    order = f"^{len(variables)}" * (len(variables) > 1)
    below = r" \partial ".join(variables)
    if len(set(variables)) == 1 and "^" not in below:
        below = variables[0] + order
    return rf"\frac{{\partial{order} {label}}}{{\partial {below}}}"


def _with_arguments(label: str) -> str:
    """What depends on an index is a function of it; what has a name set is taken at that value."""
    if not (hidden := _HIDDEN.fullmatch(label)):
        return label
    name, items = hidden[1], re.split(",(?! )", hidden[2])
    shown = ", ".join(item for item in items if not item.endswith(_OUTCOME))
    if not shown:
        return name
    if "=" in shown:
        return f"{name}|_{{{shown}}}"
    return f"{name[:-1]}; {shown})" if name.endswith(")") else f"{name}({shown})"
