"""Steps that rest on a definition, a premise or an earlier equation."""

from collections.abc import Iterator
from itertools import permutations

from chalkproof.bind.context import Definition, Premise
from chalkproof.bind.keys import DENSITIES
from chalkproof.judge.reasons import parts
from chalkproof.judge.reasons.laws import ALGEBRA
from chalkproof.judge.reasons.move import Move
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.tree import Name, Tree
from chalkproof.syntax.vocabulary import plain
from chalkproof.terms import tree as t
from chalkproof.terms.traverse import free_names, walk

_LONGEST_PREMISE = 15  # symbols that fit in the margin


def put_in(move: Move) -> str | None:
    """What visibly enters the line, or leaves it."""
    used = move.definitions if move.needs_definitions else ()
    moved = [said for said in used if _occurrences(said, move, 0) != _occurrences(said, move, 1)]
    shown = [one for one in _equations(move) if _is_visible(one, move)]
    if type(move.old) is t.Ref and _equations(move):  # it restates a value, and puts another in
        moved = [said for said in moved if not said.is_case]
    if moved and shown:
        return say("substitute")
    if reason := _by_definitions(moved, move) or _by_premises(shown, move):
        return reason
    old, new = (parts.arguments(x, "abs", "sqrt", "max", "min") for x in (move.gone, move.come))
    return since(move) if old and not new and not _equations(move) else None


def relied_on(move: Move) -> str | None:
    """What the proof needed, though both lines or neither may show it."""
    used = move.definitions if move.needs_definitions else ()
    written = [x for x in used if any(_uses(x, move.before, move.after))]
    for premise in _equations(move):
        match list(map(move.lettering.sketch, premise.relation.children)):
            case [a, t.Call("transpose", (b,))] | [t.Call("transpose", (b,)), a] if a is b:
                if x := parts.quoted(a):
                    return say("symmetry of {x}", x=x)
    return _by_premises(_equations(move), move) or _by_definitions(written, move)


def since(move: Move) -> str | None:
    """For a step that rests on one condition."""
    if len(move.premises) == 1 and _may_quote(move.premises[0], move):
        return say("since {x}", x=move.premises[0].text)
    return None


def _uses(said: Definition, *trees: Tree) -> Iterator[Name]:
    key = said.head.key
    for name in s.names_in(*trees):
        below = name.sub.text if name.sub else ""
        is_member = "#" in key.below and below
        is_alike = is_member or key.below in ("", below) or plain(key.stem) in DENSITIES
        if name.stem == key.stem and is_alike and name.primes == key.above.count("'"):
            yield name


def _occurrences(said: Definition, move: Move, side: int) -> list[Name]:
    return sorted(_uses(said, *(pair[side] for pair in move.changed)), key=hash)


def _by_definitions(used: list[Definition], move: Move) -> str | None:
    if not used:
        return None
    # One that only serves to spell out another is not what the step is about.
    used = [x for x in used if not any(any(_uses(x, y.body)) for y in used if y is not x)] or used
    labels = list(dict.fromkeys(_label(said, move) for said in used))
    if all(said.is_case or not any(s.names_in(said.body)) for said in used):
        if not any(said.head.key.call for said in used):
            if labels[1:] or not labels[0]:
                return say("substitute the values")
            return say("substitute the value of {x}", x=labels[0])
    keys = [said.head.key for said in used]
    if all(plain(key.stem) in DENSITIES for key in keys) and any("|" in key.call for key in keys):
        return say("substitute the densities" if used[1:] else "substitute the density")
    match labels:
        case [str(x)]:
            return say("definition of {x}", x=x)
        case [str(x), str(y)]:
            return say("definitions of {x} and {y}", x=x, y=y)
    return say("substitute the definitions")


def _label(said: Definition, move: Move) -> str | None:
    name = next(_uses(said, move.before, move.after))
    label = parts.quoted(move.lettering.sketch(name))
    return f"{label}^2" if said.text.startswith(f"{label}^{{2}}") else label


def _equations(move: Move) -> list[Premise]:
    relations = ((one, one.relation) for one in move.premises)
    return [one for one, x in relations if isinstance(x, s.Relation) and set(x.signs) == {"="}]


def _is_visible(premise: Premise, move: Move) -> bool:
    """Whether one of its sides is in just one of the lines, perhaps among other factors."""
    sides = [move.lettering.sketch(side) for side in premise.relation.children]
    if len(sides) == 2 and t.call("transpose", sides[0]) is sides[1]:
        return False
    products = [set(x.factors) for x in parts.of_kind(t.Mul, move.touched)]
    return any(
        side in move.touched
        or (isinstance(side, t.Mul) and any(set(side.factors) <= x for x in products))
        for side in sides
        if free_names(side)
    )


def _by_premises(used: list[Premise], move: Move) -> str | None:
    if not used:
        return None
    if not used[1:] and _may_quote(used[0], move):
        return say("using {x}", x=used[0].text)
    if len(used) == 2 and all(_may_quote(one, move) for one in used):
        return say("using {x} and {y}", x=used[0].text, y=used[1].text)
    if any(one.is_directive for one in used):
        return "by assumption"
    return say("by earlier equations" if used[1:] else "by an earlier equation")


def _may_quote(premise: Premise, move: Move) -> bool:
    """Not if it is long, or if the line to be filled in could be copied from it."""
    sides = [move.lettering.sketch(side) for side in premise.relation.children]
    is_answer = any(ALGEBRA.equal(side, move.new) for side in sides)
    is_restated = any(
        ALGEBRA.equal(a, move.old) and ALGEBRA.equal(b, move.new) for a, b in permutations(sides, 2)
    )
    is_worded = not isinstance(premise.relation, s.Relation) or any(
        isinstance(node, t.Matrix) for side in sides for node in walk(side)
    )
    is_copied = free_names(move.new) and premise in _equations(move)
    is_long = s.size_of(premise.relation) > _LONGEST_PREMISE
    return not (is_long or is_worded or is_restated or (is_answer and is_copied))
