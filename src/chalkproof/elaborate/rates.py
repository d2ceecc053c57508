"""Derivatives that are written with a prime or a dot, and total derivatives by time."""

from chalkproof.bind import conventions
from chalkproof.bind.cues import Trait
from chalkproof.bind.keys import Key
from chalkproof.bind.marks import dotted, is_slope_of_definition, primed_variable, undotted
from chalkproof.bind.usage import Use
from chalkproof.elaborate.lowering import Lowering
from chalkproof.elaborate.trace import Width
from chalkproof.messages import Message, say
from chalkproof.syntax.atoms import Unreadable
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import free_names, free_symbols, walk
from chalkproof.terms.tree import Ref, Term

_TIME = Key(conventions.TIME)
_NOW = Ref(r"t^{\text{now}}")


def may_be_an_equation(name: str) -> Message:
    return say("it may be a differential equation for {x}", x=name)


def marked(r: Lowering, key: Key) -> Term | None:
    """`None` unless the name is the derivative of one that is defined, or that moves with x."""
    if key.latex in r.frame.differentiated_by:
        return None
    if not is_slope_of_definition(key, r.context):
        return _slope_of_unknown(r, key)
    bare, dots = undotted(key)
    bare = bare if dots else key._replace(above="")
    function = next(iter(r.context.functions(bare)), bare) if dots else bare
    if function.latex in r.frame.defining or not (definition := r.definition(function)):
        return None
    term: Term = definition.head
    if bare.stem in r.frame.free:
        r.gap(may_be_an_equation(bare.shown), Width.WIDE)
    if any("'" in letter and letter.rstrip("'") != key.stem for letter in r.frame.free):
        r.doubt(say("its primes may be labels"), Width.TOTAL)
    if function.call:
        if len(definition.head.args) != 1 or not is_scalar(definition.head.args[0]):
            return None
        for _ in range(dots):
            term = t.Partial(term, definition.head.args[0])
        return term
    for _ in range(dots or len(key.above)):
        if variable := primed_variable(key, r.context):
            term = t.Partial(term, r.variable(Key(variable)))
        elif total := by_time(r, term):
            term = total
        elif _TIME.latex in r.reached(term):
            term = t.Partial(term, r.variable(_TIME))
        else:
            return None
    return term


def _slope_of_unknown(r: Lowering, key: Key) -> Term | None:
    """The y' beside a d/dx."""
    bare, x = Key(key.stem), "x"
    is_primed = key.above and key == bare._replace(above="'" * len(key.above))
    if not is_primed or key.stem not in conventions.DEPENDENT[x] or r.frame.defining:
        return None
    if x not in r.frame.differentiated_by or r.meaning(bare) or r.context.functions(bare):
        return None
    if r.rank(bare) or r.usage.has(Use.PRIMED, bare.family):
        return None
    r.trace.moved.add(bare.latex)
    term: Term = r.member(bare)
    for _ in key.above:
        term = t.Partial(term, r.variable(Key(x)))
    return term


def by_time(r: Lowering, body: Term) -> Term | None:
    """What is written with a dot somewhere moves. `None` if nothing in the body is."""
    keys, definitions = r.inference.keys, r.shaper.definitions
    reached = r.reached(body)
    bodies = [definitions[name].body for name in sorted(reached & definitions.keys())]
    symbols = {
        name: ref
        for name, ref in free_symbols(body, *bodies).items()
        if name in keys and name in reached and name not in definitions and name != _TIME.latex
    }
    moving = [ref for name, ref in symbols.items() if _moves(r, keys[name])]
    if not moving or any(ref.args or ref.name in r.lowered for ref in moving):
        return None
    slopes = (n for x in (body, *bodies) for n in walk(x) if isinstance(n, t.Partial))
    idle = (n.body for n in slopes if r.reached(n.body).isdisjoint(free_names(n.variable)))
    hiding = frozenset[str]().union(*map(r.reached, idle))  # as L does in ∂L/∂q
    for name in sorted(symbols.keys() - {ref.name for ref in moving}):
        _take_as_steady(r, keys[name], name in hiding)
    time = r.variable(_TIME)
    for ref in sorted(moving, key=lambda ref: -undotted(keys[ref.name])[1]):
        if (faster := dotted(keys[ref.name])) is None:
            raise Unreadable(say("it has a derivative of order {x}", x="3"))
        rate = r.variable(faster)
        if rate.shape != ref.shape and not r.shaper.fits(rate.shape, ref.shape):
            return None
        r.trace.timed |= {ref.name, rate.name}
        body = t.At(body, ref, t.Add((ref, t.Mul((t.minus(time, _NOW), rate)))))
    return t.At(t.Partial(body, time), _NOW, time)


def _moves(r: Lowering, key: Key) -> bool:
    bare, dots = undotted(key)
    once = dotted(bare)
    forms = (one.family for one in (once, once and dotted(once)) if one)
    return not key.call and (bool(dots) or any(r.usage.has(Use.VALUE, one) for one in forms))


def _take_as_steady(r: Lowering, key: Key, is_differentiated: bool) -> None:
    if key.call or r.context.has(key.family, Trait.CONSTANT):
        return
    if r.usage.has(Use.DIFFERENTIATED, key.family) or r.context.has(key.family, Trait.DEPENDENT):
        r.gap(
            say("it is not clear which of its letters change with {x}", x=_TIME.latex), Width.WIDE
        )
    elif key.stem in conventions.MOVING or r.rank(key) or is_differentiated:
        raise Unreadable(say("it is not clear which of its letters change with {x}", x=_TIME.latex))
    else:
        r.guess(say("{x} does not depend on {y}", x=key.shown, y=_TIME.latex))
