"""Reads what is optimised, and by what: under `arg max`, and under a maximum over real values."""

import re
from dataclasses import replace

from chalkproof.bind.cues import Trait
from chalkproof.bind.keys import Key
from chalkproof.bind.usage import bold_form
from chalkproof.elaborate import conditions, names
from chalkproof.elaborate.integrals import anchor
from chalkproof.elaborate.lowering import Lowering
from chalkproof.elaborate.trace import Objective, Width
from chalkproof.messages import Message, say
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.optimisers import OPTIMUM
from chalkproof.syntax.printer import latex
from chalkproof.syntax.tree import Name, Tree
from chalkproof.syntax.vocabulary import LOSSES
from chalkproof.terms import tree as t
from chalkproof.terms.tree import ONE, Ref, Term

OPTIMISER = r"\arg "  # the name of the unknown value of one
_LOSSES = frozenset({*LOSSES, "R", r"\mathcal{R}", r"\Omega"})
SOME_SET = say("its maximum or minimum is attained")


def optimiser(r: Lowering, tree: s.Optimiser) -> Term:
    """An unknown that has the names of its objective. Only `optima.py` can compare it."""
    variables, limits = _under(tree.under)
    keys = [names.spelling(r, name).literal for name in variables]
    refs = list(map(r.variable, keys))
    taken = [ref for ref, key in zip(refs, keys, strict=True) if key in r.context.definitions]
    with r.binding(*taken):
        body = r.scalar(tree.objective)
    for ref in taken:  # it has a value or a meaning elsewhere, but none here
        body = t.At(body, ref, anchor(ref))
    refs = [anchor(ref) if ref in taken else ref for ref in refs]
    r.trace.objective = Objective(tree.operator, tuple(keys), tuple(refs), tuple(limits), body)
    value = Ref(OPTIMISER, shape=refs[0].shape if len(refs) == 1 else t.SCALAR)
    return t.At(value, Ref(OPTIMISER + "'"), body)


def _under(items: tuple[Tree, ...]) -> tuple[list[Name], list[Tree]]:
    """The variables, and the relations that confine them."""
    variables, limits = list[Name](), list[Tree]()
    for item in map(s.likeliest, items):
        match item:
            case Name():
                variables.append(item)
            case s.Relation(((Name() as name,), (members,)), (r"\in",)) if _is_all(members):
                variables.append(name)
            case s.Relation(sides):
                middle = s.names_in(*sides[len(sides) == 3])
                variables += [name for name in middle if name not in variables][:1]
                limits.append(item)
            case _:
                raise Unreadable(OPTIMUM)
    if not variables:
        raise Unreadable(OPTIMUM)
    return variables, limits


def _is_all(members: Tree | None) -> bool:
    return (members.members if isinstance(members, s.Power) else members) == s.NumberSet("R", None)


def is_tied_to(r: Lowering, name: str, variable: Key) -> bool:
    """Whether its spelling shows that it changes with θ, as those of θ_j, θ(x) and p_θ do."""
    key, stem = r.inference.keys.get(name), re.escape(variable.stem)
    if key and bold_form(key.stem) == bold_form(variable.stem):
        is_whole = not (variable.below or variable.above)
        is_part = "#" in key.latex or not (key.below or key.above)
        if key.uncalled == variable or (is_part if is_whole else key.family == variable.family):
            return is_whole or "#" in key.latex or key.uncalled == variable
    in_script = rf"[_^]\{{?(?:\{{?\(|[^|(])*(?<![a-zA-Z\\]){stem}(?![a-zA-Z])[^|(]*(\(|$)"
    return not name.startswith(t.UNNAMED_SIZE) and bool(re.search(in_script, name))


def may_be_a_loss(r: Lowering, name: str) -> bool:
    """An L or an R that nothing is said of is seldom a constant."""
    key, context = r.inference.keys.get(name), r.context
    if not key or key.call or key.stem not in _LOSSES or name in r.lowered or r.rank(key):
        return False
    is_bounded = any(one.is_stated and key.letter in one.letters for one in context.premises)
    return not (is_bounded or context.has(key.family, Trait.CONSTANT))


def extreme(r: Lowering, tree: s.Reduction) -> Term:
    """Over the members of an unknown finite set, which has the point where it is attained."""
    if r.frame.defining or not all(map(_is_plain, tree.ranges)) or not tree.ranges:
        raise Unreadable(OPTIMUM)
    keys = [names.spelling(r, Name(one.letters[0])).literal for one in tree.ranges]
    variables = list(map(r.variable, keys))
    with r.binding(*variables):
        body = r.scalar(tree.body)
    reached = r.reached(body)
    others = reached - {key.latex for key in keys}
    unread = any(r.lowered[name].fault for name in others & r.lowered.keys())
    hidden = any(is_tied_to(r, name, key) for name in others for key in keys)
    hidden |= any(may_be_a_loss(r, name) for name in others)
    if unread or hidden or r.trace.distributions or any(x.latex not in reached for x in keys):
        raise Unreadable(OPTIMUM)
    is_closed = all(map(ends_of, tree.ranges))
    (r.trace.evident if is_closed else r.trace.guesses)[SOME_SET] = None
    for written, variable in reversed(list(zip(tree.ranges, variables, strict=True))):
        r.gap(unknown_set(variable))
        label = _label(r, written, variable, {one.name for one in variables})
        count = Ref(r"\text{member}" + variable.name, domain="integer")
        member = replace(variable, name=f"({label})_{{#}}", args=(count,))
        size = Ref(f"|{label}|", domain="size")
        body = t.Reduce(tree.operator, count, ONE, size, t.At(body, variable, member))
        r.trace.extremes[variable] = None
    return body


def unknown_set(variable: Ref) -> Message:
    return say("nothing is known of the set that {x} runs over", x=variable.name)


def _is_plain(written: s.Range) -> bool:
    is_named = written.members is None or isinstance(written.members, Name)
    is_bounded = written.low or written.high or written.tests
    is_open = not is_bounded and (is_named or _is_all(written.members))
    return len(written.letters) == 1 and (is_open or bool(ends_of(written)))


def ends_of(written: s.Range) -> tuple[Tree, ...]:
    """Of a closed interval."""
    match written:
        case s.Range(_, low, high, None, ()) if low and high:
            ends: tuple[Tree, ...] = low, high
        case s.Range(_, None, None, s.Group("[ ]", ends, (",",)), ()):
            pass
        case _:
            return ()
    return () if any(isinstance(node, s.Infinity) for node in s.walk(*ends)) else ends


def _label(r: Lowering, written: s.Range, variable: Ref, others: set[str]) -> str:
    if ends := ends_of(written):
        if any(s.free_letters(end) & (others | r.shaper.bound.keys()) for end in ends):
            raise Unreadable(OPTIMUM)
        r.gap(OPTIMUM, Width.TOTAL)  # all that is known of the interval is its name
        return rf"\text{{between }}{latex(r.scalar(ends[0]))}, {latex(r.scalar(ends[1]))}"
    if isinstance(written.members, Name):
        if s.free_letters(written.members) & r.shaper.bound.keys():
            raise Unreadable(OPTIMUM)
        return r.usage.spelling(written.members).literal.latex
    return rf"\text{{range of }}{variable.name}"


def confinement(r: Lowering, objective: Objective) -> list[t.Condition]:
    return [one for limit in objective.limits for one in conditions.conditions_in(r, limit)]
